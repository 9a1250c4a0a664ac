"""The text of a MATLAB file."""

from pathlib import Path

# Before R2020a, MATLAB saved a script in the encoding of the computer.
_ENCODINGS = ["utf_16", "gb18030", "cp1252", "cp1251", "cp1250", "cp932", "cp949", "latin_1"]


def read_source(path: Path) -> str:
    content = path.read_bytes()
    try:
        return content.decode("utf-8-sig")
    except UnicodeError:
        from charset_normalizer import from_bytes

        return str(from_bytes(content, cp_isolation=_ENCODINGS, threshold=float("inf")).best())
