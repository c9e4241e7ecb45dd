"""What the user brings to a task: the estimator, its parameters, and any own metric that tunes it."""

from dataclasses import dataclass, replace

from arpm_bench.method import Method
from arpm_bench.metrics import Metric
from arpm_bench.user_code.live import LiveObject
from arpm_bench.user_code.metric_function import MetricFunction
from arpm_bench.user_code.modules import UserCode
from arpm_bench.user_code.objects import references_in

_STOCK = frozenset({"arpm_bench", "sklearn", "builtins", "copyreg"})


@dataclass(frozen=True)
class UserParts:
    paths: tuple[str, ...]
    live: tuple[LiveObject, ...]
    codes: tuple[UserCode, ...]
    """The files beside configs that the paths may lead to."""

    @classmethod
    def of(cls, method: Method, tuned_by: Metric | None) -> "UserParts":
        references: list[str | LiveObject] = [*method.paths(), *method.live_objects()]
        codes = [method.code]
        if tuned_by and isinstance(tuned_by.scorer, MetricFunction):
            references += [tuned_by.scorer.reference, *references_in(tuned_by.scorer.params)]
            codes.append(tuned_by.scorer.code)
        return cls(
            tuple(one for one in references if isinstance(one, str)),
            tuple(one for one in references if isinstance(one, LiveObject)),
            tuple(code for code in codes if code.files),
        )

    def with_live(self, other: LiveObject | None) -> "UserParts":
        return self if other is None else replace(self, live=(*self.live, other))

    @property
    def live_modules(self) -> frozenset[str]:
        return frozenset().union(*(one.fingerprint.modules for one in self.live))

    @property
    def packages(self) -> set[str]:
        """The top-level modules that they name."""
        return {name.partition(".")[0] for name in (*self.paths, *self.live_modules)}

    @property
    def sent(self) -> set[str]:
        """The classes and functions that travel with their code."""
        return {name for one in self.live for name in one.fingerprint.sent}

    @property
    def stock(self) -> bool:
        """Whether all is scikit-learn's or ours, which reads nothing but its data."""
        return self.packages <= _STOCK and not self.sent

    @property
    def doubt(self) -> str:
        """Why results must not be cached, if they must not."""
        return next(filter(None, (one.fingerprint.doubt for one in self.live)), "")
