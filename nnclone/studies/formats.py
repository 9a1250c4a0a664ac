"""A table with its notes as text, Markdown, HTML, LaTeX, Word, Excel or CSV. Text stays text."""

import io
import math
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from nnclone.files.atomic import FileName, atomic_write, check_writable
from nnclone.files.markup import latex, markdown, plain
from nnclone.files.tables.workbook_writer import write_sheet
from nnclone.files.tables.writer import write_rows
from nnclone.files.word import write_word_table
from nnclone.plots.style import text_width

__all__ = ["NumberCell", "Sheet", "digits", "fixed", "markdown", "paragraph", "plain"]

_SHEET_NAME = "nnclone table"


class NumberCell(str):
    """A rounded number as a table shows it. Excel and CSV get its `value`, with all digits."""

    value: float

    def __new__(cls, text: str, value: float = math.nan) -> Self:
        cell = super().__new__(cls, text)
        cell.value = value
        return cell


def fixed(value: float, decimals: int) -> str:
    """Round to so many digits after the point."""
    return NumberCell(f"{value:z.{decimals}f}" if math.isfinite(value) else "-", float(value))


def digits(value: float, count: int = 3) -> str:
    """Round to significant digits, keeping those before the point."""
    return NumberCell(_significant(value, count), float(value))


def _significant(value: float, count: int) -> str:
    if not math.isfinite(value):
        return "-"
    if not 1e-4 <= abs(value) < 1e7:
        return f"{value:.{count - 1}e}" if value else "0"
    exponent = int(f"{value:.{count - 1}e}".partition("e")[2])  # after rounding: 9.99 is 10
    return f"{value:.{max(count - 1 - exponent, 0)}f}"


def paragraph(text: str) -> str:
    return textwrap.fill(plain(text), 100)


class Sheet(NamedTuple):
    """Rows of cells under the same headings. The first column is text, the others flush right."""

    caption: str
    rows: Sequence[dict[str, str]]
    notes: Sequence[str] = ()

    @property
    def values(self) -> list[dict[str, str | float]]:
        """The rows with numbers as numbers, ready for ``pandas.DataFrame``."""
        return [
            {name: c.value if isinstance(c, NumberCell) else c for name, c in row.items()}
            for row in self.rows
        ]

    def save(self, filename: FileName, title: str | None = None) -> None:
        """Write the table as the name's ending says: .docx, .xlsx, .tex, .md, .html, .txt or .csv.

        `title` takes the place of the caption. A workbook gets the sheet 'nnclone table', and
        keeps its other sheets. A CSV file has no notes, and a title only if you give one.
        """
        if not isinstance(title, str | None):
            raise TypeError(f"title must be text, got {title!r}.")
        check_writable(filename)
        sheet = self if title is None else self._replace(caption=title)
        caption, *notes = map(plain, (sheet.caption, *sheet.notes))
        texts = {
            ".tex": sheet.latex,
            ".md": sheet.markdown,
            ".html": sheet.html,
            ".txt": sheet.text,
        }
        ending = Path(filename).suffix.lower()
        if ending == ".docx":
            write_word_table(filename, caption, self._cells(plain), notes)
        elif ending == ".xlsx":
            lines = [[caption], *self._numbers(), [], *([note] for note in notes)]
            write_sheet(filename, lines, _SHEET_NAME, mode="overwritesheet")
        elif ending == ".csv":
            text = io.StringIO()
            write_rows(text, [[caption], *self._numbers()] if title else self._numbers())
            _write_text(filename, text.getvalue(), with_mark=True)
        elif ending in texts:
            _write_text(filename, texts[ending](), with_mark=ending == ".html")
        else:
            raise ValueError(
                f"Cannot save a table as {filename}. End the name in .docx, .xlsx, .tex, .md, "
                ".html, .txt or .csv."
            )

    def _numbers(self) -> list[Sequence[str | float]]:
        """Return the headings and the values, with an empty cell for an unknown number."""
        lines: list[list[str | float]] = [[*self.rows[0]]]
        lines += ([*row.values()] for row in self.values)
        return [
            [plain(c) if isinstance(c, str) else "" if math.isnan(c) else c for c in line]
            for line in lines
        ]

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return self.html()

    def _cells(self, escape: Callable[[str], str]) -> list[list[str]]:
        lines = [list(self.rows[0]), *(row.values() for row in self.rows)]
        return [[escape(cell) for cell in line] for line in lines]

    def text(self) -> str:
        cells = self._cells(plain)
        widths = [max(map(text_width, column)) for column in zip(*cells, strict=True)]
        lines = []
        for first, *others in cells:
            line = first + " " * (widths[0] - text_width(first))
            for cell, width in zip(others, widths[1:], strict=True):
                line += " " * (2 + width - text_width(cell)) + cell
            lines.append(line.rstrip())
        caption, *notes = map(paragraph, (self.caption, *self.notes))
        return "\n\n".join([caption, "\n".join(lines), *notes])

    def markdown(self) -> str:
        header, *rows = self._cells(markdown)
        rule = ["---", *["--:"] * (len(header) - 1)]
        table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        return "\n\n".join([markdown(self.caption), table, *map(markdown, self.notes)]) + "\n"

    def html(self) -> str:
        from html import escape

        def text(words: str) -> str:
            return escape(words).replace("$", "<span>$</span>")  # notebooks typeset $...$

        header, *rows = self._cells(text)
        head = "".join(f"<th>{cell}</th>" for cell in header)
        body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
        notes = "".join(f"<p>{text(note)}</p>" for note in self.notes)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{text(self.caption)}</p><table>'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{notes}</div>"
        )

    def latex(self) -> str:
        header, *rows = (" & ".join(row) + r" \\" for row in self._cells(latex))
        lines = [
            r"\begin{table}[htbp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{latex(self.caption)}}}",
            r"\smallskip\makebox[\textwidth]{%",  # a wide table spreads into both margins alike
            rf"\begin{{tabular}}{{l{'r' * (len(self.rows[0]) - 1)}}}",
            *(r"\hline", header, r"\hline", *rows, r"\hline"),
            r"\end{tabular}}",
            *(rf"\par\smallskip\raggedright {latex(note)}" for note in self.notes),
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def _write_text(filename: FileName, text: str, *, with_mark: bool) -> None:
    """Excel and browsers need the byte order mark to see UTF-8. ASCII can do without it."""
    encoding = "utf-8-sig" if with_mark and not text.isascii() else "utf-8"
    with atomic_write(filename) as file:
        file.write(text.encode(encoding, "backslashreplace"))
