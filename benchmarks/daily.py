"""Small work, as in a notebook, where the waiting is ours and not the estimator's."""

import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

from benchmarks.measure import Row, against, apart, duration, ours, python

_NOTEBOOK = '''
import time
import pandas as pd
from sklearn.naive_bayes import GaussianNB
from arpm_bench.api import dry_run

methods = {}
for number in range(10):
    exec(f"""
class Model{number}(GaussianNB):
    def fit(self, X, y):
        return super().fit(pd.DataFrame(X) * {number + 1}, y)
methods["Model{number}"] = {{"estimator": Model{number}()}}
""")
start = time.perf_counter()
dry_run({"datasets": ["wine"], "methods": methods})
print(time.perf_counter() - start)
'''
_SCREEN = 50


def _wine(method: dict[str, Any], folds: int) -> dict[str, Any]:
    X, y = load_wine(return_X_y=True)
    return {
        "datasets": [{"name": "wine", "X": X, "y": y}],
        "cv": {"folds": folds, "repeats": 1, "seed": 0},
        "methods": {"Model": method},
    }


def _later_runs(count: int) -> tuple[float, float, float]:
    """Return the seconds of the first run, and the medians of the later ones: ours, and scikit-learn's."""
    X, y = load_wine(return_X_y=True)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    own = []
    plain = []
    for number in range(count + 1):
        model = GaussianNB(var_smoothing=10.0 ** (-9 - number))  # So that no run finds its results cached.
        own.append(ours(_wine({"estimator": model}, 10))[1])
        start = time.perf_counter()
        cross_val_score(model, X, y, cv=folds)
        plain.append(time.perf_counter() - start)
    return own[0], median(own[1:]), median(plain[1:])


def second_run(trial: bool) -> list[Row]:
    """GaussianNB on ten folds of wine, in a process that has run one before: the median of five runs.

    Each has another parameter, so none is cached. `cross_val_score` runs in that process itself.
    """
    first, seconds, theirs = apart(_later_runs, 1 if trial else 5)
    measured = f"{against(seconds, theirs, '`cross_val_score`')}. The first run took {duration(first)}"
    return [Row("A later `arpm_bench.run`", "at most 5 times its time", measured, seconds <= 5 * theirs)]


def planning(trial: bool) -> list[Row]:
    """A dry run of classes that a script defines, on wine. Imports are left out."""
    printed, _ = python("-c", _NOTEBOOK)
    seconds = float(printed)
    return [Row("Ten live classes that use pandas", "0.5 s", duration(seconds), seconds <= 0.5)]


class Counted(ClassifierMixin, BaseEstimator):
    """GaussianNB that adds a character to a file at each fit, in whichever process that is."""

    def __init__(self, tally: str, smoothing: float = 1e-9) -> None:
        self.tally = tally
        self.smoothing = smoothing

    def fit(self, X: Any, y: Any) -> Any:
        with Path(self.tally).open("a", encoding="ascii") as file:
            file.write(".")
        self.model_ = GaussianNB(var_smoothing=self.smoothing).fit(X, y)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X: Any) -> Any:
        return self.model_.predict(X)


def _fits_of_searches(*draws: int) -> list[int]:
    """Run a nested random search of each length in turn, and count the fits of each."""
    counts = []
    with tempfile.TemporaryDirectory() as folder:
        tally = Path(folder, "fits")
        for number in draws:
            tally.write_text("")
            grid = {"smoothing": {"loguniform": [1e-9, 1]}}
            method = {"estimator": "benchmarks.daily.Counted", "params": {"tally": str(tally)}}
            config = _wine(method | {"grid": grid, "draws": number}, 3)
            config["cv"]["inner_folds"] = 5
            ours(config)
            counts.append(tally.stat().st_size)
    return counts


def longer_search(trial: bool) -> list[Row]:
    """A nested random search on three folds of wine, with five inner folds. The estimator counts its fits."""
    first, second = _fits_of_searches(20, 30)
    needed = 3 * (10 * 5 + 1)
    measured = f"{second} fits, after {first} for the first 20 draws"
    target = f"{needed} fits: the 10 new points, and each fold's winner"
    return [Row("30 draws after 20", target, measured, second <= needed)]


def _stats(folder: Path, methods: int, datasets: int, runs: int) -> tuple[float, int]:
    """Return the least seconds of some runs of `stats` on a made-up table, and the lines that it prints."""
    random = np.random.default_rng(0)
    scores = random.normal(80, 5, (datasets, 1)) + random.normal(0, 2, (datasets, methods))
    scores += np.linspace(0, 3, methods)
    table = pd.DataFrame(scores.round(1)).add_prefix("Method").add_prefix("set", axis="index")
    path = folder / "table.csv"
    table.to_csv(path, index_label="dataset")
    done = [python("-m", "arpm_bench", "stats", path, "--methods-in-columns") for _ in range(runs)]
    return min(cost.seconds for _, cost in done), len(done[0][0].splitlines())


def stats(trial: bool) -> list[Row]:
    """The whole command, on made-up accuracies with one decimal.

    The time for 3 methods on 3 sets counts as start-up. That and the first row are each the faster of 2 runs.
    """
    runs = 1 if trial else 2
    with tempfile.TemporaryDirectory() as name:
        start_up, _ = _stats(Path(name), 3, 3, runs)
        small, _ = _stats(Path(name), 18, 12, runs)
        large, lines = _stats(Path(name), 180, 120, 1)
    return [
        Row(
            "18 methods on 12 sets",
            "at most 1.3 times its start-up",
            f"{small / start_up:.2f} times its start-up: {duration(small)} against {duration(start_up)}",
            small <= 1.3 * start_up,
        ),
        Row(
            "180 methods on 120 sets",
            f"5 s and {_SCREEN} lines",
            f"{duration(large)} and {lines:,} lines",
            large <= 5 and lines <= _SCREEN,
        ),
    ]
