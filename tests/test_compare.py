"""`compare` in Python: pairing, scores, failures, workers and checks of its arguments."""

import os
import subprocess
import sys
import time

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from threadpoolctl import threadpool_info

from nnclone import (
    Trainer,
    bodyfat_dataset,
    cascadeforwardnet,
    compare,
    feedforwardnet,
    getwb,
    iris_dataset,
    newff,
    rand,
    randi,
    randperm,
    register_trainer,
    revert,
    rng,
    train,
)
from nnclone.optimize.trainers import TRAINERS

X, T = iris_dataset()
LABELS = T.argmax(axis=0)
SWEEP = {"trainers": ["trainlm", "trainscg"], "hidden": [3, [4, 2]], "seeds": 3}


def untimed(result):
    frame = pd.DataFrame(result.runs)
    return frame.drop(columns=frame.filter(like="seconds")).to_csv()


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(TRAINERS, "entries", dict(TRAINERS.entries))


@pytest.mark.parametrize("design", [{}, {"folds": 3}])
@pytest.mark.parametrize("build", [None, lambda x, t, hidden: feedforwardnet(hidden)])
def test_runs_are_paired(design, build):
    result = compare(X, T, **SWEEP, **design, build=build)
    rows = []
    for run in result.runs:
        trained = result.repeat(run)
        given, held_out = result.split(run)
        assert sorted([*given, *held_out]) == list(range(150))
        _, tr = trained
        assert (tr.trainFcn, tr.num_epochs) == (run["trainer"], run["epochs"])
        split = str((held_out.tolist(), tr.valInd.tolist()))
        rows.append(run | {"split": split, "start": getwb(revert(trained)).tobytes()})
    frame = pd.DataFrame(rows).astype({"hidden": str})
    trials = 3 * design.get("folds", 1)
    assert set(frame.groupby(["seed", "fold"]).split.nunique()) == {1}
    assert set(frame.groupby(["seed", "fold", "hidden"]).start.nunique()) == {1}
    assert (frame.split.nunique(), frame.start.nunique()) == (trials, 2 * trials)


def test_folds_hold_out_each_sample_once():
    result = compare(X, T, folds=4, hidden=2, seeds=1)
    assert sorted(np.concatenate([result.split(run)[1] for run in result.runs])) == list(range(150))


def test_held_out_samples_reach_neither_scaling_nor_training():
    first = compare(X, T, seeds=1, stratify=False)  # or the labels would move the split
    held_out = first.split(first.runs[0])[1]
    x, t = X.copy(), T.copy()
    x[:, held_out] *= 100
    t[:, held_out] = np.roll(t[:, held_out], 1, axis=0)
    second = compare(x, t, seeds=1, stratify=False)
    assert np.array_equal(*(getwb(result.repeat(result.runs[0])) for result in (first, second)))
    assert second.runs[0]["test_accuracy"] < 60 < first.runs[0]["test_accuracy"]


def test_the_documented_lines_repeat_a_run():
    run = compare(X, T, trainers="trainscg", hidden=4, seeds=3, stratify=False).runs[2]
    rng(3)
    order = randperm(150)
    weight_seed, division_seed = randi(10**9, 1, 2) + 1
    given, held_out = order[:105], order[105:]
    rng(weight_seed)
    net = newff(X[:, given], T[:, given], 4, ["tansig", "purelin"], "trainscg")
    rng(division_seed)
    [net, tr] = train(net, X[:, given], T[:, given])
    y = net(X[:, held_out])
    assert (run["epochs"], run["stop"]) == (tr.num_epochs, tr.stop)
    assert run["test_mse"] == pytest.approx(np.mean((T[:, held_out] - y) ** 2), rel=1e-13)
    expected = 100 * metrics.accuracy_score(LABELS[held_out], y.argmax(axis=0))
    assert run["test_accuracy"] == pytest.approx(expected)


def test_regression_scores_are_those_of_scikit_learn():
    x, fat = bodyfat_dataset()
    x, t = x[1:], np.vstack([fat, x[0]])
    result = compare(x, t, hidden=2, seeds=1)
    [run] = result.runs
    held_out = result.split(run)[1]
    pair = t[:, held_out].T, result.repeat(run)(x[:, held_out]).T
    assert run["test_rmse"] ** 2 == pytest.approx(metrics.mean_squared_error(*pair))
    assert run["test_mae"] == pytest.approx(metrics.mean_absolute_error(*pair))
    assert run["test_r2"] == pytest.approx(metrics.r2_score(*pair))
    assert run["test_r2_2"] == pytest.approx(metrics.r2_score(*pair, multioutput="raw_values")[1])


def test_the_shared_stream_is_left_alone():
    compare(X, T, seeds=2)
    assert round(rand(), 4) == 0.8147


