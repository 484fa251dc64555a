"""The Predict screen, the studies dialog and retraining, driven as a user drives them."""

import csv
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog

from engine import examples, study, wording
from engine.data import combining
from engine.data.table import Column, Kind, Table
from engine.defaults import default_recipe
from engine.export.calculator.cells import FIRST_CASE_COLUMN
from engine.export.calculator.choice import best_calculator, with_stand_in
from engine.export.calculator.inputs import FIRST_INPUT_ROW
from engine.project import file
from engine.project.project import Project
from engine.recipe import ModelChoice, Recipe
from engine.samples import matrix
from engine.sheet import Sheet
from gui.dialogs import files, retrain
from gui.dialogs.studies import StudiesDialog
from gui.exhibits import predictions
from gui.exhibits.exhibit import Figure
from gui.plots.printing import save_figure
from gui.wizard.wizard import ImportWizard
from tests.project.simulated import INPUTS, drive_log, only_knn


@pytest.fixture
def page(qtbot, window, project):
    window.session.open(project)
    page = window.go("predict")
    qtbot.waitUntil(lambda: page.what_if.answer is not None, timeout=30_000)
    return page


def pick(choice, value):
    choice.pick(value)
    choice.activated.emit(choice.currentIndex())


def type_in(qtbot, field, text):
    field.edit.selectAll()
    qtbot.keyClicks(field.edit, text)


def test_the_what_if_follows_typing_and_sliding(qtbot, page, result):
    what_if, (ucs, bts, vp, rock, index) = page.what_if, page.what_if.fields
    pick(page.model, "linear")
    pick(rock.choice, 1)
    for field, text in ((ucs, "900"), (bts, "9,5"), (vp, "4100")):
        type_in(qtbot, field, text)
    row = [900, 9.5, 4100, 1, 900 / 9.5]
    qtbot.waitUntil(lambda: what_if.answer is not None and what_if.answer.row.tolist() == row)
    expected = result.model("linear").predict(np.array([row]))[0]
    assert expected < 0 and what_if.prediction.text() == "0 m/h"
    assert f"gives {wording.number(expected)}, which is shown as zero" in what_if.warning.text()
    assert "UCS 900 MPa is above" in what_if.warning.text()
    assert (index.edit.text(), index.edit.isEnabled()) == ("94.74", False)

    qtbot.mouseClick(ucs.slider, Qt.MouseButton.LeftButton, pos=QPoint(ucs.slider.width() // 2, 8))
    qtbot.waitUntil(lambda: what_if.answer.row[0] == float(ucs.edit.text()))
    assert 100 < what_if.answer.row[0] < 140
    qtbot.waitUntil(
        lambda: (
            what_if.figure.exhibit is not None and what_if.prediction.text() in what_if.figure.caption.text()
        )
    )
    qtbot.waitUntil(lambda: what_if.similar.exhibit is not None)
    assert len(what_if.similar.exhibit) == 4


@pytest.mark.parametrize("text", ["hard", "1,250", "1e999"])
def test_what_cannot_be_read_gives_no_stale_number(qtbot, page, text):
    type_in(qtbot, page.what_if.fields[0], text)
    qtbot.waitUntil(lambda: text in page.what_if.warning.text())
    qtbot.wait(30)
    assert page.what_if.prediction.text() == wording.UNDEFINED


def test_a_file_is_predicted_kept_and_exported(qtbot, window, page, result, tmp_path, monkeypatch):
    (tmp_path / "ahead.csv").write_text(
        "Rock,Vp (km/s),BTS (MPa),UCS (GPa)\ngneiss,4.2,10,0.12\ngneiss,4,8,0.1\n"
    )
    page.tabs.setCurrentWidget(page.rows)
    page.rows.open(tmp_path / "ahead.csv")
    wizard = page.findChild(ImportWizard)
    qtbot.waitUntil(wizard.finish_button.isEnabled, timeout=20_000)
    wizard.finish_button.click()
    qtbot.waitUntil(lambda: page.rows.batch is not None, timeout=20_000)
    assert len(window.session.study.batch) == 2 and window.session.unsaved
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    with qtbot.waitSignal(window.session.announced):
        page.rows.export.click()
    written = [
        float(row["prediction"]) for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    ]
    x = np.array([[120, 10, 4200, 0, 12], [100, 8, 4000, 0, 12.5]])
    np.testing.assert_allclose(written, result.model().predict(x))

    with qtbot.waitSignal(page.rows.runner.failed):
        page.rows.predict(Table.of(drive_log().column("UCS")))
    assert "BTS" in page.rows.bar.error.text() and len(window.session.study.batch) == 2
    page.rows.forget.click()
    assert window.session.study.batch is None and not page.rows.export.isEnabled()


def test_the_tables_unmeasured_rows_are_offered(qtbot, window, page):
    rate = window.session.table.column("PR")
    blanked = replace(rate, values=np.where(np.arange(60) < 3, np.nan, rate.values))
    window.session.edit_table(window.session.table.with_column(blanked), "Blank")
    page.tabs.setCurrentWidget(page.rows)
    assert "3 unmeasured rows" in page.rows.own.text()
    page.rows.own.click()
    qtbot.waitUntil(lambda: page.rows.batch is not None)
    assert page.rows.batch.table.rows.tolist() == [2, 3, 4]


def test_another_model_is_offered_as_the_calculator(qtbot, window, page, user, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "c.xlsx"), ""))
    pick(page.model, "knn")
    type_in(qtbot, page.what_if.fields[0], "123")
    qtbot.waitUntil(lambda: page.what_if.answer.row[0] == 123)
    result = window.session.study.result
    other = best_calculator(result).name
    user.answers(f"Use {other}")
    with qtbot.waitSignal(window.session.announced):
        page.calculator.click()
    sheet = openpyxl.load_workbook(tmp_path / "c.xlsx").active
    assert other in sheet["A1"].value and sheet.cell(FIRST_INPUT_ROW, FIRST_CASE_COLUMN).value == 123


