"""newlind and newhop."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnclone import (
    NnWarning,
    getwb,
    load,
    rands,
    rng,
    save,
    sim,
)
from nnclone.cell import Cell
from nnclone.toolbox.linear_designs import newhop, newlind

PATTERNS = np.array([[1, 1, -1, 1], [-1, 1, 1, -1], [-1, -1, -1, 1], [1, 1, 1, 1], [-1, -1, 1, 1]])


def series(*signals):
    return Cell.from_rows([[column[:, None] for column in np.atleast_2d(s).T] for s in signals])


def test_newlind_gives_the_lab_reports_weights():
    P = [[2.6, 3.6, 0.1, 0.8, -3.1, 2.4], [-3.4, 4.8, 3.8, -3.5, -1, 3.2]]
    net = newlind(P, [1, 1, 0, 0, 0, 1])
    assert np.append(net.IW[1, 1], net.b[1]).round(4).tolist() == [0.1848, 0.0045, 0.3]


def test_newlind_finds_a_filter_with_two_inputs_and_two_outputs(tmp_path):
    draw = np.random.default_rng(0).normal
    u, v = draw(size=(2, 32)), draw(size=32)
    first, second = 2 * u[0, 2:] - 3 * u[1, :-2] + 1, 4 * v[1:-1] - 5
    x, earlier = series(u[:, 2:], v[2:]), series(u[:, :2], v[:2])
    net = newlind(x, series(first, second), earlier)
    assert_allclose(net.IW[1, 1], [[2, 0, 0, 0, 0, -3]], atol=1e-12)
    assert_allclose(net.IW[2, 2], [[0, 4, 0]], atol=1e-12)
    save(tmp_path / "net.mat", net=net)
    y = sim(load(tmp_path / "net.mat").net, x, earlier)
    assert_allclose(np.reshape(y.rows(), (2, 30)), [first, second], atol=1e-12)


def test_newlind_says_when_an_input_is_spare():
    with pytest.warns(NnWarning, match="Rank deficient, rank = 2"):
        net = newlind([[1, 2, 3, 4], [2, 4, 6, 8]], [3, 5, 7, 9])
    assert_allclose(getwb(net).ravel(), [1, 0, 1], rtol=1e-12)


def test_newlind_refuses_earlier_inputs_of_another_size():
    with pytest.raises(ValueError, match="con2seq"):
        newlind([1, 2, 3], [1, 2, 3], series([1, 2]))


def test_newhop_ends_where_the_example_does():
    rng(0)
    [y, _, last] = sim(newhop(PATTERNS), [4, 50], [], [rands(5, 4)], nargout=3)
    printed = [[1, -1, 1, 1], [1, -1, 1, -1], [-1, -1, 1, 1], [1, 1, 1, 1], [-1, 1, 1, 1]]
    assert len(y) == 50 and y[-1].tolist() == last[0].tolist() == printed


@pytest.mark.parametrize("count", [1, 2, 4])
def test_stored_patterns_are_stable_in_every_call_form(count, tmp_path):
    t = PATTERNS[:, :count]
    save(tmp_path / "net.mat", net=newhop(t))
    net = load(tmp_path / "net.mat").net
    assert_allclose(sim(net, count, [], t), t, atol=1e-12)
    for how_long in ([count, 3], Cell([count, 3]), Cell([3]), Cell([np.empty((0, 0))] * 3)):
        assert_allclose(sim(net, how_long, [], Cell([t]))[2], t, atol=1e-12)


def test_newhop_notices_zeros_and_ones():
    with pytest.warns(NnWarning, match=r"2\*T - 1"):
        newhop([[0, 1], [1, 0]])
