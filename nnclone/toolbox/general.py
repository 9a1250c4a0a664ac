"""Small functions on matrices and structs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.arrays import Array, Data, as_count, as_matrix, is_empty, row_ranges
from nnclone.errors import counted
from nnclone.options import paired
from nnclone.sequences import as_joined
from nnclone.structs import Struct


def minmax(x: Data) -> Array:
    """Return each row's lowest and highest value, skipping NaN.

    Parameters
    ----------
    x : array_like, shape (R, Q)

    Returns
    -------
    ndarray, shape (R, 2)

    Examples
    --------
    >>> minmax([[3, 1, 2], [0, 5, 4]]).tolist()
    [[1.0, 3.0], [0.0, 5.0]]
    """
    return row_ranges(as_matrix(as_joined(x, "x"), "x"))


def reshape(x: Data, *sizes: Any) -> NDArray[Any]:
    """Return a copy of `x` in another shape, filled by columns as in MATLAB.

    Parameters
    ----------
    x : array_like
    *sizes : int, or one shape
        One may be ``[]`` or -1, for whatever fits.

    Examples
    --------
    >>> reshape([1, 2, 3, 4, 5, 6], 2, []).tolist()
    [[1, 3, 5], [2, 4, 6]]
    """
    array = np.array(x, order="F")
    given = sizes[0] if len(sizes) == 1 and np.iterable(sizes[0]) else sizes
    shape = [
        size if type(size) is int else -1 if is_empty(size) else as_count(size, "A size")
        for size in given
    ]
    try:
        return array.reshape(shape, order="F")
    except ValueError:
        wanted = " x ".join(str(size) if size >= 0 else "[]" for size in shape)
        raise ValueError(
            f"reshape cannot arrange {counted(array.size, 'value')} as {wanted}."
        ) from None


def concur(b: Data, samples: int) -> Array:
    """Repeat a bias of shape (S, 1) or (S,) as the columns of an (S, samples) matrix.

    Examples
    --------
    >>> concur([1, 2], 2).tolist()
    [[1.0, 1.0], [2.0, 2.0]]
    """
    return as_matrix(b, "b").reshape(-1, 1).repeat(as_count(samples, "samples"), axis=1)


def combvec(*matrices: Data) -> Array:
    """Return every combination of one column from each matrix. The first changes fastest.

    Parameters
    ----------
    *matrices : array_like, shapes (R1, Q1), (R2, Q2), ...
        A 1-D array is one row.

    Returns
    -------
    ndarray, shape (R1 + R2 + ..., Q1 * Q2 * ...)

    Examples
    --------
    >>> combvec([1, 2, 3], [7, 8]).tolist()
    [[1.0, 2.0, 3.0, 1.0, 2.0, 3.0], [7.0, 7.0, 7.0, 8.0, 8.0, 8.0]]
    """
    if not matrices:
        return np.empty((0, 0))
    combined = np.empty((0, 1))
    for number, given in enumerate(matrices, start=1):
        matrix = as_matrix(given, f"Argument {number} of combvec")
        earlier = np.tile(combined, matrix.shape[1])
        combined = np.vstack([earlier, matrix.repeat(combined.shape[1], axis=1)])
    return combined


def struct(*pairs: Any, **fields: Any) -> Struct:
    """Make a struct from keywords or MATLAB's name-value pairs.

    Examples
    --------
    >>> struct(P=1, T=2).T, struct('P', 1)['P']
    (2, 1)
    """
    return Struct(paired("struct", pairs), **fields)
