"""Measure a workbook before calamine reads it: a failed allocation there ends the process."""

import io
import re
import struct

from nnclone.files.tables.cells import (
    Area,
    RefusedFileError,
    check_bytes,
    check_extent,
    column_number,
)

# Real sheets shrink about ten times, and twenty when all their cells are the same.
_MAX_PACKING = 200
_SMALL_BYTES = 2**25
# The address of a row or cell that has content. Formatted empty cells cost nothing.
_ADDRESS = rb"""r=["']([A-Za-z]{0,9})([0-9]{1,12})["'][^<>]{0,200}+(?<!/)>(?!</)"""
# A formula with no stored result. One that gives empty text is marked t="str".
_UNCALCULATED = (
    rb"""<c (?![^<>]*t=["']str)[^<>]*?r=["']([A-Z]+)([0-9]+)["'][^<>]*>\s*"""
    rb"<f\b[^<>]*(?:/>|>[^<>]*</f>)\s*(?:<v ?/>|<v></v>)?\s*</c>"
)
# The Dimensions record of an xls sheet: first row, row count, first column, column count.
_DIMENSIONS = rb"(?s)\x00\x02\x0e\x00..\x00\x00(..[\x00\x01]\x00).\x00(.[\x00\x01])\x00\x00"


def check_xls(name: str, content: bytes) -> None:
    """Check what every sheet declares, because opening an xls file loads them all."""
    for rows, columns in re.findall(_DIMENSIONS, content):
        height, width = struct.unpack("<IH", rows + columns)
        check_extent(name, height, width, len(content))


def check_archive(name: str, content: bytes) -> None:
    """Refuse an archive that unpacks to too much, or to something other than it declares."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_bytes(name, size)
        if size > max(_SMALL_BYTES, _MAX_PACKING * len(content)):
            raise RefusedFileError(
                f"{name} unpacks to {size:,} bytes, over the limit of {_MAX_PACKING} times its "
                "size. It is damaged or is not a real workbook."
            )
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("the archive holds no xl/workbook.xml")
        if damaged := archive.testzip():
            raise ValueError(f"its part {damaged} fails its checksum")


def scan_sheet(name: str, content: bytes, title: str, area: Area) -> int:
    """Check a sheet's extent and its formulas within `area`, and return its size in bytes."""
    import zipfile
    from xml.etree.ElementTree import fromstring

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
        sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(item.attrib["Target"] for item in links if item.get("Id") == link)
        path = "xl/" + target.lstrip("/").removeprefix("xl/")
        xml = archive.read({part.lower(): part for part in archive.namelist()}[path.lower()])
    rows, columns = {b"1"}, {b"A"}
    for cell in re.finditer(_ADDRESS, xml):
        rows.add(cell[2])
        columns.add(cell[1])
    width = max(column_number(letters.decode()) for letters in columns)
    check_extent(name, max(map(int, rows)), width, len(xml))
    for cell in re.finditer(_UNCALCULATED, xml) if b"<f" in xml else ():
        row, column = int(cell[2]), column_number(cell[1].decode())
        is_within_rows = area.top <= row <= (area.bottom or row)
        if is_within_rows and area.left <= column <= (area.right or column):
            raise RefusedFileError(
                f"{name}: the formula in {cell[1].decode()}{row} has no stored result. Open the "
                "file in Excel and save it, so that its formulas are calculated."
            )
    return len(xml)
