"""Text files, as people and programs save them."""

import csv
import io
import re
import warnings

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal

from nnclone import Struct, save
from nnclone.errors import NnWarning
from nnclone.files.tables import (
    csvread,
    dlmread,
    importdata,
    load_text,
    readmatrix,
    readtable,
    writematrix,
    xlsread,
)
from nnclone.files.tables.functions import numeric_layout
from nnclone.files.tables.reader import read_grid
from nnclone.files.tables.writer import write_csv, write_rows
from nnclone.files.text import decode

CLEAN = [[1.5, -2, 1234.5], [4, 0.25, 6], [7, 8, 9]]
PLAIN = "1.5,-2,1234.5\n4,0.25,6\n7,8,9\n"
EUROPEAN = "1,5;-2;1234,5\n4;0,25;6\n7;8;9\n"
SPACED = PLAIN.replace(",", " ")
SAME_NUMBERS = {
    "plain": PLAIN,
    "title and header": "Results, 2024 edition\n\na,b,c\n" + PLAIN,
    "export details": "Rows,3\nVersion,1.2\n\na,b,c\n" + PLAIN,
    "details with a decimal point": "Version;1.2\na;b;c\n" + EUROPEAN,
    "units": "a,b,c\ncm,kg,%\n" + PLAIN,
    "dashes for units": "a,b,c\n-,-,-\n" + PLAIN,
    "names that read as values": "true,Na,inf value\n" + PLAIN,
    "closing note": "a,b,c\n" + PLAIN + "Source: the lab\n",
    "dates as title and note": "2024.01.31\n" + PLAIN + "31.01.2024\n",
    "blank rows": "\n" + PLAIN.replace("\n", "\n  \n,,\n"),
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "quoted decimal commas": '"1,5",-2,"1234,5"\n4,"0,25",6\n7,8,9',
    "thousands commas": PLAIN.replace("1234.5", '"1,234.5"'),
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1\xa0234"),
    "percent and currency": PLAIN.replace("0.25", "25%").replace("6", "$6"),
    "full width": PLAIN.replace("-2", "−２").replace(",", "，"),
    "padded": PLAIN.replace(",", " ,\t "),
    "padded with tabs": "1.5\t\t-2\t1234.5\n4\t0.25\t6\n7\t8\t\t\t9\n",
    "trailing delimiters": PLAIN.replace("\n", ",\n"),
    "rows from a script": SPACED.replace("\n", ";\n"),
    "bars": PLAIN.replace(",", "|"),
    "sep line": "sep=;\n" + EUROPEAN,
    "comments": "% 1,2,3\n# a; b\n1.5,-2,1234.5\n%0,0,0\n4,0.25,6 % odd one\n// 5\n7,8,9\n",
    "spaced title": "Results of run 3 in the lab\nfirst value  b  c\n" + SPACED,
    "line break in a name": '"a\n(cm)",b,c\n' + PLAIN,
    "save -ascii": "".join("".join(f"{v:16.7e}" for v in row) + "\n" for row in CLEAN),
    "Fortran": SPACED.replace("1234.5", "1.2345D+03"),
}


