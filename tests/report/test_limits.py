"""A figure that is capped, left empty or found by another test says so where it is shown."""

from arpm_bench.analysis.standings import Scope, measured_standings
from arpm_bench.auditing.findings import Audit, Rival
from arpm_bench.auditing.reruns import Reruns
from arpm_bench.auditing.setting import Setting
from arpm_bench.metrics import own_metric
from arpm_bench.report.audit import ReportedAudit
from arpm_bench.report.folder import read_results
from arpm_bench.report.placement import RankedResults
from arpm_bench.report.sections.headline import headline
from arpm_bench.report.sections.margins import margins_headline, margins_legend
from arpm_bench.report.sections.notes import cautions
from arpm_bench.results.folder import write_folder
from tests import made_up


def test_a_capped_margin_is_named_in_the_notes_and_the_legend():
    results = made_up.losses({"a": [1, 3], "b": [1, 3], "wild": [1e9, 3]}, control="A")
    (note,) = cautions(results)
    assert note.startswith("In the margin over B, the errors differ more than 10-fold on wild,")
    assert note in margins_legend(results)


def test_a_capped_gap_is_named():
    results = made_up.losses({name: [100] for name in "abc"}, "A", {name: [1] for name in "abc"})
    (note,) = cautions(results)
    assert "gap of A, the published and measured errors differ more than 10-fold on a, b and c" in note


def test_an_audits_paragraph_names_the_capped_data_sets():
    cells = {"a": 1.0, "wild": 1e9}
    rival = Rival(
        "B", "as-configured", 2, 0.1, 2, 0.1, -1, 0.5, 1, 0, 1, "inconclusive", cells, capped=("wild",)
    )
    found = Audit(
        method="A",
        printed=False,
        cells=cells,
        metrics=["RMSE"],
        relative=True,
        rivals=[rival],
        printed_rivals=[],
        weak=[],
        reruns=Reruns(0, 0, 0.0, []),
        tuned_on_test=[],
        not_run=[],
        setting=Setting("", 0, [], {"a": "A", "wild": "Wild"}, ["folds"], {}),
        departures=[],
        searches="",
        notes=[],
        seconds=0,
    )
    assert "differ more than 10-fold on Wild," in ReportedAudit.of(found).paragraph


def test_a_folder_with_a_wrong_perfect_figure_opens_and_says_so(tmp_path):
    mine = own_metric("sklearn.metrics.r2_score", name="mine", needs="values", better="higher", perfect=1)
    scores = {"a": [5, 50], "b": [6, 60], "c": [7, 80]}
    write_folder(made_up.results(scores, control="A", metrics=dict.fromkeys(scores, mine)), tmp_path, {})
    results = read_results(tmp_path)
    assert "mine has `perfect: 1`, but B does better on c, with 80." in cautions(results)[0]
    assert results.margins["measured"].isna().all()
    assert results.leaderboard["improvability"].isna().all()


def test_the_answer_of_rank_has_the_finding_of_the_headline_and_tells_the_two_tests_apart():
    results = made_up.results({"a": [50], "b": [51], "c": [52]}, "A", rivals={"R": [90] * 3}, control="A")
    scope = Scope("bench", 3, "data set", "", "", (), frozenset(), {})
    answer = RankedResults.placed(results, measured_standings(scope, results, "A")).answer
    finding = margins_headline(results)
    assert "clearly behind R" in finding
    assert finding in headline(results)
    assert f"count only wins, while margins also weigh their size. {finding}" in answer
