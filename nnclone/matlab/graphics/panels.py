"""Axes, and the marks that are drawn in them.

Each mark keeps MATLAB's properties and a function that draws them. So a change only draws the mark
again, and flat axes can turn into 3-D ones with all that they hold.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nnclone.matlab.graphics import rulers
from nnclone.matlab.graphics.figures import FigureHandle, current_figure, pyplot
from nnclone.matlab.graphics.handle import EMPTY, Handle, Settings, is_on
from nnclone.matlab.graphics.lettering import FONT, TEXT, write
from nnclone.matlab.graphics.style import blue_to_yellow
from nnclone.matlab.values import to_numbers

WHOLE_FIGURE = (0.0, 0.0, 1.0, 1.0)
_LABELS = ("Title", "XLabel", "YLabel", "ZLabel")


class Kind(NamedTuple):
    """A kind of mark. `draw` returns matplotlib's artists, the one for the legend first."""

    name: str
    defaults: Settings
    draw: Callable[["AxesHandle", Settings], Sequence[Any]]
    in_legend: bool = True
    is_backdrop: bool = False  # it stays behind lines, whenever it is drawn
    only_drawn: tuple[str, ...] = ()  # properties whose numbers may not be MATLAB's


class Mark(Handle):
    """Something that is drawn in axes, such as a line."""

    kind: Kind
    axes: "AxesHandle"
    artists: list[Any]
    depth: float  # later marks lie in front, whatever their kind

    def __init__(self, kind: Kind, axes: "AxesHandle") -> None:
        super().__init__(kind.name, {"DisplayName": "", **kind.defaults}, axes)
        depth = (1 if kind.is_backdrop else 2) + 1e-6 * len(axes.marks)
        vars(self).update(kind=kind, axes=axes, artists=[], depth=depth)

    def read(self, name: str) -> Any:
        if self.spelling(name) in self.kind.only_drawn:
            raise NotImplementedError(
                f"{name} cannot be read, because MATLAB may choose other bins. Give their edges."
            )
        return super().read(name)

    def show_changes(self, changed: Settings) -> None:
        old, drawing = self.artists, self.axes.drawing
        self.artists = list(self.kind.draw(self.axes, self.settings))
        for artist in self.artists:
            artist.set(visible=is_on(self.settings["Visible"]), zorder=self.depth)
        for artist in old:
            if artist.axes is drawing:
                artist.remove()
        if old and not drawing.collections and any(name.endswith("Data") for name in changed):
            drawing.relim()
        if old and self.axes.key is not None:
            self.axes.key.change({})

    def remove(self) -> None:
        if self in self.axes.marks:
            self.axes.marks.remove(self)
            for artist in self.artists:
                artist.remove()
            self.artists = []


class Label(Handle):
    """A title or an axis label. `find` returns matplotlib's Text."""

    find: Callable[[], Any]

    def __init__(self, holder: Handle, find: Callable[[], Any], **defaults: Any) -> None:
        only_kept = {"Position": EMPTY, "Units": "data", "HorizontalAlignment": "center"}
        only_kept |= {"VerticalAlignment": "bottom"}
        settings = {**TEXT, "FontSize": 11, "String": "", "Rotation": EMPTY, **only_kept}
        super().__init__("text", settings | defaults, holder)
        vars(self).update(find=find)

    def show_changes(self, changed: Settings) -> None:
        if (artist := self.find()) is not None:
            write(artist, self.settings["String"], self.settings)
            if np.size(self.settings["Rotation"]):
                artist.set_rotation(float(self.settings["Rotation"]))


