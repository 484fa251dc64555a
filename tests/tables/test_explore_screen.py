import io

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from engine.data import edits
from engine.project.project import Project
from gui.exhibits import data
from gui.exhibits.exhibit import Figure
from gui.plots.points import Points
from gui.plots.printing import figure_pdf
from gui.plots.rotation import Box

LEFT, SHIFT, PLAIN = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.NoModifier,
)
NAN = np.nan


@pytest.fixture
def page(window, drive_table):
    window.session.open(Project(drive_table))
    return window.go("explore")


def show(page, qtbot, name):
    page.gallery.choose(name)
    qtbot.wait(20)
    canvas = page.gallery.view.canvas
    canvas.grab()
    return canvas


def pixel(canvas, x, y):
    return canvas.mapFromScene(next(iter(canvas.grid.items)).vb.mapViewToScene(QPointF(x, y)))


def drag(qtbot, canvas, start, end, modifier):
    qtbot.mouseMove(canvas.viewport(), start)
    qtbot.mousePress(canvas.viewport(), LEFT, modifier, start)
    for place in ((start + end) / 2, end):
        qtbot.wait(20)
        event = QMouseEvent(
            QEvent.Type.MouseMove,
            place,
            canvas.viewport().mapToGlobal(place),
            Qt.MouseButton.NoButton,
            LEFT,
            modifier,
        )
        QApplication.sendEvent(canvas.viewport(), event)
    qtbot.mouseRelease(canvas.viewport(), LEFT, modifier, end)


AWKWARD = {
    "one row": {"a": [1.0], "b": [2.0], "c": [3.0]},
    "words only": {"Rock": ["a", "b", "a"]},
    "blanks and constants": {
        "a": [1, NAN, 3, NAN],
        "b": [NAN, 2, NAN, 2],
        "c": [NAN] * 4,
        "k": ["x", "", "y", "x"],
    },
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", ["usual", *AWKWARD])
def test_every_view_shows_something(page, table_of, kind):
    if kind in AWKWARD:
        page.session.open(Project(table_of(AWKWARD[kind])))
        page.window().go("explore")
    view = page.gallery.view
    for name in page.gallery.names:
        page.gallery.choose(name)
        view.grab()
        assert view.exhibit is not None or (kind in AWKWARD and view.message.text()), name


def test_statistics_leave_out_excluded_rows(page, drive_table):
    page.session.edit_table(edits.set_excluded(drive_table, np.array([7])), "exclude")
    fields = {field.name: field.values for field in page.gallery.view.exhibit.fields}
    row = fields["Column"].index("UCS (MPa)")
    assert fields["Mean"][row] == pytest.approx(np.delete(drive_table.column("UCS").values, 7).mean())
    assert fields["Count"][row] == 59


def test_points_selected_in_a_plot_are_the_rows_marked_in_the_grid(page, qtbot, drive_table):
    page.session.edit_table(edits.set_excluded(drive_table, np.array([0, 7])), "exclude")
    page.across.pick("UCS")
    canvas = show(page, qtbot, "Trend lines")
    ucs, rate = (drive_table.column(name).values for name in ("UCS", "PR"))
    start, end = pixel(canvas, 120, 1.6), pixel(canvas, 152, 2.3)
    drag(qtbot, canvas, start, end, SHIFT)
    inside = (ucs > 120) & (ucs < 152) & (rate > 1.6) & (rate < 2.3) & ~page.session.table.excluded
    assert inside.sum() > 5
    assert page.window().go("data").grid.cells.marked.tolist() == inside.tolist()


def test_a_click_on_a_bar_selects_its_rows(page, qtbot, drive_table):
    page.columns.tick(["UCS"])
    canvas = show(page, qtbot, "Histograms")
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=pixel(canvas, 910, 0.5))
    assert page.session.selection.tolist() == [7]


def test_the_trend_equation_is_shown_with_its_r2(page, qtbot, drive_table):
    page.across.pick("BTS")
    show(page, qtbot, "Trend lines")
    x, y = (drive_table.column(name).values for name in ("BTS", "PR"))
    expected = f"Linear, R² {np.corrcoef(x, y)[0, 1] ** 2:.3f}"
    line = next(line for line in page.gallery.view.caption.text().split("\n") if line.startswith(expected))
    assert line.endswith(f"·BTS + {np.polyfit(x, y, 1)[1]:.3f}")


def test_dragging_turns_the_cloud_and_keeps_distances(page, qtbot):
    canvas = show(page, qtbot, "3-D scatter")
    box = next(item for item in canvas.scene().items() if isinstance(item, Box))
    dots = [item for item in canvas.scene().items() if isinstance(item, Points)]
    before, start = dots[0].dataBounds(0), pixel(canvas, 0.9, 0)
    drag(qtbot, canvas, start, start - QPoint(100, 0), PLAIN)
    assert len(dots) == 3  # one colour for each rock
    assert box.azimuth == pytest.approx(75)
    assert dots[0].dataBounds(0) != before
    corners = np.array(box.project(*(np.array([e.low, e.high]) for e in box.extents)))
    assert np.linalg.norm(np.diff(corners)) == pytest.approx(3**0.5)


def test_the_reports_exhibits_print_with_names_as_typed(session, drive_table):
    exhibits = data.exhibits(edits.add_derived(drive_table, "<i>BI", "UCS / BTS"), ["PR", "<i>BI", "<b>Rock"])
    assert [exhibit.title.split()[0] for exhibit in exhibits] == [
        "Statistics",
        "Categories",
        "Correlation",
        "Histograms",
    ]
    for figure in (exhibit for exhibit in exhibits if isinstance(exhibit, Figure)):
        assert "<i>BI" in PdfReader(io.BytesIO(figure_pdf(figure))).pages[0].extract_text()


def test_a_large_tables_exhibit_can_be_cancelled_and_started_again(page, qtbot, monkeypatch):
    monkeypatch.setattr("gui.pages.explore._QUICK_CELLS", 0)
    contents, view = page.gallery.contents, page.gallery.view
    page.gallery.choose("Correlation")
    page.bar.cancel.click()
    assert "stopped" in view.message.text()
    qtbot.mouseClick(contents.viewport(), LEFT, pos=contents.visualItemRect(contents.currentItem()).center())
    qtbot.waitUntil(lambda: view.exhibit is not None)
