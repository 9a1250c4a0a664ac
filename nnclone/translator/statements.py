"""Blocks, branches and loops."""

import math
from collections.abc import Callable
from functools import reduce

from nnclone.translator import assignments, expressions, facts, syntax
from nnclone.translator import code as c
from nnclone.translator.code import Code, call, variable
from nnclone.translator.facts import MISSING, SCALAR, TEXT, Fact, Variables
from nnclone.translator.rounds import rounds_of
from nnclone.translator.scope import Exits, Line, Scope
from nnclone.translator.survey import assigned_names, is_read_outside

_MOST_ROUNDS = 12  # after these, a loop gives up on what still changes


def block(scope: Scope, statements: syntax.Block) -> None:
    for statement in statements:
        scope.line = statement.line
        if not scope.depth:
            scope.statement_start = len(scope.lines)
        match statement:
            case syntax.Comment():
                scope.emit("" if statement.comment is None else c.comment(statement.comment))
            case syntax.If():
                _branches(scope, statement.clauses, lambda x: expressions.condition(scope, x))
            case syntax.Switch():
                _switch(scope, statement)
            case syntax.For():
                _for(scope, statement)
            case syntax.While():
                _while(scope, statement)
            case syntax.Try():
                _try(scope, statement)
            case syntax.Include():
                _include(scope, statement)
            case _:
                _simple(scope, statement)


def _indented(scope: Scope, statements: syntax.Block) -> None:
    start = len(scope.lines)
    scope.depth += 1
    block(scope, statements)
    if all(line.text[:1] in ("", "#") for line in scope.lines[start:]):
        scope.emit("pass")
    scope.depth -= 1


def _noted(text: str, statement: syntax.Statement) -> str:
    return f"{text}  {c.comment(statement.comment)}" if statement.comment else text


def _raises(scope: Scope, statement: syntax.Statement, first_refusal: int) -> bool:
    """Write the refusals since the given one as a ``raise``, beside their source."""
    reasons = dict.fromkeys(refusal.reason for refusal in scope.refusals[first_refusal:])
    if reasons:
        scope.emit(c.comment(" MATLAB: " + statement.source.strip()))
        scope.emit(f"raise NotImplementedError({' '.join(reasons)!r})")
    return bool(reasons)


def _simple(scope: Scope, statement: syntax.Statement) -> None:
    start, first_refusal = len(scope.lines), len(scope.refusals)
    if isinstance(statement, syntax.AssignmentStatement):
        assignments.assignment(scope, statement)
    elif isinstance(statement, syntax.Jump):
        _jump(scope, statement.word)
    elif isinstance(statement, syntax.Unsupported):
        scope.refuse(statement.reason)
    if statement.is_continued:
        scope.lines[start:] = [x._replace(text=c.wrapped(x.text)) for x in scope.lines[start:]]
    if len(scope.refusals) > first_refusal:
        del scope.lines[start:]
        _raises(scope, statement, first_refusal)
    elif statement.comment and len(scope.lines) == start:
        scope.emit(c.comment(statement.comment))
    elif statement.comment:
        line = scope.lines[start]
        scope.lines[start] = line._replace(text=_noted(line.text, statement))


def _jump(scope: Scope, word: str) -> None:
    if word != "return" and scope.loops:
        exits = scope.loops[-1].breaks if word == "break" else scope.loops[-1].continues
        exits.append(dict(scope.variables))
        scope.emit(word)
    elif word != "return":
        scope.refuse(f"{word} can be used only inside a loop.")
    elif scope.path != scope.file.path:
        scope.refuse("return is not supported in a script that another script calls.")
    else:
        scope.returns.append(dict(scope.variables))
        scope.emit(scope.return_text or "raise SystemExit")
    scope.is_reachable = False


