"""Plots in the space of the inputs, to which other plots can be added."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Data, is_empty
from nnclone.plots import sketches
from nnclone.plots.sketches import Sketch, Stroke
from nnclone.plots.style import describe, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D


def plotpv(P: Data, T: Data, limits: Data = None, *, axes: Axes | None = None) -> Figure:
    """Plot a perceptron's samples: circles for the target 0, and pluses for 1.

    Parameters
    ----------
    P : array_like, shape (R, Q)
        At most 3 rows.
    T : array_like, shape (S, Q)
        At most 3 rows of 0 and 1. Each combination has a marker of its own.
    limits : [xmin, xmax, ymin, ymax], optional
    axes : matplotlib.axes.Axes, optional
        Draw into these, and not into a new figure.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plotpv([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 0, 0, 1]).savefig('samples.png')
    """
    return _draw("plotpv", sketches.classified_vectors(P, T, limits), axes)


def plotpc(
    W: Data, b: Data, h: Sequence[Line2D] | None = None, *, axes: Axes | None = None
) -> list[Line2D]:
    """Add each neuron's boundary W p + b = 0 to the current plot, and keep its limits.

    Parameters
    ----------
    W : array_like, shape (S, R)
        At most 3 columns. With 3, the boundary is a plane.
    b : array_like, shape (S, 1) or (S,)
    h : list of lines, optional
        What an earlier call returned. Those lines are removed.
    axes : matplotlib.axes.Axes, optional

    Returns
    -------
    list of matplotlib.lines.Line2D
        One for each neuron.

    Examples
    --------
    >>> figure = plotpv([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 0, 0, 1])
    >>> h = plotpc([[1, 1]], [-0.5])
    >>> h = plotpc([[2, 1]], [-2.5], h)
    >>> figure.savefig('boundary.png')
    """
    import matplotlib.pyplot as plt

    target: Any = axes or plt.gca()
    names = ("xlim", "ylim", "zlim")[: 3 if target.name == "3d" else 2]
    limits = {name: getattr(target, f"get_{name}")() for name in names}
    traces = sketches.boundaries(W, b, np.sort(list(limits.values())))
    for line in () if h is None or is_empty(h) else h:
        if line.axes is not None:
            line.remove()
    target.set(**limits)
    return [_draw_trace(target, trace) for trace in traces]


def plotsom(W: Data, D: Data = None, radius: float = 1, *, axes: Axes | None = None) -> Figure:
    """Plot a map's neurons as dots, and link the neighbours.

    ``plotsom(positions)`` shows the grid, and ``plotsom(W, D)`` the weights. Of more than three
    dimensions, the first three are shown.

    Parameters
    ----------
    W : array_like
        Alone, the positions (dimensions, S). With `D`, the weights (S, R).
    D : array_like, shape (S, S), optional
        The distances between the neurons on the grid.
    radius : float
        Neurons are linked up to this distance.
    axes : matplotlib.axes.Axes, optional
        Draw into these, and not into a new figure.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plotsom([[0, 1, 0, 1], [0, 0, 1, 1]]).savefig('grid.png')
    """
    return _draw("plotsom", sketches.linked_neurons(W, D, radius), axes)


def _draw(kind: str, sketch: Sketch, axes: Any) -> Figure:
    is_3d = len(sketch.labels) == 3
    if axes is None:
        axes = new_figure(kind, (5.6, 4.8)).add_subplot(projection="3d" if is_3d else None)
    elif is_3d != (axes.name == "3d"):
        raise ValueError(f"These data need axes with {len(sketch.labels)} dimensions.")
    for trace in sketch.traces:
        _draw_trace(axes, trace)
    describe(axes, sketch.title, *sketch.labels[:2])
    if is_3d:
        axes.set_zlabel(sketch.labels[2], fontsize=10)
        axes.set_box_aspect(None, zoom=0.88)  # or that label is cut off
    if sketch.limits is not None:
        axes.set(**dict(zip(("xlim", "ylim", "zlim"), sketch.limits.tolist(), strict=False)))
    if sketch.is_to_scale and not is_3d:
        axes.set_aspect("equal", "datalim")
    figure: Figure = axes.get_figure(root=True)
    return figure


def _draw_trace(axes: Any, trace: Stroke) -> Line2D:
    look: dict[str, Any] = {"color": trace.colour, "linewidth": 1.1}
    if trace.marker:
        look |= {"marker": trace.marker, "linestyle": "none", "markersize": 8}
        look |= {} if trace.marker == "." else {"markerfacecolor": "none"}
    line: Line2D = axes.plot(*trace.points, **look)[0]
    return line
