"""Made-up runs of the kinds that reports must cope with: a mixed study, and a reviewer's rerun."""

from dataclasses import replace

import numpy as np

from arpm_bench.analysis.tabulation import tabulate
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.report.notebook import ReportedResults
from arpm_bench.results.cells import CurvePoint
from tests import made_up

METHODS = ["Mine", "No gates", "Linear", "kNN", "SVM", "Forest", "Boosting"]
SECONDS = [40, 30, 0.5, 1, 12, 90, 25]
MIXED = {
    "heart": ("roc_auc", [91.2, 89.0, 90.1, 88.0, 89.5, 90.0, 88.8]),
    "yacht": ("rmse", [0.61, 0.95, 9.1, 7.4, 2.2, 1.0, 0.55]),
    "wine": ("log_loss", [0.051, 0.08, 0.072, 0.2, 0.09, 0.14, 0.11]),
    "sonar": ("roc_auc", [94.4, 90.2, 84.0, 92.0, 95.0, 93.0, 93.5]),
    "houses": ("rmse", [1204, 1400, 1900, 1850, 1700, 1350, 1300]),
    "glass": ("log_loss", [0.64, 0.7, 1.02, 1.4, 0.83, 0.66, 0.9]),
}
COSTS = [0.01, 0.1, 1, 10, 100]
_CLASSES = {"roc_auc": 2, "log_loss": 3, "rmse": 0}
_METRICS = {"binary": "roc_auc", "multiclass": "log_loss", "regression": "rmse"}
_ENTRIES = {
    "Mine": {
        "grid": {"C": {"loguniform": [0.01, 100]}, "max_depth": {"randint": [2, 9]}},
        "draws": 8,
        "per_task": {"regression": {"estimator": "sklearn.ensemble.HistGradientBoostingRegressor"}},
    },
    "kNN": {"latex": "$k$-NN", "scale": "standard", "params": {"n_neighbors": 5}},
    "SVM": {"grid": {"C": COSTS, "gamma": {"base": 2, "from": -15, "to": 3, "step": 2}}},
}


def mixed():
    """Seven methods on six sets under three metrics, with curves. The rows of houses have weights."""
    study = made_up.study(MIXED, METHODS, control="Mine", entries=_ENTRIES, task="mixed", metric=_METRICS)
    datasets, cells = {}, []
    random = np.random.default_rng(0)
    for name, (metric, row) in MIXED.items():
        classes = tuple("abc"[: _CLASSES[metric]])
        weights = np.ones(400) if name == "houses" else None
        datasets[name] = replace(made_up.dataset(name), classes=classes, weights=weights)
        perfect = 100 if metric == "roc_auc" else 0
        for method, mean, seconds in zip(METHODS, row, SECONDS, strict=True):
            errors = (mean - perfect) * (1 + random.permutation([-0.12, -0.04, 0.04, 0.12]))
            cell = made_up.cell(name, method, list(perfect + errors))
            times = {"seconds": seconds, "fit_seconds": seconds / 5, "predict_seconds": 0.01 * len(method)}
            cells.append(replace(cell, curves=_curves(method, perfect, errors), **times))
    return ReportedResults.of(tabulate(study, datasets, cells, made_up.ENVIRONMENT))


def _curves(method, perfect, errors):
    """The error halves over the search, and is least at C = 1."""
    if method not in ("Mine", "SVM"):
        return ()
    search = [CurvePoint(None, n, tuple(perfect + errors * (6 + 8 / n) / 7)) for n in range(1, 9)]
    costs = [CurvePoint("C", c, tuple(perfect + errors * (1 + np.log10(c) ** 2 / 4))) for c in COSTS]
    return tuple(search + costs if method == "SVM" else search)


def rerun(better_in_print=0.0, methods=("Mine", "SVM", "kNN"), printed=None):
    """Eight sets on which Mine is 2 points ahead of SVM and level with kNN, against a published table.

    That has Mine `better_in_print`. `printed` maps columns that were not run to their lead over SVM.
    """
    random = np.random.default_rng(1)
    leads = {"Mine": 2, "SVM": 0, "kNN": 2}
    scores, published = {}, {}
    for index in range(8):
        row = [70 + index + leads[method] + random.normal(0, 0.3) for method in methods]
        scores[f"set {index}"] = row
        extra = [better_in_print if method == "Mine" else 0 for method in methods]
        published[f"set {index}"] = list(np.add(row, extra) + random.normal(0, 0.2, len(row)))
    study = made_up.study(scores, methods, published, table={"rivals": bool(printed)})
    figures = {
        (name, rival): PublishedFigure(70 + index + lead + random.normal(0, 0.3))
        for index, name in enumerate(scores)
        for rival, lead in (printed or {}).items()
    }
    config = study.config.model_copy(update={"control": "Mine"})
    study = replace(study, config=config, figures=study.figures | figures, rivals=tuple(printed or ()))
    cells = [
        made_up.cell(name, *pair) for name, row in scores.items() for pair in zip(methods, row, strict=True)
    ]
    datasets = {name: made_up.dataset(name) for name in scores}
    return ReportedResults.of(tabulate(study, datasets, cells, made_up.ENVIRONMENT))
