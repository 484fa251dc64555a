"""Descriptive statistics of columns, as Excel computes them. Blank cells are skipped."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from engine.arrays import Mask, Matrix, Vector

WHISKER = 1.5  # interquartile ranges beyond the quartiles (Tukey 1977)
_DENSITY_POINTS = 120


@dataclass(frozen=True)
class Summary:
    """NaN marks a figure that too few values leave undefined."""

    count: int
    missing: int
    minimum: float = math.nan
    lower_quartile: float = math.nan
    median: float = math.nan
    upper_quartile: float = math.nan
    maximum: float = math.nan
    mean: float = math.nan
    sd: float = math.nan  # of a sample: STDEV.S
    skewness: float = math.nan  # SKEW
    kurtosis: float = math.nan  # in excess of a normal distribution's: KURT


def present(values: Vector) -> Vector:
    return values[~np.isnan(values)]


def summarise(values: Vector) -> Summary:
    known = present(values)
    n = len(known)
    if not n:
        return Summary(0, len(values))
    low, lower, median, upper, high = np.quantile(known, [0, 0.25, 0.5, 0.75, 1]).tolist()
    mean = float(known.mean())
    sd = math.nan if n < 2 else float(known.std(ddof=1)) if high > low else 0.0
    skewness = kurtosis = math.nan
    if sd > 0 and n > 2:
        z = (known - mean) / sd
        squares = z * z
        skewness = n / ((n - 1) * (n - 2)) * float((squares * z).sum())
        if n > 3:
            fourth = n * (n + 1) / (n - 1) * float((squares * squares).sum())
            kurtosis = (fourth - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3))
    return Summary(n, len(values) - n, low, lower, median, upper, high, mean, sd, skewness, kurtosis)


def fences(values: Vector) -> tuple[float, float]:
    """The limits outside which a box plot draws single points."""
    known = present(values)
    if not len(known):
        return math.nan, math.nan
    lower, upper = np.quantile(known, [0.25, 0.75]).tolist()
    return lower - WHISKER * (upper - lower), upper + WHISKER * (upper - lower)


def outside(values: Vector, limits: tuple[float, float]) -> Mask:
    return (values < limits[0]) | (values > limits[1])


def ranks(values: Vector) -> Vector:
    """From 1, with ties sharing their mean rank and blanks left blank."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.where(np.isnan(values), np.nan, (np.cumsum(counts) - (counts - 1) / 2)[codes])


def correlations(columns: Sequence[Vector], by_rank: bool = False) -> Matrix:
    """Pearson's r of every pair on the rows that have both; with `by_rank`, of each column's ranks."""
    x = np.column_stack([ranks(values) if by_rank else values for values in columns])
    known = (~np.isnan(x)).astype(float)
    x = np.nan_to_num(x - np.nansum(x, axis=0) / np.maximum(known.sum(axis=0), 1))
    counts, sums, squares = known.T @ known, x.T @ known, (x * x).T @ known
    with np.errstate(all="ignore"):
        variances = squares - sums**2 / counts
        variances[variances <= 1e-12 * squares] = np.nan
        return np.clip((x.T @ x - sums * sums.T / counts) / np.sqrt(variances * variances.T), -1, 1)


def normal_scores(orders: Vector, count: int) -> Vector:
    """Where the values of these ranks fall in a normal sample of `count` (Blom 1958)."""
    inverse = NormalDist().inv_cdf
    return np.array([inverse(share) for share in ((orders - 0.375) / (count + 0.25)).tolist()])


def density(values: Vector) -> tuple[Vector, Vector]:
    """Places across the range, and a Gaussian kernel density there (Scott's bandwidth), with its peak at 1."""
    known = present(values)
    counts, edges = np.histogram(known, _DENSITY_POINTS)
    places = (edges[1:] + edges[:-1]) / 2
    bandwidth = max(known.std() * len(known) ** -0.2, (edges[1] - edges[0]) / 2)
    heights = np.exp(-0.5 * ((places[:, None] - places) / bandwidth) ** 2) @ counts
    return places, heights / heights.max()


def bin_edges(values: Vector) -> Vector:
    """Histogram bins of a round width near the Freedman–Diaconis one; values read in coarse steps get a bin each."""
    known = present(values)
    if not len(known) or not np.ptp(known):
        return (known[0] if len(known) else 0.0) + np.array([-0.5, 0.5])
    low, lower, upper, high = np.quantile(known, [0, 0.25, 0.75, 1])
    span = high - low
    width = np.clip(2 * (upper - lower) / len(known) ** (1 / 3), span / 40, span / (np.log2(len(known)) + 1))
    decade = 10 ** np.floor(np.log10(width))
    width = min(decade * np.array([1, 2, 5, 10]), key=lambda step: abs(np.log(step / width)))
    step = np.diff(np.unique(known[:5000].round(9))).min(initial=span)
    if width <= step * 1.001 and np.allclose((known - low) / step, np.round((known - low) / step), atol=1e-4):
        return low + step * (np.arange(round(span / step) + 2) - 0.5)
    # Edges stand a hair low, so that 1.2 never falls short of an edge computed as 1.2000000000000002.
    start = min(np.floor(low / width) * width, low) - 1e-9 * width
    return start + width * np.arange(int((high - start) / width) + 2)
