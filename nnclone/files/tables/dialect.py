"""What separates the cells of a text file, and which of its lines are comments."""

import csv
import re
from contextlib import suppress
from statistics import mode

import numpy as np

from nnclone.arrays import Indices
from nnclone.errors import notice
from nnclone.files.tables.numerals import SHEET_ERROR, is_numeral
from nnclone.files.tables.remarks import notice_left_out

SPACE = " "  # as a delimiter: any run of spaces and tabs
BETWEEN = "\x1f"  # stands between cells once their quotes are gone
# A whole cell in quotes: a delimiter, a space or the line's end is on both sides of it.
# Within it, two quotes stand for one.
QUOTED = r'"(?<![^\s,;，|]")(?:[^"]++|"")*+"(?![^\s,;，|])'
# A line of numbers (group 1), a space, and then a comment that starts with % or # and a word.
# It is no comment if it is a spreadsheet's error, or if another cell of numbers follows it.
REMARK = rf"(?m)^([-+\deE.,;\t ]++)(?<= )(?!{SHEET_ERROR})[%#] *+[^\s\d,;](?!.*[,;\t] *+[-\d]).*"
_DELIMITERS = ("\t", ";", ",", "，", "|", SPACE)  # the earlier wins a tie
# A line that starts with %, #, // or a Markdown fence, but not with an error such as #N/A.
_COMMENT = re.compile(rf" *(?!{SHEET_ERROR}(?:[,;|\t ]|$))(?:[%#]|//|```)")
# Spaces separate nothing in "1 , 2", nor in a label such as "Sample 1" between tabs.
_SPACES_ARE_TEXT = r"\s[,;|]\s|(^|\t)[^\W\d][^\t]* \d+\t|\t[^\W\d][^\t]* \d+$"
_NAME = re.compile(r"#[^\s#]")  # such as "#4 sieve", which may be no comment


def split(line: str, delimiter: str) -> list[str]:
    """Return the cells of a line. A quote that is never closed is an ordinary character."""
    if delimiter == SPACE:
        if line.isascii() and '"' not in line:
            return line.split() or [""]
        line, delimiter = BETWEEN.join(re.findall(rf"{QUOTED}|[^ \t\u3000]+", line)), BETWEEN
    if '"' in line and line.count('"') % 2 == 0:
        with suppress(csv.Error):  # such as a cell of over 128 KiB
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return line.split(delimiter)


def _numerals(line: str, delimiter: str) -> list[str]:
    return list(filter(is_numeral, split(line, delimiter)))


