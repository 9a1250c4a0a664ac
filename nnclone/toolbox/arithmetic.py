"""Element-wise arithmetic on matrices and on the cells of a time series."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, shape_text
from nnclone.cell import Cell, PackedCell
from nnclone.sequences import Series, cell_series, is_sequence


def _one_repeats_over_the_other(first: Sequence[int], second: Sequence[int]) -> bool:
    return len(first) == len(second) and any(
        all(n in (1, m) for n, m in zip(small, large, strict=True))
        for small, large in ((first, second), (second, first))
    )


def _on_matrices(operation: np.ufunc, a: Data, b: Data) -> Array:
    left, right = as_array(a, "a"), as_array(b, "b")
    if not _one_repeats_over_the_other(*(m.shape for m in np.atleast_2d(left, right))):
        raise ValueError(
            f"a is {shape_text(left.shape)} and b is {shape_text(right.shape)}. They need the same "
            "shape, except that a single row or column is repeated to fit. Transpose one with .T."
        )
    result: Array = operation(left, right)
    return result


def _series(data: Data, name: str) -> Series:
    """A matrix stands for a cell with that one entry."""
    is_cell = is_sequence(data)
    return cell_series(data if is_cell else Cell([np.atleast_2d(as_array(data, name))]), name)


def _on_cells(operation: np.ufunc, a: Data, b: Data) -> Cell:
    left, right = _series(a, "a"), _series(b, "b")
    count = max(len(left.signals), len(right.signals))
    blocks = [s.blocks() * (count if len(s.signals) == 1 else 1) for s in (left, right)]
    pairs = list(zip(*blocks, strict=False))
    if len(pairs) < count or not all(
        _one_repeats_over_the_other(first.shape, second.shape) for first, second in pairs
    ):
        raise ValueError(
            f"a is {left.description()}, and b is {right.description()}. They need the same sizes, "
            "except that a size of 1 is repeated to fit. A matrix is one time step: use con2seq "
            "to turn its columns into time steps."
        )
    return PackedCell([operation(*pair) for pair in pairs], max(left.steps, right.steps))


@np.errstate(all="ignore")  # as in MATLAB, 1/0 is infinite and 0/0 is NaN
def _combined(operation: np.ufunc, a: Data, b: Data) -> Any:
    has_cell = is_sequence(a) or is_sequence(b)
    return (_on_cells if has_cell else _on_matrices)(operation, a, b)


def gsubtract(a: Data, b: Data) -> Any:
    """Return a - b for matrices or cells. If one is a cell, so is the result.

    One may have a single row, column, signal or time step, which repeats over the other.
    A row minus a column, which would silently give a square matrix, is refused.

    Examples
    --------
    >>> gsubtract([[3, 5], [4, 4]], [[1], [2]]).tolist()
    [[2.0, 4.0], [2.0, 2.0]]
    """
    return _combined(np.subtract, a, b)


def gadd(a: Data, b: Data) -> Any:
    """Return a + b for matrices or cells, whose sizes are as for `gsubtract`.

    Examples
    --------
    >>> gadd([1, 2], 10).tolist()
    [11.0, 12.0]
    """
    return _combined(np.add, a, b)


def gmultiply(a: Data, b: Data) -> Any:
    """Return a times b, element by element, for matrices or cells as in `gsubtract`.

    ``gmultiply(T, tr.testMask)`` keeps the targets of the test set, and makes the others NaN.

    Examples
    --------
    >>> gmultiply(con2seq([1, 2]), 3)[1].tolist()
    [[6.0]]
    """
    return _combined(np.multiply, a, b)


def gdivide(a: Data, b: Data) -> Any:
    """Return a over b, element by element, for matrices or cells as in `gsubtract`.

    Examples
    --------
    >>> gdivide([1, 2], 4).tolist()
    [0.25, 0.5]
    """
    return _combined(np.divide, a, b)
