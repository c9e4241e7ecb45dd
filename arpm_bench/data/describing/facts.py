"""The four numbers by which the papers describe a data set."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.dataset import Dataset

VARIANCE_SHARE = 0.95
BLOCK = 4096


def facts(dataset: Dataset) -> dict[str, int]:
    """Count N rows, d features, K classes, and M, the principal components for 95% of the variance.

    M is taken over the numeric columns, not standardised, with a column's mean for a missing value.
    """
    numeric = [index for index in range(dataset.X.shape[1]) if index not in dataset.levels]
    return {**shape(dataset), "M": _components(dataset.X, numeric)}


def shape(dataset: Dataset) -> dict[str, int]:
    """Count N, d and K, the facts that cost nothing. A regression has K = 0."""
    rows, columns = dataset.X.shape
    return {"N": rows, "d": columns, "K": len(dataset.classes)}


def _components(X: NDArray[np.float64], columns: list[int]) -> int:
    """Count the principal components that hold most of the variance of some columns.

    A tall table is read a block of rows at a time, and never copied whole.
    """
    low, high = (np.nan_to_num(extreme.reduce(X)[columns]) for extreme in (np.fmin, np.fmax))
    if (low == high).all():
        return 0
    # A common factor leaves the shares alone and keeps the squares finite.
    scale = max(high.max(), -low.min())
    tall = len(columns) <= len(X)

    def blocks() -> Iterator[NDArray[np.float64]]:
        """Measured from its lowest value, a constant column is exactly zero and not rounding noise."""
        step = BLOCK if tall else len(X)
        for start in range(0, len(X), step):
            yield X[start : start + step].take(columns, axis=1) / scale - low / scale

    sums, counts = np.sum([(np.nansum(b, axis=0), (~np.isnan(b)).sum(axis=0)) for b in blocks()], axis=0)
    means = sums / np.maximum(counts, 1)
    centred = (np.where(np.isnan(block), 0, block - means) for block in blocks())
    # Both products have the same nonzero eigenvalues, so the smaller one serves.
    product = sum(block.T @ block if tall else block @ block.T for block in centred)
    variances = np.linalg.eigvalsh(product)[::-1]
    return int(np.searchsorted(np.cumsum(variances), VARIANCE_SHARE * variances.sum())) + 1
