"""The names that MATLAB allows for a variable, a field or a function."""

import re

MATLAB_KEYWORDS = (
    *("break", "case", "catch", "classdef", "continue", "else", "elseif", "end", "for", "function"),
    *("global", "if", "otherwise", "parfor", "persistent", "return", "spmd", "switch", "try"),
    "while",
)
NAME_RULE = "a letter, then up to 62 letters, digits or underscores, all in ASCII"
_NAME = re.compile("[A-Za-z][A-Za-z0-9_]{0,62}")


def is_matlab_name(name: object) -> bool:
    return isinstance(name, str) and bool(_NAME.fullmatch(name))
