"""From a table to a model: `nnclone train`, `compare --save`, `report` and the walk-through."""

import io
import re
import shlex
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from nnclone import iris_dataset, load, newff, save
from nnclone.cli import dataset, fitting, main, report
from nnclone.network.network import state_of
from nnclone.studies import comparison
from nnclone.studies.assessing import known_sets, sample_checksums

pytestmark = pytest.mark.filterwarnings("ignore:Samples|Rows with a missing")

X, T = iris_dataset()
IRIS = pd.DataFrame(X.T, columns=list("abcd")).assign(kind=np.array(["r", "p", "q"])[T.argmax(0)])
QUICK = "--hidden 2 --param epochs=15 --jobs 1"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    IRIS.to_csv("data.csv", index=False)


@pytest.fixture
def run(capsys, monkeypatch):
    for module in (comparison, report):
        monkeypatch.setattr(module, "png_bytes", lambda figure: b"")  # most of the time

    def run(line, status=0):
        found = main(shlex.split(line))
        out, error = capsys.readouterr()
        assert found == status, error
        return error if status else out

    return run


def set_rows(text):
    """Return the numbers of each set in the first table of measures that is printed."""
    rows = re.findall(r"^(Training|Validation|Test|New|All) +(\d+(?: +[-\d.]+)+)$", text, re.M)
    return {name: [float(n) for n in cells.split() if n != "-"] for name, cells in rows[::-1]}


def test_the_walk_through_runs_as_it_stands(capsys):
    page = (Path(__file__).parent.parent / "docs" / "spreadsheet-to-model.md").read_text("utf-8")
    Path("new.csv").write_text(re.search(r"```csv\n(.*?)```", page, re.S)[1])
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).splitlines():
        program, *words = shlex.split(line)
        assert program == "nnclone" and main(words) == 0, line
    assert set_rows(capsys.readouterr().out)["Test"][1] < 70**0.5  # the spread of body fat
    names = "measures.docx importance-permutation.docx importance-permutation.png predictions.png"
    assert {path.name for path in Path("report").iterdir()} == {*names.split(), "regression.png"}
    header, *rows = openpyxl.load_workbook("predictions.xlsx").active.values
    assert header == ("id", "predicted_bodyfat", "note") and rows[0][1] < rows[1][1]
    assert [row[2] or "" for row in rows] == [
        "",
        "",
        "age is outside the training range (22 to 81)",
    ]
    assert "abdomen" in Path("equation.md").read_text("utf-8") and Path("sizes.docx").exists()


def test_train_prints_each_sets_own_measures_and_report_finds_the_sets_again(run):
    printed = set_rows(run(f"train data.csv --target d --categorical kind {QUICK}"))
    net, tr = (saved := load("model.mat")).net, saved.tr
    errors = X[3] - np.ravel(net(np.vstack([X[:3], T[[1, 2, 0]]])))
    for name, chosen in (("Training", tr.trainInd), ("Test", tr.testInd)):
        rmse = np.sqrt(np.mean(errors[chosen] ** 2))
        assert printed[name][:2] == [len(chosen), pytest.approx(rmse, rel=1e-3)]
    assert "kind: p, q, r" in run("show model.mat")

    longer = pd.concat([IRIS, IRIS[:7].assign(a=6.05), IRIS[:1].assign(kind="new")])
    longer.sample(frac=1, random_state=0).iloc[:, ::-1].to_excel("longer.xlsx", index=False)
    found = set_rows(run("report model.mat longer.xlsx"))
    assert found["New"][0] == 7
    assert all(found[name] == printed[name] for name in ("Training", "Validation", "Test"))


def test_equal_samples_are_dealt_out_to_their_sets_again_but_only_for_the_same_weights():
    x = np.array([[1.0, 1, 1, 2]])
    state, other = (state_of(newff(x, x, 2)) for _ in range(2))
    checksums = sample_checksums(state, x, x, {"trainInd": [0, 2], "valInd": [], "testInd": [1, 3]})
    assert known_sets(state, x, x, checksums) == {"Training": [0, 1], "Test": [2, 3]}
    assert known_sets(other, x, x, checksums) is None


@pytest.mark.parametrize(
    ("frame", "flags", "heading", "labels"),
    [
        (IRIS, "--target kind", "kind", IRIS.kind),
        (IRIS.assign(kind=T[0]), "--target kind", "kind", T[0]),
        (IRIS.assign(kind=[9, 10, 2] @ T), "--target 5 --task classify", "kind", [9, 10, 2] @ T),
        (pd.get_dummies(IRIS, dtype=int), "--target 7,5,6", "class", "kind_" + IRIS.kind),
    ],
)
def test_a_saved_winner_gives_the_tables_own_labels(run, frame, flags, heading, labels):
    frame.to_csv("data.csv", index=False)
    run(f"compare data.csv {flags} {QUICK} --seeds 2 --save best")
    result = pd.read_csv(io.StringIO(run("sim best.mat data.csv")))
    assert np.mean(result[f"predicted_{heading}"] == labels) > 0.9
    found = set_rows(run("report best.mat data.csv"))
    assert "Test" not in found and found["All"][0] == 150 and found["All"][1] > 90


