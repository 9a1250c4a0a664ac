"""The functions that a port calls, used by hand. Whole programs are in test_translator_*.py."""

import subprocess
import sys

import numpy as np
import pytest

from nnclone import Cell, NnWarning, Struct, matlab
from nnclone.matlab import ALL, Braces, Parens, assign, at, copy, mldivide, put, span, without

X = np.arange(1.0, 7).reshape(2, 3, order="F")


def test_the_packages_offer_each_name_once():
    packages = (matlab.language, matlab.base, matlab.graphics, matlab.toolbox)
    assert sorted(name for package in packages for name in package.__all__) == matlab.__all__
    assert set(matlab.language.__all__) >= matlab.language.HELPERS


def test_importing_loads_neither_scipy_nor_matplotlib():
    code = (
        "import sys, nnclone.translator; sys.exit(bool({'scipy', 'matplotlib'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("subscripts", [(), (ALL,), (ALL, ALL), (1, ALL), (span(1, 2), 3)])
def test_at_gives_a_new_array(subscripts):
    assert not np.shares_memory(at(X, *subscripts), X)


def test_one_element_divides_by_zero_as_in_matlab():
    with np.errstate(divide="ignore"):
        assert at(X, 2, 3) / 0 == at(5, 1) / 0 == np.inf


def test_put_reads_the_value_before_it_writes():
    x = span(1, 4)
    assert put(x, span(4, -1, 1), to=x).tolist() == [[4, 3, 2, 1]]
    x = span(1, 4)
    assert put(x, 1, span(2, 4), to=x[:, :3]).tolist() == [[1, 1, 2, 3]]


def test_a_failed_write_changes_nothing():
    x = X.copy()
    with pytest.raises(ValueError, match="2 elements, and the right 3"):
        put(x, [1, 2], to=[7, 8, 9])
    with pytest.raises(IndexError, match="beyond 3"):
        without(x, ALL, [1, 4])
    assert np.array_equal(x, X)


def test_a_fractional_range_is_built_from_both_ends():
    row = span(0, 0.1, 1)[0]
    assert row[:5].tolist() == [k * 0.1 for k in range(5)]
    assert row[6:].tolist() == [1 - k * 0.1 for k in (4, 3, 2, 1, 0)]
    assert span(0, 0.1, 0.3).size == 4  # though 3 * 0.1 is above 0.3
    assert span("a", "c") == "abc"


def test_copy_parts_entries_that_were_one_object():
    first, second = copy(Cell([X, X]))
    assert not np.shares_memory(first, second)


def test_assign_makes_what_is_missing_on_its_path():
    s = assign(None, Parens(2), "c", Braces(2), Parens(3), to=5)
    assert s.shape == (1, 2)
    assert s[0, 0].c.shape == s[0, 1].c[0].shape == (0, 0)
    assert s[0, 1].c[1].tolist() == [[0, 0, 5]]
    with pytest.raises(ValueError, match="same fields"):
        put(s, 3, to=Struct(other=1))


def test_left_division_warns_where_matlab_does():
    with pytest.warns(NnWarning, match="singular"):
        assert not np.isfinite(mldivide(np.ones((2, 2)), X[:, :1])).all()
    with pytest.warns(NnWarning, match="Rank deficient"):
        solution = mldivide(np.array([[1.0, 2], [1, 2], [1, 2]]), np.full((3, 1), 4.0))
    assert solution == pytest.approx(np.array([[0], [2]]))


def test_graphics_handles_go_into_an_array_of_zeros():
    line = matlab.plot(span(1, 2))
    try:
        assert at(put(np.zeros((1, 2)), 2, to=line), 2) is line
        assert matlab.horzcat(line, matlab.gca()).shape == (1, 2)
    finally:
        matlab.close("all")
