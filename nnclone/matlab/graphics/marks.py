"""The kinds of mark in flat plots: their properties, and how matplotlib draws them."""

from typing import Any

import numpy as np

from nnclone.matlab.graphics.handle import EMPTY, Settings
from nnclone.matlab.graphics.lettering import TEXT, write
from nnclone.matlab.graphics.panels import AxesHandle, Kind, Mark
from nnclone.matlab.graphics.style import colour, colour_or, marker, marker_name, stroke
from nnclone.matlab.values import to_numbers

POINTS = {"XData": EMPTY, "YData": EMPTY, "ZData": EMPTY}
STROKE = {"LineStyle": "-", "LineWidth": 0.5}
FACES = {**STROKE, "FaceColor": "flat", "EdgeColor": "k", "FaceAlpha": 1, "EdgeAlpha": 1}
_MARKERS = {"Marker": "none", "MarkerEdgeColor": "auto", "MarkerFaceColor": "none"}
_LINE = {**POINTS, **STROKE, **_MARKERS, "Color": "k", "MarkerSize": 6, "MarkerIndices": EMPTY}


def flat(settings: Settings, name: str) -> Any:
    """Return a property's numbers in 1-D."""
    return to_numbers(settings[name]).real.ravel(order="F").astype(np.float64)


def coordinates(axes: AxesHandle, settings: Settings) -> list[Any]:
    """Return x and y, and z in 3-D axes. While a script sets them in turn, they may not fit yet."""
    x, y, z = (flat(settings, name) for name in POINTS)
    points = [x, y, z if z.size else np.zeros_like(x)] if axes.is_3d else [x, y]
    return points if len({len(values) for values in points}) == 1 else [x[:0]] * len(points)


def _line_look(settings: Settings) -> dict[str, Any]:
    own, is_dot = colour(settings["Color"]), settings["Marker"] == "."
    edge = colour_or(settings["MarkerEdgeColor"], own)
    chosen = flat(settings, "MarkerIndices").astype(int) - 1
    return stroke(settings) | {
        "color": own,
        "marker": marker(settings["Marker"]),
        "markersize": float(settings["MarkerSize"]) * (0.55 if is_dot else 1),
        "markeredgecolor": edge,
        "markerfacecolor": edge if is_dot else colour_or(settings["MarkerFaceColor"], own),
        "markeredgewidth": max(float(settings["LineWidth"]), 0.7),
        "markevery": chosen.tolist() or None,
    }


def _draw_line(axes: AxesHandle, settings: Settings) -> Any:
    return axes.drawing.plot(*coordinates(axes, settings), **_line_look(settings))


def _draw_stairs(axes: AxesHandle, settings: Settings) -> Any:
    points = coordinates(axes, settings)
    return axes.drawing.plot(*points, drawstyle="steps-post", **_line_look(settings))


def _draw_stems(axes: AxesHandle, settings: Settings) -> Any:
    *base, tips = points = coordinates(axes, settings)
    look = _line_look(settings)
    heights = np.column_stack([np.zeros_like(tips), tips, tips * np.nan]).ravel()
    sticks = [*(values.repeat(3) for values in base), heights]
    return [
        *axes.drawing.plot(*points, **look | {"linestyle": "none"}),
        *axes.drawing.plot(*sticks, **look | {"marker": "none"}),
    ]


def _draw_error_bars(axes: AxesHandle, settings: Settings) -> Any:
    spread = np.abs([flat(settings, "YNegativeDelta"), flat(settings, "YPositiveDelta")])
    points, cap = coordinates(axes, settings)[:2], float(settings["CapSize"]) / 2
    return axes.drawing.errorbar(
        *points, spread, capsize=cap, **_line_look(settings)
    ).get_children()


def _draw_constant_line(axes: AxesHandle, settings: Settings) -> Any:
    if axes.is_3d:
        raise ValueError("xline and yline cannot be drawn in 3-D axes here.")
    drawing, value = axes.drawing, float(settings["Value"])
    look = stroke(settings) | {"color": colour(settings["Color"]), "alpha": settings["Alpha"]}
    if settings["InterceptAxis"] == "x":
        line, across = drawing.axvline(value, **look), drawing.get_xaxis_transform()
        label = drawing.text(value, 0.98, "", transform=across, rotation=90, ha="left", va="top")
    else:
        line, across = drawing.axhline(value, **look), drawing.get_yaxis_transform()
        label = drawing.text(0.98, value, "", transform=across, ha="right", va="bottom")
    write(label, settings["Label"], settings)
    return line, label


