"""Workbooks written by openpyxl and xlwt."""

import datetime

import numpy as np
import openpyxl
import pytest
import xlwt
from numpy import nan
from numpy.testing import assert_array_equal, assert_equal
from test_tables import read_samples, with_named_lines

from nnclone.errors import NnWarning
from nnclone.files.tables import importdata, readmatrix, readtable, xlsread, xlswrite

# The table starts at B2, so ranges shift if empty rows and columns are skipped.
SAMPLES = [
    [],
    [None, "Results"],
    [None, "名称", "x", "y"],
    [None, "a", 1.5, 2],
    [None, "b", None, 4],
    [],
    [None, "c", 5, 6],
]
NUMBERS = [[1.5, 2], [nan, 4], [nan, nan], [5, 6]]


def save_workbook(path, sheets):
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for title, rows in sheets.items():
            sheet = book.add_sheet(title)
            for r, row in enumerate(rows):
                for c, value in enumerate(row):
                    sheet.write(r, c, value)
    else:
        book = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
    book.save(path)
    return path


@pytest.fixture(params=[".xls", ".xlsx"])
def book(request, tmp_path):
    sheets = {"样本": SAMPLES, "Second": [[7, 8]], "Blank": []}
    return save_workbook(tmp_path / f"数据{request.param}", sheets)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((), NUMBERS),
        (("样本",), NUMBERS),
        ((2,), [[7, 8]]),
        (("second", ""), [[7, 8]]),
        (("C4:D5",), NUMBERS[:2]),
        (("$d$5:c4",), NUMBERS[:2]),
        ((1, "A1:Z99999"), NUMBERS),
        ((1, "D:D"), [[2], [4], [nan], [6]]),
        ((1, "7:7"), [[5, 6]]),
        ((2.0, "A1"), [[7]]),
    ],
)
def test_xlsread_call_forms(book, arguments, expected):
    assert_array_equal(
        xlsread(book.with_suffix(""), *arguments), np.array(expected, float), strict=True
    )


def test_text_and_raw_cells(book):
    num, txt, raw = xlsread(book, "B3:D5", nargout=3)
    assert_equal(num.tolist(), NUMBERS[:2])
    assert txt == [["名称", "x", "y"], ["a", "", ""], ["b", "", ""]]
    assert_equal(raw, [["名称", "x", "y"], ["a", 1.5, 2], ["b", nan, 4]])
    num, txt = xlsread(book, "B4:B5", nargout=2)
    assert (num.shape, txt) == ((0, 0), [["a"], ["b"]])


def test_the_other_readers_take_workbooks(book):
    table = read_samples(book)
    assert table.header() == ["名称", "x", "y"]
    assert (table.body.column_words(0), table.body.lines[2]) == (["a", "b", "c"], 7)
    assert_equal(importdata(book).data.tolist(), [[1.5, 2], [nan, 4], [5, 6]])
    assert_equal(readmatrix(book, "Sheet", "样本", "Range", "C4:D7").tolist(), NUMBERS)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [("Secnd", "Did you mean 'Second'"), (4, "no sheet 4"), (0, "from 1"), (3, "no numbers")],
)
def test_wrong_sheets(book, sheet, message):
    with pytest.raises(ValueError, match=message):
        xlsread(book, sheet)


def test_dates_booleans_errors_and_numbers_stored_as_text(tmp_path):
    rows = [
        ["day", "2019", "2020", "on", "at"],
        [datetime.date(2024, 1, 2), 1, "#DIV/0!", True, datetime.time(6)],
        [datetime.datetime(2024, 1, 3, 8, 30), " 2.5", 3, False, datetime.timedelta(hours=36)],
    ]
    num, txt = xlsread(save_workbook(tmp_path / "kinds.xlsx", {"s": rows}), nargout=2)
    assert_equal(num.tolist(), [[1, nan, 1, 0.25], [2.5, 3, 0, 1.5]])
    assert txt[0] == rows[0]
    assert [row[0] for row in txt[1:]] == ["2024-01-02", "2024-01-03 08:30:00"]


