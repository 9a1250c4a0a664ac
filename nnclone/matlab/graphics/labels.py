"""Titles, axis labels, legends and text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.errors import notice, suggestion
from nnclone.matlab.graphics.figures import current_figure
from nnclone.matlab.graphics.handle import (
    EMPTY,
    Handle,
    Settings,
    are_handles,
    as_handles,
    handles_in,
    is_on,
    properties_from,
)
from nnclone.matlab.graphics.lettering import FONT, FONT_SCALE, text_lines, write
from nnclone.matlab.graphics.marks import WORDS
from nnclone.matlab.graphics.panels import AxesHandle, Label, Mark, target_axes
from nnclone.matlab.graphics.style import colour
from nnclone.matlab.values import class_of, to_numbers

_INSIDE = {
    "best": "best",
    "northeast": "upper right",
    "northwest": "upper left",
    "southwest": "lower left",
    "southeast": "lower right",
    "north": "upper center",
    "south": "lower center",
    "east": "center right",
    "west": "center left",
}
# The legend's own corner, the point that it touches, and the side of the axes that makes room.
_OUTSIDE = {
    "best": ("upper left", (1, 1), 2),
    "northeast": ("upper left", (1, 1), 2),
    "southeast": ("lower left", (1, 0), 2),
    "east": ("center left", (1, 0.5), 2),
    "northwest": ("upper right", (-0.12, 1), 0),
    "southwest": ("lower right", (-0.12, 0), 0),
    "west": ("center right", (-0.12, 0.5), 0),
    "north": ("lower center", (0.5, 1.07), 3),
    "south": ("upper center", (0.5, -0.14), 1),
}
_CORNER_LETTERS = {"ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest"}
_LEGEND = FONT | {
    "FontSize": 9,
    "String": EMPTY,
    "Location": "northeast",
    "Position": EMPTY,
    "Orientation": "vertical",
    "NumColumns": 1,
    "Box": "on",
    "Color": "w",
    "EdgeColor": "k",
    "TextColor": "k",
    "Interpreter": "tex",
    "AutoUpdate": "on",
    "Units": "normalized",
}


class Legend(Handle):
    """A legend. Without a list of marks it follows all that its axes hold, then and later."""

    axes: AxesHandle
    listed: Sequence[Handle]
    heading: Label

    def __init__(self, axes: AxesHandle, listed: list[Handle]) -> None:
        super().__init__("legend", _LEGEND, axes)
        vars(self).update(axes=axes, listed=listed, heading=Label(self, self._heading_text))

    def _heading_text(self) -> Any:
        box = self.axes.drawing.get_legend()
        if box is None or not any(text_lines(self.heading.settings["String"])):
            return None
        box.set_title(" ")
        return box.get_title()

    def measured(self) -> dict[str, Any]:
        return super().measured() | {"Title": lambda: self.heading}

    def entries(self) -> list[Mark]:
        parts = self.listed or [p for side in self.axes.sides or [self.axes] for p in side.parts()]
        marks = [mark for mark in parts if isinstance(mark, Mark) and mark.artists]
        return [m for m in marks if m.kind.in_legend and is_on(m.settings["HandleVisibility"])]

    def show_changes(self, changed: Settings) -> None:
        settings, marks = self.settings, self.entries()
        if "String" in changed:
            names = text_lines(changed["String"])
            marks = self.listed = marks[: len(names)]
            for mark, name in zip(marks, names, strict=False):
                mark.settings["DisplayName"] = name
        names = [mark.settings["DisplayName"] for mark in marks]
        if np.size(settings["String"]) > 0:  # '' leaves a line out
            marks = [mark for mark, name in zip(marks, names, strict=True) if name]
        self.remove()
        self.axes.key = self
        if not marks or not is_on(settings["Visible"]):
            return
        place, side = _place(settings)
        in_a_row = settings["Orientation"].lower() == "horizontal"
        box = self.axes.drawing.legend(
            [mark.artists[0] for mark in marks],
            [" "] * len(marks),
            ncols=len(marks) if in_a_row else int(settings["NumColumns"]),
            fontsize=FONT_SCALE * float(settings["FontSize"]),
            frameon=is_on(settings["Box"]),
            facecolor=colour(settings["Color"]),
            edgecolor=colour(settings["EdgeColor"]),
            **{"fancybox": False, "framealpha": 1, "labelspacing": 0.3} | place,
        )
        box.set_gid(side)
        self.heading.change({})
        box.get_frame().set_linewidth(0.6)
        for number, (mark, text) in enumerate(zip(marks, box.get_texts(), strict=False), start=1):
            name = mark.settings["DisplayName"] or f"data{number}"
            write(text, name, settings | {"Color": settings["TextColor"]})

    def remove(self) -> None:
        self.axes.key = None
        if box := self.axes.drawing.get_legend():
            box.remove()


def _place(settings: Settings) -> tuple[dict[str, Any], str | None]:
    """Return where a legend goes, as matplotlib's options, and its side if that is outside."""
    where = str(settings["Location"]).lower()
    direction = where.removesuffix("outside")
    direction = _CORNER_LETTERS.get(direction, direction)
    if where == "none" or np.size(settings["Position"]):
        return {"loc": "best"}, None
    if direction not in _INSIDE:
        raise ValueError(f"{where!r} is not a place for a legend. {suggestion(where, _INSIDE)}")
    if not where.endswith("outside"):
        return {"loc": _INSIDE[direction]}, None
    corner, anchor, side = _OUTSIDE[direction]
    return {"loc": corner, "bbox_to_anchor": anchor}, str(side)


