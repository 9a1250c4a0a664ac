"""Numbers as people and spreadsheets spell them: 1,5 and 1,234.5 and 12% and n/a."""

import math
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any
from unicodedata import normalize

import numpy as np

from nnclone.files.tables.cells import EMPTY, MISSING, NUMBER, TEXT, UNCLEAR, Grid

PADDING = " \t\r\f\0\xa0\u3000\u200b\ufeff"
SHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?]|#+)"
# Digits that make no number, such as 1.2.3, or a whole row that has another delimiter.
GARBLED = r"[-+]?[0-9]+[.,;， \t](?:[0-9.,;， \t*]|(?<![0-9])[-+]|[eE][-+]?[0-9])*+"
_MISSING = rf"(?i)[+-]?nan|n/?a|n\.a\.|null|none|missing|\?|-+|[–—./]|{SHEET_ERROR}"
_NAMED = {"true": 1.0, "false": 0.0} | {
    sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}
# Chinese input methods type full-width forms, and word processors a true minus sign.
_TO_ASCII = str.maketrans("０１２３４５６７８９．＋－−％", "0123456789.+--%")
# These turn cells into one line for np.loadtxt, with a zero byte for each foreign character.
_PLAIN = {ord(mark): ord(mark) for mark in "0123456789eE+- "} | {ord("\n"): ord(";")}
_TO_LINE = {
    point: bytes(ord(".") if code == ord(point) else _PLAIN.get(code, 0) for code in range(256))
    for point in ".,"
}


def _numeral(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands}'\xa0\u202f\u2009][0-9]{{3}})++|[0-9]++)"
    fraction = rf"[{decimal}][0-9]++"
    digits = rf"(?:{whole}(?:{fraction}|\.)?|{fraction})"
    return re.compile(rf"[+-]?[$€£¥￥]?{digits}(?:[eE][+-]?[0-9]++|[dD][+-][0-9]++|[ \xa0]?[%€])?")


# The pattern of a number under each decimal separator. None stands for an unknown one.
_NUMERAL = {".": _numeral(".", ","), ",": _numeral(",", ". "), None: _numeral(".", "")}


def is_numeral(word: str) -> bool:
    """Tell whether `word` is a number under either decimal separator."""
    word = word.strip(PADDING)
    return bool(_NUMERAL["."].fullmatch(word) or _NUMERAL[","].fullmatch(word))


def choose_decimal(texts: list[str]) -> str | None:
    """Return the decimal separator that most cells prove. Each text has one cell per line."""
    for comma, point in zip_longest(_proofs(texts, ",", "."), _proofs(texts, ".", ",")):
        if not (comma and point):
            return "," if comma else "."
    return None


def _proofs(texts: list[str], decimal: str, other: str) -> Iterator[str]:
    """Yield the cells that are numbers only if `decimal` is the decimal separator."""
    for text in texts:
        for mark in re.finditer(re.escape(decimal) + ".*", text) if decimal in text else ():
            word = text[text.rfind("\n", 0, mark.start()) + 1 : mark.end()].strip(PADDING)
            if _NUMERAL[decimal].fullmatch(word) and not _NUMERAL[other].fullmatch(word):
                yield word


def _read_word(word: str, decimal: str | None) -> tuple[int, float, str | None]:
    """Return a cell's kind, its number and its spelling."""
    word = word.strip(PADDING)
    if not word:
        return EMPTY, math.nan, None
    plain = word if word.isascii() else word.translate(_TO_ASCII)
    if _NUMERAL[decimal].fullmatch(plain):
        digits = re.sub(rf"[^0-9eEdD%+\-{decimal or '.'}]", "", plain).lower()
        return NUMBER, float(digits.replace(",", ".").replace("d", "e").replace("%", "e-2")), word
    if plain.lower() in _NAMED:
        return NUMBER, _NAMED[plain.lower()], word
    kind = UNCLEAR if is_numeral(plain) else MISSING if re.fullmatch(_MISSING, plain) else TEXT
    # One label must not become two because macOS stores its accents apart.
    return kind, math.nan, normalize("NFC", word.replace("\r", "\n"))


def fill_words(grid: Grid, where: Any, words: list[str], decimal: str | None) -> None:
    """Read `words` one by one into the cells at the index `where`."""
    if words:
        known = {word: _read_word(word, decimal) for word in set(words)}
        kinds, numbers, spellings = zip(*map(known.get, words), strict=True)
        grid.kinds[where], grid.numbers[where] = kinds, numbers
        grid.words[where] = np.array(spellings, object)


def fill_rows(grid: Grid, content: bytes, decimal: str | None) -> None:
    """Read all cells of `grid` from `content`, in which each cell ends with a line break.

    np.loadtxt reads all plain numbers in one call, and only the other cells take the slow way.
    """
    point, width = decimal or ".", grid.kinds.shape[1]
    line = content.translate(_TO_LINE[point])
    codes = np.frombuffer(line, np.uint8)
    bounds = np.append(0, np.flatnonzero(codes == ord(";")) + 1)
    starts, stops = bounds[:-1], bounds[1:]
    places = np.flatnonzero(np.arange(width) < grid.lengths[:, None])

    # A plain number ends with a digit, and has no foreign character and no dash as in 2024-01-31.
    is_digit = codes - np.uint8(ord("0")) < 10
    is_foreign = codes == 0
    is_foreign[1:] |= is_digit[:-1] & (codes[1:] == ord("-"))
    odd = ~is_digit[stops - 2]
    odd[np.searchsorted(stops, np.flatnonzero(is_foreign), "right")] = True
    is_label = 2 * np.bincount(places[odd] % width, minlength=width) >= len(grid.lines)
    if is_label.any():  # among labels, 007 keeps its spelling
        odd |= is_label[places % width]

    def read_plain() -> None:
        runs = zip([0, *stops[odd].tolist()], [*starts[odd].tolist(), None], strict=True)
        if numerals := b"".join(line[start:stop] for start, stop in runs)[:-1].decode():
            numbers, plain = np.loadtxt([numerals], delimiter=";"), places[~odd]
            grid.numbers.ravel()[plain], grid.kinds.ravel()[plain] = numbers, NUMBER

    try:
        read_plain()
    except ValueError:  # digits that make no number, such as 1.2.3
        is_plain = re.compile(rf" *[-+]?([0-9]*+[{point}])?[0-9]++([eE][-+]?[0-9]+)?").fullmatch
        odd |= [not is_plain(word) for word in content.decode().split("\n")[:-1]]
        read_plain()
    spans = zip(starts[odd].tolist(), stops[odd].tolist(), strict=True)
    words = [content[start : stop - 1].decode() for start, stop in spans]
    fill_words(grid, divmod(places[odd], width), words, decimal)
