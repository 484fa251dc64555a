"""A Wine prefix that can run the bundle. What Wine 8 lacks is mended here, and never shipped."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from subprocess import DEVNULL

from installer import conda
from installer.programs import call, output
from installer.windows.build import GCC

# The last library is turned off because SciPy reaches an unwritten function through it.
_OVERRIDES = "mscoree,mshtml,winemenubuilder.exe=;ucrtbase,mscms=n,b;wbemprox="
_STAND_INS = {
    # For Rust's random numbers, in calamine and Typst.
    "bcryptprimitives": "char SystemFunction036(void *, unsigned);"
    "int ProcessPrng(void *to, unsigned long long size) { return SystemFunction036(to, size); }",
    # Qt asks for the screen's colour profile.
    "mscms": "".join(
        f"void *{name}(void) {{ return 0; }}"
        for name in (
            "WcsCreateIccProfile",
            "GetColorProfileFromHandle",
            "CloseColorProfile",
            "OpenColorProfileW",
        )
    ),
}


def spell(path: Path) -> str:
    return str(PureWindowsPath("Z:/", path))


@contextmanager
def prefix(folder: Path, display: str) -> Iterator[dict[str, str]]:
    """Yields the environment that uses it."""
    folder.mkdir(parents=True)
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", "DISPLAY": display}
    environment |= {"WINEPREFIX": str(folder), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": _OVERRIDES}
    environment["USER"] = "José Müller"  # so that the temporary and cache folders have accents too
    quietly = {"env": environment, "stdin": DEVNULL, "stdout": DEVNULL, "stderr": DEVNULL}
    call("wineserver", "--persistent", **quietly)  # so that no timing includes Wine's own start
    try:
        call("wine", "wineboot", "--init", **quietly)
        call("wine", "winecfg", "-v", "win10", **quietly)
        _mend(folder / "drive_c/windows/system32", folder / "mends")
        yield environment
    finally:
        call("wineserver", "--kill", **quietly)


def _mend(system: Path, work: Path) -> None:
    conda.fetch("win-64", ("ucrt==10.0.26100.0", "icu==78.3"), work)
    for name in ("ucrtbase.dll", "icuuc78.dll", "icudt78.dll"):
        (work / "Library/bin" / name).replace(system / name)
    for name, source in _STAND_INS.items():
        call(GCC, "-shared", "-xc", "-", "-o", work / f"{name}.dll", "-ladvapi32", input=source.encode())
        shutil.move(work / f"{name}.dll", system / f"{name}.dll")
    # Windows has ICU, whose functions carry no version in their names.
    exported = output("objdump", "-p", system / "icuuc78.dll", errors="replace")
    names = set(re.findall(r"\b(ucnv_\w+)_78\b", exported, re.IGNORECASE))
    (work / "icuuc.def").write_text("EXPORTS\n" + "".join(f"{n}=icuuc78.{n}_78\n" for n in names))
    call(GCC, "-shared", work / "icuuc.def", "-o", system / "icuuc.dll")
