"""The command ``dataset``: a sample table as a file, to try the other commands on."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from nnclone.cli.writing import check_new
from nnclone.files.atomic import atomic_write

_FOLDER = Path(__file__).parent.parent / "data"


def add_command(subparsers: Any) -> None:
    """Add the command to the ``nnclone`` parser."""
    summary = "write one of the sample tables into the current folder"
    parser = subparsers.add_parser("dataset", help=summary, description=summary)
    parser.add_argument("name", choices=sorted(path.stem for path in _FOLDER.glob("*.csv")))
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    parser.set_defaults(run=_dataset)


def _dataset(given: Namespace) -> None:
    name = f"{given.name}.csv"
    check_new(name, given.force)
    with atomic_write(name) as file:
        file.write((_FOLDER / name).read_bytes())
    credits = (_FOLDER / "README.md").read_text("utf-8").splitlines()
    source = next(line for line in credits if line.startswith(f"| `{name}`")).split("|")[2]
    print(f"Wrote {name}\nSource: {source.strip()}")
