"""Element-wise arithmetic on matrices and on the cells of a time series."""

import numpy as np

from nnclone.arrays import Array, Data, as_array, shape_text


def gsubtract(a: Data, b: Data) -> Array:
    """Return a - b, where one may be a scalar, a row or a column that repeats over the other.

    A row minus a column, which would silently give a square matrix, is refused.

    Examples
    --------
    >>> gsubtract([[3, 5], [4, 4]], [[1], [2]]).tolist()
    [[2.0, 4.0], [2.0, 2.0]]
    """
    left, right = as_array(a, "a"), as_array(b, "b")
    shapes = [matrix.shape for matrix in np.atleast_2d(left, right)]
    if len(shapes[0]) != len(shapes[1]) or not any(
        all(n in (1, m) for n, m in zip(small, large, strict=True))
        for small, large in (shapes, shapes[::-1])
    ):
        raise ValueError(
            f"a is {shape_text(left.shape)} and b is {shape_text(right.shape)}: they need the same "
            "shape, or one must repeat over the other. Transpose one with .T."
        )
    return left - right
