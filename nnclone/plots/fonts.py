"""Fonts for Chinese text, which matplotlib's default font draws as empty boxes."""

import contextlib
import functools
import re

from matplotlib import font_manager
from matplotlib.cbook import is_math_text
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from nnclone.errors import notice

# Best first. matplotlib may know a collection by its first face only, hence JP and HK.
CJK_FAMILIES = (
    "Microsoft YaHei",
    "SimHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "PingFang HK",
    "Noto Sans CJK JP",
    "Noto Serif CJK SC",
    "Noto Serif CJK JP",
    "SimSun",
    "Microsoft JhengHei",
    "Heiti TC",
    "Arial Unicode MS",
    "Droid Sans Fallback",
)
_BUNDLED_FAMILY = "DejaVu Sans"
_MINUS = 0x2212
_FIRST_CJK_CHARACTER = "\u2e80"
_FORMULA = re.compile(r"(?<!\\)\$.*?(?<!\\)\$")
_CJK = f"[{_FIRST_CJK_CHARACTER}-\uffff]"
_REGULAR = r"\mathregular"  # within a formula: the font of the text around it
_CJK_IN_FORMULA = re.compile(rf"\\(?:text|mathregular)\{{([^{{}}]*{_CJK}[^{{}}]*)\}}|({_CJK}+)")


def complete_font(text: Text) -> None:
    """Add to a text's font families whatever it needs to be drawn in full."""
    families = list(text.get_fontfamily())
    wide = {ord(letter) for letter in text.get_text() if letter >= _FIRST_CJK_CHARACTER}
    lines = text.get_text().split("\n")
    reads_formulas = text.get_parse_math() and not text.get_usetex()
    if wide and reads_formulas and any(map(is_math_text, lines)):
        # Beside a formula matplotlib tries only the first family. The formula has its own fonts.
        if (source := "\n".join(map(_with_regular_chinese, lines))) != text.get_text():
            text.set_text(source)
        if not _first_font_has(text, wide) and (family := _chinese_font_for(text)):
            families = [family, *(other for other in families if other != family)]
    else:
        if not _first_font_has(text, {_MINUS}):
            # SimHei, a common choice in rcParams, has no minus sign for the ticks.
            families.insert(0, _BUNDLED_FAMILY)
        if not _first_font_has(text, wide) and (family := _chinese_font_for(text)):
            families += [family] * (family not in families)
    if families != text.get_fontfamily():
        text.set_fontfamily(families)


def _with_regular_chinese(line: str) -> str:
    """Take Chinese words within a formula out of its fonts, which lack them."""

    def regular(words: re.Match[str]) -> str:
        return f"{_REGULAR}{{{words[1] or words[2]}}}"

    if not is_math_text(line):
        return line
    return _FORMULA.sub(lambda formula: _CJK_IN_FORMULA.sub(regular, formula[0]), line)


def _first_font_has(text: Text, characters: set[int]) -> bool:
    font = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
    return all(map(font.get_char_index, characters))


def _chinese_font_for(text: Text) -> str | None:
    """Return the Chinese family, and give the text a weight that it has."""
    family = cjk_family()
    if family is None:
        notice("No Chinese font was found. Install one, such as Noto Sans CJK, and restart Python.")
    elif not _has_bold(family):  # matplotlib would log a complaint
        text.set_fontweight("normal")
    return family


@functools.cache
def cjk_family() -> str | None:
    """Return the best installed Chinese font, even if it is newer than matplotlib's font cache."""
    if family := _best_known_family():
        return family
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with contextlib.suppress(OSError, RuntimeError):  # a font that FreeType cannot read
            if FT2Font(path).family_name in CJK_FAMILIES:
                manager.addfont(path)
    return _best_known_family()


def _has_bold(family: str) -> bool:
    fonts = font_manager.fontManager.ttflist
    return any(font.name == family and font.weight in (700, "bold") for font in fonts)


def _best_known_family() -> str | None:
    known = set(font_manager.get_font_names())
    return next((family for family in CJK_FAMILIES if family in known), None)
