from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from engine.data import screening
from engine.data.importing import import_table
from engine.data.screening import Topic
from engine.data.table import Role
from engine.project.project import Project
from engine.recipe import ModelChoice
from gui.dialogs import combine
from gui.dialogs.combine import CombineDialog, Way
from gui.dialogs.derived import DerivedDialog
from gui.wizard.wizard import ImportWizard

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 60_000


@pytest.fixture
def page(window, qtbot, drive_table):
    window.session.open(Project(drive_table))
    page = window.go("data")
    settle(qtbot, page)
    return page


def settle(qtbot, page):
    qtbot.waitUntil(lambda: not page.editor.runner.busy and not page.screener.busy, timeout=PATIENCE)


def click_cell(qtbot, grid, row, section, modifier=Qt.KeyboardModifier.NoModifier):
    qtbot.mouseClick(
        grid.viewport(), LEFT, modifier, grid.visualRect(grid.model().index(row, section)).center()
    )


def type_into(qtbot, grid, row, section, text):
    index = grid.model().index(row, section)
    grid.setCurrentIndex(index)
    grid.edit(index)
    editor = grid.indexWidget(index)
    qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: grid.indexWidget(index) is None)


def answer_wizard(qtbot, monkeypatch, parent, path):
    """Picks `path` in the file dialog, and presses the wizard's Finish once it can be pressed."""
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))

    def press():
        for wizard in parent.findChildren(ImportWizard):
            if wizard.isVisible():
                wizard.finish_button.click()

    timer = QTimer(parent, interval=20)
    timer.timeout.connect(press)
    timer.start()


def test_a_correction_in_a_sorted_filtered_grid_reaches_its_own_row_and_is_undone(page, qtbot):
    session, before = page.session, page.session.table
    ucs = before.column("UCS").values
    qtbot.keyClicks(page.filter, "UCS < 150")
    qtbot.waitUntil(lambda: page.grid.model().rowCount() == (ucs < 150).sum())
    header = page.grid.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 30, 10))
    assert not len(session.selection)
    type_into(qtbot, page.grid, 0, 1, "77.5")
    type_into(qtbot, page.grid, 1, 1, "78")
    settle(qtbot, page)
    assert session.table.column("UCS").values[np.argsort(ucs)[:2]].tolist() == [77.5, 78]
    assert page.changes.count() == 2
    page.undo.click()
    page.undo.click()
    assert session.table is before


def test_a_bad_entry_is_explained_and_changes_nothing(page, qtbot):
    before = page.session.table
    type_into(qtbot, page.grid, 0, 1, "hard")
    settle(qtbot, page)
    assert '"hard" is not a number' in page.bar.error.text()
    assert page.session.table is before
    page.filter.setText("Depth > 3")
    qtbot.waitUntil(lambda: "Depth" in page.filter_error.text())


