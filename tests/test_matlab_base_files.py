"""A script's reads and writes."""

import numpy as np
import pytest
import scipy.io

import nnclone
from nnclone import Cell, NnWarning, Struct
from nnclone.matlab import base as m
from nnclone.matlab.base.paths import writes_into
from nnclone.matlab.base.session import fresh_session
from nnclone.matlab.values import String, class_of

A = m.str2num


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "script").mkdir()
    monkeypatch.chdir(tmp_path / "script")
    with fresh_session():
        yield tmp_path / "script"


def test_values_keep_size_and_class_through_save_and_load():
    variables = {
        "n": 3,
        "mask": A("1 0") > 0,
        "bytes": m.uint8(A("1; 2")),
        "one": m.single(0.5),
        "pages": np.ones((2, 1, 2)),
        "rows": m.char("a", "bc"),
        "c": Cell([1, "a", Cell([2]), Struct(a=1)], (2, 2)),
        "s": m.struct("a", Cell([1, "x"]).T),
        "nothing": np.zeros((0, 3)),
    }
    m.save("all", **variables)
    loaded = m.load("all")
    assert m.isequal(loaded, Struct(variables))
    assert [class_of(loaded[name]) for name in loaded] == list(map(class_of, variables.values()))


def test_a_loaded_record_counts_from_one():
    x, t = nnclone.iris_dataset()
    net = nnclone.patternnet(2)
    net.trainParam.epochs = 2
    [net, tr] = nnclone.train(net, x, t)
    nnclone.save("run", net=net, tr=tr)
    loaded = m.load("run")
    assert np.array_equal(loaded.tr.testInd, tr.testInd[None, :] + 1)
    assert loaded.tr.perf.shape == (1, 3) and isinstance(loaded.tr.testMask, Cell)
    assert np.array_equal(loaded.net(x), net(x))


@pytest.mark.parametrize("options", [(), ("-append",), ("-ascii",)])
def test_save_keeps_a_file_that_it_did_not_write(folder, options):
    scipy.io.savemat("data.mat", {"old": 1.0})
    original = (folder / "data.mat").read_bytes()
    (folder / "data.original.mat").write_text("taken")
    with pytest.warns(NnWarning, match="data.original2.mat"):
        m.save("data.mat", *options, x=2)
    assert (folder / "data.original2.mat").read_bytes() == original
    assert (folder / "data.original.mat").read_text() == "taken"


def test_save_replaces_its_own_file_and_appends(folder):
    m.save("data", x=1)
    m.save("data", y=2)
    m.save("data", "-append", "-struct", s=Struct(z=3))
    assert list(m.load("data")) == ["y", "z"] and len(list(folder.iterdir())) == 1


def test_save_names_what_it_leaves_out():
    with pytest.warns(NnWarning, match=r"without f \(function_handle\)"):
        m.save("data", f=len, x=1)
    with pytest.raises(NotImplementedError, match="function_handle"):
        m.save("data", f=len)
    assert list(m.load("data")) == ["x"]


def test_text_files(folder):
    m.save("x.txt", "-ascii", x=A("1 -2.5"))
    assert (folder / "x.txt").read_text() == "   1.0000000e+00  -2.5000000e+00\n"
    assert m.load("x.txt").tolist() == [[1, -2.5]]
    m.dlmwrite("y.txt", A("1 3.14159265"), "\\t")
    m.dlmwrite("y.txt", A("2 3"), "-append", "delimiter", "\\t")
    assert m.dlmread("y.txt").tolist() == [[1, 3.1416], [2, 3]]
    (folder / "gaps.csv").write_text("1,,3\n4,NaN,6\n")
    assert m.isequaln(m.csvread("gaps.csv"), A("1 0 3; 4 NaN 6"))
    (folder / "named.csv").write_text("a,b\n1,2\n")
    assert m.isequal(m.importdata("named.csv").colheaders, Cell(["a", "b"]))
    assert m.readtable(String("named.csv")).b.tolist() == [[2]]


def test_workbooks():
    m.writetable(m.table(A("1; 2"), names=["x"]), "table.xlsx", "Sheet", np.float64(2))
    assert m.readtable("table", "Sheet", 2).x.tolist() == [[1], [2]]
    m.xlswrite("book", Cell(["a", "b"]), np.float64(1), "A1")
    m.xlswrite("book", A("1 2; 3 4"), 1, "A2")
    numbers, texts, cells = m.xlsread("book", nargout=3)
    assert numbers.tolist() == [[1, 2], [3, 4]] and (texts.shape, cells.shape) == ((1, 2), (3, 2))


def test_an_old_workbook_is_never_read_in_place_of_what_was_written(folder):
    with pytest.warns(NnWarning, match=r"new\.xls\.xlsx"):
        m.xlswrite("new.xls", 5)
    assert m.xlsread("new.xls") == 5
    (folder / "old.xls").write_text("1")
    with pytest.warns(NnWarning, match=r"old\.xls\.xlsx"):
        m.xlswrite("old", 5)
    assert (folder / "old.xls").read_text() == "1"
    with pytest.raises(NotImplementedError, match=r"old\.xls\.xlsx"):
        m.xlsread("old")


def test_shipped_data_sets_have_matlabs_names():
    assert m.load("iris_dataset").irisTargets.shape == (3, 150)
    assert list(m.load("bodyfat_dataset.mat")) == ["bodyfatInputs", "bodyfatTargets"]
    with pytest.raises(FileNotFoundError, match=r"house_dataset\.mat"):
        m.load("house_dataset")


def test_names_from_windows_are_found(folder):
    (folder / "Data").mkdir()
    m.save("data\\X.mat", x=1)
    assert m.load("DATA\\x").x == 1 and m.exist("data\\x.MAT", "file") == 2
    assert m.exist("x.mat") == 0 and m.exist("data", "dir") == 7
    m.addpath(m.genpath("."))
    assert m.importdata("x.mat") == 1 and m.dir("Data/*.mat").name == "X.mat"


def test_redirected_writes_leave_the_folder_alone_and_are_read_back(folder, tmp_path):
    m.save("data", x=1)
    (folder / "log.txt").write_text("old\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with writes_into(tmp_path / "run"):
        m.save("data", "-append", y=2)
        m.mkdir("out")
        m.csvwrite("out\\a.csv", 5)
        m.writematrix(6, str(tmp_path / "outside.csv"))
        m.xlswrite("../b.xlsx", 7)
        m.fprintf(m.fopen("log.txt", "a"), "new\\n")
        assert list(m.load("data")) == ["x", "y"] and m.fileread("log.txt") == "old\nnew\n"
        assert [m.readmatrix(f) for f in ("out/a.csv", "../outside.csv", "../b")] == [5, 6, 7]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run", "script"]


def test_reading_by_lines_and_by_format(folder):
    (folder / "a.txt").write_bytes("größe\r\n1 2\r\n3 4".encode("utf-8-sig"))
    file = m.fopen("a.txt")
    assert m.fgetl(file) == "größe" and not m.feof(file)
    assert m.fscanf(file, "%f", A("2 Inf")).tolist() == [[1, 3], [2, 4]]
    assert m.feof(file) and m.fgetl(file) == -1 and m.fclose(file) == 0
    assert m.fopen("missing.txt") == -1
    with pytest.raises(ValueError, match="fopen gives -1"):
        m.fprintf(-1, "x")
