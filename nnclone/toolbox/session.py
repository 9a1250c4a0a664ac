"""One call of `train` at work: the loop, and those who watch or interrupt it."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.objective import Objective
from nnclone.engine.threads import BELOW_ANY_THREADS
from nnclone.errors import warn
from nnclone.functions.division import Split
from nnclone.network.network import Network
from nnclone.optimize.feedback import ProgressBar, is_watched, print_epoch, print_stop
from nnclone.optimize.loop import Run
from nnclone.optimize.record import TrainingRecord, mask
from nnclone.optimize.trainer import Stop
from nnclone.toolbox.checkpoint import Checkpoint
from nnclone.toolbox.problem import check_memory

Callback = Callable[[Network, TrainingRecord], object]


class TrainingInterrupted(KeyboardInterrupt):
    """Ctrl-C during `train`. It ends the script as usual, and carries what was learned.

    Attributes
    ----------
    net : Network
        With the best weights so far.
    tr : TrainingRecord

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> try:
    ...     net = train(patternnet(), x, t)
    ... except TrainingInterrupted as stopped:
    ...     net = stopped.net
    """

    net: Network
    tr: TrainingRecord


class Session:
    """Runs the loop for one network, and shows its state to those who watch."""

    def __init__(self, net: Network, objective: Objective, split: Split) -> None:
        self.net, self.objective = net, objective
        self.trainer = net._settings["train"].function
        check_memory(self.trainer, objective)
        shape = objective.problem.t.shape[net._flat_targets :]
        self.header: dict[str, Any] = {"divideMode": net.divideMode}
        for kind, setting in net._settings.items():
            self.header.update({f"{kind}Fcn": setting.name, f"{kind}Param": setting.values.copy()})
        for name, indices in zip(("train", "val", "test"), split, strict=True):
            self.header.update({f"{name}Ind": indices, f"{name}Mask": mask(indices, shape)})

    def state(self, run: Run, weights: Array) -> tuple[Network, TrainingRecord]:
        net = self.net.copy()
        net._weights[:] = weights
        return net, TrainingRecord(self.header, **run.results())

    def run(self, callback: Callback | None, checkpoint: Checkpoint | None) -> Network:
        p, bar = self.net.trainParam, ProgressBar()
        observers: list[Callable[[Run], object]] = []
        if callback:
            observers.append(self._calling(callback))
        if checkpoint:
            observers.append(partial(self._save_if_due, checkpoint))
        if p.showCommandLine:
            observers.append(print_epoch)
        if p.showWindow and is_watched():
            observers.append(bar)

        with self._threads(), np.errstate(all="ignore"):
            run = Run(self.trainer(self.objective, self.net._weights, p))
            try:
                run.finish(observers)
            except KeyboardInterrupt:
                if run.epoch < 0:
                    raise
                run.stop = Stop.USER
                stopped = TrainingInterrupted("The best network so far is this exception's .net")
                stopped.net, stopped.tr = self._final_network(run)
                raise stopped from None
            finally:
                bar.close()
                if checkpoint and run.epoch >= 0:
                    self._save(checkpoint, run)
        self._report(run)
        return self._final_network(run)

    def _threads(self) -> AbstractContextManager[Any]:
        """Return the team, unless the run is too small for any thread: finding BLAS takes 3 ms."""
        objective = self.objective
        if self.trainer.matrix_rows(objective):
            import_module("scipy.linalg")  # now, so that the team finds its BLAS too
        elif objective.weight_count * objective.problem.t.shape[1] < BELOW_ANY_THREADS:
            return nullcontext()
        return objective.model.team

    def _save_if_due(self, checkpoint: Checkpoint, run: Run) -> None:
        if checkpoint.is_due(run):
            self._save(checkpoint, run)

    def _save(self, checkpoint: Checkpoint, run: Run) -> None:
        checkpoint.save(run, *self.state(run, run.best[1]))

    def _calling(self, callback: Callback) -> Callable[[Run], None]:
        def observer(run: Run) -> None:
            answer = callback(*self.state(run, run.trainer.weights))
            if isinstance(answer, bool | np.bool_) and answer:
                run.stop = run.stop or Stop.USER

        return observer

    def _report(self, run: Run) -> None:
        p = self.net.trainParam
        if p.showCommandLine and 0 < p.show < math.inf:
            print_stop(run)
        if run.stop is Stop.DIVERGED:
            warn(
                f"Training diverged after epoch {run.epoch}; the network has the weights of epoch "
                f"{run.best[0]}. Lower trainParam.lr, or scale the data."
            )

    def _final_network(self, run: Run) -> Network:
        """Give the network its best weights, and a record that owns its series."""
        record = TrainingRecord(self.header, **run.results())
        for state in run.states:
            record[state] = record[state].astype(np.intp if state == "epoch" else np.float64)
        self.net._weights, self.net._record = run.best[1].copy(), record
        return self.net
