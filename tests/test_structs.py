"""Struct arrays, and what a struct shows of its fields."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from nnclone.cell import Cell
from nnclone.structs import CharMatrix, Struct, StructArray


def test_parts_and_copies_of_a_struct_array_are_struct_arrays():
    grid = StructArray([Struct(n=n) for n in range(6)], (2, 3))
    made = [grid.T, grid[:, 1:], grid[:1], grid.copy(), pickle.loads(pickle.dumps(grid))]
    made.append(grid[0, :] + grid[1, :])
    assert {type(array) for array in made} == {StructArray}
    assert [array.shape for array in made] == [(3, 2), (2, 2), (1, 3), (2, 3), (2, 3), (1, 6)]
    assert grid.T[2, 0].n == grid[0][2].n == 4


def test_empty_struct_array_keeps_its_fields():
    assert StructArray([], (0, 0), ["a", "b"]).copy().T.fieldnames == ["a", "b"]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (np.zeros((2, 4)), "[2x4 float64]"),
        (pd.DataFrame(np.zeros((5, 2)), columns=["a", "dtype"]), "[5x2 DataFrame]"),
        (Cell(range(8), (2, 4)), "[2x4 Cell]"),
        (Cell(["a", "b"]), "['a', 'b']"),
        (CharMatrix(["abcd", "efgh"]), "[2x4 CharMatrix]"),
        (scipy.sparse.csc_array((10**6, 10)), "[1000000x10 float64]"),
    ],
)
def test_a_field_is_shown_in_one_line(value, shown):
    assert repr(Struct(x=value)) == f"x: {shown}"
