import math

import pytest

from arpm_bench.analysis.agreement import count_within
from arpm_bench.analysis.contrasts import against_control
from arpm_bench.analysis.effects import effects, surfaces
from arpm_bench.analysis.tabulation import tabulate
from tests import made_up


def lone(score, published, **config):
    return made_up.results({"a": [score]}, ["A"], {"a": [published]}, **config).cells["a", "A"]


@pytest.mark.parametrize(
    ("score", "verdict"),
    [(82, "match"), (78, "match"), (82.01, "close"), (76, "close"), (84.01, "higher"), (75.99, "lower")],
)
def test_verdicts_at_their_edges(score, verdict):
    assert lone(score, 80).verdict == verdict


@pytest.mark.parametrize(
    ("published", "table", "expected"),
    [(80, {}, 2), (50, {}, 2.5), (100, {}, 1), (80, {"test_rows": 100}, 4), (80, {"tolerance": 0.3}, 0.3)],
)
def test_the_tolerance_is_a_standard_error_of_the_published_figure(published, table, expected):
    assert lone([10, 90, 20, 100], published, table=table).tolerance == pytest.approx(expected)


def test_mean_and_sample_standard_deviation():
    cell = lone([70, 80, 90], 85)
    assert (cell.mean, cell.sd, cell.difference) == (80, 10, -5)


def test_cells_that_are_not_judged():
    assert lone(50, None).verdict == "unpublished"
    other = lone(50, 80, table={"not_comparable": {"a": "other rows"}})
    assert (other.verdict, other.reason, other.published) == ("not comparable", "other rows", 80)
    broken = lone([80, math.nan], 80)
    assert (broken.status, broken.reason) == ("failed", "the score is NaN in 1 of 2 folds")


def test_a_reason_explains_only_its_own_verdict():
    deviations = [{"dataset": "a", "method": "A", "verdict": "lower", "reason": "why"}]
    assert [lone(score, 80, deviations=deviations).reason for score in (70, 90)] == ["why", ""]


def test_cells_are_counted_by_their_distance():
    scores = {f"set{i}": [81.5, 80 + (-1) ** i] for i in range(8)}
    results = made_up.results(scores, published=dict.fromkeys(scores, (80, 80)))
    assert [count_within(results, multiple) for multiple in (0.5, 1)] == [8, 16]


def test_marks_against_the_control():
    results = made_up.results({"a": [80, 95, 81, 60, "failed"]}, "ABCDE", control="A")
    assert against_control(results) == {("a", "B"): "better", ("a", "D"): "worse"}


def test_effects_of_a_grid_whose_losses_are_known():
    grid = {"p": [1, 2, 3, 4], "q": ["x", "y"], "r": [0]}
    results = made_up.results({"a": [80], "b": [60]}, ["A"], entries={"A": {"grid": grid, "select": "best"}})
    surface = surfaces(results)["A"]
    assert surface.profile(["q", "p"]).tolist() == [[65, 66, 67, 68], [67, 68, 69, 70]]
    found = [(e.parameter, e.best_value, e.least_loss, e.worst_value, e.most_loss) for e in effects(surface)]
    assert found == [("p", 4, 0, 1, 3), ("q", "y", 0, "x", 2)]


@pytest.mark.parametrize(
    ("reason", "recorded"),
    [
        ("cannot open '/home/me/My Data/x.csv'", "cannot open 'x.csv'"),
        (r"C:\Users\me\mine.py failed", "mine.py failed"),
        ("https://example.org/a/b gave 1/2", "https://example.org/a/b gave 1/2"),
    ],
)
def test_results_hold_no_folders_of_the_machine(reason, recorded):
    cells = [made_up.Cell("a", "A", "failed", reason)]
    assert tabulate(made_up.study(["a"], ["A"]), {}, cells, {}).cells["a", "A"].reason == recorded


def test_further_metrics_are_averaged_beside_the_main_one():
    fields = {"A": {"also": {"mcc": (10, 20, 30), "brier": (0.1, math.nan, 0.3)}}}
    results = made_up.results({"a": [[70, 80, 90]]}, ["A"], also=["mcc", "brier"], fields=fields)
    assert results.metrics["metric"].tolist() == ["accuracy", "mcc", "brier"]
    assert results.metrics["mean"].tolist() == pytest.approx([80, 20, math.nan], nan_ok=True)


def test_each_data_set_keeps_its_own_grid_points():
    cells = [
        made_up.cell(name, "A", 80, grid={"p": values}) for name, values in {"a": [1, 2], "b": [3, 4]}.items()
    ]
    results = tabulate(made_up.study("ab", "A"), {name: made_up.dataset(name) for name in "ab"}, cells, {})
    assert results.grid["point"].tolist() == [f'{{"p": {value}}}' for value in (1, 2, 3, 4)]


def test_a_list_of_grids_is_weighed_by_the_parameters_that_all_have():
    grid = (({"C": 1}, 70.0), ({"C": 2}, 75.0), ({"C": 1, "gamma": 1}, 80.0), ({"C": 2, "gamma": 1}, 78.0))
    (effect,) = effects(surfaces(made_up.results({"a": [80]}, ["A"], fields={"A": {"grid": grid}}))["A"])
    assert (effect.parameter, effect.best_value, effect.most_loss) == ("C", 1, 2)
