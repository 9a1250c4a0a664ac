"""Conversions between matrices and the cells that hold time series."""

from nnclone.arrays import Data, as_matrix
from nnclone.cell import Cell
from nnclone.sequences import Series


def con2seq(x: Data) -> Cell:
    """Turn a matrix of shape (R, Q) into a cell of Q time steps, each of shape (R, 1).

    Examples
    --------
    >>> con2seq([[1, 2], [3, 4]])[0].tolist()
    [[1.0], [3.0]]
    """
    matrix = as_matrix(x, "x").copy()
    return Series([matrix], matrix.shape[1], 1).cell()
