"""What the user chose and wrote for the report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReportSettings:
    title: str = ""
