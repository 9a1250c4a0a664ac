"""The diagram of a network. All positions are in inches, with the signal running along y = 0."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Array
from nnclone.functions.transfer import TRANSFERS
from nnclone.network.network import Network, UnsupportedNetwork
from nnclone.plots.style import BLUE, literal, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LAYER_WIDTH, _GAP, _END_WIDTH = 1.9, 0.45, 0.5
_ROW = 0.4  # from one W or b box to the next
_LANE = 0.14  # from one connection that skips layers to the next
_LAYER_COLOUR, _PART_COLOUR, _END_COLOUR = "#dbe9f8", "#ffffff", "#c9e9cc"


def check_network(function: str, net: Network) -> None:
    """Refuse a first argument that is not a network. One that we cannot run says why on use."""
    if not isinstance(net, Network | UnsupportedNetwork):
        raise TypeError(f"{function} takes a network first, got a {type(net).__name__}.")


def view(net: Network) -> Figure:
    """Draw a network from left to right: its input, a box for each layer, and its output.

    Sizes stand below the boxes. They are 0 until the network is configured or trained.

    Parameters
    ----------
    net : Network

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> view(feedforwardnet([8, 4])).savefig('network.png')
    """
    check_network("view", net)
    # The sources of each layer, nearest last. Source 0 is the input and source i is layer i.
    connected = np.hstack([net.inputConnect, net.layerConnect])
    sources = [np.flatnonzero(row).tolist() for row in connected]
    biases = np.ravel(net.biasConnect)
    half = max(2, *(len(s) + bias for s, bias in zip(sources, biases, strict=True))) * _ROW / 2
    half += 0.12
    skipping = sorted({s for i, group in enumerate(sources) for s in group if s != i})
    lanes = {source: half + 0.3 + _LANE * k for k, source in enumerate(reversed(skipping), 1)}
    right = _left_edge(net.numLayers + 1) + _END_WIDTH
    figure, axes = _canvas(
        (-0.55, right + 0.55), (-half - 0.4, max([half + 0.3, *lanes.values()]) + 0.15)
    )
    _draw_end(axes, 0, "Input", net.input)
    for number, group in enumerate(sources, 1):
        heights = _draw_layer(axes, net, number, len(group), bool(biases[number - 1]), half)
        for source, height in zip(group, heights, strict=False):
            _arrow(axes, _route(source, number, height, lanes))
    _arrow(axes, [(_right_edge(net.numLayers), 0), (right - _END_WIDTH, 0)])
    _draw_end(axes, right - _END_WIDTH, "Output", net.output)
    return figure


def _canvas(x: tuple[float, float], y: tuple[float, float]) -> tuple[Figure, Axes]:
    figure = new_figure("view", (x[1] - x[0] + 0.16, y[1] - y[0] + 0.16))
    axes = figure.add_subplot(xlim=x, ylim=y, aspect="equal")
    axes.set_axis_off()
    return figure, axes


def _left_edge(layer: int) -> float:
    return _END_WIDTH + _GAP + (layer - 1) * (_LAYER_WIDTH + _GAP)


def _right_edge(source: int) -> float:
    return _left_edge(source + 1) - _GAP


def _draw_end(axes: Axes, left: float, name: str, port: Any) -> None:
    """Draw the input or the output, with its size and the processing built into it."""
    centre = left + _END_WIDTH / 2
    _box(axes, centre, 0, _END_WIDTH, 0.4, _END_COLOUR, str(port.size))
    _write(axes, centre, 0.33, name, weight="bold")
    outward = -0.15 if left == 0 else 0.15
    _write(axes, centre + outward, -0.28, "\n".join(port.processFcns), va="top", fontsize=7)


def _draw_layer(
    axes: Axes, net: Network, number: int, weights: int, bias: bool, half: float
) -> Array:
    """Draw a layer, and return the heights of its W boxes and its b box from the top down."""
    from matplotlib.patches import Circle

    layer, left = net.layers[number], _left_edge(number)
    centre, adder, transfer = left + _LAYER_WIDTH / 2, left + 0.88, left + 1.48
    _box(axes, centre, 0, _LAYER_WIDTH, 2 * half, _LAYER_COLOUR, zorder=0)
    _write(axes, centre, half + 0.13, layer.name, weight="bold")
    _write(axes, centre, -half - 0.15, str(layer.size))
    parts = ["W"] * weights + ["b"] * bias
    heights = ((len(parts) - 1) / 2 - np.arange(len(parts), dtype=float)) * _ROW
    for part, height in zip(parts, heights, strict=True):
        _box(axes, left + 0.34, height, 0.32, 0.3, _PART_COLOUR, part)
        rim = 0.13 / np.hypot(0.38, height)  # where the arrow meets the circle
        _arrow(axes, [(left + 0.5, height), (adder - 0.38 * rim, height * rim)])
    axes.add_patch(Circle((adder, 0), 0.13, facecolor=_PART_COLOUR, edgecolor="black", lw=0.8))
    _write(axes, adder, 0, "+", fontsize=11)
    _arrow(axes, [(adder + 0.13, 0), (transfer - 0.26, 0)])
    _draw_transfer(axes, transfer, layer.transferFcn)
    axes.plot([transfer + 0.26, left + _LAYER_WIDTH], [0, 0], color="black", linewidth=0.9)
    return heights


def _draw_transfer(axes: Axes, centre: float, name: str) -> None:
    """Draw a small graph of the transfer function, with its name below."""
    _box(axes, centre, 0, 0.52, 0.52, _PART_COLOUR)
    n = np.linspace(-3, 3, 121)
    # Against a second neuron at 0, softmax and compet have a curve to show too.
    a = np.empty((2, len(n)))
    TRANSFERS[name].forward(np.array([n, np.zeros_like(n)]), a)
    curve = a[0] / (np.nanmax(np.abs(a[0])) or 1)
    axes.plot([centre - 0.21, centre + 0.21], [0, 0], color="0.7", linewidth=0.6)
    axes.plot(centre + 0.07 * n, 0.19 * curve, color=BLUE, linewidth=1.4)
    _write(axes, centre, -0.37, name, fontsize=8)


def _route(
    source: int, layer: int, height: float, lanes: dict[int, float]
) -> list[tuple[float, float]]:
    """Return the corners of a connection. One that skips layers passes above them."""
    start, end = _right_edge(source), _left_edge(layer)
    corners = [(start, 0.0), (start + 0.1, 0.0)]
    turn = start + 0.1
    if source != layer - 1:
        # The higher a lane, the later it comes down, so that the lanes do not cross.
        turn = end - 0.04 - (_GAP - 0.14) * source / (layer - 1)
        corners += [(start + 0.1, lanes[source]), (turn, lanes[source])]
    return [*corners, (turn, height), (end + 0.18, height)]


def _arrow(axes: Axes, corners: Sequence[tuple[float, float]]) -> None:
    from matplotlib.patches import FancyArrowPatch
    from matplotlib.path import Path

    style: dict[str, Any] = {"color": "black", "linewidth": 0.9, "mutation_scale": 7}
    axes.add_patch(FancyArrowPatch(path=Path(corners), arrowstyle="-|>", **style))


def _box(
    axes: Axes,
    x: float,
    y: float,
    width: float,
    height: float,
    colour: str,
    text: str = "",
    zorder: int = 1,
) -> None:
    from matplotlib.patches import Rectangle

    corner = (x - width / 2, y - height / 2)
    axes.add_patch(Rectangle(corner, width, height, fc=colour, ec="0.2", lw=0.8, zorder=zorder))
    _write(axes, x, y, text)


def _write(axes: Axes, x: float, y: float, text: str, **style: Any) -> None:
    if text:
        style = {"ha": "center", "va": "center", "fontsize": 10, **literal(text), **style}
        axes.text(x, y, text, **style)
