"""Sizes, and functions that only move elements, whatever their class is."""

import math
from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    arranged,
    copied,
    described,
    detached,
    flat,
    is_double_vector,
    is_empty,
    is_plain_size,
    is_vector,
    padded,
    results,
    to_positions,
    to_shape,
    to_whole,
    to_wholes,
)
from nnclone.matlab.values import AnyArray, like, shape_of, to_array, to_value

__all__ = [
    "circshift", "diag", "flip", "flipdim", "fliplr", "flipud", "full", "height", "ind2sub",
    "iscolumn", "isempty", "ismatrix", "isrow", "isscalar", "isvector", "length", "ndims", "numel",
    "permute", "repelem", "repmat", "reshape", "rot90", "size", "squeeze", "sub2ind", "tril",
    "triu", "width",
]  # fmt: skip


def size(x: Any, *dims: Any, nargout: int = 1) -> Any:
    """Return the size as a row, one dimension's length, or with `nargout` a number for each.

    Examples
    --------
    >>> from nnclone.matlab.base import size
    >>> x = np.ones((4, 150))
    >>> size(x), size(x, 2), size(x, nargout=2)
    (array([[  4., 150.]]), 150, (4, 150))
    """
    shape = shape_of(x)
    if not dims and nargout == 2 == len(shape):
        return shape
    if len(dims) == 1 and type(dims[0]) is int and 0 < dims[0] <= len(shape) and nargout <= 1:
        return shape[dims[0] - 1]
    if dims:
        chosen = [dim for given in dims for dim in to_wholes(given, "The dimension", least=1)]
        shape = tuple(shape[dim - 1] if dim <= len(shape) else 1 for dim in chosen)
        if nargout > 1 and nargout != len(shape):
            raise ValueError("size gives one output for each dimension that it is asked for.")
    if nargout > 1:
        return _folded(shape, nargout)
    return shape[0] if len(shape) == 1 else np.array([shape], np.float64)


