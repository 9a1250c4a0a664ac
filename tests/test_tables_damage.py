"""Damaged, mutated and oversized tables."""

import io
import os
import subprocess
import sys
import warnings
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from test_tables import SAME_NUMBERS
from test_tables_workbooks import SAMPLES, save_workbook

from nnclone.errors import NnWarning
from nnclone.files.tables import cells, importdata, readmatrix, xlsread

SHEET = "xl/worksheets/sheet1.xml"
seeded = settings(max_examples=150, derandomize=True, database=None, deadline=None)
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


def assert_read_or_named(path, content):
    path.write_bytes(content)
    for read in (readmatrix, xlsread, importdata):
        try:
            with warnings.catch_warnings(action="ignore", category=NnWarning):
                result = read(path)
        except ValueError as error:
            assert path.name in str(error)
        else:
            numbers = result if isinstance(result, np.ndarray) else result.data
            assert (numbers.ndim, numbers.dtype) == (2, np.float64)


@seeded
@given(st.sampled_from(list(SAME_NUMBERS.values())), st.sampled_from([1, 50]), edits)
def test_mutated_text_is_read_or_refused_by_name(folder, text, copies, changes):
    assert_read_or_named(folder / "mutant.csv", mutated(text.encode() * copies, changes))


@seeded
@given(edits)
def test_mutated_workbooks_are_read_or_refused_by_name(folder, changes):
    content = with_sheet(folder / "whole.xlsx", lambda sheet: mutated(sheet, changes))
    assert_read_or_named(folder / "mutant.xlsx", content)
    in_place = [(position, len(piece), piece) for position, _, piece in changes]
    content = mutated((folder / "whole.xls").read_bytes(), in_place)
    assert_read_or_named(folder / "mutant.xls", content)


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


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory through RLIMIT_AS")
def test_small_files_that_would_fill_memory_are_refused(folder):
    book = openpyxl.Workbook()
    book.active["A1"] = 1
    book.active["XFD1048576"].number_format = "0.0"
    book.create_sheet("other")["XFD1048576"] = 2
    book.save(folder / "harmless.xlsx")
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
