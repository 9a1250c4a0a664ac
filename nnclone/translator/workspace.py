"""Calls that need the workspace itself: ``load``, ``save``, ``clear``, ``exist`` and their like.

Python has no such calls, so the variables are spelled out.
"""

import keyword
import ntpath
import re
from fnmatch import fnmatchcase
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.network.network import Network
from nnclone.structs import Struct
from nnclone.translator import code as c
from nnclone.translator import facts
from nnclone.translator.code import Code, call, variable
from nnclone.translator.facts import UNDEFINED, UNKNOWN, Fact
from nnclone.translator.scope import Scope
from nnclone.translator.syntax import NAME

COMMANDS = frozenset({"load", "save", "clear", "clearvars", "who", "whos"})


def function(scope: Scope, name: str, arguments: list[Code]) -> Code | None:
    """Translate a call whose value depends on the workspace. Give None for any other."""
    texts = [argument.fact.text for argument in arguments]
    if name == "addpath":
        scope.program.add_folders([text for text in texts if text])
    if name == "cd" and texts:
        scope.program.change_folder(texts[0])
    if name == "mfilename" and not arguments:
        return c.quoted(scope.path.stem)
    if name == "mfilename":
        return Code("__file__.removesuffix('.py')", Fact(facts.TEXT))
    if name == "exist" and arguments and texts[1:] in ([], ["var"]):
        return _exist(scope, arguments)
    if name == "load" and texts and texts[0] and not any(text is None for text in texts):
        found = _file_contents(scope, [str(text) for text in texts])
        if isinstance(found, dict):
            fact = Fact(facts.STRUCT, fields=tuple(found.items()))
            return call("load", *arguments, fact=fact)
    if name in COMMANDS - {"load"}:
        return scope.refuse(f"{name} is supported only as a statement of its own.")
    return None


def search_below(scope: Scope, folder: Code) -> None:
    """Follow ``genpath``, whose folders are on their way to ``addpath``."""
    name = "." if folder.text == call("pwd").text else folder.fact.text
    if name:
        scope.program.add_tree(name)


def _exist(scope: Scope, arguments: list[Code]) -> Code | None:
    name = arguments[0].fact.text
    if name is None:
        if len(arguments) == 1:  # the name of a file, as far as we can know
            return None
        return scope.refuse("exist needs the variable's name as plain text.")
    otherwise = call("exist", *arguments) if len(arguments) == 1 else c.whole_number(0)
    if not scope.is_variable(name):
        return otherwise
    if not scope.variables[name].may_be(UNDEFINED):
        return c.whole_number(1)
    scope.unborn.add(name)
    fact = facts.scalar(facts.SCALAR, 0, 8, whole=True)
    return Code(f"({otherwise.text} if {variable(name)} is None else 1)", fact)


def command(scope: Scope, name: str, arguments: list[Code]) -> None:
    """Translate a statement that is one of the `COMMANDS`."""
    texts = [argument.fact.text for argument in arguments]
    if name == "save":
        _save(scope, arguments)
    elif None in texts:
        scope.refuse(f"{name} needs its names as plain text, so that the variables are known.")
    elif name == "load":
        _load(scope, arguments, [str(text) for text in texts])
    elif name in ("who", "whos"):
        names = "  ".join(sorted(_matching(scope, [str(text) for text in texts])))
        scope.emit(call("disp", c.quoted(names)).text)
    else:
        _clear(scope, name, [str(text) for text in texts])


def _matching(scope: Scope, patterns: list[str]) -> list[str]:
    names = [name for name in scope.variables if scope.is_variable(name) and name[0] != "_"]
    return [n for n in names if not patterns or any(fnmatchcase(n, p) for p in patterns)]


def _clear(scope: Scope, name: str, words: list[str]) -> None:
    patterns, spared = words, []
    if "-except" in words:
        patterns, spared = words[: words.index("-except")], words[words.index("-except") + 1 :]
    if patterns[:1] in (["all"], ["-all"], ["variables"], ["classes"]):
        patterns = []
    if any(word.startswith("-") for word in patterns):
        scope.refuse(f"{name} with {patterns[0]} is not supported.")
    kept = _matching(scope, spared) if spared else []
    cleared = [name for name in _matching(scope, patterns) if name not in kept]
    for cleared_name in cleared:
        scope.define(cleared_name, facts.MISSING)
    note = c.comment(" ".join([name, *words]))
    scope.emit(f"{' = '.join(map(variable, cleared))} = None  {note}" if cleared else note)


def _file_keys(scope: Scope, name: str) -> list[str]:
    """Return the files that a name can mean: in the working folder, and then on the path."""
    paths = (ntpath.normpath(ntpath.join(folder, name)) for folder in scope.program.folders)
    return [path.lower().removesuffix(".mat") for path in paths]


