"""Cells from a text file."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from nnclone.arrays import Array
from nnclone.files.tables.cells import MISSING, NUMBER, Cells, check_extent
from nnclone.files.tables.dialect import (
    QUOTED,
    SPACE,
    choose_delimiter,
    split_at_spaces,
    without_comments,
)
from nnclone.files.tables.numerals import (
    PADDING,
    choose_decimal,
    fill_column,
    has_decimal_comma,
    is_numeral,
)

# Titles and headers lie within the first lines; what follows is offered to np.loadtxt.
_HEAD_LINES = 100


class _Tail(NamedTuple):
    """The last rows of a file as numbers, and the words of the columns that hold more."""

    numbers: Array
    words: dict[int, list[str]]


def read_text(
    name: str,
    content: bytes,
    *,
    encoding: str | None,
    delimiter: str | None,
    decimal: str | None,
    skip: int,
    csv: bool,
) -> Cells:
    """Return the cells of all lines after the first `skip`, without blank lines and comments."""
    text = _decode(name, content, encoding)
    lines = _records(text)
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0]):
        delimiter, lines[0] = delimiter or declared[1], ""
    skipped, lines = lines[:skip], without_comments(lines[skip:])
    numbered = [n for n, line in enumerate(lines) if line.strip(PADDING)]
    # A semicolon ends each row of a matrix that was copied out of a script.
    lines = [lines[n].rstrip("; ") for n in numbered]
    _check_no_brackets(name, lines)
    separator = delimiter or choose_delimiter(name, lines, skipped, decimal, csv)
    undecoded = not text.isascii() and bool(re.search("[\udc80-\udcff]", text))
    if undecoded and separator >= "@" and re.search(f"[^\0-\x7f]{re.escape(separator)}", text):
        raise ValueError(
            f"{name} cannot be decoded, and {separator!r} may be half of a character in it. "
            "Pass the file's encoding, such as encoding='gbk'."
        )
    line_numbers = np.array(numbered, np.intp) + skip + 1

    rows = _split(name, lines[:_HEAD_LINES], separator)
    tail = _read_tail(rows, lines[_HEAD_LINES:], separator, decimal)
    if tail is None:
        rows += _split(name, lines[_HEAD_LINES:], separator)
        tail = _Tail(np.empty((0, 0)), {})
    if separator == SPACE and not delimiter:
        _align_spaced_rows(name, rows, line_numbers.tolist(), tail.numbers)
    width = max(tail.numbers.shape[1], max(map(len, rows), default=0))
    check_extent(name, len(lines), width, len(content))
    cells = Cells.blank(name, line_numbers, width)
    _fill(cells, rows, tail, decimal or _decimal_of(name, rows))
    return replace(cells, undecoded=undecoded)


def _decode(name: str, content: bytes, encoding: str | None) -> str:
    """Decode, keeping undecodable bytes as marks that matter only if their text is used."""
    try:
        text = content.decode(encoding or "utf-8", "surrogateescape")
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"Cannot read {name} with encoding={encoding!r}: {error}.") from None
    if re.search("[\x01-\x08]|\0[^\0]\0[^\0]\0", text[:4096]):
        raise ValueError(
            f"{name} is not plain text or a workbook. For a .mat file, use load. "
            "For Excel's \"Unicode Text\", pass encoding='utf-16'."
        )
    return text.removeprefix("\ufeff").removesuffix("\x1a")


def _records(text: str) -> list[str]:
    """Split into lines. A line break inside quotes stays in its line, as a carriage return."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if '"' in text:
        text = re.sub(QUOTED, lambda cell: cell[0].replace("\n", "\r"), text)
    return text.split("\n")


def _check_no_brackets(name: str, lines: list[str]) -> None:
    """Refuse ``[[1, 2, 3], ...]``, whose outer columns would pass for labels."""
    if (
        lines
        and re.match(r"(?:\w+ *=)?\s*\[[\s\[]*[-+.]?[0-9]", lines[0])
        and lines[-1][-1:] == "]"
    ):
        raise ValueError(
            f"{name} holds a matrix in brackets, as in a script. Remove them, and give each row "
            "its own line."
        )


def _split(name: str, lines: list[str], delimiter: str) -> list[list[str]]:
    """Split each line into its cells."""
    import csv

    if delimiter == SPACE:
        return [split_at_spaces(line) for line in lines]
    rows = []
    for line in lines:
        if '"' not in line:
            rows.append(line.split(delimiter))
            continue
        try:
            [row] = csv.reader([line + "\n"], delimiter=delimiter, skipinitialspace=True)
        except csv.Error as error:
            raise ValueError(f"{name} has a damaged line, {line[:60]!r}: {error}.") from None
        if row[-1].endswith("\n"):
            raise ValueError(f"{name} has a quote that is never closed, in {line[:60]!r}.")
        rows.append(row)
    return rows


