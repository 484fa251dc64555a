"""One plain sentence for each explanation, drawn from its numbers."""

from collections.abc import Sequence

import numpy as np

from engine import wording
from engine.arrays import Matrix, Vector
from engine.data.table import Column, Kind, Role
from engine.explain.dependence import Dependence, supported
from engine.explain.drop_one import DropOne
from engine.explain.shapley import Contributions
from engine.samples import Samples

# Less than this share of the target's standard deviation is too little to mention.
_NEGLIGIBLE = 0.02
# A curve that turns back by less than this share of its span is told as one rise or fall.
_WIGGLE = 0.1
# An input within this share of the first is level with it, however steady the two figures are.
_LEVEL = 0.1
# As when models are compared: a change of the RMSE by less than this share of it is luck.
_LUCK = 0.01


def value_of(column: Column, value: float, digits: int = 3) -> str:
    if np.isnan(value):
        return "blank"
    if column.kind is not Kind.NUMBER:
        return column.text(value)
    # Enough digits to tell the ends of a narrow range apart, as with a density or a coordinate.
    span = np.fmax.reduce(column.values) - np.fmin.reduce(column.values)
    shown = wording.short(
        value, max(digits, 2 + int(np.log10(1 + abs(value) / span))) if span > 0 else digits
    )
    return f"{shown} {column.unit}".strip()


def range_of(column: Column) -> str:
    """Of a column that has values."""
    low, high = (value_of(column, value, 4) for value in (column.known.min(), column.known.max()))
    return f"{low.removesuffix(' ' + column.unit)} to {high}"


def not_causal(columns: Sequence[Column]) -> str:
    names = [column.name for column in columns if column.role is Role.MACHINE]
    if not names:
        return ""
    which = "is a machine input" if len(names) == 1 else "are machine inputs"
    return (
        f"{wording.listing(names, 6)} {which}, set in answer to the ground: this shows what went together, "
        "not what changing a setting would cause."
    )


def importance(samples: Samples, name: str, rises: Matrix) -> str:
    mean = rises.mean(axis=1)
    order = np.argsort(-mean, kind="stable")
    if mean[order[0]] <= 0:
        return f"Shuffling any one input does not make {name} worse on held-out rows."
    spread = rises.std(axis=1)
    if len(tied := _leaders(mean, np.hypot(spread, spread[order[0]]))) > 1:
        return (
            f"{name} leans about equally on {wording.listing((samples.inputs[i].name for i in tied), 4)}: "
            f"shuffling one raises the held-out RMSE by {_span(samples, mean[tied])}."
        )
    first, *rest = [(samples.inputs[i].name, _amount(samples, mean[i])) for i in order[:2] if mean[i] > 0]
    then = "".join(f", against {amount} for {other}" for other, amount in rest)
    return f"{name} leans most on {first[0]}: shuffling it raises the held-out RMSE by {first[1]}{then}."


def curve(samples: Samples, index: int, grid: Vector, values: Vector) -> str:
    """For partial dependence and local effects alike."""
    column, subject = samples.inputs[index], f"Predicted {wording.subject(samples.target.name)}"
    span = np.ptp(values)
    if _is_negligible(samples, span):
        return f"{subject} hardly changes with {column.name}."
    low, high = (value_of(column, grid[i]) for i in (values.argmin(), values.argmax()))
    if column.has_levels:
        more = _amount(samples, span)
        return f"{subject} is {more} higher where {column.name} is {high} than where it is {low}."
    change = values[-1] - values[0]
    if abs(change) < (1 - _WIGGLE) * span:
        return (
            f"{subject} is highest near {column.name} = {high} and lowest near {low}, "
            f"a difference of {_amount(samples, span)}."
        )
    return (
        f"{subject} {'rises' if change > 0 else 'falls'} by {_amount(samples, abs(change))} as {column.name} "
        f"goes from {value_of(column, grid[0])} to {value_of(column, grid[-1])}."
    )


def strongest_curve(samples: Samples, curves: Sequence[tuple[int, Vector, Vector]], given: str = "") -> str:
    """For a plot with a panel per (input, grid, values). `given` is a clause that goes before it."""
    told = curve(samples, *max(curves, key=lambda one: np.ptp(one[2])))
    told = f"{'the largest effect: ' * (len(curves) > 1)}{given}{told[0].lower()}{told[1:]}"
    return told[0].upper() + told[1:]


