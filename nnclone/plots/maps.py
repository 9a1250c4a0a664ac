"""The plots of a self-organising map. Each kind of shape is one collection, which draws quickly."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Array, Data, Indices, is_empty
from nnclone.engine.topology import from_input
from nnclone.errors import notice
from nnclone.functions.grids import GRID_DISTANCES
from nnclone.network.columns import columns_of
from nnclone.network.network import Network, state_of
from nnclone.network.simulation import input_series
from nnclone.network.state import State
from nnclone.plots.sketches import in_a_plane, neighbours, segments
from nnclone.plots.style import GREEN, RED, describe, panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import Collection
    from matplotlib.figure import Figure

_NEURON_COLOUR, _EDGE_COLOUR = "#666699", "#b4b4b4"
_SHADES = ("#ffff33", "#ee2200", "#000000")  # from small to large
_SIZE = (5.6, 5.0)
_MOST_PLANES = 64  # more cannot be read on one page


def _polygon(sides: int) -> Array:
    """Return the corners of the regular polygon that touches its neighbours at a distance of 1."""
    angles = (2 * np.arange(sides) + 1) * np.pi / sides
    radius = 0.5 / math.cos(math.pi / sides)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


_CELLS = {"hextop": _polygon(6), "gridtop": _polygon(4)}  # for the grids whose cells tile a plane


class _Map:
    """The grid of a network's first layer, as cells in a plane."""

    def __init__(self, function: str, net: Network) -> None:
        self.function, self.state = function, state_of(net)
        traits, layers = self.state.layer_traits, self.state.topology.layers
        grid = traits[0].topology_function if traits else ""
        if grid not in _CELLS:
            raise ValueError(
                f"{function} needs a map, such as selforgmap makes, whose topologyFcn is hextop "
                f"or gridtop. This network has {grid or 'none'}. Use plotsompos to see its weights."
            )
        self.size, self.cell = layers[0].size, _CELLS[grid]
        positions = in_a_plane(traits[0].positions(self.size))
        if np.ptp(positions[2:], axis=1).any():
            raise ValueError(f"{function} needs a map with one or two dimensions. Use plotsom.")
        self.centres = positions[:2].T

    def panel(self, title: str) -> tuple[Figure, Axes]:
        figure, [axes] = panels(self.function, size=_SIZE)
        self.frame(axes, title)
        return figure, axes

    def frame(self, axes: Axes, title: str) -> None:
        low, high = self.centres.min(axis=0) - 1, self.centres.max(axis=0) + 1
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
        describe(axes, title)

    def draw_cells(self, axes: Axes, scale: float | Array = 1.0, **look: Any) -> Collection:
        """Draw each neuron's cell, shrunk by one `scale` or by one for each."""
        corners = self.centres[:, None] + np.reshape(scale, (-1, 1, 1)) * self.cell
        return _draw_polygons(axes, corners, **look)

    def draw_links(self, axes: Axes, first: Indices, second: Indices) -> None:
        line = segments(self.centres[first].T, self.centres[second].T)
        axes.plot(*line, color=RED, linewidth=min(1.0, 10 / math.sqrt(self.size)), zorder=2)

    def draw_neurons(self, axes: Axes) -> None:
        self.draw_cells(axes, 0.35, facecolors=_NEURON_COLOUR, edgecolors="none", zorder=3)


def _draw_polygons(axes: Axes, corners: Any, **look: Any) -> Collection:
    from matplotlib.collections import PolyCollection

    look = {"edgecolors": _EDGE_COLOUR, "linewidths": 0.6, **look}
    return axes.add_collection(PolyCollection(corners, **look), autolim=False)


def _shade(axes: Axes, shapes: Collection, values: Array, label: str = "") -> None:
    """Colour shapes by their values, and add the scale."""
    from matplotlib.colors import LinearSegmentedColormap

    shapes.set(array=values, cmap=LinearSegmentedColormap.from_list("shades", _SHADES))
    scale = axes.figure.colorbar(shapes, ax=axes, shrink=0.75, label=label)
    scale.ax.tick_params(labelsize=8)


def _weights(function: str, state: State) -> Array:
    """Return the first layer's weights as (neurons, inputs)."""
    state.check_ready()
    if (1, from_input(1)) not in state.topology.places() or state.topology.input_delay:
        raise ValueError(f"{function} needs a first layer that reads input 1, without delays.")
    return state.topology.part(state.weights, 1, from_input(1))


def plotsomtop(net: Network) -> Figure:
    """Plot the grid of a self-organising map.

    Parameters
    ----------
    net : Network
        A map with one or two dimensions, on hextop or gridtop.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plotsomtop(selforgmap([4, 3])).savefig('grid.png')
    """
    grid = _Map("plotsomtop", net)
    figure, axes = grid.panel("SOM Topology")
    grid.draw_cells(axes, facecolors=_NEURON_COLOUR, edgecolors="white")
    return figure


def plotsomnc(net: Network) -> Figure:
    """Plot a map's neurons, with a line between each pair of neighbours.

    Parameters
    ----------
    net : Network
        A map with one or two dimensions, on hextop or gridtop.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plotsomnc(selforgmap([4, 3])).savefig('links.png')
    """
    grid = _Map("plotsomnc", net)
    figure, axes = grid.panel("SOM Neighbor Connections")
    grid.draw_cells(axes, facecolors="white")
    grid.draw_links(axes, *neighbours(grid.state.layer_traits[0].distances(grid.size)))
    grid.draw_neurons(axes)
    return figure


