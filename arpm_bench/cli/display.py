"""A run before and while it goes: the plan, and the progress."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from arpm_bench.cli.console import say
from arpm_bench.engine.job import Job
from arpm_bench.engine.plan import Plan
from arpm_bench.engine.progress import Progress, Watcher
from arpm_bench.report.document import TextTable
from arpm_bench.report.printing import Printer
from arpm_bench.report.progress import final_text, is_on_terminal, progress_text, terminal_progress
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
    started = shown = time.monotonic()
    latest = Progress()

    def print_line(progress: Progress) -> None:
        nonlocal shown
        if time.monotonic() - shown >= _LINE_SECONDS:
            shown, status = time.monotonic(), progress_text(progress)
            say(f"{status} ({printable(progress.current)})" if progress.current else status)

    with terminal_progress() if is_on_terminal() else nullcontext(print_line) as show:

        def watch(progress: Progress) -> None:
            nonlocal latest
            latest = progress
            show(progress)

        yield watch
    say(final_text(latest, time.monotonic() - started))