def test_a_stand_in_is_announced_then_joins_the_study(qtbot, window, project, user, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "c.xlsx"), ""))
    alone, rows = only_knn(project.study.result), drive_log(3)
    window.session.open(replace(project, studies=(replace(project.study, result=alone, batch=rows),)))
    page = window.go("predict")
    qtbot.waitUntil(lambda: page.what_if.answer is not None, timeout=30_000)
    type_in(qtbot, page.what_if.fields[0], "123")
    qtbot.waitUntil(lambda: page.what_if.answer.row[0] == 123)
    page.calculator.click()
    qtbot.waitUntil(lambda: bool(user.read))
    assert (
        "can train" in user.read[0] and window.session.study.result is alone and not page.export.runner.busy
    )

    added = with_stand_in(alone, project.table, window.session.pool).models[1]
    user.answers("Train them", f"Use {added.name}")
    with qtbot.waitSignal(window.session.announced, timeout=60_000):
        page.calculator.click()
    assert page.model.value == added.key and window.session.study.batch is rows
    expected = wording.quantity(added.predict(page.what_if.answer.row[None])[0], "m/h")
    qtbot.waitUntil(lambda: page.what_if.prediction.text() == expected)
    words = " ".join(cell.value or "" for cell in openpyxl.load_workbook(tmp_path / "c.xlsx").active["A"])
    assert f"Case 1 gives {expected}" in words and page.what_if.answer.row[0] == 123
    file.save(window.session.project, tmp_path / "a.rockcast")
    assert file.load(tmp_path / "a.rockcast").study.result.model(added.key)


