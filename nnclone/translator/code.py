"""A piece of Python text, with what is known of its value.

Names are marked in the text until a whole module is written. The marks then show what to import,
and which variables need another name. Control characters serve as marks, because `quoted` and
`comment` never let one through from a script.
"""

import keyword
import re
from dataclasses import dataclass, replace

from nnclone.translator import facts
from nnclone.translator.facts import UNKNOWN, Fact

# How tightly Python binds a piece of text.
LAMBDA, OR, AND, NOT, COMPARISON, BIT_OR, BIT_AND, SUM, PRODUCT, SIGN, POWER, ATOM = range(12)

LIBRARY, VARIABLE, OWN_FUNCTION = "\x01", "\x02", "\x03"
MARKED = re.compile("([\x01-\x03])(\\w+)\x04")
FOREIGN = frozenset({"?"})  # in `shares` and `parts`: something that has no name here


def library(name: str) -> str:
    return f"{LIBRARY}{name}\x04"


def variable(name: str) -> str:
    return f"{VARIABLE}{name}\x04"


def own_function(name: str) -> str:
    return f"{OWN_FUNCTION}{name}\x04"


NP = library("np")
AS_COLUMN, AS_ROW = ".reshape(-1, 1, order='F')", ".reshape(1, -1, order='F')"
_DRAWS = re.compile(f"{OWN_FUNCTION}|{LIBRARY}(feval|\\w*(rand|rnd)\\w*)\x04|{VARIABLE}\\w+\x04[(]")


@dataclass(slots=True)
class Code:
    """It is never changed; `replace` makes a new one."""

    text: str
    fact: Fact = UNKNOWN
    level: int = ATOM
    shares: frozenset[str] = frozenset()  # the variables that it may be, or be a view of
    parts: frozenset[str] = frozenset()  # the variables whose entries or fields it may hold
    limits: tuple["Code", ...] = ()  # of a range
    entries: tuple[float, ...] = ()  # of a vector that the script spells out
    as_1d: str | None = None  # a vector's text as a 1-D array, where that is shorter
    is_grouped: bool = False  # the script has it in parentheses
    uses_end: bool = False  # it is `end`, perhaps less a number

    def within(self, level: int) -> str:
        """Return the text as an operand of an operator that binds this tightly."""
        needs_parentheses = self.level < level or (self.is_grouped and self.level < ATOM)
        return f"({self.text})" if needs_parentheses else self.text

    def then(self, suffix: str, fact: Fact) -> "Code":
        """Return this with a method call or an index after it, as a new value."""
        text = f"({self.text})" if self.text[0].isdigit() else self.within(ATOM)
        return Code(text + suffix, fact)

    def viewed(self, suffix: str, fact: Fact) -> "Code":
        return replace(self.then(suffix, fact), shares=self.shares, parts=self.parts)

    @property
    def may_draw(self) -> bool:
        """It may use up random numbers, so it matters when and how often it is computed."""
        return bool(_DRAWS.search(self.text))

    @property
    def is_spread(self) -> bool:
        """It is a starred list, and so stands for any number of values."""
        return self.text.startswith("*")


COLON = Code(library("ALL"))


def call(function: str, *arguments: Code | str, fact: Fact = UNKNOWN) -> Code:
    """Return the call of a function of `nnclone.matlab`."""
    return Code(f"{library(function)}({listed(*arguments)})", fact)


def listed(*arguments: Code | str) -> str:
    return ", ".join(a if isinstance(a, str) else a.text for a in arguments)


def infix(left: Code, operator: str, right: Code, level: int, fact: Fact) -> Code:
    """Join two operands so that Python groups them as MATLAB did: from the left."""
    first = left.within(level + (level in (COMPARISON, POWER)))
    if level == POWER:
        return Code(f"{first}**{right.within(SIGN + (right.level == POWER) * 2)}", fact, level)
    return Code(f"{first} {operator} {right.within(level + 1)}", fact, level)


def whole_number(number: int) -> Code:
    return Code(str(number), facts.literal(number), ATOM if number >= 0 else SIGN)


def as_int(code: Code) -> Code | None:
    """Return a scalar as Python's int, if it is proven to be a whole number."""
    if code.fact.only(facts.INT):
        return code
    if code.fact.only(facts.SCALAR) and code.fact.whole:
        return Code(f"int({code.text})", code.fact.but(kinds=facts.INT, reach=facts.COUNT))
    return None


def shifted(code: Code, amount: int) -> str:
    """Return the text of an int plus a number, so that ``i + 1`` less one reads ``i``."""
    if re.fullmatch(r"-?\d+", code.text):
        return str(int(code.text) + amount)
    text = code.text
    if code.level == SUM and (tail := re.search(r" ([+-]) (\d+)$", text)):
        text, amount = text[: tail.start()], amount + int(tail[1] + tail[2])
    return f"{text} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else text


def attribute(name: str, escapes_by_underscore: bool = False) -> str:
    """Return ``.name``. A name that Python keeps for itself needs another spelling."""
    if not keyword.iskeyword(name):
        return f".{name}"
    return f".{name}_" if escapes_by_underscore else f"[{name!r}]"


def quoted(text: str) -> Code:
    """Return a row of characters. `repr` escapes all that could end the text or the line."""
    return Code(repr(text), Fact(facts.TEXT, text=text))


def comment(text: str) -> str:
    """Return a MATLAB comment, given without its percent sign, as a Python comment."""
    text = "".join(c if c.isprintable() or c == "\t" else " " for c in text).rstrip()
    text = re.sub(r"(coding)([:=])", r"\1 \2", text)  # Python would read the file in that encoding
    if text.startswith("%") and not text.startswith("%%"):
        return "# %" + text  # editors know this as the start of a section
    return "#" + text if text[:1] in ("", " ", "\t", "%") else "# " + text


_PIECE = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#.*|, (?! )|[^'"#,()\[\]\n]+|[\s\S]""")
_WIDTH = 80
_SHORT = 20  # a bracket that closes within this many characters is not broken


def wrapped(text: str) -> str:
    """Break long lines after a comma, for a statement that the script continues with dots."""
    pieces, depth, width, indent = [], 0, 0, ""
    found = _PIECE.findall(text)
    for k, piece in enumerate(found):
        depth += (piece in "([") - (piece in ")]")
        width += len(MARKED.sub(r"\2", piece))
        if piece == "\n":
            width, indent = 0, " "
        elif piece == ", " and depth and width > _WIDTH and not _closes_soon(found, k):
            piece, width = ",\n    " + indent, 4
        pieces.append(piece)
    return "".join(pieces)


def _closes_soon(pieces: list[str], start: int) -> bool:
    """Say whether the bracket that is open at this piece closes after a few more characters."""
    depth, width = 1, 0
    for piece in pieces[start : start + _SHORT]:
        depth += (piece in "([") - (piece in ")]")
        width += len(MARKED.sub(r"\2", piece))
        if not depth:
            return width <= _SHORT
    return False