class AxesHandle(Handle):
    """A pair of axes. `drawing` is matplotlib's Axes."""

    window: FigureHandle
    drawing: Any
    cell: tuple[float, float, float, float] | None  # None if the axes place themselves
    marks: list[Mark]
    labels: dict[str, Label]
    chosen: Settings  # the properties that the script has set
    key: Handle | None  # the legend
    scale: Handle | None  # the colour bar
    sides: list["AxesHandle"]  # the left and right axes of yyaxis

    def __init__(self, window: FigureHandle, drawing: Any, cell: Any = None) -> None:
        super().__init__("axes", rulers.DEFAULTS | FONT, window)
        vars(self).update(window=window, drawing=drawing, cell=cell, sides=[])
        vars(self).update(marks=[], labels={}, chosen={}, key=None, scale=None)
        window.panels[drawing] = self

    @property
    def is_3d(self) -> bool:
        return bool(self.drawing.name == "3d")

    def parts(self) -> list[Handle]:
        from nnclone.matlab.graphics.marks import adopt_line

        known = {artist for mark in self.marks for artist in mark.artists}
        self.marks += [adopt_line(self, line) for line in self.drawing.lines if line not in known]
        return list(self.marks)

    def measured(self) -> dict[str, Callable[[], Any]]:
        labels = {name: lambda name=name: self.label(name) for name in _LABELS}
        others = {
            f"{letter}Axis": lambda letter=letter: rulers.Ruler(self, letter) for letter in "XYZ"
        }
        legend = {"Legend": lambda: self.key or EMPTY}
        return super().measured() | rulers.readers(self.drawing) | labels | others | legend

    def label(self, name: str) -> Label:
        """Return the title, or the label of an axis such as 'XLabel'."""

        def find() -> Any:
            if name == "Title":
                return self.drawing.title
            axis = getattr(self.drawing, f"{name[0].lower()}axis", None)
            return axis and axis.label

        if name not in self.labels:
            weight, size = "bold" if name == "Title" else "normal", 1.1 * self.settings["FontSize"]
            self.labels[name] = Label(self, find, FontWeight=weight, FontSize=size)
        return self.labels[name]

    def show_changes(self, changed: Settings) -> None:
        needs_3d = tuple(to_numbers(self.settings["View"]).ravel()) != rulers.FROM_ABOVE
        if "View" in changed and needs_3d != self.is_3d:
            self.rebuild(is_3d=needs_3d)
        rulers.apply(self.drawing, self.settings, changed)
        self.chosen.update(changed)
        if "FontSize" in changed:
            for label in self.labels.values():
                label.change({"FontSize": 1.1 * changed["FontSize"]})
        if changed.keys() & {"Colormap", "CLim"}:
            for part in (*self.marks, *filter(None, [self.scale])):
                part.change({})

    def rebuild(self, *, is_3d: bool) -> None:
        """Draw everything again, in new axes of matplotlib."""
        self.parts()
        old, figure = self.drawing, self.window.drawing
        current = figure.gca()
        figure.set_layout_engine("none")  # a toolbox plot may have left its own
        bounds = old.get_position(original=True).bounds
        self.drawing = figure.add_axes(bounds, projection="3d" if is_3d else None)
        figure.delaxes(old)
        figure.sca(self.drawing if current is old else current)
        rulers.give_matlab_look(self.drawing)
        keep_in_cell(self, self.drawing)
        self.window.panels[self.drawing] = self.window.panels.pop(old)
        rulers.apply(self.drawing, self.settings, self.chosen)
        for part in (*self.marks, *self.labels.values(), *filter(None, [self.key, self.scale])):
            part.change({})

    def start_plot(self, **properties: Any) -> None:
        """Make room for a new plot. Unless hold is on, the axes start afresh with `properties`."""
        if self.settings["NextPlot"].lower() == "add":
            return
        if self.sides or self.settings["NextPlot"].lower() == "replacechildren":
            self.clear()
        elif self.drawing.has_data() or self.marks or self.labels or self.chosen:
            self.reset()
        self.change(properties)

    def clear(self) -> None:
        """Remove all that is drawn, but keep the labels and the settings."""
        for mark in self.parts():
            mark.remove()
        self.settings["ColorOrderIndex"] = 1
        self.drawing.relim()

    def reset(self) -> None:
        for artist in list(self.drawing.lines):
            artist.remove()
        self.chosen = {name: self.chosen[name] for name in self.chosen.keys() & {"Position"}}
        if self.cell is None and len(self.window.drawing.axes) == 1 and not self.chosen:
            self.cell = WHOLE_FIGURE  # these axes were a toolbox plot's
        self.marks, self.labels, self.key, self.scale = [], {}, None, None
        self.settings.update(rulers.DEFAULTS | FONT | self.chosen)
        self.rebuild(is_3d=False)

    def next_colour(self) -> Any:
        order, index = to_numbers(self.settings["ColorOrder"]), self.settings["ColorOrderIndex"]
        self.settings["ColorOrderIndex"] = int(index) % len(order) + 1
        return order[None, (int(index) - 1) % len(order)]

    def colour_map(self) -> Any:
        """Return the colours that stand for numbers, as matplotlib's options."""
        from matplotlib.colors import ListedColormap

        own = [self.settings["Colormap"], self.window.settings["Colormap"]]
        table = next((to_numbers(table) for table in own if np.size(table)), None)
        limits = to_numbers(self.settings["CLim"]).ravel().tolist() or [None, None]
        colours = ListedColormap(blue_to_yellow() if table is None else table)
        return {"cmap": colours, "vmin": limits[0], "vmax": limits[1]}

    def add(self, kind: Kind, *properties: Mapping[str, Any]) -> Mark:
        """Draw a new mark. Later `properties` override earlier ones."""
        mark = Mark(kind, self)
        pairs = [pair for given in properties for pair in given.items()]
        merged = {name: value for name, value in pairs if name.lower() != "parent"}
        mark.change(merged)
        self.marks.append(mark)
        if self.key is not None and mark.settings["DisplayName"]:
            self.key.change({})
        return mark

    def make_current(self) -> None:
        pyplot().sca(self.drawing)

    def remove(self) -> None:
        if self.window.panels.pop(self.drawing, None):
            self.window.drawing.delaxes(self.drawing)


