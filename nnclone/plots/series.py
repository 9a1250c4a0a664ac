"""Plots of a time series: the response, and what is left in its errors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Array, Data, as_count, as_matrix
from nnclone.options import named_options
from nnclone.plots.fitting import draw_errors
from nnclone.plots.style import BLUE, RED, describe, legend, panels, set_colour
from nnclone.sequences import as_series, is_sequence

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LONGEST_LAG = 20
_MANY_STEPS = 2000  # beyond this, markers are small and sticks would merge into a block


def _values(data: Data, name: str) -> Array:
    """Return a series as (elements, steps, sequences). A matrix has a column per step."""
    if not is_sequence(data):
        return as_matrix(data, name)[:, :, None]
    series = as_series(data, name)
    if series.steps == 1:
        return series.matrix()[:, :, None]
    return np.concatenate(series.blocks())


def _options(function: str, pairs: Sequence[Any], **keywords: int) -> dict[str, Any]:
    """Return the keywords, with the values that name-value pairs give them."""
    return keywords | named_options(function, pairs, keywords)


def _number(options: dict[str, Any], name: str, count: int) -> int:
    """Return an option that chooses one of `count` things, by MATLAB's numbers from 1."""
    number = as_count(options[name], name, least=1)
    if number > count:
        raise ValueError(f"{name} must be a number from 1 to {count}, but it is {number}.")
    return number


def _check_same_steps(first: Array, second: Array, names: str) -> None:
    if first.shape[1:] != second.shape[1:]:
        sizes = " and ".join(
            f"{a.shape[1]} steps of {a.shape[2]} sequences" for a in (first, second)
        )
        raise ValueError(
            f"{names} need the same numbers of time steps and of sequences, but have {sizes}. "
            "Use the series that preparets gave."
        )


def plotresponse(*data: Data, outputIndex: int = 1, sampleIndex: int = 1) -> Figure:
    """Plot a network's outputs and their targets over time, with the errors below.

    Parameters
    ----------
    *data : t, y or t1, name1, t2, name2, ..., y
        Cells, or matrices with a column per time step. Steps whose target is NaN belong to
        another set. Name-value pairs may follow.
    outputIndex, sampleIndex : int
        Which element of the outputs and which sequence to show, counted from 1.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plotresponse(con2seq([1, 2, 3]), con2seq([1, 3, 2])).axes[0].get_title()
    'Response of Output Element 1 for Time-Series 1'
    """
    named_targets, y, pairs = _response_arguments(data)
    chosen = _options("plotresponse", pairs, outputIndex=outputIndex, sampleIndex=sampleIndex)
    outputs = _values(y, "y")
    row = _number(chosen, "outputIndex", len(outputs))
    sequence = _number(chosen, "sampleIndex", outputs.shape[2])
    sets = []
    for name, t in named_targets:
        targets = _values(t, "t")
        _check_same_steps(targets, outputs, "t and y")
        if row > len(targets):  # only this row is drawn, so t may have other rows than y
            raise ValueError(f"outputIndex is {row}, but the last row of t is row {len(targets)}.")
        sets.append((name, targets[row - 1, :, sequence - 1]))

    figure, [above, below] = panels("plotresponse", 2, (8.0, 2.6), columns=1)
    above.get_gridspec().set_height_ratios([3, 1])  # type: ignore[union-attr]
    _draw_response(above, below, sets, outputs[row - 1, :, sequence - 1])
    title = f"Response of Output Element {row} for Time-Series {sequence}"
    describe(above, title, "", "Output and Target")
    describe(below, "", "Time", "Error")
    for axes, entries in (above, above.lines), (below, below.lines[:1]):
        legend(axes, entries, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)
    figure.align_ylabels()
    return figure


def _response_arguments(data: Sequence[Data]) -> tuple[list[tuple[str, Data]], Data, list[Any]]:
    """Return the named targets, the outputs and the name-value pairs."""
    rest, pairs = list(data), list[Any]()
    # A set's name is followed by a series, and an option's name by one number.
    while len(rest) > 3 and isinstance(rest[-2], str) and _is_number(rest[-1]):
        rest, pairs = rest[:-2], rest[-2:] + pairs
    if len(rest) == 2:
        rest.insert(1, "")
    targets, names = rest[:-1:2], rest[1::2]
    is_text = [isinstance(argument, str) for argument in rest]
    if len(rest) < 3 or is_text != [False, True] * len(names) + [False]:
        raise TypeError("Call plotresponse(t, y), or plotresponse(t1, 'name1', t2, 'name2', y).")
    return list(zip(names, targets, strict=True)), rest[-1], pairs


def _is_number(value: Data) -> bool:
    return not is_sequence(value) and np.size(value) == 1


