"""`rockcast models`: the catalog."""

import argparse

from engine.cli.terminal import print_json
from engine.models import catalog
from engine.sheet import Sheet


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("keys", nargs="*", metavar="KEY", help="show these models' settings")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    entries = [catalog.entry(key) for key in catalog.expand(args.keys or catalog.ENTRIES)]
    if args.json:
        print_json(
            [
                {
                    "key": entry.key,
                    "name": entry.name,
                    "description": entry.description,
                    "settings": entry.resolved({}),
                }
                for entry in entries
            ]
        )
    elif args.keys:
        for entry in entries:
            rows = [
                (s.name, s.unset if s.default is None else str(s.default), s.help) for s in entry.settings
            ]
            print(f"{entry.key}: {entry.description}")
            print(
                Sheet.of_rows("", ("Setting", "Default", ""), rows).as_text() if rows else "No settings.",
                end="\n\n",
            )
    else:
        rows = [(entry.key, entry.name, entry.description) for entry in entries]
        rows += [("trees", "", "The seven tree ensembles."), ("all", "", "Every model but auto and formula.")]
        print(Sheet.of_rows("", ("Key", "Model", ""), rows).as_text())
