"""`arpm-bench rank`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from arpm_bench.cli.console import say
from arpm_bench.cli.options import RUN, options_from, with_options

Benchmark = Annotated[
    str, typer.Argument(metavar="BENCHMARK", help="A config with a published table, such as tabarena.")
]
Estimators = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[ESTIMATOR [ESTIMATOR]]",
        help="An import path, or a classifier's and a regressor's. None shows the stored leaderboard.",
        show_default=False,
    ),
]
Name = Annotated[str | None, typer.Option("--name", metavar="NAME", help="What to call the method.")]
MaxRows = Annotated[int | None, typer.Option("--max-rows", metavar="N", help="Leave out larger data sets.")]
Input = Annotated[str | None, typer.Option("--input", metavar="FORM", help="prepared (the default) or raw.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Also print each score, and every method.")]


@with_options(RUN)
def rank(
    benchmark: Benchmark,
    estimators: Estimators = None,
    name: Name = None,
    max_rows: MaxRows = None,
    input: Input = None,
    verbose: Verbose = False,
    **given: Any,
) -> None:
    """Run only your method, and place it among a benchmark's published columns."""
    from arpm_bench.api.placing import choose_experiment, intention, rank_contender, rank_stored
    from arpm_bench.config.contender import Contender
    from arpm_bench.report.placement import print_standings
    from arpm_bench.report.terminal import print_results

    options = options_from(given)
    contender = Contender.of(estimators or (), name, input)
    experiment = choose_experiment(benchmark, contender, max_rows, options)
    if contender is None:
        stored = rank_stored(experiment, replace(options, out=None) if given["dry_run"] else options)
        print_standings(stored, None, verbose)
        return
    if given["dry_run"]:
        print(intention(experiment))
        return
    size = f"-{max_rows}rows" if max_rows else ""
    stem = re.sub(r"[^\w.+-]+", "_", f"{experiment.name}-{contender.name[:60]}{size}")
    out = options.out or Path("results", stem + options.flags.suffix())
    results = rank_contender(benchmark, experiment, contender, max_rows, replace(options, out=out))
    if verbose:
        print_results(results, verbose=True)
        print()
    print_standings(results.standings, results, verbose)
    say(f"Results: {out}, with the report in {out / 'report.html'} and the plots in {out / 'figures'}")
    raise typer.Exit(int((results.summary["status"] == "failed").any()))
