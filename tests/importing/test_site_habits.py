"""Rows and cells as people type them, which look like something that they are not."""

import numpy as np
import pytest

from engine.data.table import Role
from engine.errors import UserError

HEADER = ["Sample", "UCS (MPa)", "BTS (MPa)", "PR (m/h)"]
VALUES = (np.random.default_rng(0).uniform(1, 4, (24, 3)) * (50, 4, 1)).round(2)
SAMPLES = [[f"S{n + 1}", *row] for n, row in enumerate(VALUES.tolist())]


def mean(rows=slice(None)):
    return VALUES[rows].mean(axis=0).round(2).tolist()


def csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


SUMMARISED = {
    "an unknown language": [*SAMPLES, ["Keskiarvo", *mean()], ["Suurin", *VALUES.max(axis=0).tolist()]],
    "a block of statistics": [
        *SAMPLES,
        [],
        ["n", 24, 24, 24],
        ["Mean", *mean()],
        ["5th percentile", 60, 5, 1],
    ],
    "bare subtotals": [*SAMPLES[:12], ["", *mean(slice(12))], *SAMPLES[12:], ["", *mean(slice(12, 24))]],
    "above the samples": [["Average", *mean()], ["Max", *VALUES.max(axis=0).tolist()], *SAMPLES],
    "numbered columns": [[1, 2, 3, 4], *SAMPLES],
    "bracketed numbers": [["(1)", "(2)", "(3)", "(4)"], *SAMPLES],
}


@pytest.mark.parametrize("save", [csv, list])
@pytest.mark.parametrize("kind", SUMMARISED)
def test_only_the_samples_are_read(kind, save, read, notes):
    table = read(save([HEADER, *SUMMARISED[kind]]))
    assert table.column("UCS").values.tolist() == VALUES[:, 0].tolist()
    assert "Left out row" in notes(table)


@pytest.mark.parametrize(
    ("place", "rows"),
    [
        (8, [["Mean Creek", 61.5, 9.1, 2.2, ""]]),
        (24, [["S25", 61.5, 9.1, 2.2, "Total loss of flush"]]),
        (8, [["S8a", "max load", 9.1, 2.2, ""]]),
        (10, [[], ["S10a", "not suitable", "too short", "", ""]]),
        (24, [["Extra core", 61.5, "", "", ""]]),
    ],
)
def test_a_sample_is_not_taken_for_a_summary_or_a_header(place, rows, read):
    table = read(csv([[*HEADER, "Remarks"], *SAMPLES[:place], *rows, *SAMPLES[place:]]))
    assert len(table) == 25
    assert table.column("Sample").levels[place] == rows[-1][0]


def test_a_kept_row_with_the_label_of_a_summary_is_pointed_out(read):
    table = read(csv([HEADER, *SAMPLES[:8], ["Average of best", 61.5, 9.1, 2.2], *SAMPLES[8:]]))
    assert any(note.warning and "Kept row 10" in note.message for note in table.notes)


def test_a_transposed_table_is_named_as_one(read):
    across = list(map(list, zip(HEADER, *SAMPLES, strict=True)))
    for content in (across, csv(across[1:])):
        with pytest.raises(UserError, match=r"transposed: .* column A"):
            read(content)
    assert len(read(across, cell_range="A1:Y")) == 3


def test_a_list_of_results_is_not_transposed(read):
    rows = [
        ["Test", "Hole", "Top", "Value"],
        *([name, "A", n, n * n] for n in range(6) for name in ("UCS", "BTS")),
    ]
    assert len(read(rows)) == 12


def test_ranges_stand_at_their_middle(read, shown, notes):
    table = read("Chainage;Depth (m);Size;UCS\n1+100 - 1+120;2,5-2,8;1-2;80\n1+120 - 1+150;4,1;2-3;90\n")
    assert list(shown(table).values())[:3] == [["1110", "1135"], ["2.65", "4.1"], ["1-2", "2-3"]]
    assert '"Depth", B2: a range' in notes(table)


def test_ditto_marks_and_a_borehole_named_once(read, shown):
    holes, rocks = ["A", "", "B", "", "C", ""], ["Tuff", "-do-", "''", "Marl", "", "Marl"]
    table = read([["Borehole", "Rock", "UCS"], *zip(holes, rocks, VALUES[:6, 0].tolist(), strict=True)])
    assert shown(table)["Borehole"] == list("AABBCC")
    assert shown(table)["Rock"] == ["Tuff", "Tuff", "Tuff", "Marl", "", "Marl"]
    assert table.column("Borehole").role is Role.GROUP


def test_a_turkish_sheet(read):
    table = read("Kayaç Türü;Tek Eksenli Basınç Dayanımı (MPa)\nKireçtaşı;80,5\nKİREÇTAŞI;91\nKireçtaşı;75\n")
    assert [(c.quantity, c.levels) for c in table.columns] == [("rock-type", ("Kireçtaşı",)), ("ucs", ())]


def test_an_old_workbook_says_what_it_cannot_show(shared, read, notes):
    content = next((shared / "data/concrete-uci").glob("*.xls")).read_bytes()
    assert "hidden rows" in notes(read(content, name="old.xls"))


def test_a_name_that_could_be_a_mark_for_no_value(read, shown):
    assert shown(read("x,y\n1,a\n2,b\n4,a\n")) == {"x": ["1", "2", "4"], "y": ["a", "b", "a"]}


def test_known_names_below_a_band_keep_their_meaning(read):
    header = [["Sample", "Strength", None, "PR (m/h)", "Rock"], [None, "UCS (MPa)", "BTS (MPa)"]]
    table = read([*header, *([*row, "Tuff"] for row in SAMPLES)], merged=["B1:C1"])
    assert [(c.name, c.quantity) for c in table.columns[1:3]] == [("UCS", "ucs"), ("BTS", "bts")]
