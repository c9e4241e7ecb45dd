"""From class scores to probabilities."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from arpm_bench.models.arrays import Floats, Indices


def fit_sharpness(scores: Floats, y: Indices) -> float:
    """The s at which softmax(s * scores) is most likely. Platt's soft targets keep it finite."""
    behind = np.ascontiguousarray(scores.T)
    behind = behind - behind.max(axis=0)
    own = behind[y, np.arange(len(y))]
    doubt = (1 / (np.bincount(y) + 2))[y]
    aimed = (1 - doubt) @ own + doubt @ (behind.sum(axis=0) - own) / (len(behind) - 1)

    def loss(log_s: float) -> float:
        return float(np.log(np.exp(np.exp(log_s) * behind).sum(axis=0)).sum() - np.exp(log_s) * aimed)

    return float(np.exp(minimize_scalar(loss, bounds=(-7, 7), method="bounded", options={"xatol": 0.01}).x))


def probabilities(scores: Floats, winners: Indices) -> Floats:
    """softmax(scores), with ties leaning to the class that `predict` chooses."""
    shares = softmax(scores, axis=1)
    shares[np.arange(len(winners)), winners] += 1e-12
    return shares / shares.sum(axis=1, keepdims=True)
