"""MATLAB's operators, for values of any class, under the names that MATLAB gives them.

A port uses them where NumPy's own operator could differ: the sum of two masks, the root of a
negative number, integer classes, text, and a product whose sides may or may not be scalars. A
single double or logical comes back as NumPy's scalar, so that it divides by zero as in MATLAB.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.errors import warn
from nnclone.functions.solving import basic_solution
from nnclone.matlab.language.joining import as_strings
from nnclone.matlab.language.reading import elements
from nnclone.matlab.values import (
    REAL_TYPES,
    AnyArray,
    class_of,
    like,
    shape_of,
    size_text,
    to_class,
    to_numbers,
    to_value,
)

Operation = Callable[[Any, Any], Any]
_DOUBLE = np.dtype(float)
_ONE = np.float64(1)  # a product with this is the quickest way to NumPy's scalar


def _result(array: AnyArray) -> Any:
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real.copy()
    if array.dtype.char not in "dD?":
        return to_value(array)
    return array.flat[0] if array.size == 1 else array


def _aligned(a: AnyArray, b: AnyArray) -> tuple[AnyArray, AnyArray]:
    """Pad both shapes at the end: MATLAB matches the first axes, and NumPy the last."""
    if a.shape == b.shape:
        return a, b
    a = a.reshape(a.shape + (1,) * (b.ndim - a.ndim))
    b = b.reshape(b.shape + (1,) * (a.ndim - b.ndim))
    if any(len({a.shape[axis], b.shape[axis]} - {1}) > 1 for axis in range(a.ndim)):
        raise ValueError(f"The sizes {size_text(a)} and {size_text(b)} do not fit each other.")
    return a, b


def _computed(operation: Operation, a: AnyArray, b: AnyArray) -> Any:
    """Compute in doubles, then convert to the integer class or to single if a side has it."""
    narrow = {x.dtype for x in (a, b) if x.dtype.char not in "dD"}
    if not narrow:
        return _result(operation(a, b))
    integers = [dtype for dtype in narrow if dtype.kind in "iu"]
    if len(integers) > 1:
        raise TypeError("Integers can be combined only with integers of their class, or doubles.")
    exact = operation(*(x.astype(np.result_type(x, np.float64)) for x in (a, b)))
    return _result(to_class(exact, integers[0] if integers else "F" if exact.dtype == "D" else "f"))


def _are_plain(a: Any, b: Any) -> bool:
    """Tell whether NumPy alone is right: a matrix of doubles meets a number, or one of its size."""
    matrix, other = (a, b) if type(a) is np.ndarray else (b, a)
    if type(matrix) is not np.ndarray or matrix.dtype is not _DOUBLE or matrix.ndim != 2:
        return False
    if type(other) is np.ndarray:
        return other.dtype is _DOUBLE and other.shape == matrix.shape and matrix.size > 1
    return type(other) in REAL_TYPES and matrix.size > 1


@np.errstate(all="ignore")
def _elementwise(operation: Operation, a: Any, b: Any) -> Any:
    if type(a) in REAL_TYPES and type(b) in REAL_TYPES:
        return operation(np.float64(a), np.float64(b))
    if isinstance(operation, np.ufunc) and _are_plain(a, b):
        return operation(a, b)
    return _computed(operation, *_aligned(to_numbers(a), to_numbers(b)))


def plus(a: Any, b: Any) -> Any:
    """Return ``a + b``. Masks and characters count as numbers, and strings are joined."""
    if type(a) in REAL_TYPES and type(b) in REAL_TYPES:
        return _ONE * a + b
    if type(a) is type(b) is np.ndarray and a.dtype is b.dtype is _DOUBLE:
        return _elementwise(np.add, a, b)
    if "string" in (class_of(a), class_of(b)):
        return to_value(np.add(*_aligned(as_strings(a), as_strings(b))))
    return _elementwise(np.add, a, b)


def minus(a: Any, b: Any) -> Any:
    """Return ``a - b``."""
    if type(a) in REAL_TYPES and type(b) in REAL_TYPES:
        return _ONE * a - b
    return _elementwise(np.subtract, a, b)


def times(a: Any, b: Any) -> Any:
    """Return ``a .* b``."""
    if type(a) in REAL_TYPES and type(b) in REAL_TYPES:
        return _ONE * a * b
    return _elementwise(np.multiply, a, b)


def rdivide(a: Any, b: Any) -> Any:
    """Return ``a ./ b``."""
    if type(a) in REAL_TYPES and type(b) in REAL_TYPES and b:
        return _ONE * a / b
    return _elementwise(np.divide, a, b)


def ldivide(a: Any, b: Any) -> Any:
    r"""Return ``a .\ b``."""
    return rdivide(b, a)


def uminus(a: Any) -> Any:
    """Return ``-a``."""
    return times(a, -1)


def power(a: Any, b: Any) -> Any:
    """Return ``a .^ b``. A negative number to a fractional power is complex."""
    if type(a) in REAL_TYPES and type(b) is int and 0 <= b <= 4 and abs(a) < 1e70:
        return (_ONE * a) ** b
    if type(b) is int and _are_plain(a, b):  # a whole power is never complex
        return _elementwise(np.power, a, b)
    return _elementwise(_power, a, b)


def _power(base: Any, exponent: Any) -> Any:
    plain = np.power(base, exponent)
    if plain.dtype.kind == "c" or (exponent.size == 1 and exponent.item() % 1 == 0):
        return plain
    is_complex = (base < 0) & (exponent % 1 > 0)
    if not is_complex.any():
        return plain
    return np.where(is_complex, np.power(base + 0j, exponent), plain)[()]


def _is_scalar(value: Any) -> bool:
    return type(value) in REAL_TYPES or shape_of(value) == (1, 1)


def _matrices(symbol: str, a: Any, b: Any, axes: tuple[int, int]) -> tuple[AnyArray, AnyArray]:
    """Return two matrices whose lengths along the given axes agree."""
    left, right = to_numbers(a), to_numbers(b)
    if {left.dtype.kind, right.dtype.kind} & {"i", "u"}:
        raise TypeError(f"With integers, one side of {symbol} must be a scalar. Use double(x).")
    if max(left.ndim, right.ndim) > 2 or left.shape[axes[0]] != right.shape[axes[1]]:
        raise ValueError(
            f"The sizes {size_text(a)} and {size_text(b)} do not fit the matrix operator "
            f"{symbol}. To work element by element, use .{symbol} instead."
        )
    return left, right


def mtimes(a: Any, b: Any) -> Any:
    """Return ``a * b``: the matrix product, unless one side is a scalar."""
    if type(a) in REAL_TYPES or _is_scalar(b) or _is_scalar(a):
        return times(a, b)
    are_doubles = type(a) is type(b) is np.ndarray and a.dtype is b.dtype is _DOUBLE
    if are_doubles and a.ndim == b.ndim == 2 and a.shape[1] == len(b):
        return _result(a @ b)
    return _computed(np.matmul, *_matrices("*", a, b, (1, 0)))


def mldivide(a: Any, b: Any) -> Any:
    r"""Return ``a \ b``, the solution of ``a * x = b``."""
    if _is_scalar(a):
        return rdivide(b, a)
    return _computed(_solve, *_matrices("\\", a, b, (0, 0)))


def mrdivide(a: Any, b: Any) -> Any:
    """Return ``a / b``: the solution of ``x * b = a``, unless `b` is a scalar."""
    if _is_scalar(b):
        return rdivide(a, b)
    return _computed(lambda a, b: _solve(b.T, a.T).T, *_matrices("/", a, b, (1, 1)))


def _solve(a: AnyArray, b: AnyArray) -> AnyArray:
    """Solve by LU if `a` is square, and otherwise by pivoted QR with zeros for spare unknowns."""
    from scipy import linalg

    solution = np.zeros((a.shape[1], b.shape[1]), np.result_type(a, b))
    if not (a.size and b.size):
        return solution
    if len(a) == a.shape[1]:
        factor, solve = linalg.get_lapack_funcs(("getrf", "getrs"), (a, b))
        triangles, pivots, zero_pivot = factor(a)
        if zero_pivot:
            warn("The matrix is singular to working precision.")
        return np.asarray(solve(triangles, pivots, b)[0])
    if not np.isfinite(a).all():
        return solution + np.nan
    solved = basic_solution(a, b)
    if solved.is_rank_deficient:
        warn(solved.warning())
    return solved.x


def mpower(a: Any, b: Any) -> Any:
    """Return ``a ^ b``, for two scalars or for a square matrix and a whole number."""
    if _is_scalar(a) and _is_scalar(b):
        return power(a, b)
    matrix, exponent = _matrices("^", a, a, (0, 1))[0], to_numbers(b)
    if exponent.size != 1 or exponent.item() % 1:
        raise NotImplementedError("A matrix power needs a whole exponent. Did you mean .^ here?")
    return _computed(lambda m, n: np.linalg.matrix_power(m, int(n.item())).copy(), matrix, exponent)


def _compared(operation: Operation, a: Any, b: Any, by_order: bool = True) -> Any:
    if (type(a) in REAL_TYPES and type(b) in REAL_TYPES) or _are_plain(a, b):
        return operation(a, b)
    classes = {class_of(a), class_of(b)}
    if "categorical" in classes and not by_order:
        sides = (np.array([[x]], object) if isinstance(x, str) else elements(x) for x in (a, b))
        return _result(operation(*_aligned(*sides)))
    if "string" in classes:
        return _result(operation(*_aligned(as_strings(a), as_strings(b))))
    left, right = _aligned(to_numbers(a), to_numbers(b))
    return _result(operation(left.real, right.real) if by_order else operation(left, right))


def eq(a: Any, b: Any) -> Any:
    """Return ``a == b``, element by element."""
    return _compared(operator.eq, a, b, by_order=False)


def ne(a: Any, b: Any) -> Any:
    """Return ``a ~= b``, element by element."""
    return _compared(operator.ne, a, b, by_order=False)


def lt(a: Any, b: Any) -> Any:
    """Return ``a < b``. Of complex numbers only the real parts count."""
    return _compared(operator.lt, a, b)


def le(a: Any, b: Any) -> Any:
    """Return ``a <= b``."""
    return _compared(operator.le, a, b)


def gt(a: Any, b: Any) -> Any:
    """Return ``a > b``."""
    return _compared(operator.gt, a, b)


def ge(a: Any, b: Any) -> Any:
    """Return ``a >= b``."""
    return _compared(operator.ge, a, b)


def as_mask(value: Any) -> AnyArray:
    if type(value) is np.ndarray and value.dtype.char == "?":
        return value.copy()
    numbers = to_numbers(value)
    if np.isnan(numbers).any():
        raise ValueError(
            "NaN cannot be used as a logical value, because it is neither true nor false."
        )
    return np.asarray(numbers != 0)


def and_(a: Any, b: Any) -> Any:
    """Return ``a & b``."""
    return _result(np.logical_and(*_aligned(as_mask(a), as_mask(b))))


def or_(a: Any, b: Any) -> Any:
    """Return ``a | b``."""
    return _result(np.logical_or(*_aligned(as_mask(a), as_mask(b))))


def not_(a: Any) -> Any:
    """Return ``~a``."""
    return _result(~as_mask(a))


def transpose(a: Any) -> Any:
    """Return ``a.'`` as a new value."""
    array = elements(a)
    if array.ndim > 2 or class_of(a) == "table":
        raise ValueError(f"A {size_text(a)} {class_of(a)} cannot be transposed.")
    if array.dtype.char in "d?":
        return array.T.copy() if isinstance(a, np.ndarray) else _result(array.T)
    return like(a, array.T.copy())


def ctranspose(a: Any) -> Any:
    """Return ``a'``, which also conjugates complex numbers."""
    turned = transpose(a)
    is_numeric = isinstance(turned, np.ndarray | np.generic | complex)
    return np.conj(turned) if is_numeric and np.iscomplexobj(turned) else turned
