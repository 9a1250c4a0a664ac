"""Numbers as people and spreadsheets spell them: 1,5 and 1,234.5 and 12% and n/a."""

import math
import re
from collections.abc import Iterable
from unicodedata import normalize

import numpy as np

from nnclone.arrays import Indices
from nnclone.files.tables.cells import EMPTY, MISSING, NUMBER, TEXT, Cells

PADDING = " \t\r\f\0\xa0\u3000\u200b\ufeff"
SHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?]|#+)"
_MISSING = rf"(?i)[+-]?nan|n/?a|n\.a\.|null|none|missing|\?|-+|[–—./]|{SHEET_ERROR}"
_NAMED = {"true": 1.0, "false": 0.0} | {
    sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}
# Chinese input methods type full-width forms, and word processors a true minus sign.
_TO_ASCII = str.maketrans("０１２３４５６７８９．＋－−％", "0123456789.+--%")


def _numeral(decimal: str) -> str:
    """Return the pattern of a number. Digits are ASCII: GBK can decode to Arabic ones."""
    thousands = "[" + ("," if decimal == "." else ".") + "'\xa0\u202f\u2009]"
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:{thousands}[0-9]{{3}})++|[0-9]++)"
    fraction = rf"[{decimal}][0-9]++"
    digits = rf"(?:{whole}(?:{fraction}|\.)?|{fraction})"
    return rf"[+-]?[$€£¥￥]?{digits}(?:[eE][+-]?[0-9]++|[dD][+-][0-9]++|[ \xa0]?[%€])?"


NUMERAL = {decimal: _numeral(decimal) for decimal in ".,"}
_ANY_NUMERAL = "|".join(NUMERAL.values())


def is_numeral(word: str) -> bool:
    """Tell whether `word` is a number under either decimal separator."""
    return bool(re.fullmatch(_ANY_NUMERAL, word.strip(PADDING)))


def has_decimal_comma(word: str) -> bool:
    """Tell whether `word` is a number only if its comma is the decimal separator."""
    word = word.strip(PADDING)
    return bool(re.fullmatch(NUMERAL[","], word)) and not re.fullmatch(NUMERAL["."], word)


def choose_decimal(name: str, words: Iterable[str]) -> str:
    """Return the decimal separator that the numbers in `words` prove, or refuse to guess."""
    text = "\n".join(words)
    if "," not in text:
        return "."

    def find(pattern: str, unless: str = "(?!)") -> str | None:
        match = re.search(rf"(?m)^ *+(?!{unless} *$)({pattern}) *$", text)
        return match[1] if match else None

    with_comma = find(rf"(?=.*,){NUMERAL[',']}")
    if not with_comma:
        return "."
    comma, point = find(NUMERAL[","], NUMERAL["."]), find(NUMERAL["."], NUMERAL[","])
    if bool(comma) != bool(point):
        return "," if comma else "."
    doubt = f"has both {comma} and {point}" if comma else f"has {with_comma}, which reads two ways"
    raise ValueError(
        f"{name} {doubt}. Pass decimal=',' if a comma is the decimal separator, "
        "or decimal='.' if it separates thousands."
    )


def read_word(word: str, decimal: str) -> tuple[int, float, str | None]:
    """Return a cell's kind, its number, and its spelling unless it is a numeral."""
    word = word.strip(PADDING)
    if not word:
        return EMPTY, math.nan, None
    plain = word if word.isascii() else word.translate(_TO_ASCII)
    if re.fullmatch(NUMERAL[decimal], plain):
        digits = re.sub(rf"[^0-9eEdD%+\-{decimal}]", "", plain).lower()
        digits = digits.replace(",", ".").replace("d", "e").replace("%", "e-2")
        return NUMBER, float(digits), None
    if plain.lower() in _NAMED:
        return NUMBER, _NAMED[plain.lower()], word
    # One label must not become two because macOS stores its accents apart.
    spelling = normalize("NFC", word.replace("\r", "\n"))
    return MISSING if re.fullmatch(_MISSING, plain) else TEXT, math.nan, spelling


def fill_column(cells: Cells, rows: Indices, column: int, words: list[str], decimal: str) -> None:
    """Read `words` into some rows of a column. Only the odd ones take the slow way."""
    digits = "0123456789eE+- " + decimal
    odd = [n for n, word in enumerate(words) if word.strip(digits) or not word.strip("- ")]
    plain = list(words) if decimal == "." else [word.replace(",", ".") for word in words]
    for n in odd:
        plain[n] = "nan"
    try:
        cells.numbers[rows, column] = list(map(float, plain))
        cells.kinds[rows, column] = NUMBER
    except ValueError:  # digits that are no number, such as 2024-01-31
        odd = list(range(len(words)))
    if odd:
        known = {word: read_word(word, decimal) for word in {words[n] for n in odd}}
        kinds, numbers, spellings = zip(*(known[words[n]] for n in odd), strict=True)
        where = rows[odd], column
        cells.kinds[where], cells.numbers[where] = kinds, numbers
        cells.words[where] = np.array(spellings, object)
