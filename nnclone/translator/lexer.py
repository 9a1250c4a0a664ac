"""MATLAB's text as tokens.

Three things depend on context. A quote is a transpose if it follows a value, but inside square
brackets or braces only if no blank comes between. A line break ends a statement, or a row inside
brackets. And a statement such as ``hold on`` is a call with text arguments.
"""

import re
from pathlib import Path
from typing import NamedTuple, NoReturn

from nnclone.translator.syntax import ScriptSyntaxError

KEYWORDS = frozenset(
    {"break", "case", "catch", "classdef", "continue", "else", "elseif", "end", "for", "function"}
    | {"global", "if", "otherwise", "parfor", "persistent", "return", "switch", "try", "while"}
)
_TOKEN = re.compile(
    r"""(?P<number>(?:\d+(?:\.(?![*/\\^']|\.\.)\d*)?|\.\d+)(?:[eEdD][+-]?\d+)?(?:[ij]\b)?)
      | (?P<name>[A-Za-z]\w*)
      | (?P<operator>\.[*/\\^']|[=~<>]=|&&|\|\||[-+*/\\^<>=~&|:,;()\[\]{}@.'])""",
    re.VERBOSE | re.ASCII,
)
_BLANKS = re.compile(r"[ \t\f\v\xa0\ufeff\x1a]*")
_QUOTED = {"'": re.compile(r"'((?:[^']|'')*+)'"), '"': re.compile(r'"((?:[^"]|"")*+)"')}
# After a name and a blank, these continue an expression. Anything else starts a command's words.
_NO_COMMAND = re.compile(r"$|[=(,;%]|\.\.\.|[-+*/\\^<>=~&|:.]+(?:\s|$)")
_WORD = re.compile(r"(?:[^\s,;%']|'(?:[^']|'')*+')++")
_ENDS_VALUE = frozenset({"number", "name", "text", "string", ")", "]", "}", "'", ".'", "last"})
_OPENER = {")": "(", "]": "[", "}": "{"}


class Token(NamedTuple):
    kind: str  # an operator or a keyword is its own kind; `end` among subscripts is 'last'
    text: str
    line: int
    column: int
    after_blank: bool


class Lexer:
    """Splits a file into `tokens`, and keeps its `comments` by line. A blank line has None."""

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        self.lines = re.split(r"\r\n|\r|\n", text)
        self.tokens: list[Token] = []
        self.comments: dict[int, str | None] = {}
        self._open: list[Token] = []
        self._closed_parameters = -1  # the token that ends the last `@(...)`
        self._parameters: list[Token] = []
        self._variables: set[str] = set()
        self._read_lines()

    def _fail(self, line: int, position: int, reason: str) -> NoReturn:
        raise ScriptSyntaxError(self.path, line, position + 1, reason)

    def _read_lines(self) -> None:
        block_depth = 0
        for number, line in enumerate(self.lines, start=1):
            bare = line.strip()
            if bare == "%{" or (block_depth and bare == "%}"):
                block_depth += 1 if bare == "%{" else -1
            elif block_depth:
                self.comments[number] = " " + line
            elif not bare:
                self.comments[number] = None
                self._end_line(number, 0)
            else:
                self._read_line(line, number)
        if self._open:
            bracket = self._open[-1]
            self._fail(bracket.line, bracket.column - 1, f"This {bracket.text} is never closed.")
        self.tokens.append(Token("file end", "", len(self.lines), len(self.lines[-1]) + 1, True))

    def _end_line(self, number: int, position: int) -> None:
        self.tokens.append(Token("\n", "\n", number, position + 1, True))

    def _read_line(self, line: str, number: int) -> None:
        position = 0
        while True:
            start = _after_blanks(line, position)
            if line.startswith("...", start):
                if rest := line[start + 3 :].strip().removeprefix("%"):
                    self.comments[number] = rest
                return
            if start == len(line) or line[start] == "%":
                if start < len(line):
                    self.comments[number] = line[start + 1 :]
                if position or not self._open:
                    self._end_line(number, start)
                return
            position = self._read_token(line, number, start, start > position or not position)

    def _read_token(self, line: str, number: int, start: int, after_blank: bool) -> int:
        """Add the token that begins at `start`, and return where it stops."""
        letter = line[start]
        if letter == '"' or (letter == "'" and not self._follows_value(after_blank)):
            quoted = _QUOTED[letter].match(line, start)
            if not quoted:
                self._fail(number, start, "This text has no closing quote on its line.")
            kind, text = "text" if letter == "'" else "string", quoted[1]
            self.tokens.append(
                Token(kind, text.replace(letter * 2, letter), number, start + 1, after_blank)
            )
            return quoted.end()
        if letter == "!" and (not self.tokens or self.tokens[-1].kind in ("\n", ";")):
            self.tokens.append(Token("shell", letter, number, start + 1, after_blank))
            return len(line)
        found = _TOKEN.match(line, start)
        if not found:
            self._fail(number, start, f"The character {letter!r} is not allowed here.")
        previous = self.tokens[-1] if self.tokens else None
        before = previous.kind if previous else "\n"
        text = found[0]
        kind = text if found.lastgroup == "operator" else str(found.lastgroup)
        if text in KEYWORDS and before != ".":
            kind = "last" if text == "end" and self._open else text
        token = Token(kind, text, number, start + 1, after_blank)
        self.tokens.append(token)
        if kind == "=" and previous:
            self._variables.add(previous.text)
        elif kind in ("(", "[", "{"):
            self._open.append(token)
            if before == "@":
                self._parameters = [token]
        elif kind in _OPENER:
            self._close(token)
        elif kind == "name" and not self._open and before in ("\n", ";", ",", "else", "try"):
            return self._read_command(line, token, found.end())
        return found.end()

    def _close(self, token: Token) -> None:
        if not self._open or self._open[-1].text != _OPENER[token.text]:
            self._fail(token.line, token.column - 1, f"This {token.text} closes nothing.")
        if self._open.pop() in self._parameters:
            self._closed_parameters = len(self.tokens)

    def _follows_value(self, after_blank: bool) -> bool:
        if not self.tokens or self._closed_parameters == len(self.tokens):
            return False
        blank_separates = after_blank and self._open and self._open[-1].text != "("
        return self.tokens[-1].kind in _ENDS_VALUE and not blank_separates

    def _read_command(self, line: str, name: Token, position: int) -> int:
        """Add the words of a command such as ``hold on``, if the statement is one."""
        start = _after_blanks(line, position)
        if start == position or name.text in self._variables or _NO_COMMAND.match(line, start):
            return position
        while not line.startswith("...", start) and (word := _WORD.match(line, start)):
            text = _QUOTED["'"].sub(lambda quoted: quoted[1].replace("''", "'"), word[0])
            self.tokens.append(Token("word", text, name.line, start + 1, True))
            position = word.end()
            start = _after_blanks(line, position)
        return position


def _after_blanks(line: str, position: int) -> int:
    blanks = _BLANKS.match(line, position)
    return blanks.end() if blanks else position
