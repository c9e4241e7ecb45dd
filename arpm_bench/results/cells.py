"""What was measured for one data set and method. Scores are in the metric's own unit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from arpm_bench.method import Point
from arpm_bench.metrics import Metric

Status = Literal["ok", "failed", "unavailable"]
SplitKind = Literal["folds", "leave-one-out", "holdout", "given", "splitter", "drawn"]


@dataclass(frozen=True)
class FoldScore:
    """One outer split, averaged over the model seeds. Repeats and folds count from 0."""

    repeat: int
    fold: int
    score: float
    point: Point


@dataclass(frozen=True, eq=False)
class Prediction:
    """What one fitted model said of the test rows of its split."""

    repeat: int
    fold: int
    seed: int
    """Which of the method's seeds, from 0."""
    rows: NDArray[np.int64]
    predicted: NDArray[Any]
    """Class indices, or values under regression."""
    probabilities: NDArray[np.float64] | None = None
    """(rows, K), if a metric asked for scores or probabilities and the model has them."""


@dataclass(frozen=True)
class CurvePoint:
    """A method's test score at one value of a parameter, or after a number of points were searched."""

    parameter: str | None
    """None on the curve of the search."""
    value: Any
    """Of the parameter, as in a grid point; or the number of points searched."""
    scores: tuple[float, ...]
    """One for each of the cell's `folds`, in their order. NaN where the point failed."""


@dataclass(frozen=True)
class SplitFacts:
    """What the analysis and the reports need to know of a data set's outer splits."""

    digest: str
    """Equal exactly when the splits are."""
    description: str
    """Such as "10 x 10-fold stratified cross-validation"."""
    scored_rows: int
    """The distinct rows that get a prediction."""
    test_share: float | None
    """Mean test rows over mean training rows, as the corrected t-test needs it. None if that is unsound."""
    kind: SplitKind = "folds"
    count: int = 0
    """The scores that a cell has: one for each split or, if they are pooled, for each repeat."""
    test_rows: float = 0.0
    """The mean number in a split."""
    pooled: bool = False
    no_t_test: str = ""
    """Why `test_share` is None."""


@dataclass(frozen=True)
class Cell:
    dataset: str
    method: str
    status: Status = "ok"
    reason: str = ""
    """Why the cell failed or is unavailable."""
    traceback: str = ""
    """Of the error that made it fail."""
    folds: tuple[FoldScore, ...] = ()
    also: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """The fold scores of each further metric."""
    predictions: tuple[Prediction, ...] = ()
    point: Point = field(default_factory=dict)
    """The grid point that was chosen most often."""
    grid: tuple[tuple[Point, float], ...] = ()
    """Under `best`, every point with its mean (NaN if one of its folds failed), in grid order."""
    corrected: float = math.nan
    """Under `best`, the bootstrap estimate with the bias of selection reduced."""
    tuned_on_test: bool = False
    """Whether test rows took part in choosing the point."""
    seconds: float = 0.0
    """Processor time spent on the cell, summed over its tasks, whichever run computed them."""
    fit_seconds: float = math.nan
    """The part of that spent on the final fits. NaN where the scores come from the search itself."""
    predict_seconds: float = math.nan
    """The part spent on the final models' predictions. NaN where `fit_seconds` is."""
    warnings: Mapping[str, int] = field(default_factory=dict)
    """Each distinct warning from the fits, with its count."""
    notes: tuple[str, ...] = ()
    """What else a reader should know, such as that the winner lies at the grid's edge."""
    splits: SplitFacts | None = None
    code: Mapping[str, str] = field(default_factory=dict)
    """The digest or version of each piece of code that the fits ran."""
    metric: Metric | None = None
    """That of the cell's row. None if its data set could not be had."""
    curves: tuple[CurvePoint, ...] = ()
    """If `curves` names the method, or `best` varies one parameter. They take no part in any ranking."""


@dataclass(frozen=True)
class ReadingResult:
    """A deviating cell, measured again as the reading that its deviation names."""

    dataset: str
    method: str
    reading: str
    mean: float
    """NaN if the reading failed."""
    seed_spread: float
    """How far the cell, as configured, moves with the seed."""
    column_no_worse: bool | None
    """Whether the reading fits the whole published column at least as well. None if that was not run."""
    sourced: bool
    """Whether the authors' own text or code shows the reading."""
