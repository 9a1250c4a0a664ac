"""Scaling, measures and class weights in `compare`, and the networks that it hands over."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.utils.class_weight import compute_sample_weight

from nnclone import NnWarning, compare, getwb, iris_dataset, load, newff, save
from nnclone.network.columns import columns_of
from nnclone.network.network import state_of
from nnclone.studies.fitting import fit_network

GENERATOR = np.random.default_rng(0)
X = GENERATOR.uniform(-1, 1, (2, 200))
T = 50 + 20 * np.sin(2 * X[0]) + 10 * X[1]
OTHER = X[0] * X[1]
LABELS = np.where(X[0] + GENERATOR.normal(0, 0.5, 200) > 1, "rare", "usual")
QUICK = {"hidden": 4, "params": {"epochs": 40}, "seeds": 2}


def words(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("output", ["logsig", "tansig", "satlin"])
@pytest.mark.parametrize("t", [T, 2 * (T - T.min()) / np.ptp(T)], ids=["raw", "0 to 2"])
def test_every_output_function_reaches_its_targets(output, t, recwarn):
    result = compare(X, t, **QUICK, transfers=f"logsig+{output}", holdout=0)
    assert result.best["mean_train_r2"] > 0.98 and not recwarn


@pytest.mark.parametrize("options", [{"hidden": 6}, {"build": "RBF", "hidden": 12}])
def test_the_units_of_the_targets_change_no_r2(options):
    found = [
        compare(X, np.vstack([big * T, small * OTHER]), **options, seeds=2).best
        for big, small in ((1, 1), (1e5, 1e-5))
    ]
    assert found[1]["score"] == "test_r2" and found[1]["mean_test_r2_2"] > 0.95
    assert found[0]["mean_test_r2_2"] == pytest.approx(found[1]["mean_test_r2_2"], abs=0.01)


@pytest.mark.parametrize(("trainer", "factor"), [("trainscg", 1e-5), ("traingdx", 1e3)])
def test_tiny_and_large_targets_are_learnt_and_the_goal_keeps_their_units(trainer, factor):
    goal = 0.02 * (factor * T).var()
    options = {"trainers": trainer, "params": {"goal": goal}, "holdout": 0, "divide": False}
    [run] = compare(X, factor * T, hidden=4, seeds=1, **options).runs
    assert run["goal_met"] and goal / 2 < run["train_mse"] <= goal


@pytest.mark.parametrize("call", [compare, fit_network])
def test_each_notice_comes_once(call):
    def build(x, t, hidden):
        net = newff(x, t, hidden, ["logsig", "logsig"], "trainlm")
        net.performFcn = "mae"
        return net

    with warnings.catch_warnings(record=True, action="always") as caught:
        call(X, T, build=build, hidden=[2, 3], params={"epochs": 3}, seeds=3)
    squares, reach = (str(warning.message) for warning in caught)
    assert "needs squared errors" in squares and "targets in: hidden 2; hidden 3." in reach


def test_a_network_that_learnt_nothing_is_said_to_be_so_once():
    with pytest.warns(NnWarning, match="learnt nothing.*lower lr") as caught:
        fit_network(X, T, trainers="traingd", params={"lr": 50})
    assert len(caught) == 1


def test_the_measures_are_those_of_scikit_learn_on_the_records_test_set():
    result = compare(X, LABELS, **QUICK, class_weight="balanced")
    run = result.runs[1]
    net, tr = result.repeat(run)
    assert tr.testInd.tolist() == sorted(result.split(run)[1])
    y, truth = net(X[:, tr.testInd]), LABELS[tr.testInd] == "usual"
    areas = metrics.roc_auc_score(~truth, y[0]), metrics.roc_auc_score(truth, y[1])
    assert run["test_auc"] == pytest.approx(np.mean(areas))
    assert run["test_f1"] == pytest.approx(metrics.f1_score(truth, y.argmax(0), average="macro"))
    balanced = 100 * metrics.balanced_accuracy_score(truth, y.argmax(0))
    assert run["test_balanced_accuracy"] == pytest.approx(balanced)
    assert result.best["score"] == "test_balanced_accuracy"

    given = result.split(run)[0]
    weights = np.zeros(200)
    weights[given] = compute_sample_weight("balanced", LABELS[given])
    errors = weights * (np.array([LABELS == "rare", LABELS == "usual"]) - net(X)) ** 2
    assert tr.best_perf == pytest.approx(errors[:, tr.trainInd].mean())


def test_class_weights_find_more_of_a_rare_class():
    plain, weighted = (
        compare(X, LABELS, hidden=1, seeds=4, class_weight=weights).best["mean"]
        for weights in (None, {"rare": 10})
    )
    assert weighted > plain + 10


def test_a_repeated_record_counts_among_all_samples():
    result = compare(X, T, hidden=[1, 4], seeds=3, measure="MAPE")
    net, tr = result.repeat(result.best)
    squares = (T - net(X)[0]) ** 2
    for name, perf in (("train", tr.best_perf), ("val", tr.best_vperf), ("test", tr.best_tperf)):
        assert squares[tr[f"{name}Ind"]].mean() == pytest.approx(perf)
        assert np.nanmean(squares * tr[f"{name}Mask"][0]) == pytest.approx(perf)
    mape = metrics.mean_absolute_percentage_error(T[tr.testInd], net(X[:, tr.testInd])[0])
    assert 100 * mape == pytest.approx(result.best["median"])
    with pytest.raises(ValueError, match=r"row of result\.runs"):
        result.repeat(0)


def test_the_notes_and_the_figure_name_the_smallest_adequate_network():
    bump = X[0] ** 2 + np.random.default_rng(1).normal(0, 0.1, 200)  # it needs two neurons
    result = compare(X, bump, hidden=[8, 1, 3, 2, 5], seeds=6)
    by_size = sorted(result.summary, key=lambda row: row["hidden"])
    assert by_size[0]["verdict"] == "worse" and "smallest network" in words(result)
    assert result.smallest["hidden"] in (2, 3)
    assert "Bonferroni-adjusted for 10 pairwise" in words(result)
    means, *_, smallest = result.plot_hidden().axes[0].lines
    assert means.get_xydata().tolist() == [[row["hidden"], row["mean"]] for row in by_size]
    assert smallest.get_xdata() == [result.smallest["hidden"]]
    net, _ = result.fit_best(result.smallest, restarts=1)
    assert net.layers[1].size == result.smallest["hidden"]


def test_the_figure_has_a_line_for_each_trainer():
    options = QUICK | {"hidden": [2, [2, 2]], "trainers": ["trainlm", "trainrp"]}
    [axes] = compare(X, T, **options).plot_hidden().axes
    assert [text.get_text() for text in axes.get_legend().get_texts()][:2] == options["trainers"]
    assert [text.get_text() for text in axes.get_xticklabels()] == ["2", "2x2"]


def test_the_median_is_shown_where_a_wild_run_spoils_the_mean():
    def sometimes_stuck(x, t):
        net = newff(x, t, 4)
        net.trainParam.epochs = 0 if np.array_equal(x, doomed) else 40
        return net

    steady = compare(X, T + OTHER, hidden=1, seeds=7)
    doomed = X[:, steady.split(steady.runs[3])[0]]
    wild = compare(X, T + OTHER, build=sometimes_stuck, seeds=7)
    assert wild.best["median"] == np.median([run["test_rmse"] for run in wild.runs])
    assert "median" in str(wild).split("\n\n")[1] and "median" not in str(steady)


def test_the_winner_is_trained_on_all_samples_and_keeps_the_tables_names(tmp_path):
    frame = pd.DataFrame({"width": 100 * X[0], "site": np.where(X[1] > 0, 0.5, 2.5)})
    result = compare(frame.assign(kind=LABELS), "kind", **QUICK)
    net, tr = result.fit_best()
    assert sorted([*tr.trainInd, *tr.valInd]) == list(range(200)) and not len(tr.testInd)
    save(tmp_path / "model.mat", net=net)
    loaded = load(tmp_path / "model.mat")["net"]
    columns = columns_of(state_of(loaded))
    assert (columns.input_names(), columns.classes) == (["width", "site"], ("rare", "usual"))
    assert (columns.inputs[0].low, columns.inputs[0].high) == (100 * X[0].min(), 100 * X[0].max())
    assert_allclose(loaded(frame.to_numpy().T), net(frame.to_numpy().T))


def test_more_restarts_never_validate_worse():
    errors = []
    for restarts in range(1, 7):
        _, tr = fit_network(X, OTHER, hidden=2, restarts=restarts, params={"epochs": 5})
        errors.append(tr.best_vperf)
    assert errors == sorted(errors, reverse=True) and errors[-1] < errors[0]


@pytest.mark.parametrize("options", [{"hidden": 3}, {"hidden": [1, 3], "seeds": 2}])
def test_the_test_samples_have_no_part_in_the_network(options):
    net, tr = fit_network(X, T, **options)
    x, t = X.copy(), T.copy()
    x[:, tr.testInd], t[tr.testInd] = 9, -1e3
    assert len(tr.testInd) == 30 and net.layers[1].size == 3
    assert np.array_equal(getwb(fit_network(x, t, **options)), getwb(net))


def test_a_design_is_fitted_on_all_but_the_test_samples():
    _, tr = fit_network(*iris_dataset(), build="PNN", holdout=30)
    assert (len(tr.trainInd), len(tr.valInd), len(tr.testInd)) == (120, 0, 30)
