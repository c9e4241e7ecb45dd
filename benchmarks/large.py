"""The engine on many rows. Each side runs in a new process, and starts its own workers."""

import time
from typing import Any

import numpy as np
from joblib.externals.loky import get_reusable_executor
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

from benchmarks.measure import CORES, Row, against, apart, duration, memory, metered, ours

_FOLDS = 10


def _table(rows: int, columns: int) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, columns))
    return X, (X[:, :5].sum(axis=1) + random.standard_normal(rows) > 0).astype(int)


def _config(rows: int, columns: int, method: dict[str, Any]) -> dict[str, Any]:
    X, y = _table(rows, columns)
    return {
        "datasets": [{"name": "large", "X": X, "y": y}],
        "cv": {"folds": _FOLDS, "repeats": 1, "seed": 0},
        "methods": {"NB": {"estimator": "sklearn.naive_bayes.GaussianNB", **method}},
    }


def _ours(rows: int) -> tuple[float, float]:
    results, seconds = ours(_config(rows, 50, {}))
    return seconds, results.summary["mean"][0]


def _plain(rows: int) -> tuple[float, float]:
    X, y = _table(rows, 50)
    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=0)
    start = time.perf_counter()
    scores = cross_val_score(GaussianNB(), X, y, cv=folds, n_jobs=CORES)
    seconds = time.perf_counter() - start
    get_reusable_executor().shutdown()
    return seconds, 100 * scores.mean()


def million(trial: bool) -> list[Row]:
    """GaussianNB, whose fit is so quick that the engine's own cost shows. Both sides start their workers."""
    rows = 1_000 if trial else 1_000_000
    with metered() as cost:
        seconds, accuracy = apart(_ours, rows)
    with metered() as their_cost:
        their_seconds, their_accuracy = apart(_plain, rows)
    measured = (
        f"{against(seconds, their_seconds, '`cross_val_score`')}; {memory(cost, their_cost)}; "
        f"accuracy {accuracy:.3f} against {their_accuracy:.3f}"
    )
    work = f"{rows:,} x 50, {_FOLDS} folds"
    return [Row(work, "at most 1.5 times its time", measured, seconds <= 1.5 * their_seconds)]


def _reruns(rows: int) -> list[float]:
    """Return the seconds of two runs whose every task is in the cache: with a grid, and without."""
    best = {"grid": {"var_smoothing": [1e-9, 1e-3, 0.1, 1, 10]}, "select": "best"}
    configs = [_config(rows, 10, best) | {"metric": "roc_auc"}, _config(rows, 10, {})]
    for config in configs:
        ours(config)
    return [ours(config)[1] for config in configs]


def cached(trial: bool) -> list[Row]:
    """A rerun from the cache, with the costliest kind of bias correction."""
    rows = 1_000 if trial else 100_000
    corrected, simple = _reruns(rows)
    measured = f"{duration(corrected)}, against {duration(simple)} with accuracy and no grid"
    work = f"`select: best` and AUC, 5 points on {rows:,} rows"
    return [Row(work, "at most 1 s more", measured, corrected <= simple + 1)]
