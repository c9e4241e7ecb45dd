"""What `arpm-bench stats --out` writes of anyone's table: LaTeX tables, the leaderboard, and two plots."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from arpm_bench.analysis.ranking import Ranking
from arpm_bench.errors import InputError
from arpm_bench.report.latex.layout import DEFAULT_LAYOUT
from arpm_bench.report.latex.matrix import Line, render_matrix
from arpm_bench.report.latex.tables import leaderboard_floats, rank_line, rank_notes
from arpm_bench.report.latex.text import escape, figure_text
from arpm_bench.report.plots.drawing import plot
from arpm_bench.report.plots.leaderboard import leaderboard_chart, rank_charts
from arpm_bench.report.plots.saving import save, write_whole
from arpm_bench.report.wording import number
from arpm_bench.results.csv_text import to_csv
from arpm_bench.results.encoding import MANIFEST
from arpm_bench.writing import LATEX, LEADERBOARD, OUR_PLOTS, require_replaceable

_MOST_DIGITS = 5
_KINDS = {".tex": LATEX, ".csv": LEADERBOARD, **OUR_PLOTS}


def write_stats(
    long: pd.DataFrame, ranking: Ranking, board: pd.DataFrame, out: Path, reads: Sequence[Path] = ()
) -> list[Path]:
    """Write the files for a long table, its ranking and its leaderboard into `out`, and list them.

    Nothing is written if one of them would replace a file among `reads`, or a file of another kind.
    """
    if (out / MANIFEST).exists() and (out / "summary.csv").exists():
        raise InputError(f"{out}: this is a results folder, which has its own table.tex. Give another --out.")
    # A method that is both measured and published has only its measured figures ranked.
    standing = long.merge(board[["method", "source"]])
    labels = {method: escape(method) for method in board["method"]}
    texts = {
        out / "table.tex": _scores_latex(standing, ranking).encode(),
        out / "leaderboard.csv": to_csv(board),
        out / "leaderboard.tex": leaderboard_floats(
            board, ranking.control, labels, "", "leaderboard"
        ).encode(),
    }
    charts = [*rank_charts(ranking), leaderboard_chart(board, ranking.control)]
    images = {one.chart: [out / f"{one.name}.pdf", out / f"{one.name}.png"] for one in charts}
    paths = [*texts, *(path for pair in images.values() for path in pair)]
    try:
        for path in paths:
            require_replaceable(path, _KINDS[path.suffix], reads)
        for path, content in texts.items():
            write_whole(path, content)
        for chart, pair in images.items():
            save(partial(plot, chart), pair)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}. Give --out a folder that can be written.") from None
    return paths


def _scores_latex(long: pd.DataFrame, ranking: Ranking) -> str:
    """Write the table itself, with its rows grouped by metric and direction, and the mean ranks."""
    methods = list(long["method"].unique())
    groups = long.groupby(["metric", "sign"], sort=False)
    lines = []
    for (metric, sign), own in groups:
        direction = "higher is better" if sign > 0 else "lower is better"
        arrow = "↑" if sign > 0 else "↓"
        heading = f"{metric} {arrow}" if metric else direction.capitalize()
        needed = _decimals_needed(own["figure"].dropna())
        for dataset, row in own.groupby("dataset", sort=False):
            cells = _cells(dict(zip(row["method"], row["figure"], strict=True)), sign, needed)
            texts = [cells.get(method, figure_text("-")) for method in methods]
            lines.append(Line(str(dataset), texts, heading if len(groups) > 1 else ""))
    lines.append(rank_line([ranking.mean_ranks.get(method, math.nan) for method in methods]))
    caption = " ".join(["The best of a row is bold; rank 1 is best.", *rank_notes(ranking)])
    if len(groups) == 1:
        caption = f"{direction.capitalize()}. {caption}"
    return render_matrix([escape(method) for method in methods], lines, caption, "ranks", DEFAULT_LAYOUT)


def _cells(figures: dict[str, float], sign: int, most_decimals: int) -> dict[str, str]:
    """Typeset one data set's figures, by method. NaN is a cell that failed."""
    known = [figure for figure in figures.values() if not math.isnan(figure)]
    best = max(known, key=lambda figure: sign * figure, default=math.nan)
    decimals = min(most_decimals, _decimals_allowed(best))
    texts = {method: number(figure, decimals) for method, figure in figures.items()}
    return {
        method: "failed" if text == "-" else figure_text(text, text == number(best, decimals))
        for method, text in texts.items()
    }


def _decimals_needed(figures: Iterable[float]) -> int:
    """Count the decimals that the table was written with."""
    return max((len(f"{figure:.12f}".rstrip("0").partition(".")[2]) for figure in figures), default=0)


def _decimals_allowed(figure: float) -> int:
    """Limit the decimals of computed figures to what a reader can use."""
    magnitude = math.floor(math.log10(abs(figure))) if 0 < abs(figure) < math.inf else 0
    return max(0, _MOST_DIGITS - 1 - magnitude)
