"""Every published figure and every score of the reference is judged, or set aside by the user."""

import itertools
import shutil
from pathlib import Path

import pytest

import arpm_bench
from arpm_bench.analysis.gate import judge
from arpm_bench.analysis.ledger import CheckScope
from arpm_bench.config.experiment import Inherited
from arpm_bench.config.flags import Flags
from arpm_bench.config.loading import load_experiment
from tests import made_up

HEAD = "datasets: [iris, wine]\ncv: {folds: 3}\nalso: [log_loss]\nmethods:\n"
NB = "  NB: {estimator: sklearn.naive_bayes.GaussianNB}\n"
LDA = "  LDA: {estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis}\n"


def subjects(judgement, status):
    return [check.subject for check in judgement.having(status)]


@pytest.fixture
def write(tmp_path, monkeypatch, shared_worker):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
        return name

    return write


def check(config, **options):
    return arpm_bench.check(config, jobs=1, **options).judgement


@pytest.mark.parametrize(
    ("selection", "lost"),
    [
        (Flags(), ["a / B", "b / A", "b / B"]),
        (Flags(methods=["A"]), ["b / A"]),
        (Flags(datasets=["a"]), ["a / B"]),
        (Flags(datasets=["a"], methods=["A"]), []),
    ],
)
def test_cells_that_the_config_has_lost_fail_unless_a_flag_left_them_out(selection, lost):
    reference = made_up.results({"a": [80, 80], "b": [80, 80]})
    judgement = judge(made_up.results({"a": [80]}, ["A"]), against=reference, scope=CheckScope(selection))
    assert subjects(judgement, "failed") == lost


@pytest.mark.parametrize(("by_set", "by_method", "extends"), list(itertools.product([False, True], repeat=3)))
def test_each_figure_is_counted_once(by_set, by_method, extends):
    table = {name: [80, 80] for name in "abc"}
    scope = CheckScope(
        Flags(datasets=["a", "b"] * by_set, methods=["A"] * by_method),
        published=list(itertools.product("abc", "AB")),
        extended=Inherited(frozenset("abc"), frozenset("AB")) if extends else Inherited(),
    )
    part = {"a": [80], "b": [80]}
    results = made_up.results(part, ["A"], part, table={"not_comparable": {"b": "other rows"}})
    judgement = judge(results, against=made_up.results(table), scope=scope)
    assert len(judgement.checks) + sum(judgement.narrowed.values()) == 12
    assert judgement.passed == (extends or (by_set and by_method))


def test_a_config_may_remove_cells_from_the_one_that_made_the_reference(write):
    arpm_bench.run(write("whole.yaml", HEAD + NB + LDA), jobs=1, out="base")
    part = write("part.yaml", "extends: whole.yaml\nalso: []\nmethods: {LDA: null}\n")
    judgement = check(part, against="base")
    assert judgement.passed
    assert subjects(judgement, "skipped") == ["iris / LDA", "wine / LDA", "iris / NB", "wine / NB"]


def test_a_lost_method_fails_though_the_extended_config_has_the_same_file_name(write):
    write("common/study.yaml", HEAD + NB)
    extends = "extends: ../common/study.yaml\n"
    arpm_bench.run(write("nightly/study.yaml", f"{extends}methods:\n{LDA}"), jobs=1, out="base")
    judgement = check(write("nightly/study.yaml", extends), against="base")
    assert subjects(judgement, "failed") == ["iris / LDA", "wine / LDA"]


def test_the_quick_part_does_not_hide_a_lost_method(write):
    quick = "quick: {datasets: [iris], methods: [NB]}\n"
    arpm_bench.run(write("c.yaml", HEAD + NB + LDA + quick), jobs=1, out="base")
    assert check("c.yaml", against="base", quick=True).passed
    judgement = check(write("c.yaml", HEAD + NB + quick), against="base", quick=True)
    assert subjects(judgement, "failed") == ["iris / LDA", "wine / LDA"]


def test_a_lost_further_metric_fails(write):
    arpm_bench.run(write("c.yaml", HEAD + NB), jobs=1, out="base")
    judgement = check(write("c.yaml", HEAD.replace("log_loss", "") + NB), against="base")
    assert subjects(judgement, "failed") == ["iris / NB", "wine / NB"]
    assert "log_loss" in judgement.having("failed")[0].finding


@pytest.mark.parametrize("table", ["summary.csv", "metrics.csv", "folds.csv"])
def test_a_reference_that_was_cut_short_is_refused(write, table):
    arpm_bench.run(write("c.yaml", HEAD + NB), jobs=1, out="base")
    cut = Path(shutil.copytree("base", "cut"), table)
    cut.write_bytes(b"".join(cut.read_bytes().splitlines(keepends=True)[:2]))
    with pytest.raises(arpm_bench.InputError, match=table):
        check("c.yaml", against="cut")


def test_a_published_row_that_cannot_be_read_fails(write):
    write("p.csv", "dataset,NB,LDA\niris: about 75 or 78\nwine,97.2,98.3\n")
    (failure,) = check(write("c.yaml", f"{HEAD}{NB}{LDA}published: p.csv\n")).having("failed")
    assert "p.csv:2" in failure.finding


def test_the_figures_that_keys_leave_out_are_counted(write):
    write("p.csv", "dataset,NB,X\niris,95.3,90.5\nwine,97.2,91.5\nglass,48.5,60.5\n")
    config = write("c.yaml", f"{HEAD}{NB}published: {{path: p.csv, subset: true, ignore: [X]}}\n")
    scope = CheckScope.of(load_experiment(config), None)
    judgement = judge(made_up.results({"a": [80]}, ["A"]), scope=scope)
    assert judgement.narrowed == {"published.ignore": 3, "published.subset": 1}
