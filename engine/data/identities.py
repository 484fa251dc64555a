"""Finds sets of columns from which arithmetic alone gives another column back.

Products and ratios are sums of logarithms, so one search for exact linear fits finds them all. Measured
relations have scatter and odd exponents; a calculated one has whole exponents and only rounding for scatter.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from math import comb

import numpy as np

from engine.arrays import Indices, Matrix, Vector

MOST_MEMBERS = 8
_CHECKED = 12  # the best sets of each size that are fitted in full
_SPARSE_PATTERNS = 12


@dataclass(frozen=True)
class Relation:
    """How nearly some columns give the target. Scatter is a share of the target's own spread."""

    members: tuple[int, ...]
    product: bool  # of powers; otherwise a sum
    scatter: float  # with fitted coefficients
    whole_scatter: float  # with `whole` for coefficients
    whole: tuple[float, ...]  # exponents in halves, or signed powers of ten
    constant: float  # the factor or the term that goes with `whole`
    rounding: float  # the scatter that the columns' last digits would cause
    sways: tuple[float, ...]  # how far each member moves the result, as a share of how far it moves in all
    # Which was worked out last, by its digits: a place in `members`, or the next for the target.
    rounded_from: int | None


def relations(x: Matrix, y: Vector) -> Iterator[list[Relation]]:
    """The closest products and sums of one column, then of two, and so on."""
    searches = []
    for product in (True, False):
        u, v = (_log(x), _log(y)) if product else (x, y)
        searches += [(product, _best_sets(u[rows][:, kept], v[rows], kept)) for rows, kept in _blocks(u, v)]
    for _ in range(min(MOST_MEMBERS, x.shape[1])):
        sets = dict.fromkeys(
            (members, product) for product, search in searches for members in next(search, [])
        )
        fits = (_fit(x, y, members, product) for members, product in sets)
        yield sorted((fit for fit in fits if fit), key=lambda fit: min(fit.scatter, fit.whole_scatter))


