"""Writes the bundled examples: `python resources/examples/simulate.py`. No row of them was measured.

Ranges, means, spreads and correlations are those published for the Pahang–Selangor tunnel (three TBM
studies and one of brittleness) and for 165 rockfill shear tests. Where a study prints no figure, a comment
says what is assumed.
"""

import csv
import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

Columns = dict[str, Sequence[Any] | np.ndarray]

ZONES = np.array(["Fresh", "Slightly weathered", "Moderately weathered"])
ZONE_SHARES = np.array([5443, 5530, 1676]) / 12649  # of the mapped length

# UCS, BTS, RQD, RMR, weathering zone, thrust per cutter, RPM: from the advance rate study.
TBM_CORRELATIONS = np.array(
    [
        [1.00, 0.80, 0.71, 0.77, -0.12, -0.72, -0.76],
        [0.80, 1.00, 0.67, 0.73, -0.11, -0.67, -0.78],
        [0.71, 0.67, 1.00, 0.77, -0.22, -0.64, -0.68],
        [0.77, 0.73, 0.77, 1.00, -0.23, -0.72, -0.69],
        [-0.12, -0.11, -0.22, -0.23, 1.00, -0.05, 0.02],
        [-0.72, -0.67, -0.64, -0.72, -0.05, 1.00, 0.68],
        [-0.76, -0.78, -0.68, -0.69, 0.02, 0.68, 1.00],
    ]
)
# Least, greatest, mean, standard deviation, and the decimals that are written.
PENETRATION_INPUTS = {
    "UCS (MPa)": (49, 185, 122.7, 40.7, 1),
    "BTS (MPa)": (4.69, 15.1, 9.6, 3.2, 2),
    "RQD (%)": (10, 95, 53.5, 27.7, 0),
    "RMR": (46, 95, 72.74, 15.71, 0),
    "WZ": None,
    "Thrust per cutter (kN)": (83, 513.5, 276.8, 133.1, 0),
    "RPM (rev/min)": (4.5, 11.9, 8.6, 2.4, 1),
}
ADVANCE_INPUTS = {
    "UCS (MPa)": (45.4, 193, 134.68, 44.3, 1),
    "BTS (MPa)": (4.69, 15.68, 10.26, 4.04, 2),
    "RQD (%)": (10, 95, 53.79, 27.85, 0),
    "RMR": (46, 95, 72.74, 15.71, 0),
    "WZ": None,
    "Thrust per cutter (kN)": (91.34, 497.67, 303.26, 77.76, 0),
    "RPM (rev/min)": (4.54, 11.95, 8.91, 2.26, 1),
}


def persistent(random: Generator, rows: int, columns: int, resemblance: float) -> np.ndarray:
    """Standard normal series in which neighbouring rows correlate by `resemblance`."""
    series = random.standard_normal((rows, columns))
    for row in range(1, rows):
        series[row] = resemblance * series[row - 1] + np.sqrt(1 - resemblance**2) * series[row]
    return series


def correlated(series: np.ndarray, correlations: np.ndarray) -> np.ndarray:
    """The series mixed to have exactly these correlations, which a short persistent sample would miss."""
    centred = series - series.mean(axis=0)
    white = np.linalg.solve(np.linalg.cholesky(np.cov(centred.T)), centred.T)
    return (np.linalg.cholesky(correlations) @ white).T


def shaped(normal: np.ndarray, low: float, high: float, mean: float, sd: float, decimals: int) -> np.ndarray:
    """Normal scores as the beta distribution with this range, mean and spread."""
    centre, variance = (mean - low) / (high - low), (sd / (high - low)) ** 2
    size = centre * (1 - centre) / variance - 1
    share = stats.beta.ppf(stats.norm.cdf(normal), centre * size, (1 - centre) * size)
    return np.round(low + (high - low) * share, decimals)


def standard(values: Any) -> np.ndarray:
    return (values - np.mean(values)) / np.std(values)


