"""Write rows into one sheet of an xlsx workbook, and keep the rest of it.

openpyxl rewrites the whole file. It would round numbers to 16 digits, forget the results of
formulas, and drop parts that it does not know. Each of these is mended or refused here.
"""

import io
import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

from nnclone.arrays import as_count
from nnclone.errors import notice
from nnclone.files.atomic import FileName, atomic_write
from nnclone.files.tables.cells import Area, number_text
from nnclone.files.tables.workbook import reading
from nnclone.files.tables.workbook_checks import check_archive

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 2**20, 2**14, 2**15 - 1  # Excel's limits
_DEFAULT_WIDTH, _WIDEST = 9, 50  # of a column, in characters
# The folders of the archive that hold what openpyxl may drop.
_PARTS = r"xl/(charts/chart|media/|embeddings/|ctrlProps/|slicers/|pivotTables/|queryTables/)"
# A formula's cell with an empty result. The groups are its opening tag, address and formula.
_FORMULA_CELL = r'(<c r="([A-Z]+[0-9]+)"[^<>]*)>(<f\b[^<>]*(?:/>|>[^<>]*</f>))<v(?: ?/>|></v>)'


def write_sheet(
    filename: FileName,
    rows: Iterable[Iterable[Any]],
    sheet: Any = None,
    area: Area | None = None,
    mode: str = "inplace",
) -> None:
    """Write rows into `area` of a sheet, which is added if it is new.

    `mode` is MATLAB's: ``inplace``, ``overwritesheet``, ``append`` or ``replacefile``.
    """
    from openpyxl import Workbook, load_workbook

    path = Path(filename)
    old = path.read_bytes() if path.exists() and mode != "replacefile" else b""
    if old:
        with reading(str(path)):
            check_archive(str(path), old)
            book = load_workbook(io.BytesIO(old), rich_text=True)
    else:
        book = Workbook()
        book.remove(book.active)
    old_titles = book.sheetnames
    target = _find_or_add(book, sheet)
    formulas = [cell for page in book for cell in _filled(page) if cell.data_type == "f"]
    if mode == "overwritesheet":
        target.delete_rows(1, target.max_row)
    area = area or Area()
    if mode == "append":
        area = Area(max((cell.row for cell in _filled(target)), default=0) + 1, area.left)
    for page in book:
        for cell in _filled(page):
            if type(cell.value) is float:
                set_cell(cell, cell.value)  # or openpyxl would round it
    _put(target, rows, area)
    if target.title not in old_titles:  # the user may have chosen the widths of an old sheet
        _widen_columns(target)

    saved = io.BytesIO()
    book.save(saved)
    new = saved.getvalue()
    if old and (lost := _parts(old) - _parts(new)):
        raise ValueError(
            f"{path} has parts that writing would lose ({', '.join(lost)}). Write to another file."
        )
    if any(_may_depend_on(cell, target) for cell in formulas):
        notice(f"Open {path} in Excel and save it, so that its formulas are calculated again.")
    elif formulas:
        new = with_results(new, book, load_workbook(io.BytesIO(old), data_only=True))
    with atomic_write(path) as file:
        file.write(new)


def _find_or_add(book: Any, sheet: Any) -> Any:
    """Return a sheet by its name or its number from 1. As in MATLAB, missing ones are added."""
    if not isinstance(sheet, str) or not sheet:
        number = 1 if sheet is None or sheet == "" else as_count(sheet, "sheet", 1)
        while len(book.worksheets) < number:
            book.create_sheet(f"Sheet{len(book.worksheets) + 1}")
        return book.worksheets[number - 1]
    if len(sheet) > 31 or re.search(r"[\\/*?:\[\]]", sheet):
        raise ValueError(
            "A sheet's name must have at most 31 characters and none of \\ / * ? : [ ], "
            f"but it is {sheet!r}."
        )
    same = [page for page in book if page.title.lower() == sheet.lower()]
    return same[0] if same else book.create_sheet(sheet)


def _filled(page: Any) -> list[Any]:
    return [cell for row in page.iter_rows() for cell in row if cell.value is not None]


