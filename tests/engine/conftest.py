import pytest

from arpm_bench import api
from arpm_bench.engine import local
from arpm_bench.engine.worker import Worker


@pytest.fixture(scope="session")
def lasting_worker():
    """One real worker process for many runs, since starting it costs more than they do."""
    worker = Worker()
    stop, worker.close = worker.close, lambda: None
    yield worker
    stop()


@pytest.fixture
def measure(lasting_worker, monkeypatch):
    monkeypatch.setattr(local, "Worker", lambda: lasting_worker)
    return lambda config, **flags: api.run(config, jobs=1, **flags)
