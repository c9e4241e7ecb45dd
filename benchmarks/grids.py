"""Users' own grids beside `GridSearchCV`, by the processor time of fitting, predicting and scoring."""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import is_classifier
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.decomposition import KernelPCA
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

from benchmarks.measure import CORES, Row, against, dataset, ours

_SIZES = [50, 100, 150, 200, 250]
_OUTER_FOLDS, _INNER_FOLDS = 3, 5
_SKLEARN_SETS = {"wine": load_wine, "cancer": load_breast_cancer, "progression": load_diabetes}


@dataclass(frozen=True)
class _Case:
    work: str
    estimator: Any
    grid: dict[str, list[Any]]
    metric: str = "accuracy"
    data: str = "diabetes"


@dataclass(frozen=True)
class _Side:
    seconds: float
    scores: list[float]
    """Of the outer folds."""


def _rows_of(name: str) -> tuple[Any, Any]:
    if name in _SKLEARN_SETS:
        return _SKLEARN_SETS[name](return_X_y=True)
    data = dataset(name)
    return scale(data.X), data.y


def _folds(estimator: Any, count: int) -> Any:
    return (StratifiedKFold if is_classifier(estimator) else KFold)(count, shuffle=True, random_state=0)


def _plain(case: _Case, nested: bool) -> _Side:
    X, y = _rows_of(case.data)
    outer = _folds(case.estimator, _OUTER_FOLDS)
    inner = _folds(case.estimator, _INNER_FOLDS)
    scoring = "neg_log_loss" if case.metric == "log_loss" else case.metric
    start = time.process_time()
    if nested:
        search = GridSearchCV(case.estimator, case.grid, cv=inner, scoring=scoring)
        scores = cross_val_score(search, X, y, cv=outer, scoring=scoring)
    else:
        search = GridSearchCV(case.estimator, case.grid, cv=outer, scoring=scoring, refit=False).fit(X, y)
        scores = [
            search.cv_results_[f"split{fold}_test_score"][search.best_index_] for fold in range(_OUTER_FOLDS)
        ]
    sign = 1 if scoring == case.metric else -1
    return _Side(time.process_time() - start, [sign * score for score in scores])


def _ours(cases: list[_Case], nested: bool) -> dict[str, _Side]:
    """Run the cases, those of one metric and data set together."""
    sides = {}
    select = "nested" if nested else "best"
    for metric, data in dict.fromkeys((case.metric, case.data) for case in cases):
        X, y = _rows_of(data)
        methods = {
            case.work: {"estimator": case.estimator}
            | ({"grid": case.grid, "select": select} if case.grid else {})
            for case in cases
            if (case.metric, case.data) == (metric, data)
        }
        config = {
            "task": "regression" if metric == "r2" else "classification",
            "metric": metric,
            "datasets": [{"name": data, "X": X, "y": y}],
            "cv": {"folds": _OUTER_FOLDS, "repeats": 1, "inner_folds": _INNER_FOLDS, "seed": 0},
            "methods": methods,
        }
        results, _ = ours(config, fresh=True)
        for work, seconds in zip(results.times["method"], results.times["seconds"], strict=True):
            scores = np.divide(results.fold_scores[data, work], results.metric.scale)
            sides[work] = _Side(seconds, list(scores))
    return sides


def _compare(cases: list[_Case], targets: list[float], nested: bool, exact: bool) -> list[Row]:
    own = _ours(cases, nested)
    plain = Parallel(CORES)(delayed(_plain)(case, nested) for case in cases)
    rows = []
    for case, target, theirs in zip(cases, targets, plain, strict=True):
        mine = own[case.work]
        equal = np.allclose(mine.scores, theirs.scores, rtol=0, atol=1e-9)
        scores = f"scores {np.mean(mine.scores):.4f} against {np.mean(theirs.scores):.4f}"
        times = against(mine.seconds, theirs.seconds, "scikit-learn")
        measured = f"{times}; {'equal scores' if equal else scores}"
        met = theirs.seconds >= target * mine.seconds and (equal or not exact)
        rows.append(Row(case.work, f"{target} times as fast", measured, met))
    return rows


def forests(trial: bool) -> list[Row]:
    """Forests of 500 trees on three folds, by log loss: processor time, against `GridSearchCV`'s.

    The data are scikit-learn's wine (178 x 13) and breast cancer (569 x 30). The grid has two values of
    `max_features`. The start of the workers is left out.
    """
    params = {"n_estimators": 20 if trial else 500, "random_state": 0}
    forest = RandomForestClassifier(**params)
    grid = {"max_features": [2, 4]}
    cases = [
        _Case("Random forest, wine", forest, {}, "log_loss", "wine"),
        _Case("Random forest in a grid, wine", forest, grid, "log_loss", "wine"),
        _Case("Extra trees, wine", ExtraTreesClassifier(**params), {}, "log_loss", "wine"),
        _Case("Random forest, breast cancer", forest, {}, "log_loss", "cancer"),
        _Case("Random forest in a grid, breast cancer", forest, grid, "log_loss", "cancer"),
    ]
    return _compare(cases, [4, 4, 4, 2.5, 2.5], nested=False, exact=True)


