"""The solver of the hinge-loss linear SVM.

    minimise  P(w) = |w|^2 / 2 + sum_i c_i max(0, r_i),   r_i = 1 - w.z_i,   z_i = y_i x_i

Its dual, with u in [0, 1]^n and v = sum_i c_i u_i z_i, is D(u) = sum_i c_i u_i - |v|^2 / 2. Every D is
below the optimum, so stopping at P - D <= tol * D proves that P is within tol of it.

The method is an augmented Lagrangian with semismooth Newton steps. Around multipliers u0 the hinge is
smoothed over a width h, which makes u_i = clip(u0_i + r_i / h, 0, 1). Only the band of rows with
0 < u_i < 1 enters the Hessian I + sum_band c_i z_i z_i' / h, and few rows enter or leave it in a step, so
a step costs about one pass over the rows and one p x p Cholesky factor. Rows well outside the margin
stay out of the working set; the gap is always proved on all rows, and from sums made afresh.

The rows x_i are padded with zeros to a multiple of LANES columns, and so is every vector of that length.
"""

import numpy as np

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.jit import fused_kernel, vector_kernel
from arpm_bench.models.lanes import LANES, add_product, load, spread, store, sum_lanes, times

_REACH = 0.5  # A row joins the working set when its margin is below 1 + _REACH.
_BLOCK = 32  # Rows in one update of the Hessian; a block stays in the processor's cache.


@vector_kernel
def _project(columns: Floats, w: Floats, out: Floats) -> None:
    """out_i = w.x_i for the first len(out) rows, from columns (p, n): four features a pass."""
    p, n = len(columns), len(out)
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
def _list_nonzero(member: Indices, weight: Floats, listed: Indices, weights: Floats) -> int:
    """Copy the members whose weight is not 0 to listed, and those weights to weights. Count them."""
    count = 0
    for i in range(len(weight)):
        place = np.uint64(count)  # Unsigned indices spare numba's test for negative ones.
        listed[place], weights[place] = member[i], weight[i]
        count += weight[i] != 0.0
    return count


@vector_kernel
def _add_rows(
    Z: Floats, rows: Floats, y: Floats, member: Indices, weight: Floats, listed: Indices, weights: Floats,
    total: Floats,
) -> None:  # fmt: skip
    """total += sum_i weight_i z_i: down the columns Z if many weights are set, else row by row.

    listed and weights are scratch space.
    """
    m = len(weight)
    p = len(Z)
    size = len(total)
    count = 0
    for i in range(m):
        count += weight[i] != 0.0
    if count * (p + 20) > m * (p - 4):
        for j in range(0, p, 2):
            other = min(j + 1, p - 1)  # An odd last column is summed twice, and added once.
            first = second = 0.0
            for i in range(m):
                first += weight[i] * Z[j, i]
                second += weight[i] * Z[other, i]
            total[j], total[other] = total[j] + first, total[other] + second
        return
    _list_nonzero(member, weight, listed, weights)
    for k in range(count):
        row = listed[k]
        scale = spread(weights[k] * y[np.uint64(row)])
        for j in range(0, size, LANES):
            store(total, j, add_product(load(total, j), scale, load(rows, row * size + j)))


