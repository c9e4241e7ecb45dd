"""Running tasks on this machine's cores."""

from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from loky import cpu_count

from arpm_bench.data.dataset import Dataset
from arpm_bench.engine.task.task import Failure, Outcome
from arpm_bench.engine.worker import Surroundings, Ticket, WorkerPool
from arpm_bench.engine.worker_process import Order


class LocalBackend:
    """A thread for each worker waits on it."""

    def __init__(
        self,
        datasets: Mapping[str, Dataset],
        surroundings: Surroundings,
        jobs: int | None,
        timeout: float | None,
    ) -> None:
        self._datasets, self._timeout = datasets, timeout
        self._workers = WorkerPool(jobs or cpu_count(), surroundings)
        self._busy = False
        self._threads = ThreadPoolExecutor(self._workers.size)

    def run(self, orders: Iterator[tuple[Ticket, Order]]) -> Iterator[tuple[Ticket, Outcome | Failure]]:
        """Results as they come. The next task is drawn only once a result has been dealt with."""
        running: dict[Future[Outcome | Failure], Ticket] = {}
        self._busy = True
        while True:
            for ticket, order in islice(orders, self._workers.size - len(running)):
                dataset = self._datasets[order.task.dataset]
                running[self._threads.submit(self._workers.compute, order, dataset, self._timeout)] = ticket
            if not running:
                self._busy = False
                return
            # On Windows, only a wait that ends now and then lets Ctrl-C through.
            for future in wait(running, 0.5, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def close(self) -> None:
        self._workers.close(keep=not self._busy)
        self._threads.shutdown(cancel_futures=True)
