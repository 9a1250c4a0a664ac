"""The figures, colours and text that all plots share. Nothing here changes rcParams."""

from __future__ import annotations

import importlib
import itertools
import math
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from unicodedata import east_asian_width
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BLUE, GREEN, RED, GREY, ORANGE = "#0b46d8", "#109a2e", "#dc1f1f", "#555555", "#f08c00"
# Training, validation, test and all, in the order in which MATLAB scripts plot them.
SET_COLOURS = (BLUE, GREEN, RED, GREY, "#8e44ad", "#12a5b5")

_MOST_OPEN_FIGURES = 8
_FIRST_NUMBER = 1_000_001  # far from those that a script names, as in plt.figure(2)
_serial_numbers = itertools.count(1)
# The figures that we have opened, oldest first, each with its kind of plot.
_kinds: WeakKeyDictionary[Figure, str] = WeakKeyDictionary()


def new_figure(kind: str, size: tuple[float, float], *, window: bool = True) -> Figure:
    """Return an empty figure of `size` inches that lays itself out and can draw Chinese.

    It is pyplot's current figure, so ``plt.title``, ``plt.savefig`` and ``plt.show`` reach it.
    As in MATLAB, an empty figure that the user has just opened is drawn into. With
    ``window=False`` pyplot is left out, which suits figures that are only saved.
    """
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    from nnclone.plots.figure import ToolboxFigure

    if not window:
        return FigureCanvasAgg(ToolboxFigure(figsize=size)).figure
    import matplotlib.pyplot as plt

    if plt.get_fignums() and (current := ToolboxFigure.adopt(plt.gcf(), size)):
        return current
    _close_surplus_figure()
    number = max([_FIRST_NUMBER - 1, *plt.get_fignums()]) + 1
    figure = plt.figure(number, figsize=size, FigureClass=ToolboxFigure)
    label = f"nnclone {kind} {next(_serial_numbers)}"
    figure.set_label(label)
    if figure.canvas.manager:
        figure.canvas.manager.set_window_title(label)
    _kinds[figure] = kind
    return figure


def _close_surplus_figure() -> None:
    """Let go of the oldest figure of the kind that is piling up. It can still be saved."""
    import matplotlib.pyplot as plt

    from nnclone.plots.figure import in_notebook

    ours = [figure for figure in _kinds if _is_open(figure)]
    if len(ours) >= _MOST_OPEN_FIGURES:
        [(commonest, _)] = Counter(_kinds[figure] for figure in ours).most_common(1)
        oldest = next(figure for figure in ours if _kinds[figure] == commonest)
        if in_notebook():  # the cell's end would be too late to show it
            importlib.import_module("IPython.display").display(oldest)
        plt.close(oldest)


def _is_open(figure: Figure) -> bool:
    """A closed figure's number may have gone to another, so the label is compared."""
    import matplotlib.pyplot as plt

    return figure.get_label() in plt.get_figlabels()


def panels(
    kind: str,
    count: int = 1,
    size: tuple[float, float] = (6.2, 4.4),
    *,
    columns: int | None = None,
    window: bool = True,
) -> tuple[Figure, list[Axes]]:
    """Return a new figure and `count` axes of `size` inches each, by default in a square grid."""
    columns = columns or math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    figure = new_figure(kind, (size[0] * columns, size[1] * rows), window=window)
    grid = figure.add_gridspec(rows, columns)
    axes = [figure.add_subplot(grid[index]) for index in range(count)]
    for panel in axes:
        panel.tick_params(direction="in", top=True, right=True, labelsize=9)
        # The frame needs no room of its own, and measuring each side would compute all ticks again.
        panel.spines[:].set_in_layout(False)
    return figure, axes


def text_width(text: str) -> int:
    """Return a text's width in letters. A Chinese character is as wide as two."""
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def literal(*texts: str) -> dict[str, Any]:
    """Return the Text properties that stop a ``$`` in users' text from starting a formula."""
    return {"parse_math": not any("$" in text for text in texts), "usetex": False}


def describe(axes: Axes, title: str = "", xlabel: str = "", ylabel: str = "") -> None:
    """Set the title and the axis labels, as plain text."""
    # matplotlib keeps measuring the y axis, to lift the title over a factor such as 1e6. A
    # logarithmic axis has no such factor, and is slow to measure, so its title has a fixed place.
    height = 1.0 if axes.get_yscale() == "log" else None
    axes.set_title(title, y=height, fontsize=11, fontweight="bold", **literal(title))
    axes.set_xlabel(xlabel, fontsize=10, **literal(xlabel))
    axes.set_ylabel(ylabel, fontsize=10, **literal(ylabel))


def legend(axes: Axes, handles: Sequence[Any] = (), **options: Any) -> None:
    """Add a legend of `handles`, or else of all labelled artists, as plain text."""
    entries: Sequence[Artist] = handles or axes.get_legend_handles_labels()[0]
    options = {"fontsize": 9, "fancybox": False, "edgecolor": "0.6", **options}
    # The names go in afterwards, as matplotlib would drop those that start with "_".
    box = axes.legend(entries, [" "] * len(entries), **options)
    for text, entry in zip(box.get_texts(), entries, strict=True):
        name = str(entry.get_label())
        text.set(text=textwrap.fill(name, 30), **literal(name))


def set_colour(index: int) -> str:
    """Return the colour of a data set, counted from 0."""
    return SET_COLOURS[index % len(SET_COLOURS)]


def class_line(index: int) -> dict[str, Any]:
    """Return line properties that tell up to 40 classes apart, counted from 0."""
    from matplotlib import colormaps

    dashes = ("-", "--", ":", "-.")
    return {"color": colormaps["tab10"](index % 10), "linestyle": dashes[index // 10 % 4]}
