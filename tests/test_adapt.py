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
