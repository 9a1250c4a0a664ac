"""The finished runs of a comparison, a line each, so that an interrupted one can resume."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from nnclone.files.atomic import atomic_write
from nnclone.studies.folder import Folder, digest
from nnclone.studies.runs import Row, Study, has_failed

JOURNAL = "finished-runs.log"
NETWORKS = "networks or parameters"  # the part of `identity` that holds the fingerprints
STRATIFICATION = "stratification"
Key = tuple[str, int, int]


def _key(row: Row) -> Key:
    return row["setting"], row["seed"], row["fold"]


def identity(study: Study, networks: dict[str, str]) -> dict[str, Any]:
    """Return all that runs must share to be pooled. The number of seeds may grow."""
    x, t, classes, _ = study.samples
    strata, groups, in_time = study.design.splitter
    # None stands for the plain choice, which is also meant where a folder lacks the entry.
    return {
        "data": digest(x.tobytes(), t.tobytes(), repr((x.shape, bool(classes))).encode()),
        "folds or holdout": [study.design.folds, study.design.held_out],
        "groups": None if groups is None else digest(groups.astype("<i8").tobytes()),
        "time order": in_time or None,
        STRATIFICATION: strata is not None or None,
        "class weights": study.class_weights,
        "settings": sorted(networks),
        NETWORKS: networks,
    }


class Journal:
    """The runs by setting, seed and fold: in memory and, given a folder, on disk."""

    def __init__(self, folder: Folder | None) -> None:
        self.rows: dict[Key, Row] = {}
        self._path = folder.path / JOURNAL if folder else None
        if self._path and self._path.exists():
            self._read(self._path)

    def _read(self, path: Path) -> None:
        import json

        for line in path.read_bytes().splitlines():
            checksum, _, text = line.partition(b" ")
            if checksum == _checksum(text):  # a line that a kill has cut short is run again
                row = json.loads(text)
                self.rows.setdefault(_key(row), row)

    def add(self, row: Row) -> None:
        self.rows[_key(row)] = row
        # A failure may have a passing cause, such as a lack of memory, so it is tried again.
        if self._path and not has_failed(row):
            with self._path.open("ab") as file:
                file.write(_line(row))

    def keep_only(self, settings: Container[str]) -> None:
        """Forget the runs of all other settings, on disk too."""
        self.rows = {key: row for key, row in self.rows.items() if row["setting"] in settings}
        if self._path:
            with atomic_write(self._path) as file:
                file.writelines(map(_line, self.rows.values()))


def _line(row: Row) -> bytes:
    import json

    text = json.dumps(row).encode("ascii")
    return b"\n" + _checksum(text) + b" " + text


def _checksum(text: bytes) -> bytes:
    return digest(text)[:8].encode("ascii")
