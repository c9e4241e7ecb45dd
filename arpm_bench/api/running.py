"""Running, checking and explaining an experiment. The commands call these, and so does Python."""

import logging
import math
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.analysis.gate import Judgement, judge, require_comparable
from arpm_bench.analysis.tabulation import tabulate
from arpm_bench.config.flags import Flags, Words
from arpm_bench.config.loading import ConfigLike, load_experiment
from arpm_bench.engine.fingerprints import hardware, libraries, task_code
from arpm_bench.engine.job import Job
from arpm_bench.engine.measuring import measure_plan
from arpm_bench.engine.plan import Plan, make_plan
from arpm_bench.engine.progress import Watcher
from arpm_bench.engine.runner import Execution, Runner
from arpm_bench.errors import InputError, UnavailableError, suggest
from arpm_bench.explaining.column import Inquiry, explain_column, plan_inquiry, with_published_cells
from arpm_bench.explaining.cost import Cost, cost_of
from arpm_bench.explaining.deviations import NamedReadings
from arpm_bench.report.explanation import ReportedExplanation
from arpm_bench.report.explanation_cost import cost_text
from arpm_bench.report.folder import check_writable, write_results
from arpm_bench.report.gate import failure_text
from arpm_bench.report.junit import errors_in_junit, write_junit
from arpm_bench.report.notebook import ReportedResults
from arpm_bench.report.notes import failures
from arpm_bench.report.progress import notebook_progress
from arpm_bench.results.folder import read_results as read_folder

log = logging.getLogger(__name__)

Display = AbstractContextManager[Watcher | None]


@dataclass(frozen=True)
class Checked:
    """What `check` returns."""

    results: ReportedResults
    judgement: Judgement

    @property
    def passed(self) -> bool:
        return self.judgement.passed

    def raise_if_failed(self) -> None:
        """Raise an AssertionError that names each failure, as a test should."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(failure_text(self.judgement))


def run(
    config: ConfigLike,
    *,
    datasets: Words = (),
    methods: Words = (),
    target: str | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    metric: str | None = None,
    out: str | PurePath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    timeout: float | None = None,
    quick: bool = False,
    sweeps: bool = True,
    predictions: bool = False,
    all_readings: bool = False,
    progress: Display | None = None,
) -> ReportedResults:
    """Run an experiment, and return its tables as the data frames of a `Results`.

    `config` is a bundled name, a path or a mapping. The other arguments are the flags of `arpm-bench run`,
    except that a results folder is written only if `out` names one. Bad input raises `InputError`; a cell
    that fails is marked so in `summary`. Notes go to the logger "arpm_bench".
    """
    flags = Flags.of(datasets, methods, target, repeats, seed, metric, quick)
    execution = Execution(jobs, scheduler, fresh, timeout, sweeps)
    experiment = load_experiment(config, flags)
    if out is not None:
        check_writable(Path(out))
    plan = make_plan(experiment, sweeps)
    _require_data(plan, flags)
    return _carry_out(plan, execution, progress, out, predictions, all_readings)


def check(
    config: ConfigLike,
    *,
    against: str | PurePath | None = None,
    max_drift: float | None = None,
    allow_better: bool = False,
    skip_unavailable: bool = False,
    junit: str | PurePath | None = None,
    out: str | PurePath | None = None,
    predictions: bool = False,
    all_readings: bool = False,
    progress: Display | None = None,
    **options: Any,
) -> Checked:
    """Run an experiment, and judge it as `arpm-bench check` does. `options` are those of `run`."""
    with errors_in_junit(junit, out):
        if max_drift is not None and (against is None or not 0 <= max_drift < math.inf):
            raise InputError("--max-drift takes a number, 0 or more, and needs --against DIR.")
        flags, execution = split_options(options)
        reference = None if against is None else read_results(against)
        experiment = load_experiment(config, flags)
        if reference is not None:
            require_comparable(experiment, reference)
        if out is not None:
            check_writable(Path(out), None if against is None else Path(against))
        # To the gate, a missing data set is a finding and not bad usage.
        plan = make_plan(experiment, execution.sweeps)
        results = _carry_out(plan, execution, progress, out, predictions, all_readings)
        judgement = judge(
            results,
            against=reference,
            max_drift=max_drift,
            allow_better=allow_better,
            skip_unavailable=skip_unavailable,
        )
    if junit is not None:
        write_junit(judgement, Path(junit))
    return Checked(results, judgement)


def explain(
    config: ConfigLike,
    method: str,
    *,
    readings: Sequence[str] = (),
    progress: Display | None = None,
    **options: Any,
) -> ReportedExplanation:
    """Rerun one column as its authors may have run it, and say which reading gives the published figures.

    `readings` names those to try; all by default. `options` are those of `run`, such as `datasets`.
    """
    inquiry, execution = _plan_inquiry(config, method, readings, options)
    with closing(Runner(inquiry.batch.jobs, execution)) as runner:
        log.info("%s", cost_text(cost_of(inquiry, runner)))
    display = progress or notebook_progress()
    with display as watcher, closing(Runner(inquiry.batch.jobs, execution, watcher)) as runner:
        return ReportedExplanation.of(explain_column(inquiry, runner))


def cost_of_explaining(
    config: ConfigLike, method: str, *, readings: Sequence[str] = (), **options: Any
) -> Cost:
    """Count what `explain` would fit with these arguments, and how much of that is cached."""
    inquiry, execution = _plan_inquiry(config, method, readings, options)
    with closing(Runner(inquiry.batch.jobs, execution)) as runner:
        return cost_of(inquiry, runner)


def read_results(folder: str | PurePath) -> ReportedResults:
    """Open a results folder, and return its tables as `run` does."""
    return ReportedResults.of(read_folder(folder))


def dry_run(config: ConfigLike, *, all_readings: bool = False, **options: Any) -> tuple[Plan, dict[Job, int]]:
    """Plan a run, and count how many of each job's tasks are cached. `options` are those of `run`."""
    flags, execution = split_options(options)
    plan = make_plan(load_experiment(config, flags), execution.sweeps)
    plan = replace(plan, jobs=[*plan.jobs, *NamedReadings(plan, all_readings).jobs])
    with closing(Runner(plan.jobs, execution)) as runner:
        return plan, {job: len(job) - runner.cached(job).count(None) for job in plan.jobs}


