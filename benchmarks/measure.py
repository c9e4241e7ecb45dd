"""Timing a run of ours, and what every benchmark reports."""

import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from loky import ProcessPoolExecutor

import arpm_bench
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.results.tables import Results

CORES = 2
ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Row:
    work: str
    target: str
    measured: str
    met: bool


@dataclass
class Cost:
    seconds: float = 0.0
    peak_bytes: int = 0
    """Of the largest process."""


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.3g} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def against(seconds: float, theirs: float, rival: str) -> str:
    """Compare two times, so that a loss reads as one.

    2, 5 -> "2.50 times as fast as ...";  5, 2 -> "Slower, at 2.50 times the time of ..."
    """
    times = f"{duration(seconds)} against {duration(theirs)}"
    if seconds <= theirs:
        return f"{theirs / seconds:.2f} times as fast as {rival}: {times}"
    return f"Slower, at {seconds / theirs:.2f} times the time of {rival}: {times}"


def memory(cost: Cost, theirs: Cost) -> str:
    return f"{cost.peak_bytes / 1e9:.2f} GB against {theirs.peak_bytes / 1e9:.2f} GB"


@contextmanager
def metered(interval: float = 0.2) -> Iterator[Cost]:
    """Wall time, and the memory of the processes that this one has started, sampled at an interval."""
    cost = Cost()
    over = threading.Event()
    own = psutil.Process()
    earlier = set(own.children(recursive=True))

    def sample() -> None:
        while not over.wait(interval):
            for process in set(own.children(recursive=True)) - earlier:
                with suppress(psutil.Error):
                    cost.peak_bytes = max(cost.peak_bytes, process.memory_info().rss)

    threading.Thread(target=sample, daemon=True).start()
    start = time.perf_counter()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - start
        over.set()


def ours(config: Any, **flags: Any) -> tuple[Results, float]:
    """Run a config in this process. Returns its results, and the seconds that it took."""
    start = time.perf_counter()
    results = arpm_bench.run(config, jobs=CORES, **flags)
    seconds = time.perf_counter() - start
    require_complete(results.summary)
    return results, seconds


def require_complete(summary: Any) -> None:
    if (summary["status"] != "ok").any():
        raise RuntimeError("Some cells did not run. Fetch the data sets, or set ARPM_BENCH_MIRROR.")


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a new process, with an empty cache."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, env={"ARPM_BENCH_CACHE": folder}) as pool,
    ):
        return pool.submit(function, *arguments).result()


def python(*words: str | Path, interval: float = 0.2, **options: Any) -> tuple[str, Cost]:
    """Run Python with these arguments. Returns what it printed, and what it cost."""
    with metered(interval) as cost:
        done = subprocess.run([sys.executable, *words], capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"python {' '.join(map(str, words))} failed:\n{done.stderr}")
    return done.stdout, cost


def dataset(name: str) -> Dataset:
    return load(Source(name=name))
