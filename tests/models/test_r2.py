import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from sklearn.svm import SVC

from arpm_bench import ELMClassifier, LinearSVM, R2Classifier
from arpm_bench.models.hyperplanes import Hyperplanes
from arpm_bench.models.layers import Draw, Layer, Signal
from arpm_bench.models.r2 import recipe_of
from tests.models.problems import blobs, split

seeds = st.integers(0, 999)


def slow_decision(model, X, y, new):
    """The paper's equations, with the fitted model's random draws and nothing else of it."""
    n, outputs = len(X), []
    rows = np.tile(np.vstack([X, new]), model.copies)
    for draw in (layer.draw for layer in model.layers_):
        rows = (MinMaxScaler((-1, 1)) if model.scale else FunctionTransformer()).fit(rows[:n]).transform(rows)
        if not outputs:
            origin = rows
        costs = [{"C": C} for C in model.c_values] if model.fit_c else [{}]
        fits = [clone(model.estimator).set_params(**cost).fit(rows[:n], y) for cost in costs]
        decision = fits[np.argmax([fit.score(rows[:n], y) for fit in fits])].decision_function(rows)
        output = rows @ draw.planes.coef.T if model.middle == "random" else decision.reshape(len(rows), -1)
        output = np.hstack([-output, output]) if output.shape[1] == 1 else output
        outputs.append(np.ones_like(output) if model.middle == "ones" else output)
        terms = [output @ W for output, W in zip(outputs, draw.W, strict=True)]
        rows = expit(origin + model.alpha * (sum(terms) if model.recurrent else terms[-1]))
    return decision[n:]


@given(seeds, st.integers(2, 3), st.booleans(), st.booleans(), st.sampled_from(["fitted", "ones", "random"]))
def test_equals_the_papers_equations(seed, classes, recurrent, scale, middle):
    X, y, new = split(seed, classes=classes)
    model = R2Classifier(RidgeClassifier(), alpha=0.7, recurrent=recurrent, scale=scale, middle=middle)
    model.set_params(copies=1 + seed % 2, random_state=seed).fit(X, y)
    assert_allclose(model.decision_function(new), slow_decision(model, X, y, new), atol=1e-8)


@pytest.mark.parametrize("layer", [SVC(tol=1e-9), LinearSVM(tol=1e-10)], ids=["SVC", "LinearSVM"])
def test_fit_c_takes_the_best_training_accuracy(layer):
    X, y, new = split()
    model = R2Classifier(layer, depth=2, fit_c=True, c_values=[0.001, 3, 0.01], random_state=0).fit(X, y)
    assert_allclose(model.decision_function(new), slow_decision(model, X, y, new), atol=1e-2)


@pytest.mark.parametrize("layer", [None, ELMClassifier(activation="linear"), ELMClassifier(8)], ids=str)
def test_a_shallower_model_is_a_prefix_of_a_deeper(layer):
    X, y, new = split()
    model = R2Classifier(layer, depth=5, alpha=1.5, random_state=3)
    stages = list(model.fit(X, y).staged_predict(new))
    assert_array_equal(stages, [model.set_params(depth=i).fit(X, y).predict(new) for i in range(1, 6)])
    assert (stages[0] != stages[-1]).any()


@given(seeds, st.integers(2, 4))
def test_the_displacement_is_affine_with_rank_at_most_k(seed, classes):
    X, y = blobs(seed, d=7, classes=classes)
    model = R2Classifier(depth=2, scale=False, random_state=seed).fit(X, y)
    displacement = logit(list(model.staged_transform(X))[1]) - X
    affine = np.column_stack([X, np.ones(len(X))])
    assert_allclose(affine @ np.linalg.lstsq(affine, displacement)[0], displacement, atol=1e-8)
    assert 1 <= np.linalg.matrix_rank(displacement, tol=1e-6) <= classes


@given(seeds)
def test_hyperplanes_with_the_same_intersection_admit_the_same_displacement(seed):
    random = np.random.default_rng(seed)
    X, W, planes = random.normal(size=(20, 5)), random.normal(size=(3, 5)), random.normal(size=(3, 6))
    mixing = random.normal(size=(3, 3))  # Invertible combinations of hyperplanes meet where they do.

    def displaced(planes, W):
        signal = Signal(recipe_of(R2Classifier(scale=False)), X)
        classifier = Hyperplanes(planes[:, :-1], planes[:, -1])
        signal.leave(Layer(None, classifier, Draw(0, W[None], classifier)), classifier.decision_function(X))
        return signal.X

    assert_allclose(displaced(mixing @ planes, np.linalg.solve(mixing.T, W)), displaced(planes, W), atol=1e-8)
    assert not np.allclose(displaced(mixing @ planes, W), displaced(planes, W))


def test_huge_unscaled_columns_stay_finite():
    X, y, new = split()
    model = R2Classifier(depth=6, alpha=2, scale=False, fit_c=True, random_state=0).fit(X * [1e7, 1, 1, 1], y)
    assert np.isfinite(model.decision_function(new * 1e7)).all()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (R2Classifier(RidgeClassifier(), fit_c=True), "RidgeClassifier has none"),
        (R2Classifier(c_values=[]), "one or more positive numbers"),
        (R2Classifier(LinearSVM(-1)), "'C' parameter of LinearSVM"),
    ],
)
def test_bad_parameters_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*blobs())
