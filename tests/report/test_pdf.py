import datetime
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from pypdf import PdfReader
from PySide6.QtGui import QImage

from engine import study, summary
from engine.data.table import Column, Kind, Role, Table
from engine.defaults import default_recipe
from engine.errors import UserError
from engine.project.file import load, save
from engine.project.project import Project
from engine.project.report_settings import Paper, Section
from engine.recipe import ModelChoice
from engine.result import Part
from engine.sheet import Field, Sheet
from engine.tunnel.forecast import forecast
from gui.report import tables, typesetting
from gui.report.blocks import Paragraph
from gui.report.export import write_report
from gui.report.logo import read_logo
from main import main
from tests.tunnel import drives

pytestmark = pytest.mark.usefixtures("qapp")


def texts(reader):
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def written(project, folder, **settings):
    write_report(replace(project, report=replace(project.report, **settings)), folder / "note.pdf")
    return PdfReader(folder / "note.pdf")


@pytest.fixture(scope="module")
def full(qapp, awkward, tmp_path_factory):
    reader = written(awkward, tmp_path_factory.mktemp("full"))
    return reader, texts(reader)


def test_page_one_stands_alone(full, awkward, typed):
    result, first = awkward.study.result, full[1][0]
    assert summary.headline(result) in first
    assert all(value in first for _, value, _ in summary.figures(result))
    values = result.samples.inputs[0].values
    assert f"{values.min():.4g} to {values.max():.4g} MPa" in first
    assert "known only after boring" in first and "İ. *Ğ*" in first
    assert all(name in first for name in typed)


def test_the_report_holds_the_screens_numbers_and_the_datas_history(full, awkward):
    text = " ".join(full[1])
    for part in (Part.CV, Part.TRAIN, Part.TEST):
        sheet = summary.score_sheet(awkward.study.result, part)
        for row in range(len(sheet)):
            assert " ".join(field.text(row) for field in sheet.fields).strip() in text
    assert "the core was broken" in text and "ab12" * 16 in text.replace(" ", "")


def test_users_text_is_printed_as_typed_in_prose_and_in_figures(full, typed):
    reader, pages = full
    assert " -> ".join(typed) in pages[1]
    assert reader.metadata.title == "<b>"
    curves = next(page for page in pages if "Partial dependence, Linear" in page)
    assert all(label in curves for label in ('#import "x" (MPa)', "<b>", "not causal", "$a_b$", "砂岩"))


def test_it_is_a_numbered_bookmarked_vector_document_marked_as_simulated(full):
    reader, pages = full
    for number, page in enumerate(pages, 1):
        assert "SIMULATED DATA" in page and f"Page {number} of {len(pages)}" in page
    marks = " ".join(item.title for item in reader.outline if not isinstance(item, list))
    assert all(title in marks for title in ("Summary", "Contents", "Results", "Limitations", "Appendix"))
    assert "Figure 12." in " ".join(pages)
    assert not any(len(page.images) for page in reader.pages)
    assert round(reader.pages[0].mediabox.width) == 595


def test_the_summary_is_two_pages_with_a_logo_on_letter_paper(awkward, tmp_path):
    picture = QImage(3000, 500, QImage.Format.Format_RGB32)
    picture.fill(0x2288CC)
    picture.save(str(tmp_path / "logo.jpg"))
    logo, day = read_logo(tmp_path / "logo.jpg"), datetime.date(2031, 3, 4)
    reader = written(
        awkward, tmp_path, summary_only=True, paper=Paper.LETTER, logo=logo, date=day, notes="Wet. " * 150
    )
    assert [tuple(page.mediabox[2:]) for page in reader.pages] == [(612, 792)] * 2
    assert len(reader.pages[0].images) == 1 and "4 March 2031" in texts(reader)[0]


def test_only_the_chosen_sections_are_printed(awkward, tmp_path):
    text = " ".join(texts(written(awkward, tmp_path, sections=(Section.LIMITATIONS,))))
    assert "Limitations" in text and "Appendix" not in text and "Figure" not in text