def _include(scope: Scope, statement: syntax.Include) -> None:
    scope.emit(_noted(c.comment(f" The script {statement.path.name} runs here."), statement))
    outer, scope.path = scope.path, statement.path
    block(scope, statement.body)
    scope.path, scope.line = outer, statement.line
    scope.emit(c.comment(f" This is the end of {statement.path.name}."))


def _meet(scope: Scope, paths: list[Variables]) -> None:
    """Continue with what holds on all of the paths that arrive here."""
    scope.is_reachable = bool(paths)
    if paths:
        scope.variables = reduce(facts.merged, paths).copy()


def _arrived(scope: Scope) -> list[Variables]:
    return [scope.variables] if scope.is_reachable else []


def _branches(
    scope: Scope, clauses: list[syntax.Clause], test: Callable[[syntax.Expression], Code]
) -> None:
    paths: list[Variables] = []
    before = scope.variables
    for k, clause in enumerate(clauses):
        scope.line, scope.variables, scope.is_reachable = clause.line, before, True
        first_refusal = len(scope.refusals)
        if clause.test is None:
            head = "else:" if k else "if True:"
        else:
            text = test(clause.test).text
            is_refused = len(scope.refusals) > first_refusal
            head = f"{'elif' if k else 'if'} {'True' if is_refused else text}:"
        scope.emit(_noted(head, clause))
        scope.depth += 1
        _raises(scope, clause, first_refusal)
        scope.depth -= 1
        scope.variables = dict(before)
        first_refusal = len(scope.refusals)
        _indented(scope, clause.body)
        if head in ("if False:", "elif False:"):  # as at the end of the scripts that MATLAB writes
            del scope.refusals[first_refusal:]
        paths += _arrived(scope)
    _meet(scope, paths if clauses and clauses[-1].test is None else [*paths, before])


def _switch(scope: Scope, statement: syntax.Switch) -> None:
    first_refusal = len(scope.refusals)
    subject = expressions.value(scope, statement.subject)
    _raises(scope, statement, first_refusal)
    if not c.MARKED.fullmatch(subject.text):
        scope.emit(_noted(f"_choice = {subject.text}", statement))
        subject = Code("_choice", subject.fact)
    elif statement.comment:
        scope.emit(c.comment(statement.comment))

    def test(node: syntax.Expression) -> Code:
        case = expressions.value(scope, node)
        if any(subject.fact.only(kinds) and case.fact.only(kinds) for kinds in (SCALAR, TEXT)):
            return c.infix(subject, "==", case, c.COMPARISON, facts.TRUTH)
        return call("is_case", subject, case)

    _branches(scope, statement.clauses, test)


def _try(scope: Scope, statement: syntax.Try) -> None:
    at_error = dict(scope.variables)
    scope.emit(_noted("try:", statement))
    scope.tries.append([])
    _indented(scope, statement.body)
    for name, fact in scope.tries.pop():
        at_error[name] = facts.joined(at_error.get(name, MISSING), facts.without_symbols(fact))
    paths = _arrived(scope)
    scope.line, scope.variables, scope.is_reachable = statement.line, at_error, True
    scope.emit("except NotImplementedError:")
    scope.emit("    raise  # MATLAB would have had no error here")
    scope.emit("except Exception as _error:" if statement.name else "except Exception:")
    if statement.name:
        scope.emit(f"    {variable(statement.name)} = {call('caught', '_error').text}")
        scope.define(statement.name, Fact(facts.STRUCT))
    _indented(scope, statement.handler)
    _meet(scope, paths + _arrived(scope))


