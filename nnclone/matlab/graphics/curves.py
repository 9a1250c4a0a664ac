"""Plots of lines. As in MATLAB, each column of a matrix is one line."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnclone.matlab.graphics import marks
from nnclone.matlab.graphics.handle import Settings, as_handles, properties_from
from nnclone.matlab.graphics.panels import AxesHandle, Kind, target_axes
from nnclone.matlab.graphics.rulers import OBLIQUE
from nnclone.matlab.graphics.style import line_spec
from nnclone.matlab.values import size_text, to_numbers

Series = tuple[list[Any], Settings]  # the data of one or more lines, and their line spec


def read_series(
    function: str, arguments: Sequence[Any], width: int
) -> tuple[list[Series], Settings]:
    """Split ``x, y, 'r', x, y, 'LineWidth', 2`` into groups of `width` arrays, and properties."""
    rest, series = list(arguments), []
    while rest and not isinstance(rest[0], str):
        data: list[Any] = []
        while rest and len(data) < width and not isinstance(rest[0], str):
            data.append(to_numbers(rest.pop(0)))
        spec = line_spec(rest[0]) if rest else None
        if spec is not None:
            del rest[0]
        series.append((data, spec or {}))
    if not series:
        raise TypeError(f"{function} needs numbers to draw.")
    if len(rest) == 1 and isinstance(rest[0], str):
        raise ValueError(
            f"{rest[0]!r} is not a line spec, such as 'r--o', and has no value after it."
        )
    return series, properties_from(function, rest)


def as_columns(function: str, data: Sequence[Any]) -> list[Any]:
    """Return data as matrices of one size, with a column for each line. A missing x is 1, 2, ..."""
    if any(array.ndim > 2 for array in data):
        raise ValueError(f"{function} cannot draw an array with more than two dimensions.")
    if len(data) == 1:
        y = data[0].T if len(data[0]) == 1 else data[0]
        x = y.real if y.dtype.kind == "c" else np.arange(1.0, len(y) + 1)[:, None]
        data = [x, y.imag if y.dtype.kind == "c" else y]
    if all(array.size == 0 for array in data) or any(array.shape == (0, 0) for array in data[1:]):
        return [np.zeros((0, 0))] * len(data)
    lengths = [array.size for array in data if 1 in array.shape]
    points = min(lengths, default=len(data[0]))
    turned = [a.T if len(a) != points else a for a in data]
    try:
        if all(len(array) == points for array in turned):
            return list(np.broadcast_arrays(*turned))
    except ValueError:
        pass
    sizes = " and ".join(map(size_text, data))
    raise ValueError(f"{function} needs vectors of the same length, but got {sizes}.")


def _draw(
    function: str, kind: Kind, arguments: Sequence[Any], width: int = 2, **axes_properties: Any
) -> Any:
    axes, rest = target_axes(arguments)
    series, properties = read_series(function, rest, width)
    if width == 3 and any(len(data) != 3 for data, _ in series):
        raise TypeError(f"{function} needs x, y and z.")
    tables = [(as_columns(function, data), spec) for data, spec in series]
    axes.start_plot(**{"Box": "on"} | axes_properties)
    drawn = []
    for matrices, spec in tables:
        for columns in zip(*(matrix.T for matrix in matrices), strict=True):
            points = dict(zip(marks.POINTS, columns, strict=False))
            drawn.append(axes.add(kind, points, _coloured(axes, spec, properties), properties))
    return as_handles(drawn)


def _coloured(axes: AxesHandle, spec: Settings, properties: Settings) -> Settings:
    """Add the next colour of the axes, unless the call names one."""
    has_colour = "Color" in spec or any(name.lower() == "color" for name in properties)
    return spec if has_colour else {"Color": axes.next_colour(), **spec}


def plot(*arguments: Any) -> Any:
    """Draw lines: ``plot(y)``, ``plot(x, y, 'r--o', x2, y2)``, ``plot(x, y, 'LineWidth', 2)``."""
    return _draw("plot", marks.LINE, arguments)


def plot3(*arguments: Any) -> Any:
    """Draw lines in space: ``plot3(x, y, z, 'r*')``."""
    return _draw("plot3", marks.LINE, arguments, 3, View=OBLIQUE)


def semilogx(*arguments: Any) -> Any:
    """Draw as `plot` does, with a logarithmic x axis."""
    return _draw("semilogx", marks.LINE, arguments, XScale="log")


def semilogy(*arguments: Any) -> Any:
    """Draw as `plot` does, with a logarithmic y axis."""
    return _draw("semilogy", marks.LINE, arguments, YScale="log")


def loglog(*arguments: Any) -> Any:
    """Draw as `plot` does, with two logarithmic axes."""
    return _draw("loglog", marks.LINE, arguments, XScale="log", YScale="log")


def stairs(*arguments: Any) -> Any:
    """Draw as `plot` does, in steps."""
    return _draw("stairs", marks.STAIRS, arguments)


def take_word(arguments: Sequence[Any], *words: str) -> tuple[str, list[Any]]:
    """Take a word such as 'filled' out of the arguments. Return it, or '', and the others."""
    for place, argument in enumerate(arguments):
        if isinstance(argument, str) and argument.lower() in words:
            return argument.lower(), [*arguments[:place], *arguments[place + 1 :]]
    return "", list(arguments)


def stem(*arguments: Any) -> Any:
    """Draw each value as a stick with a circle: ``stem(x, y, 'filled')``."""
    filled, rest = take_word(arguments, "filled", "fill")
    return _draw("stem", marks.STEMS, [*rest, *(["MarkerFaceColor", "auto"] if filled else [])])


def errorbar(*arguments: Any) -> Any:
    """Draw a line with error bars: ``errorbar(x, y, e)`` or ``errorbar(x, y, below, above)``."""
    axes, rest = target_axes(arguments)
    [(data, spec), *more], properties = read_series("errorbar", rest, 4)
    if more or len(data) < 2:
        raise TypeError("errorbar takes (y, e), (x, y, e) or (x, y, below, above).")
    if len(data) == 2:
        data.insert(0, as_columns("errorbar", data[:1])[0])
    matrices = as_columns("errorbar", [*data[:3], data[-1]])
    axes.start_plot(Box="on")
    names = ("XData", "YData", "YNegativeDelta", "YPositiveDelta")
    drawn = []
    for columns in zip(*(matrix.T for matrix in matrices), strict=True):
        points, look = dict(zip(names, columns, strict=True)), _coloured(axes, spec, properties)
        drawn.append(axes.add(marks.ERROR_BARS, points, look, properties))
    return as_handles(drawn)


def fplot(function: Any, limits: Any = (-5, 5), *look: Any) -> Any:
    """Draw a function between two limits: ``fplot(f, [0, 1], 'r')``."""
    low, high = to_numbers(limits).ravel()[:2]
    x = np.linspace(low, high, 400)
    return plot(x, np.array([to_numbers(function(value)).item() for value in x.tolist()]), *look)


def line(*arguments: Any) -> Any:
    """Add lines to what the axes hold: ``line(x, y, 'Color', 'r')``."""
    axes, rest = target_axes(arguments)
    if not rest or isinstance(rest[0], str):
        return axes.add(marks.LINE, properties_from("line", rest))
    [(data, _), *_], properties = read_series("line", rest, 3)
    columns = zip(*(matrix.T for matrix in as_columns("line", data)), strict=True)
    own = {"Color": to_numbers(axes.settings["ColorOrder"])[:1]}
    points = [dict(zip(marks.POINTS, column, strict=False)) for column in columns]
    return as_handles([axes.add(marks.LINE, each, own, properties) for each in points])


def animatedline(*arguments: Any) -> Any:
    """Add a line that `addpoints` makes longer."""
    return line(*arguments)


def addpoints(handle: Any, *coordinates: Any) -> None:
    """Add points to the end of a line: ``addpoints(h, x, y)``."""
    added = zip(marks.POINTS, coordinates, strict=False)
    handle.change({n: np.append(handle.read(n), to_numbers(new)) for n, new in added})


def _constant_lines(letter: str, arguments: Sequence[Any]) -> Any:
    axes, (values, *rest) = target_axes(arguments)
    look = line_spec(rest[0]) if rest else None
    if look is not None:
        del rest[0]
    label = {"Label": rest.pop(0)} if len(rest) % 2 else {}
    properties = (look or {}) | label | properties_from(f"{letter}line", rest)
    places = [{"Value": value, "InterceptAxis": letter} for value in to_numbers(values).flat]
    return as_handles([axes.add(marks.CONSTANT_LINE, place, properties) for place in places])


def xline(*arguments: Any) -> Any:
    """Add a vertical line: ``xline(x, 'r--', 'label')``."""
    return _constant_lines("x", arguments)


def yline(*arguments: Any) -> Any:
    """Add a horizontal line: ``yline(y, 'r--', 'label')``."""
    return _constant_lines("y", arguments)
