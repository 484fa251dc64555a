"""The quantities of the field, and the names under which logs keep them."""

# One line to a quantity reads as the table that it is.
# ruff: noqa: E501

from __future__ import annotations

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from engine.data import units

Bounds = tuple[float, float]
ANY: Bounds = (-math.inf, math.inf)
POSITIVE: Bounds = (0, math.inf)
PERCENT: Bounds = (0, 100)


@dataclass(frozen=True)
class Quantity:
    key: str
    name: str
    spellings: str  # a pattern for the whole name, in lower case, without spaces or punctuation
    unit: str = ""  # the usual one, in which the bounds are given
    possible: Bounds = ANY
    usual: Bounds = ANY  # a column whose median lies outside is probably in another unit
    machine: bool = False  # known only after boring


def _ground(
    key: str, name: str, spellings: str, unit: str = "", possible: Bounds = POSITIVE, usual: Bounds = ANY
) -> Quantity:
    return Quantity(key, name, spellings, unit, possible, usual)


def _machine(key: str, name: str, spellings: str, unit: str = "", usual: Bounds = ANY) -> Quantity:
    return Quantity(key, name, spellings, unit, POSITIVE, usual, machine=True)


_NO = "(id|no|nr|num|number|index|name|code|ref|label)"
_CHAINAGE = "(tunnel)?(chainages?|stations?|stationing|ch|chg|sta)"
_HEAD = "(cutter(head)?|cuttingwheel|head|ch)"
_PR = "(net|instantaneous)?(pr|rop|penetration|penetrationrate|rateofpenetration)"

