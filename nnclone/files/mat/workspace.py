"""The variables of a .mat file of any version, as MATLAB's values."""

import io
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from nnclone.files.mat.elements import Budget, Opaque, cell, check_depth
from nnclone.files.mat.level5_reader import Level5Reader

INSTALL_MAT_IO = "install the package mat-io (pip install mat-io)"
_BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_HDF5 = (b"\x00\x02IM", b"\x02\x00MI")

Wanted = Callable[[str], bool]


def is_mat_file(path: Path) -> bool:
    with open(path, "rb") as file:
        return file.read(128)[124:] in (*_BYTE_ORDERS, *_HDF5)


def read_workspace(path: Path, wanted: Wanted) -> dict[str, Any]:
    """Return every variable by name, with None for those that are not wanted."""
    with open(path, "rb") as file, np.errstate(all="ignore"):
        header = file.read(128)
        if header[124:] in _BYTE_ORDERS:
            return _read_level5(path, file, _BYTE_ORDERS[header[124:]], wanted)
        if header[124:] in _HDF5:
            return _read_hdf5(path, wanted)
        if header.startswith(b"MATLAB") or not header:
            raise ValueError("its header is incomplete")
        if 0 in header[:4]:
            return _read_level4(path)
    raise ValueError(
        "it is not in MATLAB's format. From Octave, write it with save -v7; "
        "read a table of text with readmatrix"
    )


def _read_level4(path: Path) -> dict[str, Any]:
    from scipy.io import loadmat

    # From memory, where a damaged length cannot ask for more than the file has.
    return _from_library(loadmat(io.BytesIO(path.read_bytes())))


def _read_level5(path: Path, file: BinaryIO, order: str, wanted: Wanted) -> dict[str, Any]:
    reader, variables, with_objects, objects = Level5Reader(order), {}, [], 0
    for name, value in reader.variables(file, lambda name: bool(name) and wanted(name)):
        variables[name] = value
        if reader.objects > objects:
            with_objects.append(name)
            objects = reader.objects
    variables.pop("", None)  # the objects' data
    if with_objects and find_spec("matio"):
        with suppress(Exception):  # the objects then stay opaque, and the rest is usable
            _check_object_data(file, reader)
            variables.update(_read_with_mat_io(path, with_objects))
    return variables


def _check_object_data(file: BinaryIO, reader: Level5Reader) -> None:
    """Read the file within the file that holds objects, as damage there could crash mat-io."""
    file.seek(128)
    data = dict(reader.variables(file, lambda name: not name))[""]
    dict(reader.variables(io.BytesIO(data.tobytes()[8:]), lambda name: True))


def _read_hdf5(path: Path, wanted: Wanted) -> dict[str, Any]:
    if not find_spec("matio"):
        raise ImportError(
            f"{path} is a v7.3 file: {INSTALL_MAT_IO}, or save it in MATLAB with '-v7'."
        )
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
    return dict.fromkeys(names) | (_read_with_mat_io(path, chosen) if chosen else {})


def _read_with_mat_io(path: Path, names: list[str]) -> dict[str, Any]:
    from matio import load_from_mat

    with warnings.catch_warnings(action="ignore"):  # of each object that it leaves undecoded
        return _from_library(load_from_mat(str(path), variable_names=names))


def _from_library(variables: dict[str, Any]) -> dict[str, Any]:
    budget = Budget()
    return {
        name: _converted(value, budget, 0) for name, value in variables.items() if name[:2] != "__"
    }


def _converted(value: Any, budget: Budget, depth: int) -> Any:
    """Turn a value of SciPy's or mat-io's into ours. Their tables and dates pass as they are."""
    check_depth(depth)
    budget.spend(entries=1)
    kind = type(value).__name__
    if value is None or kind == "EmptyMatStruct":
        return {}
    if kind == "MatlabCanonicalEmpty":  # a cell that was never assigned
        return np.empty((0, 0))
    if kind == "MatlabOpaque" and value.classname == "nnetParam":
        return _converted(value.properties["values"], budget, depth + 1)
    if kind.startswith("Matlab") and kind != "MatlabObject":
        return Opaque(getattr(value, "classname", None) or "object")
    if hasattr(type(value), "toarray"):
        budget.spend(8 * value.shape[0] * value.shape[1])
        return value.toarray()
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "OVUT":
        return value
    entries: list[Any] = []
    for entry in np.asarray(value).flat:
        if names := value.dtype.names:
            entries.append({name: _converted(entry[name], budget, depth + 1) for name in names})
        else:
            is_text = isinstance(entry, str)
            entries.append(str(entry) if is_text else _converted(entry, budget, depth + 1))
    if value.dtype.kind != "O" and len(entries) == 1:
        return entries[0]
    if value.dtype.kind == "U" and not entries:
        return ""
    return cell(entries, value.shape if value.ndim > 1 else (-1, 1))
