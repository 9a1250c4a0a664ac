"""A cell indexes as a list and as a NumPy array of objects, whether it is packed or not."""

import copy
import pickle

import numpy as np
import pytest

from nnclone import Cell
from nnclone.cell import PackedCell

KEYS = [0, -1, slice(None), slice(1, None), slice(None, None, -1), slice(0, 0), [0, 0]]


def numbered(shape, packed):
    numbers = np.arange(np.prod(shape), dtype=float).reshape(shape)
    cell = PackedCell([row.reshape(1, -1, 1).copy() for row in numbers], shape[1])
    return numbers, cell if packed else Cell(cell.by_columns(), shape)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (3, 4)])
def test_two_indexes_pick_what_numpy_picks(shape, packed):
    numbers, cell = numbered(shape, packed)
    for rows in KEYS:
        for columns in KEYS:
            picked = np.ix_(
                np.ravel(np.arange(shape[0])[rows]), np.ravel(np.arange(shape[1])[columns])
            )
            part = cell[rows, columns]
            if isinstance(part, Cell):
                assert part.shape == numbers[picked].shape
                part = part.by_columns()
            assert np.ravel(part).tolist() == numbers[picked].ravel("F").tolist()


@pytest.mark.parametrize("packed", [False, True])
def test_it_is_a_flat_list_or_a_list_of_rows(packed):
    assert numbered((1, 3), packed)[1] == [0, 1, 2]
    assert numbered((3, 1), packed)[1][1:] == [1, 2]
    assert numbered((2, 2), packed)[1] == [[0, 1], [2, 3]]
    assert numbered((2, 2), packed)[1][:1] == [[0, 1]]
    assert np.hstack(numbered((1, 3), packed)[1]).tolist() == [[0, 1, 2]]
    joined = numbered((1, 2), packed)[1] + numbered((1, 1), packed)[1]
    assert (joined, joined.shape) == ([0, 1, 0], (1, 3))


@pytest.mark.parametrize("packed", [False, True])
def test_no_write_is_lost(packed):
    cell = numbered((2, 3), packed)[1]
    cell[0, 0][0, 0] = 9
    cell[1][2] = "row"
    cell[0, 1] = "pair"
    cell[1, :2] = ["a", "b"]
    assert cell == [[9, "pair", 2], ["a", "b", "row"]]
    column = numbered((2, 1), packed)[1]
    column.append(5)
    assert (column, column.shape) == ([0, 1, 5], (3, 1))


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("shape", [(0, 5), (2, 0), (3, 1), (2, 3)])
def test_copies_keep_the_shape(shape, packed):
    cell = numbered(shape, packed)[1]
    for twin in (cell.copy(), copy.copy(cell), pickle.loads(pickle.dumps(cell)), cell.T.T):
        assert twin.shape == shape
        assert twin.by_columns() == cell.by_columns()


def test_wrong_sizes_are_named():
    with pytest.raises(ValueError, match="2x2 cell has 4 entries"):
        Cell([1], (2, 2))
    with pytest.raises(ValueError, match="equally long"):
        Cell.from_rows([[1], [1, 2]])
    with pytest.raises(IndexError, match="1x2 cell"):
        Cell([1, 2])[1, 0]


def test_a_copy_of_a_slice_of_rows_indexes_as_the_slice_does():
    rows = Cell(range(6), (2, 3))[0:1]
    for other in (rows.copy(), pickle.loads(pickle.dumps(rows))):
        assert list(other[0]) == [0, 2, 4]
