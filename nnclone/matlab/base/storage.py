"""`load` and `save` for scripts: nnclone's own, with the values in a script's forms."""

import shutil
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.errors import warn
from nnclone.files import matfile
from nnclone.files.atomic import atomic_write, check_writable
from nnclone.files.mat.classes import in_matlab_class
from nnclone.files.mat.elements import is_sparse
from nnclone.files.mat.encoding import FORMAT_VARIABLE
from nnclone.files.mat.records import record_fields
from nnclone.files.mat.workspace import is_mat_file, read_workspace
from nnclone.files.tables.table import Table
from nnclone.matlab.base.arguments import flat, split_flags, to_matrix, unsupported
from nnclone.matlab.base.formatting import formatted
from nnclone.matlab.base.paths import path_to_read, path_to_write
from nnclone.matlab.base.session import say_once
from nnclone.matlab.base.texts import cellstr
from nnclone.matlab.values import (
    INTEGER_CLASSES,
    char_matrix,
    char_rows,
    class_of,
    object_array,
    to_array,
    to_text,
    to_value,
)
from nnclone.network.network import Network, UnsupportedNetwork
from nnclone.optimize.record import TrainingRecord
from nnclone.structs import CharMatrix, Struct, StructArray
from nnclone.toolbox import datasets

__all__ = ["load", "save"]

_DATA_SETS = {
    "iris": datasets.iris_dataset,
    "wine": datasets.wine_dataset,
    "bodyfat": datasets.bodyfat_dataset,
}
_PLAIN_CLASSES = ("double", "single", "logical", *INTEGER_CLASSES)


def from_file(value: Any) -> Any:
    """Return what one of nnclone's readers gave in the form that a script has."""
    if isinstance(value, Struct | dict):
        fields = record_fields(value) if isinstance(value, TrainingRecord) else value
        return Struct({name: from_file(fields[name]) for name in fields})
    if isinstance(value, CharMatrix):
        return char_matrix(list(value))
    if isinstance(value, StructArray):
        return to_value(object_array([*map(from_file, value.by_columns())], value.shape))
    if isinstance(value, Cell):
        return Cell(map(from_file, value.by_columns()), value.shape)
    if value is None or is_sparse(value):
        return np.zeros((0, 0)) if value is None else value.toarray()
    if not isinstance(value, np.ndarray | list | tuple):
        return value
    array = to_array(value)
    if array.dtype.kind in "OU":
        if array.ndim > 2:
            raise unsupported("A cell with more than two dimensions")
        return Cell(map(from_file, flat(array).tolist()), array.shape)
    in_class = in_matlab_class(array)
    return array if is_sparse(in_class) else to_array(in_class)


def _fishers_irises() -> dict[str, Any]:
    """Return the irises as Fisher printed them. UCI's notes list these two errors of its copy."""
    x, t = datasets.iris_dataset()
    meas = x.T.copy()
    meas[34], meas[37] = (4.9, 3.1, 1.5, 0.2), (4.9, 3.6, 1.4, 0.1)
    names = ("setosa", "versicolor", "virginica")
    return {"meas": meas, "species": Cell([names[k] for k in t.argmax(axis=0)], (len(meas), 1))}


def _data_set(name: str, patterns: tuple[str, ...]) -> Struct | None:
    stem, _, ending = name.removesuffix(".mat").partition("_")
    if (stem, ending) == ("fisheriris", ""):
        variables = _fishers_irises()
    elif ending == "dataset" and stem in _DATA_SETS:
        variables = dict(zip((f"{stem}Inputs", f"{stem}Targets"), _DATA_SETS[stem](), strict=True))
    else:
        return None
    return Struct({name: variables[name] for name in patterns or variables})


def load(file: Any = "matlab.mat", *names: Any) -> Any:
    """Return a .mat file's variables as a struct, or the matrix in a text file.

    ``load('iris_dataset')`` gives irisInputs and irisTargets, and so for wine and bodyfat.
    ``load('fisheriris')`` gives meas and species.
    """
    if str(file).lower() in ("-ascii", "-mat") and names:
        file, names = names[0], (file, *names[1:])
    patterns = tuple(to_text(name, "A variable's name") for name in names)
    try:
        path = path_to_read(file, ".mat")
    except FileNotFoundError:
        if (shipped := _data_set(str(file), patterns)) is None:
            raise
        return shipped
    return from_file(matfile.load(path, *patterns))


