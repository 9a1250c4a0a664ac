"""A network as its explicit equations with their tables of weights, in Markdown or LaTeX."""

import math
from abc import ABC, abstractmethod
from functools import partial

from nnclone.files import markup
from nnclone.files.generate.recipe import (
    Assignment,
    Constant,
    Operand,
    Recipe,
    Row,
    Signal,
    Stack,
    one_row,
)

Column = list[str]  # a heading, and the cells below it

_LETTERS_PER_LINE, _ROWS_PER_PAGE = 100, 40  # of a LaTeX table in small type
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath}
\setlength{\parindent}{0pt}
\begin{document}"""


def _number(value: float, digits: int | None) -> str:
    """Write a number for a formula. Without `digits`, it reads back as exactly the same number."""
    if not math.isfinite(value):
        return r"\text{unknown}" if math.isnan(value) else repr(value).replace("inf", r"\infty")
    text = repr(value + 0.0).removesuffix(".0") if digits is None else f"{value + 0.0:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def _fields(digits: int | None, operand: Operand) -> dict[str, str]:
    match operand:
        case Signal(_, symbol):
            return {"": f"{symbol}_{{i}}", "_j": f"{symbol}_{{j}}", "_size": str(operand.size)}
        case Constant(_, symbol):
            return {"": f"{symbol}_{{i}}", "_j": f"{symbol}_{{i,j}}"}
        case Row(signal, position):
            return {"": f"{signal.symbol}_{{{position + 1}}}"}
    assert isinstance(operand, float)
    return {"": f"{{{_number(operand, digits)}}}"}


class Document(ABC):
    """A subclass supplies the markup."""

    def __init__(self, recipe: Recipe, digits: int | None) -> None:
        self.recipe, self.digits = recipe, digits

    @abstractmethod
    def escaped(self, text: str) -> str: ...

    @abstractmethod
    def heading(self, level: int, text: str) -> str: ...

    @abstractmethod
    def equation(self, formula: str) -> str: ...

    @abstractmethod
    def table(self, labels: list[Column], values: list[Column]) -> str: ...

    def text(self) -> str:
        recipe = self.recipe
        precision = "The numbers are exact."
        if self.digits is not None:
            precision = f"The numbers are rounded to {self.digits} significant digits."
        parts = [
            self.heading(1, self.escaped(recipe.title or "Neural network")),
            f"Work through the equations in order, from the inputs to the outputs. {precision}",
            self.heading(2, "Variables"),
            self._variables(),
        ]
        for stage in recipe.stages:
            if stage.assignments:
                name = f": {self.escaped(stage.name)}" if stage.name else ""
                parts.append(self.heading(2, stage.title + name))
            for assignment in stage.assignments:
                parts += map(self.equation, self._formulas(assignment))
            parts += [self._constants(a) for a in stage.assignments if a.constants()]
        if len(recipe.classes) > sum(signal.size for signal in recipe.results):
            first, second = map(self.escaped, recipe.classes)
            parts.append(f"The class is {second} if the output is at least 0.5, otherwise {first}.")
        elif recipe.classes:
            parts.append("The class is the name of the largest output.")
        return "\n\n".join(parts) + "\n"

    def _cell(self, value: float) -> str:
        return f"${_number(value, self.digits)}$"

    def _variables(self) -> str:
        recipe = self.recipe
        signals = recipe.arguments + recipe.results
        symbols = [f"${s.symbol}_{{{row + 1}}}$" for s in signals for row in range(s.size)]
        names = [self.escaped(name) for signal in signals for name in signal.row_names]
        inputs = len(recipe.input_ranges)
        roles = ["input"] * inputs + ["output"] * (len(symbols) - inputs)
        labels = [["symbol", *symbols], ["role", *roles]] + [["name", *names]] * any(names)
        limits = []
        for word, values in zip(("lowest", "highest"), recipe.input_ranges.T.tolist(), strict=True):
            cells = [self._cell(value) if math.isfinite(value) else "" for value in values]
            if any(cells):
                limits.append([f"{word} in training", *cells, *[""] * (len(symbols) - inputs)])
        return self.table(labels, limits)

    def _formulas(self, assignment: Assignment) -> list[str]:
        result, value = assignment
        fields = partial(_fields, self.digits)
        if isinstance(value, Stack):
            rows = enumerate((one_row(row, "latex", fields) for row in value.rows), start=1)
            return [f"{result.symbol}_{{{number}}} = {row}" for number, row in rows]
        span = {1: "1", 2: "1, 2"}.get(result.size, rf"1, \ldots, {result.size}")
        return [rf"{result.symbol}_{{i}} = {one_row(value, 'latex', fields)}, \qquad i = {span}"]

    def _constants(self, assignment: Assignment) -> str:
        """Return one table of an equation's constants, with a row for each i."""
        result = assignment.result
        labels = [["$i$", *map(str, range(1, result.size + 1))]]
        if any(result.row_names):
            labels.append(["name", *map(self.escaped, result.row_names)])
        columns = []
        for constant in assignment.constants():
            for column, values in enumerate(constant.values.T.tolist()):
                heading = f"${constant.symbol}_{{i}}$"
                if constant.column_names is not None:
                    name = self.escaped(constant.column_names[column])
                    heading = f"${constant.symbol}_{{i,{column + 1}}}$ {name}".rstrip()
                columns.append([heading, *map(self._cell, values)])
        return self.table(labels, columns)