@pytest.mark.parametrize(
    ("t", "task"),
    [
        (np.array(["a", "b", "c"])[LABELS], None),
        (pd.Series(LABELS).map({0: "a", 1: "b", 2: "c"}).astype("category"), None),
        (LABELS * 10 - 5, "classify"),
    ],
)
def test_labels_give_the_runs_of_one_hot_targets(t, task):
    assert untimed(compare(X, t, task=task, seeds=2)) == untimed(compare(X, T, seeds=2))


def test_a_parameter_is_crossed_only_with_the_trainers_that_have_it():
    params = {"LR": [0.1, 0.2], "epochs": 3}
    result = compare(X, T, trainers=["trainlm", "traingd"], params=params, seeds=1)
    names = [row["setting"] for row in result.summary]
    assert names == ["trainlm", "traingd, lr 0.1", "traingd, lr 0.2"]
    net, tr = result.repeat(result.runs[2])
    assert (net.trainParam.lr, tr.num_epochs) == (0.2, 3)


def test_transfers_fill_all_hidden_layers():
    result = compare(X, T, hidden=[[3, 2]], transfers=["logsig", ["poslin", "tansig"]], seeds=1)
    expected = ["logsig+logsig+purelin", "poslin+poslin+tansig"]
    assert [run["transfer"] for run in result.runs] == expected
    assert result.runs[0]["hidden"] == "3x2"


def test_a_builders_parameters_survive_the_change_of_trainer(recwarn):
    def brief(x, t):
        net = cascadeforwardnet(3)
        net.trainParam.epochs = 2
        return net

    builders = {"brief": brief, "plain": lambda x, t: feedforwardnet(3)}
    result = compare(X, T, build=builders, trainers="trainrp", seeds=1)
    assert [(run["setting"], run["epochs"] == 2) for run in result.runs] == [
        ("brief", True),
        ("plain", False),
    ]
    assert not recwarn


def test_failed_runs_are_counted_and_cannot_win():
    def fragile(x, t):
        if x[0].sum() == doomed:
            raise RuntimeError("no luck")
        return newff(x, t, 5)

    probe = compare(X, T, seeds=2)
    doomed = X[0, probe.split(probe.runs[1])[0]].sum()
    result = compare(X, T, build={"fragile": fragile, "poor": lambda x, t: newff(x, t, 1)}, seeds=4)
    fragile_row, poor = result.summary
    assert (fragile_row["runs"], fragile_row["failed"], fragile_row["verdict"]) == (
        4,
        1,
        "not ranked",
    )
    assert fragile_row["mean"] > poor["mean"] and result.best is poor
    assert np.isnan(result.runs[1]["test_accuracy"])
    assert "1 of 8 runs failed" in str(result) and "no luck" in str(result)


def test_diverged_runs_and_missed_goals_are_shown(recwarn):
    params = {"lr": 1e6, "goal": 0.05}
    result = compare(X, T, trainers=["trainlm", "traingd"], params=params, divide=False, seeds=3)
    good, wild = result.summary
    assert (good["goal_met"], wild["goal_met"], wild["diverged"]) == (3, 0, 3)
    assert good["median_seconds_to_goal"] > 0 and np.isnan(wild["median_seconds_to_goal"])
    assert "diverged" in str(result) and not recwarn
    assert result.plot_error("seconds").axes[0].lines


def test_runs_that_keep_their_starting_weights_are_shown():
    options = {"trainers": ["trainscg", "traingd"], "seeds": 3, "matlab_scaling": True}
    result = compare(*bodyfat_dataset(), **options)
    for run in result.runs:
        net = result.repeat(run)
        assert np.array_equal(getwb(net), getwb(revert(net))) == (run["trainer"] == "traingd")
    assert [row["untrained"] for row in result.summary] == [0, 3]
    assert "3/3" in str(result) and "lower lr" in str(result)


def test_unequal_classes_get_the_score_of_guessing():
    assert "would score" not in str(compare(X, T, seeds=1))
    assert "answering b would score 90.0%" in repr(
        compare(X, ["a"] * 15 + ["b"] * 135, seeds=1)
    ).replace("\n", " ")


def test_a_killed_worker_is_explained_and_loses_no_finished_run(tmp_path):
    probe = compare(X, T, seeds=12)
    doomed = X[:, probe.split(probe.runs[-1])[0]]
    log = tmp_path / "finished-runs.log"

    def greedy(x, t):
        if np.array_equal(x, doomed):
            for _ in range(600):  # the other worker may have started late
                if log.exists() and b'"seed": 1,' in log.read_bytes():
                    break
                time.sleep(0.05)
            os._exit(1)
        return newff(x, t, 2)

    with pytest.raises(ChildProcessError, match=r"(?s)fewer jobs.*run it again to resume"):
        compare(X, T, build=greedy, seeds=12, jobs=2, out=tmp_path)
    assert b'"seed": 1,' in log.read_bytes()


