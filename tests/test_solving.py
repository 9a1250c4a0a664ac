"""The pivoted QR solve, against NumPy's least squares and by hand."""

import numpy as np
import pytest

from nnclone.functions.solving import basic_solution


@pytest.mark.parametrize("shape", [(9, 4), (4, 4), (1, 1), (5, 1)])
@pytest.mark.parametrize("units", [(1, 1), (1j, 1), (1, 1j), (1j, 1j)])
def test_a_full_rank_gives_the_least_squares_solution(shape, units):
    draw = np.random.default_rng(0).normal
    a = draw(size=shape) + units[0] * draw(size=shape)
    b = draw(size=(shape[0], 2)) + units[1] * draw(size=(shape[0], 2))
    before = a.copy(), b.copy()
    solution = basic_solution(a, b)
    np.testing.assert_allclose(solution.x, np.linalg.lstsq(*before)[0], atol=1e-12)
    assert not solution.is_rank_deficient
    assert (a == before[0]).all() and (b == before[1]).all()


def test_spare_unknowns_are_exactly_zero():
    solution = basic_solution(np.array([[1.0, 2], [2, 4], [2, 4]]), np.array([[1.0], [2], [2]]))
    assert solution.x[0, 0] == 0 and solution.x[1, 0] == pytest.approx(0.5)
    assert solution.is_rank_deficient
    assert solution.warning() == f"Rank deficient, rank = 1, tol = {3 * 2.0**-52 * 6:e}."


def test_a_matrix_of_zeros_has_rank_zero():
    solution = basic_solution(np.zeros((3, 2)), np.ones((3, 1)))
    assert solution.rank == 0 and not solution.x.any()


def test_unknown_targets_spread_to_their_own_column_only():
    x = basic_solution(np.ones((2, 1)), np.array([[1.0, np.nan], [3, 1]])).x
    assert x[0, 0] == pytest.approx(2) and np.isnan(x[0, 1])
