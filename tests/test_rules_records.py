"""Perceptrons, linear layers, maps and LVQ against what MATLAB saved and printed."""

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal
from records import FOLDER, KIND_CASES, case_named, each_case, go_to_init, read_case

import nnclone as nn
from nnclone import competlayer, lvqnet, maxlinlr, newlin, selforgmap

BY_RULES = ("trainc", "trainr", "trainbu", "trainru")


def cases(*checks):
    return each_case(lambda c: c["trainFcn"] in BY_RULES and c["check"] in checks, KIND_CASES)


def assert_close(ours, saved, case):
    """The tolerance is relative to the largest value."""
    assert_allclose(ours, saved, rtol=0, atol=case["tolerance"] * np.abs(saved).max())


def starting_network(values):
    net = nn.revert(values.net)
    if "initial_IW" in values:
        net.IW[1, 1], net.b[1] = values.initial_IW, values.initial_b
    return net


@pytest.mark.filterwarnings("ignore:Setting divideFcn resets")
@cases("trajectory")
def test_trainc_repeats_a_recorded_run(case):
    values = read_case(case)
    net, saved = starting_network(values), values.tr
    net.divideFcn = "divideind"
    net.divideParam = {name: saved[name] for name in ("trainInd", "valInd", "testInd")}
    net, tr = nn.train(net, values.inputs, values.targets)
    assert_close(nn.getwb(net), nn.getwb(values.net), case)
    for name in ("perf", "vperf", "tperf", "best_perf", "best_vperf", "best_tperf"):
        assert_allclose(tr[name], saved[name], rtol=case["tolerance"])
    for name in ("stop", "num_epochs", "best_epoch", "states", "goal"):
        assert tr[name] == saved[name]


@pytest.mark.parametrize("name", ["newp_seven_segments", "perceptron_divideblock_750"])
def test_perceptron_ends_at_the_saved_weights(name):
    case = case_named(name)
    values = read_case(case)
    net, tr = nn.train(starting_network(values), values.inputs, values.targets)
    assert_close(nn.getwb(net), nn.getwb(values.net), case)
    assert len(tr.trainInd) == case.get("train_samples", values.inputs.shape[1])
    if "outputs" in values:
        assert_array_equal(net(values.inputs_for_outputs), values.outputs)


def test_selforgmap_repeats_a_whole_run():
    case = case_named("selforgmap_wine")
    values = read_case(case)
    go_to_init(case)
    net = nn.train(selforgmap([13, 13]), values.inputs)
    assert_close(nn.getwb(nn.revert(net)), nn.getwb(nn.revert(values.net)), case)
    assert_close(nn.getwb(net), nn.getwb(values.net), case)
    go_to_init(case)
    assert_close(nn.getwb(nn.train(nn.init(values.net), values.inputs)), nn.getwb(net), case)


@cases("initial_weights")
def test_selforgmap_starts_where_matlab_did(case):
    values = read_case(case)
    net = nn.configure(selforgmap([12, 12], 10, 3, "gridtop", "dist"), values.inputs)
    assert_close(nn.getwb(net), nn.getwb(nn.revert(values.net)), case)
    assert net.trainParam.epochs == values.net.trainParam.epochs


@each_case(lambda case: case["constructor"] == "selforgmap", KIND_CASES)
def test_positions_and_distances_are_the_saved_ones(case):
    file = scipy.io.loadmat(FOLDER / case["file"], struct_as_record=False, squeeze_me=True)
    saved, loaded = np.ravel(file[case["variables"]["net"]])[0].layers, read_case(case).net
    steps = loaded.inputWeights[1, 1].learnParam.steps
    new = selforgmap(saved.dimensions, steps, 3, saved.topologyFcn, saved.distanceFcn)
    assert new.trainParam.epochs == loaded.trainParam.epochs
    for net in (new, loaded):
        assert_close(net.layers[1].positions, saved.positions, case)
        assert_close(net.layers[1].distances, saved.distances, case)


def test_lvqnet_repeats_a_whole_run():
    case = case_named("lvqnet_iris")
    values, call = read_case(case), case["call"]
    go_to_init(case)
    net = lvqnet(call["S"], call["lr"], "learnlv1")
    net.trainParam.epochs = call["epochs"]
    net = nn.train(net, values.inputs, values.targets)
    assert_close(net.IW[1, 1], values.net.IW[1, 1], case)
    assert_array_equal(net.LW[2, 1], values.net.LW[2, 1])


