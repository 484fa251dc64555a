"""Inputs that give the target away: those calculated from it, and second measurements of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from engine import wording
from engine.arrays import Indices, Vector, spread_rows
from engine.data import derived, identities, vocabulary
from engine.data.causes import is_cause
from engine.data.identities import Relation
from engine.data.statistics import ranks
from engine.data.table import Column, Kind, Role, Table

SAMPLE_ROWS = 600

# Scatter left by a relation, as a share of the target's spread.
EXACT = 0.005  # no measurement is this good, whatever the coefficients
WHOLE = 0.01  # with whole exponents or unit weights
CLOSE = 0.05  # the same, after averaging or coarse rounding (R² 0.9975)
SAME_READING = 0.15  # on the 1:1 line
SAME_READING_AMONG_LEAKS = 0.3  # on the 1:1 line, in a table already seen to hold give-aways
# A result varies more than any one of its ingredients makes it vary. So a member that sways the target by
# more than the target's own spread is likelier to be the result, and the target its ingredient.
OUTWEIGHS = 1.1

_RATES = {"penetration-rate", "advance-rate", "penetration"}
_FROM_RATE = _RATES | {"fpi", "tpi", "specific-energy", "boring-time"}
_CALCULATED = _FROM_RATE | {"brittleness", "cu", "cc"}
_STATISTIC = re.compile(
    r"[-_. ]+(min|max|mean|m|avg|average|median|std|sd|var|range|slope|r2\b.*)$", re.IGNORECASE
)
_MADE_FROM = frozenset({
    "predicted", "estimated", "calculated", "fitted", "forecast", "pred", "est", "calc", "corrected",
    "normalised", "normalized", "log", "ln", "log10", "sqrt", "class", "category", "ratio", "residual", "error",
})  # fmt: skip
_CONVERSIONS = np.log10([1, 6, 1 / 6, 3.6, 1 / 3.6])  # besides powers of ten: minutes, hours and seconds


def find(table: Table, target: Column, candidates: Sequence[Column]) -> dict[str, str]:
    """The candidates to leave out, by name, each with a clause that says why."""
    found = dict(_by_formula(table, target, candidates))
    found |= {c.name: "its name says that it is made from it" for c in candidates if _named_after(c, target)}
    rows = _sample(table, target)
    if len(rows) >= 6:
        target = target.take(rows)
        columns = [c.take(rows) for c in candidates if c.name not in found]
        numbers = [c for c in columns if c.kind is Kind.NUMBER and len(np.unique(c.values)) > 1]
        found |= {c.name: why for c in columns if (why := _ranking(c, target, numbers))}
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


def _named_after(column: Column, target: Column) -> bool:
    """As "Predicted UCS", "UCS class" and "E/UCS" are, but not "UCS of the grout"."""
    own, name = vocabulary.words(column.name), vocabulary.words(target.name)
    factors = [vocabulary.words(part) for part in re.split(r"[/*×]", column.name)]
    rest = [word for word in own if word not in _MADE_FROM]
    return bool(name) and ((len(factors) > 1 and name in factors) or rest == name != own)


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


def _ranking(column: Column, target: Column, numbers: list[Column]) -> str:
    """Why a column that sorts the rows as the target does gives it away; "" if it does not."""
    rows = ~np.isnan(column.values)
    x, y = column.values[rows], target.values[rows]
    levels, codes, counts = np.unique(x, return_inverse=True, return_counts=True)
    if len(levels) < 2 or len(np.unique(y)) < 20 or _measured(column):
        return ""
    if 6 * len(levels) > len(x):
        in_order = any((np.diff(y[np.lexsort((y, sign * x))]) >= 0).all() for sign in (1, -1))
        in_step = not column.has_levels and (in_order or _closeness(x, y) > 0.9999)
        tells = in_step and not is_cause(column, target, numbers)
        return "it rises and falls in exact step with it" if tells else ""
    if len(levels) == 2 and counts.min() < 6:
        return ""
    low, high = np.full(len(levels), np.inf), np.full(len(levels), -np.inf)
    np.minimum.at(low, codes, y)
    np.maximum.at(high, codes, y)
    gaps = np.sort(low)[1:] - high[np.argsort(low)][:-1]
    # Classes cut from the target touch one another; real kinds of ground overlap, or lie well apart.
    banded = (gaps >= 0).all() and np.median(gaps) < max(0.2, 5 * len(levels) / len(x)) * np.median(
        high - low
    )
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
            sways = identities.sways(np.column_stack([c.values for c in members]), target.values).tolist()
            if not any(c.name in found for c in members) and _holds_result(members, sways):
                culprit = _derived_one(members, sways, cleared)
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
            culprit = _derived_one(members, relation.sways, cleared, relation.rounded_from)
            if _is_identity(relation, members, culprit) or _is_same_reading(relation, culprit, same_reading):
                alone = len(members) == 1 and same_reading <= SAME_READING
                if (
                    alone
                    and not _is_copy(relation, columns)
                    and is_cause(culprit, target, columns, _is_one_to_one(relation))
                ):
                    continue
                # When every member is a measurement, it is the target that was calculated.
                ground = [c for c in members if c.role is not Role.MACHINE]
                everything = ground if ground and all(map(_measured, members)) else [culprit]
                found |= {c.name: _describe(relation, target, members, c) for c in everything}
                cleared.update(c.name for c in members)
        if found:
            break
    return found


def _is_exact(relation: Relation, scatter: float) -> bool:
    """Whether the last digits of the columns account for all that the relation leaves."""
    return scatter <= max(min(1.5 * relation.rounding, 2 * CLOSE), 1e-5)


def _is_identity(relation: Relation, members: list[Column], culprit: Column) -> bool:
    """Whether the relation is someone's arithmetic, and not a law that the target follows."""
    whole, fitted = _is_exact(relation, relation.whole_scatter), _is_exact(relation, relation.scatter)
    exact = fitted and relation.scatter <= EXACT
    if len(members) == 1:
        close = relation.scatter <= 0.8 * CLOSE or (whole and relation.product)
        return exact or (whole and relation.whole_scatter <= WHOLE) or (close and not _measured(culprit))
    close = relation.whole_scatter <= (WHOLE if _measured(culprit) else CLOSE)
    if _is_definition(relation) and (
        whole or (close and relation.product and (relation.whole_scatter <= CLOSE / 2 or _entangled(members)))
    ):
        return True
    from_members = relation.rounded_from == len(members)
    if whole and relation.product and min(map(abs, relation.whole)) >= 1:
        # Strength is worked out from the failure load, over an area that hardly varies.
        return not from_members or max(relation.sways) > 0.9
    if exact and not identities.step(culprit.values) and relation.rounded_from == members.index(culprit):
        return True
    return (whole or close or exact) and not from_members and _holds_result(members, relation.sways)


