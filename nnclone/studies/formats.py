"""A table with its notes as plain text, Markdown, HTML or LaTeX. Every cell stays text."""

import math
import re
import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nnclone.plots.style import text_width

_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # a row's \\ would take them as its argument
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def plain(text: str) -> str:
    """Return one line, without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+", " ", text)


def markdown(text: str) -> str:
    from html import escape

    # The last two would turn an address into a link.
    marks = r"[\\`*_\[\]|$~#@]|:(?=//)|(?<=www)\."
    return re.sub(marks, r"\\\g<0>", escape(plain(text), quote=False))


def latex(text: str) -> str:
    escaped = plain(text).translate(str.maketrans(_LATEX))
    return re.sub(r"(?<!\S)'(?=\w)", "`", escaped)  # an opening quote


def digits(value: float, count: int = 3) -> str:
    """Round to significant digits, keeping those before the point."""
    if not math.isfinite(value):
        return "-"
    if not 1e-4 <= abs(value) < 1e7:
        return f"{value:.{count - 1}e}" if value else "0"
    exponent = int(f"{value:.{count - 1}e}".partition("e")[2])  # after rounding: 9.99 is 10
    return f"{value:.{max(count - 1 - exponent, 0)}f}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def paragraph(text: str) -> str:
    return textwrap.fill(plain(text), 100)


class Sheet(NamedTuple):
    """Rows of cells under the same headings. The first column is text, the others flush right."""

    caption: str
    rows: Sequence[dict[str, str]]
    notes: Sequence[str] = ()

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
