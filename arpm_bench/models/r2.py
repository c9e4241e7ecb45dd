"""The recursive model R²M (Vinyals et al. 2012), as Jastrzębski and Sieradzki (2016) study it."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions

from arpm_bench.models.arrays import Floats, new_rows, training_set
from arpm_bench.models.elm import ELMClassifier
from arpm_bench.models.hyperplanes import winners
from arpm_bench.models.layers import Recipe, Trainer, apply_layers, draw_layers
from arpm_bench.models.linear_svm import LinearSVM


class R2Classifier(ClassifierMixin, BaseEstimator):
    """A stack of classifiers, each of which displaces the input by random projections of its outputs.

    X(i+1) = sigmoid(X0 + alpha * sum_j Oj W(i,j)), where Oj holds layer j's K decision values.

    Parameters
    ----------
    estimator : classifier with `decision_function`, default=None
        The classifier of each layer; `LinearSVM()` if None. Each layer seeds its own copy.
    depth : int, default=3
        Layers. The last one predicts.
    alpha : float, default=0.1
        Size of the displacement.
    recurrent : bool, default=True
        Sum over all earlier layers, or take the last only.
    scale : bool, default=True
        Scale to [-1, 1] on the input and after every layer.
    fit_c : bool, default=False
        Give each layer the C with the best training accuracy; ties go to the first.
    c_values : sequence of float, default=None
        Candidates for `fit_c`. If None: 1, 10, 100 and 1000 for an ELM, else e^-2, 1, e^4 and e^8.
    middle : {"fitted", "ones", "random"}, default="fitted"
        What displaces the input: the classifiers' outputs, all ones, or random unit hyperplanes.
    copies : int, default=1
        Copies of the columns, side by side.
    random_state : int, RandomState or None, default=None
        With one seed, a shallower model is a prefix of a deeper one.
    use_prev : bool, default=False
        Displace the layer's own input Xi, not X0. The authors' code has this switch; their paper does not.

    Attributes
    ----------
    layers_ : list of Layer

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from arpm_bench import R2Classifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = R2Classifier(depth=5, random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 61, 121]])
    array([0, 1, 2])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "estimator": [HasMethods(["fit", "decision_function"]), None],
        "depth": [Interval(Integral, 1, None, closed="left")],
        "alpha": [Interval(Real, 0, None, closed="left")],
        "recurrent": ["boolean"],
        "scale": ["boolean"],
        "fit_c": ["boolean"],
        "c_values": ["array-like", None],
        "middle": [StrOptions({"fitted", "ones", "random"})],
        "copies": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
        "use_prev": ["boolean"],
    }
    use_prev = False  # For pickles that lack it.

    def __init__(
        self,
        estimator: Any = None,
        *,
        depth: int = 3,
        alpha: float = 0.1,
        recurrent: bool = True,
        scale: bool = True,
        fit_c: bool = False,
        c_values: Sequence[float] | None = None,
        middle: str = "fitted",
        copies: int = 1,
        random_state: Any = None,
        use_prev: bool = False,
    ) -> None:
        self.estimator = estimator
        self.depth = depth
        self.alpha = alpha
        self.recurrent = recurrent
        self.scale = scale
        self.fit_c = fit_c
        self.c_values = c_values
        self.middle = middle
        self.copies = copies
        self.random_state = random_state
        self.use_prev = use_prev

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.recipe_ = recipe_of(self)
        rows, codes = training_set(self, X, y)
        draws = draw_layers(self.random_state, self.depth, len(self.classes_), rows.shape[1] * self.copies)
        self.layers_ = Trainer(self.recipe_.estimator, rows, codes).fit(self.recipe_, draws)
        return self

    def staged_transform(self, X: ArrayLike) -> Iterator[Floats]:
        """The input of each layer, (n, d * copies)."""
        return (layer_input.copy() for layer_input, _ in self._stages(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[NDArray[Any]]:
        """The predictions at depth 1, 2, ... `depth`."""
        return (self.classes_[winners(decision)] for _, decision in self._stages(X))

    def decision_function(self, X: ArrayLike) -> Floats:
        return deque(self._stages(X), maxlen=1)[0][1]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = winners(self.decision_function(X))
        return self.classes_[chosen]

    def _stages(self, X: ArrayLike) -> Iterator[tuple[Floats, Floats]]:
        rows = new_rows(self, X)
        return apply_layers(self.recipe_, self.layers_, rows)


def recipe_of(model: R2Classifier) -> Recipe:
    """Validate the parameters, and gather those that shape a layer."""
    model._validate_params()
    layer = LinearSVM() if model.estimator is None else model.estimator
    if isinstance(layer, LinearSVM | ELMClassifier):  # Their solvers are called without `fit`.
        layer._validate_params()
    if model.fit_c and not hasattr(layer, "C"):
        raise ValueError(f"fit_c needs a layer with the parameter C, and {type(layer).__name__} has none.")
    if model.c_values is not None and not min(model.c_values, default=0) > 0:
        raise ValueError(f"c_values must be one or more positive numbers, not {model.c_values}.")
    shaping = {field.name: getattr(model, field.name) for field in fields(Recipe)}
    return Recipe(**shaping | {"estimator": layer})
