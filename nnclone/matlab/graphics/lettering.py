"""Text in figures. MATLAB reads TeX in it, and draws as it is typed whatever it cannot read."""

import re
import unicodedata
from typing import Any

from nnclone.matlab.graphics.handle import Settings, is_on
from nnclone.matlab.graphics.style import colour
from nnclone.matlab.values import char_rows, to_array

FONT = {"FontSize": 10, "FontWeight": "normal", "FontAngle": "normal", "FontName": "Helvetica"}
TEXT = {**FONT, "Color": "k", "Interpreter": "tex"}
FONT_SCALE = 0.9  # matplotlib's letters are wider than MATLAB's

_SYMBOL_NAMES = (
    "pm times div cdot circ leq geq neq approx sim infty partial nabla int sum surd in ldots "
    "leftarrow rightarrow uparrow downarrow leftrightarrow Leftarrow Rightarrow bullet prime "
    "propto equiv lambda Lambda varsigma vartheta"
)
_SYMBOLS = dict(zip(_SYMBOL_NAMES.split(), "±×÷·°≤≥≠≈∼∞∂∇∫∑√∈…←→↑↓↔⇐⇒•′∝≡λΛςϑ", strict=True))
_RAISED = dict(zip("0123456789+-=()inT°", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀ°", strict=True))
_LOWERED = dict(
    zip("0123456789+-=()aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True)
)
_STYLE_COMMAND = re.compile(r"\\(?:bf|it|rm|sl) ?|\\(?:font(?:name|size)|color(?:\[rgb\])?)\{.*?\}")
# A name such as y_test keeps its underscore: its writer never wanted the t lowered.
_SCRIPT_OR_BRACE = re.compile(r"\\([_^{}\\])|([_^])(?:\{([^{}]*)\}|(\w(?![A-Za-z])|°))|[{}]")


def text_lines(value: Any) -> list[str]:
    """Return the lines in text, a char matrix, a cell, a string array or numbers."""
    if isinstance(value, str):
        return [str(value)]
    array = to_array(value)
    if array.dtype.kind == "U":
        return [row.rstrip() for row in char_rows(array)]
    entries = array.ravel(order="F").tolist()
    if array.dtype.kind in "fiub":
        return [f"{number:.5g}" for number in entries]
    if isinstance(value, list):
        return [line for entry in entries for line in text_lines(entry) or [""]]
    return [str(entry) for entry in entries]


def from_tex(text: str) -> str:
    """Return text with TeX's symbols, superscripts and subscripts as characters of their own."""
    text = _STYLE_COMMAND.sub("", text).replace(r"\newline", "\n")
    text = re.sub(r"\\([A-Za-z]+)", lambda match: _symbol(match[1]) or match[0], text)
    return _SCRIPT_OR_BRACE.sub(_script, text)


def _symbol(name: str) -> str | None:
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    try:
        return unicodedata.lookup(
            f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name}"
        )
    except KeyError:
        return None


def _script(match: re.Match[str]) -> str:
    escaped, sign, group, single = match.groups()
    if not sign:
        return escaped or ""
    letters, small = single or group, _RAISED if sign == "^" else _LOWERED
    if all(letter in small for letter in letters):
        return "".join(small[letter] for letter in letters)
    return sign + letters


def _is_formula(text: str) -> bool:
    from matplotlib.mathtext import MathTextParser

    try:
        for line in text.split("\n"):
            MathTextParser("path").parse(line)
    except (ValueError, RecursionError):
        return False
    return True


def write(artist: Any, value: Any, settings: Settings) -> None:
    """Give one of matplotlib's texts its words and its font."""
    words, interpreter = "\n".join(text_lines(value)), settings["Interpreter"].lower()
    words = words.expandtabs(4).replace("\r", "")
    is_formula = interpreter == "latex" and _is_formula(words := words.replace("$$", "$"))
    artist.set(
        text=from_tex(words) if interpreter == "tex" else words,
        parse_math=is_formula,
        usetex=False,
        fontsize=FONT_SCALE * float(settings["FontSize"]),
        fontweight="bold" if settings["FontWeight"].lower() in ("bold", "demi") else "normal",
        fontstyle="normal" if settings["FontAngle"].lower() == "normal" else "italic",
        color=colour(settings["Color"]),
        visible=is_on(settings["Visible"]),
    )