def test_competlayer_has_the_saved_settings_and_record():
    values = read_case(case_named("competlayer_checkpoint"))
    net = competlayer(3)
    net.trainParam.epochs = 100
    net, tr = nn.train(net, values.net.input.range)
    assert_allclose(nn.getwb(nn.revert(net)), nn.getwb(nn.revert(values.net)), rtol=1e-14)
    assert_allclose([np.sum(np.e / n.b[1]) for n in (net, values.net)], 1, rtol=1e-10)
    assert net.trainParam == values.net.trainParam
    assert set(tr) == set(values.tr) - {"derivFcn"}
    for name in ("trainFcn", "divideFcn", "stop", "num_epochs", "best_epoch", "goal", "states"):
        np.testing.assert_equal(tr[name], values.tr[name])


@pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
@cases("load", "final_weights", "initial_weights", "trajectory")
def test_a_saved_network_starts_runs_trains_and_saves(case, tmp_path):
    saved = read_case(case).net
    assert_close(nn.getwb(nn.init(saved)), nn.getwb(nn.revert(saved)), case)
    low, high = np.array(saved.input.range).T[..., None]
    x = low + (high - low) * nn.rand(len(low), 20)
    if saved.layers[1].transferFcn == "compet":
        n = -np.linalg.norm(saved.IW[1, 1][:, :, None] - x, axis=1)
        y = np.eye(len(n))[:, (n + saved.b[1] if saved.b[1].size else n).argmax(axis=0)]
        assert_array_equal(saved(x), saved.LW[2, 1] @ y if saved.numLayers == 2 else y)
    t = [] if saved.trainFcn.endswith("u") else np.eye(saved.output.size)[:, [0, 1] * 10]
    saved.trainParam.epochs = 2
    nn.save(tmp_path / "again", net=saved)
    results = []
    for net in (saved, nn.load(tmp_path / "again").net):
        nn.rng(1)
        results.append(nn.getwb(nn.train(nn.init(net), x, t)))
    assert_array_equal(*results)
    assert not np.array_equal(results[0], nn.getwb(nn.init(saved)))


# Numbers that MATLAB printed, in a lab report and in MathWorks' example.
def with_random_weights(net):
    net.inputWeights[1, 1].initFcn = net.biases[1].initFcn = "rands"
    return nn.init(net)


def test_printed_weights_of_newlin():
    p = np.array([[2.6, 3.6, 0.1, 0.8, -3.1, 2.4], [-3.4, 4.8, 3.8, -3.5, -1, 3.2]])
    net = with_random_weights(newlin(nn.minmax(p), 1, 0, maxlinlr(p, "bias")))
    assert_allclose(nn.getwb(net), [0.6294, 0.8116, -0.7460], rtol=0, atol=5e-5)
    net.trainParam.epochs = 100
    net = nn.train(net, p, [1, 1, 0, 0, 0, 1])
    assert_allclose(nn.getwb(net), [0.3004, 0.1847, 0.0045], rtol=0, atol=5e-5)


def test_printed_error_of_an_adaptive_filter():
    time = np.arange(251) / 100
    x = nn.con2seq(np.sin(time**2 / 2 - 5 * time))
    net = with_random_weights(newlin([[-1, 1]], 1, range(1, 6), 0.1))
    net.adaptParam.passes = 50
    with pytest.warns(nn.NnWarning, match="passes has no effect"):
        _, _, e = nn.adapt(net, x[5:], x[5:], x[:5], nargout=3)
    assert np.sqrt(nn.mse(e)) == pytest.approx(0.1048, abs=5e-5)


def test_printed_output_of_an_underdetermined_layer():
    p, t = [[1, 2, 3], [4, 5, 6]], [0.5, 1, -1]
    net = newlin([[0, 10], [0, 10]], 1, 0, maxlinlr(p, "bias"))
    net.trainParam.epochs = 500
    assert nn.train(net, p, t)([1, 4]) == pytest.approx(0.8971, abs=5e-5)
