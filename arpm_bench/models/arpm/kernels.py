"""The hot loop that puts kernel nodes to the margin test. Its memory is linear in the rows."""

import numpy as np

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.jit import vector_kernel

_NEGLIGIBLE = 32.0  # A kernel below exp(-32) cannot move the confidence.
_SATURATED = 100.0  # Nor can a row with a margin beyond this.


@vector_kernel
def _exp(x: float) -> float:
    """exp(x) for |x| <= 1, to 1e-10, by its series: a call of the library's exp would not vectorise."""
    tail = 1 / 40320 + x * (
        1 / 362880 + x * (1 / 3628800 + x * (1 / 39916800 + x * (1 / 479001600 + x / 6227020800)))
    )
    middle = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040 + x * tail)))
    return 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * middle)))


@vector_kernel
def _exponents(columns: Floats, centre: int, laplacian: bool, sigma: float, out: Floats) -> None:
    """|x - centre|^2 / (2 sigma^2) for every row, or |x - centre|_1 / sigma."""
    d, n = columns.shape
    scale = 1 / sigma if laplacian else 1 / (2 * sigma * sigma)
    for i in range(n):
        out[i] = 0.0
    for j in range(d):
        at = columns[j, centre]
        for i in range(n):
            difference = columns[j, i] - at
            out[i] += scale * (abs(difference) if laplacian else difference * difference)


@vector_kernel
def _gain(exponent: Floats, y: Indices, label: int, odds: Floats, push: Floats) -> float:
    """Set push = ±exp(-exponent); sum logistic(margin + push) - logistic(margin). odds is exp(-margin)."""
    for i in range(len(y)):
        root = _exp(-min(exponent[i], _NEGLIGIBLE) / 32)
        fourth = (root * root) * (root * root)
        sixteenth = (fourth * fourth) * (fourth * fourth)
        push[i] = sixteenth * sixteenth * (1.0 if y[i] == label else -1.0)
    gain = 0.0
    for i in range(len(y)):
        moved = odds[i] * _exp(-push[i])
        gain += (odds[i] - moved) / ((1 + odds[i]) * (1 + moved))
    return gain


@vector_kernel
def _set_odds(margin: Floats, odds: Floats) -> None:
    for i in range(len(margin)):
        odds[i] = np.exp(-min(max(margin[i], -_SATURATED), _SATURATED))


@vector_kernel
def accept_kernels(
    columns: Floats, y: Indices, margin: Floats, candidates: Indices, laplacian: bool, sigma: float,
    eta: int, support: float, min_gain: float,
) -> tuple[Indices, Indices]:  # fmt: skip
    """Try a kernel on each candidate row in turn, updating margin at once. columns is (d, n).

    Returns, for each candidate, the rows above support, and those of its class if it passed, or else 0.
    """
    n = len(y)
    covered = np.empty(len(candidates), np.int64)
    correct = np.empty(len(candidates), np.int64)
    exponent = np.empty(n)
    push = np.empty(n)
    odds = np.empty(n)
    _set_odds(margin, odds)
    reach = -np.log(support)
    for k in range(len(candidates)):
        _exponents(columns, candidates[k], laplacian, sigma, exponent)
        near, label = 0, y[candidates[k]]
        for i in range(n):
            near += exponent[i] < reach
        covered[k], correct[k] = near, 0
        if near >= eta and _gain(exponent, y, label, odds, push) > min_gain:
            for i in range(n):
                margin[i] += push[i]
                correct[k] += (exponent[i] < reach) & (y[i] == label)
            _set_odds(margin, odds)
    return covered, correct
