"""Which lines of a text file are comments, and what separates the cells of the others."""

import re

from nnclone.files.tables.numerals import SHEET_ERROR, is_numeral

SPACE = " "  # as a delimiter: any run of spaces and tabs
_DELIMITERS = ("\t", ";", ",", "，", "|", SPACE)  # the earlier wins a tie
_SAMPLE_LINES = 100
_SAMPLE_CHARACTERS = 1000
_MARKS = ("%", "#", "//", "```")
QUOTED = r'(?<![^,;|\t\n ])"(?:[^"]++|"")*+"(?![^,;|\t\n ])'
# Numbers, then a remark with no further cells in it.
_REMARK = r"([-+0-9eE.,;\t ]++)(?<= )[%#] *+[^\s0-9,;](?!.*[,;\t] *+[-0-9]).*"


def without_comments(lines: list[str]) -> list[str]:
    """Blank out comments, and keep cells that only look like one: #N/A, #12, %fat."""
    starts_with_number = re.compile(r'[ \t"]*[-+.]?[0-9]').match
    first = next((n for n, line in enumerate(lines) if starts_with_number(line)), None)
    kept = list(lines)
    for n, line in enumerate(lines):
        if "%" not in line and "#" not in line and "//" not in line and "```" not in line:
            continue
        line = line.lstrip(SPACE)
        if not line.startswith(_MARKS):
            if not re.search(SHEET_ERROR, line) and (remark := re.fullmatch(_REMARK, line)):
                kept[n] = remark[1]
        elif not _is_row(line, has_row_names=first is None, is_above_data=n + 1 == first):
            kept[n] = ""
    return kept


def _is_row(line: str, has_row_names: bool, is_above_data: bool) -> bool:
    """Tell whether a line that starts with a comment mark is a row of the table."""
    if re.match(SHEET_ERROR, line):
        return not line.startswith("##") or bool(re.match(r"#+[,;\t][-0-9]", line))
    if has_row_names:
        return bool(re.match(r"#[^\s#].*[,;\t ][-0-9]", line))
    is_names = re.match(r"[%#][^\s,;]*[,;\t]\S", line) and not re.search(r"\b[0-9]", line)
    return is_above_data and bool(is_names)


def choose_delimiter(
    name: str, lines: list[str], skipped: list[str], decimal: str | None, csv: bool
) -> str:
    """Return the delimiter under which most digits belong to numbers.

    Lines such as ``1,5`` are two columns under a header of two names, which may be among the
    `skipped` lines, or if the caller has asked for `csv`.
    """
    spread = lines[_SAMPLE_LINES :: len(lines) // _SAMPLE_LINES + 1]
    sample = [_unquoted(line[:_SAMPLE_CHARACTERS]) for line in lines[:_SAMPLE_LINES] + spread]
    present = [mark for mark in _DELIMITERS if any(mark in line for line in sample)]
    scores = {mark: [_digits(line, mark) for line in sample] for mark in [*present, SPACE]}
    best = max(scores, key=lambda mark: sum(scores[mark]))
    rows = [line for line, digits in zip(sample, scores[best], strict=True) if digits]
    if not rows:
        return best if best != SPACE else ","
    above = skipped[-1:] + sample[: sample.index(rows[0])]
    if best in (",", SPACE) and "," in scores and _commas_may_be_in_numbers(rows):
        if decimal is not None:
            return SPACE if decimal == "," else ","
        if csv or (above and re.fullmatch(r"[^,]*,[^, ][^,]*", above[-1])):
            return ","
        example = next(row for row in rows if "," in row)
        raise ValueError(
            f"{name} has lines such as {example!r}, which read two ways. Pass decimal=',' "
            "if the comma is a decimal separator, delimiter=',' if it separates columns, "
            "or delimiter=' ' and decimal='.' if it separates thousands."
        )
    if best == SPACE and _spaces_may_group_digits(rows):
        raise ValueError(
            f"{name} has lines such as {rows[0]!r}, which read two ways. Pass delimiter=' ' if "
            "the spaces separate columns, or remove them if they separate thousands."
        )
    if not any(best in row for row in rows):
        # One column of numbers: marks in its title separate nothing.
        return SPACE
    return SPACE if best == "\t" and _is_padded_with_tabs(rows) else best


def _unquoted(line: str) -> str:
    """Put a digit in the place of each quoted number, and a letter for other quoted text."""
    return re.sub(QUOTED, lambda cell: "0" if is_numeral(cell[0][1:-1]) else "x", line)


def split_at_spaces(line: str) -> list[str]:
    """Split at runs of spaces and tabs outside quotes."""
    if '"' not in line and line.isascii():
        return line.split()
    pairs = re.findall(r'"((?:[^"]++|"")*+)"|([^ \t\u3000]+)', line)
    return [bare or quoted.replace('""', '"') for quoted, bare in pairs]


def _digits(line: str, delimiter: str) -> int:
    """Count the digits that end up in numbers when a line is split at `delimiter`."""
    cells = split_at_spaces(line) if delimiter == SPACE else line.split(delimiter)
    return sum(map(str.isdigit, "".join(filter(is_numeral, cells))))


def _commas_may_be_in_numbers(rows: list[str]) -> bool:
    """Tell whether the rows make as much sense if their commas separate no columns."""
    with_comma = [row for row in rows if "," in row]
    # One column of 999.5 and 1,234.5, unless every row is a fair pair such as 1,234.5.
    if with_comma and all(map(is_numeral, rows)):
        return not all("." in row and "," in row for row in rows)
    decimal = r"(?<!\S)[-+]?(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,}),[0-9]+(?:[eE]\S+|%)?(?!\S)"
    return bool(with_comma) and all(
        row.count(",") == 1 and re.search(decimal, row) for row in with_comma
    )


def _spaces_may_group_digits(rows: list[str]) -> bool:
    """Tell whether tabs make even columns, in which spaces stand only as in ``1 234``."""
    tabs = {row.count("\t") for row in rows}
    spaced = [cell.strip() for row in rows for cell in row.split("\t") if SPACE in cell.strip()]
    is_grouped = re.compile(r"[-+]?[1-9][0-9]{0,2}(?: [0-9]{3})+(?:[.,][0-9]+)?").fullmatch
    return len(tabs) == 1 and tabs != {0} and bool(spaced) and all(map(is_grouped, spaced))


def _is_padded_with_tabs(rows: list[str]) -> bool:
    """Tell whether rows differ in their number of tabs, but not in their number of values."""
    tabs = {row.count("\t") for row in rows}
    return len(tabs) > 1 and len({len(row.split()) for row in rows}) == 1
