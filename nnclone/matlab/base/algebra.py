"""Linear algebra, on LAPACK as in MATLAB."""

from typing import Any

import numpy as np

from nnclone.matlab.base.arguments import (
    along,
    choice,
    expanded,
    flat,
    is_double_vector,
    is_vector,
    results,
    silently,
    to_floats,
    to_matrix,
    to_scalar,
)
from nnclone.matlab.base.messages import warn_as_matlab
from nnclone.matlab.values import AnyArray, size_text, to_value

__all__ = [
    "chol", "cond", "cross", "det", "dot", "eig", "expm", "inv", "kron", "norm", "null", "pinv",
    "qr", "rank", "svd", "trace", "vecnorm",
]  # fmt: skip


def _square(x: Any, function: str) -> AnyArray:
    matrix = to_matrix(x, function)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{function} needs a square matrix, but got one of size {size_text(x)}.")
    return matrix


def _order(function: str, p: Any) -> Any:
    if isinstance(p, str):
        return "fro" if choice(function, p, "fro", "inf") == "fro" else np.inf
    return to_scalar(p, "The kind of norm")


@silently
def norm(x: Any, p: Any = 2) -> Any:
    """Return a vector's p-norm, or a matrix's norm for p = 1, 2, Inf or 'fro'."""
    if (
        is_double_vector(x)
        and type(p) is int
        and p == 2
        and 1e-200 < (square := np.vdot(x, x)) < np.inf
    ):
        return np.sqrt(square)
    matrix, order = to_matrix(x, "norm"), _order("norm", p)
    if not matrix.size:
        return np.float64(0)
    largest = np.abs(matrix).max()
    if not np.isfinite(largest) and (order == "fro" or order > 0):
        return largest
    if is_vector(matrix) or order == "fro":
        matrix, order = flat(matrix), 2 if order == "fro" else order
    elif order not in (1, 2, np.inf):
        raise ValueError("The norm of a matrix must be 1, 2, Inf or 'fro'.")
    # Squares of very large or very small numbers would overflow or vanish.
    scale = largest if largest and not 1e-15 < largest < 1e15 and order == 2 else 1
    return to_value(scale * np.linalg.norm(matrix / scale, order))


@silently
def vecnorm(x: Any, p: Any = 2, dim: Any = None) -> Any:
    """Return the p-norm of each vector along a dimension."""
    array, axis = along(to_floats(x), dim)
    return to_value(np.linalg.norm(array, to_scalar(p, "p"), axis, keepdims=True))


def _pair(a: Any, b: Any, dim: Any, function: str) -> tuple[AnyArray, AnyArray]:
    x, y = to_floats(a), to_floats(b)
    if dim is None and is_vector(x) and is_vector(y) and x.size == y.size and x.shape != y.shape:
        return x.reshape(1, -1), y.reshape(1, -1)
    if x.shape != y.shape:
        raise ValueError(
            f"{function} needs arrays of one size, not {size_text(x)} and {size_text(y)}."
        )
    return x, y


@silently
def dot(a: Any, b: Any, dim: Any = None) -> Any:
    """Return the scalar product of vectors, or of each pair of vectors along a dimension."""
    x, y = _pair(a, b, dim, "dot")
    products, axis = along(x.conj() * y, dim)
    return to_value(products.sum(axis, keepdims=True))


@silently
def cross(a: Any, b: Any, dim: Any = None) -> Any:
    """Return the cross product along a dimension of length 3."""
    x, y = expanded(*_pair(a, b, dim, "cross"))
    axis = x.shape.index(3) if dim is None and 3 in x.shape else along(x, dim)[1]
    if x.shape[axis : axis + 1] != (3,):
        raise ValueError("cross needs vectors of length 3.")
    return to_value(np.cross(x, y, axis=axis))


@silently
def kron(a: Any, b: Any) -> Any:
    """Return the Kronecker product."""
    return to_value(np.kron(to_matrix(a, "kron"), to_matrix(b, "kron")))


@silently
def trace(x: Any) -> Any:
    """Return the sum of the diagonal."""
    return to_value(np.trace(_square(x, "trace")))


@silently
def det(x: Any) -> Any:
    """Return the determinant."""
    from scipy.linalg import det as by_pivots  # NumPy's goes through logarithms, and loses digits

    return to_value(by_pivots(_square(x, "det"), check_finite=False))


