import os

import pytest

import nnclone

os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(autouse=True)
def fresh_matlab():
    """Every test starts as a new MATLAB does."""
    nnclone.rng(0)
    nnclone.nntwarn("on")
