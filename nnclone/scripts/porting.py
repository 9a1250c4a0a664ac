"""Writing a translation as .py files, without losing anyone's edits.

The last line of each file names its script and holds a checksum of the lines above it. A file whose
checksum still fits has not been edited, so a newer translation of the same script may replace it.
"""

import hashlib
from pathlib import Path

from nnclone.files.atomic import FileName, atomic_write, check_writable
from nnclone.translator import Translation


def _stamped(text: str, script: str) -> str:
    checksum = hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:12]
    return f"{text}\n# Written by nnclone port for {script!r} (checksum {checksum}).\n"


def _without_stamp(written: str) -> str:
    return written.rpartition("\n# Written by nnclone port for ")[0]


def _is_unedited(written: str, script: str) -> bool:
    """Tell whether a file is as it was written for this script.

    A function's port relies on how its script calls it, so that of another script must stay.
    """
    return written == _stamped(_without_stamp(written), script)


def write_port(
    translation: Translation, out: FileName | None = None, *, force: bool = False
) -> list[Path]:
    """Write a .py file for the script and for each function that it calls, or else write none."""
    script = translation.script.source
    folder = script.parent if out is None else Path(out)
    texts = {folder / f"{module.name}.py": module.text for module in translation.modules}
    old = {file: file.read_text("utf-8", errors="replace") for file in texts if file.exists()}
    due = [file for file in texts if force or _without_stamp(old.get(file, "")) != texts[file]]
    kept = [file for file in due if file in old and not _is_unedited(old[file], script.name)]
    if kept and not force:
        raise FileExistsError(
            f"Nothing was written, because this would replace {', '.join(map(str, kept))}, which "
            "was edited or belongs to another script. Choose another folder with --out, or "
            "replace it with --force."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for file in due:
        check_writable(file)
    for file in due:
        with atomic_write(file) as stream:
            stream.write(_stamped(texts[file], script.name).encode("utf-8", "backslashreplace"))
    return list(texts)
