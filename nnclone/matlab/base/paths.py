"""The one way from a script's file names to files, and MATLAB's functions on names and folders.

Scripts from Windows write backslashes and are careless of letter case, so both are mended here.
Inside `writes_into`, all writes go to a folder of their own, and reads look there first.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from nnclone.matlab.base.arguments import choice, results, unsupported
from nnclone.matlab.base.session import session
from nnclone.matlab.values import String, object_array, to_text, to_value
from nnclone.structs import Struct

__all__ = [
    "addpath", "cd", "dir", "exist", "fileparts", "filesep", "fullfile", "genpath", "isfile",
    "isfolder", "mkdir", "pwd",
]  # fmt: skip

# The script's folder, and the folder that stands in for it.
_redirection: ContextVar[tuple[Path, Path] | None] = ContextVar("redirection", default=None)


@contextmanager
def writes_into(folder: str | os.PathLike[str]) -> Iterator[None]:
    """Send every file that a block's script writes to `folder`, in place of the working folder."""
    token = _redirection.set((Path.cwd(), Path(folder).absolute()))
    try:
        yield
    finally:
        _redirection.reset(token)


def _spelled(name: Any) -> Path:
    text = os.fspath(name) if isinstance(name, os.PathLike) else to_text(name, "A file's name")
    return Path(os.path.expanduser(text.replace("\\", "/")))


def _in_true_case(path: Path) -> Path:
    """Return the path with each part that does not exist replaced by its one other spelling."""
    if path.exists() or path == path.parent:
        return path
    folder = _in_true_case(path.parent)
    if (folder / path.name).exists() or not folder.is_dir():
        return folder / path.name
    twins = [entry for entry in folder.iterdir() if entry.name.lower() == path.name.lower()]
    return twins[0] if len(twins) == 1 else folder / path.name


def _stand_in(path: Path) -> Path:
    """Return where a write to `path` goes."""
    if (redirection := _redirection.get()) is None:
        return path
    (home, folder), whole = redirection, Path(os.path.abspath(path))
    if whole.is_relative_to(folder):
        return whole
    if whole.is_relative_to(home):
        return folder / whole.relative_to(home)
    return folder.joinpath("elsewhere", whole.drive.strip(":\\/"), *whole.parts[1:])


def _found(path: Path, searches: bool = True) -> Iterator[Path]:
    """Yield the files and folders that a path may mean, the nearest first."""
    for folder in (Path(), *(session().search_path if searches else ())):
        for place in (_stand_in(folder / path), folder / path):
            if (found := _in_true_case(place)).exists():
                yield found


def path_to_read(name: Any, *endings: str) -> Path:
    """Return the file that a script means. A name without an ending may have one of `endings`."""
    path = _spelled(name)
    longer = [Path(f"{path}{ending}") for ending in endings]
    for candidate in (path, *longer) if path.suffix else (*longer, path):
        for found in _found(candidate):
            if successor := session().outdated_files.get(found.resolve()):
                raise unsupported(f"Reading {found} after its changes went to {successor}")
            if found.is_file():
                return found
    wanted = longer[0] if longer and not path.suffix else path
    raise FileNotFoundError(f"There is no file {wanted} (looked from {Path.cwd()}).")


def path_to_write(name: Any, ending: str = "", *, adds: bool = False) -> Path:
    """Return where a script's file is to be written. A name without an ending gets `ending`.

    `adds` says that the old content is kept, so that a redirected write starts from a copy.
    """
    path = _spelled(name)
    path = _in_true_case(path.parent) / (path.name if path.suffix else path.name + ending)
    target = _stand_in(path)
    if target != path:
        if path.parent.is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
        if adds and path.is_file() and not target.exists():
            shutil.copyfile(path, target)
    return target


def isfile(name: Any) -> bool:
    """Tell whether a file exists."""
    return any(path.is_file() for path in _found(_spelled(name), searches=False))


def isfolder(name: Any) -> bool:
    """Tell whether a folder exists."""
    return bool(to_text(name)) and any(p.is_dir() for p in _found(_spelled(name), searches=False))


def exist(name: Any, kind: Any = None) -> int:
    """Return 2 for a file or a function of nnclone, 7 for a folder, and else 0."""
    from nnclone import matlab

    wanted = "file" if kind is None else choice("exist", kind, "file", "dir")
    if isfolder(name):
        return 7
    if wanted == "dir" or not (text := to_text(name)):
        return 0
    files = (path for ending in ("", ".m") for path in _found(_spelled(text + ending)))
    return 2 if any(files) or text in matlab.__all__ else 0


def mkdir(*names: Any, nargout: int = 1) -> Any:
    """Make a folder, with any missing folders above it."""
    _stand_in(_in_true_case(_spelled(fullfile(*names)))).mkdir(parents=True, exist_ok=True)
    return results(nargout, True, "", "") if nargout else None


def dir(pattern: Any = ".", *, nargout: int = 1) -> Any:
    """Return a column of structs for the files of a folder or a pattern, or print their names."""
    from fnmatch import fnmatchcase

    path = _spelled(pattern)
    if "*" in str(path.parent):
        raise unsupported("dir with * in a folder's name")
    folder, wanted = (path, "*") if isfolder(str(path)) else (path.parent, path.name)
    entries: dict[str, Path] = {}
    for place in _found(folder, searches=False):
        entries = {name: place / name for name in (".", "..", *os.listdir(place))} | entries
    spelling = wanted.lower().replace("[", "[[]")
    names = sorted(name for name in entries if fnmatchcase(name.lower(), spelling))
    if not nargout:
        print("", *names, "", sep="\n")
        return None
    structs = [
        Struct(
            name=name,
            folder=os.path.abspath(folder),
            bytes=entries[name].stat().st_size if entries[name].is_file() else 0,
            isdir=entries[name].is_dir(),
        )
        for name in names
    ]
    return to_value(object_array(structs, (len(structs), 1)))


def pwd() -> str:
    """Return the working folder."""
    return os.getcwd()


def cd(folder: Any) -> None:
    """Change the working folder."""
    path = _in_true_case(_spelled(folder))
    os.chdir(path if path.is_dir() else _stand_in(path))


def addpath(*folders: Any) -> None:
    """Add folders in which data files are looked for."""
    if any(str(folder).startswith("-") for folder in folders):
        raise unsupported("An option of addpath")
    names = [name for folder in folders for name in to_text(folder).split(os.pathsep) if name]
    session().search_path[:0] = [_spelled(name).absolute() for name in names]


def genpath(folder: Any) -> str:
    """Return a folder and all below it, for `addpath`."""
    tree = os.walk(_in_true_case(_spelled(folder)))
    return "".join(sorted(f"{name}{os.pathsep}" for name, _, _ in tree))


def filesep() -> str:
    """Return the character between the parts of a path."""
    return os.sep


def fullfile(*parts: Any) -> str:
    """Join the parts of a path."""
    joined = "/".join(text for part in parts if (text := to_text(part, "A part of a path")))
    path = re.sub(r"(?<=.)/+", "/", joined.replace("\\", "/")).replace("/", os.sep)
    return String(path) if any(isinstance(part, String) for part in parts) else path


def fileparts(path: Any, *, nargout: int = 1) -> Any:
    """Return a path's folder, name and ending."""
    text = to_text(path, "The path")
    cut = max(text.rfind("/"), text.rfind("\\"))
    folder, file = text[: max(cut, int(cut == 0))], text[cut + 1 :]
    dot = file.rfind(".") if "." in file else len(file)
    kind = String if isinstance(path, String) else str
    return results(nargout, *map(kind, (folder, file[:dot], file[dot:])))
