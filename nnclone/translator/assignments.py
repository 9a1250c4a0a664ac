"""Assignments, and expressions that stand alone."""

from dataclasses import replace

from nnclone import matlab
from nnclone.translator import calls, expressions, indexing, networks, syntax, workspace
from nnclone.translator import code as c
from nnclone.translator.changes import Path, Steps, after_change
from nnclone.translator.code import FOREIGN, Code, call, variable
from nnclone.translator.facts import (
    ANYTHING,
    FLOAT,
    MATRIX,
    MISSING,
    NETWORK,
    NUMBER,
    STRUCT,
    UNDEFINED,
    UNKNOWN,
    Fact,
    Variables,
)
from nnclone.translator.linear import ONE
from nnclone.translator.scope import Scope
from nnclone.translator.syntax import Expression, Field, Index, field_name, has_braces

_SILENT = {"tic", "toc", "rng", "warning", "fprintf", "mkdir", "quit", "exit", "rethrow", "throw"}
_DELETED = Code(c.library("DELETED"))


def assignment(scope: Scope, statement: syntax.AssignmentStatement) -> None:
    targets, node = statement.targets, statement.value
    if not targets:
        _bare(scope, node, statement.shows)
        return
    if len(targets) > 1:
        _several(scope, targets, node)
    elif _deletes(targets[0], node):
        store(scope, targets[0], _DELETED)
    else:
        before = dict(scope.variables) if isinstance(node, syntax.Lambda) else {}
        store(scope, targets[0], _first_value(scope, node))
        _note_lambda(scope, targets[0], node, before)
    for start, _ in map(syntax.split_chain, targets if statement.shows else []):
        if isinstance(start, syntax.Name):
            _display(scope, start.name)


def _note_lambda(scope: Scope, target: Expression, node: Expression, kept: Variables) -> None:
    """Remember an anonymous function that is only ever called, so that its calls prove facts."""
    if not (isinstance(target, syntax.Name) and isinstance(node, syntax.Lambda)):
        return
    is_shared = target.name in scope.output_names or scope.depth or target.name in kept
    if target.name in scope.called_only and not is_shared and "varargin" not in node.parameters:
        scope.lambdas[target.name] = node, kept


def _first_value(scope: Scope, node: Expression) -> Code:
    """Translate a right side. Of a list such as ``c{:}``, an assignment takes the first."""
    subscripts = node.arguments if isinstance(node, Index) and node.braces else []
    is_list = any(isinstance(x, syntax.Colon | syntax.Range | syntax.Brackets) for x in subscripts)
    code = expressions.value(scope, node, spreads=is_list)
    if not code.is_spread:
        return code
    return Code(f"{code.text[1:]}[0]", shares=code.shares, parts=code.parts)


def _display(scope: Scope, name: str) -> None:
    scope.emit(call("display", variable(name), repr(name)).text)


def _deletes(target: Expression, node: Expression) -> bool:
    is_empty = node == syntax.Brackets([]) or node == syntax.Text("")
    return is_empty and isinstance(target, Index) and not target.braces


def _bare(scope: Scope, node: Expression, shows: bool) -> None:
    start, steps = syntax.split_chain(node)
    name = start.name if isinstance(start, syntax.Name) else ""
    if scope.is_variable(name) and not steps:
        if shows:
            _display(scope, name)
        return
    is_call = name and not scope.is_variable(name) and len(steps) <= 1
    routine = scope.program.routine(scope.file, name) if is_call else None
    if is_call and not routine and name in workspace.COMMANDS:
        nodes = [x for step in steps if isinstance(step, Index) for x in step.arguments]
        workspace.command(scope, name, [expressions.value(scope, x, spreads=True) for x in nodes])
        return
    if name:
        code = scope.program.proven(expressions.chain(scope, node, nargout=0, spreads=True)[0])
    else:
        code = expressions.value(scope, node)
    if code.is_spread:
        scope.emit(f"for {variable('ans')} in {code.text[1:]}:")
        scope.emit("    " + (call("display", variable("ans"), "'ans'").text if shows else "pass"))
        scope.define("ans", UNKNOWN)
    elif is_call and (not routine.definition.outputs if routine else _is_silent(name)):
        scope.emit(code.text)
    elif not is_call or routine or code.fact != UNKNOWN or scope.program.reads_ans:
        store(scope, syntax.Name("ans"), code)
        if shows:
            _display(scope, "ans")
    else:
        scope.emit(call("display", code, "'ans'").text if shows else code.text)


