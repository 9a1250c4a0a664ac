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
_CHUNK_BYTES = 2**20
_OVERLAP_BYTES = 2**14  # holds the longest formula
# The address of a row or cell that has content. Formatted empty cells cost nothing.
_ADDRESS = rb"""r=["']([A-Za-z]{0,9})([0-9]{1,12})["'][^<>]{0,200}+(?<!/)>"""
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
        member = {item.filename.lower(): item for item in archive.infolist()}[path.lower()]
        rows, columns, overlap = 1, 1, b""
        with archive.open(member) as part:
            while chunk := part.read(_CHUNK_BYTES):
                found = re.findall(_ADDRESS, overlap + chunk)
                rows = max([rows, *map(int, {digits for _, digits in found})])
                names = {letters for letters, _ in found}
                columns = max([columns, *(column_number(name.decode()) for name in names)])
                if b"<f" in overlap + chunk:
                    _check_formulas(name, overlap + chunk, area)
                overlap = chunk[-_OVERLAP_BYTES:]
    check_extent(name, rows, columns, member.file_size)
    return member.file_size


def _check_formulas(name: str, xml: bytes, area: Area) -> None:
    for letters, digits in re.findall(_UNCALCULATED, xml):
        row, column = int(digits), column_number(letters.decode())
        if area.top <= row <= (area.bottom or row) and area.left <= column <= (
            area.right or column
        ):
            raise RefusedFileError(
                f"{name}: the formula in {letters.decode()}{row} has no stored result. Open the "
                "file in Excel and save it, so that its formulas are calculated."
            )
