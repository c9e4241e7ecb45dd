"""A run before and while it goes: the plan, and the progress."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bar
from rich.table import Column

from arpm_bench.cli.console import say
from arpm_bench.engine.job import Job
from arpm_bench.engine.plan import Plan
from arpm_bench.engine.progress import Progress, Watcher
from arpm_bench.report.document import TextTable
from arpm_bench.report.printing import Printer
from arpm_bench.report.progress import REDRAW_SECONDS, final_text, progress_text
from arpm_bench.text import printable

_LINE_SECONDS = 10


def print_plan(plan: Plan, cached: Mapping[Job, int], out: Path | None) -> None:
    """Print what each method would cost, and how much of that is cached."""

    def row(name: str, points: str, jobs: list[Job]) -> list[str]:
        counts = (sum(map(len, jobs)), sum(job.fits for job in jobs), sum(cached[job] for job in jobs))
        return [name, points, *(f"{count:,}" for count in counts)]

    rows = []
    for method in plan.experiment.config.methods:
        if jobs := [job for job in plan.jobs if job.name == method]:
            rows.append(row(method, f"{len(jobs[0].method.points):,}", jobs))
    rows.append(row("total", "", list(plan.jobs)))
    printer = Printer()
    printer.line(f"Data sets: {', '.join(plan.datasets) or 'none'}.")
    printer.gap()
    printer.block(TextTable(["Method", "Grid points", "Tasks", "Fits", "Tasks cached"], rows, "lrrrr"))
    printer.gap()
    printer.line("A task is one split and model seed. Fits are counted one by one; sweeps share their work.")
    printer.line(f"Nothing was run. The results would go to {out}.")


@contextmanager
def progress_display() -> Iterator[Watcher]:
    """Give a watcher that shows a bar on a terminal, and a plain line now and then elsewhere."""
    console, started = Console(stderr=True), time.monotonic()
    live = sys.stderr.isatty() and console.is_interactive
    text = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True))
    bar = Bar(BarColumn(bar_width=16), text, console=console, transient=True, disable=not live)
    line, shown, latest = bar.add_task("", total=None), started, Progress()

    def watch(progress: Progress) -> None:
        nonlocal shown, latest
        latest = progress
        if time.monotonic() - shown >= (REDRAW_SECONDS if live else _LINE_SECONDS):
            shown, status = time.monotonic(), progress_text(progress)
            if live:
                bar.update(line, description=status, total=progress.total, completed=progress.finished)
            else:
                say(f"{status} ({printable(progress.current)})" if progress.current else status)

    if live:
        with bar:
            yield watch
    else:
        yield watch
    say(final_text(latest, time.monotonic() - started))
