"""Estimators to suggest for the usual names in a paper's header. None is the paper's own implementation."""

import re
from typing import Any

from arpm_bench.metrics import TaskType
from arpm_bench.published.words import plain_spelling

_SCALED = {"scale": "standard"}
_NEIGHBOURS = r"(k(nn|nearestneighbou?rs?)|ibk)(\(?k=(?P<after>\d+)\)?)?|(?P<before>[1-9]\d?)nn"

# A name without case, spaces and hyphens; its classifier; its regressor; and further keys of the method.
_USUAL: list[tuple[str, str | None, str | None, dict[str, Any]]] = [
    (r"c4\.?5|c5(\.0)?|j48|id3", "tree.DecisionTreeClassifier", None, {"params": {"criterion": "entropy"}}),
    (r"cart|dt|(decision)?trees?", "tree.DecisionTreeClassifier", "tree.DecisionTreeRegressor", {}),
    (r"rf|(random)?forests?", "ensemble.RandomForestClassifier", "ensemble.RandomForestRegressor", {}),
    (r"extratrees?", "ensemble.ExtraTreesClassifier", "ensemble.ExtraTreesRegressor", {}),
    (r"bagging|baggedtrees", "ensemble.BaggingClassifier", "ensemble.BaggingRegressor", {}),
    (r"adaboost(\.?m1)?", "ensemble.AdaBoostClassifier", "ensemble.AdaBoostRegressor", {}),
    (
        r"gbm|gbdt|gradientboosting",
        "ensemble.GradientBoostingClassifier",
        "ensemble.GradientBoostingRegressor",
        {},
    ),
    (r"(rbf)?sv[mcr](\(?rbf\)?)?", "svm.SVC", "svm.SVR", _SCALED),
    (
        r"lin(ear)?sv[mcr]|sv[mcr]\(?lin(ear)?\)?",
        "svm.SVC",
        "svm.SVR",
        {"params": {"kernel": "linear"}, **_SCALED},
    ),
    (r"g?nb|na[iï]vebayes", "naive_bayes.GaussianNB", None, {}),
    (r"lda", "discriminant_analysis.LinearDiscriminantAnalysis", None, {}),
    (r"qda", "discriminant_analysis.QuadraticDiscriminantAnalysis", None, {}),
    (r"logreg|logistic(regression)?", "linear_model.LogisticRegression", None, _SCALED),
    (r"lr|linear", "linear_model.LogisticRegression", "linear_model.LinearRegression", _SCALED),
    (r"ols|linearregression", None, "linear_model.LinearRegression", {}),
    (r"mlp", "neural_network.MLPClassifier", "neural_network.MLPRegressor", _SCALED),
]


def stand_in(name: str, task: TaskType) -> dict[str, Any] | None:
    """Give the keys of a method that may stand in for one of this name, if all of the name is a usual one."""
    if match := re.fullmatch(_NEIGHBOURS, plain_spelling(name)):
        count = match["before"] or match["after"]
        keys = {"params": {"n_neighbors": int(count)}} if count else {"grid": {"n_neighbors": [1, 3, 5, 9]}}
        kind = "Classifier" if task == "classification" else "Regressor"
        return {"estimator": f"sklearn.neighbors.KNeighbors{kind}", **keys, **_SCALED}
    for spellings, classifier, regressor, further in _USUAL:
        estimator = classifier if task == "classification" else regressor
        if estimator and re.fullmatch(spellings, plain_spelling(name)):
            return {"estimator": f"sklearn.{estimator}", **further}
    return None
