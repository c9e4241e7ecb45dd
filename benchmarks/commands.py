"""Whole commands, as a user types them, against the same commands of the first release."""

import compileall
import os
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.measure import CORES, ROOT, Cost, Row, against, duration, memory, python, require_complete

RELEASE = "59e8647"
_DOWNLOADED = ("australian", "bank", "crashes", "fourclass", "indian", "splice", "svmguide2", "svmguide4")


@dataclass(frozen=True)
class Installation:
    """A copy of the source, with caches of its own. They start empty, so no kernel is compiled yet."""

    folder: Path

    def run(self, *words: str) -> Cost:
        """Run a command, and say what it cost."""
        environment = os.environ | {
            "PYTHONPATH": str(self.folder / "source"),
            "ARPM_BENCH_CACHE": str(self.folder / "cache"),
            "NUMBA_CACHE_DIR": str(self.folder / "numba"),
        }
        return python("-m", "arpm_bench", *words, cwd=self.folder, env=environment)[1]

    def study(self, *words: str) -> Cost:
        """Run a command that writes a results folder."""
        return self.run(*words, "--jobs", str(CORES), "--out", "out")

    def cells(self) -> pd.Series:
        """The last study's figures."""
        summary = pd.read_csv(self.folder / "out" / "summary.csv", index_col=["dataset", "method"])
        require_complete(summary)
        return summary["mean"]


@contextmanager
def installed(commit: str) -> Iterator[Installation]:
    """A commit as pip would leave it: with bytecode, and nothing else cached."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive = folder / "source.tar"
        source = folder / "source"
        source.mkdir()
        subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT, check=True)
        subprocess.run(["tar", "-xf", archive, "-C", source], check=True)
        compileall.compile_dir(source / "arpm_bench", quiet=1)
        yield Installation(folder)


def _compared(work: str, today: Installation, released: Installation, *words: str) -> Row:
    now = today.study(*words)
    before = released.study(*words)
    move = (today.cells() - released.cells()).abs().max(skipna=False)
    measured = (
        f"{against(now.seconds, before.seconds, 'the first release')}; {memory(now, before)}. "
        f"The largest move of a cell is {move:.2f} points"
    )
    return Row(work, "1.5 times as fast", measured, before.seconds >= 1.5 * now.seconds)


def table2(trial: bool) -> list[Row]:
    """The aRPM paper's table straight after installing, against the first release, commit 59e8647.

    Both have an empty cache and no compiled kernels.
    """
    words = ["run", "table2"]
    if trial:
        words += ["--dataset", "wine", "--method", "NB", "--repeats", "1"]
    with installed("HEAD") as today, installed(RELEASE) as released:
        first = _compared("`run table2`", today, released, *words)
        again = today.study(*words).seconds
        usage = today.run("--help").seconds
    return [
        first,
        Row("The same again, from the cache", "5 s", duration(again), again < 5),
        Row("`--help`", "0.5 s", duration(usage), usage < 0.5),
    ]


def _prepare_r2svm(side: Installation) -> None:
    side.run("datasets", "fetch", *_DOWNLOADED)
    side.run("grid", "r2svm", "--dataset", "iris", "--jobs", "1", "--out", "out")


def r2svm(trial: bool) -> list[Row]:
    """The R² paper's grid on its 20 small sets, against the first release.

    Each side first runs iris, which compiles its kernels and is not timed.
    """
    words = ["grid", "r2svm", "--fresh"]
    if trial:
        words += ["--dataset", "wine4"]
    with installed("HEAD") as today, installed(RELEASE) as released:
        with ThreadPoolExecutor() as pool:
            list(pool.map(_prepare_r2svm, (today, released)))
        return [_compared("`grid r2svm`", today, released, *words)]
