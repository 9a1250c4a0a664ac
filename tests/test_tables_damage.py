"""Damaged, mutated and oversized tables."""

import io
import os
import re
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from test_tables import SAME_NUMBERS, with_named_lines
from test_tables_workbooks import SAMPLES, save_workbook

from nnclone.files.tables import cells, importdata, readmatrix, xlsread

SHEET = "xl/worksheets/sheet1.xml"
seeded = settings(max_examples=100, derandomize=True, database=None, deadline=None)
pieces = st.sampled_from([bytes([byte]) for byte in b',;"\n\r\t #%.-e9\0\xff']) | st.binary(
    max_size=4
)
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), pieces), min_size=1, max_size=5)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for ending in ("xls", "xlsx"):
        save_workbook(folder / f"whole.{ending}", {"s": SAMPLES})
    return folder


def mutated(content, changes):
    for position, length, piece in changes:
        start = int(position * len(content))
        content = content[:start] + piece + content[start + length :]
    return content


def with_sheet(path, change):
    result = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == SHEET else old.read(name))
    return result.getvalue()


def read_unless_refused(path, content):
    """Return what each reader gives. A refusal must name the file."""
    path.write_bytes(content)
    results = []
    for read in (readmatrix, xlsread, importdata):
        try:
            result = with_named_lines(read, path)[0]
        except ValueError as error:
            assert path.name in str(error)
        else:
            results.append(result if isinstance(result, np.ndarray) else result.data)
            assert (results[-1].ndim, results[-1].dtype) == (2, np.float64)
    return results


@seeded
@given(st.sampled_from(list(SAME_NUMBERS.values())), edits)
def test_a_damaged_top_never_changes_the_rows_below(folder, text, changes):
    # Each form's numbers, repeated below the damage, prove its delimiter and decimal separator.
    row = next(
        line for line in text.splitlines() if "0.25" in line or re.search('25[%;\t "]|2.5000', line)
    )
    content = mutated(text.encode(), changes) + f"\n{row}".encode() * 60
    for numbers in read_unless_refused(folder / "mutant.csv", content):
        assert numbers[-60:, :3].tolist() == [[4, 0.25, 6]] * 60


@seeded
@given(st.sampled_from([",.", ";,", "\t.", " ."]), st.integers(1, 28), edits)
def test_damage_in_one_line_leaves_every_other_row_in_order(folder, marks, hit, changes):
    table = np.arange(90).reshape(30, 3) + 0.25
    lines = [marks[0].join(map(str, row)).replace(".", marks[1]).encode() for row in table]
    lines[hit] = mutated(lines[hit], changes)
    for numbers in read_unless_refused(folder / "mutant.csv", b"\n".join(lines)):
        assert_array_equal(numbers[:hit, :3], table[:hit])
        assert_array_equal(numbers[hit - 29 :, :3], table[hit + 1 :])


@seeded
@given(edits)
def test_damage_in_one_row_of_a_sheet_leaves_the_rows_above(folder, changes):
    def damage(sheet):
        start, stop = re.search(rb'<row r="7".*</row>', sheet).span()
        return sheet[:start] + mutated(sheet[start:stop], changes) + sheet[stop:]

    content = with_sheet(folder / "whole.xlsx", damage)
    for numbers in read_unless_refused(folder / "mutant.xlsx", content):
        assert [row[~np.isnan(row)].tolist() for row in numbers[:2]] == [[1.5, 2], [4]]


@seeded
@given(edits)
def test_a_damaged_archive_gives_its_own_numbers_or_is_refused(folder, changes):
    whole = folder / "whole.xlsx"
    content = whole.read_bytes()[:4] + mutated(whole.read_bytes()[4:], changes)
    for numbers in read_unless_refused(folder / "mutant.xlsx", content):
        assert numbers[~np.isnan(numbers)].tolist() == [1.5, 2, 4, 5, 6]


@seeded
@given(edits)
def test_a_damaged_xls_file_changes_no_more_numbers_than_were_hit(folder, changes):
    in_place = [(position, len(piece), piece) for position, _, piece in changes[:1]]
    content = mutated((folder / "whole.xls").read_bytes(), in_place)
    for numbers in read_unless_refused(folder / "mutant.xls", content):
        assert len(set(numbers[~np.isnan(numbers)]) - {1.5, 2, 4, 5, 6}) <= 1


@seeded
@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False)] * 3), min_size=1, max_size=6),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,", "|."]),
    st.sampled_from(["{}", " {} ", '"{}"']),
    st.sampled_from(["", "\ufeff", "结果\n\n", "% made in 2024\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_the_style_of_a_file_never_changes_its_numbers(folder, rows, marks, cell, top, end):
    delimiter, decimal = marks
    lines = [
        delimiter.join(cell.format(f"{value:.17e}".replace(".", decimal)) for value in row)
        for row in rows
    ]
    (folder / "styled.txt").write_bytes((top + end.join(lines)).encode())
    assert_array_equal(readmatrix(folder / "styled.txt"), np.array(rows), strict=True)


CAPPED = """
import resource, sys
from nnclone.files.tables import xlsread
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
for path in sys.argv[1:]:
    try:
        print(xlsread(path).tolist())
    except ValueError as error:
        print(error)
"""


def close_empty_cells(sheet):
    return re.sub(rb"(<c [^>]*)/>", rb"\1></c>", sheet)  # as openpyxl writes them with lxml


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory through RLIMIT_AS")
def test_small_files_that_would_fill_memory_are_refused(folder):
    book = openpyxl.Workbook()
    book.active["A1"] = 1
    book.active["XFD1048576"].number_format = "0.0"
    book.create_sheet("other")["XFD1048576"] = 2
    book.save(folder / "harmless.xlsx")
    (folder / "closed.xlsx").write_bytes(with_sheet(folder / "harmless.xlsx", close_empty_cells))
    book.active["XFD1048576"] = 2
    book.save(folder / "far.xlsx")
    old = xlwt.Workbook()
    sheet = old.add_sheet("s")
    sheet.write(0, 0, 1)
    sheet.write(65535, 255, 2)
    old.save(folder / "far.xls")
    bomb = with_sheet(folder / "whole.xlsx", lambda sheet: sheet + b" " * 2**26)
    (folder / "bomb.xlsx").write_bytes(bomb)
    (folder / "wide.csv").write_bytes(b"1,2,3\n" * 50_000 + b"," * 50_000 + b"1")
    expected = {
        "harmless.xlsx": "[[1.0]]",
        "closed.xlsx": "[[1.0]]",
        "far.xlsx": "far.xlsx spans 1,048,576 rows and 16,384 columns",
        "far.xls": "far.xls spans 65,536 rows and 256 columns",
        "bomb.xlsx": "bomb.xlsx unpacks to",
        "wide.csv": "wide.csv spans 50,001 rows and 50,001 columns",
    }
    command = [sys.executable, "-c", CAPPED, *(folder / name for name in expected)]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output(command, env=one_thread, text=True, timeout=60)
    for line, message in zip(output.splitlines(), expected.values(), strict=True):
        assert message in line


def test_the_size_limit_covers_files_and_what_they_unpack_to(folder, monkeypatch):
    monkeypatch.setattr(cells, "MAX_BYTES", (folder / "whole.xlsx").stat().st_size)
    (folder / "long.csv").write_bytes(b"1\n" * cells.MAX_BYTES)
    for name in ("long.csv", "whole.xlsx"):
        with pytest.raises(ValueError, match=f"{name}.*MAX_BYTES"):
            readmatrix(folder / name)
