"""Drawing numbers and arrays, for MATLAB's size arguments."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.arrays import Array, as_array, as_count
from nnclone.errors import notice
from nnclone.stream.generators import Twister
from nnclone.stream.ownership import current
from nnclone.stream.seeding import legacy_generator


def uniform(*shape: int) -> Array:
    """Draw an array of exactly this shape from (0, 1), filled by columns."""
    return current().for_rand.uniforms(math.prod(shape)).reshape(shape, order="F")


def symmetric(*shape: int) -> Array:
    """Draw an array of exactly this shape from (-1, 1), filled by columns."""
    return 2 * uniform(*shape) - 1


def _draw(sizes: tuple[Any, ...], one: Callable[[], float], many: Callable[[int], Array]) -> Any:
    """Draw for MATLAB's size arguments: n is n x n, a row is 1-D, and 1 x 1 is a scalar."""
    is_shape = len(sizes) == 1 and type(sizes[0]) is not int and np.ndim(sizes[0]) > 0
    shape = [as_count(size, "A size") for size in (np.ravel(sizes[0]) if is_shape else sizes)]
    if len(shape) == 1 and not is_shape:
        shape *= 2
    count = math.prod(shape)
    if count == 1 and len(shape) != 1:
        return one()
    if len(shape) == 2 and shape[0] == 1:
        return many(count)
    return many(count).reshape(shape, order="F")


def _draw_uniform(sizes: tuple[Any, ...]) -> Any:
    generator = current().for_rand
    return _draw(sizes, generator.uniform, generator.uniforms)


def rand(*sizes: Any) -> Any:
    """Draw uniform numbers from (0, 1).

    The legacy calls ``rand('seed', s)``, ``rand('state', s)`` and ``rand('twister', s)`` select
    and seed a generator for all functions but `randn`, until the next ``rng(seed)``. Their numbers
    have been compared with MATLAB's only for small seeds of 'seed', and for 'state' 0.

    Parameters
    ----------
    *sizes : int, or one shape
        ``rand()`` and ``rand(1, 1)`` are floats, ``rand(n)`` is (n, n), ``rand(1, n)`` is (n,),
        and any other is (m, n, ...).

    Examples
    --------
    >>> rng(0)
    >>> rand(2, 2).round(4)
    array([[0.8147, 0.127 ],
           [0.9058, 0.9134]])
    """
    if not sizes:
        return current().for_rand.uniform()
    if isinstance(sizes[0], str):
        current().for_rand = legacy_generator("rand", sizes)
        return None
    return _draw_uniform(sizes)


def randn(*sizes: Any) -> Any:
    """Draw standard normal numbers.

    The legacy calls ``randn('seed', s)`` and ``randn('state', s)`` give `randn` a generator of its
    own, until the next ``rng(seed)``. With 'seed', the numbers are MATLAB's. With 'state' they
    repeat, but are not MATLAB's. They are not MATLAB's either if only `rand` had a legacy call.

    Parameters
    ----------
    *sizes : int, or one shape
        As in `rand`.

    Examples
    --------
    >>> rng(0)
    >>> randn(1, 3).round(4)
    array([ 0.5377,  1.8339, -2.2588])
    """
    stream = current()
    if sizes and isinstance(sizes[0], str):
        stream.for_randn = legacy_generator("randn", sizes)
        return None
    generator = stream.for_randn
    if generator is not stream.for_rand and isinstance(generator, Twister):
        notice(
            "After randn('state', s) or a legacy call of rand, randn does not give MATLAB's "
            "numbers. To get the same numbers in both programs, use rng(s) or randn('seed', s)."
        )
    return _draw(sizes, generator.normal, generator.normals) if sizes else generator.normal()


def _bounds(imax: Any) -> tuple[int, int]:
    if type(imax) is int and imax >= 1:
        return 1, imax
    # The lower bound is 1 unless it is given. Any other count of numbers fails the check below.
    bounds = [1.0, *as_array(imax, "imax").ravel().tolist()]
    low, high = bounds[-2:] if len(bounds) in (2, 3) else (1.0, 0.0)
    if not (low.is_integer() and high.is_integer() and low <= high):
        raise ValueError(
            "imax must be a whole number of 1 or more, or two whole numbers [imin, imax] in "
            f"rising order, but it is {imax!r}."
        )
    return int(low), int(high)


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
    low, high = _bounds(imax)
    steps = _draw_uniform(sizes) * (high - low + 1)
    return low + (int(steps) if isinstance(steps, float) else steps.astype(np.intp))


def unidrnd(n: int, *sizes: Any) -> Any:
    """Draw whole numbers from 1 to `n`, with `sizes` as in `rand`.

    Examples
    --------
    >>> rng(0)
    >>> unidrnd(10)
    9
    """
    return randi(as_count(n, "n", least=1), *sizes)


def rands(rows: int, columns: Any = 1) -> Any:
    """Draw weights from (-1, 1).

    Parameters
    ----------
    rows : int
    columns : int, or ranges of shape (columns, 2)

    Returns
    -------
    ndarray, shape (rows, columns)
        As in `rand`, one row has the shape (columns,), and one number is a float.

    Examples
    --------
    >>> rng(0)
    >>> rands(1, 2).round(4)
    array([0.6294, 0.8116])
    """
    are_ranges = np.size(columns) > 1
    width = len(np.atleast_2d(columns)) if are_ranges else as_count(columns, "columns")
    return 2 * _draw_uniform((as_count(rows, "rows"), width)) - 1