def legend(*arguments: Any) -> Any:
    """Name the lines: ``legend('a', 'b')``, ``legend([h1, h2], names, 'Location', 'best')``."""
    axes, rest = target_axes(arguments)
    listed = handles_in(rest.pop(0)) if rest and are_handles(rest[0]) else []
    if listed and isinstance(listed[0], Mark):
        axes = listed[0].axes
    switch = rest[0].lower() if len(rest) == 1 and isinstance(rest[0], str) else ""
    switches = {"off": ("Visible", "off"), "hide": ("Visible", "off"), "show": ("Visible", "on")}
    switches |= {"boxoff": ("Box", "off"), "boxon": ("Box", "on")}
    if switch in switches or not (rest or listed):
        handle = axes.key or Legend(axes, [])
        handle.change(dict([switches.get(switch, switches["show"])]))
        return handle
    names, properties = _names_and_properties(rest)
    handle = Legend(axes, listed)
    if len(names) > len(handle.entries()):
        notice("legend has more names than there are lines, so it ignores the others.")
    handle.change(({"String": names} if names else {}) | properties)
    return handle


def _names_and_properties(arguments: Sequence[Any]) -> tuple[list[str], Settings]:
    """Split a legend's arguments where the first property's name stands with a value after it."""
    known = {name.lower() for name in _LEGEND} - {"string"}
    rest, names = list(arguments), []
    if rest and class_of(rest[-1]) == "double" and not (len(rest) > 1 and _is_in(rest[-2], known)):
        corner = int(to_numbers(rest.pop()).flat[0])  # old releases number the corners
        rest += ["Location", list(_INSIDE)[corner] if 0 <= corner <= 4 else "eastoutside"]
    while rest and not (len(rest) % 2 == 0 and _starts_properties(rest, known)):
        names += text_lines(rest.pop(0))
    return names, properties_from("legend", rest)


def _is_in(value: Any, known: set[str]) -> bool:
    return isinstance(value, str) and value.lower() in known


def _starts_properties(rest: Sequence[Any], known: set[str]) -> bool:
    """Tell a property from a line that is called, say, 'Position': that one takes numbers."""
    is_named_like_one = _is_in(rest[0], {"position"}) and isinstance(rest[1], str)
    return _is_in(rest[0], known) and not is_named_like_one


def _label(function: str, name: str, arguments: Sequence[Any]) -> Any:
    if arguments and isinstance(arguments[0], Handle):
        label, rest = arguments[0].read(name), list(arguments[1:])
    else:
        axes, rest = target_axes(arguments)
        label = (axes.sides[0] if axes.sides and name != "YLabel" else axes).label(name)
    if not rest:
        raise TypeError(f"{function} needs its text.")
    words = rest.pop(0)
    if len(rest) % 2 and name == "Title":  # a subtitle
        words = [*text_lines(words), *text_lines(rest.pop(0))]
    label.change({"String": words} | properties_from(function, rest))
    return label


def title(*arguments: Any) -> Any:
    """Write a title above the axes. A cell gives several lines."""
    return _label("title", "Title", arguments)


def xlabel(*arguments: Any) -> Any:
    """Label the x axis."""
    return _label("xlabel", "XLabel", arguments)


def ylabel(*arguments: Any) -> Any:
    """Label the y axis."""
    return _label("ylabel", "YLabel", arguments)


def zlabel(*arguments: Any) -> Any:
    """Label the z axis."""
    return _label("zlabel", "ZLabel", arguments)


def subtitle(*arguments: Any) -> Any:
    """Add a second line to the title."""
    axes, (words, *_) = target_axes(arguments)
    return title(axes, axes.label("Title").settings["String"], words)


def sgtitle(words: Any, *pairs: Any) -> Any:
    """Write a title above all the axes of the figure."""
    figure = current_figure()
    artist = figure.drawing.suptitle("")
    label = Label(figure, lambda: artist, FontSize=13)
    label.change({"String": words} | properties_from("sgtitle", pairs))
    return label


suptitle = sgtitle


def text(*arguments: Any) -> Any:
    """Write at one point or at several: ``text(x, y, 'words')``, ``text(x, y, z, 'words')``."""
    axes, rest = target_axes(arguments)
    count = 3 if len(rest) % 2 == 0 else 2
    if len(rest) <= count:
        raise TypeError("text takes x, y and then the text.")
    places = np.column_stack(np.broadcast_arrays(*(to_numbers(v).ravel("F") for v in rest[:count])))
    words, properties = text_lines(rest[count]), properties_from("text", rest[count + 1 :])
    each = words if len(words) == len(places) else ["\n".join(words)] * len(places)
    own = [{"Position": place, "String": w} for place, w in zip(places, each, strict=True)]
    return as_handles([axes.add(WORDS, settings, properties) for settings in own])


def annotation(shape: str, box: Any, *pairs: Any) -> Any:
    """Write in a box at ``[left, bottom, width, height]``, given as shares of the figure."""
    if shape.lower() != "textbox":
        raise NotImplementedError(f"annotation draws only a 'textbox' here, not {shape!r}.")
    left, bottom, _, height = to_numbers(box).ravel()
    own = {"Units": "figure", "Position": np.array([left, bottom + height]), "EdgeColor": "k"}
    given = properties_from("annotation", pairs)
    look = {name: given[name] for name in given if name.lower() != "fitboxtotext"}
    return target_axes([])[0].add(WORDS, own, {"VerticalAlignment": "top"}, look)
