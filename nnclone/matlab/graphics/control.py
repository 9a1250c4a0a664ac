"""Commands that choose and adjust axes: subplot, hold, axis, grid, limits and ticks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nnclone.arrays import as_count
from nnclone.matlab.graphics import rulers
from nnclone.matlab.graphics.figures import FigureHandle, current_figure
from nnclone.matlab.graphics.handle import (
    EMPTY,
    Handle,
    Settings,
    handles_in,
    is_on,
    properties_from,
)
from nnclone.matlab.graphics.panels import (
    AxesHandle,
    Label,
    current_axes,
    keep_in_cell,
    new_axes,
    target_axes,
)
from nnclone.matlab.graphics.style import COLOUR_ORDER
from nnclone.matlab.values import to_numbers
from nnclone.options import split_at_first_name


def gca() -> AxesHandle:
    """Return the current axes, and make them if there are none."""
    return current_axes()


def axes(*arguments: Any) -> AxesHandle:
    """Add axes to the current figure. ``axes(h)`` makes existing ones current."""
    if arguments and isinstance(arguments[0], AxesHandle):
        arguments[0].make_current()
        return arguments[0]
    properties = properties_from("axes", arguments[len(arguments) % 2 :])
    named = [value for value in arguments if isinstance(value, FigureHandle)]
    handle = new_axes(named[0] if named else current_figure())
    handle.change({name: value for name, value in properties.items() if name.lower() != "parent"})
    return handle


def subplot(*arguments: Any) -> AxesHandle:
    """Choose a tile of a grid, counted row by row: ``subplot(2, 3, 4)`` or ``subplot(234)``."""
    from nnclone.matlab.graphics.layout import grid_cell, overlap

    given = list(arguments)
    if len(given) == 1 and not isinstance(given[0], Handle):
        digits = given[0] if isinstance(given[0], str) else str(as_count(given[0], "The tile"))
        given = [int(digit) for digit in digits] if digits.isdecimal() else []
    elif given and isinstance(given[0], str | Handle):
        return axes(*given)
    numbers, pairs = split_at_first_name(given)
    if len(numbers) != 3:
        raise TypeError("subplot takes the rows, the columns and a tile, as in subplot(2, 1, 1).")
    rows, columns = (as_count(size, "The size of the grid", least=1) for size in numbers[:2])
    tiles = [as_count(tile, "The tile", least=1) for tile in to_numbers(numbers[2]).flat]
    if max(tiles) > rows * columns:
        raise ValueError(f"A {rows}x{columns} grid has no tile {max(tiles)}.")
    window, cell = current_figure(), grid_cell(rows, columns, tiles)
    handle = None
    for other in window.parts():
        if isinstance(other, AxesHandle) and other.cell == cell:
            handle = other
        elif isinstance(other, AxesHandle) and (not other.cell or overlap(other.cell, cell)):
            other.remove()
    handle = handle or new_axes(window, cell)
    handle.make_current()
    handle.change(properties_from("subplot", pairs[len(pairs) % 2 :]))
    return handle


def tiledlayout(rows: Any, columns: Any = None, *spacing: Any) -> Handle:
    """Clear the figure, and lay out a grid for `nexttile`."""
    if isinstance(rows, str):
        raise ValueError(f"tiledlayout({rows!r}) is not supported. Give the rows and columns.")
    window = current_figure()
    window.clear()
    window.tiles = (as_count(rows, "rows", least=1), as_count(columns, "columns", least=1), 0)
    layout, drawing = (
        Handle("tiledlayout", {"TileSpacing": "", "Padding": ""}, window),
        window.drawing,
    )
    texts = {"Title": drawing.suptitle, "XLabel": drawing.supxlabel, "YLabel": drawing.supylabel}
    layout.settings.update({name: Label(layout, partial(make, "")) for name, make in texts.items()})
    return layout


def nexttile(*arguments: Any) -> AxesHandle:
    """Choose the next tile of `tiledlayout`, or the one with a given number."""
    window = current_figure()
    rows, columns, used = window.tiles
    if not rows:
        raise ValueError("nexttile needs a grid here. Call tiledlayout(rows, columns) first.")
    numbers = [argument for argument in arguments if not isinstance(argument, Handle)]
    tile = as_count(numbers[0], "The tile", least=1) if numbers else used + 1
    window.tiles = (rows, columns, max(tile, used))
    return subplot(rows, columns, tile)


def yyaxis(*arguments: Any) -> None:
    """Choose the 'left' or the 'right' one of two y axes."""
    handle, [side] = target_axes(arguments)
    if side.lower() not in ("left", "right"):
        raise ValueError(f"yyaxis takes 'left' or 'right', but got {side!r}.")
    if not handle.sides:
        twin = AxesHandle(handle.window, handle.drawing.twinx(), handle.cell)
        handle.sides = twin.sides = [handle, twin]
        rulers.give_matlab_look(twin.drawing)
        keep_in_cell(handle, twin.drawing)
        handle.drawing.tick_params(right=False)
        for each, colour in zip(handle.sides, COLOUR_ORDER, strict=False):
            each.change({"YColor": colour, "ColorOrder": colour, "NextPlot": handle.NextPlot})
    handle.sides[side.lower() == "right"].make_current()


def hold(*arguments: Any) -> None:
    """With 'on', add later plots to the axes. With 'off', let them replace what is there."""
    handle, rest = target_axes(arguments)
    word = rest[0] if rest else not ishold(handle)
    is_held = word == "all" or is_on(word)
    for each in handle.sides or [handle]:
        each.settings["NextPlot"] = "add" if is_held else "replace"


def ishold(*arguments: Any) -> bool:
    """Tell whether hold is on."""
    return bool(target_axes(arguments)[0].settings["NextPlot"].lower() == "add")


def cla(*arguments: Any) -> None:
    """Remove what the axes hold. With 'reset', their labels and settings go too."""
    handle, rest = target_axes(arguments)
    if rest:
        handle.reset()
    else:
        handle.clear()


def _switch(handle: AxesHandle, names: list[str], words: list[Any]) -> None:
    """Turn properties on or off, or, with no word, the other way than they are."""
    state = is_on(words[0]) if words else not is_on(handle.settings[names[0]])
    handle.change(dict.fromkeys(names, "on" if state else "off"))


def grid(*arguments: Any) -> None:
    """Show or hide grid lines: 'on', 'off' or 'minor'."""
    handle, words = target_axes(arguments)
    if words and str(words[0]).lower() == "minor":
        _switch(handle, ["XMinorGrid", "YMinorGrid"], [])
    else:
        _switch(handle, ["XGrid", "YGrid", "ZGrid"], words)


def box(*arguments: Any) -> None:
    """Show or hide the frame round the axes: 'on' or 'off'."""
    handle, words = target_axes(arguments)
    _switch(handle, ["Box"], words)


def _tight_limits(handle: AxesHandle, letters: str = "XY") -> Settings:
    bounds = handle.drawing.xy_dataLim if handle.is_3d else handle.drawing.dataLim
    ranges = {"X": bounds.intervalx, "Y": bounds.intervaly}
    return {f"{k}Lim": ranges[k] for k in letters if k in ranges and ranges[k][0] < ranges[k][1]}


_AXIS_WORDS: dict[str, Settings] = {
    "on": {"Visible": "on"},
    "off": {"Visible": "off"},
    "equal": {"DataAspectRatio": np.ones(3)},
    "image": {"DataAspectRatio": np.ones(3)},
    "square": {"DataAspectRatio": EMPTY, "PlotBoxAspectRatio": np.ones(3)},
    "normal": {"DataAspectRatio": EMPTY, "PlotBoxAspectRatio": EMPTY},
    "auto": {f"{letter}LimMode": "auto" for letter in "XYZ"},
    "manual": {f"{letter}LimMode": "manual" for letter in "XYZ"},
    "ij": {"YDir": "reverse"},
    "xy": {"YDir": "normal"},
    **{word: {} for word in ("tight", "padded", "fill", "vis3d")},
}


def axis(*arguments: Any) -> Any:
    """Set the limits, ``axis([x1, x2, y1, y2])``, or a style such as 'equal' or 'tight'."""
    handle, rest = target_axes(arguments)
    if not rest:
        return np.hstack([handle.read(f"{k}Lim") for k in ("XYZ" if handle.is_3d else "XY")])
    for given in rest:
        if not isinstance(given, str):
            limits = to_numbers(given).ravel()
            if len(limits) not in (4, 6, 8):
                raise ValueError(f"axis takes 4, 6 or 8 limits, but got {len(limits)}.")
            names = ("XLim", "YLim", "ZLim", "CLim")
            handle.change(dict(zip(names, limits.reshape(-1, 2), strict=False)))
        elif (word := given.lower()) in _AXIS_WORDS:
            handle.change(
                _AXIS_WORDS[word] | (_tight_limits(handle) if word in ("tight", "image") else {})
            )
        else:
            raise ValueError(f"axis has no style {given!r}. Choose from: {', '.join(_AXIS_WORDS)}.")
    return None


def _command(function: str, name: str, meaning: str) -> Callable[..., Any]:
    """Make the command that sets one property of the axes, or returns it."""

    def command(*arguments: Any) -> Any:
        handle, rest = target_axes(arguments)
        if not rest:
            return handle.read(name)
        word = rest[0].lower() if isinstance(rest[0], str) else ""
        if word not in ("auto", "manual", "tight", "padded"):
            handle.change({name: rest[0]})
        elif word == "tight":
            handle.change(_tight_limits(handle, name[0]))
        elif name == "CLim" and word == "auto":
            handle.change({name: EMPTY})
        elif f"{name}Mode" in handle.settings:
            handle.change({f"{name}Mode": "manual" if word == "manual" else "auto"})
        return None

    command.__name__ = command.__qualname__ = function
    command.__doc__ = f"Set {meaning}. With no argument, return the present value."
    return command


xlim = _command("xlim", "XLim", "the limits of the x axis")
ylim = _command("ylim", "YLim", "the limits of the y axis")
zlim = _command("zlim", "ZLim", "the limits of the z axis")
clim = _command("clim", "CLim", "the numbers at the two ends of the colour map")
caxis = _command("caxis", "CLim", "the numbers at the two ends of the colour map")
xticks = _command("xticks", "XTick", "where the x axis has ticks")
yticks = _command("yticks", "YTick", "where the y axis has ticks")
zticks = _command("zticks", "ZTick", "where the z axis has ticks")
xticklabels = _command("xticklabels", "XTickLabel", "the text at the ticks of the x axis")
yticklabels = _command("yticklabels", "YTickLabel", "the text at the ticks of the y axis")
xtickangle = _command("xtickangle", "XTickLabelRotation", "the angle of the x axis's tick labels")
ytickangle = _command("ytickangle", "YTickLabelRotation", "the angle of the y axis's tick labels")
xtickformat = _command("xtickformat", "XTickLabelFormat", "the format of the x axis's tick labels")
ytickformat = _command("ytickformat", "YTickLabelFormat", "the format of the y axis's tick labels")
daspect = _command("daspect", "DataAspectRatio", "how many units of each axis are equally long")
pbaspect = _command("pbaspect", "PlotBoxAspectRatio", "the shape of the axes' box")


def linkaxes(handles: Any, letters: str = "xy") -> None:
    """Give several axes the limits that cover them all."""
    linked = handles_in(handles)
    for name in [f"{letter.upper()}Lim" for letter in "xy" if letter in letters]:
        limits = np.vstack([handle.read(name) for handle in linked])
        for handle in linked:
            handle.change({name: np.array([limits.min(), limits.max()])})


def set_view(*arguments: Any, nargout: int = 1) -> Any:
    """Turn the axes to an azimuth and an elevation. 2 looks from above, and 3 from the side."""
    handle, rest = target_axes(arguments)
    if not rest:
        angles = to_numbers(handle.read("View"))
        return tuple(angles[0].tolist()) if nargout == 2 else angles
    match np.concatenate([to_numbers(value).ravel() for value in rest]).tolist():
        case [2]:
            angles = np.array(rulers.FROM_ABOVE, float)
        case [3]:
            angles = rulers.OBLIQUE
        case [azimuth, elevation]:
            angles = np.array([azimuth, elevation])
        case [x, y, z]:
            angles = np.degrees([np.arctan2(x, -y), np.arctan2(z, np.hypot(x, y))])
        case _:
            raise ValueError("view takes a network, 2, 3, or an azimuth and an elevation.")
    handle.change({"View": angles})
    return None
