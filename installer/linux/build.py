"""Assembles and packs the Linux bundle."""

import shutil
from pathlib import Path

from engine import VERSION
from installer import conda, libraries, licences
from installer.programs import DIST, call, say

NEEDS = {"strip": "binutils", "xz": "xz-utils"}
ARCHIVE = DIST / f"rockcast-{VERSION}-linux-x64.tar.xz"
_HERE = Path(__file__).parent
_PINS = (
    *(conda.PYTHON, "bzip2==1.0.8", "libexpat==2.8.5", "libffi==3.7.0", "liblzma==5.8.3", "libzlib==1.3.2"),
    *("openssl==3.6.5", "libuuid==2.42.4", "libgomp==16.2.0", "libsqlite==3.54.1"),
    # Qt needs these on X11, and most desktops lack one or another.
    *("xcb-util==0.4.1", "xcb-util-cursor==0.1.6", "xcb-util-image==0.4.0", "xcb-util-keysyms==0.4.1"),
    *("xcb-util-renderutil==0.3.10", "xcb-util-wm==0.4.2"),
)
_UNUSED_EXTENSIONS = ("_tkinter*", "_curses*", "readline*", "nis*", "_crypt*", "_test*", "xx*")


def assemble(wheel: Path, work: Path) -> Path:
    bundle, fetched = work / "rockcast", work / "conda"
    library = bundle / "runtime/lib/python3.11"
    site = library / "site-packages"
    packages = conda.fetch("linux-64", _PINS, fetched)
    shutil.copytree(fetched / "lib/python3.11", library)
    libraries.remove(library / "lib-dynload", _UNUSED_EXTENSIONS)
    python = bundle / "runtime/bin/python3.11"
    python.parent.mkdir()
    shutil.copy(fetched / "bin/python3.11", python)
    libraries.install(wheel, site, "x86_64-manylinux_2_34")

    # Python looks in runtime/lib for itself and for LightGBM; Qt looks only in its own folder.
    shutil.copy(fetched / "lib/libgomp.so.1.0.0", library.parent / "libgomp.so.1")
    qt = site / "PySide6/Qt/lib"
    for users, folder in ((library.glob("lib-dynload/*"), library.parent), (qt.glob("*XcbQpa*"), qt)):
        for path in libraries.linked(users, fetched.glob("lib/*.so.*")):
            if path.is_relative_to(fetched):
                shutil.copy(path, folder)
    call("strip", "--strip-unneeded", python, *library.glob("lib-dynload/*"))

    (bundle / "bin").mkdir()
    for script, name in (("rockcast.sh", "bin/rockcast"), ("add-to-menu.sh", "add-to-menu")):
        Path(shutil.copy(_HERE / script, bundle / name)).chmod(0o755)
    shutil.copy(_HERE / "rockcast_menu.py", site)
    licences.gather(bundle, site, packages)
    libraries.compile_bytecode(library)
    say("Assembled the Linux bundle")
    return bundle


def pack(bundle: Path) -> Path:
    options = ("--owner=0", "--group=0", "--mode=go+rX", "--sort=name", "-I", "xz -2")
    call("tar", *options, "-cf", ARCHIVE, "-C", bundle.parent, bundle.name)
    return ARCHIVE


PACKERS = (pack,)
