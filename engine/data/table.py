"""The table: typed columns with units and roles, and where they came from. Immutable."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from engine import wording
from engine.arrays import Indices, Mask, Vector
from engine.data.import_settings import ImportSettings
from engine.errors import UserError


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    TEXT = "text"
    DATE = "date"


class Role(StrEnum):
    TARGET = "target"
    GROUND = "ground"  # an input known before boring
    MACHINE = "machine"  # an input known only afterwards
    CHAINAGE = "chainage"  # position along a drive, or depth down a borehole
    GROUP = "group"
    IGNORE = "ignore"


@dataclass(frozen=True, eq=False)
class Column:
    """One column. `values` are floats for every kind, with NaN for a blank cell.

    A category or text holds indices into `levels`; a date holds days since 1970-01-01.
    """

    name: str  # without the unit; unique in its table
    values: Vector
    kind: Kind = Kind.NUMBER
    unit: str = ""
    role: Role = Role.GROUND
    levels: tuple[str, ...] = ()
    ordered: bool = False  # the levels are grades, lowest first
    quantity: str = ""  # what the column measures, as a key of the vocabulary: "ucs", "penetration-rate"
    header: str = ""  # as the file spells it
    formula: str = ""  # of a derived column
    reason: str = ""  # why the column is not an input by default

    @property
    def label(self) -> str:
        return wording.labelled(self.name, self.unit)

    @property
    def is_input(self) -> bool:
        return self.role in (Role.GROUND, Role.MACHINE)

    @property
    def has_levels(self) -> bool:
        return self.kind in (Kind.CATEGORY, Kind.TEXT)

    @property
    def nominal(self) -> bool:
        """Its levels have no order."""
        return self.has_levels and not self.ordered

    @property
    def known(self) -> Vector:
        """The values of the cells that are not blank."""
        return self.values[~np.isnan(self.values)]

    @property
    def codes(self) -> Indices:
        """Each cell's level. A blank is −1, which picks an entry added to the end of a list by level."""
        return np.nan_to_num(self.values, nan=-1).astype(np.int64)

    @property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @property
    def outline(self) -> str:
        """Its range, or its first levels."""
        known = self.known
        if self.has_levels or not len(known):
            return wording.listing(
                (level if len(level) < 25 else level[:22] + "…" for level in self.levels), 3
            )
        spell = self.text if self.kind is Kind.DATE else wording.short
        return " to ".join(dict.fromkeys((spell(known.min()), spell(known.max()))))

    def take(self, rows: Indices | Mask) -> Column:
        return replace(self, values=self.values[rows])

    def text(self, value: float) -> str:
        """One of this column's values as a cell shows it."""
        if np.isnan(value):
            return ""
        if self.has_levels:
            return self.levels[int(value)]
        if self.kind is Kind.DATE:
            moment = str(np.datetime64(round(value * 86400), "s"))
            return moment.removesuffix("T00:00:00").replace("T", " ")
        return f"{value:.10g}"


@dataclass(frozen=True)
class Source:
    file: str = ""  # the name alone: a project gets e-mailed, and a path says too much
    sheet: str = ""
    checksum: str = ""  # SHA-256 of the file
    simulated: bool = False

    @property
    def label(self) -> str:
        name = f"{self.file}, sheet {self.sheet}" if self.sheet else self.file
        return f"{name} (simulated)" if self.simulated else name


@dataclass(frozen=True)
class Note:
    """Something that was converted, left out or looks wrong. The message names the cells."""

    message: str
    column: str = ""
    warning: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    rows: Indices  # each row's number in its sheet, from 1
    excluded: Mask  # rows that the user has set aside
    source: Source = Source()
    notes: tuple[Note, ...] = ()
    history: tuple[str, ...] = ()  # every edit, exclusion and join, in words, for the report
    # What the user said about reading the file.
    settings: ImportSettings = field(default_factory=ImportSettings)

    @classmethod
    def of(cls, *columns: Column, source: Source | None = None) -> Table:
        """A table whose rows stand below one header row."""
        size = len(columns[0].values)
        return cls(columns, np.arange(2, size + 2), np.zeros(size, bool), source or Source())

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, name: str) -> Column:
        """The column that a user means: its header, with or without the unit, in any case."""
        for fold in (str, _folded):
            for spelling in ("name", "label", "header"):
                found = [c for c in self.columns if fold(getattr(c, spelling)) == fold(name)]
                if len(found) == 1:
                    return found[0]
        # "F/A(MF)" also answers to "F/A" and to "MF".
        found = [c for c in self.columns if _folded(name) in re.split(r"[()]", _folded(c.name))[:2]]
        if len(found) == 1 and name.strip():
            return found[0]
        names = wording.listing((c.name for c in self.columns), 20)
        raise UserError(f'There is no single column "{name}"; the columns are {names}.')

    def with_role(self, role: Role) -> tuple[Column, ...]:
        return tuple(c for c in self.columns if c.role is role)

    def first(self, role: Role) -> Column | None:
        return next(iter(self.with_role(role)), None)

    def take(self, rows: Indices | Mask) -> Table:
        """Some of the rows, without the notes, which speak of them all."""
        columns = tuple(column.take(rows) for column in self.columns)
        return replace(self, columns=columns, rows=self.rows[rows], excluded=self.excluded[rows], notes=())

    def with_column(self, column: Column) -> Table:
        """This table with `column` in place of its namesake, or added at the end."""
        return replace(
            self, columns=tuple(({c.name: c for c in self.columns} | {column.name: column}).values())
        )


def require_target(column: Column) -> Column:
    if column.kind is not Kind.NUMBER:
        raise UserError(f'The target must be a number, but "{column.name}" is a {column.kind} column.')
    return column


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
