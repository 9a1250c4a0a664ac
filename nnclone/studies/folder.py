"""A folder of results, in which nothing of the user's is ever overwritten."""

from __future__ import annotations

import io
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nnclone.errors import warn
from nnclone.files.atomic import FileName, atomic_write
from nnclone.files.tables.writer import write_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MANIFEST = "nnclone-study.json"
_DPI = 200


def digest(*parts: bytes) -> str:
    from hashlib import sha256

    return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()


class Folder:
    """Its manifest says which study it holds, and what we last wrote into each file."""

    def __init__(self, path: FileName, kind: str, request: Any, names: Iterable[str]) -> None:
        """Check, before any work, that the files in `names` are ours to write."""
        import json

        self.path, self.kind, self.names = Path(path), kind, list(names)
        self.request = json.loads(json.dumps(request))
        self._earlier_request = self.request
        self._digests: dict[str, str] = {}
        if self.path.exists() and not self.path.is_dir():
            raise NotADirectoryError(f"{self.path} is a file. Choose a folder for the results.")
        if (self.path / _MANIFEST).exists():
            self._read_manifest()
        elif taken := [name for name in self.names if (self.path / name).exists()]:
            raise FileExistsError(
                f"{self.path} already holds {taken[0]}, which this study would overwrite. "
                "Choose another folder for the results, or move that file."
            )
        else:
            self.path.mkdir(parents=True, exist_ok=True)
            self._write_manifest()

    def _read_manifest(self) -> None:
        import json

        try:
            manifest = json.loads((self.path / _MANIFEST).read_bytes())
            kind, self._earlier_request = manifest["kind"], dict(manifest["request"])
            self._digests = dict(manifest["files"])
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{self.path / _MANIFEST} is damaged. Choose another folder for the results."
            ) from None
        if kind != self.kind:
            raise FileExistsError(
                f"{self.path} holds the results of nnclone {kind}. Choose another folder."
            )

    def _write_manifest(self) -> None:
        import json

        manifest = {"kind": self.kind, "request": self.request, "files": self._digests}
        with atomic_write(self.path / _MANIFEST) as file:
            file.write(json.dumps(manifest, indent=1).encode("ascii"))

    def changes(self) -> list[str]:
        """Return the parts of the request that differ from those of the results in the folder."""
        return [
            key for key, value in self.request.items() if self._earlier_request.get(key) != value
        ]

    def start_again(self) -> None:
        """Give the folder to this request. Older results will be moved aside like edited ones."""
        self._earlier_request, self._digests = self.request, {}
        self._write_manifest()

    def publish(self, files: dict[str, bytes], keep_earlier: bool = False) -> None:
        """Write the files. Those that the user has edited, or all if asked, are moved aside."""
        keep_earlier = keep_earlier or bool(self.changes())
        kept = [
            path
            for name in self.names
            if name in files and (path := self.path / name).exists()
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
        places = (self.path / f"earlier-{number}" for number in itertools.count(1))
        place = next(place for place in places if not place.exists())
        place.mkdir()
        for path in paths:
            path.rename(place / path.name)
        warn(f"Earlier or edited results were moved to {place}.")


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