def test_the_inputs_start_from_the_top_with_the_most_important(qtbot, window, pool):
    x = np.random.default_rng(0).uniform(1, 2, (14, 60))
    table = Table.of(*(Column(f"x{i}", own) for i, own in enumerate(x)), Column("y", 9 * x[13] + 3 * x[5]))
    recipe = Recipe("y", tuple(f"x{i}" for i in range(14)), (ModelChoice("linear"),))
    for _ in range(2):
        window.session.open(Project(table).with_new_study(study.run(table, recipe, pool=pool)))
        what_if = window.go("predict").what_if
        bar = what_if.inputs.verticalScrollBar()
        qtbot.waitUntil(lambda w=what_if, bar=bar: w.answer is not None and bar.maximum() > 0)
        assert [field.column.name for field in sorted(what_if.fields, key=lambda f: f.y())[:2]] == [
            "x13",
            "x5",
        ]
        assert bar.value() == 0
        bar.setValue(bar.maximum())


def test_rows_are_shown_by_name_and_doubts_in_the_warning_colour(qtbot, page):
    rows = Table.of(*map(drive_log(3).column, INPUTS[:4]))
    rows = rows.with_column(Column("Core", np.arange(3.0), Kind.TEXT, levels=("A-1", "<b>", "C")))
    page.tabs.setCurrentWidget(page.rows)
    page.rows.predict(rows.with_column(replace(rows.column("UCS"), values=np.array([900.0, 901, 902]))))
    qtbot.waitUntil(lambda: page.rows.batch is not None)
    assert page.rows.summary.property("look") == "warning" and "may not hold" in page.rows.summary.text()
    page.rows.gallery.choose("Plot")
    canvas = page.rows.gallery.view.canvas
    with patch.object(canvas, "categories") as named:
        page.rows.gallery.redraw()
    assert named.call_args.args[2] == ["A-1", "<b>", "C"]


def test_a_failing_envelope_is_warned_of_on_screen_and_in_the_report(qtbot, window, pool):
    normal = np.linspace(0.1, 4, 40)
    table = Table.of(
        Column("σn", normal, unit="MPa", quantity="normal-stress"),
        Column("τ", np.maximum(normal - 0.5, 0.01), unit="MPa", quantity="shear-strength"),
    )
    result = study.run(table, Recipe("τ", ("σn",), (ModelChoice("linear"),)), pool=pool)
    window.session.open(Project(table).with_new_study(result))
    what_if = window.go("predict").what_if
    qtbot.waitUntil(what_if.unreal.isVisible, timeout=30_000)
    assert what_if.unreal.text().startswith("Do not use this envelope below")
    assert what_if.unreal.text() in predictions.exhibits(window.session.study)[0].caption


def test_a_calculator_that_holds_the_training_rows_says_so_first(qtbot, window, project, pool, user):
    recipe = replace(project.study.result.recipe, models=(ModelChoice("cubist", {"neighbours": 3}),))
    result = study.run(project.table, recipe, pool=pool, explain=False)
    window.session.open(project.with_new_study(result))
    window.go("predict").calculator.click()
    qtbot.waitUntil(lambda: bool(user.read), timeout=30_000)
    assert f"will hold {len(result.samples)} rows of your data" in user.read[0]


def test_a_prediction_is_never_headed_measured(project, result):
    target = replace(result.samples.target, name="Measured ROP")
    renamed = replace(result, samples=replace(result.samples, target=target))
    listed = predictions.exhibits(replace(project.study, result=renamed, batch=drive_log(9, seed=4)))[0]
    assert listed.title == "Predicted ROP" and "Predicted ROP (m/h)" in [f.name for f in listed.fields]


def test_the_report_gets_the_batch(session, project, tmp_path):
    assert predictions.exhibits(project.study) == []
    rows, figure, scores = predictions.exhibits(replace(project.study, batch=drive_log(9, seed=4)))
    assert isinstance(rows, Sheet) and isinstance(figure, Figure) and (len(rows), len(scores)) == (9, 2)
    save_figure(figure, tmp_path / "rows.pdf")
    assert (tmp_path / "rows.pdf").stat().st_size > 2000


