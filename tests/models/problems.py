"""Small seeded classification problems."""

import numpy as np


def blobs(seed=0, n=90, d=4, classes=3, spread=1.0):
    """Overlapping Gaussian classes of unequal sizes, each with at least two rows."""
    random = np.random.default_rng(seed)
    shares = np.arange(1, classes + 1) / np.arange(1, classes + 1).sum()
    y = np.concatenate([np.tile(np.arange(classes), 2), random.choice(classes, n - 2 * classes, p=shares)])
    return spread * random.normal(size=(classes, d))[y] + random.normal(size=(n, d)), y


def split(seed=0, n=90, n_test=60, **options):
    """Training rows, their classes, and test rows."""
    X, y = blobs(seed, n + n_test, **options)
    return X[:n], y[:n], X[n:]


def parity(bits):
    X = (np.arange(2**bits)[:, None] >> np.arange(bits)) & 1
    return X.astype(float), X.sum(axis=1) % 2