@pytest.fixture
def saved(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "数据 (1).csv"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def read_samples(path, header_lines=None, **options):
    """Read as the command line does."""
    return numeric_layout(read_grid(path, **options), header_lines, samples=True)


def same(actual, expected):
    assert_array_equal(actual, np.array(expected, float), strict=True)


# The lines of these forms that have three cells and are no data.
NAMED = {"units": [2], "dashes for units": [2], "blank rows": [4, 7, 10], "comments": [1, 4]}


def with_named_lines(read, *arguments, **options):
    """Return a reader's result, and the lines that its notices say are left out."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = read(*arguments, **options)
    lists = [str(notice.message).partition(": these rows are left out")[2] for notice in caught]
    return result, [int(line) for line in re.findall(r"(?:line|row) (\d+)", "".join(lists))]


@pytest.mark.parametrize("form", SAME_NUMBERS)
def test_every_reader_gives_the_clean_numbers(saved, form):
    path = saved(SAME_NUMBERS[form])
    for read in (readmatrix, csvread, dlmread, xlsread, load_text, importdata, readtable):
        result, named = with_named_lines(read, path)
        same(np.asarray(result.data if isinstance(result, Struct) else result), CLEAN)
        assert named == NAMED.get(form, [])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", sorted(SAME_NUMBERS.keys() - NAMED.keys()))
def test_ordinary_forms_give_no_notice(saved, form):
    same(readmatrix(saved(SAME_NUMBERS[form])), CLEAN)


@pytest.mark.parametrize("form", ["plain", "decimal commas", "save -ascii", "thousands commas"])
@pytest.mark.parametrize("title", ["", "Title\n", "Title\nand more\n"])
def test_long_files_read_as_short_ones(saved, form, title):
    same(readmatrix(saved(title + SAME_NUMBERS[form] * 700)), CLEAN * 700)


@pytest.mark.parametrize("label", ["a", '"a, ""b"""', ' "a"', "类", "", "2024-01-31", '"a\nb"'])
def test_long_files_with_labels_read_as_short_ones(saved, label):
    rows = f"1.5,{label},?\n2,c,3\n"
    short = read_samples(saved(rows))
    long = read_samples(saved(rows * 200))
    same(long.body.numbers, [[1.5, nan, nan], [2, nan, 3]] * 200)
    assert long.body.column_words(1) == short.body.column_words(1) * 200


def test_a_row_of_totals_is_no_sample(saved):
    path = saved("name,x\ncafé,1.5\ncafe\u0301,2\nTotal,3.5\n")
    assert read_samples(path).body.column_words(0) == ["café", "café"]
    with pytest.warns(NnWarning, match="line 4.*totals"):
        same(xlsread(path), [[1.5], [2], [3.5]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1，2，3\n4,5,6\n7,8,9\n", "line 1, column 1.*not a number"),
        ("a,b,c\n4;-5;6\n1,2,3\n7,8,9\n", "line 2, column 1.*not a number"),
        ("1,2,3\n7,8,9\n4 5 6\n", "line 3, column 1.*not a number"),
        ("1.0e+03 *\n\n1.2 3.4 1\n5.6 7.8 2\n", "line 1, column 1.*not a number"),
        ("[[1,2,3],\n[4,5,6]]\n", "in brackets"),
        ("x = [1 2 3;\n4 5 6];\n", "in brackets"),
        ("a\tb\n1 234\t2\n3 456\t4\n", "line 2, column 1: '1 234'.*two ways.*delimiter="),
    ],
)
def test_numbers_are_never_taken_for_a_title_a_note_or_labels(saved, text, message):
    with pytest.raises(ValueError, match=message):
        readmatrix(saved(text))


def test_first_and_last_samples_below_a_limit_keep_their_rows(saved):
    with pytest.warns(NnWarning, match="line 2.*'<0.1'.*such cells is 2"):
        imported = importdata(saved("y\n<0.1\n1\n2\n3\n<0.1\n"))
    same(imported.data, [[nan], [1], [2], [3], [nan]])
    assert imported.colheaders == ["y"]


@pytest.mark.parametrize("read", [importdata, readmatrix, xlsread, csvread])
def test_a_mat_file_is_no_table(read, tmp_path):
    save(tmp_path / "a.mat", x=np.arange(900.0))
    with pytest.raises(ValueError, match=r"not plain text.*use load"):
        read(tmp_path / "a.mat")


def test_a_late_gap_and_a_late_decimal_comma_are_seen(saved):
    same(readmatrix(saved("1;2\n" * 999 + ";2,5\n")), [[1, 2]] * 999 + [[nan, 2.5]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b,c\n,,3\n4,5,6\n7,8\n", [[nan, nan, 3], [4, 5, 6], [7, 8, nan]]),
        ("1,2,3\n4\n5,6,7,8\n", [[1, 2, 3, nan], [4, nan, nan, nan], [5, 6, 7, 8]]),
        ("a,b\nNaN,\n1,2\n3,4\n", [[nan, nan], [1, 2], [3, 4]]),
        ("1\t\t3\n4\t5\t6\n", [[1, nan, 3], [4, 5, 6]]),
        ("?,NA,1\n#N/A,n/a,2\nNaN,-Inf,Inf\n", [[nan, nan, 1], [nan, nan, 2], [nan, -inf, inf]]),
        ("1,2,3\n#DIV/0!,TRUE,false\n", [[1, 2, 3], [nan, 1, 0]]),
        ("#1,2.5\n#2,3.5\n", [[nan, 2.5], [nan, 3.5]]),
        ("Title\na,1,2\nb,3,4\n", [[nan, 1, 2], [nan, 3, 4]]),
        ("1,2,a;b\n3,4,c;d\n", [[1, 2, nan], [3, 4, nan]]),
        ("2024-01-02 10:00,1.5\n2024-01-03 10:00,2\n", [[nan, 1.5], [nan, 2]]),
        ("01.02.2024;1,5\n02.02.2024;2\n", [[nan, 1.5], [nan, 2]]),
        ('18.0   8\t"ford torino"\n15.0   6\t"amc"\n', [[18, 8, nan], [15, 6, nan]]),
        ("x,y\n1,5\n2,7\n", [[1, 5], [2, 7]]),
        ("Weight, in kg\n1.5\n2.5\n", [[1.5], [2.5]]),
        ("body weight\n1.5\n2.5\n", [[1.5], [2.5]]),
        ("7", [[7]]),
        ("Title\n#1,2,3\n#2,4\n#3,5,6\nEnd\n", [[nan, 2, 3], [nan, 4, nan], [nan, 5, 6]]),
        ('"27,44"\n"97,03"\n', [[27.44], [97.03]]),
        ("name\ta\tb\nSample 1\t2\t3\nSample 2\t4\t5\n", [[nan, 2, 3], [nan, 4, 5]]),
        ("2\t3\tclass 1\n4\t5\tclass 2\n", [[2, 3, nan], [4, 5, nan]]),
    ],
)
def test_awkward_cells(saved, text, expected):
    same(readmatrix(saved(text)), expected)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,5\n2,05\n", {"decimal": ","}, [[1.5], [2.05]]),
        ("1,5\n2,05\n", {"delimiter": ","}, [[1, 5], [2, 5]]),
        ("x\n1,5\n2,25\n", {"decimal": ","}, [[1.5], [2.25]]),
        ("a;b\n1 200;3\n2 500;4\n", {"decimal": ","}, [[1200, 3], [2500, 4]]),
        ("999.5\n1,234.5\n", {"delimiter": " ", "decimal": "."}, [[999.5], [1234.5]]),
        ("12,5\n1.234,5\n", {"decimal": ","}, [[12.5], [1234.5]]),
        ("x\n1,5\n2\n", {"decimal": ","}, [[1.5], [2]]),
        ("1,234;5\n2,345;6\n", {"decimal": "."}, [[1234, 5], [2345, 6]]),
        ("1,234;5\n2,345;6\n", {"decimal": ","}, [[1.234, 5], [2.345, 6]]),
        ("id,400,410\n1,2,3\n", {"header_lines": 1}, [[1, 2, 3]]),
        ("1 2 3\n4 5\n6 7 8\n", {"delimiter": " "}, [[1, 2, 3], [4, 5, nan], [6, 7, 8]]),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(saved, text, options, expected):
    path = saved(text)
    with pytest.raises(ValueError, match=f"{next(iter(options))}="):
        readmatrix(path)
    same(readmatrix(path, **options), expected)
    same(read_samples(path, **options).body.numbers, expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no numbers"),
        ("a,b\n", "no numbers"),
        ("a,b,c\n1,2,3\n1,234.5,5,6\n7,8,9\n", "line 3 has more cells"),
        ("1.5;2\n2,5;3\n", "line 2, column 1: '2,5'.*decimal="),
        ("1 , 2 , 3\n4 , 5;5 , 6\n7 , 8 , 9\n", "line 2, column 2"),
        ("1,2,3\n4,5.5.5,6\n", "line 2, column 2"),
    ],
)
def test_errors_name_the_file_and_the_cause(saved, text, cause):
    with pytest.raises(ValueError, match=f"数据.*{cause}"):
        readmatrix(saved(text))


