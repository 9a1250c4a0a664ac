"""Damaged or absurd text gets a clear error, and never a crash or a long wait."""

import random

import pytest
from translator_programs import program
from translator_running import translated

from nnclone.translator import ScriptSyntaxError, translate

PLACES = {
    "a = 1;\nb = (2 + ;": (2, 5, "never closed"),
    "a = 1;\nb = 2 +* 3;": (2, 8, "Expected a value"),
    "x = 'open;": (1, 5, "no closing quote"),
    "x = [1 2);": (1, 9, "closes nothing"),
    "if 1\n  for k = 1:2\n  end": (1, 1, "no matching 'end'"),
    "x = 1;\n  end": (2, 3, "belongs to no block"),
    "x = 1 2": (1, 7, "end of the statement"),
    "x + 1 = 2": (1, 1, "left side"),
    "x = 1；": (1, 6, "not allowed"),
    "function f(a, a)": (1, 15, "twice"),
}


@pytest.mark.parametrize("text", PLACES)
def test_a_syntax_error_has_its_line_and_column(text):
    line, column, words = PLACES[text]
    with pytest.raises(
        ScriptSyntaxError, match=f"script.m, line {line}, column {column}: .*{words}"
    ):
        translated(text)


N = 3000


@pytest.mark.parametrize(
    "text",
    [
        "x = " + "(" * N + "1" + ")" * N,
        "x = " + "[" * N + "]" * N,
        "x = " + "{" * N + "}" * N,
        "x = " + "-" * N + "1",
        "x = 1" + "+1" * N,
        "x = 1" + "'" * N,
        "x = 1" + "^1" * N,
        "x = s" + ".a" * N,
        "x = " + "@() " * N + "1",
        "if 1\n" * N + "end\n" * N,
    ],
    ids=lambda text: text[:7],
)
def test_absurd_nesting_is_a_syntax_error(text):
    with pytest.raises(ScriptSyntaxError, match="nested"):
        translated(text)


@pytest.mark.parametrize(
    "text",
    [
        "a = 0;\n"
        + "".join(f"for k{n} = 1:a+2\na = a + k{n}; x(a) = a;\n" for n in range(17))
        + "end\n" * 17,
        "t = 'ab';\n" + "t = [t t];\n" * 80,
        "n = 3;\n" + "n = n * n;\n" * 80,
        "s.a = 1;\n" + "s.a = s; s.b = s;\n" * 80 + "while 1, s.a = s; end",
        "f0 = @(x) x;\n"
        + "".join(f"f{n + 1} = @(x) f{n}(x) + f{n}(x);\n" for n in range(40))
        + "f40(1)",
    ],
    ids=["loops", "text", "number", "struct", "handles"],
)
def test_facts_do_not_grow_exponentially(text):
    assert not translated(text).refusals


PIECES = [
    *"()[]{}',;:.@~=\n\"%!\\^ ", "...", " end ", " if ", " else ", "function ", " for ", " case ",
    " try ", " catch ", "%{\n", "\0", "é", "1e", " break ", " return ", "size()", "1e999", "nargin",
]  # fmt: skip


def damaged(seed):
    choose = random.Random(seed)
    start, statements, function = program(seed, length=3)
    text = "\n".join([start, *statements, function])
    for _ in range(choose.randint(1, 2)):
        place = choose.randrange(len(text))
        text = (
            text[:place]
            + choose.choice([*PIECES, "", "", ""])
            + text[place + choose.randrange(4) :]
        )
    return text


def test_damaged_text_is_translated_or_refused():
    translations = 0
    for seed in range(300):
        try:
            translations += bool(translated(damaged(seed)))
        except ScriptSyntaxError as error:
            assert "Python" not in error.reason, damaged(seed)
    assert 20 < translations < 280


def test_random_bytes_are_no_crash(tmp_path):
    for seed in range(5):
        (tmp_path / "a.m").write_bytes(random.Random(seed).randbytes(300))
        with pytest.raises(ScriptSyntaxError):
            translate(tmp_path / "a.m")
