"""Placing a method among the published columns of a benchmark."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from arpm_bench.analysis.standings import measured_standings, published_of, scope_of, stored_standings
from arpm_bench.api.destination import inputs_of, require_destination
from arpm_bench.api.options import Options
from arpm_bench.api.running import carry_out, require_data
from arpm_bench.config.contender import (
    Contender,
    contest_config,
    load_contest,
    may_have_task,
    offline_advice,
    only_on,
    tasks_of,
)
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.flags import Flags
from arpm_bench.config.loading import ConfigLike
from arpm_bench.config.schema import DatasetEntry, task_for
from arpm_bench.data.describing.sizes import known_rows, needs_download
from arpm_bench.engine.plan import Plan, make_plan
from arpm_bench.errors import InputError
from arpm_bench.report.placement import RankedResults, StoredLeaderboard, share_of
from arpm_bench.report.wording import counted, listed

log = logging.getLogger(__name__)


def rank(
    benchmark: ConfigLike,
    *estimators: Any,
    name: str | None = None,
    max_rows: int | None = None,
    input: Literal["prepared", "raw"] | None = None,
    **options: Any,
) -> RankedResults | StoredLeaderboard:
    """Run only your own method on a benchmark, and place it among the published columns.

    Parameters
    ----------
    benchmark : str, path or mapping
        Any config with a published table, such as "tabarena" or "table2".
    *estimators : estimator or str
        One estimator, or a classifier and a regressor. Each is live, or an import path.
    name : str, optional
        What the leaderboard calls the method. By default it is named after its class.
    max_rows : int, optional
        Use only the data sets with at most so many rows.
    input : {"prepared", "raw"}, optional
        By default a live estimator gets raw input, and an import path gets prepared input.
    **options
        Those of `run`, such as `datasets`, `jobs` and `out`.

    Returns
    -------
    RankedResults or StoredLeaderboard
        The results as `run` gives them, with `answer` and `standings`. With no estimator nothing is run, and
        the published columns are rated alone. Both have `leaderboard`, and print as the command's output.

    Examples
    --------
    >>> import arpm_bench
    >>> from sklearn.naive_bayes import GaussianNB
    >>> ranked = arpm_bench.rank("table2", GaussianNB(), max_rows=300, repeats=1, jobs=1)
    >>> ranked.standings.place.of
    9
    """
    contender = Contender.of(estimators, name, input)
    chosen = Options.of(**options)
    experiment = choose_experiment(benchmark, contender, max_rows, chosen)
    if contender is None:
        return rank_stored(experiment, chosen)
    return rank_contender(benchmark, experiment, contender, max_rows, chosen)


def choose_experiment(
    benchmark: ConfigLike, contender: Contender | None, max_rows: int | None, options: Options
) -> Experiment:
    """Load a benchmark, with those data sets on which the contender can meet its columns. Reads no data."""
    if max_rows is not None and max_rows < 1:
        raise InputError(f"--max-rows is {max_rows}. Give 1 or more.")
    experiment = load_contest(benchmark, contender, options.flags)
    printed = {dataset for dataset, _ in experiment.figures}
    if contender:
        printed -= published_of(experiment).not_comparable.keys()
    sources = experiment.config.datasets
    if unprinted := [source.name for source in sources if source.name not in printed]:
        log.info("Left out for want of comparable published figures: %s.", listed(unprinted, 6))
    sources = tuple(source for source in sources if source.name in printed)
    if contender:
        tasks = tasks_of(experiment, contender)
        suited = tuple(source for source in sources if may_have_task(experiment, source, tasks))
        if len(suited) < len(sources):
            _say_left_out(len(sources) - len(suited))
        sources = suited
        _require_suited(experiment, sources)
    if not sources:
        raise InputError("no data set has published figures that this method can be set against.")
    rows = {source.name: known_rows(source) for source in sources}
    if max_rows and not contender and None in rows.values():
        log.warning("--max-rows cannot leave out a data set whose size is known only once it is read.")
    return only_on(experiment, _within(rows, max_rows))


def rank_stored(experiment: Experiment, options: Options) -> StoredLeaderboard:
    """Rate the published columns alone."""
    stored = StoredLeaderboard.of(stored_standings(experiment))
    if stored.leaderboard.empty:
        raise InputError(
            "the published table has only one column, so there is nothing to rank. Give an estimator."
        )
    if options.out is not None:
        stored.write(options.out, inputs_of(experiment))
    return stored


def rank_contender(
    benchmark: ConfigLike,
    experiment: Experiment,
    contender: Contender,
    max_rows: int | None,
    options: Options,
) -> RankedResults:
    """Run the contender, and place it."""
    require_destination(options.out, experiment)
    log.info("%s", intention(experiment))
    experiment = _on_own_tasks(experiment, contender)
    plan = _plan(experiment, options)
    rows = {name: len(dataset.y) for name, dataset in plan.datasets.items()}
    if len(small := _within(rows, max_rows)) < len(rows):
        plan = _plan(only_on(experiment, [*small, *plan.unavailable]), options)
    scope = scope_of(experiment)
    # Every report of the folder then says how much of the benchmark this is.
    title = f"{contender.name} on {share_of(scope, len(plan.datasets))} (not an official rating)"
    config = contest_config(benchmark, contender) | {"title": title}
    results = carry_out(_as_stored(plan, title), options, config)
    return RankedResults.placed(results, measured_standings(scope, results, contender.name))


def intention(experiment: Experiment) -> str:
    """Say what a run will download and fit."""
    config, scope = experiment.config, scope_of(experiment)
    rows = [known_rows(source) for source in config.datasets]
    sizes = f", with up to {max(filter(None, rows)):,} rows" if all(rows) else ""
    absent = [source.name for source in config.datasets if needs_download(source)]
    downloads = f"{counted(len(absent), scope.noun)} ({listed(absent, 3)})" if absent else "nothing"
    return (
        f"To fit: {listed(config.methods)} on {share_of(scope, len(rows))}{sizes}. To download: {downloads}. "
        "A run that is stopped resumes where it was."
    )


def _on_own_tasks(experiment: Experiment, contender: Contender) -> Experiment:
    """Read the data sets whose task is not declared, and leave out those that the contender cannot do."""
    config, tasks = experiment.config, tasks_of(experiment, contender)
    names = [source.name for source in config.datasets]
    unsure = [one.name for one in config.datasets if not set(map(task_for, config.kinds_of(one))) <= tasks]
    if not unsure:
        return experiment
    read = make_plan(replace(only_on(experiment, unsure), columns={})).datasets
    others = [name for name, dataset in read.items() if task_for(dataset.kind) not in tasks]
    if len(others) == len(names):
        raise InputError(
            f"every data set is of a task that {contender.name} cannot do. Give another estimator."
        )
    if others:
        _say_left_out(len(others))
    return only_on(experiment, [name for name in names if name not in others])


def _say_left_out(count: int) -> None:
    others = counted(count, "data set")
    log.info("Left out %s of the other task. For both, give a classifier and a regressor.", others)


def _require_suited(experiment: Experiment, sources: Sequence[DatasetEntry]) -> None:
    """Refuse, before any download, an estimator that cannot give what a data set's metric needs."""
    for source in sources:
        if len(kinds := experiment.config.kinds_of(source)) == 1:
            experiment.methods_on(source.name, kinds[0])


def _as_stored(plan: Plan, title: str) -> Plan:
    """Give a plan its title, and have a rerun of its folder ask only for the data sets that could be had."""
    experiment = plan.experiment
    if plan.unavailable:
        selection = replace(experiment.selection, datasets=list(plan.datasets))
        experiment = replace(experiment, selection=selection)
    config = experiment.config.model_copy(update={"title": title})
    return replace(plan, experiment=replace(experiment, config=config))


def _within(rows: Mapping[str, int | None], max_rows: int | None) -> list[str]:
    """List the data sets that are not known to be too large, of which there must be one."""
    names = [name for name, count in rows.items() if not (max_rows and count and count > max_rows)]
    if not names:
        raise InputError(
            f"--max-rows is {max_rows:,}, but every data set has more rows. Give a larger number."
        )
    return names


def _plan(experiment: Experiment, options: Options) -> Plan:
    with offline_advice():
        plan = make_plan(experiment, options.execution.sweeps)
        # With no flags, even a set that was asked for by name is only left out.
        require_data(plan, Flags())
    return plan
