"""From an expression's tree to its Python text."""

from dataclasses import replace

import numpy as np

from nnclone.matlab.toolbox.properties import is_property
from nnclone.translator import calls, indexing, literals, networks, operators, syntax
from nnclone.translator import code as c
from nnclone.translator.code import COLON, FOREIGN, Code, call, variable
from nnclone.translator.facts import (
    FLOAT,
    HANDLE,
    IMMUTABLE,
    NETWORK,
    NUMBER,
    OTHER,
    REAL,
    SERIES,
    STRUCT,
    TRUTH,
    UNDEFINED,
    UNKNOWN,
    Fact,
    Variables,
    scalar,
    without_symbols,
)
from nnclone.translator.scope import Scope
from nnclone.translator.syntax import Expression, Field, Index

_TAKE_LISTS = {"horzcat", "vertcat", "cat", "deal", "char", "strvcat", "strcat"}
_PROCESSES = {"mapminmax", "mapstd", "processpca", "removeconstantrows", "fixunknowns"}
# Of a cvpartition and of a containers.Map, which MATLAB calls without parentheses.
_METHODS = ("test", "training", "keys", "values")


def value(scope: Scope, node: Expression, spreads: bool = False) -> Code:
    """Translate an expression. With `spreads`, it may stand for several values, as ``c{:}``."""
    return scope.program.proven(_value(scope, node, spreads))


def _value(scope: Scope, node: Expression, spreads: bool) -> Code:
    match node:
        case syntax.Number():
            return literals.number(node.text)
        case syntax.Name() | Index() | Field():
            return chain(scope, node, spreads=spreads)[0]
        case syntax.Binary():
            left, right = value(scope, node.left), value(scope, node.right)
            code = operators.binary(node.operator, left, right)
            is_offset = left.uses_end and node.operator == "-" and right.text.isdigit()
            return replace(code, uses_end=True) if is_offset else code
        case syntax.Text():
            text = c.quoted(node.value)
            return (
                call("String", text, fact=Fact(OTHER, text=node.value)) if node.is_string else text
            )
        case syntax.Parenthesized():
            return replace(value(scope, node.inner), is_grouped=True)
        case syntax.Unary():
            return operators.unary(node.operator, value(scope, node.operand))
        case syntax.Range():
            return operators.range_of([value(scope, limit) for limit in node.limits])
        case syntax.Brackets():
            entries = [[value(scope, x, spreads=True) for x in row.entries] for row in node.rows]
            if not node.braces:
                return literals.matrix(entries, node.rows)
            return literals.cell(
                [[scope.kept(x, inside=True) for x in row] for row in entries], node.rows
            )
        case syntax.NamedFunction():
            return calls.handle(scope, node.name)
        case syntax.Lambda():
            return _lambda(scope, node)
        case syntax.End() if scope.ends and scope.ends[-1]:
            return scope.ends[-1]
        case syntax.Colon():
            return c.quoted(":")
    word = "end" if isinstance(node, syntax.End) else "~"
    return scope.refuse(f"{word!r} has no meaning here.")


def condition(scope: Scope, node: Expression) -> Code:
    """Translate the test of ``if`` or ``while``, where ``&`` and ``|`` stop early."""
    if isinstance(node, syntax.Parenthesized):
        return replace(condition(scope, node.inner), is_grouped=True)
    if isinstance(node, syntax.Binary) and node.operator == "&":
        return operators.both("&", condition(scope, node.left), condition(scope, node.right))
    if isinstance(node, syntax.Binary) and node.operator == "|":
        left, right = value(scope, node.left), value(scope, node.right)
        if left.fact.is_scalar:
            return operators.both("|", operators.truth(left), operators.truth(right))
        return call("either", left, f"lambda: {right.text}", fact=TRUTH)
    return operators.truth(value(scope, node))


def _lambda(scope: Scope, node: syntax.Lambda) -> Code:
    """Translate ``@(x) ...``, which keeps the values that its variables have now."""
    names = {x.name for x in syntax.walk(node.body) if isinstance(x, syntax.Name)}
    captured = sorted(filter(scope.is_variable, names.difference(node.parameters)))
    keywords = [f"{variable(name)}={scope.kept(scope.read(name)).text}" for name in captured]
    passes_on = scope.program.handles_give_several and calls.has_several_outputs(scope, node.body)
    body = _lambda_body(scope, node, scope.variables, passes_on)
    keywords += ["nargout=1"] * passes_on
    parameters = ["*" * (name == "varargin") + variable(name) for name in node.parameters]
    star = ["*"] if keywords and "varargin" not in node.parameters else []
    head = " ".join(filter(None, ["lambda", c.listed(*parameters, *star, *keywords)]))
    return Code(f"{head}: {body.text}", Fact(HANDLE), c.LAMBDA)


