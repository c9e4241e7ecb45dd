"""The metrics, each with all that the rest of the package may know about it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from arpm_bench import scoring
from arpm_bench.errors import InputError
from arpm_bench.scoring import Floats, Scorer
from arpm_bench.user_code.live import LiveObject
from arpm_bench.user_code.metric_function import MetricFunction
from arpm_bench.user_code.modules import UserCode

TaskType = Literal["classification", "regression"]
Kind = Literal["binary", "multiclass", "regression"]
Needs = Literal["labels", "scores", "probabilities", "values"]
"""What a model gives for a row: a class index, a number for each class (two kinds), or a number."""
Output = Needs | Literal["probabilities or scores"]
"""What a model is asked for. Scores are those of `decision_function`, or else probabilities."""


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    """As a sentence has it."""
    scorer: Scorer | MetricFunction | None = field(compare=False)
    """None for a metric of one's own that was read from a results folder."""
    task: TaskType = "classification"
    needs: Needs = "labels"
    higher_is_better: bool = True
    percent: bool = True
    """Whether figures are shown and stored as 100 times the score."""
    bounds: tuple[float, float] = (0, 100)
    """Of a figure."""
    row_term: Callable[[Any, Any], NDArray[Any]] | None = None
    """What the metric averages over rows, if it is such a mean. Only then can one row be scored."""
    binomial: bool = False
    """Whether it is the share of the rows with some outcome, so that their number gives its error."""
    of_one_class: bool = False
    """Whether it looks at the positive class alone, and has no meaning without one."""
    row_spread: float = 1
    """How much single rows typically vary: a multiple of the binomial spread if the metric is in percent,
    else of the figure's distance from a perfect one. The default tolerance starts from it."""
    least_tolerance: float = 1
    """The floor of the default tolerance. It is 0 for a figure in the target's unit, which may be any."""
    prefers_probabilities: tuple[Kind, ...] = field(default=(), compare=False)
    """Where its scores are probabilities, even from a model that has a `decision_function`."""

    @property
    def own(self) -> bool:
        """Whether it is a user's, and not one of ours."""
        return self.name not in METRICS

    @property
    def has_default_tolerance(self) -> bool:
        """Whether we know how much its figures vary by chance. If not, the user must give a tolerance."""
        return not self.own

    @property
    def takes_weights(self) -> bool:
        return not isinstance(self.scorer, MetricFunction) or self.scorer.takes_weights

    def fits(self, kind: Kind) -> bool:
        """Whether it is a metric for the task of such a data set."""
        return (self.task == "regression") == (kind == "regression")

    def output(self, kind: Kind) -> Output:
        """Say what a model is asked for on such a data set."""
        return "probabilities or scores" if kind in self.prefers_probabilities else self.needs

    @property
    def scale(self) -> int:
        return 100 if self.percent else 1

    @property
    def sign(self) -> int:
        """Multiplying by this makes the better figure the higher one."""
        return 1 if self.higher_is_better else -1

    @property
    def better(self) -> str:
        return "higher" if self.higher_is_better else "lower"

    @property
    def worse(self) -> str:
        return "lower" if self.higher_is_better else "higher"

    @property
    def perfect(self) -> float | None:
        """The best figure that there can be. A metric of one's own need not state one."""
        best = self.bounds[self.higher_is_better]
        return best if math.isfinite(best) else None

    def error(self, figure: Any) -> Any:
        """Give the distance of a figure, or an array of them, from the perfect one. NaN if there is none."""
        return abs(figure - (math.nan if self.perfect is None else self.perfect))

    @property
    def unit(self) -> str:
        return "%" if self.percent else ""

    def decimals(self, size: float) -> int:
        """How many to show of figures of about this size: one in percent, else three significant digits."""
        if self.percent:
            return 1
        if not size or not math.isfinite(size):
            return 3
        return max(0, 2 - math.floor(math.log10(abs(size))))

    def format(self, figure: float, like: float | None = None, extra: int = 0) -> str:
        """Write a figure with the decimals that suit `like`, by default itself, and `extra` more."""
        return f"{figure:.{self.decimals(figure if like is None else like) + extra}f}"

    def require_classes(self, dataset: str, n_classes: int, positive: int | None) -> None:
        """Refuse to guess which of several classes is meant, or how a paper averaged over them."""
        if self.of_one_class and positive is None and n_classes > 2:
            raise InputError(
                f"{dataset}: {self.name} is of one class, and there are {n_classes}. Name it with `positive` "
                "on the data set, or average over the classes with f1_macro or balanced_accuracy."
            )

    def score(
        self,
        y: NDArray[Any],
        predictions: NDArray[Any],
        positive: int | None,
        counts: Floats | None = None,
        *,
        weights: Floats | None = None,
        labels: NDArray[Any] | None = None,
    ) -> Floats:
        """Score each grid point, as scikit-learn does: (points,), or (samples, points) with `counts`.

        `counts` (samples, rows) says how often each row is in each bootstrap sample, and `weights` (rows,)
        how much it weighs. `labels` (K,) are the data's own, in which a user's function gets the classes.
        """
        if self.scorer is None:
            raise InputError(f"{self.name} was read from a results folder without its code. Run its config.")
        samples = np.ones((1, len(y))) if counts is None else counts
        if isinstance(self.scorer, MetricFunction):
            scores = self.scorer.score(y, predictions, positive, samples, weights, labels)
        else:
            scores = self.scorer(y, predictions, samples if weights is None else samples * weights, positive)
        scores[:, scoring.failed_points(predictions)] = math.nan
        return scores[0] if counts is None else scores

    def described(self) -> dict[str, Any]:
        """Give, as plain JSON, all that `from_description` needs."""
        return {"name": self.name, "needs": self.needs, "better": self.better, "perfect": self.perfect}

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Travel to a worker by name, if it is one of ours."""
        return super().__reduce_ex__(protocol) if self.own else (_named, (self.name,))


def _named(name: str) -> Metric:
    return METRICS[name]


def _loss(name: str, title: str, scorer: Scorer, **fields: Any) -> Metric:
    """Make a metric that is shown as it is, and is best at 0."""
    defaults: dict[str, Any] = {"bounds": (0, math.inf), "least_tolerance": 0}
    return Metric(name, title, scorer, higher_is_better=False, percent=False, **defaults | fields)


def _mean_loss(name: str, title: str, row_term: Callable[[Any, Any], NDArray[Any]], **fields: Any) -> Metric:
    return _loss(name, title, scoring.mean_of(row_term), row_term=row_term, **fields)


_REGRESSION: dict[str, Any] = {"task": "regression", "needs": "values"}

_ALL = (
    Metric("accuracy", "accuracy", scoring.mean_of(scoring.hits), row_term=scoring.hits, binomial=True),
    Metric("balanced_accuracy", "balanced accuracy", scoring.balanced_accuracy),
    Metric("f1_macro", "macro F1", scoring.f1_macro),
    Metric("mcc", "MCC", scoring.mcc, bounds=(-100, 100)),
    Metric("kappa", "Cohen's kappa", scoring.kappa, bounds=(-100, 100)),
    Metric(
        "roc_auc",
        "ROC AUC",
        scoring.against_the_rest(scoring.area_under_roc),
        needs="scores",
        prefers_probabilities=("multiclass",),
    ),
    Metric(
        "average_precision",
        "average precision",
        scoring.against_the_rest(scoring.area_under_precision),
        needs="scores",
    ),
    Metric(
        "error",
        "error rate",
        scoring.mean_of(scoring.misses),
        higher_is_better=False,
        row_term=scoring.misses,
        binomial=True,
    ),
    Metric("f1", "F1", scoring.f1, of_one_class=True, row_spread=1.5),
    Metric("precision", "precision", scoring.precision, of_one_class=True, row_spread=1.5),
    Metric("recall", "recall", scoring.recall, of_one_class=True, row_spread=1.75),
    _mean_loss(
        "log_loss", "log loss", scoring.surprises, needs="probabilities", row_spread=4, least_tolerance=0.01
    ),
    _mean_loss(
        "brier",
        "Brier score",
        scoring.brier_terms,
        needs="probabilities",
        bounds=(0, 2),
        row_spread=1.5,
        least_tolerance=0.005,
    ),
    # Normal errors give a row spread of 0.71, 1.41 and 0.76. Real ones have longer tails.
    _loss("rmse", "RMSE", scoring.rmse, **_REGRESSION),
    _mean_loss("mse", "MSE", scoring.squared_errors, row_spread=2, **_REGRESSION),
    _mean_loss("mae", "MAE", scoring.absolute_errors, **_REGRESSION),
    Metric(
        "r2",
        "R²",
        scoring.r2,
        percent=False,
        bounds=(-math.inf, 1),
        row_spread=2,
        least_tolerance=0.005,
        **_REGRESSION,
    ),
)
METRICS = {metric.name: metric for metric in _ALL}
DEFAULT_METRICS: dict[TaskType, Metric] = {
    "classification": METRICS["accuracy"],
    "regression": METRICS["rmse"],
}
MIXED_METRICS: dict[Kind, Metric] = {
    "binary": METRICS["roc_auc"],
    "multiclass": METRICS["log_loss"],
    "regression": METRICS["rmse"],
}
"""The defaults under `task: mixed`."""

if TYPE_CHECKING:
    MetricName = str
else:
    MetricName = Literal[tuple(METRICS)]


def from_description(description: Mapping[str, Any] | str) -> Metric:
    """Make a metric from its name or from `Metric.described`. One's own then lacks its code."""
    if isinstance(description, str):
        return METRICS[description]
    name = description["name"]
    needs = description["needs"]
    perfect = description["perfect"]
    if name in METRICS:
        return METRICS[name]
    higher = description["better"] == "higher"
    bounds = (-math.inf, math.inf)
    if perfect is not None:
        bounds = (-math.inf, perfect) if higher else (perfect, math.inf)
    task: TaskType = "regression" if needs == "values" else "classification"
    return Metric(name, name, None, task, needs, higher, percent=False, bounds=bounds, least_tolerance=0)


