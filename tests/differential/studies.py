"""Seeded random studies: each has a config for this tool, and the same protocol in scikit-learn's terms."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn import model_selection as splitters

from arpm_bench.metrics import METRICS
from tests.differential.methods import KINDS, draw_method, pick
from tests.differential.tables import Table, draw_table

PROTOCOLS = (
    *("folds", "holdout", "pooled", "groups", "repeated", "splitter"),
    *("unshuffled", "given", "leave-one-out", "unstratified", "inner holdout"),
)
_TAKE_RARE_CLASSES = ("folds", "pooled", "repeated", "splitter", "unshuffled", "given", "unstratified")
TWISTS = ((), ("weights",), ("own metric",), ("weights", "own metric"))


def pinball(y, values, sample_weight=None):
    return np.average(np.maximum(0.8 * (y - values), 0.2 * (values - y)), weights=sample_weight)


OWN_METRICS = {
    "labels": {
        "object": "sklearn.metrics.jaccard_score",
        "params": {"average": "macro"},
        "name": "own labels",
        "needs": "labels",
        "better": "higher",
    },
    "scores": {"object": metrics.get_scorer("average_precision"), "name": "own scores"},
    "probabilities": {"object": metrics.get_scorer("neg_log_loss"), "name": "own probabilities"},
    "values": {"object": pinball, "name": "own values", "needs": "values", "better": "lower"},
}


@dataclass(frozen=True, eq=False)
class Protocol:
    name: str
    cv: dict
    outer: object
    inner: object
    groups: np.ndarray | None = None
    pooled: bool = False


@dataclass(frozen=True, eq=False)
class Study:
    seed: int
    metric: str
    select: str
    table: Table
    protocol: Protocol
    methods: list = field(default_factory=list)
    weights: np.ndarray | None = None

    def __str__(self):
        facts = (self.metric, self.select, self.protocol.name, *self.table.quirks)
        facts += () if self.weights is None else ("weights",)
        return f"study {self.seed} ({', '.join(facts)})"

    @property
    def task(self):
        return "regression" if self.table.y.dtype.kind == "f" else "classification"

    def config(self, folder):
        methods = {method.kind: self.entry(method) for method in self.methods}
        study = {"task": self.task, "metric": self.metric_entry, "cv": self.protocol.cv}
        return study | {"datasets": [self.source(folder)], "methods": methods}

    @property
    def name(self):
        return f"drawn-{self.seed}"

    @property
    def metric_entry(self):
        return self.metric if self.metric in METRICS else OWN_METRICS[self.metric.removeprefix("own ")]

    def source(self, folder):
        source = {"name": self.name, "X": self.table.X, "y": self.table.y}
        if self.protocol.groups is not None:
            source["groups"] = self.protocol.groups
        if self.weights is not None:
            source["weight"] = self.weights
        if self.protocol.name == "given":
            source["splits"] = folder / f"{self.name}.csv"
            _as_table(self.protocol.outer.split(self.table.X)).to_csv(source["splits"], index=False)
        return source

    def entry(self, method):
        entry = {"estimator": method.estimator, "grid": method.grids, "select": self.select}
        return entry | ({"input": "prepared", "scale": method.scale} if method.form == "prepared" else {})


def mixed_config(studies, folder):
    """Join a study of each task into one, whose only method is the first of each."""
    sources = [
        study.source(folder) | {"task": study.task, "metric": study.metric_entry, "cv": study.protocol.cv}
        for study in studies
    ]
    per_task = {study.task: study.entry(study.methods[0]) for study in studies}
    method = {"estimator": studies[0].methods[0].estimator, "per_task": per_task}
    return {"task": "mixed", "datasets": sources, "methods": {"mixed": method}}


def _as_table(splits):
    rows = [
        (row, fold, part)
        for fold, sides in enumerate(splits)
        for part, side in zip(("train", "test"), sides, strict=True)
        for row in side
    ]
    return pd.DataFrame(rows, columns=["row", "fold", "part"])


def draw_protocol(random, name, n, stratified):
    seed, k, inner_k = int(random.integers(100)), pick(random, [2, 3]), pick(random, [2, 2, 3])
    folds = splitters.StratifiedKFold if stratified else splitters.KFold
    holdouts = splitters.StratifiedShuffleSplit if stratified else splitters.ShuffleSplit
    shuffled, common = {"shuffle": True, "random_state": seed}, {"seed": seed, "inner_folds": inner_k}
    cv = common | {"folds": k, "repeats": 1}
    usual = Protocol(name, cv, folds(k, **shuffled), folds(inner_k, **shuffled))
    match name:
        case "repeated":
            repeated = splitters.RepeatedStratifiedKFold if stratified else splitters.RepeatedKFold
            outer = repeated(n_splits=2, n_repeats=2, random_state=seed)
            return replace(usual, cv=cv | {"folds": 2, "repeats": 2}, outer=outer)
        case "unstratified":
            return replace(usual, cv=cv | {"stratified": False}, outer=splitters.KFold(k, **shuffled))
        case "unshuffled":
            return replace(usual, cv=cv | {"shuffle": False}, outer=folds(k))
        case "pooled":
            return replace(usual, cv=cv | {"pooled": True}, pooled=True)
        case "holdout":
            outer = holdouts(2, test_size=0.3, random_state=seed)
            return replace(usual, cv=common | {"holdout": 0.3, "repeats": 2}, outer=outer)
        case "inner holdout":
            cv = {"seed": seed, "folds": k, "repeats": 1, "inner": {"holdout": 0.3}}
            return replace(usual, cv=cv, inner=holdouts(1, test_size=0.3, random_state=seed))
        case "splitter":
            outer = splitters.ShuffleSplit(2, train_size=0.6, test_size=0.3, random_state=seed)
            return replace(usual, cv=common | {"splitter": outer}, outer=outer)
        case "given":
            return replace(usual, cv=common, outer=splitters.TimeSeriesSplit(2, test_size=n // 4))
        case "groups":
            grouped = splitters.StratifiedGroupKFold if stratified else splitters.GroupKFold
            outer, inner = grouped(k, **shuffled), grouped(inner_k, **shuffled)
            return replace(usual, outer=outer, inner=inner, groups=np.arange(n) % 20)
        case "leave-one-out":
            return replace(usual, cv={"folds": "leave-one-out"}, outer=splitters.LeaveOneOut())
    return usual


def draw_study(seed, also=(), twists=()):
    """Draw a study. Metrics, protocols and estimators take turns, so that a few seeds cover them all."""
    random = np.random.default_rng(seed)
    metric, name = list(METRICS.values())[seed % len(METRICS)], PROTOCOLS[seed % len(PROTOCOLS)]
    regression = metric.task == "regression"
    able = [
        title
        for title, kind in KINDS.items()
        if kind.installed and (kind.regressor if regression else metric.needs in kind.gives)
    ]
    if "weights" in twists:
        able = [title for title in able if KINDS[title].weighted]
    turns = [able[(2 * seed + seed // len(METRICS) + step) % len(able)] for step in range(2)]
    kinds = list(dict.fromkeys([*turns, *(title for title in also if title in able)]))
    one_out = name == "leave-one-out"
    n = 16 if one_out else int(random.integers(80, 130))
    classes = 0 if regression else 2 if metric.of_one_class or one_out else pick(random, [2, 3, 4])
    # Plain scikit-learn has no figure for a split that lacks a class, but by labels and without XGBoost.
    allow_rare = metric.needs == "labels" and name in _TAKE_RARE_CLASSES and "XGBoost" not in kinds
    table = draw_table(random, n, classes, allow_rare)
    protocol = draw_protocol(random, name, n, stratified=not regression)
    if one_out:
        protocol = replace(protocol, pooled=metric.row_term is None or "own metric" in twists)
    select = "best" if one_out else pick(random, ["nested", "best"])
    methods = [draw_method(random, title, table, regression, "weights" in twists) for title in kinds]
    weights = random.exponential(size=n) if "weights" in twists else None
    scored_by = f"own {metric.needs}" if "own metric" in twists else metric.name
    return Study(seed, scored_by, select, table, protocol, methods, weights)


def draw_mixed(seed, twists=()):
    """Draw a study of each task."""
    tasks = [metric.task for metric in METRICS.values()]
    first_regression, start = tasks.index("regression"), seed * len(tasks)
    places = (seed % first_regression, first_regression + seed % tasks.count("regression"))
    return [draw_study(start + place, twists=twists) for place in places]
