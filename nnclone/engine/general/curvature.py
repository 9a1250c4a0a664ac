"""J'J with the exact Jacobian through time (Williams and Zipser 1989; De Jesus and Hagan 2007).

Take the whole network as one group. Its state holds the outputs and every layer that is read with
a delay. The derivatives of that state by the weights obey the `Recurrence`, where b is the
derivative within one step, and the rows of J are those of the outputs. The series is walked
forwards in blocks, each of which hands its last steps to the next and adds its rows to J'J. So
memory does not grow with the number of steps.
"""

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.general.backward import Linearisation, pick
from nnclone.engine.general.forward import Trace
from nnclone.engine.general.plan import Plan
from nnclone.engine.general.recurrence import Recurrence, block_columns
from nnclone.engine.scratch import Scratch
from nnclone.engine.topology import from_layer

_BLOCK_NUMBERS = 170_000  # derivatives that one block should hold
_FEWEST_COLUMNS = 64  # with fewer, reading J'J costs more than adding to it


class Curvature:
    """Builds J'J for the residuals ``error_weights * (mix @ outputs - targets)``.

    `error_weights` is (targets, steps, sequences), with 0 where there is no residual.
    """

    def __init__(self, plan: Plan, error_weights: Array, mix: Array | None) -> None:
        self._group, self._mix = plan.whole, mix
        self._count = len(plan.topology.learning_positions)
        self._past = max(self._group.delays, default=0)
        state_rows = np.arange(self._group.state_size)
        outputs = (self._group.state[from_layer(number)] for number in plan.topology.outputs)
        self._output_rows = np.concatenate([state_rows[rows] for rows in outputs])
        _, steps, self._sequences = error_weights.shape
        self._error_weights = error_weights.reshape(-1, steps * self._sequences)
        # A sequence is followed up to its last residual. Later derivatives might overflow.
        has_residual = np.count_nonzero(error_weights, axis=0) > 0
        followed = np.logical_or.accumulate(has_residual[::-1])[::-1]
        self._lengths = followed.sum(axis=0)
        self._followed = followed.reshape(1, -1).astype(float)
        self._has_residual = has_residual.ravel()

        # A block has about `_width` columns: some steps of a few sequences, side by side.
        per_column = self._group.state_size * (self._count + self._group.neurons)
        self._width = max(_BLOCK_NUMBERS // max(per_column, 1), _FEWEST_COLUMNS)
        shortest_block = min(steps, 4 * self._past + 1)  # or handing over would be most of the work
        self._side_by_side = max(self._width // shortest_block, 1)
        self._total = np.empty((self._count, self._count))
        self._scratch = Scratch()

    def build(self, trace: Trace) -> Array:
        """Return J'J, of which only the upper triangle is filled. The next call overwrites it."""
        self._total.fill(0.0)
        sequences = np.flatnonzero(self._lengths)
        for start in range(0, len(sequences), self._side_by_side):
            self._add_sequences(trace, sequences[start : start + self._side_by_side])
        return self._total

    def _add_sequences(self, trace: Trace, chosen: Indices) -> None:
        """Add the rows of J for the chosen sequences, one block of time steps after the other."""
        group, past = self._group, self._past
        length = int(self._lengths[chosen].max())
        block_steps = max(self._width // len(chosen), past)
        handed_over: Array | float = 0.0  # the initial states do not depend on the weights
        for start in range(0, length, block_steps):
            steps = range(start, min(start + block_steps, length))
            columns = block_columns(steps, chosen, self._sequences)
            followed = pick(self._followed, columns)[0]
            local = Linearisation(trace, group, columns, len(followed), followed)
            # The derivatives of the state, as (weights, sequences, steps, state).
            x = self._scratch(
                "derivatives", self._count, len(chosen), past + len(steps), group.state_size
            )
            x[:, :, :past] = handed_over
            self._fill_within_step(local, x[:, :, past:])
            if past:
                x = Recurrence(group, local.couplings, len(chosen), len(steps)).solve(x)
                handed_over = x[:, :, -past:].copy()
            used = np.flatnonzero(self._has_residual[columns])
            if len(used):
                error_weights = pick(self._error_weights, columns)[:, used]
                self._add_rows(x[:, :, past:], used, error_weights)

    def _fill_within_step(self, local: Linearisation, b: Array) -> None:
        """Write b: the derivatives of the state by the weights, with earlier states held fixed."""
        _, sequences, steps, size = b.shape
        filled = 0
        factors = [factor for node in self._group.nodes for factor in local.by_weights(node)]
        for span, slopes, d in sorted(factors, key=lambda factor: factor[0].start):
            b[filled : span.start] = 0.0  # the weights of layers that no output needs
            filled = max(filled, span.stop)
            # Both factors get the steps and the state as one long axis, along which NumPy is quick.
            long_axis = (sequences, steps * size)
            left = slopes.repeat(size, axis=2).reshape(*slopes.shape[:2], *long_axis)
            right = d.swapaxes(1, 2).reshape(len(d), *long_axis)
            np.multiply(left, right, b[span].reshape(len(slopes), len(d), *long_axis))
        b[filled:] = 0.0

    def _add_rows(self, x: Array, places: Indices, error_weights: Array) -> None:
        """Add the rows of J for the steps at these places of a block."""
        from scipy.linalg.blas import dsyrk

        rows = np.empty((self._count, len(self._output_rows), *x.shape[1:3]))
        for output, state_row in enumerate(self._output_rows):
            rows[:, output] = x[..., state_row]
        rows = rows.reshape(*rows.shape[:2], -1)
        if len(places) < rows.shape[2]:
            rows = rows.take(places, axis=2)
        if self._mix is not None:
            rows = self._mix @ rows
        rows *= error_weights
        # The transposes are in BLAS's order, so nothing is copied.
        jacobian = rows.reshape(self._count, -1).T
        dsyrk(1.0, jacobian, 1.0, self._total.T, trans=1, lower=1, overwrite_c=True)
