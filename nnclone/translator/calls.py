"""Calls of MATLAB's functions, of the script's own functions, and of handles."""

import inspect
import keyword
import math
from dataclasses import replace
from functools import cache

from nnclone import matlab
from nnclone.translator import code as c
from nnclone.translator import networks, operators, results, syntax, workspace
from nnclone.translator.code import FOREIGN, NP, Code, call
from nnclone.translator.facts import (
    COMPLEX,
    DEEP,
    FLOAT,
    HANDLE,
    IMMUTABLE,
    INT,
    MATRIX,
    NETWORK,
    NUMBER,
    NUMERIC,
    REAL,
    SCALAR,
    SERIES,
    TRUTH,
    UNKNOWN,
    Fact,
    literal,
    scalar,
)
from nnclone.translator.rules import RULES
from nnclone.translator.scope import Scope

_CONSTANTS = {
    "pi": Code(f"{NP}.pi", literal(math.pi)),
    **dict.fromkeys(("Inf", "inf"), Code(f"{NP}.inf", scalar(FLOAT, 1, math.inf))),
    **dict.fromkeys(("NaN", "nan"), Code(f"{NP}.nan", scalar(FLOAT))),
    **dict.fromkeys("ij", Code("1j", scalar(FLOAT | COMPLEX))),
    "true": Code("True", TRUTH),
    "false": Code("False", TRUTH),
}
# On real doubles these are NumPy's functions of the same name, which keep an array an array.
_ALWAYS_REAL = {"abs", "exp", "sin", "cos", "tan", "tanh"}
_SAME_IN_NUMPY = {*_ALWAYS_REAL, "sqrt", "log", "log2", "log10"}
_OPERATORS = {"plus": "+", "minus": "-", "times": ".*", "rdivide": "./", "power": ".^"}
_TABLE_MAKERS = ("table", "array2table", "cell2table", "addvars")
# The result of these may be an argument that is a struct or a network, or may contain it.
_MAY_HOLD_ARGUMENTS = {
    *("repmat", "repelem", "reshape", "cat", "squeeze", "permute", "circshift", "num2cell"),
    *("flip", "fliplr", "flipud", "flipdim", "rot90", "mat2cell", "cell2mat", "cell2struct"),
    *("getfield", "setfield", "rmfield", "struct2array", "cellfun", "arrayfun", "structfun"),
}
_NEVER = {
    **dict.fromkeys(("eval", "evalin", "evalc", "assignin"), "runs text as a program"),
    **dict.fromkeys(("system", "dos", "unix"), "runs another program"),
}


def library_name(name: str) -> str | None:
    """Return the name in `nnclone.matlab` of a MATLAB function, if we have it."""
    spelled = name + "_" * (keyword.iskeyword(name) or name == "range")
    is_known = spelled in _public_names() and name not in matlab.language.HELPERS
    return spelled if is_known else None


@cache
def _public_names() -> frozenset[str]:
    return frozenset(matlab.__all__)


@cache
def takes_nargout(name: str) -> bool:
    return "nargout" in inspect.signature(getattr(matlab, name)).parameters


@cache
def returns_nothing(name: str) -> bool:
    return inspect.signature(getattr(matlab, name)).return_annotation in (None, "None")


def has_several_outputs(scope: Scope, node: syntax.Expression) -> bool:
    """Say whether an expression is a call that can give more than one output."""
    start, steps = syntax.split_chain(node)
    if not isinstance(start, syntax.Name) or len(steps) > 1 or scope.is_variable(start.name):
        return False
    if routine := scope.program.routine(scope.file, start.name):
        return routine.has_several_outputs
    return bool((name := library_name(start.name)) and takes_nargout(name))


def argument_names(scope: Scope, function: str, nodes: list[syntax.Expression]) -> list[Code]:
    """Return the further argument of a function that, in MATLAB, sees its variables' names."""
    names = [
        x.name if isinstance(x, syntax.Name) and scope.is_variable(x.name) else None for x in nodes
    ]
    if not any(names) or scope.program.routine(scope.file, function):
        return []
    if function in ("display", "celldisp") and len(names) == 1:
        return [Code(repr(names[0]))]
    is_named = syntax.Text("VariableNames") in nodes
    return [Code(f"names={names}")] if function in _TABLE_MAKERS and not is_named else []


