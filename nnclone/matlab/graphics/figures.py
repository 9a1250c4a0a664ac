"""Figures: MATLAB's numbered windows, kept in pyplot."""

import atexit
import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nnclone.matlab.graphics.handle import EMPTY, Handle, Settings
from nnclone.matlab.graphics.style import colour
from nnclone.matlab.values import to_numbers

PIXELS_PER_INCH = 96
_DEFAULT_POSITION = np.array([[680.0, 458, 614, 461]])
# These are kept for `get`, but change nothing here.
_WINDOW_ONLY = {
    "NumberTitle": "on",
    "MenuBar": "figure",
    "ToolBar": "auto",
    "Resize": "on",
    "Renderer": "painters",
    "WindowState": "normal",
    "WindowStyle": "normal",
    "InvertHardcopy": "on",
    "PaperUnits": "inches",
    "PaperPositionMode": "auto",
    "PaperOrientation": "portrait",
    "PaperPosition": EMPTY,
    "PaperSize": EMPTY,
}
_FIRST_ASIDE = 1001
SCREEN = (1920, 1080)
_PIXELS_PER_UNIT: dict[str, Any] = {
    "pixels": 1,
    "inches": PIXELS_PER_INCH,
    "centimeters": PIXELS_PER_INCH / 2.54,
    "points": PIXELS_PER_INCH / 72,
    "normalized": SCREEN,
}


class FigureHandle(Handle):
    """A figure. `drawing` is matplotlib's Figure."""

    drawing: Any
    panels: dict[Any, Handle]  # the handles of its axes, by matplotlib's Axes
    tiles: tuple[int, int, int]  # the rows and columns of `tiledlayout`, and the tiles in use

    def __init__(self, drawing: Any, number: int) -> None:
        defaults = {"Number": number, "Name": "", "Color": "w", "Units": "pixels", **_WINDOW_ONLY}
        place = {"Position": _DEFAULT_POSITION, "OuterPosition": _DEFAULT_POSITION}
        super().__init__("figure", defaults | place | {"Colormap": EMPTY}, None)
        vars(self).update(drawing=drawing, panels={}, tiles=(0, 0, 0))

    def parts(self) -> list[Handle]:
        from nnclone.matlab.graphics.panels import handle_of_axes

        return [handle_of_axes(self, axes) for axes in self.drawing.axes]

    def show_changes(self, changed: Settings) -> None:
        for name in changed.keys() & {"Position", "OuterPosition"}:
            scale = _PIXELS_PER_UNIT.get(self.settings["Units"].lower(), 1)
            pixels = to_numbers(changed[name]).ravel()[2:] * scale
            self.drawing.set_size_inches(np.clip(pixels, 100, 8000) / PIXELS_PER_INCH)
        if "Color" in changed:
            self.drawing.set_facecolor(colour(changed["Color"]))
        if "Colormap" in changed:
            for axes in self.parts():
                axes.change({"Colormap": changed["Colormap"]})
        if self.drawing.canvas.manager and changed.keys() & {"Number", "Name"}:
            title = f"Figure {self.settings['Number']}: {self.settings['Name']}".strip(": ")
            self.drawing.canvas.manager.set_window_title(title)

    @property
    def file_stem(self) -> str:
        number = self.settings["Number"]
        return f"figure_{number}" if number < _FIRST_ASIDE else f"view_{number - _FIRST_ASIDE + 1}"

    def clear(self) -> None:
        self.drawing.clear()
        self.drawing.set_layout_engine("none")
        self.panels, self.tiles = {}, (0, 0, 0)

    def remove(self) -> None:
        pyplot().close(self.drawing)


@dataclass
class Desktop:
    """The figures of one run, by MATLAB's numbers."""

    has_windows: bool = True
    cleanup: ExitStack | None = None  # only inside `fresh_desktop`
    is_started: bool = False
    foreign: set[int] = field(default_factory=set)  # pyplot's figures that are never current
    figures: dict[int, FigureHandle] = field(default_factory=dict)

    def open_figures(self) -> list[FigureHandle]:
        """Return the figures that are not closed, in the order of their numbers."""
        if self.is_started:
            still_open = set(pyplot().get_fignums())
            self.figures = {n: f for n, f in self.figures.items() if f.drawing.number in still_open}
        return [self.figures[number] for number in sorted(self.figures)]

    def free_number(self, first: int = 1) -> int:
        taken = {figure.settings["Number"] for figure in self.open_figures()}
        return next(number for number in itertools.count(first) if number not in taken)