@silently
def inv(x: Any) -> Any:
    """Return the inverse. A singular matrix gives Inf and a warning."""
    matrix = _square(x, "inv")
    try:
        inverse = np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        warn_as_matlab("Matrix is singular to working precision.", "MATLAB:singularMatrix")
        return to_value(np.full_like(matrix, np.inf))
    if (condition := norm(matrix, 1) * norm(inverse, 1)) > 1 / np.finfo(matrix.dtype).eps:
        warn_as_matlab(
            "Matrix is close to singular or badly scaled. Results may be inaccurate. "
            f"RCOND = {1 / condition:e}.",
            "MATLAB:nearlySingularMatrix",
        )
    return to_value(inverse)


def _finite(x: Any, function: str) -> AnyArray:
    matrix = to_matrix(x, function)
    if not np.isfinite(matrix).all():
        raise ValueError(f"The matrix of {function} must not contain NaN or Inf.")
    return matrix


def _rank(matrix: AnyArray, singular_values: AnyArray, tolerance: Any) -> int:
    if tolerance is None:
        tolerance = max(matrix.shape) * np.spacing(singular_values.max(initial=0))
    return int(np.sum(singular_values > to_scalar(tolerance, "The tolerance")))


def rank(x: Any, tolerance: Any = None) -> int:
    """Return the number of singular values above a tolerance."""
    matrix = _finite(x, "rank")
    return _rank(matrix, np.linalg.svd(matrix, compute_uv=False), tolerance)


def pinv(x: Any, tolerance: Any = None) -> Any:
    """Return the pseudoinverse."""
    matrix = _finite(x, "pinv")
    u, s, vh = np.linalg.svd(matrix, full_matrices=False)
    kept = _rank(matrix, s, tolerance)
    return to_value((vh[:kept].conj().T / s[:kept]) @ u[:, :kept].conj().T)


def null(x: Any) -> Any:
    """Return orthonormal columns that span the null space."""
    matrix = _finite(x, "null")
    _, s, vh = np.linalg.svd(matrix)
    return to_value(vh[_rank(matrix, s, None) :].conj().T)


def cond(x: Any, p: Any = 2) -> Any:
    """Return the condition number."""
    return to_value(np.linalg.cond(_finite(x, "cond"), _order("cond", p)))


def _is_economical(function: str, option: Any) -> bool:
    if isinstance(option, str):
        return bool(choice(function, option, "econ"))
    if option is not None and to_scalar(option, "The option") != 0:
        raise ValueError(f"The option of {function} must be 0 or 'econ'.")
    return option is not None


def svd(x: Any, economy: Any = None, *, nargout: int = 1) -> Any:
    """Return the singular values as a column, or U, S and V."""
    matrix = _finite(x, "svd")
    if nargout <= 1:
        return to_value(np.linalg.svd(matrix, compute_uv=False)[:, None])
    is_cut = _is_economical("svd", economy) and (
        isinstance(economy, str) or len(matrix) > len(matrix.T)
    )
    u, s, vh = np.linalg.svd(matrix, full_matrices=not is_cut)
    diagonal = np.zeros((u.shape[1], len(vh)), s.dtype)
    np.fill_diagonal(diagonal, s)
    return results(nargout, u, diagonal, vh.conj().T)


def eig(x: Any, *, nargout: int = 1) -> Any:
    """Return the eigenvalues as a column, or the vectors and a diagonal matrix of the values."""
    matrix = _finite(_square(x, "eig"), "eig")
    is_hermitian = np.array_equal(matrix, matrix.conj().T)
    # MATLAB works on the upper triangle, and that decides the signs of the vectors.
    values, vectors = np.linalg.eigh(matrix, "U") if is_hermitian else np.linalg.eig(matrix)
    return results(nargout, vectors, np.diag(values)) if nargout > 1 else to_value(values[:, None])


def qr(x: Any, economy: Any = None, *, nargout: int = 1) -> Any:
    """Return R, or Q and R."""
    matrix = _finite(x, "qr")
    q, r = np.linalg.qr(matrix, "reduced" if _is_economical("qr", economy) else "complete")
    return results(nargout, q, r) if nargout > 1 else to_value(r)


def chol(x: Any, triangle: Any = "upper") -> Any:
    """Return the 'upper' or the 'lower' Cholesky factor."""
    is_upper = choice("chol", triangle, "upper", "lower") == "upper"
    return to_value(np.linalg.cholesky(_square(x, "chol"), upper=is_upper))


def expm(x: Any) -> Any:
    """Return the matrix exponential."""
    from scipy.linalg import expm as exponential

    return to_value(exponential(_square(x, "expm")))
