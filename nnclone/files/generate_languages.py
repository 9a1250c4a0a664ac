"""The two languages of `genFunction`: their constants, their helper functions and their frame."""

import textwrap
from typing import Any, ClassVar

from numpy.typing import NDArray


def _wrapped(numbers: list[str], separator: str, line_break: str) -> str:
    """Join numbers four to a line."""
    lines = (separator.join(numbers[start : start + 4]) for start in range(0, len(numbers), 4))
    return line_break.join(lines)


class Matlab:
    """Runs in Octave and in any MATLAB: it needs no toolbox and no implicit expansion."""

    comment, times, end = "%", "*", ";"
    # Each helper's arguments and body. NaN must pass through, which rules out max and min.
    helpers: ClassVar[dict[str, tuple[str, str]]] = {
        "add_bias": ("n, b", "a = bsxfun(@plus, n, b);"),
        "scale_rows": (
            "x, xoffset, gain, yoffset",
            "a = bsxfun(@plus, bsxfun(@times, bsxfun(@minus, x, xoffset), gain), yoffset);",
        ),
        "unscale_rows": (
            "y, xoffset, gain, yoffset",
            "a = bsxfun(@plus, bsxfun(@rdivide, bsxfun(@minus, y, yoffset), gain), xoffset);",
        ),
        "keep_rows": ("x, keep", "a = x(keep, :);"),
        "restore_rows": (
            "y, keep, constants",
            "a = repmat(constants, 1, size(y, 2));\na(keep, :) = y;",
        ),
        "flag_unknowns": (
            "x, source, flags, means",
            "a = x(source, :);\nvalues = a(flags, :);\nunknown = isnan(values);\n"
            "means = repmat(means, 1, size(x, 2));\nvalues(unknown) = means(unknown);\n"
            "a(flags - 1, :) = values;\na(flags, :) = ~unknown;",
        ),
        "restore_unknowns": (
            "y, keep, flags",
            "values = y(flags - 1, :);\nvalues(y(flags, :) < 0.5) = NaN;\n"
            "y(flags - 1, :) = values;\na = y(keep, :);",
        ),
        "tansig": ("n", "a = tanh(n);"),
        "logsig": ("n", "a = 1 ./ (1 + exp(-n));"),
        "softmax": (
            "n",
            "a = exp(bsxfun(@minus, n, max(n, [], 1)));\na = bsxfun(@rdivide, a, sum(a, 1));",
        ),
        "poslin": ("n", "a = n;\na(n < 0) = 0;"),
        "satlin": ("n", "a = n;\na(n < 0) = 0;\na(n > 1) = 1;"),
        "satlins": ("n", "a = n;\na(n < -1) = -1;\na(n > 1) = 1;"),
        "radbas": ("n", "a = exp(-n .^ 2);"),
        "tribas": ("n", "a = 1 - abs(n);\na(a < 0) = 0;"),
        "elliotsig": ("n", "a = n ./ (1 + abs(n));"),
        "hardlim": ("n", "a = double(n >= 0);\na(isnan(n)) = NaN;"),
        "hardlims": ("n", "a = 2 * (n >= 0) - 1;\na(isnan(n)) = NaN;"),
        "compet": (
            "n",
            "[best, winner] = max(n, [], 1);\n"
            "a = double(bsxfun(@eq, (1:size(n, 1))', winner));\na(:, any(isnan(n), 1)) = NaN;",
        ),
    }

    def constant(self, values: NDArray[Any]) -> str:
        """Write a matrix, or a 1-D list of row positions."""
        matrix = values[None] + 1 if values.ndim == 1 else values
        if not matrix.size:
            return f"zeros{matrix.shape}"
        rows = (_wrapped(list(map(repr, row)), ", ", ", ...\n    ") for row in matrix.tolist())
        return "[" + ";\n  ".join(rows) + "]"

    def helper(self, name: str) -> str:
        arguments, body = self.helpers[name]
        return f"function a = {name}({arguments})\n{textwrap.indent(body, '  ')}\nend"

    def program(self, parts: dict[str, Any]) -> str:
        cells = "" if parts["matrix_only"] else _MATLAB_CELLS
        body = "\n".join([*parts["constants"], "", *parts["statements"]])
        return _MATLAB_PROGRAM.format(
            **parts, cells=cells.format(**parts), body=textwrap.indent(body, "  ")
        )


