import numpy as np
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from engine.data import layouts
from engine.data.table import Kind, Role
from gui.wizard import cell_view, columns_page
from gui.wizard.wizard import ImportWizard

LEFT = Qt.MouseButton.LeftButton


def log(rows, foot=""):
    values = np.random.default_rng(0).uniform([50, 5, 1], [200, 15, 3], (rows, 3))
    lines = (f"{10 * n},{a:.1f},{b:.1f},{c:.2f}\n" for n, (a, b, c) in enumerate(values))
    return f"Week 12\nChainage (m),UCS (MPa),BTS,PR (m/h)\n{''.join(lines)}{foot}"


class Driver:
    def __init__(self, qtbot, wizard):
        self.qtbot, self.wizard, self.sheet = qtbot, wizard, wizard.sheet_page
        qtbot.addWidget(wizard)
        wizard.show()
        self.wait()

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.wizard.runner.busy, timeout=60_000)

    def press(self, button):
        assert button.isVisible() and button.isEnabled()
        self.qtbot.mouseClick(button, LEFT)
        self.wait()

    def click(self, row, place):
        grid = self.wizard.columns_page.grid
        self.qtbot.mouseClick(
            grid.viewport(), LEFT, pos=grid.visualRect(grid.model().index(row, place)).center()
        )

    def pick(self, row, place, text):
        self.click(row, place)
        menu = self.wizard.columns_page.menu
        self.qtbot.mouseClick(
            menu, LEFT, pos=menu.actionGeometry(next(a for a in menu.actions() if a.text() == text)).center()
        )
        self.wait()

    def select(self, first, last):
        cells = self.sheet.view.cells
        selection = QItemSelection(cells.index(*first), cells.index(*last))
        self.sheet.view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def set(self, choice, value):
        choice.pick(value)
        choice.activated.emit(choice.currentIndex())
        self.wait()


@pytest.fixture
def start(qtbot, session, tmp_path):
    def start(content=None, **options):
        if content is not None:
            options["path"] = tmp_path / "log.csv"
            options["path"].write_bytes(content if isinstance(content, bytes) else content.encode())
        return Driver(qtbot, ImportWizard(session, None, **options))

    return start


def test_next_a_target_and_finish(start):
    user = start(log(12, "Average,120,9,2\n"))
    parts = [user.sheet.view.cells.part(row, 1) for row in (0, 1, 2, 14)]
    assert parts == [cell_view.LEFT_OUT, cell_view.HEADER, cell_view.DATA, cell_view.LEFT_OUT]
    user.sheet.notes.setCurrentRow(1)
    assert user.sheet.view.currentIndex().row() == 14
    user.press(user.wizard.next_button)
    user.click(1, columns_page.TARGET)
    user.press(user.wizard.finish_button)  # while the choice may still be screened
    assert [c.role for c in user.wizard.table.columns] == [
        Role.CHAINAGE,
        Role.TARGET,
        Role.GROUND,
        Role.MACHINE,
    ]
    assert len(user.wizard.table) == 12 and not user.wizard.isVisible()


def test_unit_role_and_kind_are_corrected(start, qtbot):
    user = start(log(12))
    user.press(user.wizard.next_button)
    user.click(2, columns_page.UNIT)
    editor = user.wizard.columns_page.grid.findChild(QLineEdit)
    qtbot.keyClicks(editor, "MPa")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: user.wizard.preview.table.column("BTS").unit == "MPa")
    user.pick(1, columns_page.ROLE, "Unused")
    user.pick(0, columns_page.KIND, "Text")
    user.press(user.wizard.finish_button)
    table = user.wizard.table
    assert (table.columns[0].kind, table.column("UCS").role, table.column("BTS").unit) == (
        Kind.TEXT,
        Role.IGNORE,
        "MPa",
    )


def test_a_remembered_layout_opens_in_one_click_with_all_its_new_rows(start):
    user = start(log(12))
    user.select((1, 0), (10, 2))
    user.press(user.sheet.use_button)
    user.select((4, 0), (4, 0))
    user.press(user.sheet.drop_button)
    user.press(user.wizard.next_button)
    user.click(1, columns_page.TARGET)
    user.wait()
    user.click(2, columns_page.TARGET)
    user.press(user.wizard.finish_button)
    assert (len(user.wizard.table), user.wizard.table.settings.cell_range) == (8, "A2:C11")

    aside = start(log(30), choose_roles=False)
    aside.press(aside.sheet.reset_button)
    aside.press(aside.wizard.finish_button)
    assert len(aside.wizard.table.columns) == 4

    user = start(log(30))
    user.press(user.wizard.finish_button)
    assert len(user.wizard.table) == 30
    assert [c.role for c in user.wizard.table.columns] == [Role.CHAINAGE, Role.GROUND, Role.TARGET]
    assert not start(log(30).replace("BTS", "RQD")).wizard.finish_button.isVisible()


def test_a_broken_store_of_layouts_is_passed_over(start):
    layouts.store().parent.mkdir(parents=True, exist_ok=True)
    layouts.store().write_text('[{"signature": 3')
    assert len(start(log(12)).wizard.preview.table) == 12


def test_pasted_cells_ask_before_going_on(start):
    QGuiApplication.clipboard().setText("Vp\tn\n5,865\t1\n4,900\t4\n")
    user = start(choose_roles=False)
    user.press(user.wizard.file_page.paste_button)
    assert "could be 5865 or 5.865" in user.sheet.banner.text() and not user.wizard.finish_button.isEnabled()
    answer = user.sheet.answers.itemAt(0).widget()
    user.qtbot.waitUntil(answer.isVisible)
    user.press(answer)
    user.press(user.wizard.finish_button)
    assert user.wizard.table.column("Vp").values.tolist() == [5865, 4900]


def test_a_problem_is_shown_and_can_be_mended(start, qtbot):
    user = start("Gęstość,n\n1.5,2\n2.5,7\n".encode("cp1250"))
    user.set(user.sheet.form.encoding, "utf-8")
    assert "not utf-8" in user.sheet.banner.text() and not user.wizard.next_button.isEnabled()
    user.set(user.sheet.form.encoding, "cp1250")
    assert user.wizard.preview.headers == ("Gęstość", "n")
    qtbot.keyClicks(user.sheet.form.cell_range, "B1:B")
    qtbot.keyClick(user.sheet.form.cell_range, Qt.Key.Key_Return)
    user.wait()
    assert user.wizard.preview.headers == ("n",) and user.sheet.isVisible()


def test_a_large_file_is_read_by_a_worker_and_can_be_cancelled(start, tmp_path):
    user = start(log(20_000))
    assert len(user.wizard.preview.table) == 20_000
    assert user.wizard.preview.shown_rows[-1] == 20_001 and len(user.wizard.preview.shown_rows) < 6_000
    user.wizard.read(tmp_path / "log.csv")
    user.wizard.job_bar.cancel.click()
    assert user.wizard.file_page.isVisible() and user.wizard.table is None
