"""What MATLAB's base functions return, as facts. A function that is not listed proves nothing."""

import math
from collections.abc import Callable
from pathlib import PurePath

from nnclone.translator import reductions  # noqa: F401  (it adds its rules)
from nnclone.translator.arithmetic import broadcast
from nnclone.translator.facts import (
    ANYTHING,
    CELL,
    COMPLEX,
    DEEP,
    FLOAT,
    INT,
    LOGICAL,
    MASK,
    MATRIX,
    NUMBER,
    NUMERIC,
    PLAIN,
    REAL,
    RECORDS,
    SCALAR,
    SERIES,
    STRUCT,
    TEXT,
    TRUTH,
    Fact,
    element_count,
    length,
    literal,
    scalar,
    settled,
)
from nnclone.translator.linear import ONE, Linear, unknown
from nnclone.translator.rules import COMPUTED, POSITIONS, RULES, always, are, doubles, rule

always("isempty isequal ischar iscell isnumeric isstruct isscalar isvector isrow iscolumn", TRUTH)
always("islogical isreal isa ismatrix iscellstr isstring istable", TRUTH)
always("nnz ndims height width", length(None))
always("toc cputime now", scalar(SCALAR))
always("pwd class date mat2str", Fact(TEXT))
always("xlsread csvread dlmread", Fact(MATRIX))


