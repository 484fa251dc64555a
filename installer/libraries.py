"""Puts Rockcast and its pinned libraries into a Python, less what is never loaded."""

import re
import shutil
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path

from installer.programs import HERE, ROOT, call, output

# CatBoost and Cubist ask for the first three to draw with; Optuna for the rest, for databases and its CLI.
_UNUSED_DISTRIBUTIONS = ("matplotlib", "plotly", "graphviz", "sqlalchemy", "alembic", "pyyaml")
_UNUSED_STANDARD = (
    *("ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "tkinter", "turtledemo", "venv"),
    *("turtle.py", "distutils", "config-3*", "*/test", "**/__pycache__", "site-packages/*"),
)
_UNUSED_SITE = (
    *("bin", "etc", "share", "*.whl", ".lock", "*.dist-info/direct_url.json", "*.dist-info/uv_cache.json"),
    *("catboost/hnsw", "catboost/widget/*/", "pyqtgraph/examples", "pyqtgraph/opengl", "numpy/_core/include"),
    *("**/tests", "**/*.pyi", "**/*.pxd", "**/*.pyx", "**/*.lib", "**/*.a", "shiboken6/include"),
    "shiboken6/lib",
)
# pyqtgraph imports the last three.
_QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")
_QT_PLUGINS = (
    *("iconengines/*", "imageformats/*qsvg.*", "imageformats/*qjpeg.*", "imageformats/*qgif.*", "styles/*"),
    *("platforms/*qoffscreen.*", "platforms/qwindows.*", "platforms/*qxcb.*", "platforms/*qwayland.*"),
    *("platforminputcontexts/*compose*", "platforminputcontexts/*ibus*", "platformthemes/*portal*"),
    *("wayland-decoration-client/*", "wayland-shell-integration/*xdg-shell*"),
)


def install(wheel: Path, site: Path, platform: str) -> None:
    """`site` is a Python's site-packages, and `platform` is as uv names it."""
    remove(site.parent, _UNUSED_STANDARD)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    pins, unused = wheel.with_name("pins.txt"), wheel.with_name("unused.txt")
    pins.write_text("\n".join(project["tool"]["uv"]["constraint-dependencies"]))
    unused.write_text("\n".join(_UNUSED_DISTRIBUTIONS))
    call(
        *("uv", "pip", "install", "--quiet", "--no-compile-bytecode", "--link-mode", "copy"),
        *("--only-binary", ":all:"),
        *("--python", sys.executable, "--python-version", "3.11", "--python-platform", platform),
        *("--constraints", pins, "--excludes", unused, "--target", site, wheel),
    )
    remove(site, _UNUSED_SITE)
    _prune_qt(site / "PySide6")
    for script in (HERE / "inside").glob("*.py"):
        shutil.copy(script, site)


def compile_bytecode(library: Path) -> None:
    """Python is told not to check it against the sources, whose dates change with every copy."""
    call(
        *("uv", "run", "--quiet", "--no-project", "--python", "3.11", "python", "-W", "ignore"),
        *(
            "-m",
            "compileall",
            "-q",
            "-j",
            "0",
            "--invalidation-mode",
            "unchecked-hash",
            "-s",
            library,
            library,
        ),
    )


def remove(folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in sorted(folder.glob(pattern), reverse=True):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


def linked(binaries: Iterable[Path], candidates: Iterable[Path]) -> set[Path]:
    """The binaries, and those of the candidates that they link to, directly or not."""
    unseen = {path.name.lower(): path for path in candidates}
    found, fresh = set(), list(binaries)
    while fresh:
        found.update(fresh)
        names = re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", output("objdump", "-p", *fresh, errors="replace"))
        fresh = [unseen.pop(name.lower()) for name in names if name.lower() in unseen]
    return found


def _prune_qt(folder: Path) -> None:
    files = {path for path in folder.rglob("*") if path.is_file()}
    modules = [p for p in folder.iterdir() if p.name.partition(".")[0].removeprefix("Qt") in _QT_MODULES]
    plugins = [path for pattern in _QT_PLUGINS for path in folder.glob(f"**/plugins/{pattern}")]
    kept = linked(modules + plugins, files) | {*folder.glob("*.py"), *folder.glob("support/*.py")}
    for path in files - kept:
        path.unlink()
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
