import json

import numpy as np
import pytest

from engine.data.import_settings import ImportSettings
from engine.data.importing import import_table
from engine.data.table import Kind, Role
from engine.errors import UserError


def test_the_import_cases_read_as_expected(shared, notes):
    cases = json.loads((shared / "import-cases/expected.json").read_text("utf-8"))
    for name, expected in cases.items():
        table = import_table(shared / "import-cases" / name)
        numbers = [c for c in table.columns if c.kind is Kind.NUMBER]
        found = {
            "rows": len(table),
            "means": pytest.approx([np.nanmean(c.values) for c in numbers], abs=1e-6),
            "units": [c.unit for c in numbers],
            "levels": [len(c.levels) for c in table.columns if c.kind is Kind.CATEGORY],
            "missing": [c.missing for c in table.columns],
        }
        assert all(found[key] == expected[key] for key in found.keys() & expected.keys()), name
        assert expected.get("note", "") in notes(table), name


@pytest.mark.parametrize(
    ("pattern", "rows", "target", "position"),
    [
        ("tbm-queens-yagiz/*", 151, "Measured ROP (m/h)", "Tunnel stations"),
        ("tbm-yinsong-cycles/*", 3068, "Pr", "Chainage"),
        ("tbm-shield-log-ecust/*parameters.csv", 35473, "Thrust.Spd", "Ring.No"),
        ("tbm-shield-log-ecust/cluster_5.csv", 189, None, "Ring_Index"),
        ("rock-ucs-tvz/*", 126, "UCS (MPa)", "Hole_ID"),
        ("rock-ucs-index-224/*", 224, "UCS", None),
        ("rock-lab-workbooks-rae/CaMa.xlsx", 23, None, None),
        ("rock-lab-workbooks-rae/Rae*", 17, "Strength (MPa)", None),
        ("soil-compression-index/*", 1243, "Cc", "Reference"),
        ("cpt-decimal-comma/*", 151, None, "Diepte"),
        ("ags4-bgs/Dock*", 35, "RUCS_UCS (MPa)", "LOCA_ID"),
        ("ags4-bgs/20*", 6, "RUCS_UCS (MPa)", "LOCA_ID"),
    ],
)
def test_rows_and_roles(pattern, rows, target, position, shared):
    table = import_table(next((shared / "data").glob(pattern)))
    assert len(table) == rows
    assert target in (None, table.with_role(Role.TARGET)[0].label)
    assert [c.name for c in table.columns if c.role in (Role.CHAINAGE, Role.GROUP)] == [position] * bool(
        position
    )


@pytest.mark.parametrize(
    ("pattern", "clean", "columns"),
    [
        ("blast-flyrock/*", "flyrock", range(1, 8)),
        ("concrete-uci/*", "concrete", range(9)),
        ("tbm-epb-guangzhou-yan/*.xlsx", "guangzhou", [0, 2, 3, 4, 5, 1]),
        ("tbm-queens-yagiz/*", "queens", range(1, 7)),
    ],
)
def test_values_equal_the_clean_copies(pattern, clean, columns, shared):
    table = import_table(next((shared / "data").glob(pattern)))
    expected = np.loadtxt(shared / f"data/tables/{clean}.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(np.column_stack([table.columns[n].values for n in columns]), expected, 1e-12)


def test_guangzhou_is_the_same_from_both_files(shared):
    book, text = (
        import_table(shared / f"data/tbm-epb-guangzhou-yan/TBM data.{end}") for end in ("xlsx", "csv")
    )
    assert len(book) == len(text) == 1197
    for one, other in zip(book.columns, text.columns, strict=True):
        assert (one.label, one.role) == (other.label, other.role)
        np.testing.assert_allclose(one.values, other.values, atol=0.00501)
    assert (book.column("ar").role, book.column("PR").role, book.column("MF").role) == (
        Role.TARGET,
        Role.IGNORE,
        Role.MACHINE,
    )


def test_the_blast_number_is_no_input_and_the_cpt_is_six_numbers(shared):
    assert (
        import_table(shared / "data/blast-flyrock/Dataset.csv").column("Number of blast").role is Role.IGNORE
    )
    assert [c.kind for c in import_table(next(shared.glob("data/cpt*/*"))).columns] == [Kind.NUMBER] * 6


def test_real_ags(shared):
    table = import_table(
        next(shared.glob("data/ags4-bgs/20*")), settings=ImportSettings(joined_groups=("CORE",))
    )
    assert (table.column("RUCS_UCS").values[0], table.column("CORE_RQD").values[0]) == (24.2, 37)
    with pytest.raises(UserError, match="AGS3"):
        import_table(shared / "data/ags4-bgs/41563.ags")
