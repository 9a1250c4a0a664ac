"""What a port needs of MATLAB's language: subscripts, brackets, operators and control.

Square brackets in a port are NumPy's and count from 0. The functions here are MATLAB's and count
from 1.
"""

from nnclone.cell import Cell
from nnclone.matlab.language.control import (
    caught,
    columns,
    count_given,
    deal,
    either,
    feval,
    func2str,
    is_case,
    is_true,
    one_truth,
    outputs,
    str2func,
)
from nnclone.matlab.language.copying import copy
from nnclone.matlab.language.joining import horzcat, vertcat
from nnclone.matlab.language.operators import (
    and_,
    ctranspose,
    eq,
    ge,
    gt,
    ldivide,
    le,
    lt,
    minus,
    mldivide,
    mpower,
    mrdivide,
    mtimes,
    ne,
    not_,
    or_,
    plus,
    power,
    rdivide,
    times,
    transpose,
    uminus,
)
from nnclone.matlab.language.paths import DELETED, assign, put_content, put_field
from nnclone.matlab.language.reading import at, content, contents, field, field_values
from nnclone.matlab.language.subscripts import ALL, Braces, Parens, end, span, steps
from nnclone.matlab.language.writing import put, without
from nnclone.matlab.values import String
from nnclone.structs import Struct

colon = span

# Names that only a port uses. They are no MATLAB functions, so a script cannot call them.
HELPERS = frozenset(
    {"ALL", "DELETED", "Braces", "Cell", "Parens", "String", "Struct", "assign", "at", "columns"}
    | {"content", "contents", "copy", "count_given", "either", "end", "field", "field_values"}
    | {"is_case", "is_true", "one_truth", "outputs", "put", "put_content", "span", "steps"}
    | {"caught", "put_field", "without"}
)

__all__ = [
    "ALL",
    "DELETED",
    "Braces",
    "Cell",
    "Parens",
    "String",
    "Struct",
    "and_",
    "assign",
    "at",
    "caught",
    "colon",
    "columns",
    "content",
    "contents",
    "copy",
    "count_given",
    "ctranspose",
    "deal",
    "either",
    "end",
    "eq",
    "feval",
    "field",
    "field_values",
    "func2str",
    "ge",
    "gt",
    "horzcat",
    "is_case",
    "is_true",
    "ldivide",
    "le",
    "lt",
    "minus",
    "mldivide",
    "mpower",
    "mrdivide",
    "mtimes",
    "ne",
    "not_",
    "one_truth",
    "or_",
    "outputs",
    "plus",
    "power",
    "put",
    "put_content",
    "put_field",
    "rdivide",
    "span",
    "steps",
    "str2func",
    "times",
    "transpose",
    "uminus",
    "vertcat",
    "without",
]
