"""How MATLAB's values are held."""

from importlib import import_module

import numpy as np
import pytest

from nnclone import Cell, Struct, feedforwardnet

v = import_module("nnclone.matlab.values")  # the attribute of that name is MATLAB's function

CASES = [
    (3, (1, 1), "double"),
    (True, (1, 1), "logical"),
    (2j, (1, 1), "double"),
    (np.uint8(3), (1, 1), "uint8"),
    (np.ones((2, 3), np.float32), (2, 3), "single"),
    (np.ones((2, 3, 2)), (2, 3, 2), "double"),
    ("a\0c", (1, 3), "char"),
    ("", (0, 0), "char"),
    (v.char_matrix(["a", "bc"]), (2, 2), "char"),
    (v.String("abc"), (1, 1), "string"),
    (np.array([["a", "bc"]], v.STRINGS), (1, 2), "string"),
    (Cell([np.ones((2, 2))] * 6, (2, 3)), (2, 3), "cell"),
    (Cell([1]), (1, 1), "cell"),
    (Struct(shape=1), (1, 1), "struct"),
    (v.object_array([Struct(a=1), Struct(a=2)], (2, 1)), (2, 1), "struct"),
    (v.Category("a", ("a",)), (1, 1), "categorical"),
    (feedforwardnet(2), (1, 1), "network"),
    (len, (1, 1), "function_handle"),
]


@pytest.mark.parametrize(("value", "shape", "name"), CASES, ids=[case[2] for case in CASES])
def test_size_and_class_survive_the_way_to_an_array_and_back(value, shape, name):
    back = v.like(value, v.to_array(value))
    assert (v.shape_of(value), v.class_of(value)) == (shape, name)
    assert (v.shape_of(back), v.class_of(back)) == (shape, name)


def test_integer_classes_round_and_saturate():
    numbers = np.array([[-3, 0.5, 2.5, 0.49999999999999994, 300, np.nan, np.inf]])
    assert v.to_class(numbers, np.uint8).tolist() == [[0, 1, 3, 0, 255, 0, 255]]
