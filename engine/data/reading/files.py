"""Which kind of file this is, by its content: names mislead, as when a logger calls its text .xls."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from engine.data.import_settings import ImportSettings
from engine.data.reading.ags import is_ags, read_ags
from engine.data.reading.delimited import decode, read_delimited
from engine.data.reading.grid import MOST_BYTES, Grid
from engine.data.reading.workbook import read_workbook
from engine.data.table import Note
from engine.errors import UserError
from engine.progress import Progress

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_content(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(
            f'"{path}" is a folder, not a file.' if path.is_dir() else f'There is no file "{path}".'
        )
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UserError(f'"{path.name}" is larger than the limit of {MOST_BYTES // 2**20} MB.')
        content = path.read_bytes()
    except OSError as error:
        raise UserError(f'"{path.name}" cannot be opened: {error.strerror}.') from None
    if not content:
        raise UserError(f'"{path.name}" is empty.')
    if path.suffix.lower() in (".xlsx", ".xlsm", ".ods") and not content.startswith(_WORKBOOK_STARTS):
        raise UserError(f'"{path.name}" is damaged, or is not a workbook although it is named as one.')
    return content


def read_grid(content: bytes | str, settings: ImportSettings, progress: Progress) -> Grid:
    """The cells of a file's bytes, or of pasted text."""
    if isinstance(content, bytes) and content.startswith(_WORKBOOK_STARTS):
        return read_workbook(content, settings.sheet, progress)
    text, encoding = (content, "") if isinstance(content, str) else decode(content, settings.encoding)
    if is_ags(text):
        return replace(read_ags(text, settings), encoding=encoding)
    if settings.sheet:
        raise UserError(f'There is no sheet "{settings.sheet}": the file is plain text, which has no sheets.')
    guessed = encoding and not settings.encoding and not encoding.lower().startswith(("ascii", "utf"))
    note = Note(f"The text was read as {encoding}; if letters look wrong, choose another encoding.")
    return replace(
        read_delimited(text, settings, progress), encoding=encoding, notes=(note,) if guessed else ()
    )
