"""Damaged and oversized .mat files."""

import tracemalloc

import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from mat_bytes import HEADER, array, compressed, element, words

from nnclone import iris_dataset, load, newff, save
from nnclone.files.mat import elements

pytestmark = pytest.mark.filterwarnings("ignore::nnclone.NnWarning")


def nested(depth):
    data = array(6, (0, 0), element(9, b""))
    for _ in range(depth):
        data = array(1, (1, 1), data)
    return data


def sparse(rows, starts, shape=(2, 1)):
    places = element(5, words(*rows)) + element(5, words(*starts))
    return array(5, shape, places + element(9, np.ones(len(rows)).tobytes()))


SEVEN = array(6, (1, 1), element(9, np.float64(7).tobytes()), name="")


@pytest.fixture(scope="module")
def sound_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("damage") / "sound.mat"
    save(path, net=newff(*iris_dataset(), 2))
    return path


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "header is incomplete"),
        (HEADER[:60], "header is incomplete"),
        (b"# Created by Octave\n", "save -v7"),
        (HEADER + array(6, (1, 1), element(8, bytes(8))), "unknown type 8"),  # crashes SciPy
        (HEADER + array(6, (1, 1), element(9, bytes(8)))[:-3], "ends in the middle"),
        (HEADER + array(1, (1, 2), nested(0)), "lacks some of its parts"),
        (HEADER + compressed(nested(3000)), "limit of 100 levels"),
        (HEADER + array(1, (2**30, 2**30)), "limit of 5,000,000 cells"),
        (HEADER + array(2, (2**30, 1), element(5, bytes(4)) + element(1, b"")), "5,000,000"),
        (HEADER + array(6, (2**30, 1)), "limit of 4 GiB"),
        (HEADER + sparse([0], [0, 1], (2**30, 2**10)), "invalid columns"),
        (HEADER + sparse([0], [0, 2]), "invalid columns"),
        (HEADER + sparse([0, 1], [0, 2, 1], (2, 2)), "invalid columns"),
        (HEADER + sparse([2], [0, 1]), "invalid rows"),
        (HEADER + array(1, (1, 2), SEVEN + SEVEN[:-8]), "longer than the array"),
        (HEADER + array(1, (1, 1), array(6, (1, 2), element(9, bytes(8)), "")), "size 1"),
        (HEADER + compressed(nested(0) + bytes(10**8)), "wrong length"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_error_names_file_and_cause_and_takes_little_memory(data, cause, tmp_path):
    (tmp_path / "bad.mat").write_bytes(data)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=rf"bad\.mat.*{cause}"):
            load(tmp_path / "bad.mat")
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


def test_deepest_nesting_is_restored(tmp_path):
    value = "deep"
    for _ in range(elements.MAX_DEPTH):
        value = {"a": value}
    save(tmp_path / "a", value=value)
    assert load(tmp_path / "a").value == value


def test_variables_that_are_not_chosen_do_not_count(tmp_path, monkeypatch):
    scipy.io.savemat(tmp_path / "a.mat", {"big": np.zeros(10**4), "x": 1}, do_compression=True)
    monkeypatch.setattr(elements, "MAX_BYTES", 10**4)
    assert load(tmp_path / "a", "x").x == 1
    with pytest.raises(ValueError, match="Load only some variables"):
        load(tmp_path / "a")
    with pytest.raises(ValueError, match=r"Cannot save.*limit"):
        save(tmp_path / "a", big=np.zeros(10**4))


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.floats(0, 1), st.integers(1, 255))
def test_a_changed_byte_never_changes_the_network_silently(sound_file, where, change):
    data, path = bytearray(sound_file.read_bytes()), sound_file.with_name("bad.mat")
    data[int(where * (len(data) - 1))] ^= change
    path.write_bytes(data)
    try:
        ws = load(path)
    except ValueError as error:
        assert "bad.mat" in str(error)
    else:
        x = iris_dataset()[0]
        assert np.array_equal(ws.net(x), load(sound_file).net(x))
