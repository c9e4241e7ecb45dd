"""Looking for the reason why a column does not reproduce."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from arpm_bench.api.options import Options
from arpm_bench.api.running import require_data
from arpm_bench.config.loading import ConfigLike, load_experiment
from arpm_bench.engine.plan import make_plan
from arpm_bench.engine.runner import Runner
from arpm_bench.errors import InputError
from arpm_bench.explaining.column import Inquiry, explain_column, plan_inquiry, with_published_cells
from arpm_bench.explaining.cost import Cost, cost_of
from arpm_bench.report.explanation import ReportedExplanation
from arpm_bench.report.explanation_cost import cost_text

log = logging.getLogger(__name__)


def explain(
    config: ConfigLike, method: str, *, readings: Sequence[str] = (), **options: Any
) -> ReportedExplanation:
    """Rerun one column as its authors may have run it, and say which reading gives the published figures.

    Parameters
    ----------
    config : str, path or mapping
        A bundled name, a YAML file or a mapping, as for `run`, but no results folder. It needs a published
        table.
    method : str
        The column.
    readings : str or list of str
        The readings to try, such as "unscaled". By default all that apply are tried.
    **options
        Those of `run` that say what to run and how, such as `datasets` and `jobs`.

    Returns
    -------
    ReportedExplanation
        It prints as the command's output does, and has `to_dict()` and `plot()`.

    Examples
    --------
    >>> import arpm_bench
    >>> found = arpm_bench.explain("weka-iris", "Tree", repeats=1, jobs=1)
    >>> found.to_dict()["method"]
    'Tree'
    """
    return explain_with(config, method, readings, Options.of(**options))


def explain_with(
    config: ConfigLike, method: str, readings: Sequence[str], options: Options
) -> ReportedExplanation:
    """Do what `explain` does."""
    inquiry = _plan_inquiry(config, method, readings, options)
    log.info("%s", cost_text(_cost(inquiry, options)))
    jobs = inquiry.batch.jobs
    with options.display() as watcher, closing(Runner(jobs, options.execution, watcher)) as runner:
        return ReportedExplanation.of(explain_column(inquiry, runner))


def cost_of_explaining(
    config: ConfigLike, method: str, *, readings: Sequence[str] = (), **options: Any
) -> Cost:
    """Count what `explain` would fit with these arguments, and how much of that is cached."""
    return cost_with(config, method, readings, Options.of(**options))


def cost_with(config: ConfigLike, method: str, readings: Sequence[str], options: Options) -> Cost:
    """Do what `cost_of_explaining` does."""
    return _cost(_plan_inquiry(config, method, readings, options), options)


def _cost(inquiry: Inquiry, options: Options) -> Cost:
    with closing(Runner(inquiry.batch.jobs, options.execution)) as runner:
        return cost_of(inquiry, runner)


def _plan_inquiry(config: ConfigLike, method: str, readings: Sequence[str], options: Options) -> Inquiry:
    if options.flags.methods:
        raise InputError("explain takes one column. Name it with `method`, and leave out `methods`.")
    if options.out is not None:
        raise InputError("explain writes no results folder. Leave out `out`.")
    flags = replace(options.flags, methods=[method])
    experiment = with_published_cells(load_experiment(config, flags), method)
    plan = make_plan(experiment, options.execution.sweeps)
    require_data(plan, flags)
    return plan_inquiry(plan, method, [readings] if isinstance(readings, str) else readings)
