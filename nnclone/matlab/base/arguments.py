"""Reading MATLAB's arguments: sizes, dimensions, flags and name-value pairs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nnclone.errors import suggestion
from nnclone.matlab.values import (
    REAL_TYPES,
    AnyArray,
    class_of,
    like,
    shape_of,
    size_text,
    to_array,
    to_numbers,
    to_text,
    to_value,
    trimmed,
)

# MATLAB gives Inf and NaN without a word. Use this as a decorator.
silently = np.errstate(all="ignore")


def unsupported(what: str) -> NotImplementedError:
    """Return the error for something that MATLAB can do and nnclone cannot."""
    return NotImplementedError(f"{what} is not supported.")


def described(value: Any) -> str:
    """Return a value's size and class for a message."""
    return f"a {size_text(value)} {class_of(value)}"


def is_empty(value: Any) -> bool:
    """Tell whether an optional argument is left out or is ``[]``."""
    return value is None or 0 in shape_of(value)


def is_vector(array: AnyArray) -> bool:
    return array.ndim == 2 and 1 in array.shape


def is_double_vector(x: Any) -> bool:
    """Tell whether `x` is the usual argument in a loop, for which functions have a short way."""
    return type(x) is np.ndarray and x.ndim == 2 and 1 in x.shape and x.dtype.char == "d"


def is_double_matrix(x: Any) -> bool:
    """Tell whether `x` has doubles in two rows or more, and in two columns or more."""
    return type(x) is np.ndarray and x.ndim == 2 and x.dtype.char == "d" and min(x.shape) > 1


def is_plain_size(sizes: Sequence[Any]) -> bool:
    """Tell whether sizes are two counts, which need no reading."""
    return len(sizes) == 2 and type(sizes[0]) is type(sizes[1]) is int and sizes[0] >= 0 <= sizes[1]


def flat(array: AnyArray) -> AnyArray:
    """Return the elements in MATLAB's order, as a 1-D array."""
    return array.ravel(order="F")


def mapped(function: Callable[[Any], Any], array: AnyArray, dtype: Any = object) -> AnyArray:
    """Return a function's result for each element."""
    return np.asarray(np.frompyfunc(function, 1, 1)(array), dtype)


def to_reals(value: Any) -> AnyArray:
    """Return real numbers of any class, for work that has no meaning here for complex ones."""
    array = to_numbers(value)
    if array.dtype.kind == "c":
        raise unsupported("A complex number in this function")
    return array


def to_floats(value: Any) -> AnyArray:
    """Return numbers as doubles or singles, since arithmetic on integer types would wrap round."""
    array = to_numbers(value)
    return array.astype(np.float64) if array.dtype.kind in "iu" else array


def to_matrix(value: Any, function: str) -> AnyArray:
    """Return a 2-D array of doubles or singles."""
    array = to_floats(value)
    if array.ndim != 2:
        raise ValueError(f"{function} needs a matrix, but got {described(value)}.")
    return array


def to_scalar(value: Any, what: str) -> float:
    """Return one real number. `what` names it in the error."""
    if type(value) in REAL_TYPES:
        return float(value)
    if shape_of(value) != (1, 1) or isinstance(value, str):
        raise TypeError(f"{what} must be one number, but is {described(value)}.")
    return float(to_reals(value).item())


def to_whole(value: Any, what: str, least: int | None = None) -> int:
    """Return one whole number."""
    if type(value) is not int:
        number = to_scalar(value, what)
        if not number.is_integer():
            raise ValueError(f"{what} must be a whole number, but is {number:g}.")
        value = int(number)
    if least is not None and value < least:
        raise ValueError(f"{what} must be at least {least}, but is {value}.")
    return int(value)


def to_wholes(value: Any, what: str, least: int | None = None) -> list[int]:
    """Return all elements as whole numbers."""
    return [to_whole(number, what, least) for number in flat(to_reals(value)).tolist()]


def to_positions(value: Any, count: float, what: str) -> AnyArray:
    """Return positions that count from 1 to `count` as indexes from 0, in the same shape."""
    numbers = to_reals(value)
    if not np.all((numbers >= 1) & (numbers <= min(count, 2**53)) & (numbers == np.floor(numbers))):
        limit = "" if count == np.inf else f" to {count}"
        raise ValueError(f"{what} must be whole numbers from 1{limit}.")
    return numbers.astype(np.intp) - 1


