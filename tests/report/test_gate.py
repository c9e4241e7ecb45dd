"""A judgement in the terminal, in JUnit and on GitHub."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from arpm_bench.analysis.gate import judge
from arpm_bench.errors import InputError
from arpm_bench.report.gate import failure_text, print_judgement
from arpm_bench.report.github import report_to_github
from arpm_bench.report.junit import errors_in_junit, write_junit
from tests import made_up


def test_a_judgement_in_the_terminal(shown, awkward):
    judgement = judge(awkward, against=awkward, skip_unavailable=True)
    text = " ".join(shown(print_judgement, judgement).split())
    assert "FAIL sonar / C: no score: it is failed." in text
    assert 'claim 1, "@both rise": it covers 5 data sets' in text
    assert text.endswith(
        "Check failed: 1 failure. Compared 5 cells against the published table "
        "and 11 cells against the reference. 4 not evaluated."
    )
    assert "\nsonar / C: no score" in failure_text(judgement)


def test_junit_has_a_case_for_each_comparison(tmp_path):
    name = made_up.AWKWARD_NAMES[0]
    scores = {"a": [70, 80], "b": ["unavailable"] * 2}
    judgement = judge(made_up.results(scores, [name, "B\0"], {"a": [80, 80]}), skip_unavailable=True)
    write_junit(judgement, tmp_path / "new/junit.xml")
    suite = ElementTree.parse(tmp_path / "new/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "2"]
    assert [case[0].tag for case in suite] == ["failure", "system-out", "skipped", "skipped"]
    assert suite[0].get("name") == f"a / {name}"
    with pytest.raises(InputError, match="--junit"):
        write_junit(judgement, tmp_path)


def test_an_earlier_pass_is_gone_as_soon_as_a_check_starts(tmp_path):
    path = tmp_path / "junit.xml"
    write_junit(judge(made_up.results({"a": [80, 80]}, published={"a": [80, 80]})), path)
    with errors_in_junit(path):
        assert ElementTree.parse(path).getroot().get("errors") == "1"


def test_github_gets_annotations_and_a_summary(shown, tmp_path, monkeypatch):
    summary = Path(tmp_path, "summary.md")
    summary.write_text("Earlier\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    results, reference = (made_up.results({"a": [80, score]}, ["A", "50%\nB"]) for score in (70, 75))
    judgement = judge(results, against=reference)
    assert shown(report_to_github, judgement, results) == ""
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    (annotation,) = shown(report_to_github, judgement, results).splitlines()
    assert annotation.startswith("::error title=arpm-bench check trial::a / 50%25 B: measured 70.00")
    text = summary.read_text(encoding="utf-8")
    assert text.startswith("Earlier\n## trial\n\nCheck failed: 1 failure.")
    assert "| a | 80.0 (80.0, +0.0) | **70.0 (75.0, -5.0)** |" in text


def test_github_gets_ten_annotations_at_most(shown, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    results, reference = (made_up.results({name: [x, x] for name in "abcdef"}) for x in (70, 75))
    annotations = shown(report_to_github, judge(results, against=reference), results).splitlines()
    assert len(annotations) == 10
    assert annotations[-1].endswith("::3 more failures are in the step's summary.")


def test_junit_counts_the_time_of_each_cell_once(tmp_path):
    fields = {"A": {"seconds": 1.5}, "B": {"seconds": 0.25}}
    results = made_up.results({"a": [80, 80]}, published={"a": [80, 80]}, fields=fields)
    write_junit(judge(results, against=results), tmp_path / "junit.xml")
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert sorted(float(case.get("time")) for case in root.iter("testcase")) == [0, 0, 0.25, 1.5]
    assert root.get("time") == root[0].get("time") == "1.750"
