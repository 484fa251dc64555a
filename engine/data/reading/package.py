"""What calamine does not tell of a zipped workbook: hidden rows, formulas with no value, and its true size.

The size must be known first, because calamine lays out every cell between the corners of a sheet.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

from engine.data.reading.grid import Block, check_size, column_number
from engine.errors import UserError
from engine.progress import Progress

MOST_UNPACKED = 2 * 2**30
# Real sheets pack 5 to 40 times; a large part that packs far better is one piece of text repeated.
_MOST_PACKING, _LARGE_PART = 200, 50 * 2**20
_CHUNK = 2**22

_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^>]*hidden="(?:1|true)")[^>]*?\br="(\d+)"')
_HIDDEN_COLUMNS = re.compile(
    rb'<(?:\w+:)?col (?=[^>]*hidden="(?:1|true)")(?=[^>]*min="(\d+)")[^>]*max="(\d+)"'
)
_NO_VALUE = re.compile(rb"f(?:>|(?: [^<>]*)?/>)\s*(?:<v ?/>|<v></v>)?\s*</c>")
_FAR_CELL = re.compile(rb' r="([A-Z]{2,}|[A-Z](?=\d{7}))(\d+)"[^>/]*>(?!</)')
_ADDRESS = re.compile(rb' r="([A-Z]+)(\d+)"')
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Survey:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    merged: list[Block] = field(default_factory=list)
    percentages: list[Block] = field(default_factory=list)


def check_package(package: ZipFile) -> None:
    parts = package.infolist()
    size = sum(part.file_size for part in parts)
    large = [part for part in parts if part.file_size > _LARGE_PART]
    if size > MOST_UNPACKED or any(part.file_size > _MOST_PACKING * part.compress_size for part in large):
        raise UserError(
            f"The workbook would unpack to {size / 2**20:,.0f} MB, far more than a table of its size can need."
        )
    # Reading to the end proves the stated size, by the checksum. Sheets are read when they are surveyed.
    for part in parts:
        if part.filename.endswith((".xml", ".rels")) and "worksheets/" not in part.filename:
            with package.open(part) as stream:
                while stream.read(_CHUNK):
                    pass


def survey_xlsx(package: ZipFile, sheet: str, progress: Progress) -> Survey:
    survey, height, width = Survey(), 0, 1
    percent = b"|".join(b"%d" % style for style in _percent_styles(package))
    for xml in _whole_rows(package, _sheet_part(package, sheet), progress):
        for name, row in (
            re.findall(rb' r="([A-Z]+)(\d+)" s="(?:%s)"[^>/]*>' % percent, xml) if percent else ()
        ):
            column = column_number(name.decode())
            survey.percentages.append(Block(int(row) - 1, column, int(row), column + 1))
        if b"hidden=" in xml:
            survey.hidden_rows.update(int(row) - 1 for row in _HIDDEN_ROW.findall(xml))
            for first, last in _HIDDEN_COLUMNS.findall(xml):
                survey.hidden_columns.update(range(int(first) - 1, min(int(last), 2**14)))
        for formula in _NO_VALUE.finditer(xml) if b"<f" in xml else ():
            start = xml.rfind(b"<c ", 0, formula.start())
            cell = _ADDRESS.search(xml, start, formula.start())
            # A formula that gives an empty string is stored with an empty value too, but marked as text.
            if cell and b't="str"' not in xml[start : formula.start()]:
                survey.uncalculated.append((int(cell[2]) - 1, column_number(cell[1].decode())))
        far = _FAR_CELL.findall(xml)
        last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0)
        if last_cell := _ADDRESS.match(xml, max(xml.rfind(b' r="', 0, last_value), 0)):
            far.append(last_cell.groups())
        height = max([height, *(int(row) for row in {row for _, row in far})])
        width = max([width, *(column_number(name.decode()) + 1 for name in {name for name, _ in far})])
        check_size(height, width)
    return survey


def survey_ods(package: ZipFile) -> dict[str, Survey]:
    """Of every sheet, since calamine reads them all on opening."""
    surveys: dict[str, Survey] = {}
    survey, row, declared, width = Survey(), 0, 0, 0
    with package.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            hidden = element.get(f"{_TABLE}visibility", "visible") != "visible"
            if element.tag == f"{_TABLE}table-column":
                first, declared = declared, declared + _count(element, "columns-repeated")
                survey.hidden_columns.update(range(first, min(declared, 2**14)) if hidden else ())
            elif element.tag == f"{_TABLE}table-row":
                end = row + _count(element, "rows-repeated")
                if reach := _survey_ods_row(element, row, survey):
                    width = max(width, reach)
                    check_size(end, width)
                    survey.hidden_rows.update(range(row, end) if hidden else ())
                row = end
                element.clear()
            elif element.tag == f"{_TABLE}table":
                surveys[element.get(f"{_TABLE}name", "")] = survey
                survey, row, declared, width = Survey(), 0, 0, 0
    return surveys


def _survey_ods_row(cells: ElementTree.Element, row: int, survey: Survey) -> int:
    """Returns how many columns reach to the row's last value."""
    column = reach = 0
    for cell in cells:
        rows, columns = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if rows * columns > 1:
            survey.merged.append(Block(row, column, row + rows, column + columns))
        has_value = cell.get(f"{_OFFICE}value-type") or len(cell)
        if cell.get(f"{_TABLE}formula") and not has_value:
            survey.uncalculated.append((row, column))
        first, column = column, column + _count(cell, "columns-repeated")
        if has_value == "percentage":
            survey.percentages.append(Block(row, first, row + _count(cells, "rows-repeated"), column))
        reach = column if has_value else reach
    return reach


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _percent_styles(package: ZipFile) -> list[int]:
    if "xl/styles.xml" not in package.namelist():
        return []
    styles = ElementTree.fromstring(package.read("xl/styles.xml"))
    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/{*}numFmt")}
    # 9 and 10 are built in. A quoted or escaped sign is only printed, and does not scale the number.
    percent = {
        "9",
        "10",
        *(key for key, code in codes.items() if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code)),
    }
    return [
        n for n, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("numFmtId") in percent
    ]


def _sheet_part(package: ZipFile, sheet: str) -> str:
    book = ElementTree.fromstring(package.read("xl/workbook.xml"))
    entry = {element.get("name"): element for element in book.iterfind("{*}sheets/{*}sheet")}[sheet]
    links = ElementTree.fromstring(package.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    attributes = {name.rpartition("}")[2]: value for name, value in entry.items()}
    return posixpath.normpath(posixpath.join("/xl", targets[attributes["id"]]))[1:]


def _whole_rows(package: ZipFile, part: str, progress: Progress) -> Iterator[bytes]:
    size, rest = package.getinfo(part).file_size, b""
    with package.open(part) as stream:
        while chunk := stream.read(_CHUNK):
            progress(stream.tell() / size, "Checking the workbook")
            whole, end, rest = (rest + chunk).rpartition(b"row>")
            if len(rest) > 8 * _CHUNK:
                whole, rest = whole + end + rest, b""
            yield whole + end
    yield rest