def test_its_plots_show_in_a_notebook_that_has_not_used_pyplot():
    assert compare(X, T, seeds=2).plot_spread()._repr_png_().startswith(b"\x89PNG")


def test_a_sweep_without_one_finished_run_is_an_error():
    class Broken(Trainer):
        name = "trainbroken"

    register_trainer(Broken)
    with pytest.raises(ValueError, match=r"All runs failed.*NotImplementedError"):
        compare(X, T, trainers="trainbroken", seeds=2)


def test_processes_give_the_same_runs_with_one_blas_thread_and_know_our_trainer():
    class Careful(Trainer):
        name = "traincareful"

        def step(self):
            blas = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
            assert {pool["num_threads"] for pool in blas} == {1}
            self.move_to(self.weights - 0.1 * self.gradient)

    register_trainer(Careful)
    options = SWEEP | {"trainers": ["trainlm", "traincareful"], "params": {"epochs": 3}}
    alone, shared = (compare(X, T, **options, jobs=jobs) for jobs in (1, 2))
    assert untimed(alone) == untimed(shared)
    assert not any(row["failed"] for row in shared.summary)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing\n"
        "multiprocessing.set_start_method('spawn')\n"  # as on Windows
        "from nnclone import *\n"
        "print('started')\n"
        "result = compare(*iris_dataset(), build=lambda x, t: newff(x, t, 3), seeds=4, jobs=2)\n"
        "print(len(result.runs), result.summary[0]['failed'])\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert done.stdout.split() == ["started", "4", "0"], done.stderr


def test_a_dask_cluster_gives_the_same_runs():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with cluster, distributed.Client(cluster) as client, joblib.parallel_config(backend="dask"):
        result = compare(X, T, **SWEEP)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) > 0
    assert untimed(result) == untimed(compare(X, T, **SWEEP))


def test_every_setting_is_in_the_legend():
    builders = {name: lambda x, t: newff(x, t, 2) for name in ("_a", "b")}
    legend = compare(X, T, build=builders, seeds=1).plot_error().axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["_a", "b"]


def test_progress_is_shown(capsys):
    compare(X, T, seeds=3, progress=True)
    assert "/3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": X.T}, r"transpose with x\.T"),
        ({"x": np.where(X == 7.9, np.nan, X)}, "NaN in 1 sample, first in sample 131"),
        ({"t": LABELS}, "could be class labels or quantities"),
        ({"t": np.arange(150) % 26}, "could be class labels or quantities"),
        ({"t": LABELS + 0.5}, "could be class labels or quantities"),
        ({"t": np.ones(150)}, "nothing to learn"),
        ({"t": ["a"] * 150}, "two classes"),
        ({"t": ["a", "b", None] * 50}, "None among its text labels"),
        ({"t": X[0] + np.arange(150) / 1e3, "task": "classify"}, "too few of each"),
        ({"t": X[:2], "task": "classify"}, "one-hot"),
        ({"task": "cluster"}, "task must be"),
        ({"trainers": ["trainml"]}, "Did you mean 'trainlm'"),
        ({"trainers": []}, "trainers is empty"),
        ({"hidden": {4, 9}}, "no order"),
        ({"hidden": [0]}, "at least 1"),
        ({"transfers": ["tansig+tansig+purelin"]}, "one function per layer"),
        ({"params": {"epoch": 5}}, "Did you mean 'epochs'"),
        ({"params": {"lr": 0.1}}, "no effect with trainlm"),
        ({"params": {"goal": [0, -1]}}, "goal must be"),
        ({"seeds": 0}, "seeds must be"),
        ({"folds": 151}, "at most the 150"),
        ({"folds": 3, "holdout": 0.2}, "not both"),
        ({"holdout": 150}, "too few to train on"),
        ({"holdout": 1.5}, "holdout must be"),
        ({"jobs": 0}, "jobs must be"),
        ({"build": feedforwardnet(3)}, "must be a function"),
        ({"build": lambda x, t: None}, "must return a network"),
        ({"build": lambda x, t: newff(x, t, 3), "hidden": [2, 3]}, "build must take it"),
        ({"build": lambda x, t: train(newff(x, t, 3), x, t)}, "untrained"),
        ({"build": lambda x, t: rng(0) and newff(x, t, 3)}, "sets the seed itself"),
        ({"build": lambda x, t: rng(0) and feedforwardnet(3)}, "sets the seed itself"),
        ({"build": lambda x, t, **_: newff(x, t, 3), "hidden": [2, 9]}, "the same network"),
        ({"build": lambda x, t: newff(X, T, 3)}, "held-out ones too"),
        ({"build": lambda x, t: newff(x + np.random.rand(), t, 3)}, "different networks"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(tmp_path, arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        compare(**{"x": X, "t": T} | arguments, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
