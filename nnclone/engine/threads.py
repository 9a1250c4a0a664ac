"""Several cores for large problems, with results that do not depend on how many there are.

BLAS threads leave the element-wise work on one core, and NumPy's and SciPy's pools fight. So BLAS
is held to one thread while we work, and as many threads of our own share out the samples.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, TypeVar

import numpy as np

from nnclone.engine.blas import blas_held

Part = TypeVar("Part")
Result = TypeVar("Result")

MOST_THREADS = 4  # more would only queue for Python's interpreter lock
BELOW_ANY_THREADS = 20_000  # weights times samples, for which not even BLAS would start one
WORTH_A_THREAD = 8e6  # multiply-adds; less is done before a sleeping thread has woken
# A matrix with this many rows is left to SciPy's BLAS threads, to factor and to build: they spin
# for a long time after each call, and would take a core from ours.
WORTH_BLAS_THREADS = 1200


class _Worker(threading.Thread):
    """Runs one job at a time. An executor's futures would cost a tenth of a short epoch."""

    def __init__(self) -> None:
        super().__init__(name="nnclone", daemon=True)
        self.jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._results: SimpleQueue[Any] = SimpleQueue()
        self.start()

    def run(self) -> None:
        # Both settings can be per thread, so those of the calling thread do not reach us.
        with blas_held(), np.errstate(all="ignore"):
            while job := self.jobs.get():
                try:
                    self._results.put(job())
                except BaseException as error:
                    self._results.put(error)

    def result(self) -> Any:
        if isinstance(result := self._results.get(), BaseException):
            raise result
        return result


class Team:
    """The threads of one run. It has as many as the user allows BLAS; outside `with`, one."""

    def __init__(self) -> None:
        self.size = 1
        self._workers: list[_Worker] = []
        self._hold = ExitStack()

    def __enter__(self) -> Self:
        self.size = min(MOST_THREADS, self._hold.enter_context(blas_held()))
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            for worker in self._workers:
                worker.jobs.put(None)
            for worker in self._workers:
                worker.join()
        finally:
            self.size, self._workers = 1, []
            self._hold.close()

    def map(
        self, job: Callable[[int, Part], Result], parts: Sequence[Part], cost: float
    ) -> list[Result]:
        """Return ``job(number, part)`` for each part, in order. `cost` is in multiply-adds."""
        threads = min(self.size, len(parts))
        if threads == 1 or cost < WORTH_A_THREAD:
            return [job(number, part) for number, part in enumerate(parts)]
        while len(self._workers) < threads - 1:
            self._workers.append(_Worker())

        def share(thread: int) -> list[Result]:
            return [job(number, parts[number]) for number in range(thread, len(parts), threads)]

        others = self._workers[: threads - 1]
        for thread, worker in enumerate(others, start=1):
            worker.jobs.put(partial(share, thread))
        shares = [share(0), *(other.result() for other in others)]
        return [shares[i % threads][i // threads] for i in range(len(parts))]


def into_parts(blocks: Sequence[Part]) -> list[Sequence[Part]]:
    """Group blocks for the threads. Sums follow these groups, whatever the number of threads."""
    count = min(len(blocks), MOST_THREADS)
    return [blocks[i::count] for i in range(count)]


def block_count(samples: int, width: int) -> int:
    """Return how many blocks of about `width` samples to make, so that threads get equal shares."""
    count = max(round(samples / width), 1)
    return count if count <= 2 else -(-count // MOST_THREADS) * MOST_THREADS
