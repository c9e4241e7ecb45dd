"""`check --strict` fails on a column that leans, and on a margin that is overstated."""

import numpy as np
import pytest
import yaml

from arpm_bench.analysis.gate import judge
from arpm_bench.metrics import own_metric
from arpm_bench.report.gate import outcome
from tests import made_up


def run(shift, datasets=8, **config):
    """A's published column is `shift` points better than the measured one, and every cell reproduces."""
    rng = np.random.default_rng(0)
    scores = {f"set{number}": rng.uniform(75, 85, 3) for number in range(datasets)}
    paper = {name: list(row + rng.normal(0, 0.2, 3) + [shift, 0, 0]) for name, row in scores.items()}
    return made_up.results(scores, "ABC", paper, control="A", **config)


def failures(results, **options):
    return [check.subject for check in judge(results, strict=True, **options).having("failed")]


def test_an_honest_table_passes():
    assert outcome(judge(run(0), strict=True)) == (
        "Check passed. Compared 24 cells against the published table, 3 columns for a lean and 2 margins."
    )


def test_a_column_that_is_too_good_fails_with_its_margins():
    margins = [f"the margin of A over {rival}" for rival in "BC"]
    assert failures(run(1.5)) == failures(run(1.5), allow_better=True) == ["the published column A", *margins]


def test_without_strict_it_passes_and_is_named():
    judgement = judge(run(1.5))
    assert judgement.passed
    assert "With --strict it would fail on the published column A" in outcome(judgement)


@pytest.mark.parametrize("shift", [1.5, -1.5])
def test_the_line_that_a_failure_offers_makes_it_pass(shift):
    advice = judge(run(shift), strict=True).having("failed")[0].advice
    listed = yaml.safe_load(advice.partition(", as ")[2])
    assert failures(run(shift, deviations=listed)) == []
    assert failures(run(-shift, deviations=listed))


def test_a_column_that_we_beat_may_be_allowed():
    assert failures(run(-1.5)) == ["the published column A"]
    assert failures(run(-1.5), allow_better=True) == []


def test_too_few_data_sets_are_said_to_be():
    skipped = judge(run(1.5, datasets=2), strict=True).having("skipped")
    assert [check.kind for check in skipped] == ["lean"] * 3 + ["margin"] * 2
    assert all(check.finding.endswith("3 data sets or more, and 2 count here") for check in skipped)


@pytest.mark.parametrize(
    ("perfect", "reason"), [(None, "mine has no `perfect` figure"), (1, "better than its `perfect` one")]
)
def test_a_metric_whose_errors_are_unknown_is_said_to_be(perfect, reason):
    mine = own_metric(
        "sklearn.metrics.r2_score", name="mine", needs="values", better="higher", perfect=perfect
    )
    results = run(0, metrics={f"set{number}": mine for number in range(8)}, table={"tolerance": 2.0})
    skipped = judge(results, strict=True).having("skipped")
    assert [check.kind for check in skipped] == ["lean"] * 3 + ["margin"] * 2
    assert all(reason in check.finding for check in skipped)


def test_margins_over_columns_that_were_not_run_share_a_skipped_check():
    (skipped,) = judge(run(0, rivals={"R": [70] * 8, "S": [60] * 8}), strict=True).having("skipped")
    assert skipped.subject == "the margin of A over each of 2 rivals"


def test_a_margin_that_was_never_published_is_owed_no_check():
    results = made_up.results({"a": [80, 70]}, "AB", {"a": [80, None]}, control="A")
    assert [check.kind for check in judge(results, strict=True).having("skipped")] == ["lean"]


def test_an_overstatement_is_given_without_the_cells_that_its_test_left_out():
    scores = {name: [80 + i / 10, 80] for i, name in enumerate("abcde")} | {"f": [90, 60]}
    paper = {name: [ours + 2, 80] for name, (ours, _) in scores.items()} | {"f": [92, 90]}
    failed = judge(made_up.results(scores, published=paper, control="A"), strict=True).having("failed")
    expected = "overstated: published minus measured is 2.00 points, without far-off cells on f"
    assert expected in [check.finding for check in failed]
