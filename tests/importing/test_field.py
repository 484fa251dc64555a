import numpy as np
import pytest

from engine.data import units
from engine.data.reading.names import split_unit
from engine.data.table import Role
from engine.data.vocabulary import QUANTITIES, recognise
from engine.errors import UserError


@pytest.mark.parametrize(
    ("header", "name", "unit", "quantity"),
    [
        ("UCS (MPa)", "UCS", "MPa", "ucs"),
        ("U.C.S., MPa", "U.C.S.", "MPa", "ucs"),
        ("σc [N/mm²]", "σc", "N/mm²", "ucs"),
        ("Uniaxial compressive strength (UCS) (MPa)", "Uniaxial compressive strength (UCS)", "MPa", "ucs"),
        ("UCS min", "UCS min", "", ""),
        ("Brazilian tensile strength / MPa", "Brazilian tensile strength", "MPa", "bts"),
        ("RQD%", "RQD", "%", "rqd"),
        ("RMR89", "RMR89", "", "rmr"),
        ("Q-value", "Q-value", "", "q"),
        ("Q (m3/h)", "Q", "m3/h", ""),
        ("Weathering zone", "Weathering zone", "", "weathering"),
        ("Thrust (kN)", "Thrust", "kN", "thrust"),
        ("Thrust (kN/cutter)", "Thrust", "kN/cutter", "thrust-per-cutter"),
        ("Thrust per cutter (kN)", "Thrust per cutter", "kN", "thrust-per-cutter"),
        ("Cutterhead RPM", "Cutterhead RPM", "", "rpm"),
        ("刀盘转速（r/min）", "刀盘转速", "r/min", "rpm"),
        ("Measured ROP (m/h)", "Measured ROP", "m/h", "penetration-rate"),
        ("PR\n(mm/rev)", "PR", "mm/rev", "penetration"),
        ("AR_m_per_day", "AR", "m/day", "advance-rate"),
        ("Vp_ms", "Vp", "m/s", "vp"),
        ("Is(50) (MPa)", "Is(50)", "MPa", "is50"),
        ("Schmidt hammer rebound number", "Schmidt hammer rebound number", "", "rn"),
        ("DryDensity_kgpm3", "DryDensity", "kg/m³", "density"),
        ("Density (kN/m3)", "Density", "kN/m3", "unit-weight"),
        ("D₆₀ (mm)", "D₆₀", "mm", "d60"),
        ("Cu (kPa)", "Cu", "kPa", "shear-strength"),
        ("σn in kPa", "σn", "kPa", "normal-stress"),
        ("C[-]", "C", "", ""),
        ("F/A(MF)", "F/A(MF)", "", ""),
        ("T-m", "T-m", "", ""),
        ("T(V/N)-a", "T(V/N)-a", "", ""),
        ("PR (M/H)", "PR", "M/H", "penetration-rate"),
        ("Zone A", "Zone A", "", ""),
    ],
)
def test_a_header_gives_name_unit_and_quantity(header, name, unit, quantity):
    assert (*split_unit(header), recognise(name, unit)) == (name, unit, quantity)


@pytest.mark.parametrize(
    ("source", "wanted", "factor"),
    [
        ("mm/min", "m/h", 0.06),
        ("ksi", "Mpa", 6.894757),
        ("kg/cm2", "kPa", 98.0665),
        ("Mg/m3", "kg/m³", 1000),
        ("rpm", "1/min", 1),
        ("rev/s", "RPM", 60),
        ("kNm", "MN·m", 0.001),
        ("kW· h/m3", "MJ/m³", 3.6),
        ("degrees", "°", 1),
    ],
)
def test_conversion(source, wanted, factor):
    assert units.convert(np.array([2.0]), source, wanted) == pytest.approx([2 * factor])


@pytest.mark.parametrize(
    "pair", [("MPa", "m"), ("mm/rev", "mm"), ("kN/cutter", "kN"), ("%", "°"), ("9**9**9", "m"), ("", "m")]
)
def test_what_cannot_be_converted_is_refused(pair):
    with pytest.raises(UserError, match="cannot be converted"):
        units.convert(np.ones(1), *pair)


def test_a_converted_decimal_is_the_one_that_would_be_typed():
    np.testing.assert_array_equal(
        units.convert(np.array([0.1205, 0, np.nan]), "GPa", "MPa"), [120.5, 0, np.nan]
    )


def test_pint_knows_every_spelling_and_agrees_with_the_rough_sizes():
    for atom in set(units._ATOMS.values()):
        units._registry().Unit(atom)
    for sizes in units.SIZES.values():
        first = next(iter(sizes))
        for unit in sizes:
            assert units.convert(np.ones(1), unit, first)[0] == pytest.approx(
                units.rough_factor(unit, first), 1e-3
            )
    assert all(units.is_unit(q.unit) for q in QUANTITIES.values() if q.unit)


def test_impossible_values_and_unit_slips_are_flagged_and_kept(read, notes):
    table = read("RQD (%),Vp (m/s),UCS (MPa)\n80,4.2,95\n140,5.1,120000\n65,3.9,88\n70,4.4,101\n")
    assert table.column("RQD").values[1] == 140
    assert '"RQD", A3: impossible' in notes(table)
    assert "could they be in km/s" in notes(table)
    assert '"UCS", C3: perhaps in another unit' in notes(table)


@pytest.mark.parametrize(
    "grades",
    [
        ["Fresh", "Slightly weathered", "Slightly to moderately weathered", "Highly weathered"],
        ["F", "SW", "MW", "CW"],
        ["I", "II-III", "IV", "V"],
        ["W1", "2", "Moderately", "Grade V"],
        ["微风化", "中风化", "强风化", "全风化"],
    ],
)
def test_weathering_grades_are_ordered(grades, read):
    column = read([["WZ", "UCS"], *([grades[n], 50 + 7 * n] for n in (2, 0, 3, 1))]).column("WZ")
    assert (column.levels, column.ordered) == (tuple(grades), True)


def roles(table):
    return {column.name: column.role for column in table.columns}


def test_roles_along_a_drive(read):
    values = np.random.default_rng(1).uniform(1, 9, (20, 5)).round(2).tolist()
    rows = [[n + 1, 100 + 5 * n, f"note {n}", *row] for n, row in enumerate(values)]
    table = read(
        [["No.", "Chainage (m)", "Remarks", "Easting", "PR (m/h)", "UCS", "Screw speed", "Thrust"], *rows]
    )
    assert list(roles(table).values()) == [
        *(Role.IGNORE, Role.CHAINAGE, Role.IGNORE, Role.IGNORE),
        *(Role.TARGET, Role.GROUND, Role.MACHINE, Role.MACHINE),
    ]


def test_depth_is_the_position_down_one_hole_and_an_input_among_several(read):
    strengths = np.random.default_rng(2).uniform(20, 90, 12).round(1).tolist()
    rows = [[f"BH{n // 3}", 2.5 * n, ucs] for n, ucs in enumerate(strengths)]
    assert roles(read([["Hole", "Depth (m)", "UCS"], *rows])) == {
        "Hole": Role.GROUP,
        "Depth": Role.GROUND,
        "UCS": Role.TARGET,
    }
    assert roles(read([["Depth (m)", "UCS"], *(row[1:] for row in rows)]))["Depth"] is Role.CHAINAGE
