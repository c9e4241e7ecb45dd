"""Running tasks on a Dask cluster. Each thread of a Dask worker drives one of our worker processes."""

import logging
import math
import multiprocessing
import pickle
import time
import uuid
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client, KilledWorker, Reschedule, SchedulerPlugin, WorkerPlugin, get_worker

from arpm_bench import __version__
from arpm_bench.data.dataset import Dataset
from arpm_bench.engine.fingerprints import libraries, task_code
from arpm_bench.engine.packages import package_code
from arpm_bench.engine.task.task import Failure, Outcome
from arpm_bench.engine.worker import Surroundings, Ticket, WorkerPool
from arpm_bench.engine.worker_process import Order
from arpm_bench.errors import InputError

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 4
_CONNECTION_ERRORS = (OSError, CancelledError)
_QUEUED_FOR_EACH_THREAD = 3
_SAME_INSTALLATION = "Install the same versions on every machine, then restart the scheduler and the workers."


def installation(packages: list[str]) -> dict[str, str]:
    """All that a cached result assumes about the machine that computed it."""
    others = {f"the code of {name}": package_code(name) or "missing" for name in packages}
    return {"arpm-bench": __version__, "the code of arpm-bench": task_code(), **libraries(), **others}


def _difference(ours: Mapping[str, str], theirs: Mapping[str, str]) -> str:
    name = next((name for name in ours if ours[name] != theirs.get(name)), None)
    return f"{name} is {theirs.get(name, 'missing')} there, and {ours[name]} here" if name else ""


class _DataPlugin(WorkerPlugin):
    """A run's data and processes on one Dask worker. Dask sends it to each once, to late ones too."""

    def __init__(self, datasets: Mapping[str, Dataset], packages: list[str]) -> None:
        self.datasets = datasets
        self.packages = packages
        self.expected = installation(packages)

    def setup(self, worker: Any) -> None:
        self.difference = _difference(self.expected, installation(self.packages))
        self.workers = WorkerPool(worker.state.nthreads, Surroundings())
        # Dask's workers are daemons, which may have no children. Ours exit with their parent.
        multiprocessing.current_process().daemon = False

    def teardown(self, worker: Any) -> None:
        self.workers.close()


class _CleanUpPlugin(SchedulerPlugin):
    """Removes a run's data and processes when its client leaves, even if that was killed."""

    def __init__(self, client: str, name: str) -> None:
        self.client, self.name = client, name

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def _compute(plugin_name: str, packed: bytes, timeout: float | None) -> Outcome | Failure:
    host = get_worker()
    plugin: Any = host.plugins.get(plugin_name)
    if plugin is None or plugin.difference:
        cause = plugin.difference if plugin else "it could not take the data"
        raise InputError(f"--scheduler: the worker {host.address} differs: {cause}. {_SAME_INSTALLATION}")
    order = pickle.loads(packed)
    result = plugin.workers.compute(order, plugin.datasets[order.task.dataset], timeout)
    if plugin.workers.closed:  # Dask's worker is shutting down, which is no fault of the estimator.
        raise Reschedule
    return result


def _why_no_connection(address: str, error: Exception) -> str:
    """Say why a client could not connect, and what to do."""
    if address.startswith(("tls://", "wss://")) and (
        isinstance(error, TypeError) or "SSL" in repr(error.__cause__) + repr(error)
    ):
        return (
            f"cannot make a TLS connection to {address} ({error}). Give Dask the certificates, in its "
            "configuration under distributed.comm.tls: ca-file, client.cert and client.key."
        )
    return (
        f"no Dask scheduler answers at {address} ({error}). "
        "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
    )


class ClusterBackend:
    def __init__(
        self, address: str, datasets: Mapping[str, Dataset], packages: list[str], timeout: float | None
    ) -> None:
        self._address = address
        self._timeout = timeout
        self._name = f"arpm-bench-{uuid.uuid4().hex}"
        # These print tracebacks of their own when a connection breaks.
        for name in ("distributed", "distributed.client", "tornado.application", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"--scheduler: {_why_no_connection(address, error)}") from None
        try:
            plugin = _DataPlugin(datasets, packages)
            self._require_same_installation(packages, plugin.expected)
            self._client.register_plugin(_CleanUpPlugin(self._client.id, self._name), name=self._name)
            self._client.register_plugin(plugin, name=self._name)
        except BaseException as error:
            self.close()
            if isinstance(error, _CONNECTION_ERRORS):
                raise self._lost() from None
            raise

    def run(self, orders: Iterator[tuple[Ticket, Order]]) -> Iterator[tuple[Ticket, Outcome | Failure]]:
        """Yield results as they come."""
        try:
            yield from self._run(orders)
        except InputError:
            raise
        except Exception as error:
            # What a client raises once its scheduler is gone depends on the call and on the moment.
            if self._client.status == "running" and not isinstance(error, _CONNECTION_ERRORS):
                raise
            raise self._lost() from None

    def _run(self, orders: Iterator[tuple[Ticket, Order]]) -> Iterator[tuple[Ticket, Outcome | Failure]]:
        running: dict[Any, Ticket] = {}
        finished: SimpleQueue[Any] = SimpleQueue()
        threads, asked = -1, -math.inf
        while True:
            if time.monotonic() - asked > 1:
                before = threads
                threads = self._threads()
                asked = time.monotonic()
                if before and not threads:
                    log.info("The scheduler at %s has no workers. Waiting for some.", self._address)
            room = max(1, _QUEUED_FOR_EACH_THREAD * threads)
            for ticket, order in islice(orders, max(0, room - len(running))):
                # Packed, so that Dask does not search the config's values for things to compute.
                future = self._client.submit(
                    _compute, self._name, pickle.dumps(order), self._timeout, pure=False
                )
                running[future] = ticket
                future.add_done_callback(finished.put)
            if not running:
                return
            with suppress(Empty):
                future = finished.get(timeout=0.5)
                yield running.pop(future), self._result(future)

    def close(self) -> None:
        with suppress(Exception):  # The scheduler may be gone.
            self._client.close(timeout=1)

    def _threads(self) -> int:
        try:
            if self._client.status == "running":
                return sum(self._client.nthreads().values())
        except OSError:
            pass
        raise self._lost()

    def _result(self, future: Any) -> Outcome | Failure:
        try:
            return future.result()
        except KilledWorker:
            return Failure("several Dask workers in turn died while running it")
        except InputError:
            raise
        except Exception as error:
            raise self._lost(f" ({type(error).__name__}: {error})") from None

    def _lost(self, cause: str = "") -> InputError:
        return InputError(
            f"--scheduler: lost the cluster at {self._address}{cause}. "
            "Finished tasks are cached: run the same command again to resume."
        )

    def _require_same_installation(self, packages: list[str], ours: Mapping[str, str]) -> None:
        # A local function travels whole, so it also runs where this package is old or missing.
        def ask() -> dict[str, str]:
            from importlib import import_module

            try:
                version = import_module("arpm_bench").__version__
            except ImportError:
                return {}
            try:
                return import_module("arpm_bench.engine.cluster").installation(packages)
            except Exception:
                return {"arpm-bench": version}

        for worker, theirs in self._client.run(ask).items():
            if difference := _difference(ours, theirs):
                raise InputError(
                    f"--scheduler: the worker {worker} differs: {difference}. {_SAME_INSTALLATION}"
                )
        if difference := _difference({"arpm-bench": __version__}, self._client.run_on_scheduler(ask)):
            raise InputError(f"--scheduler: the scheduler differs: {difference}. {_SAME_INSTALLATION}")
