"""Running an experiment, and judging it as a test would."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.analysis.drift import MaxDrift
from arpm_bench.analysis.gate import Judgement, judge, require_comparable
from arpm_bench.analysis.ledger import CheckScope
from arpm_bench.api.destination import require_destination
from arpm_bench.api.options import Options
from arpm_bench.api.rerun.restoring import restored, results_folder
from arpm_bench.api.running import carry_out
from arpm_bench.config.loading import ConfigLike, load_experiment
from arpm_bench.engine.plan import make_plan
from arpm_bench.errors import InputError
from arpm_bench.report.gate import failure_text
from arpm_bench.report.junit import check_junit, errors_in_junit, write_junit
from arpm_bench.report.notebook import ReportedResults
from arpm_bench.results.folder import read_whole

_DRIFT_USAGE = "--max-drift takes a number, 0 or more, and needs --against DIR."


@dataclass(frozen=True)
class Gate:
    """The options that `check` has beyond those of `run`."""

    against: Path | None = None
    max_drift: MaxDrift = None
    allow_better: bool = False
    skip_unavailable: bool = False
    junit: Path | None = None
    strict: bool = False

    def __post_init__(self) -> None:
        limits = self.max_drift.values() if isinstance(self.max_drift, Mapping) else [self.max_drift or 0]
        if not all(0 <= limit < math.inf for limit in limits):
            raise InputError(_DRIFT_USAGE)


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


def check(
    config: ConfigLike,
    *,
    against: str | PurePath | None = None,
    max_drift: MaxDrift = None,
    allow_better: bool = False,
    skip_unavailable: bool = False,
    junit: str | PurePath | None = None,
    strict: bool = False,
    **options: Any,
) -> Checked:
    """Run an experiment, and judge it against its published table, its claims and a stored run.

    Parameters
    ----------
    config : str, path or mapping
        As for `run`. A results folder is run again, and compared with itself.
    against : str or path, optional
        A results folder, with which every cell is compared.
    max_drift : float or dict, optional
        How far a cell may be from its figure there, or that for each metric by name. The default depends on
        the metric and the test rows.
    allow_better : bool
        Pass cells that only got better.
    skip_unavailable : bool
        Pass over the data sets and optional methods that cannot be had.
    junit : str or path, optional
        Write each comparison to this file, as JUnit XML.
    strict : bool
        Also fail on a published column that leans, and on a published margin that is overstated.
    **options
        Those of `run`, such as `out`, `datasets` and `jobs`.

    Returns
    -------
    Checked
        It has `passed`, `raise_if_failed()`, the `results`, and each comparison under `judgement.checks`.

    Examples
    --------
    >>> import arpm_bench
    >>> arpm_bench.check("weka-iris", jobs=1).passed
    True
    """
    require_junit_outside(config, _path(junit))
    with errors_in_junit(junit, options.get("out")):
        gate = Gate(_path(against), max_drift, allow_better, skip_unavailable, _path(junit), strict)
        return check_with(config, Options.of(**options), gate)


def require_junit_outside(config: ConfigLike, junit: Path | None) -> None:
    """Refuse a JUnit file inside the results folder that is checked, before an error is recorded there."""
    if junit is not None and (folder := results_folder(config)):
        check_junit(junit, folder)


def check_with(config: ConfigLike, options: Options, gate: Gate) -> Checked:
    """Do what `check` does. The caller records errors in the JUnit file."""
    if gate.junit is not None:
        check_junit(gate.junit, options.out)
    folder = results_folder(config)
    against = gate.against or folder
    if against is None and gate.max_drift is not None:
        raise InputError(_DRIFT_USAGE)
    reference = None if against is None else read_whole(against)
    against = against and against.absolute()
    with restored(config, options) as (config, options):
        experiment = load_experiment(config, options.flags)
        if reference is not None:
            require_comparable(experiment, reference)
        require_destination(options.out, experiment, against)
        # To the gate, a missing data set is a finding and not bad usage.
        results = carry_out(make_plan(experiment, options.execution.sweeps), options, config)
    judgement = judge(
        results,
        against=reference,
        max_drift=gate.max_drift,
        allow_better=gate.allow_better,
        skip_unavailable=gate.skip_unavailable,
        strict=gate.strict,
        scope=CheckScope.of(experiment, reference),
    )
    if gate.junit is not None:
        write_junit(judgement, gate.junit)
    return Checked(results, judgement)


def _path(given: str | PurePath | None) -> Path | None:
    return None if given is None else Path(given)
