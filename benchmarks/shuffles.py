"""Accuracies of eight cheap methods on real data, under one shuffle of ten folds after another."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Memory
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from arpm_bench.data import catalogue
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.locations import PAPERS, cache_folder

FOLDS = 10
METHODS = {
    "LDA": lambda seed: LinearDiscriminantAnalysis(),
    "logistic": lambda seed: LogisticRegression(max_iter=20),
    "ridge": lambda seed: RidgeClassifier(),
    "centroid": lambda seed: NearestCentroid(),
    "Bernoulli": lambda seed: BernoulliNB(),
    "pruned tree": lambda seed: DecisionTreeClassifier(max_leaf_nodes=12, random_state=seed),
    "full tree": lambda seed: DecisionTreeClassifier(max_features="sqrt", random_state=seed),
    "perceptron": lambda seed: Perceptron(max_iter=10, random_state=seed),
}
EIGHT = ["cleveland", "ecoli", "german_plain", "iris", "liver", "sonar_plain", "vehicle_plain", "votes"]
_DELGADO = PAPERS / "delgado2014" / catalogue.LOCAL_FILE


@dataclass(frozen=True)
class Shuffles:
    accuracies: NDArray[np.float64]
    """(data sets, methods, shuffles), in percent."""
    rows: list[int]


def on_eight_sets() -> Shuffles:
    """Score 40 shuffles of sets that ship, with 150 to 1,000 rows."""
    return _score([load(Source(name=name)) for name in EIGHT], shuffles=40)


def on_sixty_sets() -> Shuffles:
    """Score 10 shuffles of Delgado's smallest sets, among those with 50 rows or more and up to 60 columns."""
    context = {"folder": _DELGADO.parent}
    names = catalogue.expand("delgado-all", _DELGADO)
    datasets = [load(Source.model_validate({"name": name}, context=context)) for name in names]
    fitting = [dataset for dataset in datasets if len(dataset.y) >= 50 and dataset.X.shape[1] <= 60]
    return _score(sorted(fitting, key=lambda dataset: len(dataset.y))[:60], shuffles=10)


def _score(datasets: list[Any], shuffles: int) -> Shuffles:
    cached = Memory(cache_folder() / "shuffles", verbose=0).cache(_accuracies)
    accuracies = [cached(dataset.X, dataset.y, list(METHODS), shuffles) for dataset in datasets]
    return Shuffles(np.array(accuracies), [len(dataset.y) for dataset in datasets])


def _accuracies(X: NDArray[Any], y: NDArray[Any], methods: list[str], shuffles: int) -> NDArray[np.float64]:
    """Give (methods, shuffles). Each shuffle has its own folds and model seeds."""
    scores = np.empty((len(methods), shuffles, FOLDS))
    quickly = config_context(assume_finite=True, skip_parameter_validation=True)
    with warnings.catch_warnings(action="ignore"), quickly:
        for shuffle in range(shuffles):
            splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=1000 + shuffle)
            for fold, (train, test) in enumerate(splitter.split(X, y)):
                scaled = np.nan_to_num(StandardScaler().fit(X[train]).transform(X))
                for index, name in enumerate(methods):
                    model = METHODS[name](FOLDS * shuffle + fold).fit(scaled[train], y[train])
                    scores[index, shuffle, fold] = np.mean(model.predict(scaled[test]) == y[test])
    return 100 * scores.mean(axis=2)
