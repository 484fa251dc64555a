"""Gathers the licence of everything in a bundle."""

import re
import shutil
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

from installer.conda import Package
from installer.programs import HERE, require

_COMMON = Path("/usr/share/common-licenses")
# These wheels do not carry the text of the licence that they are used under.
_MISSING_TEXTS = {
    "catboost": ("Apache-2.0",),
    "xgboost-cpu": ("Apache-2.0",),
    "pyside6-essentials": ("LGPL-3", "GPL-3"),
    "shiboken6": ("LGPL-3", "GPL-3"),
}


def gather(bundle: Path, site: Path, packages: Iterable[Package]) -> None:
    folder, lines = bundle / "licences", []
    for package in packages:
        for found in package.folder.glob("*/licenses"):
            shutil.copytree(found, folder / package.name, dirs_exist_ok=True)
        lines.append(f"{package.name} {package.version}: {package.licence}")
    for library in distributions(path=[str(site)]):
        name = library.name.lower().replace("_", "-")
        if name == "rockcast":
            continue
        texts = {
            str(file).partition("/")[2].removeprefix("licenses/"): site / file
            for file in library.files or ()
            if re.search(r"\.dist-info/(licen[cs]e|copying|notice|authors|sboms/)", str(file), re.IGNORECASE)
        } | {f"{text}.txt": _COMMON / text for text in _MISSING_TEXTS.get(name, ())}
        require(texts, f"{name} carries no licence text.")
        for relative, text in texts.items():
            (folder / name / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(text, folder / name / relative)
        lines.append(f"{name} {library.version}: {_licence(library)}")
    shutil.copy(_COMMON / "GPL-3", folder / "GPL-3.txt")
    shutil.copytree(site / "resources/fonts", folder / "fonts", ignore=shutil.ignore_patterns("*.?tf"))
    notice = (HERE / "notice.txt").read_text(encoding="utf-8")
    (folder / "README.txt").write_text("\n".join([notice, *sorted(lines), ""]), encoding="utf-8")


def _licence(library: Distribution) -> str:
    fields = library.metadata
    classes = [c.rpartition(" :: ")[2] for c in fields.get_all("Classifier", []) if c.startswith("License")]
    named = (
        *fields.get_all("License-Expression", []),
        *classes,
        *fields.get_all("License", []),
        "see its folder",
    )
    return named[0].partition("\n")[0]
