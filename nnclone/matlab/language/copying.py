"""MATLAB's ``a = b``, after which a write to one name never shows in the other."""

from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.values import object_array
from nnclone.structs import Struct


def copy(value: Any) -> Any:
    """Return a value that shares nothing with `value`, as MATLAB's ``a = b`` does.

    Unlike ``copy.deepcopy``, it also parts two entries that were one object.

    Examples
    --------
    >>> copy(Cell([1, 'a']))
    [1, 'a']
    """
    if type(value) is float or type(value) is np.float64:
        return value
    if isinstance(value, np.ndarray):
        if value.dtype.kind != "O":
            return value.copy()
        return object_array([copy(entry) for entry in value.ravel(order="F")], value.shape)
    if isinstance(value, Cell):
        return Cell(map(copy, value.by_columns()), value.shape)
    if type(value) is Struct:
        return Struct({name: copy(entry) for name, entry in vars(value).items()})
    return type(value).copy(value) if hasattr(type(value), "copy") else value
