"""A worker serves the next run too, unless it would give another result than a new one."""

import os
import subprocess
import sys

import psutil
import pytest

from arpm_bench import api
from arpm_bench.engine import worker
from tests.engine.test_witness import constant, figures, from_notebook, study, write
from tests.processes import is_gone, wait_until


def run(method):
    return figures(api.run(study({"M": method}), jobs=1, fresh=True))["M"]


def pid():
    return int(run(from_notebook("os.getpid()", "import os")))


def test_a_worker_is_kept_until_it_is_out_of_date_killed_or_long_idle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = pid()
    write({"mine.py": constant("next(CALLS)", "import itertools\nCALLS = itertools.count(1)")})
    monkeypatch.setenv("ARPM_BENCH_CACHE", str(tmp_path / "another"))
    assert pid() == first

    # A config's modules begin each run anew, and what they did to the process ends with their study.
    assert [run({"estimator": "mine.Constant"}) for _ in range(2)] == [1.5, 1.5]
    assert psutil.pid_exists(first)
    second = pid()
    assert second != first

    process = psutil.Process(second)
    process.kill()
    wait_until(lambda: is_gone(process))
    monkeypatch.setattr(worker, "IDLE_SECONDS", 0.01)
    third = pid()
    assert third != second
    wait_until(lambda: not psutil.pid_exists(third))


@pytest.mark.parametrize("change", ["environment", "installation"])
def test_what_a_process_takes_in_as_it_starts(change, tmp_path, monkeypatch):
    (tmp_path / "site-packages").mkdir()
    os.utime(tmp_path / "site-packages", (0, 0))
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    before = worker.Surroundings().process
    assert worker.Surroundings().process == before
    if change == "environment":
        monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    else:
        (tmp_path / "site-packages" / "new-1.0.dist-info").mkdir()
    assert worker.Surroundings().process != before


def test_a_script_and_its_fork_end_with_their_workers_even_if_a_fit_left_a_thread(tmp_path):
    lingering = "threading.Thread(target=time.sleep, args=[600]).start() or os.getpid()"
    script = constant(lingering, "import multiprocessing, os, threading, time, arpm_bench") + (
        "data = {'name': 'd', 'X': np.arange(20.0)[:, None], 'y': np.arange(20) * 1e-12}\n"
        "config = {'task': 'regression', 'datasets': [data], 'methods': {'M': Constant()}}\n"
        "def run(): print(round(arpm_bench.run(config, jobs=1, fresh=True).summary['mean'][0]), flush=True)\n"
        "run()\n"
        "multiprocessing.get_context('fork').Process(target=run).start()"
    )
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=200)
    assert ended.returncode == 0, ended.stderr
    workers = set(map(int, ended.stdout.split()))
    assert len(workers) == 2
    assert not any(map(psutil.pid_exists, workers))
