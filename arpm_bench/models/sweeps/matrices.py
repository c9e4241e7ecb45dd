"""Kernel matrices in single precision, each in one pass over memory."""

import numpy as np

from arpm_bench.models.arrays import Floats, Singles
from arpm_bench.models.jit import vector_kernel

_BLOCK = 32


@vector_kernel
def base_matrix(rows: Floats, columns: Floats, distances: bool) -> Singles:
    """Products, or squared distances, of rows (m, d) with their first n, which columns (d, n) holds."""
    m, n = len(rows), columns.shape[1]
    matrix, norms = np.empty((m, n), np.float32), np.zeros(m)
    for i in range(m):
        for j in range(rows.shape[1]):
            norms[i] += rows[i, j] * rows[i, j]
    for start in range(0, m, _BLOCK):
        products = rows[start : start + _BLOCK] @ columns
        for i in range(len(products)):
            out, product, own = matrix[start + i], products[i], norms[start + i]
            for t in range(n):
                out[t] = max(own + norms[t] - 2.0 * product[t], 0.0) if distances else product[t]
    return matrix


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