def _unknown(scope: Scope, name: str) -> Code:
    if name in _NEVER:
        return scope.refuse(f"{name} {_NEVER[name]}, which is not supported.")
    if name in scope.depths:
        return scope.refuse(f"The variable {name} has no value at this point.")
    name = name if name.isidentifier() else repr(name)
    return scope.refuse(f"{name} is not a variable here, and not a function that nnclone has.")


def handle(scope: Scope, name: str) -> Code:
    """Return ``@name``."""
    if routine := scope.program.routine(scope.file, name):
        scope.program.analyse(routine, None, scope.file)
        return Code(c.own_function(routine.definition.name), Fact(HANDLE))
    if (spelled := library_name(name)) and name not in workspace.COMMANDS:
        return Code(c.library(spelled), Fact(HANDLE))
    return _unknown(scope, name)


def _keyword(nargout: int | None) -> list[str]:
    return [] if nargout == 1 else [f"nargout={'nargout' if nargout is None else nargout}"]


def _borrowing(code: Code, arguments: list[Code]) -> Code:
    """Mark a result that may be one of the arguments, or hold one."""
    if code.fact.only(IMMUTABLE):
        return code
    shares = FOREIGN.union(*(argument.shares for argument in arguments))
    parts = frozenset().union(*(argument.parts for argument in arguments))
    return replace(code, shares=shares, parts=parts if code.fact.only(NUMERIC) else parts | FOREIGN)


def of_value(
    scope: Scope, callee: Code, arguments: list[Code], nargout: int | None, fact: Fact = UNKNOWN
) -> list[Code]:
    """Call a handle or a network that a variable holds."""
    if callee.fact.only(NETWORK):
        return _library(scope, "sim", [callee, *arguments], nargout)
    if nargout != 1 and nargout != 0:
        scope.program.note_several_outputs()
        code = call("feval", callee, *arguments, *_keyword(nargout))
    elif callee.fact.only(HANDLE):
        code = callee.then(f"({c.listed(*arguments)})", fact)
    else:
        code = call("feval", callee, *arguments)
    return [_borrowing(code, arguments)]


def function(scope: Scope, name: str, arguments: list[Code], nargout: int | None) -> list[Code]:
    """Call a function by its name, and return a Code for each output that something is known of."""
    if scope.program.routine(scope.file, name):
        return _own(scope, name, arguments, nargout)
    if name in _CONSTANTS and not arguments:
        return [_CONSTANTS[name]]
    if name in ("feval", "str2func") and arguments and (text := arguments[0].fact.text):
        if name == "str2func":
            return [handle(scope, text.removeprefix("@"))]
        return function(scope, text, arguments[1:], nargout)
    if name == "genpath" and len(arguments) == 1:
        workspace.search_below(scope, arguments[0])
    if name == "builtin" and arguments and (spelled := library_name(arguments[0].fact.text or "")):
        return _library(scope, spelled, arguments[1:], nargout)
    if name == "feval" and arguments:
        return of_value(scope, arguments[0], arguments[1:], nargout)
    if code := workspace.function(scope, name, arguments):
        return [code]
    if name in _OPERATORS and len(arguments) == 2 and not any(x.is_spread for x in arguments):
        return [operators.binary(_OPERATORS[name], *arguments)]
    if name in ("cellfun", "arrayfun") and nargout not in (0, 1):
        scope.program.note_several_outputs()
    if spelled := library_name(name):
        return _library(scope, spelled, arguments, nargout)
    return [_unknown(scope, name)]


def _own(scope: Scope, name: str, arguments: list[Code], nargout: int | None) -> list[Code]:
    routine = scope.program.routine(scope.file, name)
    assert routine
    definition = routine.definition
    is_spread = any(argument.is_spread for argument in arguments)
    if "varargin" not in definition.parameters and len(arguments) > len(definition.parameters):
        return [scope.refuse(f"{name} takes at most {len(definition.parameters)} arguments.")]
    most = max(len(definition.outputs), scope.ends[-1:] == [None])  # `@() show()` may give nothing
    if "varargout" not in definition.outputs and (nargout or 0) > most:
        return [scope.refuse(f"{name} has only {len(definition.outputs)} outputs.")]
    scope.program.analyse(routine, None if is_spread else [x.fact for x in arguments], scope.file)
    keywords = _keyword(nargout) if routine.takes_nargout else []
    text = f"{c.own_function(definition.name)}({c.listed(*arguments, *keywords)})"
    outputs = [Code(text, fact) for fact in routine.outputs or [UNKNOWN]]
    return [_borrowing(code, arguments) for code in outputs] if routine.borrows else outputs


