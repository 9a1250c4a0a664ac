"""A script together with the files and the functions that it calls."""

import os
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nnclone.matlab.base import load
from nnclone.translator import statements, syntax
from nnclone.translator.code import Code
from nnclone.translator.facts import ANYTHING, UNDEFINED, Fact, joined, without_symbols
from nnclone.translator.functions import Routine, translate_function
from nnclone.translator.parser import parse
from nnclone.translator.scope import Refusal, Scope
from nnclone.translator.source import read_source
from nnclone.translator.survey import assigned_names, name_uses


@dataclass(eq=False)
class File:
    path: Path
    body: syntax.Block  # all but the functions
    routines: dict[str, Routine] = field(default_factory=dict)
    main: Routine | None = None  # if it is a function file
    calls: dict[str, "File"] = field(default_factory=dict)  # functions in other files, by name

    def add_function(self, definition: syntax.Function) -> None:
        """Add a function. It takes the comments just above it along, unless it starts the file."""
        if definition.name in self.routines:
            reason = f"The function {definition.name} is defined twice."
            raise syntax.ScriptSyntaxError(self.path, definition.line, 1, reason)
        routine = self.routines[definition.name] = Routine(definition, self)
        if len(self.routines) == 1 and all(isinstance(x, syntax.Comment) for x in self.body):
            self.main = routine
            return
        while self.body and isinstance(self.body[-1], syntax.Comment) and self.body[-1].comment:
            routine.heading.insert(0, self.body.pop())


