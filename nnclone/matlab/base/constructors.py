"""Constants, and arrays that are built from sizes or from a rule."""

import math
import sys
from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    choice,
    flat,
    is_plain_size,
    results,
    silently,
    to_floats,
    to_matrix,
    to_reals,
    to_scalar,
    to_shape,
    to_whole,
    unsupported,
)
from nnclone.matlab.values import INTEGER_CLASSES, to_array, to_class, to_numbers, to_value

__all__ = [
    "Inf", "NaN", "blkdiag", "eps", "eye", "false", "flintmax", "hankel", "inf", "intmax", "intmin",
    "linspace", "logspace", "magic", "meshgrid", "nan", "nchoosek", "ndgrid", "ones", "pi",
    "realmax", "realmin", "toeplitz", "true", "zeros",
]  # fmt: skip


def _shape_and_type(function: str, arguments: tuple[Any, ...]) -> tuple[tuple[int, ...], Any]:
    """Read sizes that may end with a class's name, or with ``'like', x``."""
    if is_plain_size(arguments):
        return arguments, np.float64
    if len(arguments) > 1 and isinstance(arguments[-2], str):
        choice(function, arguments[-2], "like")
        return to_shape(arguments[:-2]), to_array(arguments[-1]).dtype
    if arguments and isinstance(arguments[-1], str):
        name = choice(function, arguments[-1], "double", "single", "logical", *INTEGER_CLASSES)
        return to_shape(arguments[:-1]), bool if name == "logical" else name
    return to_shape(arguments), np.float64


def zeros(*sizes: Any) -> Any:
    """Return an array of zeros. One size gives a square, and a class's name may come last.

    Examples
    --------
    >>> from nnclone.matlab.base import zeros
    >>> zeros(1, 3), zeros(2).shape
    (array([[0., 0., 0.]]), (2, 2))
    """
    return np.zeros(*_shape_and_type("zeros", sizes))


def ones(*sizes: Any) -> Any:
    """Return an array of ones, with `sizes` as in `zeros`."""
    return np.ones(*_shape_and_type("ones", sizes))


def eye(*sizes: Any) -> Any:
    """Return a matrix with ones on its diagonal, with `sizes` as in `zeros`."""
    shape, dtype = _shape_and_type("eye", sizes)
    if len(shape) != 2:
        raise ValueError("eye makes only matrices, so it takes at most two sizes.")
    return np.eye(shape[0], shape[1], dtype=dtype)


def NaN(*sizes: Any) -> Any:
    """Return NaN, or an array of it."""
    return zeros(*sizes) + math.nan if sizes else math.nan


def Inf(*sizes: Any) -> Any:
    """Return infinity, or an array of it."""
    return zeros(*sizes) + math.inf if sizes else math.inf


nan, inf = NaN, Inf


def true(*sizes: Any) -> Any:
    """Return True, or a logical array of it."""
    return np.ones(to_shape(sizes), bool) if sizes else True


def false(*sizes: Any) -> Any:
    """Return False, or a logical array of it."""
    return np.zeros(to_shape(sizes), bool) if sizes else False


def pi() -> float:
    """Return pi, 3.14159..."""
    return math.pi


@silently
def eps(x: Any = None) -> Any:
    """Return the distance from 1, or from each element of `x`, to the next larger number."""
    if x is None:
        return sys.float_info.epsilon
    if isinstance(x, str):
        return to_value(np.finfo(choice("eps", x, "double", "single")).eps)
    return to_value(np.spacing(np.abs(to_floats(x))))


def realmax() -> float:
    """Return the largest double."""
    return sys.float_info.max


def realmin() -> float:
    """Return the smallest positive double that has all its digits."""
    return sys.float_info.min


def flintmax() -> float:
    """Return the number up to which doubles hold every whole number."""
    return 2.0**53


def intmax(name: Any = "int32") -> Any:
    """Return the largest number of an integer class."""
    return to_value(~to_class(-math.inf, choice("intmax", name, *INTEGER_CLASSES)))