def tbm_inputs(random: Generator, rows: int, ranges: dict[str, Any]) -> dict[str, np.ndarray]:
    # Assumed: zones of rock some hundreds of metres long, with scatter from one test to the next.
    series = 0.95 * persistent(random, rows, 7, 0.93) + 0.3 * random.standard_normal((rows, 7))
    zone_limits = stats.norm.ppf(ZONE_SHARES.cumsum()[:2])
    return {
        name: shaped(normal, *shape) if shape else ZONES[np.searchsorted(zone_limits, normal)]
        for (name, shape), normal in zip(ranges.items(), correlated(series, TBM_CORRELATIONS).T, strict=True)
    }


def penetration() -> tuple[Columns, Columns]:
    """A 7.5 km log, and the site investigation's view of the 3 km beyond it."""
    random = np.random.default_rng(1)
    bored, ahead, spacing = 300, 120, 25
    inputs = tbm_inputs(random, bored + ahead, PENETRATION_INPUTS)
    ucs, bts, rqd, rmr, zone, thrust, rpm = inputs.values()
    # Weights chosen so that RMR alone explains about 75% and BTS 65%, as published, and all inputs 90%.
    signal = standard(
        -0.28 * standard(rmr)
        - 0.26 * np.tanh(1.3 * standard(bts))
        - 0.10 * standard(ucs)
        - 0.04 * standard(rqd)
        + 0.10 * standard(np.log(thrust))
        + 0.08 * standard(rpm)
        + 0.07 * standard(rmr) * np.minimum(standard(thrust), 0)
        + 0.12 * (zone == ZONES[2])
    )
    noise = 0.22 * persistent(random, len(ucs), 1, 0.8)[:, 0] + 0.2 * random.standard_normal(len(ucs))
    rate = np.clip(2.4 + 0.6 * standard(signal + noise), 1.11, 3.75).round(2)
    chainage = 1000 + spacing * np.arange(bored + ahead + 1)
    log: Columns = {"Chainage (m)": chainage[:bored]}
    log |= {name: values[:bored] for name, values in inputs.items()} | {"PR (m/h)": rate[:bored]}

    cuts = bored + np.array([0, 8, 18, 24, 34, 46, 52, 62, 74, 80, 90, 102, 110, ahead])
    stretches = [slice(start, end) for start, end in itertools.pairwise(cuts)]
    profile: Columns = {"From (m)": chainage[cuts[:-1]], "To (m)": chainage[cuts[1:]]}
    profile["WZ"] = [max(ZONES, key=list(zone[rows]).count) for rows in stretches]
    for name, unit, values, decimals in (
        ("UCS", " (MPa)", ucs, 0),
        ("BTS", " (MPa)", bts, 1),
        ("RQD", " (%)", rqd, 0),
        ("RMR", "", rmr, 0),
    ):
        for word, percentile in ((" min", 5), ("", 50), (" max", 95)):
            found = [np.percentile(values[rows], percentile) for rows in stretches]
            profile[name + word + unit] = np.round(found, decimals)
    return log, profile


def advance() -> Columns:
    random = np.random.default_rng(2)
    rows = 400
    inputs = tbm_inputs(random, rows, ADVANCE_INPUTS)
    ucs, bts, rqd, rmr, _, thrust, rpm = inputs.values()
    # The study's regression, which explains 92%. Its networks explain 96%, so part of the rest is a curve.
    line = 0.6373 - 0.0026 * rqd - 0.001639 * ucs - 0.006364 * rmr - 0.00788 * bts
    line += 0.003002 * thrust + 0.04858 * rpm
    curve = 0.11 * standard(standard(line) ** 2)
    noise = 0.08 * persistent(random, rows, 1, 0.8)[:, 0] + 0.08 * random.standard_normal(rows)
    rate = np.clip(line + curve + noise, 0.2, 2.57).round(2)
    return {"Chainage (m)": 500 + 20 * np.arange(rows), **inputs, "Advance rate (m/h)": rate}


