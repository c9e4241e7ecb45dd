import pytest
from scipy import stats

from arpm_bench.config.claims import Claim, doubtful_thresholds
from arpm_bench.metrics import METRICS
from arpm_bench.published.figure import PublishedFigure
from tests import made_up

CORRELATION = {"spearman": {"x": "`A`", "y": "`B`"}}


def judged(scores, claim, published=None, methods="AB", **config):
    results = made_up.results(scores, methods, published, claims=[{"says": "so", **claim}], **config)
    return {row.source: row for row in results.claims.itertuples()}


def compare(relation, across="all", than=("B",), **keys):
    return {"compare": {"method": "A", "is": relation, "than": than, "across": across, **keys}}


@pytest.mark.parametrize(
    ("leads", "claim", "holds"),
    [
        ([1, 0.1], compare("better"), True),
        ([1, 0], compare("better"), False),
        ([1, 1e-12], compare("better"), False),
        ([1, -1], compare("better", "most"), False),
        ([1, 1, -9], compare("better", "most"), True),
        ([5, -2], compare("not_worse"), True),
        ([5, -2.1], compare("not_worse"), False),
        ([5, -2.1], compare("not_worse", within=3), True),
        ([0, 5], {"threshold": {"method": "A", "at_least": 80}}, True),
        ([-0.1, 5], {"threshold": {"method": "A", "at_least": 80}}, False),
        ([-0.1, 5], {"threshold": {"method": "A", "at_least": 80}, "datasets": ["set1"]}, True),
    ],
)
def test_one_rule_judges_both_tables(leads, claim, holds):
    table = {f"set{i}": [80 + lead, 80] for i, lead in enumerate(leads)}
    rows = judged(table, claim, table)
    assert [(row.holds, row.settled) for row in rows.values()] == [(holds, True)] * 2


def test_the_tables_can_disagree():
    rows = judged({"a": [70, 80]}, compare("better"), {"a": [90, 80]})
    assert (rows["published"].outcome, rows["measured"].outcome) == ("holds", "fails")
    assert " is better on 0 and worse on 1 of 1" in rows["measured"].detail


def test_every_rival_must_be_beaten_on_the_same_data_set():
    scores = {"a": [80, 70, 90], "b": [80, 90, 70], "c": [80, 70, 70]}
    row = judged(scores, compare("better", "most", ["B", "C"]), methods="ABC")["measured"]
    assert (row.outcome, row.statistic, row.n) == ("fails", 1, 3)


@pytest.mark.parametrize(
    ("leads", "across", "settled"),
    [
        ([1], "all", False),
        ([-1], "all", True),
        ([1], "most", False),
        ([1, 1], "most", True),
        ([1, -1], "most", False),
    ],
)
def test_a_part_settles_a_claim_only_if_the_rest_cannot_change_it(leads, across, settled):
    scores = {name: [80 + lead, 80] for name, lead in zip("abc", leads, strict=False)}
    assert judged(scores, compare("better", across), declared=list("abc"))["measured"].settled == settled


def test_a_claim_about_a_method_that_did_not_run():
    row = judged({"a": [80]}, compare("better"), methods="A")["measured"]
    assert (row.outcome, row.detail) == ("not evaluated", "this run has no B")


@pytest.mark.parametrize(
    ("y", "outcome"),
    [
        ([1, 2, 3, 4, 5], "holds"),
        ([5, 4, 3, 2, 1], "fails"),
        ([1, 2, 3, 4], "fails"),
        ([1, 1, 1, 1], "undefined"),
    ],
)
def test_a_correlation_must_be_positive_and_significant(y, outcome):
    row = judged({f"set{i}": [60 + i, 70 + value] for i, value in enumerate(y)}, CORRELATION)["measured"]
    assert (row.outcome, row.holds) == (outcome, outcome == "holds")


def test_expressions_see_the_facts():
    scores = {f"set{i}": [score, 80] for i, score in enumerate([61, 65, 63, 70, 68, 90])}
    row = judged(scores, {"spearman": {"x": "d / N", "y": "`A` / `B`"}})["measured"]
    assert row.statistic == pytest.approx(stats.spearmanr(range(6), [61, 65, 63, 70, 68, 90]).statistic)


def test_correlations_are_compared_on_the_same_data_sets():
    published = {f"set{i}": [60 + i, 70 + i] for i in range(6)}
    rows = judged(published | {"set0": ["unavailable"] * 2}, CORRELATION, published)
    assert rows["published"].n == rows["measured"].n == 5
    rows = judged(published | {"new": [99, 10]}, CORRELATION, published)
    assert (rows["published"].n, rows["measured"].n, rows["measured"].statistic) == (
        6,
        7,
        pytest.approx(0.25),
    )
    assert rows["published"].detail == "measured on the same 6, rho = 1.000"


@pytest.mark.parametrize(
    ("leads", "claim", "holds"),
    [
        ([9, -1, -1], compare("better", "mean"), True),
        ([1, 1, -9], compare("better", "mean"), False),
        ([1, 1, -6], compare("not_worse", "mean"), True),
        ([-62, -58, -7], compare("not_worse", "mean"), False),
        ([1, 1, -9], compare("not_worse", "mean", within=2), False),
        ([-1, -1.1, -1.2], compare("not_worse", "mean"), False),
    ],
)
def test_claims_about_the_average_over_data_sets(leads, claim, holds):
    row = judged({f"set{i}": [80 + lead, 80] for i, lead in enumerate(leads)}, claim)["measured"]
    assert (row.holds, row.settled) == (holds, True)
    assert (row.statistic, row.p) == pytest.approx((sum(leads) / 3, stats.ttest_1samp(leads, 0).pvalue))


def test_a_protocol_without_a_t_test_gives_the_reason():
    protocol = {"test_share": None, "no_t_test": "the scores are pooled"}
    row = judged({"a": [90, 80]}, compare("better"), protocol=protocol)["measured"]
    assert (row.holds, row.detail) == (True, "no corrected t-test: the scores are pooled")


@pytest.mark.parametrize(
    ("metric", "bound", "warning"),
    [
        ("accuracy", {"at_least": 0.95}, "For 95%, write 95."),
        ("error", {"at_most": 0.05}, "For 5%, write 5."),
        ("r2", {"at_least": 95}, "Check its unit."),
        ("accuracy", {"at_least": 95}, None),
        ("error", {"at_most": 1}, None),
        ("r2", {"at_least": 0.95}, None),
    ],
)
def test_a_bound_in_the_wrong_unit_gets_a_warning(metric, bound, warning):
    found = list(doubtful_thresholds([Claim(says="so", threshold={"method": "A", **bound})], METRICS[metric]))
    assert [text.endswith(warning) for text in found] == ([True] if warning else [])


@pytest.mark.parametrize("across", ["most", "mean"])
@pytest.mark.parametrize("gap", [None, PublishedFigure(50, imputed=True)], ids=["empty", "filled in"])
def test_a_printed_rival_counts_only_where_it_has_a_figure_of_its_own(across, gap):
    scores = {name: [80] for name in "abcde"}
    claim = compare("better", across, than=["R"])
    row = judged(scores, claim, methods="A", rivals={"R": [90, 91, gap, gap, gap]})["measured"]
    assert (row.outcome, row.settled, row.n) == ("fails", True, 2)
    assert "without c, d, e" in row.detail


def test_one_rivals_gap_does_not_excuse_a_loss_to_another():
    scores = {"a": [90, 80], "b": [90, 80], "c": [60, 80]}
    row = judged(scores, compare("better", than=["B", "R"]), rivals={"R": [70, 70, None]})["measured"]
    assert not row.settled
