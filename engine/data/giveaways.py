"""Inputs that give the target away: those calculated from it, and second measurements of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from engine import wording
from engine.arrays import Indices, Vector, spread_rows
from engine.data import derived, identities, trends
from engine.data.identities import Relation
from engine.data.statistics import ranks
from engine.data.table import Column, Kind, Role, Table
from engine.data.trends import Form

SAMPLE_ROWS = 600

# Scatter left by a relation, as a share of the target's spread.
EXACT = 0.005  # no measurement is this good, whatever the coefficients
WHOLE = 0.01  # with whole exponents or unit weights
CLOSE = 0.05  # the same, after averaging or coarse rounding (R² 0.9975)
SAME_READING = 0.15  # on the 1:1 line
SAME_READING_AMONG_LEAKS = 0.3  # on the 1:1 line, in a table already seen to hold give-aways

_RATES = {"penetration-rate", "advance-rate", "penetration"}
_FROM_RATE = _RATES | {"fpi", "tpi", "specific-energy"}
_CALCULATED = _FROM_RATE | {"brittleness", "cu", "cc"}
_STATISTIC = re.compile(
    r"[-_. ]+(min|max|mean|m|avg|average|median|std|sd|var|range|slope|r2\b.*)$", re.IGNORECASE
)


def find(table: Table, target: Column, candidates: Sequence[Column]) -> dict[str, str]:
    """The candidates to leave out, by name, each with a clause that says why."""
    found = dict(_by_formula(table, target, candidates))
    rows = _sample(table, target)
    if len(rows) >= 6:
        target = target.take(rows)
        columns = [c.take(rows) for c in candidates if c.name not in found]
        found |= {c.name: why for c in columns if (why := _ranking(c, target))}
        numbers = [c for c in columns if c.kind is Kind.NUMBER and len(np.unique(c.values)) > 1]
        found |= _by_arithmetic(target, numbers, found)
    if target.quantity in _RATES:
        for column in candidates:
            if column.quantity in _FROM_RATE:
                found.setdefault(column.name, "it is worked out from the same rate of boring")
    # "FPI max" is tainted as "FPI" is, though too loosely for arithmetic to show.
    tainted = {_STATISTIC.sub("", name) for name in (target.name, *found)}
    for column in candidates:
        stem = _STATISTIC.sub("", column.name)
        if stem != column.name and stem in tainted:
            found.setdefault(column.name, f"it is another statistic of {stem}")
    return found


def _by_formula(table: Table, target: Column, candidates: Sequence[Column]) -> Iterator[tuple[str, str]]:
    ingredients = derived.ingredients(table, target)
    for column in candidates:
        if target.name in derived.ingredients(table, column):
            yield column.name, f"its formula uses {target.name}"
        elif column.name in ingredients and column.role is not Role.MACHINE:
            yield column.name, f"the formula of {target.name} uses it"


def _sample(table: Table, target: Column) -> Indices:
    """Some rows, with no one value of the target in bulk: a stopped machine obeys every identity."""
    rows = np.flatnonzero(~table.excluded & ~np.isnan(target.values))
    rows = rows[np.random.default_rng(0).permutation(len(rows))]
    rows = rows[np.argsort(target.values[rows], kind="stable")]
    values = target.values[rows]
    repeat = np.arange(len(rows)) - np.searchsorted(values, values)
    usual = np.quantile(repeat[np.diff(values, append=np.inf) > 0], 0.7) if len(rows) else 0
    rows = np.sort(rows[repeat <= max(4, usual)])
    return rows[spread_rows(len(rows), SAMPLE_ROWS)]


def _ranking(column: Column, target: Column) -> str:
    """Why a column that sorts the rows as the target does gives it away; "" if it does not."""
    present = ~np.isnan(column.values)
    x, y = column.values[present], target.values[present]
    levels, codes = np.unique(x, return_inverse=True)
    if len(levels) < 3 or len(np.unique(y)) < 20 or _measured(column):
        return ""
    if 8 * len(levels) > len(x):
        in_step = not column.has_levels and abs(np.corrcoef(ranks(x), ranks(y))[0, 1]) > 0.9999
        return "it rises and falls in exact step with it" if in_step else ""
    low, high = np.full(len(levels), np.inf), np.full(len(levels), -np.inf)
    np.minimum.at(low, codes, y)
    np.maximum.at(high, codes, y)
    gaps = np.sort(low)[1:] - high[np.argsort(low)][:-1]
    # Classes cut from the target touch one another; real kinds of ground overlap, or lie well apart.
    banded = (gaps >= 0).all() and np.median(gaps) < 0.2 * np.median(high - low)
    return f"its values are bands of {target.name}" if banded else ""


def _by_arithmetic(target: Column, columns: list[Column], known: dict[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    cleared: set[str] = set()

    def left() -> list[Column]:
        return [c for c in columns if c.name not in found and c.name not in known]

    while left() and (fresh := _smallest_sets(target, left(), cleared, 0.0, identities.MOST_MEMBERS)):
        found |= fresh
    tolerance, most = (SAME_READING_AMONG_LEAKS, 3) if len(found) > 1 else (SAME_READING, 1)
    while len(left()) > 1 and (fresh := _smallest_sets(target, left(), cleared, tolerance, most)):
        found |= fresh
    columns = left()
    if len(columns) > 1:
        for indices in identities.surfaces(
            np.column_stack([c.values for c in columns]), target.values, EXACT
        ):
            members = [columns[i] for i in indices]
            if not any(c.name in found for c in members) and _entangled(members):
                culprit = _derived_one(
                    members, [_closeness(c.values, target.values) for c in members], cleared
                )
                others = wording.listing(c.name for c in members if c is not culprit)
                found[culprit.name] = f"together with {others} it fixes {target.name} exactly"
    return found


def _smallest_sets(
    target: Column, columns: list[Column], cleared: set[str], same_reading: float, most: int
) -> dict[str, str]:
    """The culprits of the smallest give-away sets. Their fellows join `cleared`, as likely measurements."""
    found: dict[str, str] = {}
    x = np.column_stack([c.values for c in columns])
    for _, relations in zip(range(most), identities.relations(x, target.values), strict=False):
        for relation in relations:
            members = [columns[i] for i in relation.members]
            if any(c.name in found for c in members):
                continue
            culprit = _derived_one(members, relation.sways, cleared)
            if (
                len(members) == 1
                and same_reading <= SAME_READING
                and _is_main_cause(relation, target, columns)
            ):
                continue
            if _is_identity(relation, members, culprit) or _is_same_reading(relation, culprit, same_reading):
                # When every member is a measurement, it is the target that was calculated.
                ground = [c for c in members if c.role is not Role.MACHINE]
                everything = ground if ground and all(map(_measured, members)) else [culprit]
                found |= {c.name: _describe(relation, target, members, c) for c in everything}
                cleared.update(c.name for c in members)
        if found:
            break
    return found


def _is_identity(relation: Relation, members: list[Column], culprit: Column) -> bool:
    if relation.whole_scatter <= WHOLE:
        return True
    if relation.whole_scatter <= min(1.5 * relation.rounding, 2 * CLOSE) and len(members) > 1:
        return True
    # A target that is an odd function of unrelated columns is their effect, not their source.
    if len(members) > 1 and not _entangled(members):
        return False
    if relation.scatter <= EXACT:
        return True
    if _measured(culprit):
        return False
    return relation.whole_scatter <= CLOSE if len(members) > 1 else relation.scatter <= 0.8 * CLOSE


def _is_same_reading(relation: Relation, culprit: Column, tolerance: float) -> bool:
    plain = relation.product and all(abs(power) == 1 for power in relation.whole)
    one_to_one = plain and abs(relation.constant - 1) < 0.1
    return one_to_one and relation.whole_scatter <= tolerance and not _measured(culprit)


def _is_main_cause(relation: Relation, target: Column, columns: list[Column]) -> bool:
    """Whether other inputs explain what this one leaves. What a copy of the target leaves is mere noise."""
    own = columns[relation.members[0]]
    line = trends.fit(Form.POWER if relation.product else Form.LINEAR, own.values, target.values)
    if line is None or relation.scatter <= EXACT:
        return False
    rest = target.values - line.predict(own.values)
    for other in columns:
        both = ~np.isnan(rest + other.values)
        if other is not own and (count := int(both.sum())) >= 20:
            sixths = (6 * (ranks(other.values[both]) - 1) / count).astype(int)
            centred = ranks(rest[both]) - (count + 1) / 2
            explained = (np.bincount(sixths, centred) ** 2 / np.maximum(np.bincount(sixths), 1)).sum()
            if explained > min(0.1 + 20 / count, 0.55) * (centred**2).sum():
                return True
    return False


def _measured(column: Column) -> bool:
    """A recognised property of the ground or setting of the machine."""
    return bool(column.quantity) and column.quantity not in _CALCULATED and not column.formula


def _closeness(a: Vector, b: Vector) -> float:
    both = ~np.isnan(a + b)
    if both.sum() < 3 or not np.ptp(a[both]) or not np.ptp(b[both]):
        return 0.0
    return abs(float(np.corrcoef(ranks(a[both]), ranks(b[both]))[0, 1]))


def _entangled(members: list[Column]) -> bool:
    """Whether some two are correlated beyond chance, as a column is with what it was calculated from."""
    chance = 3.3 / np.sqrt(min(len(c.values) - c.missing for c in members))
    return any(_closeness(a.values, b.values) > chance for i, a in enumerate(members) for b in members[:i])


def _derived_one(members: list[Column], sways: Sequence[float], cleared: set[str]) -> Column:
    """The likeliest to have been calculated: it has many digits and values, varies most, and stands last."""

    def likelihood(index: int) -> tuple[bool, bool, bool, float]:
        column = members[index]
        values = np.unique(column.values[~np.isnan(column.values)])
        scaled = values / 10 ** np.floor(np.log10(np.abs(values) + 1e-300) - 5)
        unrounded = np.mean(np.abs(scaled - np.round(scaled)) > 1e-3) > 0.4
        varied = len(values) / len(column.values)
        score = (
            2 * unrounded
            + 1.2 * varied
            + 2 * (sways[index] / max(*sways, 1e-12)) ** 2
            + 0.3 * index / len(members)
        )
        score -= 2 * (column.name in cleared)
        return bool(column.formula), column.quantity in _CALCULATED, not _measured(column), float(score)

    return members[max(range(len(members)), key=likelihood)]


def _describe(relation: Relation, target: Column, members: list[Column], culprit: Column) -> str:
    names = [f"[{c.name}]" if len(members) > 1 and set(c.name) & set(" /*+-") else c.name for c in members]
    if relation.whole_scatter > max(2 * relation.scatter, CLOSE if len(members) > 1 else WHOLE) or (
        not relation.product and any(abs(weight) != 1 for weight in relation.whole)
    ):
        others = wording.listing(c.name for c in members if c is not culprit)
        how = f"together with {others}" if others else "by itself"
        return f"{how} it reproduces {target.name} almost exactly"
    terms = sorted(zip(relation.whole, names, strict=True), key=lambda term: term[0] < 0)
    if relation.product:
        words = [
            f"{'×' if p > 0 else '/'} {name}{'' if abs(p) == 1 else f'^{abs(p):g}'}" for p, name in terms
        ]
        factor = "1" if abs(relation.constant - 1) < 0.1 else wording.number(relation.constant)
        formula = " ".join([factor, *words]).removeprefix("1 × ")
    else:
        offset = abs(relation.constant) > CLOSE * np.std(target.values)
        words = [f"{'+' if weight > 0 else '−'} {name}" for weight, name in terms]
        formula = " ".join([wording.number(relation.constant)] * int(offset) + words).removeprefix("+ ")
    return f"{target.name} {'=' if relation.whole_scatter <= EXACT else '≈'} {formula}"
