"""`rockcast predict`: the rows of a file, predicted by a saved project."""

import argparse
import sys
from pathlib import Path

from engine.cli.reading import add_reading_options, read_table
from engine.cli.terminal import progress_lines
from engine.errors import UserError
from engine.prediction import sheets
from engine.prediction.batch import predict_table
from engine.prediction.estimates import LEVEL
from engine.progress import silent
from engine.project.file import load


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .rockcast file")
    parser.add_argument("file", type=Path, metavar="FILE", help="the rows to predict")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a .csv or .xlsx file to write"
    )
    parser.add_argument("--model", metavar="KEY", help="default: the recommended model")
    parser.add_argument("--level", type=float, default=LEVEL, help=f"of the interval; default: {LEVEL}")
    parser.add_argument("--study", metavar="NAME", help="default: the study that was last on show")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    sheets.check_export_name(args.out)
    if args.out.exists() and any(
        path.exists() and args.out.samefile(path) for path in (args.file, args.project)
    ):
        raise UserError("--out would overwrite the file that is being read; choose another name.")
    result = load(args.project).study_named(args.study).result
    key = result.model(args.model).key
    table = read_table(args.file, args, every_row=True)
    # A short file is done at once, and a mistake in it should be the only line on stderr.
    progress = progress_lines() if len(table) > 20_000 else silent
    batch = predict_table(result, table, key, args.level, progress)
    sheets.export(batch, args.out)
    for line in (*(note.message for note in table.notes if note.warning), *batch.remarks):
        print(line, file=sys.stderr)
    print(batch.summary)
    print(f"Wrote {args.out}", file=sys.stderr)
