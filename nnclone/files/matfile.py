"""`load` and `save`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.errors import suggestion
from nnclone.files.atomic import FileName, atomic_write
from nnclone.files.mat.decoding import decode
from nnclone.files.mat.elements import LimitError
from nnclone.files.mat.encoding import FORMAT_VARIABLE, FORMAT_VERSION, encode
from nnclone.files.mat.level5_writer import file_parts
from nnclone.files.mat.originals import remember, unchanged
from nnclone.files.mat.workspace import is_mat_file, read_workspace
from nnclone.files.names import MATLAB_KEYWORDS, NAME_RULE, is_matlab_name
from nnclone.files.tables import load_text
from nnclone.structs import Struct


class _NewerFormatError(ValueError):
    """The file is sound, but from a later release."""


def load(filename: FileName, *names: str, **options: Any) -> Any:
    """Read a .mat file, or a text file of numbers. Nothing in the file is ever run.

    Parameters
    ----------
    filename : str or path
        ``.mat`` may be left out.
    *names : str
        The variables to read; all by default. ``*`` stands for any characters.
    **options
        For a text file, those of `readmatrix`.

    Returns
    -------
    Struct, or ndarray of shape (rows, columns) for a text file
        A field per variable. What `save` wrote comes back as it was. From MATLAB come 2-D
        float64 and bool arrays, str, cells, structs, networks and training records.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> save('iris', x=x, net=newff(x, t, 5))
    >>> ws = load('iris')
    >>> sim(ws.net, ws.x).shape, list(load('iris.mat', 'x'))
    ((3, 150), ['x'])
    """
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"Name variables as text, as in load(file, 'x', 't'), got {names!r}.")
    path = find_mat_file(filename)
    flags = {name.lower() for name in names if name.startswith("-")}
    if unknown := flags - {"-mat", "-ascii"}:
        raise ValueError(f"load takes the options '-mat' and '-ascii', got {unknown.pop()!r}.")
    patterns = [name for name in names if not name.startswith("-")]
    is_binary = "-mat" in flags or path.suffix.lower() == ".mat" or is_mat_file(path)
    if "-ascii" in flags or not is_binary:
        if patterns:
            raise ValueError(f"{path} is a text file, which has no variables to choose from.")
        return load_text(path, **options)
    if options:
        raise TypeError(f"{path} is a .mat file, and {', '.join(options)} is only for text files.")
    return _load_variables(path, patterns)


def find_mat_file(filename: FileName) -> Path:
    """Return the file, whose ending may be left out as in MATLAB."""
    given, extended = Path(filename), Path(f"{Path(filename)}.mat")
    candidates = (given, extended) if given.suffix else (extended, given)
    for path in candidates:
        if path.is_file():
            return path
    raise FileNotFoundError(
        f"There is no file {candidates[0]}. The current folder is {Path.cwd()}."
    )


def _load_variables(path: Path, patterns: list[str]) -> Struct:
    from fnmatch import fnmatchcase

    def is_chosen(name: str) -> bool:
        return not patterns or any(fnmatchcase(name, pattern) for pattern in patterns)

    try:
        variables, originals = read_workspace(path, lambda n: n == FORMAT_VARIABLE or is_chosen(n))
        originals.elements.pop(FORMAT_VARIABLE, None)
        notes = _type_notes(variables.pop(FORMAT_VARIABLE, None))
        with np.errstate(invalid="ignore"):  # some NaNs of class single signal when widened
            chosen = {n: decode(v, notes.get(n)) for n, v in variables.items() if is_chosen(n)}
    except (PermissionError, ImportError, Warning):
        raise
    except _NewerFormatError as error:
        raise ValueError(f"Cannot load {path}: {error}.") from None
    except (LimitError, MemoryError) as error:
        cause = error if isinstance(error, LimitError) else "it does not fit in memory"
        raise ValueError(
            f"Cannot load {path}: {cause}. Load only some variables: load(file, 'x')."
        ) from None
    except Exception as error:  # zlib, NumPy, SciPy and HDF5 each have their own kinds
        raise ValueError(f"Cannot load {path}, which may be damaged: {error}.") from error
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in chosen):
            hint = suggestion(pattern, variables)
            raise ValueError(f"{path} has no variable {pattern!r}. {hint}")
    workspace = Struct(chosen)
    remember(workspace, originals, notes)
    return workspace


def _type_notes(marker: Any) -> dict[str, Any]:
    """Return what `save` noted about each variable's Python types."""
    import json

    if marker is None:
        return {}
    if (version := marker["version"].item()) > FORMAT_VERSION:
        raise _NewerFormatError(
            f"it has format {version:g}, and this nnclone reads formats up to {FORMAT_VERSION}. "
            "Upgrade nnclone"
        )
    return dict(json.loads(marker["types"]))


def save(filename: FileName, /, *structs: Struct | Mapping[str, Any], **variables: Any) -> None:
    """Write variables to a .mat file, which `load` restores and MATLAB and Octave open.

    If anything fails, an older file of that name stays whole.

    Parameters
    ----------
    filename : str or path
        ``.mat`` is added to a name without an ending.
    *structs : Struct or dict
        Each field becomes a variable, as in ``save(file, load(other))``. Loaded variables that
        did not change are copied exactly, with MATLAB's objects.
    **variables
        Arrays, numbers, text, networks and records, and cells, lists, structs and dicts of them.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> [net, tr] = train(patternnet(5), x, t)
    >>> save('iris.mat', net=net, tr=tr)
    >>> ws = load('iris.mat')
    >>> np.array_equal(ws.net(x[:, ws.tr.testInd]), net(x[:, tr.testInd]))
    True
    """
    import json

    path = Path(filename) if Path(filename).suffix else Path(f"{Path(filename)}.mat")
    named = _named_values(structs, variables)
    kept, notes = unchanged(structs, named)
    values: dict[str, Any] = {}
    try:
        for name, value in named.items():
            if name in kept.elements:
                values[name] = kept.elements[name]
            else:
                _check_name(name)
                values[name], notes[name] = encode(value, name)
        types = json.dumps(notes, separators=(",", ":"))
        marker = {"version": np.array([[float(FORMAT_VERSION)]]), "types": types}
        # The marker comes last, since scripts often take a file's first variable.
        parts = file_parts({**values, FORMAT_VARIABLE: marker}, kept.table)
    except LimitError as error:
        raise ValueError(f"Cannot save {path}: {error}.") from None
    with atomic_write(path) as file:
        file.writelines(parts)


def _named_values(structs: tuple[Any, ...], variables: dict[str, Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    if not all(type(fields) is Struct or isinstance(fields, Mapping) for fields in structs):
        raise TypeError(
            "save takes each variable with its name: write MATLAB's save(file, 'net', 'tr') as "
            "save(file, net=net, tr=tr)."
        )
    for fields in (*structs, variables):
        named.update(vars(fields) if isinstance(fields, Struct) else fields)
    if not named:
        raise TypeError("save needs the variables to write: save(file, net=net, tr=tr).")
    return named


def _check_name(name: Any) -> None:
    if not is_matlab_name(name):
        raise ValueError(f"Cannot save {name!r}: a name in MATLAB is {NAME_RULE}.")
    if name in MATLAB_KEYWORDS or name == FORMAT_VARIABLE:
        raise ValueError(f"Cannot save {name!r}: that name is reserved. Choose another.")
