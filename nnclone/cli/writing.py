"""What the commands check before they write a file."""

from pathlib import Path

from nnclone.files.atomic import FileName, check_writable


def check_new(filename: FileName, force: bool) -> None:
    """Refuse to replace a file, such as the workbook with the training data, unless asked to."""
    check_writable(filename)
    if Path(filename).exists() and not force:
        raise FileExistsError(
            f"{filename} exists. Choose another name, or replace it with --force."
        )


def check_not_read(filename: FileName, *read: Path) -> None:
    """Refuse to write over one of the command's own sources."""
    if Path(filename).exists() and any(map(Path(filename).samefile, read)):
        raise ValueError(f"{filename} would overwrite a file that is read. Choose another name.")
