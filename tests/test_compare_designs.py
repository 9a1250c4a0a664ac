"""Designed networks in `compare`."""

import csv
import math
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnclone import compare, getwb, iris_dataset, mapminmax, newff, setwb
from nnclone.toolbox.linear_designs import newlind
from nnclone.toolbox.radial import newgrnn, newrb

X = np.random.default_rng(0).uniform(-1, 1, (2, 50)) * [[1], [100]]
T = np.sin(2 * X[:1]) + X[1:] / 100


def test_one_call_gives_the_table_of_bp_rbf_and_grnn(tmp_path, capsys):
    request = {
        "build": ["BP", "RBF", "GRNN"],
        "trainers": ["trainlm", "trainscg"],
        "params": {"epochs": 5},
        "hidden": 6,
        "spreads": [0.3, 1],
        "seeds": 2,
        "out": tmp_path,
    }
    result = compare(X, T, **request)
    assert not capsys.readouterr().out
    designs = [f"{kind}, spread {spread}" for kind in ("RBF", "GRNN") for spread in (0.3, 1)]
    assert [row["setting"] for row in result.summary] == ["BP, trainlm", "BP, trainscg", *designs]
    assert [row["mean_neurons"] for row in result.summary[2:]] == [6, 6, 35, 35]
    assert not any(row["failed"] for row in result.summary) and "designed" in repr(result)
    assert len(result.plot_error().axes[0].lines) == 2

    run = result.runs[-1]
    assert math.isnan(run["epochs"]) and run["seconds"] > 0 and run["spread"] == 1
    given, held_out = result.split(run)
    scaled, settings = mapminmax(X[:, given])
    y = newgrnn(scaled, T[:, given])(mapminmax("apply", X[:, held_out], settings))
    assert run["test_mse"] == pytest.approx(np.mean((T[:, held_out] - y) ** 2))
    [net, tr] = result.repeat(run)
    assert_allclose(net(X[:, held_out]), y)
    assert tr.stop == run["stop"]

    last = list(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))[-1]
    assert (last["trainer"], last["epochs"], last["neurons"]) == ("", "", "35")
    assert compare(X, T, **request).runs[-1]["seconds"] == run["seconds"]  # it was not run again


def test_designs_alone_give_tables_and_figures():
    result = compare(*iris_dataset(), build={"PNN": "PNN", "linear": newlind}, seeds=2)
    assert result.best["setting"] == "PNN" and result.best["mean"] > 85
    assert "epochs" not in repr(result) and all(result.files().values())


@pytest.mark.parametrize("trainer", ["", "trainscg"])
def test_the_time_of_the_design_counts(trainer):
    def slow(x, t):
        time.sleep(0.03)
        net = newrb(x, t, 0, 50, 3)
        net.trainFcn = trainer
        return net

    params = {"epochs": 2} if trainer else None
    [run] = compare(X, T, build=slow, params=params, seeds=1).runs
    assert run["seconds"] >= 0.025 and run.get("epochs") == (2 if trainer else None)


def test_a_search_for_starting_weights_counts_too():
    def searching(x, t):
        time.sleep(0.03)
        net = newff(x, t, 2)
        return setwb(net, getwb(net) / 2)

    assert compare(X, T, build=searching, params={"epochs": 1}, seeds=1).runs[0]["seconds"] >= 0.025


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"build": lambda x, t: newgrnn(X, T)}, "may have seen the held-out"),
        ({"build": lambda x, t, spread: newgrnn(x, t), "spreads": [1, 2]}, "the same network"),
        ({"build": "GRNN", "trainers": "trainlm"}, "a designed network is not trained"),
        ({"build": "GRNN", "hidden": 3}, "To vary hidden"),
        ({"spreads": [1, 2]}, "To vary spread"),
        ({"build": "RBF", "hidden": [[3, 2]]}, "one hidden layer"),
        ({"build": "RBF", "spreads": [0]}, "Each of spreads"),
        ({"build": "PNN"}, "needs classes"),
        ({"build": ["BP", "GRN"]}, "Did you mean 'grnn'"),
        ({"build": [newgrnn]}, "use a dict"),
    ],
)
def test_what_cannot_be_compared_is_refused(request_, message):
    with pytest.raises((ValueError, TypeError), match=message):
        compare(X, T, seeds=1, **request_)
