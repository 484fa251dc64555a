"""Units as headers spell them. Recognising one is quick; only converting loads Pint."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import numpy as np

from engine.arrays import Vector
from engine.errors import UserError

# Pint's name for a unit, then the other ways in which logs spell it.
_SPELLINGS = """
m M metre metres meter meters mMD mbgl mOD mAOD masl 米 м|mm 毫米 мм|cm см|km|um μm micron microns|ft feet foot|
inch in inches|s sec secs second seconds 秒|ms|us μs|min mins minute minutes 分钟 мин|
hour h H hr hrs hours 小时 ч|day d days 天|week wk weeks|month months|year yr years|shift shifts|
g|kg|mg|tonne t tonnes ton tons|lb lbs|N|kN кН|MN|kgf|tf tonf|lbf|kip kips|
Pa|kPa кПа|MPa МПа megapascals|GPa ГПа|bar bars|mbar|psi|ksi|psf|ksf|tsf|pcf|
J|kJ|MJ|W|kW|MW|kWh|A|V|Hz|liter l L litre litres|ml|cc|percent % pct VolPercent vol% wt%|permille ‰|ppm|
degree ° deg degs degrees grad o|rad|degC °C|degF °F|rev r revs revolution U 转|rpm|
cutter cutters disc|ring rings|blow blows|joint joints fractures|Lugeon
"""
_ATOMS = {word: group.split()[0] for group in _SPELLINGS.split("|") for word in group.split()}
# Case tells few units apart, and people type Mpa and KN; single letters must be exact.
_ATOMS |= {
    word.lower(): atom for word, atom in _ATOMS.items() if len(word) > 1 and word.lower() not in _ATOMS
}
_ATOMS |= {"Mg": "tonne"}
_RUN_TOGETHER = {
    "nm": "N*m",
    "knm": "kN*m",
    "mnm": "MN*m",
    "kg/cm2": "kgf/cm**2",
    "mps": "m/s",
    "m/s": "m/s",
    "km/s": "km/s",
}
_FACTOR = re.compile(r"([/·⋅*×. -]*)([^\d/·⋅*×.^ -]+)(?:(?:\^|\*\*)?(-?[1-4]))?")
_DEFINITIONS = (
    "rev = [turning]",  # Pint's revolution is 2π, which would put 6.28 between rpm and 1/min
    "rpm = rev / minute",
    "tsf = 2000 * lbf / ft ** 2",
    "ksf = kip / ft ** 2",
    "psf = lbf / ft ** 2",
    "pcf = lb / ft ** 3",
    *(f"{name} = [{name}]" for name in ("cutter", "ring", "shift", "Lugeon")),
    *(f"{name} = count" for name in ("blow", "joint")),
)

# Enough to tell what a column can be, and its order of magnitude, without Pint's half second of loading.
SIZES: dict[str, dict[str, float]] = {
    "length": {"m": 1, "mm": 1e-3, "cm": 1e-2, "km": 1e3, "um": 1e-6, "ft": 0.3048, "inch": 0.0254},
    "stress": {"MPa": 1, "Pa": 1e-6, "kPa": 1e-3, "GPa": 1e3, "bar": 0.1, "psi": 0.006895, "ksi": 6.895}
    | {"N/mm**2": 1, "MN/m**2": 1, "kN/m**2": 1e-3, "kgf/cm**2": 0.09807},
    "speed": {"m/s": 1, "km/s": 1e3, "ft/s": 0.3048, "m/hour": 1 / 3600, "ft/hour": 0.3048 / 3600}
    | {"mm/min": 1 / 60e3, "cm/min": 1 / 6e3, "m/min": 1 / 60, "mm/s": 1e-3, "m/day": 1 / 86400},
    "force": {"kN": 1, "N": 1e-3, "MN": 1e3, "tf": 9.807, "kip": 4.448},
    "torque": {"kN*m": 1, "N*m": 1e-3, "MN*m": 1e3},
    "density": {"kg/m**3": 1, "g/cm**3": 1e3, "g/cc": 1e3, "tonne/m**3": 1e3},
    "unit weight": {"kN/m**3": 1},
    "penetration": {"mm/rev": 1, "inch/rev": 25.4},
    "force per cutter": {"kN/cutter": 1},
    "turning": {"rpm": 1, "rev/min": 1},
    "time": {"hour": 1, "min": 1 / 60, "s": 1 / 3600, "day": 24},
    "angle": {"degree": 1, "rad": 57.3},
    "share": {"percent": 1},
}
_SIZE_OF = {unit: (kind, size) for kind, sizes in SIZES.items() for unit, size in sizes.items()}


@lru_cache(maxsize=1024)
def expression(unit: str) -> str:
    """`unit` as Pint writes it ("kg/m3" is "kg/m**3"), or "" if it is not a unit."""
    if len(unit) > 40:
        return ""
    text = unicodedata.normalize("NFKC", unit).replace("−", "-").replace(" per ", "/").strip().rstrip(".")
    if text.lower() in _RUN_TOGETHER:
        return _RUN_TOGETHER[text.lower()]
    text = text.removeprefix("1") if text.startswith("1/") else text
    written, position = "", 0
    while position < len(text):
        factor = _FACTOR.match(text, position)
        atom = factor and (_ATOMS.get(factor[2]) or (len(factor[2]) > 1 and _ATOMS.get(factor[2].lower())))
        if not factor or not atom or (position and not factor[1]):
            return ""
        written += ("/" if "/" in factor[1] else "*") + atom + (f"**{factor[3]}" if factor[3] else "")
        position = factor.end()
    written = "1" + written if written.startswith("/") else written[1:]
    return "rpm" if written in ("1/min", "min**-1") else written


def is_unit(text: str) -> bool:
    return bool(expression(text))


def dimension(unit: str) -> str:
    """What one of the common units measures ("stress"), or "" for any other."""
    return _SIZE_OF.get(expression(unit), ("", 0))[0]


def rough_factor(from_unit: str, to_unit: str) -> float | None:
    """The factor between two common units, to four figures: for judging values, not for converting them."""
    if not dimension(from_unit) or dimension(from_unit) != dimension(to_unit):
        return None
    return _SIZE_OF[expression(from_unit)][1] / _SIZE_OF[expression(to_unit)][1]


def convert(values: Vector, from_unit: str, to_unit: str) -> Vector:
    """`values` in `to_unit`. Two spellings of one unit leave them exactly as they are."""
    source, wanted = expression(from_unit), expression(to_unit)
    if from_unit == to_unit or (source and source == wanted):
        return values
    for unit, known in ((from_unit, source), (to_unit, wanted)):
        if not known:
            cause = f'the unit "{unit}" is not known' if unit else "one of the units is not stated"
            raise UserError(f'"{from_unit}" cannot be converted to "{to_unit}": {cause}.')
    registry = _registry()
    # To Pint, angles and percentages are both pure numbers.
    mixed = {dimension(from_unit), dimension(to_unit)} == {"angle", "share"}
    if mixed or not registry.Unit(source).is_compatible_with(wanted):
        raise UserError(f"{from_unit} cannot be converted to {to_unit}: they measure different things.")
    return _without_dust(
        np.asarray(registry.Quantity(np.asarray(values, float), source).to(wanted).magnitude)
    )


def _without_dust(values: Vector) -> Vector:
    """To 14 figures, so that 0.1205 GPa is exactly 120.5 MPa, and falls on the same side of a tree's split."""
    with np.errstate(all="ignore"):
        places = 13 - np.floor(np.log10(np.abs(values)))
        scale = 10.0**places  # exact up to 1e22
        return np.where((places >= 0) & (places <= 22), np.round(values * scale) / scale, values)


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(on_redefinition="ignore")
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry
