"""The last step: each file's lines become a Python module, with its imports and final names."""

import keyword
import re
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

from nnclone.translator.code import LIBRARY, MARKED, OWN_FUNCTION, VARIABLE
from nnclone.translator.program import File
from nnclone.translator.scope import Line
from nnclone.translator.syntax import ScriptSyntaxError

# Names of Python's that a port itself uses.
_RESERVED = frozenset(
    {*keyword.kwlist, "np", "int", "float", "range", "map", "Exception", "SystemExit"}
    | {"NotImplementedError"}
)
_LIBRARIES = frozenset({"nnclone", "numpy", "scipy", "matplotlib", "joblib", "tqdm", "PIL"})
_WIDTH = 100


@dataclass(frozen=True)
class Module:
    """The Python for one MATLAB file.

    Attributes
    ----------
    name : str
        The module's name, without ``.py``.
    source : Path
        The MATLAB file.
    text : str
    origins : list of (Path, int)
        The MATLAB file and line of each Python line.
    variables : dict
        MATLAB's name for the Python name of each variable.
    """

    name: str
    source: Path
    text: str
    origins: list[tuple[Path, int]]
    variables: dict[str, str]


def module_name(path: Path) -> str:
    """Return a name that Python can import, and that hides no library."""
    name = re.sub(r"\W", "_", path.stem)
    name = name if name.isidentifier() else "script_" + name
    return name + "_" * (name in {*_RESERVED, *_LIBRARIES, *sys.stdlib_module_names})


def _function_name(name: str) -> str:
    return name + "_" * (name in _RESERVED)


def _spellings(marked: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Give each marked name a Python name that no other has. Variables give way to functions."""
    spellings = {(LIBRARY, "np"): "np"}
    used = set(_RESERVED)
    everyone = {name for _, name in marked}
    for kind in (OWN_FUNCTION, LIBRARY, VARIABLE):
        for name in sorted(name for mark, name in marked - {*spellings} if mark == kind):
            spelled = _function_name(name) if kind == OWN_FUNCTION else name
            while spelled in used or (
                spelled != name and kind != OWN_FUNCTION and spelled in everyone
            ):
                spelled += "_"
            spellings[kind, name] = spelled
            used.add(spelled)
    return spellings


def _import(module: str, names: list[tuple[str, str]]) -> str:
    listed = [name if name == spelled else f"{name} as {spelled}" for name, spelled in names]
    text = f"from {module} import {', '.join(listed)}"
    if len(text) <= _WIDTH:
        return text
    rows = [""]
    for name in listed:
        if len(rows[-1]) + len(name) + 6 > _WIDTH:
            rows.append("")
        rows[-1] += f" {name},"
    return "\n".join([f"from {module} import (", *("   " + row for row in rows), ")"])


def _reaches(file: File, goal: File, seen: set[File]) -> bool:
    seen.add(file)
    others = set(file.calls.values()) - seen
    return file is goal or any(_reaches(other, goal, seen) for other in others)


def _imports(file: File, spellings: dict[tuple[str, str], str], uses_numpy: bool) -> list[str]:
    """Return the imports for the top of the module, and those for its end."""
    names = [
        (n, spelled) for (mark, n), spelled in spellings.items() if mark == LIBRARY and n != "np"
    ]
    top = ["import numpy as np"] * uses_numpy + [_import("nnclone.matlab", names)] * bool(names)
    late: list[str] = []  # two modules that call each other must define their functions first
    for name, other in sorted(file.calls.items()):
        if spelled := spellings.get((OWN_FUNCTION, name)):
            text = _import(module_name(other.path), [(_function_name(name), spelled)])
            (late if file.main and _reaches(other, file, set()) else top).append(text)
    return ["\n".join(top), "\n".join(late)]


def _trimmed(lines: list[Line]) -> list[Line]:
    """Drop blank lines at both ends, and keep at most two in a row."""
    kept: list[Line] = []
    for line in lines:
        if line.text or any(earlier.text for earlier in kept[-2:]):
            kept.append(line)
    while kept and not kept[-1].text:
        kept.pop()
    return kept


def _sections(file: File, body: list[Line]) -> tuple[list[Line], list[list[Line]]]:
    """Return the opening comments, and the rest. Python needs the functions before the script."""
    count = next((k for k, x in enumerate(body) if x.text[:1] not in ("", "#")), len(body))
    if file.main:
        count = sum(line.number < file.main.definition.line for line in body)
    else:  # the comments that touch the first statement stay with it
        count = max((k for k in range(count) if not body[k].text), default=0)
    return body[:count], [*(routine.lines for routine in file.routines.values()), body[count:]]


def write_module(file: File, body: list[Line], ending: str = "") -> Module:
    opening, sections = _sections(file, body)
    last = Line(0, ending, file.path, file.main.definition.line if file.main else 1)
    sections = [lines for lines in map(_trimmed, [*sections, [last]]) if lines]
    marked = {found for lines in sections for line in lines for found in MARKED.findall(line.text)}
    spellings = _spellings(marked)
    top, late = (
        Line(0, text, file.path, 1) for text in _imports(file, spellings, (LIBRARY, "np") in marked)
    )
    sections.insert(len(sections) - bool(ending), _trimmed([late]))
    texts: list[str] = []
    origins: list[tuple[Path, int]] = []
    was_function = False
    for lines in filter(None, [_trimmed(opening), _trimmed([top]), *sections]):
        is_function = any(line.text.startswith("def ") for line in lines)
        gap = [lines[0]._replace(text="")] * (
            bool(texts) + (bool(texts) and (is_function or was_function))
        )
        was_function = is_function
        for line in gap + lines:
            for text in MARKED.sub(lambda found: spellings[found[1], found[2]], line.text).split(
                "\n"
            ):
                texts.append("    " * line.depth + text if text else "")
                origins.append((line.path, line.number))
    own = {name for line in body for mark, name in MARKED.findall(line.text) if mark == VARIABLE}
    variables = {spellings[VARIABLE, name]: name for name in sorted(own)}
    module = Module(module_name(file.path), file.path, "\n".join([*texts, ""]), origins, variables)
    _check_limits(module)
    return module


def _check_limits(module: Module) -> None:
    """Python limits the nesting of brackets and blocks, and a script may go beyond that."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(module.text, module.name, "exec")
    except (SyntaxError, RecursionError, MemoryError) as error:
        path, line = module.origins[(getattr(error, "lineno", None) or 1) - 1]
        raise ScriptSyntaxError(path, line, 1, f"Python cannot hold this line: {error}") from None