def test_selected_rows_are_shared_copied_excluded_and_brought_back(page, qtbot):
    click_cell(qtbot, page.grid, 2, 0)
    click_cell(qtbot, page.grid, 3, 0, Qt.KeyboardModifier.ShiftModifier)
    assert page.session.selection.tolist() == [2, 3]
    qtbot.keyClick(page.grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text().split("\n")[:3] == ["Chainage (m)", "20.0", "30.0"]
    page.selection.exclude.click()
    settle(qtbot, page)
    assert np.flatnonzero(page.session.table.excluded).tolist() == [2, 3]
    assert page.grid.model().index(2, 0).data(Qt.ItemDataRole.FontRole).strikeOut()
    page.selection.restore.click()
    settle(qtbot, page)
    assert not page.session.table.excluded.any()


def choose_finding(page, topic):
    for row in range(page.findings.list.count()):
        page.findings.list.setCurrentRow(row)
        if page.findings.finding and page.findings.finding.topic is topic:
            return page.findings.list.currentItem().text()
    raise AssertionError(f"no finding of {topic}")


def test_findings_give_reasons_and_can_be_acted_on(page, qtbot):
    assert "PR = " in choose_finding(page, Topic.GIVE_AWAY)
    page.findings.act.click()
    settle(qtbot, page)
    assert page.session.table.column("Ratio").is_input
    assert "row 9" in choose_finding(page, Topic.OUTLIERS)
    assert page.session.selection.tolist() == [7]
    page.findings.act.click()
    settle(qtbot, page)
    assert page.session.table.history[-1] == "Excluded 1 row as outliers of UCS: 9."


def test_roles_and_units_are_changed_from_the_heading(page, qtbot):
    before = page.session.table.column("UCS").values
    actions = {action.text(): action for action in page.column_menu(1).actions()}
    actions["Change the unit…"].trigger()
    qtbot.keyClicks(page.columns.unit, "kPa")
    page.columns.convert.click()
    actions["Target"].trigger()
    settle(qtbot, page)
    ucs = page.session.table.column("UCS")
    np.testing.assert_allclose(ucs.values, 1000 * before)
    assert (ucs.role, page.session.table.column("Ratio").is_input) == (Role.TARGET, True)
    assert page.grid.model().headerData(1, Qt.Orientation.Horizontal) == "UCS (kPa)\nTarget"


def test_a_derived_column_is_previewed_then_added(page, qtbot):
    page.derive.click()
    dialog = page.findChild(DerivedDialog)
    dialog.formula.setText("UCS /")
    qtbot.waitUntil(lambda: "ends too soon" in dialog.verdict.text())
    assert not dialog.ok.isEnabled()
    dialog.offers["BI"].click()
    qtbot.waitUntil(dialog.ok.isEnabled)
    dialog.ok.click()
    table = page.session.table
    np.testing.assert_allclose(
        table.column("BI").values, table.column("UCS").values / table.column("BTS").values
    )


def test_a_correction_that_ends_after_a_dialog_has_opened_is_kept(page, qtbot):
    page.grid.cells.typed.emit("UCS", 0, "77")
    page.derive.click()
    dialog = page.findChild(DerivedDialog)
    dialog.offers["BI"].click()
    settle(qtbot, page)
    qtbot.waitUntil(dialog.ok.isEnabled)
    dialog.ok.click()
    ucs, bts, index = (page.session.table.column(name).values[0] for name in ("UCS", "BTS", "BI"))
    assert (ucs, index) == (77, pytest.approx(77 / bts))


def test_lab_results_are_recognised_as_belonging_to_stretches(page, qtbot, table_of):
    dialog = CombineDialog(
        page.session.table, table_of({"Station (m)": [0, 100, 200], "CAI": [1, 2, 3]}), page
    )
    qtbot.waitUntil(dialog.ok.isEnabled)
    assert dialog.way.value is Way.ASSIGN
    assert "31 of 60 rows matched" in dialog.verdict.text()


def test_next_weeks_log_is_read_and_appended(page, qtbot, monkeypatch, tmp_path):
    path = tmp_path / "week.csv"
    path.write_text(
        "Chainage (m),UCS (MPa),PR (m/h)\n600,120.5,2.1\n610,131.5,2.2\n620,99.5,2.6\n", encoding="utf-8"
    )
    answer_wizard(qtbot, monkeypatch, page, path)
    timer = QTimer(page, interval=20)
    timer.timeout.connect(lambda: [dialog.ok.click() for dialog in page.findChildren(CombineDialog)])
    timer.start()
    assert combine.append_log(page.session, page).column("UCS").values[60:].tolist() == [120.5, 131.5, 99.5]


def test_the_shield_log_is_joined_to_its_geology_and_trained_on(window, qtbot, monkeypatch, shared):
    import pandas as pd

    log, geology = (
        shared / "data/tbm-shield-log-ecust" / f"cluster_5{end}.csv" for end in ("_tbm_parameters", "")
    )
    session = window.session
    session.open(Project(screening.with_target(import_table(log), "Thrust.Spd")))
    page = window.go("data")
    answer_wizard(qtbot, monkeypatch, page, geology)
    page.combine.click()
    dialog = page.findChild(CombineDialog)
    qtbot.waitUntil(dialog.ok.isEnabled, timeout=PATIENCE)
    assert "189 of 189 rows matched" in dialog.verdict.text()
    dialog.ok.click()

    expected = (
        pd.read_csv(log)
        .groupby("Ring.No", sort=False)
        .mean()
        .join(pd.read_csv(geology, index_col="Ring_Index"))
    )
    for name in ("Thrust.Spd", "CH.Torque", "内摩擦角"):
        np.testing.assert_allclose(session.table.column(name).values, expected[name])

    models = window.go("models")
    models.show_recipe(replace(models.recipe, models=(ModelChoice("linear"),)))
    qtbot.waitUntil(models.train_button.isEnabled, timeout=PATIENCE)
    models.train_button.click()
    qtbot.waitUntil(lambda: session.study is not None, timeout=PATIENCE)
    samples = session.study.result.samples
    assert {"Thrust.Force", "内摩擦角"} <= {column.name for column in samples.inputs}
    assert (len(samples), samples.chainage.name) == (189, "Ring.No")
    assert session.study.result.models[0].error in (None, "")
