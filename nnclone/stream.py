"""MATLAB's random stream: one for the whole toolbox, apart from NumPy's global state."""

import copy
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import numpy as np

from nnclone.arrays import Array, Indices, as_array, as_count
from nnclone.errors import notice

_DEFAULT_SEED = 5489
_MODULUS = 2**31 - 1


class _Congruential:
    """The generator of ``rand('seed', s)``: x <- 16807 x mod (2^31 - 1)."""

    def __init__(self, seed: int) -> None:
        self.state = ((seed & 0xFFFF) << 16 | seed >> 16) % _MODULUS or 1144108930

    def random_sample(self, count: int) -> Array:
        states = np.array([self.state], dtype=np.int64)
        while len(states) <= count:  # jump ahead by the length so far, which doubles it
            jump = pow(16807, len(states), _MODULUS)
            states = np.concatenate([states, states * jump % _MODULUS])
        self.state = int(states[count])
        return states[1 : count + 1] / _MODULUS


class Stream:
    """The state of the random stream, as ``rng()`` returns it."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self.generator: Any = None  # made at the first draw: numpy.random is slow to import
        self.normal_generator: _Congruential | None = None

    def draw(self, count: int) -> Array:
        if self.generator is None:
            self.generator = np.random.RandomState(self.seed or _DEFAULT_SEED)
        values: Array = self.generator.random_sample(count)
        return values

    def restart(self, seed: int) -> None:
        self.seed, self.normal_generator = seed, None
        if hasattr(self.generator, "seed"):  # far quicker than making a new one
            self.generator.seed(seed or _DEFAULT_SEED)
        else:
            self.generator = None


_shared = Stream()
_current = ContextVar("stream", default=_shared)


@contextmanager
def private_stream(seed: int) -> Iterator[None]:
    """Run a block as if after ``rng(seed)``, leaving the shared stream and other threads alone."""
    token = _current.set(Stream(_as_seed(seed)))
    try:
        yield
    finally:
        _current.reset(token)


def uniform(*shape: int) -> Array:
    """Draw an array from (0, 1), filled by columns."""
    return _current.get().draw(math.prod(shape)).reshape(shape, order="F")


def symmetric(*shape: int) -> Array:
    """Draw an array of exactly this shape from (-1, 1), filled by columns."""
    return 2 * uniform(*shape) - 1


def _as_seed(seed: Any) -> int:
    whole = as_count(seed, "The seed")
    if whole >= 2**32:
        raise ValueError(f"The seed must be below 2**32, got {seed!r}.")
    return whole


def _draw(sizes: tuple[Any, ...], source: Any = None) -> Any:
    """Draw for MATLAB's size arguments: none is a scalar, n is n x n, and a row is 1-D."""
    if len(sizes) == 1 and np.ndim(sizes[0]):
        shape = [as_count(size, "A size") for size in np.ravel(sizes[0])]
    else:
        shape = [as_count(size, "A size") for size in sizes]
        if len(shape) == 1:
            shape = [] if shape == [1] else shape * 2
    if len(shape) == 2 and shape[0] == 1:
        del shape[0]
    values = (source or _current.get().draw)(math.prod(shape))
    return values.reshape(shape, order="F") if shape else float(values[0])


def rng(seed: Any = None, generator: str = "twister") -> Any:
    """Seed the random stream as MATLAB does, or save and restore its state.

    Parameters
    ----------
    seed : int, 'default', 'shuffle' or a saved state
        Without it, nothing changes and the state is returned.
    generator : 'twister'

    Examples
    --------
    >>> rng(0)
    >>> state = rng()
    >>> round(rand(), 4)
    0.8147
    >>> rng(state)
    >>> round(rand(), 4)
    0.8147
    """
    stream = _current.get()
    if generator != "twister":
        raise ValueError(f"rng has only the generator 'twister', got {generator!r}.")
    if seed is None:
        return copy.deepcopy(stream)
    if isinstance(seed, Stream):
        vars(stream).update(vars(copy.deepcopy(seed)))
    elif not isinstance(seed, str):
        stream.restart(_as_seed(seed))
    elif seed in ("default", "shuffle"):
        stream.restart(0 if seed == "default" else int.from_bytes(os.urandom(4)))
    else:
        raise ValueError(f"rng takes a whole number, 'default' or 'shuffle', got {seed!r}.")
    return None


