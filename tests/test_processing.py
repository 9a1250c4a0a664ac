"""Processing functions and their legacy forms, against formulas and their own reverses."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

X = np.array([[1.0, 2, 4, 9], [30, 10, 20, 50]])
LOW, HIGH = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
MEAN, STD = X.mean(axis=1, keepdims=True), X.std(axis=1, ddof=1, keepdims=True)
UNIT = (X - LOW) / (HIGH - LOW)
FUNCTIONS = [nn.mapminmax, nn.mapstd, nn.removeconstantrows, nn.fixunknowns, nn.processpca]


@pytest.mark.parametrize("function", FUNCTIONS)
@settings(derandomize=True, database=None, max_examples=40, deadline=None)
@given(
    whole=arrays(
        float, array_shapes(min_dims=2, max_dims=2, min_side=2), elements=st.integers(-5, 5)
    ),
    scale=st.sampled_from([1e-12, 1, 1e12]),
    unknown=st.booleans(),
)
def test_reverse_undoes_apply(function, whole, scale, unknown):
    x = np.vstack([np.arange(1, whole.shape[1] + 1), whole]) * scale
    if unknown and function not in (nn.processpca, nn.removeconstantrows):
        x[-1, 0] = np.nan
    y, ps = function(x)
    assert y.shape == (ps.yrows, x.shape[1]) and ps.xrows == len(x)
    assert_array_equal(function("apply", x, ps), y)
    assert_allclose(function("reverse", y, ps), x, rtol=0, atol=1e-12 * scale)


def test_mapminmax_settings():
    y, ps = nn.mapminmax(X)
    assert_allclose(y, 2 * UNIT - 1)
    expected = {"xmin": LOW, "xmax": HIGH, "xrange": HIGH - LOW, "xoffset": LOW, "xrows": 2}
    expected |= {"gain": 2 / (HIGH - LOW), "ymin": -1, "ymax": 1, "yrange": 2, "yrows": 2}
    for name, value in (expected | {"name": "mapminmax", "no_change": False}).items():
        assert_array_equal(ps[name], value)


@pytest.mark.parametrize(
    "more", [(0, 1), (0,), ("ymin", 0, "ymax", 1), (nn.struct(ymin=0, ymax=1),), ({"ymin": 0},)]
)
def test_mapminmax_parameter_forms(more):
    assert_allclose(nn.mapminmax(X, *more, nargout=1), UNIT)


def test_edited_settings_stand_for_parameters():
    ps = nn.mapminmax(X)[1]
    ps.ymin = 0
    assert_allclose(nn.mapminmax(X, ps)[0], UNIT)


def test_apply_never_clips_and_may_come_second():
    ps = nn.mapminmax([0, 10], 0, 1)[1]
    assert_allclose(nn.mapminmax("apply", [-10, 30], ps), [-1, 3])
    assert_allclose(nn.mapminmax([-10, 30], "apply", ps), [-1, 3])


def test_rank_is_kept():
    y, ps = nn.mapminmax(X[0])
    assert_allclose(y, 2 * (X[0] - X[0].min()) / np.ptp(X[0]) - 1, atol=1e-14, strict=True)
    assert_allclose(nn.mapminmax("reverse", y, ps), X[0], atol=1e-14, strict=True)
    assert_allclose(nn.mapminmax("reverse", y[None], ps), X[:1], atol=1e-14, strict=True)
    assert nn.mapminmax("reverse", 1.0, ps) == 9
    assert_allclose(
        nn.mapminmax("apply", X[:, 2], nn.mapminmax(X, 0, 1)[1]), UNIT[:, 2], strict=True
    )


@pytest.mark.parametrize("function", [nn.mapminmax, nn.mapstd])
def test_constant_row_is_unchanged_and_nan_is_skipped(function):
    y = function([[0.1, 0.1, 0.1, 0.1], [1, np.nan, 2, 3]])[0]
    assert_allclose(y, [[0.1] * 4, [-1, np.nan, 0, 1]])


def test_mapstd():
    assert_allclose(nn.mapstd(X)[0], (X - MEAN) / STD)
    assert_allclose(nn.mapstd(X, 5, 2)[0], 5 + 2 * (X - MEAN) / STD)


def test_removeconstantrows():
    x = np.array([[7, 7, 7], [1, 2, 3], [0, 0.1, 0]])
    assert_array_equal(nn.removeconstantrows(x)[0], x[1:])
    assert_array_equal(nn.removeconstantrows(x, 0.5)[0], x[1:2])


def test_fixunknowns_flags_each_row_after_it():
    y = nn.fixunknowns([[1, np.nan, 5], [7, 8, 9], [np.nan, 2, 4]])[0]
    assert_array_equal(y, [[1, 3, 5], [1, 0, 1], [7, 8, 9], [3, 2, 4], [0, 1, 1]])


def test_processpca_keeps_the_large_eigenvalues():
    x = nn.mapstd(nn.iris_dataset()[0])[0]
    eigenvalues = np.linalg.eigvalsh(x @ x.T)[::-1]
    y = nn.processpca(x, 0.02)[0]
    assert_allclose(
        y @ y.T, np.diag(eigenvalues[eigenvalues > 0.02 * eigenvalues.sum()]), atol=1e-9
    )
    components, matrix = nn.prepca(x, 0.02)
    assert_allclose([components, matrix @ x, nn.trapca(x, matrix)], [y] * 3)


@pytest.mark.parametrize(
    "fit, apply, reverse, expected",
    [
        (nn.premnmx, nn.tramnmx, nn.postmnmx, (2 * UNIT - 1, LOW, HIGH)),
        (nn.prestd, nn.trastd, nn.poststd, ((X - MEAN) / STD, MEAN, STD)),
    ],
)
def test_legacy_forms(fit, apply, reverse, expected):
    pn, a, b, tn, c, d = fit(X, X[1])
    for got in ((pn, a, b), fit(X)):
        for value, wanted in zip(got, expected, strict=True):
            assert_allclose(value, wanted, strict=True)
    assert_allclose(fit(X, nargout=1), pn)
    assert_allclose(apply(X[:, 1], a, b), pn[:, 1], strict=True)
    assert_allclose(reverse(tn, c, d), X[1], strict=True)
    assert_allclose(reverse(pn, a, b, tn, c, d)[0], X)


def test_a_network_applies_its_lists_in_order():
    x, t = nn.bodyfat_dataset()
    net = nn.feedforwardnet(3)
    net.input.processFcns = ["mapstd", nn.processpca]
    net.inputs[1].processParams[1].maxfrac = 0.02
    net.outputs[2].processFcns = ["mapstd", "mapminmax"]
    net = nn.configure(net, x, t)
    p = nn.processpca(nn.mapstd(x)[0], 0.02)[0]
    a = net.LW[2, 1] @ np.tanh(net.IW[1, 1] @ p + net.b[1]) + net.b[2]
    assert_allclose(net(x), (a + 1) / 2 * np.ptp(t) + t.min())


def test_small_utilities():
    assert_array_equal(nn.minmax(X), np.hstack([LOW, HIGH]))
    assert_array_equal(nn.minmax([3, np.nan, 1]), [[1, 3]])
    assert_array_equal(nn.reshape(range(6), 3, 2), [[0, 3], [1, 4], [2, 5]])
    assert_array_equal(nn.reshape(X, [], 1).ravel(), X.T.ravel())
    for reshaped in (nn.reshape(X, X.T.shape), nn.reshape(X, 4.0, 2)):
        assert_array_equal(reshaped, X.reshape(4, 2, order="F"), strict=True)
    assert not np.shares_memory(nn.reshape(X[0], 2, 2), X)
