"""The unit of work: one data set, method, outer split and model seed."""

import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.split import Split
from arpm_bench.engine.task.protocol import Protocol
from arpm_bench.method import Method
from arpm_bench.metrics import Metric, Output

TUNING_SCORES = "tuning scores"
"""The name in an outcome of each point's score on each inner split, or out of bag: (points, splits)."""


@dataclass(frozen=True)
class Tuning:
    """How to choose a grid point on the training rows."""

    metric: Metric
    protocol: Protocol | None
    """None for the out-of-bag error."""
    pooled: bool = False


@dataclass(frozen=True, eq=False)
class Task:
    dataset: str
    method: Method
    split: Split
    seed: int
    outputs: tuple[Output, ...]
    """What to predict of the test rows. A whole grid predicts one thing, and a task that only tunes none."""
    tuning: Tuning | None = None
    """Without it, every grid point predicts the test rows."""
    sweeps: bool = True
    """Whether grid points may share work, and forests take the quick route."""
    earlier: "Outcome | None" = None
    """That of the same task with only the first of the points, which then need no fit."""


@dataclass(frozen=True)
class Outcome:
    """Predictions stay compressed until their cell is scored: a run holds hundreds of millions."""

    packed: bytes
    layout: dict[str, list[Any]]
    """The type and shape of each array in `packed`: the outputs and, after tuning, `TUNING_SCORES`."""
    chosen: int | None = None
    """The grid point that tuning chose. The predictions are then its alone."""
    exact: bool = True
    """False if a sweep stood in for the estimator, and the winning point must be fitted again."""
    seconds: float = 0.0
    """Of the processor, so that a busy machine does not inflate it."""
    fit_seconds: float = 0.0
    """The part of that spent on the final fit."""
    predict_seconds: float = 0.0
    """The part spent on its predictions."""
    warnings: dict[str, int] = field(default_factory=dict)
    failed_points: dict[str, int] = field(default_factory=dict)
    """Why grid points failed, and how often."""
    repeatable: bool = True
    """False if a point failed for a cause that may pass, so that the next run should try again."""
    best_params: dict[str, Any] = field(default_factory=dict)
    """What an estimator that is itself a search has chosen."""
    read: dict[str, str] = field(default_factory=dict)
    """What the worker saw the fit read, each with its state then. See engine/reads.py."""

    @classmethod
    def of(cls, predictions: Mapping[Any, NDArray[Any]], **facts: Any) -> "Outcome":
        """Pack the predictions."""
        layout = {str(name): [array.dtype.str, *array.shape] for name, array in predictions.items()}
        packed = zlib.compress(b"".join(array.tobytes() for array in predictions.values()), 1)
        return cls(packed, layout, **facts)

    def predictions(self) -> dict[str, NDArray[Any]]:
        """Unpack each output: (points, test rows), or (points, test rows, K)."""
        content = zlib.decompress(self.packed)
        start = 0
        arrays = {}
        for name, (dtype, *shape) in self.layout.items():
            arrays[name] = np.frombuffer(content, dtype, math.prod(shape), start).reshape(shape)
            start += arrays[name].nbytes
        return arrays


@dataclass(frozen=True)
class Failure:
    reason: str
    traceback: str = ""
