"""How MATLAB lays out a matrix of numbers in its command window."""

import math
from typing import NamedTuple

import numpy as np

from nnclone.matlab.base.formatting import formatted
from nnclone.matlab.base.session import session
from nnclone.matlab.values import AnyArray

_LINE_WIDTH = 79


class _Style(NamedTuple):
    """The format of each element, and the power of ten that all are divided by."""

    width: int
    field: str
    exponent: int = 0


_FIXED_STYLES = {
    "shortg": _Style(13, "%.5g"),
    "longg": _Style(26, "%.15g"),
    "bank": _Style(14, "%.2f"),
}


def _style(array: AnyArray) -> _Style:
    if array.dtype.kind in "biu":
        return _Style(max(len(str(int(n))) for n in (array.min(), array.max())) + 3, "%d")
    name = session().number_format
    parts = np.stack([array.real, array.imag])
    finite = parts[np.isfinite(parts)]
    largest = float(np.abs(finite).max(initial=0))
    is_whole = largest < 1e9 and array.dtype.kind != "c" and np.all(finite == np.floor(finite))
    if is_whole and name != "bank":
        return _Style(6 if largest < 1000 else 12, "%d")
    if name in _FIXED_STYLES:
        return _FIXED_STYLES[name]
    is_short = name.startswith("short")
    decimals = 4 if is_short else 7 if array.real.dtype == np.float32 else 15
    is_moderate = largest == 0 or 0.001 < largest < (1000 if is_short else 100)
    if name.endswith("e") or (array.size == 1 and not is_moderate):
        return _Style(decimals + (9 if is_short else 11), f"%.{decimals}e")
    power = 0 if is_moderate else math.log10(largest)
    exponent = math.floor(power) if power > 0 else math.ceil(power)
    return _Style(decimals + (6 if is_short else 5), f"%.{decimals}f", exponent)


def _element(number: complex, style: _Style) -> str:
    scale = 10.0 ** max(style.exponent, -323)
    if isinstance(number, complex):
        real, imaginary = (
            formatted(style.field, [x / scale]) for x in (number.real, abs(number.imag))
        )
        sign = "-" if number.imag < 0 else "+"
        return f"{real:>{style.width - 1}} {sign}{imaginary:>{style.width - 3}}i"
    text = (
        "0"
        if number == 0
        else formatted(style.field, [number / scale if style.exponent else number])
    )
    return text.rjust(style.width)


def number_text(array: AnyArray) -> str:
    """Return one number as it is displayed, without blanks."""
    return _element(array.item(), _style(array)).strip()


def number_lines(matrix: AnyArray, whole_array: AnyArray) -> list[str]:
    """Return the lines of a matrix, in the format that suits the array that it is a page of."""
    style = _style(whole_array)
    rows = [[_element(number, style) for number in row] for row in matrix.tolist()]
    scale = [f"   1.0e{style.exponent:+03d} *", ""] if style.exponent else []
    return scale + in_chunks(rows)


def in_chunks(rows: list[list[str]]) -> list[str]:
    """Join columns of equal width into lines, with headings where they need several blocks."""
    starts, used = [0], 0
    for column, text in enumerate(rows[0]):
        if used and used + len(text) > _LINE_WIDTH:
            starts.append(column)
            used = 0
        used += len(text)
    if len(starts) == 1:
        return ["".join(row) for row in rows]
    lines = []
    for start, stop in zip(starts, [*starts[1:], len(rows[0])], strict=True):
        heading = f"Columns {start + 1} through {stop}" if stop > start + 1 else f"Column {stop}"
        lines += ["", f"  {heading}", "", *("".join(row[start:stop]) for row in rows)]
    return lines[1:]