def _draw_scatter(axes: AxesHandle, settings: Settings) -> Any:
    points, data = coordinates(axes, settings), to_numbers(settings["CData"])
    look: dict[str, Any] = {"marker": marker(settings["Marker"]), "s": flat(settings, "SizeData")}
    look |= {"linewidths": max(float(settings["LineWidth"]), 0.7)}
    is_one_colour = data.shape == (1, 3) and data.min() >= 0 and data.max() <= 1
    if is_mapped := not is_one_colour and data.size == len(points[0]):
        look |= axes.colour_map() | {"c": data.ravel()}
    if settings["Marker"] == ".":
        look["s"] = look["s"] / 4
    if axes.is_3d:
        look["depthshade"] = False
    dots = axes.drawing.scatter(*points, **look)
    own = dots.to_rgba(data.ravel()) if is_mapped else data
    edge = colour_or(settings["MarkerEdgeColor"], own)
    face = colour_or(settings["MarkerFaceColor"], own)
    if settings["Marker"] in ".+x*|_":  # these have no inside
        edge = face = face if isinstance(edge, str) and edge == "none" else edge
    dots.set_array(None)  # the colours are fixed now, and the scale stays for a colour bar
    dots.set(edgecolor=edge, facecolor=face, alpha=float(settings["MarkerFaceAlpha"]))
    return [dots]


def faces(settings: Settings, automatic: Any = None) -> dict[str, Any]:
    """Return the look of filled shapes, as matplotlib's options."""
    from matplotlib.colors import to_rgba_array

    face = colour_or(settings["FaceColor"], automatic)
    edge = colour_or(settings["EdgeColor"], face)
    return stroke(settings) | {
        "facecolor": to_rgba_array(face, float(settings["FaceAlpha"])),
        "edgecolor": to_rgba_array(edge, float(settings["EdgeAlpha"])),
    }


def _draw_polygons(axes: AxesHandle, corners: Any, look: dict[str, Any]) -> Any:
    from matplotlib.collections import PolyCollection

    shapes = axes.drawing.add_collection(PolyCollection(corners, **look))
    axes.drawing.autoscale(None)
    return [shapes]


def _draw_boxes(axes: AxesHandle, settings: Settings, left: Any, right: Any, ends: Any) -> Any:
    low, high = np.broadcast_arrays(*ends)
    x, y = np.array([left, right, right, left]).T, np.array([low, low, high, high]).T
    corners = np.dstack([y, x] if settings.get("Horizontal") == "on" else [x, y])
    own = to_numbers(settings["CData"]) if "CData" in settings else None
    return _draw_polygons(axes, np.nan_to_num(corners), faces(settings, own))


def _draw_bars(axes: AxesHandle, settings: Settings) -> Any:
    centres, bottoms = flat(settings, "XEndPoints"), flat(settings, "Bottom")
    half = float(settings["BarWidth"]) * settings["Spacing"] / 2
    ends = bottoms, bottoms + flat(settings, "YData")
    return _draw_boxes(axes, settings, centres - half, centres + half, ends)


def _draw_histogram(axes: AxesHandle, settings: Settings) -> Any:
    edges = flat(settings, "BinEdges")
    return _draw_boxes(axes, settings, edges[:-1], edges[1:], (0, flat(settings, "Values")))


def _draw_patch(axes: AxesHandle, settings: Settings) -> Any:
    x, y = to_numbers(settings["XData"]), to_numbers(settings["YData"])
    corners = np.dstack([x.ravel(), y.ravel()] if 1 in x.shape else [x.T, y.T])  # a shape a column
    return _draw_polygons(axes, corners, faces(settings))


