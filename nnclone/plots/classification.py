"""Plots of how well outputs tell classes apart."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Data, Indices, as_pair
from nnclone.plots.arguments import named_sets, titled
from nnclone.plots.style import class_line, describe, legend, literal, panels, text_width
from nnclone.toolbox.classes import confusion, roc, share
from nnclone.toolbox.scores import area_under

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_RIGHT, _WRONG, _EMPTY = (0.73, 0.89, 0.76), (0.97, 0.76, 0.75), (0.99, 0.93, 0.92)
_MARGIN, _CORNER = (0.94, 0.94, 0.94), (0.82, 0.85, 0.92)
_DARK_GREEN, _DARK_RED = "#0a6b23", "#b3201c"
# With more classes, a cell that is printed on a page has room for one number only.
_MOST_DETAILED_CLASSES = 12
_NO_BREAK_SPACE = "\xa0"
_FRAME = 1.1  # inches for the title and the axis labels


def plotconfusion(*data: Data, labels: Iterable[object] | None = None) -> Figure:
    """Plot the confusion matrix, with output classes in rows and target classes in columns.

    A cell shows its count and its share of all samples. Precision is on the right, recall
    below and accuracy in the corner, each above its complement. With more than 12 classes,
    cells show only counts other than 0, and margins only the percentage that is right.

    Parameters
    ----------
    *data : t, y or t, y, name or t1, y1, name1, t2, y2, name2, ...
        Targets and outputs of shape (S, Q), as for `confusion`. Each set gets a panel.
    labels : list of str, optional
        The names of the classes. By default 1 to S, or 0 and 1 for one row.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> t, y = ind2vec([1, 1, 2, 2]), ind2vec([1, 2, 2, 2])
    >>> plotconfusion(t, y, 'Test', labels=['cat', 'dog']).savefig('confusion.png')
    """
    given = None if labels is None else _as_names(labels)
    sets = []
    for name, pair in named_sets("plotconfusion", "t, y", data):
        t, y = as_pair(*pair)
        sets.append((name, confusion(t, y, nargout=2)[1].T, _class_names(len(t), given)))
    classes = max(len(counts) for _, counts, _ in sets)
    cell = 0.48 if classes <= _MOST_DETAILED_CLASSES else 0.25
    room_for_names = _room_for(given or [""])
    side = np.clip(_FRAME + cell * (classes + 1), 4.4 if len(sets) == 1 else 3.5, 14)
    figure, grid = panels("plotconfusion", len(sets), (side + room_for_names,) * 2)
    for axes, (name, counts, names) in zip(grid, sets, strict=True):
        _draw_cells(axes, counts)
        _write_numbers(axes, counts)
        _name_classes(axes, names, (side - _FRAME) / (len(names) + 1))
        describe(axes, titled(name, "Confusion Matrix"), "Target Class", "Output Class")
    return figure


def _room_for(names: list[str]) -> float:
    """Return the inches that a column of names takes."""
    return 0.07 * min(max(map(text_width, names)), 30)


def _as_names(labels: Iterable[object]) -> list[str]:
    if isinstance(labels, str | set | frozenset) or not isinstance(labels, Iterable):
        raise TypeError(
            f"labels must be a list of names in class order, such as ['cat', 'dog'], "
            f"but it is {labels!r}."
        )
    return [str(label) for label in labels]


def _class_names(rows: int, given: list[str] | None) -> list[str]:
    numbers = ["0", "1"] if rows == 1 else [str(row + 1) for row in range(rows)]
    if given is not None and len(given) != len(numbers):
        raise ValueError(
            f"labels must hold one name for each of the {len(numbers)} classes, got {len(given)}."
        )
    return given or numbers


def _draw_cells(axes: Axes, counts: Indices) -> None:
    n = len(counts)
    colours = np.full((n + 1, n + 1, 3), _MARGIN)
    colours[:n, :n] = np.where(counts[..., None] > 0, _WRONG, _EMPTY)
    colours[range(n), range(n)] = _RIGHT
    colours[n, n] = _CORNER
    edges = np.arange(n + 2) - 0.5
    axes.pcolormesh(edges, edges, colours, edgecolors="0.55", linewidth=0.4)
    axes.axhline(n - 0.5, color="black", linewidth=1.2)
    axes.axvline(n - 0.5, color="black", linewidth=1.2)
    axes.set_ylim(n + 0.5, -0.5)


def _write_numbers(axes: Axes, counts: Indices) -> None:
    n, total, right = len(counts), counts.sum(), counts.diagonal()
    detailed = n <= _MOST_DETAILED_CLASSES
    # The widest count must fit its cell, at about 0.7 of the font size for a digit.
    digits = len(str(counts.max()))
    size = min(9, 46 / digits) if detailed else min(7, 24 / digits)

    def write(row: int, column: int, upper: str, lower: str, colours: tuple[str, str]) -> None:
        style: dict[str, Any] = {"ha": "center", "fontsize": size, "in_layout": False}
        weight = "bold" if detailed and (row == column or max(row, column) < n) else "normal"
        place = "bottom" if detailed else "center"
        axes.text(column, row, upper, va=place, color=colours[0], weight=weight, **style)
        if detailed:
            axes.text(column, row + 0.04, lower, va="top", color=colours[1], **style)

    for (row, column), count in np.ndenumerate(counts):
        if detailed or count:
            write(row, column, str(count), _percent(share(count, total)), ("black", "black"))
    margins = [(i, n, rate) for i, rate in enumerate(share(right, counts.sum(axis=1)))]
    margins += [(n, i, rate) for i, rate in enumerate(share(right, counts.sum(axis=0)))]
    for row, column, rate in [*margins, (n, n, share(right.sum(), total))]:
        upper = _percent(rate) if detailed else _percent(rate).rstrip("%")
        write(row, column, upper, _percent(1 - rate), (_DARK_GREEN, _DARK_RED))


def _percent(fraction: Data) -> str:
    if np.isnan(fraction):
        return "n/a"
    return f"{float(fraction):.1%}".replace("100.0", "100")


def _name_classes(axes: Axes, names: list[str], cell: float) -> None:
    """Write the names along both axes, slanted if they are wider than a cell's inches."""
    detailed = len(names) <= _MOST_DETAILED_CLASSES
    ticks = names if detailed else [*names, "%"]
    wrapped = [textwrap.fill(name, 20) for name in ticks] if detailed else ticks
    style = literal(*names)
    axes.tick_params(length=0, labelsize=9 if detailed else 8)
    axes.set_yticks(range(len(ticks)), wrapped, **style)
    if _room_for(names) > 0.9 * cell:  # slanted names stay on one line, or they would overlap
        style.update(rotation=45, ha="right", rotation_mode="anchor")
    axes.set_xticks(range(len(ticks)), ticks, **style)


