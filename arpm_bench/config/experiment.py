"""A config as it was loaded."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from arpm_bench.config.flags import Flags
from arpm_bench.config.method_checks import require_suitable
from arpm_bench.config.schema import Config, DatasetEntry, MethodEntry, task_for
from arpm_bench.errors import InputError
from arpm_bench.method import Method
from arpm_bench.metrics import METRICS, Kind, Metric, TaskType
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.user_code.modules import UserCode, importable


@dataclass(frozen=True)
class Column:
    """A method on every data set."""

    method: Method
    per_dataset: Mapping[str, Method] = field(default_factory=dict)
    per_task: Mapping[TaskType, "Column"] = field(default_factory=dict)
    """In a mixed study, the column on the data sets of each task."""
    entries: Mapping[Method, MethodEntry] = field(default_factory=dict)
    """The entry behind each of its methods, with every override laid over it."""
    origin: str = "config"
    """The file and line of the entry."""

    def on(self, dataset: str, kind: Kind | None = None) -> Method:
        """Return the method as it runs on one data set. Only a mixed study needs the set's kind."""
        column = self.per_task.get(task_for(kind), self) if kind else self
        return column.per_dataset.get(dataset, column.method)


@dataclass(frozen=True)
class Inherited:
    """The names in a config that another one extends."""

    datasets: frozenset[str] = frozenset()
    methods: frozenset[str] = frozenset()
    metrics: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Experiment:
    """A config with all that it refers to.

    In `config`, `extends` is merged, suites are expanded (in claims too), every data set has its name,
    every metric is a name, standard methods are written out, and flags have narrowed the data sets and
    methods. Claims, deviations and `figures` are kept whole, so they may name cells that this run leaves out.
    """

    name: str
    """The config's name, such as table2 or grid-r2svm."""
    config_name: str
    """The config as a command would name it; never a path of this machine."""
    folder: Path
    config: Config
    declared_datasets: tuple[str, ...]
    """The config's data sets before any flag replaced them."""
    figures: Mapping[tuple[str, str], PublishedFigure] = field(default_factory=dict)
    """Published cells, by data set and method."""
    flags: tuple[str, ...] = ()
    """The command-line words that narrowed or altered the run, such as ("--dataset", "wine")."""
    protocol_changes: tuple[str, ...] = ()
    """How flags, or a config that extends the paper's, changed the protocol: "repeats 1, not 10", say."""
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The methods that can run."""
    readings: Mapping[str, Mapping[str, Column]] = field(default_factory=dict)
    """By method and then by name, the column as each of its readings has it, but for the costly ones."""
    resolve_costly: Mapping[tuple[str, str], Callable[[], Column]] = field(default_factory=dict)
    """By method and name. Most runs skip these readings, and so need not import or check them."""
    unavailable: Mapping[str, str] = field(default_factory=dict)
    """Why each of the optional methods that cannot run is left out."""
    code: tuple[UserCode, ...] = ()
    """The files beside the configs that splitters and generators come from."""
    declared_methods: tuple[str, ...] = ()
    """The config's methods before any flag narrowed them."""
    selection: Flags = field(default_factory=Flags)
    """The flags as they were given, with --quick turned into data sets and methods."""
    own_metrics: Mapping[str, Metric] = field(default_factory=dict)
    """The user's metrics, by name."""
    rivals: tuple[str, ...] = ()
    """Under `published.rivals`, the published columns that this run does not measure."""
    table_datasets: int = 0
    """The data sets that the published table has, with any that the config does not run."""
    unread: tuple[str, ...] = ()
    """A sentence for each published row that names one of the config's data sets, and gave no figures."""
    set_aside: Mapping[str, int] = field(default_factory=dict)
    """How many of the table's figures each key under `published` keeps out of `figures`."""
    files: tuple[Path, ...] = ()
    """What was read to load it: the configs from the first to the last, and then the published table."""
    ancestors: Mapping[tuple[str, str | None], Inherited] = field(default_factory=dict)
    """The configs that this one extends, each by its name and its own `extends`."""

    def inherited_from(self, name: str, extends: str | None) -> Inherited:
        """Return the names in the config that a manifest describes: none, unless this one extends that."""
        described = _identity(name, extends)
        if described == _identity(self.name, self.config.extends):  # It may be this config, earlier.
            return Inherited()
        by_identity = {_identity(*key): names for key, names in self.ancestors.items()}
        return by_identity.get(described, Inherited())

    def reading(self, method: str, name: str) -> Column:
        """Return a column as one of the method's own readings has it."""
        return self.readings[method].get(name) or self.resolve_costly[method, name]()

    def code_importable(self) -> ExitStack:
        """Make the files importable from which the splitters and generators come, for a `with` block."""
        stack = ExitStack()
        for code in self.code:
            stack.enter_context(importable(code))
        return stack

    def has_curves(self, method: str) -> bool:
        """Whether a method's every grid point is also scored on the test rows."""
        curves = self.config.curves
        return curves if isinstance(curves, bool) else method in curves

    def source(self, dataset: str) -> DatasetEntry:
        """Return the entry of one of the run's data sets."""
        return {source.name: source for source in self.config.datasets}[dataset]

    @property
    def metrics(self) -> dict[str, Metric]:
        """Every metric that the run may use, by name."""
        config = self.config
        main = [name for source in config.datasets for name in config.metrics_of(source).values()]
        return {name: self._metric(name) for name in (*main, *map(str, config.also))}

    def metric_for(self, dataset: str, kind: Kind | None = None) -> Metric:
        """Return a data set's metric. `kind` may be left out for a set that could not be read."""
        source = self.source(dataset)
        usual = self.config.metric_of_kind(kind or self.config.kinds_of(source)[0])
        metric = self._metric(str(source.metric or usual))
        if kind and not metric.fits(kind):
            raise InputError(
                f"{dataset}: its target is for {task_for(kind)}, and {metric.name} is for {metric.task}. "
                f"Give the data set another `metric`, or `task: {metric.task}`."
            )
        return metric

    def also_for(self, dataset: str, kind: Kind | None = None) -> list[Metric]:
        """List the further metrics that fit a data set."""
        source, main = self.source(dataset), self.metric_for(dataset, kind)
        further = [self._metric(str(name)) for name in self.config.also]
        if self.config.task == "mixed" and kind == "multiclass" and source.positive is None:
            further = [metric for metric in further if not metric.of_one_class]
        return [metric for metric in further if metric.task == main.task and metric.name != main.name]

    def methods_on(self, dataset: str, kind: Kind | None = None) -> dict[str, Method]:
        """Return the methods as they run on one data set, and refuse one that does not suit its kind."""
        methods = {name: column.on(dataset, kind) for name, column in self.columns.items()}
        # With one metric for all data sets, loading has checked this.
        if kind and not self.config.only_metric:
            for name, method in methods.items():
                self._require_suitable(name, method, dataset, kind)
        return methods

    def _require_suitable(self, name: str, method: Method, dataset: str, kind: Kind) -> None:
        metrics = [self.metric_for(dataset, kind), *self.also_for(dataset, kind)]
        advice = f", under `per_task: {{{task_for(kind)}: {{estimator: ...}}}}`"
        try:
            require_suitable(method, metrics, advice if self.config.task == "mixed" else "")
        except InputError as error:
            raise InputError(f'{self.columns[name].origin}: method "{name}" on {dataset}: {error}') from None

    def _metric(self, name: str) -> Metric:
        return self.own_metrics.get(name) or METRICS[name]


def _identity(name: str, extends: str | None) -> tuple[str, str]:
    """Tell configs apart by their names and those of their bases. A stored config has other folders."""
    return name, PurePath(extends or "").stem
