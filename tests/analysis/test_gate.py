import math

import pytest

import arpm_bench
from arpm_bench.analysis.gate import judge, require_comparable
from arpm_bench.errors import InputError
from arpm_bench.results.cells import ReadingResult
from tests import made_up

PAPER = {"a": [80, 80]}


def run(score=80, published=PAPER, **config):
    return made_up.results({"a": [score, 80]}, published=published, **config)


def failures(results, **options):
    return [check.subject for check in judge(results, **options).having("failed")]


def listed(verdict):
    return [{"dataset": "a", "method": "A", "verdict": verdict, "reason": "known"}] if verdict else []


@pytest.mark.parametrize(
    ("score", "deviation", "allow_better", "passes"),
    [
        (83, None, False, True),
        (70, None, False, False),
        (90, None, False, False),
        (90, None, True, True),
        (70, None, True, False),
        (70, "lower", False, True),
        (77, "lower", False, True),
        (80, "lower", False, False),
        (90, "lower", False, False),
        (80, "lower", True, True),
        (80, "higher", True, False),
    ],
)
def test_against_the_published_table(score, deviation, allow_better, passes):
    found = failures(run(score, deviations=listed(deviation)), allow_better=allow_better)
    assert found == ([] if passes else ["a / A"])


def test_a_failure_gives_both_values_the_tolerance_and_the_next_step():
    (check,) = judge(run(70)).having("failed")
    assert (
        check.finding
        == "lower, which is worse: measured 70.00, published 80.00, difference -10.00, tolerance 2.00"
    )
    assert '{dataset: "a", method: "A", verdict: lower, measured: 70.00' in check.advice
    assert "`arpm-bench explain trial.yaml --method A`" in check.advice


@pytest.mark.parametrize("score", ["failed", [80, math.nan], [80, math.inf]])
def test_a_cell_without_a_score_always_fails(score):
    assert failures(run(score), allow_better=True, skip_unavailable=True) == ["a / A"]


def test_unavailable_data_fails_unless_it_is_skipped():
    results = made_up.results({"a": [80, 80], "b": ["unavailable"] * 2}, published=PAPER)
    assert failures(results) == ["b / A", "b / B"]
    assert failures(results, skip_unavailable=True) == []


def test_a_check_that_compared_nothing_fails():
    offline = made_up.results({"a": ["unavailable"] * 2}, published=PAPER)
    for results in (run(published=None), run(table={"not_comparable": {"a": "other rows"}}), offline):
        assert failures(results, skip_unavailable=True) == ["the whole run"]


@pytest.mark.parametrize(
    ("score", "options", "passes"),
    [
        (80.5, {}, True),
        (80.6, {}, False),
        (79.4, {}, False),
        (80.6, {"allow_better": True}, True),
        (79.4, {"allow_better": True}, False),
        (79.4, {"max_drift": 1}, True),
        (80.001, {"max_drift": 0}, False),
    ],
)
def test_drift_needs_no_published_table(score, options, passes):
    assert failures(run(score, None), against=run(), **options) == ([] if passes else ["a / A"])


def test_a_small_data_set_may_drift_by_two_rows():
    def small(score):
        cells = [made_up.cell("a", "A", score, rows=50)]
        return made_up.tabulate(made_up.study(["a"], ["A"]), {"a": made_up.dataset("a", rows=50)}, cells, {})

    assert [judge(small(score), against=small(80)).passed for score in (84, 84.1)] == [True, False]


def test_a_cell_that_the_reference_lacks_fails():
    assert failures(run(), against=made_up.results({"a": [80]}, ["B"])) == ["a / A"]
    assert failures(run(), against=run("failed")) == ["a / A"]


@pytest.mark.parametrize("drift", [math.nan, math.inf, -1])
def test_a_limit_that_means_nothing_is_refused(drift):
    with pytest.raises(InputError, match="--max-drift"):
        arpm_bench.check("weka-iris", against="before", max_drift=drift)


def test_other_splits_are_refused():
    with pytest.raises(InputError, match="other splits: seed 1 there, 0 here"):
        require_comparable(made_up.study(["a"], "AB"), run(cv={"folds": 4, "seed": 1}))
    with pytest.raises(InputError, match="holds mcc, not accuracy"):
        require_comparable(made_up.study(["a"], "AB"), run(published=None, metric="mcc"))
    with pytest.raises(InputError, match="other splits of a"):
        judge(run(), against=run(splits="other"))


def test_what_differs_between_the_manifests():
    newer = made_up.ENVIRONMENT | {"libraries": {"numpy": "2.1"}}
    results = run(environment=newer, entries={"A": {"params": {"C": 2}}})
    assert judge(results, against=run()).changes == (
        "numpy: was 2.0, is 2.1",
        "A params.C: was not set, is 2",
    )
    assert judge(run(), against=run()).changes == ()
    wider = made_up.results({"first": [80, 80], "a": [80, 80]})
    assert "the data of a has changed" in judge(run(), against=wider).changes


@pytest.mark.parametrize(
    ("floor", "expect", "passes"),
    [(75, "holds", True), (85, "holds", False), (85, "fails", True), (75, "fails", False)],
)
def test_a_claim_must_come_out_as_expected(floor, expect, passes):
    claim = {"says": "high", "threshold": {"method": "A", "at_least": floor}, "expect": expect}
    assert failures(run(claims=[claim])) == ([] if passes else ['claim 1, "high"'])


