"""Colour maps: tables with a row of red, green and blue for each colour."""

from typing import Any

import numpy as np

from nnclone.arrays import Array, as_count
from nnclone.errors import notice, suggestion
from nnclone.matlab.graphics.figures import current_figure
from nnclone.matlab.graphics.handle import Handle
from nnclone.matlab.graphics.style import COLOUR_ORDER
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
    """Return matplotlib's viridis, from blue to yellow, which stands in for MATLAB's own table."""
    notice("parula gives the colours of viridis here, so its numbers are not MATLAB's.")
    return _from_matplotlib("viridis", count)


def _from_matplotlib(name: str, count: Any = 256) -> Array:
    from matplotlib import colormaps

    return np.array(colormaps[name](_ramp(count))[:, :3])


_OWN = {function.__name__: function for function in (gray, cool, hot, hsv, jet, lines)}
_SHARED = ("turbo", "bone", "copper", "pink", "spring", "summer", "autumn", "winter", "flag")
_IN_MATPLOTLIB = {"default": "viridis", "parula": "viridis"} | {name: name for name in _SHARED}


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
    elif name in _IN_MATPLOTLIB:
        table = _from_matplotlib(_IN_MATPLOTLIB[name])
    else:
        hint = suggestion(name, [*_OWN, *_IN_MATPLOTLIB])
        raise ValueError(f"There is no colour map {name!r}. {hint}")
    if table.shape[1:] != (3,):
        raise ValueError(f"A colour map has three columns, but got {size_text(table)}.")
    owner.change({"Colormap": table})
    return table
