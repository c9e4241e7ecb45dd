"""Long tables from arrays of data sets x methods. NaN is a missing cell, and FAILED one that failed."""

import math

import numpy as np

from arpm_bench.comparison.long_table import Scale, Score, long_table

ACCURACY = Scale("accuracy", 1, 100, percent=True)
RMSE = Scale("rmse", -1, 0)
FAILED = -math.inf


def long_of(measured, published=None, scale=ACCURACY, tolerance=2):
    """The methods are A, B and so on, and the data sets d0, d1. `scale` may be a list, one for each."""
    measured = np.array(measured, dtype=float)
    scales = scale if isinstance(scale, list) else [scale] * len(measured)
    tolerances = np.broadcast_to(tolerance, len(measured))
    scores = []
    for (row, column), figure in np.ndenumerate(measured):
        cell = f"d{row}", chr(ord("A") + column)
        if figure == FAILED:
            scores.append(Score(*cell, math.nan, scales[row], imputed=True))
        elif not math.isnan(figure):
            scores.append(Score(*cell, figure, scales[row]))
        if published is not None and not math.isnan(printed := published[row][column]):
            judged = tolerances[row] if math.isfinite(figure) else math.nan
            scores.append(Score(*cell, printed, scales[row], "published", tolerance=judged))
    return long_table(scores)
