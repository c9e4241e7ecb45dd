"""Audits from end to end, with two of the standard methods, since the others take long."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.datasets import load_iris, load_wine, make_classification
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    ParameterSampler,
    StratifiedShuffleSplit,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import arpm_bench
from arpm_bench import InputError
from arpm_bench.auditing.reruns import compare_reruns
from tests import made_up

MANUAL = (Path(__file__).parents[2] / "docs" / "audit.md").read_text(encoding="utf-8")
DATA = {"w": load_wine(return_X_y=True), "i": load_iris(return_X_y=True)}
FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.fixture(autouse=True)
def quick_standard_methods(monkeypatch, shared_worker):
    monkeypatch.setattr("arpm_bench.auditing.planning.STANDARD_METHODS", ("linear", "knn"))


def study(methods, **keys):
    datasets = [{"name": name, "X": X, "y": y} for name, (X, y) in DATA.items()]
    return {"datasets": datasets, "cv": {"splitter": FOLDS}, "methods": methods} | keys


def figures(model):
    return np.array([100 * cross_val_score(model, *rows, cv=FOLDS).mean() for rows in DATA.values()])


def test_the_margins_are_those_of_plain_scikit_learn():
    found = arpm_bench.audit(study({"Mine": GaussianNB(), "SVM": SVC(C=2)}), method="Mine", jobs=1)
    space = {"svc__C": stats.loguniform(0.5, 500), "svc__gamma": stats.loguniform(0.001, 0.5)}
    drawn = [
        {key: [value] for key, value in point.items()}
        for point in ParameterSampler(space, 10, random_state=0)
    ]
    inner = StratifiedShuffleSplit(1, test_size=0.25, random_state=0)
    repaired = GridSearchCV(make_pipeline(StandardScaler(), SVC(C=2)), [{}, *drawn], cv=inner)

    assert [(rival.name, rival.kind) for rival in found.rivals] == [
        ("SVM", "as-configured"),
        ("SVM", "repaired"),
        ("linear", "standard"),
        ("knn", "standard"),
    ]
    for rival, model in zip(found.rivals, (SVC(C=2), repaired), strict=False):
        leads = figures(GaussianNB()) - figures(clone(model))
        interval = stats.ttest_1samp(leads, 0).confidence_interval()
        assert (rival.measured, rival.low, rival.high) == pytest.approx((leads.mean(), *interval))
    assert (found.weak, found.rivals[1].repairs) == (["SVM"], ("scaling", "search"))


def test_the_manuals_review_works_as_typed(call, tmp_path):
    for name, text in re.findall(r"(?s)this as `(\S+)`:\s*```\w+\n(.*?)```", MANUAL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    command = [*shlex.split(re.search(r"```sh\narpm-bench (.*)\n", MANUAL)[1]), "--jobs", "1"]

    cost = json.loads(call(*command, "--dry-run", "--json").stdout)["fits"]
    assert cost["SVM (repaired)"] == {"fits": 3 * 3 * 12, "cached": 0}
    printed = call(*command)
    assert printed.returncode == 0
    assert "0 are cached" in " ".join(printed.stderr.split())
    assert "SVM (weak)" in printed.stdout

    found = json.loads(call(*command, "--json").stdout)
    assert found["weak"] == ["SVM", "kNN"]
    assert found["cells"] == {"wine": 96.1, "heart": 81.5, "iris": 96.0}
    assert found["rivals"][0]["published"] == pytest.approx((28.1 + 15.2 - 0.7) / 3)
    assert found["rivals"][1]["published"] is None
    for words in (
        "as printed, and come from other splits",
        "for SVM, SVC();",
        "of 6 published figures",
        "weak rival",
    ):
        assert words in found["paragraph"]


def test_with_weights_a_standard_method_that_takes_none_steps_aside():
    config = study({"Mine": GaussianNB()})
    config["datasets"] = [
        entry | {"weight": np.linspace(1, 2, len(entry["y"]))} for entry in config["datasets"]
    ]
    found = arpm_bench.audit(config, method="Mine", jobs=1)
    assert [rival.name for rival in found.rivals] == ["linear"]
    assert any("standard knn is left out on w" in note for note in found.notes)


def test_a_mixed_study_has_relative_margins():
    methods = {
        "Mine": {"standard": "linear", "grid": None},
        "kNN": {"standard": "knn", "grid": None, "scale": "none"},
    }
    config = {"task": "mixed", "datasets": ["heart", "yacht"], "cv": {"folds": 2}, "methods": methods}
    found = arpm_bench.audit(config, method="Mine", jobs=1)
    errors = [
        np.array([100 - cells["heart"], cells["yacht"]]) for cells in (found.cells, found.rivals[0].cells)
    ]
    assert found.relative
    assert found.rivals[0].measured == pytest.approx(1 - stats.gmean(errors[0] / errors[1]))
    assert "ROC AUC and RMSE, as a share of the rival's error" in found.paragraph


def test_a_rival_that_fails_or_only_answers_the_largest_class_is_noted():
    methods = {
        "Mine": GaussianNB(),
        "Dummy": {"estimator": "sklearn.dummy.DummyClassifier"},
        "Wide": make_pipeline(StandardScaler(), KNeighborsClassifier(90)),
    }
    config = {"datasets": ["appendicitis", "heart"], "cv": {"folds": 2}, "methods": methods}
    found = arpm_bench.audit(config, method="Mine", jobs=1)
    notes = " ".join(found.notes)
    assert "Dummy is just what always answering the largest class gets on 2 of 2" in notes
    assert "Wide failed on appendicitis" in notes
    assert "a fit failed, as it did for Wide" in found.paragraph
    assert found.weak == ["Wide"]
    assert "Wide is a weak rival: with a parameter search it no longer fails" in found.paragraph


def printed_audit(tmp_path, raised_by):
    """Audit a printed method that is 20 points ahead of NB, in a table that is so much above a rerun."""
    datasets = [{"name": name, "X": X[:, 1:2], "y": y} for name, (X, y) in DATA.items()]
    datasets.append(datasets[0] | {"name": "v", "X": DATA["w"][0][:, 2:3]})
    lines = ["dataset,Mine,NB,Strong"]
    for step, one in enumerate(datasets):
        own = 100 * cross_val_score(GaussianNB(), one["X"], one["y"], cv=FOLDS).mean() + raised_by + step / 10
        lines.append(f"{one['name']},{own + 20:.1f},{own:.1f},{own + 22 + step / 10:.1f}")
    (tmp_path / "p.csv").write_text("\n".join(lines))
    published = {"path": tmp_path / "p.csv", "rivals": True, "values": "accuracy"}
    return arpm_bench.audit(
        study({"NB": GaussianNB()}, datasets=datasets, published=published), "Mine", jobs=1
    )


def test_the_paragraph_says_what_part_of_which_table_was_run_and_how(tmp_path):
    (tmp_path / "p.csv").write_text(
        "dataset,Mine,SVM\nWine,97.5,98.1\nIris,95.5,96.1\nMars,70.1,60.2\nMoon,71.5,62.5"
    )
    svm = {
        "estimator": "sklearn.svm.SVC",
        "params": {"C": 2},
        "scale": "standard",
        "grid": {"gamma": [0.1, 1]},
    }
    config = {
        "datasets": [{"name": "wine", "label": "Wine"}, {"name": "iris", "label": "Iris"}],
        "cv": {"folds": 2, "repeats": 3},
        "published": {
            "path": tmp_path / "p.csv",
            "subset": True,
            "ignore": ["Moon"],
            "source": "Table 4 of the paper",
        },
        "methods": {"Mine": GaussianNB(), "SVM": svm},
    }
    paragraph = arpm_bench.audit(config, "Mine", jobs=1).paragraph
    for words in (
        "2 of the table's 3 data sets (Wine and Iris), using 2-fold stratified cross-validation",
        "from Table 4 of the paper, and the printed margins are over those data sets alone",
        "I left Moon out of the table",
        "for SVM, SVC(C=2) on standardised input, tuning gamma",
        "(on other splits; fewer splits can widen the tolerance)",
        "differ from the config's: 1 of the 3 repeats",
        "Mine is not clearly ahead of or behind any of the paper's rivals.",
    ):
        assert words in paragraph


def test_the_paragraph_names_only_the_repairs_that_a_rival_got():
    methods = {"Mine": GaussianNB(), "Centroid": NearestCentroid()}
    found = arpm_bench.audit({"datasets": ["iris"], "cv": {"folds": 2}, "methods": methods}, "Mine", jobs=1)
    assert "Standardised input did not clearly improve Centroid." in found.paragraph


def test_a_rival_that_is_only_printed_counts(tmp_path):
    found = printed_audit(tmp_path, raised_by=0)
    (strong,) = found.printed_rivals
    assert (found.rivals[0].support, strong.support) == ("supported", "contradicted")
    assert strong.measured == pytest.approx(-2.1, abs=0.1)
    assert "clearly behind Strong" in found.paragraph


@pytest.mark.parametrize("raised_by", [2, 15], ids=["within the tolerance", "beyond it"])
def test_raising_a_whole_table_earns_a_printed_method_no_conclusion(tmp_path, raised_by):
    found = printed_audit(tmp_path, raised_by)
    assert {rival.support for rival in found.rivals} == {"inconclusive"}
    assert found.reruns.offset == pytest.approx(raised_by + 0.1, abs=0.1)
    assert "No conclusion follows" in found.paragraph
    assert "clearly ahead" not in found.paragraph


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"method": "Mien"}, 'no method "Mien". Did you mean "Mine"'),
        ({"method": "Mine", "rivals": "Mine"}, 'runs no rival "Mine"'),
        ({"method": "Mine", "methods": ["Mine"]}, "Leave out `methods`"),
    ],
)
def test_a_wrong_argument_is_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        arpm_bench.audit(study({"Mine": GaussianNB()}), **keywords)


def test_the_standard_methods_are_tuned_anew_when_the_metric_has_other_parameters():
    def knn(label, **options):
        params = {"average": "macro", "labels": [label]}
        metric = {"object": "sklearn.metrics.recall_score", "name": "rec", "params": params}
        metric |= {"better": "higher", "perfect": 1}
        X, y = make_classification(120, flip_y=0.4, weights=[0.6], random_state=0)
        config = study({"Mine": GaussianNB()}, metric=metric) | {"datasets": [{"name": "d", "X": X, "y": y}]}
        found = arpm_bench.audit(config, "Mine", jobs=1, **options)
        return next(rival.cells for rival in found.rivals if rival.name == "knn")

    knn(0)
    assert knn(1) == knn(1, fresh=True)


def test_a_rival_that_is_left_out_is_named_and_the_margin_is_not_said_to_survive(monkeypatch):
    monkeypatch.setattr("arpm_bench.auditing.planning.STANDARD_METHODS", ())
    methods = {"Mine": GaussianNB(), "Dummy": {"estimator": "sklearn.dummy.DummyClassifier"}, "SVM": SVC()}
    found = arpm_bench.audit(
        study(methods, datasets=["wine", "iris", "wine4"]), "Mine", rivals=["Dummy"], jobs=1
    )
    assert found.not_run == ["SVM"]
    assert "ahead of all of the rivals that I compared." in found.paragraph
    assert "I did not run SVM." in found.paragraph
    assert "survives" not in found.paragraph


def test_a_failed_cell_does_not_hide_that_a_rerun_differs_from_the_paper():
    scores = {name: [82 + i / 10] for i, name in enumerate("abcd")} | {"e": ["failed"]}
    results = made_up.results(scores, "A", published={name: [80] for name in scores})
    assert compare_reruns(results.long, ["match"] * 4).leaning == ["A"]


def test_data_sets_that_the_table_lacks_are_not_counted_as_its_own(tmp_path):
    (tmp_path / "p.csv").write_text("dataset,Mine\nwine,97.5\nglass,50.5\nsonar,70.1")
    published = {"path": tmp_path / "p.csv", "subset": True}
    config = {
        "datasets": ["wine"],
        "cv": {"folds": 2},
        "published": published,
        "methods": {"Mine": GaussianNB()},
    }
    paragraph = arpm_bench.audit(config, "Mine", datasets=["wine", "iris"], jobs=1).paragraph
    assert "on 2 data sets (wine and iris)" in paragraph
    assert "from p.csv; I used those of 1 of its 3 data sets, and none for iris." in paragraph


def test_rank_counts_the_data_sets_that_a_subset_leaves_out(tmp_path):
    (tmp_path / "p.csv").write_text("dataset,A,B\nwine,97.5,90.1\niris,95.5,90.2\nsonar,70.1,60.5")
    (tmp_path / "paper.yaml").write_text(
        "datasets: [wine, iris]\ncv: {folds: 2}\npublished: {path: p.csv, subset: true, rivals: true}\n"
        "methods: {A: {estimator: sklearn.svm.SVC}}"
    )
    assert "2 of paper's 3 data sets" in " ".join(
        repr(arpm_bench.rank(tmp_path / "paper.yaml", GaussianNB(), jobs=1)).split()
    )
