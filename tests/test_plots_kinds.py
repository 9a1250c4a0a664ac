"""The plots of perceptrons and maps, in Python and in a script."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnclone import configure, feedforwardnet, iris_dataset
from nnclone.matlab import graphics
from nnclone.matlab.graphics.figures import fresh_desktop
from nnclone.matlab.toolbox import vectors as script
from nnclone.plots.maps import (
    plotsomhits,
    plotsomnc,
    plotsomnd,
    plotsomplanes,
    plotsompos,
    plotsomtop,
)
from nnclone.plots.vectors import plotpc, plotpv, plotsom
from nnclone.toolbox.maps import competlayer, selforgmap

X, _ = iris_dataset()
P, T = np.array([[0.0, 0, 1, 1], [0, 1, 0, 1]]), np.array([[0.0, 0, 0, 1]])


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def small_map(topology="hextop", sides=(3, 2)):
    net = configure(selforgmap(list(sides), 100, 3, topology), X)
    net.IW[1, 1] = X[:, :: 150 // np.prod(sides)].T[: np.prod(sides)]
    return net


def pieces(line):
    """Return a line's separate pieces as a set of pairs of points."""
    points = np.reshape(line.get_xydata(), (-1, 3, 2))[:, :2].round(9)
    return {frozenset(map(tuple, piece)) for piece in points.tolist()}


def links(points, pairs):
    return {frozenset(tuple(points[k].round(9).tolist()) for k in pair) for pair in pairs}


SQUARE_PAIRS = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]
HEXAGONAL_PAIRS = [*SQUARE_PAIRS, (1, 3), (2, 4)]
GRIDS = pytest.mark.parametrize(
    ("topology", "pairs"), [("gridtop", SQUARE_PAIRS), ("hextop", HEXAGONAL_PAIRS)]
)


def area(path):
    x, y = path.vertices.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize("targets", [T, 2 * T - 1])
def test_plotpv_marks_the_classes(targets):
    [axes] = plotpv(P, targets, [-1, 2, -3, 4]).axes
    shown = {line.get_marker(): line.get_xydata().T.tolist() for line in axes.lines}
    assert shown == {"o": P[:, :3].tolist(), "+": [[1], [1]]}
    assert (axes.get_title(), axes.get_ylabel()) == ("Vectors to be Classified", "P(2)")
    assert axes.axis() == (-1, 2, -3, 4)
    assert len({line.get_marker() for line in plotpv(P, P).axes[0].lines}) == 4


def test_plotpc_spans_the_axes_and_replaces_its_old_lines():
    [axes] = plotpv(P, T, [-1, 2, -1, 2]).axes
    old = plotpc([[1, 1]], [-0.5])
    lines = plotpc([[1, 1], [1, 0], [0, 2], [1, -1], [0, 0], [1, 1]], [-1.5, -1, -1, 0, 1, 9], old)
    ends = [sorted(line.get_xydata().tolist()) for line in lines]
    assert ends[:4] == [
        [[-0.5, 2], [2, -0.5]],
        [[1, -1], [1, 2]],
        [[-1, 0.5], [2, 0.5]],
        [[-1, -1], [2, 2]],
    ]
    assert np.isnan(ends[4:]).all()
    assert list(axes.lines[2:]) == lines
    assert axes.axis() == (-1, 2, -1, 2)


def test_one_and_three_inputs():
    plotpv([1, 2, 3], [0, 0, 1])
    assert_array_equal(plotpc(2, -5)[0].get_xdata(), [2.5, 2.5])
    figure = plotpv(X[1:], X[0] > 6)
    points = np.array(plotpc([0.1, 1, 0.5], -3)[0].get_data_3d())
    points = points[:, ~np.isnan(points).any(axis=0)]
    assert points.shape[1] > 20
    assert_allclose([0.1, 1, 0.5] @ points, 3)
    figure.savefig(io.BytesIO(), dpi=30)


def test_a_script_shares_its_axes():
    with fresh_desktop(windows=False):
        graphics.subplot(1, 2, 2)
        graphics.plot(np.array([[5.0, 6]]))
        script.plotpv(P, T)
        handle = script.plotpc(np.ones((1, 2)), -1.5)
        handle = script.plotpc(np.ones((1, 2)), -0.5, handle)
        graphics.set(handle, "LineStyle", "--")
        graphics.hold("on")
        graphics.plot(np.array([[0.5]]), np.array([[0.5]]), "rx")
        script.plotpv(np.array([[9.0], [9]]), 1.0)
        [axes] = plt.gcf().axes
        assert [line.get_marker() for line in axes.lines] == ["o", "+", "none", "x", "+"]
        assert axes.lines[2].get_linestyle() == "--"
        assert_allclose(axes.lines[2].get_xydata().sum(axis=1), 0.5)
        assert axes.get_xlim() == (-0.25, 9.5)
        graphics.hold("off")
        script.plotsom(X[:3, :4].T, np.ones((4, 4)))
        [axes] = plt.gcf().axes
        assert (axes.name, axes.get_title(), len(axes.lines)) == ("3d", "Weight Vectors", 2)
        plt.savefig(io.BytesIO(), dpi=30)


