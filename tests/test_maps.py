"""Grids, starting weights, and the saving of networks that learn by rules."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn
from nnclone import (
    boxdist,
    competlayer,
    gridtop,
    hextop,
    linearlayer,
    linkdist,
    lvqnet,
    newc,
    newlin,
    newlvq,
    newp,
    newsom,
    perceptron,
    randtop,
    selforgmap,
    tritop,
)

X, T = nn.iris_dataset()


@pytest.mark.parametrize(
    "grid, sides, neighbours",
    [
        (gridtop, [5], 2),
        (gridtop, [5, 4], 4),
        (gridtop, [3, 3, 3], 6),
        (hextop, [5, 4], 6),
        (hextop, [5, 5, 5], 12),
        (tritop, [5, 4], 3),
    ],
)
def test_an_inner_neuron_has_its_neighbours_at_distance_one(grid, sides, neighbours):
    positions = grid(sides)
    assert_array_equal(positions, grid(*sides))
    apart = np.linalg.norm(positions[:, :, None] - positions[:, None], axis=0)
    assert np.sort(apart)[:, 1] == pytest.approx(1)
    assert np.isclose(apart, 1).sum(axis=0).max() == neighbours


def test_distances_on_a_square_grid():
    positions = gridtop(4, 3)
    offsets = abs(positions[:, :, None] - positions[:, None])
    assert_array_equal(linkdist(positions), offsets.sum(axis=0))
    assert_array_equal(boxdist(positions), offsets.max(axis=0))
    assert_array_equal(boxdist(positions.T[:2], positions), offsets.max(axis=0)[:2])
    assert linkdist([[0, 1, 5]])[0].tolist() == [0, 1, 3]


def test_a_random_grid_is_drawn_once_and_keeps_its_links():
    layer = selforgmap([4, 3], topologyFcn=randtop).layers[1]
    assert_array_equal(layer.positions, layer.positions)
    assert np.all(layer.distances <= linkdist(hextop(4, 3)))
    assert not np.array_equal(layer.positions, randtop(4, 3))
    layer.size = 5
    assert_array_equal(layer.positions, layer.positions)


def test_the_grid_follows_the_layers_properties():
    net = newsom(X, [2, 2])
    layer = net.layers[1]
    layer.dimensions, layer.topologyFcn, layer.distanceFcn = [3, 2], "gridtop", boxdist
    assert (layer.size, net.output.size, list(layer.dimensions)) == (6, 6, [3, 2])
    assert_array_equal(layer.distances, boxdist(gridtop(3, 2)))
    expected = nn.configure(selforgmap([3, 2], 100, 3, "gridtop"), X)
    assert_array_equal(nn.init(net).IW[1, 1], expected.IW[1, 1])
    layer.size = 4
    assert (layer.dimensions, layer.positions.tolist()) == (4, [[0, 1, 2, 3]])
    assert nn.fitnet().layers[1].distances.shape == (0, 0)
    with pytest.raises(ValueError, match="read-only"):
        layer.positions[0, 0] = 1


@pytest.mark.parametrize(
    "net",
    [
        selforgmap([3, 2], 50, 3, "gridtop"),
        selforgmap([3, 2], "topologyFcn", "gridtop", "coverSteps", 50),
        selforgmap("dimensions", [3, 2], "coversteps", 50, "topologyFcn", gridtop),
        selforgmap([3, 2], "coverSteps", 50, topologyFcn="gridtop"),
        newsom(X, [3, 2], "gridtop", [], 50),
    ],
)
def test_call_forms_of_a_map(net):
    layer, parameters = net.layers[1], net.inputWeights[1, 1].learnParam
    assert (layer.size, layer.topologyFcn, layer.distanceFcn) == (6, "gridtop", "linkdist")
    assert dict(parameters) == {"init_neighborhood": 3, "steps": 50}


def test_the_longer_side_of_a_map_follows_the_first_axis():
    x = np.array([[-4, 4, 0, 0], [0, 0, -1, 1]])
    w = newsom(x, [2, 3], "gridtop").IW[1, 1]
    assert_allclose(np.ptp(w, axis=0), 5 * x.std(axis=1))
    assert [len(set(column.round(9))) for column in w.T] == [3, 2]


def test_a_map_of_very_many_samples_starts_at_their_mean():
    x = nn.rand(2, 10_001)
    assert_allclose(newsom(x, [2, 2]).IW[1, 1], np.full((4, 2), x.mean(axis=1)))


@pytest.mark.parametrize("function, axis", [("randnr", 1), ("randnc", 0)])
def test_normalised_random_weights(function, axis):
    net = newp(X, T)
    net.inputWeights[1, 1].initFcn = function
    drawn = 2 * np.random.RandomState(5489).random_sample((4, 3)).T - 1
    assert_allclose(nn.init(net).IW[1, 1], drawn / np.linalg.norm(drawn, axis=axis, keepdims=True))


def test_lvq_shares_out_its_neurons_as_the_samples_are():
    net = nn.configure(lvqnet(10), X[:, :80], T[:, :80])
    assert net.LW[2, 1].sum(axis=1).tolist() == [6, 4, 0]
    assert newlvq(X, 10, [0.1] * 10).LW[2, 1].tolist() == np.eye(10).tolist()


@pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
@pytest.mark.parametrize(
    "build, t",
    [
        (perceptron, T),
        (lambda: newp(nn.minmax(X), 3, "hardlims", "learnpn"), 2 * T - 1),
        (lambda: linearlayer([0, 2], 1e-4), T),
        (lambda: newlin(X, T, 0, 1e-4), T),
        (lambda: selforgmap([3, 2], 7, 2, "randtop", "mandist"), None),
        (lambda: newsom(X, [2, 3]), None),
        (lambda: newsom(X, [2, 3], "tritop", "dist", 0.5, 99), None),
        (lambda: competlayer(3, 0.1, 0.02), None),
        (lambda: newc(X, 3), None),
        (lambda: lvqnet(6, 0.1), T),
        (lambda: newlvq(X, 6, [0.5, 0.25, 0.25]), T),
    ],
)
def test_every_kind_is_saved_whole(build, t, tmp_path):
    def outcome(net):
        nn.rng(3)
        net, tr = nn.train(nn.init(net), X, t)
        return nn.getwb(net), net.layers[1].positions, net(X), tr.states, list(net.plotFcns)

    net = build()
    net.trainParam.epochs = 2
    trained, tr = nn.train(net, X, t)
    nn.save(tmp_path / "nets", new=net, trained=trained, tr=tr)
    saved = nn.load(tmp_path / "nets")
    assert_array_equal(saved.trained(X), trained(X))
    assert_array_equal(saved.tr.epoch, tr.epoch)
    assert_array_equal(saved.tr.trainInd, tr.trainInd)
    np.testing.assert_equal(outcome(saved.new), outcome(net))
    np.testing.assert_equal(outcome(saved.trained), outcome(trained))
    np.testing.assert_equal(outcome(pickle.loads(pickle.dumps(trained))), outcome(trained))


def test_a_map_starts_in_the_units_of_its_new_scaling():
    net = newsom(X, [3, 3])
    start = net.IW[1, 1]
    net.input.name = "flowers"
    assert_array_equal(nn.init(net).IW[1, 1], start)
    net.input.processFcns = ["mapminmax"]
    assert_allclose(nn.init(net).IW[1, 1], newsom([[-1, 1]] * 4, [3, 3]).IW[1, 1])


def test_a_map_beyond_the_memory_limit_is_refused():
    with pytest.raises(ValueError, match=r"40000 x 40000.*smaller map"):
        nn.train(selforgmap([200, 200]), X)


def test_a_maps_checkpoint_replaces_an_earlier_one(tmp_path):
    for size in (2, 3):
        net = nn.train(selforgmap(size), X, CheckpointFile=tmp_path / "map")
    assert_array_equal(nn.load(tmp_path / "map").checkpoint.net.IW[1, 1], net.IW[1, 1])
