"""``nnclone run`` and ``nnclone port``, on small scripts of our own."""

import os
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
import scipy.io

import nnclone
from nnclone import NnWarning
from nnclone.cli import main
from nnclone.errors import notice
from nnclone.scripts import running
from nnclone.scripts.reading import ScriptError
from nnclone.scripts.running import run

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
TWICE = "function y = twice(x)\ny = 2 * x;\nend\n"


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    """Work in an empty folder, and keep the scripts in another."""
    monkeypatch.chdir(tmp_path)
    Path("own").mkdir()

    def write(text, name="script.m"):
        Path("own", name).write_text(text, encoding="utf-8")
        return str(Path("own", name))

    return write


def test_a_script_runs_in_its_folder_with_its_functions(write, capsys):
    write("1 2 3\n", "data.txt")
    write(TWICE, "twice.m")
    script = write("load data.txt\nlambda = twice(data(end)); gone = 1; clear gone\ndisp('done')")
    workspace = run(script.removesuffix(".m"))
    assert set(workspace) == {"data", "lambda"} and workspace["lambda"] == 6
    assert capsys.readouterr().out == "done\n"
    assert Path("own").is_dir() and "twice" not in sys.modules


def test_each_run_is_a_fresh_matlab_and_leaves_ours_alone(write):
    script = write("r = rand; nntwarn off")
    nnclone.rng(5)
    assert run(script).r == run(script).r == np.random.RandomState(5489).rand()
    assert run(script, seed=3).r == np.random.RandomState(3).rand()
    assert nnclone.rand() == np.random.RandomState(5).rand()
    with pytest.warns(NnWarning):
        notice("Notices are still on.")


def test_an_error_names_the_lines_and_keeps_the_figures(write, capsys):
    write("function y = third(x)\n\ny = x(3);\nend", "third.m")
    assert main(["run", write("plot(1:2)\n% a comment\nz = third([1 2]);")]) == 1
    message = capsys.readouterr().err
    assert "nnclone: third.m:3: " in message and "called from script.m:3" in message
    assert Path("own/script_figures/figure_1.png").is_file()


def test_a_notice_names_its_line_once(write, capsys):
    assert main(["run", write("x = 1;\nfor k = 1:3, pause(1); end\npause")]) == 0
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("nnclone: note: script.m:2: pause does nothing")


def test_refusals_come_before_anything_runs(write, capsys):
    script = write("disp('started')\nsystem('echo');\neval('1');")
    assert main(["run", script]) == 3
    out, message = capsys.readouterr()
    assert not out and "script.m:2" in message and "script.m:3" in message
    assert main(["port", script]) == 3
    assert "raise NotImplementedError" in Path("own/script.py").read_text("utf-8")


@pytest.mark.parametrize(("text", "status"), [("return", 0), ("quit", 0), ("quit(4)", 4)])
def test_a_script_may_end_early(write, text, status):
    assert main(["run", write(f"{text}\nerror('too far')")]) == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.m"], "There is no script missing.m"),
        (["live.mlx"], "live script"),
        (["own/script.m", "--seeds", "3"], "together"),
        (["own/script.m", "--seed", "-1"], "seed"),
        (["own/script.m", "--seeds", "2", "--report", "acuracy"], "Did you mean 'accuracy'"),
        (["own/script.m", "--save", "own/script.m"], "another ending"),
        (["own/script.m", "--save", "nowhere/x.mat"], "no folder"),
    ],
)
def test_bad_options_stop_before_the_run(write, capsys, arguments, message):
    write("accuracy = 1")
    assert main(["run", *arguments]) == 1
    out, error = capsys.readouterr()
    assert message in error and not out


def test_save_keeps_matlabs_values(write):
    script = write("n = numel(1:3); k = find([0 1 1])'; h = plot(k); s.name = 'a';")
    assert main(["run", script, "--save", "kept", "--figures", "pictures"]) == 0
    kept = scipy.io.loadmat("kept.mat", mat_dtype=True)
    assert kept["k"].tolist() == [[2], [3]] and kept["n"].dtype == np.float64 and "s" in kept
    assert os.listdir("pictures") == ["figure_1.png"]


def test_figures_open_where_there_is_a_display(write, monkeypatch, capsys):
    script, before = write("figure(4); plot(1:3)"), plt.get_fignums()
    run(script)
    assert "1 figure is saved in" in capsys.readouterr().err and plt.get_fignums() == before
    assert os.listdir("own/script_figures") == ["figure_4.png"]
    shown = []
    monkeypatch.setattr(running, "can_show", lambda: True)
    monkeypatch.setattr(plt, "show", lambda: shown.append(len(plt.gca().lines)) or plt.close())
    run(script)
    assert shown == [1] and not capsys.readouterr().err


def test_a_function_file_runs(write, capsys):
    run(write("function main\nfprintf('%d', twice(4));\nend\n" + TWICE, "main.m"))
    assert capsys.readouterr().out == "8"


def test_a_port_runs_by_itself(write):
    write(TWICE, "twice.m")
    assert main(["port", write("fprintf('%d', twice(21))"), "--out", "python"]) == 0
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "python/script.py"], capture_output=True, env=environment
    )
    assert done.stdout == b"42", done.stderr


def test_port_replaces_only_its_own_unedited_files(write, capsys):
    write(TWICE, "twice.m")
    port, helper = Path("own/script.py"), Path("own/twice.py")
    assert main(["port", write("a = 1;")]) == 0
    port.write_bytes(port.read_bytes().replace(b"\n", b"\r\n"))  # as git does on Windows
    assert main(["port", write("a = 222;")]) == 0 and "222" in port.read_text()
    for edited in (port.read_text() + "print(a)\n", port.read_text().replace("222", "3"), ""):
        port.write_text(edited)
        assert main(["port", write("a = twice(4);")]) == 1
        assert port.read_text() == edited and not helper.exists()
    assert "--force" in capsys.readouterr().err
    assert main(["port", "own/script.m", "--force"]) == 0 and "twice(4)" in port.read_text()
    write(TWICE.replace("2", "3"), "twice.m")
    assert main(["port", write("b = twice([1 2]);", "other.m")]) == 1  # script.py relies on it


def test_the_example_equals_the_hand_port():
    workspace = run(EXAMPLES / "iris_thesis.m", figures="figures")
    x, t = nnclone.iris_dataset()
    chosen = nnclone.randperm(150)[:100]
    inputs = nnclone.mapminmax(x[:, chosen], 0, 1, nargout=1)
    net = nnclone.newff(inputs, t[:, chosen], 8)
    net.trainParam.goal, net.trainParam.min_grad = 1e-5, 1e-6
    net = nnclone.train(net, inputs, t[:, chosen])
    assert np.allclose(nnclone.getwb(workspace.net), nnclone.getwb(net), rtol=1e-9)


def test_run_raises_in_python(write):
    with pytest.raises(ScriptError, match=r"script\.m:2: too large"):
        run(write("\nerror('too %s', 'large')"))


def test_the_examples_port_is_current():
    assert main(["port", str(EXAMPLES / "iris_thesis.m"), "--out", "."]) == 0
    current = Path("iris_thesis.py").read_text("utf-8")
    kept = (EXAMPLES / "iris_thesis.py").read_text("utf-8")
    assert kept == current, "Run nnclone port docs/examples/iris_thesis.m"
