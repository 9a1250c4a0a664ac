"""The flags that say how to read a table, for every command that takes one."""

from argparse import ArgumentParser, Namespace
from functools import partial

from nnclone.arrays import as_count
from nnclone.cli.columns import CommandColumns
from nnclone.files.tables.functions import numeric_layout
from nnclone.files.tables.reader import read_grid
from nnclone.files.tables.workbook import NoSuchSheetError


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table").add_argument
    add("--sheet", help="a sheet's name, or its number from 1")
    add("--encoding", help="the text encoding, such as gbk (default: detected from the file)")
    add("--delimiter", help="a character, or comma, semi, tab, space or bar")
    add("--decimal", help="the decimal mark, . or ,")
    add("--header-lines", type=int, metavar="N", help="the number of lines above the data")


def add_matching_options(parser: ArgumentParser) -> None:
    """Add the table, and the options that find a saved network's inputs in it."""
    parser.add_argument("file", metavar="DATA", help="a CSV, text or Excel file of samples")
    group = parser.add_argument_group("columns, by name or by number from 1, joined by commas")
    for flag, meaning in (
        ("--inputs", "the inputs in the network's order, if it cannot find them by name"),
        ("--ignore", "columns to leave out"),
    ):
        group.add_argument(flag, action="append", default=[], metavar="COLUMNS", help=meaning)
    meaning = "continue even if the inputs are clearly not on the network's scale"
    parser.add_argument("--extrapolate", action="store_true", help=meaning)
    add_reading_options(parser)


def read_given_table(given: Namespace, gaps: bool = False) -> CommandColumns:
    """Return the samples of the table. With `gaps`, rows that have no values stay."""
    lines = None if given.header_lines is None else as_count(given.header_lines, "--header-lines")
    options = {name: getattr(given, name) for name in ("encoding", "decimal", "delimiter")}
    read = partial(read_grid, given.file, **options)
    try:
        grid = read(sheet=given.sheet)
    except NoSuchSheetError:  # digits are a sheet's number only if they are no sheet's name
        if not (given.sheet or "").isdecimal():
            raise
        grid = read(sheet=int(given.sheet))
    return CommandColumns(numeric_layout(grid, lines, samples=True, gaps=gaps))
