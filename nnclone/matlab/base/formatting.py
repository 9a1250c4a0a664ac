"""Numbers as text: sprintf, num2str and mat2str."""

import math
import re
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from nnclone.matlab.base.arguments import described, flat, to_reals, to_whole, unsupported
from nnclone.matlab.values import (
    REAL_TYPES,
    AnyArray,
    String,
    char_matrix,
    char_rows,
    class_of,
    rounded,
    to_array,
    to_numbers,
    to_text,
    to_value,
)

__all__ = ["int2str", "mat2str", "num2str", "sprintf"]

_ESCAPES = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", strict=True))
_ESCAPE = r"""\\(?:[abfnrtv\\'"]|x[0-9A-Fa-f]{1,4}|[0-7]{1,3})"""
_PIECE = re.compile(
    rf"(?P<text>[^%\\]+|%%|{_ESCAPE}|\\\Z)"
    r"|%(?P<flags>[-+ 0#]*)(?P<width>\d+|\*)?"
    r"(?:\.(?P<precision>\d*|\*))?[lh]?(?P<kind>[diuoxXfeEgGcs])"
)


class _Field(NamedTuple):
    flags: str
    width: str
    precision: str | None
    kind: str


def unescaped(text: str) -> str:
    """Return text in which each escape, such as a backslash and n, is its character."""

    def character(match: re.Match[str]) -> str:
        code = match[0][1:]
        return _ESCAPES.get(code) or chr(int(code[1:], 16) if code[0] == "x" else int(code, 8))

    return re.sub(_ESCAPE, character, text)


@lru_cache(maxsize=256)
def _pieces(template: str) -> tuple[tuple[str | _Field, ...], bool]:
    """Return a format's texts and fields, and whether it is valid to its end."""
    pieces: list[str | _Field] = []
    position = 0
    while match := _PIECE.match(template, position):
        position = match.end()
        if text := match["text"]:
            pieces.append("%" if text == "%%" else unescaped(text))
        else:
            pieces.append(
                _Field(match["flags"], match["width"] or "", *match.group("precision", "kind"))
            )
    if re.match(r"%(\d+\$|[-+ 0#\d.]*[bt][xXou])", template[position:]):
        raise unsupported(f"The field at {template[position:]!r}")
    return tuple(pieces), position == len(template)


def _items(arguments: Iterable[Any]) -> deque[Any]:
    """Return the numbers and texts to print. An empty argument fills one field with nothing."""
    items: deque[Any] = deque()
    for argument in arguments:
        if type(argument) in REAL_TYPES or isinstance(argument, str):
            items.append(argument)
            continue
        array, name = flat(to_array(argument)), class_of(argument)
        if name in ("string", "categorical"):
            items.extend(map(String, array))
        elif array.dtype.kind == "O":
            raise TypeError(f"Only numbers and text can be printed, but got {described(argument)}.")
        elif name == "char" or not array.size:
            items.append(to_text(array) if array.size else "")
        else:
            items.extend(to_numbers(array).real.ravel().tolist())
    return items


def _filled(field: _Field, items: deque[Any]) -> str:
    """Take what a field needs from the items, and return its text."""
    flags, width, precision, kind = field
    if width == "*" and items:
        width = str(to_whole(items.popleft(), "The width"))
    if precision == "*" and items:
        precision = str(to_whole(items.popleft(), "The precision", least=0))
    item = items.popleft() if items else ""
    if type(item) is str and item and kind != "s":  # any other field takes one character
        if len(item) > 1:
            items.appendleft(item[1:])
        item = ord(item[0])
    if isinstance(item, str):
        text = item[: int(precision or 0)] if kind == "s" and precision is not None else item
    elif not math.isfinite(item):
        text = "NaN" if item != item else "-Inf" if item < 0 else "+Inf" if "+" in flags else "Inf"
    elif kind in "cs" and 0 <= item < 0x110000 and item == int(item):
        text = chr(int(item))
    else:
        fits = item == int(item) and (-(2**63) if kind in "di" else 0) <= item < 2**64
        kind = "e" if kind in "cs" or (kind in "diuoxX" and not fits) else kind
        digits = "" if precision is None else f".{precision}"
        return f"%{flags}{width}{digits}{kind}" % (int(item) if kind in "diuoxX" else item)
    room = int(width.strip("*") or 0)
    return text.ljust(abs(room)) if "-" in flags or room < 0 else text.rjust(room)


