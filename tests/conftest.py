import os
from pathlib import Path

import pytest

import nnclone

os.environ.setdefault("MPLBACKEND", "Agg")

# A process that a test starts must import the same nnclone as the test, also from a checkout that
# is not installed. An installed nnclone needs no help.
_PARENT = Path(nnclone.__file__).resolve().parents[1]
if (_PARENT / "pyproject.toml").exists():
    _SEARCH_PATH = [str(_PARENT), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _SEARCH_PATH))


@pytest.fixture(autouse=True)
def fresh_matlab():
    """Every test starts as a new MATLAB does."""
    nnclone.rng(0)
    nnclone.nntwarn("on")
