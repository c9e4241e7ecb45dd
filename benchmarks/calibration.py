"""What a verdict is worth: `python -m benchmarks.calibration`, about five minutes on one core.

Plain scikit-learn runs each method on real data again and again, on other splits and with other seeds. Each
run in turn plays the paper, which prints a rounded mean and no spread, and is judged against every other.
The counts are stored in benchmarks/measured/calibration.json.
"""

import itertools
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import clone
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, ShuffleSplit, StratifiedKFold, StratifiedShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from arpm_bench.analysis.verdicts import DEVIATING, default_tolerance, drift_limit, verdict, within
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.engine.fingerprints import hardware, libraries
from arpm_bench.metrics import METRICS, Metric, TaskType
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.report.document import Block, TextTable
from arpm_bench.report.markdown import render_block
from arpm_bench.report.wording import listed
from arpm_bench.results.manifest import DatasetRecord

Array = NDArray[Any]

STORED = Path(__file__).parent / "measured" / "calibration.json"
AIM = 0.02
"""The share of honest reruns that may fall beyond 2T."""
SETS: dict[TaskType, list[str]] = {
    "classification": ["sonar", "liver", "diabetes", "ionosphere", "wine", "vehicle", "satimage"],
    "regression": ["yacht", "concrete", "wine_quality_red", "progression", "power"],
}
LARGE = 3000
"""A set with more rows stands for a population, from which each split is drawn anew."""
METHODS: dict[TaskType, dict[str, Any]] = {
    "classification": {
        "logistic": LogisticRegression(max_iter=500),
        "bayes": GaussianNB(),
        "neighbours": KNeighborsClassifier(15),
        "forest": RandomForestClassifier(15),
    },
    "regression": {
        "ridge": Ridge(),
        "tree": DecisionTreeRegressor(min_samples_leaf=5),
        "neighbours": KNeighborsRegressor(),
        "forest": RandomForestRegressor(15),
    },
}


@dataclass(frozen=True)
class Protocol:
    kind: str
    runs: int
    splits: int
    train: int | None = None
    test: float | None = None

    def splitter(self, task: TaskType, seed: int) -> Any:
        stratified = task == "classification"
        if self.kind == "folds":
            return (StratifiedKFold if stratified else KFold)(self.splits, shuffle=True, random_state=seed)
        shuffler = StratifiedShuffleSplit if stratified else ShuffleSplit
        seed = 0 if self.kind == "given" else seed
        return shuffler(self.splits, train_size=self.train, test_size=self.test, random_state=seed)


PROTOCOLS = {
    "10 folds": Protocol("folds", runs=10, splits=10),
    "20 hold-outs": Protocol("holdout", runs=8, splits=20, test=0.1),
    "1 hold-out": Protocol("holdout", runs=24, splits=1, test=0.3),
    "given": Protocol("given", runs=8, splits=1, test=0.3),
    "drawn": Protocol("drawn", runs=10, splits=10, train=300, test=1000),
}
POOLED = "pooled"
"""The fits of "10 folds", scored together."""
DRIFT = "drift"
COLUMNS = ["10 folds", POOLED, "20 hold-outs", "1 hold-out", "given", "drawn", DRIFT]


@dataclass(frozen=True)
class Fit:
    rows: Array
    predicted: Array
    probabilities: Array | None


@dataclass(frozen=True)
class Study:
    """All the runs on one data set."""

    task: TaskType
    y: Array
    runs: dict[str, dict[str, list[list[Fit]]]]
    """By protocol and method."""
    jittered: dict[str, list[Fit]]
    """Each method's first run of "10 folds" again, on inputs that differ in their last bits."""


