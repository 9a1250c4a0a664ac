"""What libraries read for us: SciPy the files of level 4, and mat-io v7.3 files and tables."""

import io
import warnings
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.files.mat.classes import filled
from nnclone.files.mat.elements import (
    MAT_IO_CLASSES,
    Budget,
    Opaque,
    Structs,
    cell,
    check_depth,
    contents,
    is_sparse,
)
from nnclone.files.mat.objects import KNOWN_CLASSES
from nnclone.structs import CharMatrix


def has_mat_io() -> bool:
    return find_spec("matio") is not None


def read_level4(path: Path) -> dict[str, Any]:
    from scipy.io import loadmat

    # From memory, where a damaged length cannot ask for more than the file has.
    return _from_library(loadmat(io.BytesIO(path.read_bytes()), spmatrix=False))


def read_hdf5(path: Path, wanted: Callable[[str], bool]) -> dict[str, Any]:
    import h5py  # type: ignore[import-untyped, import-not-found, unused-ignore]

    budget = Budget()

    def count(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and (name[0] == "#" or wanted(name.split("/")[0])):
            if item.external or item.is_virtual:
                raise ValueError("it refers to other files")
            budget.spend(item.size * max(item.dtype.itemsize, 8), entries=1)

    with h5py.File(path, "r") as file:
        file.visititems(count)
        names = [name for name in file if not name.startswith("#")]
    chosen = list(filter(wanted, names))
    return dict.fromkeys(names) | (read_with_mat_io(path, chosen) if chosen else {})


def read_with_mat_io(path: Path, names: list[str]) -> dict[str, Any]:
    from matio import load_from_mat

    with warnings.catch_warnings(action="ignore"):  # of each object that it leaves undecoded
        return _from_library(load_from_mat(str(path), variable_names=names))


def with_tables(ours: Any, theirs: Any) -> Any:
    """Return our reading of a value, with mat-io's tables and dates for our placeholders."""
    if isinstance(ours, Opaque) and ours.kind in MAT_IO_CLASSES and not isinstance(theirs, Opaque):
        return theirs
    (holder, keys), (their_holder, _) = contents(ours), contents(theirs)
    if type(ours) is type(theirs):
        for key in keys:
            holder[key] = with_tables(holder[key], their_holder[key])
    return ours


def _from_library(variables: dict[str, Any]) -> dict[str, Any]:
    budget = Budget()
    return {
        name: _converted(value, budget, 0) for name, value in variables.items() if name[:2] != "__"
    }


def _converted(value: Any, budget: Budget, depth: int) -> Any:
    """Turn a value of SciPy's or mat-io's into ours. Their tables and dates pass as they are."""
    check_depth(depth)
    budget.spend(entries=1)

    def inner(part: Any) -> Any:
        return _converted(part, budget, depth + 1)

    kind = type(value).__name__
    if value is None or kind == "EmptyMatStruct":
        return {}
    if kind == "MatlabCanonicalEmpty":  # a cell that was never assigned
        return np.empty((0, 0))
    if kind == "MatlabOpaque" and value.classname in KNOWN_CLASSES:
        name, convert = KNOWN_CLASSES[value.classname]
        return convert(inner(value.properties[name]))
    # A dict has the bare properties of an object that is too new for mat-io.
    if kind == "dict" or (kind.startswith("Matlab") and kind != "MatlabObject"):
        return Opaque(getattr(value, "classname", None) or "object")
    if is_sparse(value):
        from scipy.sparse import csc_array

        return filled(csc_array(value), budget)
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "OVUT":
        return value
    entries, shape = list(np.asarray(value).flat), value.shape if value.ndim > 1 else (-1, 1)
    if names := value.dtype.names:
        structs = [{name: inner(entry[name]) for name in names} for entry in entries]
        return structs[0] if len(structs) == 1 else Structs(list(names), cell(structs, shape))
    if value.dtype.kind == "U":  # the rows of a char array
        return CharMatrix(map(str, entries)) if len(entries) > 1 else "".join(entries)
    if value.dtype.kind == "T":  # strings
        return entries[0] if len(entries) == 1 else cell(entries, shape)
    return cell([inner(entry) for entry in entries], shape)
