"""`readtable`, `dlmread` and the writers."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pytest
from numpy import inf, nan
from test_tables import same
from test_tables_workbooks import save_workbook

from nnclone.cell import Cell
from nnclone.errors import NnWarning
from nnclone.files.tables import (
    Table,
    csvread,
    csvwrite,
    dlmread,
    readmatrix,
    readtable,
    table2array,
    writecell,
    writematrix,
    writetable,
    xlsread,
    xlswrite,
)

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text):
    with open("data.csv", "w", encoding="utf-8") as file:
        file.write(text)
    return "data.csv"


def values(name, sheet=0):
    return [list(row) for row in openpyxl.load_workbook(name).worksheets[sheet].values]


def edit_archive(name, parts):
    with zipfile.ZipFile(name) as old:
        content = {part: old.read(part) for part in old.namelist()}
    with zipfile.ZipFile(name, "w") as new:
        for part in content | parts:
            new.writestr(part, parts.get(part, bytes)(content.get(part, b"")))


def test_readtable_gives_numbers_and_text_by_name():
    table = readtable(saved("Plants\n\nx,kind,y\n1.5,a,\n2,007,4\n3,NA,5\n4,b,6\n"))
    same(table2array(table[:, ["x", "y"]]), [[1.5, nan], [2, 4], [3, 5], [4, 6]])
    assert (table.kind, table.kind.shape) == (["a", "007", "NA", "b"], (4, 1))


def test_variable_names_follow_matlabs_rules():
    header = ["petal length (cm)", "1st", "a b", "aB", "x", "x", "", "end", "_y", "长度", "z" * 70]
    file = saved(",".join(header) + "\n" + ",".join("1" * 11))
    with pytest.warns(NnWarning, match="petalLength_cm_.*'preserve'"):
        table = readtable(file)
    names = ["petalLength_cm_", "x1st", "aB_1", "aB", "x", "x_1", "Var7", "xEnd", "x_y", "x__"]
    assert (list(table), table.Properties.VariableDescriptions) == ([*names, "z" * 63], header)
    for pair in (["VariableNamingRule", "preserve"], ["PreserveVariableNames", True]):
        assert list(readtable(file, *pair)) == [*header[:5], "x_1", "Var7", *header[7:]]


@pytest.mark.parametrize(
    ("text", "options", "names", "height"),
    [
        ("1,2,3\n4,5,6\n", {}, ["Var1", "Var2", "Var3"], 2),
        ("a,b\n1,2\n", {"ReadVariableNames": False}, ["Var1", "Var2"], 1),
        ("400,410,420\n1,2,3\n", {"ReadVariableNames": True}, ["x400", "x410", "x420"], 1),
        ("my,own\na,b\n1,2\n", {"NumHeaderLines": 1}, ["a", "b"], 1),
        ("a,b\n1,2\n3,4\n", {"NumHeaderLines": 1}, ["a", "b"], 2),
        ("a,b,c\n1,2,3\n4,5,6\n", {"Range": "B1:C2"}, ["b", "c"], 1),
        ("a,b,c\n1,2,3\n4,5,6\n", {"Range": "B2:C3"}, ["Var1", "Var2"], 2),
        ("id,a\np,1\nq,2\n", {"ReadRowNames": True}, ["a"], 2),
        ("a,b\np,q\nr,s\n", {}, ["a", "b"], 2),
        ("a,b\np,q\nr,s\n", {"ReadVariableNames": False}, ["Var1", "Var2"], 3),
        ("a\np\nq\n", {}, ["a"], 2),
    ],
)
def test_readtable_options(text, options, names, height):
    table = readtable(saved(text), **options)
    assert (list(table), len(table)) == (names, height)


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_table_comes_back_as_it_was_written(name):
    table = Table({"x": [0.1 + 0.2, nan], "kind": ['a, "b"', "类"], "w": [[1, 2], [3, -inf]]})
    writetable(table, name)
    writetable(table, name, "WriteMode", "append")
    back = readtable(name)
    assert (list(back), back.kind) == (["x", "kind", "w_1", "w_2"], list(table.kind) * 2)
    same(table2array(back[:, [0, 2, 3]]), [[0.1 + 0.2, 1, 2], [nan, 3, -inf]] * 2)


def test_csvwrite_and_dlmread_count_offsets_from_zero():
    csvwrite("m.dat", [[1 / 3, 2], [3, 4]], 1, 2)
    with open("m.dat") as file:
        assert file.read() == ",,,\n,,0.3333333333333333,2\n,,3,4\n"
    for numbers in (csvread("m.dat", 1, 2), dlmread("m.dat", ",", [1, 2, 2, 3])):
        same(numbers, [[1 / 3, 2], [3, 4]])
    same(dlmread("m.dat", "", "D2..D3"), [[2], [4]])


@pytest.mark.parametrize("read", [csvread, dlmread])
def test_empty_cells_may_be_zero_as_in_matlab(read):
    same(read(saved("1,,3\n4,NaN,6\n7,8\n"), empty=0), [[1, 0, 3], [4, nan, 6], [7, 8, 0]])


def test_workbooks_hold_every_digit_and_keep_their_other_cells():
    matrix = np.random.default_rng(0).normal(size=(20, 3)) * [1e-300, 1, 1e300]
    writematrix(matrix, "m.xlsx")
    writematrix([[7]], "m.xlsx", "Sheet", 3, "Range", "B2")
    xlswrite("m", np.array([[8, 9]]), "SHEET3", "C2")
    same(readmatrix("m.xlsx"), matrix)
    assert values("m.xlsx", 2) == [[None] * 4, [None, 7, 8, 9]]
    with pytest.warns(NnWarning, match="larger than the range"):
        xlswrite("m.xlsx", [[1, 2], [3, 4]], 3, "A2:A2")
    same(xlsread("m.xlsx", 3), [[1, 7, 8, 9]])
    writematrix([[5]], "m.xlsx", WriteMode="overwritesheet")
    assert values("m.xlsx") == [[5]] and values("m.xlsx", 2)[1] == [1, 7, 8, 9]


def test_text_in_a_workbook_stays_text():
    words = ["=1+1", "#N/A", "007", "@a", "-b"]
    xlswrite("w.xlsx", Cell(words))
    writecell([[1, nan, True]], "w.xlsx", "Sheet", "more")
    cells = openpyxl.load_workbook("w.xlsx").worksheets[0][1]
    assert [(cell.value, cell.data_type) for cell in cells] == [(word, "s") for word in words]
    assert values("w.xlsx", 1) == [[1, None, True]]


def test_formulas_keep_their_results_unless_the_write_may_change_them(tmp_path):
    rows = [[datetime.date(2024, 1, 2), 2, "=B1*2", '="a"&"<"', '=""']]
    save_workbook(tmp_path / "f.xlsx", {"data": rows})

    def calculated(xml):
        xml = xml.replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
        xml = xml.replace(b"<v />", b"<v>4</v>", 1).replace(b"<v />", b"<v>a&lt;</v>", 1)
        return xml.replace(b'"D1"', b'"D1" t="str"').replace(b'"E1"', b'"E1" t="str"')

    edit_archive("f.xlsx", {SHEET: calculated})
    xlswrite("f.xlsx", [[1]], "results")
    assert xlsread("f.xlsx", nargout=3)[2] == [["2024-01-02", 2, 4, "a<"]]
    with pytest.warns(NnWarning, match="Excel and save it"):
        xlswrite("f.xlsx", [[3]], "data", "B1")
    assert values("f.xlsx")[0][1:] == [3, *rows[0][2:]]
    with pytest.raises(ValueError, match="no stored result"):
        xlsread("f.xlsx")


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: xlswrite("old.xlsx", [[1]], "a/b"), "sheet's name"),
        (lambda: xlswrite("old.xlsx", ["a\x01"]), "cannot hold the text"),
        (lambda: xlswrite("old.xlsx", np.ones((1, 20000))), "Transpose"),
        (lambda: xlswrite("old.xlsx", Cell([np.ones(3)])), "one value"),
        (lambda: xlswrite("old.xls", [[1]]), "xlsx or .csv"),
        (lambda: xlswrite("text.xlsx", [[1]]), "Cannot read text.xlsx"),
        (lambda: xlswrite("rich.xlsx", [[1]]), "would lose .embeddings"),
        (lambda: writematrix([1], "old.xlsx", "WriteMode", "add"), "WriteMode"),
        (lambda: writematrix([1], "new.csv", "Sheet", 2), "only for an .xlsx"),
    ],
)
def test_a_refused_write_changes_nothing(tmp_path, write, message):
    for name in ("old.xlsx", "rich.xlsx"):
        save_workbook(tmp_path / name, {"s": [[5]]})
    edit_archive("rich.xlsx", {"xl/embeddings/report.docx": bytes})
    (tmp_path / "text.xlsx").write_text("1,2\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match=message):
        write()
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_a_new_sheet_shows_its_headings_whole_and_an_old_one_keeps_its_widths(tmp_path):
    path = tmp_path / "widths.xlsx"
    writecell([["x", "compressive strength", "混凝土抗压强度", "a" * 200], [1 / 3, 2, 3, 4]], path)
    writecell([["a much longer heading than before"] * 2], path)
    columns = openpyxl.load_workbook(path).active.column_dimensions
    widths = {letter: column.width for letter, column in columns.items()}
    assert widths == {"B": 22, "C": 16, "D": 50}
