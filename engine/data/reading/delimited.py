"""CSV, other separated text, and what a spreadsheet puts on the clipboard."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from itertools import islice

import chardet

from engine.data.import_settings import ImportSettings
from engine.data.reading.grid import MOST_CELLS, Grid, cells_of, check_size
from engine.data.reading.numbers import is_number
from engine.errors import UserError
from engine.progress import Progress

# The rarer a sign is inside cells, the more it means when every line has one.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Vertical bar", ",": "Comma", " ": "Spaces"}
_NOT_TEXT = "The file is not a table: it is neither a workbook nor text."
_SAMPLE_LINES = 200
_TWO_NUMBERS = re.compile(r"\d+ +[-+]?\d+")  # what a comma leaves of "1,5 2,5"
# What Excel and loggers write. chardet takes the lone ², ³ or ° of a unit for a letter of Thai, Big5 or
# Baltic, so those are used only when the user names them.
_LIKELY_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1256", "gb18030", "cp932", "cp949"),
)


def decode(content: bytes, encoding: str) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    name = (
        encoding
        or chardet.detect(content, max_bytes=len(content), include_encodings=_LIKELY_ENCODINGS)["encoding"]
    )
    if not name:
        raise UserError(_NOT_TEXT)
    try:
        return content.decode(name), name
    except LookupError:
        raise UserError(f'"{name}" is not an encoding; usual ones are utf-8, cp1252 and gb18030.') from None
    except UnicodeError:
        raise UserError(f"The file is not {name} text; choose its encoding (--encoding).") from None


def read_delimited(text: str, settings: ImportSettings, progress: Progress) -> Grid:
    text = re.sub(r"\r\r\n|\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a\0"))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(f"The file is damaged or is not text: line {line} holds a NUL character.")
    if re.match(r"\s*(%PDF|<[?!a-zA-Z][^\n]*>|\{\s*[\"\\]|\[\s*[{\[])", text[:200]):
        raise UserError("The file is not a table of separated text; save it as CSV or as a workbook.")
    separator = settings.separator
    if stated := re.match(r'"?sep=(.)"?\n', text):  # Excel's own hint
        text, separator = text[stated.end() - 1 :], separator or stated[1]
    separator = separator or _likely_separator("\n".join(text[:500_000].split("\n")[:_SAMPLE_LINES]))
    if len(separator) != 1 or separator in '"\n\r':
        raise UserError("The separator must be a single character, and not a quotation mark.")
    # Quoted cells may hold line ends and separators, so only a count far past the limit is refused unread.
    check_size(text.count("\n") // 2, 1)
    if separator != " " and text.count(separator) > 2 * MOST_CELLS:
        raise UserError(f"The text has more than {MOST_CELLS:,} cells, which is the limit.")
    rows = _spaced_rows(text) if separator == " " else _separated_rows(text, separator, progress)
    if '="' in text:  # ="007" is how exports keep Excel from reading an identifier as a number
        rows = [[re.sub(r'^="([^"]*)"$', r"\1", cell) for cell in row] for row in rows]
    return Grid(cells_of(rows), separator=separator)


def _likely_separator(sample: str) -> str:
    lines = [line.strip() for line in sample.split("\n") if line.strip()]
    if len(lines) > 1 and "," not in lines[0] and all(is_number(line) for line in lines[1:]):
        return ";"  # one column, in which a comma can only be part of a number
    shares, numbers = {}, {}
    for separator in SEPARATORS:
        try:
            rows = [
                row
                for row in csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
                if row
            ]
        except csv.Error:
            rows = []
        shares[separator] = sum(len(row) > 1 for row in rows) / max(len(rows), 1)
        cells = [cell for row in rows if len(row) > 1 for cell in row[:40]]
        numbers[separator] = sum(is_number(cell) or -2 * bool(_TWO_NUMBERS.fullmatch(cell)) for cell in cells)
    usual = [separator for separator in SEPARATORS if shares[separator] >= 0.3]
    # A comma also splits every decimal-comma number in two, and a space every grouped one.
    most = max([0, *(numbers[separator] for separator in usual)])
    fair = (s for s in usual if numbers[s] >= most * (0.75 if s == "," else 0.3) and (s != " " or most))
    return next(fair, ",")


def _separated_rows(text: str, separator: str, progress: Progress, strict: bool = True) -> list[list[str]]:
    stream = io.StringIO(text)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    rows: list[list[str]] = []
    width = line = 0
    try:
        while True:
            before = len(rows)
            # A log repeats its values. One string for each saves most of the memory, and of the time later.
            shared: dict[str, str] = {}
            for row in islice(reader, 2_000):
                # Text after a closing quote is harmless, unless the quote has swallowed lines.
                if not strict and reader.line_num > line + 1:
                    raise csv.Error
                rows.append(list(map(shared.setdefault, row, row)))
                line = reader.line_num
            if len(rows) == before:
                return rows
            width = max(width, *map(len, rows[before:]))
            check_size(len(rows), width)
            progress(stream.tell() / len(text), "Reading the text")
    except csv.Error:
        if strict:
            return _separated_rows(text, separator, progress, strict=False)
        raise UserError(
            f"Line {line + 1} opens a quotation mark that is not closed, or is far too long."
        ) from None


def _spaced_rows(text: str) -> list[list[str]]:
    """Columns set off by spaces. Where the count of cells varies, only their alignment says which is blank."""
    lines = text.expandtabs().split("\n")
    word = re.compile(r'"[^"]*"|\S+(?: [(\[][^()\[\]]*[)\]])?')
    rows = [[cell.strip('"') for cell in word.findall(line)] for line in lines]
    width = Counter(len(row) for row in rows if row).most_common(1)[0][0] if text.strip() else 0
    check_size(len(rows), width)
    first = next((n for n, row in enumerate(rows) if len(row) == width and any(map(is_number, row))), 0)
    uneven = [n for n, row in enumerate(rows) if n > first and len(row) != width and any(map(is_number, row))]
    if not uneven:
        if first and len(named := re.split(r"\s{2,}", lines[first - 1].strip())) == width:
            rows[first - 1] = named
        return [
            row if len(row) in (0, width) else [line.strip()] for row, line in zip(rows, lines, strict=True)
        ]
    used = {place for line in lines[max(first - 1, 0) :] for place, sign in enumerate(line) if sign != " "}
    starts = [place for place in sorted(used) if not {place - 1, place - 2} & used]
    if len(starts) < width:
        starts = [place for place in sorted(used) if place - 1 not in used]
    if len(starts) < width:
        raise UserError(
            f"Line {uneven[0] + 1} has {len(rows[uneven[0]])} values where the others have {width}, and "
            "spaces do not show which is which; save the file with tabs or commas."
        )
    return [[line[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)] for line in lines]
