"""Users' data as float64 arrays with samples in columns, or an error that says what is wrong."""

import math
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from nnclone.errors import counted

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
# What users may pass as numbers: arrays, nested lists, scalars and pandas objects.
Data = Any


def shape_text(shape: tuple[int, ...]) -> str:
    """Write a shape as MATLAB users read it."""
    if len(shape) > 1:
        return "x".join(map(str, shape))
    return f"1-D with {counted(math.prod(shape), 'value')}"


def as_array(data: Data, name: str) -> Array:
    """Return real numbers as a float64 array of the same rank, without a copy if possible."""
    if type(data) is np.ndarray and data.dtype == np.float64:
        return data
    if isinstance(data, set | frozenset):
        raise TypeError(f"{name} is a Python set, which has no order. Write it as a list: [...].")
    if hasattr(type(data), "filled"):  # a masked array; naming its class would import numpy.ma
        data = data.astype(float).filled(np.nan)
    elif hasattr(type(data), "toarray"):
        data = data.toarray()
    try:
        array = np.asarray(data)
    except ValueError:
        cause = "its rows differ in length"
        if isinstance(data, tuple) and isinstance(data[0], np.ndarray):
            cause = "it is a tuple of results: unpack them, as in [y, ps] = ..., or pass nargout=1"
        raise ValueError(f"{name} must be a matrix, but {cause}.") from None
    if array.dtype.kind == "c":
        raise TypeError(
            f"{name} must be real, got complex numbers. Pass its real and imaginary parts as rows."
        )
    if array.dtype.kind not in "biuf":
        return _from_objects(data, array, name)
    return array.astype(np.float64, copy=False)


def _from_objects(data: Data, array: NDArray[Any], name: str) -> Array:
    """Convert an array of Python objects, which is what pandas gives for mixed columns."""
    from numbers import Real

    if hasattr(type(data), "isna") and array.dtype.kind == "O":
        array = np.where(np.asarray(data.isna()), np.nan, array)
    for value in array.flat:
        if isinstance(value, str | bytes):
            raise TypeError(
                f"{name} must hold numbers, got text such as {str(value)!r}. Convert it to numbers "
                "first. To turn class labels into targets, use ind2vec."
            )
        if value is None:
            raise TypeError(f"{name} must hold numbers, got None. Write NaN for an unknown value.")
        if not isinstance(value, Real | np.bool_) or array.dtype.kind != "O":
            raise TypeError(f"{name} must hold numbers, got a {type(value).__name__}.")
    return array.astype(np.float64)


def _refuse_rank(array: Array, name: str) -> NoReturn:
    advice = "Reshape it, or join a list of samples with np.hstack"
    if len(array) == 1:
        advice = "Reshape it. If it is a cell, take its matrix out first, as in tr.testMask[1]"
    raise ValueError(f"{name} must be a matrix, got {shape_text(array.shape)}. {advice}.")


def as_matrix(data: Data, name: str, rows: int | None = None, owner: str = "the network") -> Array:
    """Return data as (rows, samples). NaN is allowed, infinity and emptiness are not.

    A 1-D array is one row, unless several `rows` are expected by `owner`: then it is one sample.
    """
    array = as_array(data, name)
    if array.ndim > 2:
        _refuse_rank(array, name)
    if not array.size:
        raise ValueError(f"{name} is empty (shape {array.shape}): it needs at least one sample.")
    if array.ndim == 2:
        matrix = array
    else:
        matrix = array.reshape(1, -1) if rows is None or rows == 1 else array.reshape(-1, 1)
    if rows is not None and len(matrix) != rows:
        advice = "Samples are columns"
        if array.ndim == 2 and array.shape[1] == rows:
            advice += f": transpose it with {name}.T"
        raise ValueError(
            f"{name} is {shape_text(array.shape)}, but {owner} expects {counted(rows, 'row')}. "
            f"{advice}."
        )
    if np.count_nonzero(np.isinf(matrix)):
        row, column = np.argwhere(np.isinf(matrix))[0]
        raise ValueError(
            f"{name} must be finite, but is infinite in row {row}, sample {column} (from 0). "
            "Remove that sample, or write NaN for an unknown value."
        )
    return matrix


def as_pair(first: Data, second: Data, names: tuple[str, str] = ("t", "y")) -> tuple[Array, Array]:
    """Return targets and outputs as matrices of one shape, refusing what would broadcast."""
    a, b = as_array(first, names[0]), as_array(second, names[1])
    left, right = (a, b) if a.ndim == b.ndim == 2 else np.atleast_2d(a, b)
    if left.shape != right.shape:
        for array, name in zip((a, b), names, strict=True):
            if array.ndim > 2:
                _refuse_rank(array, name)
        advice = "Samples are columns"
        if left.shape == right.shape[::-1]:
            advice += ": transpose one with .T, or flatten it with .ravel()"
        raise ValueError(
            f"{names[0]} is {shape_text(a.shape)} and {names[1]} is {shape_text(b.shape)}, "
            f"but they must have the same shape. {advice}."
        )
    return as_matrix(left, names[0]), as_matrix(right, names[1])


def check_same_samples(x: Array, t: Array, names: tuple[str, str] = ("x", "t")) -> None:
    """Refuse inputs and targets that differ in their number of samples."""
    if x.shape[1] == t.shape[1]:
        return
    advice = "Samples are columns"
    if len(x) == len(t):
        advice += f": transpose both, with {names[0]}.T and {names[1]}.T"
    elif x.shape[1] == len(t) or len(x) == t.shape[1]:
        advice += f": transpose with {names[x.shape[1] == len(t)]}.T"
    raise ValueError(
        f"{names[0]} is {shape_text(x.shape)} and {names[1]} is {shape_text(t.shape)}, "
        f"but they need the same number of samples. {advice}."
    )


def as_count(value: Any, name: str, least: int = 0) -> int:
    """Return a whole number, which MATLAB scripts often hold as a float or a 1x1 matrix."""
    if type(value) is int and value >= least:
        return value
    array = as_array(value, name)
    if array.size != 1 or not array.item().is_integer() or array.item() < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, got {value!r}.")
    return int(array.item())


def row_ranges(matrix: Array) -> Array:
    """Return each row's lowest and highest value as (rows, 2), skipping NaN."""
    ranges = np.empty((len(matrix), 2))
    np.fmin.reduce(matrix, axis=1, out=ranges[:, 0])
    np.fmax.reduce(matrix, axis=1, out=ranges[:, 1])
    return ranges


def is_empty(value: Any) -> bool:
    """Say whether an argument is MATLAB's ``[]``, ``{}`` or ``''``."""
    if value is None or isinstance(value, (list, tuple, dict, str)):
        return not value
    return hasattr(type(value), "size") and value.size == 0


def from_one_based(numbers: Data) -> Indices:
    """Return MATLAB's row or sample numbers as a flat list of positions from 0."""
    return np.ravel(numbers).astype(np.intp) - 1
