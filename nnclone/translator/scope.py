"""The state of translating one script or one function: its variables, and the lines so far."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nnclone.translator import facts, syntax
from nnclone.translator.code import Code, call, library, variable
from nnclone.translator.facts import UNDEFINED, Fact, Variables
from nnclone.translator.survey import assigned_names

if TYPE_CHECKING:
    from nnclone.translator.program import File, Program


class Line(NamedTuple):
    depth: int
    text: str  # with marked names; a literal may fill several lines
    path: Path
    number: int  # in the MATLAB file


class Refusal(NamedTuple):
    """Something in a MATLAB file that cannot be translated."""

    path: Path
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.path.name}:{self.line}: {self.reason}"


@dataclass
class Exits:
    """What is known at each ``break`` and ``continue`` of a loop."""

    counter: str | None  # the variable of a `for`
    breaks: list[Variables] = field(default_factory=list)
    continues: list[Variables] = field(default_factory=list)


class Scope:
    def __init__(self, program: "Program", file: "File", body: syntax.Block) -> None:
        self.program, self.file, self.body = program, file, body
        self.path, self.line, self.depth = file.path, 1, 0
        self.lines: list[Line] = []
        self.refusals: list[Refusal] = []
        self.variables: Variables = {}
        self.is_reachable = True
        self.return_text: str | None = None  # in a function
        self.output_names: list[str] = []
        self.returns: list[Variables] = []
        self.loops: list[Exits] = []
        self.loop_heads: dict[syntax.Statement, Variables] = {}
        self.tries: list[list[tuple[str, Fact]]] = []  # all that each open `try` has assigned
        self.ends: list[Code | None] = []  # what `end` means in each open index
        self.depths = assigned_names(*body)
        self.subscript_counts, self.called_only = program.uses(body)
        self.lambdas: dict[str, tuple[syntax.Lambda, Variables]] = {}  # with what each has kept
        self.lambda_results: dict[tuple[object, ...], Fact] = {}
        self.borrowed: set[str] = set()  # variables that may share memory with others
        self.unborn: set[str] = set()  # variables that must exist as None before they are set
        self.first_lines: dict[str, int] = {}  # where that None may go, in `lines`
        self.statement_start = 0  # of the statement outside any block, in `lines`

    def emit(self, text: str) -> None:
        self.lines.append(Line(self.depth, text, self.path, self.line))

    def refuse(self, reason: str) -> Code:
        """Note that the current statement cannot be translated, and return a stand-in."""
        self.refusals.append(Refusal(self.path, self.line, reason))
        return Code("None")

    def is_variable(self, name: str) -> bool:
        return self.variables.get(name, facts.MISSING).kinds != UNDEFINED

    def read(self, name: str) -> Code:
        known = self.variables[name]
        fact = facts.with_symbols(
            known.but(kinds=known.kinds & ~UNDEFINED) if known.may_be(UNDEFINED) else known
        )
        if not known.may_be(UNDEFINED):
            self.variables[name] = fact
        names = frozenset({name})
        is_immutable = fact.only(facts.IMMUTABLE)
        shares = frozenset() if is_immutable else names
        parts = frozenset() if is_immutable or fact.only(facts.NUMERIC) else names
        return Code(variable(name), fact, shares=shares, parts=parts)

    def define(self, name: str, fact: Fact) -> None:
        self.variables[name] = fact = facts.pruned(fact)
        self.lambdas.pop(name, None)
        self.first_lines.setdefault(name, self.statement_start)
        for assigned in self.tries:
            assigned.append((name, fact))

    def is_written(self, *names: str, depth: int = 1) -> bool:
        """Say whether the scope anywhere writes into one of these, that many steps deep."""
        return any(self.depths.get(name, 0) >= depth for name in names)

    def kept(self, code: Code, owner: str = "", inside: bool = False) -> Code:
        """Return a value that `owner` can keep: a copy, if a later write could show in both.

        With `inside`, the value becomes an entry or a field of the owner.
        """
        own = () if inside else (owner,)
        shares, parts = code.shares.difference(own), code.parts.difference(own)
        is_changed = self.is_written(*shares) or self.is_written(owner, depth=1 + inside)
        if not (shares and is_changed) and not (parts and self.is_written(owner, *parts, depth=2)):
            return code
        if code.is_spread:
            return Code(f"*map({library('copy')}, {code.text[1:]})")
        if code.fact.is_array or code.fact.only(facts.NETWORK):
            return code.then(".copy()", code.fact)
        return call("copy", code, fact=code.fact)
