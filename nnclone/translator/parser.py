"""The parser of MATLAB's statements."""

from pathlib import Path

from nnclone.translator import syntax
from nnclone.translator.expression_parser import ExpressionParser
from nnclone.translator.lexer import Lexer, Token
from nnclone.translator.syntax import Block, Expression, Statement

_BLOCK_ENDS = ("end", "else", "elseif", "case", "otherwise", "catch", "function", "file end")
_DEEPEST = 18  # Python allows 20 nested blocks


def parse(text: str, path: Path) -> Block:
    """Return the statements of a file, with its functions, comments and blank lines."""
    return _StatementParser(Lexer(text, path)).file()


class _StatementParser(ExpressionParser):
    def __init__(self, lexer: Lexer) -> None:
        super().__init__(lexer)
        self._next_line = 1  # the first line whose comment is not yet in the tree
        self._blocks: list[str] = []

    def file(self) -> Block:
        statements = self._block()
        while self.token.kind == "function":
            statements += [self._statement(), *self._block()]
        if self.token.kind != "file end":
            has_functions = any(isinstance(entry, syntax.Function) for entry in statements)
            hint = " A function inside a function is not supported." if has_functions else ""
            self.fail(f"This {self.token.text!r} belongs to no block.{hint}")
        return statements

    def _comments_before(self, stop: int) -> Block:
        lines = [line for line in range(self._next_line, stop) if line in self.lexer.comments]
        self._next_line = max(self._next_line, stop)
        return [syntax.Comment(line=line, comment=self.lexer.comments.pop(line)) for line in lines]

    def _block(self) -> Block:
        statements: Block = []
        while True:
            while self.accept("\n", ";", ","):
                pass
            statements += self._comments_before(self.token.line + (self.token.kind == "file end"))
            if self.token.kind in _BLOCK_ENDS:
                return statements
            statements.append(self._statement())

    def _body(self, opener: Token) -> Block:
        self._blocks.append(opener.kind)
        if len(self._blocks) > _DEEPEST:
            self.fail("The blocks are nested too deeply.", opener)
        body = self._block()
        self._blocks.pop()
        return body

    def _close(self, opener: Token) -> None:
        if not self.accept("end"):
            self.fail(f"This {opener.text!r} has no matching 'end'.", opener)

    def _finish(self, statement: Statement, first: Token) -> None:
        """Give a statement, or the head of a block, its line, its source and its comments."""
        last = self.tokens[self.position - 1].line
        statement.line, statement.is_continued = first.line, last > first.line
        statement.source = self.lexer.lines[first.line - 1]
        ahead = self.position + (self.token.kind in (";", ","))
        is_last_on_line = self.tokens[ahead].kind in ("\n", "file end")
        found = [
            self.lexer.comments.pop(n, None) for n in range(first.line, last + is_last_on_line)
        ]
        statement.comment = ";".join(filter(None, found)) or None

    def _statement(self) -> Statement:
        first = self.token
        statement: Statement
        if self.accept("if"):
            return syntax.If(self._clauses(first, first, "elseif", "else"), line=first.line)
        if self.accept("switch"):
            return self._switch(first)
        if self.accept("try"):
            return self._try(first)
        if self.accept("for", "parfor", "while", "function"):
            return self._headed_block(first)
        if self.accept("break", "continue", "return"):
            statement = syntax.Jump(first.kind)
        elif self.accept("shell"):
            statement = syntax.Unsupported("! runs another program, which is not supported.")
        elif self.accept("global", "persistent", "classdef"):
            if first.kind == "classdef":
                self.position = len(self.tokens) - 1
            while self.accept("name"):
                pass
            statement = syntax.Unsupported(f"{first.kind} is not supported.")
        else:
            statement = self._assignment()
        if self.token.kind not in ("\n", ";", ",", *_BLOCK_ENDS):
            self.unexpected("the end of the statement")
        self._finish(statement, first)
        return statement

    def _assignment(self) -> Statement:
        first = self.token
        targets: list[Expression] = []
        value = self.expression()
        if self.token.kind == "word":
            words: list[Expression] = []
            while self.token.kind == "word":
                words.append(syntax.Text(self.take().text))
            value = syntax.Index(value, words)
        elif self.accept("="):
            targets = [value]
            if isinstance(value, syntax.Brackets) and not value.braces and len(value.rows) == 1:
                targets = value.rows[0].entries
            for target in targets:
                if not isinstance(syntax.split_chain(target)[0], syntax.Name | syntax.Ignored):
                    self.fail("The left side of '=' must be a variable, or a part of one.", first)
            value = self.expression()
        return syntax.AssignmentStatement(targets, value, shows=self.token.kind != ";")

    def _clauses(self, opener: Token, first: Token, further: str, last: str) -> list[syntax.Clause]:
        clauses = []
        while True:
            clause = syntax.Clause(None if first.kind == last else self.expression(), [])
            self._finish(clause, first)
            clause.body = self._body(opener)
            clauses.append(clause)
            first = self.token
            if clause.test is None or not self.accept(further, last):
                self._close(opener)
                return clauses

    def _switch(self, opener: Token) -> Statement:
        switch = syntax.Switch(self.expression(), [])
        self._finish(switch, opener)
        comments = self._body(opener)
        first = self.token
        if not all(isinstance(entry, syntax.Comment) for entry in comments):
            self.fail("A 'case' must come first after 'switch'.", opener)
        if self.accept("case", "otherwise"):
            switch.clauses = self._clauses(opener, first, "case", "otherwise")
            switch.clauses[0].body[:0] = comments
        else:
            self._close(opener)
        return switch

    def _try(self, opener: Token) -> Statement:
        statement = syntax.Try([], None, [])
        self._finish(statement, opener)
        statement.body = self._body(opener)
        if self.accept("catch"):
            if self.token.kind == "name" and self.peek().kind in ("\n", ";", ","):
                statement.name = self.take().text
            statement.handler = self._body(opener)
        self._close(opener)
        return statement

    def _headed_block(self, opener: Token) -> Statement:
        statement: syntax.While | syntax.Function | syntax.For
        if opener.kind == "while":
            statement = syntax.While(self.expression(), [])
        elif opener.kind == "function":
            statement = self._function_head()
        else:
            is_enclosed = self.accept("(")
            name = self.expect("name").text
            self.expect("=")
            statement = syntax.For(name, self.expression(), [])
            if is_enclosed:
                self.expect(")")
        self._finish(statement, opener)
        statement.body = self._body(opener)
        # A function may also end where the next one starts, or with the file.
        if opener.kind != "function" or self.token.kind not in ("function", "file end"):
            self._close(opener)
        return statement

    def _function_head(self) -> syntax.Function:
        outputs: list[str] = []
        if self.accept("["):
            outputs = self.names("]")
            self.expect("=")
        elif self.peek().kind == "=":
            outputs = [self.expect("name").text]
            self.take()
        name = self.expect("name").text
        return syntax.Function(name, self.names(")") if self.accept("(") else [], outputs, [])