def brittleness() -> Columns:
    random = np.random.default_rng(3)
    rows = 85
    # Rn, Vp, density, Is50, BI. Assumed, so as to give the published R² of 0.74, 0.79 and 0.82 for the best
    # two, three and four inputs.
    correlations = np.array(
        [
            [1.00, 0.62, 0.52, 0.58, 0.745],
            [0.62, 1.00, 0.50, 0.55, 0.775],
            [0.52, 0.50, 1.00, 0.45, 0.725],
            [0.58, 0.55, 0.45, 1.00, 0.700],
            [0.745, 0.775, 0.725, 0.700, 1.00],
        ]
    )
    rn, vp, density, is50, index = correlated(persistent(random, rows, 5, 0.5), correlations).T
    return {
        "Rn": shaped(rn, 20, 59, 37.16, 10.12, 0),
        "Vp (m/s)": shaped(vp, 2910, 7943, 4975, 1199, 0),
        "Dry density (g/cm3)": shaped(density, 2.38, 2.75, 2.536, 0.079, 2),
        "Is50 (MPa)": shaped(is50, 0.8722, 6.59, 3.441, 1.118, 2),
        "BI": shaped(index, 10.12, 16.75, 12.61, 1.554, 2),
    }


def rockfill() -> Columns:
    """33 materials, each sheared at five normal stresses. As in the paper, no column names the material."""
    random = np.random.default_rng(4)
    materials, tests = 33, 5
    d90 = np.exp(random.uniform(np.log(12), np.log(100), materials))
    d60 = d90 * random.uniform(0.3, 0.8, materials)
    d30 = np.maximum(d60 * random.uniform(0.12, 0.6, materials), 0.56)
    d10 = d30 * np.exp(random.uniform(np.log(0.03), np.log(0.7), materials))
    d10, d30, d60, d90 = sizes = np.round([d10, d30, d60, d90], 2)
    # Percent passing, read off the grading curve at the sieves that define the two moduli.
    sieves = np.log([0.075, 0.15, 0.3, 0.6, 1.18, 2.36, 4.75, 9.5, 19, 37.5, 75])
    curves = np.log(np.vstack([d10 / 8, sizes, d90 * 1.4])).T
    passing = np.array([np.interp(sieves, curve, [0, 0.1, 0.3, 0.6, 0.9, 1]) for curve in curves])
    hardness = random.choice([1, 2, 3, 4, 5, 6], materials, p=[0.06, 0.1, 0.17, 0.27, 0.28, 0.12])
    grades = np.array([1, 5, 25, 50, 100, 250, 400])  # the ISRM limits of R1 to R6, MPa
    weight = 15.5 + 0.6 * hardness + 0.8 * np.log(d60 / d10) + random.normal(0, 1.1, materials)

    # Assumed: the friction angle falls with the logarithm of stress, and rises with hardness and packing.
    angle = 40 + 1.3 * (hardness - 4) + 0.7 * (weight - 20) + 1.2 * np.log(d60 / 20)
    angle += random.normal(0, 1.3, materials)
    top = np.exp(random.uniform(np.log(0.4), np.log(4.5), materials))
    stress = np.outer(top, [0.1, 0.25, 0.5, 0.75, 1]).round(3)
    angles = angle[:, None] - 6 * np.log10(stress) + random.normal(0, 0.7, stress.shape)
    each: dict[str, Any] = {
        **{f"D{share} (mm)": size for share, size in zip((10, 30, 60, 90), sizes, strict=True)},
        "Cc": np.round(d30**2 / (d10 * d60), 2),
        "Cu": np.round(d60 / d10, 1),
        "GM": passing[:, :10].sum(axis=1).round(2),
        "FM": (1 - passing[:, 1:]).sum(axis=1).round(2),
        "Hardness": hardness,
        "UCS min (MPa)": grades[hardness - 1],
        "UCS max (MPa)": grades[hardness],
        "Dry unit weight (kN/m3)": weight.round(1),
    }
    return {name: np.repeat(values, tests) for name, values in each.items()} | {
        "Normal stress (MPa)": stress.ravel(),
        "Shear strength (MPa)": (stress * np.tan(np.radians(angles))).round(3).ravel(),
    }


def write(folder: Path) -> None:
    log, profile = penetration()
    for name, columns in (
        ("penetration", log),
        ("ground-ahead", profile),
        ("advance", advance()),
        ("brittleness", brittleness()),
        ("rockfill", rockfill()),
    ):
        with (folder / f"simulated-{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(columns)
            for row in zip(*columns.values(), strict=True):
                writer.writerow(cell if isinstance(cell, str) else f"{cell:g}" for cell in row)


if __name__ == "__main__":
    write(Path(__file__).parent)
