"""The finished runs of a comparison, a line each, so that an interrupted one can resume."""

from pathlib import Path
from typing import Any

import numpy as np

from nnclone.network.network import Network
from nnclone.studies.folder import Folder, digest
from nnclone.studies.runs import Row, Study, has_failed

JOURNAL = "finished-runs.log"
Key = tuple[str, int, int]


def _key(row: Row) -> Key:
    return row["setting"], row["seed"], row["fold"]


def fingerprint(net: Network, x: Any) -> str:
    """Identify an untrained network by what it is and does, whatever code has built it."""
    values = [setting.values for setting in net._settings.values()]
    values += [step.parameters for port in (net._input, net._output) for step in port.steps]
    fields = [{name: np.asarray(group[name]).tolist() for name in group} for group in values]
    # Six digits, as another machine may round the last ones differently.
    numbers = [f"{number:.6g}" for number in (*net._weights, *net(x[:, :5]).flat)]
    return digest(repr((net, net.divideMode, fields, numbers)).encode())


def identity(study: Study, networks: dict[str, str]) -> dict[str, Any]:
    """Return all that runs must share to be pooled. The number of seeds may grow."""
    x, t, classes = study.samples
    return {
        "data": digest(x.tobytes(), t.tobytes(), repr((x.shape, bool(classes))).encode()),
        "folds or holdout": [study.design.folds, study.design.held_out],
        "settings": sorted(networks),
        "networks or parameters": networks,
    }


class Journal:
    """The runs by setting, seed and fold: in memory and, given a folder, on disk."""

    def __init__(self, folder: Folder | None) -> None:
        self.rows: dict[Key, Row] = {}
        self._path = folder.path / JOURNAL if folder else None
        if self._path and self._path.exists():
            self._read(self._path)
        if folder and (changed := folder.changes()):
            if self.rows:
                raise ValueError(
                    f"{folder.path} holds runs with other {changed[0]}, which must not be mixed "
                    f"with these. Choose another folder with out=, or delete {self._path} to "
                    "start again."
                )
            folder.start_again()

    def _read(self, path: Path) -> None:
        import json

        for line in path.read_bytes().splitlines():
            checksum, _, text = line.partition(b" ")
            if checksum == _checksum(text):  # a line that a kill has cut short is run again
                row = json.loads(text)
                self.rows.setdefault(_key(row), row)

    def add(self, row: Row) -> None:
        import json

        self.rows[_key(row)] = row
        # A failure may have a passing cause, such as a lack of memory, so it is tried again.
        if self._path and not has_failed(row):
            text = json.dumps(row).encode("ascii")
            with self._path.open("ab") as file:
                file.write(b"\n" + _checksum(text) + b" " + text)


def _checksum(text: bytes) -> bytes:
    return digest(text)[:8].encode("ascii")