@vector_kernel
def _add_strip(
    rows: Floats, listed: Indices, weights: Floats, start: int, stop: int, top: int, gram: Floats
) -> None:
    """gram += sum_k weights_k x x' over listed[start:stop], in four rows from top, from the diagonal on.

    A tile of 4 x LANES sums stays in registers.
    """
    size = gram.shape[1]
    j = np.uint64(top)
    for left in range(top // LANES * LANES, size, LANES):
        at = top * size + left
        a, b = load(gram, at), load(gram, at + size)
        c, d = load(gram, at + 2 * size), load(gram, at + 3 * size)
        for k in range(np.uint64(start), np.uint64(stop)):
            x = rows[np.uint64(listed[k])]
            part = times(spread(weights[k]), load(x, left))
            a = add_product(a, part, spread(x[j]))
            b = add_product(b, part, spread(x[j + np.uint64(1)]))
            c = add_product(c, part, spread(x[j + np.uint64(2)]))
            d = add_product(d, part, spread(x[j + np.uint64(3)]))
        store(gram, at, a)
        store(gram, at + size, b)
        store(gram, at + 2 * size, c)
        store(gram, at + 3 * size, d)


@vector_kernel
def _add_outer_products(rows: Floats, listed: Indices, weights: Floats, count: int, gram: Floats) -> None:
    """gram += sum_k weights_k x x' over the first count rows listed, in the upper triangle."""
    for start in range(0, count, _BLOCK):
        for top in range(0, len(gram), 4):
            _add_strip(rows, listed, weights, start, min(start + _BLOCK, count), top, gram)


@fused_kernel
def _factorise(upper: Floats, listed: Indices, weights: Floats) -> bool:
    """Turn the upper triangle of H into U with U'U = H, but with 1 / U_jj on the diagonal.

    False if rounding has made H indefinite. listed and weights are scratch space.
    """
    size = upper.shape[1]
    for j in range(len(upper)):
        listed[j], weights[j] = j, -1.0
        top = j // 4 * 4
        if j == top:
            # For a plain 0, numba would compile _add_strip a second time.
            _add_strip(upper, listed, weights, np.int64(0), top, top, upper)  # type: ignore[arg-type]
        pivot = upper[j, j]
        for k in range(top, j):
            pivot -= upper[k, j] * upper[k, j]
        if not 0.0 < pivot < np.inf:
            return False
        inverse = 1.0 / np.sqrt(pivot)
        for left in range(j // LANES * LANES, size, LANES):
            part = load(upper, j * size + left)
            for k in range(top, j):
                part = add_product(part, spread(-upper[k, j]), load(upper, k * size + left))
            store(upper, j * size + left, times(part, spread(inverse)))
        upper[j, j] = inverse
    return True


@vector_kernel
def _newton_step(
    gram: Floats,
    width: float,
    gradient: Floats,
    step: Floats,
    upper: Floats,
    listed: Indices,
    scratch: Floats,
) -> bool:
    """Solve (I + gram / width) step = -gradient. False if rounding has made the matrix indefinite.

    upper, listed and scratch are scratch space.
    """
    p, size = gram.shape
    for j in range(p):
        for left in range(j // LANES * LANES, size, LANES):
            store(upper, j * size + left, times(load(gram, j * size + left), spread(1.0 / width)))
        upper[j, j] += 1.0
    if not _factorise(upper, listed, scratch):
        return False
    for j in range(size):
        step[j] = -gradient[j]
    for j in range(p):  # U' scratch = -gradient
        scratch[j] = step[j] * upper[j, j]
        for left in range(j // LANES * LANES, size, LANES):
            store(
                step, left, add_product(load(step, left), spread(-scratch[j]), load(upper, j * size + left))
            )
    for j in range(size):
        step[j] = 0.0
    for j in range(p - 1, -1, -1):  # U step = scratch. Places up to j still hold 0.
        known = spread(0.0)
        for left in range(j // LANES * LANES, size, LANES):
            known = add_product(known, load(step, left), load(upper, j * size + left))
        step[j] = (scratch[j] - sum_lanes(known)) * upper[j, j]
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
    along = _dot(w, step)
    length = _dot(step, step)
    inverse = 1.0 / width
    low = 0.0
    high = 1e300
    t = 1.0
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
    reach, sign = np.empty(n), np.empty(n)
    _project(columns, w, reach)
    for i in range(n):
        reach[i] = (1.0 + _REACH - y[i] * reach[i]) * outside[i]
    count = 0
    for i in range(n):
        new[np.uint64(count)] = i
        count += reach[i] > 0.0
    for k in range(count):
        row = np.uint64(new[k])
        outside[row] = 0.0
        r[k] = reach[row] - _REACH
        sign[k] = y[row]
    for j in range(len(Z)):
        tail, column = Z[j, n - len(r) :], columns[j]
        if count == n:  # As from a cold start. This loop vectorises.
            for k in range(n):
                tail[k] = sign[k] * column[k]
        else:
            for k in range(count):
                tail[k] = sign[k] * column[np.uint64(new[k])]
    return count


@vector_kernel
def _update_multipliers(
    r: Floats, c: Floats, u0: Floats, width: float, u: Floats, change: Floats
) -> tuple[float, float, float]:
    """Set u, and change = c * (its change). Return the loss, sum c u, and the gap due to smoothing."""
    loss = 0.0
    reward = 0.0
    slack = 0.0
    inverse = 1.0 / width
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
    for j in range(len(Z)):
        exact = _dot(scratch, Z[j])
        drift += 0.5 * (exact - v[j]) * (exact + v[j])
    return total + abs(drift)


@vector_kernel
def solve(
    rows: Floats, columns: Floats, y: Floats, cost: Floats, w: Floats, dual: Floats, width: float,
    tol: float, max_steps: int,
) -> float:  # fmt: skip
    """Improve w and the multipliers dual (n,) in place, smoothing over width at first.

    rows is (n, p) before padding, and columns is (p, n), both in C order. y, of -1 and 1, and cost are (n,).
    Returns a width from which to start a neighbouring problem, or 0 if the gap did not reach tol.
    """
    (n, size), p = rows.shape, len(columns)
    member, outside = np.empty(n + 1, np.int64), np.empty(n)
    listed, weights = np.empty(n + size, np.int64), np.empty(n + size)
    Z, state = np.empty((p, n)), np.empty((7, n))
    v = np.empty(size)
    gradient = np.empty(size)
    step = np.empty(size)
    gram = np.empty((p + -p % 4, size))
    upper = np.empty((p + -p % 4, size))
    outside.fill(1.0)
    v.fill(0.0)
    gram.fill(0.0)
    m = 0
    bound = 0.0
    remaining = 1e300
    narrowings = 0
    scan = True

    for _ in range(max_steps):
        complete = scan or m == n
        if scan and m < n:
            first = m
            m += _admit(columns, y, w, outside, member[m:], state[0, m:], Z)
            for i in range(first, m):
                state[1, i] = cost[member[i]]
                state[2, i] = dual[member[i]] if first == 0 else 0.0
                state[3, i] = state[4, i] = 0.0
                if first > 0 and 0.3 * state[0, i] > width:  # A bad violator needs a smoother problem.
                    width, remaining = min(1.0, 0.3 * state[0, i]), 1e300
        r = state[0, :m]
        c = state[1, :m]
        u0 = state[2, :m]
        u = state[3, :m]
        band = state[4, :m]
        q = state[5, :m]
        change = state[6, :m]

        loss, reward, slack = _update_multipliers(r, c, u0, width, u, change)
        _add_rows(Z, rows, y, member, change, listed, weights, v)
        primal = 0.5 * _dot(w, w) + loss
        bound = max(bound, reward - 0.5 * _dot(v, v))
        scan = primal - bound <= tol * bound
        if scan and complete:
            if _fresh_primal(Z, c, u, w, v, q) - bound > tol * bound:
                break
            dual.fill(0.0)
            for i in range(m):
                dual[member[i]] = u[i]
            # The more the regulariser matters, the further another C moves the solution.
            return min(1.0, width * (3.0 + 300.0 * (primal - loss) / primal))
        if scan:
            continue

        afresh = _update_band(u, c, band, change)
        if afresh:
            gram.fill(0.0)
        count = _list_nonzero(member, band if afresh else change, listed, weights)
        _add_outer_products(rows, listed, weights, count, gram)
        for j in range(size):
            gradient[j] = w[j] - v[j]
        # Once the smoothing makes up the gap, step to the narrower problem's solution for this band.
        narrow = remaining < 0.1 * slack and slack > 0.8 * tol * primal
        if narrow:
            width, narrowings = 0.5 * width, narrowings + 1
            scan = narrowings == 1
            for i in range(m):
                u0[i], change[i] = u[i], -band[i] * r[i] / width
            _add_rows(Z, rows, y, member, change, listed, weights, gradient)
        if not _newton_step(gram, width, gradient, step, upper, listed, weights):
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
