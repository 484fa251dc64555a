"""What the user chose and wrote for the report."""

import datetime
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


class Section(StrEnum):
    """What may follow the summary, in the order of the report."""

    DATA = "data"
    STATISTICS = "statistics"
    METHOD = "method"
    RESULTS = "results"
    EXPLANATIONS = "explanations"
    EQUATIONS = "equations"
    PREDICTIONS = "predictions"
    FORECAST = "forecast"
    LIMITATIONS = "limitations"
    APPENDIX = "appendix"


@dataclass(frozen=True, eq=False)
class ReportSettings:
    title: str = ""  # empty: made from the target's name
    project: str = ""
    client: str = ""
    author: str = ""
    checker: str = ""
    revision: str = ""
    date: datetime.date | None = None  # None: the day on which the report is made
    logo: NDArray[np.uint8] | None = None  # the bytes of a PNG file
    notes: str = ""  # the engineer's own
    paper: Paper = Paper.A4
    summary_only: bool = False  # two pages, whatever `sections` holds
    sections: tuple[Section, ...] = tuple(Section)
