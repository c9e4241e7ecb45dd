import math

import pandas as pd
import pytest

from arpm_bench.analysis.ranking import rank_methods
from arpm_bench.errors import InputError
from arpm_bench.report.ranking import write_ranking
from arpm_bench.report.sections.statistics import ranking_headline

ERRORS = pd.DataFrame(
    {"A_1": [0.46, 1200, 3.5], "B": [0.5, 1100, math.nan], "C": [0.7, 1300, 3.25]}, ["x", "y", "z"]
)


def test_anyones_table_becomes_latex_and_a_diagram(tmp_path):
    paths = write_ranking(ERRORS, rank_methods(ERRORS, lower_is_better=True), True, tmp_path / "new")
    assert [path.name for path in paths] == ["table.tex", "ranks.pdf", "ranks.png"]
    assert paths[1].read_bytes().startswith(b"%PDF")
    table = paths[0].read_text(encoding="utf-8")
    assert r"x & \textbf{0.46} & 0.50 & 0.70" in table
    assert r"z & 3.50 & $-$ & \textbf{3.25}" in table
    assert r"Mean rank & \textbf{1.50} & \textbf{1.50} & 3.00" in table


def test_a_results_folder_keeps_its_own_table(folder):
    with pytest.raises(InputError, match="results folder"):
        write_ranking(ERRORS, rank_methods(ERRORS), False, folder)


def test_the_headline_says_when_the_leaders_tie():
    tied = rank_methods(pd.DataFrame({"A": [1, 2], "B": [2, 1]}))
    ahead = rank_methods(pd.DataFrame({"A": [3, 3], "B": [2, 1]}))
    assert "A and B (tied at 1.50)" in ranking_headline(tied, "accuracy")
    assert "A (1.00)" in ranking_headline(ahead, "accuracy")
