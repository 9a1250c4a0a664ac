"""Plots of how closely outputs follow targets."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Array, Data, Indices, as_count, as_matrix, as_pair, check_same_samples
from nnclone.errors import check_nargout, notice, outputs
from nnclone.network.network import Network, check_network
from nnclone.plots.arguments import named_sets, titled
from nnclone.plots.style import ORANGE, describe, legend, panels, set_colour
from nnclone.toolbox.regression import fit_line, known_pairs, regression

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_MANY_POINTS = 2000
_MOST_PANELS = 9
_BINS = 20
_FIT_COLUMNS = 2


def plotregression(*data: Data) -> Figure:
    """Plot outputs against targets, with the line that fits them and its correlation R.

    Parameters
    ----------
    *data : t, y or t, y, name or t1, y1, name1, t2, y2, name2, ...
        Targets and outputs of shape (S, Q). Each set gets a panel, in which all rows are
        taken together. Pairs that hold NaN are left out.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plotregression([1, 2, 3], [1, 3, 2], 'Test').axes[0].get_title()
    'Test: R=0.5'
    """
    sets = [(name, *as_pair(*pair)) for name, pair in named_sets("plotregression", "t, y", data)]
    side = 4.8 if len(sets) == 1 else 3.6
    figure, grid = panels("plotregression", len(sets), (side, side))
    for index, (axes, (name, t, y)) in enumerate(zip(grid, sets, strict=True)):
        draw_regression(axes, name, *known_pairs(t, y), set_colour(index))
    return figure


def draw_regression(axes: Axes, name: str, t: Array, y: Array, colour: str) -> None:
    """Draw one panel of `plotregression`, for 1-D arrays without NaN."""
    r, m, b = fit_line(t, y)
    ends = np.array([min(t.min(), y.min()), max(t.max(), y.max())] if t.size else [0.0, 1.0])
    ends += np.array([-0.03, 0.03]) * (np.ptp(ends) or abs(ends[0]) or 1)
    _draw_points(axes, t, y, marker="o", color="black", fillstyle="none", label="Data")
    axes.plot(ends, m * ends + b, color=colour, linewidth=2, label="Fit")
    axes.plot(ends, ends, ":", color="0.3", linewidth=1, label="Y = T")
    axes.set(xlim=ends, ylim=ends, box_aspect=1)
    axes.locator_params(nbins=6)
    equation = f"Output ~= {_two_digits(m)}*Target + {_two_digits(b)}"
    describe(
        axes, titled(name, f"R={r:.5g}", ": "), "Target", "Output" if np.isnan(m) else equation
    )
    legend(axes, loc="upper right" if m < 0 else "upper left")


def _two_digits(value: float) -> str:
    """Round to two digits, but write 120 and not 1.2e+02."""
    return f"{float(f'{value:.2g}'):g}"


def postreg(y: Data, t: Data, *, nargout: int = 3) -> Any:
    """Fit ``y = m*t + b`` and draw it: the older form of `regression` and `plotregression`.

    The plot is pyplot's current figure. Up to nine rows get a panel each; more share one.

    Parameters
    ----------
    y, t : array_like, shape (S, Q)
        Outputs first, then targets.
    nargout : {1, 2, 3}
        How many of m, b and r to return.

    Returns
    -------
    m, b, r : ndarray, shape (S,)
        Slope, intercept and correlation of each row. Floats for one row.

    Examples
    --------
    >>> m, b, r = postreg([3, 5, 7], [1, 2, 3])
    >>> print(f'{m:g} {b:g} {r:g}')
    2 1 1
    """
    check_nargout("postreg", nargout, 3)
    t, y = as_pair(t, y)
    r, m, b = regression(t, y)
    if 1 < len(t) <= _MOST_PANELS:
        sets = [(t[row], y[row], f"Output {row + 1}") for row in range(len(t))]
        plotregression(*itertools.chain(*sets))
    else:
        plotregression(t, y)
    return outputs("postreg", (m, b, r), nargout)


def ploterrhist(*data: Data) -> Figure:
    """Plot a histogram of errors in 20 bins, with the sets stacked and a line at zero.

    Parameters
    ----------
    *data : e or e, name or e1, name1, e2, name2, ...
        Errors ``t - y`` of shape (S, Q). NaN is left out. A last pair ``'bins', n`` sets the
        number of bins.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> ploterrhist([0.1, -0.2, 0.05], 'Training', [0.3], 'Test').axes[0].get_title()
    'Error Histogram with 20 Bins'
    """
    bins = _BINS
    if len(data) > 2 and isinstance(data[-2], str) and data[-2].lower() == "bins":
        data, bins = data[:-2], as_count(data[-1], "bins", 1)
    sets = [(name, as_matrix(e, "e")) for name, [e] in named_sets("ploterrhist", "e", data)]
    sets = [(name, e[~np.isnan(e)]) for name, e in sets]
    errors = np.concatenate([e for _, e in sets])
    if errors.size and np.ptp(errors) <= 1e-12 * abs(errors[0]):  # too alike to cut into bins
        errors = errors[0] + np.array([-0.5, 0.5]) * (abs(errors[0]) or 1)
    edges = np.histogram_bin_edges(errors, bins)
    centres, width = (edges[:-1] + edges[1:]) / 2, edges[1] - edges[0]
    figure, [axes] = panels("ploterrhist", size=(6.6, 4.4))
    entries: list[Any] = []
    stacked = np.zeros(bins)
    for index, (name, e) in enumerate(sets):
        counts = np.histogram(e, edges)[0]
        bars = axes.bar(centres, counts, 0.8 * width, stacked, color=set_colour(index))
        bars.set_label(name or ("Errors" if len(sets) == 1 else f"Errors {index + 1}"))
        entries.append(bars)
        stacked = stacked + counts
    entries.append(axes.axvline(0, color=ORANGE, linewidth=2, label="Zero Error"))
    # Labels on the bins would overlap if they were many, or far from the zero line.
    if bins <= 30 and edges[0] - 5 * width <= 0 <= edges[-1] + 5 * width:
        axes.set_xticks(centres, [f"{centre:.4g}" for centre in centres], rotation=90)
    axes.set_ylim(0, 1.08 * max(stacked.max(), 1))
    axes.locator_params(axis="y", integer=True)
    describe(axes, f"Error Histogram with {bins} Bins", "Errors = Targets - Outputs", "Instances")
    legend(axes, entries, loc="best")
    return figure


def plotfit(net: Network, *data: Data) -> Figure:
    """Plot a one-input network's curve through its targets, with the errors below.

    A network with several inputs has no such curve: its figure says so, and the script goes on.

    Parameters
    ----------
    net : Network
    *data : x, t or x, t, name or x1, t1, name1, x2, t2, name2, ...
        Inputs of shape (1, Q) and targets of shape (S, Q). Each output gets its own panels.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> x = np.linspace(0, 6, 40)
    >>> net = train(feedforwardnet(5), x, np.sin(x))
    >>> plotfit(net, x, np.sin(x)).savefig('fit.png')
    """
    check_network(net)
    named = named_sets("plotfit", "x, t", data)
    if net.input.size > 1:
        return _no_curve(net.input.size)
    sets = [(name, *_simulated(net, x, t)) for name, (x, t) in named]
    inputs = np.concatenate([x for _, x, _, _ in sets])
    sweep = np.linspace(np.nanmin(inputs), np.nanmax(inputs), 1000)
    curves = np.atleast_2d(net(sweep[None]))
    figure, pairs = _fit_panels(len(curves))
    for row, (curve, (above, below)) in enumerate(zip(curves, pairs, strict=True)):
        _draw_samples(above, below, [(name, x, t[row], y[row]) for name, x, t, y in sets])
        above.plot(sweep, curve, color="black", linewidth=1.5, label="Fit")
        describe(above, f"Function Fit for Output Element {row + 1}", "", "Output and Target")
        describe(below, "", "Input", "Target - Output")
    corner = pairs[min(len(pairs), _FIT_COLUMNS) - 1][0]  # one legend serves all outputs
    legend(corner, corner.lines, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)
    figure.align_ylabels()
    return figure


def _fit_panels(count: int) -> tuple[Figure, list[tuple[Axes, Axes]]]:
    """Return a figure about a page wide, with a tall panel above a low one for each output."""
    columns, bands = min(count, _FIT_COLUMNS), math.ceil(count / _FIT_COLUMNS)
    size = (6.6, 2.6) if count == 1 else (4.4, 1.9)
    figure, grid = panels("plotfit", 2 * bands * columns, size, columns=columns)
    grid[0].get_gridspec().set_height_ratios([3, 1] * bands)  # type: ignore[union-attr]
    tall = [i for i in range(len(grid)) if i // columns % 2 == 0]  # in every second row
    pairs = [(grid[i], grid[i + columns]) for i in tall]
    for spare in itertools.chain(*pairs[count:]):
        spare.remove()
    return figure, pairs[:count]


def _no_curve(inputs: int) -> Figure:
    message = f"plotfit needs a network with one input, not {inputs}.\nUse plotregression(t, y)."
    notice(message)
    figure, [axes] = panels("plotfit", size=(5, 1.5))
    axes.text(0.5, 0.5, message, ha="center", va="center")
    axes.set_axis_off()
    return figure


def _simulated(net: Network, x: Data, t: Data) -> tuple[Array, Array, Array]:
    """Return the one row of inputs, the targets and the network's outputs."""
    inputs = as_matrix(x, "x", 1)
    y = np.atleast_2d(net(inputs))
    targets = as_matrix(t, "t", len(y))
    check_same_samples(inputs, targets)
    return inputs[0], targets, y


