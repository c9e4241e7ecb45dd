"""Running an experiment, and opening its results."""

import logging
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.analysis.changes import changes
from arpm_bench.analysis.tabulation import tabulate
from arpm_bench.api.destination import require_destination, store
from arpm_bench.api.options import Display, Options
from arpm_bench.api.rerun.gathering import gather_study
from arpm_bench.api.rerun.packing import pack
from arpm_bench.api.rerun.restoring import restored, results_folder
from arpm_bench.config.flags import Flags, Words
from arpm_bench.config.loading import ConfigLike, load_experiment
from arpm_bench.engine.fingerprints import hardware, libraries, task_code
from arpm_bench.engine.job import Job
from arpm_bench.engine.measuring import measure_plan
from arpm_bench.engine.plan import Plan, make_plan
from arpm_bench.engine.runner import Execution, Runner
from arpm_bench.errors import UnavailableError
from arpm_bench.explaining.deviations import NamedReadings
from arpm_bench.report.notebook import ReportedResults
from arpm_bench.report.sections.notes import failures
from arpm_bench.results.folder import read_results as read_folder
from arpm_bench.text import printable

log = logging.getLogger(__name__)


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
    with_data: bool = False,
) -> ReportedResults:
    """Run an experiment, and return its tables.

    Parameters
    ----------
    config : str, path or mapping
        A bundled name such as "table2", a YAML file, or the same keys in a mapping, which may hold live
        estimators and data frames. A results folder repeats the run that made it, and so runs its code.
    datasets : str, path or a list of them
        Data sets to use in place of the config's: names, suites, files or "openml:ID".
    methods : str or list of str
        Run only these columns.
    target : str, optional
        The column to predict in a file. By default it is the last.
    repeats : int, optional
        Repeats of the cross-validation, in place of the config's.
    seed : int, optional
        The seed of the splits and the models, in place of the config's.
    metric : str, optional
        Another metric, such as "mcc".
    out : str or path, optional
        Write a results folder here. By default nothing is written.
    jobs : int, optional
        Worker processes. By default there is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler to run on.
    fresh : bool
        Ignore the cache.
    timeout : float, optional
        Fail a cell if one of its splits takes more seconds than this.
    quick : bool
        Run only the part that the config names under `quick`.
    sweeps : bool
        Let grid points share work. With False, scikit-learn fits each point on its own.
    predictions : bool
        Store the predictions in `out` too.
    all_readings : bool
        Also run the costly readings that the config's deviations name.
    progress : context manager, optional
        It gives a function, which is called with the progress. By default a notebook or a terminal
        shows a bar.
    with_data : bool
        Store your own data files in `out` too, so that the folder reruns without them.

    Returns
    -------
    ReportedResults
        The tables as data frames, such as `summary` and `folds`. A cell that failed is marked in `summary`.

    Raises
    ------
    InputError
        If the config, the data or an argument is wrong. Notes and warnings go to the logger "arpm_bench".

    Examples
    --------
    >>> import arpm_bench
    >>> from sklearn.naive_bayes import GaussianNB
    >>> results = arpm_bench.run({"datasets": ["iris"], "methods": {"NB": GaussianNB()}}, jobs=1)
    >>> results.summary[["dataset", "method", "status"]].values.tolist()
    [['iris', 'NB', 'ok']]
    """
    options = Options(
        flags=Flags.of(datasets, methods, target, repeats, seed, metric, quick),
        execution=Execution(jobs, scheduler, fresh, timeout, sweeps),
        out=None if out is None else Path(out),
        predictions=predictions,
        all_readings=all_readings,
        progress=progress,
        with_data=with_data,
    )
    return run_with(config, options)


def run_with(config: ConfigLike, options: Options) -> ReportedResults:
    """Do what `run` does."""
    folder = results_folder(config)
    with restored(config, options) as (config, options):
        experiment = load_experiment(config, options.flags)
        require_destination(options.out, experiment)
        plan = make_plan(experiment, options.execution.sweeps)
        require_data(plan, options.flags)
        results = carry_out(plan, options, config)
    # A folder holds a bundled config by its name alone, and that config may have changed since.
    if folder and (differences := changes(results.record, read_folder(folder).record)):
        log.warning("This run differs from the one in %s: %s.", folder, printable("; ".join(differences)))
    return results


def read_results(folder: str | PurePath) -> ReportedResults:
    """Open a results folder. None of the code in it is run.

    Parameters
    ----------
    folder : str or path
        A folder that `run` or `check` wrote, with this version or an earlier one.

    Returns
    -------
    ReportedResults
        The tables, as `run` returns them.

    Examples
    --------
    >>> import arpm_bench
    >>> _ = arpm_bench.run("weka-iris", out="baseline", jobs=1)
    >>> arpm_bench.read_results("baseline").summary["verdict"].tolist()
    ['match']
    """
    return ReportedResults.of(read_folder(folder))


def dry_run(config: ConfigLike, **options: Any) -> tuple[Plan, dict[Job, int]]:
    """Plan a run, and count how many of each job's tasks are cached. `options` are those of `run`."""
    return dry_run_with(config, Options.of(**options))


def dry_run_with(config: ConfigLike, options: Options) -> tuple[Plan, dict[Job, int]]:
    """Do what `dry_run` does."""
    with restored(config, options) as (config, options):
        plan = make_plan(load_experiment(config, options.flags), options.execution.sweeps)
        plan = replace(plan, jobs=[*plan.jobs, *NamedReadings(plan, options.all_readings).jobs])
        with closing(Runner(plan.jobs, options.execution)) as runner:
            return plan, {job: len(job) - runner.cached(job).count(None) for job in plan.jobs}


def require_data(plan: Plan, flags: Flags) -> None:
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


def carry_out(plan: Plan, options: Options, config: ConfigLike | None = None) -> ReportedResults:
    """Measure the cells, make the tables, and write them if there is a folder.

    `config` is what the plan was loaded from. Without it, the folder cannot be run again.
    """
    if plan.unavailable:
        log.warning("Running without %s, which could not be downloaded.", ", ".join(plan.unavailable))
    study = None if options.out is None else gather_study(config, plan.experiment)
    named = NamedReadings(plan, options.all_readings)
    jobs = [*plan.jobs, *named.jobs]
    with options.display() as watcher, closing(Runner(jobs, options.execution, watcher)) as runner:
        cells = measure_plan(plan, runner)
        readings = named.measure(cells, runner)
    environment = {
        "libraries": libraries(),
        "hardware": hardware(),
        "code": task_code(),
        "sweeps": options.execution.sweeps,
    }
    results = ReportedResults.of(tabulate(plan.experiment, plan.datasets, cells, environment, readings))
    if options.out is not None and study is not None:
        packed = pack(study, runner.dependencies.read, results.manifest, options)
        results = replace(results, manifest=packed.manifest)
        store(results, options.out, options.predictions, packed.files)
    if options.log_failures:
        for failure in failures(results):
            log.warning("%s", failure)
    return results
