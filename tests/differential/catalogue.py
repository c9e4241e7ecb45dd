"""Every estimator that scikit-learn lists, run as a live method and by `cross_validate`."""

import inspect
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils import all_estimators

from arpm_bench import InputError
from arpm_bench.metrics import METRICS

CLASSES = dict(all_estimators())
FORMS = ("pandas", "polars", "arrays", "weights")
FOLDS = KFold(2, shuffle=True, random_state=0)
SCORERS = {
    "accuracy": "accuracy",
    "average_precision": "average_precision",
    "roc_auc": "roc_auc_ovr",
    "log_loss": "neg_log_loss",
    "rmse": "neg_root_mean_squared_error",
    "r2": "r2",
}
_SMALL = {"n_estimators": 12, "max_iter": 30, "n_components": 1, "n_clusters": 3, "k": 2}
_OWN_PARAMETERS = {
    "FeatureHasher": {"n_features": 16},
    "HashingVectorizer": {"n_features": 16},
    "MissingIndicator": {"features": "all"},
    "OneHotEncoder": {"handle_unknown": "ignore"},
    "OrdinalEncoder": {"handle_unknown": "use_encoded_value", "unknown_value": -1},
    "OrthogonalMatchingPursuitCV": {"max_iter": 4},
    "RadiusNeighborsClassifier": {"radius": 3.0},
    "RadiusNeighborsRegressor": {"radius": 3.0},
    "TSNE": {"max_iter": 250},
}
_TWO_CLASSES_ONLY = ("FixedThresholdClassifier", "TunedThresholdClassifierCV")


@dataclass(frozen=True)
class Case:
    """One estimator on one form of a table."""

    name: str
    form: str
    verdict: str
    """equal, refused or wrong."""
    detail: str = ""


def make_method(name):
    """Make a quick, seeded estimator of a class. A transformer becomes the first step of a pipeline."""
    kind, regression = CLASSES[name], "Regressor" in name
    linear = Ridge() if regression else LogisticRegression()
    tree = DecisionTreeRegressor(max_depth=2) if regression else DecisionTreeClassifier(max_depth=2)
    grid, scale = {"fit_intercept": [True, False]}, ("scale", StandardScaler())
    required = {
        "estimator": linear,
        "estimators": [("linear", linear), ("tree", tree)],
        "steps": [scale, ("linear", linear)],
        "transformers": [(*scale, [0, 2])],
        "transformer_list": [scale],
        "param_grid": grid,
        "param_distributions": grid,
        "dictionary": np.eye(4),
    }
    if name == "FrozenEstimator":
        return kind(linear.fit(*_table(name, linear)[:2]))
    parameters = inspect.signature(kind).parameters
    given = {key: value for key, value in _SMALL.items() if key in parameters}
    for key in required.keys() & parameters.keys():
        if parameters[key].default is inspect.Parameter.empty or name == "SelfTrainingClassifier":
            given[key] = required[key]
    estimator = kind(**given | _OWN_PARAMETERS.get(name, {}))
    if name in ("CountVectorizer", "HashingVectorizer", "TfidfVectorizer"):
        estimator = make_pipeline(FunctionTransformer(_as_sentences), estimator, linear)
    elif name in ("DictVectorizer", "FeatureHasher"):
        estimator = make_pipeline(FunctionTransformer(_as_records), estimator, linear)
    elif hasattr(estimator, "transform") and not (is_classifier(estimator) or is_regressor(estimator)):
        estimator = make_pipeline(estimator, linear)
    seeds = {key: 0 for key in estimator.get_params() if key.rpartition("__")[2] == "random_state"}
    return estimator.set_params(**seeds)


def _as_records(X):
    return [dict(zip("abcd", row, strict=True)) for row in np.asarray(X).tolist()]


def _as_sentences(X):
    return [" ".join(f"{key}{value:.0f}" for key, value in row.items()) for row in _as_records(X)]


def compare_estimator(name, run, forms=FORMS):
    """Compare an estimator on pandas, on polars, on arrays, and with weights. `run` takes a config."""
    with warnings.catch_warnings(action="ignore"):
        estimator = make_method(name)
        X, y, weights = _table(name, estimator)
        tables = {
            "pandas": (X, y, None),
            "polars": (pl.DataFrame(X.to_dict("list")), pl.Series(y.name, y.tolist()), None),
            "arrays": (X.to_numpy(), y.to_numpy(), None),
            "weights": (X, y, weights),
        }
        metrics = _metrics_of(estimator, X, y)
        return [Case(name, form, *_verdict(estimator, *tables[form], metrics, run)) for form in forms]


