"""Writes that either finish or leave the old file whole."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

FileName = str | os.PathLike[str]

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_writable(filename: FileName) -> None:
    """Refuse a file that `atomic_write` cannot or must not write. Call it before long work."""
    target = Path(filename).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {filename}: there is no folder {target.parent}.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {filename}: it is a folder. Give a file's name.")
    if target.exists() and not target.is_file():
        raise OSError(f"Cannot write {filename}: it is not an ordinary file. Choose another name.")
    check_unprotected(filename)
    if not os.access(target.parent, os.W_OK):
        raise PermissionError(
            f"Cannot write {filename}: you have no permission to write in {target.parent}."
        )


def check_unprotected(filename: FileName) -> None:
    """Refuse a write-protected file, which a rename, or an administrator, could still replace."""
    path = Path(filename)
    if path.exists() and not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK)):
        raise PermissionError(
            f"Cannot write {filename}: the file is write-protected. Choose another name, or "
            "remove the protection."
        )


@contextmanager
def atomic_write(filename: FileName) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `filename` once it is complete."""
    check_writable(filename)
    target = Path(filename).resolve()
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
