"""Weight functions and net input functions, as users call them, against their formulas."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from nnclone import Cell
from nnclone.engine.choice import simulate
from nnclone.engine.problem import Feed
from nnclone.engine.topology import Layer, Link, Topology, from_input, from_layer
from nnclone.functions.distance import Distances
from nnclone.functions.transfer import TRANSFERS
from nnclone.functions.weighting import DIST, NETPROD, NORMPROD
from nnclone.toolbox import weighting

FORMULAS = {
    "dotprod": lambda w, p: w @ p,
    "normprod": lambda w, p: w @ p / p.sum(axis=0),
    "dist": lambda w, p: cdist(w, p.T),
    "negdist": lambda w, p: -cdist(w, p.T),
    "mandist": lambda w, p: cdist(w, p.T, "cityblock"),
}


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.parametrize(("neurons", "samples"), [(2, 5), (300, 40), (40, 300)])
def test_formula_and_rank(name, neurons, samples):
    random, function = np.random.default_rng(0), getattr(weighting, name)
    w, p = random.random((neurons, 3)), random.random((3, samples))
    assert_allclose(function(w, p), FORMULAS[name](w, p), rtol=1e-12)
    assert_allclose(function(w, p[:, 0]), FORMULAS[name](w, p)[:, 0], rtol=1e-12, strict=True)
    p[1, 2] = np.nan
    assert_array_equal(np.isnan(function(w, p)).any(axis=0), np.arange(samples) == 2)
    with pytest.raises(ValueError, match=r"expects 3 rows.*transpose"):
        function(w, p.T)


@pytest.mark.parametrize("name", ["dist", "negdist", "mandist"])
def test_one_argument_compares_columns(name):
    x = np.random.default_rng(0).normal(size=(4, 200))
    distances = getattr(weighting, name)(x)
    assert_allclose(distances, FORMULAS[name](x.T, x), rtol=1e-12)
    assert_array_equal(distances, distances.T)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("samples", [100, 700])
def test_distances_keep_their_digits_near_zero_and_far_out(offset, samples):
    random = np.random.default_rng(0)
    centres = random.normal(size=(400, 5)) + offset
    centres[300:] += 1e5  # a second cluster, far from any one origin
    gaps = np.resize([0, 1e-12, 1e-6, 1e-3, 0.03, 0.1, 1], samples)
    p = centres[random.integers(400, size=samples)].T + gaps * random.normal(size=(5, samples))
    expected = cdist(centres, p.T)
    assert_allclose(Distances(centres)(p), expected, rtol=1e-12, atol=0)
    for columns, squares in Distances(centres).squared_blocks(p):
        assert_allclose(squares, expected[:, columns] ** 2, rtol=2e-12, atol=0)


def test_ties_between_whole_numbers_go_to_the_first_centre():
    random = np.random.default_rng(0)
    centres, p = random.integers(5, size=(60, 3)) + 1e6, random.integers(5, size=(3, 4000)) + 1e6
    expected = cdist(centres, p.T, "sqeuclidean")
    assert_array_equal(Distances(centres).squared(p), expected)
    assert_array_equal(Distances(centres).nearest(p), expected.argmin(axis=0))


def test_normprod_of_vanishing_columns():
    p = np.array([[0, 1], [0, 3]]) * 5e-324
    assert_allclose(weighting.normprod([[0.1, 0.2]], p), [[0, 0.175]], rtol=1e-15)


@pytest.mark.parametrize(
    ("function", "combine"), [(weighting.netsum, np.add), (weighting.netprod, np.multiply)]
)
def test_net_input_forms(function, combine):
    z, other, b = np.arange(4.0).reshape(2, 2), np.full((2, 2), 3.0), np.array([[5.0], [7.0]])
    expected = combine(combine(z, other), b)
    assert_array_equal(function([z, other, b]), expected)
    assert_array_equal(function(Cell([z, other, b.ravel()], (3, 1))), expected)
    assert_array_equal(function(z, other, b), expected)
    assert not np.shares_memory(function([z]), z)
    with pytest.raises(ValueError, match="same size, but they are 2x2, 3x1"):
        function([z, np.ones((3, 1))])


@pytest.mark.parametrize("function", [weighting.netsum, weighting.netprod])
def test_a_row_is_not_taken_for_a_bias(function):
    with pytest.raises(ValueError, match="same size, but they are 2x2, 1x2"):
        function([np.ones((2, 2)), np.ones((1, 2))])


def test_a_large_radial_network_runs_in_blocks():
    radial = Layer(3000, TRANSFERS["radbas"], (Link(from_input(1), function=DIST),), True, NETPROD)
    mean = Layer(1, TRANSFERS["purelin"], (Link(from_layer(1), function=NORMPROD),), False)
    topology, random = Topology([3], [radial, mean]), np.random.default_rng(0)
    weights, x = random.random(topology.weight_count), random.random((3, 3000))
    tracemalloc.start()
    y, _ = simulate(topology, weights, Feed(x, np.asarray, 1, 3000), np.asarray)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 3000 * 8 / 8
    bias, centres, targets = (topology.part(weights, *place) for place in topology.places())
    bumps = np.exp(-((bias * cdist(centres, x[:, ::29].T)) ** 2))
    assert_allclose(y[:, ::29], targets @ bumps / bumps.sum(axis=0), rtol=1e-12)