def _table(name, estimator):
    """Draw positive features and targets, which every estimator of a table takes."""
    random = np.random.default_rng(list(name.encode()))
    X = pd.DataFrame(random.uniform(0.1, 4, (80, 4)), columns=list("abcd"), index=np.arange(80)[::-1] * 2)
    y = (X["a"] + X["b"] ** 2 / 4 + random.uniform(0, 3, 80)).rename("y")
    if not is_regressor(estimator):
        classes = 2 if name in _TWO_CLASSES_ONLY else random.integers(2, 4)
        y = pd.qcut(y, classes, labels=False)
    if name == "IsotonicRegression":
        X = X[["a"]].round()
    return X, y, random.uniform(0.2, 3, 80)


def _verdict(estimator, X, y, weights, metrics, run):
    expected = _by_scikit_learn(estimator, X, y, weights, metrics)
    found = _by_us(estimator, X, y, weights, metrics, run)
    if not isinstance(found, str):
        alike = not isinstance(expected, str) and np.allclose(found, expected, rtol=1e-7, atol=1e-9)
        return ("equal", "") if alike else ("wrong", f"{found}, not {expected}")
    # scikit-learn will score a clusterer's numbers as if they were classes.
    has_no_task = not (is_classifier(estimator) or is_regressor(estimator))
    is_true = isinstance(expected, str) or (has_no_task and ("is not a" in found or "not classes" in found))
    return "refused" if is_true else "wrong", found


def _metrics_of(estimator, X, y):
    """List the metrics that the fitted estimator can give."""
    if is_regressor(estimator):
        return ["rmse", "r2"]
    try:
        model = clone(estimator).fit(X, y)
    except Exception:
        return ["accuracy"]
    if is_classifier(model) and hasattr(model, "predict_proba"):
        return ["accuracy", "average_precision", "roc_auc", "log_loss"]
    if is_classifier(model) and hasattr(model, "decision_function"):
        return ["accuracy", "average_precision"]
    return ["accuracy"]


def _by_scikit_learn(estimator, X, y, weights, metrics):
    """Return the mean of each metric, signed so that the higher is the better, or why there is none."""
    scorers = {metric: get_scorer(SCORERS[metric]) for metric in metrics}
    if len(np.unique(y)) == 2 and "roc_auc" in scorers:
        scorers["roc_auc"] = get_scorer("roc_auc")
    try:
        if weights is not None:
            return np.mean(
                [_weighted(estimator, X, y, weights, scorers, *rows) for rows in FOLDS.split(X)], 0
            )
        scores = cross_validate(estimator, X, y, cv=FOLDS, scoring=scorers, error_score="raise")
    except Exception as error:
        return repr(error)
    return [scores[f"test_{metric}"].mean() for metric in metrics]


def _weighted(estimator, X, y, weights, scorers, train, test):
    keyword = (
        f"{estimator.steps[-1][0]}__sample_weight" if isinstance(estimator, Pipeline) else "sample_weight"
    )
    model = clone(estimator).fit(X.iloc[train], y.iloc[train], **{keyword: weights[train]})
    return [
        scorer(model, X.iloc[test], y.iloc[test], sample_weight=weights[test]) for scorer in scorers.values()
    ]


def _by_us(estimator, X, y, weights, metrics, run):
    source = {"name": "table", "X": X, "y": y} | ({} if weights is None else {"weight": weights})
    config = {"datasets": [source], "cv": {"splitter": FOLDS}, "methods": {"M": estimator}}
    try:
        results = run(config | {"task": METRICS[metrics[0]].task, "metric": metrics[0], "also": metrics[1:]})
    except InputError as error:
        return str(error)
    if (cell := results.cells["table", "M"]).status != "ok":
        return cell.reason
    means = [cell.mean, *(results.wide(metric).iloc[0, 0] for metric in metrics[1:])]
    return [
        mean * METRICS[name].sign / METRICS[name].scale for name, mean in zip(metrics, means, strict=True)
    ]
