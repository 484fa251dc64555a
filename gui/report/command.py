"""`rockcast report`: a saved project's PDF, workbook or figures, without a display."""

import argparse
import datetime
import sys
from dataclasses import replace
from pathlib import Path

from engine.errors import UserError
from engine.project.file import load
from engine.project.report_settings import Paper, ReportSettings, Section

_TEXTS = ("title", "project", "client", "author", "checker", "revision", "notes")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="PROJECT", help="a .rockcast file")
    parser.add_argument("--out", type=Path, metavar="FILE", help="a .pdf or .xlsx file to write")
    parser.add_argument("--figures", type=Path, metavar="FOLDER", help="write each figure to this folder")
    parser.add_argument(
        "--figure-format", choices=("png", "pdf"), default="png", help="default: png, 300 dpi"
    )
    parser.add_argument("--study", metavar="NAME", help="default: the study that was last on show")
    look = parser.add_argument_group("in place of what the project holds")
    length = look.add_mutually_exclusive_group()
    length.add_argument("--summary", action="store_true", help="the two-page summary")
    length.add_argument("--full", action="store_true", help="every section")
    names = [section.value for section in Section]
    length.add_argument("--sections", nargs="+", choices=names, metavar="NAME", help=", ".join(names))
    look.add_argument("--paper", type=str.lower, choices=[paper.value for paper in Paper])
    for name in _TEXTS:
        look.add_argument(f"--{name}", metavar="TEXT")
    look.add_argument("--date", type=_date, metavar="YYYY-MM-DD")
    look.add_argument("--logo", type=Path, metavar="FILE", help="a PNG, JPEG or SVG picture")


def run(args: argparse.Namespace) -> None:
    if not (args.out or args.figures):
        raise UserError("Say what to write: --out FILE.pdf, --out FILE.xlsx or --figures FOLDER.")
    if args.out and args.out.resolve() == args.file.resolve():
        raise UserError("--out would overwrite the project; choose another name.")
    project = load(args.file)
    current = project.studies.index(project.study_named(args.study))
    project = replace(project, current=current, report=_settings(project.report, args))
    from gui.report import export  # with Qt, once the arguments are known to be good

    if args.figures:
        project = export.explained(project)  # once for both outputs
    if args.out:
        export.write_report(project, args.out)
        print(f"Wrote {args.out}", file=sys.stderr)
    if args.figures:
        args.figures.mkdir(exist_ok=True)
        paths = export.write_figures(project, args.figures, f".{args.figure_format}")
        print(f"Wrote {len(paths)} figures to {args.figures}", file=sys.stderr)


def _settings(kept: ReportSettings, args: argparse.Namespace) -> ReportSettings:
    changes = {name: value for name in (*_TEXTS, "date") if (value := getattr(args, name)) is not None}
    if args.paper:
        changes["paper"] = Paper(args.paper)
    if args.summary:
        changes["summary_only"] = True
    if args.full or args.sections:
        changes |= {"summary_only": False, "sections": tuple(map(Section, args.sections or Section))}
    if args.logo:
        from gui.application import application
        from gui.report.logo import read_logo

        application(headless=True)  # an SVG's text needs fonts
        changes["logo"] = read_logo(args.logo)
    return replace(kept, **changes)


def _date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f'"{text}" is not a date such as 2030-01-31') from None
