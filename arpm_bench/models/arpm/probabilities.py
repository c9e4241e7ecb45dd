"""From class scores to probabilities."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from arpm_bench.models.arrays import Floats, Indices


def fit_sharpness(scores: Floats, y: Indices) -> float:
    """The s at which softmax(s * scores) is most likely. Platt's soft targets keep it finite."""
    n, n_classes = scores.shape
    doubt = (1 / (np.bincount(y, minlength=n_classes) + 2))[y]
    targets = np.repeat(doubt[:, None] / (n_classes - 1), n_classes, axis=1)
    targets[np.arange(n), y] = 1 - doubt

    def loss(log_s: float) -> float:
        return float(-(targets * log_softmax(np.exp(log_s) * scores, axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-7, 7), method="bounded", options={"xatol": 0.01}).x))


def probabilities(scores: Floats, winners: Indices) -> Floats:
    """softmax(scores), with ties leaning to the class that `predict` chooses."""
    shares = softmax(scores, axis=1)
    shares[np.arange(len(winners)), winners] += 1e-12
    return shares / shares.sum(axis=1, keepdims=True)
