"""What ``if``, ``for``, ``switch`` and function calls need."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from nnclone.matlab.language.copying import copy
from nnclone.matlab.language.operators import as_mask
from nnclone.matlab.language.reading import at, base, elements, toolbox
from nnclone.matlab.language.subscripts import ALL
from nnclone.matlab.values import class_of, like, shape_of, size_text, to_array, to_text, to_value
from nnclone.network.network import Network


def is_true(value: Any) -> bool:
    """Return what ``if value`` decides: it is not empty, and none of its elements is zero.

    Examples
    --------
    >>> is_true(np.array([[1.0, 0.0]])), is_true(np.zeros((0, 0))), is_true(2)
    (False, False, True)
    """
    if type(value) is np.bool_ or type(value) is bool:
        return bool(value)
    mask = as_mask(value)
    return bool(mask.size and mask.all())


def one_truth(value: Any) -> bool:
    """Return one side of ``&&`` or ``||``, which must be a single element."""
    if shape_of(value) != (1, 1):
        raise ValueError(f"&& and || need single values, but got a {size_text(value)} array.")
    return is_true(value)


def either(first: Any, second: Callable[[], Any]) -> bool:
    """Return the condition of ``if a | b``, where a true scalar `a` leaves `b` uncomputed."""
    if shape_of(first) == (1, 1):
        return is_true(first) or is_true(second())
    return is_true(as_mask(first) | as_mask(second()))


def columns(value: Any) -> Iterable[Any]:
    """Return the values of ``for column = value``. Later writes to `value` do not change them.

    Examples
    --------
    >>> [column.shape for column in columns(np.zeros((3, 2)))]
    [(3, 1), (3, 1)]
    """
    array = elements(copy(value))
    if array.ndim > 2:
        array = array.reshape(len(array), -1, order="F")
    if array.dtype.char not in "d?":
        return [like(value, array[:, [k]]) for k in range(array.shape[1])]
    if len(array) == 1:
        return list(array[0])
    return [at(array, ALL, k + 1) for k in range(array.shape[1])]


def is_case(value: Any, case: Any) -> bool:
    """Say whether ``switch value`` takes ``case case``.

    Examples
    --------
    >>> is_case('b', Cell(['a', 'b'])), is_case(2, 3)
    (True, False)
    """
    value, case = to_value(value), to_value(case)
    if class_of(case) == "cell":
        return any(is_case(value, entry) for entry in to_array(case).flat)
    if isinstance(value, str):
        return isinstance(case, str) and value == case
    if shape_of(value) != (1, 1) or class_of(value) == "cell":
        raise ValueError(
            f"switch needs a scalar or text, not a {size_text(value)} {class_of(value)}."
        )
    return shape_of(case) == (1, 1) and bool(value == case)


def caught(error: Exception) -> Any:
    """Return the value that ``catch err`` gives to `err`."""
    return base().messages.caught(error)


def count_given(*arguments: Any) -> int:
    """Return MATLAB's ``nargin``: an argument that was left out is None."""
    return sum(argument is not None for argument in arguments)


def outputs(nargout: int, *values: Any) -> Any:
    """Return a function's first `nargout` outputs: one bare, several as a tuple.

    Examples
    --------
    >>> outputs(1, 'a', 'b'), outputs(2, 'a', 'b')
    ('a', ('a', 'b'))
    """
    if nargout > len(values) or any(value is None for value in values[:nargout]):
        raise ValueError(f"The function did not set all of the {nargout} outputs that are taken.")
    return values[:nargout] if nargout > 1 else values[0] if values else None


def deal(*values: Any, nargout: int = 1) -> Any:
    """Return a copy of each value, or `nargout` copies of a single one."""
    if len(values) not in (1, nargout):
        raise ValueError(f"deal got {len(values)} values for {nargout} outputs.")
    return outputs(nargout, *map(copy, values * nargout if len(values) == 1 else values))


def str2func(name: Any) -> Any:
    """Return the function of this name: one of MATLAB's, or one that the script can call."""
    from nnclone import matlab

    text = to_text(name, "A function's name").removeprefix("@")
    if text not in matlab.__all__ or text in vars(matlab.language)["HELPERS"]:
        raise NotImplementedError(
            f"The function {text!r} cannot be found from text while the script runs. "
            "Write it as a handle, with @."
        )
    return getattr(matlab, text)


def func2str(function: Any) -> str:
    """Return the name of a function."""
    if not function.__name__.isidentifier():
        raise NotImplementedError("func2str cannot give the text of an anonymous function.")
    return str(function.__name__)


def feval(function: Any, *arguments: Any, nargout: int = 1) -> Any:
    """Call a function handle, a function by its name, or a network.

    Examples
    --------
    >>> feval(lambda x: x + 1, 2)
    3
    """
    if isinstance(function, Network):
        function, arguments = toolbox().sim, (function, *arguments)
    elif not callable(function):
        function = str2func(function)
    return function(*arguments, nargout=nargout) if nargout > 1 else function(*arguments)
