"""A narrow loop over a long series, solved for all steps at once (Lim and others 2024).

One sweep turns a guess s of the state at every step into F(s), and the loop's answer is the only s
with F(s) = s. Newton's correction solves the `Recurrence` with b = F(s) - s. In training, the
state at the last weights is such a good guess that a few sweeps reach rounding level.

The correction also tells how far the guess is from the answer, with all the growth of errors
along the series. A guess is accepted only when that distance is at rounding level. In every other
case, as in a chaotic or diverging loop, the caller runs the loop step by step.
"""

import math
import sys

import numpy as np

from nnclone.arrays import Array
from nnclone.engine.general.backward import Linearisation
from nnclone.engine.general.forward import LaidOutFeed, Trace
from nnclone.engine.general.plan import Group
from nnclone.engine.general.recurrence import Recurrence, band_size, block_columns

# Distances from the answer, relative to the largest value of each row of the state.
_ROUNDING = 2e-14
_GROWN_ROUNDING = 1e-11  # a loop with a long memory sums up the rounding of many steps
_HOPELESS = 0.3  # from here, more sweeps are seldom quicker than the plain loop
_USUAL_SWEEPS, _MOST_SWEEPS = 5, 10
# Costs in nanoseconds. They are constants, so that no result ever depends on a clock.
_STEP_COST = 1200  # of one layer in one step of the plain loop
_SWEEP_COST = 40_000  # the calls of one layer in one sweep
_NUMBER_COST = 2  # each derivative that a sweep computes


def is_worth_trying(group: Group, series: LaidOutFeed) -> bool:
    """Say whether the usual number of sweeps is less work than the plain loop."""
    numbers = band_size(group) + (group.state_size + 2) * group.neurons
    sweep = _SWEEP_COST * len(group.nodes) + _NUMBER_COST * numbers * series.width
    return _USUAL_SWEEPS * sweep < _STEP_COST * len(group.nodes) * series.steps


def settle(trace: Trace, group: Group, guess: Array) -> bool:
    """Sweep a driven loop until the trace holds its answer. Say whether that was reached."""
    steps, sequences, width = trace.series.steps, trace.series.sequences, trace.series.width
    columns = block_columns(range(steps), np.arange(sequences), sequences)
    last_distance = math.inf
    for sweep in range(_MOST_SWEEPS):
        trace.sweep(group, {source: guess[rows] for source, rows in group.state.items()})
        state = trace.state(group)
        couplings = Linearisation(trace, group, columns, width).couplings
        recurrence = Recurrence(group, couplings, sequences, steps)
        x = recurrence.solve(recurrence.unknowns((state - guess)[:, columns]))
        correction = x[0, :, recurrence.past :].T.reshape(guess.shape)
        sizes = np.abs(state).max(axis=1) + sys.float_info.min  # a row of zeros must not give 0/0
        relative_corrections = np.abs(correction).max(axis=1) / sizes
        distance = float(relative_corrections.max(initial=0.0))
        if not math.isfinite(distance) or (sweep and distance > _HOPELESS):
            return False
        # After a correction this small, all that Newton's method can leave is rounding.
        if distance <= _ROUNDING or max(distance, last_distance) <= _GROWN_ROUNDING:
            return True
        guess, last_distance = guess + correction, distance
    return False
