"""Commands for figures and handles: open, close, save, find, get and set."""

import re
from pathlib import PurePath
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.errors import notice
from nnclone.matlab.base.paths import path_to_write
from nnclone.matlab.graphics.figures import (
    SCREEN,
    FigureHandle,
    current_figure,
    desktop,
    existing_figure,
    new_figure,
    numbered_figure,
    pyplot,
)
from nnclone.matlab.graphics.handle import (
    EMPTY,
    Handle,
    are_handles,
    as_handles,
    handles_in,
    properties_from,
)
from nnclone.matlab.values import to_array, to_numbers, to_text
from nnclone.structs import Struct

_ENDINGS = {"jpeg": "jpg", "tiff": "tif", "epsc": "eps", "eps2": "eps", "epsc2": "eps"}
_WRITABLE = ("png", "jpg", "tif", "pdf", "eps", "svg")
_ONLY_IN_MATLAB = ("fig", "m", "emf", "meta", "bmp")


class _Root(Handle):
    """MATLAB's ``groot``, which holds the figures."""

    def parts(self) -> list[Handle]:
        return list(desktop().open_figures())

    def change(self, properties: Any) -> None:
        notice("Settings of groot, such as default fonts, change nothing here.")


_ROOT = _Root("root", {"ScreenSize": np.array([[1.0, 1, *SCREEN]]), "Units": "pixels"}, None)


def groot() -> Handle:
    """Return the handle that holds all figures."""
    return _ROOT


def figure(*arguments: Any) -> FigureHandle:
    """Open a new figure. ``figure(n)`` and ``figure(h)`` make that figure the current one."""
    rest = list(arguments)
    if not rest or isinstance(rest[0], str | Struct):
        handle = new_figure()
    elif (found := numbered_figure(which := rest.pop(0))) is not None:
        handle = found
        pyplot().figure(handle.drawing)
    elif isinstance(which, Handle):
        raise ValueError("This figure has been closed.")
    else:
        handle = new_figure(int(to_numbers(which).item()))
    handle.change(properties_from("figure", rest))
    return handle


def gcf() -> FigureHandle:
    """Return the current figure, and open one if there is none."""
    return current_figure()


def clf(*arguments: Any) -> None:
    """Empty the current figure, or the given one."""
    figure(*[given for given in arguments if not isinstance(given, str)] or [gcf()]).clear()


def close(*arguments: Any) -> None:
    """Close the current figure, the given ones, or with 'all' every figure."""
    opened = desktop().open_figures()
    if not arguments:
        chosen = [existing_figure()] if opened else []
    elif not isinstance(arguments[0], str):
        chosen = [numbered_figure(which) for which in to_array(arguments[0]).flat]
    elif arguments[0].isdecimal():
        chosen = [numbered_figure(int(arguments[0]))]
    else:
        is_all = "all" in arguments
        chosen = [handle for handle in opened if is_all or handle.Name == arguments[0]]
    for handle in filter(None, chosen):
        handle.remove()


def _handles(value: Any) -> list[Handle]:
    """Return the handles that a value holds. The number 0 is `groot`, and others are figures."""
    if are_handles(value) or isinstance(value, str | list):
        return handles_in(value)
    found = [numbered_figure(number) if number else _ROOT for number in to_numbers(value).flat]
    if None in found:
        raise ValueError("There is no open figure with this number.")
    return list(filter(None, found))


def set(handles: Any, *pairs: Any) -> None:
    """Change properties: ``set(h, 'LineWidth', 2, 'Color', 'r')``."""
    if len(pairs) == 2 and all(isinstance(cell, Cell) for cell in pairs):  # a row for each handle
        names, rows, chosen = pairs[0].by_columns(), pairs[1].rows(), _handles(handles)
        for handle, row in zip(chosen, rows * len(chosen) if len(rows) == 1 else rows, strict=True):
            handle.change(dict(zip(names, row, strict=True)))
        return
    properties = properties_from("set", pairs)
    for handle in _handles(handles):
        handle.change(properties)


def get(handles: Any, name: Any = None) -> Any:
    """Return a property, in a cell for several handles. With no name, return all in a struct."""
    chosen = _handles(handles)
    values = [
        Struct({n: h.read(n) for n in h.settings}) if name is None else h.read(to_text(name))
        for h in chosen
    ]
    return values[0] if len(values) == 1 else Cell(values, (len(values), 1)) if values else EMPTY


