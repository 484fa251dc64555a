import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from engine.data.importing import import_table
from engine.errors import Cancelled, UserError

TABLE = {
    "Depth (m)": ["1.5", "2.5", "4"],
    "UCS (MPa)": ["112.5", "", "98"],
    "Rock": ["Granite", "Gneiss", "Granite"],
}
ROWS = [list(TABLE), *map(list, zip(*TABLE.values(), strict=True))]
ROOT = Path(__file__).parents[2]


def text(separator=",", end="\n"):
    return end.join(separator.join(row) for row in ROWS) + end


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=6) as package:
        for name, part in parts.items():
            package.writestr(name, part)
    return content.getvalue()


def workbook_parts():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.save(content)
    package = zipfile.ZipFile(content)
    return {name: package.read(name) for name in package.namelist()}


def ods(rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    sheet = f'<table:table table:name="Lab">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def ods_row(*cells, row="", first=""):
    typed = [
        f'office:value-type="string"><text:p>{cell}</text:p>'
        if isinstance(cell, str)
        else f'office:value-type="float" office:value="{cell}">'
        for cell in cells
    ]
    inner = "".join(
        f"<table:table-cell {'' if n else first} {cell}</table:table-cell>" for n, cell in enumerate(typed)
    )
    return f"<table:table-row {row}>{inner}</table:table-row>"


@pytest.mark.parametrize(
    "content",
    [
        *(text(separator) for separator in (",", ", ", ";", "\t", "|")),
        text(";").replace(".", ","),
        text(",", "\r\n"),
        text(",", "\r"),
        text(",", ",\n"),
        "sep=:\n" + text(":"),
        "Lab results, north\nMetro, lot 2\n" + text(";").replace(".", ","),
        "# exported today\n" + text(),
        text().encode("utf-8-sig"),
        text("\t").encode("utf-16"),
        "".join(f"{a:>10}  {b:>10}  {c}\n" for a, b, c in ROWS),
    ],
)
def test_text_in_its_usual_forms(content, read, shown):
    assert shown(read(content)) == TABLE


def test_one_column_of_decimal_commas_is_not_two(read, shown):
    assert shown(read("UCS\n112,5\n98,25\n")) == {"UCS": ["112.5", "98.25"]}


def test_single_spaces(read, shown):
    assert shown(read("UCS (MPa) BTS\n112,5 8,1\n98,2 7,5\n")) == {
        "UCS (MPa)": ["112.5", "98.2"],
        "BTS": ["8.1", "7.5"],
    }


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("Density (g/cm³)", "cp1252"),
        ("Höhe über NN (m²)", "cp1252"),
        ("Dip (°)", "cp1252"),
        ("Wytrzymałość na ściskanie", "cp1250"),
        ("Basınç dayanımı", "cp1254"),
        ("饱和单轴抗压强度", "gbk"),
        ("Глубина скважины", "cp1251"),
    ],
)
def test_files_saved_by_windows(header, encoding, read):
    assert read(f"{header},n\r\n1.5,2\r\n2.5,7\r\n".encode(encoding)).columns[0].header == header


@pytest.mark.parametrize("encoding", ["", "cp1250", "cp1251"])
def test_squares_and_cubes_survive_the_wrong_code_page(encoding, read):
    content = "qc [MN/m²];Rho (g/cm³)\r\n1,5;2,6\r\n2,5;2,7\r\n".encode("cp1252")
    assert [c.unit for c in read(content, encoding=encoding).columns] == ["MN/m²", "g/cm³"]


def test_the_encoding_can_be_named(read):
    content = "Gęstość,n\n1.5,2\n2.5,7\n".encode("cp1250")
    assert read(content, encoding="cp1250").columns[0].name == "Gęstość"
    with pytest.raises(UserError, match="not utf-8 text"):
        read(content, encoding="utf-8")


def test_a_letter_far_down_a_long_file(read):
    assert read("Rock,n\n" + "Granite,1.5\n" * 20_000 + "Kireçtaşı,2.5\n").columns[0].levels[1] == "Kireçtaşı"


def test_content_decides_and_not_the_name(read, shown):
    assert (
        shown(read(text("\t"), name="logger.xls"))
        == shown(read(zipped(workbook_parts()), name="macros.xlsm"))
        == TABLE
    )


def test_opendocument_with_merged_and_hidden_rows(read, shown, notes):
    covered = ods_row(20.5, row='table:visibility="collapse"').replace(">", "><table:covered-table-cell/>", 1)
    rows = ods_row("Borehole", "UCS") + ods_row("BH1", 10.5, first='table:number-rows-spanned="2"') + covered
    table = read(ods(rows), name="lab.ods")
    assert shown(table) == {"Borehole": ["BH1", "BH1"], "UCS": ["10.5", "20.5"]}
    assert "read like the rest: row 3" in notes(table)


def far_cell(address):
    parts, sheet = workbook_parts(), "xl/worksheets/sheet1.xml"
    cell = f'<row r="{address.lstrip("ABXFD")}"><c r="{address}"><v>1</v></c></row></sheetData>'
    return zipped(parts | {sheet: parts[sheet].replace(b"</sheetData>", cell.encode())})