def _legacy_generator(function: str, arguments: tuple[Any, ...]) -> _Congruential:
    if len(arguments) != 2 or arguments[0] != "seed":
        raise ValueError(
            f"Of the legacy forms there is only {function}('seed', s), got {arguments!r}. "
            "Use rng(s)."
        )
    return _Congruential(int(as_array(arguments[1], "The seed").item()) % 2**32)


def rand(*sizes: Any) -> Any:
    """Draw uniform numbers from (0, 1), or with ``rand('seed', s)`` select the legacy generator.

    Parameters
    ----------
    *sizes : int, or one shape
        ``rand()`` is a float, ``rand(n)`` is (n, n), ``rand(1, n)`` is (n,), else (m, n, ...).

    Examples
    --------
    >>> rng(0)
    >>> rand(2, 2).round(4)
    array([[0.8147, 0.127 ],
           [0.9058, 0.9134]])
    """
    if sizes and isinstance(sizes[0], str):
        _current.get().generator = _legacy_generator("rand", sizes)
        return None
    return _draw(sizes)


def setdemorandstream(seed: int = 0) -> None:
    """Select the legacy generator with this seed, as ``rand('seed', seed)`` does.

    Examples
    --------
    >>> setdemorandstream(0)
    >>> round(rand(), 4)
    0.219
    """
    rand("seed", seed)


@cache
def _say_that_randn_differs() -> None:
    notice("randn repeats under a seed, but cannot give MATLAB's numbers.")


def randn(*sizes: Any) -> Any:
    """Draw standard normal numbers. They repeat under a seed, but are not MATLAB's.

    Parameters
    ----------
    *sizes : int, or one shape
        As in `rand`. ``randn('seed', s)`` gives `randn` a generator of its own.

    Examples
    --------
    >>> randn(2, 3).shape
    (2, 3)
    """
    from scipy.special import ndtri

    stream = _current.get()
    if sizes and isinstance(sizes[0], str):
        stream.normal_generator = _legacy_generator("randn", sizes)
        return None
    _say_that_randn_differs()
    draw = stream.normal_generator.random_sample if stream.normal_generator else stream.draw
    return _draw(sizes, lambda count: ndtri(draw(count)))


def randi(imax: Any, *sizes: Any) -> Any:
    """Draw whole numbers from 1 to `imax`, both included.

    Parameters
    ----------
    imax : int or [imin, imax]
    *sizes : int, or one shape
        As in `rand`.

    Examples
    --------
    >>> rng(0)
    >>> randi(10, 1, 4)
    array([ 9, 10,  2, 10])
    """
    bounds = [1.0, *as_array(imax, "imax").ravel().tolist()]
    low, high = bounds[-2:] if len(bounds) in (2, 3) else (1.0, 0.0)
    if not (low.is_integer() and high.is_integer() and low <= high):
        raise ValueError(f"imax must be a whole number from 1, or [imin, imax], got {imax!r}.")
    values = np.floor(_draw(sizes) * (high - low + 1)) + low
    return values.astype(np.intp) if values.ndim else int(values)


def unidrnd(n: int, *sizes: Any) -> Any:
    """Draw whole numbers from 1 to `n`, with `sizes` as in `rand`.

    Examples
    --------
    >>> rng(0)
    >>> unidrnd(10)
    9
    """
    return randi(as_count(n, "n", least=1), *sizes)


def randperm(n: int, k: int | None = None) -> Indices:
    """Return MATLAB's random order of `n` samples, as positions from 0.

    Parameters
    ----------
    n : int
    k : int, optional
        Keep only the first `k`.

    Returns
    -------
    ndarray of int, shape (n,) or (k,)

    Examples
    --------
    >>> rng(0)
    >>> randperm(4)
    array([2, 0, 1, 3])
    """
    n = as_count(n, "n")
    k = n if k is None else as_count(k, "k")
    if k > n:
        raise ValueError(f"randperm cannot take k={k} of n={n} positions.")
    return uniform(n).argsort()[:k]


def rands(rows: int, columns: Any = 1) -> Array:
    """Draw weights from (-1, 1).

    Parameters
    ----------
    rows : int
    columns : int, or ranges of shape (columns, 2)

    Returns
    -------
    ndarray, shape (rows, columns)

    Examples
    --------
    >>> rng(0)
    >>> rands(1, 2).round(4)
    array([[0.6294, 0.8116]])
    """
    width = len(columns) if np.size(columns) > 1 else as_count(columns, "columns")
    return symmetric(as_count(rows, "rows"), width)
