import io

import numpy as np
import openpyxl
import pytest
from records import FOLDER, case_named, read_case
from test_tables_workbooks import save_workbook

from nnclone import Struct, iris_dataset, newff, save, train
from nnclone.cli import main

X, T = iris_dataset()


@pytest.fixture
def net(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [net, tr] = train(newff(X, T, 3), X, T)
    save("model.mat", net=net, tr=tr)
    np.savetxt("data.csv", X.T, delimiter=",")
    return net


@pytest.fixture
def run(capsys):
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


def predictions(text):
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2).T


def test_show_finds_nested_networks_and_records(net, run):
    assert "tr = Training record. " in run("show", "model")[1]
    net.name = "鸢尾\x1b[2J"
    save("many.mat", results=Struct(nets=[1, net]))
    status, out, _ = run("show", "many.mat")
    assert status == 0 and out.startswith("results.nets[1] = 鸢尾\\x1b[2J: 4-3-3, 27 weights")


def test_sim_writes_exact_predictions(net, run, tmp_path):
    status, out, _ = run("sim", "model.mat", "data.csv")
    assert status == 0 and out.startswith("y1,y2,y3\n")
    assert np.array_equal(predictions(out), net(X))
    run("sim", "model.mat", "data.csv", "--out", "y.csv")
    assert (tmp_path / "y.csv").read_text() == out


def test_sim_chooses_columns_and_never_guesses(net, run, tmp_path):
    rows = [f"{i};{a};{b};{c};{d};花".replace(".", ",") for i, (a, b, c, d) in enumerate(X.T)]
    (tmp_path / "表.csv").write_text("\n".join(["id;a;b;c;d;kind", *rows]), encoding="gbk")
    status, _, error = run("sim", "model.mat", "表.csv")
    assert status == 1 and "takes 4 inputs" in error and "--ignore" in error
    for choice in (["--ignore", "id"], ["--inputs", "a,b,4,5"]):
        assert np.array_equal(predictions(run("sim", "model.mat", "表.csv", *choice)[1]), net(X))


def test_sim_with_samples_in_columns(net, run):
    np.savetxt("wide.txt", X)
    assert "--transpose" in run("sim", "model.mat", "wide.txt")[2]
    assert np.array_equal(predictions(run("sim", "model", "wide.txt", "--transpose")[1]), net(X))


def test_errors_are_one_line(net, run, tmp_path):
    save("two.mat", a=net, b=net)
    save("none.mat", x=X)
    (tmp_path / "typo.csv").write_text("1,2,3,4\n1,2,3,4\n1,2,x3,4\n1,2,3,4\n")
    for words, cause in [
        ("sim two.mat data.csv", "--net: a, b"),
        ("sim two.mat data.csv --net c", "no network 'c'"),
        ("sim model.mat typo.csv", "'x3' is not a number"),
        ("sim model.mat data.csv --out data.csv", "overwrite"),
        ("sim model data --out data.csv", "overwrite"),
        ("sim model data --out model.mat", "overwrite"),
        ("show none.mat", "no network. Its variables: x"),
        ("show data.csv", "not in MATLAB's format"),
        ("show absent.mat", "no file absent.mat"),
    ]:
        status, out, error = run(*words.split())
        assert (status, out, error.count("\n")) == (1, "", 1) and cause in error
    assert run("sim", "two.mat", "data.csv", "--net", "b")[0] == 0


ONES = "1,1,1,1"


