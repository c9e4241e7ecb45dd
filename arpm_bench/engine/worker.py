"""A process that computes one task at a time, so that a crash or a time limit costs that task alone.

Starting one takes longer than a small run, so a run leaves its workers to the next one.
"""

import multiprocessing.util
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from queue import LifoQueue
from typing import Any, TypeVar

from loky import ProcessPoolExecutor

from arpm_bench.data.dataset import Dataset
from arpm_bench.engine import worker_process
from arpm_bench.engine.fingerprints import task_code
from arpm_bench.engine.orphans import start_guard
from arpm_bench.engine.packages import last_installations
from arpm_bench.engine.task.task import Failure, Outcome
from arpm_bench.engine.worker_process import Order
from arpm_bench.user_code.modules import UserCode

Question = Callable[[list[str]], dict[Any, str]]
Ticket = TypeVar("Ticket")
"""What a caller hands a backend with an order, and gets back with the result."""

IDLE_SECONDS = 300
"""A worker ends when no run has used it for this long."""
_START_SECONDS = 300
"""Imports and compilation get this long on top of a time limit."""
_READ_BY_NO_LIBRARY = ("ARPM_BENCH_", "PYTEST_CURRENT_TEST")
"""A change to these variables needs no new process."""


def _search_path() -> list[str]:
    return list(dict.fromkeys(str(Path(entry).absolute()) for entry in sys.path))


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What a run expects of its workers, taken when it begins."""

    codes: Iterable[UserCode] = ()
    folder: str = field(default_factory=os.getcwd)
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    search_path: list[str] = field(default_factory=_search_path)
    software: object = field(default_factory=lambda: (task_code(), last_installations()))

    @property
    def process(self) -> object:
        """What a process takes in as it starts. If this changes, it is replaced."""
        environment = self.environment.items()
        lasting = {name: value for name, value in environment if not name.startswith(_READ_BY_NO_LIBRARY)}
        return lasting, self.software

    @property
    def study(self) -> set[object]:
        """Where the user's code comes from. If any is gone, a process that ran such code is replaced."""
        return {self.folder, tuple(self.search_path), *((code.folder, code.digest) for code in self.codes)}