def findobj(*arguments: Any) -> Any:
    """Return the handles with given properties, newest first: ``findobj(h, 'Type', 'line')``."""
    has_start = len(arguments) % 2
    wanted = properties_from("findobj", arguments[has_start:])
    waiting, found = _handles(arguments[0])[::-1] if has_start else [_ROOT], []
    while waiting:
        handle = waiting.pop()
        waiting += handle.parts()
        if all(_has(handle, name, value) for name, value in wanted.items()):
            found.append(handle)
    return as_handles(found)


findall = findobj


def ishandle(value: Any) -> bool:
    """Tell whether a value is a handle whose figure is open."""
    return isinstance(value, Handle) and numbered_figure(value) is not None


def _has(handle: Handle, name: str, wanted: Any) -> bool:
    value = getattr(handle, name, None)
    if isinstance(value, str) and isinstance(wanted, str):
        return value.lower() == wanted.lower()
    return value is not None and np.array_equal(to_array(value), to_array(wanted))


def delete(handles: Any) -> None:
    """Remove lines, axes or figures. Unlike MATLAB's, it does not delete files."""
    if isinstance(handles, str):
        raise NotImplementedError("delete removes only graphics here. It does not delete files.")
    for handle in _handles(handles):
        handle.remove()


def _save(which: Any, name: Any, form: str = "", dpi: float = 150) -> None:
    handle = numbered_figure(which)
    if handle is None:
        raise ValueError("This figure has been closed, so it cannot be saved.")
    name = to_text(name, "The file's name")
    ending = PurePath(name).suffix[1:].lower()
    form = form.lower() or ending or "fig"
    if form in _ONLY_IN_MATLAB:
        name = f"{name[: -len(ending) - 1] if ending in _ONLY_IN_MATLAB else name}.png"
        notice(f"A figure cannot be saved as .{form} here, so it goes to {name}.")
        form = "png"
    form = _ENDINGS.get(form, form)
    if form not in _WRITABLE:
        raise ValueError(
            f"A figure cannot be saved as {form!r}. Choose from: {', '.join(_WRITABLE)}."
        )
    handle.drawing.savefig(path_to_write(name, f".{form}"), format=form, dpi=dpi)


def saveas(handle: Any, name: Any, form: str = "") -> None:
    """Save a figure as a picture: ``saveas(gcf(), 'result.png')``."""
    _save(handle, name, form)


def savefig(*arguments: Any) -> None:
    """Save a figure. MATLAB's .fig files cannot be written, so it becomes a .png picture."""
    rest = list(arguments)
    handle = rest.pop(0) if rest and not isinstance(rest[0], str) else gcf()
    _save(handle, rest[0] if rest else "Untitled", "fig")


def exportgraphics(handle: Any, name: Any, *pairs: Any) -> None:
    """Save a figure as a picture: ``exportgraphics(gcf(), 'result.png', 'Resolution', 300)``."""
    options = {
        key.lower(): value for key, value in properties_from("exportgraphics", pairs).items()
    }
    _save(handle, name, dpi=float(to_numbers(options.get("resolution", 150)).item()))


def print(*arguments: Any) -> None:
    """Save a figure as a picture: ``print('result', '-dpng', '-r300')``."""
    which, name, form, dpi = None, "", "", 150
    for given in arguments:
        if not isinstance(given, str):
            which = given
        elif option := re.fullmatch(r"-([rf])(\d+)", given):
            which, dpi = (
                (int(option[2]), dpi) if option[1] == "f" else (which, int(option[2]) or dpi)
            )
        elif given.startswith("-d"):
            form = given[2:]
        elif not given.startswith("-"):
            name = given
    if not name:
        raise ValueError("print needs the name of a file here. It cannot reach a printer.")
    _save(gcf() if which is None else which, name, form, dpi)


def drawnow(*arguments: Any) -> None:
    """Do nothing: figures appear when the script ends."""


shg = rotate3d = zoom = movegui = drawnow


def waitbar(*arguments: Any) -> Handle:
    """Return a handle that `close` accepts. No progress bar is shown."""
    return Handle("figure", {"Name": ""}, None)


def waitforbuttonpress() -> int:
    """Go on at once, as after a click, and say so."""
    notice("waitforbuttonpress does not wait here. The figures appear when the script ends.")
    return 0
