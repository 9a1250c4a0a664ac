"""The table of measures, and tables as files."""

import csv
import pickle

import docx
import numpy as np
import openpyxl
import pytest

from nnclone import (
    Struct,
    con2seq,
    feedforwardnet,
    load,
    narxnet,
    newpnn,
    newrbe,
    preparets,
    rand,
    rng,
    save,
    train,
    writematrix,
)
from nnclone.network.columns import InputColumn, TrainingColumns, attach_columns
from nnclone.network.network import state_of
from nnclone.studies.formats import Sheet, digits
from nnclone.studies.reporting import score_table


def quickly_trained(net, *data):
    net.trainParam.epochs = 5
    return train(net, *data)


@pytest.fixture(scope="module")
def fitted():
    rng(1)
    x = rand(3, 60)
    t = np.array([1 + x[0] + x[1] ** 2, 100 * x[2] + 5])
    [net, tr] = quickly_trained(feedforwardnet(2), x, t)
    return net, x, t, tr


def rmse(errors):
    return pytest.approx(np.sqrt(np.mean(errors**2)))


def test_each_target_and_set_has_its_own_errors(fitted):
    net, x, t, tr = fitted
    sets = {"Training": tr.trainInd, "Validation": tr.valInd, "Test": tr.testInd, "All": range(60)}
    assert [
        (row["Target"], row["Set"], row["Samples"], row["RMSE"])
        for row in score_table(net, x, t, tr).values
    ] == [
        (f"y{index + 1}", name, len(chosen), rmse(errors[chosen]))
        for index, errors in enumerate(t - net(x))
        for name, chosen in sets.items()
    ]


def test_all_ways_to_give_the_sets_agree(fitted, tmp_path):
    net, x, t, tr = fitted
    expected = score_table(net, x, t, tr).text()
    sets = {"Training": tr.trainInd, "Validation": tr.valInd, "Test": tr.testInd}
    flags = {name: np.isin(np.arange(60), chosen) for name, chosen in sets.items()}
    older = Struct(trainInd=tr.trainInd, valInd=tr.valInd, testInd=tr.testInd)
    for given in (sets, flags, older):
        assert score_table(net, x, t, given).text() == expected
    assert score_table(net, {n: (x[:, i], t[:, i]) for n, i in sets.items()}).text() == expected
    save(tmp_path / "net.mat", net=net, tr=tr)
    saved = load(tmp_path / "net.mat")
    assert score_table(saved["net"], x, t, saved["tr"]).text() == expected


@pytest.mark.parametrize("mode", ["time", "value"])
def test_a_series_has_the_performance_of_its_record(mode):
    rng(2)
    net = narxnet([1, 2], [1, 2], 2)
    net.divideMode = mode
    X, Xi, Ai, T = preparets(net, con2seq(rand(1, 50)), [], con2seq(rand(1, 50)))
    [net, tr] = quickly_trained(net, X, T, Xi, Ai)
    squares = [row["RMSE"] ** 2 for row in score_table(net, X, T, tr, Xi=Xi, Ai=Ai).values]
    assert squares[:3] == pytest.approx([tr.best_perf, tr.best_vperf, tr.best_tperf])
    with pytest.raises(ValueError, match="Xi=Xi"):
        score_table(net, X, T, tr)


def test_a_radial_network_with_a_zero_target():
    x = np.linspace(0, 1, 9)
    table = score_table(newrbe(x, 2 * x, 0.2), x, 2 * x)
    [row] = table.values
    assert row["Set"] == "All" and row["RMSE"] < 1e-6 and np.isnan(row["MAPE (%)"])
    assert "a target is 0" in table.text()


