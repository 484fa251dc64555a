"""One header cell, split into the column's name and its unit."""

from __future__ import annotations

import re

from engine.data import units, vocabulary

_FULL_WIDTH = str.maketrans("（）［］【】％／", "()[][]%/")
# How m² and m³ are spelt once a Western file has been through a Central European or Cyrillic Windows.
_POWERS = re.compile(r"(?<=m)[˛Іłі](?![^\W_])")
_BRACKET = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]|\{([^{}]*)\}")
NO_UNIT = frozenset({"-", "–", "—", "--", "/", "none", "unitless", "dimensionless"})
CLOCK_FORMATS = re.compile(r"h{1,2}:mm(:ss)?|mm:ss|[dmy]{1,4}([-/.][dmy]{1,4}){2}(.?hh:mm(:ss)?)?", re.I)
# Suffixes of programs and databases, whose names cannot hold a slash or a sign.
_SUFFIXES = {
    "mpa": "MPa", "kpa": "kPa", "gpa": "GPa", "kn": "kN", "knm": "kN·m", "mmd": "m", "mps": "m/s",
    "kms": "km/s", "kmps": "km/s", "mh": "m/h", "mhr": "m/h", "mmmin": "mm/min", "mmpmin": "mm/min",
    "mmrev": "mm/rev", "kgpm3": "kg/m³", "kgm3": "kg/m³", "gcm3": "g/cm³", "gpcm3": "g/cm³", "gcc": "g/cm³",
    "knm3": "kN/m³", "pct": "%", "percent": "%", "volpercent": "%", "deg": "°",
}  # fmt: skip
# After a name, these are more often words than units: "UCS min", "Zone A", "Day shift".
_ALSO_WORDS = re.compile(
    r"[a-z]|min|in|(shift|ring|cutter|joint|blow|rev|day|year|bar)s?|disc|us|cc|tf", re.I
)


def tidy(text: str) -> str:
    text = _POWERS.sub(lambda sign: "²" if sign[0] in "˛І" else "³", text.translate(_FULL_WIDTH))
    return " ".join(text.split())


def unit_in(text: str) -> str | None:
    """The unit that a cell or a bracket holds: "" if it says that there is none, None if it is no unit."""
    if bracket := _BRACKET.fullmatch(text):
        text = bracket[bracket.lastindex or 0]
    text = text.strip().removeprefix("in ")
    if text.lower() in NO_UNIT:
        return ""
    if spelt_out := re.fullmatch(r"(\S+) (?:in a|in one|per) (\S+)(?: \w+)?", text):
        text = f"{spelt_out[1]}/{spelt_out[2]}".replace("^3", "³").replace("^2", "²")
    for unit in (text, text.split(",")[0]):
        if units.is_unit(unit) or CLOCK_FORMATS.fullmatch(unit):
            return unit
    # A rate of which only one side is known, such as blows/300mm or €/m.
    rate = "/" in text and len(text) < 20
    return text if rate and any(len(p) > 1 and units.is_unit(p) for p in re.split(r"[/\d ]+", text)) else None


def split_unit(header: str) -> tuple[str, str]:
    """("UCS", "MPa") from "UCS (MPa)", "UCS [MPa]", "UCS, MPa", "UCS / MPa" or "UCS_MPa"."""
    header = tidy(header)
    for bracket in reversed(list(_BRACKET.finditer(header))):
        unit = unit_in(bracket[0])
        if unit is None and bracket[2] and bracket.end() == len(header) and not bracket[2].isdigit():
            unit = bracket[2].strip()  # square brackets are kept for units
        name = tidy(f"{header[: bracket.start()]} {header[bracket.end() :]}").strip(" ,_")
        glued = re.match(r"[-/*]?\w", header[bracket.end() :])  # "T(V/N)-slope" is a name
        if unit is not None and name and not glued:
            return name, unit
    for gap in re.finditer(r"\s*,\s*| in |\s*/\s*|[_ ]|(?=%$)", header):
        name, suffix = header[: gap.start()], header[gap.end() :]
        if name and (unit := _suffix_unit(name, suffix, gap[0])):
            return name, unit
    return header, ""


def _suffix_unit(name: str, suffix: str, gap: str) -> str:
    if suffix == "ms" and vocabulary.recognise(name) in ("vp", "vs"):
        return "m/s"
    unit = suffix.replace("_per_", "/").replace("_", "/")
    unit = _SUFFIXES.get(unit.lower().replace("/", "") if gap == "_" else unit.lower(), unit)
    if not units.is_unit(unit) or " " in unit:
        return ""
    quantity = vocabulary.QUANTITIES.get(vocabulary.recognise(name, unit))
    if quantity and units.dimension(unit) and units.dimension(unit) == units.dimension(quantity.unit):
        return unit
    if gap == "/" or unit.lower() == "rpm" or not (units.dimension(unit) or "/" in unit):
        return ""
    return unit if unit == "m" or "," in gap or not _ALSO_WORDS.fullmatch(unit) else ""
