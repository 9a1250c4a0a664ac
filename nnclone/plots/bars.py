"""Named values as bars, with the largest on top."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from nnclone.arrays import Array
from nnclone.plots.style import BLUE, RED, describe, literal, panels, text_width

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BARS = 30
_MOST_LETTERS = 30


def ranking_figure(
    names: Sequence[str],
    values: Array,
    sizes: Array,
    whiskers: Array | None,
    titles: Sequence[str],
    label: str,
) -> Figure:
    """Draw a panel for each column of the (names, titles) arrays, in the order of its `sizes`."""
    shown = min(len(names), _MOST_BARS)
    labels = [textwrap.fill(name, _MOST_LETTERS) for name in names]
    room_for_names = 0.07 * min(max(map(text_width, names)), 2 * _MOST_LETTERS)
    size = ((5 if len(titles) == 1 else 3.4) + room_for_names, 1.2 + 0.28 * shown)
    figure, grid = panels("importance", len(titles), size)
    for column, (axes, title) in enumerate(zip(grid, titles, strict=True)):
        order = np.argsort(-sizes[:, column], kind="stable")[:shown]
        lengths = values[order, column]
        axes.barh(
            range(shown),
            lengths,
            xerr=None if whiskers is None else whiskers[order, column],
            color=np.where(lengths < 0, RED, BLUE),
            alpha=0.7,
            error_kw={"linewidth": 0.9, "capsize": 2},
        )
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_yticks(range(shown), [labels[index] for index in order], **literal(*names))
        axes.set_ylim(shown - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        selection = f"The largest {shown} of {len(names)}" * (shown < len(names))
        describe(axes, title, label, selection)
    return figure
