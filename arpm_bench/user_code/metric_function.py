"""The function behind a metric of one's own, called as a scikit-learn scorer would call it."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpm_bench.errors import InputError
from arpm_bench.scoring import Floats, failed_points
from arpm_bench.user_code.live import LiveObject
from arpm_bench.user_code.modules import UserCode, describe_error, importable
from arpm_bench.user_code.objects import find_object, resolve


class MetricError(InputError):
    """A user's function could not score the predictions."""


@dataclass(frozen=True, eq=False)
class MetricFunction:
    """A function of the truth and a model's output, or a scorer that holds one. It can go to a worker."""

    name: str
    """Of the metric."""
    reference: str | LiveObject
    params: Mapping[str, Any] = field(default_factory=dict)
    """Further keyword arguments, as a config writes them."""
    code: UserCode = field(default_factory=UserCode)
    """The files beside the config."""

    @cached_property
    def given(self) -> Any:
        """The function or the scorer."""
        if isinstance(self.reference, LiveObject):
            return self.reference.value
        with self._importable():
            return find_object(self.reference)

    @property
    def is_scorer(self) -> bool:
        """Whether it comes from scikit-learn's `make_scorer` or `get_scorer`."""
        return hasattr(self.given, "_score_func")

    @cached_property
    def function(self) -> "partial[Any]":
        """The function, with its keyword arguments."""
        with self._importable():
            params = resolve(self.params)
        if self.is_scorer:
            return partial(self.given._score_func, **self.given._kwargs | params)
        return partial(self.given, **params)

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @property
    def takes_weights(self) -> bool:
        return "sample_weight" in self.signature.parameters

    @property
    def better(self) -> str | None:
        """Which figures a scorer calls better. A plain function does not say."""
        if not self.is_scorer:
            return None
        return "higher" if self.given._sign > 0 else "lower"

    @property
    def methods(self) -> tuple[str, ...]:
        """The methods of a model that a scorer tries in turn."""
        asked = self.given._response_method if self.is_scorer else ()
        return (asked,) if isinstance(asked, str) else tuple(asked)

    @property
    def needs(self) -> str | None:
        """What a scorer needs, unless that is what `predict` gives, which depends on the task."""
        if self.methods in ((), ("predict",)):
            return None
        if not set(self.methods) <= {"decision_function", "predict_proba"}:
            raise InputError(
                f"the metric {self.name} asks a model for {' or '.join(self.methods)}. Make its scorer with "
                "predict alone, or with predict_proba, decision_function or both."
            )
        return "probabilities" if self.methods == ("predict_proba",) else "scores"

    def require_two_arguments(self) -> None:
        """Refuse what cannot be imported, sent to a worker, or called with the truth and the output."""
        try:
            given = self.given
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.reference}: {describe_error(error, self.code).rstrip('.')}.") from None
        if isinstance(self.reference, LiveObject):
            self.reference.require_sendable()
        advice = "A metric is a function of the truth and the output, or a scorer from make_scorer."
        if not callable(given) or isinstance(given, type):
            raise InputError(f"{self.reference} is not a function. {advice}")
        try:
            self.signature.bind("truth", "output")
        except (TypeError, ValueError) as error:
            raise InputError(
                f"{self.reference} cannot be called with two arrays: {error}. {advice}"
            ) from None

    def score(
        self,
        y: NDArray[Any],
        predictions: NDArray[Any],
        positive: int | None,
        counts: Floats,
        weights: Floats | None,
        labels: NDArray[Any] | None,
    ) -> Floats:
        """Score (samples, points), with the arguments of `Metric.score`.

        A call that fails gives NaN and a warning, as in a search of scikit-learn's. If all fail, that is an
        error.
        """
        function, truth, outputs = self._in_own_labels(y, predictions, positive, labels)
        scores = np.full((len(counts), len(predictions)), np.nan)
        usable = np.flatnonzero(~failed_points(predictions))
        causes = []
        with self._importable():
            for sample, count in enumerate(counts):
                rows = np.repeat(np.arange(len(y)), count.astype(int))
                for point in usable:
                    weighted = {} if weights is None else {"sample_weight": weights[rows]}
                    try:
                        scores[sample, point] = function(truth[rows], outputs[point][rows], **weighted)
                    except Exception as error:
                        causes.append(f"the metric {self.name} failed: {describe_error(error, self.code)}")
        if causes and len(causes) == len(counts) * len(usable):
            raise MetricError(causes[0])
        for cause in dict.fromkeys(causes):
            warnings.warn(cause, stacklevel=2)
        return np.where(np.isfinite(scores), scores, np.nan)

    def _in_own_labels(
        self, y: NDArray[Any], predictions: NDArray[Any], positive: int | None, labels: NDArray[Any] | None
    ) -> tuple[Callable[..., float], NDArray[Any], NDArray[Any]]:
        """Turn class indices into the data's labels. Of two columns of scores, keep the positive class's."""
        if labels is None:
            return self.function, y, predictions
        function, order = self.function, np.argsort(labels)
        column = order[-1]
        of_all_classes = predictions.ndim == 2 and function.keywords.get("average", "binary") != "binary"
        if len(labels) == 2 and "pos_label" in self.signature.parameters and not of_all_classes:
            column = self._positive_class(labels.tolist(), positive, column)
            function = partial(function, pos_label=labels.tolist()[column])
        if predictions.ndim == 2:
            return function, labels[y], labels[predictions]
        return function, labels[y], predictions[:, :, column if len(labels) == 2 else order]

    def _positive_class(self, labels: list[Any], positive: int | None, last: int) -> int:
        """Take the `pos_label` that was given, else the data set's, else the default or the last class."""
        stated = self.function.keywords.get("pos_label")
        if stated is not None and stated not in labels:
            raise MetricError(
                f"the metric {self.name} has pos_label {stated!r}, but the classes are {labels}"
            )
        if stated is None and positive is not None:
            return positive
        label = self.signature.parameters["pos_label"].default
        return labels.index(label) if label in labels else last

    def _importable(self) -> AbstractContextManager[None]:
        return importable(self.code) if self.code.files else nullcontext()

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel without what was imported here, which a worker imports for itself."""
        return MetricFunction, (self.name, self.reference, self.params, self.code)
