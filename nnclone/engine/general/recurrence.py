"""The linear recurrence that all derivatives through time obey.

Once the outputs of a loop are known, a small change x of its state follows

    x(t) = b(t) + sum over the delays d of A_d(t) x(t - d),

where b is what enters at step t and A_d are the couplings of a `Linearisation`. With the steps of
a sequence in one long vector, that is (I - A) x = b, and I - A is a banded lower triangle. LAPACK
solves it, or its transpose, with no Python loop. For a wide state and many right sides, one small
matrix product per step is faster.

The unknowns are (right sides, sequences, past + steps, state). The first `past` steps of each
sequence are given, and stay as they are.
"""

import numpy as np

from nnclone.arrays import Array, Indices
from nnclone.engine.general.backward import Columns, Coupling
from nnclone.engine.general.plan import Group
from nnclone.engine.scratch import Scratch

# Costs in nanoseconds. They are constants, so that no result ever depends on a clock.
_ROW_COST = 8.0  # LAPACK's work on one row and right side, besides its multiplications
_BAND_COST = 0.15  # one of those multiplications
_STEP_COST = 2500.0  # the NumPy calls of one step
_PRODUCT_COST = 0.06  # one multiplication in a small matrix product

_scratch = Scratch()  # fresh memory for each block would cost more than the work on it


def block_columns(steps: range, chosen: Indices, sequences: int) -> Columns:
    """Return the columns of some steps of the chosen sequences, one sequence after the other."""
    if sequences == 1:
        return slice(steps.start, steps.stop)
    return (chosen[:, None] + sequences * np.arange(steps.start, steps.stop)).ravel()


def band_size(group: Group) -> int:
    """Return how many numbers the band holds for each step of a sequence."""
    return (group.delays[-1] + 1) * group.state_size**2


class Recurrence:
    """The recurrence of a group over a block, whose columns are those of `block_columns`."""

    def __init__(self, group: Group, couplings: list[Coupling], sequences: int, steps: int) -> None:
        self._group, self._couplings = group, couplings
        self._sequences, self._steps = sequences, steps
        self._size, self.past = group.state_size, group.delays[-1]
        # A step reads this many numbers: the states from its longest delay to its shortest.
        self._window = (self.past - group.delays[0] + 1) * self._size

    def unknowns(self, right_side: Array) -> Array:
        """Return the unknowns for one right side of shape (state, columns), after a past of 0."""
        x = np.zeros((1, self._sequences, self.past + self._steps, self._size))
        x[0, :, self.past :] = right_side.T.reshape(self._sequences, self._steps, self._size)
        return x

    def solve(self, x: Array) -> Array:
        """Return the solution, which holds until the next call. `x` holds b, and is used up.

        The array must be contiguous.
        """
        # Compare what one time step costs with each method.
        rows = len(x) * self._sequences * self._size
        by_band = rows * (_ROW_COST + _BAND_COST * (self.past + 1) * self._size)
        by_steps = _STEP_COST + rows * self._window * _PRODUCT_COST
        if by_band >= by_steps:
            return self._solve_steps(x)
        self._solve_band(x, "T")
        return x

    def solve_transposed(self, x: Array) -> None:
        """Replace b by the x of (I - A)' x = b, which runs backwards in time."""
        self._solve_band(x, "N")

    def _subtract_couplings(self, matrices: Array) -> None:
        """Write -A into zeros of shape (sequences, steps, state, window), oldest delay first."""
        for delay, rows, slopes in self._couplings:
            start = (self.past - delay) * self._size
            part = matrices[..., start + rows.start : start + rows.stop]
            part -= slopes.T.reshape(part.shape)

    def _solve_band(self, x: Array, transposed: str) -> None:
        from scipy.linalg.lapack import dtbtrs

        if not x.size:
            return
        # Each row of I - A is stored up to its diagonal, which LAPACK reads as a column of the
        # transpose. The rows of one step therefore each start one place further to the left.
        size, length = self._size, (self.past + 1) * self._size
        band = _scratch("matrices", self._sequences, self.past + self._steps, size * length)
        band.fill(0.0)
        # Reading the same memory with rows that are one number shorter gives exactly that shift.
        unknown_steps = band[:, self.past :, size - 1 : -1]
        skewed = unknown_steps.reshape(self._sequences, -1, size, length - 1)
        self._subtract_couplings(skewed)
        right_sides = x.reshape(len(x), -1).T
        # The first "U" means an upper triangle. The second means a diagonal of ones, never read.
        dtbtrs(band.reshape(-1, length).T, right_sides, "U", transposed, "U", overwrite_b=True)

    def _solve_steps(self, x: Array) -> Array:
        """Run the recurrence as it is written, with the right sides as the last axis.

        A step then reads and writes whole blocks of memory, which more than repays the copy.
        """
        from scipy.linalg.blas import dgemm

        size, window, count = self._size, self._window, len(x)
        matrices = _scratch("matrices", self._sequences, self._steps, size, window)
        matrices.fill(0.0)
        self._subtract_couplings(matrices)
        solution = _scratch("solution", *x.shape[1:], count)
        solution[...] = x.transpose(1, 2, 3, 0)
        series = solution.reshape(self._sequences, -1, count)
        for step in range(self._steps):
            oldest, now = step * size, (step + self.past) * size
            if self._sequences > 1:
                read = series[:, oldest : oldest + window]
                series[:, now : now + size] -= matrices[:, step] @ read
            else:  # BLAS subtracts in place. The transposes are in its order, so nothing is copied.
                read, written = series[0, oldest : oldest + window], series[0, now : now + size]
                dgemm(-1.0, read.T, matrices[0, step].T, 1.0, written.T, 0, 0, True)
        return solution.transpose(3, 0, 1, 2)
