"""Where axes lie in a figure, and where their limits and ticks fall. This imports matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

Rectangle = tuple[float, float, float, float]  # left, bottom, right, top, as shares of the figure
_LINE = 14  # points that a line of text needs
_COLOUR_BAR = 50


class RoundTicks(MaxNLocator):
    """Ticks in steps of 1, 2 or 5, and limits that end on a tick, as MATLAB chooses them."""

    def __init__(self) -> None:
        super().__init__("auto", steps=[1, 2, 5, 10])

    def tick_values(self, vmin: float, vmax: float) -> Any:
        axis: Any = self.axis
        most = 5 if axis.axes.name == "3d" else 10
        self.set_params(nbins=int(np.clip(1.2 * axis.get_tick_space(), 2, most)))
        return super().tick_values(vmin, vmax)

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        if not np.isfinite([v0, v1]).all():
            return 0.0, 1.0
        return (v0 - 1, v1 + 1) if v0 == v1 else super().nonsingular(v0, v1)

    def view_limits(self, dmin: float, dmax: float) -> tuple[float, float]:
        ticks = self.tick_values(dmin, dmax)
        slack = 1e-9 * (dmax - dmin)
        below, above = ticks[ticks <= dmin + slack], ticks[ticks >= dmax - slack]
        return (below.max() if below.size else dmin), (above.min() if above.size else dmax)


def grid_cell(rows: int, columns: int, tiles: Sequence[int]) -> Rectangle:
    """Return the part of a figure that some tiles cover. They count from 1, row by row."""
    row, column = np.divmod(np.array(tiles) - 1, columns)
    left, right = column.min() / columns, (column.max() + 1) / columns
    return left, 1 - (row.max() + 1) / rows, right, 1 - row.min() / rows


def overlap(first: Rectangle, second: Rectangle) -> bool:
    width = min(first[2], second[2]) - max(first[0], second[0])
    height = min(first[3], second[3]) - max(first[1], second[1])
    return min(width, height) > 1e-6


def place_in_cell(cell: Rectangle, axes: Any, renderer: Any, *, is_twinned: bool = False) -> Bbox:
    """Return where axes lie in their cell, so that their labels, legend and colour bar fit too."""
    figure = axes.get_figure()
    points = np.tile(72 * figure.get_size_inches(), 2)
    title, xlabel, ylabel = (
        _LINE * (text.count("\n") + bool(text))
        for text in (axes.get_title(), axes.get_xlabel(), axes.get_ylabel())
    )
    right = 14 + _COLOUR_BAR * bool(axes.child_axes) + 40 * is_twinned
    margins = np.array([40 + ylabel, 22 + xlabel, right, 10 + title], float)
    legend = axes.get_legend()
    if legend is not None and legend.get_gid() and renderer is not None:  # its side, if outside
        side = int(legend.get_gid())
        margins[side] += 8 + legend.get_window_extent(renderer).size[side % 2] * 72 / figure.dpi
    below_title = 1 - 1.8 * _LINE * len(figure.get_suptitle().splitlines()) / points[1]
    outer = np.array(cell) * [1, below_title, 1, below_title]
    size = np.tile(outer[2:] - outer[:2], 2)
    shares = np.clip(margins / points, size * [0.11, 0.1, 0.07, 0.07], size * 0.42)
    return Bbox.from_extents(*(outer + shares * [1, 1, -1, -1]))
