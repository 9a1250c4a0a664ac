"""`adapt` and its rules, against the delta rule written out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nnclone as nn

X = np.array([[1.0, 2, 2, 3], [2, 1, 3, 1]])
T = np.array([[4.0, 5, 7, 7]])


def neuron(rule):
    return nn.setwb(nn.newff(nn.minmax(X), [1], ["purelin"], "traingd", rule), [0.1, 0.2, 0.3])


def delta_rule(batches, lr, mc):
    w, change, outputs = np.array([0.1, 0.2, 0.3]), 0, []
    for batch in batches:
        a = np.vstack([np.ones(4), X])[:, batch]
        outputs.extend(w @ a)
        change = mc * change + (1 - mc) * lr * 2 * a @ (T[0, batch] - w @ a) / len(batch)
        w = w + change
    return w, np.array([outputs])


@pytest.mark.parametrize("rule, mc", [("learngd", 0), (nn.learngdm, 0.9)])
def test_a_matrix_gives_one_update(rule, mc):
    net, y, e = nn.adapt(neuron(rule), X, T, nargout=3)
    w, outputs = delta_rule([[0, 1, 2, 3]], 0.01, mc)
    assert_allclose(nn.getwb(net), w)
    assert_allclose([y, e], [outputs, T - outputs])


@pytest.mark.parametrize("rule, mc", [("learngd", 0), ("learngdm", 0.9)])
@pytest.mark.parametrize("listed", [nn.con2seq, lambda matrix: list(matrix.T)])
def test_a_list_gives_one_update_per_sample(rule, mc, listed):
    net, y, e = nn.adapt(neuron(rule), listed(X), listed(T), nargout=3)
    w, outputs = delta_rule([[0], [1], [2], [3]], 0.01, mc)
    assert_allclose(nn.getwb(net), w)
    assert_allclose([np.hstack(y), np.hstack(e)], [outputs, T - outputs])


def test_samples_with_plain_numbers_as_targets():
    net = nn.adapt(neuron("learngd"), [[[1], [2]], [[2], [1]]], [4, 5])
    assert_allclose(nn.getwb(net), delta_rule([[0], [1]], 0.01, 0)[0])


def test_each_weight_has_its_own_rate():
    net = neuron("learngd")
    net.inputWeights[1, 1].learnParam.lr = 0.05
    net.biases[1].learnParam.lr = 0
    fast = delta_rule([[0, 1, 2, 3]], 0.05, 0)[0]
    assert_allclose(nn.getwb(nn.adapt(net, X, T)), [0.1, *fast[1:]])


def test_adapt_configures_a_new_network():
    net = nn.adapt(nn.feedforwardnet(3), X, T)
    assert nn.mse(T, net(X)) < nn.mse(T, nn.revert(net)(X))


def test_divergence_keeps_finite_weights():
    net = neuron("learngd")
    net.inputWeights[1, 1].learnParam.lr = 1e200
    with pytest.warns(nn.NnWarning, match="diverged"):
        assert np.isfinite(nn.getwb(nn.adapt(net, nn.con2seq(X), nn.con2seq(T)))).all()


def test_learngdm_carries_its_state():
    arguments = [[]] * 7 + [X, [], [], nn.struct(lr=0.5, mc=0.8)]
    first, state = nn.learngdm(*arguments, [], nargout=2)
    assert_allclose(first, 0.1 * X)
    assert_allclose(nn.learngdm(*arguments, state), 0.18 * X)


def test_error_weights_and_unknown_targets_count_as_in_train():
    t = np.array([[4, np.nan, 7, 7]])
    ew, a = np.array([1, 5, 0, 3]), np.vstack([np.ones(4), X])
    e = np.nan_to_num(t[0] - [0.1, 0.2, 0.3] @ a)
    net = nn.adapt(neuron("learngd"), X, t, ew=ew)
    assert_allclose(nn.getwb(net), [0.1, 0.2, 0.3] + 0.01 * 2 * a @ (ew * e) / 3)


def test_a_sample_with_an_unknown_input_teaches_nothing():
    x = X.copy()
    x[0, 1] = np.nan
    with pytest.warns(nn.NnWarning, match="The inputs have NaN in"):
        net, y = nn.adapt(neuron("learngdm"), nn.con2seq(x), nn.con2seq(T), nargout=2)
    w, outputs = delta_rule([[0], [2], [3]], 0.01, 0.9)
    assert_allclose(nn.getwb(net), w)
    assert_allclose(np.hstack(y), np.insert(outputs, 1, np.nan, axis=1))


def by_descent(net):
    for weight in (*net.biases, *net.inputWeights, *net.layerWeights):
        if weight is not None:
            weight.learnFcn = "learngd"
    return net


def numerical_gradient(performance, w):
    steps = 1e-6 * np.eye(len(w))
    return np.array([performance(w + h) - performance(w - h) for h in steps]) / 2e-6


def with_settings(net, performance="mse", **parameters):
    net.performFcn = performance
    net.performParam = parameters
    return net


def radial(x, t):
    net = nn.newff(nn.minmax(x), [3, 2], ["radbas", "purelin"])
    net.inputWeights[1, 1].weightFcn, net.layers[1].netInputFcn = "dist", "netprod"
    return nn.setwb(net, nn.rand(1, net.numWeightElements))


@pytest.mark.parametrize(
    "build",
    [
        lambda x, t: nn.newcf(x, t, [3, 2]),
        lambda x, t: nn.configure(nn.patternnet(3), x, t),
        lambda x, t: with_settings(nn.newff(x, t, 3), "sae"),
        lambda x, t: with_settings(nn.newff(x, t, 3), regularization=0.3, normalization="percent"),
        lambda x, t: nn.newff(x, t, 3, OPF=["processpca"]),
        radial,
    ],
)
def test_learngd_follows_the_gradient_of_the_performance(build):
    x, t = nn.rand(3, 6), nn.rand(2, 6)
    net = by_descent(build(x, t))

    def performance(w):
        trial = nn.setwb(net, w)
        return nn.perform(trial, t, trial(x))

    change = nn.getwb(nn.adapt(net, x, t)) - nn.getwb(net)
    assert_allclose(change, -0.01 * numerical_gradient(performance, nn.getwb(net)), atol=1e-9)


@pytest.mark.parametrize("sequences", [1, 2])
@pytest.mark.parametrize(
    "build", [lambda: nn.layrecnet([1, 2], 3), lambda: nn.distdelaynet([[0, 2], [0, 1]], 2)]
)
def test_each_step_of_a_series_is_sim_and_then_that_steps_gradient(build, sequences):
    x, t = (nn.Cell(nn.rand(rows, sequences, 5).transpose(2, 0, 1)) for rows in (2, 1))
    net = by_descent(nn.configure(build(), x, t))
    _, xi, ai = net(x, nargout=3)
    adapted, y, e, xf, af, record = nn.adapt(net, x, t, xi, ai, nargout=6)
    for k in range(5):
        step = x[k : k + 1], xi, ai

        def performance(w, net=net, step=step, k=k):
            return nn.mse(t[k], nn.setwb(net, w)(*step)[0])

        w, (output, xi, ai) = nn.getwb(net), net(*step, nargout=3)
        assert_allclose([y[k], e[k]], [output[0], t[k] - output[0]], atol=1e-8)
        assert record.perf[k] == pytest.approx(performance(w), abs=1e-8)
        net = nn.setwb(net, w - 0.01 * numerical_gradient(performance, w))
    assert_allclose(nn.getwb(adapted), nn.getwb(net), atol=1e-8)
    for ours, expected in ((xf, xi), (af, ai)):
        assert ours.shape == expected.shape
        for entry, other in zip(ours.by_columns(), expected.by_columns(), strict=True):
            assert_allclose(entry, other, atol=1e-8)
    assert record.timesteps.tolist() == [0, 1, 2, 3, 4]


def test_the_final_states_continue_a_series():
    x, t = nn.con2seq(nn.rand(1, 12)), nn.con2seq(nn.rand(1, 12))
    net = by_descent(
        nn.closeloop(nn.configure(nn.narxnet([0, 1], [1, 2], 3), nn.Cell.from_rows([x, t]), t))
    )
    first, _, _, xf, af = nn.adapt(net, x[:7], t[:7], nargout=5)
    whole = nn.getwb(nn.adapt(net, x, t))
    assert_allclose(nn.getwb(nn.adapt(first, x[7:], t[7:], xf, af)), whole)
    assert not np.allclose(nn.getwb(nn.adapt(first, x[7:], t[7:])), whole)


def test_a_frozen_weight_stays():
    net = neuron("learngd")
    net.biases[1].learn = False
    assert_allclose(
        nn.getwb(nn.adapt(net, X, T)), [0.1, *delta_rule([[0, 1, 2, 3]], 0.01, 0)[0][1:]]
    )


def test_traps_are_named():
    with pytest.raises(TypeError, match="needs targets, because learngd"):
        nn.adapt(neuron("learngd"), X)
    with pytest.raises(ValueError, match="con2seq"):
        nn.adapt(neuron("learngd"), nn.con2seq(X), T)
    with pytest.warns(nn.NnWarning, match="has delays, but x is a matrix"):
        nn.adapt(nn.timedelaynet([0, 1], 2), X, T)
    net = neuron("learngd")
    net.biases[1].learnFcn = net.inputWeights[1, 1].learnFcn = ""
    with pytest.warns(nn.NnWarning, match="adapt changes nothing"):
        assert_allclose(nn.getwb(nn.adapt(net, X, T)), nn.getwb(net))
