"""Leans, margins and rivals in the results of a run."""

import math

import pandas as pd
import pytest
from scipy import stats

from arpm_bench.analysis import conclusions
from arpm_bench.analysis.merging import merge
from arpm_bench.analysis.ranking import ranking_of_run
from arpm_bench.errors import InputError
from arpm_bench.report.folder import render_again
from arpm_bench.results.cells import FoldScore
from arpm_bench.results.folder import read_whole, write_folder
from scripts.leaderboards import without_rivals
from tests import made_up

SCORES = {"a": [80, 70, 60], "b": [70, 75, 60], "c": [90, 80, 85], "d": [60, 55, 50]}
INFLATED = {name: [first + 1, *others] for name, (first, *others) in SCORES.items()}
RIVALS = {"Theirs": [85.25, 80.25, None, 65.25]}


def run(scores=SCORES, methods="ABC", **config):
    return made_up.results(scores, methods, **config)


def test_a_method_that_fails_on_one_of_three_sets_is_not_the_best():
    results = run({"a": ["failed", 70, 60], "b": [80, 75, 60], "c": [79, 80, 60]})
    ranking = ranking_of_run(results)
    assert (ranking.n, ranking.dropped_datasets, ranking.failed) == (3, (), (("a", "A"),))
    assert ranking.mean_ranks == pytest.approx({"A": 2, "B": 4 / 3, "C": 8 / 3})
    assert results.leaderboard[["method", "imputed"]].to_numpy().tolist() == [["B", 0], ["A", 1], ["C", 0]]


def test_an_inflated_column_leans_though_every_cell_matches():
    results = run(published=INFLATED, control="A")
    assert set(results.summary["verdict"]) == {"match"}
    assert list(results.leans["leans"]) == [True, False, False]
    assert list(results.margins["overstated"]) == [True, True]


@pytest.mark.parametrize(
    ("method", "verdict", "known"),
    [("A", "lower", [True, True]), ("A", "higher", [False, False]), ("B", "higher", [False, True])],
)
def test_a_known_lean_must_be_listed_on_its_own_side(method, verdict, known):
    listed = [{"method": method, "verdict": verdict, "reason": "known"}]
    results = run(published=INFLATED, control="A", deviations=listed)
    lean = conclusions.known_lean(results, results.lean_details[0])
    overstatement = conclusions.known_overstatement(results, results.margin_details[0])
    assert [lean is not None, overstatement is not None] == known


def test_a_better_published_loss_is_listed_as_higher():
    assert conclusions.lean_verdict(made_up.losses({"a": [1, 2]}), paper_is_better=True) == "higher"


def test_a_rival_plays_only_on_data_that_the_run_had_and_that_is_comparable():
    scores = SCORES | {"a": ["unavailable"] * 3}
    results = run(scores, rivals=RIVALS, table={"not_comparable": {"b": "other rows"}})
    board = results.leaderboard.set_index("method")
    assert board["datasets"].to_dict() == {"Theirs": 1, "A": 3, "B": 3, "C": 3}
    assert board["source"]["Theirs"] == "published"


def test_a_claim_may_name_a_rival():
    claim = {"says": "so", "compare": {"method": "Theirs", "is": "better", "than": ["A"]}}
    results = run(published=INFLATED, rivals=RIVALS, claims=[claim], control="Theirs")
    assert results.claims[["outcome", "n"]].to_numpy().tolist() == [["holds", 3]] * 2
    assert "Theirs as printed" in results.claims["detail"][1]
    assert results.margins["overstated"].isna().all()


def test_a_folder_keeps_its_rivals_and_so_does_a_merge(tmp_path):
    results = run(rivals=RIVALS, control="A")
    write_folder(results, tmp_path, {})
    pd.testing.assert_frame_equal(read_whole(tmp_path).margins, results.margins)
    assert merge([results, run(methods="DEF")]).record.rivals == ["Theirs"]
    assert merge([results, run(methods=["D", "E", "Theirs"])]).record.rivals == []


def test_a_run_stored_without_its_rivals_keeps_their_leaderboard(tmp_path, monkeypatch):
    results = run(rivals=RIVALS, control="A")
    write_folder(without_rivals(results), tmp_path, {})
    stored = (tmp_path / "leaderboard.csv").read_bytes()
    monkeypatch.setattr("arpm_bench.report.folder._render", lambda *_: {})
    pd.testing.assert_frame_equal(render_again(tmp_path).leaderboard, results.leaderboard)
    assert (tmp_path / "leaderboard.csv").read_bytes() == stored
    assert not any("85.25" in path.read_text() for path in tmp_path.iterdir())
    (tmp_path / "leaderboard.csv").write_bytes(b"".join(stored.splitlines(keepends=True)[:-1]))
    with pytest.raises(InputError, match="3 rows, but the manifest says 4"):
        read_whole(tmp_path)


@pytest.mark.parametrize(("published", "outlook"), [(86, "might pass"), (95, "is unlikely to pass")])
def test_the_spread_of_the_repeats_tells_whether_another_seed_might_pass(published, outlook):
    repeats = [78, 79, 80, 81, 82]
    folds = tuple(FoldScore(repeat, 0, score, {}) for repeat, score in enumerate(repeats))
    results = run({"a": [80]}, "A", published={"a": [published]}, fields={"A": {"folds": folds}})
    cell = results.cells["a", "A"]
    _, reach = stats.t.interval(0.95, 4, scale=math.sqrt(2) * stats.sem(repeats))
    assert conclusions.seed_reach(results, cell) == pytest.approx(reach)
    assert outlook in conclusions.another_seed(results, cell)


def test_a_seed_does_not_move_given_splits():
    results = run({"a": [80]}, "A", published={"a": [95]}, protocol={"kind": "given"})
    assert "does not tell" in conclusions.another_seed(results, results.cells["a", "A"])


def test_a_published_column_of_the_largest_class_is_noted():
    results = run(published={name: [first, second, 50] for name, (first, second, _) in SCORES.items()})
    (column,) = conclusions.majority_columns(results)
    assert (column.method, column.source, len(column.datasets)) == ("C", "published", 4)