_desktops = [Desktop()]


def desktop() -> Desktop:
    return _desktops[-1]


@contextmanager
def fresh_desktop(*, windows: bool) -> Iterator[Desktop]:
    """Start with no figures, as MATLAB does. Without `windows`, close them all at the end."""
    with ExitStack() as cleanup:
        _desktops.append(Desktop(windows, cleanup))
        try:
            yield desktop()
        finally:
            for figure in [] if windows else desktop().open_figures():
                figure.remove()
            _desktops.pop()


def pyplot() -> Any:
    """Return pyplot, which is loaded only when something is drawn."""
    import matplotlib.pyplot as plt

    own = desktop()
    if own.is_started:
        return plt
    own.is_started = True
    if own.cleanup is None:
        atexit.register(_show_at_exit)
        return plt
    own.foreign = set(plt.get_fignums())
    own.cleanup.enter_context(plt.rc_context({"figure.max_open_warning": 0}))
    if not own.has_windows:
        own.cleanup.callback(plt.switch_backend, plt.get_backend())
        plt.switch_backend("agg")
    return plt


def can_show() -> bool:
    """Tell whether figures can appear, in windows or in a notebook."""
    from matplotlib.backends.registry import BackendFilter, backend_registry

    only_files = backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE)  # type: ignore[no-untyped-call]
    return pyplot().get_backend().lower() not in only_files


def _show_at_exit() -> None:
    """Let a port that runs as ``python script.py`` end with its figures, as the script did."""
    if hasattr(sys, "ps1") or not desktop().open_figures():
        return
    if can_show():
        pyplot().show()
    else:
        advice = "Save one with saveas(gcf(), 'name.png')."
        print(f"There is no display for the figures. {advice}", file=sys.stderr)


def _adopt(drawing: Any, number: int | None = None) -> FigureHandle:
    """Return the handle of one of pyplot's figures, and give a new one its number."""
    own = desktop()
    for figure in own.open_figures():
        if figure.drawing is drawing:
            return figure
        if figure.drawing.number == drawing.number:  # closed, and pyplot has used its number again
            del own.figures[figure.settings["Number"]]
    number = number or own.free_number()
    own.figures[number] = FigureHandle(drawing, number)
    own.figures[number].change({"Number": number})
    return own.figures[number]


def new_figure(number: int | None = None) -> FigureHandle:
    """Open an empty figure, and make it the current one."""
    from nnclone.plots.figure import ToolboxFigure

    plt, own = pyplot(), desktop()
    number = number or own.free_number()
    in_pyplot = next(n for n in itertools.count(number) if not plt.fignum_exists(n))
    drawing = plt.figure(in_pyplot, FigureClass=ToolboxFigure)
    drawing.set_layout_engine("none")  # axes place themselves, as MATLAB's do
    own.foreign.discard(in_pyplot)
    return _adopt(drawing, number)


def existing_figure() -> FigureHandle | None:
    """Return the current figure, if the run has one."""
    plt = pyplot()
    if plt.get_fignums() and plt.gcf().number not in desktop().foreign:
        return _adopt(plt.gcf())
    return None


def current_figure() -> FigureHandle:
    return existing_figure() or new_figure()


def numbered_figure(value: Any) -> FigureHandle | None:
    """Return the open figure that a handle or a number stands for."""
    figures = desktop().open_figures()
    if isinstance(value, Handle):
        while value.holder is not None:
            value = value.holder
        return value if value in figures else None
    number = to_numbers(value)
    if number.size != 1 or number.item() < 1 or number.item() % 1:
        raise ValueError("A figure is named by its handle, or by a whole number from 1.")
    return desktop().figures.get(int(number.item()))


def draw_with_toolbox(plot: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call a toolbox plot, which fills the current figure if that is empty, or opens its own."""
    from matplotlib.figure import Figure

    figure = current_figure()  # never one from before the run
    if not any(axes.has_data() or axes.texts for axes in figure.drawing.axes):
        figure.clear()  # hold or subplot has left empty axes
    result = plot(*arguments, **options)
    figure = current_figure()
    return figure if isinstance(result, Figure) else result


def draw_aside(plot: Callable[..., Any], *arguments: Any) -> FigureHandle:
    """Draw in a window that neither takes a script's figure number nor becomes current."""
    before = existing_figure()
    figure = new_figure(desktop().free_number(_FIRST_ASIDE))
    plot(*arguments)
    if before is not None:
        pyplot().figure(before.drawing)
    desktop().foreign.add(figure.drawing.number)
    return figure
