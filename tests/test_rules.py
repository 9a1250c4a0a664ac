"""Learning rules and their trainers, against the formulas written out sample by sample."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn
from nnclone import (
    competlayer,
    linearlayer,
    lvqnet,
    maxlinlr,
    newc,
    newlin,
    newlvq,
    newp,
    newsom,
    perceptron,
    selforgmap,
)

pytestmark = pytest.mark.filterwarnings("error::nnclone.NnWarning")
X = np.random.RandomState(1).normal(size=(3, 20))
CLASSES = (X[0] + X[1] ** 2 > 0.5).astype(int) + (X[2] > 1)
T = np.eye(3)[:, CLASSES]
PADDED = np.vstack([np.ones(20), X])
GATE = [[0, 0, 1, 1], [0, 1, 0, 1]]


def trained(net, epochs, *data, trainer=None, **options):
    if trainer:
        net.trainFcn = trainer
    net.trainParam.epochs = epochs
    return nn.train(net, *data, **options)


def draws(*shape):
    """The default stream, which every test starts with."""
    return np.random.RandomState(5489).random_sample(shape)


def random_order(epochs):
    return (20 * draws(20 * epochs)).astype(int)


def bias_and_weights(net):
    return np.hstack([net.b[1], net.IW[1, 1]])


def distances_to(w, q):
    return np.linalg.norm(w - X[:, q], axis=1)


@pytest.mark.parametrize("transfer, low", [("hardlim", 0), ("hardlims", -1)])
@pytest.mark.parametrize("rule", ["learnp", "learnpn"])
def test_perceptron_rules(rule, transfer, low):
    t, w = np.where(T, 1, low), np.zeros((3, 4))
    for q in [*range(20)] * 3:
        e, p = t[:, q] - np.where(w @ PADDED[:, q] >= 0, 1, low), X[:, q]
        step = [2**-0.5, *p / np.sqrt(1 + p @ p)] if rule == "learnpn" else PADDED[:, q]
        w += np.outer(e, step)
    assert_allclose(bias_and_weights(trained(perceptron(transfer, rule), 3, X, t)), w)


@pytest.mark.parametrize(
    "trainer, batches",
    [
        ("trainb", [range(20)] * 3),
        ("trains", [range(20)] * 3),
        ("trainc", [[q] for q in range(20)] * 3),
        ("trainr", random_order(3)[:, None]),
    ],
)
def test_each_trainer_has_its_own_batches(trainer, batches):
    w = np.zeros((3, 4))
    for batch in batches:
        w += 0.01 * (T[:, batch] - w @ PADDED[:, batch]) @ PADDED[:, batch].T
    net, tr = trained(linearlayer(), 3, X, T, trainer=trainer)
    assert_allclose(bias_and_weights(net), w)
    assert_allclose(tr.perf[[0, -1]], [np.mean(T**2), np.mean((T - w @ PADDED) ** 2)])
    assert tr.states == ["epoch", "time", "perf", "vperf", "tperf"]


@pytest.mark.parametrize("trainer", ["trainb", "trainc", "trains"])
def test_a_filter_learns_from_a_series_and_its_states(trainer):
    x, t, w = X[0], X[1, 2:], np.zeros(3)
    taps = np.array([np.ones(18), x[2:], x[:-2]])
    for batch in [[k] for k in range(18)] * 2 if trainer == "trains" else [range(18)] * 2:
        w += 0.01 * taps[:, batch] @ (t[batch] - w @ taps[:, batch])
    data = nn.con2seq(x[2:]), nn.con2seq(t), nn.con2seq(x[:2])
    assert_allclose(nn.getwb(trained(linearlayer([0, 2]), 2, *data, trainer=trainer)), w)


def test_trainc_takes_a_loop_one_whole_sequence_at_a_time():
    net = newlin([[-1, 1]], 1)
    net.layerConnect = 1
    net.layerWeights[1, 1].delays, net.layerWeights[1, 1].learnFcn = 1, "learnwh"
    x, t, w = X[0].reshape(10, 2), X[1].reshape(10, 2), np.array([0.1, 0.2, 0.3])
    net = trained(nn.setwb(net, w), 1, nn.Cell(x[:, None]), nn.Cell(t[:, None]), trainer="trainc")
    for q in range(2):
        y, change = 0, 0
        for k in range(10):
            p = np.array([1, x[k, q], y])
            y = w @ p
            change += 0.01 * (t[k, q] - y) * p
        w = w + change
    assert_allclose(nn.getwb(net), w)


def test_only_known_training_targets_teach():
    net, t, ew = linearlayer(), T.copy(), np.arange(20) / 10
    t[1, 3] = np.nan
    net.divideFcn = "divideind"
    net.divideParam = {"trainInd": range(1, 20, 2), "valInd": [0], "testInd": [2]}
    change = 0.01 * (ew * np.nan_to_num(t))[:, 1::2] @ PADDED[:, 1::2].T
    assert_allclose(bias_and_weights(trained(net, 1, X, t, ew=ew)), change)


def test_validation_stops_trainb_but_not_trainc():
    against = nn.struct(P=X, T=-T)
    assert [*trained(linearlayer(), 9, X, T, [], [], against, trainer="trainc")][1].num_epochs == 9
    net, tr = trained(linearlayer(), 9, X, T, [], [], against)
    assert (tr.stop, tr.num_epochs, tr.best_epoch) == ("Validation stop.", 6, 6)
    assert nn.mse(T, net(X)) == pytest.approx(tr.perf[-1])


def test_hebbs_rule_needs_no_targets():
    net = nn.setwb(newlin(X, 1), [0.1, 0.2, 0.3, 0.4])
    net.biases[1].learnFcn = net.inputWeights[1, 1].learnFcn = "learnh"
    w = nn.getwb(net)
    for p in PADDED.T:
        w += 0.01 * (w @ p) * p
    net, tr = trained(net, 1, X, trainer="trainc")
    assert_allclose(nn.getwb(net), w)
    assert tr.stop == "Maximum epoch reached." and np.isnan(tr.perf).all()


def test_competitive_layer_with_a_conscience():
    w, shares = np.full((4, 3), nn.minmax(X).mean(axis=1)), np.full(4, 0.25)
    for q in random_order(5):
        winner = np.argmax(np.e / shares - distances_to(w, q))
        w[winner] += 0.1 * (X[:, q] - w[winner])
        shares = 0.99 * shares + 0.01 * (np.arange(4) == winner)
    for net in (competlayer(4, 0.1, 0.01), newc(nn.minmax(X), 4, 0.1, 0.01)):
        nn.rng(0)
        assert_allclose(bias_and_weights(trained(net, 5, X)), np.column_stack([np.e / shares, w]))


def test_the_oldest_newsom_learns_sample_by_sample():
    w, d = np.full((4, 3), nn.minmax(X).mean(axis=1)), abs(np.arange(4) - np.c_[:4])
    for k, q in enumerate(random_order(3)):
        lr = np.interp(k, [0, 30], [0.8, 0.05]) if k < 30 else 0.05 * 30 / k
        away = d[distances_to(w, q).argmin()]
        shares = np.where(away == 0, 1, 0.5 * (away <= np.interp(k, [0, 30], [3, 1]) + 1e-9))
        w += lr * shares[:, None] * (X[:, q] - w)
    net = newsom(nn.minmax(X), 4, "gridtop", "dist", 0.8, 30, 0.05, 1)
    assert_allclose(trained(net, 3, X).IW[1, 1], w)


@pytest.mark.parametrize("samples", [20, 3000])
def test_batch_map_against_its_matrices(samples):
    x = 1e6 + np.random.RandomState(2).normal(size=(3, samples))
    net = nn.configure(selforgmap([5, 4], 4, 2), x)
    w, d = net.IW[1, 1].copy(), net.layers[1].distances
    for k, drawn in enumerate(draws(6, samples, 20)):
        a = np.eye(20)[np.linalg.norm(w[:, :, None] - x, axis=1).argmin(axis=0)].T * (drawn.T < 0.9)
        h = (d <= 1 + (1 - k / 4)) @ a + a
        moves = h.any(axis=1)
        w[moves] = h[moves] @ x.T / h[moves].sum(axis=1, keepdims=True)
    assert_allclose(trained(net, 6, x).IW[1, 1], w, rtol=0, atol=1e-7)


@pytest.mark.filterwarnings("ignore:.*error rose")
def test_lvq2_moves_a_border_near_a_misjudged_sample():
    net = newlvq(X, 6, [1 / 3] * 3, 0.1, "learnlv2")
    net.IW[1, 1] = w = X[:, :6].T.copy()
    moves = 0
    for q in random_order(5):
        d = distances_to(w, q)
        first, second = d.argsort()[:2]
        if first // 2 != CLASSES[q] == second // 2 and d[first] / d[second] > 0.75 / 1.25:
            w[first] -= 0.1 * (X[:, q] - w[first])
            w[second] += 0.1 * (X[:, q] - w[second])
            moves += 1
    assert moves > 3
    assert_allclose(trained(net, 5, X, T).IW[1, 1], w)


def test_adapt_teaches_a_perceptron_and_a_competitive_layer():
    net, y, e = nn.adapt(newp(GATE, 1), nn.con2seq(GATE), [0, 1, 1, 1], nargout=3)
    assert (np.hstack(y).tolist(), np.hstack(e).tolist()) == ([[1, 0, 1, 1]], [[-1, 1, 0, 0]])
    assert nn.getwb(net).tolist() == [0, 0, 1]
    net, y = nn.adapt(newc([[0, 4]], 2, 0.5, 0), nn.con2seq([0, 4, 4]), nargout=2)
    assert (np.hstack(y).tolist(), net.IW[1, 1].tolist()) == ([[1, 0, 0], [0, 1, 1]], [[1], [3.5]])


@pytest.mark.parametrize("name", ["learnp", "learnpn", "learnwh", "learnh", "learnk", "learnlv1"])
def test_a_rule_as_a_function_adds_up_its_samples(name):
    rule, w = getattr(nn, name), X[:, :3]

    def change(columns):
        a, e = T[:, columns], X[::-1, columns]
        return rule(w, X[:, columns], [], [], a, [], e, [], e, [], [], [])

    assert_allclose(change(slice(None)), sum(change([q]) for q in range(20)))
    assert " ".join(inspect.signature(rule).parameters) == "W P Z N A T E gW gA D LP LS nargout"


def test_a_sample_with_an_unknown_input_is_left_out_of_a_map():
    with pytest.warns(nn.NnWarning, match="1 of the 21 samples"):
        net = trained(selforgmap([3, 2]), 5, np.insert(X, 4, [0, np.nan, 0], axis=1))
    nn.rng(0)
    assert_allclose(net.IW[1, 1], trained(selforgmap([3, 2]), 5, X).IW[1, 1])


def test_train_without_targets_has_all_its_outputs(capsys):
    net = selforgmap(3)
    net.trainParam.showCommandLine = True
    net, tr, y, e = trained(net, 2, X, nargout=4)
    assert_array_equal(y, net(X))
    assert np.isnan(e).all() and e.shape == tr.trainMask[1].shape == (3, 20)
    assert capsys.readouterr().out.splitlines()[1:] == [
        "TRAINBU, Epoch 2/2",
        "TRAINBU, Maximum epoch reached.",
    ]


def test_a_rate_that_is_too_high_is_named():
    limit = 2 * maxlinlr(X, "bias")
    assert limit == pytest.approx(2 * 0.9999 / np.linalg.eigvalsh(PADDED @ PADDED.T)[-1])
    trained(linearlayer(0, 0.99 * limit), 200, X, T)
    with pytest.warns(nn.NnWarning, match="last weights.*error rose.*maxlinlr"):
        trained(linearlayer(0, 1.05 * limit), 200, X, T)
    for trainer in ("trainb", "trains"):
        with pytest.warns(nn.NnWarning, match="diverged.*learnParam.lr"):
            net, tr = trained(linearlayer(0, 1e9), 200, X, T, trainer=trainer)
        assert tr.stop == "Training diverged." and np.isfinite(nn.getwb(net)).all()


def test_settings_without_effect_are_named():
    net = linearlayer()
    net.trainParam.lr = 0.5
    with pytest.warns(nn.NnWarning, match="trainParam.lr has no effect.*learnParam.lr"):
        assert_array_equal(
            nn.getwb(trained(net, 2, X, T)), nn.getwb(trained(linearlayer(), 2, X, T))
        )
    with pytest.warns(nn.NnWarning, match="t has no effect"):
        assert trained(selforgmap(2), 1, X, T).layers[1].size == 2
    with pytest.warns(nn.NnWarning, match="Class 1 gets none"):
        newlvq(X, 3, [0.2, 0.8])


def test_lvq_asks_for_a_row_per_class():
    for labels in (CLASSES + 1, CLASSES > 0):
        with pytest.warns(nn.NnWarning, match="never equal its targets.*ind2vec"):
            nn.configure(lvqnet(), X, labels)
    with pytest.warns(nn.NnWarning), pytest.raises(ValueError, match="ind2vec"):
        nn.configure(lvqnet(), X, 2 * T - 1)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: nn.train(perceptron(), X), "needs targets, because learnp"),
        (lambda: nn.train(nn.fitnet(), X), "needs targets with trainlm"),
        (lambda: trained(perceptron(), 1, X, T, trainer="trainbu"), "learnp needs them"),
        (lambda: nn.train(competlayer(), X, ew=2), "without targets"),
        (lambda: nn.train(selforgmap(), X * np.nan), "Every sample has NaN"),
        (lambda: nn.train(competlayer(), np.where(T, np.nan, X)), "Every .*sample has NaN"),
        (lambda: newlvq(X, 4, [2, 2]), "add up to 1"),
        (lambda: newp(X, 1.5), "number of neurons"),
        (lambda: newp(X, T[:, :5]), "same number of samples"),
        (lambda: newlin(X, 1, [1, 0]), "input delays"),
        (lambda: linearlayer(0, -1), "lr must be 0 or more"),
        (lambda: maxlinlr(X, "bais"), "only be 'bias'"),
        (lambda: selforgmap([3, 0]), "dimensions"),
        (lambda: selforgmap(3, "coverStep", 5), "Did you mean 'coverSteps'"),
        (lambda: selforgmap(3, 100, 3, "hexgrid"), "Unknown topology function"),
        (lambda: nn.learnp(P=X), "needs E"),
        (lambda: nn.learnp(P=X, E=[1, 2]), "same number of samples"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
