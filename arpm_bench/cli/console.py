"""Notes and errors, on standard error. The library logs them; only the commands print."""

import logging
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

Verbose = Annotated[
    bool, typer.Option("--verbose", "-v", help="Also print the deviations, statistics, times and tracebacks.")
]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def utf8_output() -> None:
    """Switch the output to UTF-8, so that a file's own text survives any locale."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")


def escape_unprintable() -> None:
    """Show a letter that the locale lacks as its escape, as standard error does, and do not fail on it."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"{'warning' if record.levelno >= logging.WARNING else 'note'}: {record.getMessage()}")


def show_notes() -> None:
    """Print what the library logs."""
    logger = logging.getLogger("arpm_bench")
    logger.handlers = [_Notes()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