class Worker:
    """Used by one thread, but any thread may `close` it."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._guard: subprocess.Popen[bytes] | None = None
        self._surroundings: Surroundings | None = None
        """Those of the run that the process served last."""
        self._warm: set[tuple[str, str]] = set()
        self._dataset: Dataset | None = None
        """The one that the process holds, so that it travels once and not with every task."""
        self._lock = threading.Lock()
        self._closed = False

    def compute(
        self, order: Order, dataset: Dataset, surroundings: Surroundings, timeout: float | None
    ) -> Outcome | Failure:
        """Run a task, after readying the process for its run, its data set and its method."""
        allowed = timeout and timeout + _START_SECONDS
        method = order.task.method
        try:
            self._enter(surroundings, allowed)
            if dataset is not self._dataset:
                self._call(allowed, worker_process.hold, dataset)
                self._dataset = dataset
            if (method.digest, method.code.folder) not in self._warm:
                self._call(allowed, worker_process.warm_up, order)
                self._warm.add((method.digest, method.code.folder))
            return self._call(timeout, worker_process.compute, order)
        except TimeoutError:
            self._stop()
            return Failure(f"a task took longer than --timeout {timeout:g} s")
        except BrokenExecutor:
            self._stop()
            return Failure("its process died: the estimator crashed or exited, or memory ran out")

    def ask(self, question: Question, names: list[str], surroundings: Surroundings) -> dict[Any, str]:
        """Call a function that imports the user's modules. The answer is empty if they bring it down."""
        try:
            self._enter(surroundings, _START_SECONDS)
            return self._call(_START_SECONDS, question, names)
        except (TimeoutError, BrokenExecutor):  # A task will meet the same, and report it.
            self._stop()
            return {}

    def rest(self) -> bool:
        """Let go of a run's data. False if there is no process to keep."""
        self._dataset = None
        with self._lock, suppress(BrokenExecutor):
            return self._pool is not None and bool(self._pool.submit(worker_process.end_run))
        return False

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _enter(self, new: Surroundings, timeout: float | None) -> None:
        """Make sure that there is a process, and that nothing in it is out of date."""
        if new is self._surroundings:
            return
        if not self._can_go_on(new):
            self._stop()
            pid = self._call(timeout, worker_process.start, os.getpid())
            with self._lock:
                self._guard = start_guard(pid) if self._pool else None
            self._begin_run(new, same_study=True)
        self._surroundings = new
        self._dataset = None
        self._warm = set()

    def _can_go_on(self, new: Surroundings) -> bool:
        old = self._surroundings
        if old is None or old.process != new.process:
            return False
        try:
            return self._begin_run(new, same_study=old.study <= new.study)
        except (TimeoutError, BrokenExecutor):  # It was killed while idle, which is no task's fault.
            return False

    def _begin_run(self, new: Surroundings, *, same_study: bool) -> bool:
        begin = partial(worker_process.begin_run, same_study=same_study)
        return self._call(_START_SECONDS, begin, new.folder, new.search_path, new.environment)

    def _call(self, timeout: float | None, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function in the process, which starts if there is none."""
        with self._lock:
            if self._closed:
                raise BrokenExecutor
            if self._pool is None:
                self._pool = ProcessPoolExecutor(1, env=worker_process.ENVIRONMENT)
                # The process inherits this, so Ctrl-C cannot reach it even while Python starts.
                in_background = threading.current_thread() is not threading.main_thread()
                if in_background and hasattr(signal, "pthread_sigmask"):
                    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            future = self._pool.submit(function, *arguments)
        return future.result(timeout)

    def _stop(self) -> None:
        with self._lock:
            pool, guard = self._pool, self._guard
            self._pool = None
            self._guard = None
            self._surroundings = None
            self._dataset = None
            if pool is not None:
                pool.shutdown(kill_workers=True)
            if guard is not None:
                guard.kill()
                guard.communicate()


class WorkerPool:
    """A run's workers, which its threads share. A worker's process starts with its first task."""

    def __init__(self, size: int, surroundings: Surroundings) -> None:
        self.size = size
        self.closed = False
        self._surroundings = surroundings
        self._workers = [_kept.take() or Worker() for _ in range(size)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in reversed(self._workers):
            self._idle.put(worker)

    def compute(self, order: Order, dataset: Dataset, timeout: float | None) -> Outcome | Failure:
        worker = self._idle.get()
        try:
            return worker.compute(order, dataset, self._surroundings, timeout)
        finally:
            self._idle.put(worker)

    def close(self, keep: bool = False) -> None:
        """Stop the workers. `keep` leaves them to the next run, and is for a pool with no task under way."""
        self.closed = True
        while self._workers:
            worker = self._workers.pop()
            if keep and worker.rest():
                _kept.put(worker)
            else:
                worker.close()


def ask_a_worker(question: Question, names: list[str], codes: Iterable[UserCode]) -> dict[Any, str]:
    """Call a function in a worker that has none of the user's modules loaded. `codes` are the run's."""
    worker = _kept.take() or Worker()
    try:
        answer = worker.ask(question, names, Surroundings(codes))
    except BaseException:
        worker.close()
        raise
    _kept.put(worker)
    return answer


class _Kept:
    """The workers that wait for a run, each with the timer that ends it."""

    def __init__(self) -> None:
        self.disown()

    def disown(self) -> None:
        """Begin with none. A forked process must leave those of its parent alone."""
        self._timers: dict[Worker, threading.Timer] = {}
        self._lock = threading.Lock()

    def take(self) -> Worker | None:
        """Take the one that was put last."""
        with self._lock:
            if not self._timers:
                return None
            worker, timer = self._timers.popitem()
        timer.cancel()
        return worker

    def put(self, worker: Worker) -> None:
        _stop_at_exit(os.getpid())
        timer = threading.Timer(IDLE_SECONDS, self._expire, [worker])
        timer.daemon = True
        with self._lock:
            self._timers[worker] = timer
        timer.start()

    def _expire(self, worker: Worker) -> None:
        with self._lock:
            if self._timers.get(worker) is not threading.current_thread():
                return
            del self._timers[worker]
        worker.close()


_kept = _Kept()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_kept.disown)


def stop_kept_workers() -> None:
    """End the workers that earlier runs have left. The next run starts its own."""
    while worker := _kept.take():
        worker.close()


@cache
def _stop_at_exit(pid: int) -> None:
    """Arrange it once in each process."""
    # One that multiprocessing started waits for its children before it runs any other exit handler.
    multiprocessing.util.Finalize(None, stop_kept_workers, exitpriority=100)
    # Not atexit, which comes after loky has waited for each worker to wind down, and for its threads.
    with suppress(RuntimeError):  # Python is exiting already.
        threading._register_atexit(stop_kept_workers)  # type: ignore[attr-defined]
