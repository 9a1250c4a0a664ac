"""The command ``dataset``: a sample table as a file, to try the other commands on."""

from argparse import Namespace
from pathlib import Path

from nnclone.cli.parsing import Commands, new_command
from nnclone.cli.writing import check_new
from nnclone.files.atomic import atomic_write

_FOLDER = Path(__file__).parent.parent / "data"
_SOURCES = {
    "bodyfat": "The data are from Penrose, Nelson and Fisher 1985. R. W. Johnson published them in "
    "the Journal of Statistics Education 4(1), 1996. We have not corrected them. The target is "
    "the percentage of body fat by Siri's equation.",
    "iris": "Anderson measured the flowers, and Fisher published the data in 1936. This copy is "
    "the UCI repository's iris.data, whose rows 35 and 38 differ from Fisher's paper. The licence "
    "is CC BY 4.0.",
    "sunspots": "These are the yearly mean sunspot numbers from 1700 to 2008, from NOAA's National "
    "Geophysical Data Center, as the statsmodels package holds them. This is the series from "
    "before the revision of 2015. It is in the public domain.",
    "wine": "The data are from Forina and others. Aeberhard gave them to the UCI repository. The "
    "licence is CC BY 4.0.",
}


def add_command(commands: Commands) -> None:
    """Add the command to the ``nnclone`` parser."""
    summary = "write one of the sample tables into the current folder"
    parser = new_command(commands, "dataset", summary, _dataset)
    parser.add_argument("name", choices=_SOURCES, help="the data set to write")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def _dataset(given: Namespace) -> None:
    name = f"{given.name}.csv"
    check_new(name, given.force)
    with atomic_write(name) as file:
        file.write((_FOLDER / name).read_bytes())
    print(f"Wrote {name}\nSource: {_SOURCES[given.name]}")
