"""Cells, and calling a function for each entry or element."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from nnclone.cell import Cell, PackedCell
from nnclone.matlab.base import classes, shapes
from nnclone.matlab.base.arguments import (
    choice,
    described,
    expanded,
    flat,
    named_options,
    padded,
    results,
    to_scalar,
    to_shape,
    to_whole,
    to_wholes,
)
from nnclone.matlab.language.joining import join
from nnclone.matlab.values import (
    REAL_TYPES,
    AnyArray,
    class_of,
    like,
    object_array,
    shape_of,
    to_array,
    to_value,
)
from nnclone.structs import Struct
from nnclone.toolbox import series_data

__all__ = [
    "arrayfun", "bsxfun", "cat", "cell", "cell2mat", "cellfun", "mat2cell", "num2cell", "structfun",
    "xor",
]  # fmt: skip

_BY_NAME: dict[str, Callable[..., Any]] = {
    "isempty": shapes.isempty,
    "length": shapes.length,
    "numel": shapes.numel,
    "prodofsize": shapes.numel,
    "ndims": shapes.ndims,
    "islogical": classes.islogical,
    "isreal": classes.isreal,
}


def _as_cell(entries: Iterable[Any], shape: tuple[int, ...]) -> Any:
    return like(Cell(), object_array(list(entries), shape))


def entries_of(value: Any, function: str) -> AnyArray:
    """Return a cell's entries as an object array."""
    if class_of(value) != "cell":
        raise TypeError(f"{function} needs a cell, but got {described(value)}.")
    return to_array(value)


def cell(*sizes: Any) -> Any:
    """Return a cell of empty matrices, with `sizes` as in `zeros`."""
    shape = to_shape(sizes or (0,))
    return _as_cell((np.zeros((0, 0)) for _ in np.ndindex(shape)), shape)


def cat(dim: Any, *values: Any) -> Any:
    """Join values along a dimension."""
    return to_value(join(values, to_whole(dim, "The dimension", least=1) - 1))


def cell2mat(blocks: Any) -> Any:
    """Join a cell's entries as the blocks of one matrix."""
    if isinstance(blocks, PackedCell) and 0 not in blocks.shape:
        return to_value(series_data.cell2mat(blocks))
    entries = entries_of(blocks, "cell2mat")
    names = sorted({class_of(entry) for entry in entries.flat})
    if len(names) > 1 or names == ["cell"]:
        raise TypeError(f"cell2mat needs arrays of one class, but got {' and '.join(names)}.")
    if entries.size and all(type(entry) in REAL_TYPES for entry in entries.flat):
        return to_value(entries.astype(np.float64))
    return cat(1, *(join(list(row), 1) for row in entries))


def num2cell(x: Any, dims: Any = ()) -> Any:
    """Return a cell with an entry for each element, or for each slice that spans `dims`."""
    axes = [dim - 1 for dim in to_wholes(dims, "A dimension", least=1)]
    array = padded(to_array(x), max(axes, default=0) + 1)
    is_series = array.dtype == np.float64 and array.ndim == 2 and array.size > 1
    if is_series and (axes == [0] or (not axes and len(array) == 1)):
        return series_data.num2cell(array, 1)
    if not axes:
        return _as_cell(_elements(x), array.shape)
    return mat2cell(x, *([n] if axis in axes else [1] * n for axis, n in enumerate(array.shape)))


def mat2cell(x: Any, *lengths: Any) -> Any:
    """Cut an array into a cell of blocks, with the blocks' lengths for each dimension."""
    array, cuts = padded(to_array(x), len(lengths)), []
    for axis, total in enumerate(array.shape):
        sizes = to_wholes(lengths[axis], "A length", least=0) if axis < len(lengths) else [total]
        if sum(sizes) != total:
            raise ValueError(f"The lengths for dimension {axis + 1} must add up to {total}.")
        cuts.append([slice(end - n, end) for n, end in zip(sizes, np.cumsum(sizes), strict=True)])
    shape = tuple(map(len, cuts))
    places = (backwards[::-1] for backwards in np.ndindex(shape[::-1]))
    blocks = (array[tuple(cut[k] for cut, k in zip(cuts, place, strict=True))] for place in places)
    return _as_cell((like(x, block.copy()) for block in blocks), shape)


def _elements(x: Any) -> list[Any]:
    """Return what ``x(k)`` gives for each k."""
    array = flat(to_array(x))
    if array.dtype.kind == "f":
        return list(array)
    return [like(x, array[k : k + 1].reshape(1, 1)) for k in range(len(array))]


def _joined(outputs: list[Any], shape: tuple[int, ...], is_uniform: bool) -> Any:
    if not is_uniform:
        return _as_cell(outputs, shape)
    if all(type(output) in REAL_TYPES for output in outputs):
        return np.array(outputs, np.float64).reshape(shape, order="F")
    for output in outputs:
        if shape_of(output) != (1, 1) or class_of(output) in ("cell", "function_handle"):
            raise ValueError(
                f"Each call must give one element, but one gave {described(output)}. "
                "Add 'UniformOutput', false to collect the results in a cell."
            )
    if len({class_of(output) for output in outputs}) > 1:
        raise TypeError("Each call must give the same class, unless 'UniformOutput' is false.")
    return to_array(join(outputs, 1)).reshape(shape, order="F")


def _mapped(
    name: str,
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    items_of: Callable[[Any], Iterable[Any]],
    nargout: int,
) -> Any:
    count = next((k for k, a in enumerate(arguments) if k and isinstance(a, str)), len(arguments))
    [uniform] = named_options(name, arguments[count:], UniformOutput=True).values()
    sizes = {shape_of(argument) for argument in arguments[:count]}
    if len(sizes) != 1:
        raise ValueError(f"{name} needs one or more arrays of the same size.")
    calls = zip(*map(items_of, arguments[:count]), strict=True)
    outputs = [function(*c, nargout=nargout) if nargout > 1 else (function(*c),) for c in calls]
    if nargout == 0 and all(output[0] is None for output in outputs):
        return None
    shape, is_uniform = sizes.pop(), bool(to_scalar(uniform, "UniformOutput"))
    columns = ([output[k] for output in outputs] for k in range(max(nargout, 1)))
    return results(nargout, *(_joined(column, shape, is_uniform) for column in columns))


def cellfun(function: Any, *arguments: Any, nargout: int = 1) -> Any:
    """Call a function for each entry of cells. ``'UniformOutput', false`` gives a cell."""
    if isinstance(function, str):
        function = _BY_NAME[choice("cellfun", function, *_BY_NAME)]
    return _mapped(
        "cellfun", function, arguments, lambda c: flat(entries_of(c, "cellfun")), nargout
    )


def arrayfun(function: Callable[..., Any], *arguments: Any, nargout: int = 1) -> Any:
    """Call a function for each element of arrays, with the option of `cellfun`."""
    return _mapped("arrayfun", function, arguments, _elements, nargout)


def structfun(function: Callable[..., Any], fields: Struct, *options: Any) -> Any:
    """Call a function for each field. The results are a column or, if not uniform, a struct."""
    result = cellfun(function, Cell(vars(fields).values(), (len(fields), 1)), *options)
    return Struct(dict(zip(fields, result, strict=True))) if isinstance(result, Cell) else result


def bsxfun(function: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """Call a function of two arrays, after expanding them to one size."""
    return to_value(function(*(to_value(x.copy()) for x in expanded(to_array(a), to_array(b)))))


def xor(a: Any, b: Any) -> Any:
    """Tell for each pair of elements whether exactly one is not zero."""
    return bsxfun(np.logical_xor, classes.logical(a), classes.logical(b))
