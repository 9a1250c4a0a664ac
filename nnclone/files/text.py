"""Turn the bytes of a user's file into text."""

import math
from collections.abc import Sequence

# What Excel writes besides UTF-8. Each further candidate makes a short text harder to tell.
_CANDIDATES = ("utf_16", "gb18030", "cp1252", "latin_1")


def decode(
    content: bytes, encoding: str | None = None, candidates: Sequence[str] = _CANDIDATES
) -> tuple[str, str]:
    """Return the text and its encoding: the given one, or UTF-8, or the likeliest candidate."""
    # charset-normalizer must not judge valid UTF-8: it takes many short texts for cp1252.
    try:
        return content.decode(encoding or "utf-8").removeprefix("\ufeff"), encoding or "utf-8"
    except UnicodeError:
        if encoding:
            raise
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=list(candidates), threshold=math.inf)[0]
    return str(best), best.encoding