def fit_all(method: Any, X: Array, y: Array, splitter: Any, seed: int) -> list[Fit]:
    """Make one run: a fit for each split, each with its own seed."""
    fits = []
    for number, (train, test) in enumerate(splitter.split(X, y)):
        model, scaled = clone(method), StandardScaler().fit(X[train]).transform(X)
        if "random_state" in model.get_params():
            model.set_params(random_state=100 * seed + number)
        model.fit(scaled[train], y[train])
        if hasattr(model, "predict_proba"):
            probabilities = model.predict_proba(scaled[test])
            fits.append(Fit(test, probabilities.argmax(axis=1), probabilities))
        else:
            fits.append(Fit(test, model.predict(scaled[test]), None))
    return fits


@config_context(assume_finite=True, skip_parameter_validation=True)
def simulate(X: Array, y: Array, task: TaskType) -> Study:
    """Run every method under every protocol that suits the data set."""
    study = Study(task, y, defaultdict(dict), {})
    jittered = X * (1 + 1e-15 * np.random.default_rng(0).normal(size=X.shape))
    for (name, protocol), (method, model) in itertools.product(PROTOCOLS.items(), METHODS[task].items()):
        if (protocol.kind == "drawn") != (len(y) > LARGE):
            continue
        seeds = range(protocol.runs)
        study.runs[name][method] = [fit_all(model, X, y, protocol.splitter(task, s), s) for s in seeds]
        if protocol.kind == "folds":
            study.jittered[method] = fit_all(model, jittered, y, protocol.splitter(task, 0), 0)
    return study


def pool(fits: list[Fit]) -> list[Fit]:
    rows, predicted = np.concatenate([f.rows for f in fits]), np.concatenate([f.predicted for f in fits])
    probabilities = [fit.probabilities for fit in fits if fit.probabilities is not None]
    return [Fit(rows, predicted, np.concatenate(probabilities) if probabilities else None)]


def mean_and_sd(metric: Metric, y: Array, fits: list[Fit]) -> tuple[float, float]:
    scores = []
    for fit in fits:
        output: Any = fit.predicted if metric.needs in ("labels", "values") else fit.probabilities
        scores.append(metric.scale * metric.score(y[fit.rows], output[None], None)[0])
    return float(np.mean(scores)), float(np.std(scores, ddof=1)) if len(scores) > 1 else math.nan


def describe(kind: str, y: Array, fits: list[Fit], pooled: bool) -> DatasetRecord:
    """Say of a run's splits what a manifest would."""
    return DatasetRecord(
        label="",
        facts={"N": len(y)},
        kind=kind,
        count=1 if pooled else len(fits),
        scored_rows=len(np.unique(pool(fits)[0].rows)),
        test_rows=float(np.mean([len(fit.rows) for fit in fits])),
        pooled=pooled,
    )


def verdicts(study: Study, metric: Metric) -> Iterator[tuple[str, bool, str]]:
    """Judge each run against the others. Give the protocol, if the method is the same, and the verdict."""
    for name, methods in study.runs.items():
        kind = PROTOCOLS[name].kind
        for pooled in (False, True) if kind == "folds" else (False,):
            runs = [(method, seed, fits) for method in methods for seed, fits in enumerate(methods[method])]
            splits = describe(kind, study.y, runs[0][2], pooled)
            figures = {
                (method, seed): mean_and_sd(metric, study.y, pool(fits) if pooled else fits)
                for method, seed, fits in runs
            }
            for (ours, (mean, sd)), (theirs, (paper, _)) in itertools.product(figures.items(), repeat=2):
                if ours[1] == theirs[1]:
                    continue
                decimals = metric.decimals(paper)
                printed = PublishedFigure(round(paper, decimals), decimals=decimals)
                found = verdict(mean - printed.mean, default_tolerance(printed, sd, splits, metric))
                yield POOLED if pooled else name, ours[0] == theirs[0], found


def drifts(study: Study, metric: Metric) -> Iterator[tuple[str, bool, bool]]:
    """Hold jittered runs against the references. Give the method, if that is the same, and if it passes."""
    for ours, theirs in itertools.product(study.jittered, repeat=2):
        mean, _ = mean_and_sd(metric, study.y, study.jittered[ours])
        reference, _ = mean_and_sd(metric, study.y, study.runs["10 folds"][theirs][0])
        yield ours, ours == theirs, within(mean - reference, drift_limit(reference, len(study.y), metric))


