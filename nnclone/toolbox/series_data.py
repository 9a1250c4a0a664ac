"""Conversions between matrices and the cells that hold time series."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_count, as_matrix, shape_text
from nnclone.cell import Cell, PackedCell
from nnclone.errors import counted, outputs
from nnclone.network.views.weights import WeightCells
from nnclone.options import split_at_first_name
from nnclone.sequences import Series, as_cell, cell_series, is_sequence


def con2seq(x: Data, TS: int | None = None) -> Cell:
    """Turn a matrix of shape (R, Q) into a cell of Q time steps, each of shape (R, 1).

    Parameters
    ----------
    x : array_like, or a cell column with a matrix for each signal
    TS : int, optional
        The number of time steps. Each then gets Q / TS neighbouring columns, one per sequence.

    Examples
    --------
    >>> con2seq([[1, 2], [3, 4]])[0].tolist()
    [[1.0], [3.0]]
    """
    given = _series(x, "x")
    if given.steps > 1:
        raise ValueError(
            f"x is already a series of {given.steps} time steps. con2seq takes a matrix, or a "
            "cell with one column."
        )
    steps = given.columns if TS is None else as_count(TS, "TS", least=1)
    if not steps or given.columns % steps:
        raise ValueError(
            f"The {counted(given.columns, 'column')} of x cannot be cut into {steps} equal steps."
        )
    return Series([s.copy() for s in given.signals], steps, given.columns // steps).cell()


def _series(data: Data, name: str) -> Series:
    if is_sequence(data):
        return cell_series(data, name)
    matrix = as_matrix(data, name)
    return Series([matrix], 1, matrix.shape[1])


def seq2con(X: Data) -> Cell:
    """Join the time steps of a series. The result is a cell column with a matrix for each signal.

    Examples
    --------
    >>> seq2con(con2seq([1, 2, 3]))[0].tolist()
    [[1.0, 2.0, 3.0]]
    """
    signals = _series(X, "X").signals
    return Cell([signal.copy() for signal in signals], (len(signals), 1))


def tonndata(
    x: Data, columnSamples: bool = True, cellTime: bool = True, *, nargout: int = 1
) -> Any:
    """Turn data into a series: a cell with a row per signal and a column per time step.

    ``tonndata(x, True, False)`` takes a matrix whose columns are time steps, and
    ``tonndata(x, False, False)`` one whose rows are.

    Parameters
    ----------
    x : array_like or cell
        With ``cellTime=False`` it may have the shape (elements, sequences, steps), or the reverse
        if the samples are rows. A cell then has a row per signal and a column per sequence.
    columnSamples : bool
        The samples are columns, and not rows. A 1-D array is a list of samples either way.
    cellTime : bool
        Time runs along the columns of a cell, and not inside a matrix.
    nargout : int
        2 adds whether x was a matrix.

    Examples
    --------
    >>> tonndata([[1, 10], [2, 20], [3, 30]], False, False)[2].tolist()
    [[3.0], [30.0]]
    """
    was_matrix = not is_sequence(x)
    if was_matrix:
        array = as_array(x, "x")
        array = array if columnSamples else array.T
        if array.ndim == 3 and not cellTime:
            signals = [array.swapaxes(1, 2)]
        else:
            matrix = as_matrix(array, "x")
            signals = [matrix[:, None, :] if cellTime else matrix[:, :, None]]
    else:
        signals = cell_series(x, "x").blocks() if columnSamples else _transposed_entries(x)
        signals = signals if cellTime else [signal.swapaxes(1, 2) for signal in signals]
    steps = signals[0].shape[1] if signals else as_cell(x).shape[1]
    return outputs(
        "tonndata", (PackedCell([s.copy() for s in signals], steps), was_matrix), nargout
    )


def _transposed_entries(x: Data) -> list[Array]:
    rows = as_cell(x).rows()
    turned = Cell.from_rows([[np.atleast_2d(entry).T for entry in row] for row in rows])
    return cell_series(turned, "x").blocks()


def fromnndata(
    x: Data, toMatrix: bool = True, columnSamples: bool = True, cellTime: bool = True
) -> Any:
    """Undo `tonndata`, whose flags `columnSamples` and `cellTime` are.

    With `toMatrix` the result is one array, in which the signals stand one above the other. It has
    three dimensions if there are several time steps of several sequences.

    Examples
    --------
    >>> fromnndata(con2seq([1, 2, 3]), True, False, False).tolist()
    [[1.0], [2.0], [3.0]]
    """
    series = _series(x, "x")
    if toMatrix:
        array = series.matrix()
        if min(series.steps, series.sequences) > 1:
            array = array.reshape(len(array), series.steps, series.sequences).swapaxes(1, 2)
        return (array if columnSamples else array.T).copy()
    blocks = [block if cellTime else block.swapaxes(1, 2) for block in series.blocks()]
    blocks = [(block if columnSamples else block.T).copy() for block in blocks]
    return PackedCell(blocks, series.steps if cellTime else series.sequences)


def catsamples(*data: Data) -> Any:
    """Set series side by side, as parallel sequences of one series. Matrices give a matrix.

    Parameters
    ----------
    *data : x1, x2, ... or x1, x2, ..., 'pad' or x1, x2, ..., 'pad', value
        With 'pad', shorter series are filled up at the end, by default with NaN.

    Examples
    --------
    >>> catsamples(con2seq([1, 2]), con2seq([3]), 'pad')[1].tolist()
    [[2.0, nan]]
    """
    given, option = split_at_first_name(data)
    if not given or len(option) > 2 or (option and option[0].lower() != "pad"):
        raise TypeError("Call catsamples(x1, x2, ...), with 'pad' or 'pad', value at the end.")
    parts = [_series(x, f"x{number}") for number, x in enumerate(given, start=1)]
    lengths, sizes = [part.steps for part in parts], [part.sizes for part in parts]
    if any(size != sizes[0] for size in sizes):
        raise ValueError(
            f"The series must have the same signals, but their numbers of rows are {sizes}."
        )
    if len(set(lengths)) > 1 and not option:
        raise ValueError(
            f"The series have {lengths} time steps. Add 'pad' to fill the shorter ones with NaN."
        )
    fill = as_array(option[1], "The padding").item() if len(option) == 2 else np.nan
    padded = [part.window(0, max(lengths), fill).blocks() for part in parts]
    joined = [np.concatenate(blocks, axis=2) for blocks in zip(*padded, strict=True)]
    return PackedCell(joined, max(lengths)) if any(map(is_sequence, given)) else joined[0][:, 0]


def cell(rows: Data = 0, columns: int | None = None) -> Cell:
    """Return a cell of empty matrices. One size gives a square cell.

    ``cell(0, n)`` is the input that runs a network without inputs for n time steps.

    Examples
    --------
    >>> cell(0, 5).shape, cell(2)[1, 1].shape
    ((0, 5), (0, 0))
    """
    sizes = [*np.ravel(rows), *([] if columns is None else [columns])]
    if len(sizes) not in (1, 2):
        raise ValueError(f"A cell has rows and columns, but got {len(sizes)} sizes.")
    shape = [as_count(size, "A cell's size") for size in (sizes[0], sizes[-1])]
    return Cell((np.zeros((0, 0)) for _ in range(shape[0] * shape[1])), shape)


def cell2mat(C: Data) -> Array:
    """Join the entries of a cell as the blocks of one matrix. A series gets a column per step.

    Examples
    --------
    >>> cell2mat(Cell.from_rows([[1, [2, 3]], [4, [5, 6]]])).tolist()
    [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
    """
    if isinstance(C, WeightCells):
        C = Cell(C, C.shape)
    if not isinstance(C, list | tuple):
        raise TypeError(
            f"cell2mat takes a cell, got {type(C).__name__}. It may be a matrix already."
        )
    if isinstance(C, PackedCell) and 0 not in C.shape:
        bands = [signal.reshape(len(signal), signal[:1].size) for signal in C.signals]
    else:
        rows = as_cell(C).rows()
        bands = [_joined([np.atleast_2d(as_array(e, "C")) for e in row], 1) for row in rows]
    return _joined(bands, 0)


def _joined(blocks: list[Array], axis: int) -> Array:
    """Join matrices as MATLAB's brackets do, which skip the empty ones."""
    filled = [block for block in blocks if block.size]
    for block in filled:
        if block.shape[1 - axis] != filled[0].shape[1 - axis]:
            raise ValueError(
                f"The cell's entries do not fit together: a {shape_text(block.shape)} block cannot "
                f"stand {('below', 'beside')[axis]} a {shape_text(filled[0].shape)} block."
            )
    return np.concatenate(filled, axis) if filled else np.zeros((0, 0))


def num2cell(x: Data, dim: int | None = None) -> Cell:
    """Return a cell with an entry for each number of a matrix. A row thus becomes a series.

    Parameters
    ----------
    x : array_like, shape (R, Q)
    dim : {1, 2}, optional
        1 keeps each column in one entry, as `con2seq` does. 2 keeps each row in one.

    Examples
    --------
    >>> num2cell([[1, 2, 3], [4, 5, 6]]).shape, num2cell([[1, 2, 3], [4, 5, 6]], 1).shape
    ((2, 3), (1, 3))
    """
    matrix = np.array(as_array(x, "x"), ndmin=2)
    if matrix.ndim > 2 or dim not in (None, 1, 2):
        raise ValueError("num2cell takes a matrix, and then 1 for its columns or 2 for its rows.")
    if dim == 2:
        return Cell(matrix[:, None, :], (len(matrix), 1))
    signals = [matrix[:, :, None]] if dim else list(matrix[:, None, :, None])
    return PackedCell(signals, matrix.shape[1])
