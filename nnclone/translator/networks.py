"""What the toolbox returns, and when a network's properties can be written as they stand."""

from nnclone.matlab import toolbox
from nnclone.matlab.toolbox import properties
from nnclone.translator.code import COLON, Code, as_int, attribute
from nnclone.translator.facts import (
    MATRIX,
    NETWORK,
    NUMBER,
    PLAIN,
    REAL,
    SCALAR,
    SERIES,
    STRUCT,
    TEXT,
    UNKNOWN,
    Fact,
    scalar,
)
from nnclone.translator.linear import ONE

Path = list[str | list[Code]]  # names of fields, and subscripts in braces

_ROW, _PLACES = Fact(REAL, ONE), Fact(REAL, low=1, whole=True)
_RECORD = Fact(
    STRUCT,
    fields=(
        *((name, _PLACES) for name in ("trainInd", "valInd", "testInd")),
        *((name, _ROW) for name in ("epoch", "perf", "vperf", "tperf", "time")),
        *((name, Fact(SERIES, ONE, None)) for name in ("trainMask", "valMask", "testMask")),
        *((name, scalar(SCALAR)) for name in ("best_perf", "best_vperf", "best_tperf")),
        *((name, scalar(SCALAR, 0, whole=True)) for name in ("best_epoch", "num_epochs")),
        ("stop", Fact(TEXT)),
    ),
)
_MEASURES = {"mse", "sse", "mae", "sae", "perform", "crossentropy", "sumsqr", "msereg"}
_KEEP_SIZE = {
    "mapminmax",
    "mapstd",
    "tramnmx",
    "postmnmx",
    "trastd",
    "poststd",
    "premnmx",
    "prestd",
}
_NUMBERS = {
    *("dividerand", "divideblock", "divideint", "divideind", "rands", "dist", "maxlinlr"),
    *("learnp", "learnpn", "learnh", "learnwh", "regression", "postreg"),
}
_TRANSFERS = {"tansig", "logsig", "purelin", "hardlim", "hardlims", "radbas", "poslin", "softmax"}
_ON_DATA = _KEEP_SIZE | _TRANSFERS | {"sim", "gsubtract", "gadd", "gmultiply", "minmax", "compet"}


def toolbox_results(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    """Return the facts of a toolbox function's first outputs. The list may be short, or empty."""
    if name in toolbox.NETWORK_MAKERS:
        return [Fact(NETWORK), *([_RECORD] if name == "train" else [])]
    if not arguments and not name.endswith("_dataset"):
        return []
    if name in _MEASURES:
        return [scalar(NUMBER, 0) if name not in ("crossentropy", "perform") else scalar(NUMBER)]
    if name.endswith("_dataset"):
        return [Fact(MATRIX | SERIES if name not in _MATRIX_DATA else MATRIX)] * 2
    if name in ("tonndata", "preparets") or (name == "con2seq" and not arguments[0].only(PLAIN)):
        return [Fact(SERIES | MATRIX if name == "tonndata" else SERIES)] * min(nargout, 4)
    if name in ("ind2vec", "vec2ind", "getwb") and all(x.only(PLAIN | NETWORK) for x in arguments):
        return [_PLACES.but(kinds=MATRIX, rows=ONE) if name == "vec2ind" else Fact(MATRIX)]
    if name in _NUMBERS and all(x.only(PLAIN | TEXT | STRUCT) for x in arguments):
        return [Fact(REAL)] * (1 if name.startswith("learn") else nargout)
    if name == "con2seq":
        return [Fact(SERIES, ONE, arguments[0].columns if len(arguments) == 1 else None)]
    if name == "confusion":
        return [scalar(SCALAR), Fact(REAL)]
    return _on_data(name, arguments, nargout) if name in _ON_DATA else []


_MATRIX_DATA = {"iris_dataset", "bodyfat_dataset", "wine_dataset"}


def _on_data(name: str, arguments: list[Fact], nargout: int) -> list[Fact]:
    """Matrices give a matrix, and a series gives a series."""
    data = arguments[1:] if name == "sim" else arguments
    if name in ("mapminmax", "mapstd") and data and data[0].may_be(TEXT):
        if data[0].text not in ("apply", "reverse") or len(data) < 2:
            return []
        data = data[1:2]
    elif name in _KEEP_SIZE - {"premnmx", "prestd"}:
        data = data[:1]
    if not data or (name in _TRANSFERS and not data[0].only(PLAIN | SERIES)):
        return []
    if not all(x.only(PLAIN) for x in data):
        return [Fact(REAL | SERIES if name != "sim" else MATRIX | SERIES)]
    x = data[0]
    result = Fact(MATRIX if name == "sim" or any(x.is_array for x in data) else REAL)
    if name in _KEEP_SIZE | _TRANSFERS:
        result = result.but(rows=x.rows, columns=x.columns)
    if name in ("premnmx", "prestd"):
        return [result, *[Fact(REAL)] * (nargout - 1)]
    return [result, Fact(STRUCT)] if name in ("mapminmax", "mapstd") else [result]


def plain_path(path: Path, is_write: bool) -> str | None:
    """Return text such as ``.IW[1, 1]``, if Python's own access gives MATLAB's result."""
    if not properties.is_plain(path, writing=is_write):
        return None
    text = ""
    for step in path:
        if isinstance(step, str):
            text += attribute(step, escapes_by_underscore=True)
            continue
        numbers = [Code(":") if x is COLON and is_write else as_int(x) for x in step]
        if any(x is COLON for x in step) and step is path[-1]:
            return None
        if not numbers or None in numbers:
            return None
        text += f"[{', '.join(number.text for number in numbers if number)}]"
    return text


def property_fact(path: Path, is_plain: bool) -> Fact:
    if isinstance(path[0], str) and path[0].lower() in ("iw", "lw", "b"):
        if len(path) == 1:
            return Fact(SERIES)
        if len(path) == 2:
            return Fact(MATRIX if is_plain else REAL)
    name = path[-1].lower() if isinstance(path[-1], str) else ""
    return scalar(SCALAR, 0, whole=True) if name in ("numlayers", "numweightelements") else UNKNOWN
