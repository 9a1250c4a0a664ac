"""Spreadsheets and delimited text.

`reader` turns a file into `cells`, through `workbook` or `delimited`. `layout` finds the data
among them, and `functions` and `importing` cut out what each of MATLAB's functions returns.
"""

from nnclone.files.tables.functions import csvread, load_text, read_table, readmatrix, xlsread
from nnclone.files.tables.importing import importdata
from nnclone.files.tables.layout import Table
from nnclone.files.tables.writer import write_csv, write_rows, writematrix

__all__ = [
    "Table",
    "csvread",
    "importdata",
    "load_text",
    "read_table",
    "readmatrix",
    "write_csv",
    "write_rows",
    "writematrix",
    "xlsread",
]
