"""Let ``save(file, load(file))`` write back, byte for byte, the variables that did not change.

We cannot write MATLAB's objects, such as networks, strings, tables and function handles. So the
struct that `load` returns is linked to the bytes that it came from. `save` loads those bytes once
more, and a variable that still equals that fresh reading is copied instead of encoded.

All objects of a file share one table, which we copy whole or not at all. It is copied only if every
variable with objects is, since it would otherwise hide the data of a deleted variable in the file.
"""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from nnclone.cell import Cell
from nnclone.files.mat.decoding import decode
from nnclone.files.mat.elements import is_sparse
from nnclone.files.mat.encoding import struct_fields
from nnclone.files.mat.level5_writer import file_parts
from nnclone.files.mat.workspace import Originals, read_workspace
from nnclone.structs import Struct, StructArray

Notes = dict[str, Any]
_SOURCES: WeakKeyDictionary[Struct, tuple[Originals, Notes]] = WeakKeyDictionary()


def remember(workspace: Struct, originals: Originals, notes: Notes) -> None:
    """Keep a file's bytes and notes for as long as the struct that `load` made of them lives."""
    _SOURCES[workspace] = originals, notes


def unchanged(structs: Iterable[Any], variables: Mapping[str, Any]) -> tuple[Originals, Notes]:
    """Return the variables that can be copied from the files that `structs` came from."""
    kept = Originals()
    kept_notes: Notes = {}
    for originals, notes in (_SOURCES[s] for s in structs if type(s) is Struct and s in _SOURCES):
        fresh = _loaded_again(originals, notes, variables)
        names = {name for name in fresh if _is_same(variables[name], fresh[name])}
        names -= kept.elements.keys()
        if kept.table_users or not originals.table_users <= names:
            names -= originals.table_users
        else:
            kept.table, kept.table_users = originals.table, originals.table_users
        kept.elements |= {name: originals.elements[name] for name in names}
        kept_notes |= {name: notes.get(name) for name in variables if name in names}
    return kept, kept_notes


def _loaded_again(originals: Originals, notes: Notes, names: Iterable[str]) -> dict[str, Any]:
    from tempfile import TemporaryDirectory

    elements = {name: originals.elements[name] for name in names if name in originals.elements}
    if not elements:
        return {}
    # mat-io reads only from a path. The user has had all notices from the first reading.
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, "original.mat")
        path.write_bytes(b"".join(file_parts(elements, originals.table)))
        values, _ = read_workspace(path, lambda name: True)
        return {name: decode(value, notes.get(name)) for name, value in values.items()}


def _is_same(now: Any, then: Any) -> bool:
    def are_same(first: Iterable[Any], second: Iterable[Any]) -> bool:
        ours, theirs = list(first), list(second)
        pairs = zip(ours, theirs, strict=True)
        return len(ours) == len(theirs) and all(_is_same(*pair) for pair in pairs)

    if type(now) is not type(then):
        return False
    if isinstance(now, np.ndarray | np.generic):
        if (now.dtype, now.shape) != (then.dtype, then.shape):
            return False
        return (
            are_same(now.flat, then.flat)
            if now.dtype == object
            else now.tobytes() == then.tobytes()
        )
    if isinstance(now, Cell) and now.shape != then.shape:
        return False
    if isinstance(now, StructArray) and not now.by_columns():
        return bool(now.fieldnames == then.fieldnames)
    if isinstance(now, list | tuple):
        return are_same(now, then)
    if is_sparse(now):
        return (now.dtype, now.shape) == (then.dtype, then.shape) and not (now != then).nnz
    if hasattr(type(now), "equals"):  # from pandas
        return bool(now.equals(then))
    if (fields := struct_fields(now)) and (old_fields := struct_fields(then)):
        return are_same(fields[1].items(), old_fields[1].items())
    return repr(now) == repr(then) if isinstance(now, float | complex) else bool(now == then)
