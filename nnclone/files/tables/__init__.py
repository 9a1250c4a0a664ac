"""Spreadsheets and delimited text.

`reader` turns a file into a grid of `cells`, through `workbook` or `delimited`. `layout` finds the
data in it, and `functions`, `importing` and `variables` cut out what MATLAB's readers return.
`exporting` has MATLAB's writers, over `writer` and `workbook_writer`.
"""

from nnclone.files.tables.exporting import csvwrite, writecell, writematrix, writetable, xlswrite
from nnclone.files.tables.functions import csvread, dlmread, load_text, readmatrix, xlsread
from nnclone.files.tables.importing import importdata
from nnclone.files.tables.table import Table, table2array
from nnclone.files.tables.variables import readtable

__all__ = [
    "Table",
    "csvread",
    "csvwrite",
    "dlmread",
    "importdata",
    "load_text",
    "readmatrix",
    "readtable",
    "table2array",
    "writecell",
    "writematrix",
    "writetable",
    "xlsread",
    "xlswrite",
]
