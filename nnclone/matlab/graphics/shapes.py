"""Plots that are put together from lines and filled shapes."""

from itertools import takewhile
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.arguments import to_shape
from nnclone.matlab.graphics import marks
from nnclone.matlab.graphics.charts import groups_in, histogram
from nnclone.matlab.graphics.control import yyaxis
from nnclone.matlab.graphics.curves import line, plot
from nnclone.matlab.graphics.handle import Handle, as_handles, properties_from
from nnclone.matlab.graphics.lettering import text_lines
from nnclone.matlab.graphics.panels import current_axes
from nnclone.matlab.values import to_numbers
from nnclone.options import named_options


def rectangle(*pairs: Any) -> Any:
    """Add a rectangle: ``rectangle('Position', [left, bottom, width, height])``."""
    look = {name.lower(): value for name, value in properties_from("rectangle", pairs).items()}
    left, bottom, width, height = to_numbers(look.pop("position", [0, 0, 1, 1])).ravel()
    x, y = left + width * np.array([0, 1, 1, 0]), bottom + height * np.array([0, 0, 1, 1])
    return current_axes().add(marks.PATCH, {"XData": x, "YData": y, "FaceColor": "none"}, look)


def lsline() -> Any:
    """Add the least-squares line to each set of points that no line joins."""
    axes, drawn = current_axes(), []
    for mark in list(axes.marks):
        if mark.kind is marks.SCATTER or (mark.kind is marks.LINE and mark.LineStyle == "none"):
            x, y = marks.flat(mark.settings, "XData"), marks.flat(mark.settings, "YData")
            known, ends = np.isfinite(x + y), axes.read("XLim")
            fitted = np.polyval(np.polyfit(x[known], y[known], 1), ends)
            drawn.append(line(ends, fitted, "Color", mark.settings.get("Color", np.full(3, 0.7))))
    return as_handles(drawn)


def boxplot(values: Any, *pairs: Any) -> None:
    """Draw the quartiles, the whiskers and the outliers of each column, or of each group.

    The groups may follow the values. The option 'Labels' names the boxes.
    """
    groups, pairs = (pairs[0], pairs[1:]) if len(pairs) % 2 else (None, pairs)
    labels = named_options("boxplot", pairs, ["Labels"]).get("Labels")
    matrix, axes = to_numbers(values), current_axes()
    columns = list(matrix if len(matrix) == 1 else matrix.T)
    if groups is not None:
        names, members = groups_in(groups)
        parts = columns if len(columns) > 1 else columns[0][:, None]
        columns = [np.ravel(np.asarray(parts)[members == k]) for k in range(len(names))]
        labels = Cell(names) if labels is None else labels
    axes.start_plot(Box="on")
    for place, column in enumerate(columns, start=1):
        known = column[~np.isnan(column)]
        low, middle, high = np.quantile(known, [0.25, 0.5, 0.75], method="hazen")
        is_outlier = (known < low - 1.5 * (high - low)) | (known > high + 1.5 * (high - low))
        whiskers = np.array([[known[~is_outlier].min(), high], [low, known[~is_outlier].max()]])
        rectangle("Position", np.array([place - 0.25, low, 0.5, high - low]), "EdgeColor", "b")
        line(place + np.array([-0.25, 0.25]), np.full(2, middle), "Color", "r")
        line(np.full((2, 2), place), whiskers, "Color", "k", "LineStyle", "--")
        outliers = np.full(is_outlier.sum(), place), known[is_outlier]
        line(*outliers, "Color", "r", "Marker", "+", "LineStyle", "none")
    axes.change({"XLim": np.array([0.5, len(columns) + 0.5]), "XTick": np.arange(len(columns)) + 1})
    if labels is not None:
        axes.change({"XTickLabel": Cell(text_lines(labels))})


def plotyy(x1: Any, y1: Any, x2: Any, y2: Any, *, nargout: int = 1) -> Any:
    """Draw two lines, each with a y axis of its own. The outputs are the axes and the lines."""
    yyaxis("right")
    right = plot(x2, y2)
    yyaxis("left")
    left = plot(x1, y1)
    both = as_handles(current_axes().sides).T
    return (both, left, right)[:nargout] if nargout > 1 else both


def refline(slope: Any, intercept: Any = None) -> Any:
    """Add a straight line across the axes: ``refline(1, 0)``, ``refline([1 0])``."""
    given = [slope] if intercept is None else [slope, intercept]
    ends = current_axes().read("XLim")
    return line(ends, np.polyval(np.concatenate([to_numbers(x).ravel() for x in given]), ends))


def quiver(*arguments: Any) -> Any:
    """Draw arrows: ``quiver(x, y, u, v)``, and then a scale, with 0 for their true lengths."""
    data = [to_numbers(x) for x in takewhile(lambda x: not isinstance(x, str), arguments)]
    look = arguments[len(data) :]
    scale = data.pop().item() if len(data) % 2 else 0.9
    *place, u, v = data
    x, y = place or [np.arange(1.0, n + 1)[None] for n in u.shape[::-1]]
    if x.size != u.size or y.size != u.size:
        x, y = np.meshgrid(x.ravel(), y.ravel())
    tails, arrows = x.ravel() + 1j * y.ravel(), u.ravel() + 1j * v.ravel()  # as complex numbers
    spacing = np.hypot(np.ptp(x), np.ptp(y)) / np.sqrt(x.size)
    if scale and (longest := np.nanmax(np.abs(arrows))):
        arrows = arrows * scale * (spacing / longest if spacing else 1)
    strokes = [0, 1, np.nan, 0.75 + 0.1j, 1, 0.75 - 0.1j, np.nan]  # the shaft, and then the head
    points = (tails[:, None] + arrows[:, None] * strokes).reshape(1, -1)
    return plot(points.real, points.imag, *look)


def histfit(values: Any, bins: Any = None) -> Any:
    """Draw a histogram, and the normal curve with the same mean and standard deviation."""
    known = to_numbers(values)[~np.isnan(to_numbers(values))]
    bars = histogram(known, np.ceil(np.sqrt(known.size)) if bins is None else bins)
    spread, steps = known.std(ddof=1), np.linspace(-3, 3, 100)
    peak = known.size * bars.settings["BinWidth"] / (spread * np.sqrt(2 * np.pi))
    x, y = known.mean() + spread * steps, peak * np.exp(-(steps**2) / 2)
    return as_handles([bars, line(x, y, "Color", "r", "LineWidth", 2)])


def gobjects(*sizes: Any) -> Any:
    """Return an array with room for handles, with `sizes` as in `zeros`."""
    return np.full(to_shape(sizes), Handle("placeholder", {}, None), object)


def alpha(opacity: Any) -> None:
    """Let one see through the filled shapes in the current axes: 0 is clear, and 1 is solid."""
    for mark in current_axes().marks:
        if "FaceAlpha" in mark.settings:
            mark.change({"FaceAlpha": opacity})
