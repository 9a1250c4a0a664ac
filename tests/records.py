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


def _cases(folder):
    """Return the entries of a folder's cases.json. Each `file` is relative to `FOLDER`."""
    index = FOLDER / folder / "cases.json"
    entries = json.loads(index.read_text(encoding="utf-8")) if index.exists() else []
    return [entry | {"file": (Path(folder) / entry["file"]).as_posix()} for entry in entries]


CASES = _cases(".") + _cases("more")  # the feed-forward networks
SEQUENCE_CASES = _cases("sequences")
KIND_CASES = _cases("kinds")
needs_records = pytest.mark.skipif(not CASES, reason=f"MATLAB's records are not in {FOLDER}")


def each_case(condition=lambda case: True, cases=CASES):
    """Run a test once per entry of cases.json that meets the condition, as its argument `case`."""
    chosen = [pytest.param(case, id=Path(case["file"]).stem) for case in cases if condition(case)]
    assert chosen or not cases, "No record meets the condition."
    return pytest.mark.parametrize("case", chosen or [pytest.param(None, marks=needs_records)])


def case_named(stem):
    if not CASES:
        pytest.skip(needs_records.kwargs["reason"])
    return next(
        case for case in CASES + SEQUENCE_CASES + KIND_CASES if Path(case["file"]).stem == stem
    )


def read_case(case):
    """Return those of net, tr, inputs, targets, outputs and inputs_for_outputs that it has."""
    workspace, values = load(FOLDER / case["file"]), Struct()
    for role, name in case.get("variables", {}).items():
        value = reduce(getattr, name.rstrip("'").split("."), workspace)
        values[role] = value.T if name.endswith("'") else value
    return values


def go_to_init(case):
    """Put the random stream where it was when MATLAB drew the case's initial weights."""
    if "state0_draws_before_init" in case:
        rand("state", 0)
    else:
        rng(0)
    rand(1, case.get("state0_draws_before_init") or case.get("draws_before_init", 0))
