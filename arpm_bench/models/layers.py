"""The layers of the recursive model. The estimator and its sweep both build them here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from arpm_bench.models.arrays import Floats, Indices
from arpm_bench.models.hyperplanes import Hyperplanes
from arpm_bench.models.layer_kernels import count_right, extremes, rescale, squash
from arpm_bench.models.learners import default_c_values, learner_for
from arpm_bench.models.scaling import MinMax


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
    use_prev: bool = False

    @property
    def candidates(self) -> Sequence[Any]:
        """The values of C that a layer chooses from; None stands for a classifier that has no C."""
        if not self.fit_c:
            return [getattr(self.estimator, "C", None)]
        return default_c_values(self.estimator) if self.c_values is None else list(self.c_values)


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
    """A fitted layer: what scales its input, classifies it, and displaces it for the next."""

    scaler: MinMax | None
    classifier: Any
    draw: Draw


def draw_layers(random_state: Any, depth: int, n_classes: int, d: int) -> list[Draw]:
    """Draw the random part of each layer.

    It goes layer by layer and ignores the recipe, so that a shallower model is a prefix of a deeper.
    """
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
    """Rows on their way through the layers. They are held as columns (d, n), along which loops vectorise."""

    def __init__(self, recipe: Recipe, X: Floats) -> None:
        self.recipe = recipe
        self.columns = self.base = np.array(np.tile(X.T, (recipe.copies, 1)), order="C")
        self.outputs = np.empty((0, len(X)))

    def enter(self, scaler: MinMax | None) -> None:
        """Scale the layer's input, if it has a scaler."""
        if scaler:
            rescale(self.columns, scaler.factor, scaler.offset)
        if self.recipe.use_prev:
            self.base = self.columns

    def leave(self, draw: Draw, decision: Floats) -> None:
        """X(i+1) = sigmoid(X0 + alpha * sum_j Oj W(i,j)), over all layers so far or over the last.

        With use_prev, Xi stands in place of X0.
        """
        recipe = self.recipe
        W = draw.W if recipe.recurrent else draw.W[-1:]
        if recipe.middle == "ones":
            shift = np.empty_like(self.base)
            shift[:] = recipe.alpha * W.sum(axis=(0, 1))[:, None]
        else:
            output = decide(draw.planes, self.columns) if recipe.middle == "random" else decision
            self.outputs = np.concatenate([self.outputs, output]) if recipe.recurrent else output
            # Two classes have one decision value f, and O = (-f, +f).
            projections = W[:, 1] - W[:, 0] if len(output) == 1 else W.reshape(-1, len(self.base))
            shift = np.dot(recipe.alpha * projections.T, self.outputs)
        squash(shift.ravel(), self.base.ravel())
        self.columns = shift


def decide(classifier: Any, columns: Floats) -> Floats:
    """The decision values of columns (d, n): (K, n), or (1, n) for two classes."""
    if type(classifier) is Hyperplanes:
        values = np.dot(classifier.coef, columns)
        values += classifier.intercept[:, None]
        return values
    values = classifier.decision_function(np.array(columns.T, order="C"))
    return np.array(np.transpose(values), dtype=np.float64, order="C", ndmin=2)


class Trainer:
    """Fits stacks of layers on one training set. A layer that several stacks have in common is fitted once.

    Their recipes may differ in alpha, recurrent, scale, use_prev and fit_c. Those with fit_c should go
    first, because they fit what the others need too.
    """

    def __init__(self, estimator: Any, X: Floats, y: Indices) -> None:
        self.X = X
        self.y = y
        self.learner = learner_for(estimator, y)
        self.fits: dict[tuple[Any, ...], dict[Any, Any]] = {}
        """Classifiers by C, under a key that stands for the layer's input."""

    def fit(self, recipe: Recipe, draws: Sequence[Draw]) -> list[Layer]:
        """Fit one layer for each draw."""
        signal = Signal(recipe, self.X)
        layers = []
        history: tuple[Any, ...] = (recipe.scale,)
        for i, draw in enumerate(draws):
            scaler = MinMax.between(*extremes(signal.columns)) if recipe.scale else None
            signal.enter(scaler)
            known = self.fits.setdefault(history, {})
            C, decision = self._choose(recipe.candidates, known, signal.columns, draw.seed)
            layers.append(Layer(scaler, known[C], draw))
            if i + 1 < len(draws):
                signal.leave(draw, decision)
                # Neither switch matters on leaving the first layer, nor C if the outputs are not used.
                switches = (recipe.recurrent, recipe.use_prev) if i > 0 else None
                history += (recipe.alpha, switches, C if recipe.middle == "fitted" else None)
        return layers

    def _choose(
        self, candidates: Sequence[Any], known: dict[Any, Any], columns: Floats, seed: int
    ) -> tuple[Any, Floats]:
        """The first C with the best training accuracy, and its decision values. New fits go into known."""
        fits = self.learner.fit(columns, seed, candidates)
        best = None
        most = -1
        for C in candidates:
            while C not in known:
                known.setdefault(*next(fits))
            decision = decide(known[C], columns)
            right = count_right(decision, self.y)
            if right > most:
                best = (C, decision)
                most = right
            if right == len(self.y):  # No later candidate can win.
                break
        assert best is not None
        return best


def apply_layers(recipe: Recipe, layers: Sequence[Layer], X: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each layer's input (n, d) and its decision values, (n, K) or (n,) for two classes."""
    signal = Signal(recipe, X)
    for layer in layers:
        signal.enter(layer.scaler)
        decision = decide(layer.classifier, signal.columns)
        yield signal.columns.T, decision[0] if len(decision) == 1 else decision.T
        if layer is not layers[-1]:
            signal.leave(layer.draw, decision)