def test_an_empty_cell_in_a_single_column_keeps_its_place(tmp_path):
    path = save_workbook(tmp_path / "column.xlsx", {"s": [["t"], [1], [], [3]]})
    assert_equal(readmatrix(path).tolist(), [[1], [nan], [3]])


def test_text_saved_under_a_workbooks_name(tmp_path):
    (tmp_path / "export.xls").write_bytes(b"a\tb\n1\t2\n")
    assert xlsread(tmp_path / "export.xls").tolist() == [[1, 2]]


def test_a_first_row_of_numbers_stored_as_text_is_data(tmp_path):
    for first in (["1.5", "2.5"], ["1", "2"]):
        path = save_workbook(tmp_path / "text.xlsx", {"s": [first, [3.5, 4.5], [5.5, 6.5]]})
        for read in (xlsread, readmatrix, importdata):
            assert read(path).tolist() == [list(map(float, first)), [3.5, 4.5], [5.5, 6.5]]


def test_a_column_of_remarks_does_not_matter(tmp_path):
    rows = [["a", "b", "rooms"], [1, 2, "101,102"], [3, 4, "hall"], [5, 6, "lab"]]
    path = save_workbook(tmp_path / "remarks.xlsx", {"s": rows})
    for numbers in (xlsread(path, 1, "A2:B4"), xlsread(path), readmatrix(path, Range="A:B")):
        assert numbers.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert readtable(path).rooms == ["101,102", "hall", "lab"]
    with pytest.raises(ValueError, match=r"'101,102'.*decimal="):
        xlsread(path, 1, "C2")


@pytest.mark.parametrize("read", [xlsread, readmatrix, importdata, readtable])
def test_formulas_without_results_are_refused_within_the_range(tmp_path, read):
    path = save_workbook(tmp_path / "f.xlsx", {"s": [[1, 2, "=A1+B1"], [3, 4, "=A2+B2"]]})
    with pytest.raises(ValueError, match=r"C1 has no stored result.*Excel and save"):
        read(path)
    assert xlsread(path, "A1:B2").tolist() == [[1, 2], [3, 4]]


def test_a_chart_sheet_is_no_worksheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.create_chartsheet("Chart1", 0).add_chart(openpyxl.chart.BarChart())
    book.save(tmp_path / "chart.xlsx")
    assert xlsread(tmp_path / "chart.xlsx").tolist() == [[1, 2]]
    xlswrite(tmp_path / "chart.xlsx", [[3]])
    assert xlsread(tmp_path / "chart.xlsx", 1).tolist() == [[3, 2]]
    assert openpyxl.load_workbook(tmp_path / "chart.xlsx").sheetnames == ["Chart1", "Sheet"]


def test_xlsread_names_the_rows_of_words_that_matlab_trims(tmp_path):
    rows = [["a", "b"], ["ND", "ND"], [1, 2], ["err", "err"]]
    path = save_workbook(tmp_path / "words.xlsx", {"s": rows})
    numbers, named = with_named_lines(xlsread, path)
    assert (numbers.tolist(), named) == ([[1, 2]], [2, 4])


def test_a_cut_file_is_named(book):
    book.write_bytes(book.read_bytes()[:1500])
    with pytest.raises(ValueError, match=r"数据.*damaged"):
        xlsread(book)


def test_a_row_of_totals_is_pointed_out(tmp_path):
    path = save_workbook(tmp_path / "sums.xlsx", {"s": [["a", 1], ["b", 2], ["合计", 3]]})
    with pytest.warns(NnWarning, match="row 3.*totals"):
        assert xlsread(path).tolist() == [[1], [2], [3]]


def test_a_blank_row_between_numbers_stays_only_where_positions_matter(tmp_path):
    path = save_workbook(tmp_path / "gap.xlsx", {"Sheet1": [[1, 2], [], [3, 4]]})
    for skipped in (readmatrix(path), importdata(path)):
        np.testing.assert_array_equal(skipped, [[1, 2], [3, 4]])
    for kept in (xlsread(path), readmatrix(path, "Range", "A:B")):
        np.testing.assert_array_equal(kept, [[1, 2], [np.nan, np.nan], [3, 4]])
