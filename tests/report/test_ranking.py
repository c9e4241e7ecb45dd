import math

import pandas as pd
import pytest

from arpm_bench.analysis.ranking import merits, rank_methods
from arpm_bench.comparison.leaderboard import leaderboard
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.errors import InputError
from arpm_bench.report.sections.statistics import ranking_headline
from arpm_bench.report.stats_folder import write_stats
from arpm_bench.report.terminal import print_ranking

ERRORS = {"x": [0.46, 0.5, 0.7], "y": [1200, 1100, 1300], "z": [3.5, None, 3.25]}


def compared(rows, methods=("A_1", "B", "C"), higher=(), control=None):
    """The long table, ranking and leaderboard of figures that are better low, but on the sets in `higher`."""
    long = long_table(
        Score(name, method, figure, Scale("", 1 if name in higher else -1))
        for name, row in rows.items()
        for method, figure in zip(methods, row, strict=True)
        if figure is not None
    )
    return long, rank_methods(merits(long), control), leaderboard(long)


def test_anyones_table_becomes_latex_a_leaderboard_and_plots(tmp_path):
    out = tmp_path / "new"
    paths = write_stats(*compared(ERRORS | {"w": [1, 2, math.nan]}, higher=["w"]), out)
    assert set(paths) == set(out.iterdir())
    assert all((out / name).read_bytes().startswith(b"%PDF") for name in ("ranks.pdf", "leaderboard.pdf"))
    assert list(pd.read_csv(out / "leaderboard.csv")["method"]) == ["B", "A_1", "C"]
    table = (out / "table.tex").read_text(encoding="utf-8")
    assert r"x & \textbf{0.46} & 0.50 & 0.70" in table
    assert r"z & 3.50 & $-$ & \textbf{3.25}" in table
    assert r"w & 1 & \textbf{2} & failed" in table.partition("Higher is better")[2]
    assert r"Mean rank & {1.67} & {\textbf{1.33}} & {3.00}" in table.replace(r"\multicolumn{1}{c}", "")


@pytest.mark.parametrize(
    ("name", "content", "is_read", "reason"),
    [
        ("table.tex", r"% Needs \usepackage{booktabs}", True, "the command reads this"),
        ("table.tex", r"\begin{tabular}", False, "not a LaTeX table that arpm-bench wrote"),
        ("leaderboard.csv", "set,A,B", False, "not a leaderboard"),
        ("ranks.png", "my notes", False, "not a plot that arpm-bench wrote"),
    ],
)
def test_nothing_is_written_if_a_file_would_be_lost(tmp_path, name, content, is_read, reason):
    mine = tmp_path / name
    mine.write_text(content)
    with pytest.raises(InputError, match=reason):
        write_stats(*compared(ERRORS), tmp_path, [mine] if is_read else [])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


def test_a_results_folder_keeps_its_own_table(folder):
    with pytest.raises(InputError, match="results folder"):
        write_stats(*compared(ERRORS), folder)


def test_many_methods_fit_one_screen_with_the_control_among_its_neighbours(shown):
    methods = [f"m{place}" for place in range(1, 61)]
    _, ranking, board = compared({name: range(60) for name in "abcdef"}, methods, control="m40")
    text = shown(print_ranking, ranking, leaderboard=board)
    assert len(text.splitlines()) <= 40
    assert [word for word in text.split() if word in methods] == [*methods[:10], *methods[37:42], "m40"]
    assert set(methods) <= set(shown(print_ranking, ranking, leaderboard=board, verbose=True).split())


def test_the_headline_says_when_the_leaders_tie():
    tied = rank_methods(pd.DataFrame({"A": [1, 2], "B": [2, 1]}))
    ahead = rank_methods(pd.DataFrame({"A": [3, 3], "B": [2, 1]}))
    assert "A and B (tied at 1.50)" in ranking_headline(tied, "accuracy")
    assert "A (1.00)" in ranking_headline(ahead, "accuracy")
