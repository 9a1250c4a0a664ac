"""`nnclone compare` on users' files, and what all commands share."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nnclone import compare, iris_dataset
from nnclone.cli import main
from nnclone.studies import comparison

X, T = iris_dataset()
CODES = T.argmax(axis=0)
IRIS = pd.DataFrame(X.T, columns=list("abcd")).assign(kind=np.array(["p", "q", "r"])[CODES])
CHINESE = IRIS.rename(columns={"kind": "种类"}).replace({"p": "一类", "q": "三类", "r": "二类"})
COMMAND = [sys.executable, "-m", "nnclone", "compare", "data.csv"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(comparison, "png_bytes", lambda figure: b"")  # most of the time


def run(flags, file="data.csv"):
    return main(["compare", file, "--seeds", "2", *flags.split()])


def assert_runs_are(x, t, **options):
    written = pd.read_csv("compare-results/runs.csv")
    expected = compare(x, t, seeds=2, **options).runs
    assert list(written.test_mse) == pytest.approx([row["test_mse"] for row in expected], rel=1e-12)


@pytest.mark.parametrize(
    ("frame", "saving", "flags"),
    [
        (IRIS, {}, "--target KIND"),
        (IRIS, {"header": False}, "--target 5"),
        (IRIS, {"sep": ";", "decimal": ","}, "--target kind"),
        (IRIS, {"index": True}, "--target kind --ignore 1"),
        (IRIS.assign(note="x"), {}, "--target kind --inputs a,2 --inputs c,d"),
        (IRIS.assign(kind=CODES + 1), {}, "--target kind --task classify"),
        (IRIS.assign(kind=np.array(["+", "-", "o"])[CODES]), {}, "--target kind"),
        (IRIS.assign(kind=np.array(["None", "mild", "severe"])[CODES]), {}, "--target kind"),
        (IRIS.assign(kind=np.array(["1", "2", "3a"])[CODES]), {}, "--target 5 --task classify"),
        (pd.get_dummies(IRIS, dtype=int), {}, "--target 5,6,7"),
        (CHINESE, {"encoding": "gbk"}, "--target 种类 --encoding gbk"),
        (CHINESE, {"encoding": "gbk"}, "--target 种类"),
        (IRIS, {"index": True, "index_label": False, "sep": "\t"}, "--target kind"),  # as R writes
        (IRIS, {"index": True, "index_label": False, "sep": " ", "quoting": 2}, "--target kind"),
        (IRIS.assign(rooms="101,102"), {}, "--target kind --ignore rooms"),
        (pd.DataFrame(np.vstack([X, CODES]).T), {}, "--target 05 --task classify"),
        (
            pd.concat([IRIS, IRIS.agg({name: ["mean", "std"] for name in "abcd"})]),
            {"index": True},
            "--target kind --ignore 1",
        ),
    ],
)
def test_a_file_gives_the_runs_of_its_arrays(frame, saving, flags):
    frame.to_csv("data.csv", **{"index": False} | saving)
    assert run(flags) == 0
    assert_runs_are(X, T)


@pytest.mark.parametrize("sheet", ["2024", "2"])
def test_a_workbooks_sheet_goes_by_name_or_number(sheet):
    with pd.ExcelWriter("data.xlsx") as book:
        IRIS[:9].to_excel(book, sheet_name="notes")
        IRIS.to_excel(book, sheet_name="2024", index=False)
    assert run(f"--target kind --sheet {sheet}", "data.xlsx") == 0
    assert_runs_are(X, T)


def test_flags_reach_compare():
    IRIS.to_csv("data.csv", index=False)
    flags = "--trainers trainrp,traingd --hidden 2,3x2 --transfers logsig --folds 2 --no-division"
    assert run(f"--target kind {flags} --param lr=0.1,0.2 --param epochs=4") == 0
    settings = {"trainers": ["trainrp", "traingd"], "hidden": [2, [3, 2]], "transfers": "logsig"}
    params = {"lr": [0.1, 0.2], "epochs": 4}
    assert_runs_are(X, T, **settings, params=params, folds=2, divide=False)


def test_several_targets_and_a_categorical_input():
    IRIS.to_csv("data.csv", index=False)
    assert run("--target c,d --categorical kind") == 0
    assert_runs_are(np.vstack([X[:2], T]), X[2:])


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize(("code", "noted"), [(CODES, True), (CODES % 2, False)])
def test_an_input_that_repeats_the_class_is_pointed_out(capsys, code, noted):
    IRIS.assign(code=code).to_csv("data.csv", index=False)
    assert run("--target kind") == 0
    assert ("--ignore 6" in capsys.readouterr().err) == noted


def test_the_only_input_is_no_id():
    x = np.arange(30.0)
    pd.DataFrame({"day": x, "height": np.sqrt(x)}).to_csv("data.csv", index=False)
    assert run("--target height") == 0
    assert_runs_are(x, np.sqrt(x))


def test_incomplete_rows_are_dropped_on_request_and_reported(capsys):
    frame = IRIS.copy()
    frame.loc[3, "b"], frame.loc[8, "kind"] = np.nan, None
    frame.to_csv("data.csv", index=False)
    assert run("--target kind --drop-missing") == 0
    assert "without 2 incomplete rows" in capsys.readouterr().out
    assert_runs_are(np.delete(X, [3, 8], axis=1), np.delete(T, [3, 8], axis=1))


@pytest.mark.parametrize(
    ("frame", "flags", "message"),
    [
        (IRIS, "--target knd", "Did you mean 'kind'"),
        (IRIS, "--target 0", "from 1 to 5"),
        (IRIS, "--target d", "--ignore 5, or"),
        (IRIS, "--target kind,d", "must be the only target"),
        (IRIS, "--target kind --task regress", "needs numbers"),
        (IRIS, "--target kind --inputs a,kind", "both a target and an input"),
        (IRIS, "--target kind --ignore a,b,c,d", "no column left"),
        (IRIS, "--target kind --trainers trainml", "Did you mean 'trainlm'"),
        (IRIS, "--target kind --param epochs=many", "trainParam.epochs must be"),
        (IRIS, "--target kind --out data.csv", "is a file"),
        (IRIS, "--target kind --encoding klingon", "klingon"),
        (IRIS.rename(columns={"d": "kind"}), "--target kind", "columns 4 and 5"),
        (IRIS.assign(kind=CODES), "--target kind", "--task classify or --task regress"),
        (IRIS.assign(n=range(1, 151)), "--target kind", "an ID"),
        (IRIS.assign(sample=range(1000, 2500, 10)), "--target kind", "an ID"),
        (
            IRIS.assign(kind=np.array(["1", "2", "3a"])[CODES]),
            "--target kind --drop-missing",
            "--task classify if all are labels",
        ),
        (IRIS.assign(plant_id=range(7, 757, 5)), "--target kind", "an ID"),
        (IRIS.assign(n=[f"P{i}" for i in range(150)]), "--target kind --categorical n", "too many"),
        (IRIS.replace(7.9, np.nan), "--target kind", "line 133, column 1: the cell is empty"),
        (IRIS.replace(7.9, np.inf), "--target kind", "line 133, column 1"),
        (IRIS.astype(object).replace(7.9, "lost"), "--target kind", "'lost' is not a number"),
        (None, "--target 5", "There is no file"),
    ],
)
def test_bad_input_is_one_line(capsys, frame, flags, message):
    if frame is not None:
        frame.to_csv("data.csv", index=False, encoding="gbk")
    assert run(flags) == 1
    printed = capsys.readouterr()
    [line] = printed.err.splitlines()
    assert message in line and not printed.out and not Path("compare-results").exists()


@pytest.mark.parametrize(
    "words", ["", "compare f", "compare f --target 1 --hidden 4-2", "thesis -x"]
)
def test_bad_usage_is_one_line(capsys, words):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_a_console_without_chinese_still_gets_the_table():
    CHINESE.to_csv("data.csv", index=False)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, "--target", "5"], capture_output=True, env=environment)
    assert done.returncode == 0 and b"95% interval" in done.stdout, done.stderr
    assert "种类" in Path("compare-results/summary.md").read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C is sent as a POSIX signal")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_is_one_line(jobs):
    import signal

    IRIS.to_csv("data.csv", index=False)
    with subprocess.Popen(
        [*COMMAND, "--target", "5", "--trainers", "traingd", "--seeds", "2000", "--jobs", jobs],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's & ignores it
    ) as process:
        journal = Path("compare-results/finished-runs.log")
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 1e5):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does: to the workers too
        lines = process.communicate(timeout=60)[1].splitlines()
    # joblib's tracker is another process. It sometimes warns of a semaphore that is already gone.
    [line] = [x for x in lines if "resource_tracker" not in x and "warnings.warn(" not in x]
    assert process.returncode == 130 and "run it again to resume" in line
