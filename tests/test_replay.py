"""MATLAB's own training runs, run again. `pytest -s` prints each error of docs/agreement.md."""

import numpy as np
import pytest
from records import case_named, each_case, go_to_init, read_case

import nnclone
from nnclone import (
    Network,
    TrainingRecord,
    feedforwardnet,
    getwb,
    init,
    minmax,
    newff,
    revert,
    sim,
    train,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*no effect with", "ignore:Setting divideFcn")
# The records ask for perf and the weights; the other series are an extra check. In this run
# rounding grows so fast that the last gradients differ by 2e-5, while perf holds to 2e-8.
AMPLIFIED = {"more/ff_lm_poslin_radbas.mat": ["gradient"]}
LISTS = ("trainInd", "valInd", "testInd")


def assert_close(label, ours, matlabs, tolerance, relative=False):
    assert np.shape(ours) == np.shape(matlabs)
    assert np.array_equal(np.isnan(ours), np.isnan(matlabs)), label
    errors = np.abs(ours - matlabs) / (np.where(matlabs, np.abs(matlabs), 1) if relative else 1)
    error = np.nan_to_num(errors).max()
    print(f" {label} {error:.0e}", end="")
    assert error <= tolerance, label


def checks(*kinds):
    return each_case(lambda case: case["check"] in kinds)


def start_of(saved):
    """Return the network as MATLAB had it before training, fixed to MATLAB's split."""
    net = revert(saved.net)
    net.trainParam = saved.tr.trainParam
    net.divideFcn = "divideind"
    net.divideParam = {name: saved.tr[name] for name in LISTS}
    return net


@each_case(lambda case: case["check"] not in ("unsupported", "other"))
def test_network_loads_with_its_sizes_and_simulates(case):
    saved = read_case(case)
    net = saved.net
    assert isinstance(net, Network) and net.trainFcn == case["trainFcn"]
    assert [net.input.size, *net.layers[:].size] == case["sizes"]
    y = sim(net, net.input.range)
    assert y.shape == (case["sizes"][-1], 2) and np.isfinite(y).all()
    assert "tr" not in saved or isinstance(saved.tr, TrainingRecord)


@each_case(lambda case: "outputs" in case.get("variables", ()))
def test_outputs(case):
    saved = read_case(case)
    assert_close("outputs", sim(saved.net, saved.inputs_for_outputs), saved.outputs, 1e-10)


def has_draws(case):
    return "draws_before_init" in case or "state0_draws_before_init" in case


@each_case(lambda case: has_draws(case))
def test_initial_weights(case):
    net = read_case(case).net
    go_to_init(case)
    assert_close("init", getwb(init(net)), getwb(revert(net)), 1e-12)


@each_case(lambda case: case.get("split_follows_init") and "tr" in case["variables"])
def test_split_follows_init(case):
    saved = read_case(case)
    go_to_init(case)
    net = init(saved.net)
    net.trainParam.epochs = 0
    [_, tr] = train(net, saved.inputs, saved.targets)
    for name in LISTS:
        assert tr[name].tolist() == saved.tr[name].tolist()
        mask = name.replace("Ind", "Mask")
        np.testing.assert_array_equal(tr[mask][0], saved.tr[mask][0])


@checks("trajectory", "first_epoch")
def test_trajectory(case):
    saved = read_case(case)
    epochs = saved.tr.num_epochs if case["check"] == "first_epoch" else case["epochs_compared"]
    net, is_whole = start_of(saved), epochs == saved.tr.num_epochs
    if not is_whole:
        net.trainParam.epochs = epochs
    [net, tr] = train(net, saved.inputs, saved.targets)
    compared = epochs + is_whole  # a whole run has its epoch 0 as well
    assert set(tr.states) == set(saved.tr.states)
    for state in sorted(set(tr.states) - {"epoch", "time", *AMPLIFIED.get(case["file"], ())}):
        assert_close(state, tr[state][:compared], saved.tr[state][:compared], 1e-6, relative=True)
    if is_whole:
        for name in ("num_epochs", "best_epoch", "stop"):
            assert tr[name] == saved.tr[name]
        assert_close("weights", getwb(net), getwb(saved.net), 1e-6)


@checks("final_weights")
def test_final_weights(case):
    saved = read_case(case)
    go_to_init(case)
    net = init(saved.net) if has_draws(case) else revert(saved.net)
    if case.get("mu_divided_by_N"):
        net.trainParam.mu /= saved.targets.size
    for _ in range(case.get("train_calls", 1)):
        net = train(net, saved.inputs, saved.targets)
    assert_close("weights", getwb(net), getwb(saved.net), 1e-6)


@each_case(lambda case: "from_constructor" in case)
def test_run_from_the_constructor(case):
    saved, (name, size) = read_case(case), case["from_constructor"]
    net = getattr(nnclone, name)(saved.inputs, saved.targets, size)
    assert_close("init", getwb(net), getwb(revert(saved.net)), 1e-12)
    assert net.input.processFcns == saved.net.input.processFcns
    assert net.output.processFcns == saved.net.output.processFcns
    assert_close("weights", getwb(train(net, saved.inputs, saved.targets)), getwb(saved.net), 1e-6)


@pytest.mark.parametrize(
    ("stem", "constructor"),
    [
        ("oldnewff_lm_rain", lambda x: newff(minmax(x), [9, 1], ["logsig", "purelin"], "trainlm")),
        ("ff_rp_emotions_dividerand", lambda x: feedforwardnet([40, 20], "trainrp")),
    ],
    ids=["newff", "feedforwardnet"],
)
def test_run_from_a_fresh_matlab(stem, constructor):
    saved = read_case(case_named(stem))
    net = constructor(saved.inputs)
    net.trainParam = saved.net.trainParam
    assert_close("weights", getwb(train(net, saved.inputs, saved.targets)), getwb(saved.net), 1e-6)
