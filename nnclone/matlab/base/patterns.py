"""Searching, splitting and replacing in text."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.cell import Cell
from nnclone.matlab.base.arguments import (
    flat,
    mapped,
    named_options,
    results,
    split_flags,
    to_scalar,
    to_whole,
    unsupported,
)
from nnclone.matlab.base.formatting import unescaped
from nnclone.matlab.base.texts import each_text, text_array, texts_like
from nnclone.matlab.values import String, class_of, object_array, to_text, to_value
from nnclone.structs import Struct

__all__ = [
    "contains", "endsWith", "erase", "extractAfter", "extractBefore", "regexp", "regexpi",
    "regexprep", "replace", "split", "startsWith", "strfind", "strrep", "strsplit", "strtok",
]  # fmt: skip

_WHITE_SPACE = Cell(" \f\n\r\t\v")
_OUTPUTS = ("start", "end", "tokenextents", "match", "tokens", "names", "split")
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?<(?=\w)|\$", re.DOTALL)
_SPELLINGS = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "(?<": "(?P<", "$": r"\Z"}


def _each_result(text: Any, search: Callable[[str], Any]) -> Any:
    """Return the result for one text, or a cell of them for several."""
    if isinstance(text := to_value(text), str):
        return search(str(text))
    texts = text_array(text)
    return Cell(map(search, flat(texts)), texts.shape)


def _row(numbers: list[int]) -> Any:
    return to_value(np.array([numbers], np.float64) if numbers else np.zeros((0, 0)))


def _any_of(patterns: Any) -> str:
    """Return the regular expression for any of these plain texts."""
    texts = sorted(text_array(patterns).flat, key=len, reverse=True)
    return "|".join(map(re.escape, texts)) if texts else "(?!)"  # no pattern matches nothing


def strfind(text: Any, pattern: Any) -> Any:
    """Return every position at which a text starts in another."""
    wanted = to_text(pattern, "The pattern")
    return _each_result(
        text,
        lambda row: _row([k + 1 for k in range(len(row)) if wanted and row.startswith(wanted, k)]),
    )


def _has(function: str, text: Any, pattern: str, options: tuple[Any, ...]) -> Any:
    ignore_case = named_options(function, options, IgnoreCase=False)["IgnoreCase"]
    search = re.compile(
        pattern, re.IGNORECASE if to_scalar(ignore_case, "IgnoreCase") else 0
    ).search
    return to_value(mapped(search, text_array(text), bool))


def contains(text: Any, patterns: Any, *options: Any) -> Any:
    """Tell for each text whether one of the patterns is in it. The option is 'IgnoreCase'."""
    return _has("contains", text, _any_of(patterns), options)


def startsWith(text: Any, patterns: Any, *options: Any) -> Any:
    """Tell for each text whether it starts with one of the patterns."""
    return _has("startsWith", text, rf"\A(?:{_any_of(patterns)})", options)


def endsWith(text: Any, patterns: Any, *options: Any) -> Any:
    """Tell for each text whether it ends with one of the patterns."""
    return _has("endsWith", text, rf"(?:{_any_of(patterns)})\Z", options)


def strrep(text: Any, old: Any, new: Any) -> Any:
    """Replace each occurrence of a text. As in MATLAB, occurrences that overlap all count."""
    wanted, replacement = to_text(old), to_text(new)

    def replaced(row: str) -> str:
        parts, covered = [], 0
        for position, letter in enumerate(row):
            if wanted and row.startswith(wanted, position):
                parts.append(replacement)
                covered = position + len(wanted)
            elif position >= covered:
                parts.append(letter)
        return "".join(parts)

    return each_text(text, replaced)


def replace(text: Any, old: Any, new: Any) -> Any:
    """Replace each occurrence of any of the texts in `old`, from left to right."""
    olds, news = list(text_array(old).flat), list(text_array(new).flat)
    table = dict(zip(olds, news * len(olds) if len(news) == 1 else news, strict=True))
    return each_text(text, lambda row: re.sub(_any_of(old), lambda match: table[match[0]], row))


def erase(text: Any, old: Any) -> Any:
    """Remove each occurrence of any of the texts in `old`."""
    return replace(text, old, "")


def _around(text: Any, mark: Any, side: int) -> Any:
    def part(row: str) -> str:
        if class_of(mark) == "double":
            position = to_whole(mark, "The position", least=0 if side else 1)
            if position > len(row) + (not side):
                raise ValueError(f"The position {position} lies beyond the text {row!r}.")
            return row[position:] if side else row[: position - 1]
        if to_text(mark) not in row and class_of(text) == "string":
            raise unsupported(f"The missing string for a text without {to_text(mark)!r}")
        return row.partition(mark)[side] if mark in row else ""

    return each_text(text, part)


def extractBefore(text: Any, mark: Any) -> Any:
    """Return the part before a position, or before the first occurrence of a text."""
    return _around(text, mark, 0)


def extractAfter(text: Any, mark: Any) -> Any:
    """Return the part after a position, or after the first occurrence of a text."""
    return _around(text, mark, 2)


def _parts(text: Any, parts: list[str], shape: tuple[int, int]) -> Any:
    return texts_like(
        "string" if class_of(text) == "string" else "cell", object_array(parts, shape)
    )


def strsplit(text: Any, delimiters: Any = _WHITE_SPACE, *options: Any) -> Any:
    """Return the parts as a row. Delimiters that follow each other count as one by default."""
    [collapses] = named_options("strsplit", options, CollapseDelimiters=True).values()
    repeat = "+" if to_scalar(collapses, "CollapseDelimiters") else ""
    parts = re.split(f"(?:{_any_of(each_text(delimiters, unescaped))}){repeat}", to_text(text))
    return _parts(text, parts, (1, len(parts)))


def split(text: Any, delimiters: Any = _WHITE_SPACE) -> Any:
    """Return the parts of one text as a column, or for a column of texts a row for each."""
    texts = text_array(text)
    rows = [re.split(_any_of(delimiters), row) for row in texts.flat]
    if texts.shape[1:] != (1,) or len({len(row) for row in rows}) != 1:
        raise ValueError("split needs a column of texts that have equally many parts.")
    parts = [part for column in zip(*rows, strict=True) for part in column]
    return _parts(text, parts, (len(parts), 1) if len(rows) == 1 else (len(rows), len(rows[0])))


def strtok(text: Any, delimiters: Any = " \t\n\v\f\r\0", *, nargout: int = 1) -> Any:
    """Return the first word, and the rest."""
    letters = to_text(delimiters)

    def cut(row: str) -> tuple[str, str]:
        row = row.lstrip(letters)
        end = next((k for k, letter in enumerate(row) if letter in letters), len(row))
        return row[:end], row[end:]

    return results(
        nargout, each_text(text, lambda r: cut(r)[0]), each_text(text, lambda r: cut(r)[1])
    )


def _compiled(pattern: Any, flags: set[str]) -> re.Pattern[str]:
    source = to_text(pattern, "The pattern")
    spelled = _TOKEN.sub(lambda token: _SPELLINGS.get(token[0], token[0]), source)
    try:
        return re.compile(spelled, re.DOTALL | (re.IGNORECASE if "ignorecase" in flags else 0))
    except re.error as error:
        raise unsupported(f"The regular expression {source!r} ({error})") from None


def _token_spans(match: re.Match[str]) -> list[tuple[int, int]]:
    """Return the place of each outermost group, or of the whole match if there is no group."""
    spans: list[tuple[int, int]] = []
    for group in range(1, match.re.groups + 1):
        start, end = match.span(group)
        if start < 0:
            raise unsupported("A token from a group that takes no part in the match")
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
    return spans or [match.span()]


def _found(text: str, pattern: re.Pattern[str], output: str, once: bool) -> Any:
    matches = [match for match in pattern.finditer(text) if match[0]][: 1 if once else None]
    if output in ("start", "end"):
        return _row([match.start() + 1 if output == "start" else match.end() for match in matches])
    if output == "split":
        edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
        return Cell(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if output == "names":
        structs = [Struct(match.groupdict("")) for match in matches]
        return to_value(object_array(structs, (min(len(structs), 1), len(structs))))
    found: list[Any] = [match[0] for match in matches]
    if output == "tokens":
        found = [Cell(text[start:end] for start, end in _token_spans(match)) for match in matches]
    elif output == "tokenextents":
        found = [np.array(_token_spans(match)) + np.array([1.0, 0]) for match in matches]
    if not found:
        return "" if once and output == "match" else Cell((), (0, 0))
    return found[0] if once else Cell(found)


def regexp(text: Any, pattern: Any, *options: Any, nargout: int = 1) -> Any:
    """Search with a regular expression. The options name the outputs, 'once' and 'ignorecase'."""
    _, flags = split_flags("regexp", options, *_OUTPUTS, "once", "ignorecase")
    if isinstance(text, String):
        raise unsupported("regexp of a string (convert it with char)")
    asked = [option.lower() for option in options if option.lower() in _OUTPUTS]
    compiled = _compiled(pattern, flags)

    def output_of(name: str) -> Any:
        return _each_result(text, lambda row: _found(row, compiled, name, "once" in flags))

    names = list(dict.fromkeys([*asked, *_OUTPUTS]))[: max(nargout, 1)]
    return results(nargout, *map(output_of, names))


def regexpi(text: Any, pattern: Any, *options: Any, nargout: int = 1) -> Any:
    """Search as `regexp` does, but ignore letter case."""
    return regexp(text, pattern, *options, "ignorecase", nargout=nargout)


def regexprep(text: Any, pattern: Any, replacement: Any, *options: Any) -> Any:
    """Replace what a regular expression matches. ``$1`` stands for the first group."""
    _, flags = split_flags("regexprep", options, "once", "ignorecase")
    compiled, template = _compiled(pattern, flags), to_text(replacement, "The replacement")
    if re.search(r"(?<!\\)\$[{<]", template):
        raise unsupported("A command or a name in the replacement of regexprep")

    def replaced(match: re.Match[str]) -> str:
        def part(piece: re.Match[str]) -> str:
            if not piece[1]:
                return unescaped(piece[0])[-1]
            start, end = [match.span(), *_token_spans(match)][int(piece[1])]
            return match.string[start:end]

        return re.sub(r"\$(\d)|\\x[0-9A-Fa-f]{1,4}|\\.", part, template) if match[0] else ""

    return each_text(text, lambda row: compiled.sub(replaced, row, count=int("once" in flags)))
