"""Anyone can recheck a cell with scikit-learn alone."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score, make_scorer, matthews_corrcoef
from sklearn.model_selection import (
    GridSearchCV,
    LeaveOneOut,
    RepeatedKFold,
    RepeatedStratifiedKFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from arpm_bench.engine.job import model_seed

LOGISTIC = {"estimator": "sklearn.linear_model.LogisticRegression", "scale": "standard"}
BAYES = {"estimator": "sklearn.naive_bayes.GaussianNB"}
OUTER = RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=7)
INNER = StratifiedKFold(3, shuffle=True, random_state=7)
CV = {"folds": 4, "repeats": 2, "inner_folds": 3, "seed": 7}


def table(classes=3, rows=90):
    return make_classification(rows, 5, n_informative=3, n_classes=classes, flip_y=0.15, random_state=1)


@pytest.fixture
def scores(tmp_path, measure):
    def run(X, y, method, cv=CV, metric="accuracy", **entry):
        pd.DataFrame(X).rename(columns="x{}".format).assign(label=y).to_csv(tmp_path / "t.csv", index=False)
        source = {"path": tmp_path / "t.csv", **entry}
        run.results = measure({"datasets": [source], "cv": cv, "metric": metric, "methods": {"M": method}})
        assert run.results.summary["status"].tolist() == ["ok"], run.results.summary["reason"][0]
        return run.results.folds["score"].to_numpy() / 100

    return run


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("metric", "scoring"),
    [
        ("accuracy", "accuracy"),
        ("balanced_accuracy", "balanced_accuracy"),
        ("f1_macro", "f1_macro"),
        ("mcc", "matthews_corrcoef"),
        ("kappa", make_scorer(cohen_kappa_score)),
        ("roc_auc", "roc_auc_ovr"),
        ("average_precision", "average_precision"),
    ],
)
def test_a_cell_equals_cross_val_score(scores, metric, scoring, classes):
    X, y = table(classes)
    model = make_pipeline(StandardScaler(), LogisticRegression())
    expected = cross_val_score(model, X, y, cv=OUTER, scoring=scoring)
    assert scores(X, y, LOGISTIC, metric=metric) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("metric", ["accuracy", "f1_macro"])
def test_nested_selection_equals_grid_search(scores, metric):
    X, y = table()
    grid = {"max_depth": [1, 2, 4, 8], "criterion": ["gini", "entropy"]}
    method = {"estimator": "sklearn.tree.DecisionTreeClassifier", "params": {"random_state": 0}, "grid": grid}
    measured = scores(X, y, method, metric=metric)
    for (train, test), score, point in zip(
        OUTER.split(X, y), measured, scores.results.folds["point"], strict=True
    ):
        search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=INNER, scoring=metric)
        assert search.fit(X[train], y[train]).best_params_ == json.loads(point)
        assert score == pytest.approx(search.score(X[test], y[test]))


def test_the_knn_sweep_scales_inside_each_inner_fold(scores):
    X, y = table()
    method = {
        "estimator": "sklearn.neighbors.KNeighborsClassifier",
        "scale": "minmax",
        "grid": {"n_neighbors": {"from": 1, "to": 9}},
    }
    model = make_pipeline(MinMaxScaler((-1, 1)), KNeighborsClassifier())
    search = GridSearchCV(model, {"kneighborsclassifier__n_neighbors": range(1, 10)}, cv=INNER)
    assert scores(X, y, method) == pytest.approx(cross_val_score(search, X, y, cv=OUTER))


def test_the_figure_of_a_stand_in_sweep_is_the_estimators_own(scores):
    X, y = table()
    grid = {"C": [0.1, 1, 100], "gamma": [0.01, 0.3]}
    measured = scores(X, y, {"estimator": "sklearn.svm.SVC", "grid": grid, "select": "best"})
    (row,) = scores.results.summary.itertuples()
    assert measured == pytest.approx(cross_val_score(SVC(**json.loads(row.point)), X, y, cv=OUTER))
    assert json.loads(row.point) == GridSearchCV(SVC(), grid, cv=OUTER).fit(X, y).best_params_
    assert scores.results.grid["mean"].max() == pytest.approx(row.mean)
    assert row.corrected < row.mean


def test_model_seeds_are_averaged_and_follow_the_split(scores):
    X, y = table()
    method = {
        "estimator": "sklearn.ensemble.RandomForestClassifier",
        "params": {"n_estimators": 2},
        "seeds": 2,
    }
    expected = [
        np.mean(
            [
                RandomForestClassifier(2, random_state=model_seed(7, *divmod(number, 4), seed))
                .fit(X[train], y[train])
                .score(X[test], y[test])
                for seed in range(2)
            ]
        )
        for number, (train, test) in enumerate(OUTER.split(X, y))
    ]
    assert scores(X, y, method) == pytest.approx(expected)


def test_text_and_missing_values_are_handled_inside_each_fold(scores):
    X, y = table()
    frame = pd.DataFrame(X).mask(np.random.RandomState(0).rand(*X.shape) < 0.1)
    frame[2] = np.array(["red", "green", "blue"])[(y + (X[:, 2] > 1)) % 3]
    frame.loc[3, 2] = "once"
    columns = make_column_transformer(
        (SimpleImputer(strategy="median"), [0, 1, 3, 4]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), [2]),
    )
    model = make_pipeline(columns, StandardScaler(), LogisticRegression())
    expected = cross_val_score(model, frame, y, cv=OUTER, scoring="roc_auc_ovr")
    assert scores(frame, y, LOGISTIC, metric="roc_auc") == pytest.approx(expected)


def test_unstratified_splits(scores):
    X, y = table()
    expected = cross_val_score(GaussianNB(), X, y, cv=RepeatedKFold(n_splits=4, n_repeats=2, random_state=7))
    assert scores(X, y, BAYES, CV | {"stratified": False}) == pytest.approx(expected)


def test_leave_one_out_pools_metrics_other_than_accuracy(scores):
    X, y = table(rows=30)
    cv, labels = {"folds": "leave-one-out"}, cross_val_predict(GaussianNB(), X, y, cv=LeaveOneOut())
    assert scores(X, y, BAYES, cv).tolist() == (labels == y).tolist()
    assert scores(X, y, BAYES, cv, "mcc") == pytest.approx([matthews_corrcoef(y, labels)])


def test_groups_stay_whole_in_outer_and_inner_folds(scores):
    X, y = table()
    groups, grid = np.arange(90) % 18, {"n_neighbors": [1, 5, 11]}
    method = {"estimator": "sklearn.neighbors.KNeighborsClassifier", "grid": grid}
    outer = StratifiedGroupKFold(4, shuffle=True, random_state=np.random.RandomState(7))
    search = GridSearchCV(
        KNeighborsClassifier(), grid, cv=StratifiedGroupKFold(3, shuffle=True, random_state=7)
    )
    expected = [
        search.fit(X[train], y[train], groups=groups[train]).score(X[test], y[test])
        for _ in range(2)
        for train, test in outer.split(X, y, groups)
    ]
    assert expected[:4] != expected[4:]
    assert scores(np.column_stack([X, groups]), y, method, group="x5") == pytest.approx(expected)


def test_a_fixed_pair_is_scored_once_on_its_test_file(scores, tmp_path):
    X, y = table()
    pd.DataFrame(X[60:]).rename(columns="x{}".format).assign(label=y[60:]).to_csv(
        tmp_path / "u.csv", index=False
    )
    expected = GaussianNB().fit(X[:60], y[:60]).score(X[60:], y[60:])
    assert scores(X[:60], y[:60], BAYES, test=tmp_path / "u.csv") == pytest.approx([expected])


def test_class_weights_and_the_positive_class_go_by_name(scores):
    X, y = table(2)
    names = np.array(["sick", "well"])[y]
    method = LOGISTIC | {"params": {"class_weight": {"sick": 9, "well": 1}}}
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight={"sick": 9, "well": 1}))
    assert scores(X, names, method) == pytest.approx(cross_val_score(model, X, names, cv=OUTER))
    model = make_pipeline(StandardScaler(), LogisticRegression())
    expected = cross_val_score(model, X, names == "sick", cv=OUTER.split(X, y), scoring="average_precision")
    assert scores(X, names, LOGISTIC, metric="average_precision", positive="sick") == pytest.approx(expected)


def test_a_pipeline_in_the_config_equals_one_in_python(scores):
    X, y = table()
    steps = [
        ["scale", {"estimator": "sklearn.preprocessing.MinMaxScaler", "params": {"feature_range": [0, 3]}}],
        ["svm", {"estimator": "sklearn.svm.SVC"}],
    ]
    method = {
        "estimator": "sklearn.pipeline.Pipeline",
        "params": {"steps": steps},
        "grid": {"svm__C": [0.1, 10]},
    }
    search = GridSearchCV(make_pipeline(MinMaxScaler((0, 3)), SVC()), {"svc__C": [0.1, 10]}, cv=INNER)
    assert scores(X, y, method) == pytest.approx(cross_val_score(search, X, y, cv=OUTER))


def test_no_method_of_table_2_learns_shuffled_labels(tmp_path, measure):
    random = np.random.RandomState(0)
    y = random.permutation(np.arange(200) < 120)
    pd.DataFrame(random.randn(200, 6), columns=list("abcdef")).assign(y=y).to_csv(
        tmp_path / "t.csv", index=False
    )
    results = measure(
        {"extends": "table2", "datasets": [tmp_path / "t.csv"], "cv": {"folds": 5, "repeats": 1}}
    )
    two_standard_errors = 200 * np.sqrt(0.6 * 0.4 / 200)
    assert len(results.summary) == 8
    assert (results.summary["mean"] < 60 + two_standard_errors).all()


def test_the_members_of_an_ensemble_get_different_seeds(scores):
    X, y = table()
    members = [[name, {"estimator": "sklearn.tree.ExtraTreeClassifier"}] for name in "abcde"]
    one, five = (
        scores(
            X,
            y,
            {"estimator": "sklearn.ensemble.VotingClassifier", "params": {"estimators": some, "n_jobs": 2}},
        )
        for some in (members[:1], members)
    )
    assert one.tolist() != five.tolist()
