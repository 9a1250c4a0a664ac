"""Colour maps: tables with a row of red, green and blue for each colour."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, as_count
from nnclone.errors import notice, suggestion
from nnclone.matlab.graphics.figures import current_figure
from nnclone.matlab.graphics.handle import Handle
from nnclone.matlab.graphics.style import COLOUR_ORDER, blue_to_yellow
from nnclone.matlab.values import size_text, to_numbers


def _ramp(count: Any) -> Array:
    count = as_count(count, "The number of colours")
    return np.arange(count) / max(count - 1, 1)


def _clipped(shares: Array) -> Array:
    return shares.clip(0, 1)


def gray(count: Any = 256) -> Array:
    """Return colours from black to white."""
    return np.column_stack([_ramp(count)] * 3)


def cool(count: Any = 256) -> Array:
    """Return colours from cyan to magenta."""
    ramp = _ramp(count)
    return np.column_stack([ramp, 1 - ramp, np.ones_like(ramp)])


def hot(count: Any = 256) -> Array:
    """Return colours from black through red and yellow to white."""
    rows = np.arange(1.0, len(_ramp(count)) + 1)[:, None]
    part = max(3 * len(rows) // 8, 1)
    return _clipped((rows - [0, part, 2 * part]) / [part, part, max(len(rows) - 2 * part, 1)])


def hsv(count: Any = 256) -> Array:
    """Return the colours of the rainbow, round from red to red."""
    count = len(_ramp(count))
    sixths = 6 * np.arange(count)[:, None] / max(count, 1)
    return _clipped(np.abs((sixths + np.array([0, 4, 2])) % 6 - 3) - 1)


def jet(count: Any = 256) -> Array:
    """Return colours from blue through green to red."""
    count = len(_ramp(count))
    quarter = max(-(-count // 4), 1)
    # Each of red, green and blue rises for a quarter, stays for one, and falls for one.
    green_start = -(-quarter // 2) - (count % 4 == 1)
    steps = np.arange(1.0, count + 1)[:, None] - green_start - np.array([quarter, 0, -quarter])
    return _clipped(np.minimum(steps, 3 * quarter - steps) / quarter)


def lines(count: Any = 256) -> Array:
    """Return the colours that lines take in turn."""
    return COLOUR_ORDER[np.arange(len(_ramp(count))) % len(COLOUR_ORDER)]


def parula(count: Any = 256) -> Array:
    """Return colours from blue through green to yellow. They only resemble MATLAB's own table."""
    notice("parula gives colours that only resemble MATLAB's, so its numbers differ.")
    return blue_to_yellow(len(_ramp(count)))


def turbo(count: Any = 256) -> Array:
    """Return colours from dark blue through green to dark red."""
    return _from_matplotlib("turbo", count)


def _from_matplotlib(name: str, count: Any = 256) -> Array:
    from matplotlib import colormaps

    return np.array(colormaps[name](_ramp(count))[:, :3])


_OWN = {function.__name__: function for function in (gray, cool, hot, hsv, jet, lines)}
_OWN |= dict.fromkeys(("default", "parula"), blue_to_yellow)
_SHARED = ("turbo", "bone", "copper", "pink", "spring", "summer", "autumn", "winter", "flag")


def colormap(*arguments: Any) -> Any:
    """Choose the colours of surfaces and images: ``colormap('jet')``, ``colormap(table)``."""
    rest = list(arguments)
    owner = rest.pop(0) if rest and isinstance(rest[0], Handle) else current_figure()
    if not rest:
        table = owner.read("Colormap")
        return table if table.size else parula()
    if not isinstance(rest[0], str):
        table = to_numbers(rest[0])
    elif (name := rest[0].lower()) in _OWN:
        table = _OWN[name]()
    elif name in _SHARED:
        table = _from_matplotlib(name)
    else:
        hint = suggestion(name, [*_OWN, *_SHARED])
        raise ValueError(f"There is no colour map {name!r}. {hint}")
    if table.shape[1:] != (3,):
        raise ValueError(f"A colour map has three columns, but got {size_text(table)}.")
    owner.change({"Colormap": table})
    return table
