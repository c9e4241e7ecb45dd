"""A slower solver of the hinge-loss linear SVM, for the problems on which `hinge.solve` gives up.

    minimise  |w|^2 / 2 + c.xi   subject to  s = Z w + xi - 1 >= 0  and  xi >= 0

It is Mehrotra's predictor-corrector, with multipliers a for s and b = c - a for xi. Each step is solved
as least squares, by QR: when C |x|^2 nears 1e16, the normal equations lose the regulariser to rounding.
"""

import numpy as np
from scipy.linalg import solve_triangular

from arpm_bench.models.arrays import Floats

_TO_BOUNDARY = 0.99


def solve(Z: Floats, cost: Floats, tol: float, max_steps: int) -> tuple[Floats, bool]:
    """The best w (p,) found for the signed rows Z (n, p), and whether its duality gap is within tol."""
    n, p = Z.shape
    w = np.zeros(p)
    state = np.array([np.ones(n), np.full(n, 2.0), cost / 2, cost / 2])
    best = w
    lowest = np.inf
    bound = 0.0
    for _ in range(max_steps):
        products = state[:2] * state[2:]
        a = np.minimum(state[2], cost)
        primal = float(w @ w / 2 + cost @ np.maximum(0, 1 - Z @ w))
        v = a @ Z
        if primal < lowest:
            best, lowest = w, primal
        bound = max(bound, a.sum() - v @ v / 2)
        if lowest - bound <= tol * bound:
            return best, True
        if not products.sum() > 1e-20 * lowest:  # Only rounding is left.
            break
        root = (state[:2] / state[2:]).sum(axis=0) ** -0.5
        q, r = np.linalg.qr(np.vstack([root[:, None] * Z, np.eye(p)]))
        _, change = _newton_step(Z, w, state, root, q, r, -products)
        ahead = state + _reach(state, change) * change
        centre = products.mean() * ((ahead[:2] * ahead[2:]).sum() / products.sum()) ** 3
        step, change = _newton_step(Z, w, state, root, q, r, centre - products - change[:2] * change[2:])
        t = _TO_BOUNDARY * _reach(state, change)
        w = w + t * step
        state = state + t * change
    return best, False


def _newton_step(
    Z: Floats, w: Floats, state: Floats, root: Floats, q: Floats, r: Floats, wanted: Floats
) -> tuple[Floats, Floats]:
    """The changes of w and of state = (s, xi, a, b) that move the products s a and xi b by wanted."""
    s, xi, a, b = state
    g = 1 + s - xi - Z @ w + wanted[0] / a - wanted[1] / b
    step = solve_triangular(r, np.append(root * g, a @ Z - w) @ q, check_finite=False)
    da = root**2 * (g - Z @ step)
    return step, np.array([(wanted[0] - s * da) / a, (wanted[1] + xi * da) / b, da, -da])


def _reach(state: Floats, change: Floats) -> float:
    """The longest step, up to 1, that keeps state positive."""
    return 1 / max(1.0, float((-change / state).max()))
