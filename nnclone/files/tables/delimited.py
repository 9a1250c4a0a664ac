"""Cells from a text file."""

import re
from dataclasses import replace

import numpy as np

from nnclone.arrays import Indices
from nnclone.files.tables import dialect
from nnclone.files.tables.cells import Grid, check_extent
from nnclone.files.tables.dialect import SPACE
from nnclone.files.tables.numerals import PADDING, choose_decimal, fill_rows

_ENCODINGS = ["utf_16", "gbk", "cp1252", "latin_1"]  # what Excel writes besides UTF-8
_BRACKET = r"(?:\w+ *=)?\s*\[[\s\[]*[-+.]?[0-9]"
_BLOCK_LINES = 1000  # this many stay in the processor's cache
_HIDDEN = 0x10  # control characters from here on stand in for marks inside quotes


def read_text(
    name: str,
    content: bytes,
    encoding: str | None,
    delimiter: str | None,
    decimal: str | None,
    skip: int,
    csv: bool,
) -> Grid:
    """Return the cells of all lines after the first `skip`."""
    text, guessed_encoding = _decode(name, content, encoding)
    if declared := re.match(r'"?sep=(.)"?\n', text):
        delimiter, text = delimiter or declared[1], text[declared.end() - 1 :]
    marks = "".join(dict.fromkeys(['"', "\n", "#", "%", "/", *dialect.DELIMITERS, delimiter or ""]))
    lines = _hide_quoted(text, marks).split("\n")
    while lines and not lines[-1].strip(PADDING.replace("\t", "")):
        lines.pop()
    comments = dialect.take_comments(lines) if any(mark in text for mark in "%#/`") else {}
    first = next(filter(None, lines[skip:]), "")
    if re.match(_BRACKET, first) and re.search(r"][; ]*$", lines[-1]):  # "[1" is no label
        raise ValueError(f"{name} holds a matrix in brackets. Remove them, and put a row per line.")
    judged = lines + [line for line in comments.values() if re.match(r"#[^\s#]", line)]
    separator = delimiter or dialect.choose_delimiter(name, judged, skip, decimal, csv)
    if guessed_encoding and separator >= "@":
        raise ValueError(
            f"{name} is not UTF-8, and {separator!r} may be half of a character in it. "
            "Pass the file's encoding, such as encoding='gbk'."
        )
    skipped = dialect.restore_rows(lines, comments, separator) if comments else []
    kept = np.delete(np.arange(len(lines)), [n for n in comments if not lines[n]])
    kept = kept[kept >= skip]
    lines = [lines[n] for n in kept.tolist()] if comments else lines[skip:]
    if separator == SPACE:
        lines = ["\t".join(dialect.split(line, SPACE)) for line in lines]
        lines, separator = lines if delimiter else _join_titles(name, lines, kept + 1), "\t"
    elif separator != ";" and ";" in text:
        lines = [line.rstrip("; ") for line in lines]

    blocks = [slice(n, n + _BLOCK_LINES) for n in range(0, len(lines) or 1, _BLOCK_LINES)]
    cells, counts = zip(*(_split(name, lines[b], separator, marks) for b in blocks), strict=True)
    lengths = np.concatenate(counts)
    check_extent(name, len(lines), lengths.max(initial=0), len(content))
    grid = Grid.blank(name, kept + 1, lengths)
    if not decimal and any(b"," in part for part in cells):
        decimal = choose_decimal([part.decode() for part in cells])
    for block, part in zip(blocks, cells, strict=True):
        fill_rows(grid.part(block), part, decimal)
    comment_lines = tuple(n + 1 for n in skipped if n >= skip)
    return replace(grid, comments=comment_lines, guessed_encoding=guessed_encoding)


def _decode(name: str, content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """Return the text with plain line breaks, and its encoding if that had to be guessed."""
    guess = None
    try:
        text = content.decode(encoding or "utf-8")
    except (LookupError, UnicodeError) as error:
        if encoding:
            raise ValueError(f"Cannot read {name} with encoding={encoding!r}: {error}.") from None
        from charset_normalizer import from_bytes

        best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=np.inf).best()
        text, guess = str(best), best.encoding if best and not best.bom else None
    if re.search("[\x01-\x08]|\0[^\0]\0[^\0]\0", text[:4096]):
        raise ValueError(
            f"{name} is not plain text or a workbook. For a .mat file, use load. "
            "For UTF-16 text, pass encoding='utf-16'."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff").removesuffix("\x1a"), guess


def _hide_quoted(text: str, marks: str) -> str:
    """Remove the quotes around cells, and hide the `marks` inside, so that they split nothing."""
    edge = re.escape("\n" + marks[5:])
    hidden = {ord(mark): _HIDDEN + n for n, mark in enumerate(marks)}

    def hide(cell: re.Match[str]) -> str:
        return cell[1].replace('""', '"').translate(hidden) or "\0"

    return re.sub(rf'"(?<![^{edge}]")((?:[^"]++|"")*+)"(?![^{edge}])', hide, text)


def _split(name: str, lines: list[str], delimiter: str, marks: str) -> tuple[bytes, Indices]:
    """Return the cells, each ended by a line break, and the number of cells in each line."""
    content, mark = "\n".join([*lines, ""]).encode(), delimiter.encode()
    if len(mark) > 1:
        content, mark = content.replace(mark, b"\x1f"), b"\x1f"
    codes = np.frombuffer(content, np.uint8)
    ends = codes[np.flatnonzero((codes == ord(mark)) | (codes == ord("\n")))]
    counts = np.diff(np.flatnonzero(ends == ord("\n")), prepend=-1)
    content = content.translate(bytes.maketrans(mark, b"\n"))
    if b'"' in content and (cell := re.search('(?m)^ *(".{0,60})', content.decode())):
        raise ValueError(f"{name} has a quote that is never closed, in {cell[1]!r}.")
    for n, hidden in enumerate(marks.replace("\n", "\r")):
        content = content.replace(bytes([_HIDDEN + n]), hidden.encode())
    return content, counts


def _join_titles(name: str, lines: list[str], numbers: Indices) -> list[str]:
    """Make each title one cell, and refuse rows with gaps: spaces do not show which is empty."""

    def count_numerals(row: int) -> int:
        return len(dialect.numerals(lines[row], "\t"))

    lengths = np.array([line.count("\t") + 1 for line in lines], np.intp)
    sample = range(len(lines))[:: -(len(lines) // 100 + 1)]
    width = np.bincount(lengths[sample], list(map(count_numerals, sample)), 1).argmax()
    usual = np.flatnonzero(lengths == width).tolist()
    first, last = (next(filter(count_numerals, rows), 0) for rows in (usual, usual[::-1]))
    for row in np.flatnonzero(lengths != width).tolist():
        count = count_numerals(row)
        # A row whose label has spaces in it still has all its numbers.
        is_prose = 2 * count <= lengths[row] and not count == count_numerals(last) < width
        if count and (first < row < last or not is_prose):
            raise ValueError(
                f"{name}, line {numbers[row]} has {lengths[row]} values where other lines "
                f"have {width}. Spaces do not show where they belong. Write NaN in each gap, pass "
                "header_lines= to skip a title, or delimiter=' ' to fill rows from the left."
            )
        if count or (row + 1, lengths[row] + 1) != (first, width):  # R's header is one cell short
            lines[row] = lines[row].replace("\t", SPACE)
    return lines
