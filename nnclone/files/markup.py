"""Users' text in Markdown and LaTeX, where it must stay text."""

import re

_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # a row's \\ would take them as its argument
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def plain(text: str) -> str:
    """Return one line, without the characters that a terminal would obey or XML cannot hold."""
    return re.sub(r"[\x00-\x20\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+", " ", text)


def markdown(text: str) -> str:
    from html import escape

    # The last two would turn an address into a link.
    marks = r"[\\`*_\[\]|$~#@]|:(?=//)|(?<=www)\."
    return re.sub(marks, r"\\\g<0>", escape(plain(text), quote=False))


def latex(text: str) -> str:
    escaped = plain(text).translate(str.maketrans(_LATEX))
    return re.sub(r"(?<!\S)'(?=\w)", "`", escaped)  # an opening quote
