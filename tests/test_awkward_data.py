"""Data that is awkward but legal trains properly."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

X = np.array([np.arange(40.0), np.arange(40) * 7 % 11])
T = X[:1] * 2 + X[1] ** 2
pytestmark = pytest.mark.filterwarnings("ignore:The targets vary")
each_constructor = pytest.mark.parametrize(
    "make",
    [
        lambda x, t: nn.newff(x, t, 4),
        lambda x, t: nn.fitnet(4, "trainbr"),
        lambda x, t: nn.cascadeforwardnet(4, "trainscg"),
    ],
    ids=["newff", "fitnet", "cascade"],
)


def outputs(make, x, t):
    nn.rng(0)
    net = make(x, t)
    net.divideFcn, net.trainParam.epochs = "", 100
    return nn.train(net, x, t)(x)


def unexplained(y, t):
    return np.mean((y - t) ** 2) / np.var(t)


@each_constructor
def test_constant_rows_change_nothing(make):
    constant = np.full((1, 40), 3.0)
    y = outputs(make, np.vstack([constant, X]), np.vstack([T, constant]))
    assert_array_equal(y[1:], constant)
    assert unexplained(y[:1], T) < 0.01


@each_constructor
def test_constant_target(make):
    assert_array_equal(outputs(make, X, np.full(40, 2.5)), np.full(40, 2.5), strict=True)


def test_constant_inputs_give_the_mean():
    assert_allclose(outputs(lambda x, t: nn.newff(x, t, 4), np.ones((2, 40)), T), T.mean())


@each_constructor
def test_one_sample(make):
    assert_array_equal(outputs(make, X[:, 5:6], T[:, 5:6]), T[:, 5:6])


@pytest.mark.parametrize("trainer", ["trainscg", "trainrp", "traincgb"])
@pytest.mark.parametrize("output", ["softmax", "compet"])
@pytest.mark.parametrize("samples", [1, 40])
def test_patterns_of_one_class(trainer, output, samples):
    x, t = X[:, :samples], nn.ind2vec([2] * samples, 3)
    net = nn.patternnet(3, trainer)
    net.layers[2].transferFcn = output
    net = nn.train(net, x, t)
    assert_array_equal(net(x), t)
    assert "?" not in str(net)


def test_old_form_with_one_sample_or_a_constant_row():
    for x, t in [(X[:, 5:6], T[:, 5:6]), (np.vstack([X[:, :3], np.ones(3)]), T[:, :3])]:
        net = nn.newff(nn.minmax(x), [4, 1], ["tansig", "purelin"])
        assert_allclose(nn.train(net, x, t)(x), t, atol=1e-4)


@each_constructor
def test_duplicates_that_disagree_give_their_mean(make):
    y = outputs(make, np.hstack([X, X]), np.hstack([T - 5, T + 5]))
    assert unexplained(y[:, :40], T) < 0.01


@each_constructor
@pytest.mark.parametrize("x_scale", [1e-12, 1e12])
@pytest.mark.parametrize("t_scale", [1e-12, 1, 1e12])
def test_extreme_scales(make, x_scale, t_scale):
    assert unexplained(outputs(make, X * x_scale, T * t_scale) / t_scale, T) < 0.01


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_the_old_form_says_when_data_needs_scaling(scale):
    for x, t, subject in [(X * [[1], [scale]], T, "input"), (X, T * scale, "targets")]:
        net = nn.newff(nn.minmax(x), [4, 1], ["tansig", "purelin"])
        net.trainParam.epochs = 1
        with pytest.warns(nn.NnWarning, match=f"{subject} var.*mapminmax"):
            nn.train(net, x, t)


def test_targets_small_enough_to_trip_min_grad_get_a_notice():
    with pytest.warns(nn.NnWarning, match="targets vary.*mapminmax"):
        nn.train(nn.fitnet(4, "trainrp"), X, T * 1e-5)


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_target_rows_of_far_different_scales(scale):
    t = np.vstack([T, (X[1] - X[0]) * scale])
    net = nn.fitnet(6)
    net.divideFcn, net.trainParam.epochs = "", 50
    with pytest.warns(nn.NnWarning) as notices:
        nn.train(net, X, t)
    assert "normalization = 'standard'" in str(notices[0].message)
    net.performParam.normalization = "standard"
    assert max(map(unexplained, nn.train(net, X, t)(X), t)) < 0.01


@pytest.mark.filterwarnings("error")
def test_ordinary_scales_get_no_notice():
    net = nn.newff(nn.minmax(X), [4, 1], ["tansig", "purelin"])
    net.trainParam.epochs = 1
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        trained = nn.train(net, X, T)
    assert trained(X).shape == T.shape
    assert np.mean((T - trained(X)) ** 2) < np.mean((T - net(X)) ** 2)


def read_only(array):
    return np.broadcast_to(array, array.shape)


@pytest.mark.parametrize(
    "convert",
    [
        read_only,
        np.asfortranarray,
        np.ndarray.tolist,
        np.ma.array,
        lambda a: a.repeat(2, axis=1)[:, ::2],
        lambda a: a.astype(np.uint8),
        lambda a: a.astype(np.float32),
        lambda a: a.astype(">f8"),
        lambda a: pd.DataFrame(a.T).T,
        lambda a: pd.DataFrame(a).astype("Int64"),
    ],
)
def test_any_container_gives_the_same_network(convert):
    def make(x, t):
        return nn.newff(x, t, 2)

    assert_array_equal(outputs(make, convert(X), convert(T)), outputs(make, X, T), strict=True)


def test_pandas_series_and_boolean_targets():
    t = pd.Series(X[0] > 20, index=range(100, 140))
    y = outputs(lambda x, t: nn.patternnet(3), pd.DataFrame(X), t)
    assert_array_equal(y > 0.5, t.to_numpy(), strict=True)


def test_newff_fills_in_unknown_inputs():
    x = X.copy()
    x[0, ::9] = np.nan
    assert (
        unexplained(outputs(lambda x, t: nn.newff(x, t, 4), x, T), T) < np.var(2 * X[0]) / T.var()
    )
