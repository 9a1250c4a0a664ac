"""The diagram of a network. All positions are in inches, with the layers along y = 0."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.engine.topology import Layer, Link, Source
from nnclone.functions.transfer import Transfer
from nnclone.network.network import Network, state_of
from nnclone.network.parts import LayerTraits
from nnclone.network.ports import Port
from nnclone.network.state import State
from nnclone.network.summary import delays_text, grid_text
from nnclone.plots.style import BLUE, GREY, literal, new_figure
from nnclone.plots.wires import Point, Terminal, Wire, WireRouter

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LAYER_WIDTH, _GRID_WIDTH, _END_WIDTH = 1.9, 0.75, 0.5
_ENTRY = 0.18  # from a layer's left edge to the first box in a row
_END_SPACING = 1.17  # from one input or output to the next
_END_MARGIN = 0.7  # beside them, for the names of their processing functions
_LAYER_COLOUR, _PART_COLOUR, _END_COLOUR, _DELAY_COLOUR = "#dbe9f8", "#ffffff", "#c9e9cc", "#fdf0c8"


def view(net: Network) -> Figure:
    """Draw a network from left to right: its inputs, a box for each layer, and its outputs.

    Sizes stand below the boxes. They are 0 until the network is configured or trained. Delays
    stand before their weights. A loop passes below the layers, and an open loop is dashed.

    Parameters
    ----------
    net : Network

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> view(feedforwardnet([8, 4])).savefig('network.png')
    >>> view(narxnet([1, 2], [1, 2], 10, 'closed')).savefig('closed.png')
    """
    state = state_of(net)
    topology = state.topology
    layers = [
        _LayerBox(number, layer, state.layer_traits[number - 1])
        for number, layer in enumerate(topology.layers, start=1)
    ]
    inputs = _end_terminals(0, len(state.inputs))
    # The first output comes from the farthest layer, over the top.
    outputs = _end_terminals(len(layers) + 1, len(state.outputs))

    def start_of(source: Source) -> Terminal:
        return inputs[source.number - 1] if source.is_input else Terminal(source.number, 0.0)

    into_layers = {
        Wire(start_of(link.source), Terminal(box.number, height)): box.entry(link)
        for box in layers
        for link, height in zip(box.links, box.heights, strict=False)
    }
    to_outputs = [
        Wire(Terminal(n, 0.0), end) for n, end in zip(topology.outputs, outputs, strict=True)
    ]
    half = max([0.3, *(box.half for box in layers), *(end.height for end in inputs + outputs)])
    widths = [_END_WIDTH * bool(inputs), *(box.width for box in layers), _END_WIDTH]
    wiring = WireRouter(widths, [*into_layers, *to_outputs], -half - 0.25, half + 0.3)

    open_loops = [
        (inputs[port.role.feedback_input - 1], end)
        for port, end in zip(state.outputs, outputs, strict=True)
        if port.role.feedback_input
    ]
    lowest = min([wiring.bottom, *(end.height - 0.7 for end in inputs + outputs)])
    margin = _END_MARGIN + 0.1 * len(open_loops)
    figure, axes = _canvas(
        (-margin * bool(inputs), wiring.rights[-1] + margin),
        (lowest - 0.25 * len(open_loops) - 0.12, wiring.top + 0.2),
    )
    for box in layers:
        box.draw(axes, wiring.lefts[box.number])
    for wire, entry in into_layers.items():
        *corners, (x, y) = wiring.corners(wire)
        _arrow(axes, [*corners, (x + entry, y)])
    for wire in to_outputs:
        _arrow(axes, wiring.corners(wire))
    _draw_ends(axes, state, inputs, outputs, wiring.lefts[-1])
    for count, (into, out_of) in enumerate(open_loops, start=1):
        reach, lane = _END_MARGIN - 0.1 + 0.1 * count, lowest - 0.25 * count
        _draw_open_loop(axes, (wiring.rights[-1], out_of.height), (0, into.height), reach, lane)
    return figure


def _canvas(x: tuple[float, float], y: tuple[float, float]) -> tuple[Figure, Axes]:
    figure = new_figure("view", (x[1] - x[0] + 0.16, y[1] - y[0] + 0.16))
    axes = figure.add_subplot(xlim=x, ylim=y, aspect="equal")
    axes.set_axis_off()
    return figure, axes


def _heights(count: int, spacing: float) -> list[float]:
    """Return heights from the top down, centred on 0."""
    return [((count - 1) / 2 - position) * spacing for position in range(count)]


def _end_terminals(column: int, count: int) -> list[Terminal]:
    return [Terminal(column, height) for height in _heights(count, _END_SPACING)]


def _draw_ends(
    axes: Axes, state: State, inputs: list[Terminal], outputs: list[Terminal], output_left: float
) -> None:
    """Draw the inputs and outputs, with their sizes and the processing built into them."""
    topology = state.topology
    in_time = bool(topology.input_delay or topology.layer_delay)
    for kind, ports, numbers, ends, left, outward in (
        ("Input", state.inputs, range(1, len(inputs) + 1), inputs, 0.0, -0.2),
        ("Output", state.outputs, topology.outputs, outputs, output_left, 0.2),
    ):
        centre = left + _END_WIDTH / 2
        for port, number, (_, y) in zip(ports, numbers, ends, strict=True):
            usual = kind if len(ports) == 1 else f"{kind} {number}"
            _box(axes, centre, y, _END_WIDTH, 0.4, _END_COLOUR, str(port.size))
            _write(axes, centre, y + 0.33, _end_name(port, usual, in_time), weight="bold")
            steps = "\n".join(step.processing.name for step in port.steps)
            _write(axes, centre + outward, y - 0.26, steps, va="top", fontsize=7)


def _end_name(port: Port, usual: str, in_time: bool) -> str:
    name, ahead = port.role.name or usual, port.role.feedback_delay
    if ahead:
        return f"{name}(t{ahead:+})"
    return f"{name}(t)" if in_time and port.role.name else name


def _draw_open_loop(axes: Axes, start: Point, end: Point, reach: float, lane: float) -> None:
    right, left = start[0] + reach - 0.05, end[0] - reach + 0.05
    corners = [start, (right, start[1]), (right, lane), (left, lane), (left, end[1])]
    axes.plot(*zip(*corners, strict=True), color=GREY, linewidth=0.9, linestyle="--")
    _arrow(axes, [corners[-1], end], GREY)
    text = "open loop: you give the measured values"
    _write(axes, (left + right) / 2, lane + 0.11, text, fontsize=8, color=GREY)


class _LayerBox:
    """A layer: a row for each weight and the bias, its net input, its transfer function."""

    def __init__(self, number: int, layer: Layer, traits: LayerTraits) -> None:
        self.number, self.layer, self.traits = number, layer, traits
        # Wires from earlier columns come from above. Loops come from below, the longest first.
        loops = [l for l in layer.links if l.source.is_layer and l.source.number >= number]
        self.links = [link for link in layer.links if link not in loops] + loops[::-1]
        spacing = 0.4 if all(link.function.is_product for link in self.links) else 0.52
        rows = len(self.links) + layer.has_bias
        self.heights = _heights(rows, spacing)
        self.half = max(rows, 2) * spacing / 2 + 0.12
        delays = [line for link in self.links for line in _delays(link).splitlines()]
        self.delay_width = 0.18 + 0.07 * max(map(len, delays)) if delays else 0.0
        self.delay_room = self.delay_width + 0.18 * bool(delays)
        self.grid = grid_text(traits, layer.size)
        self.width = self.delay_room + _LAYER_WIDTH + _GRID_WIDTH * bool(self.grid)

    def entry(self, link: Link) -> float:
        """Return how far inside the box a link's wire ends: at its delays, or at its weight."""
        return _ENTRY if _delays(link) else _ENTRY + self.delay_room

    def draw(self, axes: Axes, left: float) -> None:
        from matplotlib.patches import Circle

        layer, centre, inner = self.layer, left + self.width / 2, left + self.delay_room
        adder, transfer = inner + 0.88, inner + 1.48
        _box(axes, centre, 0, self.width, 2 * self.half, _LAYER_COLOUR, zorder=0)
        name = (
            f"Layer {self.number}" if self.traits.name == LayerTraits().name else self.traits.name
        )
        _write(axes, centre, self.half + 0.13, name, weight="bold")
        _write(axes, centre, -self.half - 0.15, str(layer.size))
        parts = ["W"] * len(self.links) + ["b"] * layer.has_bias
        for part, height in zip(parts, self.heights, strict=True):
            _box(axes, inner + 0.34, height, 0.32, 0.3, _PART_COLOUR, part)
            rim = 0.13 / np.hypot(0.38, height)  # where the arrow meets the circle
            _arrow(axes, [(inner + 0.5, height), (adder - 0.38 * rim, height * rim)])
        for link, height in zip(self.links, self.heights, strict=False):
            self._draw_link(axes, link, left + _ENTRY, height)
        axes.add_patch(Circle((adder, 0), 0.13, facecolor=_PART_COLOUR, edgecolor="black", lw=0.8))
        _write(axes, adder, 0, "+" if layer.net_input.is_sum else "×", fontsize=11)
        _arrow(axes, [(adder + 0.13, 0), (transfer - 0.26, 0)])
        _draw_transfer(axes, transfer, layer.transfer)
        axes.plot([transfer + 0.26, left + self.width], [0, 0], "k", linewidth=0.9, zorder=1)
        if self.grid:
            self._draw_grid(axes, transfer + _GRID_WIDTH)

    def _draw_link(self, axes: Axes, link: Link, left: float, height: float) -> None:
        weight_left = left + self.delay_room
        if delays := _delays(link):
            _arrow(axes, [(left + self.delay_width, height), (weight_left, height)])
            middle = left + self.delay_width / 2
            _box(axes, middle, height, self.delay_width, 0.3, _DELAY_COLOUR, zorder=2)
            _write(axes, middle, height, delays, fontsize=8)
        if not link.function.is_product:
            _write(axes, weight_left + 0.16, height - 0.23, link.function.name, fontsize=7)

    def _draw_grid(self, axes: Axes, centre: float) -> None:
        """Draw a map's neurons as dots, seen along any third side."""
        _box(axes, centre, 0, 0.52, 0.52, _PART_COLOUR, zorder=2)
        _write(axes, centre, -0.31, self.grid.replace(" ", "\n"), fontsize=7, va="top")
        positions = self.traits.positions(self.layer.size)
        if positions.size:
            flat = np.vstack([positions, np.zeros(self.layer.size)])[:2]
            span = np.ptp(flat, axis=1)
            step = 0.44 / (span.max() + 1)
            x, y = (flat - (flat.min(axis=1) + span / 2)[:, None]) * step
            axes.scatter(centre + x, y, (50 * min(step, 0.1)) ** 2, BLUE, linewidths=0, zorder=3)


