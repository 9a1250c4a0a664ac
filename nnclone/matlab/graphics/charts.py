"""Bars, histograms, scatter plots and filled shapes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.arrays import as_count
from nnclone.cell import Cell
from nnclone.matlab.base.histograms import hist_counts, histcounts
from nnclone.matlab.graphics import marks
from nnclone.matlab.graphics.curves import as_columns, read_series, take_word
from nnclone.matlab.graphics.handle import EMPTY, Settings, as_handles, is_on, properties_from
from nnclone.matlab.graphics.labels import legend, xlabel, ylabel
from nnclone.matlab.graphics.lettering import text_lines
from nnclone.matlab.graphics.panels import current_axes, target_axes
from nnclone.matlab.graphics.rulers import OBLIQUE
from nnclone.matlab.graphics.style import COLOUR_ORDER, colour, line_spec
from nnclone.matlab.values import class_of, size_text, to_array, to_numbers, to_value

_BINNING = ("numbins", "binwidth", "binedges", "binlimits", "binmethod", "normalization")


def groups_in(value: Any) -> tuple[list[str], Any]:
    """Return the names of the groups in a vector, and each element's group from 0, or -1."""
    if class_of(value) in ("double", "single", "logical"):
        numbers = to_numbers(value).ravel(order="F")
        levels = np.unique(numbers[~np.isnan(numbers)])
        return text_lines(levels), np.where(np.isnan(numbers), -1, levels.searchsorted(numbers))
    labels = text_lines(value)
    is_categorical = class_of(value) == "categorical"
    names = list(to_array(value).flat[0].categories if is_categorical else dict.fromkeys(labels))
    return names, np.array([names.index(label) if label in names else -1 for label in labels])


def _bars(function: str, arguments: Sequence[Any], along: str) -> Any:
    axes, rest = target_axes(arguments)
    layout, rest = take_word(rest, "stacked", "grouped", "hist")
    ticks: Settings = {}
    if rest and class_of(rest[0]) in ("categorical", "string", "cell"):
        names, places = groups_in(rest[0])
        rest[0] = places[None] + 1.0
        ticks = {f"{along}Tick": np.arange(1.0, len(names) + 1), f"{along}TickLabel": Cell(names)}
    [(data, spec), *_], properties = read_series(function, rest, 3)
    has_width = len(data) == 3 or (len(data) == 2 and data[1].size == 1 < data[0].size)
    look = {"BarWidth": data.pop().item()} if has_width else {}
    look |= {"FaceColor": spec["Color"]} if spec else {}
    x, y = as_columns(function, data)
    count, is_stacked = y.shape[1], layout == "stacked"
    gap = float(np.diff(np.unique(x)).min(initial=np.inf)) if len(np.unique(x)) > 1 else 1.0
    spacing = gap if is_stacked or count < 2 else gap * min(0.8, count / (count + 1.5)) / count
    axes.start_plot(Box="on")
    drawn = []
    for k in range(count):
        shift = 0 if is_stacked else (k - (count - 1) / 2) * spacing
        top = np.nansum(y[:, : k + 1], axis=1) if is_stacked else y[:, k]
        own = {"XData": x[:, k], "YData": y[:, k], "XEndPoints": x[:, k] + shift, "YEndPoints": top}
        own |= {"Spacing": spacing, "CData": axes.next_colour().repeat(len(x), axis=0)}
        own |= {"XOffset": shift, "Bottom": top - np.nan_to_num(y[:, k]) if is_stacked else 0}
        own["Horizontal"] = "on" if along == "Y" else "off"
        drawn.append(axes.add(marks.BARS, own, look, properties))
    if x.size and (ticks or (len(x) <= 15 and layout != "hist")):
        bars = [mark for mark in axes.marks if mark.kind is marks.BARS]
        places = np.unique(np.concatenate([marks.flat(b.settings, "XData") for b in bars]))
        limits = {f"{along}Lim": places[[0, -1]] + [-0.8 * gap, 0.8 * gap]}
        axes.change((limits if bars == axes.marks else {}) | (ticks or {f"{along}Tick": places}))
    return as_handles(drawn).T if count > 1 else as_handles(drawn)


def bar(*arguments: Any) -> Any:
    """Draw bars: ``bar(y)``, ``bar(x, y, width, 'r')``, ``bar(Y, 'stacked')``."""
    return _bars("bar", arguments, "X")


def barh(*arguments: Any) -> Any:
    """Draw as `bar` does, with the bars lying down."""
    return _bars("barh", arguments, "Y")


