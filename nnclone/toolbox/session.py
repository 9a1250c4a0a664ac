"""One call of `train` at work: the loop, and those who watch or interrupt it."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.objective import Objective
from nnclone.engine.problem import Subset
from nnclone.engine.threads import BELOW_ANY_THREADS
from nnclone.errors import warn
from nnclone.functions.division import DivideParameters
from nnclone.network.network import Network
from nnclone.network.state import State
from nnclone.optimize.feedback import ProgressBar, is_watched, print_epoch, print_stop
from nnclone.optimize.loop import Run
from nnclone.optimize.record import MaskCell, TrainingRecord
from nnclone.optimize.rules.stepper import Stepper
from nnclone.optimize.rules.trainers import NoTargets
from nnclone.optimize.trainer import Stop
from nnclone.toolbox.diagnosis import (
    LOWER_RULE_RATES,
    notice_poor_last_weights,
    notice_starting_weights,
)
from nnclone.toolbox.examples import Examples
from nnclone.toolbox.preparation import check_memory
from nnclone.toolbox.splitting import Partition

if TYPE_CHECKING:
    from nnclone.toolbox.checkpoint import Checkpoint

Callback = Callable[[Network, TrainingRecord], object]


class TrainingInterrupted(KeyboardInterrupt):
    """Ctrl-C during `train`. It ends the script as usual, and carries what was learned.

    Attributes
    ----------
    net : Network
        With the weights that `train` would have returned if it had stopped there.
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
    """Runs the loop for one network, and shows its progress to those who watch.

    A trainer that applies learning rules gets the `stepper`.
    """

    def __init__(
        self,
        state: State,
        objective: Objective,
        examples: Examples,
        partition: Partition,
        stepper: Stepper | None = None,
    ) -> None:
        self.state, self.objective = state, objective
        self._tools = () if stepper is None else (stepper,)
        self._has_targets = type(objective) is not NoTargets
        self._examples, self._partition = examples, partition
        self.trainer, self.parameters = (
            state.settings["train"].function,
            state.settings["train"].values,
        )
        # The trainer sees only the weights that learn.
        learns_all = objective.weight_count == len(state.weights)
        self._learning = slice(None) if learns_all else state.topology.learning_positions
        if rows := self.trainer.matrix_rows(objective):
            check_memory(
                self.trainer.matrices_held * 8 * rows**2,
                f"{self.trainer.name} needs {rows} x {rows} matrices for "
                f"{objective.weight_count} weights",
                "Use trainscg or trainrp",
            )

    def _record(self, run: Run) -> TrainingRecord:
        """Return the record so far. It shares nothing with the run, so a user may change it."""
        fields: dict[str, Any] = {"divideMode": self.state.divide_mode}
        for kind, setting in self.state.settings.items():
            fields.update({f"{kind}Fcn": setting.name, f"{kind}Param": setting.values.copy()})
        if not self._has_targets:  # there was nothing to divide
            fields.update(divideFcn="dividetrain", divideParam=DivideParameters())
        for name, indices, subset in zip(("train", "val", "test"), *self._partition, strict=True):
            fields.update({f"{name}Ind": indices.copy(), f"{name}Mask": self._mask(subset)})
        return TrainingRecord(fields, **run.results())

    def _mask(self, subset: Subset) -> list[Any]:
        """Return the cell that has 1 for the targets of one set, and NaN for the others."""
        shape = self.objective.problem.t.shape
        values = np.empty(shape if self._has_targets else (1, shape[1]))
        values.fill(np.nan)
        members = subset.members
        values[:, subset.columns] = 1.0 if members is None else np.where(members, 1.0, np.nan)
        if not self._has_targets:  # a row for each neuron of a map would fill the memory
            values = np.broadcast_to(values, shape)
        t = self._examples.t
        if t.steps > 1 or len(t.signals) > 1:
            return t.like(values).cell()
        return MaskCell([values[0] if self._examples.flat_targets else values])

    def _with_weights(self, state: State, learned: Array) -> State:
        weights = state.weights.copy()
        weights[self._learning] = learned
        state.replace_weights(weights)
        return state

    def _snapshot(self, run: Run, learned: Array) -> tuple[Network, TrainingRecord]:
        return Network(self._with_weights(self.state.copy(), learned)), self._record(run)

    def run(self, callback: Callback | None, checkpoint: "Checkpoint | None") -> Network:
        p, bar = self.parameters, ProgressBar()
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
            weights = self.state.weights[self._learning]
            run = Run(self.trainer(self.objective, weights, p, *self._tools))
            try:
                run.finish(observers)
            except KeyboardInterrupt:
                if run.epoch < 0:
                    raise
                run.stop = Stop.USER
                stopped = TrainingInterrupted(
                    "The network that was trained so far is in the attribute .net of this "
                    "exception."
                )
                stopped.net, stopped.tr = self._final_network(run)
                raise stopped from None
            finally:
                bar.close()
                if checkpoint and run.epoch >= 0:
                    self._save(checkpoint, run)
        self._report(run)
        return self._final_network(run)

    def _threads(self) -> AbstractContextManager[object]:
        """Return the team, unless the run is too small for any thread: finding BLAS takes 3 ms."""
        objective = self.objective
        if self.trainer.matrix_rows(objective):
            import_module("scipy.linalg")  # now, so that the team finds its BLAS too
        elif objective.weight_count * objective.problem.t.shape[1] < BELOW_ANY_THREADS:
            return nullcontext()
        return objective.team

    def _save_if_due(self, checkpoint: "Checkpoint", run: Run) -> None:
        if checkpoint.is_due(run):
            self._save(checkpoint, run)

    def _save(self, checkpoint: "Checkpoint", run: Run) -> None:
        checkpoint.save(run, *self._snapshot(run, run.best[1]))

    def _calling(self, callback: Callback) -> Callable[[Run], None]:
        def observer(run: Run) -> None:
            answer = callback(*self._snapshot(run, run.trainer.weights))
            if isinstance(answer, bool | np.bool_) and answer:
                run.stop = run.stop or Stop.USER

        return observer

    def _report(self, run: Run) -> None:
        p = self.parameters
        if p.showCommandLine and 0 < p.show < math.inf:
            print_stop(run)
        if run.stop is Stop.DIVERGED:
            remedy = "Scale the data, or start again with net = init(net)."
            if self._tools:
                remedy = LOWER_RULE_RATES
            elif "lr" in p.fields():
                remedy = "Lower trainParam.lr, or scale the data."
            warn(
                f"Training diverged after epoch {run.epoch}. The returned network has the weights "
                f"of epoch {run.best[0]}. {remedy}"
            )
        if run.trainer.keeps_best:
            notice_starting_weights(run, self.objective.validates)
        else:
            notice_poor_last_weights(run, self.state)

    def _final_network(self, run: Run) -> Network:
        return Network(self._with_weights(self.state, run.best[1]), self._record(run))