def to_shape(sizes: Sequence[Any]) -> tuple[int, ...]:
    """Return the shape that the arguments of ``zeros`` mean: one number is a square."""
    if is_plain_size(sizes):
        return tuple(sizes)
    if len(sizes) == 1 and type(sizes[0]) not in REAL_TYPES:
        if 1 not in shape_of(sizes[0]):
            raise ValueError(f"A size must be a number or a row, but is {described(sizes[0])}.")
        sizes = to_wholes(sizes[0], "A size")
    shape = [max(to_whole(size, "A size"), 0) for size in sizes] or [1]
    return trimmed(tuple(shape * 2 if len(shape) == 1 else shape))


def along(array: AnyArray, dim: Any = None) -> tuple[AnyArray, int]:
    """Return an array that has dimension `dim`, and its axis. The default is the first not 1."""
    if dim is None:
        return array, next((axis for axis, size in enumerate(array.shape) if size != 1), 0)
    count = to_whole(dim, "The dimension", least=1)
    return padded(array, count), count - 1


def padded(array: AnyArray, dimensions: int) -> AnyArray:
    """Return an array with at least so many dimensions. MATLAB adds them at the end."""
    missing = dimensions - array.ndim
    return array.reshape(array.shape + (1,) * missing) if missing > 0 else array


def expanded(*arrays: AnyArray) -> tuple[AnyArray, ...]:
    """Return arrays in one common size, by MATLAB's implicit expansion."""
    dimensions = max(array.ndim for array in arrays)
    try:
        return np.broadcast_arrays(*(padded(array, dimensions) for array in arrays))
    except ValueError:
        sizes = " and ".join(size_text(array) for array in arrays)
        raise ValueError(f"Arrays of the sizes {sizes} do not fit together.") from None


def common_type(*arrays: AnyArray) -> np.dtype[Any]:
    """Return the class of a result: an integer class wins over single, and single over double."""
    integers = {array.dtype for array in arrays if array.dtype.kind in "iu"}
    if len(integers) > 1:
        raise TypeError("Integers can be combined only with doubles or integers of their class.")
    singles = [array.dtype for array in arrays if array.dtype == np.float32]
    return next(iter(integers or singles), np.dtype(np.float64))


def split_flags(function: str, arguments: Sequence[Any], *known: str) -> tuple[list[Any], set[str]]:
    """Return the arguments that are not text, and the words among them in lower case."""
    flags = {argument.lower() for argument in arguments if isinstance(argument, str)}
    for flag in sorted(flags.difference(known)):
        raise unsupported(f"The option {flag!r} of {function}")
    return [argument for argument in arguments if not isinstance(argument, str)], flags


def at_most(count: int, function: str, arguments: list[Any]) -> list[Any]:
    """Return exactly `count` optional arguments. None stands for a missing one and for ``[]``."""
    if len(arguments) > count:
        raise TypeError(f"{function} got too many arguments.")
    given = [None if is_empty(argument) else argument for argument in arguments]
    return given + [None] * (count - len(given))


def named_options(function: str, pairs: Sequence[Any], **defaults: Any) -> dict[str, Any]:
    """Return name-value pairs over their defaults. A name may be cut short, in any letter case."""
    if len(pairs) % 2:
        raise TypeError(f"The options of {function} must come in pairs of a name and a value.")
    for given, value in zip(pairs[::2], pairs[1::2], strict=True):
        start = to_text(given, f"The name of an option of {function}").lower()
        names = [name for name in defaults if name.lower().startswith(start)]
        if len(names) != 1:
            hint = suggestion(start, defaults)
            raise NotImplementedError(f"{function} has no option {str(given)!r} here. {hint}")
        defaults[names[0]] = value
    return defaults


def choice(function: str, value: Any, *known: str) -> str:
    """Return the one of the `known` words that `value` is, in any letter case."""
    word = to_text(value, f"An option of {function}").lower()
    if word not in known:
        raise NotImplementedError(
            f"{function} has no option {word!r} here. Choose from: {', '.join(known)}."
        )
    return word


def results(nargout: int, *values: Any) -> Any:
    """Return the first `nargout` values in their usual form: one bare, several as a tuple."""
    if nargout > len(values):
        raise ValueError(f"This call gives at most {len(values)} outputs, not {nargout}.")
    return to_value(values[0]) if nargout <= 1 else tuple(map(to_value, values[:nargout]))


def detached(model: Any, array: AnyArray) -> Any:
    """Return rearranged elements of `model` as a value that shares no array with it."""
    return like(model, array.copy(order="K"))


def arranged(model: Any, array: AnyArray) -> Any:
    """Return what `like` does, but leave one number as a 1x1 array, which brackets can index."""
    return (
        array.reshape(trimmed(array.shape)) if array.dtype.kind in "fiucb" else like(model, array)
    )


def copied(value: Any) -> Any:
    return detached(value, to_array(value))
