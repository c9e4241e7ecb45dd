"""`arpm-bench stats`."""

from pathlib import Path
from typing import Annotated

import typer

from arpm_bench.cli import table as options
from arpm_bench.cli.console import say


def stats(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="TABLE...", help=f"{options.FORMATS}; or one or more results folders."),
    ],
    control: Annotated[
        str | None,
        typer.Option(metavar="METHOD", help="Test one-sidedly that this method is better than each other."),
    ] = None,
    lower_is_better: Annotated[
        bool, typer.Option("--lower-is-better", help="For error rates, times and ranks.")
    ] = False,
    methods_in_rows: options.MethodsInRows = False,
    methods_in_columns: options.MethodsInColumns = False,
    part: options.Part = None,
    number: options.Number = None,
    column: options.Column = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    page: options.Page = None,
    dataset_column: options.DatasetColumn = None,
    method_column: options.MethodColumn = None,
    decimal: options.DecimalMark = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the leaderboard, LaTeX tables and plots here."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every method and pair.")] = False,
) -> None:
    """Leaderboard, ranks and tests for any data set x method table."""
    from arpm_bench.api.comparing import compare
    from arpm_bench.report.terminal import print_ranking

    found = compare(paths, options.choices_in(locals()), control, lower_is_better)
    if out is not None:
        from arpm_bench.report.stats_folder import write_stats

        written = write_stats(found.long, found.ranking, found.leaderboard, out, reads=paths)
        say(f"Wrote {', '.join(map(str, written))}.")
    print_ranking(found.ranking, as_json, leaderboard=found.leaderboard, verbose=verbose)
