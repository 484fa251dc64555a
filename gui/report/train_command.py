"""`rockcast train`, joined to the report writer. Qt is imported only if a PDF is asked for."""

import argparse
import importlib

from engine.cli import train

configure = train.configure


def run(args: argparse.Namespace) -> None:
    train.run(args, lambda *what: importlib.import_module("gui.report.export").write_report(*what))
