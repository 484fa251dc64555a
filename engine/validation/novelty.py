"""Tells when a row lies outside what a model has learnt from, and which samples are most like it."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from engine.arrays import Indices, Mask, Matrix, Vector, commonest, spread_rows
from engine.data.table import Column, Kind
from engine.samples import Samples, matrix

_MOST_REFERENCE_ROWS = 2000
_ROWS_AT_ONCE = 256
_MOST_LEVELS = 50
_FEWEST_ROWS = 10  # fewer say nothing about which combinations occur
_ROUNDING = 1e-9  # of a value's size: a unit conversion may move a limit by its last digits
# A combination is unseen when it is this many times farther from every sample than the loneliest
# hundredth of the samples are from each other.
_MARGIN = 1.25
_CORRELATED = 0.6
_LEAST_SLACK = 0.05  # standard deviations: rounding must not part two inputs that are one


class Novelty:
    """What the samples cover. Distances are in standard deviations; another category counts as two."""

    def __init__(self, samples: Samples) -> None:
        self._inputs, self._x = samples.inputs, samples.x
        self._seen = [np.unique(c.known) for c in samples.inputs]
        self._nominal = np.array([c.nominal for c in samples.inputs])
        known = np.ma.masked_invalid(self._x)
        self._centre = known.mean(axis=0).filled(0.0)
        spread = known.std(axis=0).filled(0.0)
        self._scale = np.where(spread > 0, spread, np.inf)

    def reasons(self, columns: Sequence[Column]) -> list[str]:
        """One per row, empty where it is inside what was seen. `columns` match the samples' inputs."""
        found: dict[int, list[str]] = {}
        for index, column in enumerate(columns):
            for row, reason in self._faults(index, column):
                found.setdefault(row, []).append(reason)
        x = matrix(columns)
        reasons = [""] * len(x)
        for row, parts in found.items():
            reasons[row] = "; ".join(parts)
        inside = np.setdiff1d(np.arange(len(x)), list(found))
        for row, reason in self._combinations(x[inside]):
            reasons[inside[row]] = reason
        return reasons

    def beyond(self, columns: Sequence[Column]) -> Mask:
        """Rows × inputs: the values that are by themselves outside what was seen."""
        found = np.zeros((len(columns[0].values), len(columns)), bool)
        for index, column in enumerate(columns):
            found[[row for row, _ in self._faults(index, column)], index] = True
        return found

    def similar(self, x_row: Vector, count: int) -> Indices:
        """The nearest samples, nearest first, judged by the inputs that the row has."""
        row = np.ravel(x_row)
        gaps = self._gaps(self._x, row)[:, ~np.isnan(row)]
        return np.argsort(gaps.sum(axis=1), kind="stable")[:count]

    def _faults(self, index: int, column: Column) -> list[tuple[int, str]]:
        own, seen, values = self._inputs[index], self._seen[index], column.values
        blank = np.isnan(values)
        faults = [(row, f"{own.name} is blank") for row in np.flatnonzero(blank).tolist()]
        if own.has_levels or not len(seen):
            rows = np.flatnonzero(~blank & ~np.isin(values, seen)).tolist()
            return faults + [(row, f'{own.name} "{column.text(values[row])}" was not seen') for row in rows]
        text = partial(_text, own)
        slack = _ROUNDING * np.abs(seen).max()
        for outside, words in (
            (values < seen[0] - slack, f"below the lowest seen ({text(seen[0])})"),
            (values > seen[-1] + slack, f"above the highest seen ({text(seen[-1])})"),
        ):
            pairs = zip(np.flatnonzero(outside).tolist(), values[outside].tolist(), strict=True)
            faults += [(row, f"{own.name} {text(value)} is {words}") for row, value in pairs]
        return faults

    def _combinations(self, x: Matrix) -> list[tuple[int, str]]:
        if len(self._inputs) < 2 or len(self._reference) < _FEWEST_ROWS or not len(x):
            return []
        pairs = self._lonely(x) | self._discordant(x)
        rows = np.array(list(pairs), np.int64)

        def told(row: int) -> str:
            values = (
                f"{self._inputs[i].name} {_text(self._inputs[i], x[row, i])}" for i in sorted(pairs[row])
            )
            return f"{' with '.join(values)} was not seen"

        return [(row, told(row)) for row in rows[~self._is_sample(x[rows])].tolist()]

    def _lonely(self, x: Matrix) -> dict[int, list[int]]:
        """Rows far from every sample, each with the two inputs that most part it from the nearest."""
        nearest, distance = self._nearest(x, self._reference)
        rows = np.flatnonzero(distance > self._reach)
        gaps = self._gaps(x[rows], self._reference[nearest[rows]])
        return dict(zip(rows.tolist(), np.argsort(-gaps, axis=1, kind="stable")[:, :2].tolist(), strict=True))

    def _discordant(self, x: Matrix) -> dict[int, list[int]]:
        """Rows that part two inputs which go together. Among many inputs, distance alone would miss that."""
        found: dict[int, list[int]] = {}
        scaled = (x - self._centre) / self._scale
        for first, second, slope, low, high in self._bands:
            off = scaled[:, second] - slope * scaled[:, first]
            found |= {row: [first, second] for row in np.flatnonzero((off < low) | (off > high)).tolist()}
        return found

    @cached_property
    def _bands(self) -> list[tuple[int, int, float, float, float]]:
        """Each number, the one most correlated with it, their slope, and how far samples lie off that line."""
        scaled = (self._x - self._centre) / self._scale
        complete = np.nan_to_num(scaled[spread_rows(len(scaled), _MOST_REFERENCE_ROWS)]) * ~self._nominal
        slopes = complete.T @ complete / len(complete)
        np.fill_diagonal(slopes, 0)
        bands = []
        for first, second in enumerate(np.abs(slopes).argmax(axis=1).tolist()):
            slope = float(slopes[first, second])
            if abs(slope) > _CORRELATED:
                off = scaled[:, second] - slope * scaled[:, first]
                low, high = np.nanmin(off), np.nanmax(off)
                slack = (_MARGIN - 1) * (high - low) + _LEAST_SLACK
                bands.append((first, second, slope, low - slack, high + slack))
        return bands

    def _is_sample(self, x: Matrix) -> Mask:
        """A long log is thinned for the search, but none of its own rows is new."""
        return np.array([hash(row.tobytes()) in self._rows for row in x], dtype=bool)

    @cached_property
    def _rows(self) -> set[int]:
        return {hash(row.tobytes()) for row in self._x}

    @cached_property
    def _reference(self) -> Matrix:
        return np.unique(self._x[spread_rows(len(self._x), _MOST_REFERENCE_ROWS)], axis=0)

    @cached_property
    def _reach(self) -> float:
        _, apart = self._nearest(self._reference, self._reference, skip_own=True)
        return _MARGIN * float(np.quantile(apart, 0.99))

    def _nearest(self, x: Matrix, among: Matrix, skip_own: bool = False) -> tuple[Indices, Vector]:
        points = self._coordinates(among)
        sizes = (points**2).sum(axis=1)
        nearest, distance = np.empty(len(x), np.int64), np.empty(len(x))
        for start in range(0, len(x), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            batch = self._coordinates(x[rows])
            squares = (-2 * batch) @ points.T
            squares += sizes
            if skip_own:
                np.fill_diagonal(squares[:, start:], np.inf)
            nearest[rows] = squares.argmin(axis=1)
            distance[rows] = np.linalg.norm(batch - points[nearest[rows]], axis=1)
        return nearest, distance

    @cached_property
    def _levels(self) -> dict[int, Vector]:
        """The commonest levels of each category, so that a column of names stays narrow."""
        return {j: commonest(self._x[:, j], _MOST_LEVELS) for j in np.flatnonzero(self._nominal).tolist()}

    def _coordinates(self, x: Matrix) -> Matrix:
        numbers = np.nan_to_num((x - self._centre) / self._scale)[:, ~self._nominal]
        return np.hstack(
            [numbers, *(np.sqrt(2) * (x[:, [j]] == levels) for j, levels in self._levels.items())]
        )

    def _gaps(self, a: Matrix, b: Matrix) -> Matrix:
        """Squared differences, input by input. A blank is one standard deviation from anything."""
        gaps = np.minimum(np.abs(a - b) / self._scale, 1e6) ** 2
        return np.nan_to_num(np.where(self._nominal, 4.0 * (a != b), gaps), nan=1.0)


def _text(column: Column, value: float) -> str:
    if column.has_levels:
        return f'"{column.text(value)}"'
    return column.text(value) if column.kind is Kind.DATE else f"{value:.7g} {column.unit}".strip()
