"""A function of the script's own: what its calls give it, and its ``def``."""

from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import TYPE_CHECKING

from nnclone.translator import code as c
from nnclone.translator import facts, statements, syntax
from nnclone.translator.code import Code, call, variable
from nnclone.translator.facts import MISSING, UNDEFINED, UNKNOWN, Fact
from nnclone.translator.scope import Line, Refusal, Scope

if TYPE_CHECKING:
    from nnclone.translator.program import File, Program


@dataclass(eq=False)
class Routine:
    """A function is translated once, for what holds in all of its calls."""

    definition: syntax.Function
    file: "File"
    heading: syntax.Block = field(default_factory=list)  # the comments above it
    parameters: list[Fact] | None = None  # None until a call is seen
    changes: int = 0  # of `parameters`
    outputs: list[Fact] = field(default_factory=list)
    borrows: bool = True  # an output may share memory with an argument or with another output
    is_open: bool = False  # it is being translated now
    lines: list[Line] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)

    @cached_property
    def names(self) -> set[str]:
        return {x.name for x in syntax.walk(*self.definition.body) if isinstance(x, syntax.Name)}

    @property
    def has_several_outputs(self) -> bool:
        return len(self.definition.outputs) > 1 or "varargout" in self.definition.outputs

    @property
    def takes_nargout(self) -> bool:
        return self.has_several_outputs or "nargout" in self.names

    def admit(self, arguments: list[Fact] | None) -> bool:
        """Take in one call, or any call for None. Say whether that changes what is known."""
        count = len(self.definition.parameters)
        given = [UNKNOWN.but(kinds=facts.ANYTHING | UNDEFINED)] * count
        if arguments is not None:
            given = [*map(facts.without_symbols, arguments), *[MISSING] * count][:count]
        if self.parameters is not None:
            pairs = zip(self.parameters, given, strict=True)
            given = [facts.joined(old, new, widen=self.changes > 3) for old, new in pairs]
        if given == self.parameters:
            return False
        self.parameters = given
        self.changes += 1
        return True


def translate_function(program: "Program", routine: Routine) -> None:
    definition = routine.definition
    scope = Scope(program, routine.file, definition.body)
    scope.line, scope.return_text = definition.line, _return_text(routine)
    scope.output_names = definition.outputs
    head = f"def {c.own_function(definition.name)}({_parameters(scope, routine)}):"
    if definition.comment:
        head += "  " + c.comment(definition.comment)
    body = list(definition.body)
    trailing: syntax.Block = []  # comments after the last statement follow the `return` too
    while body and isinstance(body[-1], syntax.Comment):
        trailing.insert(0, body.pop())
    statements.block(scope, body)
    if scope.is_reachable:
        scope.returns.append(scope.variables)
        if definition.outputs or all(line.text[:1] in ("", "#") for line in scope.lines):
            scope.emit(scope.return_text)
    statements.block(scope, trailing)
    at_return = reduce(facts.merged, scope.returns or [{}])
    outputs = [at_return.get(name, MISSING) for name in definition.outputs]
    scope.unborn.update(
        n for n, x in zip(definition.outputs, outputs, strict=True) if x.may_be(UNDEFINED)
    )
    routine.outputs = [
        facts.without_symbols(fact.but(kinds=fact.kinds & ~UNDEFINED or facts.ANYTHING))
        for fact in outputs[: len(outputs) - ("varargout" in definition.outputs)]
    ]
    routine.borrows = "varargout" in definition.outputs or bool(
        scope.borrowed & {*definition.outputs}
    )
    lines = statements.with_unborn(scope, definition.parameters)
    routine.lines = [
        Line(0, c.comment(x.comment or ""), scope.path, x.line) for x in routine.heading
    ]
    routine.lines.append(Line(0, head, scope.path, definition.line))
    routine.lines += [line._replace(depth=line.depth + 1) for line in lines]
    routine.refusals = scope.refusals


def _return_text(routine: Routine) -> str:
    outputs = [variable(name) for name in routine.definition.outputs]
    if not routine.has_several_outputs:
        return " ".join(["return", *outputs])
    if "varargout" in routine.definition.outputs:
        outputs[-1] = f"*({outputs[-1]} or [])"
    return f"return {call('outputs', 'nargout', *outputs).text}"


def _parameters(scope: Scope, routine: Routine) -> str:
    """Define the parameters, write the lines that prepare them, and return their list."""
    names = routine.definition.parameters
    has_rest = names[-1:] == ["varargin"]
    named = names[: len(names) - has_rest]
    texts, is_optional = [], False
    for name, fact in zip(named, routine.parameters or [], strict=False):
        is_optional |= fact.may_be(UNDEFINED)
        texts.append(variable(name) + "=None" * is_optional)
        scope.define(
            name, fact if fact != MISSING else UNKNOWN.but(kinds=facts.ANYTHING | UNDEFINED)
        )
    if has_rest:
        texts.append("*" + variable("varargin"))
    if routine.takes_nargout:
        texts += ["nargout=1"] if has_rest else ["*", "nargout=1"]
        scope.define("nargout", facts.scalar(facts.INT, 0))
    if "nargin" in routine.names:
        count = call("count_given", *(text.removesuffix("=None") for text in texts[: len(names)]))
        scope.emit(f"{variable('nargin')} = {count.text}")
        scope.define("nargin", facts.scalar(facts.INT, 0))
    if has_rest:
        scope.emit(f"{variable('varargin')} = {call('Cell', variable('varargin')).text}")
        scope.define("varargin", Fact(facts.CELL))
    for name in names:
        fact = scope.variables[name]
        if not fact.only(facts.IMMUTABLE):
            is_flat = fact.only(facts.NUMERIC)
            given = Code(
                variable(name), fact, shares=c.FOREIGN, parts=frozenset() if is_flat else c.FOREIGN
            )
            if (own := scope.kept(given, name)) is given:
                scope.borrowed.add(name)
            else:
                scope.emit(f"{variable(name)} = {own.text}")
    return c.listed(*texts)
