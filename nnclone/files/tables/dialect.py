"""What separates the cells of a text file, and which of its lines are comments."""

import re

from nnclone.errors import notice
from nnclone.files.tables.numerals import SHEET_ERROR, is_numeral

SPACE = " "  # as a delimiter: any run of spaces and tabs
DELIMITERS = ("\t", ";", ",", "，", "|", SPACE)  # the earlier wins a tie
_SAMPLE_LINES = 100
_SAMPLE_CHARACTERS = 1000
_COMMENT = rf" *(?!{SHEET_ERROR}(?:[,;|\t ]|$)|#+[,;\t][-0-9])(?:[%#]|//|```)"
# Numbers, then a remark with no further cells in it.
_REMARK = rf"([-+0-9eE.,;\t ]++)(?<= )(?!{SHEET_ERROR})[%#] *+[^\s0-9,;](?!.*[,;\t] *+[-0-9]).*"


def take_comments(lines: list[str]) -> dict[int, str]:
    """Blank out the comments in `lines`, and return the whole-line ones by position."""
    comments = {}
    for n, line in enumerate(lines):
        if "%" in line or "#" in line or "//" in line or "```" in line:
            if re.match(_COMMENT, line):
                comments[n], lines[n] = line.lstrip(SPACE), ""
            elif remark := re.fullmatch(_REMARK, line):
                lines[n] = remark[1]
    return comments


def restore_rows(lines: list[str], comments: dict[int, str], delimiter: str) -> list[int]:
    """Put back the comments that are rows: one labelled ``#4``, or the header ``%fat,b,c``.

    Return the positions of the others that have the table's number of cells.
    """
    others = [line for line in lines if line] or list(comments.values())
    rows = [split(line, delimiter) for line in others[-_SAMPLE_LINES:]]
    rows = [row for row in rows if any(map(is_numeral, row))] or rows
    width = sorted(map(len, rows))[len(rows) // 2]
    has_labels = width > 1 and 2 * sum(is_numeral(row[0]) for row in rows if row) < len(rows)
    first = next((n for n, line in enumerate(lines) if numerals(line, delimiter)), 0)
    skipped = []
    for n, line in comments.items():
        if len(split(line.lstrip("%#/ ") if delimiter == SPACE else line, delimiter)) != width:
            continue
        is_header = n + 1 == first and not any(lines[:n]) and not numerals(line, delimiter)
        is_name = re.match(r"[%#][^\s#]", line) and (delimiter != SPACE or not is_header)
        if is_name and (is_header or (has_labels and line[0] == "#")):
            lines[n] = line
        elif not is_header or len(numerals(lines[first], delimiter)) < width - has_labels:
            skipped.append(n)
    return skipped


def split(line: str, delimiter: str) -> list[str]:
    """Return the cells of a line."""
    if delimiter != SPACE:
        return line.split(delimiter)
    line = line.rstrip("; \t")  # a row that was copied out of a script ends with a semicolon
    return line.split() if line.isascii() else re.findall(r"[^ \t\u3000]+", line)


def choose_delimiter(name: str, lines: list[str], skip: int, decimal: str | None, csv: bool) -> str:
    """Return the delimiter under which most digits below the first `skip` lines are numbers."""
    below = list(filter(None, lines[skip:]))
    below = below[:_SAMPLE_LINES] + below[_SAMPLE_LINES :: len(below) // _SAMPLE_LINES + 1]
    below = [line[:_SAMPLE_CHARACTERS].rstrip("; ") for line in below]
    present = [mark for mark in DELIMITERS if any(mark in line for line in below)]
    scores = {mark: [_digits(line, mark) for line in below] for mark in [*present, SPACE]}
    best = max(scores, key=lambda mark: sum(scores[mark]))
    rows = [line for line, digits in zip(below, scores[best], strict=True) if digits]
    if not rows:
        return best if best != SPACE else ","
    commas = {row.count(",") for row in rows} - {0}
    if best in (",", SPACE) and commas == {1} and sum(scores[SPACE]) >= sum(scores[","]):
        if not (decimal or csv):
            above = [*filter(None, lines[:skip]), *below[: below.index(rows[0])]]
            _check_two_columns(name, rows, above[-1] if above else "")
        return SPACE if decimal == "," else ","
    tabs, values = {row.count("\t") for row in rows}, {len(row.split()) for row in rows}
    is_padded_with_tabs = best == "\t" and len(tabs) > 1 and len(values) == 1
    # In one column of numbers, the marks in the title separate nothing.
    return SPACE if is_padded_with_tabs or not any(best in row for row in rows) else best


def numerals(line: str, delimiter: str) -> list[str]:
    """Return the cells of a line that are numerals, without the marks that stood in quotes."""
    return list(filter(is_numeral, split(re.sub("[\x10-\x1b]", "", line), delimiter)))


def _digits(line: str, delimiter: str) -> int:
    if delimiter == SPACE and {",", ";", "|"} & set(split(line, SPACE)):  # the spaces only pad
        return 0
    return sum(map(str.isdigit, "".join(numerals(line, delimiter))))


def _check_two_columns(name: str, rows: list[str], header: str) -> None:
    """Lines such as ``1,5`` are two columns, as in MATLAB, unless the file speaks against it."""
    if re.fullmatch(r"[^,]*,[^, ][^,]*", header):
        return
    doubt = (
        f"{name} has lines such as {next(row for row in rows if ',' in row)!r}, which read two "
        "ways. Pass decimal=',' if the comma is a decimal separator, delimiter=',' if it separates "
        "columns, or delimiter=' ' and decimal='.' if it separates thousands."
    )
    has_mixed_points = len({"." in row for row in rows}) > 1
    if header or has_mixed_points or not all(re.fullmatch(r"\S+,(?!0\d)\S+", row) for row in rows):
        raise ValueError(doubt)
    if re.search("[2-9]|[0-9]{2}", "\n".join(rows)):  # a table of 0 and 1 leaves no doubt
        notice(f"{doubt} They are read as two columns, as in MATLAB.")