def test_a_shear_strength_model_shows_the_typed_materials_envelope(qtbot, window, pool):
    project = examples.load("rockfill")
    recipe = replace(default_recipe(project.table), models=(ModelChoice("linear"),))
    window.session.open(project.with_new_study(study.run(project.table, recipe, pool=pool, explain=False)))
    what_if = window.go("predict").what_if
    qtbot.waitUntil(lambda: what_if.answer is not None)
    type_in(qtbot, next(f for f in what_if.fields if f.column.quantity == "normal-stress"), "2")
    qtbot.waitUntil(lambda: "normal stress of 2.00 MPa" in what_if.figure.caption.text())
    angle = np.degrees(np.arctan(what_if.answer.estimates.predicted[0] / 2))
    assert f"friction angle {angle:.1f}°" in what_if.figure.caption.text()
    (for_report,) = predictions.exhibits(window.session.study)
    assert "Secant friction angle (°)" in [field.name for field in for_report.data().fields]


def test_studies_are_compared_renamed_and_deleted(qtbot, window, project, result, user):
    older = replace(result, fingerprint="other rows")
    window.session.open(project.with_new_study(older))
    dialog = StudiesDialog(window.session, window)
    dialog.open()
    qtbot.waitUntil(lambda: dialog.view.exhibit is not None)
    assert [field.values[0] for field in dialog.view.exhibit.fields] == [
        "Data",
        "up to date",
        "stale: changed since",
    ]
    dialog.names.item(1).setText("pr STUDY 1")
    qtbot.waitUntil(lambda: "already" in dialog.error.text())
    dialog.names.item(1).setText("<b>Week 2")
    qtbot.waitUntil(lambda: window.session.study.name == "<b>Week 2")
    dialog.names.setCurrentRow(0)
    user.answers("Cancel", "Delete")
    dialog.delete.click()
    assert len(window.session.project.studies) == 2
    dialog.delete.click()
    assert [study.name for study in window.session.project.studies] == ["<b>Week 2"]
    dialog.reject()


def test_a_new_log_judges_the_old_model_and_trains_another(qtbot, window, project, result, monkeypatch):
    recipe = replace(result.recipe, models=(ModelChoice("linear"),))
    window.session.open(
        replace(project, studies=(replace(project.study, result=replace(result, recipe=recipe)),))
    )
    week = drive_log(10, seed=5, start=2500)
    monkeypatch.setattr(retrain, "append_log", lambda session, _: combining.append(session.table, week).table)
    dialog = retrain.add_log_and_retrain(window.session, window)
    qtbot.waitUntil(
        lambda: len(window.session.project.studies) == 2 and bool(dialog.verdict.text()), timeout=30_000
    )
    errors = result.model().predict(matrix([week.column(name) for name in INPUTS])) - week.column("PR").values
    assert (
        f"RMSE of {wording.quantity(np.sqrt(np.mean(errors**2)), 'm/h')} on the new rows"
        in dialog.verdict.text()
    )
    old, new = (study.result for study in window.session.project.studies)
    assert len(new.samples) == 70 and old.is_stale(window.session.table) and not window.session.stale
    dialog.accept()


def test_a_name_typed_without_its_ending_replaces_no_file_unasked(window, user, tmp_path, monkeypatch):
    (tmp_path / "Lot 3.1.xlsx").write_text("the laboratory's")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "Lot 3.1"), ""))
    user.answers("Cancel", "Replace")
    assert files.ask_where_to_save(window, "Scores", files.SHEETS) is None
    assert files.ask_where_to_save(window, "Scores", files.SHEETS) == tmp_path / "Lot 3.1.xlsx"


def test_results_turns_to_a_study_whose_best_model_the_last_one_lacks(qtbot, window, project, result):
    window.session.open(replace(project, studies=(replace(project.study, result=only_knn(result)),)))
    page = window.go("results")
    worst_first = tuple(sorted(result.models, key=lambda model: -model.cv_rmse))
    window.session.update(window.session.project.with_new_study(replace(result, models=worst_first)))
    assert page.topics.model.value == worst_first[-1].key != "knn"