# The first entry that fits the name and the unit is taken.
_ALL = (
    _ground("chainage", "Chainage", f"(face|tbm)?{_CHAINAGE}(at(the)?face)?|pk|km|tm|tunnelmet(er|re)s?|distancefromportal|tunneldistance|mileage|stationierung|progressiva|kilometraz|staniceni|пикет|里程|桩号", "m", ANY),
    _ground("chainage-from", "Start chainage", f"{_CHAINAGE}(from|start)|(from|start){_CHAINAGE}|from|起始(里程|桩号)", "m", ANY),
    _ground("chainage-to", "End chainage", f"{_CHAINAGE}(to|end)|(to|end){_CHAINAGE}|to|(终止|结束)(里程|桩号)", "m", ANY),
    _ground("ring", "Ring number", f"(ring|anneau|anillo){_NO}?|环号|环数"),
    _ground("depth", "Depth", "(sample|specimen|test)?depth|specdpth|tiefe|teufe|diepte|profondeur|profundidad|derinlik|glebokosc|hloubka|profondita|глубина|深度", "m", ANY),
    _ground("depth-from", "Top depth", "depth(from|top)|(from|top)depth|(samp|core|geol|ispt)top", "m", ANY),
    _ground("depth-to", "Base depth", "depth(to|base|bottom)|(to|base|bottom)depth|(samp|core|geol)base", "m", ANY),
    _ground("level", "Level", "(reduced|ground)level|elevation|elev|rl|maaiveld|高程", "m", ANY),
    _ground("cover", "Depth of cover", "(depthof)?(cover|overburden)(depth|thickness)?|uberlagerung|埋深", "m"),
    _ground("coordinate", "Coordinate", "(utm)?(easting|northing)|lat(itude)?|lon(g|gitude)?|[xy]coord(inate)?|locanat[en]", "", ANY),
    _ground("borehole", "Borehole", f"(bore|drill)?hole{_NO}|(borehole|drillhole|hole|bh|boring|well|loca|location){_NO}?|(bohrung|sondage|sondeo|sondaj|kuyu|otwor|vrt|скважина){_NO}?|钻孔(编号)?|孔号"),
    _ground("site", "Site", f"(site|project|tunnel|drive|quarry|mine){_NO}?|工程(名称)?"),
    _ground("source", "Source", "(data)?source(file)?|references?|authors?|study|paper|dataset|来源"),
    _ground("identifier", "Identifier", f"id|no|nr|sn|sno|slno|srno|index|row|name|number|serial{_NO}?|(sample|specimen|samp|spec){_NO}?|(test|experiment|blast|record|case|lab|row|core|run|cycle|stroke|job|report|box|batch|shift|face|sheet)(id|no|nr|number|ref)|(proben?|numune|ornek|probka|vzorek|muestra|echantillon){_NO}?|item|(tested|logged|checked)by|(number|no)ofblast|unnamed\\d+|序号|编号"),
    _ground("remark", "Remark", "remarks?|comments?|notes?|bemerkung(en)?|aciklama|uwagi|poznamka|remarques?|observaciones|备注"),
    _ground("time", "Time", "(start|end)?(date|time)|datetime|timestamp|year|month|week(no)?|datum|uhrzeit|tarih|fecha|дата|时间|日期", "", ANY),
    _ground("ucs", "Uniaxial compressive strength", "(rucs|rock|intact)?ucs|(uniaxial|unconfined)(compressive|compression)?strength|(rock|concrete)?compressivestrength|(rock)?strength|σci?|sigmaci?|qu|(einaxiale)?druckfestigkeit|(tekeksenli)?(basinc|basma|sikisma)dayanimi|wytrzymaloscnasciskanie|pevnostvtlaku|(饱和)?(单轴)?抗压强度(标准值)?", "MPa", POSITIVE, (0.005, 600)),
    _ground("bts", "Brazilian tensile strength", "bts|(brazill?ian|indirect|splitting)?tensilestrength|brazill?ian(strength)?|σt|sigmat|(spalt)?zugfestigkeit|(dolayli)?cekmedayanimi|wytrzymaloscnarozciaganie|pevnostvtahu|抗拉强度", "MPa", POSITIVE, (0.005, 60)),
    _ground("rqd", "Rock quality designation", "(core)?rqd|rockqualitydesignation|岩石质量指标", "%", PERCENT, (1, 100)),
    _ground("rmr", "Rock mass rating", "(basic)?rmr(89|76|14|b)?|rockmassrating", "", PERCENT),
    _ground("gsi", "Geological strength index", "gsi|geologicalstrengthindex", "", PERCENT),
    _ground("q", "Rock mass quality Q", "(barton)?q(system|index|rating)?|rockmassquality", "", (0, 2700)),
    _ground("weathering", "Weathering grade", "wz|weathering(zone|grade|degree|class|state)?|(degree|grade)ofweathering|风化(程度|等级)?"),
    _ground("rock-type", "Rock type", "rock(type|name)?|typeofrock.*|lithology|gestein(sart)?|kayac(turu)?|岩性"),
    _ground("vp", "P-wave velocity", "vp|pwave(velocity|speed)?|(ultrasonic|sonic|compressionalwave)velocity|upv|纵波(波速|速度)", "m/s", POSITIVE, (100, 9000)),
    _ground("vs", "S-wave velocity", "vs|(s|shear)wave(velocity|speed)?|横波(波速|速度)", "m/s", POSITIVE, (30, 5500)),
    _ground("is50", "Point load index", "is50|pl[it]|pointload(strength)?(index)?(is50)?|rpltplsi|点荷载强度", "MPa", POSITIVE, (0.005, 30)),
    _ground("rn", "Schmidt rebound number", "rn|shr|srn|shv|schmidt(hammer)?(rebound)?(number|hardness)?|rebound(number)?|回弹值", "", PERCENT),
    _ground("density", "Density", "(dry|bulk|rock)?density|ρ[db]?|rho|dichte|yogunluk|gestosc|rden[bd]den|密度", "kg/m³", POSITIVE, (500, 8000)),
    _ground("unit-weight", "Unit weight", "(dry|bulk)?(unitweight|density)|γd?|gamma|容重|重度", "kN/m³", POSITIVE, (5, 80)),
    _ground("porosity", "Porosity", "(effective|total)?porosity|rdenporo|孔隙率", "%", PERCENT),
    _ground("water-content", "Water content", "(natural)?(water|moisture)content|wn|(lnmc|rucs)mc|含水[率量]", "%"),
    _ground("void-ratio", "Void ratio", "e0|(initial)?voidratio|孔隙比"),
    _ground("modulus", "Young's modulus", "(youngs?|elastic)modulus|modulusofelasticity|rucse|弹性模量", "GPa", POSITIVE, (0.0005, 250)),
    _ground("poisson", "Poisson's ratio", "poissons?(ratio)?|ν|rucsmu|泊松比", "", (-1, 0.5)),
    _ground("cohesion", "Cohesion", "cohesion|[黏粘]聚力", "kPa"),
    _ground("friction-angle", "Friction angle", "(internal)?frictionangle|phi|φ|内摩擦角", "°", (0, 90)),
    _ground("brittleness", "Brittleness index", "bi|brittleness(index)?"),
    _ground("psi", "Peak slope index", "psi|peakslopeindex", "kN/mm"),
    _ground("cai", "Cerchar abrasivity index", "cai|cerchar(abrasivity)?(index)?"),
    _ground("joint-spacing", "Spacing of planes of weakness", "dpw|(joint|fracture|discontinuity)spacing", "m"),
    _ground("alpha", "Angle to the planes of weakness", "(alpha|α)(angle)?", "°", (-180, 180)),
    *(_ground(f"d{share}", f"Grain size D{share}", f"d{share}", "mm") for share in range(10, 100, 10)),
    _ground("cu", "Coefficient of uniformity", "cu|uniformity(coefficient)?|coefficientofuniformity|不均匀系数"),
    _ground("cc", "Coefficient of curvature", "curvature(coefficient)?|coefficientofcurvature|曲率系数"),
    _ground("compression-index", "Compression index", "compressionindex|压缩指数"),
    _ground("normal-stress", "Normal stress", "normal(stress|pressure)|σn|sigman|法向应力|正应力", "MPa"),
    _ground("shear-strength", "Shear strength", "(peak|undrained)?shear(strength|stress)|τf?|tau|su|cu|抗剪强度", "MPa"),
    _machine("penetration-rate", "Penetration rate", f"{_PR}|(boring|drilling)(rate|speed)|贯入速[度率]", "m/h", (0.02, 40)),
    _machine("penetration", "Penetration per revolution", f"{_PR}|p|prev|penetrationperrev(olution)?|贯入度", "mm/rev", (0.05, 200)),
    _machine("advance-rate", "Advance rate", "ar|(daily)?advance(rate|speed)|rateofadvance|thrust(spd|speed)|vortriebsgeschwindigkeit|ilerlemehizi|(推进|掘进)速度", "m/h", (0.005, 40)),
    _machine("thrust", "Thrust", "(total|machine|tbm)?thrust(force)?|tf|totalf|(vorschub|vortriebs)kraft|itmekuvveti|总?推力|总推进力", "kN"),
    _machine("thrust-per-cutter", "Thrust per cutter", "(thrust(force)?|tf|force|load)(per)?(cutter|disc)|(cutter|disc)(thrust|load|force)|fn|单刀推力", "kN"),
    _machine("rpm", "Cutterhead speed", f"{_HEAD}?(rpm|rotation(al)?speed)|crs|{_HEAD}(spd|speed|rotation)|revolutions?perminute|drehzahl|(刀盘)?转速", "rpm", (0.05, 3000)),
    _machine("torque", "Torque", f"({_HEAD}|total)?torque|totalt|drehmoment|tork|(刀盘)?扭矩", "kN·m"),
    _machine("power", "Power", f"{_HEAD}?power|功率", "kW"),
    _machine("face-pressure", "Face pressure", "(face|chamber|earth|support|slurry)pressure|土仓压力", "bar"),
    _machine("fpi", "Field penetration index", "fpi|fieldpenetrationindex"),
    _machine("tpi", "Torque penetration index", "tpi|torquepenetrationindex"),
    _machine("specific-energy", "Specific energy", "se|specificenergy|比能"),
    _machine("boring-time", "Boring time", "(net)?(boring|excavation|mining|advance)(time|duration)|掘进时间", "min"),
    _machine("utilisation", "Utilisation", "(tbm|machine)?utili[sz]ation", "%"),
)  # fmt: skip
QUANTITIES = {quantity.key: quantity for quantity in _ALL}

