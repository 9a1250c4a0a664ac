"""Each constructor's defaults, its call forms and its initial weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

X, T = nn.iris_dataset()
PR = nn.minmax(X)
SCALING = ["removeconstantrows", "mapminmax"]


def layers(net):
    return " ".join(f"{layer.size}{layer.transferFcn}" for layer in net.layers)


@pytest.mark.parametrize(
    "make, arguments, structure, inputs, functions",
    [
        (nn.newff, (PR, [5, 3]), "5tansig 3tansig", [], " trainlm mse"),
        (nn.newff, (PR, 3, ["logsig"], "traingd"), "3logsig", [], " traingd mse"),
        (nn.newff, (PR, [5, 3], {}, "traingdx"), "5tansig 3tansig", [], " traingdx mse"),
        (
            nn.newcf,
            (PR, [5, 3], [nn.logsig], nn.trainrp, "learngdm", "sse"),
            "5logsig 3tansig",
            [],
            " trainrp sse",
        ),
        (nn.newff, (X, T), "3purelin", ["mapminmax"], "dividerand trainlm mse"),
        (nn.newff, (PR, T, 5), "5tansig 3purelin", ["mapminmax"], "dividerand trainlm mse"),
        (
            nn.newff,
            (X, T, [6, 5], ["logsig"], "trainbr"),
            "6logsig 5tansig 3purelin",
            ["mapminmax"],
            "dividerand trainbr mse",
        ),
        (
            nn.newff,
            (X, T, 5.0, {}, "trainscg", "", "mae", {}, {}, ""),
            "5tansig 3purelin",
            [],
            " trainscg mae",
        ),
        (nn.newcf, (X, T, 5), "5tansig 3purelin", ["mapminmax"], "dividerand trainlm mse"),
        (nn.newfit, (X, T, 5), "5tansig 3purelin", ["mapminmax"], "dividerand trainlm mse"),
        (nn.newpr, (X, T, 5), "5tansig 3tansig", ["mapminmax"], "dividerand trainscg mse"),
        (nn.feedforwardnet, (), "10tansig 0purelin", SCALING, "dividerand trainlm mse"),
        (nn.feedforwardnet, ([],), "0purelin", SCALING, "dividerand trainlm mse"),
        (nn.fitnet, (4, "trainbr"), "4tansig 0purelin", SCALING, "dividerand trainbr mse"),
        (nn.cascadeforwardnet, (4,), "4tansig 0purelin", SCALING, "dividerand trainlm mse"),
        (nn.patternnet, (), "10tansig 0softmax", SCALING, "dividerand trainscg crossentropy"),
    ],
)
def test_defaults_and_call_forms(make, arguments, structure, inputs, functions):
    net = make(*arguments)
    assert layers(net) == structure
    assert net.input.processFcns == inputs and net.output.processFcns == inputs[-2:]
    assert f"{net.divideFcn} {net.trainFcn} {net.performFcn}" == functions
    net.trainParam.epochs = 20
    _, tr = nn.train(net, X, T)
    assert tr.best_perf < tr.perf[0]


def test_a_learning_rule_that_we_lack_does_not_stop_batch_training():
    with pytest.warns(nn.NnWarning, match="learnis"):
        net = nn.newff(PR, [2, 3], ["tansig", "purelin"], "trainlm", "learnis")
    net.trainParam.epochs = 2
    assert nn.mse(T, nn.train(net, X, T)(X)) < nn.mse(T, net(X))


def test_cascade_feeds_all_later_layers():
    net = nn.cascadeforwardnet([3, 2])
    assert net.inputConnect.all()
    assert_array_equal(net.layerConnect, np.tri(3, k=-1))


def nguyen_widrow(draw, size, ranges, half_width):
    w = draw(size, len(ranges))
    length = 0.7 * size ** (1 / len(ranges))
    w *= length / np.linalg.norm(w, axis=1, keepdims=True)
    b = length * np.linspace(-1, 1, size) * np.sign(w[:, 0]) * (size > 1)
    gain = 2 / (ranges[:, 1] - ranges[:, 0])
    return half_width * w * gain, half_width * (b + w @ (1 - ranges[:, 1] * gain))


def test_initial_weights_follow_the_formula():
    source = np.random.RandomState(5489)

    def draw(rows, columns):
        return 2 * source.random_sample((columns, rows)).T - 1

    net = nn.newff(PR, [5, 1, 3], ["logsig", "tansig", "purelin"])
    expected = [
        nguyen_widrow(draw, 5, PR, 4),
        nguyen_widrow(draw, 1, np.array([[0, 1]] * 5), 2),
        (draw(3, 1), draw(3, 1)[:, 0]),
    ]
    for w, b, pair in zip((net.IW[1, 1], net.LW[2, 1], net.LW[3, 2]), net.b, expected, strict=True):
        assert_allclose(np.hstack([w, b]), np.column_stack(pair))


@pytest.mark.parametrize(
    "make, draws",
    [
        (lambda: nn.feedforwardnet(10), 0),
        (lambda: nn.feedforwardnet([40, 20]), 800),
        (lambda: nn.init(nn.feedforwardnet([40, 20])), 1600),
        (lambda: nn.configure(nn.feedforwardnet(10), X, T), 40 + 30 + 3),
        (lambda: nn.newff(X, T, 10), 40 + 30 + 3),
        (lambda: nn.train(nn.feedforwardnet(10), X, T), 73 + 150),
    ],
)
def test_number_of_draws(make, draws):
    make()
    assert nn.rand() == np.random.RandomState(5489).random_sample(draws + 1)[-1]


def test_revert_survives_training():
    net = nn.init(nn.newff(X, T, 3))
    assert_array_equal(nn.revert(nn.train(net, X, T))(X), net(X))


@pytest.mark.parametrize("before", [SCALING, []])
def test_patternnet_gives_probabilities_after_its_processing_is_set_again(before):
    net = nn.patternnet(5)
    net.output.processFcns = before
    net.output.processFcns = SCALING  # as in the script that nprtool generates
    assert_allclose(nn.configure(net, X, T)(X).sum(axis=0), 1)


def test_a_cascade_first_draws_what_a_feedforward_network_draws():
    nn.cascadeforwardnet([3, 2])
    assert round(nn.rand(), 4) == 0.9572  # as MATLAB prints


def test_steps_that_change_nothing_leave_a_configured_network():
    x = np.vstack([X, np.ones(150)])
    x[0, 0] = np.nan
    assert nn.newff(x, T, 2).input.processFcns == ["fixunknowns", *SCALING]
    net = nn.configure(nn.patternnet(2), X, T)
    assert (net.input.processFcns, net.output.processFcns) == (["mapminmax"], [])
    assert_allclose(net.input.processSettings[0].gain.ravel(), 2 / np.ptp(X, axis=1))
    assert nn.newff(X, 2 * T - 1, 2).output.processFcns == ["mapminmax"]  # it stays on [-1, 1]


def test_training_from_zero_weights_is_named():
    net = nn.newff(PR, [2, 3])
    net.trainParam.epochs = 0
    with pytest.warns(nn.NnWarning, match="All weights are 0"):
        nn.train(nn.setwb(net, 0 * nn.getwb(net)), X, T)


@pytest.mark.parametrize("extra", [nn.con2seq(T), [[1, 2]]])
def test_a_value_after_empty_error_weights_is_ignored(extra):
    net = nn.newff(PR, [2, 3])
    net.trainParam.epochs = 1
    with pytest.warns(nn.NnWarning, match="ignores a cell"):
        trained = nn.train(net, X, T, [], [], [], extra)
    assert nn.getwb(trained).tolist() == nn.getwb(nn.train(net, X, T)).tolist()


def test_empty_arguments_of_pattern_networks_mean_their_defaults():
    assert nn.patternnet(5, [], []).performFcn == "crossentropy"
    assert layers(nn.newpr(X, T, 3, ["logsig", []])) == "3logsig 3tansig"
