"""MATLAB's own training runs, run again. `pytest -s` prints each error of docs/agreement.md."""

import numpy as np
import pytest
from records import case_named, each_case, go_to_init, read_case

from nnclone import (
    Network,
    TrainingRecord,
    feedforwardnet,
    getwb,
    init,
    minmax,
    newff,
    plotfit,
    revert,
    sim,
    train,
    view,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*no effect with", "ignore:Setting divideFcn")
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


@each_case(lambda case: case["check"] != "unsupported")
def test_network_loads_with_its_sizes_and_simulates(case):
    saved = read_case(case)
    net = saved.net
    assert isinstance(net, Network) and net.trainFcn == case["trainFcn"]
    assert [net.input.size, *net.layers[:].size] == case["sizes"]
    y = sim(net, net.input.range)
    assert y.shape == (case["sizes"][-1], 2) and np.isfinite(y).all()
    assert "tr" not in saved or isinstance(saved.tr, TrainingRecord)


@each_case(lambda case: "outputs" in case["variables"])
def test_outputs(case):
    saved = read_case(case)
    assert_close("outputs", sim(saved.net, saved.inputs_for_outputs), saved.outputs, 1e-10)


@each_case(lambda case: "draws_before_init" in case and case["check"] != "unsupported")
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


@checks("trajectory")
def test_trajectory(case):
    saved, epochs = read_case(case), case["epochs_compared"]
    net, is_whole = start_of(saved), epochs == case["epochs_recorded"]
    if not is_whole:
        net.trainParam.epochs = epochs
    [net, tr] = train(net, saved.inputs, saved.targets)
    compared = epochs + is_whole  # a whole run has its epoch 0 as well
    assert set(tr.states) == set(saved.tr.states)
    for state in sorted(set(tr.states) - {"epoch", "time"}):
        assert_close(state, tr[state][:compared], saved.tr[state][:compared], 1e-6, relative=True)
    if is_whole:
        for name in ("num_epochs", "best_epoch", "stop"):
            assert tr[name] == saved.tr[name]
        assert_close("weights", getwb(net), getwb(saved.net), 1e-6)


@checks("final_weights")
def test_final_weights(case):
    saved = read_case(case)
    go_to_init(case)
    net = train(init(saved.net), saved.inputs, saved.targets)
    assert_close("weights", getwb(net), getwb(saved.net), 1e-6)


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


@checks("unsupported")
def test_unsupported_network_names_what_is_missing(case):
    net = read_case(case).net
    for use in (
        lambda: sim(net, [1]),
        lambda: net([1]),
        lambda: train(net, [1], [1]),
        lambda: net.b,
        lambda: view(net),
        lambda: plotfit(net, [1], [1]),
    ):
        with pytest.raises(ValueError, match=r"lacks: (delays|radial)"):
            use()