@GRIDS
def test_neighbours_are_linked(topology, pairs):
    net = small_map(topology)
    positions, weights = net.layers[1].positions, net.IW[1, 1][:, :2]
    assert pieces(plotsom(positions).axes[0].lines[0]) == links(positions.T, pairs)
    assert pieces(plotsomnc(net).axes[0].lines[0]) == links(positions.T, pairs)
    assert pieces(plotsom(weights, net.layers[1].distances).axes[0].lines[0]) == links(
        weights, pairs
    )
    samples, lines, neurons = plotsompos(net, X).axes[0].lines
    assert pieces(lines) == links(weights, pairs)
    assert_array_equal(samples.get_xydata(), X[:2].T)
    assert_array_equal(neurons.get_xydata(), weights)


@GRIDS
def test_plotsomnd_shades_each_pair_by_its_distance(topology, pairs):
    net = small_map(topology)
    centres, weights = net.layers[1].positions.T, net.IW[1, 1]
    shapes = plotsomnd(net).axes[0].collections[0]
    for path, shade, (i, j) in zip(
        shapes.get_paths(), shapes.get_array(), sorted(pairs), strict=True
    ):
        assert path.contains_point((centres[i] + centres[j]) / 2)
        assert shade == pytest.approx(np.linalg.norm(weights[i] - weights[j]))


@pytest.mark.parametrize(("topology", "cell_area"), [("gridtop", 1), ("hextop", 3**0.5 / 2)])
def test_cells_tile_the_grid_and_hits_have_their_share_of_the_area(topology, cell_area):
    net = small_map(topology)
    cells = plotsomtop(net).axes[0].collections[0].get_paths()
    assert_allclose([area(cell) for cell in cells], cell_area)
    assert_allclose(
        [cell.vertices[:-1].mean(axis=0) for cell in cells], net.layers[1].positions.T, atol=1e-12
    )
    nearest = np.linalg.norm(net.IW[1, 1][:, :, None] - X, axis=1).argmin(axis=0)
    hits = np.bincount(nearest, minlength=6)
    with_gap = np.hstack([X, np.full((4, 1), np.nan)])
    _, patches, numbers = plotsomhits(net, with_gap).axes[0].collections
    assert_allclose([area(path) for path in patches.get_paths()], cell_area * hits / hits.max())
    for cell, number in zip(cells, numbers.get_paths(), strict=True):
        assert cell.contains_points(number.get_extents().corners()).all()


def test_plotsomplanes_has_a_panel_for_each_input():
    net = small_map()
    panels = [axes for axes in plotsomplanes(net).axes if axes.get_title()]
    assert [axes.get_title() for axes in panels] == [f"Weights from Input {i}" for i in range(1, 5)]
    assert_array_equal([axes.collections[0].get_array() for axes in panels], net.IW[1, 1].T)


@pytest.mark.parametrize("sides", [(24, 24), (5,), (1,)])
def test_any_map_is_a_few_artists(sides):
    net = configure(selforgmap(list(sides)), X)
    for figure in (plotsomnd(net), plotsomnc(net), plotsomhits(net, X), plotsompos(net)):
        assert len(figure.axes[0].get_children()) < 20
        figure.savefig(io.BytesIO(), dpi=30)


def test_plotsompos_takes_a_competitive_layer():
    _, lines, neurons = plotsompos(configure(competlayer(3), X), X).axes[0].lines
    assert (len(lines.get_xdata()), len(neurons.get_xdata())) == (0, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plotpv(X, X[0] > 6), "at most 3 rows"),
        (lambda: plotpv(P, [1, 2, 3, 3]), "targets of 0 and 1"),
        (lambda: plotpv(P, T, [1, 0, 0, 1]), "limits must be"),
        (lambda: plotsom(P, np.ones((4, 4))), "D must be 2x2"),
        (lambda: plotsomtop(feedforwardnet()), "needs a map"),
        (lambda: plotsomnd(small_map("randtop")), "has randtop"),
        (lambda: plotsomnc(selforgmap([2, 2, 2])), "one or two dimensions"),
        (lambda: plotsomhits(selforgmap([2, 2]), X), "not configured"),
        (lambda: plotsomhits(small_map(), X.T), "transpose"),
    ],
)
def test_mistakes_are_explained_before_a_figure_opens(call, message):
    with pytest.raises(ValueError, match=message):
        call()
    assert not plt.get_fignums()
