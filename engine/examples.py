"""The bundled examples, all simulated by resources/examples/simulate.py. Listing them imports no NumPy."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import resources
from engine.errors import UserError

if TYPE_CHECKING:
    from engine.data.table import Source, Table
    from engine.project.project import Project

_FOLDER = Path(resources.__file__).parent / "examples"


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    description: str
    target: str
    presets: tuple[str, ...]  # the papers' methods that suit it, the nearest first
    profile: Path | None = None  # of the ground ahead

    @property
    def path(self) -> Path:
        return _FOLDER / f"simulated-{self.key}.csv"

    @property
    def preset(self) -> str:
        return self.presets[0]


EXAMPLES = (
    Example(
        "penetration",
        "TBM penetration rate (simulated)",
        "7.5 km of simulated granite drive, with a profile of the 3 km ahead to forecast.",
        "PR",
        ("tree-ensembles", "knn-svm-trees"),
        _FOLDER / "simulated-ground-ahead.csv",
    ),
    Example(
        "advance",
        "TBM advance rate (simulated)",
        "400 simulated panels of tunnel, with rock mass, thrust and RPM.",
        "Advance rate",
        ("pca-networks",),
    ),
    Example(
        "brittleness",
        "Rock brittleness (simulated)",
        "85 simulated granite blocks, with four quick index tests.",
        "BI",
        ("brittleness",),
    ),
    Example(
        "rockfill",
        "Rockfill shear strength (simulated)",
        "33 simulated materials, each sheared at five normal stresses.",
        "Shear strength",
        ("rockfill",),
    ),
)


def example(key: str) -> Example:
    for found in EXAMPLES:
        if found.key == key:
            return found
    raise UserError(f'There is no example "{key}"; the examples are {", ".join(e.key for e in EXAMPLES)}.')


def behind(source: Source) -> Example | None:
    """The example that a table was loaded from, if any."""
    return next((e for e in EXAMPLES if source.simulated and e.path.name == source.file), None)


def read(path: Path) -> Table:
    """One of the bundled files, marked as simulated."""
    from engine.data.importing import import_table

    table = import_table(path)
    return replace(table, source=replace(table.source, simulated=True))


def load(key: str) -> Project:
    from engine.data.screening import with_target
    from engine.project.project import Project

    chosen = example(key)
    return Project(with_target(read(chosen.path), chosen.target))
