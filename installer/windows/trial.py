"""Installs under Wine; afterwards upgrades and uninstalls, and unpacks the portable zip."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from installer.programs import call, require, say
from installer.trial import Copy, hostile_settings
from installer.windows import wine
from installer.windows.build import PORTABLE, SETUP

NEEDS = {"wine": "wine wine64"}
_FOLDER = "Géologie du tunnel/Rockcast à Zürich"
_PLACE = "C:\\" + _FOLDER.replace("/", "\\")
_KEYS = (
    "Environment",
    r"Software\Classes\Rockcast.Project",
    r"Software\Microsoft\Windows\CurrentVersion\Uninstall",
)


@contextmanager
def installed(work: Path, display: str) -> Iterator[Copy]:
    with wine.prefix(work / "wine", display) as environment:
        drive = work / "wine/drive_c"
        folder = drive / _FOLDER
        environment |= hostile_settings(work / "other-python", wine.spell)
        programs = [
            ("wine", f"{_PLACE}\\{name}")
            for name in (r"bin\rockcast.exe", "Rockcast.exe", r"runtime\python.exe")
        ]
        copy = Copy("windows", programs[0], programs[1], programs[2], environment, wine.spell)

        def registered() -> list[bool]:
            answers = (
                subprocess.run(
                    ["wine", "reg", "query", f"HKCU\\{key}", "/s"], env=environment, capture_output=True
                )
                for key in _KEYS
            )
            return [*(b"du tunnel" in answer.stdout for answer in answers), any(drive.rglob("Rockcast.lnk"))]

        def wait_for(*command: object) -> None:
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            call("wine", *copy.words(*command), env=environment, timeout=900, **streams)

        def contents() -> set[Path]:
            return {path for path in folder.rglob("*") if path.is_file()}

        # NSIS takes the rest of the line as the folder, without the quotes that Wine would add to one word.
        wait_for(SETUP, "/S", *f"/D={_PLACE}".split())
        require(all(registered()), "The PATH, the file type, the uninstall entry or the shortcut is missing.")
        shipped = contents()
        say(
            f"windows: installed {len(shipped):,} files, {sum(p.stat().st_size for p in shipped) / 1e6:.0f} MB"
        )
        yield copy

        # As from the Start menu: no console and no streams.
        wait_for("start", "/wait", copy.window[1], "self-test", "--keep", work / "unseen")
        require((work / "unseen/self-test.pdf").exists(), "The self-test failed without a console.")
        require(contents() == shipped, "Running Rockcast changed its own folder.")
        say("windows: the self-test passed without a console")

        projects = {folder / name / "Mine.rockcast" for name in ("", "runtime/Lib")}
        for path in projects:
            shutil.copy(copy.results / "self-test.rockcast", path)
        (folder / "runtime/Lib/site-packages/main.py").write_text("damaged")
        wait_for(SETUP, "/S")
        require(contents() == shipped | projects and all(registered()), "The upgrade lost or left files.")
        copy.run(*copy.terminal, "--version")
        wait_for(f"{_PLACE}\\Uninstall Rockcast.exe", "/S")
        deadline = time.monotonic() + 300  # it copies itself away, and returns before the copy has finished
        while any(registered()) and time.monotonic() < deadline:
            time.sleep(1)
        require(contents() == projects and not any(registered()), "Uninstalling lost or left something.")
        say("windows: upgraded in place and uninstalled; projects in the program's folder were kept")

        shutil.unpack_archive(PORTABLE, work / "stick")
        stick = work / "stick/Rockcast"
        copy.run("wine", stick / "bin/rockcast.exe", "report", min(projects), "--out", work / "a.pdf")
        say("windows: the portable zip wrote a report")
