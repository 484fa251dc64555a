import numpy as np
import pytest

from engine.errors import UserError

HEAD = ["Sample", "UCS (MPa)", "BTS (MPa)"]
ROWS = [["S1", 112.5, 8.1], ["S2", 98.2, 7.2], ["S3", 143, 10.5], ["S4", 127.7, 9.3], ["S5", 88.5, 6.7]]
TABLE = {
    "Sample": ["S1", "S2", "S3", "S4", "S5"],
    "UCS (MPa)": ["112.5", "98.2", "143", "127.7", "88.5"],
    "BTS (MPa)": ["8.1", "7.2", "10.5", "9.3", "6.7"],
}
MEAN, SD = [113.98, 8.36], [22.0, 1.55]


def beside(left, right):
    rows = max(len(left), len(right))
    left, right = (part + [[None] * len(part[0])] * (rows - len(part)) for part in (left, right))
    return [[*a, None, *b] for a, b in zip(left, right, strict=True)]


SHEETS = {
    "title": ([["Lab results"], [], HEAD, *ROWS], "A1"),
    "title touching the header": ([["Lab results"], HEAD, *ROWS], "A1"),
    "preamble": ([["Project", "Metro"], ["Diameter", 6.5], ["By", "JS"], HEAD, *ROWS], "A1:B3"),
    "preamble with colons": ([["Project:", "Metro", "North"], HEAD, *ROWS], "A1:C1"),
    "away from A1": ([[], [], *([None, None, *row] for row in [HEAD, *ROWS])], ""),
    "units row": ([["Sample", "UCS", "BTS"], ["-", "MPa", "MPa"], *ROWS], ""),
    "units row in brackets": ([["Sample", "UCS", "BTS"], [None, "[MPa]", "(MPa)"], *ROWS], ""),
    "labelled units row": ([["Sample", "UCS", "BTS"], ["Unit", "MPa", "MPa"], *ROWS], ""),
    "blank rows": ([HEAD, [], *ROWS[:2], [], [], *ROWS[2:]], "rows 2 and 5–6"),
    "blank column": ([[row[0], row[1], None, row[2]] for row in [HEAD, *ROWS]], ""),
    "blank first column apart": ([[row[0], None, *row[1:]] for row in [HEAD, *ROWS]], ""),
    "footnote": ([HEAD, *ROWS, ["* tested wet"]], "row 7"),
    "footer": ([HEAD, *ROWS, [], ["Checked by", "JS"], ["Date:", "2024-03-04"], ["Page", 1]], "rows 8–10"),
    "header again": ([HEAD, *ROWS[:3], HEAD, *ROWS[3:]], "row 5"),
    "section headings": ([HEAD, ["North portal"], *ROWS[:3], ["South portal"], *ROWS[3:]], "rows 2 and 6"),
    "labelled summaries": (
        [HEAD, *ROWS, ["Average", *MEAN], ["Std. dev.", *SD], ["Max", 143, 10.5]],
        "rows 7–9",
    ),
    "stale total": ([HEAD, *ROWS, ["Total", 500, 40]], "row 7"),
    "summaries of sections": (
        [HEAD, *ROWS[:2], ["Avg.", 105.35, 7.65], *ROWS[2:], ["Avg.", 119.73, 8.83]],
        "rows 4 and 8",
    ),
    "summary above the data": ([HEAD, ["Mean", *MEAN], *ROWS], "row 2"),
    "unlabelled mean": ([HEAD, *ROWS, [None, *MEAN]], "row 7"),
    "unlabelled summaries": (
        [HEAD, *ROWS, [], [None, 88.5, 6.7], [None, 143, 10.5], [None, *SD]],
        "rows 8–10",
    ),
    "side table": (beside([HEAD, *ROWS], [["Class", "Limit"], ["R4", 100]]), "E1:F2"),
    "side table on the left": (beside([["Rig", "A"], ["Crew", 4]], [HEAD, *ROWS]), "A1:B2"),
    "twin table": (beside([HEAD, *ROWS], [HEAD, *ROWS[:4], ROWS[0]]), "E1:G6"),
    "table below": (
        [HEAD, *ROWS, [], ["Class", "From", "To"], ["R4", 50, 100], ["R5", 100, 250]],
        "rows 8–10",
    ),
    "small table above": ([["Class", "From", "To"], ["R4", 50, 100], [], HEAD, *ROWS], "A1:C2"),
}


@pytest.mark.parametrize("form", SHEETS)
@pytest.mark.parametrize("as_text", [False, True])
def test_the_table_is_found_and_the_rest_is_named(form, as_text, read, shown, notes):
    rows, left_out = SHEETS[form]
    text = "\n".join(",".join("" if cell is None else str(cell) for cell in row) for row in rows)
    table = read(text if as_text else rows)
    assert shown(table) == TABLE
    assert f"Left out {left_out}" in notes(table) if left_out else "Left out" not in notes(table)


def test_rows_keep_their_numbers_in_the_sheet(read):
    assert read([["Title"], HEAD, ROWS[0], [], *ROWS[1:]]).rows.tolist() == [3, 5, 6, 7, 8]


