"""A folder of results, in which nothing of the user's is ever overwritten."""

from __future__ import annotations

import io
import itertools
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from nnclone.errors import warn
from nnclone.files.atomic import FileName, atomic_write, check_writable
from nnclone.files.tables.writer import write_rows

if TYPE_CHECKING:
    from filelock import BaseFileLock
    from matplotlib.figure import Figure

# Raise it when fingerprints change, or the numbers that a seed gives: see earlier_runs.py.
FORMAT = 2
_MANIFEST = "nnclone-study.json"
_LOCK = ".nnclone-study.lock"
_DPI = 200


def digest(*parts: bytes) -> str:
    from hashlib import sha256

    return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()


class Folder:
    """Its manifest says which study it holds, and what we last wrote into each file.

    Use it in a ``with`` statement, during which no other study can enter it.
    """

    def __init__(self, path: FileName, kind: str, request: Any, names: Iterable[str]) -> None:
        import json

        self.path, self.kind, self.names = Path(path), kind, list(names)
        self.request = self.earlier_request = json.loads(json.dumps(request))
        self.format = self.earlier_format = FORMAT
        self._digests: dict[str, str] = {}

    def __enter__(self) -> Self:
        """Lock the folder and check, before any work, that the files are ours to write."""
        if self.path.exists() and not self.path.is_dir():
            raise NotADirectoryError(f"{self.path} is a file. Choose a folder for the results.")
        taken = [name for name in self.names if (self.path / name).exists()]
        if taken and not (self.path / _MANIFEST).exists():
            raise FileExistsError(
                f"{self.path} already holds {taken[0]}, which this study would overwrite. "
                "Choose another folder for the results, or move that file."
            )
        self.path.mkdir(parents=True, exist_ok=True)
        for name in (*self.names, _MANIFEST):
            check_writable(self.path / name)
        with ExitStack() as held:
            held.callback(self._lock().release)
            if (self.path / _MANIFEST).exists():
                self._read_manifest()
            else:
                self._write_manifest()
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def _lock(self) -> BaseFileLock:
        """The system ends the lock with the process, so a killed study leaves none behind."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / _LOCK)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise BlockingIOError(
                f"Another study is running in {self.path}. Wait until it ends, or choose another "
                "folder with out=."
            ) from None
        return lock

    def _read_manifest(self) -> None:
        import json

        try:
            manifest = json.loads((self.path / _MANIFEST).read_bytes())
            kind, self.earlier_request = manifest["kind"], dict(manifest["request"])
            self._digests = dict(manifest["files"])
            self.earlier_format = int(manifest.get("format", 1))
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{self.path / _MANIFEST} is damaged. Choose another folder for the results."
            ) from None
        if kind != self.kind:
            raise FileExistsError(
                f"{self.path} holds the results of nnclone {kind}. Choose another folder."
            )
        if self.earlier_format > FORMAT:
            raise ValueError(
                f"{self.path} was written by a newer nnclone. Upgrade nnclone, or choose another "
                "folder for the results."
            )

    def _write_manifest(self) -> None:
        import json

        manifest = {
            "kind": self.kind,
            "format": self.format,
            "request": self.request,
            "files": self._digests,
        }
        with atomic_write(self.path / _MANIFEST) as file:
            file.write(json.dumps(manifest, indent=1).encode("ascii"))

    def changes(self) -> list[str]:
        """Return the parts of the request that differ from those of the results in the folder."""
        earlier = self.earlier_request
        changed = [key for key, value in self.request.items() if earlier.get(key) != value]
        return changed + ["format"] * (self.earlier_format != self.format)

    def start_again(self) -> None:
        """Give the folder to this request. Older results will be moved aside like edited ones."""
        self.earlier_request, self.earlier_format, self._digests = self.request, self.format, {}
        self._write_manifest()

    def keep_format(self) -> None:
        """Let the manifest go on saying that an earlier version made these results."""
        self.request, self.format = self.earlier_request, self.earlier_format

    def copy_aside(self) -> Path:
        """Copy the whole study into a new subfolder, which opens as this one did."""
        import shutil

        place = self._new_subfolder()
        for name in (*self.names, _MANIFEST):
            if (self.path / name).exists():
                shutil.copy2(self.path / name, place)
        return place

    def clear(self, except_for: str) -> None:
        """Delete the study's files, once `copy_aside` has saved them."""
        for name in set(self.names) - {except_for}:
            (self.path / name).unlink(missing_ok=True)

    def publish(self, files: dict[str, bytes], keep_earlier: bool = False) -> None:
        """Write the files. Those that the user has edited, or all if asked, are moved aside."""
        keep_earlier = keep_earlier or bool(self.changes())
        kept = [
            path
            for name in self.names
            if (name in files or name.endswith(".png")) and (path := self.path / name).exists()
            if keep_earlier or digest(path.read_bytes()) != self._digests.get(name)
        ]
        try:
            if kept:
                self._move_aside(kept)
            for name, content in files.items():
                with atomic_write(self.path / name) as file:
                    file.write(content)
                self._digests[name] = digest(content)
        except PermissionError as error:
            raise PermissionError(
                f"Cannot write the results in {self.path} ({error}). If one of them is open in "
                "another program, close it and run this again."
            ) from None
        self._write_manifest()

    def _move_aside(self, paths: list[Path]) -> None:
        place = self._new_subfolder()
        for path in paths:
            path.rename(place / path.name)
        warn(f"Earlier or edited results were moved to {place}.")

    def _new_subfolder(self) -> Path:
        places = (self.path / f"earlier-{number}" for number in itertools.count(1))
        place = next(place for place in places if not place.exists())
        place.mkdir()
        return place


def csv_bytes(rows: Sequence[dict[str, Any]]) -> bytes:
    """Return rows as CSV, with an empty cell for an unknown value."""
    columns, text = list(rows[0]), io.StringIO()
    cells = ([row[name] if row[name] == row[name] else "" for name in columns] for row in rows)
    write_rows(text, [columns, *cells])
    content = text.getvalue()
    # Excel needs the byte order mark to see UTF-8, but it would trouble plain readers of ASCII.
    return content.encode("ascii" if content.isascii() else "utf-8-sig", "backslashreplace")


def text_bytes(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # a file's name may be undecodable


def png_bytes(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=_DPI)
    return file.getvalue()
