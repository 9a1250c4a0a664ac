"""One table as a Word document, with the three rules that journals and theses ask for."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nnclone.files.atomic import FileName, atomic_write, check_writable

if TYPE_CHECKING:
    from docx.oxml.table import CT_Row
    from docx.table import Table

_WRITER = "nnclone"
_MOST_UPRIGHT_COLUMNS = 8


def write_word_table(
    filename: FileName, title: str, lines: Sequence[Sequence[str]], notes: Sequence[str]
) -> None:
    """Write the title, the lines of cells with the headings first, and the notes."""
    import docx
    from docx.enum.section import WD_ORIENT
    from docx.shared import Pt, RGBColor

    check_writable(filename)
    _check_replaceable(Path(filename))
    document = docx.Document()
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.last_modified_by = _WRITER
    if len(lines[0]) > _MOST_UPRIGHT_COLUMNS:
        page = document.sections[0]
        page.orientation = WD_ORIENT.LANDSCAPE
        page.page_width, page.page_height = page.page_height, page.page_width
    body, caption = document.styles["Normal"], document.styles["Caption"]
    body.font.size, caption.font.size = Pt(9), Pt(10)
    body.paragraph_format.space_before = body.paragraph_format.space_after = Pt(2)
    caption.font.color.rgb = RGBColor(0, 0, 0)

    document.add_paragraph(title, "Caption").paragraph_format.keep_with_next = True
    _fill(document.add_table(len(lines), len(lines[0])), lines)
    first, *_, last = document.element.xpath("//w:tr")
    _draw_rules(first, "top", "bottom")
    _draw_rules(last, "bottom")
    for note in notes:
        document.add_paragraph(note)
    with atomic_write(filename) as file:
        document.save(file)


def _check_replaceable(path: Path) -> None:
    """Word records who saved a document last. Any other name means that it holds a user's work."""
    import zipfile

    import docx
    from docx.opc.exceptions import PackageNotFoundError

    if not path.exists() or not path.stat().st_size:
        return
    try:
        is_ours = docx.Document(str(path)).core_properties.last_modified_by == _WRITER
    except (PackageNotFoundError, zipfile.BadZipFile, KeyError, ValueError, SyntaxError):
        is_ours = False
    if not is_ours:
        raise FileExistsError(
            f"{path} was written or edited in another program, and the table would replace all "
            "of it. Choose another name, and copy the table from there."
        )


def _fill(table: Table, lines: Sequence[Sequence[str]]) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH

    # A column's share of the page follows its longest cell. A heading may break between words.
    needs = [
        2 + max(map(len, [*heading.split(), *cells]), default=0)
        for heading, *cells in zip(*lines, strict=True)
    ]
    page_width = sum(column.width or 0 for column in table.columns)
    for column, need in zip(table.columns, needs, strict=True):
        column.width = page_width * need // sum(needs)
    widths = [column.width for column in table.columns]
    for index, (row, line) in enumerate(zip(table.rows, lines, strict=True)):
        for position, (cell, text) in enumerate(zip(row.cells, line, strict=True)):
            cell.width = widths[position]
            paragraph = cell.paragraphs[0]
            paragraph.add_run(text).bold = index == 0
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if position else None


def _draw_rules(row: CT_Row, *sides: str) -> None:
    """python-docx has no property for borders, so they are added to the row's XML."""
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    rules = "".join(f'<w:{side} w:val="single" w:sz="6"/>' for side in sides)
    borders = f"<w:tcBorders {nsdecls('w')}>{rules}</w:tcBorders>"
    for cell in row.tc_lst:
        cell.get_or_add_tcPr().append(parse_xml(borders))
