"""What runs in a worker's process. `worker.py` calls these functions from the main one."""

import importlib
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache

import psutil

from arpm_bench.data.dataset import Dataset
from arpm_bench.engine.orphans import kill_with_children
from arpm_bench.engine.session import Session
from arpm_bench.engine.task import compute as computing
from arpm_bench.engine.task.task import Failure, Outcome, Task
from arpm_bench.engine.user_parts import UserParts
from arpm_bench.engine.variables import Digests, digests_after_import
from arpm_bench.engine.witness.imports import watch_imports
from arpm_bench.engine.witness.inputs import watch_environment, watch_files
from arpm_bench.engine.witness.readers import Readers
from arpm_bench.user_code.live import forget_unpacked
from arpm_bench.user_code.modules import UserCode, describe_error, importable
from arpm_bench.user_code.objects import find_object

_THREADS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
ENVIRONMENT = {f"{name}_NUM_THREADS": "1" for name in _THREADS} | {
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # The cores are taken, and new processes would lack the user's files.
    "PYTHONHASHSEED": "0",
    # Else loky restarts a worker that has grown, and the imports count against the next time limit.
    "LOKY_MAX_MEMORY_LEAK_SIZE": str(10**18),
}
"""What a worker has on top of the main process's."""


@dataclass(frozen=True)
class Order:
    """A task, with what it needs of the process that asked for it."""

    task: Task
    session: Session = field(default_factory=Session)


class _State:
    """What the process keeps from one call to the next."""

    readers: Readers
    dataset: Dataset
    code = UserCode()
    """The files beside a config that are importable now. Importing them for each task could be slow."""
    imports = ExitStack()


def start(parent: int) -> int:
    """Set the process up, and return its id."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError):
        os.dup2(2, 1)  # Standard output is for results, not for what estimators print.
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    _State.readers = Readers()
    watch_imports(_State.readers)
    return os.getpid()


def _exit_with(parent: int) -> None:
    """End this process when the main one is gone. It has no guard while it starts, nor on Windows."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.3)
    kill_with_children(os.getpid())


def begin_run(
    folder: str, search_path: list[str], environment: Mapping[str, str], *, same_study: bool
) -> bool:
    """Get ready for a run, or say that only a new process could do it.

    `same_study` is whether the folders and their code are those of the last run.
    """
    readers = _State.readers
    if readers.saw_user_code and not same_study:
        return False
    os.chdir(folder)
    sys.path[:] = search_path
    for name in readers.environment.keys() - environment.keys() - ENVIRONMENT.keys():
        os.environ.pop(name, None)
    os.environ.update({name: value for name, value in environment.items() if name not in ENVIRONMENT})
    _State.imports.close()
    _State.code = UserCode()
    forget_unpacked()
    importlib.invalidate_caches()
    return readers.begin_run(environment) and readers.unload_user_modules()


def end_run() -> None:
    """Free the data."""
    with suppress(AttributeError):
        del _State.dataset


def hold(dataset: Dataset) -> None:
    """Keep the data set of the next tasks."""
    _State.dataset = dataset


def variables_as_imported(modules: list[str]) -> Digests:
    """Hash the variables that the user's modules give themselves. Empty if one cannot be imported."""
    _watch_inputs()
    _State.readers.begin_task()
    with suppress(Exception, SystemExit):  # A task will meet the same error, and report it.
        return digests_after_import(modules)
    return {}


def read_on_import(paths: list[str]) -> dict[str, str]:
    """List what it takes to import some modules, or the objects at some import paths."""
    _watch_inputs()
    _State.readers.begin_task()
    for path in paths:
        with suppress(Exception, SystemExit):
            find = find_object if "." in path else importlib.import_module
            find(path)
    return _State.readers.read_by_task({path.partition(".")[0] for path in paths})


def warm_up(order: Order) -> None:
    """Import and compile what a task needs."""
    with suppress(Exception, SystemExit), _ready_for(order):  # The task will report any error.
        computing.warm_up(order.task)


def compute(order: Order) -> Outcome | Failure:
    """Run a task, and add to its outcome what it has read."""
    try:
        with _ready_for(order) as parts:
            result = computing.compute(order.task, _State.dataset)
    except (Exception, SystemExit) as error:  # From importing the modules whose variables are set.
        return Failure(describe_error(error, order.task.method.code), traceback.format_exc())
    if isinstance(result, Failure) or parts.stock:
        return result
    return replace(result, read=result.read | _State.readers.read_by_task(parts.packages, parts.sent))


@contextmanager
def _ready_for(order: Order) -> Iterator[UserParts]:
    task, values = order.task, order.session.values
    parts = UserParts.of(task.method, task.tuning.metric if task.tuning else None).with_live(values)
    code = task.method.code
    # The modules of a live object come from the import path, and a config's files must not hide them.
    matters = code.files or (parts.live and not parts.stock)
    if matters and (code.folder, code.digest) != (_State.code.folder, _State.code.digest):
        _State.imports.close()
        _State.imports.enter_context(importable(code))
        _State.code = code
    if not parts.stock:
        _watch_inputs()
    _State.readers.begin_task(parts.codes)
    with order.session.applied():
        yield parts


@cache
def _watch_inputs() -> None:
    """Begin when the user's code first runs, since an audit hook slows every process that has one."""
    watch_files(_State.readers)
    watch_environment(_State.readers, ignored=ENVIRONMENT)