def test_a_merged_band_gives_its_unit_and_tells_repeated_names_apart(read):
    rows = [["Sample", "Strength (MPa)", None, "Modulus (GPa)", None], [None, "dry", "wet", "dry", "wet"]]
    rows += [[name, a, b, a / 3, b / 2] for name, a, b in ROWS]
    labels = ["Sample", "Strength dry (MPa)", "Strength wet (MPa)", "Modulus dry (GPa)", "Modulus wet (GPa)"]
    assert [c.label for c in read(rows, ["A1:A2", "B1:C1", "D1:E1"]).columns] == labels
    text = "\n".join(",".join(str(cell or "") for cell in row) for row in rows)
    assert [c.label for c in read(text).columns] == labels


def test_a_band_leaves_known_names_alone(read, shown):
    assert shown(read([[None, "Strength (MPa)"], ["Sample", "UCS", "BTS"], *ROWS], ["B1:C1"])) == TABLE


def test_a_row_of_tags_above_known_names_is_not_part_of_them(read, shown):
    assert shown(read([["TAG", "AI_001", "AI_002"], HEAD, *ROWS])) == TABLE


def test_a_units_row_of_dashes_is_no_sample(read):
    assert len(read([["RMR", "Q"], ["-", "[-]"], *(row[1:] for row in ROWS)])) == 5


def test_repeated_names_become_unique(read, notes):
    table = read([["Sample", "UCS", "ucs"], *ROWS])
    assert [c.name for c in table.columns] == ["Sample", "UCS", "ucs C"]
    assert "Column C repeats" in notes(table)


def test_names_may_be_numbers_or_sizes(read):
    for sizes in ([0.075, 4.75], ["2mm", "16mm"]):
        table = read([["Sample", *sizes], *ROWS])
        assert [c.name for c in table.columns] == ["Sample", *map(str, sizes)]
        assert len(table) == 5


def test_a_table_with_no_header_loses_no_row(read, notes):
    for rows in (ROWS, [["Results"], *ROWS], [row[1:] for row in ROWS]):
        table = read(rows)
        assert (len(table), table.columns[0].name) == (5, "Column A")
        assert "No header" in notes(table)


@pytest.mark.parametrize(
    "rows",
    [
        [["S0", "NT", "NT"], *ROWS],
        [["S0", "broke", 5.5], *ROWS],
        [["S0", "core lost", "core lost"], *ROWS],
        [ROWS[0], ["SD", 50, 4], ["Median Batholith", 70, 5], ["Max 1", 60, 3], *ROWS[1:]],
        [*ROWS, ["S6"]],
        [*ROWS, ["S6", "broke", "broke"]],
        [*ROWS, ["S6", 143, 10.5]],
        [*ROWS, [], ["S6", 70.5]],
        [[f"S{n}", n, 2 * n] for n in (1, 2, 3, 4, 5, 3)],
    ],
)
def test_odd_samples_are_not_taken_for_something_else(rows, read):
    assert len(read([HEAD, *rows])) == sum(map(bool, rows))


@pytest.mark.parametrize("count", [6, 30])
def test_average_can_be_a_class_of_rock(count, read):
    values = np.random.default_rng(0).uniform(20, 90, (count, 2)).round(1).tolist()
    classes = ["Good", "Poor", "Good", "Average", "Poor", "Good"]
    assert (
        len(read([["Class", "UCS", "RMR"], *([classes[n % 6], *row] for n, row in enumerate(values))]))
        == count
    )


def test_hidden_rows_are_read_and_named_unless_the_user_says_otherwise(read, notes):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["C"].hidden = True

    table = read([HEAD, *ROWS], edit=hide)
    assert len(table) == 5
    assert "read like the rest: row 3" in notes(table) and "read: column C" in notes(table)
    assert read([HEAD, *ROWS], edit=hide, skip_hidden_rows=True).rows.tolist() == [2, 4, 5, 6]


def test_for_predictions_every_row_is_kept_down_to_the_last_filled_one(read):
    table = read("Name,UCS,BTS\nfirst,,\nA,10,2\n,,\nB,25,3\nlast,,\n,,\n", every_row=True)
    assert table.rows.tolist() == [2, 3, 4, 5, 6]


def test_every_guess_can_be_overruled(read, shown):
    rows = [HEAD, *ROWS, ["Average", *MEAN]]
    assert read(rows, kept_rows=(7,), dropped_rows=(2,)).rows.tolist() == [3, 4, 5, 6, 7]
    assert shown(read(rows, cell_range="b1:b3")) == {"UCS (MPa)": ["112.5", "98.2"]}
    assert list(shown(read(rows, cell_range="B2:C", header_rows=0))) == ["Column B", "Column C"]
    for wrong, message in (("banana 1", "not a range"), ("K50:L60", "holds none")):
        with pytest.raises(UserError, match=message):
            read(rows, cell_range=wrong)


def test_a_line_with_too_many_cells_is_pointed_out(read, notes):
    assert "D3" in notes(read("a,b,c\n1.5,2.5,3.5\n1,5,2.5,3.5\n1.7,2.1,3.3\n"))


def test_a_cover_sheet_is_passed_over(read, shown):
    def add_results(sheet):
        results = sheet.parent.create_sheet("Results")
        for row in (HEAD, *ROWS):
            results.append(row)

    assert shown(read([["Report"], ["Job", 1234]], edit=add_results)) == TABLE
    with pytest.raises(UserError, match='no sheet "Lab"; the file has Sheet and Results'):
        read([["Report"]], edit=add_results, sheet="Lab")
