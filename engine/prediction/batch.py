"""Predicts every row of a table, in its order, and scores those that have a measured value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine import wording
from engine.arrays import Mask, Vector
from engine.data import matching
from engine.data.table import Column, Kind, Role, Table
from engine.errors import UserError
from engine.prediction.estimates import LEVEL, Estimates, estimate
from engine.progress import Progress, silent
from engine.result import ModelResult, Part, Result
from engine.samples import Samples, matrix
from engine.validation.metrics import Scores, score
from engine.validation.novelty import Novelty


@dataclass(frozen=True, eq=False)
class Batch:
    result: Result
    model: ModelResult
    table: Table
    inputs: tuple[Column, ...]  # as the model took them
    estimates: Estimates
    measured: Vector  # in the target's unit; NaN where there is none
    learnt: Mask  # rows that the model was trained on
    remarks: tuple[str, ...]  # what was converted, calculated or assumed

    @cached_property
    def names(self) -> Column | None:
        """The column that gives each row a name of its own, such as a sample's."""
        texts = (c for c in self._unused if c.has_levels and not c.missing)
        own = [c for c in texts if len(np.unique(c.values)) == len(self.table)]
        return min(own, key=lambda column: column.kind is not Kind.TEXT, default=None)

    @property
    def places(self) -> list[Column]:
        """The columns that say where a row is: its borehole, chainage or name."""
        roles = (Role.GROUP, Role.CHAINAGE)
        found = [c for c in self._unused if c.role in roles or c.kind is Kind.TEXT][:2]
        return [c for c in self._unused if c in found or c is self.names]

    @property
    def _unused(self) -> list[Column]:
        used = {column.name for column in self.inputs}
        return [column for column in self.table.columns if column.name not in used]

    @cached_property
    def comparable(self) -> Mask:
        return ~np.isnan(self.measured + self.estimates.predicted) & ~self.table.excluded

    @cached_property
    def scored(self) -> Mask:
        """A model's own training rows would flatter it, so they are never scored."""
        return self.comparable & ~self.learnt

    @cached_property
    def scores(self) -> Scores | None:
        rows = self.scored
        return (
            score(self.measured[rows], self.estimates.predicted[rows], len(self.inputs))
            if rows.any()
            else None
        )

    @property
    def covered(self) -> int:
        """How many of the scored rows lie inside their interval."""
        inside = (self.estimates.lower <= self.measured) & (self.measured <= self.estimates.upper)
        return int((inside & self.scored).sum())

    @cached_property
    def summary(self) -> str:
        done = ~np.isnan(self.estimates.predicted)
        words = f"{self.model.name} predicted {done.sum():,} of {wording.count(len(done), 'row')}"
        if outside := int((self.estimates.outside & done).sum()):
            lie, theirs = ("lies", "its interval") if outside == 1 else ("lie", "their intervals")
            words += f"; {outside:,} {lie} outside what it has seen, so {theirs} may not hold"
        return f"{words}. {self.verdict}".strip()

    @property
    def against_promise(self) -> str:
        """The error on the new rows beside the cross-validated one."""
        if self.scores is None:
            return "The rows have no new measured value to judge the model by."
        unit, rows = self.result.samples.target.unit, self.scored
        own, promised = (wording.quantity(s["rmse"], unit) for s in (self.scores, self.model.scores[Part.CV]))
        bias = float(np.mean(self.estimates.predicted[rows] - self.measured[rows]))
        return (
            f"{self.model.name} had an RMSE of {own} on the new rows, where cross-validation had found {promised}.\n"
            f"On average it predicted {wording.quantity(abs(bias), unit, 2)} too {'high' if bias > 0 else 'low'}."
        )

    @property
    def verdict(self) -> str:
        """How the predictions compare with the measured values, if there are any."""
        sentences = []
        if self.scores:
            error = wording.quantity(self.scores["rmse"], self.result.samples.target.unit)
            fit = f" and R² {self.scores['r2']:z.2f}" if np.isfinite(self.scores["r2"]) else ""
            rows = wording.count(int(self.scored.sum()), "new measured row")
            sentences.append(
                f"On {rows} its RMSE is {error}{fit}, with {self.covered:,} inside the "
                f"{self.estimates.level:.0%} interval."
            )
        if learnt := int((self.comparable & self.learnt).sum()):
            sentences.append(f"Not scored, because it was trained on them: {wording.count(learnt, 'row')}.")
        return " ".join(sentences)


def predict_table(
    result: Result, table: Table, key: str | None = None, level: float = LEVEL, progress: Progress = silent
) -> Batch:
    """Raises UserError if an input is missing from the table, or is in a unit that does not convert."""
    model, samples = result.model(key), result.samples
    *found, answer = matching.counterparts(table, [*samples.inputs, samples.target])
    # The measured target must not stand in for a missing input that has the same meaning.
    others = tuple(c for c in table.columns if c is not answer)
    lacking = any(
        column is None and not like.formula for column, like in zip(found, samples.inputs, strict=True)
    )
    inputs = matching.match(replace(table, columns=others) if lacking else table, samples.inputs)
    remarks = _remarks(samples.inputs, found)
    measured = np.full(len(table), np.nan)
    try:
        if answer is not None or samples.target.formula:
            measured = matching.match(table, [samples.target])[0].values
            remarks += _remarks([samples.target], [answer])
    except UserError as error:
        if answer is not None:
            remarks.append(f"The predictions were not scored: {error}")
    estimates = estimate(model, Novelty(samples), inputs, level, progress)
    learnt = _learnt(samples, inputs, measured)
    return Batch(result, model, table, inputs, estimates, measured, learnt, tuple(remarks))


def unmeasured(table: Table, result: Result) -> Mask:
    """The table's rows that have no value of the study's target."""
    (target,) = matching.counterparts(table, [result.samples.target])
    return np.isnan(target.values) if target else np.zeros(len(table), bool)


def _remarks(wanted: Sequence[Column], found: Sequence[Column | None]) -> list[str]:
    remarks = []
    for like, column in zip(wanted, found, strict=True):
        if column is None:
            remarks.append(f'"{like.name}" was calculated as {like.formula}.')
            continue
        if matching.spelling(column.name) != matching.spelling(like.name):
            remarks.append(f'"{column.name}" was read as "{like.name}".')
        if like.has_levels or column.unit == like.unit:
            continue
        if column.unit and like.unit:
            remarks.append(f'"{column.name}" was converted from {column.unit} to {like.unit}.')
        elif like.unit:
            remarks.append(f'"{column.name}" states no unit, and was taken to be in {like.unit}.')
        else:
            remarks.append(
                f'"{column.name}" is in {column.unit}, but had no unit in training, so it was not converted.'
            )
    return remarks


def _learnt(samples: Samples, inputs: Sequence[Column], measured: Vector) -> Mask:
    def keys(x: np.ndarray, y: Vector) -> list[bytes]:
        # Single precision forgives the last digits that a unit conversion moves.
        with np.errstate(over="ignore"):
            rows = np.nan_to_num(np.column_stack([x, y]), nan=np.inf).astype(np.float32) + np.float32(0)
        return [row.tobytes() for row in rows]

    learnt, rows = np.zeros(len(measured), bool), np.flatnonzero(~np.isnan(measured))
    if len(rows):
        known = set(keys(samples.x, samples.y))
        learnt[rows] = [key in known for key in keys(matrix(inputs)[rows], measured[rows])]
    return learnt
