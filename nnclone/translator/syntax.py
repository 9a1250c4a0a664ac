"""The tree that the parser makes of a MATLAB file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)


class ScriptSyntaxError(ValueError):
    """A MATLAB file that cannot be read. It has a `path`, a `line` and a `column`, from 1."""

    def __init__(self, path: Path, line: int, column: int, reason: str) -> None:
        super().__init__(path, line, column, reason)
        self.path, self.line, self.column, self.reason = path, line, column, reason

    def __str__(self) -> str:
        return f"{self.path.name}, line {self.line}, column {self.column}: {self.reason}"


class Construct:
    """Any part of the tree."""


class Expression(Construct):
    pass


@dataclass
class Number(Expression):
    text: str


@dataclass
class Text(Expression):
    value: str
    is_string: bool = False  # in double quotes


@dataclass
class Name(Expression):
    name: str


class Colon(Expression):
    """A lone colon among subscripts."""


class End(Expression):
    """``end`` among subscripts."""


class Ignored(Expression):
    """``~`` among outputs."""


@dataclass
class Parenthesized(Expression):
    inner: Expression


@dataclass
class Unary(Expression):
    operator: str  # a sign, ~, or a transpose
    operand: Expression


@dataclass
class Binary(Expression):
    operator: str
    left: Expression
    right: Expression


@dataclass
class Range(Expression):
    limits: list[Expression]  # first, perhaps the step, and last


@dataclass
class Index(Expression):
    """``base(arguments)``, which may be a call, or ``base{arguments}``."""

    base: Expression
    arguments: list[Expression]
    braces: bool = False
    has_end: bool = False  # somewhere among the arguments


@dataclass
class Field(Expression):
    base: Expression
    name: Expression  # a Text, unless it is computed


@dataclass
class LiteralRow(Construct):
    entries: list[Expression]
    starts_line: bool = False
    comments: list[str] = field(default_factory=list)


@dataclass
class Brackets(Expression):
    rows: list[LiteralRow]
    braces: bool = False


@dataclass
class NamedFunction(Expression):
    name: str


@dataclass
class Lambda(Expression):
    parameters: list[str]
    body: Expression


@dataclass(eq=False)
class Statement(Construct):
    line: int = field(default=0, kw_only=True)
    comment: str | None = field(default=None, kw_only=True)  # at the end of its line
    is_continued: bool = field(default=False, kw_only=True)
    source: str = field(default="", kw_only=True)


Block = list[Statement]


@dataclass(eq=False)
class Comment(Statement):
    """A line with only a comment, or a blank line."""


@dataclass(eq=False)
class AssignmentStatement(Statement):
    """An assignment, or a bare expression if there are no targets."""

    targets: list[Expression]
    value: Expression
    shows: bool


@dataclass(eq=False)
class Clause(Statement):
    """One branch of ``if`` or ``switch``. The last may have no test."""

    test: Expression | None
    body: Block


@dataclass(eq=False)
class If(Statement):
    clauses: list[Clause]


@dataclass(eq=False)
class Switch(Statement):
    subject: Expression
    clauses: list[Clause]


@dataclass(eq=False)
class For(Statement):
    name: str
    values: Expression
    body: Block


@dataclass(eq=False)
class While(Statement):
    test: Expression
    body: Block


@dataclass(eq=False)
class Try(Statement):
    body: Block
    name: str | None
    handler: Block


@dataclass(eq=False)
class Jump(Statement):
    word: str  # break, continue or return


@dataclass(eq=False)
class Unsupported(Statement):
    reason: str


@dataclass(eq=False)
class Include(Statement):
    """The call of another script, with that script's statements."""

    path: Path
    body: Block


@dataclass(eq=False)
class Function(Statement):
    name: str
    parameters: list[str]
    outputs: list[str]
    body: Block


def children(node: Construct) -> Iterator[Construct]:
    for value in vars(node).values():
        if isinstance(value, Construct):
            yield value
        elif isinstance(value, list):
            yield from (entry for entry in value if isinstance(entry, Construct))


def walk(*nodes: Construct) -> Iterator[Construct]:
    """Give these nodes and all that they contain, in no fixed order."""
    waiting = list(nodes)
    while waiting:
        yield (node := waiting.pop())
        waiting.extend(children(node))


def split_chain(node: Expression) -> tuple[Expression, list[Index | Field]]:
    """Split ``a(i).b{k}`` into its start and its steps."""
    steps: list[Index | Field] = []
    while isinstance(node, Index | Field):
        steps.insert(0, node)
        node = node.base
    return node, steps


def field_name(step: Index | Field) -> str | None:
    """Return the name in ``.name``, or None for any other step."""
    return step.name.value if isinstance(step, Field) and isinstance(step.name, Text) else None


def has_braces(step: Index | Field) -> bool:
    return isinstance(step, Index) and step.braces
