"""Under RMSE, all that asks which figure is better takes the lower one."""

import pytest

from arpm_bench.analysis.contrasts import against_control
from arpm_bench.analysis.effects import effects, surfaces
from arpm_bench.analysis.gate import judge
from arpm_bench.report.sections.statistics import ranking_of
from tests import made_up


def test_ranks():
    assert ranking_of(made_up.losses({"a": [1, 2], "b": [30, 40]})).mean_ranks == {"A": 1, "B": 2}


def test_marks_against_the_control():
    results = made_up.losses({"a": [10, 5, 20]}, "ABC", control="A")
    assert against_control(results) == {("a", "B"): "better", ("a", "C"): "worse"}


@pytest.mark.parametrize("unit", [1, 1e-12])
@pytest.mark.parametrize(
    ("ours", "rule", "holds"),
    [
        (5, {"is": "better"}, True),
        (20, {"is": "better"}, False),
        (5, {"is": "not_worse"}, True),
        (10.4, {"is": "not_worse"}, True),
        (10.6, {"is": "not_worse"}, False),
        (5, {"is": "better", "across": "mean"}, True),
        (20, {"is": "better", "across": "mean"}, False),
    ],
)
def test_comparisons_in_any_unit(ours, rule, holds, unit):
    claim = {"says": "so", "compare": {"method": "A", "than": ["B"], **rule}}
    table = {"a": [ours * unit, 10 * unit]}
    assert made_up.losses(table, published=table, claims=[claim]).claims["holds"].tolist() == [holds, holds]


def test_the_t_tests_beside_a_claim():
    claim = {"says": "so", "compare": {"method": "A", "is": "better", "than": ["B"]}}
    assert "better on 1 and worse on 0" in made_up.losses({"a": [5, 10]}, claims=[claim]).claims["detail"][0]


@pytest.mark.parametrize(
    ("bounds", "holds"),
    [({"at_most": 5}, True), ({"at_most": 4.9}, False), ({"at_least": 6, "at_most": 7}, False)],
)
def test_thresholds(bounds, holds):
    claim = {"says": "so", "threshold": {"method": "A", **bounds}}
    assert made_up.losses({"a": [5, 10]}, claims=[claim]).claims["holds"].tolist() == [holds]


def test_effects():
    grid = (({"p": 1}, 3.0), ({"p": 2}, 1.0), ({"p": 3}, 2.0))
    results = made_up.losses({"a": [1]}, ["A"], fields={"A": {"grid": grid}})
    (effect,) = effects(surfaces(results)["A"])
    assert (effect.best_value, effect.least_loss, effect.worst_value, effect.most_loss) == (2, 0, 1, 2)


@pytest.mark.parametrize(
    ("ours", "allow_better", "passes"),
    [(0.462, False, True), (0.47, False, False), (0.92, True, False), (0.3, False, False), (0.3, True, True)],
)
def test_drift(ours, allow_better, passes):
    reference = made_up.losses({"a": [0.46]}, ["A"])
    judgement = judge(made_up.losses({"a": [ours]}, ["A"]), against=reference, allow_better=allow_better)
    assert judgement.passed == passes
    assert judgement.drifts["a", "A"].change == pytest.approx(ours - 0.46)


@pytest.mark.parametrize(
    ("ours", "words", "passes"), [(5, "lower, which is better", True), (20, "higher, which is worse", False)]
)
def test_allow_better_against_the_paper(ours, words, passes):
    results = made_up.losses({"a": [ours]}, ["A"], {"a": [10]})
    judgement = judge(results, allow_better=True)
    assert (judgement.passed, judge(results).passed) == (passes, False)
    assert judgement.checks[0].finding.startswith(words)