def _lambda_body(
    scope: Scope, node: syntax.Lambda, captured: Variables, passes_nargout: bool = False
) -> Code:
    given = scope.program.lambda_parameters.get(id(node), [UNKNOWN] * len(node.parameters))
    outer = scope.variables
    scope.variables = captured | dict(zip(node.parameters, given, strict=True))
    scope.ends.append(None)
    body = chain(scope, node.body, None)[0] if passes_nargout else value(scope, node.body)
    scope.ends.pop()
    scope.variables = outer
    return body


def _call_of_lambda(scope: Scope, name: str, arguments: list[Code]) -> Fact:
    """Note a call of an anonymous function whose calls are all known, and return its result."""
    node, captured = scope.lambdas[name]
    given = [argument.fact for argument in arguments]
    if len(given) != len(node.parameters) or any(argument.is_spread for argument in arguments):
        given = [UNKNOWN] * len(node.parameters)
    scope.program.admit_lambda(node, given)
    key = id(node), *scope.program.lambda_parameters[id(node)]
    if key not in scope.lambda_results:
        count = len(scope.refusals)
        scope.lambdas.pop(name)  # in its own body, the name means something else
        scope.lambda_results[key] = without_symbols(_lambda_body(scope, node, captured).fact)
        scope.lambdas[name] = node, captured
        del scope.refusals[count:]  # they are listed where it is defined
    return scope.lambda_results[key]


def _arguments(scope: Scope, function: str, nodes: list[Expression]) -> list[Code]:
    """Translate a call's arguments. ``s(k).name`` is one value, unless lists are usual here."""
    if function == "arrayfun" and len(nodes) >= 2 and isinstance(nodes[0], syntax.Lambda):
        arrays = [value(scope, node, spreads=True) for node in nodes[1:]]
        given = [_element(array.fact) for array in arrays] + [UNKNOWN] * len(nodes[0].parameters)
        scope.program.admit_lambda(nodes[0], given[: len(nodes[0].parameters)])
        return [value(scope, nodes[0]), *arrays]
    return [value(scope, x, spreads=function in _TAKE_LISTS or not _is_one_field(x)) for x in nodes]


def _element(array: Fact) -> Fact:
    return (
        scalar(FLOAT | NUMBER, array.low, array.high, array.whole) if array.only(REAL) else UNKNOWN
    )


def _is_one_field(node: Expression) -> bool:
    owner = node.base if isinstance(node, Field) else None
    several = syntax.Colon | syntax.Range | syntax.Brackets
    return isinstance(owner, Index) and not any(isinstance(x, several) for x in owner.arguments)


def subscripts(scope: Scope, base: Code, index: Index) -> list[Code]:
    codes, nodes = [], index.arguments
    for position, node in enumerate(nodes, start=1):
        if isinstance(node, syntax.Colon):
            codes.append(COLON)
            continue
        has_end = index.has_end and any(isinstance(x, syntax.End) for x in syntax.walk(node))
        last = indexing.last_index(base, position, len(nodes)) if has_end else None
        if last and base.may_draw:
            scope.refuse("'end' cannot follow an index that calls a function. Split the line.")
        scope.ends.append(last and scope.program.proven(last))
        codes.append(value(scope, node, spreads=True))
        scope.ends.pop()
    return codes


def chain(
    scope: Scope, node: Expression, nargout: int | None = 1, spreads: bool = False
) -> list[Code]:
    """Translate a name with its indexes and fields, and return a Code for each known output.

    All outputs have the same text, which gives a tuple if `nargout` is above 1. None passes on
    the ``nargout`` of the enclosing function.
    """
    start, steps = syntax.split_chain(node)
    assert isinstance(start, syntax.Name)
    name = start.name
    if scope.is_variable(name):
        code = scope.program.proven(scope.read(name))
    else:
        name, words = _dotted_function(name, steps)
        first = steps.pop(0) if steps and _is_parens(steps[0]) else None
        nodes = [*words, *(first.arguments if isinstance(first, Index) else [])]
        arguments = _arguments(scope, name, nodes)
        arguments += calls.argument_names(scope, name, nodes)
        outputs = calls.function(scope, name, arguments, 1 if steps else nargout)
        if not steps:
            return outputs
        code = scope.program.proven(outputs[0])
    several = nargout is None or nargout > 1
    if steps and _is_parens(last := steps[-1]) and isinstance(last, Index):
        code = _steps(scope, code, steps[:-1], spreads=False, is_called=True)
        is_lambda = name in scope.lambdas and len(steps) == 1
        if several or is_lambda or code.fact.only(HANDLE) or code.fact.only(NETWORK):
            arguments = _arguments(scope, name, last.arguments)
            fact = _call_of_lambda(scope, name, arguments) if is_lambda else UNKNOWN
            return calls.of_value(scope, code, arguments, nargout, fact)
        steps = [last]
    code = _steps(scope, code, steps, spreads or several)
    if several and code.is_spread:
        return [Code(f"{code.text[1:]}[:{nargout}]", shares=FOREIGN, parts=code.parts)]
    return [
        scope.refuse("The left side has several variables, but the right side gives one value.")
        if several
        else code
    ]


