"""The solver of the hinge-loss linear SVM.

    minimise  P(w) = |w|^2 / 2 + sum_i c_i max(0, r_i),   r_i = 1 - w.z_i,   z_i = y_i x_i

Its dual, with u in [0, 1]^n and v = sum_i c_i u_i z_i, is D(u) = sum_i c_i u_i - |v|^2 / 2. Every D is
below the optimum, so stopping at P - D <= tol * D proves that P is within tol of it.

The method is an augmented Lagrangian with semismooth Newton steps. Around multipliers u0 the hinge is
smoothed over a width h, which makes u_i = clip(u0_i + r_i / h, 0, 1). Only the band of rows with
0 < u_i < 1 enters the Hessian I + sum_band c_i z_i z_i' / h, and few rows enter or leave it in a step, so
a step costs about one pass over the rows and one p x p Cholesky factor. Rows well outside the margin
stay out of the working set; the gap is always proved on all rows, and from sums made afresh.
"""

import numpy as np

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.jit import vector_kernel

_REACH = 0.5  # A row joins the working set when its margin is below 1 + _REACH.
_BLOCK = 256  # Rows in one update of the Hessian; a block stays in the processor's cache.


@vector_kernel
def _project(columns: Floats, w: Floats, out: Floats) -> None:
    """out_i = w.x_i for the first len(out) rows, from columns (p, n): four features a pass."""
    p, n = len(w), len(out)
    for i in range(n):
        out[i] = 0.0
    for j in range(0, p - 3, 4):
        a, b, c, d = w[j], w[j + 1], w[j + 2], w[j + 3]
        for i in range(n):
            out[i] += (
                a * columns[j, i] + b * columns[j + 1, i] + c * columns[j + 2, i] + d * columns[j + 3, i]
            )
    for j in range(p - p % 4, p):
        a = w[j]
        for i in range(n):
            out[i] += a * columns[j, i]


@vector_kernel
def _find(values: Floats, sign: float, index: Indices) -> int:
    """List in index the places where sign * values > 0, and count them."""
    count = 0
    for i in range(len(values)):
        index[np.uint64(count)] = i  # Unsigned indices spare numba's test for negative ones.
        count += sign * values[i] > 0.0
    return count


@vector_kernel
def _add_rows(Z: Floats, rows: Floats, y: Floats, member: Indices, weight: Floats, total: Floats) -> None:
    """total += sum_i weight_i z_i: down the columns Z if many weights are set, else row by row."""
    m, p = len(weight), len(total)
    count = 0
    for i in range(m):
        count += weight[i] != 0.0
    if 2 * count * (p + 40) > m * p:
        for j in range(p):
            column_sum = 0.0
            for i in range(m):
                column_sum += weight[i] * Z[j, i]
            total[j] += column_sum
        return
    for i in range(m):
        if weight[i] != 0.0:
            row = np.uint64(member[i])
            scale = weight[i] * y[row]
            for j in range(p):
                total[j] += scale * rows[row, j]


@vector_kernel
def _add_block(block: Floats, sign: float, gram: Floats) -> None:
    """gram += sign * block block', lower triangle. Tiles of 3 x 3 sums stay in registers."""
    p, m = block.shape
    for j in range(0, p, 3):
        for k in range(0, j + 1, 3):
            s00 = s01 = s02 = s10 = s11 = s12 = s20 = s21 = s22 = 0.0
            for i in range(m):
                a0, a1, a2 = block[j, i], block[j + 1, i], block[j + 2, i]
                b0, b1, b2 = block[k, i], block[k + 1, i], block[k + 2, i]
                s00, s01, s02 = s00 + a0 * b0, s01 + a0 * b1, s02 + a0 * b2
                s10, s11, s12 = s10 + a1 * b0, s11 + a1 * b1, s12 + a1 * b2
                s20, s21, s22 = s20 + a2 * b0, s21 + a2 * b1, s22 + a2 * b2
            for row, s0, s1, s2 in ((j, s00, s01, s02), (j + 1, s10, s11, s12), (j + 2, s20, s21, s22)):
                gram[row, k] += sign * s0
                gram[row, k + 1] += sign * s1
                gram[row, k + 2] += sign * s2


