"""A calculation as a list of spreadsheet formulas, one to a row."""

from collections.abc import Sequence

import numpy as np

# Stands for the column of the case at hand. No formula holds any of the user's text, so it cannot clash.
CASE = "§"
MOST_STEPS = 5000
_LONGEST_FORMULA = 8000  # Excel takes 8,192 characters


class Unwritable(Exception):
    """The model cannot be put into formulas. The message continues a sentence that starts with its name."""


class Steps:
    def __init__(self, first_row: int) -> None:
        self.first_row = first_row
        self.rows: list[tuple[str, str]] = []

    def add(self, label: str, formula: str) -> str:
        """The address of the new step."""
        if len(self.rows) >= MOST_STEPS or len(formula) > _LONGEST_FORMULA:
            raise Unwritable(f"is too large for a calculator, which takes up to {MOST_STEPS:,} steps")
        self.rows.append((label, formula))
        return f"{CASE}{self.first_row + len(self.rows) - 1}"


def number(value: float) -> str:
    """Excel has no infinity, and refuses a typed number beyond 1e±307."""
    value = float(np.clip(value, -1e300, 1e300)) if abs(value) > 1e-300 else 0.0
    text = repr(value).removesuffix(".0").upper()
    return f"({text})" if value < 0 else text


def scaled(cell: str, origin: float, span: float) -> str:
    text = f"({cell}-{number(origin)})" if origin else cell
    return text if span == 1 else f"{text}/{number(span)}"


def weighted(intercept: float, weights: Sequence[float] | np.ndarray, cells: Sequence[str]) -> str:
    terms = (f"{number(weight)}*{cell}" for weight, cell in zip(weights, cells, strict=True) if weight)
    return "+".join([number(intercept), *terms])


def held(formula: str, lowest: float, highest: float) -> str:
    return f"MIN(MAX({formula},{number(lowest)}),{number(highest)})"
