"""The plots of a comparison."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from nnclone.arrays import Array
from nnclone.plots import style
from nnclone.studies.display import measure_of
from nnclone.studies.formats import plain
from nnclone.studies.runs import Row, column

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_CURVES = 16
_MOST_TICKS = 20
_WIDE_RATIO = 30  # of the largest value to the smallest, beyond which a linear axis hides detail
_TALLEST = 60  # inches


def _title(text: str) -> str:
    return textwrap.fill(plain(text), 60, max_lines=2, placeholder=" ...")


def _spans_decades(row: Row, known: Array) -> bool:
    is_error = measure_of(row).sign > 0
    return bool(is_error and len(known) and 0 < _WIDE_RATIO * known.min() < known.max())


def hidden_figure(
    lines: dict[str, list[Row]], marks: dict[str, Row], title: str, label: str
) -> Figure:
    """Draw the mean score against the hidden size, with a line for each named list of settings.

    A single line also shows the score on the training samples. `marks` are settings to point out.
    """
    figure, [axes] = style.panels("hidden", 1, (7.6, 4.4), window=False)
    rows = [row for line in lines.values() for row in line]
    sizes = list(dict.fromkeys(row["hidden"] for row in sorted(rows, key=_neurons)))
    # Layouts such as 10x5, and sizes of very different magnitude, stand at equal steps.
    are_numbers = all(isinstance(size, int) for size in sizes)
    is_to_scale = are_numbers and sizes[-1] <= _WIDE_RATIO * sizes[0]
    places = {size: size if is_to_scale else index for index, size in enumerate(sizes)}
    for index, (name, line) in enumerate(lines.items()):
        line = sorted(line, key=lambda row: places[row["hidden"]])
        along, look = [places[row["hidden"]] for row in line], style.class_line(index)
        name = plain(name) if len(lines) > 1 else "mean and 95% CI"
        axes.plot(along, column(line, "mean"), marker="o", markersize=4, label=name, **look)
        low, high = column(line, "ci_low"), column(line, "ci_high")
        axes.fill_between(along, low, high, color=look["color"], alpha=0.12, linewidth=0)
        if len(lines) == 1:
            _draw_companions(axes, along, line)
    for (name, row), marker in zip(marks.items(), "sD", strict=False):
        look = {"color": "black", "markersize": 10, "fillstyle": "none", "linestyle": "none"}
        axes.plot(places[row["hidden"]], row["mean"], marker=marker, label=name, **look)
    means = column(rows, "mean")
    if _spans_decades(rows[0], known := means[~np.isnan(means)]):
        axes.set(yscale="log", ylim=(known.min() / 2, known.max() * 2))
    shown = sizes[:: math.ceil(len(sizes) / _MOST_TICKS)]
    axes.set_xticks([places[size] for size in shown], list(map(str, shown)))
    axes.grid(color="0.92")
    style.legend(axes, list(axes.lines), loc="upper left", bbox_to_anchor=(1.01, 1), fontsize=8)
    if len(lines) > 1:
        label += ": mean and 95% CI"
    style.describe(axes, _title(title), "hidden neurons", label)
    return figure


def _neurons(row: Row) -> int:
    return sum(map(int, str(row["hidden"]).split("x")))


def _draw_companions(axes: Axes, along: list[int], line: list[Row]) -> None:
    if any(row["outliers"] for row in line):
        axes.plot(along, column(line, "median"), "x", color=style.RED, label="median")
    if (training := f"train_{measure_of(line[0]).name}") != line[0]["score"]:
        means = column(line, f"mean_{training}")
        axes.plot(along, means, "--", color="0.45", label="mean on the training samples")


def _setting_label(row: Row) -> str:
    name = textwrap.fill(plain(row["setting"]), 36, max_lines=2, placeholder=" ...")
    return f"{name} ({row['failed']} failed)" if row["failed"] else name


def spread_figure(
    summary: Sequence[Row],
    groups: dict[str, list[Row]],
    title: str,
    label: str,
    thesis: Sequence[float] = (),
) -> Figure:
    """Draw every run's score, with the mean and its interval, a row per setting."""
    height = min(1.7 + 0.42 * len(summary), _TALLEST)
    figure, [axes] = style.panels("spread", 1, (7.2, height), window=False)
    rows = np.arange(len(summary))
    scores = np.array([column(groups[row["setting"]], row["score"]) for row in summary])
    # Each seed has its own height within the row, so that equal scores do not hide each other.
    heights = rows[:, None] + np.linspace(-0.3, 0.12, scores.shape[1])
    axes.plot(scores.ravel(), heights.ravel(), ".", color=style.BLUE, alpha=0.45, label="one run")
    means, low, high = (column(summary, name) for name in ("mean", "ci_low", "ci_high"))
    axes.hlines(rows + 0.27, low, high, color="black", linewidth=1.2, label="95% CI")
    axes.plot(means, rows + 0.27, "D", color="black", markersize=4, label="mean")
    if len(thesis):
        axes.plot(thesis, rows, "*", color=style.RED, markersize=11, label="thesis")
    known = scores[~np.isnan(scores)]
    if _spans_decades(summary[0], known):
        axes.set_xscale("log")
        axes.set_xlim(left=known.min() / 1.5)
    names = list(map(_setting_label, summary))
    axes.set_yticks(rows, names, **style.literal(*names))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    for row in rows[1::2]:
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    style.describe(axes, _title(title), label)
    figure.legend(loc="outside lower center", ncols=4, fontsize=9, frameon=False)
    return figure


