"""Asking for a value's class, changing it, and comparing whole values."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import choice, flat, to_reals
from nnclone.matlab.base.scanning import str2double
from nnclone.matlab.values import (
    INTEGER_CLASSES,
    REAL_TYPES,
    class_of,
    shape_of,
    to_array,
    to_class,
    to_numbers,
    to_text,
    to_value,
)
from nnclone.structs import Struct

__all__ = [
    "cast", "class_", "double", "int8", "int16", "int32", "isa", "iscategorical", "iscell",
    "iscellstr", "ischar", "isequal", "isequaln", "isfloat", "isinteger", "islogical", "isnumeric",
    "isreal", "issparse", "isstring", "isstruct", "istable", "logical", "single", "uint8", "uint16",
    "uint32", "uint64",
]  # fmt: skip

_FLOATS = ("double", "single")
_GROUPS = {"float": _FLOATS, "integer": INTEGER_CLASSES, "numeric": _FLOATS + INTEGER_CLASSES}


def class_(x: Any) -> str:
    """Return the name of the class: MATLAB's ``class``."""
    return class_of(x)


def isa(x: Any, name: Any) -> bool:
    """Tell whether `x` has a class, or is 'numeric', 'float' or 'integer'."""
    wanted = to_text(name, "The class")
    return class_of(x) in _GROUPS.get(wanted, (wanted,))


def _test(name: str, wanted: str) -> Callable[[Any], bool]:
    def function(x: Any) -> bool:
        return isa(x, wanted)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"Tell whether the class of `x` is {wanted}."
    return function


iscategorical = _test("iscategorical", "categorical")
iscell = _test("iscell", "cell")
ischar = _test("ischar", "char")
isfloat = _test("isfloat", "float")
isinteger = _test("isinteger", "integer")
islogical = _test("islogical", "logical")
isnumeric = _test("isnumeric", "numeric")
issparse = _test("issparse", "sparse")
isstring = _test("isstring", "string")
isstruct = _test("isstruct", "struct")
istable = _test("istable", "table")


def iscellstr(x: Any) -> bool:
    """Tell whether `x` is a cell that holds only char arrays."""
    return iscell(x) and all(map(ischar, to_array(x).flat))


def isreal(x: Any) -> bool:
    """Tell whether `x` holds numbers without an imaginary part."""
    return to_array(x).dtype.kind in "fiubU"


def category_names(x: Any) -> list[str]:
    """Return a categorical's categories. Parts that were joined each bring their own."""
    groups = dict.fromkeys(element.categories for element in flat(to_array(x)))
    return list(dict.fromkeys(name for group in groups for name in group))


def double(x: Any) -> Any:
    """Return numbers as doubles. Strings are read, and categories give their positions."""
    if type(x) in REAL_TYPES:
        return x
    if isstring(x):
        return str2double(x)
    if iscategorical(x):
        array = to_array(x)
        positions = {name: k + 1.0 for k, name in enumerate(category_names(x))}
        codes = [positions.get(element.name, np.nan) for element in array.flat]
        return to_value(np.reshape(codes, array.shape))
    array = to_numbers(x)
    return to_value(array.astype(np.complex128 if array.dtype.kind == "c" else np.float64))


def logical(x: Any) -> Any:
    """Return True for each element that is not zero."""
    array = to_reals(x)
    if np.isnan(array).any():
        raise ValueError("NaN cannot be converted to a logical.")
    return to_value(array != 0)


def _conversion(name: str) -> Callable[[Any], Any]:
    def function(x: Any) -> Any:
        return to_value(to_class(to_reals(double(x)), name))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"Return `x` in the class {name}: the nearest number that it holds."
    return function


single = _conversion("single")
int8, int16, int32, uint8, uint16, uint32, uint64 = map(_conversion, INTEGER_CLASSES)


def cast(x: Any, name: Any, model: Any = None) -> Any:
    """Return `x` in the class with this name, or with ``'like', model`` in that one's class."""
    if model is not None and choice("cast", name, "like"):
        name = class_of(model)
    wanted = choice("cast", name, "logical", "char", *_GROUPS["numeric"])
    if wanted == "logical":
        return logical(x)
    return to_value(to_class(to_reals(x).copy(), "U1" if wanted == "char" else wanted))


def _are_equal(a: Any, b: Any, equal_nan: bool) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        return a == b
    if isinstance(a, Struct) and isinstance(b, Struct):
        return set(a) == set(b) and all(_are_equal(a[name], b[name], equal_nan) for name in a)
    for one, other in ((a, b), (b, a)):
        if isinstance(other, str) and iscategorical(one):  # a category equals its name
            return shape_of(one) == (1, 1) and to_array(one).item().name == other
    if shape_of(a) != shape_of(b):
        return False
    first, second = to_array(a), to_array(b)
    kinds = {first.dtype.kind, second.dtype.kind}
    if not kinds & set("OT"):
        return np.array_equal(to_numbers(first), to_numbers(second), equal_nan)
    if class_of(a) != class_of(b):
        return False
    if class_of(a) in ("cell", "struct"):
        pairs = zip(flat(first), flat(second), strict=True)
        return all(_are_equal(x, y, equal_nan) for x, y in pairs)
    if class_of(a) in ("string", "categorical") or a is b:
        return bool(np.all(first == second))
    raise NotImplementedError(f"Comparing two values of class {class_of(a)} is not supported.")


def isequal(first: Any, second: Any, *others: Any) -> bool:
    """Tell whether values have the same size and elements, whatever their numeric classes are."""
    return all(_are_equal(first, other, equal_nan=False) for other in (second, *others))


def isequaln(first: Any, second: Any, *others: Any) -> bool:
    """Tell whether values are equal as in `isequal`, with NaN equal to NaN."""
    return all(_are_equal(first, other, equal_nan=True) for other in (second, *others))
