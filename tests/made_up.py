"""Results from made-up scores, for the tests of all that follows the engine."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from arpm_bench.analysis.tabulation import tabulate
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.grids import grid_points
from arpm_bench.config.schema import Config
from arpm_bench.data.dataset import Dataset
from arpm_bench.metrics import METRICS
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.results.cells import Cell, FoldScore, SplitFacts

AWKWARD_NAMES = ["<b>a|b</b> $x_1$ 50% [red]", "=1+1"]
ENVIRONMENT = {"libraries": {"numpy": "2.0"}, "hardware": {"cores": 2}, "code": "abc"}


def dataset(name, rows=400, columns=3, task="classification"):
    X = np.random.default_rng(0).normal(size=(rows, columns))
    features = tuple(f"x{i}" for i in range(columns))
    if task == "regression":
        return Dataset(name, X, np.arange(rows, dtype=float), (), features)
    return Dataset(name, X, np.arange(rows) % 2, ("a", "b"), features)


def study(datasets, methods, published=None, declared=None, flags=(), changes=(), **config):
    """`published` maps each data set to a figure, or None, for each method.

    `rivals` maps a column that is only printed to its figure for each data set. `metrics` maps each data
    set to a Metric or its name, and makes the study a mixed one.
    """
    rivals = config.pop("rivals", {})
    metrics = {name: METRICS.get(metric, metric) for name, metric in config.pop("metrics", {}).items()}
    keys = {name: {"task": metric.task, "metric": metric.name} for name, metric in metrics.items()}
    table = {"path": "paper.csv", "rivals": bool(rivals), **config.pop("table", {})}
    entries = config.pop("entries", {})
    experiment = Config.model_validate(
        {
            "datasets": [{"name": name, **keys.get(name, {})} for name in datasets],
            "methods": {name: {"estimator": "sklearn.svm.SVC", **entries.get(name, {})} for name in methods},
            "cv": {"folds": 4},
            "published": table if published or rivals else None,
            "task": "mixed" if metrics else "classification",
            **config,
        }
    )
    figures = {
        (name, method): figure if isinstance(figure, PublishedFigure) else PublishedFigure(figure)
        for name, row in (published or {}).items()
        for method, figure in zip(methods, row, strict=True)
        if figure is not None
    }
    for rival, column in rivals.items():
        figures |= {
            (name, rival): x if isinstance(x, PublishedFigure) else PublishedFigure(x)
            for name, x in zip(datasets, column, strict=True)
            if x is not None
        }
    made = Experiment(
        "trial", "trial.yaml", Path(), experiment, tuple(declared or datasets), figures, flags, changes
    )
    own = {metric.name: metric for metric in metrics.values() if metric.own}
    return replace(made, rivals=tuple(rivals), own_metrics=own)


def cell(name, method, score, grid=None, splits="s", rows=400, protocol=None):
    """`score` is a mean, a list of fold scores, "failed" or "unavailable". `protocol` overrides its facts."""
    facts = SplitFacts(splits, "4-fold stratified cross-validation", rows, 1 / 3, "folds", 4, rows / 4)
    facts = replace(facts, **protocol or {})
    if isinstance(score, str):
        return Cell(name, method, status=score, reason=f"it is {score}", splits=facts)
    turn = sum(method.encode()) % 4
    scores = score if isinstance(score, list) else np.roll([-3, -1, 1, 3], turn) + float(score)
    points = grid_points(grid) if grid else [{}]
    mean = float(np.mean(scores))
    # The last point wins, and each step back along the parameter of index i costs i + 1 points.
    steps = [[len(grid[key]) - 1 - grid[key].index(point[key]) for key in point] for point in points]
    means = [mean - sum((i + 1) * step for i, step in enumerate(row)) for row in steps]
    return Cell(
        name,
        method,
        folds=tuple(FoldScore(0, fold, float(value), points[-1]) for fold, value in enumerate(scores)),
        point=points[-1],
        grid=tuple(zip(points, means, strict=True)) if grid else (),
        corrected=mean - 1.5 if grid else np.nan,
        seconds=0.5 + turn,
        splits=facts,
    )


def results(
    scores,
    methods=("A", "B"),
    published=None,
    splits="s",
    environment=ENVIRONMENT,
    protocol=None,
    fields=None,
    readings=(),
    **config,
):
    """`scores` maps each data set to a score for each method. Every set has 400 rows, so T is 2 at 80%.

    `fields` maps a method to further fields of its cells.
    """
    made = study(scores, methods, published, **config)
    entries = made.config.methods
    cells = [
        cell(
            name,
            method,
            score,
            entries[method].select == "best" and entries[method].grid,
            splits,
            protocol=protocol,
        )
        for name, row in scores.items()
        for method, score in zip(methods, row, strict=True)
    ]
    cells = [replace(made_up, **(fields or {}).get(made_up.method, {})) for made_up in cells]
    loaded = {
        name: dataset(name, columns=2 + index, task=made.metric_for(name).task)
        for index, (name, row) in enumerate(scores.items())
        if any(score != "unavailable" for score in row)
    }
    return tabulate(made, loaded, cells, environment, readings)


def losses(scores, methods=("A", "B"), published=None, **config):
    """Results in RMSE, whose folds lie within 3% of each mean."""
    folds = {
        name: [list(mean * np.roll([0.97, 0.99, 1.01, 1.03], turn)) for turn, mean in enumerate(row)]
        for name, row in scores.items()
    }
    return results(folds, methods, published, task="regression", metric="rmse", **config)