def formatted(template: Any, arguments: Sequence[Any]) -> str:
    """Return what `sprintf` does, as a plain str."""
    pieces, is_valid = _pieces(to_text(template, "The format"))
    items, parts = _items(arguments), []
    has_data = bool(items)
    while True:
        for piece in pieces:
            if isinstance(piece, str):
                parts.append(piece)
            elif items or not has_data:
                parts.append(_filled(piece, items))
            else:
                return "".join(parts)
        if not (items and is_valid and any(isinstance(piece, _Field) for piece in pieces)):
            return "".join(parts)


def sprintf(template: Any, *arguments: Any) -> str:
    """Return the arguments as text. The format repeats until every element is printed.

    As in MATLAB, the text ends at the first field that has no data or is not valid, and ``%d``
    prints a fraction with an exponent.

    Examples
    --------
    >>> from nnclone.matlab.base import sprintf
    >>> sprintf('%d: %.1f; ', np.array([[1, 2], [0.25, 0.5]])), sprintf('%d', 1.5)
    ('1: 0.2; 2: 0.5; ', '1.500000e+00')
    """
    text = formatted(template, arguments)
    return String(text) if isinstance(template, String) else text


def _as_rows(array: AnyArray, template: str) -> Any:
    """Return each row in a format, without the columns of blanks at both ends."""
    rows = [formatted(template, row) for row in array.reshape(len(array), -1, order="F").tolist()]
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    return char_matrix([row[indent:].rstrip() for row in rows])


def _significant_digits(array: AnyArray) -> int:
    """Return the digits that keep four decimals of the largest number."""
    largest = np.abs(array[np.isfinite(array)]).max(initial=1)
    return min(math.floor(math.log10(largest)) + 5, 16)


def _complex_text(number: complex, digits: int) -> str:
    return formatted(f"%.{digits}g%+.{digits}gi", [number.real, number.imag])


def num2str(x: Any, precision: Any = None) -> Any:
    """Return numbers as text, with four decimals, `precision` significant digits, or a format.

    Examples
    --------
    >>> from nnclone.matlab.base import num2str
    >>> num2str(np.pi), num2str(np.array([[1, 20]])), num2str(np.pi, 8)
    ('3.1416', '1  20', '3.1415927')
    """
    if type(x) in REAL_TYPES and precision is None and abs(x) < 1e15 and x == int(x):
        return str(int(x))
    if class_of(x) in ("char", "string"):
        return str(x) if isinstance(x, str) else to_value(x.copy())
    array = to_numbers(x)
    if not array.size:
        return ""
    if isinstance(precision, str):
        return _as_rows(to_reals(array), precision)
    if array.dtype.kind == "c" and array.size == 1:
        digits = _significant_digits(array) if precision is None else to_whole(precision, "Digits")
        return _complex_text(array.item(), digits)
    array = to_reals(array).astype(np.float64)
    finite = array[np.isfinite(array)]
    largest = np.abs(finite).max(initial=0)
    if precision is not None:
        digits = to_whole(precision, "The number of digits", least=1)
    elif largest < 1e15 and np.all(finite == np.floor(finite)):
        width = max(len(f"{largest:.0f}"), 3 if finite.size < array.size else 1) + 2
        return _as_rows(array, f"%{width}d")
    else:
        digits = _significant_digits(array)
    return _as_rows(array + 0.0, f"%{digits + 7}.{digits}g")


def int2str(x: Any) -> Any:
    """Return numbers as text, rounded to whole ones."""
    return num2str(rounded(to_reals(x).astype(np.float64)))


def mat2str(x: Any, precision: Any = 15) -> str:
    """Return a matrix as MATLAB's code for it."""
    array, digits = to_array(x), to_whole(precision, "The number of digits", least=1)
    if array.ndim != 2 or array.dtype.kind == "O":
        raise TypeError(f"mat2str needs a matrix, but got {described(x)}.")

    def text(element: Any) -> str:
        if isinstance(element, bool):
            return str(element).lower()
        if isinstance(element, str):
            return '"' + element.replace('"', '""') + '"'
        if isinstance(element, complex):
            return _complex_text(element, digits)
        return formatted(f"%.{digits}g", [element])

    if array.dtype.kind == "U":
        rows = ["'" + row.replace("'", "''") + "'" for row in char_rows(array) or [""]]
        return rows[0] if len(rows) == 1 else f"[{';'.join(rows)}]"
    if not array.size:
        return f"{'false' if array.dtype == bool else 'zeros'}({len(array)},{array.shape[1]})"
    body = ";".join(" ".join(map(text, row)) for row in array.tolist())
    return body if array.size == 1 else f"[{body}]"
