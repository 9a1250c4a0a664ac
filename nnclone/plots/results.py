"""Figures of a network's outputs on its training, validation and test sets."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nnclone.arrays import Array, Data
from nnclone.network.network import Network
from nnclone.plots.arguments import titled
from nnclone.plots.fitting import draw_regression
from nnclone.plots.style import BLUE, RED, describe, legend, literal, panels, set_colour
from nnclone.toolbox.classes import confusion
from nnclone.toolbox.predictions import ALL, RECORDED_SETS, Predictions, Sets, predict_sets
from nnclone.toolbox.regression import known_pairs
from nnclone.toolbox.scores import class_scores, regression_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_TARGETS = 4
_MOST_MARKERS = 200
_USUAL_SETS = [*RECORDED_SETS.values(), ALL]


def plot_regression_panels(
    net: Network,
    x: Data,
    t: Data = None,
    sets: Sets = None,
    *,
    target: str | int | None = None,
    Xi: Data = None,
    Ai: Data = None,
) -> Figure:
    """Draw `plotregression` for the training, validation and test sets, and for all samples.

    Several targets get a row of panels each, since one R for all of them would be too high.

    Parameters
    ----------
    net, x, t, sets, Xi, Ai
        As for `score_table`.
    target : str or int, optional
        Draw only the target with this name, or at this position from 0.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> x, t = bodyfat_dataset()
    >>> [net, tr] = train(feedforwardnet(5), x, t)
    >>> plot_regression_panels(net, x, t, tr).savefig('regression.png')
    """
    found = predict_sets(net, x, t, sets, "regress", Xi, Ai)
    rows, parts = _chosen_rows(found, target), list(found.by_set(with_all=True))
    side = 4.8 if len(rows) * len(parts) == 1 else 3.6
    columns = len(parts) if len(rows) > 1 or len(parts) < 4 else None
    figure, grid = panels("plotregression", len(rows) * len(parts), (side, side), columns=columns)
    free = iter(grid)
    for row in rows:
        for index, (name, targets, outputs) in enumerate(parts):
            colour = set_colour(_USUAL_SETS.index(name) if name in _USUAL_SETS else index)
            pairs = known_pairs(targets[row], outputs[row])
            draw_regression(next(free), _panel_name(found, row, name), *pairs, colour)
    return figure


def plot_predictions(
    net: Network,
    x: Data,
    t: Data = None,
    sets: Sets = None,
    *,
    target: str | int | None = None,
    task: str | None = None,
    Xi: Data = None,
    Ai: Data = None,
) -> Figure:
    """Plot the actual and the predicted value or class of each sample, with a panel for each set.

    The samples of a set keep the order that they have in `x`, and are numbered from 1.

    Parameters
    ----------
    net, x, t, sets, task, Xi, Ai
        As for `score_table`.
    target : str or int, optional
        Draw only the numeric target with this name, or at this position from 0.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> x, t = bodyfat_dataset()
    >>> [net, tr] = train(feedforwardnet(5), x, t)
    >>> plot_predictions(net, x, t, {'Test': tr.testInd}).savefig('predictions.png')
    """
    found = predict_sets(net, x, t, sets, task, Xi, Ai)
    if found.classes and target is not None:
        raise ValueError(
            "The option target= is only for numeric targets, but these are classes. Leave it out."
        )
    rows = [0] if found.classes else _chosen_rows(found, target)
    parts = list(found.by_set(with_all=False))
    size = (6.6 if len(rows) == 1 else 5, 3.4 if len(parts) == 1 else 2.4)
    figure, grid = panels("predictions", len(rows) * len(parts), size, columns=len(rows))
    free = iter(grid)
    for name, targets, outputs in parts:
        for row in rows:
            if found.classes:
                _draw_classes(next(free), name, targets, outputs, found.classes)
            else:
                _draw_values(next(free), name, targets[row], outputs[row], found.targets[row])
    corner = grid[len(rows) - 1]  # one legend serves all panels
    legend(corner, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)
    figure.align_ylabels()
    return figure


def _chosen_rows(found: Predictions, target: str | int | None) -> list[int]:
    rows = list(range(len(found.targets)))
    if target is None and len(rows) <= _MOST_TARGETS:
        return rows
    chosen = [row for row in rows if target in (row, found.targets[row])]
    if not chosen:
        raise ValueError(
            f"Choose one of the {len(rows)} targets with target=, by its position from 0 or by "
            f"its name, such as {found.targets[0]!r}. Got {target!r}."
        )
    return chosen[:1]


def _panel_name(found: Predictions, row: int, name: str) -> str:
    return f"{found.targets[row]}, {name}" if len(found.targets) > 1 else name


def _draw_values(axes: Axes, name: str, t: Array, y: Array, target: str) -> None:
    scores = regression_scores(t, y)
    _draw_both(axes, t, y, linewidth=0.9, marked=len(t) <= _MOST_MARKERS)
    result = f"RMSE = {scores['rmse'][0]:.4g}, R2 = {scores['r2'][0]:.4f}"
    describe(axes, f"{name}: {result}", "Sample", target)


def _draw_classes(axes: Axes, name: str, t: Array, y: Array, classes: list[str]) -> None:
    actual, predicted = np.full((2, t.shape[1]), np.nan)
    for (own, taken_for), samples in np.ndenumerate(confusion(t, y, nargout=3)[2]):
        actual[samples], predicted[samples] = own, taken_for
    _draw_both(axes, actual, predicted, linewidth=0, marked=True)
    axes.set_yticks(range(len(classes)), classes, **literal(*classes))
    axes.set_ylim(-0.5, len(classes) - 0.5)
    result = f"accuracy = {class_scores(t, y)['accuracy']:.2f}%"
    describe(axes, titled(name, result, ": "), "Sample", "Class")


def _draw_both(axes: Axes, t: Array, y: Array, linewidth: float, marked: bool) -> None:
    """The two differ in their markers and dashes too, so that they show in black and white."""
    samples = np.arange(1, len(t) + 1)
    for values, label, colour, style in ((t, "Actual", BLUE, "o-"), (y, "Predicted", RED, "x--")):
        [line] = axes.plot(samples, values, style, color=colour, linewidth=linewidth, label=label)
        line.set(markersize=4 * marked, markeredgewidth=0.7, fillstyle="none")
    axes.locator_params(axis="x", integer=True)