def hist(y: Any, bins: Any = 10, *, nargout: int = 1) -> Any:
    """Return the counts in bins, and their centres. With ``nargout=0``, draw them instead."""
    counts, centres = hist_counts(y, bins)
    if nargout:
        return (counts, centres) if nargout > 1 else counts
    bar(centres, counts, 1, "hist")
    return None


def _own_edges(values: Any, binning: Settings) -> Any:
    """Choose bins of a round width by Scott's rule, unless their number or width is given."""
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    low, high = to_numbers(binning.get("binlimits", [values.min(), values.max()])).ravel()
    are_whole = high - low <= 50 and not np.any(values % 1)
    if "numbins" in binning:
        margin = 0.5 * (low == high)
        return np.linspace(low - margin, high + margin, as_count(binning["numbins"], "bins", 1) + 1)
    if "binwidth" in binning:
        width = to_numbers(binning["binwidth"]).item()
    elif low == high or are_whole:
        return np.arange(low - 0.5, high + 1)
    else:
        raw = 3.5 * values.std() / len(values) ** (1 / 3)
        widths = 10 ** np.floor(np.log10(raw)) * np.array([1, 2, 3, 5, 10])
        width = widths[np.abs(widths - raw).argmin()]
    if "binlimits" in binning:
        return np.append(np.arange(low, high - 1e-9 * width, width), high)
    first = np.floor(low / width)
    return width * np.arange(first, max(np.ceil(high / width), first + 1) + 1)


def histogram(*arguments: Any) -> Any:
    """Draw how many values fall in each bin: ``histogram(x)``, ``histogram(x, bins or edges)``."""
    axes, (data, *rest) = target_axes(arguments)
    if len(rest) % 2:
        rest.insert(0, "NumBins" if np.size(rest[0]) == 1 else "BinEdges")
    properties = properties_from("histogram", rest)
    binning = {n.lower(): properties.pop(n) for n in list(properties) if n.lower() in _BINNING}
    ticks = {}
    if class_of(data) == "categorical":
        names, places = groups_in(data)
        data, binning["binedges"] = places[None] + 1.0, np.arange(0.5, len(names) + 1)
        ticks = {"XTick": np.arange(1.0, len(names) + 1), "XTickLabel": Cell(names)}
    has_edges, values = "binedges" in binning, to_numbers(data).astype(np.float64)
    edges = binning["binedges"] if has_edges else _own_edges(values, binning)
    counts = histcounts(values, edges, "Normalization", binning.get("normalization", "count"))
    axes.start_plot(Box="on")
    own = {"Data": data, "Values": counts, "BinEdges": edges, "FaceColor": axes.next_colour()}
    own |= {"NumBins": np.size(counts), "BinWidth": float(np.diff(np.ravel(edges))[0])}
    drawn = axes.add(marks.HISTOGRAM if has_edges else marks.HISTOGRAM_OF_OWN_BINS, own, properties)
    axes.change(ticks)
    return drawn


def _scatter(function: str, arguments: Sequence[Any], width: int, **axes_properties: Any) -> Any:
    axes, rest = target_axes(arguments)
    filled, rest = take_word(rest, "filled", "fill")
    points = [to_numbers(values).ravel(order="F") for values in rest[:width]]
    if len(points) < width or len({len(values) for values in points}) > 1:
        sizes = " and ".join(map(size_text, rest[:width]))
        raise ValueError(f"{function} needs {width} vectors of the same length, but got {sizes}.")
    own: Settings = dict(zip(marks.POINTS, points, strict=False))
    rest, numeric = rest[width:], ["SizeData", "CData"]
    while rest:
        if not isinstance(rest[0], str) and numeric:
            name, value = numeric.pop(0), rest.pop(0)
            own |= {name: value} if np.size(value) else {}
        elif (spec := line_spec(rest[0])) is not None:
            own |= {"CData": np.array(colour(spec["Color"]), float)} if "Color" in spec else {}
            own |= {"Marker": spec["Marker"]} if "Marker" in spec else {}
            del rest[0]
        else:
            break
    if filled:
        own |= {"MarkerFaceColor": "flat", "MarkerEdgeColor": "none"}
    properties = properties_from(function, rest)
    axes.start_plot(**axes_properties)
    return axes.add(
        marks.SCATTER, {} if "CData" in own else {"CData": axes.next_colour()}, own, properties
    )


def scatter(*arguments: Any) -> Any:
    """Draw points: ``scatter(x, y)``, ``scatter(x, y, sizes, colours, 'filled')``."""
    return _scatter("scatter", arguments, 2)


