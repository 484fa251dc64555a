"""The Tunnel screen, in the real window."""

import time
from dataclasses import replace
from datetime import date

import numpy as np
import openpyxl
import pypdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QInputDialog

from engine import examples, study
from engine.data import edits
from engine.data.table import Column, Role
from engine.defaults import default_recipe
from engine.project.file import load, save
from engine.project.project import Project
from engine.recipe import ModelChoice, Recipe, Validation
from engine.tunnel import statements
from engine.tunnel.drive import Rate
from gui.exhibits.forecast import attempt, exhibits
from gui.pages.tunnel.grid import GridDialog
from gui.report.export import write_report
from tests.tunnel.drives import exact_log, retargeted
from tests.tunnel.drives import table as profile


@pytest.fixture
def opened(window):
    def open_study(table, result):
        window.session.open(Project(table).with_new_study(result))
        return window.go("tunnel")

    return open_study


def settled(qtbot, page):
    qtbot.waitUntil(lambda: page.drive is not None and not page.forecaster.busy, timeout=60_000)
    return page.forecaster.current


def dialog(page):
    return next((one for one in page.findChildren(QDialog) if one.isVisible()), None)


def paste(qtbot, page, text):
    QGuiApplication.clipboard().setText(text)
    qtbot.keyClick(dialog(page).view, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    dialog(page).accept()


def enter(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def test_the_example_goes_from_one_click_to_the_report(opened, qtbot, pool, tmp_path, monkeypatch):
    table = examples.load("penetration").table
    page = opened(
        table, study.run(table, replace(default_recipe(table), models=(ModelChoice("linear"),)), pool=pool)
    )
    page.invitation.example.click()
    found = settled(qtbot, page)
    assert found.shown.stretches.length == 3000 and page.outlook.isVisible()
    page.settings.has_deadline.click()
    assert 0.45 < settled(qtbot, page).shown.latest.chance_by(page.drive.deadline) < 0.58
    page.scenarios.add()
    page.settings.hours.setValue(12)
    base, half = (outlook.schedule.days for outlook in settled(qtbot, page).outlooks)
    assert half == pytest.approx(2 * base)
    for name in page.outlook.gallery.names:
        page.outlook.gallery.choose(name)
        page.grab()
        assert (page.outlook.gallery.view.exhibit is None) == (name in ("As built", "Unseen ground"))

    save(page.session.project, tmp_path / "drive.rockcast")
    reopened, headline = load(tmp_path / "drive.rockcast"), page.outlook.headline.text()
    monkeypatch.setattr("engine.tunnel.forecast.learn_errors", None)
    assert exhibits(attempt(reopened.study))[0].lines[0] == headline
    write_report(reopened, tmp_path / "drive.pdf")
    text = " ".join(" ".join(p.extract_text() for p in pypdf.PdfReader(tmp_path / "drive.pdf").pages).split())
    assert headline in text and "Time–chainage diagram" in text and "simulated-ground-ahead.csv" in text
    write_report(reopened, tmp_path / "drive.xlsx")
    assert any("Breakthrough" in name for name in openpyxl.load_workbook(tmp_path / "drive.xlsx").sheetnames)


def test_a_typed_drive_asks_what_is_open_and_gives_the_hand_calculation(opened, qtbot, exact):
    page = opened(exact_log(), retargeted(exact, "AR", "m/h"))
    page.type_profile()
    paste(qtbot, page, "0\t600\tsoft\tII\n600\t1200\t100\tIV\n")
    assert 'Row 1, UCS: "soft"' in dialog(page).error.text()
    paste(qtbot, page, "0\t600\t100")
    assert settled(qtbot, page) is None and "Say whether" in page.message.text()
    page.settings.kind.pick(Rate.PENETRATION)
    page.settings.kind.activated.emit(1)
    assert settled(qtbot, page) is None and "needs a utilisation" in page.message.text()
    enter(qtbot, page.settings.utilisation, "150")
    assert "between 1% and 100%" in page.error.text()
    enter(qtbot, page.settings.utilisation, "50")
    page.settings.start.setDate(date(2027, 3, 1))
    assert settled(qtbot, page).shown.latest.days[1] == pytest.approx(50) and page.error.isHidden()
    assert "taken as certain" in " ".join(statements.warnings(page.forecaster.current))

    page.settings.classes.pick("Ground class")
    page.settings.classes.activated.emit(1)
    paste(qtbot, page, "II\t25")
    for name, text in (("holidays", "2027-03-10\t2027-03-11"), ("stoppages", "0+900\t3\t<b>Shaft")):
        page.settings.lists[name].click()
        paste(qtbot, page, text)
    assert settled(qtbot, page).shown.latest.days[1] == pytest.approx(75 + 2 + 3)
    page.settings.lists["as_built"].click()
    paste(qtbot, page, "2027-04-29\t6000")
    assert "outside the profile" in dialog(page).error.text()
    paste(qtbot, page, "2027-04-29\t612")
    assert settled(qtbot, page).shown.latest.days[1] == pytest.approx(60 + 24.5 + 3)
    assert page.outlook.headline.text().startswith("Expect breakthrough around 27 May 2027")


def test_the_logs_second_half_is_forecast_by_a_model_that_never_saw_it(opened, qtbot, exact):
    page = opened(exact_log(), exact)
    page.take_own_rows()
    dialog(page).accept()
    qtbot.waitUntil(lambda: len(page.session.project.studies) == 2 and page.isVisible(), timeout=60_000)
    enter(qtbot, page.settings.utilisation, "40")
    found = settled(qtbot, page)
    assert found.result.samples.positions.tolist() == list(range(24))
    assert found.shown.schedule.boring_hours[1] == pytest.approx(sum(10 / exact.samples.y[24:-1]))
    assert found.shown.stretches.miss == pytest.approx(0, abs=1e-6)

    assert page.outlook.verdict.text().startswith("Backtest, trained on 24 other rows")
    project = page.session.project
    assert project.study.name == "Backtest -760 to -530 m" and not project.table.excluded.any()
    assert not any(one.result.is_stale(project.table) for one in project.studies)
    assert "24 rows not used (-760 to -530 m, for the backtest)" in found.result.notes[0]
    assert page.window().go("models").recipe.withheld is None

    page.window().go("tunnel")
    page.session.show_study(0)
    page.invitation.reuse.click()
    assert "trained on 100%" in (settled(qtbot, page) and page.outlook.warnings.text())


def test_the_logs_own_rows_ask_before_they_drop_a_run(opened, exact, monkeypatch):
    page = opened(exact_log(), exact)
    page.session.train(exact.recipe)
    page.window().go("tunnel").take_own_rows()
    monkeypatch.setattr("gui.dialogs.training.ask", lambda *_: "Cancel")
    dialog(page).accept()
    assert dialog(page) and page.drive is None
    dialog(page).reject()


def test_a_profile_is_imported_through_the_wizard(opened, qtbot, exact, tmp_path):
    (tmp_path / "ahead.csv").write_text("Chainage (m),UCS (MPa)\n0,100\n240,150\n480,100\n")
    page = opened(exact_log(), retargeted(exact, "Advance rate", "m/h"))
    page.import_profile()
    dialog(page).read(tmp_path / "ahead.csv")
    qtbot.waitUntil(lambda: not dialog(page).runner.busy, timeout=60_000)
    for _ in range(3):
        if dialog(page):
            dialog(page).accept()
    assert settled(qtbot, page).shown.latest.days[1] == pytest.approx(15)


def test_cancelled_refits_can_be_started_again(opened, qtbot, exact, monkeypatch):
    def endless(result, model, pool, progress):
        while True:
            progress(0, "Refitting")
            time.sleep(0.01)

    page = opened(exact_log(), retargeted(exact, "Advance rate", "m/h"))
    page.type_profile()
    with monkeypatch.context() as patch:
        patch.setattr("gui.pages.tunnel.forecaster.learn_errors", endless)
        with qtbot.waitSignal(page.forecaster.refitting.progressed):
            paste(qtbot, page, "0\t480\t100")
        page.forecaster.refitting.cancel()
    assert page.again.isVisible() and not page.drive.errors
    page.again.click()
    assert settled(qtbot, page).shown.latest.days[1] == pytest.approx(10)


def test_a_study_of_strength_is_told_what_a_forecast_needs(opened, exact):
    page = opened(exact_log(), retargeted(exact, "BTS", "MPa"))
    assert "not a boring rate" in page.invitation.message.text() and not page.invitation.example.isVisible()
    assert exhibits(attempt(page.session.study)) == []


def test_a_negative_number_is_copied_as_a_number_and_a_formula_as_text(window, qtbot):
    grid = GridDialog(window, "", "", ("Chainage", "Days", "Reason"), [["-12.5", "3", "-1+A1"]], print)
    grid.view.selectRow(0)
    qtbot.keyClick(grid.view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "-12.5\t3\t'-1+A1\n"


def test_settings_and_removal_are_undone_with_the_keys(opened, qtbot, exact):
    page = opened(exact_log(), exact)
    page.set_profile(exact, profile(From=[0], To=[480], UCS=[100]))
    page.window().activateWindow()
    field = page.settings.utilisation
    field.setFocus()
    qtbot.waitUntil(field.hasFocus)
    enter(qtbot, field, "0.5")
    assert field.text() == "50"
    enter(qtbot, field, "25")
    assert settled(qtbot, page).shown.latest.days[1] == pytest.approx(40)
    qtbot.keyClick(page.window().windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert field.text() == "50" and page.drive.errors
    assert settled(qtbot, page).shown.latest.days[1] == pytest.approx(20)

    page.remove_forecast()
    assert page.drive is None
    page.window().go("data")
    page.session.undo.undo()
    assert page.isVisible() and settled(qtbot, page).shown.latest.days[1] == pytest.approx(20)


def test_a_log_of_rings_is_asked_for_their_length(opened, qtbot, pool, monkeypatch):
    log = exact_log("Advance rate")
    numbers = Column("Ring", 1.0 + np.arange(48) // 2, role=Role.CHAINAGE, quantity="ring")
    log = replace(log, columns=(numbers, *log.columns[1:]))
    recipe = Recipe("Advance rate", ("UCS",), (ModelChoice("linear"),), Validation(chainage="Ring", folds=2))
    result = study.run(log, recipe, pool=pool)
    page = opened(log, result)
    page.take_own_rows()
    dialog(page).accept()
    assert "ring length" in dialog(page).error.text()
    dialog(page).ring_length.setText("1.5")
    dialog(page).accept()
    found = settled(qtbot, page)
    assert page.session.study.name == "Backtest Ring 13 to 24" and len(found.result.samples) == 24
    assert found.shown.schedule.boring_hours[1] == pytest.approx(sum(0.75 / result.samples.y[24:]))
    assert "18 m, from chainage 18 to 36 m (rings 13 to 24)" in statements.basis(found)

    page.window().go("tunnel")
    page.session.show_study(0)
    monkeypatch.setattr(QInputDialog, "getDouble", lambda *_: (2.0, True))
    page._imported(result, log.take(numbers.values > 20))
    assert settled(qtbot, page).shown.stretches.length == 8
    assert "trained on 100%" in page.outlook.warnings.text()


def test_a_closed_projects_forecast_stops(opened, qtbot, exact):
    page = opened(exact_log(), retargeted(exact, "Advance rate", "m/h"))
    page.type_profile()
    paste(qtbot, page, "0\t480\t100")
    assert page.forecaster.busy
    page.session.open(None)
    assert not page.forecaster.busy


def test_a_backtest_goes_stale_with_its_own_rows_and_is_trained_again_with_its_drive(opened, qtbot, pool):
    log = exact_log("Advance rate")
    numbers = Column("Ring", 1.0 + np.arange(48), role=Role.CHAINAGE, quantity="ring")
    log = replace(log, columns=(numbers, *log.columns[1:]))
    recipe = Recipe("Advance rate", ("UCS",), (ModelChoice("linear"),), Validation(chainage="Ring", folds=2))
    page = opened(log, study.run(log, recipe, pool=pool))
    session, rates = page.session, log.column("Advance rate").values
    page.take_own_rows()
    dialog(page).ring_length.setText("1.5")
    dialog(page).accept()
    assert settled(qtbot, page).shown.stretches.compared_hours[1] == pytest.approx(sum(1.5 / rates[24:]))
    assert not session.stale and not page.window().go("data").undo.isEnabled()

    session.edit_table(edits.set_cell(log, "Advance rate", 47, "0.5"), "correct a cell")
    assert session.stale and page.window().page.undo.isEnabled()
    session.train_again(session.study.result.recipe)
    qtbot.waitUntil(lambda: len(session.project.studies) == 3, timeout=60_000)
    page.window().go("tunnel")
    assert settled(qtbot, page).shown.stretches.compared_hours[1] == pytest.approx(
        sum(1.5 / rates[24:47]) + 3
    )
    assert session.study.name == "Backtest Ring 25 to 48, study 3" and not session.stale