def _delays(link: Link) -> str:
    if link.delays == (0,):
        return ""
    text = delays_text(link.delays)
    return textwrap.fill(text, max(12, len(text) // 2 + 4))


def _draw_transfer(axes: Axes, centre: float, transfer: Transfer) -> None:
    """Draw a small graph of the transfer function, with its name below."""
    _box(axes, centre, 0, 0.52, 0.52, _PART_COLOUR)
    n = np.linspace(-3, 3, 121)
    # Against a second neuron at 0, softmax and compet have a curve to show too.
    a = np.empty((2, len(n)))
    with np.errstate(all="ignore"):
        transfer.forward(np.array([n, np.zeros_like(n)]), a)
    curve = a[0]
    if not np.isfinite(curve).all():  # a pole would flatten all else
        curve = np.where(np.abs(curve) <= 3, curve, np.nan)
    curve = curve / (np.abs(np.nan_to_num(curve)).max() or 1)
    axes.plot([centre - 0.21, centre + 0.21], [0, 0], color="0.7", linewidth=0.6)
    axes.plot(centre + 0.07 * n, 0.19 * curve, color=BLUE, linewidth=1.4)
    _write(axes, centre, -0.37, transfer.name, fontsize=8)


def _arrow(axes: Axes, corners: Sequence[Point], colour: str = "black") -> None:
    from matplotlib.patches import FancyArrowPatch
    from matplotlib.path import Path

    style: dict[str, Any] = {"color": colour, "linewidth": 0.9, "mutation_scale": 7}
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
