"""Kernel matrices in single precision."""

import numpy as np

from arpm_bench.models.arrays import Floats, Singles
from arpm_bench.models.jit import vector_kernel

_BLOCK = 64


def base_matrix(rows: Floats, n: int, distances: bool) -> Singles:
    """Return the products, or squared distances, of rows (m, d) with their first n."""
    left = rows
    right = rows[:n]
    if distances:  # |a - b|^2 = (-2 a, |a|^2, 1) . (b, 1, |b|^2)
        lengths = np.einsum("ij,ij->i", rows, rows)[:, None]
        ones = np.ones((len(rows), 1))
        left = np.hstack([-2 * rows, lengths, ones])
        right = np.hstack([rows, ones, lengths])[:n]
    matrix = np.empty((len(rows), n), np.float32)
    columns = np.ascontiguousarray(right.T)
    for start in range(0, len(rows), _BLOCK):  # So that the products in double precision stay in the cache.
        matrix[start : start + _BLOCK] = left[start : start + _BLOCK] @ columns
    return np.abs(matrix, out=matrix) if distances else matrix  # Rounding can take a zero below zero.


@vector_kernel
def gaussian(distances: Singles, gamma: float, out: Singles) -> None:
    """out = exp(-gamma * distances), as 2^k * 2^f with k whole and |f| <= 1/2, which vectorises."""
    rate = np.float32(-gamma * np.log2(np.e))
    for i in range(len(out)):
        source, target = distances[i], out[i]
        for t in range(len(source)):
            power = max(rate * source[t], np.float32(-58))  # Subnormal numbers are slow.
            whole = np.rint(power)
            x = (power - whole) * np.float32(np.log(2))
            series = np.float32(1 / 120) + x * np.float32(1 / 720)
            series = np.float32(1 / 6) + x * (np.float32(1 / 24) + x * series)
            series = np.float32(1) + x * (np.float32(1) + x * (np.float32(1 / 2) + x * series))
            target[t] = series * np.int32(np.int32(np.int32(whole) + 127) << 23).view(np.float32)
