import logging
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

# The tests fill the cores themselves, and idle BLAS threads would spin on them.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Each test has its own cache, and an empty mirror keeps it away from the data sites."""
    monkeypatch.setenv("ARPM_BENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("ARPM_BENCH_MIRROR", str(tmp_path_factory.mktemp("mirror")))


@pytest.fixture(scope="session")
def outside():
    """Reference files that may not be redistributed. Tests that need them skip without them."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared folder")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Run the real command in the test's folder."""

    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "arpm_bench", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, **environment},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run


@pytest.fixture
def shared_worker(monkeypatch):
    """A test's own folder does not cost it a new worker, which takes longer to start than the test to run.

    The files beside a config are imported anew for each run, and all that a worker has read is still checked.
    """
    monkeypatch.setattr("arpm_bench.engine.worker.Surroundings.study", frozenset())


@pytest.fixture
def measure(shared_worker):
    from arpm_bench import run

    return lambda config, **flags: run(config, jobs=1, **flags)


@pytest.fixture
def quiet_again(monkeypatch):
    """Undoes what a command that runs in this process does to the logger."""
    logger = logging.getLogger("arpm_bench")
    for name in ("handlers", "propagate"):
        monkeypatch.setattr(logger, name, getattr(logger, name))
    yield
    logger.setLevel(logging.NOTSET)


@pytest.fixture
def call(tmp_path, monkeypatch, capsys, shared_worker, quiet_again):
    """Like `cli`, but in this process, which saves seconds of imports."""
    from arpm_bench.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["arpm-bench", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run
