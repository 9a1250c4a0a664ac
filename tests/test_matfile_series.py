"""Long cells, which `save` and `load` handle in one step."""

import cProfile
import pstats

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_array_equal

from nnclone import load, save
from nnclone.cell import Cell, PackedCell
from nnclone.files.mat import encoding
from nnclone.files.mat.elements import cell
from nnclone.files.tables import Table


def series(sizes, steps=20, sequences=1, dtype="f8"):
    draw = np.random.default_rng(0).uniform
    return PackedCell([draw(0, 3, (n, steps, sequences)).astype(dtype) for n in sizes], steps)


def assert_same_entries(actual, expected):
    for own, other in zip(actual, expected, strict=True):
        assert_array_equal(own, other, strict=True)


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "i2", "u1", "?", "c16"])
@pytest.mark.parametrize(("sizes", "sequences"), [([1], 1), ([3, 1], 2), ([2, 0], 1)])
def test_one_step_writes_the_bytes_of_single_entries(
    sizes, sequences, dtype, tmp_path, monkeypatch
):
    packed = series(sizes, sequences=sequences, dtype=dtype)
    cells = {"packed": packed, "plain": Cell(packed.by_columns(), packed.shape), "turned": packed.T}
    save(tmp_path / "quick", cells)
    monkeypatch.setattr(encoding, "MANY_ENTRIES", np.inf)
    save(tmp_path / "slow", cells)
    assert (tmp_path / "quick.mat").read_bytes() == (tmp_path / "slow.mat").read_bytes()
    for name, value in vars(load(tmp_path / "quick")).items():
        assert value.shape == cells[name].shape
        assert_same_entries(value.by_columns(), cells[name].by_columns())


@pytest.mark.parametrize("last", [np.ones((3, 2)), np.ones((2, 3)), np.ones((3, 2), "i8"), "text"])
def test_the_last_entry_may_differ_from_the_others(last, tmp_path):
    entries = [*series([3], sequences=2), last]
    save(tmp_path / "ours", x=Cell(entries))
    assert_same_entries(load(tmp_path / "ours").x, entries)
    scipy.io.savemat(tmp_path / "theirs.mat", {"x": cell(entries)})
    for own, other in zip(load(tmp_path / "theirs").x, entries, strict=True):
        assert_array_equal(own, other)


def test_loaded_entries_keep_their_class_in_a_new_cell(tmp_path):
    entries = list(series([2], dtype="i2"))
    scipy.io.savemat(tmp_path / "theirs.mat", {"x": cell(entries)})
    save(tmp_path / "ours", y=Cell(load(tmp_path / "theirs").x))
    assert_same_entries(scipy.io.loadmat(tmp_path / "ours.mat")["y"].flat, entries)


def test_a_long_series_takes_no_call_for_each_step(tmp_path):
    x = series([2, 1], steps=20_000)
    save(tmp_path / "long", x=x)  # the first call may import modules
    load(tmp_path / "long")
    with cProfile.Profile() as profile:
        save(tmp_path / "long", x=x)
        loaded = load(tmp_path / "long").x
    assert pstats.Stats(profile).total_calls < 5_000
    assert_array_equal(loaded.rows()[1], x.rows()[1])


def test_saving_a_table_says_what_to_do(tmp_path):
    with pytest.raises(TypeError, match=r"Cannot save T.*writetable\(T, .*table2array\(T\)"):
        save(tmp_path / "table", T=Table({"x": [1.5, 2]}))
    assert not list(tmp_path.iterdir())
