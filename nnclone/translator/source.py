"""The text of a MATLAB file."""

from pathlib import Path

from nnclone.files.text import decode

# Before R2020a, MATLAB saved a script in the encoding of the computer.
_ENCODINGS = ["utf_16", "gb18030", "cp1252", "cp1251", "cp1250", "cp932", "cp949", "latin_1"]


def read_source(path: Path) -> str:
    return decode(path.read_bytes(), candidates=_ENCODINGS)[0]
