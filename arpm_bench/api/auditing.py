"""Asking whether a method's margin survives fair rivals."""

import logging
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from arpm_bench.api.options import Options
from arpm_bench.api.running import require_data
from arpm_bench.auditing.findings import carry_out_audit
from arpm_bench.auditing.planning import AuditPlan, narrowed, plan_audit
from arpm_bench.config.loading import ConfigLike, load_experiment
from arpm_bench.engine.plan import make_plan
from arpm_bench.engine.runner import Runner
from arpm_bench.errors import InputError
from arpm_bench.explaining.cost import count_fits
from arpm_bench.report.audit import ReportedAudit, cost_text

log = logging.getLogger(__name__)


def audit(config: ConfigLike, method: str, *, rivals: Sequence[str] = (), **options: Any) -> ReportedAudit:
    """Set a method against its rivals as configured and repaired, and against five standard methods.

    Parameters
    ----------
    config : str, path or mapping
        A bundled name such as "table2", a YAML file, or the same keys in a mapping, which may hold live
        estimators and data frames. Unlike `run`, it takes no results folder.
    method : str
        A method of the config. Under `published.rivals`, it may be a column that is only printed.
    rivals : str or list of str
        Those of the config's other methods to run. By default all.
    **options
        Those of `run` that say what to run and how, such as `datasets` and `jobs`. Without `repeats`, it
        takes one repeat of the folds, or at most ten hold-outs.

    Returns
    -------
    ReportedAudit
        It prints as the command's output does, and has `weak`, `rivals`, `paragraph` and `to_dict()`.

    Examples
    --------
    >>> import arpm_bench
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn.svm import SVC
    >>> study = {"datasets": ["wine"], "cv": {"holdout": 0.5}, "methods": {"NB": GaussianNB(), "SVM": SVC()}}
    >>> arpm_bench.audit(study, method="NB", jobs=1).weak
    ['SVM']
    """
    return audit_with(config, method, rivals, Options.of(**options))


def audit_with(config: ConfigLike, method: str, rivals: Sequence[str], options: Options) -> ReportedAudit:
    """Do what `audit` does."""
    planned = plan_with(config, method, rivals, options)
    log.info("%s", cost_text(planned, fits_of(planned, options)))
    jobs = planned.batch.jobs
    with options.display() as watcher, closing(Runner(jobs, options.execution, watcher)) as runner:
        return ReportedAudit.of(carry_out_audit(planned, runner))


def plan_with(config: ConfigLike, method: str, rivals: Sequence[str], options: Options) -> AuditPlan:
    """Load the config and its data, and plan an audit. Nothing is fitted."""
    if options.flags.methods or options.flags.quick:
        raise InputError("audit takes one `method`, and its `rivals`. Leave out `methods` and `quick`.")
    if options.out is not None:
        raise InputError("audit writes no results folder. Leave out `out`.")
    whole = load_experiment(config, options.flags)
    sweeps = options.execution.sweeps
    plan = make_plan(narrowed(whole, method, [rivals] if isinstance(rivals, str) else rivals), sweeps)
    require_data(plan, options.flags)
    return plan_audit(plan, whole, method, sweeps)


def fits_of(planned: AuditPlan, options: Options) -> dict[str, tuple[int, int]]:
    """Count each column's fits, and how many of them are cached."""
    batch = planned.batch
    columns = {entrant.label: map(batch.job, entrant.trials.values()) for entrant in planned.entrants}
    with closing(Runner(batch.jobs, options.execution)) as runner:
        fits, _ = count_fits(columns, runner)
    return fits
