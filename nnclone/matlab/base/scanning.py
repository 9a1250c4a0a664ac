"""Numbers from text. Nothing here runs the text as code."""

import math
import re
from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import flat, results, to_reals, unsupported
from nnclone.matlab.base.formatting import unescaped
from nnclone.matlab.values import char_rows, class_of, to_array, to_class, to_text, to_value

__all__ = ["sscanf", "str2double", "str2num"]

_NUMBER = r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eEdD][-+]?[0-9]+)?|(?i:inf|nan))"
_FIELD = re.compile(r"%(\*?)(\d*)(?:\.\d+)?[lh]?([dufegsc])|(\s+)|(%%|[^%])")


def _number(text: str) -> float:
    return float(text.lower().replace("d", "e"))


def _text_to_double(entry: Any) -> float:
    text = entry.replace(",", "").strip() if isinstance(entry, str) else ""
    text = re.sub(r"^([-+])\s+", r"\1", text)
    if re.fullmatch(rf"(?:{_NUMBER}\s*)?(?:[-+]\s*)?(?:{_NUMBER}\*?)?[ij]", text):
        raise unsupported(f"Reading the complex number {text!r}")
    return _number(text) if re.fullmatch(_NUMBER, text) else math.nan


def str2double(text: Any) -> Any:
    """Return the number in each text, or NaN where there is none. Commas are ignored."""
    if isinstance(text, str) or class_of(text) not in ("cell", "string"):
        return np.float64(_text_to_double(to_value(text)))
    array = to_array(text)
    return to_value(np.reshape([_text_to_double(entry) for entry in array.flat], array.shape))


def literal_value(text: str) -> Any:
    """Return the value of a number, a matrix of numbers or quoted text in MATLAB's spelling."""
    text = text.strip()
    if quoted := re.fullmatch(r"'((?:[^']|'')*)'", text):
        return quoted[1].replace("''", "'")
    inner = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    rows = [
        words for line in re.split(r"[;\n]", inner) if (words := line.replace(",", " ").split())
    ]
    if not all(re.fullmatch(_NUMBER, word) for row in rows for word in row):
        raise unsupported(f"Evaluating {text!r}, which is more than plain numbers,")
    if len({len(row) for row in rows}) > 1:
        raise ValueError(f"The rows of {text!r} are not equally long.")
    numbers = [[_number(word) for word in row] for row in rows]
    return to_value(np.array(numbers) if rows else np.zeros((0, 0)))


def str2num(text: Any) -> Any:
    """Return the number or the matrix that a text spells. Expressions are refused."""
    rows = char_rows(to_array(text)) if class_of(text) == "char" else [to_text(text)]
    return literal_value(";".join(rows))


def _steps(template: str) -> list[tuple[re.Pattern[str], str, int]]:
    """Return a pattern, the kind of value that it gives, and its width, for each part."""
    steps, position = [], 0
    while position < len(template):
        if not (part := _FIELD.match(template, position)):
            raise unsupported(f"Scanning with the field at {template[position:]!r}")
        position = part.end()
        is_skipped, width, kind, blanks, literal = part.groups()
        if kind == "c":
            pattern, width = rf"([\s\S]{{1,{width or 1}}})", ""
        elif kind:
            pattern = {"s": r"(\S+)", "d": r"([-+]?[0-9]+)", "u": r"(\+?[0-9]+)"}.get(
                kind, f"({_NUMBER})"
            )
        else:
            pattern = r"\s*" if blanks else re.escape(literal[0])
        if not blanks and kind != "c":
            steps.append((re.compile(r"\s*"), "", 0))
        steps.append((re.compile(pattern), "" if is_skipped else kind or "", int(width or 0)))
    return steps


def scanned(text: str, template: Any, size: Any) -> tuple[Any, int, int]:
    """Return the values that a repeated format reads, their count, and where reading stopped."""
    steps = _steps(unescaped(to_text(template, "The format")))
    sizes = [math.inf] if size is None else flat(to_reals(size)).tolist()
    numbers: list[float] = []
    position, count, start = 0, 0, -1
    while start < position:
        start = position
        for pattern, kind, width in steps:
            if kind and len(numbers) >= math.prod(sizes):
                start = position
                break
            if not (
                match := pattern.match(text, position, position + width if width else len(text))
            ):
                start = position
                break
            position, count = match.end(), count + bool(kind)
            if kind:
                numbers += map(ord, match[1]) if kind in "sc" else [_number(match[1])]
        if len(numbers) >= math.prod(sizes):
            break
    is_text = {kind for _, kind, _ in steps} <= {"", "s", "c"}
    rows = min(int(sizes[0]), len(numbers)) if len(sizes) == 2 else 1 if is_text else len(numbers)
    filled = np.array(numbers + [0] * (-len(numbers) % max(rows, 1)), np.float64)
    matrix = filled.reshape((rows, -1) if numbers else (0, 0), order="F")
    return to_value(to_class(matrix, "U1") if is_text else matrix), count, position


def sscanf(text: Any, template: Any, size: Any = None, *, nargout: int = 1) -> Any:
    """Return the values that a repeated format reads, as a column or in a size, and their count."""
    return results(nargout, *scanned(to_text(text), template, size)[:2])