@vector_kernel
def _add_outer_products(rows: Floats, member: Indices, weight: Floats, index: Indices, gram: Floats) -> None:
    """gram += sum_i weight_i x x' for x = rows[member_i]. gram is padded to a multiple of 3."""
    for sign in (1.0, -1.0):
        count = _find(weight, sign, index)
        for start in range(0, count, _BLOCK):
            size = min(_BLOCK, count - start)
            block = np.zeros((len(gram), (size + 7) // 8 * 8))
            for k in range(size):
                i = np.uint64(index[start + k])
                scale, row = np.sqrt(sign * weight[i]), np.uint64(member[i])
                for j in range(rows.shape[1]):
                    block[j, k] = scale * rows[row, j]
            _add_block(block, sign, gram)


@vector_kernel
def _newton_step(gram: Floats, width: float, gradient: Floats, step: Floats) -> bool:
    """Solve (I + gram / width) step = -gradient. False if rounding has made the matrix indefinite."""
    p = len(gradient)
    hessian = np.empty((p, p))
    for j in range(p):
        for k in range(j + 1):
            hessian[k, j] = hessian[j, k] = gram[j, k] / width
        hessian[j, j] += 1.0
        step[j] = -gradient[j]
    try:
        upper = np.ascontiguousarray(np.linalg.cholesky(hessian).T)
    except Exception:  # numba can catch no narrower class.
        return False
    for j in range(p):
        known = step[j] = step[j] / upper[j, j]
        for k in range(np.uint64(j + 1), np.uint64(p)):
            step[k] -= known * upper[j, k]
    for j in range(p - 1, -1, -1):
        rest = 0.0
        for k in range(np.uint64(j + 1), np.uint64(p)):
            rest += upper[j, k] * step[k]
        step[j] = (step[j] - rest) / upper[j, j]
    return True


@vector_kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@vector_kernel
def _step_length(
    r: Floats, q: Floats, u0: Floats, c: Floats, width: float, w: Floats, step: Floats, decrement: float
) -> float:
    """The t at which the smoothed objective is nearly flat along w + t step, where q_i = step.z_i."""
    along, length, inverse = _dot(w, step), _dot(step, step), 1.0 / width
    low, high, t = 0.0, 1e300, 1.0
    for _ in range(60):
        pull, bend = 0.0, 0.0
        for i in range(len(r)):
            free = u0[i] + (r[i] - t * q[i]) * inverse
            u = min(max(free, 0.0), 1.0)
            pull += c[i] * q[i] * u
            bend += c[i] * q[i] * q[i] * (u == free)
        slope = along + t * length - pull
        if abs(slope) <= 0.1 * decrement:
            break
        low, high = (low, t) if slope > 0.0 else (t, high)
        t -= slope / (length + bend * inverse)
        if not low < t < high:
            t = 0.5 * (low + high) if low > 0.0 else 0.2 * high
    return t


@vector_kernel
def _admit(columns: Floats, y: Floats, w: Floats, outside: Floats, new: Indices, r: Floats, Z: Floats) -> int:
    """Append the outside rows within reach of the margin to the working set, and count them.

    new and r are the unused tails of the set's row numbers and residuals; Z holds its columns.
    """
    n = len(y)
    reach = np.empty(n)
    _project(columns, w, reach)
    for i in range(n):
        reach[i] = (1.0 + _REACH - y[i] * reach[i]) * outside[i]
    count = _find(reach, 1.0, new)
    for k in range(count):
        outside[new[k]], r[k] = 0.0, reach[new[k]] - _REACH
    for j in range(len(w)):
        tail = Z[j, n - len(r) :]
        for k in range(count):
            row = np.uint64(new[k])
            tail[k] = y[row] * columns[j, row]
    return count


@vector_kernel
def _update_multipliers(
    r: Floats, c: Floats, u0: Floats, width: float, u: Floats, change: Floats
) -> tuple[float, float, float]:
    """Set u, and change = c * (its change). Return the loss, sum c u, and the gap due to smoothing."""
    loss, reward, slack, inverse = 0.0, 0.0, 0.0, 1.0 / width
    for i in range(len(r)):
        new = min(max(u0[i] + r[i] * inverse, 0.0), 1.0)
        change[i] = (new - u[i]) * c[i]
        u[i] = new
    for i in range(len(r)):
        hinge = max(r[i], 0.0)
        loss += c[i] * hinge
        reward += c[i] * u[i]
        slack += c[i] * (hinge - u[i] * r[i])
    return loss, reward, slack


@vector_kernel
def _update_band(u: Floats, c: Floats, band: Floats, change: Floats) -> bool:
    """Set band = c where 0 < u < 1, and its change. Say whether the band is the smaller of the two."""
    excess = np.int64(0)
    for i in range(len(u)):
        weight = c[i] if u[i] * (1.0 - u[i]) > 0.0 else 0.0
        change[i] = weight - band[i]
        band[i] = weight
        excess += np.int64(change[i] != 0.0) - np.int64(weight != 0.0)
    return bool(excess >= 0)


@vector_kernel
def _fresh_primal(Z: Floats, c: Floats, u: Floats, w: Floats, v: Floats, scratch: Floats) -> float:
    """P(w) from the columns Z, plus the error that v brings to D. Running sums drift on unscaled columns."""
    _project(Z, w, scratch)
    total, drift = 0.5 * _dot(w, w), 0.0
    for i in range(len(c)):
        total += c[i] * max(1.0 - scratch[i], 0.0)
        scratch[i] = c[i] * u[i]
    for j in range(len(w)):
        exact = _dot(scratch, Z[j])
        drift += 0.5 * (exact - v[j]) * (exact + v[j])
    return total + abs(drift)


@vector_kernel
def solve(
    rows: Floats, columns: Floats, y: Floats, cost: Floats, w: Floats, dual: Floats, width: float,
    tol: float, max_steps: int,
) -> float:  # fmt: skip
    """Improve w (p,) and the multipliers dual (n,) in place, smoothing over width at first.

    rows is (n, p) and columns its transpose, both in C order; y is (n,) of -1 and 1; cost is (n,).
    Returns a width from which to start a neighbouring problem, or 0 if the gap did not reach tol.
    """
    n, p = rows.shape
    member, index, outside = np.empty(n + 1, np.int64), np.empty(n + 1, np.int64), np.ones(n)
    Z, state = np.empty((p, n)), np.empty((7, n))
    v, gradient, step = np.zeros(p), np.empty(p), np.empty(p)
    gram = np.zeros((p + -p % 3, p + -p % 3))
    m, bound, remaining, narrowings, scan = 0, 0.0, 1e300, 0, True

    for _ in range(max_steps):
        complete = scan or m == n
        if scan and m < n:
            first = m
            m += _admit(columns, y, w, outside, member[m:], state[0, m:], Z)
            for i in range(first, m):
                state[1, i], state[2, i] = cost[member[i]], dual[member[i]] if first == 0 else 0.0
                state[3, i] = state[4, i] = 0.0
                if first > 0 and 0.3 * state[0, i] > width:  # A bad violator needs a smoother problem.
                    width, remaining = min(1.0, 0.3 * state[0, i]), 1e300
        r, c, u0, u = state[0, :m], state[1, :m], state[2, :m], state[3, :m]
        band, q, change = state[4, :m], state[5, :m], state[6, :m]

        loss, reward, slack = _update_multipliers(r, c, u0, width, u, change)
        _add_rows(Z, rows, y, member, change, v)
        primal = 0.5 * _dot(w, w) + loss
        bound = max(bound, reward - 0.5 * _dot(v, v))
        scan = primal - bound <= tol * bound
        if scan and complete:
            if _fresh_primal(Z, c, u, w, v, q) - bound > tol * bound:
                break
            dual[:] = 0.0
            for i in range(m):
                dual[member[i]] = u[i]
            # The more the regulariser matters, the further another C moves the solution.
            return min(1.0, width * (3.0 + 300.0 * (primal - loss) / primal))
        if scan:
            continue

        afresh = _update_band(u, c, band, change)
        if afresh:
            gram[:] = 0.0
        _add_outer_products(rows, member, band if afresh else change, index, gram)
        for j in range(p):
            gradient[j] = w[j] - v[j]
        # Once the smoothing makes up the gap, step to the narrower problem's solution for this band.
        narrow = remaining < 0.1 * slack and slack > 0.8 * tol * primal
        if narrow:
            width, narrowings = 0.5 * width, narrowings + 1
            scan = narrowings == 1
            for i in range(m):
                u0[i], change[i] = u[i], -band[i] * r[i] / width
            _add_rows(Z, rows, y, member, change, gradient)
        if not _newton_step(gram, width, gradient, step):
            break
        _project(Z, step, q)
        decrement = -_dot(gradient, step)
        t = 1.0 if narrow else _step_length(r, q, u0, c, width, w, step, decrement)
        remaining = 1e300 if narrow else decrement * max(abs(1.0 - t), 0.2)
        for j in range(p):
            w[j] += t * step[j]
        for i in range(m):
            r[i] -= t * q[i]
    return 0.0
