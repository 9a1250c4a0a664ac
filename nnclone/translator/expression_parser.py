"""The parser of MATLAB's expressions, by precedence climbing."""

from typing import NoReturn

from nnclone.translator import syntax
from nnclone.translator.lexer import Lexer, Token
from nnclone.translator.syntax import Expression, ScriptSyntaxError

_RANGE, _SIGN = 6, 9
_PRECEDENCE = {
    "||": 1,
    "&&": 2,
    "|": 3,
    "&": 4,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "~="), 5),
    ":": _RANGE,
    **dict.fromkeys("+-", 7),
    **dict.fromkeys(("*", "/", "\\", ".*", "./", ".\\"), 8),
}
# An operator counts 1 and a bracket 4. MATLAB allows 32 brackets, and Python has limits too.
_DEEPEST = 160
_NAMES = {"\n": "the end of the line", "file end": "the end of the file"}


class ExpressionParser:
    def __init__(self, lexer: Lexer) -> None:
        self.lexer, self.tokens = lexer, lexer.tokens
        self.position = 0
        self._depth = 0
        self._ends = 0  # how often `end` was read as a subscript
        self._in_row = False  # where a blank may separate two entries

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    def peek(self) -> Token:
        return self.tokens[min(self.position + 1, len(self.tokens) - 1)]

    def fail(self, reason: str, token: Token | None = None) -> NoReturn:
        token = token or self.token
        raise ScriptSyntaxError(self.lexer.path, token.line, token.column, reason)

    def unexpected(self, wanted: str) -> NoReturn:
        found = _NAMES.get(self.token.kind) or repr(self.token.text[:20])
        self.fail(f"Expected {wanted}, but found {found}.")

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, *kinds: str) -> bool:
        found = self.tokens[self.position].kind in kinds
        self.position += found
        return found

    def expect(self, kind: str) -> Token:
        if self.token.kind != kind:
            self.unexpected("a name" if kind == "name" else repr(kind))
        return self.take()

    def _deepen(self, amount: int = 1) -> None:
        self._depth += amount
        if self._depth > _DEEPEST:
            self.fail("This expression is too long or too deeply nested. Split it into steps.")

    def expression(self, weakest: int = 1) -> Expression:
        depth = self._depth
        left = self._signed()
        while (precedence := _PRECEDENCE.get(self.token.kind, 0)) >= weakest:
            if self._in_row and self._is_sign():
                break
            self._deepen()
            operator = self.take().kind
            right = self.expression(precedence + 1)
            if operator != ":":
                left = syntax.Binary(operator, left, right)
            elif self.accept(":"):
                left = syntax.Range([left, right, self.expression(_RANGE + 1)])
            else:
                left = syntax.Range([left, right])
        self._depth = depth
        return left

    def _is_sign(self) -> bool:
        """In ``[a -b]`` the minus starts a new entry, and in ``[a - b]`` it does not."""
        token = self.token
        return token.kind in ("+", "-") and token.after_blank and not self.peek().after_blank

    def _signed(self, is_exponent: bool = False) -> Expression:
        if self.token.kind in ("+", "-", "~"):
            self._deepen()
            return syntax.Unary(self.take().kind, self._signed(is_exponent))
        value = self._chain()
        while not is_exponent and self.token.kind in ("^", ".^", "'", ".'"):
            self._deepen()
            operator = self.take().kind
            if operator in ("^", ".^"):
                value = syntax.Binary(operator, value, self._signed(is_exponent=True))
            else:
                value = syntax.Unary(operator, value)
        return value

    def _chain(self) -> Expression:
        value = self._primary()
        while isinstance(value, syntax.Name | syntax.Index | syntax.Field):
            kind = self.token.kind
            if kind not in ("(", "{", ".") or (self._in_row and self.token.after_blank):
                break
            self._deepen()
            self.take()
            if kind != ".":
                ends = self._ends
                arguments = self._arguments(")" if kind == "(" else "}")
                value = syntax.Index(value, arguments, kind == "{", has_end=self._ends > ends)
            elif self.accept("("):
                value = syntax.Field(value, syntax.Parenthesized(self._enclosed()))
            else:
                value = syntax.Field(value, syntax.Text(self.expect("name").text))
        return value

    def _primary(self) -> Expression:
        token = self.take()
        match token.kind:
            case "number":
                return syntax.Number(token.text)
            case "name":
                return syntax.Name(token.text)
            case "text" | "string":
                return syntax.Text(token.text, token.kind == "string")
            case "last":
                self._ends += 1
                return syntax.End()
            case "(":
                return syntax.Parenthesized(self._enclosed())
            case "[" | "{":
                return self._brackets(token)
            case "@" if self.accept("("):
                self._deepen(4)
                return syntax.Lambda(self.names(")"), self.expression())
            case "@":
                return syntax.NamedFunction(self.expect("name").text)
        self.position -= 1
        return self.unexpected("a value")

    def _inside(self, in_row: bool) -> Expression:
        """Read one expression between brackets."""
        outer, self._in_row = self._in_row, in_row
        self._deepen(4)
        value = self.expression()
        self._depth -= 4
        self._in_row = outer
        return value

    def _enclosed(self) -> Expression:
        value = self._inside(in_row=False)
        self.expect(")")
        return value

    def names(self, closer: str) -> list[str]:
        """Read the parameters or the outputs of a function. An ignored one gets a spare name."""
        names: list[str] = []
        while not self.accept(closer):
            token = self.token
            name = f"_{len(names) + 1}" if self.accept("~") else self.expect("name").text
            if name in names:
                self.fail(f"The name {name} is listed twice.", token)
            names.append(name)
            self.accept(",")
        return names

    def _arguments(self, closer: str) -> list[Expression]:
        arguments: list[Expression] = []
        while not self.accept(closer):
            if arguments and not self.accept(","):
                self.unexpected(f"a comma or {closer!r}")
            if self.token.kind == ":" and self.peek().kind in (",", closer):
                self.take()
                arguments.append(syntax.Colon())
                continue
            if self.token.kind == "name" and self.peek().kind == "=":  # f(Name=value)
                arguments.append(syntax.Text(self.take().text))
                self.take()
            arguments.append(self._inside(in_row=False))
        return arguments

    def _brackets(self, opener: Token) -> Expression:
        closer = "]" if opener.kind == "[" else "}"
        rows: list[syntax.LiteralRow] = []
        starts_row, last_line = True, opener.line
        while not self.accept(closer):
            if self.accept(";", "\n"):
                starts_row = True
                continue
            if self.accept(","):
                continue
            token = self.token
            if rows:
                self._take_comments(rows[-1], last_line, token.line)
            if starts_row:
                rows.append(syntax.LiteralRow([], starts_line=token.line > last_line))
            elif not token.after_blank and self.tokens[self.position - 1].kind != ",":
                self.unexpected("a comma or a blank")
            if token.kind == "~" and self.peek().kind in (",", "]"):
                self.take()
                rows[-1].entries.append(syntax.Ignored())
            else:
                rows[-1].entries.append(self._inside(in_row=True))
            starts_row, last_line = False, self.tokens[self.position - 1].line
        return syntax.Brackets(rows, braces=closer == "}")

    def _take_comments(self, row: syntax.LiteralRow, first: int, stop: int) -> None:
        for line in range(first, stop):
            if comment := self.lexer.comments.pop(line, None):
                row.comments.append(comment)
