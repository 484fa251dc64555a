"""The options that say how a file is read, for every command that takes one."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.data.importing import import_table
from engine.data.table import Table


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--sheet")


def read_table(path: Path, args: Namespace) -> Table:
    return import_table(path, args.sheet)