def _is_definition(relation: Relation) -> bool:
    """Whether it needs no coefficient, but for a change of unit."""
    sizes = {abs(term) for term in relation.whole}
    return min(sizes) >= 1 and _is_conversion(relation.constant) if relation.product else sizes == {1}


def _is_conversion(factor: float) -> bool:
    return bool((np.abs((np.log10(factor) - _CONVERSIONS + 0.5) % 1 - 0.5) < 0.01).any())


def _holds_result(members: list[Column], sways: Sequence[float]) -> bool:
    return max(sways) > OUTWEIGHS and _entangled(members)


def _is_one_to_one(relation: Relation) -> bool:
    plain = relation.product and all(abs(power) == 1 for power in relation.whole)
    return plain and abs(relation.constant - 1) < 0.1


def _is_same_reading(relation: Relation, culprit: Column, tolerance: float) -> bool:
    return _is_one_to_one(relation) and relation.whole_scatter <= tolerance and not _measured(culprit)


def _is_copy(relation: Relation, columns: list[Column]) -> bool:
    """Whether one column is the target on another scale. A table's only input has to be the target itself."""
    straight = not relation.product or abs(relation.whole[0]) == 1
    scatter = relation.whole_scatter if relation.product else relation.scatter
    rescaled = straight and scatter <= EXACT and _is_exact(relation, scatter)
    return rescaled and (len(columns) > 1 or _is_one_to_one(relation))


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


def _derived_one(
    members: list[Column], sways: Sequence[float], cleared: set[str], rounded: int | None = None
) -> Column:
    """The likeliest to have been calculated: it has many digits and values, varies most, and stands last."""

    def likelihood(index: int) -> tuple[bool, bool, bool, float]:
        column = members[index]
        unrounded = not identities.step(column.values)
        # A result that was rounded coarsely has few values, yet is no measurement.
        values = column.known
        varied = 1 if index == rounded else len(np.unique(values)) / len(values)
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
