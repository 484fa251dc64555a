from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog
from sklearn.linear_model import LinearRegression

from engine import study
from engine.explain.kept import Explanations, Method, Question
from engine.explain.overview import explain, overview
from engine.project.file import load, save
from engine.project.report_settings import Section
from gui import theme
from gui.dialogs import files
from gui.plots.rotation import Box
from gui.plots.shapes import Shapes

LONG = 60_000


def shown(qtbot, page, name):
    page.gallery.choose(name)
    if not page.compute.isHidden():
        qtbot.mouseClick(page.compute, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: page.gallery.view.exhibit is not None, timeout=LONG)
    page.grab()
    return page.gallery.view.exhibit


def test_every_explanation_is_shown_with_its_sentence_and_saved_with_the_study(
    qtbot, window, awkward, tmp_path
):
    window.session.open(awkward)
    page = window.go("explain")
    for name in page.gallery.names:
        exhibit = shown(qtbot, page, name)
        assert page.gallery.view.caption.text() == exhibit.caption and exhibit.caption.endswith(".")
        assert len(exhibit.data() if hasattr(exhibit, "data") else exhibit)
    caption = shown(qtbot, page, "Partial dependence").caption
    assert "rises by" in caption and '#import "x"' in caption and "<b> is a machine input" in caption
    kept = window.session.study.explanations
    assert {question.method for question in kept.answers} == set(Method)
    save(window.session.project, tmp_path / "a.rockcast")
    assert load(tmp_path / "a.rockcast").study.explanations.answers.keys() == kept.answers.keys()


def test_a_selected_sample_is_explained_and_its_contributions_add_up(qtbot, window, awkward):
    window.session.open(awkward)
    page, result = window.go("explain"), awkward.study.result
    shown(qtbot, page, "Why this prediction")
    window.session.select(result.samples.positions[[20]])
    exhibit = shown(qtbot, page, "Why this prediction")
    assert f"Row {result.samples.rows[20]} " in exhibit.title
    *parts, _ = (field.values[0] for field in exhibit.data().fields)
    assert sum(parts) == pytest.approx(result.model().predict(result.samples.x[[20]])[0])


def test_the_surface_turns_and_needs_two_different_inputs(qtbot, window, awkward):
    window.session.open(awkward)
    page = window.go("explain")
    shown(qtbot, page, "Two inputs: surface")
    items = page.gallery.view.canvas.scene().items()
    box, tiles = (next(item for item in items if isinstance(item, kind)) for kind in (Box, Shapes))
    before = tiles.shapes[0].path.boundingRect()
    box.turn_to(box.azimuth + 100, 40)
    assert tiles.shapes[0].path.boundingRect() != before
    page.topics.up.pick(page.topics.across.value)
    page.topics.up.activated.emit(0)
    assert page.gallery.view.message.text() == "Choose two different inputs."


def test_a_cancelled_explanation_waits_to_be_asked_for_again(qtbot, window, awkward):
    window.session.open(awkward)
    page = window.go("explain")
    page.gallery.choose("Local effects")
    page.answers.runner.cancel()
    assert not page.answers.runner.busy and "stopped" in page.gallery.view.message.text()
    assert shown(qtbot, page, "Local effects").title.startswith("Accumulated local effects")


