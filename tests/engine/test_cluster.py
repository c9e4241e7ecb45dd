"""Real `dask scheduler` and `dask worker` processes on loopback."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

from arpm_bench import InputError, api
from arpm_bench.locations import PACKAGE
from tests.processes import fits, record, start, wait_until, write_config

distributed = pytest.importorskip("distributed")


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def dask(tmp_path_factory):
    """Starts Dask's commands in an empty folder, away from the config and its Python files."""
    started, folder = [], tmp_path_factory.mktemp("dask")

    def run(*arguments, **environment):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        environment |= {"DASK_TEMPORARY_DIRECTORY": str(folder), "OPENBLAS_NUM_THREADS": "2"}
        started.append(
            subprocess.Popen(command, cwd=folder, env=os.environ | environment, stderr=subprocess.DEVNULL)
        )
        return started[-1]

    yield run
    for process in started:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()
        process.wait()


def join(dask, address, *more, **environment):
    return dask("worker", address, "--host", "127.0.0.1", "--nthreads", "1", *more, **environment)


def wait_for_workers(address, count):
    with distributed.Client(address, timeout=120, set_as_default=False) as client:
        client.wait_for_workers(count, timeout=120)


def local_class():
    class First(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.classes_ = sorted(set(y))
            return self

        def predict(self, X):
            return self.classes_[:1] * len(X)

    return First


def test_a_cluster_gives_a_local_runs_bytes_or_one_clear_message(tmp_path, dask, call, measure):
    """One test, since a cluster takes longer to start than all of this."""
    address = free_address()
    scheduler = dask("scheduler", "--host", address)
    doomed = join(dask, address, "--no-nanny")
    wait_for_workers(address, 1)
    write_config(tmp_path, "stalls", folds=10)
    with (tmp_path / "c.yaml").open("a") as file:
        file.write("  SVM: {estimator: sklearn.svm.SVC, grid: {C: [0.1, 10]}, select: best}\n")
    run = start(tmp_path, "run", "c.yaml", "--scheduler", address, "--out", "cluster")
    wait_until(lambda: len(fits(tmp_path)) == 5 or run.poll() is not None)
    (tmp_path / "trouble.py").rename(tmp_path / "away")  # The code must travel, also to a late worker.
    doomed.kill()
    join(dask, address)
    (tmp_path / "mended").touch()
    _, errors = run.communicate(timeout=200)
    assert run.returncode == 0, errors
    assert len({pid for _, pid, _ in fits(tmp_path)}) == 2
    assert {threads for _, _, threads in fits(tmp_path)} == {"1"}
    wait_until(
        lambda: not psutil.pid_exists(int(fits(tmp_path)[-1][1])), 30
    )  # The run leaves nothing behind.
    (tmp_path / "away").rename(tmp_path / "trouble.py")
    measure(tmp_path / "c.yaml", fresh=True, out=tmp_path / "local")
    assert record(tmp_path / "cluster") == record(tmp_path / "local")

    live = {"datasets": ["iris"], "cv": {"folds": 2}, "methods": {"Live": local_class()()}}
    assert api.run(live, scheduler=address).summary["mean"][0] == pytest.approx(100 / 3)

    other = tmp_path / "other" / "arpm_bench"
    shutil.copytree(PACKAGE, other, ignore=shutil.ignore_patterns("*.nb?"))
    with (other / "__init__.py").open("a") as file:
        file.write('__version__ = "0.0.1"\n')
    odd = join(dask, address, "--no-nanny", PYTHONPATH=str(other.parent))
    wait_for_workers(address, 2)
    refused = call("run", "c.yaml", "--scheduler", address, "--fresh")
    assert (refused.returncode, "arpm-bench is 0.0.1 there" in refused.stderr) == (2, True), refused.stderr

    odd.kill()
    with distributed.Client(address, set_as_default=False) as client:
        wait_until(lambda: len(client.nthreads()) == 1)
    for name in ("mended", "fits.log"):
        (tmp_path / name).unlink()
    run = start(tmp_path, "run", "c.yaml", "--scheduler", address, "--fresh")
    wait_until(lambda: len(fits(tmp_path)) == 5 or run.poll() is not None)
    scheduler.kill()
    _, errors = run.communicate(timeout=100)
    (tmp_path / "mended").touch()
    assert (run.returncode, errors.count("lost the cluster"), "Traceback" in errors) == (2, 1, False), errors


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path):
    write_config(tmp_path, "none")
    with pytest.raises(InputError, match="no Dask scheduler answers at tcp:"):
        api.run(tmp_path / "c.yaml", scheduler=free_address())


def test_a_tls_address_asks_for_certificates(tmp_path):
    write_config(tmp_path, "none")
    with pytest.raises(InputError, match=r"distributed\.comm\.tls"):
        api.run(tmp_path / "c.yaml", scheduler=free_address().replace("tcp", "tls"))
