"""Loaded arrays that remember their class in MATLAB.

`load` gives integer, single and sparse arrays as ordinary float64 arrays, because NumPy's integers
wrap round where MATLAB's do not. Yet `save` must write them in their old class. So the memory of
such an array belongs to a small object that knows the class. NumPy leads from an array, and from
any view of it, to that owner through ``base``. The result of a calculation has no such owner.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnclone.files.mat.elements import Budget

_SPARSE = "sparse"


@dataclass
class _Owner:
    values: NDArray[Any]
    matlab_class: str  # a dtype, or _SPARSE

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self.values.__array_interface__


def widened(values: NDArray[Any]) -> NDArray[Any]:
    """Return numbers in double precision, unless that would round them. Masks stay masks."""
    if values.dtype.char in "?dD":
        return values
    if values.dtype.kind == "c":
        wide = values.astype(np.complex128)
    else:  # only integers of 64 bits can be rounded
        wide = values.astype(np.float64) if values.itemsize < 8 else with_dtype(values, "float64")
    return values if wide is values else np.asarray(_Owner(wide, values.dtype.char))


def filled(matrix: Any, budget: Budget) -> Any:
    """Return a sparse matrix as a full one, if there is room for it."""
    rows, columns = matrix.shape
    if not budget.may_fill(int(rows) * int(columns)):
        return matrix
    return np.asarray(_Owner(matrix.toarray(order="C"), _SPARSE))


def in_matlab_class(values: NDArray[Any]) -> Any:
    """Return a loaded array in the class that it had, if its values still fit that class."""
    owner: Any = values
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if not isinstance(owner, _Owner) or values.dtype != owner.values.dtype:
        return values
    if owner.matlab_class != _SPARSE:
        return with_dtype(values, owner.matlab_class)
    from scipy.sparse import csc_array

    return csc_array(values) if values.ndim == 2 else values


def with_dtype(values: NDArray[Any], name: str) -> NDArray[Any]:
    """Return the array with this dtype, if that keeps its values."""
    dtype = np.dtype(name)
    if dtype == values.dtype or dtype.kind not in ("c" if values.dtype.kind == "c" else "biuf"):
        return values
    with np.errstate(all="ignore"):
        cast = values.astype(dtype)
        is_exact = np.array_equal(cast.astype(values.dtype), values, equal_nan=True)
    return cast if is_exact else values