def _put(page: Any, rows: Iterable[Iterable[Any]], area: Area) -> None:
    """Write the rows from the corner of `area`. As in MATLAB, what does not fit is cut off."""
    is_cut = False
    for row, values in enumerate(rows, area.top):
        for column, value in enumerate(values, area.left):
            if row > (area.bottom or row) or column > (area.right or column):
                is_cut = True
            elif row > _MOST_ROWS or column > _MOST_COLUMNS:
                raise ValueError(
                    f"A sheet has at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns. "
                    "Transpose the data, or write a .csv file."
                )
            else:
                set_cell(page.cell(row, column), value)
    if is_cut:
        notice("The data is larger than the range, so only the part that fits is written.")


def _widen_columns(page: Any) -> None:
    """Make each column as wide as its longest text. Excel shortens numbers to fit by itself."""
    widths: dict[str, int] = {}
    for cell in _filled(page):
        if cell.data_type == "s":
            width = _shown_width(cell.value) + 2
            if width > widths.get(cell.column_letter, _DEFAULT_WIDTH):
                widths[cell.column_letter] = width
    for letter, width in widths.items():
        page.column_dimensions[letter].width = min(width, _WIDEST)


def _shown_width(text: str) -> int:
    """Count the characters of a text. A Chinese one is as wide as two others."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def set_cell(cell: Any, value: Any) -> None:
    """Store text as text, even if it starts with =, and a number with all its digits."""
    from openpyxl.cell import MergedCell

    if isinstance(cell, MergedCell):
        raise ValueError(f"The cell {cell.coordinate} is merged with another. Write elsewhere.")
    if isinstance(value, str):
        if len(value) > _MOST_CHARACTERS or re.search("[\0-\x08\x0b\x0c\x0e-\x1f]", value):
            raise ValueError(f"A workbook cannot hold the text {value[:40]!r}. Write a .csv file.")
        cell.value, cell.data_type = value or None, "s"
    elif isinstance(value, bool):
        cell.value = value
    elif math.isnan(value):
        cell.value = None
    else:
        cell.value = number_text(float(value))
        cell.data_type = "s" if math.isinf(value) else "n"  # Excel has no infinite number


def _parts(content: bytes) -> Counter[str]:
    """Count the charts, pictures, shapes and the like in a workbook."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        drawings = [archive.read(name) for name in names if name.startswith("xl/drawings/drawing")]
    kinds = [match[1].split("/")[0] for name in names if (match := re.match(_PARTS, name))]
    shapes = re.findall(rb"<(?:xdr:)?sp[ >]", b"".join(drawings))
    return Counter(kinds + ["shapes"] * len(shapes))


def _may_depend_on(formula: Any, page: Any) -> bool:
    """Tell whether writing into `page` can change the result of a formula."""
    names = [name.attr_text for name in page.parent.defined_names.values()]
    if formula.parent is page or (page.tables and "[" in str(formula.value)):
        return True
    text = " ".join([getattr(formula.value, "text", None) or str(formula.value), *names])
    # A formula names a sheet as in Data!A1 or 'My data'!A1. INDIRECT can reach any sheet.
    reference = re.escape(page.title.replace("'", "''")) + "'?[!:]"
    return bool(re.search(f"{reference}|INDIRECT", text, re.I))


def with_results(content: bytes, book: Any, results: Any) -> bytes:
    """Put the results that the formulas had back into the file that openpyxl has written."""
    import zipfile
    from functools import partial

    titles = {page.path.lstrip("/"): page.title for page in book if page.title in results}
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            if name in titles:
                restore = partial(_with_result, results[titles[name]])
                part = re.sub(_FORMULA_CELL, restore, part.decode()).encode()
            new.writestr(name, part)
    return file.getvalue()


def _with_result(page: Any, match: re.Match[str]) -> str:
    """Return the XML of a formula's cell with the result that it has in `page`."""
    from html import escape

    from openpyxl.utils.datetime import to_excel

    cell = page[match[2]]
    kind, value = {"s": "str", "d": "n"}.get(cell.data_type, cell.data_type), cell.value
    if cell.data_type == "d":
        value = to_excel(value, page.parent.epoch)
    text = "" if value is None else escape(str(int(value) if kind == "b" else value))
    return f'{match[1]} t="{kind}">{match[3]}<v>{text}</v>'