def split_options(options: Mapping[str, Any]) -> tuple[Flags, Execution]:
    """Sort the options of `run` into what to run and how."""
    known = [*Flags.__dataclass_fields__, *Execution.__dataclass_fields__]
    for name in options.keys() - known:
        raise TypeError(f'there is no argument "{name}". {suggest(name, known)}')
    how = {name: value for name, value in options.items() if name in Execution.__dataclass_fields__}
    what = {name: value for name, value in options.items() if name not in how}
    return Flags.of(**what), Execution(**how)


def _plan_inquiry(
    config: ConfigLike, method: str, readings: Sequence[str], options: Mapping[str, Any]
) -> tuple[Inquiry, Execution]:
    if "methods" in options:
        raise InputError("explain takes one column. Name it with `method`, and leave out `methods`.")
    flags, execution = split_options({**options, "methods": [method]})
    experiment = with_published_cells(load_experiment(config, flags), method)
    plan = make_plan(experiment, execution.sweeps)
    _require_data(plan, flags)
    return plan_inquiry(plan, method, [readings] if isinstance(readings, str) else readings), execution


def _require_data(plan: Plan, flags: Flags) -> None:
    """Refuse a run that lacks a set which was asked for by name, or that has none at all."""
    for name in flags.datasets:
        if name in plan.unavailable:
            raise UnavailableError(plan.unavailable[name])
    if not plan.datasets:
        by_cause: dict[str, list[str]] = {}
        for name, message in plan.unavailable.items():
            by_cause.setdefault(message.removeprefix(f"{name}: "), []).append(name)
        lines = [
            f"{first}{f' and {len(others)} more' if others else ''}: {cause}"
            for cause, (first, *others) in by_cause.items()
        ]
        raise UnavailableError("\n".join(["none of the data sets is available.", *lines]))


def _carry_out(
    plan: Plan,
    execution: Execution,
    progress: Display | None,
    out: str | PurePath | None,
    predictions: bool,
    all_readings: bool,
) -> ReportedResults:
    """Measure the cells, make the tables, and write them if there is a folder."""
    if plan.unavailable:
        log.warning("Running without %s, which could not be downloaded.", ", ".join(plan.unavailable))
    named = NamedReadings(plan, all_readings)
    jobs = [*plan.jobs, *named.jobs]
    with progress or notebook_progress() as watcher, closing(Runner(jobs, execution, watcher)) as runner:
        cells = measure_plan(plan, runner)
        readings = named.measure(cells, runner)
    environment = {
        "libraries": libraries(),
        "hardware": hardware(),
        "code": task_code(),
        "sweeps": execution.sweeps,
    }
    results = ReportedResults.of(tabulate(plan.experiment, plan.datasets, cells, environment, readings))
    if out is not None:
        write_results(results, Path(out), predictions)
    if progress is None:  # A command prints the failures under its table.
        for failure in failures(results):
            log.warning("%s", failure)
    return results