# Columns that say which row this is, or where it came from, and measure nothing.
LABELS = frozenset({"borehole", "site", "source", "identifier", "remark"})

_FILLERS = frozenset({"measured", "actual", "observed", "mean", "average", "avg", "value", "the", "μ"})
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def words(name: str) -> list[str]:
    """The words of a name in lower case, however they were joined: "SampleDepth_2" has three."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=4096)
def recognise(name: str, unit: str = "") -> str:
    """The key of the quantity that a column of this name and unit holds, or ""."""
    name = unicodedata.normalize("NFKC", name)
    name = re.sub(r"#\s*$", " No", name)
    # "Is(50)", "Strength of the rock (UCS)" and "UCS (dry)" are all in use; "T(P)-slope" is none of them.
    trailing = _BRACKETS.search(name) if name.endswith((")", "]")) else None
    for spelling in (name, *((name[: trailing.start()], trailing[1]) if trailing else ())):
        if re.search(r"[/*+]|^\w-\w$", spelling) and not re.search(
            r"/\s*(cutter|disc|rev)|^s/n$", spelling, re.I
        ):
            continue
        squeezed = "".join(word for word in words(_unaccented(spelling)) if word not in _FILLERS)
        if squeezed == "p" and not unit:
            continue
        for quantity in _ALL:
            if re.fullmatch(quantity.spellings, squeezed) and _takes(quantity, unit):
                per_cutter = quantity.key == "thrust" and "cutter" in units.expression(unit)
                return "thrust-per-cutter" if per_cutter else quantity.key
    return "identifier" if not unit and words(name)[-1:] == ["id"] else ""


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.replace("ı", "i").replace("ł", "l").replace("Ł", "L"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _takes(quantity: Quantity, unit: str) -> bool:
    """Whether the unit suits the quantity: Q in m³/h is a flow, and PR in mm/rev is not a speed."""
    if not unit:
        return True
    if not quantity.unit:
        return (
            quantity.machine
            or quantity.key in ("coordinate", "time")
            or not units.is_unit(unit)
            or (unit == "%" and quantity.possible == PERCENT)
        )
    found = units.dimension(unit).removesuffix(" per cutter")
    if not found:
        return quantity.key != "penetration"
    return found == units.dimension(quantity.unit) or not units.dimension(quantity.unit)


def is_measure(key: str) -> bool:
    """Whether the quantity is a number, and not a name, a class or a moment."""
    return key in QUANTITIES and key not in ("weathering", "rock-type", "time", *LABELS)
