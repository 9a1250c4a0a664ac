"""`train`'s options 'CheckpointFile' and 'CheckpointDelay'."""

from typing import Any

from nnclone.files.matfile import save
from nnclone.network.network import Network
from nnclone.optimize.loop import Run
from nnclone.optimize.record import TrainingRecord
from nnclone.parameters import NON_NEGATIVE
from nnclone.structs import Struct

_SECONDS = NON_NEGATIVE._replace(legal="0 or more seconds")


class Checkpoint:
    """Saves the struct ``checkpoint``, with the best `net` so far and `tr`, now and then."""

    OPTIONS = ("CheckpointFile", "CheckpointDelay")

    def __init__(self, filename: Any, delay: Any) -> None:
        self.delay = _SECONDS.checked("CheckpointDelay", delay)
        self.filename = filename
        self.saves = 0
        self._due = 0.0  # at once, so that a bad path fails before any training

    @classmethod
    def from_options(cls, options: dict[str, Any]) -> "Checkpoint | None":
        filename = options.get("CheckpointFile")
        return cls(filename, options.get("CheckpointDelay", 60)) if filename else None

    def is_due(self, run: Run) -> bool:
        return run.seconds >= self._due and not run.stop  # the end is saved in any case

    def save(self, run: Run, net: Network, tr: TrainingRecord) -> None:
        self.saves += 1
        save(self.filename, checkpoint=Struct(net=net, tr=tr, number=self.saves))
        self._due = run.seconds + self.delay
