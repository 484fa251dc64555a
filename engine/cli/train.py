"""`rockcast train`: from a file to ranked models."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.cli import recipe_options
from engine.cli.reading import add_reading_options, read_table
from engine.cli.terminal import print_json, progress_lines
from engine.errors import UserError
from engine.workers import Pool

if TYPE_CHECKING:
    from engine.project.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a workbook, CSV or AGS4 file")
    recipe_options.configure(parser)
    add_reading_options(parser)
    output = parser.add_argument_group("output")
    output.add_argument("--explain", action="store_true", help="add importance and partial dependence")
    output.add_argument("--out", type=Path, metavar="PROJECT", help="save the project (.rockcast)")
    output.add_argument("--pdf", type=Path, metavar="FILE", help="write the report")
    output.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace, write_report: Callable[["Project", Path], object]) -> None:
    """The report needs Qt, which the engine may not import, so its writer is passed in."""
    _check_outputs(args)
    with Pool() as pool:
        pool.warm("engine.validation.fits", "sklearn.ensemble")  # while this process reads the file
        from dataclasses import replace

        from engine import study
        from engine.cli import train_output
        from engine.explain.overview import overview
        from engine.project.project import Project

        table, recipe = recipe_options.recipe_from(args, read_table(args.file, args))
        result = study.run(
            table, recipe, progress_lines(), pool, explain=bool(args.explain or args.out or args.pdf)
        )
        if result.recommended is None:
            raise UserError(f"No model could be fitted. {result.models[0].name}: {result.models[0].error}")
        project = Project(table).with_new_study(result)
        finished = project.studies[0]
        if args.explain or args.pdf:
            finished = replace(finished, explanations=overview(result, pool, progress_lines()))
    project = project.with_study(finished)
    # Files first: a reader that stops early, as `head` does, must not cost them.
    try:
        if args.out:
            from engine.project.file import save

            save(project, args.out)
            print(f"Saved {args.out}", file=sys.stderr)
        if args.pdf:
            write_report(project, args.pdf)
            print(f"Wrote {args.pdf}", file=sys.stderr)
    finally:
        if args.json:
            print_json(train_output.as_json(table, finished, args.explain))
        else:
            print(train_output.as_text(table, finished, args.explain))


def _check_outputs(args: argparse.Namespace) -> None:
    """Before training, so that a slip in a path costs no time and overwrites no data."""
    outputs = [path for path in (args.out, args.pdf) if path]
    for path in outputs:
        if path.is_dir() or not path.parent.is_dir():
            raise UserError(
                f"{path} cannot be written: {'it is a folder' if path.is_dir() else 'no such folder'}."
            )
    written = {path.resolve() for path in outputs}
    if len(written) < len(outputs) or any(
        p and p.resolve() in written for p in (args.file, args.validate_on)
    ):
        raise UserError("The data files, --out and --pdf must be different files.")
    if args.pdf and args.pdf.suffix.lower() != ".pdf":
        raise UserError(f'--pdf needs a name that ends in .pdf, not "{args.pdf.name}".')