def surface(samples: Samples, found: Dependence) -> str:
    first, second = (samples.inputs[i] for i in found.inputs)
    values = np.where(supported(found, samples), found.values, np.nan)
    if np.isnan(values).all():
        return f"No sample lies in this range of {first.name} and {second.name}."
    if _is_negligible(samples, np.nanmax(values) - np.nanmin(values)):
        return f"Predicted {wording.subject(samples.target.name)} hardly changes with {first.name} and {second.name}."

    def at(flat: np.intp) -> str:
        i, j = np.unravel_index(flat, values.shape)
        return (
            f"{_amount(samples, values[i, j])} at {first.name} = {value_of(first, found.grids[0][i])} "
            f"and {second.name} = {value_of(second, found.grids[1][j])}"
        )

    return (
        f"Where there are data, predicted {wording.subject(samples.target.name)} runs from {at(np.nanargmin(values))} "
        f"to {at(np.nanargmax(values))}."
    )


def drop_one(samples: Samples, found: DropOne) -> str:
    names, rises = [column.name for column in samples.inputs], np.array(found.rises)
    luck = _LUCK * found.full["rmse"]
    if rises.max() <= luck:
        return "No single input is needed: the cross-validated RMSE is about as low without any one of them."
    first, *tied = _leaders(np.where(rises > luck, rises, 0), luck)
    before, after = wording.number(found.full["rmse"]), _amount(samples, found.without[first]["rmse"])
    told = f"Without {names[first]} the cross-validated RMSE rises most, from {before} to {after}"
    if tied:
        level = wording.listing((names[i] for i in (first, *tied)), 4)
        told = f"{level} tie: without any one of them the cross-validated RMSE rises from {before} to about {after}"
    spare = [name for name, rise in zip(names, rises, strict=True) if rise <= 0]
    which = wording.listing(spare, 4) if len(spare) == 1 else f"any one of {wording.listing(spare, 4)}"
    return f"{told}. It is no worse without {which}." if spare else f"{told}."


def one_prediction(samples: Samples, found: Contributions) -> str:
    values = found.values[0]
    moves = [
        f"{samples.inputs[i].name} = {value_of(samples.inputs[i], found.x[0, i])} "
        f"{'adds' if values[i] > 0 else 'takes off'} {_amount(samples, abs(values[i]))}"
        for i in np.argsort(-np.abs(values), kind="stable")[:2]
        if not _is_negligible(samples, abs(values[i]))
    ]
    return (
        f"The prediction is {_amount(samples, found.predictions[0])} against an average of "
        f"{_amount(samples, found.base)}: {' and '.join(moves) or 'no input moves it much'}."
    )


def all_predictions(samples: Samples, found: Contributions) -> str:
    sizes = np.abs(found.values).mean(axis=0)
    top = int(sizes.argmax())
    column, known = samples.inputs[top], ~np.isnan(found.x[:, top])
    if _is_negligible(samples, sizes[top]):
        return f"No input moves the predicted {wording.subject(samples.target.name)} much."
    told = f"{column.name} moves the predictions most, by {_amount(samples, sizes[top])} on average"
    x, values = found.x[known, top], found.values[known, top]
    if column.has_levels or not known.any() or not (np.ptp(x) and np.ptp(values)):
        return told + "."
    trend = np.corrcoef(x, values)[0, 1]
    # A peak in the middle of the range is no trend, however well a line fits it.
    thirds = np.array_split(values[np.argsort(x, kind="stable")], min(3, len(x)))
    steady = (np.sign(trend) * np.diff([third.mean() for third in thirds]) >= 0).all()
    direction = "raise" if trend > 0 else "lower"
    return told + (
        f", and high values {direction} {wording.subject(samples.target.name)}."
        if steady and abs(trend) > 0.5
        else "."
    )


def _leaders(values: Vector, slack: Vector | float) -> list[int]:
    """The greatest value's place, then those of the positive values that are level with it."""
    level = (values > 0) & (values.max() - values <= np.maximum(slack, _LEVEL * values.max()))
    return [i for i in np.argsort(-values, kind="stable").tolist() if level[i]]


def _span(samples: Samples, values: Vector) -> str:
    low, high = wording.number(values.min()), _amount(samples, values.max())
    return high if low == wording.number(values.max()) else f"{low} to {high}"


def _amount(samples: Samples, value: float) -> str:
    return wording.quantity(value, samples.target.unit)


def _is_negligible(samples: Samples, change: float) -> bool:
    return bool(change < _NEGLIGIBLE * samples.y.std())
