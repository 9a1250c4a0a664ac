"""Plots of a training record."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Array, Data, as_array, as_count, is_empty
from nnclone.plots.arguments import titled
from nnclone.plots.style import BLUE, GREEN, RED, describe, legend, panels
from nnclone.structs import Struct

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CURVES = {"perf": ("Train", BLUE), "vperf": ("Validation", GREEN), "tperf": ("Test", RED)}
_MEASURES = {
    "mse": "Mean Squared Error (mse)",
    "sse": "Sum Squared Error (sse)",
    "mae": "Mean Absolute Error (mae)",
    "sae": "Sum Absolute Error (sae)",
    "msereg": "Regularized Mean Squared Error (msereg)",
    "crossentropy": "Cross-Entropy (crossentropy)",
}
_STATES = {
    "gradient": "Gradient",
    "mu": "Mu",
    "gamk": "Num Parameters",
    "ssX": "Sum Squared Param",
    "val_fail": "Validation Checks",
    "lr": "Learning Rate",
    "a": "Step Size",
    "resets": "Resets of the Search Direction",
}
_UNPLOTTED_STATES = ("epoch", "time", *_CURVES, "dperf", "tol", "delta")
_NO_PERFORMANCE = "The record holds no performance"
_LOGARITHMIC_STATES = ("gradient", "mu", "ssX", "a")


def plotperform(tr: Struct) -> Figure:
    """Plot the training, validation and test performance by epoch, and mark the best epoch.

    Parameters
    ----------
    tr : TrainingRecord
        The second output of `train` or `newrb`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> [net, tr] = train(feedforwardnet(3), *iris_dataset())
    >>> plotperform(tr).savefig('performance.png')
    """
    epochs = _epochs("plotperform", tr)
    figure, [axes] = panels("plotperform")
    goal = float(getattr(tr, "goal", 0))
    curves = _draw_curves(axes, tr, epochs, goal)
    if "perf" in curves or "vperf" in curves:
        title = _mark_best(axes, tr, "vperf" if "vperf" in curves else "perf")
    else:
        title = _NO_PERFORMANCE
    _label_curves(axes, tr, epochs, goal, title)
    return figure


def plotperf(tr: Struct, goal: Data = None, name: str = "", epoch: Data = None) -> Figure:
    """Plot the performance by epoch, as older releases did. `plotperform` also marks the best.

    Parameters
    ----------
    tr : TrainingRecord
        The second output of `train` or `newrb`.
    goal : float, default that of `tr`
    name : str
        It stands before the title.
    epoch : int, default the last
        The plot ends here.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> [net, tr] = train(feedforwardnet(3), *iris_dataset())
    >>> plotperf(tr, 0.01).savefig('performance.png')
    """
    epochs = _epochs("plotperf", tr)
    if not is_empty(epoch):
        epochs = epochs[: as_count(epoch, "epoch") + 1]
    level = as_array(getattr(tr, "goal", np.nan) if is_empty(goal) else goal, "goal")
    if level.size != 1:
        raise ValueError(f"goal must be one number, got {goal!r}.")
    figure, [axes] = panels("plotperf")
    curves = _draw_curves(axes, tr, epochs, level.item())
    title = f"Performance is {curves['perf'][-1]:g}" if "perf" in curves else _NO_PERFORMANCE
    if np.isfinite(level):
        title += f", Goal is {level.item():g}"
    _label_curves(axes, tr, epochs, level.item(), titled(name, title, ": "))
    return figure


def _draw_curves(axes: Axes, tr: Struct, epochs: Array, goal: float) -> dict[str, Array]:
    """Draw the performances that the record has, with room for the goal, and return them."""
    curves = {name: _series(tr, name)[: len(epochs)] for name in _CURVES if _has_values(tr, name)}
    for name, values in curves.items():
        label, colour = _CURVES[name]
        axes.plot(
            epochs, values, color=colour, linewidth=1.8, marker=_lone_marker(epochs), label=label
        )
    _log_scale(axes, np.concatenate([[goal], *curves.values()]))
    return curves


def _label_curves(axes: Axes, tr: Struct, epochs: Array, goal: float, title: str) -> None:
    if goal > 0:
        axes.axhline(goal, color="black", linestyle="--", linewidth=1, label="Goal")
    measure = str(getattr(tr, "performFcn", "") or "Performance")
    describe(axes, title, _epoch_axis(axes, epochs), _MEASURES.get(measure, measure))
    if axes.lines:
        legend(axes, loc="best" if len(epochs) < 10_000 else "upper right")


def _mark_best(axes: Axes, tr: Struct, name: str) -> str:
    """Draw cross-hairs on the best epoch of a series, and return the title that names it."""
    values = _series(tr, name)
    lowest = np.argmin(np.where(np.isnan(values), np.inf, values))
    epoch = int(getattr(tr, "best_epoch", lowest))
    label, colour = _CURVES[name]
    dotted: dict[str, Any] = {"color": colour, "linestyle": ":", "linewidth": 1}
    axes.axvline(epoch, label="Best", **dotted)
    axes.axhline(values[epoch], **dotted)
    axes.plot(epoch, values[epoch], "o", color=colour, markersize=13, fillstyle="none")
    if values[epoch] > 0:  # 0 has no place on a logarithmic axis
        axes.lines[-1].set(clip_on=False, in_layout=False)
    subject = "Training" if name == "perf" else label
    return f"Best {subject} Performance is {values[epoch]:.5g} at epoch {epoch}"


def plottrainstate(tr: Struct) -> Figure:
    """Plot the trainer's state by epoch: the gradient, mu, validation checks and so on.

    Parameters
    ----------
    tr : TrainingRecord
        The second output of `train`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> [net, tr] = train(feedforwardnet(3), *iris_dataset())
    >>> [axes.get_ylabel() for axes in plottrainstate(tr).axes]
    ['gradient', 'mu', 'val fail']
    """
    epochs = _epochs("plottrainstate", tr)
    # MATLAB's order first, then the states of a user's own trainer.
    listed = dict.fromkeys([*_STATES, *getattr(tr, "states", [])])
    states = [s for s in listed if s not in _UNPLOTTED_STATES and _has_values(tr, s)]
    if not states:
        raise ValueError("tr records no training state, such as the gradient. Use plotperform(tr).")
    figure, stack = panels("plottrainstate", len(states), (6.2, 1.8), columns=1)
    for axes, name in zip(stack, states, strict=True):
        values = _series(tr, name)
        _draw_state(axes, name, epochs, values)
        title = f"{_STATES.get(name, name)} = {values[-1]:.5g}, at epoch {epochs[-1]:.0f}"
        xlabel = _epoch_axis(axes, epochs)
        describe(axes, title, xlabel if axes is stack[-1] else "", name.replace("_", " "))
    figure.align_ylabels()
    return figure


def _draw_state(axes: Axes, name: str, epochs: Array, values: Array) -> None:
    if name == "val_fail":
        axes.set_ylim(0, max(np.nanmax(values), 1) * 1.15)
        axes.locator_params(axis="y", integer=True, nbins=4)
    if name == "val_fail" and len(epochs) <= 200:
        axes.plot(epochs, values, "D", color=BLUE, mfc=RED, mew=0.5, markersize=5, clip_on=False)
    else:
        axes.plot(epochs, values, color=BLUE, linewidth=1.5, marker=_lone_marker(epochs))
    if name in _LOGARITHMIC_STATES:
        _log_scale(axes, values)


def _lone_marker(epochs: Array) -> str:
    """A line through one point would not show."""
    return "o" if len(epochs) == 1 else ""


def _epochs(function: str, tr: Struct) -> Array:
    if not isinstance(tr, Struct) or not ("perf" in tr or "epoch" in tr):
        raise TypeError(
            f"{function} needs the training record, got a {type(tr).__name__}. "
            f"Write [net, tr] = train(...), then {function}(tr)."
        )
    count = max(len(_series(tr, name)) for name in ("perf", "epoch") if name in tr)
    return np.arange(count, dtype=float)


def _series(tr: Struct, name: str) -> Array:
    """Return a series with NaN for the infinite values of a diverged run."""
    values = as_array(tr[name], f"tr.{name}").ravel()
    return np.where(np.isinf(values), np.nan, values)


def _has_values(tr: Struct, name: str) -> bool:
    return name in tr and not np.isnan(_series(tr, name)).all()


def _log_scale(axes: Axes, values: Array) -> None:
    """Span whole decades, as MATLAB does. Values that are all 0 keep a linear axis."""
    decades = np.log10(values[values > 0])
    if decades.size:
        # matplotlib's ticks overflow near the ends of the floating-point range.
        low, high = np.clip([decades.min(), decades.max()], -200, 200)
        axes.set_ylim(10 ** np.floor(low - 0.05), 10 ** np.ceil(high + 0.05))
        axes.set_yscale("log")
        axes.tick_params(which="minor", direction="in", right=True, labelleft=False)


def _epoch_axis(axes: Axes, epochs: Array) -> str:
    """Fit the x axis to the epochs, and return its label."""
    axes.set_xlim(0, max(epochs[-1], 1))
    axes.locator_params(axis="x", integer=True)
    return f"{epochs[-1]:.0f} Epoch{'' if epochs[-1] == 1 else 's'}"