def _is_silent(name: str) -> bool:
    """Say whether a function gives nothing when no output is taken."""
    spelled = calls.library_name(name)
    is_listed = spelled in matlab.graphics.SILENT or spelled in matlab.toolbox.SILENT
    return is_listed or name in _SILENT or bool(spelled and calls.returns_nothing(spelled))


def _several(scope: Scope, targets: list[Expression], node: Expression) -> None:
    outputs = (
        [scope.refuse("The left side has several variables, but the right side gives one value.")]
        if not _is_chain(node)
        else None
    )
    outputs = outputs or expressions.chain(scope, node, nargout=len(targets))
    last = outputs[-1]
    outputs += [Code(last.text, shares=last.shares, parts=last.parts | FOREIGN)] * len(targets)
    names = [x.name if isinstance(x, syntax.Name) else None for x in targets]
    if not all(isinstance(x, syntax.Name | syntax.Ignored) for x in targets):
        names = [None] * len(targets)  # so that a subscript on the left still sees the old values
    holders = [
        variable(name) if name else "_" if isinstance(target, syntax.Ignored) else f"_out{k}"
        for k, (name, target) in enumerate(zip(names, targets, strict=True), start=1)
    ]
    scope.emit(f"{', '.join(holders)} = {last.text}")
    for target, name, holder, output in zip(targets, names, holders, outputs, strict=False):
        fact = scope.program.proven(output).fact
        held = Code(holder, fact, shares=output.shares, parts=output.parts)
        if name and scope.kept(held, name) is held:
            _define(scope, name, held)
        elif holder != "_":
            store(scope, target, held)


def _is_chain(node: Expression) -> bool:
    return isinstance(node, syntax.Name | Index | Field)


def _define(scope: Scope, name: str, value: Code) -> None:
    scope.define(name, value.fact)
    if value.shares - {name} or value.parts - {name}:
        scope.borrowed.add(name)


def store(scope: Scope, target: Expression, value: Code) -> None:
    """Write ``target = value``."""
    start, steps = syntax.split_chain(target)
    if not isinstance(start, syntax.Name):
        scope.emit(value.text)
        return
    name = start.name
    if not steps:
        value = _indexable(scope, name, scope.kept(value, name))
        scope.emit(f"{variable(name)} = {value.text}")
        _define(scope, name, value)
        return
    base = scope.read(name) if scope.is_variable(name) else Code("None", MISSING)
    is_sure = not scope.variables.get(name, MISSING).may_be(UNDEFINED)
    if scope.is_variable(name) and not is_sure:
        scope.unborn.add(name)
        base = Code(
            base.text, Fact(ANYTHING | UNDEFINED)
        )  # it may be None, so only the functions may look at it
    path = expressions.target_path(scope, scope.program.proven(base), steps)
    indexes = [index for part in path for index in (part if isinstance(part, list) else [part])]
    if value.may_draw and any(index.may_draw for index in indexes):
        scope.emit(f"_value = {value.text}")  # MATLAB computes the right side first
        value = replace(value, text="_value", level=c.ATOM)
    old = scope.variables.get(name, MISSING) if scope.program.proofs else UNKNOWN
    if not (value is not _DELETED and _store_plainly(scope, name, old, steps, path, value)):
        scope.emit(f"{variable(name)} = {_changed(base, steps, path, value).text}")
    scope.define(
        name,
        after_change(old, steps, path, None if value is _DELETED else value.fact)
        if scope.program.proofs
        else UNKNOWN,
    )


def _indexable(scope: Scope, name: str, value: Code) -> Code:
    """Hold a matrix that may be 1x1 as an array, if brackets will then do for its indexes."""
    fact = value.fact
    needs = 1 if ONE in (fact.rows, fact.columns) else 2
    is_either = fact.only(NUMBER | FLOAT | MATRIX) and fact.may_be(MATRIX) and not fact.is_array
    if not is_either or fact.is_scalar or scope.subscript_counts.get(name, 0) < needs:
        return value
    return replace(value, text=f"{c.NP}.atleast_2d({value.text})", fact=fact.but(kinds=MATRIX))