def test_a_long_table_repeats_its_header_and_a_wide_one_loses_no_cell(awkward, tmp_path):
    long = Sheet("Long", (Field("Ring", list(range(1000, 1400))), Field("Rate", np.arange(400.0))))
    wide = Sheet("Wide", tuple(Field(f"Column{i}", [f"cell{i}end"]) for i in range(40)))
    with typesetting.compiler(awkward, [Paragraph("One")], [long, wide], lambda *_: None) as compiler:
        compiler.compile(output=tmp_path / "a.pdf")
    pages = texts(PdfReader(tmp_path / "a.pdf"))[1:]
    assert sum("Ring Rate" in page for page in pages) >= 5
    assert "The first 300 of 400 rows" in " ".join(pages)
    assert all(f"cell{i}end" in " ".join(pages) for i in range(40))


@given(
    st.lists(st.tuples(st.text(max_size=60), st.text(max_size=200) | st.floats()), min_size=1, max_size=40)
)
def test_any_table_fits_the_page_with_every_column(columns):
    sheet = Sheet("Any", tuple(Field(name, [value]) for name, value in columns))
    parts = tables.fitted(sheet, 480, lambda text: 0.6 * len(text))["parts"]
    assert all(min(part["widths"]) > 0 and sum(part["widths"]) < 480.001 for part in parts)
    assert [name for part in parts for name in part["headers"][1:]] == [name for name, _ in columns[1:]]


@pytest.mark.parametrize("others", [0, 2])
def test_a_study_that_learnt_nothing_still_gets_its_report(pool, tmp_path, others):
    x, y = np.tile([0.0, 1.0], 6), np.repeat([1.0, 2.0, 3.0], 4)
    idle = [Column("Constant", np.ones(12)), Column("Blank", np.full(12, np.nan))][:others]
    table = Table.of(Column("x", x), *idle, Column("y", y, role=Role.TARGET))
    recipe = replace(default_recipe(table), models=(ModelChoice("cart"),))
    project = Project(table).with_new_study(study.run(table, recipe, pool=pool))
    edited = replace(project, table=replace(table, excluded=table.rows == 2))
    pages = texts(written(edited, tmp_path, sections=(Section.DATA, Section.EXPLANATIONS)))
    assert "No model predicts y better than its mean" in pages[0] and "was changed after" in pages[0]
    assert "hardly changes" in " ".join(pages)


def test_the_workbook_has_the_same_tables_and_no_formula(awkward, typed, tmp_path):
    write_report(awkward, tmp_path / "note.xlsx")
    book = load_workbook(tmp_path / "note.xlsx")
    cells = [cell for tab in book for row in tab for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert {*typed, awkward.report.notes} <= {cell.value for cell in cells}
    best = awkward.study.result.model()
    header, first, *_ = book["Cross-validated scores"].values
    assert first[0] == best.name
    assert first[header.index("RMSE (m/h)")] == pytest.approx(best.scores[Part.CV]["rmse"], rel=1e-14)
    header, *rows = list(book["Samples and predictions"].values)[:-2]
    used = ~awkward.table.excluded
    assert [row[0] for row in rows] == [n for n in range(2, 62) if n != 7] and set(typed[1:]) < set(header)
    assert [row[-3] for row in rows] == pytest.approx(awkward.table.column("PR").values[used])
    errors = [row[-3] - row[-2] for row in rows]
    assert np.sqrt(np.mean(np.square(errors))) == pytest.approx(best.cv_rmse)
    assert all("SIMULATED" in tab.cell(tab.max_row, 1).value for tab in book)
    assert [row[0] for row in list(book["Contents"].values)[1:-2]] == [
        book.sheetnames[0],
        *book.sheetnames[2:],
    ]


def test_the_command_writes_the_report_and_its_figures(awkward, tmp_path, monkeypatch, capsys):
    save(awkward, tmp_path / "a.rockcast")
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["rockcast", "report", "a.rockcast", *arguments])
        return main(), capsys.readouterr().err

    assert run("--out", "a.pdf", "--summary", "--checker", "QA", "--figures", "figures")[0] == 0
    assert "QA" in texts(PdfReader("a.pdf"))[0]
    assert [QImage(str(path)).width() for path in (tmp_path / "figures").iterdir()] == [2000, 2000]
    for mistake, words in (
        ((), "Say what to write"),
        (("--out", "a.docx"), ".pdf or .xlsx"),
        (("--out", "gone/a.pdf"), "folder does not exist"),
        (("--out", "a.pdf", "--logo", "a.rockcast"), "could not be read as a picture"),
        (("--out", "a.pdf", "--date", "soon"), "not a date"),
    ):
        code, said = run(*mistake)
        assert code == 2 and words in said and said.count("\n") == 1


