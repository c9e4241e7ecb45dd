"""Reading a large CSV, against `pandas.read_csv`."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.measure import Cost, Row, against, memory, python

_PANDAS = "import pandas", "pandas.read_csv(sys.argv[1])"
_LOAD = "import pandas; from arpm_bench.data.loading import Source, load", "load(Source(path=sys.argv[1]))"
_DESCRIBE = (
    "import pandas, runpy, arpm_bench.cli.main, arpm_bench.data.loading",
    "sys.argv[1:1] = ['datasets', 'describe']; runpy.run_module('arpm_bench', run_name='__main__')",
)


def _write(path: Path, rows: int, columns: int) -> None:
    """Write features with six decimals, and a class of two names."""
    draw = np.random.default_rng(0)
    features = {f"x{index}": draw.normal(size=rows).round(6) for index in range(columns)}
    table = pa.table({**features, "class": draw.choice(["ill", "well"], rows)})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def _cost(path: Path, imports: str, call: str) -> Cost:
    """Time one read in a new process, after its imports. The peak memory is that of the whole process."""
    script = f"""
import sys, time
{imports}
start = time.perf_counter()
try:
    {call}
finally:
    print(time.perf_counter() - start)
"""
    printed, cost = python("-c", script, path, interval=0.05)
    return Cost(float(printed.split()[-1]), cost.peak_bytes)


def _row(work: str, target: float, cost: Cost, theirs: Cost) -> Row:
    measured = f"{against(cost.seconds, theirs.seconds, '`pandas.read_csv`')}; {memory(cost, theirs)}"
    return Row(work, f"at most {target} times its time", measured, cost.seconds <= target * theirs.seconds)


def reading(trial: bool) -> list[Row]:
    """A clean CSV of numbers with six decimals, and a class. Each read is timed after its imports.

    Ours include the search for warnings about the data.
    """
    tall, wide = ((10_000, 50), (20, 200)) if trial else ((1_000_000, 50), (200, 20_000))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        _write(path, *tall)
        theirs = _cost(path, *_PANDAS)
        rows = [
            _row("Load {:,} x {:,}".format(*tall), 1.2, _cost(path, *_LOAD), theirs),
            _row("`datasets describe` on it", 3, _cost(path, *_DESCRIBE), theirs),
        ]
        _write(path, *wide)
        rows.append(_row("Load {:,} x {:,}".format(*wide), 2, _cost(path, *_LOAD), _cost(path, *_PANDAS)))
    return rows
