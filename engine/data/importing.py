"""From a file to a table with units and roles."""

from __future__ import annotations

import csv
from pathlib import Path

import numpy as np

from engine.data import roles, vocabulary
from engine.data.reading.names import split_unit
from engine.data.table import Column, Kind, Source, Table
from engine.progress import Progress, silent


def import_table(path: Path, sheet: str | None = None, progress: Progress = silent) -> Table:
    from python_calamine import CalamineWorkbook

    from engine.data import screening

    path = Path(path)
    if path.suffix == ".csv":
        rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    else:
        book = CalamineWorkbook.from_path(path)
        rows = book.get_sheet_by_name(sheet or book.sheet_names[0], load_merged_cells=False).to_python()
    columns = []
    for header, *cells in zip(*rows, strict=True):
        name, unit = split_unit(header)
        known = {"unit": unit, "header": header, "quantity": vocabulary.recognise(name, unit)}
        try:
            columns.append(Column(name, np.array([np.nan if c == "" else float(c) for c in cells]), **known))
        except ValueError:
            levels, codes = np.unique([str(c) for c in cells], return_inverse=True)
            columns.append(
                Column(name, codes.astype(float), Kind.CATEGORY, levels=tuple(levels.tolist()), **known)
            )
    table = screening.screen(Table.of(*roles.with_roles(columns), source=Source(path.name)))
    target = roles.likely_target(table.columns)
    return screening.with_target(table, target.name) if target else table
