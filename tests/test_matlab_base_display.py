"""Printing, against the layouts of MATLAB's documentation. A | stands for the end of a line."""

import numpy as np
import pytest

from nnclone import Cell, Struct
from nnclone.matlab import base as m
from nnclone.matlab.base.session import fresh_session
from nnclone.matlab.values import String

A = m.str2num


@pytest.fixture
def printed(capsys):
    with fresh_session():
        yield lambda: capsys.readouterr().out.replace("\n", "|").replace("\xd7", "*")


@pytest.mark.parametrize(
    ("value", "body"),
    [
        (5, "     5"),
        (-1000.0, "       -1000"),
        (1e9, "   1.0000e+09"),
        (123.456, "  123.4560"),
        (1234.56, "   1.2346e+03"),
        (0.001, "   1.0000e-03"),
        (np.nan, "   NaN"),
        (A("1 -20; Inf 4"), "     1   -20|   Inf     4"),
        (A("0.5 0 NaN"), "    0.5000         0       NaN"),
        (A("25 56.31156 9876899999"), "   1.0e+09 *||    0.0000    0.0000    9.8769"),
        (A("0.0001 -0.00025"), "   1.0e-03 *||    0.1000   -0.2500"),
        (
            np.full((1, 8), 0.5),
            f"  Columns 1 through 7||{'    0.5000' * 7}||  Column 8||    0.5000",
        ),
        (1 - 2j, "   1.0000 - 2.0000i"),
        (np.zeros((0, 0)), "     []"),
        (np.zeros((0, 3)), "  0*3 empty double matrix"),
        (np.zeros((1, 0)), "  1*0 empty double row vector"),
        (True, "  logical||   1"),
        (A("1 0") > 0, "  1*2 logical array||   1   0"),
        (m.uint8(A("5 200")), "  1*2 uint8 row vector||     5   200"),
        (m.single(np.pi), "  single||    3.1416"),
        ("abc", "    'abc'"),
        ("", "  0*0 empty char array"),
        (m.char("a", "bc"), "  2*2 char array||    'a '|    'bc'"),
        (Cell([1, "ab", np.eye(2)]), "  1*3 cell array||    {[1]}    {'ab'}    {2*2 double}"),
        (Cell([1, "abc"], (2, 1)), "  2*1 cell array||    {[  1]}|    {'abc'}"),
    ],
)
def test_display(value, body, printed):
    m.display(value, "x")
    assert printed() == f"|x =||{body}||"


def test_struct_string_and_pages(printed):
    m.display(Struct(a=1.5, long=A("1 2"), c=np.eye(2), d="x"), "s")
    fields = "       a: 1.5000|    long: [1 2]|       c: [2*2 double]|       d: 'x'"
    assert printed() == f"|s = ||  struct with fields:||{fields}||"
    m.display(String("a"), "s")
    assert printed() == '|s = ||    "a"||'
    m.display(np.arange(2.0).reshape(1, 1, 2), "p")
    assert printed() == "|p(:,:,1) =||     0|||p(:,:,2) =||     1||"


def test_table(printed):
    m.display(m.table(A("38; 4.5"), Cell(["a", "bc"]).T, names=["Age", "Id"]), "T")
    rows = "    Age      Id  |    ___    ______||     38    {'a' }|    4.5    {'bc'}"
    assert printed() == f"|T =||  2*2 table||{rows}||"


@pytest.mark.parametrize(
    ("words", "value", "text"),
    [
        (["long"], np.pi, "   3.141592653589793|"),
        (["long"], 100.5, "     1.005000000000000e+02|"),
        (["long"], 7, "     7|"),
        (["short", "g"], A("25 56.31156 9876899999"), "           25       56.312   9.8769e+09||"),
        (["shortE"], np.pi, "   3.1416e+00|"),
        (["compact"], A("1 2"), "     1     2|"),
        ([], "text", "text|"),
        ([], np.zeros((0, 3)), ""),
    ],
)
def test_disp(words, value, text, printed):
    m.format(*words)
    m.disp(value)
    assert printed() == text


def test_fprintf_goes_to_the_screen_or_to_errors(capsys):
    m.fprintf("%d%%\\n", 5)
    m.fprintf(2, "bad")
    assert capsys.readouterr() == ("5%\n", "bad")
