"""Anyone's table of scores as LaTeX, and its critical-difference diagram, for `arpm-bench stats --out`."""

import math
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from arpm_bench.analysis.ranking import Ranking
from arpm_bench.errors import InputError
from arpm_bench.report.latex import figure_text, render_floats
from arpm_bench.report.plots.contents import rank_charts
from arpm_bench.report.plots.drawing import build
from arpm_bench.report.plots.files import save
from arpm_bench.report.wording import number
from arpm_bench.results.files import MANIFEST

_MOST_DIGITS = 5


def write_ranking(scores: pd.DataFrame, ranking: Ranking, lower_is_better: bool, out: Path) -> list[Path]:
    """Write table.tex into the folder `out`, and with three methods or more ranks.pdf and ranks.png.

    `scores` has a row for each data set and a column for each method. Returns the files written.
    """
    if (out / MANIFEST).exists() and (out / "summary.csv").exists():
        raise InputError(f"{out}: this is a results folder, which has its own table.tex. Give another --out.")
    table, diagrams = out / "table.tex", [out / "ranks.pdf", out / "ranks.png"]
    try:
        out.mkdir(parents=True, exist_ok=True)
        table.write_text(_latex(scores, ranking, lower_is_better), encoding="utf-8")
        if charts := rank_charts(ranking):
            save(lambda: build(charts[0].chart), diagrams)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}. Give --out a folder that can be written.") from None
    return [table, *diagrams] if charts else [table]


def _latex(scores: pd.DataFrame, ranking: Ranking, lower_is_better: bool) -> str:
    needed = _decimals_needed(scores.to_numpy(dtype=float).ravel())
    rows = []
    for name, figures in scores.iterrows():
        best = figures.min() if lower_is_better else figures.max()
        decimals = min(needed, _decimals_allowed(best))
        texts = [number(figure, decimals) for figure in figures]
        rows.append((str(name), [figure_text(text, text == number(best, decimals) != "-") for text in texts]))
    ranks = [ranking.mean_ranks.get(method, math.nan) for method in scores.columns]
    top = min(ranking.mean_ranks.values())
    footer = ("Mean rank", [figure_text(number(rank, 2), rank == top) for rank in ranks])
    caption = (
        f"{'Lower' if lower_is_better else 'Higher'} is better. The best of a row is bold; rank 1 is best."
    )
    return render_floats(list(map(str, scores.columns)), rows, caption, "ranks", footer)


def _decimals_needed(figures: Iterable[float]) -> int:
    """Count the decimals that the table was written with."""
    return max(len(f"{figure:.12f}".rstrip("0").partition(".")[2]) for figure in figures)


def _decimals_allowed(figure: float) -> int:
    """Limit the decimals of computed figures to what a reader can use."""
    magnitude = math.floor(math.log10(abs(figure))) if 0 < abs(figure) < math.inf else 0
    return max(0, _MOST_DIGITS - 1 - magnitude)