def test_text_among_numbers_is_pointed_out(saved):
    path = saved("a,b\nabout 1,2\n3,4\n5,6.5\n")
    with pytest.warns(NnWarning, match="line 2, column 1: 'about 1'"):
        same(readmatrix(path), [[nan, 2], [3, 4], [5, 6.5]])


def test_a_quote_that_is_never_closed_swallows_no_line(saved):
    with pytest.warns(NnWarning, match="line 2, column 2: '\"5' is not a number"):
        same(readmatrix(saved('1,2,3\n4,"5,6\n7,8,9\n')), [[1, 2, 3], [4, nan, 6], [7, 8, 9]])


def test_ranges_and_offsets_count_the_lines_of_the_file(saved):
    path = saved("Title\n\na,b,c\n" + PLAIN)
    same(readmatrix(path, "Range", "b5:c6"), [[0.25, 6], [8, 9]])
    same(readmatrix(path, Range=[5, 2, 6, 3]), [[0.25, 6], [8, 9]])
    same(readmatrix(path, "range", "B:B"), [[-2], [0.25], [8]])
    same(readmatrix(path, NumHeaderLines=4), CLEAN[1:])
    same(xlsread(path.with_suffix(""), 1, "A5:B6"), [[4, 0.25], [7, 8]])
    same(csvread(path, 4, 1), [[0.25, 6], [8, 9]])
    same(csvread(path, 3, 0, [3, 0, 4, 1]), [[1.5, -2], [4, 0.25]])
    same(csvread(saved("1,5\n2,7\n")), [[1, 5], [2, 7]])
    same(xlsread(saved("x,y\n1,5\n2,7\n"), "A2:B3"), [[1, 5], [2, 7]])


