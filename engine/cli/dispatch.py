"""Finds the command, runs it, and turns a user's mistake into one line and exit code 2."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from engine import VERSION
from engine.errors import UserError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")


def dispatch(arguments: Sequence[str], commands: Mapping[str, tuple[str, str]], window: str) -> int:
    """`commands` gives each command's module and summary; the `window` module opens on a file or nothing."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if arguments and arguments[0] in commands:
            name, summary = commands[arguments[0]]
            module = importlib.import_module(name)
            parser = _Parser(f"rockcast {arguments[0]}", description=f"{summary[0].upper()}{summary[1:]}.")
            module.configure(parser)
            return module.run(parser.parse_args(arguments[1:])) or 0
        file = _window_parser(commands).parse_args(arguments).file
        if file and not file.exists():
            raise UserError(f'There is no command or file "{file}"; see rockcast --help.')
        return importlib.import_module(window).launch(file)
    except UserError as error:
        return _refuse(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # the reader has seen enough, as with `| head`
        return 0
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
    except KeyboardInterrupt:
        return 130


def _window_parser(commands: Mapping[str, tuple[str, str]]) -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<11}{summary}" for name, (_, summary) in commands.items())
    parser = _Parser(
        "rockcast",
        usage="rockcast [FILE]\n       rockcast COMMAND ... (each has --help)",
        description=f"With no command, opens the window.\n\ncommands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a project, workbook or CSV file")
    parser.add_argument("--version", action="version", version=f"Rockcast {VERSION}")
    return parser


def _refuse(message: str) -> int:
    print(f"rockcast: {' '.join(message.split())}", file=sys.stderr)
    return 2