class Program:
    def __init__(self, path: Path, proofs: bool) -> None:
        self.proofs = proofs
        self.files: dict[Path, File] = {}
        self.saved: dict[str | None, list[str]] = {}  # what `save` writes; None for a computed name
        self.handles_give_several = False
        self.reads_ans = False
        self._siblings: dict[str, Path] = {}
        self.lambda_parameters: dict[int, list[Fact]] = {}
        self._uses: dict[int, tuple[dict[str, int], set[str]]] = {}
        self._loaded: dict[tuple[str, ...], Any] = {}
        self._is_outdated = False  # something was translated with facts that no longer hold
        self.folders = [path.parent]  # the working folder, and then those of `addpath`
        self.add_folders(["."])
        self.script = self._file(path)

    def translate(self) -> tuple[Scope, list[Refusal]]:
        """Translate the script and its functions. Only those that can run add refusals."""
        self._settle()
        called = self.routines()
        files = dict.fromkeys([self.script, *(routine.file for routine in called)])
        for routine in [x for file in files for x in file.routines.values() if x not in called]:
            self.analyse(routine, None, routine.file)
        if self._is_outdated:
            self._settle()
        refusals = {*self._scope.refusals, *(x for routine in called for x in routine.refusals)}
        return self._scope, sorted(refusals)

    def _settle(self) -> None:
        """Translate again and again, until the facts of each function hold for all its calls."""
        while True:
            self._is_outdated = False
            self.saved, self.folders = {}, [self.script.path.parent]
            self._scope = Scope(self, self.script, self.script.body)
            statements.block(self._scope, self.script.body)
            if self.script.main:
                self.analyse(self.script.main, [], self.script)
            if not self._is_outdated:
                return
            for routine in self.routines():
                self._translate(routine)

    def routines(self) -> list[Routine]:
        """Return the functions that are called."""
        everyone = (routine for file in self.files.values() for routine in file.routines.values())
        return [routine for routine in everyone if routine.parameters is not None]

    def uses(self, body: syntax.Block) -> tuple[dict[str, int], set[str]]:
        if id(body) not in self._uses:
            self._uses[id(body)] = name_uses(body)
        return self._uses[id(body)]

    def admit_lambda(self, node: syntax.Lambda, arguments: list[Fact]) -> None:
        """Make an anonymous function's parameters hold for one more call."""
        known = self.lambda_parameters.get(id(node))
        given = list(map(without_symbols, arguments))
        if known is not None:
            given = [joined(old, new, widen=True) for old, new in zip(known, given, strict=True)]
        self._is_outdated |= given != known
        self.lambda_parameters[id(node)] = given

    def proven(self, code: Code) -> Code:
        """Return the code, without its facts if proofs are off. Plain text is still known."""
        if self.proofs:
            return code
        fact = Fact(ANYTHING | code.fact.kinds & UNDEFINED, text=code.fact.text)
        return replace(code, fact=fact)

    def add_folders(self, names: list[str]) -> None:
        for name in names:
            folder = self.folders[0] / name.replace("\\", "/")
            self.folders += [folder] * (folder not in self.folders)
            for path in sorted(folder.glob("*.m")) if os.path.isdir(folder) else ():
                self._siblings.setdefault(path.stem, path)

    def add_tree(self, name: str) -> None:
        """Add a folder, and all folders below it."""
        tree = os.walk(self.folders[0].absolute() / name.replace("\\", "/"))
        self.add_folders(sorted(folder for folder, _, _ in tree))

    def _file(self, path: Path) -> File:
        if path not in self.files:
            parsed = self._parsed(path, [])
            file = File(path, [])
            for statement in parsed:
                if isinstance(statement, syntax.Function):
                    file.add_function(statement)
                else:
                    file.body.append(statement)
            self.files[path] = file
        return self.files[path]

    def _parsed(self, path: Path, callers: list[Path]) -> syntax.Block:
        """Parse a file, and put in the statements of each script that it calls."""
        parsed = parse(read_source(path), path)
        nodes = list(syntax.walk(*parsed))
        self.reads_ans |= syntax.Name("ans") in (x for x in nodes if isinstance(x, syntax.Name))
        taken = {
            *assigned_names(*parsed),
            *(x.name for x in parsed if isinstance(x, syntax.Function)),
        }
        for body in [parsed, *(vars(x).get(part) for x in nodes for part in ("body", "handler"))]:
            for k, statement in enumerate(body if isinstance(body, list) else []):
                name = _called_name(statement)
                if name in self._siblings and name not in taken:
                    body[k] = self._included(statement, self._siblings[name], [*callers, path])  # type: ignore[index]
        return parsed

    def _included(
        self, call: syntax.Statement, path: Path, callers: list[Path]
    ) -> syntax.Statement:
        code = [x for x in parse(read_source(path), path) if not isinstance(x, syntax.Comment)]
        if code and isinstance(code[0], syntax.Function):
            return call
        where: dict[str, Any] = {"line": call.line, "comment": call.comment, "source": call.source}
        if path in callers or any(isinstance(x, syntax.Function) for x in code):
            reason = "calls itself" if path in callers else "has functions of its own"
            return syntax.Unsupported(f"The script {path.name} {reason}.", **where)
        return syntax.Include(path, self._parsed(path, callers), **where)

    def routine(self, file: File, name: str) -> Routine | None:
        """Return the function that a name means in a file: one of its own, or a sibling file."""
        if name in file.routines:
            return file.routines[name]
        is_sibling = name in self._siblings and syntax.NAME.fullmatch(name)
        main = self._file(self._siblings[name]).main if is_sibling else None
        if main and main.definition.name != name:  # MATLAB goes by the name of the file
            main.definition.name = name
        return main

    def analyse(self, routine: Routine, arguments: list[Fact] | None, caller: File) -> None:
        """Make a function's translation and its outputs hold for one more call."""
        if routine.file is not caller:
            caller.calls[routine.definition.name] = routine.file
        was_called = routine.parameters is not None
        if routine.is_open:  # it calls itself
            routine.outputs, routine.borrows, arguments = [], True, None
        if routine.admit(arguments):
            self._is_outdated |= was_called
            if not routine.is_open:
                self._translate(routine)

    def _translate(self, routine: Routine) -> None:
        before = routine.lines and (routine.outputs, routine.borrows)
        routine.is_open = True
        translate_function(self, routine)
        routine.is_open = False
        self._is_outdated |= bool(before) and before != (routine.outputs, routine.borrows)

    def note_several_outputs(self) -> None:
        self._is_outdated |= not self.handles_give_several
        self.handles_give_several = True

    def change_folder(self, name: str | None) -> None:
        """Follow ``cd``. If the folder is computed, no later file can be trusted."""
        if name is None:
            self.saved[None] = []
        else:
            self.folders[0] /= name.replace("\\", "/")
            self.add_folders(["."])

    def loaded(self, file: str, words: list[str]) -> Any:
        """Return what ``load`` gives for a file now, or its error."""
        names = [str(folder / file.replace("\\", "/")) for folder in self.folders]
        names += [file] * file.removesuffix(".mat").endswith(("_dataset", "fisheriris"))
        for name in names:
            if (name, *words) not in self._loaded:
                self._loaded[name, *words] = _load_or_error(name, words)
        found = [self._loaded[name, *words] for name in names]
        return next((x for x in found if not isinstance(x, Exception)), found[0])


def _load_or_error(name: str, words: list[str]) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return load(name, *words)
    except (OSError, ValueError, KeyError, ImportError, NotImplementedError) as error:
        return error


def _called_name(statement: syntax.Statement) -> str | None:
    """Return the name in a statement such as ``setup``, ``setup()`` or ``run setup.m``."""
    if not isinstance(statement, syntax.AssignmentStatement) or statement.targets:
        return None
    match statement.value:
        case syntax.Name(name) | syntax.Index(syntax.Name(name), []):
            return name
        case syntax.Index(syntax.Name("run"), [syntax.Text(name)]):
            return name.removesuffix(".m")
    return None