def plotsomnd(net: Network) -> Figure:
    """Plot the distances between the weights of neighbouring neurons. Dark bands divide clusters.

    Parameters
    ----------
    net : Network
        A trained map with one or two dimensions, on hextop or gridtop.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> x, _ = iris_dataset()
    >>> plotsomnd(train(selforgmap([4, 3]), x)).savefig('distances.png')
    """
    grid = _Map("plotsomnd", net)
    weights = _weights("plotsomnd", grid.state)
    first, second = neighbours(GRID_DISTANCES["dist"].between_columns(grid.centres.T))
    # Each pair gets the rhombus between its two centres and the ends of the edge that it shares.
    start, end = grid.centres[first], grid.centres[second]
    across = (end - start)[:, ::-1] * [-1, 1]  # the link, turned by a right angle
    half_edge = across * math.dist(*grid.cell[:2]) / 2
    middle = (start + end) / 2
    figure, axes = grid.panel("SOM Neighbor Weight Distances")
    shapes = _draw_polygons(axes, np.stack([start, middle + half_edge, end, middle - half_edge], 1))
    _shade(axes, shapes, np.linalg.norm(weights[first] - weights[second], axis=1), "Distance")
    grid.draw_links(axes, first, second)
    grid.draw_neurons(axes)
    return figure


def plotsomhits(net: Network, x: Data) -> Figure:
    """Plot how many samples each neuron of a map wins. The area of its patch shows that too.

    Parameters
    ----------
    net : Network
        A trained map with one or two dimensions, on hextop or gridtop.
    x : array_like, shape (R, Q)
        Samples with a missing value are not counted.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> x, _ = iris_dataset()
    >>> plotsomhits(train(selforgmap([4, 3]), x), x).savefig('hits.png')
    """
    grid = _Map("plotsomhits", net)
    grid.state.check_ready()
    if grid.state.topology.outputs != (1,):
        raise ValueError("plotsomhits needs a network whose only output is its map.")
    winners = np.atleast_2d(net(input_series(grid.state, x).matrix()))
    hits = np.count_nonzero(winners == 1, axis=1)
    figure, axes = grid.panel("Hits")
    grid.draw_cells(axes, facecolors="white")
    scales = np.sqrt(hits / max(hits.max(), 1))
    grid.draw_cells(axes, scales, facecolors="#a9b3e0", edgecolors="none")
    _draw_counts(axes, grid.centres, hits.tolist())
    return figure


def _draw_counts(axes: Axes, centres: Array, counts: list[int]) -> None:
    """Draw numbers as outlines. They then grow with their cells, and hundreds are quick."""
    from matplotlib.collections import PathCollection
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    # The longest number must fit into its cell, and must not look huge on a small map.
    digits, extent = len(str(max(counts))), np.ptp(centres, axis=0).max() + 2
    size = min(0.42, 1.25 / digits, 0.04 * extent)
    outlines = {count: TextPath((0, 0), str(count), size=size) for count in set(counts)}
    middles = {count: path.get_extents().get_points().mean(0) for count, path in outlines.items()}
    paths = [
        outlines[count].transformed(Affine2D().translate(*(centre - middles[count])))
        for centre, count in zip(centres, counts, strict=True)
    ]
    colours = ["black" if count else "0.6" for count in counts]
    axes.add_collection(PathCollection(paths, facecolors=colours, linewidths=0), autolim=False)


def plotsomplanes(net: Network) -> Figure:
    """Plot each input's weights over a map. Inputs with similar patterns are correlated.

    Parameters
    ----------
    net : Network
        A trained map with one or two dimensions, on hextop or gridtop.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> x, _ = iris_dataset()
    >>> plotsomplanes(train(selforgmap([4, 3]), x)).savefig('planes.png')
    """
    grid = _Map("plotsomplanes", net)
    planes = grid.state.inputs[0].reverse(_weights("plotsomplanes", grid.state).T)
    columns = columns_of(grid.state)
    names = columns.input_names() if columns else [f"Input {i + 1}" for i in range(len(planes))]
    if len(planes) > _MOST_PLANES:
        notice(f"plotsomplanes shows the first {_MOST_PLANES} of the {len(planes)} inputs.")
    figure, all_axes = panels("plotsomplanes", min(len(planes), _MOST_PLANES), (3.4, 2.8))
    for axes, name, plane in zip(all_axes, names, planes, strict=False):
        grid.frame(axes, f"Weights from {name}")
        axes.set(xticks=[], yticks=[])
        _shade(axes, grid.draw_cells(axes, edgecolors="face"), plane)
    return figure


def plotsompos(net: Network, x: Data = None) -> Figure:
    """Plot the first two weights of each neuron among the samples, and link the neighbours.

    Parameters
    ----------
    net : Network
        A trained map of any shape, or a competitive layer.
    x : array_like, shape (R, Q), optional

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> x, _ = iris_dataset()
    >>> plotsompos(train(selforgmap([4, 3]), x), x).savefig('positions.png')
    """
    state = state_of(net)
    weights = _weights("plotsompos", state)
    neurons = in_a_plane(state.inputs[0].reverse(weights.T)[:2])
    samples = neurons[:, :0] if is_empty(x) else in_a_plane(input_series(state, x).signals[0][:2])
    first, second = neighbours(state.layer_traits[0].distances(len(weights)))
    figure, [axes] = panels("plotsompos", size=_SIZE)
    axes.plot(*samples, ".", color=GREEN, markersize=5)
    axes.plot(*segments(neurons[:, first], neurons[:, second]), color=RED, linewidth=0.8)
    axes.plot(*neurons, "o", color=_NEURON_COLOUR, markersize=6 if len(weights) <= 100 else 3)
    describe(axes, "SOM Weight Positions", "Weight 1", "Weight 2")
    return figure