BAD_FILES = {
    "is empty": lambda: b"",
    "no rows of data": lambda: "UCS,BTS\n",
    "nothing to read": lambda: "\n \n",
    "not a table": lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9,
    "save it as CSV": lambda: '{"UCS": [1, 2]}',
    "Line 3 opens a quotation": lambda: 'a,b\n1,x\n2,"y\n3,z\n4,"w"\n',
    "Line 3 has 2 values": lambda: "a b c\n1 2 3\n40 5\n7 80 9\n1 2 3\n",
    "damaged": lambda: zipped(workbook_parts())[:900],
    "not a workbook": lambda: zipped({"word/document.xml": "<a/>"}),
    "password": lambda: (
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    ),
    "AGS3": lambda: '"**PROJ"\n"*PROJ_ID"\n"1"\n',
    "1,000 columns": lambda: "1," * 1200 + "\n",
    "1,048,576 rows": lambda: ods(ods_row(1.0, row='table:number-rows-repeated="90000000"')),
    "would unpack": lambda: zipped(workbook_parts() | {"xl/sharedStrings.xml": b" " * 60_000_000}),
    "more than 1,000 col": lambda: far_cell("XFD9"),
    "30,000,000 cells": lambda: far_cell("AAA1000000"),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_files_are_refused_with_the_cause(cause, read):
    with pytest.raises(UserError, match=cause):
        read(BAD_FILES[cause]())


def test_a_missing_file_a_folder_and_an_empty_sheet(tmp_path, read):
    for path, cause in ((tmp_path / "none.csv", "no file"), (tmp_path, "folder")):
        with pytest.raises(UserError, match=cause):
            import_table(path)
    with pytest.raises(UserError, match='Sheet "Sheet" is empty'):
        read([])


def test_progress_rises_and_can_cancel(tmp_path):
    (path := tmp_path / "log.xlsx").write_bytes(zipped(workbook_parts()))
    shares = []
    import_table(path, progress=lambda share, message: shares.append(share))
    assert shares == sorted(shares) and len(shares) > 5

    def cancel(share, message):
        if share > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        import_table(path, progress=cancel)


def group(name, headings, units, *rows):
    types = ["ID" if heading == "LOCA_ID" else "2DP" for heading in headings]
    lines = [
        ["GROUP", name],
        ["HEADING", *headings],
        ["UNIT", *units],
        ["TYPE", *types],
        *(["DATA", *r] for r in rows),
    ]
    return "".join(",".join(f'"{cell}"' for cell in line) + "\r\n" for line in lines) + "\r\n"


AGS = (
    group(
        "CORE",
        ["LOCA_ID", "CORE_TOP", "CORE_BASE", "CORE_RQD"],
        ["", "m", "m", "%"],
        [1, 10, 12, 37],
        [1, 12, 14, 54],
    )
    + group(
        "RPLT",
        ["LOCA_ID", "SPEC_DPTH", "RPLT_PLSI"],
        ["", "m", "MPa"],
        [1, 11.3, 2],
        [1, 11.3, 3],
        [1, 13, 9],
        [2, 12, 7],
    )
    + group(
        "RUCS",
        ["LOCA_ID", "SPEC_DPTH", "RUCS_UCS"],
        ["", "m", "MPa"],
        [1, 11.2, "24.200"],
        [1, 12, 26],
        [2, 12.4, 31],
    )
)


def test_ags_groups_are_joined_by_location_and_depth(read, shown, notes):
    table = read(AGS, joined_groups=("rplt", "CORE"))
    assert shown(table)["RUCS_UCS (MPa)"] == ["24.2", "26", "31"]
    assert shown(table)["RPLT_PLSI (MPa)"] == ["2.5", "", "7"]
    assert shown(table)["CORE_RQD (%)"] == ["37", "54", ""]
    assert "RPLT was joined by location and depth: 2 of 3 rows" in notes(table)
    assert shown(read(AGS, sheet="CORE", joined_groups=("RUCS",)))["RUCS_UCS (MPa)"] == ["24.2", "26"]
    with pytest.raises(UserError, match="line 5 does not fit group CORE"):
        read(AGS.replace(',"37"', ""))


def inspect(*arguments):
    command = [sys.executable, "-X", "importtime", str(ROOT / "main.py"), "inspect", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_inspect_prints_json_without_loading_heavy_libraries(tmp_path):
    (path := tmp_path / "log.csv").write_text(text(), "utf-8")
    done = inspect(path, "--json")
    found = json.loads(done.stdout)
    assert found["rows"] == 3
    assert [(c["name"], c["unit"], c["kind"], c["missing"]) for c in found["columns"]] == [
        ("Depth", "m", "number", 0),
        ("UCS", "MPa", "number", 1),
        ("Rock", "", "category", 0),
    ]
    assert (found["columns"][1]["mean"], found["columns"][2]["levels"]) == (105.25, ["Gneiss", "Granite"])
    assert not {"pandas", "pint", "scipy", "openpyxl"} & set(done.stderr.split())


def test_inspect_names_the_option_that_settles_a_doubt(tmp_path):
    (path := tmp_path / "log.csv").write_text("Vp;n\n5,865;1\n4,900;4\n", "utf-8")
    refused = inspect(path)
    assert refused.returncode == 2 and "--decimal-mark point" in refused.stderr
    assert "4,900 to 5,865" in inspect(path, "--decimal-mark", "point").stdout