@pytest.mark.parametrize("expect", ["holds", "fails"])
def test_an_undefined_correlation_fails_whatever_is_expected(expect):
    claim = {"says": "so", "spearman": {"x": "`A`", "y": "`B`"}, "expect": expect}
    results = made_up.results({f"set{i}": [i + 10, 50] for i in range(4)}, claims=[claim])
    (check,) = judge(results).having("failed")
    assert check.finding.startswith("undefined")


def test_a_narrowed_run_names_the_claims_that_it_cannot_judge():
    claims = [{"says": name, "threshold": {"method": name, "at_least": 50}} for name in "AC"]
    judgement = judge(run(claims=claims, declared=["a", "b"]))
    assert judgement.passed
    assert [check.subject for check in judgement.having("skipped")] == ['claim 1, "A"', 'claim 2, "C"']


@pytest.mark.parametrize(
    ("score", "allow_better", "passes"),
    [
        (70, False, True),
        (68, False, True),
        (67.9, False, False),
        (30, True, False),
        (74, False, False),
        (74, True, True),
        (83, False, False),
    ],
)
def test_a_deviation_must_stay_where_it_was_measured(score, allow_better, passes):
    deviations = [listed("lower")[0] | {"measured": 70}]
    assert judge(run(score, deviations=deviations), allow_better=allow_better).passed == passes


def test_changed_code_and_packages_are_named_with_their_methods():
    def with_code(digest, version, task_code):
        fields = {
            "A": {"code": {"mine.py": digest * 16, "lightgbm": version}},
            "B": {"code": {"lightgbm": version}},
        }
        return run(fields=fields, environment=made_up.ENVIRONMENT | {"code": task_code})

    reference = with_code("a", "4.5", "abc")
    assert judge(with_code("b", "4.6", "abc"), against=reference).changes == (
        "lightgbm: was 4.5, is 4.6 (used by A, B)",
        "changed: mine.py (used by A)",
    )
    assert judge(with_code("a", "4.5", "other"), against=reference).changes == ()
    assert judge(with_code("a", "4.5", "other"), against=run()).changes == (
        "the code that fits the models has changed",
    )


def test_a_crash_brings_its_traceback_without_the_folders():
    fields = {"A": {"traceback": 'File "/home/me/mine.py", line 3, in fit'}}
    (check,) = judge(run("failed", fields=fields)).having("failed")
    assert check.traceback == 'File "mine.py", line 3, in fit'


def test_a_method_without_its_package_is_not_blamed_on_the_data():
    (check,) = judge(run("unavailable")).having("failed")
    assert check.finding == "the method is unavailable: it is unavailable"
    assert judge(run("unavailable"), skip_unavailable=True).passed


@pytest.mark.parametrize("protocol", [{"pooled": True}, {"digest": "other"}])
def test_a_data_sets_own_protocol_must_be_that_of_the_reference(protocol):
    with pytest.raises(InputError, match="other splits of a"):
        judge(run(protocol=protocol), against=run())


@pytest.mark.parametrize(
    ("score", "mean", "seed_spread", "column_no_worse", "sourced", "standing"),
    [
        (70, 79, 1, True, False, "cause"),
        (70, 79, 1, False, True, "cause"),
        (70, 79, 1, False, False, "lead"),
        (70, 79, 1, None, False, "lead"),
        (70, 79, 10, True, True, "lead"),
        (60, 75.9, 1, True, True, "fails"),
        (75, 77, 1, True, True, "fails"),
        (75, 83, 1, True, True, "fails"),
        (70, math.nan, 1, True, True, "fails"),
    ],
)
def test_a_reading_must_give_the_published_figure(
    score, mean, seed_spread, column_no_worse, sourced, standing
):
    reading = ReadingResult("a", "A", "unscaled", mean, seed_spread, column_no_worse, sourced)
    results = run(score, deviations=[listed("lower")[0] | {"reading": "unscaled"}], readings=[reading])
    assert results.readings["standing"].tolist() == [standing]
    assert judge(results).passed == (standing != "fails")


def test_a_reading_that_was_not_run_is_not_evaluated():
    judgement = judge(run(70, deviations=[listed("lower")[0] | {"reading": "unscaled"}]))
    assert judgement.passed
    assert "not evaluated" in judgement.having("skipped")[0].finding


def test_on_other_splits_a_deviation_may_move_twice_as_far():
    options = {"deviations": [listed("lower")[0] | {"measured": 70}], "changes": ("seed 1, not 0",)}
    assert [judge(run(score, **options)).passed for score in (66, 65.9)] == [True, False]


@pytest.mark.parametrize(
    ("change", "passes"),
    [("folds 5, not 4 on a", True), ("folds 5, not 4 on b", False), ("metric mae, not rmse", False)],
)
def test_other_splits_of_one_data_set_excuse_a_move_on_that_set_alone(change, passes):
    results = made_up.results(
        {"a": [66, 80], "b": [80, 80]},
        published={"a": [80, 80], "b": [80, 80]},
        deviations=[listed("lower")[0] | {"measured": 70}],
        changes=(change,),
    )
    assert judge(results).passed == passes
