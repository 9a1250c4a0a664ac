"""Every docstring example runs as a user's script would: after a star import."""

import doctest
import importlib
import pkgutil

import numpy as np
import pytest

import nnclone

MODULES = [m.name for m in pkgutil.walk_packages(nnclone.__path__, "nnclone.")]
EXAMPLES = [
    test
    for name in MODULES
    if not name.endswith("__main__")
    for test in doctest.DocTestFinder().find(importlib.import_module(name))
    if test.examples
]


@pytest.mark.filterwarnings("ignore::nnclone.NnWarning")
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda test: test.name)
def test_example(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example.globs.update({name: getattr(nnclone, name) for name in nnclone.__all__}, np=np)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    assert runner.run(example).failed == 0


@pytest.mark.parametrize("name", nnclone.__all__)
def test_public_function_has_an_example(name):
    value = getattr(nnclone, name)
    assert value.__doc__ and (isinstance(value, type) or ">>>" in value.__doc__)
