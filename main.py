"""Starts Rockcast: the window, or a command. Worker processes import this file too, so it stays light."""

import sys

# Each command's module has `configure(parser)` and `run(args)`, and is imported only when it is called.
COMMANDS = {
    "inspect": ("engine.cli.inspect", "show how a file is read"),
    "train": ("gui.report.train_command", "train and rank models"),
    "predict": ("engine.cli.predict", "predict the rows of a file with a saved project"),
    "forecast": ("engine.cli.forecast", "forecast a tunnel drive with a saved project"),
    "report": ("gui.report.command", "write a saved project's PDF or workbook"),
    "models": ("engine.cli.models", "list the models and their settings"),
    "self-test": ("gui.self_test", "check that this installation works"),
}


def main() -> int:
    from engine.cli.dispatch import dispatch
    from engine.workers import use_one_thread

    use_one_thread()
    return dispatch(sys.argv[1:], COMMANDS, window="gui.application")


if __name__ == "__main__":
    sys.exit(main())
