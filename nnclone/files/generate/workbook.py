"""A network as an Excel workbook with live formulas.

On the first sheet a sample is one row: its inputs, its outputs, and then every value between them.
So the row can be copied down for more samples. The second sheet has the weights. A value that is
NaN in `sim` is the error #N/A here, which also passes through every formula.
"""

import io
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from nnclone.arrays import Array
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
from nnclone.files.markup import plain
from nnclone.files.tables.workbook_writer import set_cell, with_results

_MOST_COLUMNS = 2**14
_LOWEST, _HIGHEST, _GROUPS, _NAMES, _SAMPLE = 4, 5, 7, 8, 9  # rows of the first sheet
_FIRST_COLUMN = 2  # the column before it is for labels
_INPUT_COLOUR, _OUTPUT_COLOUR, _WARNING_COLOUR = "FFF8DC", "DFF0E0", "F8B878"
_ADVICE = (
    f"Type a sample into the yellow cells. For more samples, copy the whole of row {_SAMPLE} "
    "down. An input turns orange outside the training range."
)
# A blank cell or a text would otherwise count as 0.
_CHECKED = "IF(ISNUMBER({0}),{0},IF(ISBLANK({0}),NA(),#VALUE!))"


def workbook(recipe: Recipe, example_outputs: Array) -> bytes:
    """Return the .xlsx file. It holds the example's outputs too, for a viewer that only shows."""
    from openpyxl import Workbook

    book, results = Workbook(), Workbook()
    sheet = book.active
    sheet.title = results.active.title = "Predict"
    layout = _Sheets(recipe, sheet, book.create_sheet("Weights"))
    outputs = example_outputs.ravel().tolist()
    for column, value in enumerate(outputs, layout.first_output):
        _put(results.active, _SAMPLE, column, value)
    if recipe.classes and not any(map(math.isnan, outputs)):
        winner = int(outputs[0] >= 0.5) if len(outputs) == 1 else outputs.index(max(outputs))
        _put(results.active, _SAMPLE, layout.class_column, recipe.classes[winner])
    book.calculation.fullCalcOnLoad = True
    file = io.BytesIO()
    book.save(file)
    return with_results(file.getvalue(), book, results)


def _letters(column: int) -> str:
    from openpyxl.utils import get_column_letter

    return str(get_column_letter(column))


def _put(sheet: Any, row: int, column: int, value: str | float, *, bold: bool = False) -> None:
    """Store a number with all its digits, or a text that is never read as a formula."""
    from openpyxl.styles import Alignment, Font

    cell = sheet.cell(row, column)
    if isinstance(value, str):
        set_cell(cell, plain(value))
    elif math.isfinite(value):
        set_cell(cell, value)
    else:
        cell.value = "#N/A"
    if bold:
        cell.font = Font(cell.font.name, cell.font.size, bold=True)
    if bold and column >= _FIRST_COLUMN:  # a heading stands over its numbers
        cell.alignment = Alignment(horizontal="right", wrap_text=True)


def _fill(colour: str) -> Any:
    from openpyxl.styles import PatternFill

    return PatternFill("solid", start_color=colour, end_color=colour)


def _headings(signal: Signal) -> list[str]:
    return [name or f"{signal.name}({row})" for row, name in enumerate(signal.row_names, start=1)]