class MarkdownDocument(Document):
    def escaped(self, text: str) -> str:
        return markup.markdown(text)

    def heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {text}"

    def equation(self, formula: str) -> str:
        return f"$$\n{formula}\n$$"

    def table(self, labels: list[Column], values: list[Column]) -> str:
        header, *rows = zip(*labels, *values, strict=True)
        rule = ["---"] * len(labels) + ["--:"] * len(values)
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


class LatexDocument(Document):
    def text(self) -> str:
        return f"{_PREAMBLE}\n\n{super().text()}\n\\end{{document}}\n"

    def escaped(self, text: str) -> str:
        return markup.latex(text)

    def heading(self, level: int, text: str) -> str:
        return rf"\{'sub' * (level - 1)}section*{{{text}}}"

    def equation(self, formula: str) -> str:
        return f"\\[ {formula} \\]"

    def table(self, labels: list[Column], values: list[Column]) -> str:
        """Continue in further tables where the page is too narrow."""
        groups: list[list[Column]] = [[]]
        for column in values:
            if groups[-1] and sum(map(_width, [*labels, *groups[-1], column])) > _LETTERS_PER_LINE:
                groups.append([])
            groups[-1].append(column)
        return "\n\n".join(_tabular(labels, group) for group in groups)


def _width(column: Column) -> int:
    """Estimate a column's width in letters. A formula's commands and braces take no room."""
    shown = str.maketrans("", "", "${}^_")
    cells = (cell.replace(r"\mathit", "").replace(r" \times ", "xx") for cell in column)
    return 3 + max(len(cell.translate(shown)) for cell in cells)


def _tabular(labels: list[Column], values: list[Column]) -> str:
    """Continue in further tables where the page is too short."""
    header, *rows = (" & ".join(row) + r" \\" for row in zip(*labels, *values, strict=True))
    lines = []
    for start in range(0, len(rows), _ROWS_PER_PAGE):
        lines += [
            r"\begin{center}\small\renewcommand{\arraystretch}{1.25}",
            rf"\begin{{tabular}}{{{'l' * len(labels)}{'r' * len(values)}}}",
            *(r"\hline", header, r"\hline", *rows[start : start + _ROWS_PER_PAGE], r"\hline"),
            r"\end{tabular}",
            r"\end{center}",
        ]
    return "\n".join(lines)
