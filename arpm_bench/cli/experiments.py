"""`arpm-bench run`, `grid` and `check`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from arpm_bench.cli.console import Verbose, say
from arpm_bench.cli.options import GATE, RUN, Config, chosen, grid_models, options_from, with_options
from arpm_bench.errors import InputError, suggest

if TYPE_CHECKING:
    from arpm_bench.api.options import Options
    from arpm_bench.results.tables import Results

Model = Annotated[
    str, typer.Argument(metavar="MODEL", help=", ".join(grid_models()), autocompletion=grid_models)
]


@with_options(RUN)
def run(config: Config, verbose: Verbose = False, **given: Any) -> None:
    """Run an experiment, and compare it with its published table."""
    _run(config, given, verbose=verbose)


@with_options(RUN)
def grid(model: Model, verbose: Verbose = False, **given: Any) -> None:
    """Search a bundled model's grid, and show its best parameters on each data set."""
    if model not in grid_models():
        raise InputError(f'no grid "{model}". {suggest(model, grid_models())}')
    _run(f"grid/{model}", given, verbose=verbose, best_points=True)


@with_options(GATE | RUN)
def check(config: Config, verbose: Verbose = False, **given: Any) -> None:
    """Run an experiment, and exit 1 unless it reproduces."""
    from arpm_bench.api.checking import Gate, check_with, require_junit_outside
    from arpm_bench.report.gate import print_judgement
    from arpm_bench.report.github import report_to_github
    from arpm_bench.report.junit import errors_in_junit

    if given["dry_run"]:
        _dry_run(config, _options(config, given))
    require_junit_outside(config, given["junit"])
    with errors_in_junit(given["junit"], given["out"]):
        options = _options(config, given)
        gate = Gate(max_drift=_limits(given["max_drift"] or []), **chosen(given, GATE.keys() - {"max_drift"}))
        checked = check_with(config, options, gate)
    _show(checked.results, options, verbose=verbose, drifts=checked.judgement.drifts)
    report_to_github(checked.judgement, checked.results)
    print_judgement(checked.judgement)
    raise typer.Exit(0 if checked.passed else 1)


def _limits(words: list[str]) -> float | dict[str, float] | None:
    """Read --max-drift: "0.5" is 0.5, and "rmse=0.1" is {"rmse": 0.1}."""
    advice = "--max-drift takes one number, such as 0.5, or a metric and a number each time, as rmse=0.1."
    try:
        limits = {name: float(number) for name, _, number in (word.rpartition("=") for word in words)}
    except ValueError:
        raise InputError(advice) from None
    if "" not in limits:
        return limits or None
    if len(limits) > 1:
        raise InputError(advice)
    if len(set(words)) > 1:
        say(f"warning: --max-drift takes one value, and was given {len(words)}. Using {words[-1]}.")
    return limits[""]


def _run(config: str, given: dict[str, Any], **how: Any) -> None:
    from arpm_bench.api.running import run_with

    options = _options(config, given)
    if given["dry_run"]:
        _dry_run(config, options)
    results = run_with(config, options)
    _show(results, options, **how)
    raise typer.Exit(int((results.summary["status"] == "failed").any()))


def _options(config: str, given: dict[str, Any]) -> "Options":
    """Make the options. Unlike Python, a command always writes a results folder."""
    from arpm_bench.api.rerun.restoring import rerun_folder, results_folder
    from arpm_bench.config.loading import default_folder

    options = options_from(given)
    if options.out is not None:
        return options
    if folder := results_folder(config):
        return replace(options, out=rerun_folder(folder, options.flags))
    return replace(options, out=default_folder(config, options.flags))


def _dry_run(config: str, options: "Options") -> NoReturn:
    from arpm_bench.api.running import dry_run_with
    from arpm_bench.cli.display import print_plan

    print_plan(*dry_run_with(config, options), options.out)
    raise typer.Exit


def _show(results: "Results", options: "Options", **how: Any) -> None:
    from arpm_bench.report.terminal import print_results

    print_results(results, **how)
    if options.out is not None:
        say(f"Results: {options.out}, with the report in {options.out / 'report.html'}")
