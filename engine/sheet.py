"""A table of results, as the window, the PDF, a workbook and the terminal all show it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine import wording


@dataclass(frozen=True, eq=False)
class Field:
    """One column. Numbers stay numbers, so that they sort, and reach a workbook as numbers."""

    name: str
    values: Sequence[Any] | np.ndarray  # str, int, float, date or None
    format: Callable[[Any], str] | None = None  # of a number; by default, three significant figures
    help: str = ""

    def text(self, row: int) -> str:
        value = self.values[row]
        if value is None or isinstance(value, str):
            return value or ""
        if self.format:
            return self.format(value)
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        return wording.number(value) if isinstance(value, float) else str(value)

    def plain(self, row: int) -> Any:
        """The value as a spreadsheet takes it: a Python scalar, or None where it is undefined."""
        value = self.values[row]
        value = value.item() if isinstance(value, np.generic) else value
        return None if isinstance(value, float) and not math.isfinite(value) else value

    @property
    def numeric(self) -> bool:
        first = next((value for value in self.values if value is not None), "")
        return isinstance(first, int | float | np.number) and not isinstance(first, bool)


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    fields: tuple[Field, ...]
    caption: str = ""  # one or two plain sentences, shown below it
    emphasised: tuple[int, ...] = ()  # rows in bold
    models: tuple[str, ...] = ()  # each row's model key, for its colour on screen

    @classmethod
    def of_rows(
        cls, title: str, names: Sequence[str], rows: Sequence[Sequence[Any]], caption: str = ""
    ) -> Sheet:
        return cls(title, tuple(Field(n, [row[i] for row in rows]) for i, n in enumerate(names)), caption)

    def __len__(self) -> int:
        return len(self.fields[0].values) if self.fields else 0

    def as_text(self) -> str:
        """Aligned columns for a terminal."""
        columns = []
        for field in self.fields:
            cells = [field.name, *map(field.text, range(len(self)))]
            width = max(map(len, cells))
            columns.append([cell.rjust(width) if field.numeric else cell.ljust(width) for cell in cells])
        return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
