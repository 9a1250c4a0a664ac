"""Error measures in every call form, against their formulas."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from pytest import approx

import nnclone as nn

T = np.array([[1.0, 0, 0, 1], [0, 4, 4, 0]])
Y = np.array([[0.7, 0.2, 0.4, 0.9], [0.3, 0.8, 0.6, 0.1]])
E = T - Y
FORMULAS = {
    "mse": lambda e, ew=1: np.mean(ew * e**2),
    "sse": lambda e, ew=1: np.sum(ew * e**2),
    "mae": lambda e, ew=1: np.mean(ew * abs(e)),
    "sae": lambda e, ew=1: np.sum(ew * abs(e)),
}
each_measure = pytest.mark.parametrize("name", FORMULAS)


def network(name):
    return nn.newff(Y, T, 2, [], "trainscg", "", name)


@each_measure
def test_call_forms(name):
    function, net = getattr(nn, name), network(name)
    results = function(E), function(T, Y), function(net, T, Y), nn.perform(net, T, Y)
    assert [*results, function(E, net), function(E.ravel())] == approx([FORMULAS[name](E)] * 6)
    assert function(T[0], Y[:1]) == approx(FORMULAS[name](E[0]))


@each_measure
@pytest.mark.parametrize("ew", [[1, 2, 0, 3], [[2], [5]], Y, 3])
def test_error_weights_broadcast_and_are_not_renormalised(name, ew):
    net, expected = network(name), FORMULAS[name](E, np.array(ew))
    assert getattr(nn, name)(net, T, Y, ew) == nn.perform(net, T, Y, ew) == approx(expected)


@each_measure
def test_nan_is_left_out(name):
    masked = T * [1, np.nan, 1, np.nan]
    assert nn.perform(network(name), masked, Y) == approx(FORMULAS[name](E[:, ::2]))
    assert np.isnan(nn.perform(network(name), T * np.nan, Y))


@each_measure
@pytest.mark.parametrize("normalization, width", [("standard", 2), ("percent", 1)])
def test_normalization_and_regularization(name, normalization, width):
    net = network(name)
    errors = FORMULAS[name](E * width / np.array([[1], [4]]))
    expected = approx(0.75 * errors + 0.25 * np.mean(nn.getwb(net) ** 2))
    pairs = ("regularization", 0.25, "normalization", normalization)
    assert getattr(nn, name)(net, T, Y, 1, *pairs) == expected
    net.performParam.regularization, net.performParam.normalization = 0.25, normalization
    assert nn.perform(net, T, Y) == getattr(nn, name)(net, T, Y, [1], net.performParam) == expected


def test_msereg():
    net = network("msereg")
    net.performParam.ratio = 0.6
    expected = 0.6 * np.mean(E**2) + 0.4 * np.mean(nn.getwb(net) ** 2)
    assert nn.perform(net, T, Y) == nn.msereg(net, T, Y) == nn.msereg(E, net) == approx(expected)


def test_crossentropy():
    t = 1.0 * (T > 0)
    expected = approx(np.mean(-t * np.log(Y)))
    assert nn.perform(nn.patternnet(), t, Y) == nn.crossentropy(nn.fitnet(), t, Y) == expected
    assert nn.crossentropy(t[0], Y[0]) == approx(-np.mean(np.log([0.7, 0.8, 0.6, 0.9])))
    assert np.isfinite(nn.crossentropy([[1], [0]], [[0], [1]]))


@pytest.mark.parametrize("measure", [nn.mse, nn.mae, nn.crossentropy, nn.gsubtract])
def test_shapes_that_would_broadcast_are_refused(measure):
    with pytest.raises(ValueError, match=r"4 values.*4x1.*\.T"):
        measure(T[0], Y[:1].T)


def test_gsubtract_and_sumsqr():
    assert_array_equal(nn.gsubtract(T, Y), E)
    assert_array_equal(nn.gsubtract(T, 1), T - 1)
    assert nn.sumsqr(E) == approx(np.sum(E**2))


def test_a_flat_pair_is_one_sample_of_a_network_with_several_outputs():
    t, y = [1, 0, 0], [0.5, 0.3, 0.2]
    classifier = nn.configure(nn.patternnet(2), *nn.iris_dataset())
    assert nn.perform(classifier, t, y) == pytest.approx(np.log(2) / 3)
    net = nn.newff([0, 1], [[0, 1], [0, 10], [0, 100]], 2)
    net.performParam.normalization = "percent"
    assert nn.perform(net, t, y) == pytest.approx((0.5**2 + 0.03**2 + 0.002**2) / 3)


def test_a_measure_that_depends_on_the_rows_refuses_transposed_targets():
    x, t = nn.iris_dataset()
    net = nn.configure(nn.patternnet(2), x, t[:1])
    with pytest.raises(ValueError, match=r"t is 150x1.*t\.T"):
        nn.perform(net, t[:1].T, net(x).T)