def test_no_file_is_replaced_unasked(run):
    run(f"train data.csv --target kind {QUICK} --restarts 1")
    run("report model.mat data.csv --out . --format xlsx --title '=Table 1' --title Two")
    run("dataset iris")
    assert openpyxl.load_workbook("measures.xlsx").active["A1"].value == "=Table 1"
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for line, cause in [
        ("train data.csv --target kind", "--force"),
        ("train data.csv --target kind --out model", "--force"),
        ("train data.csv --target kind --out data.csv --force", "must end in .mat"),
        ("compare data.csv --target kind --save model.mat", "--force"),
        ("compare data.csv --target kind --table data.csv --force", "a file that is read"),
        ("compare data.csv --target kind --out . --table summary.md", "writes summary.md itself"),
        ("report model.mat data.csv --out .", "--force"),
        ("dataset iris", "--force"),
    ]:
        assert cause in run(line, status=1)
    assert before == {path: path.read_bytes() for path in Path().iterdir()}
    run(f"train data.csv --target d --ignore kind {QUICK} --restarts 1 --force")
    assert "Predicts: d" in run("show model.mat")


def test_a_designed_network_has_no_restarts_and_no_garson_weights(run):
    assert "restarts" not in run("train data.csv --target kind --kinds PNN")
    error = run("report model.mat data.csv --importance garson", status=1)
    assert "--importance permutation" in error


def test_report_on_a_network_without_names(run):
    save("plain.mat", net=(net := newff(X[:3], X[3:], 2)))
    assert "Give it with --target" in run("report plain.mat data.csv", status=1)
    out = run("report plain.mat data.csv --target d")
    rmse = np.sqrt(np.mean((X[3:] - net(X[:3])) ** 2))
    assert set_rows(out)["All"][1] == pytest.approx(rmse, rel=1e-3) and "does not record" in out


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--hidden 3:5,9x2", {"hidden": [[3], [4], [5], [9, 2]]}),
        ("--hidden 3:4:12 --hidden 2:-1:1", {"hidden": [[3], [7], [11], [2], [1]]}),
        ("--kinds BP,RBF --spreads 0.3,1", {"build": ["BP", "RBF"], "spreads": [0.3, 1]}),
        ("--time-order --no-stratify", {"time_order": True, "stratify": False}),
        ("--measure F1 --matlab-scaling", {"measure": "f1", "matlab_scaling": True}),
        ("--class-weight p=5,q=1", {"class_weight": {"p": 5, "q": 1}}),
        ("--group d --jobs 2", {"groups": X[3], "jobs": 2}),
    ],
)
@pytest.mark.parametrize(("command", "function"), [("train", "fit_network"), ("compare",) * 2])
def test_flags_become_keywords(monkeypatch, flags, expected, command, function):
    def stop(x, t, **keywords):
        raise LookupError(x, keywords)

    monkeypatch.setattr(fitting, function, stop)
    with pytest.raises(LookupError) as stopped:
        main([command, "data.csv", "--target", "kind", *flags.split()])
    x, keywords = stopped.value.args
    np.testing.assert_equal({name: keywords[name] for name in expected}, expected)
    assert np.array_equal(x, X[:3] if "groups" in expected else X)


@pytest.mark.parametrize("sizes", ["12:3", "3:0:9", "1:2:3:4", "3:", "1:99999999999999999999"])
def test_a_bad_range_is_refused(capsys, sizes):
    with pytest.raises(SystemExit, match="2"):
        main(["train", "data.csv", "--target", "kind", "--hidden", sizes])
    assert "range" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("train data.csv --target kind --seeds 3", "use --restarts."),
        ("compare data.csv --target kind --folds 3 --holdout 0.2", "--folds or --holdout,"),
        ("compare data.csv --target kind --group a --time-order", "--group or --time-order,"),
    ],
)
def test_advice_names_flags_and_not_keywords(run, command, advice):
    assert advice in run(command, status=1)


def test_every_data_set_can_be_written_and_names_its_source(run):
    files = list((Path(dataset.__file__).parent.parent / "data").glob("*.csv"))
    assert len(files) >= 4
    for file in files:
        assert "Source: " in run(f"dataset {file.stem} --force")
        assert Path(file.name).read_bytes() == file.read_bytes()
