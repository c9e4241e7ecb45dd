"""Sequential minimal optimisation in single precision, on a whole kernel matrix.

    maximise  y.b - b'K b / 2   subject to  sum b = 0  and  0 <= y_i b_i <= C w_i

A row's class weight w comes with its sign, as `box` = y w: b lies between 0 and C times that.

With g = y - K b, a step moves weight from the row j that gains most to the row i with the largest g that
can still rise (Fan, Chen and Lin 2005, as in libsvm), until g_i - g_j < EPSILON for every such pair.

A search for the largest float does not vectorise, but one for the largest integer does. So a row's key is
its float's leading bits, with the row number in the others.
"""

import numpy as np

from arpm_bench.models.arrays import Floats, Singles
from arpm_bench.models.jit import vector_kernel

MAX_ROWS = 1 << 13
EPSILON = 1e-3
_ROW_BITS = MAX_ROWS - 1
_BLOCKED = np.float32(1e30)


@vector_kernel
def _key(value: np.float32, row: int) -> np.int32:
    bits = np.float32(value).view(np.int32)
    # numba widens every integer operation to 64 bits; each cast lets the compiler narrow it again.
    ordered = np.int32(bits ^ np.int32(0x7FFFFFFF if bits < 0 else 0))
    return np.int32(np.int32(ordered & np.int32(~_ROW_BITS)) | np.int32(row))


@vector_kernel
def _optimise(
    K: Singles, diagonal: Singles, box: Floats, C: float, b: Floats, g: Singles, max_steps: int
) -> bool:
    n = len(box)
    cannot_rise = np.empty(n, np.float32)
    cannot_fall = np.empty(n, np.float32)
    for t in range(n):
        cannot_rise[t] = _BLOCKED * (b[t] >= max(0.0, box[t] * C))
        cannot_fall[t] = _BLOCKED * (b[t] <= min(0.0, box[t] * C))
    i = j = np.uint64(0)
    moved = np.float32(0)
    level = np.float32(0)
    zero = np.float32(0)
    epsilon = np.float32(EPSILON)
    for step in range(max_steps):
        # Keys are taken relative to the last pair's g, where their few bits tell the candidates apart.
        top = np.int32(-(2**31))
        for t in range(n):
            g[t] -= moved * (K[i, t] - K[j, t])
            top = max(top, _key(g[t] - level - cannot_rise[t], t))
        i = np.uint64(top & _ROW_BITS)
        level, own = g[i], diagonal[i]
        top = np.int32(0)
        for t in range(n):
            gap = level - g[t] - cannot_fall[t]
            gap = gap if gap > epsilon else zero
            curvature = max(own + diagonal[t] - (K[i, t] + K[i, t]), np.float32(1e-12))
            top = max(top, np.int32((np.float32(gap * gap / curvature).view(np.int32) & ~_ROW_BITS) | t))
        if top <= _ROW_BITS or cannot_rise[i] > 0:
            if moved == 0 and step > 0:  # Confirmed, now with keys relative to the top itself.
                return True
            moved = zero
            continue
        j = np.uint64(top & _ROW_BITS)
        ceiling, floor = max(0.0, box[i] * C), min(0.0, box[j] * C)
        free = (level - g[j]) / max(np.float64(own) + diagonal[j] - 2.0 * K[i, j], 1e-12)
        amount = min(free, ceiling - b[i], b[j] - floor)
        b[i] = ceiling if amount == ceiling - b[i] else b[i] + amount
        b[j] = floor if amount == b[j] - floor else b[j] - amount
        cannot_rise[i], cannot_fall[i] = _BLOCKED * (b[i] >= ceiling), 0.0
        cannot_fall[j], cannot_rise[j] = _BLOCKED * (b[j] <= floor), 0.0
        moved = np.float32(amount)
        level -= moved * (own - K[i, j])
    return False


@vector_kernel
def _bias(box: Floats, C: float, b: Floats, g: Singles) -> float:
    """The mean g of the free rows or, with none, the middle of the range that the others allow."""
    total = 0.0
    free = 0
    low = -1e300
    high = 1e300
    for t in range(len(box)):
        rises = b[t] < max(0.0, box[t] * C)
        falls = b[t] > min(0.0, box[t] * C)
        if rises and falls:
            total, free = total + g[t], free + 1
        elif rises:
            low = max(low, g[t])
        else:
            high = min(high, g[t])
    return total / free if free else (low + high) / 2


def solve_path(K: Singles, box: Floats, costs: Floats, max_steps: int) -> tuple[Floats, Floats, bool]:
    """Return b (costs, n) and the bias at each of the ascending costs, and whether all converged.

    From the first cost that does not, the bias is NaN.
    """
    path = np.zeros((len(costs), len(box)))
    biases = np.full(len(costs), np.nan)
    return path, biases, _fill_path(K, box, costs, max_steps, path, biases, np.empty((3, len(box))))


@vector_kernel
def _fill_path(
    K: Singles, box: Floats, costs: Floats, max_steps: int, path: Floats, biases: Floats, room: Floats
) -> bool:
    """The caller makes the arrays, since each kind that a kernel makes takes long to compile."""
    n = len(box)
    y = room[0]
    b = room[1]
    exact = room[2]
    g, diagonal = np.empty(n, np.float32), np.empty(n, np.float32)
    for t in range(n):
        y[t], b[t] = 1.0 if box[t] > 0 else -1.0, 0.0
        g[t], diagonal[t] = y[t], K[t, t]
    for k in range(len(costs)):
        last, C = costs[max(k - 1, 0)], costs[k]
        bounded, free = 0, 0
        for t in range(n):
            bounded += b[t] == box[t] * last
            free += 0 < abs(b[t]) < abs(box[t]) * last
        if 4 * bounded > free:  # Rows at the bound mostly stay there, so start from a scaled solution.
            for t in range(n):
                b[t] = box[t] * C if b[t] == box[t] * last else b[t] * (C / last)
                exact[t] = y[t]
            for s in range(n):
                weight = b[s]
                if weight != 0.0:
                    for t in range(n):
                        exact[t] -= weight * K[s, t]
            for t in range(n):
                g[t] = exact[t]
        if not _optimise(K, diagonal, box, C, b, g, max_steps):
            return False
        biases[k] = _bias(box, C, b, g)
        for t in range(n):
            path[k, t] = b[t]
    return True