def test_classes_have_their_names_and_rates():
    net = newpnn([[0, 1, 2]], np.eye(3), 0.1)
    names = TrainingColumns((InputColumn("size"),), ("kind",), ("ant", "bee", "cat"))
    attach_columns(state_of(net), names)
    x, t = [[0, 0, 1, 1]], np.eye(3)[:, [0, 0, 0, 1]]
    table = score_table(net, x, t)
    assert list(table.values[0].values())[1:5] == pytest.approx([4, 75, 250 / 3, (0.8 + 2 / 3) / 2])
    assert "no sample of class cat" in " ".join(table.notes)
    rows = score_table(net, x, t, by_class=True).rows
    assert [(row["Class"], row["Precision (%)"], row["Recall (%)"]) for row in rows] == [
        ("ant", "100.00", "66.67"),
        ("bee", "50.00", "100.00"),
        ("cat", "-", "-"),
    ]
    assert "RMSE" in score_table(net, x, t, task="regress").rows[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda net, x, t, tr: score_table(net, x[:, :9], t[:, :9], tr), "x and t that train got"),
        (lambda net, x, t, tr: score_table(net, x, t.T), "transpose"),
        (lambda net, x, t, tr: score_table(net, x, t[:, :9]), "same number of samples"),
        (lambda net, x, t, tr: score_table(net, x), "pass x, t and tr"),
        (lambda net, x, t, tr: score_table(net, {"a": x}), "must be a pair"),
        (lambda net, x, t, tr: score_table(net, x, t, {"a": [60]}), "from 0 to 59"),
        (lambda net, x, t, tr: score_table(net, x, t, {"a": [True]}), "for each sample"),
        (lambda net, x, t, tr: score_table(net, x, t, {"a": []}), "no sample"),
        (lambda net, x, t, tr: score_table(net, x, t, tr.testInd), "must be the record"),
        (lambda net, x, t, tr: score_table(net, x, t, by_class=True), "needs classes"),
        (lambda net, x, t, tr: score_table(feedforwardnet(2), x, t), "not configured"),
    ],
)
def test_bad_calls_name_their_cause(fitted, call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(*fitted)


NAMES = ["=1+1", "007", "<b>强度 & $x$"]
TITLE = "=表 4.1 <i>"
TABLE = Sheet(
    "Caption",
    [{"name": n, "value": digits(v)} for n, v in zip(NAMES, [1 / 3, -2, np.nan], strict=True)],
    ["A\0note."],
)


def test_word_holds_the_title_the_cells_and_the_notes(tmp_path):
    TABLE.save(tmp_path / "t.docx")
    TABLE.save(tmp_path / "t.docx", title=TITLE)
    document = docx.Document(tmp_path / "t.docx")
    assert [paragraph.text for paragraph in document.paragraphs] == [TITLE, "A note."]
    columns = [[cell.text for cell in column.cells] for column in document.tables[0].columns]
    assert columns == [["name", *NAMES], ["value", "0.333", "-2.00", "-"]]


def test_a_users_document_is_not_replaced(tmp_path):
    docx.Document().save(tmp_path / "thesis.docx")
    (tmp_path / "damaged.docx").write_bytes(b"half a thesis")
    for path in tmp_path.iterdir():
        before = path.read_bytes()
        with pytest.raises(FileExistsError, match="another name"):
            TABLE.save(path)
        assert path.read_bytes() == before


def test_excel_gets_numbers_and_text_and_keeps_other_sheets(tmp_path):
    writematrix([[7]], tmp_path / "t.xlsx")
    TABLE.save(tmp_path / "t.xlsx", title=TITLE)
    own, added = openpyxl.load_workbook(tmp_path / "t.xlsx", data_only=True)
    assert list(own.values) == [(7,)]
    rows = list(zip(NAMES, [1 / 3, -2, None], strict=True))
    assert list(added.values)[:5] == [(TITLE, None), ("name", "value"), *rows]


def test_text_formats(tmp_path):
    TABLE.save(tmp_path / "t.csv")
    lines = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert lines == [["name", "value"], ["'=1+1", repr(1 / 3)], ["007", "-2"], [NAMES[2], ""]]
    for ending, title in {"tex": r"\caption{5\% a\_b}", "MD": r"5% a\_b", "csv": "5% a_b"}.items():
        TABLE.save(tmp_path / f"t.{ending}", "5% a_b")
        assert title in (tmp_path / f"t.{ending}").read_text("utf-8")
    with pytest.raises(ValueError, match="End the name"):
        TABLE.save(tmp_path / "t.doc")


def test_numbers_survive_pickling():
    assert pickle.loads(pickle.dumps(TABLE)).values[0]["value"] == 1 / 3
