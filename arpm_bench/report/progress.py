"""How far a run is: in words, and as a bar in a notebook or on a terminal."""

import html
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bar
from rich.table import Column

from arpm_bench.engine.progress import Progress, Watcher

REDRAW_SECONDS = 0.2


def progress_text(progress: Progress) -> str:
    """Count the tasks, and say how long the rest will take if that can be told."""
    left = progress.seconds_left()
    return _counts(progress) + ("" if left is None else f", {_duration(left)} left")


def final_text(progress: Progress, seconds: float) -> str:
    """Count the tasks of a run that took so long."""
    return f"{_counts(progress)}, in {_duration(seconds)}"


def default_progress() -> AbstractContextManager[Watcher | None]:
    """Choose the bar of a run from Python. Elsewhere than on a terminal or in a notebook, there is none."""
    return terminal_progress() if is_on_terminal() else notebook_progress()


def is_on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty() and Console(stderr=True).is_interactive


@contextmanager
def terminal_progress() -> Iterator[Watcher]:
    """Give a watcher that draws a bar on standard error, and removes it at the end."""
    text = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True))
    console = Console(stderr=True)
    bar = Bar(BarColumn(bar_width=16), text, console=console, transient=True, redirect_stdout=False)
    line, drawn = bar.add_task("", total=None), time.monotonic()

    def watch(progress: Progress) -> None:
        nonlocal drawn
        if time.monotonic() - drawn >= REDRAW_SECONDS:
            drawn = time.monotonic()
            status = progress_text(progress)
            bar.update(line, description=status, total=progress.total, completed=progress.finished)

    with bar:
        yield watch


@contextmanager
def notebook_progress() -> Iterator[Watcher | None]:
    """Give a watcher that draws a bar under the running cell, or None outside a notebook.

    The bar is plain HTML, so it needs no widgets, and a saved notebook keeps its last state.
    """
    # A kernel has imported IPython already, and a script should not have to.
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        yield None
        return
    from IPython.display import DisplayHandle

    handle, latest = DisplayHandle(), Progress()
    started = drawn = time.monotonic()

    def watch(progress: Progress) -> None:
        nonlocal latest, drawn
        latest = progress
        if time.monotonic() - drawn >= REDRAW_SECONDS:
            drawn = time.monotonic()
            handle.update(_bar(progress, progress_text(progress)), raw=True)

    handle.display(_bar(latest, "Starting"), raw=True)
    try:
        yield watch
    finally:
        handle.update(_bar(latest, final_text(latest, time.monotonic() - started)), raw=True)


def _bar(progress: Progress, text: str) -> dict[str, str]:
    bar = f'<progress value="{progress.finished}" max="{progress.total or 1}"></progress>'
    return {"text/html": f"{bar} {html.escape(text)}", "text/plain": text}


def _counts(progress: Progress) -> str:
    outcomes = f"{progress.done:,} done, {progress.cached:,} cached, {progress.failed:,} failed"
    return f"{progress.total:,} tasks: {outcomes}"


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
