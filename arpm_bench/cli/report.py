"""`arpm-bench report`."""

from pathlib import Path
from typing import Annotated

import typer

from arpm_bench.cli.console import say


def report(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")]) -> None:
    """Render a results folder again, from that folder alone."""
    from arpm_bench.report.folder import render_again
    from arpm_bench.report.terminal import print_results

    print_results(render_again(folder))
    say(f"Report: {folder / 'report.html'}")