def _folded(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """Return a shape as `count` numbers, the last of which takes in all further dimensions."""
    shape += (1,) * (count - len(shape))
    return (*shape[: count - 1], math.prod(shape[count - 1 :]))


def length(x: Any) -> int:
    """Return the largest dimension's length, or 0 for an empty array."""
    shape = shape_of(x)
    return 0 if 0 in shape else max(shape)


def numel(x: Any) -> int:
    """Return the number of elements."""
    return math.prod(shape_of(x))


def ndims(x: Any) -> int:
    """Return the number of dimensions, which is at least 2."""
    return len(shape_of(x))


def height(x: Any) -> int:
    """Return the number of rows."""
    return shape_of(x)[0]


def width(x: Any) -> int:
    """Return the number of columns, or of a table's variables."""
    return shape_of(x)[1]


def isempty(x: Any) -> bool:
    """Tell whether there are no elements."""
    return 0 in shape_of(x)


def isscalar(x: Any) -> bool:
    """Tell whether the size is 1x1."""
    return shape_of(x) == (1, 1)


def ismatrix(x: Any) -> bool:
    """Tell whether there are two dimensions."""
    return ndims(x) == 2


def isrow(x: Any) -> bool:
    """Tell whether the size is 1xN."""
    return ismatrix(x) and height(x) == 1


def iscolumn(x: Any) -> bool:
    """Tell whether the size is Nx1."""
    return ismatrix(x) and width(x) == 1


def isvector(x: Any) -> bool:
    """Tell whether `x` is a row or a column."""
    return isrow(x) or iscolumn(x)


def full(x: Any) -> Any:
    """Return a copy, since no matrix here is sparse."""
    return copied(x)


def reshape(x: Any, *sizes: Any) -> Any:
    """Return the elements in another shape, filled by columns. One size may be ``[]``."""
    if is_double_vector(x) and is_plain_size(sizes) and sizes[0] * sizes[1] == x.size:
        return x.copy().reshape(sizes, order="F")
    array = to_array(x)
    given = to_wholes(sizes[0], "A size") if len(sizes) == 1 else sizes
    shape = [-1 if is_empty(n) else to_whole(n, "A size", least=0) for n in given]
    if len(shape) < 2:
        raise ValueError("reshape needs at least two sizes.")
    try:
        filled = array.reshape(shape, order="F")
    except ValueError:
        wanted = "x".join(str(n) if n >= 0 else "[]" for n in shape)
        raise ValueError(f"reshape cannot arrange {array.size} elements as {wanted}.") from None
    return arranged(x, filled.copy(order="K"))


def repmat(x: Any, *counts: Any) -> Any:
    """Return `x` repeated as tiles, with `counts` as the sizes in `zeros`."""
    shape = to_shape(counts)
    array = padded(to_array(x), len(shape))
    return arranged(x, np.tile(array, shape + (1,) * (array.ndim - len(shape))))


def repelem(x: Any, *counts: Any) -> Any:
    """Return each element repeated, along a vector or with one count for each dimension."""
    array = padded(to_array(x), len(counts))
    if not counts:
        raise TypeError("repelem needs the number of repeats.")
    if len(counts) == 1:
        if not is_vector(array):
            raise ValueError("repelem of a matrix needs a count for each dimension.")
        counts = (1, *counts) if len(array) == 1 else counts
    for axis, count in enumerate(counts):
        array = array.repeat(to_wholes(count, "A count", least=0), axis)
    return like(x, array)


def permute(x: Any, order: Any) -> Any:
    """Return `x` with its dimensions in another order."""
    axes = [dim - 1 for dim in to_wholes(order, "The order", least=1)]
    return detached(x, padded(to_array(x), len(axes)).transpose(axes))


def squeeze(x: Any) -> Any:
    """Return `x` without its dimensions of length 1. A matrix stays as it is."""
    array = to_array(x)
    return detached(x, array if array.ndim == 2 else padded(array.squeeze(), 2))


def flip(x: Any, dim: Any = None) -> Any:
    """Return `x` in reverse order along a dimension."""
    return detached(x, np.flip(*along(to_array(x), dim)))


flipdim = flip


def flipud(x: Any) -> Any:
    """Return `x` with its rows in reverse order."""
    return flip(x, 1)


def fliplr(x: Any) -> Any:
    """Return `x` with its columns in reverse order."""
    return flip(x, 2)


def rot90(x: Any, turns: Any = 1) -> Any:
    """Return `x` turned against the clock by quarter turns."""
    return detached(x, np.rot90(to_array(x), to_whole(turns, "The number of turns")))


def circshift(x: Any, shift: Any, dim: Any = None) -> Any:
    """Return `x` shifted in a circle along a dimension, or with one shift for each dimension."""
    shifts = to_wholes(shift, "The shift")
    if len(shifts) == 1:
        array, axis = along(to_array(x), dim)
        return like(x, np.roll(array, shifts[0], axis))
    if dim is not None:
        raise ValueError("circshift along one dimension takes one shift.")
    return like(x, np.roll(padded(to_array(x), len(shifts)), shifts, tuple(range(len(shifts)))))


def _matrix(x: Any, function: str) -> AnyArray:
    array = to_array(x)
    if array.ndim != 2 or array.dtype.kind in "OT":
        raise ValueError(f"{function} needs a matrix, but got {described(x)}.")
    return array


def diag(x: Any, k: Any = 0) -> Any:
    """Return a matrix's diagonal `k` as a column, or the matrix with a vector on that diagonal."""
    array, offset = _matrix(x, "diag"), to_whole(k, "The diagonal")
    if is_vector(array) or array.shape == (0, 0):
        return to_value(np.diag(flat(array), offset))
    return detached(x, array.diagonal(offset)[:, None])


def triu(x: Any, k: Any = 0) -> Any:
    """Return the elements on and above diagonal `k`, with zeros below."""
    return to_value(np.triu(_matrix(x, "triu"), to_whole(k, "The diagonal")))


def tril(x: Any, k: Any = 0) -> Any:
    """Return the elements on and below diagonal `k`, with zeros above."""
    return to_value(np.tril(_matrix(x, "tril"), to_whole(k, "The diagonal")))


def sub2ind(sizes: Any, *subscripts: Any) -> Any:
    """Return the single positions that rows, columns and further subscripts stand for."""
    shape = _folded(tuple(to_wholes(sizes, "A size", least=0)), len(subscripts))
    indexes = [to_positions(s, n, "Subscripts") for s, n in zip(subscripts, shape, strict=True)]
    if len({index.shape for index in indexes if index.size != 1}) > 1:
        raise ValueError("The subscripts of sub2ind must have the same size.")
    return to_value(np.ravel_multi_index(indexes, shape, order="F") + 1.0)


def ind2sub(sizes: Any, positions: Any, *, nargout: int = 1) -> Any:
    """Return the row, the column and further subscripts of single positions."""
    shape = _folded(tuple(to_wholes(sizes, "A size", least=0)), max(nargout, 1))
    rest, subscripts = to_positions(positions, math.inf, "Positions"), []
    for count in shape[:-1]:
        rest, index = np.divmod(rest, count)
        subscripts.append(index + 1.0)
    return results(nargout, *subscripts, rest + 1.0)