def _draw_samples(
    above: Axes, below: Axes, sets: Sequence[tuple[str, Array, Array, Array]]
) -> None:
    stems = []
    for index, (name, x, t, y) in enumerate(sets):
        colour = set_colour(index)
        y = np.where(np.isnan(t), np.nan, y)  # a masked sample belongs to another set
        _draw_points(above, x, t, marker=".", color=colour, label=f"{name} Targets".strip())
        _draw_points(above, x, y, marker="+", color=colour, label=f"{name} Outputs".strip())
        _draw_points(below, x, t - y, marker=".", color=colour)
        stems.append(np.array([x, t, y])[:, _visible(x, t)])
    x, t, y = np.hstack(stems)
    if len(x) <= _MANY_POINTS:  # more would merge into a block of colour
        draw_errors(above, below, x, t, y)
    below.axhline(0, color="black", linewidth=0.8)
    below.sharex(above)


def draw_errors(above: Axes, below: Axes, x: Array, t: Array, y: Array) -> None:
    """Draw each error as a stick: from the target to the output above, and from zero below."""
    # One line, broken by NaN, draws far faster than a line per sample.
    gaps = np.full(len(x), np.nan)
    across, up = np.ravel([x, x, gaps], "F"), np.ravel([t, y, gaps], "F")
    above.plot(across, up, color=ORANGE, linewidth=0.8, zorder=1, label="Errors")
    below.vlines(x, 0, t - y, color=ORANGE, linewidth=0.8, zorder=1)


def _draw_points(axes: Axes, x: Array, y: Array, **style: Any) -> None:
    shown = _visible(x, y)
    many = len(shown) > _MANY_POINTS
    style.update(markersize=2.5 if many else 5, markeredgewidth=0.4 if many else 0.7)
    axes.plot(x[shown], y[shown], linestyle="none", rasterized=many, **style)


def _visible(x: Array, y: Array, cells: int = 600) -> Indices:
    """Return the positions of the known points; of a great many, one in each cell of a grid.

    Unlike a random sample, that keeps every outlier and leaves the picture as it was.
    """
    known = np.flatnonzero(~(np.isnan(x) | np.isnan(y)))
    if len(known) <= 10 * _MANY_POINTS:
        return known

    def cell_of(values: Array) -> Indices:
        share = (values - values.min()) / (np.ptp(values) or 1)
        return np.asarray(share * (cells - 1), np.intp)

    grid = np.full((cells, cells), -1)
    grid[cell_of(x[known]), cell_of(y[known])] = known
    return grid[grid >= 0]