def _dotted_function(name: str, steps: list[Index | Field]) -> tuple[str, list[Expression]]:
    """Take the second half of a name such as ``mapminmax.apply`` from the steps.

    Return the function that it means, and the arguments that come before the script's own.
    """
    written = steps[0].name if steps and isinstance(steps[0], Field) else None
    part = written.value if isinstance(written, syntax.Text) else ""
    if (name, part) == ("containers", "Map"):
        del steps[0]
        return "containers_Map", []
    if name in _PROCESSES and part in ("apply", "reverse"):
        del steps[0]
        return name, [syntax.Text(part)]
    return name, []


def _is_parens(step: Index | Field) -> bool:
    return isinstance(step, Index) and not step.braces


def _steps(
    scope: Scope, code: Code, steps: list[Index | Field], spreads: bool, is_called: bool = False
) -> Code:
    while steps:
        step, *steps = steps
        may_spread = spreads and not steps
        if isinstance(step, Index):
            indexes = subscripts(scope, code, step)
            code = (
                _content(code, indexes, may_spread) if step.braces else indexing.read(code, indexes)
            )
        elif _may_be_property(code, step) and (code.fact.only(NETWORK) or not may_spread):
            code, steps = _property(scope, code, [step, *steps], spreads)
        else:
            has_parens = _is_parens(steps[0]) if steps else is_called
            code = _field(code, value(scope, step.name), step, may_spread, has_parens)
        code = scope.program.proven(code)
    return code


def _part_of(base: Code, code: Code) -> Code:
    """Mark a value as an entry or a field of `base`."""
    if code.fact.only(IMMUTABLE):
        return code
    return replace(code, shares=FOREIGN, parts=base.parts or FOREIGN)


def _content(base: Code, indexes: list[Code], may_spread: bool) -> Code:
    fact = Fact(REAL) if base.fact.only(SERIES | REAL) else UNKNOWN
    if key := indexing.cell_key(base.fact, indexes, is_write=False):
        return _part_of(base, base.then(f"[{key}]", fact))
    if may_spread and not indexing.name_one_element(indexes):
        return _part_of(base, Code("*" + call("contents", base, *indexes).text))
    return _part_of(base, call("content", base, *indexes, fact=fact))


def _field(base: Code, name: Code, step: Field, may_spread: bool, has_parens: bool) -> Code:
    if may_spread and not base.fact.only(STRUCT):
        return _part_of(base, Code("*" + call("field_values", base, name).text))
    if isinstance(step.name, syntax.Text):
        text = step.name.value
        # On a struct array, Python's dot would find NumPy's own attributes, such as T.
        is_special = hasattr(np.ndarray, text) or (text in _METHODS and not has_parens)
        if base.fact.only(STRUCT) or not is_special:
            fact = base.fact.field(text)
            present = fact.but(kinds=fact.kinds & ~UNDEFINED)  # reading an absent field raises
            return _part_of(base, base.then(c.attribute(text), present))
    return _part_of(base, call("field", base, name))


def _may_be_property(base: Code, step: Field) -> bool:
    if base.fact.only(NETWORK):
        return True
    name = step.name
    is_named = isinstance(name, syntax.Text) and is_property(name.value)
    return base.fact.may_be(NETWORK) and is_named


def path_text(path: networks.Path) -> list[str]:
    return [repr(step) if isinstance(step, str) else call("Braces", *step).text for step in path]


def _property(
    scope: Scope, base: Code, steps: list[Index | Field], spreads: bool
) -> tuple[Code, list[Index | Field]]:
    """Read as much of ``net.layers{1}.size`` as belongs to the network, and return the rest."""
    path: networks.Path = []
    for step in steps:
        if isinstance(step, Field) and isinstance(step.name, syntax.Text):
            path.append(step.name.value)
        elif isinstance(step, Field) and not path:
            return _part_of(base, call("field", base, value(scope, step.name))), steps[1:]
        elif isinstance(step, Index) and step.braces:
            indexes = subscripts(scope, call("field", base, *path_text(path)), step)
            if spreads and step is steps[-1] and not all(x.fact.is_scalar for x in indexes):
                break
            path.append(indexes)
        else:
            break
    rest = steps[len(path) :]
    if not base.fact.only(NETWORK):
        return _part_of(base, call("field", base, *path_text(path))), rest
    if text := networks.plain_path(path, is_write=False):
        return replace(base.then(text, networks.property_fact(path, True)), shares=FOREIGN), rest
    return call("field", base, *path_text(path), fact=networks.property_fact(path, False)), rest


def target_path(scope: Scope, base: Code, steps: list[Index | Field]) -> list[Code | list[Code]]:
    """Translate the steps of a left side: a Code for each field, and a list for each index."""
    path: list[Code | list[Code]] = []
    for done, step in enumerate(steps):
        if isinstance(step, Field):
            path.append(value(scope, step.name))
            continue
        owner = _steps(scope, base, steps[:done], spreads=False) if step.has_end else base
        path.append(subscripts(scope, owner, step))
    return path