def error_figure(groups: dict[str, list[Row]], against: str, title: str, measure: str) -> Figure:
    """Draw each setting's training error `against` 'epochs' or 'seconds'."""
    figure, [axes] = style.panels("error", 1, (8.2, 4.6), window=False)
    for index, (name, runs) in enumerate(groups.items()):
        if curves := [np.array(run["curve"]) for run in runs if "curve" in run]:
            _draw_curves(axes, curves, against, plain(name), index)
    if axes.lines:
        axes.set(xscale="log", yscale="log")
        # A diverging run must not flatten all others.
        starts = [np.asarray(line.get_ydata())[0] for line in axes.lines]
        lowest = min(np.asarray(line.get_ydata()).min() for line in axes.lines)
        axes.set_ylim(lowest / 2, min(max(starts), 1e6 * min(starts)) * 3)
        style.legend(axes, list(axes.lines), loc="upper left", bbox_to_anchor=(1.01, 1), fontsize=8)
    else:
        axes.text(0.5, 0.5, "No run was trained for an epoch.", ha="center", va="center")
    axes.grid(color="0.92")
    style.describe(axes, _title(title), against, f"training {measure}: median and quartiles")
    return figure


def _draw_curves(axes: Axes, curves: list[Array], against: str, name: str, index: int) -> None:
    """A run that has stopped keeps its last error, until half of the runs have stopped."""
    along = ("epochs", "seconds").index(against)
    trained = [curve for curve in curves if curve.shape[1] > 1]
    if not trained:
        return
    first = np.median([curve[along, 1] for curve in trained])
    last = np.median([curve[along, -1] for curve in trained])
    grid = np.geomspace(max(first, 1e-7), max(last, 1e-7), 120)
    logs = [np.log(np.nan_to_num(curve[2], nan=np.inf).clip(1e-100, 1e100)) for curve in curves]
    errors = [np.interp(grid, curve[along], log) for curve, log in zip(curves, logs, strict=True)]
    low, median, high = np.exp(np.percentile(errors, (25, 50, 75), axis=0))
    line = style.class_line(index)
    axes.plot(grid, median, label=name, marker="o", markersize=4, markevery=[-1], **line)
    axes.fill_between(grid, low, high, color=line["color"], alpha=0.12, linewidth=0)