def surfaces(x: Matrix, y: Vector, tolerance: float) -> list[tuple[int, ...]]:
    """Pairs and triples of which the target is a smooth function, such as a·b + c or a·tan(b)."""
    kept = np.flatnonzero(np.isnan(x).mean(axis=0) < 0.2)
    rows = np.flatnonzero(~np.isnan(x[:, kept]).any(axis=1))
    rows = rows[:: max(1, len(rows) // 150)]
    x, y = x[rows], y[rows]
    found: list[tuple[int, ...]] = []
    for size, highest, most_columns in ((2, 4, 40), (3, 3, 16)):
        degrees = [d for d in range(2, highest + 1) if 2.4 * comb(size + d, d) <= len(np.unique(y))]
        if not degrees or not size <= len(kept) <= most_columns:
            continue
        terms = [t for d in range(degrees[-1] + 1) for t in combinations_with_replacement(range(size), d)]
        sets = np.array(list(combinations(kept, size)))
        exact = np.zeros(len(sets), bool)
        for u, v in ((x, y), (_log_where_positive(x), _log_where_positive(y))):
            z = _standard(u).T[sets]
            design = np.stack([z[:, term].prod(axis=1) for term in terms], axis=2)
            weights = np.ones((len(sets), len(v), 1))
            for _ in range(2):
                weighted = (design * weights).mT
                gram = _invertible(weighted @ design)
                errors = np.abs(v - (design @ np.linalg.solve(gram, weighted @ v[:, None]))[..., 0])
                limit = np.quantile(errors, 0.9, axis=1)
                weights = (errors <= limit[:, None])[..., None]
            exact |= limit <= tolerance * _spread(v)
        smaller = [set(members) for members in found]
        found += [tuple(s) for s in sets[exact].tolist() if not any(pair <= set(s) for pair in smaller)]
    # A plane or a power law is one of the `relations`, which tell more about it.
    fits = {members: [_fit(x, y, members, product) for product in (True, False)] for members in found}
    return [members for members in found if not any(f and f.scatter <= tolerance for f in fits[members])]


def sways(x: Matrix, y: Vector) -> Vector:
    """As in `Relation`, for the plane that lies nearest a surface."""
    z = _standard(np.column_stack([x, y])[~np.isnan(x).any(axis=1)])
    return np.abs(np.linalg.lstsq(z[:, :-1] - z[:, :-1].mean(axis=0), z[:, -1])[0])


def _invertible(gram: Matrix) -> Matrix:
    """The slightest ridge, for columns that repeat one another."""
    return gram + np.eye(gram.shape[-1]) * (1e-11 * gram + 1e-9)


def _log(values: Matrix) -> Matrix:
    return np.log(np.where(values == 0, np.nan, np.abs(values)))


def _log_where_positive(values: Matrix) -> Matrix:
    return np.where((values > 0).all(axis=0), _log(values), values)


def _spread(values: Vector) -> float:
    """A spread that a few mistyped cells do not move."""
    middle = len(values) // 2
    distances = np.abs(values - np.partition(values, middle)[middle])
    most = int(0.85 * (len(values) - 1) + 0.5)
    return float(np.partition(distances, most)[most])


def _standard(x: Matrix) -> Matrix:
    """Centred on the median and scaled by the mean distance from it, with blanks at the centre."""
    present = (~np.isnan(x)).sum(axis=0)
    centred = np.nan_to_num(x - np.sort(x, axis=0)[present // 2, np.arange(x.shape[1])])
    scale = np.abs(centred).mean(axis=0)
    return centred / np.where(scale > 0, scale, 1)


def _blocks(x: Matrix, y: Vector) -> Iterator[tuple[Indices, Indices]]:
    """Rows and columns that are nearly free of blanks: all rows, then the rows of each patchy column."""
    present = ~np.isnan(x) & ~np.isnan(y)[:, None]
    waiting = present.sum(axis=0) >= 6
    rows = ~np.isnan(y)
    for _ in range(_SPARSE_PATTERNS):
        if not waiting.any():
            return
        kept = present[rows].mean(axis=0) >= 0.9
        if kept.any():
            complete = rows & present[:, kept].all(axis=1)
            yield np.flatnonzero(complete if 2 * complete.sum() >= rows.sum() else rows), np.flatnonzero(kept)
        waiting &= ~kept
        rows = present[:, np.argmax(waiting * present.sum(axis=0))]


def _best_sets(x: Matrix, y: Vector, labels: Indices) -> Iterator[list[tuple[int, ...]]]:
    """Beam search for the least squared error; it tries every triple of up to about 80 columns."""
    z = _standard(np.column_stack([x, y]))
    # Shrinking a whole row keeps an identity exact, and stops one wild cell from ruling the fit.
    weights = 1 / np.maximum(1, np.abs(z).max(axis=1) / 3)
    z = (z - np.average(z, axis=0, weights=weights**2)) * weights[:, None]
    z /= np.maximum(np.linalg.norm(z, axis=0), 1e-12)
    gram, count = z.T @ z, x.shape[1]
    sets, bases = np.zeros((1, 0), np.int64), np.zeros((1, 0, count + 1))
    for size in range(1, count + 1):
        unexplained = np.diag(gram) - np.einsum("bkp,bkp->bp", bases, bases)
        shared = gram[-1, :-1] - np.einsum("bk,bkp->bp", bases[:, :, -1], bases[:, :, :-1])
        fresh = unexplained[:, :-1] > 1e-9
        errors = np.where(
            fresh, unexplained[:, -1:] - shared**2 / np.maximum(unexplained[:, :-1], 1e-9), np.inf
        )
        width = 250_000 // count if size < 3 else 100
        best = np.flatnonzero(fresh)
        if len(best) > size * width:
            best = best[np.argpartition(errors.flat[best], size * width)[: size * width]]
        parents, added = np.divmod(best[np.argsort(errors.flat[best], kind="stable")], count)
        grown = np.sort(np.column_stack([sets[parents], added]), axis=1)
        codes = grown @ (count + 1) ** np.arange(size)  # may wrap, which only risks passing over a set
        first = np.sort(np.unique(codes, return_index=True)[1])[:width]
        sets, parents, added = grown[first], parents[first], added[first]
        yield [tuple(members) for members in labels[sets[:_CHECKED]].tolist()]
        direction = gram[added] - np.einsum("bk,bkp->bp", bases[parents, :, added], bases[parents])
        direction /= np.sqrt(unexplained[parents, added])[:, None]
        bases = np.concatenate([bases[parents], direction[:, None]], axis=1)


def _fit(x: Matrix, y: Vector, members: tuple[int, ...], product: bool) -> Relation | None:
    """A trimmed fit on the complete rows. None if they are too few, or a member adds nothing."""
    raw = np.column_stack([x[:, members], y])
    data = _log(raw) if product else raw
    complete = ~np.isnan(data).any(axis=1)
    raw, data = raw[complete], data[complete]
    u, v = data[:, :-1], data[:, -1]
    distinct = len(np.unique(v))
    # A few values fit anything, so a target that has so few must be matched by one column in every row.
    few = distinct <= 5 * len(members)
    if (few and (len(members) > 1 or distinct < 3 or len(v) < 12)) or not (spread := _spread(v)):
        return None
    if len(np.unique(u.sum(axis=1))) < min(12, distinct / 2):
        return None  # a few kinds of ground, well apart, are not a calculation
    z = _standard(u)
    design = np.column_stack([z, np.ones(len(v))])
    kept = np.argsort(np.abs(z).max(axis=1))[: int(0.95 * len(v)) + 1]
    for _ in range(3):
        inverse = np.linalg.inv(_invertible(design[kept].T @ design[kept]))
        terms = inverse @ (design[kept].T @ (v[kept] - v[0]))
        errors = v - v[0] - design @ terms
        kept = np.argsort(np.abs(errors))[: int(0.85 * len(v)) + 1]
    scatter = (np.abs(errors).max() if few else _spread(errors)) / spread
    own_part = np.abs(terms[:-1]) / np.sqrt(np.abs(np.diag(inverse)[:-1]) * len(kept)) / spread
    if scatter > 0.5 or not (own_part > max(0.7 * scatter, 1e-6)).all() or not np.ptp(u, axis=0).all():
        return None
    slopes = terms[:-1] * np.ptp(z, axis=0) / np.ptp(u, axis=0)
    sizes = np.abs(slopes)
    nearest = np.where(sizes < 0.6, 0.5, np.where(sizes < 3.5, np.round(sizes), 3))
    whole = np.sign(slopes) * (nearest if product else 10 ** np.round(np.log10(sizes)))
    rest = v - u @ whole
    steps = np.array([step(column) for column in raw.T]) / (np.abs(raw) if product else np.ones_like(raw))
    halves = np.abs(steps * np.append(slopes, 1)) / 2  # how far each cell's rounding can move the result
    whole_scatter = (np.ptp(rest) if few else _spread(rest)) / spread
    as_whole = whole_scatter <= 1.5 * scatter
    return Relation(
        members,
        product,
        float(scatter),
        float(whole_scatter),
        tuple(whole.tolist()),
        float(np.exp(np.clip(np.median(rest), -700, 700)) if product else np.median(rest)),
        float(0.9 * np.linalg.norm(np.median(halves, axis=0)) / spread),
        tuple((np.abs(terms[:-1]) / np.abs(v - np.median(v)).mean()).tolist()),
        _rounded_from(rest if as_whole else errors, halves),
    )


def step(values: Vector) -> float:
    """What the values were rounded to; 0 if they were not."""
    values = values[~np.isnan(values)]
    distinct = np.unique(values)
    if len(distinct) < 2:
        return 0.0
    places = 7 - np.ceil(np.log10(np.abs(distinct).max()))
    scaled = distinct * 10**places
    if np.abs(scaled - np.round(scaled)).max() < 1e-3:
        return float(np.gcd.reduce(np.diff(np.round(scaled).astype(np.int64))) / 10**places)
    return float(np.diff(distinct).min()) if len(distinct) < 0.7 * len(values) else 0.0  # in another unit


def _rounded_from(errors: Vector, halves: Matrix) -> int | None:
    """A calculated column is the one with all its digits, or the one whose half step the errors just fill."""
    errors = np.abs(errors - np.median(errors))
    middle, most = np.quantile(errors[:, None] / np.maximum(halves, 1e-300), (0.5, 0.85), axis=0)
    fitting = ~halves.any(axis=0) if most.min() < 1e-4 else (middle > 0.25) & (most < 1.15)
    return int(np.argmax(fitting)) if fitting.sum() == 1 else None
