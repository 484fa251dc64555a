"""The options that say how a file is read, for every command that takes one."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.import_settings import Censored, ImportSettings

if TYPE_CHECKING:
    from engine.data.table import Table

_SIGNS = {"point": ".", "comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (each is guessed unless given)").add_argument
    add("--sheet", default="", metavar="NAME", help="the sheet of a workbook, or the group of an AGS4 file")
    add(
        "--join-groups",
        nargs="+",
        default=[],
        metavar="GROUP",
        help="AGS4 groups to join by location and depth",
    )
    add("--range", default="", metavar="CELLS", help="the table with its header, such as B3:H120 or B3:H")
    add("--header-rows", type=int, metavar="N", help="how many rows the header has; 0 for none")
    add("--encoding", default="", metavar="NAME", help="of a text file, such as utf-8, cp1252 or gb18030")
    add(
        "--separator",
        default="",
        metavar="SIGN",
        help="of a text file: comma, semicolon, tab, space or a sign",
    )
    add(
        "--decimal-mark",
        choices=("point", "comma", ".", ","),
        metavar="point|comma",
        help="for numbers such as 1,234",
    )
    add("--date-order", choices=("dmy", "mdy"), help="for dates such as 01/02/2024")
    add(
        "--censored",
        choices=[c.value for c in Censored],
        default="limit",
        help="what stands in for <0.1 (default: limit)",
    )
    add("--skip-hidden-rows", action="store_true", help="leave out the rows that the workbook hides")
    add(
        "--keep-rows",
        nargs="+",
        type=int,
        default=[],
        metavar="ROW",
        help="sheet rows that are data after all",
    )
    add("--drop-rows", nargs="+", type=int, default=[], metavar="ROW", help="sheet rows to leave out")


def read_table(
    path: Path | str,
    args: Namespace,
    guess_target: bool = False,
    every_row: bool = False,
    keep_ranges: bool = False,
) -> Table:
    """The table, screened. It has no target unless one is to be guessed: commands are told theirs."""
    from engine.data.importing import import_table

    settings = ImportSettings(
        sheet=args.sheet,
        joined_groups=tuple(args.join_groups),
        encoding=args.encoding,
        separator=_SIGNS.get(args.separator, args.separator),
        cell_range=args.range,
        header_rows=args.header_rows,
        decimal_mark=_SIGNS.get(args.decimal_mark, args.decimal_mark or ""),
        date_order=args.date_order or "",
        censored=Censored(args.censored),
        skip_hidden_rows=args.skip_hidden_rows,
        every_row=every_row,
        keep_ranges=keep_ranges,
        kept_rows=tuple(args.keep_rows),
        dropped_rows=tuple(args.drop_rows),
    )
    return import_table(path, settings=settings, guess_target=guess_target)