def _sample(lines: list[str]) -> list[str]:
    """Return the first lines and some later ones, without comments and marks in quotes."""
    lines = list(filter(None, lines))
    lines = lines[:100] + lines[100 :: len(lines) // 100 + 1]
    lines = [line for line in lines if _NAME.match(line) or not _COMMENT.match(line)]
    return [re.sub(QUOTED, lambda cell: re.sub(r"[^\w.:/-]", "", cell[0]), line) for line in lines]


def _typical_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    """Return the lower rows, each once for each of its numbers, with the shortest first."""
    rows = [split(line, delimiter) for line in _sample(lines) or [""]]
    rows = [row for row in rows for cell in row if is_numeral(cell)] or rows
    return sorted(rows[(len(rows) - 1) // 2 :], key=len)


def choose_delimiter(name: str, lines: list[str], skip: int, decimal: str | None, csv: bool) -> str:
    """Return the delimiter under which most digits below the first `skip` lines are numbers."""
    below = [line[:1000].rstrip("; ") for line in _sample(lines[skip:])]
    # A delimiter scores the digits that stand in whole numbers once a line is split by it.
    present = [mark for mark in _DELIMITERS if any(mark in line for line in below)]
    scores = {mark: [_digits(line, mark) for line in below] for mark in [*present, SPACE]}
    best = max(scores, key=lambda mark: sum(scores[mark]))
    rows = [line for line, digits in zip(below, scores[best], strict=True) if digits]
    if not rows:
        return best if best != SPACE else ","
    commas = {row.count(",") for row in rows} - {0}
    may_be_decimal_commas = commas == {1} and sum(scores[SPACE]) >= sum(scores[","])
    if best in (",", SPACE) and may_be_decimal_commas:
        if not (decimal or csv):
            above = _sample(lines[:skip]) + below[: below.index(rows[0])]
            _check_two_columns(name, rows, _nearest_header(above))
        return SPACE if decimal == "," else ","
    lengths = {len(split(row, best)) for row in rows}
    lengths_by_spaces = {len(split(row, SPACE)) for row in rows}
    is_padded_with_tabs = best == "\t" and len(lengths) > 1 and len(lengths_by_spaces) == 1
    return SPACE if is_padded_with_tabs or lengths == {1} else best


def _digits(line: str, delimiter: str) -> int:
    if delimiter == SPACE and re.search(_SPACES_ARE_TEXT, line):
        return 0
    return sum(map(str.isdigit, "".join(_numerals(line, delimiter))))


def _nearest_header(above: list[str]) -> str:
    """Return the last of the lines above the numbers, passing over rows of missing values."""
    candidates = [line for line in above if not line.endswith(",")] or above
    return candidates[-1] if candidates else ""


def _check_two_columns(name: str, rows: list[str], header: str) -> None:
    """Lines such as ``1,5`` are two columns, as in MATLAB, unless the file speaks against it."""
    if re.fullmatch(r"[^,]*,[^, ][^,]*", header):  # two names, unlike the title "Mass, in kg"
        return
    example = next(row for row in rows if "," in row)
    doubt = (
        f"{name} has lines such as {example!r}, which can be read in two ways. "
        "Pass decimal=',' if the comma is a decimal separator, delimiter=',' if it separates "
        "columns, or delimiter=' ' and decimal='.' if it separates thousands."
    )
    has_mixed_points = len({"." in row for row in rows}) > 1
    # In "1,05" the second part has a leading zero, so it is hardly a number of its own.
    are_pairs = all(re.fullmatch(r"\S+,(?!0\d)\S+", row) for row in rows)
    if header or has_mixed_points or not are_pairs:
        raise ValueError(doubt)
    if re.search("[2-9]|[0-9]{2}", "\n".join(rows)):  # a table of 0 and 1 leaves no doubt
        notice(f"{doubt} The lines are read as two columns, as in MATLAB.")


def find_comments(name: str, lines: list[str], skip: int, delimiter: str) -> list[int]:
    """Return the positions of the comments, and name those that have the table's cells."""
    rows = _typical_rows(lines[skip:], delimiter)
    width = mode(map(len, rows))
    has_labels = width > 1 and not mode(is_numeral(row[0]) for row in rows)
    marked = [n for n in range(skip, len(lines)) if _COMMENT.match(lines[n])]
    full = {n for n in marked if len(split(lines[n].lstrip("%#/ "), delimiter)) == width}
    # In a table with labels, a line such as "#4,1.5" is a sample and not a comment.
    named = [n for n in marked if has_labels and _NAME.match(lines[n])]
    labelled = {n for n in named if n in full or _numerals(lines[n], delimiter)}
    notice_left_out(name, [n + 1 for n in sorted(full - labelled)])
    return [n for n in marked if n not in labelled]


def join_titles(name: str, numbers: Indices, lines: list[str]) -> None:
    """Make each title one cell, and refuse rows with gaps: spaces do not show which is empty."""
    width = mode(map(len, _typical_rows(lines, BETWEEN)))
    lengths = np.array([line.count(BETWEEN) + 1 for line in lines])
    usual = np.flatnonzero(lengths == width).tolist()
    first = next((n for n in usual if _numerals(lines[n], BETWEEN)), 0)
    last = next((n for n in usual[::-1] if _numerals(lines[n], BETWEEN)), 0)
    usual_count = len(_numerals(lines[last], BETWEEN)) if lines else 0
    for n in np.flatnonzero(lengths != width).tolist():
        count = len(_numerals(lines[n], BETWEEN))
        # A row whose label has spaces in it still has all its numbers.
        is_row = first < n < last or 2 * count > lengths[n] or count == usual_count < width
        if count and is_row:
            raise ValueError(
                f"{name}, line {numbers[n]} has {lengths[n]} values where other lines "
                f"have {width}. Spaces do not show which column each value belongs to. Write NaN "
                "in each gap. Or pass header_lines= to skip a title, or delimiter=' ' to fill the "
                "rows from the left."
            )
        is_header_of_r = n + 1 == first and lengths[n] + 1 == width  # it is one cell short
        if count or not is_header_of_r:
            lines[n] = lines[n].replace(BETWEEN, SPACE)