@pytest.mark.parametrize(
    ("lines", "x"),
    [
        (["a,b,c,d", ONES, ",,,", ONES], [1, np.nan, 1]),
        (["a,b,c,d", ",,,", ONES, ",,,"], [np.nan, 1, np.nan]),
        ([",,,", "-,-,-,-", ONES], [np.nan, np.nan, 1]),
        (["a,b,c,d", "-,-,-,-", ONES], [np.nan, 1]),
        (["id,a,b,c,d", "Ann,,,,", f"#4,{ONES}", f"Bob,{ONES}", "Eve,,,,"], [np.nan, 1, 1, np.nan]),
        (["Title,,,", "a,b,c,d", "cm,cm,kg,%", ONES, "", ONES, "Source: the lab,,,"], [1, 1]),
        (["id,a,b,c,d", "s1,ND,ND,ND,ND", f"s2,{ONES}", f"s3,{ONES}"], None),
        (["a,b,c,d", "lost,broken,bad,late", ONES, ONES], None),
        (["err,err,err,err", ONES, ONES], None),
        (["a,b,c,d", ONES, ONES, "err,err,err,err"], None),
    ],
)
def test_sim_lines_up_with_its_input_or_refuses(net, run, tmp_path, lines, x):
    (tmp_path / "rows.csv").write_text("\n".join(lines) + "\n")
    status, out, error = run("sim", "model.mat", "rows.csv")
    if x is None:
        assert (status, out) == (1, "") and "is not a number" in error
    else:
        np.testing.assert_array_equal(predictions(out), net(np.tile(x, (4, 1))))


def test_sim_keeps_the_blank_rows_of_a_workbook_and_of_a_single_column(net, run, tmp_path):
    save_workbook(tmp_path / "gap.xlsx", {"s": [[], list("abcd"), [1] * 4, [], [2] * 4]})
    out = run("sim", "model.mat", "gap.xlsx")[1]
    np.testing.assert_array_equal(predictions(out), net(np.tile([1, np.nan, 2], (4, 1))))
    save("line.mat", net=(line := newff(X[:1], X[1:2], 2)))
    (tmp_path / "column.csv").write_text("x\n\n0\n\n2\n")
    out = run("sim", "line.mat", "column.csv")[1]
    np.testing.assert_array_equal(predictions(out), line(np.array([[np.nan, 0, np.nan, 2]])))


def test_sim_does_not_guess_whether_0_1_is_a_header(net, run, tmp_path):
    save("two.mat", net=newff(X[:2], T, 2))
    (tmp_path / "pairs.csv").write_text("0,1\n0.5,2\n")
    assert "--header-lines 1 or 0" in run("sim", "two.mat", "pairs.csv")[2]
    assert predictions(run("sim", "two.mat", "pairs.csv", "--header-lines", 0)[1]).shape == (3, 2)


def test_sim_writes_a_workbook_and_keeps_its_other_sheets(net, run, tmp_path):
    save_workbook(tmp_path / "y.xlsx", {"notes": [["mine"]], "predictions": [[0] * 9] * 200})
    for name, titles in [("y.xlsx", ["notes", "predictions"]), ("new.XLSX", ["predictions"])]:
        assert run("sim", "model.mat", "data.csv", "--out", name)[0] == 0
        book = openpyxl.load_workbook(name)
        header, *rows = book["predictions"].values
        assert (book.sheetnames, header) == (titles, ("y1", "y2", "y3"))
        assert np.array_equal(np.transpose(rows), net(X))
    assert list(openpyxl.load_workbook("y.xlsx")["notes"].values) == [("mine",)]


@pytest.mark.parametrize("name", ["y.xls", "y.xlsm", "y.ods", "y.mat", "book.csv", "kept.csv"])
def test_sim_never_puts_text_over_another_kind_of_file(net, run, tmp_path, name):
    save_workbook(tmp_path / "book.csv", {"s": [[1]]})
    (tmp_path / "kept.csv").touch(0o444)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, error = run("sim", "model.mat", "data.csv", "--out", name)
    assert status == 1 and name[1:] in error
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_matlabs_own_files(run, tmp_path):
    case = case_named("fitnet_lm_chemical")
    saved = read_case(case)
    np.savetxt(tmp_path / "x.csv", saved.inputs.T, delimiter=",")
    out = run("sim", FOLDER / case["file"], tmp_path / "x.csv")[1]
    np.testing.assert_allclose(predictions(out), saved.outputs, rtol=0, atol=1e-10)
    assert "NARX Neural Network: 3+2-10-2, 232 weights" in run("show", FOLDER / "narxnet_br.mat")[1]