def _scaled(model: Any, grid: dict[str, list[Any]]) -> tuple[Pipeline, dict[str, list[Any]]]:
    steps = [("scale", StandardScaler()), ("model", model)]
    return Pipeline(steps), {f"model__{name}": values for name, values in grid.items()}


def tuning(trial: bool) -> list[Row]:
    """Table 2's grids for SVM(G) and kNN: processor time, against `GridSearchCV`'s.

    Three folds of diabetes (768 x 8) have five inner folds each. The start of the workers is left out.
    """
    svc = {"C": [2.0**power for power in range(-3, 8, 2)], "gamma": [2.0**power for power in range(-9, 2, 2)]}
    knn = {"n_neighbors": list(range(1, 26))}
    if trial:
        svc = {"C": [1, 2]}
        knn = {"n_neighbors": [1, 2]}
    cases = [
        _Case("SVC, 36 points, by AUC", SVC(), svc, "roc_auc"),
        _Case("SVC, in a pipeline", *_scaled(SVC(), svc)),
        _Case("SVC, with balanced class weights", SVC(class_weight="balanced"), svc),
        _Case("kNN, 25 points, by AUC", KNeighborsClassifier(), knn, "roc_auc"),
        _Case("kNN, in a pipeline", *_scaled(KNeighborsClassifier(), knn)),
        _Case("kNN, with weights by distance", KNeighborsClassifier(weights="distance"), knn),
    ]
    return _compare(cases, [10] * len(cases), nested=True, exact=False)


def sizes(trial: bool) -> list[Row]:
    """Five sizes of an ensemble, on three folds: processor time, against `GridSearchCV`'s.

    The data are diabetes (768 x 8), or for regression scikit-learn's set of that name (442 x 10). The start
    of the workers is left out.
    """
    from lightgbm import LGBMClassifier
    from xgboost import XGBClassifier

    counts = [5, 10] if trial else _SIZES
    grid = {"n_estimators": counts}
    seeded = {"random_state": 0}
    cases = [
        _Case("Random forest, 50 to 250 trees", RandomForestClassifier(**seeded), grid),
        _Case("The same for regression", RandomForestRegressor(**seeded), grid, "r2", "progression"),
        _Case("Gradient boosting, 50 to 250 rounds", GradientBoostingClassifier(**seeded), grid),
        _Case("Histogram boosting, likewise", HistGradientBoostingClassifier(**seeded), {"max_iter": counts}),
        _Case("LightGBM, likewise", LGBMClassifier(n_jobs=1, verbose=-1, **seeded), grid),
        _Case("XGBoost, likewise", XGBClassifier(n_jobs=1, **seeded), grid),
    ]
    return _compare(cases, [2.5] * len(cases), nested=False, exact=True)


class CountedKernelPCA(KernelPCA):
    """Adds a character to a file at each fit, in whichever process that is."""

    def __init__(self, tally: str) -> None:
        super().__init__(30, kernel="rbf", random_state=0)
        self.tally = tally

    def fit(self, X: Any, y: Any = None) -> Any:
        with Path(self.tally).open("a", encoding="ascii") as file:
            file.write(".")
        return super().fit(X, y)


def pipeline(trial: bool) -> list[Row]:
    """A costly early step that the grid does not vary, on three folds of diabetes, by processor time."""
    grid = {"model__C": [10.0**power for power in range(-3, -1 if trial else 5)]}
    with tempfile.TemporaryDirectory() as folder:
        tally = Path(folder, "fits")
        steps = [("reduce", CountedKernelPCA(str(tally))), ("model", LogisticRegression())]
        case = _Case("Kernel PCA, then logistic regression with 8 values of C", Pipeline(steps), grid)
        mine = _ours([case], nested=False)[case.work]
        own_fits = tally.stat().st_size
        theirs = Parallel(CORES)([delayed(_plain)(case, nested=False)])[0]
        plain_fits = tally.stat().st_size - own_fits
    measured = (
        f"The first step is fitted {own_fits} times, against {plain_fits}. "
        f"{against(mine.seconds, theirs.seconds, '`GridSearchCV`')}"
    )
    return [Row(case.work, "one fit a fold", measured, own_fits == _OUTER_FOLDS)]
