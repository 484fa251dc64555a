"""Show how a file is read: its columns, their units and roles, and what was converted or left out."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from engine import wording
from engine.cli.reading import add_reading_options, read_table
from engine.cli.terminal import print_json
from engine.data.screening import is_material
from engine.data.table import Column, Kind, Table
from engine.sheet import Sheet


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a workbook, a CSV or text file, or AGS4")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_options(parser)


def run(args: Namespace) -> None:
    table = read_table(args.file, args, guess_target=True)
    table = replace(table, columns=tuple(c for c in table.columns if not is_material(c)))  # not the file's
    if args.json:
        print_json(_as_json(table))
    else:
        print("\n".join(_as_lines(table)))


def _as_json(table: Table) -> dict[str, object]:
    return {
        "file": table.source.file,
        "sheet": table.source.sheet,
        "rows": len(table),
        "columns": [_column_json(column) for column in table.columns],
        "notes": table.notes,
    }


def _column_json(column: Column) -> dict[str, object]:
    facts: dict[str, object] = {
        name: getattr(column, name)
        for name in ("name", "unit", "kind", "role", "quantity", "reason", "missing")
    }
    known = column.known
    if column.kind is Kind.NUMBER and len(known):
        facts |= {"mean": known.mean(), "min": known.min(), "max": known.max()}
    elif column.kind is Kind.DATE and len(known):
        facts |= {"min": column.text(known.min()), "max": column.text(known.max())}
    elif column.kind is Kind.CATEGORY:
        facts |= {"levels": column.levels, "ordered": column.ordered}
    return facts


def _as_lines(table: Table) -> list[str]:
    rows = [(c.name, c.unit, c.kind, c.role, f"{c.missing:,}", c.outline) for c in table.columns]
    lines = [
        f"{table.source.label}: {wording.count(len(table), 'row')}, {wording.count(len(table.columns), 'column')}",
        "",
        Sheet.of_rows("", ("Column", "Unit", "Kind", "Role", "Missing", "Values"), rows).as_text(),
    ]
    notes = [f"{'Warning' if note.warning else 'Note'}: {note.message}" for note in table.notes]
    told = {note.column for note in table.notes}
    notes += [
        f'Note: "{c.name}" is not an input. {c.reason}'
        for c in table.columns
        if c.reason and c.name not in told
    ]
    return [*lines, "", *notes] if notes else lines