def _library(scope: Scope, name: str, arguments: list[Code], nargout: int | None) -> list[Code]:
    if not takes_nargout(name):
        if nargout is None or nargout > 1:
            return [scope.refuse(f"{name} gives only one output in nnclone.")]
        nargout = 1
    if nargout == 0 and ((name in RULES and name != "toc") or (name == "rng" and arguments)):
        nargout = 1  # these do the same whether or not their output is taken
    if name in ("rand", "randn") and arguments and all(x.fact.constant == 1 for x in arguments):
        arguments = []
    if name == "struct":
        arguments = [scope.kept(argument, inside=True) for argument in arguments]
    known = [Fact(NETWORK)] if name in matlab.toolbox.NETWORK_MAKERS else []
    if not any(argument.is_spread for argument in arguments) and nargout is not None:
        given = [argument.fact for argument in arguments]
        known = results.results(name, given, nargout) or networks.toolbox_results(
            name, given, nargout
        )
    if (
        name in _ALWAYS_REAL
        and len(arguments) == 1
        and arguments[0].fact.only(NUMBER | MATRIX | DEEP)
    ):
        known = known or [Fact(arguments[0].fact.kinds)]
    if known and nargout == 1 and (code := _in_numpy(name, arguments, known[0])):
        return [code]
    is_toolbox = name in matlab.toolbox.__all__
    text = call(name, *arguments, *_nargout_keyword(name, nargout)).text
    if name == "struct" and known and _are_keywords(arguments[::2]):
        pairs = zip(arguments[::2], arguments[1::2], strict=True)
        text = call("Struct", *(f"{key.fact.text}={entry.text}" for key, entry in pairs)).text
    # A cell or a struct from a base function may hold its arguments' entries.
    parts = FOREIGN.union(*(argument.parts for argument in arguments))
    is_shared = any(argument.shares or argument.parts for argument in arguments)
    is_own = is_toolbox or (name == "struct" and not is_shared)
    codes = [
        Code(text, fact, parts=frozenset() if is_own or fact.only(NUMERIC | IMMUTABLE) else parts)
        for fact in [*known, UNKNOWN]
    ]
    if name in _MAY_HOLD_ARGUMENTS and any(
        x.fact.may_be(~(NUMERIC | IMMUTABLE | SERIES)) for x in arguments
    ):
        return [_borrowing(code, arguments) for code in codes]
    return codes


def _are_keywords(names: list[Code]) -> bool:
    texts = {name.fact.text or "" for name in names if name.text == repr(name.fact.text)}
    is_plain = all(syntax.NAME.fullmatch(x) and not keyword.iskeyword(x) for x in texts)
    return is_plain and len(texts) == len(names)


def _nargout_keyword(name: str, nargout: int | None) -> list[str]:
    """Return ``nargout=``, where the function needs it."""
    if name in matlab.graphics.ACTS_ON_NO_OUTPUT or (name == "fprintf" and nargout):
        return [f"nargout={'nargout' if nargout is None else nargout}"]
    takes_no_notice = name == "fprintf" or name in (
        *matlab.graphics.__all__,
        *matlab.toolbox.__all__,
    )
    return [] if nargout == 0 and takes_no_notice else _keyword(nargout)


def _in_numpy(name: str, arguments: list[Code], result: Fact) -> Code | None:
    if (
        len(arguments) != 1
        or not (x := arguments[0].fact).only(REAL | DEEP)
        or result.may_be(COMPLEX)
    ):
        return None
    if name in ("round", "floor", "ceil", "fix") and x.only(SCALAR) and result.is_finite:
        if x.high == 0 or (x.low < 0 and x.high > -1):
            return None  # it may be -0, which Python's int does not have
        reach = max(-result.low, result.high)
        text = f"int({call(name, *arguments).text})"
        return Code(text, result.but(kinds=INT, reach=reach)) if reach < 2**53 else None
    if name not in _SAME_IN_NUMPY or (name == "abs" and x.may_be(INT)):
        return None
    kinds = x.kinds & (MATRIX | DEEP) | (NUMBER if x.may_be(SCALAR) else 0)
    return Code(f"{NP}.{name}({arguments[0].text})", result.but(kinds=kinds))