def test_ranges_of_one_file_keep_their_rows_aligned(saved):
    path = saved("1,,\n2,3,4\n5,,\n6,7,8\n")
    same(readmatrix(path, Range="B:C"), [[nan, nan], [3, 4], [nan, nan], [7, 8]])
    same(xlsread(path, "B2:C4"), [[3, 4], [nan, nan], [7, 8]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda path: readmatrix(path, "Delimeter", ","), TypeError, "Did you mean 'delimiter'"),
        (lambda path: readmatrix(path, "Sheet"), TypeError, "pairs"),
        (lambda path: readmatrix(path, Range="A0:"), ValueError, "A2:H104"),
        (lambda path: readmatrix(path, Range="F9:G12"), ValueError, "no cells"),
        (lambda path: readmatrix(path, decimal=";"), ValueError, "decimal must"),
        (lambda path: readmatrix(path, delimiter="ab"), ValueError, "delimiter must"),
        (lambda path: readmatrix(path, encoding="gbq"), ValueError, "encoding='gbq'"),
        (lambda path: readmatrix(path.with_name("other")), FileNotFoundError, "other"),
        (lambda path: xlsread(path, 2), ValueError, "no sheet 2"),
        (lambda path: xlsread(path, nargout=4), ValueError, "nargout"),
        (lambda path: writematrix(path, [1]), TypeError, "matrix first"),
        (lambda path: writematrix([1], path.with_suffix(".xls")), ValueError, "xlsx or .csv"),
    ],
)
def test_bad_arguments(saved, call, error, message):
    with pytest.raises(error, match=message):
        call(saved(PLAIN))


def test_importdata_splits_numbers_from_text(saved):
    same(importdata(saved(PLAIN)), CLEAN)
    path = saved("5.1,3.5,Iris-setosa\n7.0,3.2,Iris-versicolor\n\n")
    iris = importdata(path)
    same(iris.data, [[5.1, 3.5], [7, 3.2]])
    assert iris.rowheaders == ["Iris-setosa", "Iris-versicolor"]
    assert iris.textdata == [["Iris-setosa"], ["Iris-versicolor"]]
    assert "colheaders" not in iris
    with pytest.raises(ValueError, match="importdata"):
        load_text(path)
    named = importdata(saved("day;x;y\nMon;1;2\n"), ";", 1)
    assert named.colheaders == ["x", "y"]
    assert named.textdata == [["day", "x", "y"], ["Mon"]]


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("", None),
        ("Title\n", None),
        ("Title\na, b ,c\n", ["a", "b", "c"]),
        ("a,b,c\ncm,kg,%\n", ["a", "b", "c"]),
        ("inputs,inputs,output\na,b,c\n", ["a", "b", "c"]),
        (",b,c\n", ["", "b", "c"]),
        ('"a\r\n(cm)","b, ""2""",c\n', ["a\n(cm)", 'b, "2"', "c"]),
    ],
)
def test_header(saved, above, names):
    assert read_samples(saved(above + PLAIN)).header() == names