def test_drop_one_errors_are_those_of_refitting_by_hand(awkward, pool, typed):
    recipe = replace(awkward.study.result.recipe, inputs=typed[:3])
    result = study.run(awkward.table, replace(recipe, models=recipe.models[:1]), pool=pool)
    (found,) = explain(result, Explanations(), [Question(Method.DROP_ONE, "linear")], pool).drop_one
    for dropped, scores in enumerate(found.without):
        x, y = np.delete(result.samples.x, dropped, axis=1), result.samples.y
        errors = [LinearRegression().fit(x[a], y[a]).predict(x[b]) - y[b] for a, b in result.folds]
        assert scores["rmse"] == pytest.approx(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def test_the_overview_covers_each_model_and_input_and_the_top_pair(awkward, pool):
    result = awkward.study.result
    asked = overview(result, pool).answers.keys()
    assert len(asked) == 2 * (5 + 1)
    top = np.argsort(-result.model("linear").importance.mean(axis=1))[:2]
    assert Question(Method.DEPENDENCE, "linear", tuple(top)) in asked


def test_the_report_screen_keeps_what_is_typed_previews_and_saves(
    qtbot, window, awkward, tmp_path, monkeypatch
):
    window.session.open(
        replace(
            awkward, report=replace(awkward.report, sections=(Section.DATA, Section.METHOD, Section.APPENDIX))
        )
    )
    page = window.go("report")
    assert page.form.notes.toPlainText() == awkward.report.notes and not window.session.unsaved
    qtbot.waitUntil(lambda: len(page.preview.pages) > 2, timeout=LONG)
    qtbot.keyClicks(page.form.texts["project"], "<u>Adit</u> 2")
    page.form.length.pick(True)
    page.form.length.activated.emit(1)
    assert window.session.project.report.project == "<u>Adit</u> 2" and window.session.unsaved
    qtbot.waitUntil(lambda: len(page.preview.pages) == 2, timeout=LONG)
    page.grab()

    def save_to(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        qtbot.mouseClick(page.save_button, Qt.MouseButton.LeftButton)

    with qtbot.waitSignal(page.saving.failed, timeout=LONG) as refusal:
        save_to(tmp_path / "gone" / "a.pdf")
    assert "folder does not exist" in refusal.args[0]
    qtbot.waitUntil(page.save_button.isEnabled)
    save_to(tmp_path / "a.pdf")
    qtbot.waitUntil(lambda: page.status.text() == "Saved a.pdf", timeout=LONG)
    assert "<u>Adit</u> 2" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()


def test_the_logo_and_the_figures_folder_are_looked_for_where_the_user_last_worked(
    window, awkward, tmp_path, monkeypatch
):
    asked = []
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *given: (asked.append(given[2]), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *given: asked.append(given[2]))
    files.remember(tmp_path / "log.csv")
    window.session.open(replace(awkward, report=replace(awkward.report, sections=())))
    page = window.go("report")
    page.form.logo.click()
    page.figures_button.menu().actions()[0].trigger()
    assert asked == [str(tmp_path)] * 2


def test_a_closed_projects_refits_do_not_hold_up_the_next(window, awkward):
    window.session.open(awkward)
    page = window.go("explain")
    page.gallery.choose("Drop one: table")
    page.compute.click()
    assert page.answers.refits.busy
    window.session.open(awkward)
    assert window.go("explain").gallery.topic.name == "Importance"
    page.gallery.choose("Drop one: table")
    assert page.compute.isVisible()


def test_drop_one_gives_its_time_just_above_its_button(qtbot, window, awkward):
    result = awkward.study.result
    slow = replace(result, models=tuple(replace(model, seconds=30.0) for model in result.models))
    window.session.open(replace(awkward, studies=(replace(awkward.study, result=slow),)))
    page = window.go("explain")
    page.gallery.choose("Drop one: table")
    message = page.gallery.view.message
    assert message.text().endswith("which takes about 5 minutes.")

    def apart():
        words, button = (w.mapToGlobal(w.rect().center()) for w in (message, page.compute))
        return (words - button).manhattanLength()

    qtbot.waitUntil(lambda: apart() < 50)


def test_the_not_causal_mark_lies_outside_the_axes(qtbot, window, awkward):
    window.session.open(awkward)
    page = window.go("explain")
    for name in ("Local effects", "Two inputs: contours"):
        page.topics.up.pick(1)
        shown(qtbot, page, name)
        items = page.gallery.view.canvas.scene().items()
        (mark,) = (item for item in items if isinstance(item, pg.LabelItem) and "not causal" in item.text)
        assert mark.geometry().bottom() <= mark.parentItem().vb.geometry().top()


def test_blue_raises_a_prediction_as_it_means_rising_in_the_correlations(qtbot, window, awkward):
    window.session.open(awkward)
    page = window.go("explain")
    values = [field.values[0] for field in shown(qtbot, page, "Why this prediction").data().fields[1:-1]]
    (drawn,) = (item for item in page.gallery.view.canvas.scene().items() if isinstance(item, Shapes))
    blue = [QColor(shape.fill).blue() > QColor(shape.fill).red() for shape in drawn.shapes if shape.fill]
    assert blue == [value > 0 for value in sorted(values, key=abs, reverse=True)]


def test_ground_without_samples_is_dark_in_the_dark_theme(qtbot, window, awkward, monkeypatch):
    monkeypatch.setattr(theme, "current", lambda: theme.DARK)
    window.session.open(awkward)
    page = window.go("explain")
    shown(qtbot, page, "Two inputs: contours")
    drawn = (item for item in page.gallery.view.canvas.scene().items() if isinstance(item, Shapes))
    (empty,) = (shape for item in drawn for shape in item.shapes if shape.hatch)
    assert QColor(empty.fill).lightness() < 100


def test_a_section_with_nothing_to_show_is_not_ticked_but_stays_chosen(window, awkward):
    window.session.open(replace(awkward, report=replace(awkward.report, sections=(Section.PREDICTIONS,))))
    boxes = window.go("report").form.sections
    assert not boxes[Section.PREDICTIONS].isChecked() and not boxes[Section.PREDICTIONS].isEnabled()
    boxes[Section.DATA].click()
    assert window.session.project.report.sections == (Section.DATA, Section.PREDICTIONS)