class _UnsavableError(TypeError):
    """A value that no .mat file of ours can hold."""


def for_file(value: Any) -> Any:
    """Return a script's value in the form that nnclone's writers take."""
    name = class_of(value)
    if name in _PLAIN_CLASSES:
        return to_array(value)
    if isinstance(value, Network | UnsupportedNetwork):
        return value
    if name in ("string", "categorical", "table"):
        say_once(
            "In a .mat file, nnclone saves a string or a categorical as plain text, and a table "
            "as a struct of its variables."
        )
    if isinstance(value, Table | Struct):
        return Struct({field: for_file(value[field]) for field in value})
    if isinstance(value := to_value(value), str):
        return str(value)
    if name == "char":
        return CharMatrix(char_rows(value))
    if name in ("string", "categorical"):
        return cellstr(value)
    if name not in ("cell", "struct") or to_array(value).ndim > 2:
        raise _UnsavableError(name)
    if isinstance(value, Struct):
        return for_file(value)
    entries = to_array(value)
    return (Cell if name == "cell" else StructArray)(map(for_file, flat(entries)), entries.shape)


def _savable(variables: dict[str, Any], path: Path) -> dict[str, Any]:
    converted, left_out = {}, []
    for name, value in variables.items():
        try:
            if value is not None:  # a variable that was cleared
                converted[name] = for_file(value)
        except _UnsavableError as error:
            left_out.append(f"{name} ({error})")
    if left_out and not converted:
        raise unsupported(f"Saving {', '.join(left_out)}")
    if left_out:
        warn(f"{path.name} is saved without {', '.join(left_out)}, which nnclone cannot write.")
    return converted


def _is_foreign(path: Path) -> bool:
    """Tell whether there is a .mat file that nnclone did not write."""
    if not (path.is_file() and (path.suffix.lower() == ".mat" or is_mat_file(path))):
        return False
    try:
        return FORMAT_VARIABLE not in read_workspace(path, lambda name: False)[0]
    except Exception:  # whatever we cannot read is not ours
        return True


def _keep_foreign_file(path: Path) -> None:
    if not _is_foreign(path):
        return
    check_writable(path)
    names = (path.with_stem(f"{path.stem}.original{n if n > 1 else ''}") for n in count(1))
    spare = next(name for name in names if not name.exists())
    with open(path, "rb") as old, atomic_write(spare) as copy:
        shutil.copyfileobj(old, copy)
    warn(f"save replaces {path.name}, which nnclone did not write. It is kept as {spare}.")


def _as_text(variables: dict[str, Any], flags: set[str]) -> bytes:
    field = ("%25.16e" if "-double" in flags else "%16.7e") + "\\t" * ("-tabs" in flags)
    rows = (row for value in variables.values() for row in to_matrix(value, "save -ascii"))
    return "".join(formatted(field, row) + "\n" for row in rows).encode()


def save(file: Any = "matlab.mat", /, *options: Any, **variables: Any) -> None:
    """Write variables to a .mat file, or with '-ascii' to a text file.

    The other options are '-append', '-struct', '-double' and '-tabs'. A version such as '-v7.3'
    changes nothing. A .mat file that MATLAB wrote is first copied to ``name.original.mat``.
    """
    known = ("-append", "-ascii", "-double", "-tabs", "-struct", "-mat", "-nocompression")
    _, flags = split_flags("save", list(map(to_text, options)), *known, "-v6", "-v7", "-v7.3")
    if "-struct" in flags:
        if [class_of(value) for value in variables.values()] != ["struct"]:
            raise unsupported("save with '-struct' of anything but one whole struct")
        variables = vars(to_value(*variables.values()))
    is_text, adds = "-ascii" in flags, "-append" in flags
    path = path_to_write(file, "" if is_text else ".mat", adds=adds)
    adds = adds and path.is_file()
    if is_text:
        text = (path.read_bytes() if adds else b"") + _as_text(variables, flags)
        _keep_foreign_file(path)
        with atomic_write(path) as stream:
            stream.write(text)
        return
    workspace = matfile.load(path, "-mat") if adds else Struct()
    vars(workspace).update(_savable(variables, path))
    _keep_foreign_file(path)
    matfile.save(path, workspace)
