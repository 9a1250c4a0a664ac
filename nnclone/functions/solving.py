"""Linear least squares as MATLAB's left division solves it, by QR with column pivoting.

The pivoting takes the columns in the order of what each adds to those before it. Columns that add
no more than rounding error are left out, and their unknowns are exactly 0. This is the basic
solution. NumPy's `lstsq` and `pinv` give the shortest solution instead, which is another one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class BasicSolution(NamedTuple):
    x: NDArray[Any]
    rank: int
    tolerance: float  # a column that adds no more than this was left out
    is_rank_deficient: bool

    def warning(self) -> str:
        """Return MATLAB's words for a matrix whose rank is deficient."""
        return f"Rank deficient, rank = {self.rank}, tol = {self.tolerance:e}."


def basic_solution(a: NDArray[Any], b: NDArray[Any]) -> BasicSolution:
    """Solve ``a @ x = b`` in the least-squares sense. `a` must be finite and not empty.

    Examples
    --------
    >>> basic_solution(np.array([[1.0, 2.0]]), np.array([[4.0]])).x.tolist()
    [[0.0], [2.0]]
    """
    from scipy.linalg import qr_multiply, solve_triangular

    kind = np.result_type(a, b)
    is_known = np.isfinite(b).all(axis=0)  # other columns are solved as zeros, and give NaN
    left = np.array(a, kind, order="F")
    right = np.where(is_known, b, 0).astype(kind)
    # This gives b' conj(Q), the transpose of Q^H b, without ever forming Q.
    projected, r, order = qr_multiply(
        left, right.T, pivoting=True, conjugate=True, overwrite_a=True
    )
    diagonal = np.abs(r.diagonal())
    tolerance = float(max(a.shape) * np.finfo(diagonal.dtype).eps * diagonal[0])
    rank = int(np.count_nonzero(diagonal > tolerance))
    x = np.zeros((a.shape[1], b.shape[1]), kind)
    x[order[:rank]] = solve_triangular(r[:rank, :rank], projected.T[:rank], check_finite=False)
    x[:, ~is_known] = np.nan
    return BasicSolution(x, rank, tolerance, rank < min(a.shape))
