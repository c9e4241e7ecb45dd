"""The layers of the recursive model. The estimator and its sweep both build them here."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state

from arpm_bench.models import elm, linear_svm
from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.hyperplanes import Hyperplanes, winners
from arpm_bench.models.scaling import MinMax

SVM_C_VALUES = (math.exp(-2), 1.0, math.exp(4), math.exp(8))
ELM_C_VALUES = (1.0, 10.0, 100.0, 1000.0)

Fits = dict[tuple[Any, ...], dict[float | None, Any]]
"""Classifiers by C, under a key that stands for the layer's input."""


@dataclass(frozen=True)
class Recipe:
    """The parameters of `R2Classifier` that shape a layer."""

    estimator: Any
    alpha: float
    recurrent: bool
    scale: bool
    fit_c: bool
    c_values: Sequence[float] | None
    middle: str
    copies: int


@dataclass(frozen=True, eq=False)
class Draw:
    """The random part of layer i, counted from 1."""

    seed: int
    W: Floats
    """(i, K, d): the projection of each layer's outputs so far."""
    planes: Hyperplanes
    """Random unit hyperplanes, for middle="random"."""


@dataclass(frozen=True, eq=False)
class Layer:
    scaler: MinMax | None
    classifier: Any
    draw: Draw


def draw_layers(random_state: Any, depth: int, n_classes: int, d: int) -> list[Draw]:
    """Drawn layer by layer and whatever the recipe, so that a shallower model is a prefix of a deeper."""
    random = check_random_state(random_state)
    draws = []
    for i in range(1, depth + 1):
        seed = int(random.randint(2**31 - 1))
        W = random.standard_normal((i, n_classes, d))
        normals = random.standard_normal((1 if n_classes == 2 else n_classes, d))
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        draws.append(Draw(seed, W, Hyperplanes(normals, np.zeros(len(normals)))))
    return draws


class Signal:
    """Rows on their way through the layers."""

    def __init__(self, recipe: Recipe, X: Floats) -> None:
        self.recipe = recipe
        self.X = self.origin = np.tile(X, recipe.copies)
        self.outputs: list[Floats] = []

    def enter(self, scaler: MinMax | None) -> None:
        if scaler:
            self.X = scaler(self.X)
        if not self.outputs:
            self.origin = self.X

    def leave(self, layer: Layer, decision: Floats) -> None:
        """X(i+1) = sigmoid(X0 + alpha * sum_j Oj W(i,j)), over all layers so far or over the last."""
        if self.recipe.middle == "random":
            decision = layer.draw.planes.decision_function(self.X)
        output = np.column_stack([-decision, decision]) if decision.ndim == 1 else decision
        self.outputs.append(np.ones_like(output) if self.recipe.middle == "ones" else output)
        used = slice(None) if self.recipe.recurrent else slice(-1, None)
        X = np.hstack(self.outputs[used]) @ (
            -self.recipe.alpha * layer.draw.W[used].reshape(-1, self.X.shape[1])
        )
        X -= self.origin
        # In place, and clipped so that neither an overflow nor a slow subnormal number can arise.
        np.exp(np.clip(X, -40.0, 200.0, out=X), out=X)
        X += 1.0
        self.X = np.reciprocal(X, out=X)


def fit_layers(recipe: Recipe, draws: Sequence[Draw], X: Floats, y: Indices, fits: Fits) -> list[Layer]:
    """Fit one layer for each draw.

    `fits` may be shared by calls that differ only in alpha, recurrent, scale and fit_c: a layer whose
    input they have in common is then fitted once. Call it with fit_c first.
    """
    signal, layers = Signal(recipe, X), []
    history: tuple[Any, ...] = (recipe.scale,)
    wanted = _c_values(recipe)
    for i, draw in enumerate(draws):
        scaler = MinMax.of(signal.X) if recipe.scale else None
        signal.enter(scaler)
        if not all(C in fits.get(history, ()) for C in wanted):
            fits[history] = _fit_classifiers(recipe.estimator, draw.seed, signal.X, y, wanted)
        candidates = [fits[history][C] for C in wanted]
        decisions = [classifier.decision_function(signal.X) for classifier in candidates]
        best = int(np.argmax([np.count_nonzero(winners(d) == y) for d in decisions])) if recipe.fit_c else 0
        layers.append(Layer(scaler, candidates[best], draw))
        if i + 1 < len(draws):
            signal.leave(layers[-1], decisions[best])
            history += (recipe.alpha, recipe.recurrent and i > 0, recipe.middle == "fitted" and wanted[best])
    return layers


def apply_layers(recipe: Recipe, layers: Sequence[Layer], X: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each layer's input and its decision values."""
    signal = Signal(recipe, X)
    for layer in layers:
        signal.enter(layer.scaler)
        decision = layer.classifier.decision_function(signal.X)
        yield signal.X, decision
        if layer is not layers[-1]:
            signal.leave(layer, decision)


def _c_values(recipe: Recipe) -> Sequence[Any]:
    if not recipe.fit_c:
        return [getattr(recipe.estimator, "C", None)]
    if recipe.c_values is not None:
        return list(recipe.c_values)
    return ELM_C_VALUES if isinstance(recipe.estimator, elm.ELMClassifier) else SVM_C_VALUES


def _fit_classifiers(
    estimator: Any, seed: int, X: Floats, y: Indices, wanted: Sequence[Any]
) -> dict[Any, Any]:
    if type(estimator) is linear_svm.LinearSVM:
        # The estimator's own C goes first, so that its solution is the same with and without fit_c.
        order = sorted(wanted, key=lambda C: C != estimator.C)
        return dict(zip(order, linear_svm.solve_path(estimator, X, y, order), strict=True))
    if type(estimator) is elm.ELMClassifier and estimator.activation == "linear":
        hidden = elm.draw_hidden(estimator, X.shape[1], seed)
        return dict(zip(wanted, elm.solve_path(estimator, hidden, X, y, wanted), strict=True))
    seeds = {name: seed for name in estimator.get_params() if name.rpartition("__")[2] == "random_state"}
    return {
        C: clone(estimator).set_params(**seeds, **({} if C is None else {"C": C})).fit(X, y) for C in wanted
    }
