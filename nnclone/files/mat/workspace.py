"""The variables of a .mat file of any version, as MATLAB's values."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from nnclone.files.mat import elements as codes
from nnclone.files.mat import libraries
from nnclone.files.mat.level5_parts import array_data, list_variables
from nnclone.files.mat.level5_reader import Level5Reader
from nnclone.files.mat.objects import ObjectTable

INSTALL_MAT_IO = "install the package mat-io (pip install mat-io)"
_BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_HDF5 = (b"\x00\x02IM", b"\x02\x00MI")
_WITHOUT_OBJECTS = (*codes.NUMBER_CLASSES, codes.CHAR, codes.SPARSE)

Wanted = Callable[[str], bool]


@dataclass
class Originals:
    """Variables as the file has them, so that `save` can write them back byte for byte.

    `table` is the object table. `table_users` are the variables that have objects in it, or that
    were not read and so may have.
    """

    elements: dict[str, bytes] = field(default_factory=dict)
    table: bytes = b""
    table_users: set[str] = field(default_factory=set)


def is_mat_file(path: Path) -> bool:
    with open(path, "rb") as file:
        return file.read(128)[124:] in (*_BYTE_ORDERS, *_HDF5)


def read_workspace(path: Path, wanted: Wanted) -> tuple[dict[str, Any], Originals]:
    """Return every variable by name, with None for those that are not wanted."""
    with open(path, "rb") as file, np.errstate(all="ignore"):
        header = file.read(128)
        if order := _BYTE_ORDERS.get(header[124:]):
            variables, originals = _read_level5(path, file, order, wanted)
            return variables, originals if order == "<" else Originals()  # the order of `save`
        if header[124:] in _HDF5:
            if not libraries.has_mat_io():
                raise ImportError(
                    f"{path} is a v7.3 file: {INSTALL_MAT_IO}, or save it in MATLAB with '-v7'."
                )
            return libraries.read_hdf5(path, wanted), Originals()
        if header.startswith(b"MATLAB") or not header:
            raise ValueError("its header is incomplete")
        if 0 in header[:4]:
            return libraries.read_level4(path), Originals()
    raise ValueError(
        "it is not in MATLAB's format. If it comes from Octave, write it there with save -v7. "
        "If it is a table of text, read it with readmatrix"
    )


def _read_level5(
    path: Path, file: BinaryIO, order: str, wanted: Wanted
) -> tuple[dict[str, Any], Originals]:
    places = {variable.name: variable for variable in list_variables(file, order)}
    nameless = places.pop("", None)
    reader = Level5Reader(order)
    table = ObjectTable(reader, lambda: nameless.element(file) if nameless else b"")
    variables, originals, with_tables = dict.fromkeys(places), Originals(), []
    for name, place in places.items():
        if not wanted(name):
            if nameless and place.array_class not in _WITHOUT_OBJECTS:
                originals.table_users.add(name)
            continue
        element, references_before = place.element(file), reader.references
        value = reader.array(array_data(element, order, reader.budget))
        if reader.references > references_before:
            table.undecoded.clear()
            value = table.resolve(value, name)
            originals.table = table.element
            originals.table_users.add(name)
            if any(kind in codes.MAT_IO_CLASSES for kind in table.undecoded):
                with_tables.append(name)
        variables[name] = value
        if not _is_saved_exactly(name, value):
            originals.elements[name] = element
    if with_tables and libraries.has_mat_io():
        with suppress(Exception):  # the tables then stay opaque, and the rest is usable
            table.check()  # damage there could crash mat-io
            for name, theirs in libraries.read_with_mat_io(path, with_tables).items():
                variables[name] = libraries.with_tables(variables[name], theirs)
    return variables, originals


def _is_saved_exactly(name: str, value: Any) -> bool:
    """Tell whether `save` needs no original. Real arrays, which are most of the data, do not."""
    is_real = isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
    return is_real and name.isascii() and len(name) <= codes.MAX_NAME