def _store_plainly(
    scope: Scope, name: str, old: Fact, steps: Steps, path: Path, value: Code
) -> bool:
    """Write the assignment with Python's own brackets and dots, if that is proven right."""
    first, text = steps[0], None
    if old.only(NETWORK):
        properties = _property_path(steps, path)
        text = properties and networks.plain_path(properties, is_write=True)
    elif isinstance(first, Field):
        if _store_in_new_struct(scope, name, old, steps, value):
            return True
        text = _field_target(old, steps, path, value)
        if text and isinstance(steps[-1], Field):
            value = _kept_inside(scope, name, value)
    elif len(steps) == 1 and isinstance(subscripts := path[0], list):
        if not first.braces:
            text = indexing.plain_target(old, subscripts, value.fact)
        elif key := indexing.cell_key(old, subscripts, is_write=True):
            text, value = f"[{key}]", _kept_inside(scope, name, value)
    if text:
        scope.emit(f"{variable(name)}{text} = {value.text}")
    return bool(text)


def _store_in_new_struct(scope: Scope, name: str, old: Fact, steps: Steps, value: Code) -> bool:
    """Write ``s.a.b = 1`` as ``s.a = Struct(b=1)``, if `s.a` is proven not to be there yet."""
    fields = [field_name(step) or "" for step in steps]
    if not all(field and c.attribute(field) == "." + field for field in fields):
        return False
    target = variable(name)
    while fields and old.only(STRUCT):
        field = fields.pop(0)
        target += c.attribute(field)
        old = dict(old.fields).get(field, MISSING if old.lists_all_fields else UNKNOWN)
    if not fields or old != MISSING:
        return False
    value = _kept_inside(scope, name, value)
    for field in reversed(fields):
        value = call("Struct", f"{field}={value.text}")
    scope.emit(f"{target} = {value.text}")
    return True


def _kept_inside(scope: Scope, name: str, value: Code) -> Code:
    value = scope.kept(value, name, inside=True)
    if value.shares or value.parts:
        scope.borrowed.add(name)
    return value


def _field_target(owner: Fact, steps: Steps, path: Path, value: Code) -> str | None:
    """Return ``.a.b`` or ``.a[0, 1]``, if each struct on the way is proven to be there."""
    step, subscripts = steps[0], path[0]
    if isinstance(step, Index):
        is_last = len(steps) == 1 and not step.braces and isinstance(subscripts, list)
        return indexing.plain_target(owner, subscripts, value.fact) if is_last else None  # type: ignore[arg-type]
    name = field_name(step)
    if not (name and owner.only(STRUCT)):
        return None
    rest = _field_target(owner.field(name), steps[1:], path[1:], value) if steps[1:] else ""
    return None if rest is None else c.attribute(name) + rest


def _property_path(steps: Steps, path: Path) -> networks.Path | None:
    properties: networks.Path = []
    for step, part in zip(steps, path, strict=True):
        if name := field_name(step):
            properties.append(name)
        elif isinstance(step, Index) and step.braces and isinstance(part, list):
            properties.append(part)
        else:
            return None
    return properties


def _changed(base: Code, steps: Steps, path: Path, value: Code) -> Code:
    """Return the call that makes the change and gives the variable's new value."""
    first, to = steps[0], f"to={value.text}"
    if len(steps) == 1 and isinstance(first, Index) and isinstance(path[0], list):
        if value is _DELETED:
            return call("without", base, *path[0])
        return call("put_content" if first.braces else "put", base, *path[0], to)
    parts = [
        part if isinstance(part, Code) else call("Braces" if has_braces(step) else "Parens", *part)
        for step, part in zip(steps, path, strict=True)
    ]
    subscripts = path[0] if isinstance(path[0], list) else []
    is_one_subscript = len(subscripts) == 1 and not subscripts[0].is_spread
    if is_one_subscript and not has_braces(first) and field_name(steps[1]):
        return call("put_field", base, *subscripts, *parts[1:], to)
    return call("assign", base, *parts, to)