def scatter3(*arguments: Any) -> Any:
    """Draw points in space, as `scatter` does."""
    return _scatter("scatter3", arguments, 3, View=OBLIQUE, XGrid="on", YGrid="on", ZGrid="on")


def gscatter(
    x: Any,
    y: Any,
    group: Any,
    colours: Any = EMPTY,
    markers: Any = "",
    sizes: Any = EMPTY,
    has_legend: Any = "on",
    xname: Any = "",
    yname: Any = "",
) -> Any:
    """Draw points in a colour for each group: ``gscatter(x, y, group, 'rgb', 'osd')``."""
    names, members = groups_in(group)
    x, y = to_numbers(x).ravel(), to_numbers(y).ravel()
    if not len(x) == len(y) == len(members):
        raise ValueError("gscatter needs x, y and the groups to have the same length.")
    palette = list(colours if isinstance(colours, str) else to_numbers(colours)) or list(
        COLOUR_ORDER
    )
    shapes = markers if isinstance(markers, str) and markers else "."
    axes, drawn = current_axes(), []
    axes.start_plot(Box="on")
    for k, name in enumerate(names):
        shape = shapes[k % len(shapes)]
        given = to_numbers(sizes).ravel().tolist() or [15 if shape == "." else 6]
        look = {"Color": palette[k % len(palette)], "Marker": shape, "LineStyle": "none"}
        look |= {"MarkerSize": given[k % len(given)], "DisplayName": name}
        drawn.append(
            axes.add(marks.LINE, {"XData": x[members == k], "YData": y[members == k]}, look)
        )
    if np.size(has_legend) == 0 or is_on(has_legend):
        legend("Location", "best")
    xlabel(xname)
    ylabel(yname)
    return as_handles(drawn)


def patch(*arguments: Any) -> Any:
    """Add a filled shape to what the axes hold: ``patch(x, y, 'r')``."""
    axes, rest = target_axes(arguments)
    own = {}
    if rest and not isinstance(rest[0], str):
        own, rest = dict(zip(("XData", "YData", "FaceColor"), rest, strict=False)), rest[3:]
    return axes.add(marks.PATCH, {"FaceColor": "k"}, own, properties_from("patch", rest))


def fill(*arguments: Any) -> Any:
    """Draw a filled shape: ``fill(x, y, 'r')``."""
    axes, rest = target_axes(arguments)
    axes.start_plot(Box="on")
    return patch(axes, *rest)


def area(*arguments: Any) -> Any:
    """Fill the area below a line. The columns of a matrix are stacked."""
    axes, rest = target_axes(arguments)
    [(data, _), *_], properties = read_series("area", rest, 2)
    x, y = as_columns("area", data)
    levels = np.column_stack([np.zeros(len(y)), y.cumsum(axis=1)])
    axes.start_plot(Box="on")
    drawn = []
    for k in range(y.shape[1]):
        outline = np.append(x[:, k], x[::-1, k]), np.append(levels[:, k + 1], levels[::-1, k])
        own = {"XData": outline[0], "YData": outline[1], "FaceColor": axes.next_colour()}
        drawn.append(axes.add(marks.PATCH, own, properties))
    return as_handles(drawn)


def pie(values: Any, *more: Any) -> Any:
    """Draw a pie chart: ``pie(x)``, ``pie(x, labels)``, ``pie(x, pulled_out, labels)``."""
    shares = to_numbers(values).ravel(order="F")
    shares = shares / max(shares.sum(), 1)
    labels, pulled = [f"{share:.0%}" for share in shares], np.zeros(len(shares))
    for given in more:
        if class_of(given) in ("cell", "string"):
            labels = text_lines(given)
        else:
            pulled = 0.1 * (to_numbers(given).ravel() != 0)
    axes, drawn = current_axes(), []
    limits = np.array([-1.3, 1.3])
    axes.start_plot(Visible="off", DataAspectRatio=np.ones(3), XLim=limits, YLim=limits)
    turns = np.append(0, shares.cumsum()) + 0.25  # the first slice starts at the top
    for start, end, label, distance in zip(turns, turns[1:], labels, pulled, strict=False):
        rim = np.exp(2j * np.pi * np.linspace(start, end, 61))  # points as complex numbers
        outline, place = np.append(0, rim) + distance * rim[30], (1.2 + distance) * rim[30]
        own = {"XData": outline.real, "YData": outline.imag, "FaceColor": axes.next_colour()}
        words = {"Position": np.array([place.real, place.imag]), "String": label}
        drawn += [
            axes.add(marks.PATCH, own),
            axes.add(marks.WORDS, words, {"HorizontalAlignment": "center"}),
        ]
    return to_value(as_handles(drawn).T)
