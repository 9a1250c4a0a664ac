"""Holding the BLAS libraries to one thread, and giving the user's setting back.

What a limit means differs between the libraries, and between versions of threadpoolctl:

- OpenBLAS usually has one count for the whole process. Only the last of our threads to finish may
  give it back. From threadpoolctl 3.8, the thread that sets the count also owns it, and other
  threads are ignored. So we give up that ownership at once, and check that a change took effect.
- MKL, and OpenBLAS on OpenMP, have a count for each thread. Each thread sets and restores its own.
- Apple's Accelerate is not found, and cannot be limited. The environment says what the user allows.

We tell the first two kinds apart by looking at the count from another thread.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from typing import Any

# joblib sets both in its workers, and Dask the second.
_LIMITS_FOR_ACCELERATE = ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS")


class _Library:
    """One BLAS library, and the threads that hold it. Call its methods under `_lock`."""

    def __init__(self, selection: Any) -> None:
        self._selection = selection
        [self._controller] = selection.lib_controllers
        self._holders: list[int] = []
        self._is_per_thread: bool | None = None  # known once we have lowered the count
        self._users_counts: dict[int | None, int] = {}  # by thread, or under None for the process

    def _scope(self) -> int | None:
        return threading.get_ident() if self._is_per_thread else None

    def _count(self) -> int:
        return self._controller.get_num_threads() or 1

    def _is_different_elsewhere(self) -> bool:
        seen: list[int] = []
        other = threading.Thread(target=lambda: seen.append(self._count()))
        other.start()
        other.join()
        return seen != [self._count()]

    def _set(self, count: int) -> None:
        self._controller.set_num_threads(count)
        # The end of this block gives up our ownership, unless the user's own block is around us.
        with self._selection.limit(limits=None):
            pass

    def hold(self) -> int:
        """Lower the count to 1, and return how many threads may work in the library's place."""
        self._holders.append(threading.get_ident())
        if (count := self._count()) > 1:
            if self._is_per_thread is None and self._is_different_elsewhere():
                self._is_per_thread = True
            self._set(1)
            if self._count() > 1:  # another thread owns the count, so BLAS keeps its threads
                return 1
            if self._is_per_thread is None:
                self._is_per_thread = self._is_different_elsewhere()
            self._users_counts.setdefault(self._scope(), count)
        return self._users_counts.get(self._scope(), 1)

    def release(self) -> None:
        thread = threading.get_ident()
        self._holders.remove(thread)
        is_held = thread in self._holders if self._is_per_thread else bool(self._holders)
        if not is_held and self._scope() in self._users_counts:
            self._set(self._users_counts.pop(self._scope()))

    def lend(self, is_lent: bool) -> None:
        """Go to the user's count, or back to 1, if we have lowered it."""
        if users_count := self._users_counts.get(self._scope()):
            self._set(users_count if is_lent else 1)


_lock = threading.Lock()
_known: dict[str, _Library] = {}
_one_thread_blocks: list[None] = []  # an entry for each open block: appending needs no lock


@cache
def _libraries(scipy_is_loaded: bool) -> list[_Library]:
    """Search for the libraries, which takes 3 ms. SciPy brings one of its own."""
    from threadpoolctl import ThreadpoolController

    found = ThreadpoolController().select(user_api="blas")
    for controller in found.lib_controllers:
        if controller.filepath not in _known:
            _known[controller.filepath] = _Library(found.select(filepath=controller.filepath))
    return list(_known.values())


def _threads_without_a_library() -> int:
    if sys.platform == "darwin":
        for variable in _LIMITS_FOR_ACCELERATE:
            if os.environ.get(variable, "").isdecimal():
                return max(int(os.environ[variable]), 1)
        return os.cpu_count() or 1
    return 1  # an unknown library may have threads of its own


def _release(library: _Library) -> None:
    with _lock:
        library.release()


@contextmanager
def blas_held() -> Iterator[int]:
    """Hold BLAS to one thread, and give the number of threads that the user allows instead."""
    with ExitStack() as releases:
        allowed = []
        with _lock:
            for library in _libraries("scipy.linalg" in sys.modules):
                releases.callback(_release, library)
                allowed.append(library.hold())
        if _one_thread_blocks:
            yield 1
        else:
            yield min(allowed) if allowed else _threads_without_a_library()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Let BLAS and nnclone use one thread, so that results and times do not depend on the cores.

    Blocks may nest, and may overlap in several threads. Each thread that computes needs its own.
    """
    import_module("scipy.linalg")  # now, so that its BLAS is held too
    _one_thread_blocks.append(None)
    try:
        with blas_held():
            yield
    finally:
        _one_thread_blocks.pop()


def _lend(is_lent: bool) -> None:
    with _lock:
        for library in _known.values():
            library.lend(is_lent and not _one_thread_blocks)


@contextmanager
def blas_threads_restored() -> Iterator[None]:
    """Give BLAS its threads back, for the work on one large matrix."""
    try:
        _lend(True)
        yield
    finally:
        _lend(False)
