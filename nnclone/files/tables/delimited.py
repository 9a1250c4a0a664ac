"""Cells from a text file."""

import re
from itertools import repeat

import numpy as np

from nnclone.errors import notice
from nnclone.files.tables import dialect, numerals
from nnclone.files.tables.cells import LARGEST_EXACT, NUMBER, Grid, check_extent
from nnclone.files.text import decode

_BRACKET = r"(?:\w+ *=)?\s*\[[\s\[]*[-+.]?[0-9]"  # the start of a matrix, as in x = [1 or [[1
_DATE = r" *[0-9]+[-.][0-9]+[-.]"  # the start of 2024-01-31 or 31.01.2024
_PLAIN = {code: code for code in b"0123456789eE+- "}
_BLOCK_LINES = 1000  # this many stay in the processor's cache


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
    try:
        text, found = decode(content, encoding)
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"Cannot read {name} with encoding={encoding!r}: {error}.") from None
    lines = _lines(name, text, skip)
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?', lines[0])):  # as Excel reads it
        delimiter, lines[0] = delimiter or declared[1], ""
    separator = delimiter or dialect.choose_delimiter(name, lines, skip, decimal, csv)
    if not encoding and not found.startswith("utf"):
        doubt = (
            f"{name} is not UTF-8 and is read as {found}, which is a guess. "
            "Pass encoding= with the name of the file's encoding."
        )
        if separator >= "@":  # such a byte may be the second half of a Chinese character
            raise ValueError(doubt)
        notice(doubt)

    has_comments = any(mark in text for mark in "%#/`")
    comments = dialect.find_comments(name, lines, skip, separator) if has_comments else []
    numbers = np.delete(np.arange(1, len(lines) + 1), comments)[skip:]
    lines = [lines[n - 1] for n in numbers.tolist()] if comments else lines[skip:]
    if separator != ";" and ";" in text:  # rows that were copied out of a script
        lines = [line.rstrip("; ") for line in lines]
    if separator == dialect.SPACE or '"' in text or not separator.isascii():
        lines = [dialect.BETWEEN.join(dialect.split(line, separator)) for line in lines]
        if separator == dialect.SPACE and not delimiter:
            dialect.join_titles(name, numbers, lines)
        separator = dialect.BETWEEN
    if not decimal and separator != ",":
        decimal = numerals.choose_decimal(lines, separator)

    lengths = np.fromiter(map(str.count, lines, repeat(separator)), np.intp) + 1
    check_extent(name, len(lines), lengths.max(initial=0), len(content))
    grid = Grid.blank(name, numbers, lengths)
    for block in (slice(n, n + _BLOCK_LINES) for n in range(0, len(lines), _BLOCK_LINES)):
        _fill(grid.part(block), lines[block], separator, decimal)
    return grid


def _lines(name: str, text: str, skip: int) -> list[str]:
    """Return the lines as a spreadsheet counts them: a line break in quotes starts none."""
    # Control characters show a binary file, and a zero in every second byte shows UTF-16.
    if re.search("[\x01-\x08]|\0[^\0]\0[^\0]\0", text[:4096]):
        raise ValueError(
            f"{name} is not plain text or a workbook. For a .mat file, use load. "
            "For UTF-16 text, pass encoding='utf-16'."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if '"' in text:
        text = re.sub(dialect.QUOTED, lambda cell: cell[0].replace("\n", "\r"), text)
    if "%" in text or "#" in text:
        text = re.sub(dialect.REMARK, r"\1", text)
    lines = text.removesuffix("\x1a").split("\n")
    while lines and not lines[-1].strip(numerals.PADDING.replace("\t", "")):
        lines.pop()
    if re.match(_BRACKET, next(filter(None, lines[skip:]), "")) and "]" in lines[-1][-3:]:
        raise ValueError(
            f"{name} holds a matrix in brackets. Remove them, "
            "and put each row on a line of its own."
        )
    return lines


def _fill(grid: Grid, lines: list[str], delimiter: str, decimal: str | None) -> None:
    """Read all plain numbers with one call of np.loadtxt, and the other cells one by one."""
    content = delimiter.join([*lines, ""]).encode()
    # In `plain`, cells end with a semicolon, and each foreign character is a zero byte.
    marks = _PLAIN | {ord(decimal or "."): ord("."), ord(delimiter): ord(";")}
    plain = content.translate(bytes(marks.get(code, 0) for code in range(256)))
    codes, width = np.frombuffer(plain, np.uint8), grid.kinds.shape[1]
    # Cell k is the bytes from starts[k] to stops[k], and belongs at places[k] in the flat grid.
    stops = np.flatnonzero(codes == ord(";")) + 1
    starts = np.append(0, stops[:-1])
    places = np.flatnonzero(np.arange(width) < grid.lengths[:, None])

    # Bytes below "0" wrap round to large ones, so one comparison tells digits from the rest.
    is_word = codes[stops - 2] - np.uint8(ord("0")) > 9  # a plain number ends with a digit
    is_word[np.searchsorted(stops, np.flatnonzero(codes == 0), "right")] = True
    padded = np.flatnonzero((codes[starts] == ord("0")) & ~is_word)  # as the ID 007 is
    is_word[padded] = codes[starts[padded] + 1] - np.uint8(ord("0")) <= 9
    last_row = lines[-1].split(delimiter)  # it shows a column of dates such as 2024-01-31
    is_label = 2 * np.bincount(places[is_word] % width, minlength=width) >= len(lines)
    is_label[: grid.lengths[-1]] |= [bool(re.match(_DATE, word)) for word in last_row]
    if is_label.any():  # among labels, 1.10 keeps its spelling
        is_word |= is_label[places % width]
    # The runs of bytes between the words hold only plain numbers.
    runs = zip([0, *stops[is_word].tolist()], [*starts[is_word].tolist(), None], strict=True)
    try:
        if numbers := b"".join(plain[start:stop] for start, stop in runs)[:-1].decode():
            where = places[~is_word]
            grid.numbers.ravel()[where] = values = np.loadtxt([numbers], delimiter=";")
            grid.kinds.ravel()[where] = NUMBER
            is_word[~is_word] = values >= LARGEST_EXACT  # a long ID keeps all its digits
    except ValueError:  # digits that make no number, such as 1.2.3
        is_word[:] = True
    spans = zip(starts[is_word].tolist(), stops[is_word].tolist(), strict=True)
    words = [content[start : stop - 1].decode() for start, stop in spans]
    numerals.fill_words(grid, divmod(places[is_word], width), words, decimal)