def test_a_project_without_a_study_is_refused_and_the_old_file_stays(awkward, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"last week's")
    with pytest.raises(UserError, match="no trained model"):
        write_report(Project(awkward.table), tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes() == b"last week's"


def test_the_data_section_is_the_table_that_was_trained_on(awkward, tmp_path):
    today = replace(awkward.table.take(np.arange(20)), history=("Cut it short.",))
    save(replace(awkward, table=replace(today, columns=today.columns[3:])), tmp_path / "a.rockcast")
    text = " ".join(texts(written(load(tmp_path / "a.rockcast"), tmp_path, sections=(Section.DATA,))))
    assert "60 rows, 6 columns" in text and "the core was broken" in text and "Cut it short" not in text

    bare = replace(awkward.study, result=replace(awkward.study.result, table=None))
    text = " ".join(texts(written(replace(awkward, studies=(bare,)), tmp_path, sections=(Section.DATA,))))
    assert "no record of edits" in text and "6 columns" not in text


def test_page_one_gives_a_forecasts_basis_from_one_simulation(pool, tmp_path, monkeypatch):
    log = drives.exact_log()
    result = drives.trained(log, pool)
    drive = drives.run(result, drives.table(From=[100], To=[700], UCS=[100], PR=[1.6])).drive
    project = Project(log).with_new_study(result)
    calls = []
    monkeypatch.setattr("gui.exhibits.forecast.forecast", lambda *own: calls.append(own) or forecast(*own))
    project = project.with_study(replace(project.study, drive=drive))
    first = texts(written(project, tmp_path, sections=(Section.FORECAST,)))[0]
    for words in ("chainage 100 to 700 m", "starts on 1 Mar 2027", "50% of working time", "20.0% too quick"):
        assert words in first
    assert "leaves out breakdowns" in first.split("Before you rely on it")[1] and len(calls) == 1


def test_prose_keeps_a_files_name_whole(awkward, tmp_path):
    name = "cluster_5_tbm_parameters.csv"
    with typesetting.compiler(awkward, [Paragraph(f"{name} " * 9)], [], lambda *_: None) as compiler:
        compiler.compile(output=tmp_path / "a.pdf")
    assert texts(PdfReader(tmp_path / "a.pdf"))[0].count(name) == 9


def test_the_appendix_defines_only_the_metrics_that_are_reported(full):
    appendix = " ".join(full[1]).split("Metric definitions")[1]
    assert "VAF" in appendix and "Willmott" not in appendix


def test_long_names_in_figures_are_printed_whole(pool, tmp_path):
    rocks = ("Mafic-to-mesocratic orthogneiss", "Mafic-to-mesocratic gneiss and schist")
    x = np.random.default_rng(0).uniform(size=(5, 40))
    table = Table.of(
        *(Column(f"x{i}", values) for i, values in enumerate(x)),
        Column("Rock", np.arange(40.0) % 2, Kind.CATEGORY, levels=rocks),
        Column("Measured ROP", x.sum(axis=0) + np.arange(40) % 2, role=Role.TARGET),
    )
    recipe = replace(default_recipe(table), models=(ModelChoice("linear"),))
    project = Project(table).with_new_study(study.run(table, recipe, pool=pool))
    pages = texts(written(project, tmp_path, sections=(Section.STATISTICS, Section.EXPLANATIONS)))
    curves = next(page for page in pages if "Partial dependence, Linear" in page)
    assert all(rock in curves for rock in rocks) and "Measured R…" not in " ".join(pages)


def test_the_method_names_the_paper_behind_a_preset(awkward, tmp_path):
    result = awkward.study.result
    own = replace(awkward.study, result=replace(result, recipe=replace(result.recipe, preset="rockfill")))
    text = " ".join(texts(written(replace(awkward, studies=(own,)), tmp_path, sections=(Section.METHOD,))))
    assert "Random Forests and Cubist Algorithms for Predicting Shear Strengths" in text