_MATLAB_CELLS = """\
  if iscell(x)
    y = cellfun(@{name}, x, 'UniformOutput', false);
    return
  end
"""
_MATLAB_PROGRAM = """\
function y = {name}(x)
% Outputs y ({outputs} x Q) of a neural network for inputs x ({inputs} x Q). Samples are columns.
% Written by nnclone from the network {title}

{cells}\
  if size(x, 1) ~= {inputs}
    error('x must have {inputs} rows, got %d. Samples are columns.', size(x, 1));
  end
  x = double(x);

{body}
end

{helpers}
"""


class Python:
    """Needs NumPy alone."""

    comment, times, end = "#", "@", ""
    helpers: ClassVar[dict[str, tuple[str, str]]] = {
        "add_bias": ("n, b", "return n + b"),
        "scale_rows": ("x, xoffset, gain, yoffset", "return (x - xoffset) * gain + yoffset"),
        "unscale_rows": ("y, xoffset, gain, yoffset", "return (y - yoffset) / gain + xoffset"),
        "keep_rows": ("x, keep", "return x[keep]"),
        "restore_rows": (
            "y, keep, constants",
            "a = constants.repeat(y.shape[1], axis=1)\na[keep] = y\nreturn a",
        ),
        "flag_unknowns": (
            "x, source, flags, means",
            "a = x[source]\nunknown = np.isnan(a[flags])\n"
            "a[flags - 1] = np.where(unknown, means, a[flags])\na[flags] = ~unknown\nreturn a",
        ),
        "restore_unknowns": (
            "y, keep, flags",
            "y[flags - 1] = np.where(y[flags] < 0.5, np.nan, y[flags - 1])\nreturn y[keep]",
        ),
        "tansig": ("n", "return np.tanh(n)"),
        "logsig": ("n", 'with np.errstate(over="ignore"):\n    return 1 / (1 + np.exp(-n))'),
        "softmax": ("n", "a = np.exp(n - n.max(axis=0))\nreturn a / a.sum(axis=0)"),
        "poslin": ("n", "return np.maximum(n, 0)"),
        "satlin": ("n", "return np.clip(n, 0, 1)"),
        "satlins": ("n", "return np.clip(n, -1, 1)"),
        "radbas": ("n", "return np.exp(-n * n)"),
        "tribas": ("n", "return np.maximum(1 - np.abs(n), 0)"),
        "elliotsig": ("n", "return n / (1 + np.abs(n))"),
        "hardlim": ("n", "return np.heaviside(n, 1)"),
        "hardlims": ("n", "return 2 * np.heaviside(n, 1) - 1"),
        "compet": (
            "n",
            "a = np.arange(len(n))[:, None] == n.argmax(axis=0)\n"
            "return np.where(np.isnan(n).any(axis=0), np.nan, a)",
        ),
    }

    def constant(self, values: NDArray[Any]) -> str:
        """Write a matrix, or a 1-D list of row positions."""
        if values.ndim == 1:
            return f"np.array({values.tolist()}, int)"
        if not values.size:
            return f"np.zeros({values.shape})"
        rows = (_wrapped(list(map(repr, row)), ", ", ",\n     ") for row in values.tolist())
        text = "".join(f"    [{row}],\n" for row in rows)
        return f"np.array([\n{text}])".replace("nan", "np.nan").replace("inf", "np.inf")

    def helper(self, name: str) -> str:
        arguments, body = self.helpers[name]
        return f"def {name}({arguments}):\n{textwrap.indent(body, '    ')}\n"

    def program(self, parts: dict[str, Any]) -> str:
        return _PYTHON_PROGRAM.format(
            **parts,
            sample_rank=1 if parts["inputs"] == 1 else 2,  # with one input, 1-D is many samples
            values="\n".join(parts["constants"]),
            body=textwrap.indent("\n".join(parts["statements"]), "    "),
            result="y.ravel()" if parts["flat"] else "y.ravel() if is_one_sample else y",
        )


# The title stays off the first two lines, where a comment could declare the file's encoding.
_PYTHON_PROGRAM = '''\
"""A neural network that needs only NumPy."""

# Written by nnclone from the network {title}

import numpy as np

{values}


def {name}(x):
    """Return outputs ({outputs}, Q) for inputs x ({inputs}, Q). Samples are columns."""
    x = np.asarray(x, dtype=float)
    is_one_sample = x.ndim < {sample_rank}
    x = x.reshape(-1, 1) if is_one_sample else np.atleast_2d(x)
    if x.ndim > 2 or len(x) != {inputs}:
        raise ValueError(f"x must have {inputs} rows, got shape {{x.shape}}. Samples are columns.")

{body}
    return {result}


{helpers}'''