def test_labels_and_lines(saved):
    table = read_samples(saved("x,class,region\n\n0.5,1,EU\n% note\n1.5,2,NA\n2,,EU\n"))
    assert table.body.holds_text().tolist() == [False, False, True]
    assert table.body.column_words(1) == ["1", "2", ""]
    assert table.body.column_words(2) == ["EU", "NA", "EU"]
    assert table.body.lines.tolist() == [3, 5, 6]


@pytest.mark.parametrize(("encoding", "name"), [("gb18030", "长度"), ("cp1252", "Länge")])
def test_text_whose_encoding_is_guessed_says_so(saved, encoding, name):
    path = saved(f"{name};b;kind\n1.5;2;a\n3;4;b\n", encoding)
    with warnings.catch_warnings(action="error"):
        assert importdata(path, encoding=encoding).colheaders == [name, "b"]
    with pytest.warns(NnWarning, match=f"read as {encoding}.*encoding="):
        same(readmatrix(path), [[1.5, 2, nan], [3, 4, nan]])
        assert importdata(path).colheaders == [name, "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["", "7", "é", "−\n1,2.5\n", "ä²b,ä×ß±\n", "长度"])
def test_unicode_text_comes_out_as_it_was_written(text, encoding):
    assert decode(text.encode(encoding))[0] == text


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_one_late_character_decides_the_encoding(encoding):
    text = PLAIN * 50_000 + "长度,1,2\n"
    assert decode(text.encode(encoding))[0] == text


def test_a_gbk_byte_is_never_taken_for_a_delimiter(saved):
    path = saved("東|1|2\n西|3|4\n", "gbk")
    with pytest.raises(ValueError, match="encoding="):
        readmatrix(path)
    same(readmatrix(path, "Encoding", "GBK"), [[nan, 1, 2], [nan, 3, 4]])


def test_unicode_text_from_excel(saved):
    path = saved("长\t宽\t高\r\n" + PLAIN.replace(",", "\t"), "utf-16")
    assert importdata(path).colheaders == ["长", "宽", "高"]
    same(readmatrix(path, encoding="utf-16"), CLEAN)


@pytest.mark.parametrize("delimiter", ["comma", "semi", "tab", "space", "bar"])
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_writematrix_round_trips_exactly(tmp_path, delimiter, columns):
    random = np.random.default_rng(0)
    wild = random.normal(size=(150, columns)) * 10.0 ** random.integers(-300, 300, (150, columns))
    wild[[0, 1, -1]] = [[nan], [-inf], [nan]]
    for matrix in (wild, np.arange(3.0 * columns).reshape(3, columns)):
        writematrix(matrix, tmp_path / "m", "Delimiter", delimiter)
        same(readmatrix(tmp_path / "m.txt"), matrix)


def test_written_text_is_never_a_formula():
    file = io.StringIO()
    write_rows(file, [["=1+1", "@a", " -b", 'x,"y"', -1.0]])
    assert list(csv.reader([file.getvalue()])) == [["'=1+1", "'@a", "' -b", 'x,"y"', "-1"]]


def test_a_failed_write_leaves_the_old_file(saved):
    path = saved(PLAIN)
    with pytest.raises(TypeError):
        write_csv(path, [[1, 2, 3], [None]])
    assert path.read_bytes() == PLAIN.encode()
    assert list(path.parent.iterdir()) == [path]


def test_a_matrix_typed_on_one_line_is_not_taken_for_a_row(tmp_path):
    (tmp_path / "typed.txt").write_text("1 2 3;4 5 6\n", "utf-8")
    with pytest.raises(ValueError, match="'3;4' is not a number"):
        readmatrix(tmp_path / "typed.txt")


def test_a_header_of_two_names_counts_above_an_empty_row(saved):
    numbers, named = with_named_lines(readmatrix, saved("a,b\n,\n1,2\n3,4\n"))
    assert (numbers.tolist(), named) == ([[1, 2], [3, 4]], [2])
    with pytest.raises(ValueError, match="read in two ways"):
        readmatrix(saved("mass\n,\n1,2\n3,4\n"))
