"""What is asked of every installed copy."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

import numpy as np

from engine.examples import example
from installer.programs import DIST, HERE, call, require, say

NEEDS = {"Xvfb": "xvfb", "xdotool": "xdotool", "import": "imagemagick"}
RESULTS = DIST / "trial"
_PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Copy:
    """An installed Rockcast, and the commands that start it."""

    system: str
    terminal: Sequence[object]
    window: Sequence[object]
    python: Sequence[object]
    environment: dict[str, str]
    spell: Callable[[Path], str] = str  # a path of the build machine, as the copy sees it

    @property
    def results(self) -> Path:
        return RESULTS / self.system

    def words(self, *command: object) -> list[str]:
        return [self.spell(word) if isinstance(word, Path) else str(word) for word in command]

    def run(self, *command: object, show: bool = False) -> float:
        """With no display. Returns the seconds that it took."""
        environment = {name: value for name, value in self.environment.items() if name != "DISPLAY"}
        started = time.monotonic()
        # Always through a pipe: under Wine 8, Python cannot start with a file as its output.
        done = subprocess.run(
            self.words(*command),
            env=environment,
            timeout=_PATIENCE_SECONDS,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode or show:
            print(done.stdout, end="", flush=True)
        require(done.returncode == 0, f"{' '.join(done.args)} ended with code {done.returncode}.")
        return time.monotonic() - started


def hostile_settings(folder: Path, spell: Callable[[Path], str] = str) -> dict[str, str]:
    """What another Python on the user's machine may have left in the environment."""
    folder.mkdir(parents=True)
    (folder / "numpy.py").write_text("raise SystemExit('The bundle read PYTHONPATH.')")
    return dict.fromkeys(("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"), spell(folder))


@contextmanager
def display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x860x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=PIPE, stderr=DEVNULL, text=True) as server:
        assert server.stdout is not None
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def use(copy: Copy, screen: str) -> None:
    shutil.rmtree(copy.results, ignore_errors=True)
    copy.results.mkdir(parents=True)
    first, second = (_open_window(copy, screen, "^Rockcast$") for _ in range(2))
    say(f"{copy.system}: the window shows in {first:.2f} s at first, then in {second:.2f} s")
    table = example("brittleness")
    train = (*copy.terminal, "train", table.path, "--target", table.target, "--explain")
    first, second = (copy.run(*train) for _ in range(2))
    say(f"{copy.system}: training auto on an example takes {first:.1f} s at first, then {second:.1f} s")
    seconds = copy.run(*copy.terminal, "self-test", "--keep", copy.results, show=True)
    say(f"{copy.system}: the self-test passed in {seconds:.0f} s")
    _open_window(copy, screen, "^self-test", copy.results / "self-test.rockcast")


def exchange(*copies: Copy) -> None:
    """Each copy predicts from its own project and from the other's."""
    for saver, reader in product(copies, copies):
        project, out = saver.results / "self-test.rockcast", saver.results / f"read-on-{reader.system}.npy"
        reader.run(*reader.python, "-I", "-B", HERE / "predictions.py", project, out)
    for saver in copies:
        one, other = (np.load(path) for path in saver.results.glob("read-on-*.npy"))
        gap = np.max(np.abs(one - other) / np.abs(one))
        say(f"Saved on {saver.system}: {len(one)} models predict the same on both, to {gap:.1e} of the value")
        require(gap < 1e-6, "The predictions differ.")


def _open_window(copy: Copy, screen: str, title: str, project: Path | None = None) -> float:
    """Returns the seconds until the real window is on the screen; with a project, photographs it."""
    viewer = os.environ | {"DISPLAY": screen}
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    command = copy.words(*copy.window, *([project] if project else []))
    started = time.monotonic()
    with subprocess.Popen(
        command, env=copy.environment, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL
    ) as program:
        try:
            while subprocess.run(search, env=viewer, capture_output=True).returncode:
                require(program.poll() is None and time.monotonic() < started + 120, "No window opened.")
                time.sleep(0.03)
            seconds = time.monotonic() - started
            if project:
                time.sleep(10)
                call("import", "-window", "root", copy.results / "window.png", env=viewer)
        finally:
            program.terminate()
    while not subprocess.run(search, env=viewer, capture_output=True).returncode:
        time.sleep(0.1)
    return seconds
