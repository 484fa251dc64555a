"""Assembles and packs the Windows bundle, on Linux."""

import shutil
from pathlib import Path, PureWindowsPath

from engine import VERSION
from installer import conda, libraries, licences
from installer.programs import DIST, call, require, say
from installer.windows.icon import write_icon

GCC = "x86_64-w64-mingw32-gcc"
NEEDS = {GCC: "gcc-mingw-w64-x86-64-win32", "makensis": "nsis"}
SETUP = DIST / f"rockcast-{VERSION}-windows-x64-setup.exe"
PORTABLE = DIST / f"rockcast-{VERSION}-windows-x64-portable.zip"
_HERE = Path(__file__).parent
_MOST_SETUP_BYTES = 220e6
_PINS = (
    *(conda.PYTHON, "bzip2==1.0.8", "libexpat==2.8.1", "libffi==3.7.0", "liblzma==5.8.3", "libzlib==1.3.2"),
    *("openssl==3.6.4", "vc14_runtime==14.51.36247", "vcomp14==14.51.36247", "libsqlite==3.53.4"),
)
_RUNTIME = ("python*.exe", "python*.dll", "zlib.dll", "vcruntime140*.dll", "msvcp140*.dll", "vcomp140.dll")
_UNUSED_EXTENSIONS = ("_tkinter*", "_msi*", "*_test*", "xx*", "*.ico", "*.pdb")


def assemble(wheel: Path, work: Path) -> Path:
    bundle, fetched = work / "Rockcast", work / "conda"
    runtime = bundle / "runtime"
    site = runtime / "Lib/site-packages"
    packages = conda.fetch("win-64", _PINS, fetched)
    for name in ("Lib", "DLLs"):
        shutil.copytree(fetched / name, runtime / name)
    for path in (path for pattern in _RUNTIME for path in fetched.glob(pattern)):
        shutil.copy(path, runtime)
    libraries.remove(runtime / "DLLs", _UNUSED_EXTENSIONS)
    beside = [path for path in fetched.glob("Library/bin/*.dll") if not (runtime / path.name).exists()]
    for path in libraries.linked(runtime.glob("DLLs/*"), beside).intersection(beside):
        shutil.copy(path, runtime / "DLLs")
    # With this file, Python takes no path from the registry or the environment.
    (runtime / "python311._pth").write_text("DLLs\nLib\nLib\\site-packages\nimport site\n")
    libraries.install(wheel, site, "x86_64-pc-windows-msvc")
    shutil.copy(_HERE / "rockcast_path.py", site)
    _build_launchers(bundle, work)
    licences.gather(bundle, site, packages)
    libraries.compile_bytecode(runtime / "Lib")
    say("Assembled the Windows bundle")
    return bundle


def pack_setup(bundle: Path) -> Path:
    paths = sorted(bundle.rglob("*"), reverse=True)  # a folder comes after what it holds
    with (bundle.parent / "removals.nsh").open("w", encoding="utf-8-sig") as script:
        for path in paths:
            name = str(PureWindowsPath(path.relative_to(bundle))).replace("$", "$$")
            script.write(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    size = sum(path.stat().st_size for path in paths) // 1024
    values = {"VERSION": VERSION, "BUNDLE": bundle, "WORK": bundle.parent, "KILOBYTES": size, "OUT": SETUP}
    call(
        "makensis",
        "-V2",
        "-WX",
        *(f"-D{name}={value}" for name, value in values.items()),
        _HERE / "setup.nsi",
    )
    require(SETUP.stat().st_size <= _MOST_SETUP_BYTES, f"{SETUP.name} is over {_MOST_SETUP_BYTES / 1e6} MB.")
    return SETUP


def pack_portable(bundle: Path) -> Path:
    return Path(shutil.make_archive(str(PORTABLE.with_suffix("")), "zip", bundle.parent, bundle.name))


PACKERS = (pack_setup, pack_portable)


def _build_launchers(bundle: Path, work: Path) -> None:
    write_icon(work / "rockcast.ico")
    numbers = f"-DNUMBERS={VERSION.replace('.', ',')},0"
    resources = work / "launcher.o"
    call("x86_64-w64-mingw32-windres", numbers, "-I", work, "-I", _HERE, _HERE / "launcher.rc", resources)
    (bundle / "bin").mkdir()
    for name, kind in (("Rockcast.exe", "-mwindows"), ("bin/rockcast.exe", "-mconsole")):
        # The stack that python.exe has; deep imports and LLVM need it.
        options = (
            "-Os",
            "-s",
            "-Wall",
            "-municode",
            kind,
            "-Wl,--stack,4000000",
            f"-DDEPTH={len(Path(name).parts)}",
        )
        call(GCC, *options, _HERE / "launcher.c", resources, "-o", bundle / name)
