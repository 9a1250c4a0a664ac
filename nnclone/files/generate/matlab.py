"""A network as a .m function. It needs no toolbox and no implicit expansion."""

from nnclone.arrays import Array
from nnclone.files.generate.matrix_program import MatrixProgram, listed, wrapped
from nnclone.files.generate.recipe import Signal

_EACH_CELL = """\
Xf = cell(1, 0);
Af = cell({layers}, 0);
if iscell(x)
  y = cellfun(@{name}, x, 'UniformOutput', false);
  return
end"""
_CHECK_ROWS = """\
if size(x, 1) ~= {rows}
  error('x must have {rows} rows, got %d. Samples are columns.', size(x, 1));
end
x = double(x);"""
_READ_CELLS = """\
if nargin < 2 || isempty(Xi), Xi = {{}}; end
if nargin < 3 || isempty(Ai), Ai = {{}}; end
is_matrix = ~iscell(X);
if ~iscell(Xi) || ~iscell(Ai) || (is_matrix && size(X, 1) ~= {rows})
  error('Xi and Ai must be cells. X must be a cell, or a matrix with {rows} rows.');
end
if is_matrix  % one time step
  X = mat2cell(X, {sizes}, size(X, 2));
end
given = [X(:); Xi(:); Ai(:); {{0}}];
TS = size(X, 2);
Q = size(given{{1}}, 2);"""
_TAPS = """\
function a = taps(history, columns, Q, offsets)
  rows = size(history, 1);
  a = zeros(rows * numel(offsets), Q);
  for k = 1:numel(offsets)
    a((k - 1) * rows + (1:rows), :) = history(:, columns + offsets(k) * Q);
  end
end"""
_CHECKED = """\
function a = checked(a, name, rows, columns)
  if ~isequal(size(a), [rows, columns])
    error('%s must be %d x %d, got %d x %d.', name, rows, columns, size(a));
  end
  a = double(a);
end"""
_CELLS = """\
function varargout = joined(C, name, sizes, steps, Q)
  if ~isempty(C) && ~isequal(size(C), [numel(sizes), steps])
    error('%s must be a %d x %d cell, got %d x %d.', name, numel(sizes), steps, size(C));
  end
  for i = 1:numel(sizes)
    a = zeros(sizes(i), steps * Q);
    for t = 1:steps * ~isempty(C)
      a(:, (t - 1) * Q + (1:Q)) = checked(C{i, t}, sprintf('%s{%d,%d}', name, i, t), sizes(i), Q);
    end
    varargout{i} = a;
  end
end

function C = as_cell(signals, steps, Q)
  C = cell(numel(signals), steps);
  for i = 1:numel(signals)
    for t = 1:steps
      C{i, t} = signals{i}(:, (t - 1) * Q + (1:Q));
    end
  end
end"""


class MatlabProgram(MatrixProgram):
    comment, end, indent = "%", ";", "  "
    side_by_side = "[{}, {}]"
    zeros = "zeros({}, {})"
    from_step = "{}(:, {} * Q + 1:end)"
    taps = "taps({history}, columns, Q, {offsets})"
    store = "{}(:, columns + {} * Q) = {};"
    loop = "for t = 1:TS\n  columns = (t - 1) * Q + (1:Q);\n{}\nend"

    def number(self, value: float) -> str:
        return repr(value)

    def matrix(self, values: Array) -> str:
        if not values.size:
            return self.zeros.format(*values.shape)
        rows = (wrapped(list(map(repr, row)), ", ...\n    ") for row in values.tolist())
        return "[" + ";\n  ".join(rows) + "]"

    def row(self, signal: Signal, position: int) -> str:
        return f"{signal.name}({position + 1}, :)"

    def stack(self, source: Signal, rows: list[str]) -> str:
        return "[" + ";\n  ".join(rows) + "]" if rows else f"{source.name}([], :)"

    def plain(self, name: str, matrix_only: bool) -> str:
        [inputs], [outputs] = self.input_sizes, self.output_sizes
        purpose = f"Outputs y ({outputs} x Q) of a neural network for inputs x ({inputs} x Q)."
        opening = [_CHECK_ROWS.format(rows=inputs)]
        if not matrix_only:
            opening.insert(0, _EACH_CELL.format(name=name, layers=len(self.layer_sizes)))
        return self._file(
            f"y = {name}(x)" if matrix_only else f"[y, Xf, Af] = {name}(x, ~, ~)",
            [f"{purpose} Samples are columns."],
            opening,
            self.statements(self.recipe.stages),
        )

    def on_cells(self, name: str) -> str:
        reading = _READ_CELLS.format(rows=sum(self.input_sizes), sizes=self.input_sizes)
        closing = [
            f"Y = as_cell({{{listed(self.y)}}}, TS, Q);",
            f"Xf = as_cell({{{listed(self.xf)}}}, {self.recipe.input_delay}, Q);",
            f"Af = as_cell({{{listed(self.af)}}}, {self.recipe.layer_delay}, Q);",
            "if is_matrix, Y = cell2mat(Y); end",
        ]
        return self._file(
            f"[Y, Xf, Af] = {name}(X, Xi, Ai)",
            self.cell_help(),
            [reading, *self.cell_checks()],
            [*self.statements_in_time(), "", *closing],
            (_TAPS, _CHECKED, _CELLS),
        )

    def on_matrices(self, name: str) -> str:
        takes, gives = self.matrix_arguments()
        return self._file(
            f"[{listed(gives)}] = {name}({listed(takes)})",
            self.matrix_help(),
            self.matrix_checks(f"size({takes[0]}, 2)"),
            self.statements_in_time(),
            (_TAPS, _CHECKED),
        )

    def _file(
        self,
        signature: str,
        help_lines: list[str],
        opening: list[str],
        statements: list[str],
        helpers: tuple[str, ...] = (),
    ) -> str:
        head = "\n".join([f"function {signature}", *(f"% {line}" for line in help_lines)])
        body = self.indented([*opening, "", *self.constants(), "", *statements])
        operations = [
            f"function a = {o.name}({o.parameters})\n{self.indented([o.matlab])}\nend"
            for o in self.recipe.operations()
        ]
        parts = [f"{head}\n{self.header()}", f"{body}\nend", *operations, *helpers]
        return "\n\n".join(parts) + "\n"
