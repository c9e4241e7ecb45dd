"""`arpm-bench stats`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arpm_bench.cli.console import say
from arpm_bench.cli.options import with_options
from arpm_bench.cli.table import FORMATS, TABLE, choices_from


@with_options(TABLE)
def stats(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="TABLE...", help=f"{FORMATS}; or one or more results folders."),
    ],
    control: Annotated[
        str | None,
        typer.Option(metavar="METHOD", help="Test one-sidedly that this method is better than each other."),
    ] = None,
    lower_is_better: Annotated[
        bool, typer.Option("--lower-is-better", help="For error rates, times and ranks.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the leaderboard, LaTeX tables and plots here."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every method and pair.")] = False,
    **given: Any,
) -> None:
    """Leaderboard, ranks and tests for any data set x method table."""
    from arpm_bench.api.stats import compare
    from arpm_bench.report.terminal import print_ranking

    found = compare(paths, choices_from(given), control, lower_is_better)
    if out is not None:
        from arpm_bench.report.stats_folder import write_stats

        written = write_stats(found.long, found.ranking, found.leaderboard, out, reads=paths)
        say(f"Wrote {', '.join(map(str, written))}.")
    print_ranking(found.ranking, as_json, leaderboard=found.leaderboard, verbose=verbose)