def _loop(
    scope: Scope, statement: syntax.For | syntax.While, begin: Callable[[], None]
) -> tuple[Variables, list[Variables], list[Variables]]:
    """Translate a loop again and again, until the facts at its head hold for every round.

    Return those facts, the facts at the end of a round, and those at each ``break``.
    """
    start, first_refusal = len(scope.lines), len(scope.refusals)
    head = _first_guess(scope, statement)
    rounds = 0
    while True:
        del scope.lines[start:], scope.refusals[first_refusal:]
        scope.line, scope.variables, scope.is_reachable = statement.line, dict(head), True
        scope.loops.append(Exits(statement.name if isinstance(statement, syntax.For) else None))
        begin()
        _indented(scope, statement.body)
        exits = scope.loops.pop()
        ends = exits.continues + _arrived(scope)
        wider = dict(head)
        for name, fact in (item for end in ends for item in end.items()):
            if (known := wider.get(name, MISSING)) is fact:
                continue
            fact = facts.without_symbols(fact) if known.kinds == facts.UNDEFINED else fact
            wider[name] = facts.joined(known, fact, widen=True)
        changed = [name for name in wider if wider[name] != head.get(name, MISSING)]
        if not changed:
            scope.loop_heads[statement] = head
            return head, ends, exits.breaks
        head, rounds = wider, rounds + 1
        if rounds > _MOST_ROUNDS:
            head |= dict.fromkeys(changed, Fact(facts.ANYTHING | facts.UNDEFINED, reach=math.inf))


def _first_guess(scope: Scope, statement: syntax.Statement) -> Variables:
    """Start where an earlier round of an outer loop ended, or nested loops would take long."""
    head = dict(scope.variables)
    if earlier := scope.loop_heads.get(statement):
        for name in assigned_names(statement).keys() & earlier.keys():
            now, then = head.get(name, MISSING), earlier[name]
            guess = facts.joined(now, facts.without_symbols(then))
            if now.kinds != facts.UNDEFINED and guess.kinds == then.kinds:
                # A size or a value that the loop left alone then may still be named by a symbol.
                for part in ("rows", "columns", "value"):
                    if getattr(then, part) is not None:
                        guess = guess.but(**{part: getattr(now, part)})
            head[name] = guess
    return head


def _while(scope: Scope, statement: syntax.While) -> None:
    def begin() -> None:
        first_refusal = len(scope.refusals)
        text = expressions.condition(scope, statement.test).text
        is_refused = _raises(scope, statement, first_refusal)
        scope.emit(
            _noted(f"while {'True' if is_refused or text == '1 != 0' else text}:", statement)
        )

    head, _, breaks = _loop(scope, statement, begin)
    _meet(scope, [head, *breaks])


def _for(scope: Scope, statement: syntax.For) -> None:
    first_refusal, name = len(scope.refusals), statement.name
    values = expressions.value(scope, statement.values)
    rounds, runs = rounds_of(values)
    if _raises(scope, statement, first_refusal):
        rounds = Code("()")
    fact = scope.program.proven(rounds).fact
    is_shared = name in (*scope.output_names, *(loop.counter for loop in scope.loops))
    if not runs and (is_shared or is_read_outside(scope.body, name)):
        scope.emit(f"{variable(name)} = {c.NP}.zeros((0, 0))  # stays so if the loop does not run")
        scope.define(
            name, scope.program.proven(Code("", Fact(facts.MATRIX, low=1, whole=True))).fact
        )
    before = dict(scope.variables)

    def begin() -> None:
        scope.emit(_noted(f"for {variable(name)} in {rounds.text}:", statement))
        scope.define(name, fact)

    _, ends, breaks = _loop(scope, statement, begin)
    _meet(scope, ends + breaks if runs else [before, *ends, *breaks])


def with_unborn(scope: Scope, given: list[str]) -> list[Line]:
    """Return the scope's lines, with None for each variable that may be met before it is set."""
    lines = list(scope.lines)
    places: dict[int, list[str]] = {}
    for name in sorted(scope.unborn.difference(given)):
        places.setdefault(scope.first_lines.get(name, 0), []).append(variable(name))
    for place in sorted(places, reverse=True):
        beside = lines[min(place, len(lines) - 1)]
        text = f"{' = '.join(places[place])} = None  # not defined yet"
        lines.insert(place, beside._replace(depth=0, text=text))
    return lines
