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
SHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?]|#+)"  # such as #N/A, #DIV/0!, #NAME? and ####
# A date such as 2024.01.31 or 31.01.2024.
_DATE = r"[0-9]{4}(\.[0-9]{1,2}){2}$|([0-9]{1,2}\.){2}[0-9]{2,4}$"
# Digits that make no number, such as 1.2.3, or a whole row that has another delimiter.
GARBLED = rf"(?!{_DATE})[-+]?[0-9]+[.,;， \t](?:[0-9.,;， \t*]|(?<![0-9])[-+]|[eE][-+]?[0-9])*+"
# The words and marks that people and programs write for a value that is not known.
_MISSING = rf"(?i)[+-]?nan|n/?a|n\.a\.|null|none|missing|\?|-+|[–—./]|{SHEET_ERROR}"
_NAMED = {"true": 1.0, "false": 0.0} | {
    sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}
# Chinese input methods type full-width forms, and word processors a true minus sign.
_TO_ASCII = str.maketrans("０１２３４５６７８９．＋－−％", "0123456789.+--%")


def _numeral(decimal: str, thousands: str) -> re.Pattern[str]:
    # The whole part has groups of three digits, as in 1,234 and 1'234, or no marks at all.
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands}'\xa0\u202f\u2009][0-9]{{3}})++|[0-9]++)"
    fraction = rf"[{decimal}][0-9]++"
    digits = rf"(?:{whole}(?:{fraction}|\.)?|{fraction})"
    exponent = r"[eE][+-]?[0-9]++|[dD][+-][0-9]++"  # Fortran writes 1D+3
    unit = r"[ \xa0]?[%€]"
    return re.compile(rf"[+-]?[$€£¥￥]?{digits}(?:{exponent}|{unit})?")


# The pattern of a number under each decimal separator. None stands for an unknown one.
_NUMERAL = {".": _numeral(".", ","), ",": _numeral(",", ". "), None: _numeral(".", "")}


def is_numeral(word: str) -> bool:
    """Tell whether `word` is a number under either decimal separator."""
    word = word.strip(PADDING)
    return bool(_NUMERAL["."].fullmatch(word) or _NUMERAL[","].fullmatch(word))


def choose_decimal(lines: list[str], delimiter: str) -> str | None:
    """Return the decimal separator that most cells prove."""

    def proofs(decimal: str, other: str) -> Iterator[str]:
        for line in (line for line in lines if decimal in line):
            for word in (word.strip(PADDING) for word in line.split(delimiter) if decimal in word):
                if _NUMERAL[decimal].fullmatch(word) and not _NUMERAL[other].fullmatch(word):
                    yield word

    # The proofs are taken in pairs, so the separator whose proofs last longer wins.
    for comma, point in zip_longest(proofs(",", "."), proofs(".", ",")):
        if not (comma and point):
            return "," if comma else "."
    return None


def _read_word(word: str, decimal: str | None) -> tuple[int, float, str | None]:
    """Return a cell's kind, its number and its spelling."""
    word = word.strip(PADDING)
    if not word:
        return EMPTY, math.nan, None
    plain = word if word.isascii() else word.translate(_TO_ASCII)
    if _NUMERAL[decimal].fullmatch(plain):
        digits = re.sub(rf"[^0-9eEdD%+\-{decimal or '.'}]", "", plain).lower()
        for_python = digits.replace(",", ".").replace("d", "e").replace("%", "e-2")
        return NUMBER, float(for_python), word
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
