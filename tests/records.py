"""Runs that real MATLAB saved. Most have no licence, so they live outside the project.

Set NNCLONE_RECORDS to their folder. Tests that need them skip, visibly, where it is absent.
"""

import json
import os
from functools import reduce
from pathlib import Path

import pytest

from nnclone import Struct, load, rand, rng

_BESIDE_THE_PROJECT = Path(__file__).resolve().parents[2] / "shared" / "matlab" / "records"
FOLDER = Path(os.environ.get("NNCLONE_RECORDS", _BESIDE_THE_PROJECT))
_INDEX = FOLDER / "cases.json"
CASES = json.loads(_INDEX.read_text(encoding="utf-8")) if _INDEX.exists() else []
needs_records = pytest.mark.skipif(not CASES, reason=f"MATLAB's records are not in {FOLDER}")


def each_case(condition=lambda case: True):
    """Run a test once per entry of cases.json that meets the condition, as its argument `case`."""
    chosen = [pytest.param(case, id=Path(case["file"]).stem) for case in CASES if condition(case)]
    return pytest.mark.parametrize("case", chosen or [pytest.param(None, marks=needs_records)])


def case_named(stem):
    if not CASES:
        pytest.skip(needs_records.kwargs["reason"])
    return next(case for case in CASES if case["file"] == f"{stem}.mat")


def read_case(case):
    """Return those of net, tr, inputs, targets, outputs and inputs_for_outputs that it has."""
    workspace, values = load(FOLDER / case["file"]), Struct()
    for role, name in case["variables"].items():
        value = reduce(getattr, name.rstrip("'").split("."), workspace)
        values[role] = value.T if name.endswith("'") else value
    return values


def go_to_init(case):
    """Put the random stream where it was when MATLAB drew the case's initial weights."""
    rng(0)
    rand(1, case["draws_before_init"])
