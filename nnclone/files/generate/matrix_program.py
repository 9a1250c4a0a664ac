"""What the programs in MATLAB and in Python share. Both work on a matrix of samples at once.

A network with one input, one output and no delays becomes a plain function from x to y. Any other
runs in time. Each of its signals is then one matrix, with Q columns for each time step, and a
history is such a matrix with the initial states in front.
"""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from nnclone.arrays import Array
from nnclone.files.generate.describing import history_name
from nnclone.files.generate.recipe import (
    Call,
    Constant,
    Expression,
    Recipe,
    Row,
    Signal,
    Stack,
    Stage,
    Taps,
)


def wrapped(numbers: Sequence[str], line_break: str) -> str:
    """Join numbers with commas, four to a line."""
    lines = (", ".join(numbers[start : start + 4]) for start in range(0, len(numbers), 4))
    return line_break.join(lines)


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


class MatrixProgram(ABC):
    """A subclass supplies its language's syntax and the frame around the statements."""

    comment: ClassVar[str]
    end: ClassVar[str]
    indent: ClassVar[str]
    # Templates for str.format
    side_by_side: ClassVar[str]
    zeros: ClassVar[str]
    from_step: ClassVar[str]
    taps: ClassVar[str]
    store: ClassVar[str]
    loop: ClassVar[str]

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        layers = sorted(recipe.layers, key=lambda stage: stage.number)
        self.layer_sizes = [stage.result.size for stage in layers]
        self.input_sizes = [signal.size for signal in recipe.arguments]
        self.output_sizes = [signal.size for signal in recipe.results]
        self.x = [signal.name for signal in recipe.arguments]
        self.y = [signal.name for signal in recipe.results]
        self.xi, self.xf = _numbered("xi", len(self.x)), _numbered("xf", len(self.x))
        self.ai, self.af = _numbered("ai", len(layers)), _numbered("af", len(layers))

    @abstractmethod
    def number(self, value: float) -> str: ...

    @abstractmethod
    def matrix(self, values: Array) -> str: ...

    @abstractmethod
    def row(self, signal: Signal, position: int) -> str: ...

    @abstractmethod
    def stack(self, source: Signal, rows: list[str]) -> str: ...

    @abstractmethod
    def plain(self, name: str, matrix_only: bool) -> str:
        """Return the function from x to y."""

    @abstractmethod
    def on_cells(self, name: str) -> str:
        """Return the function from X, Xi and Ai to Y, Xf and Af."""

    @abstractmethod
    def on_matrices(self, name: str) -> str:
        """Return the function that has a matrix for each input, output and state."""

    def indented(self, lines: Iterable[str]) -> str:
        return textwrap.indent("\n".join(lines), self.indent)

    def header(self) -> str:
        return "\n".join(f"{self.comment} {line}" for line in self.recipe.comments(self.row))

    def assign(self, variable: str, value: object) -> str:
        return f"{variable} = {value}{self.end}"

    def constants(self) -> list[str]:
        return [self.assign(c.name, self.matrix(c.values)) for c in self.recipe.constants()]

    def _text(self, value: Expression | Stack) -> str:
        match value:
            case Call(operation, operands):
                return f"{operation.name}({listed(map(self._text, operands))})"
            case Stack(source, rows):
                return self.stack(source, list(map(self._text, rows)))
            case Row(signal, position):
                return self.row(signal, position)
            case Taps(history, offsets):
                return self.taps.format(history=history, offsets=list(offsets))
            case Signal() | Constant():
                return value.name
        return self.number(value)

    def statements(self, stages: Iterable[Stage]) -> list[str]:
        lines = []
        for stage in stages:
            if stage.assignments:
                name = f": {stage.name!r}" if stage.name else ""
                lines.append(f"{self.comment} {stage.title}{name}")
            lines += [self.assign(a.result.name, self._text(a.value)) for a in stage.assignments]
        return lines

    def statements_in_time(self) -> list[str]:
        """Return the code from x, xi, ai, TS and Q to y, xf and af."""
        recipe, lines, each_step = self.recipe, [], []
        for x, xi, xf in zip(self.x, self.xi, self.xf, strict=True):
            lines.append(self.assign(x, self.side_by_side.format(xi, x)))
            lines.append(self.assign(xf, self.from_step.format(x, "TS")))
        lines += self.statements(recipe.inputs)
        for stage in recipe.layers:
            history, room = (
                history_name(stage.number),
                self.zeros.format(stage.result.size, "TS * Q"),
            )
            initial = self.ai[stage.number - 1]
            lines.append(self.assign(history, self.side_by_side.format(initial, room)))
            each_step += self.statements([stage])
            each_step.append(self.store.format(history, recipe.layer_delay, stage.result.name))
        lines.append(self.loop.format(self.indented(each_step)))
        for stage in recipe.layers:
            history = history_name(stage.number)
            lines.append(
                self.assign(self.af[stage.number - 1], self.from_step.format(history, "TS"))
            )
            if any(output.source == stage.result for output in recipe.outputs):
                all_steps = self.from_step.format(history, recipe.layer_delay)
                lines.append(self.assign(stage.result.name, all_steps))
        return lines + self.statements(recipe.outputs)

    def matrix_arguments(self) -> tuple[list[str], list[str]]:
        """Return what the function on matrices takes and gives: only states that exist."""
        has_xi, has_ai = bool(self.recipe.input_delay), bool(self.recipe.layer_delay)
        takes = (self.x or ["TS"]) + self.xi * has_xi + self.ai * has_ai
        return takes, self.y + self.xf * has_xi + self.af * has_ai

    def matrix_checks(self, columns_of_x: str) -> list[str]:
        """Return the code that checks each matrix, and finds TS and Q."""
        recipe = self.recipe
        along, across = ("TS", "Q") if recipe.has_delays else ("Q", "TS")
        lines = [self.assign(along, columns_of_x)] * bool(self.x) + [self.assign(across, 1)]
        for names, sizes, columns in (
            (self.x, self.input_sizes, along),
            (self.xi, self.input_sizes, recipe.input_delay),
            (self.ai, self.layer_sizes, recipe.layer_delay),
        ):
            for name, size in zip(names, sizes, strict=True):
                checked = f"checked({name}, '{name}', {size}, {columns})"
                lines.append(self.assign(name, checked if columns else self.zeros.format(size, 0)))
        return lines

    def cell_checks(self) -> list[str]:
        """Return the code that checks each cell, and joins its time steps into matrices."""
        return [
            self.assign(f"[{listed(names)}]", f"joined({cell}, '{cell}', {sizes}, {steps}, Q)")
            for cell, names, sizes, steps in (
                ("X", self.x, self.input_sizes, "TS"),
                ("Xi", self.xi, self.input_sizes, self.recipe.input_delay),
                ("Ai", self.ai, self.layer_sizes, self.recipe.layer_delay),
            )
            if names
        ]

    def cell_help(self) -> list[str]:
        recipe = self.recipe
        return [
            "Each cell has a row for each signal and a column for each time step, oldest first.",
            "Each entry has a column for each of Q sequences. A state that is left out is zero.",
            f"  X: {len(self.x)} x TS inputs, with {self.input_sizes} rows",
            f"  Y: {len(self.y)} x TS outputs, with {self.output_sizes} rows",
            f"  Xi, Xf: {len(self.x)} x {recipe.input_delay} initial and final input states",
            f"  Ai, Af: {len(self.ai)} x {recipe.layer_delay} initial and final layer states, "
            f"with {self.layer_sizes} rows",
        ]

    def matrix_help(self) -> list[str]:
        recipe = self.recipe
        columns = "TS" if recipe.has_delays else "Q"
        lines = [f"Columns are {'time steps, oldest first' if recipe.has_delays else 'samples'}."]
        lines += [f"  {s.name}: {s.size} x {columns}" for s in recipe.arguments + recipe.results]
        for initial, final, sizes, steps, kind in (
            (self.xi, self.xf, self.input_sizes, recipe.input_delay, "input"),
            (self.ai, self.af, self.layer_sizes, recipe.layer_delay, "layer"),
        ):
            for number, size in enumerate(sizes if steps else []):
                names = f"{initial[number]}, {final[number]}"
                states = f"initial and final states of {kind} {number + 1}"
                lines.append(f"  {names}: {size} x {steps} {states}")
        return lines


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]