def intmin(name: Any = "int32") -> Any:
    """Return the smallest number of an integer class."""
    return to_value(to_class(-math.inf, choice("intmin", name, *INTEGER_CLASSES)))


@silently
def linspace(first: Any, last: Any, count: Any = 100) -> Any:
    """Return a row of `count` evenly spaced numbers."""
    start, stop = to_scalar(first, "The start"), to_scalar(last, "The end")
    steps = math.floor(to_scalar(count, "The number of points")) - 1
    points = start + np.arange(steps + 1) * (stop - start) / np.float64(steps)
    points[:1], points[-1:] = start, stop
    return points[None, :]


def logspace(first: Any, last: Any, count: Any = 50) -> Any:
    """Return a row of numbers from 10^first to 10^last. As in MATLAB, `last` = pi ends at pi."""
    stop = math.log10(math.pi) if to_scalar(last, "The end") == math.pi else last
    return to_value(10.0 ** to_array(linspace(first, stop, count)))


def _grid(vectors: tuple[Any, ...], nargout: int, indexing: Any) -> Any:
    if len(vectors) == 1:
        vectors *= max(nargout, 2 if indexing == "xy" else 1)
    axes = [flat(to_numbers(vector)) for vector in vectors]
    grids = np.meshgrid(*axes, indexing=indexing)
    return results(nargout, *(grid[:, None] if grid.ndim == 1 else grid for grid in grids))


def meshgrid(*vectors: Any, nargout: int = 1) -> Any:
    """Return a grid in which the first vector runs along the rows."""
    return _grid(vectors, nargout, "xy")


def ndgrid(*vectors: Any, nargout: int = 1) -> Any:
    """Return a grid in which the first vector runs down the columns."""
    return _grid(vectors, nargout, "ij")


def hankel(column: Any, last_row: Any = None) -> Any:
    """Return the matrix that is constant along each rising diagonal."""
    first = flat(to_floats(column))
    last = np.zeros_like(first) if last_row is None else flat(to_floats(last_row))
    numbers = np.concatenate([first, last[1:]])
    return to_value(numbers[np.add.outer(np.arange(len(first)), np.arange(len(last)))])


def toeplitz(column: Any, row: Any = None) -> Any:
    """Return the matrix that is constant along each diagonal."""
    down = flat(to_reals(column))
    across = down if row is None else flat(to_reals(row))
    numbers = np.concatenate([down, across[:0:-1]])
    return to_value(numbers[np.subtract.outer(np.arange(len(down)), np.arange(len(across)))])


def blkdiag(*blocks: Any) -> Any:
    """Return the matrix that has these blocks on its diagonal."""
    from scipy.linalg import block_diag

    return to_value(block_diag(*(to_matrix(block, "blkdiag") for block in blocks)))


def magic(size: Any) -> Any:
    """Return MATLAB's magic square, for an odd size or a multiple of 4."""
    n = to_whole(size, "The size", least=1)
    row, column = np.indices((n, n)) + 1
    if n % 2:
        return to_value(n * ((row + column - (n + 3) // 2) % n) + (row + 2 * column - 2) % n + 1.0)
    if n % 4:
        raise unsupported("magic of an even size that is no multiple of 4")
    counted = (row - 1.0) * n + column
    return to_value(np.where(row % 4 // 2 == column % 4 // 2, n * n + 1 - counted, counted))


def nchoosek(n: Any, k: Any) -> Any:
    """Return the number of ways to choose `k` of `n`, or for a vector the choices as rows."""
    from itertools import combinations

    items, count = flat(to_reals(n)), to_whole(k, "k", least=0)
    if len(items) == 1:
        return float(math.comb(to_whole(n, "n", least=count), count))
    rows = list(combinations(items, count))
    return to_value(np.array(rows, items.dtype).reshape(len(rows), count))
