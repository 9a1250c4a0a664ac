"""Ranges, and the step from MATLAB's subscripts to NumPy's positions."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.matlab.values import (
    REAL_TYPES,
    AnyArray,
    class_of,
    shape_of,
    to_array,
    to_class,
    to_numbers,
    to_value,
)

Positions = NDArray[np.intp]
ALL = slice(None)  # MATLAB's lone colon


def span(*limits: Any) -> Any:
    """Return MATLAB's ``first:last`` or ``first:step:last`` as a row.

    Examples
    --------
    >>> span(1, 2, 6)
    array([[1., 3., 5.]])
    """
    if all(type(limit) in REAL_TYPES for limit in limits):
        return _row(*map(float, limits))
    arrays = [to_numbers(limit) for limit in limits]
    if not all(array.size for array in arrays):
        return np.zeros((1, 0))
    row = _row(*(float(array.flat[0].real) for array in arrays))
    if class_of(limits[0]) == class_of(limits[-1]) == "char":
        return to_value(to_class(row, "U1"))
    narrow = [array.dtype for array in arrays if array.dtype.char not in "dD"]
    return to_class(row, narrow[0]) if narrow else row


def _row(*limits: float) -> AnyArray:
    """Build a range from both ends, as MATLAB does, so that rounding does not add up."""
    first, step, last = limits if len(limits) == 3 else (limits[0], 1.0, limits[1])
    if math.isnan(first) or math.isnan(step) or math.isnan(last):
        return np.array([[np.nan]])
    if step == 0 or (first > last if step > 0 else first < last):
        return np.zeros((1, 0))
    if math.isinf(first) or math.isinf(last):
        raise ValueError("A range cannot have infinitely many elements.")
    if first.is_integer() and step.is_integer():
        count = math.floor((last - first) / step)
        return (first + step * np.arange(count + 1.0))[None]
    if math.isinf(step):
        return np.array([[first]])
    direction = math.copysign(1, step)
    tolerance = 2 * math.ulp(1.0) * max(abs(first), abs(last))
    count = math.floor((last - first) / step + 0.5)
    if direction * (first + count * step - last) > tolerance:
        count -= 1
    if direction * (first + count * step - last) <= -tolerance:
        last = first + count * step
    distances = step * np.arange(count // 2 + 1.0)
    row = np.empty(count + 1)
    row[: len(distances)] = first + distances
    row[::-1][: len(distances)] = last - distances
    if count % 2 == 0:
        row[count // 2] = (first + last) / 2
    return row[None]


def steps(*limits: Any) -> Iterable[Any]:
    """Return the values of ``for k = first:step:last``. Whole steps give Python's ints.

    Examples
    --------
    >>> list(steps(1, 2.5))
    [1, 2]
    """
    if any(class_of(limit) not in ("double", "logical") for limit in limits):
        raise NotImplementedError("The limits of a for loop must be doubles: use double(...).")
    numbers = [float(n.real) for limit in limits for n in to_numbers(limit).flat[:1]]
    if len(numbers) < len(limits):
        return ()
    first, step, last = numbers if len(numbers) == 3 else (numbers[0], 1.0, numbers[1])
    if not (step and first.is_integer() and step.is_integer()):
        return _row(first, step, last)[0]  # type: ignore[no-any-return]
    last = min(max(last, -(2.0**53)), 2.0**53)  # `for k = 1:inf` ends with a break
    stop = math.floor(last) + 1 if step > 0 else math.ceil(last) - 1
    return range(int(first), stop, int(step))


def is_colon(subscript: Any) -> bool:
    return type(subscript) is slice or (type(subscript) is str and subscript == ":")


def line_place(x: AnyArray, subscripts: tuple[Any, ...]) -> tuple[slice, slice] | None:
    """Return NumPy's index, if the subscripts name one whole row or column inside a matrix."""
    if len(subscripts) != 2 or x.ndim != 2:
        return None
    i, j = subscripts
    if type(j) is slice and type(i) in REAL_TYPES and 1 <= i <= len(x) and i % 1 == 0:
        return slice(int(i) - 1, int(i)), ALL
    if type(i) is slice and type(j) in REAL_TYPES and 1 <= j <= x.shape[1] and j % 1 == 0:
        return ALL, slice(int(j) - 1, int(j))
    return None


def is_row_mask(x: AnyArray, subscripts: tuple[Any, ...]) -> bool:
    """Tell whether `x` is a row, and the one subscript is a logical row of the same length."""
    if len(subscripts) != 1 or type(mask := subscripts[0]) is not np.ndarray:
        return False
    return bool(mask.dtype.char == "?" and mask.shape == x.shape == (1, x.size) and x.size > 1)


def positions(subscript: Any, extent: int) -> Positions:
    """Return a subscript's positions from 0, in the shape that they give the result.

    `extent` is what a colon stands for. The positions may lie beyond it.
    """
    if is_colon(subscript):
        return np.arange(extent)[:, None]
    if type(subscript) in REAL_TYPES and 1 <= subscript < 2**53 and subscript % 1 == 0:
        return np.array([[int(subscript) - 1]], np.intp)
    array = to_array(subscript)
    if array.dtype == bool:
        found = np.flatnonzero(array.T)
        if array.shape in ((0, 0), (1, 1)):
            return found.reshape(found.size, found.size)
        return found[None] if array.shape == (1, array.size) else found[:, None]
    numbers = array if array.dtype == np.float64 else to_numbers(array)
    with np.errstate(invalid="ignore"):
        whole: Positions = numbers.real.astype(np.intp)
    if whole.size and (whole.min() < 1 or np.count_nonzero(whole != numbers)):
        wrong = numbers[(whole < 1) | (whole != numbers)][0]
        raise IndexError(f"An index must be a whole number from 1, or logical, but got {wrong:g}.")
    whole -= 1
    return whole


def reach(chosen: Positions) -> int:
    """Return the length that an axis needs to hold these positions."""
    return int(chosen.max()) + 1 if chosen.size else 0


def check_inside(chosen: Positions, extent: int, value: Any) -> None:
    if reach(chosen) > extent:
        size = "x".join(map(str, shape_of(value)))
        raise IndexError(f"The index {reach(chosen)} is beyond {extent}, in a {size} array.")


def folded(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """Return the shape that `count` subscripts see: the last one runs over all that is left."""
    padded = shape + (1,) * (count - len(shape))
    return (*padded[: count - 1], math.prod(padded[count - 1 :]))


def end(value: Any, position: int = 1, count: int = 1) -> int:
    """Return MATLAB's ``end`` in subscript number `position`, out of `count` subscripts.

    Examples
    --------
    >>> end(np.zeros((2, 3))), end(np.zeros((2, 3)), 2, 2)
    (6, 3)
    """
    return folded((0, 0) if value is None else shape_of(value), count)[position - 1]


class Parens(tuple[Any, ...]):
    """The step ``(i, j)`` in a path for `assign`."""

    def __new__(cls, *subscripts: Any) -> "Parens":
        return super().__new__(cls, subscripts)


class Braces(list[Any]):
    """The step ``{i, j}`` in a path for `assign` or `field`."""

    def __init__(self, *subscripts: Any) -> None:
        super().__init__(subscripts)
