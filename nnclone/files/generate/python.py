"""A network as a Python function that needs NumPy alone."""

import math

from nnclone.arrays import Array
from nnclone.files.generate.matrix_program import MatrixProgram, listed, wrapped
from nnclone.files.generate.recipe import Signal

_READ_SAMPLES = """\
x = np.asarray(x, dtype=float)
is_one_sample = x.ndim < {sample_rank}
x = x.reshape(-1, 1) if is_one_sample else np.atleast_2d(x)
if x.ndim > 2 or len(x) != {rows}:
    raise ValueError(f"x must have {rows} rows, got shape {{x.shape}}. Samples are columns.")"""
_READ_INPUTS = """\
is_matrix = isinstance(X, np.ndarray)  # one time step
X = entries(np.split(X, np.cumsum({sizes})[:-1]) if is_matrix else X)
TS = len(X) // {count}"""
_READ_STEPS = """\
is_matrix = False
TS, X = X if isinstance(X, int) else X.shape[1], []"""
_READ_STATES = """\
Xi, Ai = entries(Xi), entries(Ai)
Q = next((entry.shape[1] for entry in X + Xi + Ai if entry.ndim == 2), 1)"""
_TAPS = """\
def taps(history, t, Q, offsets):
    return np.vstack([history[:, (t + k) * Q : (t + k + 1) * Q] for k in offsets])"""
_CHECKED = """\
def checked(a, name, rows, columns):
    a = np.asarray(a, dtype=float)
    if a.ndim < 2:
        a = a.reshape((1, -1) if rows == 1 else (-1, 1))
    if a.shape != (rows, columns):
        raise ValueError(f"{name} must have the shape {(rows, columns)}, got {a.shape}.")
    return a"""
_CELLS = """\
def entries(cell):
    rows = [row if isinstance(row, list) else [row] for row in ([] if cell is None else cell)]
    return [np.asarray(entry, dtype=float) for row in rows for entry in row]


def joined(given, name, sizes, steps, Q):
    if given and len(given) != len(sizes) * steps:
        raise ValueError(f"{name} must have {len(sizes)} x {steps} entries, got {len(given)}.")
    signals = [np.zeros((size, steps * Q)) for size in sizes]
    for position, entry in enumerate(given):
        i, t = divmod(position, steps)
        signals[i][:, t * Q : (t + 1) * Q] = checked(entry, f"Each entry of {name}", sizes[i], Q)
    return signals


def as_cell(signals, steps, Q):
    rows = [[signal[:, t * Q : (t + 1) * Q].copy() for t in range(steps)] for signal in signals]
    return rows if min(len(rows), steps) > 1 else [entry for row in rows for entry in row]"""
_LISTS = "A cell is a list of its rows, or a flat list if it has one row or one column."
_NO_INPUTS = "The network has no inputs, so X is the number of time steps."


class PythonProgram(MatrixProgram):
    comment, end, indent = "#", "", "    "
    side_by_side = "np.hstack([{}, {}])"
    zeros = "np.zeros(({}, {}))"
    from_step = "{}[:, {} * Q :]"
    taps = "taps({history}, t, Q, {offsets})"
    store = "{0}[:, (t + {1}) * Q : (t + {1} + 1) * Q] = {2}"
    loop = "for t in range(TS):\n{}"

    def number(self, value: float) -> str:
        return repr(value) if math.isfinite(value) else f'float("{value}")'

    def matrix(self, values: Array) -> str:
        if not values.size:
            return self.zeros.format(*values.shape)
        rows = (wrapped(list(map(self.number, row)), ",\n     ") for row in values.tolist())
        return "np.array([\n" + "".join(f"    [{row}],\n" for row in rows) + "])"

    def row(self, signal: Signal, position: int) -> str:
        return f"{signal.name}[{position}]"

    def stack(self, source: Signal, rows: list[str]) -> str:
        lines = "".join(f"    {row},\n" for row in rows)
        return f"np.array([\n{lines}])" if rows else f"{source.name}[:0]"

    def plain(self, name: str, matrix_only: bool) -> str:
        [inputs], [outputs] = self.input_sizes, self.output_sizes
        sample_rank = 1 if inputs == 1 else 2  # with one input, 1-D is many samples
        is_flat = self.recipe.has_flat_output
        return self._file(
            f"{name}(x)",
            [f"Return outputs ({outputs}, Q) for inputs x ({inputs}, Q). Samples are columns."],
            [_READ_SAMPLES.format(sample_rank=sample_rank, rows=inputs)],
            self.statements(self.recipe.stages),
            "y.ravel()" if is_flat else "y.ravel() if is_one_sample else y",
        )

    def on_cells(self, name: str) -> str:
        reading = _READ_INPUTS.format(sizes=self.input_sizes, count=len(self.x))
        closing = [
            f"Y = [{listed(self.y)}]",
            "Y = np.vstack(Y) if is_matrix else as_cell(Y, TS, Q)",
            f"Xf = as_cell([{listed(self.xf)}], {self.recipe.input_delay}, Q)",
            f"Af = as_cell([{listed(self.af)}], {self.recipe.layer_delay}, Q)",
        ]
        return self._file(
            f"{name}(X, Xi=None, Ai=None)",
            ["Return Y, Xf and Af.", "", _LISTS, *self.cell_help(), *[_NO_INPUTS] * (not self.x)],
            [reading if self.x else _READ_STEPS, _READ_STATES, *self.cell_checks()],
            [*self.statements_in_time(), "", *closing],
            "Y, Xf, Af",
            (_TAPS, _CHECKED, _CELLS),
        )

    def on_matrices(self, name: str) -> str:
        takes, gives = self.matrix_arguments()
        return self._file(
            f"{name}({listed(takes)})",
            [f"Return {listed(gives)}.", "", *self.matrix_help()],
            self.matrix_checks(f"np.size({takes[0]}) // {self.input_sizes[0]}" if self.x else ""),
            self.statements_in_time(),
            listed(gives),
            (_TAPS, _CHECKED),
        )

    def _file(
        self,
        signature: str,
        help_lines: list[str],
        opening: list[str],
        statements: list[str],
        result: str,
        helpers: tuple[str, ...] = (),
    ) -> str:
        docstring = '"""' + "\n".join(help_lines) + "\n" * (len(help_lines) > 1) + '"""'
        body = self.indented([docstring, *opening, "", *statements, f"return {result}"])
        # The header stays off the first two lines, where a comment could declare an encoding.
        head = [
            '"""A neural network that needs only NumPy."""',
            self.header(),
            "import numpy as np",
        ]
        operations = [
            f"def {o.name}({o.parameters}):\n{self.indented([o.python])}"
            for o in self.recipe.operations()
        ]
        top = "\n\n".join([*head, "\n".join(self.constants())])
        return "\n\n\n".join([top, f"def {signature}:\n{body}", *operations, *helpers]) + "\n"
