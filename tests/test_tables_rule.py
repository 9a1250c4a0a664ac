"""Apart from the one header, a line with the table's number of cells is data or is named."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_array_equal
from test_tables import read_samples, same, with_named_lines
from test_tables_workbooks import save_workbook

from nnclone.errors import NnWarning
from nnclone.files.tables import csvread, importdata, readmatrix, readtable, xlsread
from nnclone.files.tables.functions import numeric_layout
from nnclone.files.tables.reader import read_grid

seeded = settings(max_examples=300, derandomize=True, database=None, deadline=None)
WORDS = ["ND", "err", "lost", "cm", "-", "", "?", "NA", "<0.1", "#N/A", "see my note", "x"]
LABELS = ["s1", "Ann", "#4 sieve", "%", "# old", "Total", "Mean", "SD", "", "Note: mine", "10mm"]


@st.composite
def tables(draw):
    """Draw rows of equal length. Each number is unique, so that it shows where it went."""
    width, has_labels = draw(st.integers(1, 4)), draw(st.booleans())
    words = st.lists(st.sampled_from(WORDS), min_size=width, max_size=width)
    mixed = st.lists(st.sampled_from([*WORDS, *[None] * 20]), min_size=width, max_size=width)
    odd = st.lists(words | mixed, max_size=3)
    cells = [*draw(odd), *[[None] * width] * 4, *draw(odd), *[[None] * width] * 4, *draw(odd)]
    rows = [
        [draw(st.sampled_from(LABELS))] * has_labels
        + [10 * n + column + 0.5 if cell is None else cell for column, cell in enumerate(row)]
        for n, row in enumerate(cells)
    ]
    header = [["name"] * has_labels + list("abcd"[:width])]
    return header * draw(st.booleans()) + rows


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("rule")


def write(path, rows, marks=",."):
    cells = [[c if isinstance(c, str) else str(c).replace(".", marks[1]) for c in r] for r in rows]
    path.write_text("".join(marks[0].join(row) + "\n" for row in cells))
    return path


def assert_rule(path, rows, **choices):
    def read():
        return numeric_layout(read_grid(path, **options), None, **choices)

    options = choices.pop("options", {})
    try:
        layout, named = with_named_lines(read)
    except ValueError as error:
        assert "header_lines=" in str(error) or "Write NaN" in str(error)
        return None
    header = layout.names.lines.tolist() if layout.names else []
    data = layout.body.lines.tolist()
    accounted = [*header, *data, *named]
    assert len(set(accounted)) == len(accounted)
    for line, row in enumerate(rows, 1):
        # A sheet does not show empty cells at the end of a row, nor a text file a last blank line.
        is_visible = row[-1] != "" or (len(row) > 1 and path.suffix == ".csv")
        assert line in accounted or not is_visible
    for line, numbers in zip(data, layout.body.numbers, strict=True):
        expected = [cell for cell in rows[line - 1] if not isinstance(cell, str)]
        assert numbers[~np.isnan(numbers)].tolist() == expected
    return data


@seeded
@given(tables(), st.sampled_from([",.", ";,", "\t."]), st.booleans())
def test_no_line_of_a_text_file_is_lost_in_silence(folder, rows, marks, samples):
    options = {"decimal": marks[1], "delimiter": marks[0]} if len(rows[0]) == 1 else {}
    assert_rule(write(folder / "rule.csv", rows, marks), rows, samples=samples, options=options)


@settings(seeded, max_examples=60)
@given(tables(), st.booleans())
def test_no_row_of_a_workbook_is_lost_in_silence(folder, rows, samples):
    cells = [[cell or None for cell in row] for row in rows]
    assert_rule(save_workbook(folder / "rule.xlsx", {"s": cells}), rows, samples=samples)


@seeded
@given(tables())
def test_the_rows_for_sim_have_no_holes(folder, rows):
    rows = [row for row in rows if not str(row[0]).startswith(("#", "%"))] + [[0.5] * len(rows[0])]
    data = assert_rule(write(folder / "sim.csv", rows), rows, gaps=True, options={"delimiter": ","})
    assert data is None or data == list(range(data[0], len(rows) + 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "sample,conc\ns1,ND\ns2,BDL\ns3,1.5\ns4,2.5\ns5,3.5\ns6,ND\n",
            [nan, nan, 1.5, 2.5, 3.5, nan],
        ),
        ("sample,conc\ns1,lost\ns2,spilt\ns3,1.5\ns4,2.5\ns5,3.5\n", [nan, nan, 1.5, 2.5, 3.5]),
        ("s1,lost\ns2,1.5\ns3,2.5\n", [nan, 1.5, 2.5]),
        ("a,b\n1,2.5\n3,4.5\nerr,err\n", [2.5, 4.5, nan]),
        ("x1,x2,x3\nx3,1,2\nx4,3,4\n", [2, 4]),
        ("a,b\n1,ND\nND,ND\n1,2.5\n3,4.5\n5,6.5\n", [nan, nan, 2.5, 4.5, 6.5]),
        ("y\n1.5\n2.5\nlost\n", [1.5, 2.5, nan]),
        ("part,a,b\n10mm,1.5,2\n#4 sieve,2.5,3\n#10 sieve,3.5,4\n", [2, 3, 4]),
        ("a;b\n3;1 200,5\n4;2 500,5\n", [1200.5, 2500.5]),
        ("0,0\n0,1\n1,0\n1,1\n", [0, 1, 0, 1]),
    ],
)
def test_rows_at_the_edges_are_read_as_those_in_the_middle(tmp_path, text, expected):
    path = tmp_path / "edges.csv"
    path.write_text(text)
    for read in (readmatrix, csvread, xlsread, importdata, readtable):
        result, named = with_named_lines(read, path)
        numbers = np.asarray(result[:, -1]) if read is readtable else result
        numbers = numbers if isinstance(numbers, np.ndarray) else numbers.data
        assert_array_equal(numbers[:, -1], expected)
        assert named == []


@pytest.mark.parametrize(
    ("above", "header", "named"),
    [
        ("strength,age,mass\nlb,weeks,stone\n", ["strength", "age", "mass"], [2]),
        ("strength,age,mass\nfc,t,w\nMPa,s,kg\n", ["strength", "age", "mass"], [2, 3]),
        ("x,y,z\nlb,lb,lb\n", ["x", "y", "z"], [2]),
        ("Title,,\n\nx,y,z\n", ["x", "y", "z"], [1]),
        ("Made,by,Bob\n\nx,y,z\n", ["x", "y", "z"], [1]),
        ("# x,y,z\n", None, [1]),
        ("%fat,y,z\n", None, [1]),
    ],
)
def test_lines_around_the_header_are_named(tmp_path, above, header, named):
    (tmp_path / "top.csv").write_text(above + "1,2,3\n4,5,6\n")
    layout, lines = with_named_lines(read_samples, tmp_path / "top.csv")
    assert (layout.header(), lines, len(layout.body.lines)) == (header, named, 2)


def test_two_columns_of_whole_numbers_are_read_as_in_matlab(tmp_path):
    with warnings.catch_warnings(action="error"):
        same(readmatrix(write(tmp_path / "xor.csv", [[0, 1], [1, 0]])), [[0, 1], [1, 0]])
    with pytest.warns(NnWarning, match="decimal=','.*two columns"):
        same(readmatrix(write(tmp_path / "two.csv", [[1, 5], [2, 25]])), [[1, 5], [2, 25]])


def test_only_the_command_line_leaves_out_statistics_and_the_header_of_pandas(tmp_path):
    rows = [[f"s{n}", n + 0.5, 1] for n in range(4)]
    for closing, kept in [(["Mean", "SD"], 4), (["Max"], 5), (["Total", "s9"], 6)]:
        path = write(tmp_path / "sums.csv", rows + [[label, 2, 0] for label in closing])
        layout, named = with_named_lines(read_samples, path)
        assert (len(layout.body.lines), named) == (kept, list(range(kept + 1, 5 + len(closing))))
        assert len(with_named_lines(readmatrix, path)[0]) == 4 + len(closing)
    path = write(tmp_path / "pandas.csv", [[0, 1, 2], [0.5, 1, 2], [3, 4, 5]])
    with pytest.warns(NnWarning, match="line 1.*header_lines=0"):
        assert read_samples(path).header() == ["0", "1", "2"]
    assert len(readmatrix(path)) == len(read_samples(path, 0).body.lines) == 3


@pytest.mark.parametrize("mark", ["\t", " ", ","])
def test_row_names_of_r_shift_no_name(tmp_path, mark):
    rows = [['"a"', '"b"', '"y"'], ['"1"', 0.5, 1.5, 9], ['"2"', 2.5, 3.5, 8]]
    path = write(tmp_path / "r.txt", rows, mark + ".")
    assert read_samples(path).header() == importdata(path).colheaders == ["", "a", "b", "y"]
    table = readtable(path)
    assert (list(table), table.Properties.RowNames) == (["a", "b", "y"], ["1", "2"])
    same(table.y, [[9], [8]])


def test_row_names_that_do_not_count_the_rows_are_pointed_out(tmp_path):
    path = write(tmp_path / "r.csv", [["a", "b"], [7, 0.5, 1], [3, 1.5, 0]])
    with pytest.warns(NnWarning, match="column 1 is read as row names"):
        assert read_samples(path).header() == ["", "a", "b"]
    assert read_samples(write(path, [["a", "b"], [7.5, 2, 1]])).header() == ["a", "b", ""]


@seeded
@given(st.lists(st.text("0123456789.eE+- ", max_size=5), min_size=2, max_size=6))
def test_the_quick_way_reads_each_cell_as_python_does(folder, words):
    def python(word):
        try:
            return float(word)
        except ValueError:
            return nan

    path = write(folder / "cells.csv", [words, *[[1.5] * len(words)] * 2])
    numbers = read_grid(path, delimiter=",").numbers[0]
    assert_array_equal(numbers, list(map(python, words)))
