"""Unpacks the archive, and runs it read-only, with no network and nothing on the path."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from installer.linux.build import ARCHIVE
from installer.programs import call, require, say
from installer.trial import Copy, hostile_settings

NEEDS = {"unshare": "util-linux", "mount": "mount"}
_SEAL = 'command -p mount --bind -o ro "$0" "$0" && test ! -w "$0" && exec "$@"'


@contextmanager
def installed(work: Path, display: str) -> Iterator[Copy]:
    folder, home = work / "Géologie du tunnel", work / "home"
    folder.mkdir(parents=True)
    home.mkdir()
    call("tar", "-xf", ARCHIVE, "-C", folder)
    environment = {"HOME": str(home), "PATH": str(home), "LANG": "C.UTF-8", "DISPLAY": display}
    environment |= hostile_settings(work / "other-python")

    def located(bundle: Path) -> Copy:
        sealed = (
            shutil.which("unshare"),
            "--map-root-user",
            "--net",
            "--mount",
            "/bin/sh",
            "-c",
            _SEAL,
            bundle,
        )
        rockcast = (*sealed, bundle / "bin/rockcast")
        return Copy("linux", rockcast, rockcast, (*sealed, bundle / "runtime/bin/python3.11"), environment)

    copy = located(folder / "rockcast")
    yield copy

    def kernels() -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in home.rglob("*.nb?")}

    compiled, moved = kernels(), (folder / "rockcast").rename(folder / "moved")
    copy = located(moved)
    project, table = copy.results / "self-test.rockcast", home / "predicted.csv"
    example = next(moved.rglob("simulated-brittleness.csv"))
    copy.run(*copy.terminal, "predict", project, example, "--model", "gbm", "--out", table)
    require(compiled and kernels() == compiled, "The kernels were compiled again after the folder moved.")
    entry = home / ".local/share/applications/rockcast.desktop"
    copy.run(moved / "add-to-menu")
    require(f'"{moved}/bin/rockcast"' in entry.read_text(encoding="utf-8"), "The desktop entry is wrong.")
    copy.run(moved / "add-to-menu", "--remove")
    require(not entry.exists(), "The desktop entry was not removed.")
    say("linux: moved without recompiling; added to the menu and removed")
