"""What the user has said about how a file is to be read. Whatever is left empty is guessed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum


class Censored(StrEnum):
    """What stands in for a result such as "<0.1"."""

    LIMIT = "limit"
    HALF = "half"  # half of a lower limit; an upper limit stands as it is
    BLANK = "blank"


@dataclass(frozen=True)
class ColumnSettings:
    header: str
    kind: str = ""  # a value of Kind
    decimal_mark: str = ""
    date_order: str = ""


@dataclass(frozen=True)
class ImportSettings:
    sheet: str = ""  # or the group of an AGS4 file
    joined_groups: tuple[str, ...] = ()  # AGS4 groups matched to it by location and depth
    encoding: str = ""
    separator: str = ""
    cell_range: str = ""  # with the header: "B3:H120", or "B3:H" down to the last row
    header_rows: int | None = None
    decimal_mark: str = ""  # "." or ",", for numbers such as 1,234 that can be read both ways
    date_order: str = ""  # "dmy" or "mdy", for dates such as 01/02/2024
    censored: Censored = Censored.LIMIT
    skip_hidden_rows: bool = False
    every_row: bool = False  # keep blank rows and lone names too, so that predictions line up with the sheet
    keep_ranges: bool = False  # a column with a cell such as "80-120" stays as typed, for a forecast to read
    kept_rows: tuple[int, ...] = ()  # sheet rows, from 1, that are data whatever they look like
    dropped_rows: tuple[int, ...] = ()
    columns: tuple[ColumnSettings, ...] = ()

    def serving(self, purpose: ImportSettings) -> ImportSettings:
        """With the settings that depend on what the table is for, and not on the file, taken from `purpose`."""
        return replace(self, every_row=purpose.every_row, keep_ranges=purpose.keep_ranges)

    def for_column(self, header: str) -> ColumnSettings:
        return next((c for c in self.columns if c.header == header), ColumnSettings(header))

    def with_column(self, column: ColumnSettings) -> ImportSettings:
        return replace(self, columns=(*(c for c in self.columns if c.header != column.header), column))