class _Sheets:
    """Lays out both sheets and fills them."""

    def __init__(self, recipe: Recipe, sheet: Any, weights: Any) -> None:
        self.recipe, self.sheet, self.weights = recipe, sheet, weights
        self.first_output = _FIRST_COLUMN + len(recipe.input_ranges)
        self.class_column = self.first_output + sum(signal.size for signal in recipe.results)
        self.first_columns: dict[str, int] = {}  # of each signal
        self.first_rows: dict[str, int] = {}  # of each constant
        self.next_weight_row = 1
        self._place_signals()
        _put(sheet, 1, 1, recipe.title or "Neural network", bold=True)
        _put(sheet, 2, 1, _ADVICE)
        self._write_inputs()
        for stage in recipe.stages:
            for assignment in stage.assignments:
                title = f"{stage.title}: {stage.name}" if stage.name else stage.title
                for constant in assignment.constants():
                    self._write_constant(constant, assignment.result, title)
                self._write_assignment(assignment, title)
        if recipe.classes:
            self._write_class()
        for column in range(self.first_output, self.class_column + bool(recipe.classes)):
            sheet.cell(_SAMPLE, column).fill = _fill(_OUTPUT_COLOUR)
        for page in (sheet, weights):
            page.sheet_format.defaultColWidth = 14
            page.column_dimensions["A"].width = 20

    def _place_signals(self) -> None:
        recipe = self.recipe
        between = [a.result for a in recipe.assignments if a.result not in recipe.results]
        after_gap = self.class_column + bool(recipe.classes) + 1
        for column, signals in (
            (self.first_output, recipe.results),
            (after_gap, recipe.arguments + between),
        ):
            for signal in signals:
                self.first_columns[signal.name] = column
                column += signal.size
        if column - 1 > _MOST_COLUMNS:
            raise ValueError(
                f"This network needs {column - 1:,} columns, but a sheet has only "
                f"{_MOST_COLUMNS:,}. Write a .c, .py or .m file."
            )

    def _write_formulas(
        self, column: int, group: str, names: Sequence[str], formulas: Sequence[str]
    ) -> None:
        _put(self.sheet, _GROUPS, column, group)
        for own, (name, formula) in enumerate(zip(names, formulas, strict=True), column):
            _put(self.sheet, _NAMES, own, name, bold=True)
            self.sheet.cell(_SAMPLE, own).value = f"={formula}"

    def _write_inputs(self) -> None:
        from openpyxl.formatting.rule import FormulaRule

        sheet, recipe = self.sheet, self.recipe
        names = [name for signal in recipe.arguments for name in _headings(signal)]
        _put(sheet, _LOWEST, 1, "lowest in training")
        _put(sheet, _HIGHEST, 1, "highest in training")
        _put(sheet, _GROUPS, _FIRST_COLUMN, "Input")
        facts = zip(names, recipe.example.tolist(), recipe.input_ranges.tolist(), strict=True)
        for column, (name, value, limits) in enumerate(facts, _FIRST_COLUMN):
            _put(sheet, _NAMES, column, name, bold=True)
            _put(sheet, _SAMPLE, column, value)
            sheet.cell(_SAMPLE, column).fill = _fill(_INPUT_COLOUR)
            sheet.column_dimensions[_letters(column)].width = min(max(len(name) + 2, 14), 40)
            for row, limit in zip((_LOWEST, _HIGHEST), limits, strict=True):
                if math.isfinite(limit):
                    _put(sheet, row, column, limit)
        typed = [f"${_letters(c)}{_SAMPLE}" for c in range(_FIRST_COLUMN, self.first_output)]
        first_checked = self.first_columns[recipe.arguments[0].name]
        self._write_formulas(
            first_checked, "Checked input", names, list(map(_CHECKED.format, typed))
        )

        first = _letters(_FIRST_COLUMN)
        x, low, high = f"{first}{_SAMPLE}", f"{first}${_LOWEST}", f"{first}${_HIGHEST}"
        is_outside = f"AND(COUNT({x},{low},{high})=3,OR({x}<{low},{x}>{high}))"
        rule = FormulaRule(formula=[is_outside], fill=_fill(_WARNING_COLOUR))
        sheet.conditional_formatting.add(f"{x}:{_letters(self.first_output - 1)}{_SAMPLE}", rule)

    def _write_constant(self, constant: Constant, result: Signal, title: str) -> None:
        top = self.next_weight_row
        _put(self.weights, top, 1, f"{constant.name} ({title})", bold=True)
        for column, name in enumerate(constant.column_names or (), _FIRST_COLUMN):
            _put(self.weights, top + 1, column, name or column - _FIRST_COLUMN + 1.0, bold=True)
        first = self.first_rows[constant.name] = top + 1 + (constant.column_names is not None)
        rows = zip(_headings(result), constant.values.tolist(), strict=True)
        for row, (heading, values) in enumerate(rows, first):
            for column, value in enumerate([heading, *values], 1):
                _put(self.weights, row, column, value)
        self.next_weight_row = first + result.size + 1

    def _write_assignment(self, assignment: Assignment, title: str) -> None:
        result, value = assignment
        rows = value.rows if isinstance(value, Stack) else [value] * result.size
        formulas = [
            one_row(row, "cell", partial(self._fields, position), i=str(position + 1))
            for position, row in enumerate(rows)
        ]
        self._write_formulas(self.first_columns[result.name], title, _headings(result), formulas)

    def _write_class(self) -> None:
        """The names stand on the second sheet, so that they never enter a formula."""
        top, classes = self.next_weight_row, self.recipe.classes
        _put(self.weights, top, 1, "Classes", bold=True)
        for row, name in enumerate(classes, top + 1):
            _put(self.weights, row, 1, name)
        outputs = self._span(self.first_output, self.class_column - self.first_output)
        number = f"MATCH(MAX({outputs}),{outputs},0)"
        if self.class_column - self.first_output == 1 and len(classes) == 2:
            number = f"IF(MAX({outputs})>=0.5,2,1)"
        formula = f"INDEX(Weights!$A${top + 1}:$A${top + len(classes)},{number})"
        self._write_formulas(self.class_column, "", ["class"], [formula])

    def _span(self, first: int, size: int) -> str:
        return f"${_letters(first)}{_SAMPLE}:${_letters(first + size - 1)}{_SAMPLE}"

    def _fields(self, position: int, operand: Operand) -> dict[str, str]:
        match operand:
            case Signal(name):
                first = self.first_columns[name]
                own = first + position
                return {"": f"${_letters(own)}{_SAMPLE}", "_all": self._span(first, operand.size)}
            case Constant(name, _, values):
                row = self.first_rows[name] + position
                first_cell = f"Weights!${_letters(_FIRST_COLUMN)}${row}"
                last = _letters(_FIRST_COLUMN + values.shape[1] - 1)
                return {"": first_cell, "_all": f"{first_cell}:${last}${row}"}
            case Row(signal, row):
                return self._fields(row, signal)
        assert isinstance(operand, float)
        return {"": repr(operand).upper() if math.isfinite(operand) else "NA()"}
