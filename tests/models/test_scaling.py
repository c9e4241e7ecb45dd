import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from arpm_bench.models.scaling import MinMax, Standard


@pytest.mark.parametrize(("ours", "theirs"), [(Standard, StandardScaler()), (MinMax, MinMaxScaler((-1, 1)))])
def test_equals_scikit_learn_on_huge_tiny_and_constant_columns(ours, theirs):
    X = np.random.default_rng(0).normal(size=(60, 5)) * [1, 1e7, 1e-7, 0, 1] + [0, 0, 0, 0.1, 1e6]
    new = X[40:] + np.array([0, 0, 0, 1, 0])
    assert_allclose(ours.of(X[:40])(new), theirs.fit(X[:40]).transform(new), rtol=1e-9, atol=1e-9)
