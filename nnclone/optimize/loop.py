"""The one epoch loop. It owns the stop rules, validation, the best weights and the history."""

import math
from array import array
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from nnclone.arrays import Array
from nnclone.optimize.trainer import COMMON_STATES, Stop, Trainer


class Run:
    """One training run. Observers read it after each epoch, and may set `stop`."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer = trainer
        self.states = COMMON_STATES + trainer.states
        self.limits = trainer.limits()
        self.stop: Stop | None = None
        self.epoch = -1  # the last one recorded
        self.seconds = 0.0
        # The result so far. It is one value, so that Ctrl-C never parts weights from their epoch.
        self.best = (0, trainer.weights)
        self._history = array("d")  # the states of each epoch, one after the other

    def latest(self, state: str) -> float:
        return self._history[self.epoch * len(self.states) + self.states.index(state)]

    def series(self, state: str) -> Array:
        """Return one state's values so far."""
        return np.array(self._history[self.states.index(state) :: len(self.states)])

    def results(self) -> dict[str, Any]:
        """Return the fields of ``tr`` that the run has made so far. They are copies."""
        trainer, last = self.trainer, max(self.epoch, self.best[0])
        best_epoch = self.best[0] if trainer.counts_best_epoch else 0
        by_epoch = np.array(self._history).reshape(-1, len(self.states))[: last + 1]
        series = dict(zip(self.states, by_epoch.T.copy(), strict=True))
        series["epoch"] = series["epoch"].astype(np.intp)
        if trainer.common_states is not COMMON_STATES:
            series = {state: series[state] for state in trainer.common_states + trainer.states}
        measures = filter(series.__contains__, ("perf", "vperf", "tperf"))
        return {
            "stop": str(self.stop or ""),
            "num_epochs": last,
            "best_epoch": best_epoch,
            "goal": self.limits.goal,
            "states": list(series),
            **series,
            **{f"best_{s}": float(series[s][best_epoch]) for s in measures},
        }

    def finish(self, observers: Sequence[Callable[["Run"], object]]) -> None:
        """Evaluate, record, test for a stop and step, from epoch 0 until a stop."""
        trainer, objective, p = self.trainer, self.trainer.objective, self.limits
        started, lowest, failures, unit = perf_counter(), math.inf, 0, objective.unit
        while True:
            epoch = self.epoch + 1
            perf, slope = trainer.perf * unit, math.sqrt(trainer.gradient.dot(trainer.gradient))
            finite = math.isfinite(perf + slope) or trainer.goes_on_without_performance()
            if epoch and not finite:
                self.stop = Stop.DIVERGED
                return
            vperf, tperf = objective.held_out(trainer.weights)
            score = vperf if objective.validates else perf
            if score < lowest:
                failures = 0
            elif objective.validates and score != lowest:
                failures += 1

            self.seconds = perf_counter() - started
            row = [epoch, self.seconds, perf, vperf * unit, tperf * unit, slope * unit, failures]
            for state in trainer.states:
                row.append(getattr(trainer, state))
            self._history.fromlist(row)
            if score < lowest:
                lowest, self.best = score, (epoch, trainer.weights)
            elif not trainer.keeps_best:
                self.best = (epoch, trainer.weights)
            self.epoch = epoch

            self.stop = self._stop_reason(p, perf, slope, failures) if finite else Stop.DIVERGED
            for observer in observers:
                observer(self)
            if self.stop:
                return
            trainer.step()

    def _stop_reason(self, p: Any, perf: float, slope: float, failures: int) -> Stop | None:
        if perf <= p.goal:
            return Stop.GOAL
        if self.epoch >= p.epochs:
            return Stop.EPOCHS
        if self.seconds >= p.time:
            return Stop.TIME
        if slope <= p.min_grad:
            return Stop.GRADIENT
        if own_reason := self.trainer.stop_reason():
            return own_reason
        return Stop.VALIDATION if 0 < p.max_fail <= failures else None
