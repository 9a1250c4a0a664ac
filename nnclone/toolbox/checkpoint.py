"""`train`'s options 'CheckpointFile' and 'CheckpointDelay'.

A checkpoint guards work, so it must never cost any. A write that fails does not end the run. A
file that was there before the run is not replaced by starting weights, and a copy of it is kept
for as long as this run is unfinished.
"""

import itertools
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from nnclone.errors import warn
from nnclone.files.atomic import atomic_write, check_writable
from nnclone.files.matfile import save
from nnclone.network.network import Network
from nnclone.optimize.loop import Run
from nnclone.optimize.record import TrainingRecord
from nnclone.optimize.trainer import Stop
from nnclone.parameters import NON_NEGATIVE
from nnclone.structs import Struct

_SECONDS = NON_NEGATIVE._replace(legal="0 or more seconds")
_RETRY_PAUSES = (0.05, 0.15, 0.4)  # seconds; a virus scanner lets go of a file soon
_UNFINISHED = (None, Stop.USER, Stop.DIVERGED)


class Checkpoint:
    """Saves the struct ``checkpoint``, with the best `net` so far and `tr`, now and then."""

    def __init__(self, filename: Any, delay: Any) -> None:
        self.delay = _SECONDS.checked("CheckpointDelay", delay)
        self.path = Path(filename) if Path(filename).suffix else Path(f"{Path(filename)}.mat")
        check_writable(self.path)  # so that a bad path fails before any training
        self.saves = 0
        self._holds_earlier_run = self.path.exists()
        self._earlier_copy: Path | None = None
        self._is_failing = False
        self._due = self.delay if self._holds_earlier_run else 0.0

    def is_due(self, run: Run) -> bool:
        return run.seconds >= self._due and not run.stop  # the end is saved in any case

    def save(self, run: Run, net: Network, tr: TrainingRecord) -> None:
        """Write the checkpoint, or warn that it could not be written."""
        self._due = run.seconds + self.delay
        if self._holds_earlier_run and run.best[0] == 0:
            if run.stop:
                warn(f"Training did not improve the network, so {self.path} is left as it was.")
            return
        checkpoint = Struct(net=net, tr=tr, number=self.saves + 1)
        # A lasting fault must not slow down every epoch, nor be reported at each.
        is_news = bool(run.stop) or not self._is_failing
        try:
            self._write_patiently(checkpoint, run.stop not in _UNFINISHED, is_news)
        except (OSError, MemoryError, TypeError, ValueError) as error:  # such as odd userdata
            self._is_failing = True
            if is_news:
                warn(self._failure(run, error))
        else:
            self.saves, self._is_failing = self.saves + 1, False

    def _write_patiently(self, checkpoint: Struct, is_finished: bool, retry: bool) -> None:
        for pause in _RETRY_PAUSES if retry else ():
            try:
                return self._write(checkpoint, is_finished)
            except OSError:
                time.sleep(pause)
        return self._write(checkpoint, is_finished)

    def _write(self, checkpoint: Struct, is_finished: bool) -> None:
        if self._holds_earlier_run and not (is_finished or self._earlier_copy):
            self._copy_earlier_run()
        save(self.path, checkpoint=checkpoint)
        self._holds_earlier_run = False
        if is_finished and self._earlier_copy:
            with suppress(OSError):  # a spare copy does no harm
                self._earlier_copy.unlink()

    def _copy_earlier_run(self) -> None:
        if not self.path.exists():
            return
        stems = (f"{self.path.stem}-earlier-{number}" for number in itertools.count(1))
        copy = next(path for path in map(self.path.with_stem, stems) if not path.exists())
        with atomic_write(copy) as file:
            file.write(self.path.read_bytes())
        self._earlier_copy = copy
        warn(f"{self.path} was there before this run. It is kept as {copy} until the run finishes.")

    def _failure(self, run: Run, error: Exception) -> str:
        if run.stop:
            advice = "The file does not hold the result of this run, so save the network yourself."
        else:
            advice = "Training goes on, and the next checkpoint will be tried as usual."
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        return f"The checkpoint {self.path} was not written at epoch {run.epoch}: {cause}. {advice}"