def _draw_text(axes: AxesHandle, settings: Settings) -> Any:
    drawing, place = axes.drawing, [*flat(settings, "Position"), 0]
    frames = {"normalized": drawing.transAxes, "figure": drawing.get_figure().transFigure}
    if (units := settings["Units"].lower()) in frames:
        write_flat = drawing.text2D if axes.is_3d else drawing.text
        text = write_flat(*place[:2], "", transform=frames[units])
    else:
        text = drawing.text(*place[: 3 if axes.is_3d else 2], "")
    write(text, settings["String"], settings)
    upright = settings["VerticalAlignment"].lower()
    box = {
        "facecolor": colour(settings["BackgroundColor"]),
        "edgecolor": colour(settings["EdgeColor"]),
    }
    text.set(
        horizontalalignment=settings["HorizontalAlignment"].lower(),
        verticalalignment={"middle": "center", "cap": "top"}.get(upright, upright),
        rotation=float(settings["Rotation"]),
        rotation_mode="anchor",
        bbox=box,
    )
    return [text]


_ALIGNED = {"HorizontalAlignment": "left", "VerticalAlignment": "middle", "Rotation": 0}
_BOXED = {"BackgroundColor": "none", "EdgeColor": "none", "Margin": 3, **STROKE}
_DOTS = {**POINTS, **_MARKERS, "Marker": "o", "MarkerEdgeColor": "flat", "LineWidth": 0.5}
_DOTS |= {"CData": EMPTY, "SizeData": 36, "MarkerFaceAlpha": 1, "MarkerEdgeAlpha": 1}
_BARS = {"XEndPoints": EMPTY, "YEndPoints": EMPTY, "BarWidth": 0.8, "Spacing": 1, "CData": EMPTY}
_BARS |= {"XOffset": 0, "Bottom": 0}
_BINS = {"Data": EMPTY, "Values": EMPTY, "BinEdges": EMPTY, "NumBins": 0, "BinWidth": 0}
_CONSTANT = {"Value": 0, "InterceptAxis": "x", "Label": "", "Alpha": 0.7}
_CONSTANT |= {"LabelHorizontalAlignment": "right", "LabelVerticalAlignment": "top"}
_DELTAS = {"YNegativeDelta": EMPTY, "YPositiveDelta": EMPTY, "CapSize": 6}

LINE = Kind("line", _LINE, _draw_line)
STAIRS = Kind("stair", _LINE, _draw_stairs)
STEMS = Kind("stem", _LINE | {"Marker": "o"}, _draw_stems)
ERROR_BARS = Kind("errorbar", _LINE | _DELTAS, _draw_error_bars)
CONSTANT_LINE = Kind("constantline", TEXT | STROKE | _CONSTANT, _draw_constant_line)
SCATTER = Kind("scatter", _DOTS, _draw_scatter)
BARS = Kind("bar", POINTS | FACES | _BARS | {"Horizontal": "off"}, _draw_bars)
HISTOGRAM = Kind("histogram", FACES | _BINS | {"FaceAlpha": 0.6}, _draw_histogram)
HISTOGRAM_OF_OWN_BINS = HISTOGRAM._replace(only_drawn=("Values", "BinEdges", "NumBins", "BinWidth"))
PATCH = Kind("patch", POINTS | FACES, _draw_patch)
_WORDS = {"String": "", "Position": EMPTY, "Units": "data"}
WORDS = Kind("text", TEXT | _ALIGNED | _BOXED | _WORDS, _draw_text, in_legend=False)


def adopt_line(axes: AxesHandle, line: Any) -> Mark:
    """Return a handle for a line that a toolbox plot or pyplot has drawn."""
    from matplotlib.colors import to_rgb

    mark, label, style = Mark(LINE, axes), str(line.get_label()), line.get_linestyle()
    data = line.get_data_3d() if hasattr(line, "get_data_3d") else line.get_xydata().T
    mark.artists = [line]
    mark.settings.update(zip(POINTS, (np.array([row], np.float64) for row in data), strict=False))
    mark.settings.update(
        Color=np.array([to_rgb(line.get_color())]),
        LineStyle="none" if style in ("None", "", " ") else style,
        LineWidth=line.get_linewidth(),
        Marker=marker_name(line.get_marker()),
        MarkerSize=line.get_markersize(),
        DisplayName="" if label.startswith("_") else label,
    )
    return mark