def _draw_response(above: Axes, below: Axes, sets: list[tuple[str, Array]], y: Array) -> None:
    time, many = np.arange(1.0, len(y) + 1), len(y) > _MANY_STEPS
    dots: dict[str, Any] = {"linestyle": "none", "rasterized": many, "markersize": 2 if many else 5}
    for index, (name, t) in enumerate(sets):
        known, colour = ~np.isnan(t), set_colour(index)
        for values, marker, label in (t, ".", "Targets"), (y, "+", "Outputs"):
            style = {"marker": marker, "color": colour, "markeredgewidth": 0.7, **dots}
            above.plot(time[known], values[known], label=f"{name} {label}".strip(), **style)
        errors = (t - y)[known]
        below.plot(time[known], errors, marker=".", color=colour, label="Targets - Outputs", **dots)
    if not many:
        t = np.fmax.reduce([targets for _, targets in sets])
        draw_errors(above, below, time, t, y)
    above.plot(time, y, color="black", linewidth=0.3 if many else 0.8, label="Response")
    below.axhline(0, color="black", linewidth=0.8)
    below.sharex(above)
    below.locator_params(axis="x", integer=True)


def ploterrcorr(e: Data, *pairs: Any, outputIndex: int = 1) -> Figure:
    """Plot how the errors correlate with themselves, at lags of up to 20 steps.

    The bar at lag 0 is the mean squared error. Other bars beyond the 95% limits show a pattern
    that the network has missed, which longer delays may catch.

    Parameters
    ----------
    e : cell, or matrix with a column per time step
        The errors ``gsubtract(T, Y)``. NaN is left out.
    outputIndex : int
        Which element to show, counted from 1. A name-value pair works too.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> ploterrcorr(con2seq(randn(1, 100))).axes[0].get_title()
    'Autocorrelation of Error 1'
    """
    errors = _values(e, "e")
    chosen = _options("ploterrcorr", pairs, outputIndex=outputIndex)
    row = _number(chosen, "outputIndex", len(errors))
    products = _lagged_means(errors[row - 1], errors[row - 1])
    title = f"Autocorrelation of Error {row}"
    return _correlation_figure("ploterrcorr", title, products, products[0], errors.shape[1])


def plotinerrcorr(
    x: Data, e: Data, *pairs: Any, inputIndex: int = 1, outputIndex: int = 1
) -> Figure:
    """Plot how an input correlates with the errors that follow it, at lags of up to 20 steps.

    As in MATLAB, the bars at negative lags only mirror those at positive ones.

    Parameters
    ----------
    x, e : cells, or matrices with a column per time step
        The inputs from `preparets`, and the errors ``gsubtract(T, Y)``. NaN is left out.
    inputIndex, outputIndex : int
        Which elements to show, counted from 1. Name-value pairs work too.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plotinerrcorr(con2seq(rand(1, 100)), con2seq(randn(1, 100))).axes[0].get_title()
    'Correlation between Input 1 and Error 1'
    """
    inputs, errors = _values(x, "x"), _values(e, "e")
    _check_same_steps(inputs, errors, "x and e")
    chosen = _options("plotinerrcorr", pairs, inputIndex=inputIndex, outputIndex=outputIndex)
    j, i = _number(chosen, "inputIndex", len(inputs)), _number(chosen, "outputIndex", len(errors))
    products = _lagged_means(inputs[j - 1], errors[i - 1])
    scale = _deviation(inputs[j - 1]) * _deviation(errors[i - 1])
    title = f"Correlation between Input {j} and Error {i}"
    return _correlation_figure("plotinerrcorr", title, products, scale, errors.shape[1])


def _lagged_means(first: Array, second: Array) -> Array:
    """Return the mean of first(t) * second(t + lag) for each lag. Both are (steps, sequences)."""
    steps, means = len(first), []
    for lag in range(min(_LONGEST_LAG + 1, steps)):
        products = _known(first[: steps - lag] * second[lag:])
        means.append(products.mean() if products.size else math.nan)
    return np.array(means)


def _known(values: Array) -> Array:
    known: Array = values[~np.isnan(values)]
    return known


def _deviation(values: Array) -> float:
    known = _known(values)
    return float(known.std(ddof=1)) if len(known) > 1 else math.nan


def _correlation_figure(kind: str, title: str, means: Array, scale: float, steps: int) -> Figure:
    lags = np.arange(1 - len(means), len(means))
    ends = [lags[0] - 1, lags[-1] + 1]
    limit = 2 * scale / math.sqrt(steps)  # two standard errors, if the errors are white noise
    figure, [axes] = panels(kind, size=(7.6, 4.2))
    bars = axes.bar(lags, means[np.abs(lags)], 0.8, color=BLUE, label="Correlations")
    axes.plot(ends, [0, 0], color="black", linewidth=1, label="Zero Correlation")
    across, up = [*ends, math.nan, *ends], [limit, limit, math.nan, -limit, -limit]
    axes.plot(across, up, ":", color=RED, linewidth=1.5, label="Confidence Limit")
    axes.set_xlim(*ends)
    axes.use_sticky_edges = False
    axes.locator_params(axis="x", integer=True)
    describe(axes, title, "Lag", "Correlation")
    legend(axes, [bars, *axes.lines], loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)
    return figure
