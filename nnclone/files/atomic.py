"""Writes that either finish or leave the old file whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

FileName = str | os.PathLike[str]


@contextmanager
def atomic_write(filename: FileName) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `filename` once it is complete."""
    target = Path(filename).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {filename}: there is no folder {target.parent}.")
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
