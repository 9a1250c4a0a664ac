"""Transfer functions, as users call them, against their formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn
from nnclone.functions import transfer
from nnclone.functions.transfer import TRANSFERS

FORMULAS = {
    "tansig": lambda n: 2 / (1 + np.exp(-2 * n)) - 1,
    "logsig": lambda n: 1 / (1 + np.exp(-n)),
    "purelin": lambda n: n,
    "poslin": lambda n: np.where(n > 0, n, 0),
    "softmax": lambda n: np.exp(n) / np.exp(n).sum(axis=0),
    "satlin": lambda n: n.clip(0, 1),
    "satlins": lambda n: n.clip(-1, 1),
    "radbas": lambda n: np.exp(-(n**2)),
    "radbasn": lambda n: np.exp(-(n**2)) / np.exp(-(n**2)).sum(axis=0),
    "tribas": lambda n: np.where(abs(n) < 1, 1 - abs(n), 0),
    "elliotsig": lambda n: n / (1 + abs(n)),
    "hardlim": lambda n: 1.0 * (n >= 0),
    "hardlims": lambda n: np.where(n >= 0, 1, -1),
    "compet": lambda n: 1.0 * (n == n.max(axis=0)),
}
N = np.array([[-3, -1, 0, 0.25], [0.5, 1, -0.5, 2], [4, -2, 0.75, -0.1]])
each_function = pytest.mark.parametrize("name", FORMULAS)


@each_function
def test_formula_and_rank(name):
    function, n = getattr(transfer, name), N.copy()
    assert_allclose(function(n), FORMULAS[name](N), atol=1e-15, strict=False)
    assert function(n) is not n and np.array_equal(n, N)
    assert_allclose(function(N[:, 0].tolist()), function(N)[:, 0], atol=1e-15, strict=True)
    assert type(function(1)) is float


@each_function
def test_a_layer_applies_it_by_name_or_as_itself(name):
    for given in (name, getattr(transfer, name)):
        net = nn.newff(nn.minmax(N), [3], [given])
        net.IW[1, 1], net.b[1] = np.eye(3), [0, 0, 0]
        assert net.layers[1].transferFcn == name
        assert_allclose(net(N), FORMULAS[name](N), atol=1e-15)


@each_function
def test_no_overflow(name):
    n = np.array([[-1e308, 1e3], [1e308, -1e3]])
    a = getattr(transfer, name)(n)
    assert np.isfinite(a).all()
    limit = 20 if name == "radbasn" else 300  # its plain formula is 0 / 0 further out
    assert_allclose(a.clip(-1, 1), FORMULAS[name](n.clip(-limit, limit)).clip(-1, 1), atol=0.004)


@each_function
def test_nan_stays_nan(name):
    assert np.isnan(getattr(transfer, name)([[np.nan], [1]])[0, 0])


def test_netinv():
    assert_array_equal(
        transfer.netinv([[-4, 0, 0.5, np.inf, np.nan]]), [[-0.25, np.inf, 2, 0, np.nan]]
    )


def test_radbasn_keeps_its_ratios_where_every_bump_underflows():
    assert_allclose(
        transfer.radbasn([[30], [30.01]]), FORMULAS["softmax"](np.array([[0], [-0.6001]]))
    )


@pytest.mark.parametrize("name", [*FORMULAS, "netinv"])
def test_slope_against_finite_differences(name):
    function, random = getattr(transfer, name), np.random.default_rng(0)
    n, d, direction = N + 0.03, *random.normal(size=(2, *N.shape))
    change = (function(n + 1e-7 * direction) - function(n - 1e-7 * direction)) / 2e-7
    by_n = d.copy()
    TRANSFERS[name].backward(n, function(n), by_n, np.empty(N.shape))
    assert_allclose((by_n * direction).sum(axis=0), (d * change).sum(axis=0), rtol=1e-6, atol=1e-7)


def test_softmax_of_one_row_is_logsig():
    assert_allclose(nn.softmax(N[:1]), FORMULAS["logsig"](N[:1]))


def test_compet_takes_the_first_maximum():
    assert_array_equal(nn.compet([[1], [3], [3]]), [[0], [1], [0]])
