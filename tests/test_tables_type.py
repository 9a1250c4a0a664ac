"""The table that `readtable` returns."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nnclone import readmatrix, readtable, writetable, xlswrite
from nnclone.cell import Cell
from nnclone.files.tables.table import Table, table2array


@pytest.fixture
def plants():
    return Table({"x": [1.5, 2, 4], "shape": [5, 6, 7], "kind": ["a", "b", "a"]})


def test_variables_are_columns(plants):
    assert (plants.shape, len(plants), list(plants)) == ((3, 3), 3, ["x", "shape", "kind"])
    assert_array_equal(plants["shape"], np.array([[5.0], [6], [7]]), strict=True)
    assert isinstance(plants.kind, Cell) and plants.kind.shape == (3, 1)
    assert repr(plants).splitlines()[1:3] == ["  x  shape  kind", "1.5      5   'a'"]


@pytest.mark.parametrize("rows", [slice(1, None), [1, 2], np.array([[False], [True], [True]])])
@pytest.mark.parametrize("columns", [slice(2), [0, 1], ["x", "shape"], Cell(["x", "shape"])])
def test_rows_and_variables_are_chosen_in_every_way(plants, rows, columns):
    assert table2array(plants[rows, columns]).tolist() == [[2, 6], [4, 7]]
    assert plants[rows, :].kind == ["b", "a"]


def test_writes_take_effect_and_copies_are_independent(plants):
    others = plants.copy(), plants[:, :], pickle.loads(pickle.dumps(plants))
    plants.x[0] = 9
    plants.y = plants.x * 2
    plants.Properties.VariableNames[1] = "form"
    del plants["kind"]
    assert list(plants) == ["x", "form", "y"]
    assert np.asarray(plants)[0].tolist() == [9, 5, 18]
    for other in others:
        assert (other.x[0, 0], list(other)) == (1.5, ["x", "shape", "kind"])


def test_a_data_frame_counts_as_a_table():
    pandas = pytest.importorskip("pandas")
    assert table2array(pandas.DataFrame({"x": [1, 2], "y": [3.5, 4]})).tolist() == [
        [1, 3.5],
        [2, 4],
    ]


def test_text_joins_only_with_text(plants):
    assert table2array(plants[:2, "kind"]).rows() == [["a"], ["b"]]
    with pytest.raises(ValueError, match="'kind' holds text"):
        table2array(plants)


@pytest.mark.parametrize(
    ("use", "error", "message"),
    [
        (lambda table: table.knd, AttributeError, "Did you mean 'kind'"),
        (lambda table: table[3, :], IndexError, "3 rows"),
        (lambda table: table[0], IndexError, "two indexes"),
        (lambda table: table[:, [0, 0]], IndexError, "twice"),
        (lambda table: setattr(table, "y", [1, 2]), ValueError, "3 rows, but 'y' has 2"),
    ],
)
def test_mistakes_are_named(plants, use, error, message):
    with pytest.raises(error, match=message):
        use(plants)


@pytest.mark.parametrize(
    "variables",
    [
        {"sample": ["Run 1", "Run 2", "Run 3"]},
        {"sign": ["+", "-", "+"], "kind": np.array(["a", "b", "c"], object)},
        {"day": np.array(["2024-01-01", "2024-01-02"], "datetime64[D]"), "kind": ["a", "b"]},
    ],
)
def test_text_and_dates_come_back_as_text(tmp_path, variables):
    writetable(Table(variables), tmp_path / "t.csv")
    back = readtable(tmp_path / "t.csv")
    assert {name: back[name].by_columns() for name in back} == {
        name: list(map(str, values)) for name, values in variables.items()
    }


def test_appending_to_an_empty_file_writes_the_header(tmp_path):
    (tmp_path / "t.csv").touch()
    writetable(Table({"u": [3], "v": [4]}), tmp_path / "t.csv", "WriteMode", "append")
    assert (tmp_path / "t.csv").read_text().splitlines()[0] == "u,v"


def test_xlswrite_takes_a_name_that_ends_in_a_number(tmp_path):
    xlswrite(tmp_path / "lr_0.7", [[1, 2]])
    assert_array_equal(readmatrix(tmp_path / "lr_0.7.xlsx"), [[1, 2]])
