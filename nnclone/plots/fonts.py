"""Fonts for Chinese text, which matplotlib's default font draws as empty boxes."""

import contextlib
import functools

from matplotlib import font_manager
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


def complete_font(text: Text) -> None:
    """Add to a text's font families whatever it needs to be drawn in full."""
    families = list(text.get_fontfamily())
    font = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
    if not font.get_char_index(_MINUS):
        # SimHei, a common choice in rcParams, has no minus sign for the ticks.
        families.insert(0, _BUNDLED_FAMILY)
    wide = {letter for letter in text.get_text() if letter >= _FIRST_CJK_CHARACTER}
    if any(not font.get_char_index(ord(letter)) for letter in wide):
        family = cjk_family()
        if family is None:
            notice("No Chinese font was found. Install one, such as Noto Sans CJK, and restart.")
        elif family not in families:
            families.append(family)
            if not _has_bold(family):  # matplotlib would log a complaint
                text.set_fontweight("normal")
    if families != text.get_fontfamily():
        text.set_fontfamily(families)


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
