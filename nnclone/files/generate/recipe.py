"""A network as a list of steps. Each form that `genFunction` writes only renders these."""

from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter
from string import Template
from typing import NamedTuple

from nnclone.arrays import Array
from nnclone.files.generate.operations import Operation


class Signal(NamedTuple):
    """A column of values for each sample."""

    name: str  # in a program
    symbol: str  # in an equation
    row_names: tuple[str, ...]  # users' text, or empty texts

    @property
    def size(self) -> int:
        return len(self.row_names)


class Constant(NamedTuple):
    """A column with one value for each row of the result, or a matrix that multiplies a signal."""

    name: str
    symbol: str
    values: Array
    column_names: tuple[str, ...] | None = None  # only a matrix has them


class Row(NamedTuple):
    """One row of a signal, counted from 0."""

    signal: Signal
    position: int


class Taps(NamedTuple):
    """A signal's history at several time steps, one above the other."""

    history: str
    offsets: tuple[int, ...]  # in steps. At time t, the history's step t + offset is read


class Call(NamedTuple):
    operation: Operation
    operands: tuple["Expression", ...]


class Stack(NamedTuple):
    """The rows of a result one by one, all made from one signal."""

    source: Signal
    rows: tuple["Expression", ...]


Operand = Signal | Constant | Row | Taps | float
Expression = Operand | Call


class Assignment(NamedTuple):
    result: Signal
    value: Expression | Stack

    def parts(self) -> Iterator[Expression]:
        """Yield the expressions in the value, at every depth."""
        for expression in self.value.rows if isinstance(self.value, Stack) else [self.value]:
            yield from _parts(expression)

    def constants(self) -> list[Constant]:
        return [part for part in self.parts() if isinstance(part, Constant)]


def _parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call):
        for operand in expression.operands:
            yield from _parts(operand)


class Stage(NamedTuple):
    """The work of one input, layer or output."""

    title: str  # ours
    name: str  # the user's
    number: int
    source: Signal | None  # a layer may have several
    assignments: list[Assignment]
    result: Signal


class Recipe(NamedTuple):
    """All stages, each list in the order in which it runs."""

    title: str  # the user's text
    inputs: list[Stage]
    layers: list[Stage]
    outputs: list[Stage]
    input_delay: int
    layer_delay: int
    has_flat_output: bool
    input_ranges: Array  # (rows of all inputs, 2), from the training samples
    example: Array  # a sample for which the network has an answer
    classes: tuple[str, ...]

    @property
    def stages(self) -> list[Stage]:
        return [*self.inputs, *self.layers, *self.outputs]

    @property
    def assignments(self) -> list[Assignment]:
        return [assignment for stage in self.stages for assignment in stage.assignments]

    @property
    def arguments(self) -> list[Signal]:
        return [stage.source for stage in self.inputs if stage.source]

    @property
    def results(self) -> list[Signal]:
        return [stage.result for stage in self.outputs]

    @property
    def has_delays(self) -> bool:
        return bool(self.input_delay or self.layer_delay)

    def constants(self) -> list[Constant]:
        return [constant for assignment in self.assignments for constant in assignment.constants()]

    def operations(self) -> list[Operation]:
        """Return those that are used, each once."""
        parts = (part for assignment in self.assignments for part in assignment.parts())
        return list(dict.fromkeys(part.operation for part in parts if isinstance(part, Call)))

    def comments(self, row_text: Callable[[Signal, int], str]) -> list[str]:
        """Return the lines that head a program: its origin, and the names of its rows."""
        # repr escapes line breaks and ends with a quote, so users' text cannot leave its comment.
        lines = [f"Written by nnclone from the network {self.title!r}"]
        for signal in self.arguments + self.results:
            names = enumerate(signal.row_names)
            lines += [f"  {row_text(signal, row)}: {name!r}" for row, name in names if name]
        return lines


def one_row(
    expression: Expression,
    form: str,
    fields_of: Callable[[Operand], Mapping[str, str]],
    **more_fields: str,
) -> str:
    """Render an expression for one row, by the templates of a `form` such as ``'c'``.

    `fields_of` gives an operand's texts by the endings of their fields, such as '' and '_all'.
    """
    if not isinstance(expression, Call):
        return fields_of(expression)[""]
    operation, fields = expression.operation, dict(more_fields)
    for name, operand in zip(operation.parameters.split(", "), expression.operands, strict=True):
        if isinstance(operand, Call):
            fields[name] = one_row(operand, form, fields_of, **more_fields)
        else:
            fields |= {name + ending: text for ending, text in fields_of(operand).items()}
    return Template(attrgetter(form)(operation)).substitute(fields)
