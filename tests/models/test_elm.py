import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.linear_model import RidgeClassifier

from arpm_bench import ELMClassifier
from tests.models.problems import split


@pytest.mark.parametrize("activation", ["sigmoid", "linear"])
@pytest.mark.parametrize(("classes", "n_hidden", "C"), [(2, 3, 0.1), (3, 20, 100.0), (4, 120, 1e4)])
def test_equals_ridge_regression_on_the_hidden_layer(activation, classes, n_hidden, C):
    X, y, new = split(classes=classes)
    model = ELMClassifier(n_hidden, C=C, activation=activation, random_state=0).fit(X, y)

    def hidden(rows):
        projections = rows @ model.hidden_[:-1]
        if activation == "sigmoid":
            return expit(projections + model.hidden_[-1])
        return np.column_stack([projections, np.ones(len(rows))])

    ridge = RidgeClassifier(1 / C, fit_intercept=False, solver="svd").fit(hidden(X), y)
    assert_allclose(model.decision_function(new), ridge.decision_function(hidden(new)), atol=1e-6)


def test_an_unscaled_column_does_not_drown_the_others():
    X, y, new = split()
    model, units = ELMClassifier(C=1e6, activation="linear", random_state=0), [1e7, 1, 1, 1]
    expected = model.fit(X, y).decision_function(new)
    assert_allclose(model.fit(X * units, y).decision_function(new * units), expected, atol=1e-4)
