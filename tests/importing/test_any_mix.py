"""A table survives any mix of the forms in which it is saved, and no content causes a fault."""

import csv
import io
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data.import_settings import ImportSettings
from engine.data.importing import import_table
from engine.data.preview import preview
from engine.errors import UserError

NAMES, UNITS = ["UCS", "Vp", "Dip", "PR"], ["MPa", "m/s", "°", "m/h"]
FORMS = [
    *(
        "title",
        "preamble",
        "offset",
        "units row",
        "blank row",
        "blank column",
        "footnote",
        "summary",
        "side table",
    ),
    *(
        "unlabelled summary",
        "decimal comma",
        "grouping",
        "as text",
        "marks",
        "names",
        "header again",
        "padded",
    ),
]


def dress(values, forms):
    def typed(value):
        if np.isnan(value):
            return "n/a"
        if "as text" not in forms:
            return float(value)
        text = f"{value:,.2f}" if "grouping" in forms else f"{value:.2f}"
        text = text.translate(str.maketrans(",.", ".,")) if "decimal comma" in forms else text
        return f" {text} " if "padded" in forms else text

    header = (
        [NAMES, UNITS]
        if "units row" in forms
        else [[f"{n} ({u})" for n, u in zip(NAMES, UNITS, strict=True)]]
    )
    labelled = "names" in forms
    header = [[*(["" if n else "Sample"] if labelled else []), *row] for n, row in enumerate(header)]
    body = [[*([f"S{n}"] if labelled else []), *map(typed, row)] for n, row in enumerate(values)]
    blank = [""] * len(body[0])
    if "header again" in forms:
        body[3:3] = header
    if "blank row" in forms:
        body.insert(2, blank)
    means = [typed(mean) for mean in np.nanmean(values, axis=0).round(2)]
    if "summary" in forms:
        body.append(["Average", *means[0 if labelled else 1 :]])
    elif "unlabelled summary" in forms:
        body += [blank, [*([""] if labelled else []), *means]]
    rows = header + body
    if "blank column" in forms:
        rows = [[*row[:2], "", *row[2:]] for row in rows]
    if "side table" in forms:
        rows = [
            [*row, "", *side]
            for row, side in zip(rows, [["Rig", "B"], ["Crew", 4]] + [[]] * len(rows), strict=False)
        ]
    above = [["Project:", "Metro"], ["Diameter:", 6]] * ("preamble" in forms)
    rows = (
        [["Laboratory results"]] * ("title" in forms)
        + above
        + rows
        + [["* tested dry"]] * ("footnote" in forms)
    )
    return [[], [], *(["", "", *row] for row in rows)] if "offset" in forms else rows


def save(rows, path, separator, encoding):
    if separator:
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        path.write_bytes(text.getvalue().encode(encoding))
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(path)


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    size=st.integers(6, 25),
    forms=st.sets(st.sampled_from(FORMS)),
    separator=st.sampled_from(["", ",", ";", "\t", "|"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_table_survives_any_mix_of_forms(seed, size, forms, separator, encoding):
    random = np.random.default_rng(seed)
    values = random.uniform([20, 900, 0, 0.5], [250, 6000, 90, 4], (size, 4)).round(2)
    if "marks" in forms:
        values[random.choice(size, 3, replace=False), random.choice(4, 3, replace=False)] = np.nan
    with tempfile.TemporaryDirectory() as folder:
        save(dress(values, forms), path := Path(folder, "log"), separator, encoding)
        table = import_table(path, guess_target=False)
    numbers = table.columns["names" in forms :]
    assert [(c.name, c.unit) for c in numbers] == list(zip(NAMES, UNITS, strict=True))
    np.testing.assert_array_equal(np.column_stack([c.values for c in numbers]), values)


CELLS = [
    "",
    "",
    "1",
    "2.5",
    "1,234",
    "-0",
    "1e400",
    "UCS (MPa)",
    "Average",
    "Depth",
    "Date",
    "x",
    "n/a",
    "m",
    "12+300",
]
CELLS += [
    "01/02/2024",
    "1:30",
    '"',
    "<5",
    "²",
    "٣",
    "WZ",
    "IV",
    "5 kPa",
    "(m)",
    "#REF!",
    "1_0",
    "9" * 30,
    "nan",
]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=9), st.sampled_from(";\t "))
def test_any_cells_give_a_table_or_a_sentence(rows, separator):
    found = preview("\n".join(separator.join(row) for row in rows), ImportSettings(), ())
    assert (found.table is None) == bool(found.problem)
    for column in found.table.columns if found.table else ():
        assert len(column.values) == len(found.table) and not np.isinf(column.values).any()
        assert found.table.column(column.name) is column


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_a_workbook_with_broken_bytes_is_read_rightly_or_refused(seed):
    random = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder, suppress(UserError):
        save([["UCS"], [1.5], [2.5]], path := Path(folder, "log.xlsx"), "", "")
        content = bytearray(path.read_bytes())
        content[random.integers(len(content))] ^= 0xFF
        path.write_bytes(content)
        assert import_table(path).columns[0].values.tolist() == [1.5, 2.5]