def _read_tail(
    head: list[list[str]], lines: list[str], delimiter: str, decimal: str | None
) -> _Tail | None:
    """Read `lines` at NumPy's speed, or return None if it might read them differently."""
    if not lines or not lines[0].strip():
        return None
    if any(' "' in line or (delimiter == SPACE and not line.isascii()) for line in lines):
        return None
    words: dict[int, list[str]] = {
        column: []
        for column, sample in enumerate(zip_longest(*head[len(head) // 2 :], fillvalue=""))
        if not all(sample) or re.search(r"[^-+.,0-9eE ]|[0-9]-", " ".join(sample))
    }
    if decimal == "," or _has_comma_numbers(chain(*head)):
        proven = decimal == "," or (not decimal and any(map(has_decimal_comma, head[-1])))
        if not proven or words or delimiter == "," or any("." in line for line in lines):
            return None
        lines = [line.replace(",", ".") for line in lines]
    try:
        numbers = np.loadtxt(
            lines,
            delimiter=None if delimiter == SPACE else delimiter,
            converters={column: _collector(found) for column, found in words.items()},
            comments=None,
            quotechar='"',
            ndmin=2,
        )
    except ValueError:
        return None
    if len(numbers) != len(lines) or _has_comma_numbers(chain(*words.values())):
        return None
    return _Tail(numbers, words)


def _collector(found: list[str]) -> Callable[[str], float]:
    """Return a converter for np.loadtxt that keeps the words for later."""

    def collect(word: str) -> float:
        found.append(word)
        return 0.0

    return collect


def _has_comma_numbers(words: Iterable[str]) -> bool:
    return any("," in word and is_numeral(word) for word in words)


def _align_spaced_rows(name: str, rows: list[list[str]], lines: list[int], tail: Array) -> None:
    """Make each title one cell, and refuse rows with gaps: spaces do not show which is empty."""
    widths = Counter(len(row) for row in rows if any(map(is_numeral, row)))
    widths[tail.shape[1]] += len(tail)
    width = max(widths, key=lambda count: (widths[count], count > 0))
    usual = [n for n, row in enumerate(rows) if len(row) == width and any(map(is_numeral, row))]
    expected = sum(map(is_numeral, rows[usual[-1]])) if usual else width
    for n, row in enumerate(rows):
        if len(row) == width or not row:
            continue
        numerals = sum(map(is_numeral, row))
        is_inside = bool(usual) and usual[0] < n < usual[-1]
        # A row whose label has spaces in it still has all its numbers.
        is_prose = 2 * numerals <= len(row) and not (numerals == expected < width)
        if not numerals or (is_prose and not is_inside):
            rows[n] = [" ".join(row)]
        else:
            raise ValueError(
                f"{name}, line {lines[n]} has {len(row)} values where other lines have {width}, "
                "and spaces do not show which columns they belong to. Write NaN in each gap, "
                "pass header_lines= to skip a title, or delimiter=' ' to fill rows from the left."
            )


def _decimal_of(name: str, rows: list[list[str]]) -> str:
    """Choose the decimal separator without the short rows, such as ``Version;1.2``."""
    usual = sorted(map(len, rows))[len(rows) // 2] if rows else 0
    first = next((n for n, row in enumerate(rows) if len(row) >= usual), 0)
    has_header = bool(rows) and not any(map(is_numeral, rows[first]))
    return choose_decimal(name, chain.from_iterable(rows[first if has_header else 0 :]))


def _fill(cells: Cells, rows: list[list[str]], tail: _Tail, decimal: str) -> None:
    """Put the first rows and the tail into `cells`."""
    first, rest = np.split(np.arange(len(cells.lines)), [len(rows)])
    for column, words in enumerate(zip_longest(*rows, fillvalue="")):
        fill_column(cells, first, column, list(words), decimal)
    block = np.s_[len(rows) :, : tail.numbers.shape[1]]
    cells.numbers[block] = tail.numbers
    cells.kinds[block] = np.where(np.isnan(tail.numbers), np.uint8(MISSING), np.uint8(NUMBER))
    for column, found in tail.words.items():
        fill_column(cells, rest, column, found, decimal)
