"""Running MATLAB text through the translator, for the tests."""

import math
import sys
import tempfile
import warnings
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np

from nnclone import Cell, Network, Struct
from nnclone.matlab.values import class_of, shape_of, to_array
from nnclone.translator import assignments, facts, translate
from nnclone.translator.syntax import split_chain


def translated(text, proofs=True, **siblings):
    with tempfile.TemporaryDirectory() as folder:
        for name, source in {**siblings, "script": text}.items():
            Path(folder, name + ".m").write_text(source, encoding="utf-8")
        return translate(Path(folder, "script.m"), proofs=proofs)


def python(text, **siblings):
    """Return the script's Python, without its imports."""
    lines = translated(text, **siblings).script.text.splitlines()
    return "\n".join(line for line in lines if not line.startswith(("import ", "from "))).strip()


def execute(translation, **namespace):
    """Run a translation, and return its variables by their MATLAB names."""
    assert not translation.refusals, translation.refusals
    namespace["__name__"] = "__main__"
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        for module in translation.modules[1:]:
            Path(folder, module.name + ".py").write_text(module.text, encoding="utf-8")
        with (
            mock.patch.object(sys, "path", [folder, *sys.path]),
            warnings.catch_warnings(action="ignore"),
        ):
            try:
                exec(translation.script.text, namespace)
            finally:
                for module in translation.modules[1:]:
                    sys.modules.pop(module.name, None)
    values = {
        name: namespace.get(spelled) for spelled, name in translation.script.variables.items()
    }
    return {name: value for name, value in values.items() if value is not None}


def run(text, proofs=True, **siblings):
    return execute(translated(text, proofs, **siblings))


def described(value):
    """Return a value as [class, size, elements by columns], in plain lists."""
    kind, size = class_of(value), list(shape_of(value))
    assert not isinstance(value, np.ndarray) or value.ndim >= 2
    if kind == "function_handle":
        return [kind, size, []]
    array = to_array(value).ravel(order="F")
    if kind == "cell":
        return [kind, size, [described(entry) for entry in array]]
    if kind == "struct":
        return [kind, size, [[[n, described(s[n])] for n in sorted(s)] for s in array]]
    if kind in ("char", "string"):
        return [kind, size, [str(x) if kind == "string" else ord(x or "\0") for x in array]]
    return [kind, size, [float(part) for x in array for part in (x.real, x.imag)]]


def agree(a, b, tolerance=1e-9):
    if isinstance(a, list) and isinstance(b, list):
        tolerance = 1e-5 if a[:1] == ["single"] else tolerance
        return len(a) == len(b) and all(agree(x, y, tolerance) for x, y in zip(a, b, strict=True))
    if isinstance(a, str | list) or isinstance(b, str | list):
        return a == b
    return math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance) or (a != a and b != b)


class FalseFact(BaseException):
    """The translator believed something that is not so. No `catch` in a script may hide it."""


@contextmanager
def checked_facts():
    """Make translations test each assigned value against its fact. Give the function they call."""
    claims, store, define = [], assignments.store, assignments._define

    def claim(scope, name):
        claims.append((scope.variables[name], scope.line))
        scope.emit(f"check_fact({assignments.variable(name)}, {len(claims) - 1})")

    def define_and_check(scope, name, value):
        define(scope, name, value)
        claim(scope, name)

    def store_and_check(scope, target, value):
        store(scope, target, value)
        start, steps = split_chain(target)
        if steps:
            claim(scope, start.name)

    def check_fact(value, number):
        fact, line = claims[number]
        if not holds(fact, value):
            raise FalseFact(f"line {line}: {fact} is not true of {type(value)} {value!r}")

    with mock.patch.multiple(assignments, _define=define_and_check, store=store_and_check):
        yield check_fact


def holds(fact, value):
    if fact.kinds & facts.ANYTHING == facts.ANYTHING:
        return True
    if fact.only(facts.RECORDS | facts.STRUCT) and fact.may_be(facts.RECORDS):
        return all(holds(fact.but(kinds=facts.STRUCT), entry) for entry in to_array(value).flat)
    kind = _kind(value)
    if not kind & fact.kinds or (kind & facts.COMPLEX and not fact.may_be(facts.COMPLEX)):
        return False
    for extent, actual in zip((fact.rows, fact.columns), shape_of(value), strict=False):
        if extent and (actual < extent.lowest() or not (extent.terms or actual == extent.constant)):
            return False
    if kind & facts.STRUCT:
        if fact.lists_all_fields and not set(value) <= dict(fact.fields).keys():
            return False
        return all(holds(inner, value[name]) for name, inner in fact.fields if name in value)
    if not kind & facts.PLAIN or kind & facts.COMPLEX:
        return True
    x = to_array(value).astype(float)
    is_inside = not (np.any(x < fact.low) or np.any(x > fact.high))
    is_whole = not fact.whole or np.all(x == np.floor(x))
    return is_inside and is_whole and not (fact.is_finite and np.isnan(x).any())


def _kind(value):
    if isinstance(value, np.ndarray):
        kinds = {"d": facts.MATRIX, "?": facts.MASK, "D": facts.MATRIX | facts.COMPLEX}
        return (
            kinds.get(value.dtype.char, facts.OTHER)
            if value.ndim == 2
            else facts.DEEP
            if value.dtype == float
            else facts.OTHER
        )
    if isinstance(value, Cell):
        is_series = all(_kind(entry) & facts.REAL for entry in value.by_columns())
        return facts.CELL | facts.SERIES * is_series
    if isinstance(value, Struct | Network):
        return facts.STRUCT if isinstance(value, Struct) else facts.NETWORK
    return _SCALAR_KINDS.get(type(value), facts.HANDLE if callable(value) else facts.OTHER)


_SCALAR_KINDS = {
    int: facts.INT,
    float: facts.FLOAT,
    np.float64: facts.NUMBER | facts.FLOAT,
    complex: facts.FLOAT | facts.COMPLEX,
    np.complex128: facts.NUMBER | facts.FLOAT | facts.COMPLEX,
    bool: facts.BOOL,
    np.bool_: facts.BOOL,
    str: facts.TEXT,
}