def plotroc(*data: Data, labels: Iterable[object] | None = None) -> Figure:
    """Plot each class's true positive rate against its false positive rate.

    The legend gives the area under each curve (AUC).

    Parameters
    ----------
    *data : t, y or t, y, name or t1, y1, name1, t2, y2, name2, ...
        Targets and outputs of shape (S, Q), as for `roc`. Each set gets a panel.
    labels : list of str, optional
        The names of the classes, as for `plotconfusion`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plotroc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], 'Test').axes[0].get_title()
    'Test ROC'
    """
    given = None if labels is None else _as_names(labels)
    pairs = named_sets("plotroc", "t, y", data)
    sets = [(name, _roc_curves(t, y, given)) for name, (t, y) in pairs]
    classes = max(len(curves) for _, curves in sets)
    side = 4.8 if len(sets) == 1 else 3.6
    outside = math.ceil(classes / 15) if classes > 6 else 0  # legend columns beside the panel
    width = side + outside * (1.4 + _room_for(given or ["Class 10"]))
    figure, grid = panels("plotroc", len(sets), (width, side))
    for axes, (name, curves) in zip(grid, sets, strict=True):
        axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        lines = []
        for index, (class_name, tpr, fpr) in enumerate(curves):
            label = _with_area(class_name, tpr, fpr)
            lines += axes.plot(fpr, tpr, linewidth=1.6, label=label, **class_line(index))
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        describe(axes, titled(name, "ROC"), "False Positive Rate", "True Positive Rate")
        if outside:
            legend(
                axes, lines, loc="center left", bbox_to_anchor=(1, 0.5), ncols=outside, fontsize=8
            )
        else:
            legend(axes, lines, loc="lower right")
    return figure


def _with_area(name: str, tpr: Data, fpr: Data) -> str:
    area = area_under(tpr, fpr)
    # The spaces do not break, so a long name is never wrapped in the middle of this.
    result = "(no AUC)" if math.isnan(area) else f"(AUC = {area:.3f})"
    return f"{name} {result.replace(' ', _NO_BREAK_SPACE)}"


def _roc_curves(t: Data, y: Data, given: list[str] | None) -> list[tuple[str, Data, Data]]:
    """Return each curve's name, true positive rates and false positive rates."""
    t, y = as_pair(t, y)
    tpr, fpr = roc(t, y, nargout=2)
    names = [name if given else f"Class {name}" for name in _class_names(len(t), given)]
    return [(names[1], tpr, fpr)] if len(t) == 1 else list(zip(names, tpr, fpr, strict=True))
