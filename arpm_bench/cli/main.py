"""The `arpm-bench` command, and the one place where errors become exit codes.

Command modules import the library inside their functions, so that `--help` loads none of it.
"""

import atexit
import gc
import os
import signal
import sys
from typing import Annotated

import typer

from arpm_bench import __version__
from arpm_bench.cli import cache, datasets, experiments, figure
from arpm_bench.cli.audit import audit
from arpm_bench.cli.command_line import fail_junit, outlive_pipes, warn_of_repeats
from arpm_bench.cli.console import escape_unprintable, say, show_notes
from arpm_bench.cli.explain import explain
from arpm_bench.cli.init import init
from arpm_bench.cli.papers import papers
from arpm_bench.cli.rank import rank
from arpm_bench.cli.report import report
from arpm_bench.cli.stats import stats
from arpm_bench.cli.table import table
from arpm_bench.errors import InputError

_INTERRUPTED = "Interrupted. Finished work is kept: run the same command again (without --fresh) to resume."

app = typer.Typer(
    help="Turn a paper's results table into a test.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_EXPERIMENTS = (experiments.run, experiments.grid, experiments.check, explain, audit, rank)
for command in (*_EXPERIMENTS, papers, report, stats, table, init):
    app.command()(command)
app.add_typer(datasets.app, name="datasets")
app.add_typer(figure.app, name="figure")
app.add_typer(cache.app, name="cache")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"arpm-bench {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    show_notes()


def main() -> None:
    # Searching the libraries' objects for cycles, as they load and at exit, costs a fifth of a cached run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A batch system's Ctrl-C.
    escape_unprintable()
    outlive_pipes()
    command, words = typer.main.get_command(app), sys.argv[1:]
    warn_of_repeats(command, words)
    try:
        command(prog_name="arpm-bench")
    except SystemExit as stop:
        if stop.code == 130:  # Typer's answer to Ctrl-C.
            say(_INTERRUPTED)
        if stop.code == 2:  # Its answer to bad usage.
            fail_junit(words)
        raise
    except InputError as error:
        say(f"error: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        say(_INTERRUPTED)
        sys.exit(130)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}. Check the path, its permissions and the free space.")
        sys.exit(2)