def own_metric(
    function: Any,
    *,
    name: str | None = None,
    needs: str | None = None,
    better: str | None = None,
    perfect: float | None = None,
    params: Mapping[str, Any] | None = None,
    task: TaskType | None = None,
    code: UserCode | None = None,
) -> Metric:
    """Make a metric of a user's function, or refuse it with the reason.

    Parameters
    ----------
    function : str, callable or LiveObject
        A function of the truth and the output, a scikit-learn scorer, or the import path of either.
    name : str, optional
        By default the function's.
    needs : {"labels", "scores", "probabilities", "values"}, optional
        A scorer says it itself. Otherwise it is what `predict` gives under `task`.
    better : {"higher", "lower"}, optional
        Only a scorer may leave it out.
    perfect : float, optional
        The best figure that there can be.
    params : mapping, optional
        Further keyword arguments of the function.
    task : {"classification", "regression"}, optional
        That of the data sets which it will score, if they have only one.
    code : UserCode, optional
        The files beside the config, from which the path may import.

    Examples
    --------
    >>> own_metric("sklearn.metrics.max_error", needs="values", better="lower", perfect=0).error(2.5)
    2.5
    """
    reference = function if isinstance(function, str | LiveObject) else LiveObject(function)
    own = MetricFunction("", reference, params or {}, code or UserCode())
    own.require_two_arguments()
    own = replace(own, name=_own_name(own, name))
    better = _agreed(own, "better", better, own.better)
    needs = _agreed(own, "needs", needs, own.needs)
    if needs is None and task is not None:
        needs = DEFAULT_METRICS[task].needs
    if better not in ("higher", "lower"):
        raise InputError(f"the metric {own.name} must say which figures are `better`: higher or lower.")
    if needs not in get_args(Needs):
        raise InputError(f"the metric {own.name} must say what it `needs`: {', '.join(get_args(Needs))}.")
    if perfect is not None and not math.isfinite(perfect):
        raise InputError(f"the metric {own.name} has `perfect: {perfect}`. Give a finite number, or none.")
    metric = from_description({"name": own.name, "needs": needs, "better": better, "perfect": perfect})
    if own.methods == ("predict_proba", "decision_function"):
        metric = replace(metric, prefers_probabilities=("binary", "multiclass"))
    return replace(metric, scorer=own)


def _own_name(own: MetricFunction, name: str | None) -> str:
    """Check a name, or take the function's. A name means one metric, so none of ours can be reused."""
    if name in METRICS:
        raise InputError(f'"{name}" is the name of a built-in metric. Give yours another `name`.')
    name = name or getattr(own.function.func, "__name__", "<lambda>")
    if name == "<lambda>":
        raise InputError(f'{own.reference} has no name. Write the metric as {{"object": ..., "name": ...}}.')
    return f"own_{name}" if name in METRICS else name


def _agreed(own: MetricFunction, key: str, given: str | None, of_scorer: str | None) -> str | None:
    """Take what the user or the scorer says, and refuse the two if they differ."""
    if given and of_scorer and given != of_scorer:
        raise InputError(
            f"the metric {own.name} has `{key}: {given}`, but its scorer says {of_scorer}. Remove it."
        )
    return given or of_scorer
