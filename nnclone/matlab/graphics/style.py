"""MATLAB's colours, line styles and markers in matplotlib's terms."""

import re
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.matlab.graphics.handle import Settings
from nnclone.matlab.values import to_numbers

COLOUR_ORDER = np.array(
    [
        [0.0, 0.447, 0.741],
        [0.85, 0.325, 0.098],
        [0.929, 0.694, 0.125],
        [0.494, 0.184, 0.556],
        [0.466, 0.674, 0.188],
        [0.301, 0.745, 0.933],
        [0.635, 0.078, 0.184],
    ]
)
_NAMED_COLOURS = {
    "red": (1, 0, 0),
    "green": (0, 1, 0),
    "blue": (0, 0, 1),
    "cyan": (0, 1, 1),
    "magenta": (1, 0, 1),
    "yellow": (1, 1, 0),
    "black": (0, 0, 0),
    "white": (1, 1, 1),
}
_COLOUR_LETTERS = dict(zip("rgbcmykw", _NAMED_COLOURS, strict=True))
_LONG_MARKERS = {"square": "s", "diamond": "d", "pentagram": "p", "hexagram": "h"}
# matplotlib's (points, 2, angle) is an asterisk, and (points, 1, angle) a star.
_MARKERS: dict[str, Any] = {"*": (8, 2, 0), "d": "D", "p": "*", "h": (6, 1, 0), "none": "none"}
_MARKERS |= {marker: marker for marker in "o+.xs^v><_|"}
_LINE_STYLES = ("--", "-.", "-", ":")
_SPEC_PART = re.compile("|".join([*_NAMED_COLOURS, *_LONG_MARKERS, "--", r"-\.", r"\S"]))


def colour(value: Any) -> Any:
    """Return a letter, a name, ``'#RRGGBB'`` or three or four numbers as matplotlib's colour."""
    if not isinstance(value, str):
        numbers = to_numbers(value).ravel()
        if len(numbers) not in (3, 4) or not np.all((numbers >= 0) & (numbers <= 1)):
            raise ValueError(f"A colour has three numbers from 0 to 1, but got {numbers.tolist()}.")
        return tuple(numbers.tolist())
    name = _COLOUR_LETTERS.get(value.lower(), value.lower())
    if name == "none" or re.fullmatch("#([0-9a-f]{3}){1,2}", name):
        return name
    if name not in _NAMED_COLOURS:
        raise ValueError(f"{value!r} is not a colour. Choose from: {', '.join(_NAMED_COLOURS)}.")
    return _NAMED_COLOURS[name]


def colour_or(value: Any, automatic: Any) -> Any:
    """Return a colour, or `automatic` where MATLAB would choose one."""
    is_automatic = isinstance(value, str) and value.lower() in ("auto", "flat", "interp")
    return automatic if is_automatic else colour(value)


def marker(name: str) -> Any:
    short = _LONG_MARKERS.get(name.lower(), name.lower())
    if short not in _MARKERS:
        raise ValueError(f"{name!r} is not a marker. Choose from: {' '.join(_MARKERS)}.")
    return _MARKERS[short]


def marker_name(drawn: Any) -> str:
    """Return MATLAB's name for one of matplotlib's markers."""
    return next((name for name, known in _MARKERS.items() if known == drawn), "none")


def line_spec(text: Any) -> Settings | None:
    """Return the properties that text such as ``'r--o'`` sets, or None if it is no line spec."""
    if not isinstance(text, str):
        return None
    spec: Settings = {}
    for part in _SPEC_PART.findall(text.lower()):
        if part in _LINE_STYLES:
            name = "LineStyle"
        elif part in _NAMED_COLOURS or part in _COLOUR_LETTERS:
            name = "Color"
        elif part in _MARKERS or part in _LONG_MARKERS:
            name = "Marker"
        else:
            return None
        if name in spec:
            return None
        spec[name] = part
    return {"LineStyle": "none", **spec} if "Marker" in spec else spec


def stroke(settings: Settings) -> dict[str, Any]:
    """Return the width and the dashes of a line."""
    style = settings["LineStyle"].lower()
    if style not in (*_LINE_STYLES, "none"):
        raise ValueError(f"{style!r} is not a line style. Choose from: - -- : -. none.")
    # MATLAB draws its default of half a point as one whole pixel.
    width = 0 if style == "none" else max(float(settings["LineWidth"]), 0.8)
    return {"linewidth": width, "linestyle": "-" if style == "none" else style}


def blue_to_yellow(count: int = 256) -> Array:
    """Return the default colour map, which is mixed from a few colours of our own choice."""
    red, green, blue = (
        (0.25, 0.25, 0.15, 0.1, 0.55, 0.95, 0.98),
        (0.15, 0.35, 0.6, 0.75, 0.8, 0.75, 0.98),
        (0.65, 0.95, 0.9, 0.7, 0.3, 0.22, 0.1),
    )
    places = np.linspace(0, len(red) - 1, count)
    return np.column_stack([np.interp(places, range(len(red)), c) for c in (red, green, blue)])
