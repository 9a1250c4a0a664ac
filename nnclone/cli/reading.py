"""The flags that say how to read a table, for every command that takes one."""

import warnings
from argparse import ArgumentParser, Namespace
from functools import partial

from nnclone.arrays import as_count
from nnclone.errors import NnWarning
from nnclone.files.tables import Table, read_table


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table").add_argument
    add("--sheet", help="a sheet's name, or its number from 1")
    add("--encoding", help="such as gbk (default: utf-8)")
    add("--delimiter", help="a character, or comma, semi, tab, space or bar")
    add("--decimal", help="the decimal mark, . or ,")
    add("--header-lines", type=int, metavar="N", help="the number of lines above the data")


def read_given_table(given: Namespace) -> Table:
    lines = None if given.header_lines is None else as_count(given.header_lines, "--header-lines")
    read = partial(
        read_table,
        given.file,
        encoding=given.encoding,
        decimal=given.decimal,
        delimiter=given.delimiter,
        header_lines=lines,
    )
    # A stray word matters only in the columns that are used, and `select` reports it there.
    warnings.filterwarnings("ignore", ".* is read as NaN", NnWarning)
    try:
        return read(sheet=given.sheet)
    except ValueError as error:  # digits are a sheet's number only if they are no sheet's name
        if "has no sheet" in str(error) and (given.sheet or "").isdecimal():
            return read(sheet=int(given.sheet))
        raise
