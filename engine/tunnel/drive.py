"""A drive to forecast, as it is kept in a project."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Drive:
    name: str = ""