@rule("size")
def _size(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x = arguments[0]
    extents = [length(x.rows), length(x.columns)]
    if len(arguments) == 1 and nargout > 1:
        return extents + [length(None)] * nargout
    if len(arguments) == 1:
        return [Fact(MATRIX, ONE, Linear(2) if x.only(NUMERIC) else None, 0, 2.0**40, whole=True)]
    if len(arguments) > 2 or not arguments[1].is_scalar:
        return []
    return [
        extents[int(axis) - 1] if (axis := arguments[1].constant or 0) in (1, 2) else length(None)
    ]


@rule("length numel")
def _count(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [element_count(arguments[0], longest_side=name == "length")]


def _extent(size: Fact) -> Linear | None:
    """Return the length that a size argument gives. A negative one gives 0."""
    return size.value if size.value is None or size.low >= 0 else unknown(size.value)


def _sized(element: Fact, sizes: list[Fact]) -> list[Fact]:
    """Return the array that ``zeros(n)``, ``zeros(m, n)`` or ``zeros([m n])`` makes."""
    if len(sizes) == 1 and sizes[0].is_scalar:
        sizes = sizes * 2
    if len(sizes) > 2 and element.kinds == MATRIX and all(size.only(REAL) for size in sizes):
        return [Fact(MATRIX | DEEP)]
    if len(sizes) == 2 and all(size.only(NUMERIC) or size.kinds == ANYTHING for size in sizes):
        return [element.but(rows=_extent(sizes[0]), columns=_extent(sizes[1]))]
    return [element] if are(NUMERIC, sizes, 1) and sizes[0].columns == Linear(2) else []


_FILLED = {
    "zeros": Fact(MATRIX, low=0, high=0, whole=True),
    "ones": Fact(MATRIX, low=1, high=1, whole=True),
    "eye": Fact(MATRIX, low=0, high=1, whole=True),
    "rand": Fact(MATRIX, low=2.0**-54, high=1 - 2.0**-53),
    "randn": Fact(MATRIX, low=-1e3, high=1e3),
    "cell": Fact(SERIES),
    **dict.fromkeys(("nan", "NaN", "inf", "Inf"), Fact(MATRIX)),
    **dict.fromkeys(("true", "false"), Fact(MASK, low=0, high=1, whole=True)),
}


@rule(" ".join(_FILLED))
def _filled(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    element = _FILLED[name]
    if not arguments and name.startswith("rand"):
        return [scalar(FLOAT | NUMBER, element.low, element.high)]
    return _sized(element, arguments)


@rule("randi")
def _randi(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    top = arguments[0]
    element = Fact(MATRIX, low=1 if top.is_scalar else top.low, high=top.high, whole=True)
    if len(arguments) == 1:
        return [
            element.but(
                kinds=SCALAR, rows=ONE, columns=ONE, value=top.value and unknown(ONE, top.value)
            )
        ]
    return _sized(element, arguments[1:])


@rule("unifrnd normrnd")
def _drawn(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    if not all(argument.only(REAL) for argument in arguments) or len(arguments) < 2:
        return []
    low, high, *sizes = arguments
    return _sized(Fact(REAL), sizes) if sizes else [broadcast(low, high, REAL)]


@rule("randperm")
def _randperm(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [Fact(MATRIX, ONE, _extent(arguments[-1]), 1, max(1, arguments[0].high), whole=True)]


@rule("linspace")
def _linspace(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    count = _extent(arguments[2]) if len(arguments) == 3 else Linear(100)
    return [Fact(MATRIX, ONE, count)] if are(REAL, arguments, 2, 3) else []


@rule("repmat reshape")
def _rearranged(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x, sizes = arguments[0], arguments[1:]
    if x.only(STRUCT | RECORDS):
        return [x.but(kinds=RECORDS)]
    if not x.only(PLAIN):
        return []
    kinds = (MATRIX if x.may_be(REAL) else 0) | (MASK if x.may_be(LOGICAL) else 0)
    results = _sized(Fact(kinds, None, None, x.low, x.high, x.whole), sizes)
    if name == "repmat" and results and results[0].only(PLAIN):
        rows, columns = (
            n if m == ONE else m if n == ONE else None
            for m, n in ((x.rows, results[0].rows), (x.columns, results[0].columns))
        )
        return [results[0].but(rows=rows, columns=columns)]
    return results


_ROUNDINGS: dict[str, tuple[Callable[[float], int], ...]] = {
    "round": (math.floor, math.ceil),
    "floor": (math.floor, math.floor),
    "ceil": (math.ceil, math.ceil),
    "fix": (math.trunc, math.trunc),
}


@rule("abs round floor ceil fix sign exp sin cos tan sinh cosh tanh atan sind cosd double full")
def _each(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x = arguments[0]
    if not are(NUMERIC if name == "abs" else PLAIN, arguments, 1):
        return []
    kinds = doubles(x) | (x.kinds & LOGICAL if name == "full" else 0)
    result = Fact(kinds, x.rows, x.columns)
    if name in ("double", "full"):
        result = result.but(low=x.low, high=x.high, whole=x.whole)
    elif name == "abs":
        result = result.but(low=max(0, x.low, -x.high), high=max(x.high, -x.low), whole=x.whole)
    elif name in _ROUNDINGS:
        down, up = _ROUNDINGS[name]
        low = down(x.low) if math.isfinite(x.low) else x.low
        high = up(x.high) if math.isfinite(x.high) else x.high
        result = result.but(low=low, high=high, whole=x.whole or x.is_finite)
    elif name == "exp":
        result = result.but(low=0)
    elif name in ("sin", "cos", "tanh", "sign") and x.is_finite:
        result = result.but(low=-1, high=1, whole=name == "sign")
    return [settled(result)]


@rule("sqrt log log2 log10 asin acos")
def _perhaps_complex(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x = arguments[0]
    if not are(NUMERIC, arguments, 1) or nargout > 1:
        return []
    if x.low < 0 or name in ("asin", "acos"):
        return [settled(Fact(REAL | COMPLEX, x.rows, x.columns))]
    bounds = (math.sqrt(x.low), math.sqrt(x.high)) if name == "sqrt" else (-math.inf, math.inf)
    return [settled(Fact(doubles(x), x.rows, x.columns, *bounds))]


@rule("isnan isinf isfinite logical ismember")
def _test(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x = arguments[0]
    known = are(NUMERIC, arguments, 1, 2)
    return [settled(Fact(LOGICAL, x.rows, x.columns, 0, 1, whole=True))] * known


@rule("mod rem")
def _remainder(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    if not are(PLAIN, arguments, 2):
        return []
    x, y = arguments
    result = broadcast(x, y, doubles(x, y))
    if y.low > 0 and y.is_finite and (x.whole or x.is_finite):
        low = 0 if name == "mod" or x.low >= 0 else -y.high
        result = result.but(low=low, high=y.high, whole=x.whole and y.whole)
    return [settled(result)]


@rule("find")
def _find(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [POSITIONS, POSITIONS]


@rule(
    "unique setdiff union intersect diff diag sortrows inv pinv cov corrcoef corr zscore trapz dot"
)
def _some_matrix(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    if not are(REAL, arguments, 1, 2):
        return []
    return [Fact(doubles(*arguments))] + [Fact(REAL)] * nargout


@rule("meshgrid ndgrid")
def _grid(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    if not all(argument.only(REAL) for argument in arguments):
        return []
    kinds = MATRIX if any(argument.is_never_scalar for argument in arguments) else REAL
    if max(len(arguments), nargout) > 2:
        return [Fact(kinds | DEEP)] * nargout
    if name == "ndgrid":
        return [Fact(kinds)] * nargout
    return [Fact(kinds, element_count(arguments[-1]).value, element_count(arguments[0]).value)] * 2


@rule("norm det trace")
def _one_number(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [scalar(FLOAT | NUMBER | INT, 0 if name == "norm" else -math.inf)] * arguments[0].only(
        REAL
    )


@rule("num2str int2str")
def _number_text(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    x = arguments[0]
    return [Fact(TEXT)] if x.only(TEXT) or x.is_scalar else []


@rule("sprintf")
def _sprintf(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [Fact(TEXT)] * arguments[0].only(TEXT)


@rule("strcat upper lower strtrim strrep fullfile")
def _text(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    texts = [argument.text for argument in arguments]
    path = "/".join(map(str, texts)) if name == "fullfile" and all(texts) else None
    return [Fact(TEXT, text=path)] * all(argument.only(TEXT) for argument in arguments)


@rule("strcmp strcmpi")
def _same_text(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [TRUTH] * are(TEXT | NUMERIC, arguments, 2)


@rule("num2cell")
def _num2cell(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [Fact(SERIES)] * arguments[0].only(REAL)


@rule("cell2mat")
def _cell2mat(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [Fact(COMPUTED)] * arguments[0].only(REAL | SERIES)


@rule("struct")
def _struct(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    names, values = [name.text for name in arguments[::2]], arguments[1::2]
    if None in names or len(names) != len(values) or any(x.may_be(CELL | SERIES) for x in values):
        return []
    return [
        Fact(
            STRUCT,
            fields=tuple(dict(zip(map(str, names), values, strict=True)).items()),
            lists_all_fields=True,
        )
    ]


@rule("load readmatrix")
def _numbers_from_file(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    is_text_file = PurePath(arguments[0].text or "").suffix.lower() not in ("", ".mat")
    if name == "load":
        return [Fact(MATRIX)] * (is_text_file and len(arguments) == 1)
    options = {str(option.text).lower() for option in arguments[1::2]}
    return [Fact(MATRIX)] * (options <= {"sheet", "range", "numheaderlines", "delimiter"})


@rule("eps")
def _eps(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    return [] if arguments else [literal(2.0**-52).but(kinds=FLOAT | NUMBER)]


_NEED_NO_ARGUMENT = {"rand", "randn", "eps", "struct", "toc", "cputime", "now", "pwd", "date"}


def results(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    """Return the facts of a function's first outputs. The list may be short, or empty."""
    if name not in RULES or not (arguments or name in _NEED_NO_ARGUMENT):
        return []
    return RULES[name](name, arguments, nargout)
