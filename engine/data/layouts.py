"""What the user chose for earlier files, kept so that the next one of the same layout opens in one click."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import platformdirs

from engine.data import edits
from engine.data.import_settings import ImportSettings
from engine.data.table import Role, Table
from engine.errors import UserError

_MOST_LAYOUTS = 100


@dataclass(frozen=True)
class Choice:
    """A role or a unit that the user gave to a column."""

    column: str
    role: Role | None = None
    unit: str | None = None


@dataclass(frozen=True)
class KnownLayout:
    signature: tuple[str, ...]  # the headers as they are guessed, by which a file is recognised
    headers: tuple[str, ...]  # as they read with the settings, by which the recognition is checked
    settings: ImportSettings
    choices: tuple[Choice, ...] = ()


def store() -> Path:
    return platformdirs.user_config_path("Rockcast", appauthor=False) / "layouts.json"


def known_layouts() -> tuple[KnownLayout, ...]:
    """Newest first. These only save clicks, so a store that cannot be read counts as empty."""
    try:
        return msgspec.json.decode(store().read_bytes(), type=tuple[KnownLayout, ...])
    except (OSError, msgspec.DecodeError):
        return ()


def remember(layout: KnownLayout) -> None:
    """Keeps nothing that names rows: next week's log has more of them, and other ones."""
    settings = layout.settings
    if settings.header_rows == 0:
        return  # with no names, nothing shows that another file has this layout
    open_range = re.sub(r"(:\D+)\d+\s*$", r"\1", settings.cell_range)
    settings = replace(settings, cell_range=open_range, kept_rows=(), dropped_rows=(), skip_hidden_rows=False)
    settings = settings.serving(ImportSettings())
    others = [other for other in known_layouts() if other.signature != layout.signature]
    with suppress(OSError):
        store().parent.mkdir(parents=True, exist_ok=True)
        store().write_bytes(
            msgspec.json.encode([replace(layout, settings=settings), *others][:_MOST_LAYOUTS])
        )


def with_choice(table: Table, choice: Choice) -> Table:
    if choice.unit is not None:
        table = edits.set_unit(table, choice.column, choice.unit)
    return table if choice.role is None else edits.set_role(table, choice.column, choice.role)


def with_choices(table: Table, choices: tuple[Choice, ...]) -> Table:
    """A choice that no longer fits, as for a column that is now read as text, is passed over."""
    for choice in choices:
        with suppress(UserError):
            table = with_choice(table, choice)
    return table
