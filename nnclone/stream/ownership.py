"""Whose stream a draw comes from: the program's, a worker process's, or a block's own."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from nnclone.arrays import as_count
from nnclone.stream.generators import Generator, Twister

_DEFAULT_SEED = 5489  # what MATLAB's seed 0 stands for


class Stream:
    """The generators of `rand` and `randn`. Only a legacy call makes them differ."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.for_rand: Generator = Twister(seed or _DEFAULT_SEED)
        self.for_randn: Generator = self.for_rand

    def restart(self, seed: int) -> None:
        if isinstance(self.for_rand, Twister):  # far quicker than making a new one
            self.for_rand.seed(seed or _DEFAULT_SEED)
        else:
            self.for_rand = Twister(seed or _DEFAULT_SEED)
        self.seed, self.for_randn = seed, self.for_rand


def as_seed(seed: object) -> int:
    whole = as_count(seed, "The seed")
    if whole >= 2**32:
        raise ValueError(f"The seed must be below 2**32, got {seed!r}.")
    return whole


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(4))


_private: ContextVar[Stream | None] = ContextVar("stream", default=None)
_shared: Stream | None = None  # made at the first draw, as numpy.random is slow to import
_is_fork = False  # a forked process must not repeat its parent's numbers


def current() -> Stream:
    return _private.get() or _shared or _first_stream()


def _first_stream() -> Stream:
    """Start a program as MATLAB starts, and a worker process with a seed of its own."""
    global _shared
    is_worker = _is_fork
    if processes := sys.modules.get("multiprocessing"):  # joblib and Dask build on it
        if processes.parent_process():
            is_worker = True
        elif processes.current_process().name != "MainProcess":
            return _stream_of_a_starting_worker()
    _shared = Stream(fresh_seed() if is_worker else 0)
    return _shared


@cache
def _stream_of_a_starting_worker() -> Stream:
    """Serve the top of the main script, which a spawned worker runs again before it starts work.

    Data that is drawn there must be the parent's, and a seed that is set there is not the worker's.
    """
    return Stream(0)


def _leave_the_parents_stream() -> None:
    global _shared, _is_fork
    _shared, _is_fork = None, True
    _private.set(None)


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=_leave_the_parents_stream)


@contextmanager
def private_stream(seed: int) -> Iterator[None]:
    """Run a block as if after ``rng(seed)``, leaving the shared stream and other threads alone."""
    token = _private.set(Stream(as_seed(seed)))
    try:
        yield
    finally:
        _private.reset(token)