def _save(scope: Scope, arguments: list[Code]) -> None:
    options = [x for x in arguments if (x.fact.text or "").startswith("-")]
    file, *listed = [x for x in arguments if x not in options] or [c.quoted("matlab.mat")]
    patterns = [x.fact.text for x in listed]
    if None in patterns or any(x.fact.text in ("-struct", "-regexp") for x in options):
        scope.refuse(
            "save needs the names of the variables as plain text, and no -struct or -regexp."
        )
        return
    names = [name for pattern in patterns or ["*"] for name in _matching(scope, [str(pattern)])]
    for pattern in patterns:
        if pattern not in names and "*" not in str(pattern):
            scope.refuse(f"save names the variable {pattern!r}, which is not defined here.")
    unsure = [n for n in names if n not in patterns and scope.variables[n].may_be(UNDEFINED)]
    scope.unborn.update(unsure)
    keywords = [_save_keyword(name, name in unsure) for name in dict.fromkeys(names)]
    key, saved = file.fact.text and _file_keys(scope, file.fact.text)[0], scope.program.saved
    if key and any(option.fact.text == "-append" for option in options):
        old = _file_contents(scope, [str(file.fact.text)])
        names = [*old, *names] if isinstance(old, dict) else names
    saved[key] = names
    scope.emit(call("save", file, *options, *keywords).text)


def _save_keyword(name: str, is_unsure: bool) -> str:
    if is_unsure:
        return f"**({{}} if {variable(name)} is None else {{{name!r}: {variable(name)}}})"
    return (
        f"**{{{name!r}: {variable(name)}}}"
        if keyword.iskeyword(name)
        else f"{name}={variable(name)}"
    )


def _file_contents(scope: Scope, words: list[str]) -> dict[str, Fact] | Fact | str:
    """Return the variables that ``load`` gives, or the matrix of a text file, or what is wrong."""
    file, *patterns = [word for word in words if not word.startswith("-")] or ["matlab.mat"]
    saved = scope.program.saved
    found = scope.program.loaded(file, [word for word in words if word != file])
    keys = [key for key in _file_keys(scope, file) if key in saved]
    if keys:  # the file may be new or changed by the time it is read
        names = saved[keys[0]]
        chosen = [n for n in names if not patterns or any(fnmatchcase(n, p) for p in patterns)]
        if PureWindowsPath(file).suffix.lower() in ("", ".mat"):
            return dict.fromkeys(chosen, UNKNOWN)
        return UNKNOWN
    if isinstance(found, Exception):
        if patterns and all(map(NAME.fullmatch, patterns)):
            return dict.fromkeys(patterns, UNKNOWN)
        if PureWindowsPath(file).suffix.lower() in (".txt", ".dat", ".csv"):
            return Fact(facts.MATRIX)
        return f"The variables in {file} are not known, because it cannot be read: {found}"
    if isinstance(found, Struct):
        is_trusted = None not in saved
        return {name: _class_of(found[name]) if is_trusted else UNKNOWN for name in found}
    return Fact(facts.MATRIX)


def _class_of(value: Any) -> Fact:
    """Return what we rely on in a file's variable: its class, but never its size."""
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.char in "d?":
        return Fact(facts.MASK if value.dtype == bool else facts.MATRIX)
    if isinstance(value, float):
        return Fact(facts.REAL)
    if isinstance(value, Cell) and all(_class_of(x).only(facts.REAL) for x in value.by_columns()):
        return Fact(facts.SERIES)
    return Fact(facts.NETWORK) if isinstance(value, Network) else UNKNOWN


def _load(scope: Scope, arguments: list[Code], words: list[str]) -> None:
    found = _file_contents(scope, words)
    text = call("load", *arguments).text
    if isinstance(found, str):
        scope.refuse(found)
    elif isinstance(found, Fact):  # a text file gives one matrix, with the file's name
        stem = PureWindowsPath(next(word for word in words if not word.startswith("-"))).stem
        name = re.sub(r"\W", "_", stem, flags=re.ASCII)
        name = name if name[:1].isalpha() else "X" + name
        scope.emit(f"{variable(name)} = {text}")
        scope.define(name, scope.program.proven(Code("", found)).fact)
    else:
        names = [name for name in found if NAME.fullmatch(name)]
        source = Code(text if len(names) == 1 else "_file")
        values = [source.then(c.attribute(name), found[name]) for name in names]
        if len(names) != 1:
            scope.emit(f"_file = {text}")
        for name, value in zip(names, values, strict=True):
            kept = scope.kept(Code(value.text, value.fact, parts=_inner(value.fact)), name)
            scope.emit(f"{variable(name)} = {kept.text}")
            scope.define(name, scope.program.proven(value).fact)


def _inner(fact: Fact) -> frozenset[str]:
    return frozenset() if fact.only(facts.NUMERIC | facts.NETWORK) else c.FOREIGN