def summarise(studies: Mapping[str, Study]) -> dict[str, Any]:
    """Count for each metric and protocol the honest reruns that fail and the other methods that pass."""
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    drifted: dict[str, list[str]] = defaultdict(list)
    for (name, study), metric in itertools.product(studies.items(), METRICS.values()):
        if metric.task != study.task or (metric.of_one_class and study.y.max() > 1):
            continue
        row = counts[metric.name]
        for protocol, honest, found in verdicts(study, metric):
            if honest:
                row[protocol].update(honest=1, honest_failed=int(found in DEVIATING))
            else:
                row[protocol].update(others=1, others_passed=int(found == "match"))
        for method, honest, passed in drifts(study, metric):
            if honest:
                row[DRIFT].update(honest=1, honest_failed=int(not passed))
            else:
                row[DRIFT].update(others=1, others_passed=int(passed))
            if honest and not passed:
                drifted[f"{method} on {name}"].append(metric.name)
    return {"counts": counts, "drifted": drifted}


def read(name: str, task: TaskType) -> tuple[Array, Array]:
    if name == "progression":  # scikit-learn calls it diabetes, which here names the Pima set.
        X, y = load_diabetes(return_X_y=True)
        return X, y
    dataset = load(Source(name=name), task=task)
    return dataset.X, dataset.y


def table(_: str) -> list[Block]:
    """Write the manual's table, and what stands out in it, from the stored run."""
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    counts = stored["counts"]
    rows = [[name, *(_entry(row.get(column)) for column in COLUMNS)] for name, row in counts.items()]
    findings = [_misses(counts), _single_holdout(counts), _drifted(stored["drifted"], counts)]
    return [TextTable(["Metric", *COLUMNS], rows, "l" + "r" * len(COLUMNS)), " ".join(findings)]


def _failed(count: Mapping[str, int]) -> float:
    return count["honest_failed"] / count["honest"]


def _passed(count: Mapping[str, int]) -> float:
    return count["others_passed"] / count["others"]


def _entry(count: Mapping[str, int] | None) -> str:
    return f"{100 * _failed(count):.1f} / {100 * _passed(count):.0f}" if count else "-"


def _misses(counts: Mapping[str, Any]) -> str:
    misses = [
        f"{name} ({protocol}, {_failed(count):.1%})"
        for name, row in counts.items()
        for protocol, count in row.items()
        if protocol != DRIFT and _failed(count) > AIM
    ]
    aim = f"The aim is that at most {AIM:.0%} of honest reruns fall beyond 2T."
    return f"{aim} It is missed by {listed(misses)}." if misses else f"{aim} Every entry meets it."


def _single_holdout(counts: Mapping[str, Any]) -> str:
    shares = [_passed(row["1 hold-out"]) for row in counts.values()]
    return f"With a single hold-out, {min(shares):.0%} to {max(shares):.0%} of other methods' runs match too."


def _drifted(drifted: Mapping[str, list[str]], counts: Mapping[str, Any]) -> str:
    if not drifted:
        return "Under drift, no honest rerun exceeds the limit."
    cells = "; ".join(f"{cell} ({listed(metrics)})" for cell, metrics in drifted.items())
    sizes = {counts[metric][DRIFT]["honest"] for metrics in drifted.values() for metric in metrics}
    total = listed(map(str, sorted(sizes)), conjunction="or")
    return f"Drift exceeds its limit only for {cells}, out of {total} honest reruns for each metric named."


def main() -> None:
    studies = {name: simulate(*read(name, task), task) for task in SETS for name in SETS[task]}
    stored = {"libraries": libraries(), "hardware": hardware()} | summarise(studies)
    STORED.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    print(*map(render_block, table("all")), sep="\n\n")


if __name__ == "__main__":
    main()