def keep_in_cell(handle: AxesHandle, drawing: Any) -> None:
    """Let axes find their place whenever they are drawn, when all their labels are known."""
    from nnclone.matlab.graphics.layout import place_in_cell

    def locate(_: Any, renderer: Any) -> Any:
        assert handle.cell is not None
        return place_in_cell(handle.cell, handle.drawing, renderer, is_twinned=bool(handle.sides))

    if handle.cell is not None:
        drawing.set_axes_locator(locate)
        if drawing is handle.drawing:
            drawing.set_position(locate(drawing, None))


def new_axes(window: FigureHandle, cell: Any = WHOLE_FIGURE) -> AxesHandle:
    """Add axes in a part of a figure, and make them the current ones."""
    window.drawing.set_layout_engine("none")
    drawing = window.drawing.add_axes((0.13, 0.11, 0.775, 0.815))
    rulers.give_matlab_look(drawing)
    handle = AxesHandle(window, drawing, cell)
    keep_in_cell(handle, drawing)
    return handle


def handle_of_axes(window: FigureHandle, drawing: Any) -> AxesHandle:
    """Return the handle of matplotlib's axes, which a toolbox plot or pyplot may have made."""
    handle = window.panels.get(drawing)
    return handle if isinstance(handle, AxesHandle) else AxesHandle(window, drawing)


def current_axes() -> AxesHandle:
    window = current_figure()
    return handle_of_axes(window, window.drawing.gca()) if window.drawing.axes else new_axes(window)


def target_axes(arguments: Sequence[Any]) -> tuple[AxesHandle, list[Any]]:
    """Return the axes that a call names first, or as 'Parent', and its other arguments."""
    if arguments and isinstance(arguments[0], AxesHandle):
        return arguments[0], list(arguments[1:])
    named = [argument for argument in arguments if isinstance(argument, AxesHandle)]
    return named[0] if named else current_axes(), list(arguments)
