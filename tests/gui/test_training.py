"""The main job, in the real window."""

import multiprocessing
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLabel, QPushButton, QWidget

from engine import study
from engine.data.table import Column, Role
from engine.examples import EXAMPLES
from engine.models import catalog
from engine.presets import preset
from engine.project.project import Project
from engine.recipe import ModelChoice, Scheme, Search, Tuning, Validation
from engine.result import Part
from gui import theme
from gui.exhibits.exhibit import Figure
from gui.jobs import Runner
from gui.pages.models.settings import SettingsForm
from gui.widgets.job_bar import JobLine
from gui.window import SCREENS, Window
from gui.wizard.wizard import ImportWizard
from tests.simulated import recipe_for, rock_table

LONG = 120_000
ENDLESS = ModelChoice("catboost", {"iterations": 5000, "depth": 12})


def click(qtbot, button):
    qtbot.waitUntil(lambda: button.isVisible() and button.isEnabled(), timeout=LONG)
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def trained(qtbot, window, count=1):
    session = window.session
    qtbot.waitUntil(lambda: len(session.project.studies) == count and not session.training.busy, timeout=LONG)
    return session.study.result


@pytest.fixture(scope="module")
def project(pool):
    table = rock_table(80, untidy=True).with_column(Column("<b>Ch</b>", np.arange(80.0), role=Role.CHAINAGE))
    tuned = ModelChoice(
        "lightgbm", tuning=Tuning(grid={"n_estimators": (5, 30), "min_child_samples": (3, 9)})
    )
    validation = Validation(chainage="<b>Ch</b>", walk_forward=True, held_out=("Rock", "granite"))
    recipe = recipe_for(table, "linear", "bagged-trees", tuned, validation=validation)
    return Project(table).with_new_study(study.run(table, recipe, pool=pool))


def test_queens_goes_from_file_to_ranking_in_six_clicks_and_on_to_a_pdf(
    qtbot, window, shared, tmp_path, monkeypatch
):
    from pypdf import PdfReader

    queens = shared / "data/tbm-queens-yagiz/TBM_Performance.xlsx"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(queens), ""))  # click 2
    click(qtbot, window.page.open_button)
    wizard = window.findChild(ImportWizard)
    click(qtbot, wizard.next_button)
    click(qtbot, wizard.finish_button)
    qtbot.waitUntil(lambda: window.session.project is not None)
    assert window.page.recipe.models == (ModelChoice("auto"),)
    click(qtbot, window.page.catalog.quick["trees"])
    click(qtbot, window.page.train_button)
    result = trained(qtbot, window)
    sheet = window.page.gallery.view.table.sheet
    assert set(sheet.models) == {*catalog.SETS["trees"], "mean"}
    assert sheet.models[0] == result.recommended.key and result.layout.scheme is Scheme.BLOCKED
    assert window.page.heading.text().startswith("Expect ROP within ±0.")

    pdf = tmp_path / "queens.pdf"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(pdf), ""))
    click(qtbot, window.page.to_report)
    click(qtbot, window.page.save_button)
    qtbot.waitUntil(pdf.exists, timeout=LONG)
    text = " ".join(page.extract_text() for page in PdfReader(pdf).pages)
    assert all(sheet.fields[2].text(row) in text for row in range(len(sheet)))


def test_every_topic_draws_for_every_model_and_part_in_light_and_dark(qapp, window, project):
    window.session.open(project)
    page, seen = window.page, set()
    assert page is window.pages["results"]
    for turn in range(page.topics.part.count()):
        page.topics.part.setCurrentIndex(turn)
        page.topics.model.setCurrentIndex(turn % page.topics.model.count())
        for name in set(page.gallery.names) - {"Would more tests help?"}:
            page.gallery.choose(name)
            assert page.gallery.view.exhibit is not None, name
            page.grab()
            if isinstance(figure := page.gallery.view.exhibit, Figure) and figure.data:
                assert len(figure.data())
            seen.add(name)
    assert {"Tuning", "Out-of-bag error", "Taylor diagram", "Ranking chart"} <= seen
    page.gallery.choose("Parity")
    for colours in (theme.DARK, theme.LIGHT):
        theme.apply(qapp, colours)
        qapp.processEvents()
        assert page.gallery.view.canvas.theme == colours


def test_the_parity_plot_names_and_selects_the_sample_under_the_pointer(qtbot, window, project):
    window.session.open(project)
    window.page.gallery.choose("Parity")
    qtbot.wait(50)
    canvas, result = window.page.gallery.view.canvas, project.study.result
    index = int(result.samples.y.argmax())
    place = QPointF(result.samples.y[index], result.model().predictions[Part.CV][index])
    place = canvas.grid.getItem(0, 0).vb.mapViewToScene(place)
    position = result.samples.positions[index]
    assert canvas.described(place).startswith(f"Row {position + 2}, <b>Ch</b> {position}\nMeasured")
    qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.mapFromScene(place))
    assert window.session.selection.tolist() == [position]


def test_scores_sort_and_copy_as_numbers(window, project):
    window.session.open(project)
    table = window.page.gallery.view.table
    table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    table.copy()
    rows = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert (rows[0][1], rows[1][0]) == ("R²", "Mean (baseline)")
    assert float(rows[-1][1]) == project.study.result.model().scores[Part.CV]["r2"]


def test_the_panel_builds_the_recipe_and_refuses_a_bad_setting_in_place(qtbot, window):
    window.session.open(Project(rock_table(40)))
    page = window.page
    page.catalog.tick(("gbm",))
    page.catalog.form.fields["n_estimators"].setText("lots")
    click(qtbot, page.train_button)
    qtbot.waitUntil(page.problem.isVisible)
    assert "Trees must be a whole number" in page.problem.text() and window.page is page
    page.catalog.form.fields["n_estimators"].setText("12")
    page.catalog.form.search.pick(Search.OPTUNA)
    page.catalog.form.trials.setValue(2)
    page.inputs.tick({"UCS", "RQD"})
    page.inputs.direct("UCS", -1)
    page.method.seed.setValue(7)
    page.method.test_share.setValue(30)
    click(qtbot, page.train_button)
    result = trained(qtbot, window)
    assert (result.recipe.inputs, result.recipe.seed, result.recipe.monotone) == (
        ("UCS", "RQD"),
        7,
        {"UCS": -1},
    )
    assert result.model().settings["n_estimators"] == 12 and len(result.model().trials.errors) == 2
    assert np.isfinite(result.model().predictions[Part.TEST]).sum() == 12


def test_rows_appear_as_models_finish_and_cancel_keeps_the_earlier_study(qtbot, window, project):
    window.session.open(project)
    window.session.train(recipe_for(project.table, "linear", ENDLESS))
    page = window.page
    qtbot.waitUntil(lambda: page.gallery.view.table.sheet.models == ("linear", "mean"), timeout=LONG)
    assert page.progress.bars["linear"].value() == 100 > page.progress.bars["catboost"].value()
    click(qtbot, page.training_bar.cancel)
    assert window.session.project is project and len(page.gallery.view.table.sheet) == 4


def test_data_changed_during_a_run_is_kept_and_marks_the_study_stale(qtbot, window):
    table = rock_table(40)
    window.session.open(Project(table))
    window.session.train(recipe_for(table, "linear"))
    edited = replace(table, excluded=np.arange(40) < 2)
    window.session.edit_table(edited, "exclude")
    assert len(trained(qtbot, window).samples) == 40
    assert window.session.table is edited and window.session.stale
    window.session.undo.undo()
    assert window.session.study and not window.session.stale


def test_closing_in_mid_run_leaves_no_process(qtbot, window):
    before, own = set(multiprocessing.active_children()), Window()
    own.session.open(Project(rock_table()))
    own.session.train(recipe_for(rock_table(), ENDLESS))
    qtbot.waitSignal(own.session.training.progressed, timeout=LONG).wait()
    own.documents.may_discard = lambda: True
    assert own.close()
    assert set(multiprocessing.active_children()) <= before
    own.deleteLater()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.key)
def test_an_example_is_one_click_and_says_that_it_is_simulated(qtbot, window, example):
    click(qtbot, window.page.examples[example.key])
    qtbot.waitUntil(lambda: window.session.project is not None, timeout=LONG)
    assert window.page.recipe.target == example.target and "simulated" in window.windowTitle()


def test_a_dropped_file_opens_the_wizard(qtbot, window):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(EXAMPLES[0].path)])
    window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        )
    )
    qtbot.waitUntil(lambda: window.findChild(ImportWizard) is not None)
    wizard = window.findChild(ImportWizard)
    qtbot.waitUntil(lambda: bool(wizard.preview.table), timeout=LONG)
    wizard.reject()
    assert window.session.project is None


def test_every_screen_fits_a_small_laptop_and_flashes_no_stray_window(qapp, qtbot, window, project):
    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
                stray.append(type(watched).__name__)
            return False

    stray, watch = [], Watch()
    qapp.installEventFilter(watch)
    try:
        for shown in (Project(project.table), project):
            window.session.open(shown)
            for name in SCREENS:
                needed = window.go(name).minimumSizeHint()
                qtbot.wait(10)
                assert needed.width() <= 1366 - window.rail.width() and needed.height() <= 620, name
    finally:
        qapp.removeEventFilter(watch)
    assert not stray


def test_a_stale_study_says_so_while_another_trains_and_after_it_is_cancelled(window, project):
    session = window.session
    session.open(project)
    session.edit_table(replace(project.table, excluded=np.arange(80) < 9), "exclude")
    session.train(recipe_for(project.table, ENDLESS))
    page = window.go("explain")
    warning = next(one for one in page.findChildren(QLabel) if "data has changed" in one.text())
    again = next(one for one in page.findChildren(QPushButton) if one.text() == "Train again")
    assert warning.isVisible() and not again.isVisible()
    session.training.cancel()
    assert warning.isVisible() and again.isVisible()


def test_the_next_recipe_can_be_prepared_while_one_trains(qtbot, window):
    window.session.open(Project(rock_table(40)))
    page = window.page
    page.catalog.tick(("linear",))
    with qtbot.waitSignal(window.session.page_requested, timeout=LONG):
        page.train()
    window.go("models").catalog.tick(("knn",))
    assert trained(qtbot, window).model().key == "linear" and page.catalog.keys == ["knn"]


def test_train_is_not_dropped_by_a_change_while_the_recipe_is_checked(qtbot, window, monkeypatch):
    prepare = study.prepare
    monkeypatch.setattr(study, "prepare", lambda *given: time.sleep(0.4) or prepare(*given))
    window.session.open(Project(rock_table(40)))
    window.page.catalog.tick(("linear",))
    with qtbot.waitSignal(window.session.page_requested, timeout=10_000):
        window.page.train()
        window.page.method.seed.setValue(7)


def test_a_cancelled_change_of_target_shows_the_tables_own_again(window):
    window.session.open(Project(rock_table(40)))
    page, before = window.page, window.page.recipe
    page.inputs.target.pick("UCS")
    page.inputs.target.activated.emit(0)
    page.screening.cancel()
    assert before.target != "UCS" and page.recipe == before


def test_giving_up_on_another_validation_file_keeps_the_first(window):
    window.session.open(Project(rock_table(40)))
    page, first = window.page, rock_table(20)
    page.method.use_file(first)
    page.method.file_requested.emit()
    page.findChild(ImportWizard).reject()
    assert page.recipe.validation.other_table is first


def test_a_study_in_training_shows_on_every_screen_and_is_cancelled_from_there(qtbot, window):
    table = rock_table(400)
    window.session.open(Project(table))
    window.session.train(recipe_for(table, ENDLESS))
    assert not window.status.training.isVisible()
    page = window.go("explain")
    assert "is training" in page.hint.text()
    click(qtbot, window.status.training.cancel)
    assert not window.session.training.busy and not window.status.training.isVisible()
    assert "cancelled" in window.status.currentMessage() and "no study yet" in page.hint.text()


def test_the_time_left_follows_from_the_share_done(qtbot, window, monkeypatch):
    runner, now = Runner(window), [100.0]
    monkeypatch.setattr("gui.widgets.job_bar.monotonic", lambda: now[0])
    line, texts = JobLine(runner), []
    for seconds, share in ((2, 0.2), (10, 0.25), (20, 0.25), (100, 0.3), (500, 0.3)):
        now[0] = 100.0 + seconds
        runner.progressed.emit(share, "Fitting")
        texts.append(line.message.text().removeprefix("Fitting…"))
    assert texts == ["", " about 30 s left", " about 20 s left", " about 4 min left", ""]


def test_another_study_never_opens_on_training_scores(qtbot, window, project, pool):
    window.session.open(project)
    window.page.topics.part.pick(Part.TRAIN)
    window.page.gallery.choose("Residuals")
    table = rock_table(40)
    window.session.open(
        Project(table).with_new_study(study.run(table, recipe_for(table, "linear"), pool=pool))
    )
    assert window.page.gallery.view.exhibit.title == "Cross-validated scores"


def test_another_model_is_shown_from_the_inside_too(window, project):
    window.session.open(project)
    page = window.page
    page.topics.model.pick("linear")
    page.gallery.choose(page.gallery.names[page.gallery.names.index("Would more tests help?") + 1])
    page.topics.model.pick("lightgbm")
    assert (
        page.gallery.topic.name == page.gallery.names[page.gallery.names.index("Would more tests help?") + 1]
    )


def test_train_again_without_one_of_the_inputs_leads_to_the_models_screen(qtbot, window, project):
    table = project.table
    window.session.open(replace(project, table=replace(table, columns=table.columns[1:])))
    click(qtbot, next(b for b in window.page.findChildren(QPushButton) if b.text() == "Train again"))
    assert window.page is window.pages["models"] and "no longer has UCS" in window.status.currentMessage()


def test_editing_a_presets_grid_keeps_the_rest_of_it(qtbot):
    form, edits = SettingsForm(), []
    qtbot.addWidget(form)
    form.edited.connect(edits.append)
    form.show_choice(next(choice for choice in preset("rockfill").models if choice.key == "random-forest"))
    form.grids["max_features"].end(False)
    qtbot.keyClicks(form.grids["max_features"], ", 2")
    assert edits[-1].tuning.grid["n_estimators"] == ("50", "150")
    assert form.fields["n_estimators"].placeholderText() == "searched"


def test_a_click_on_a_models_scores_picks_it_for_the_other_topics(qtbot, window, project):
    window.session.open(project)
    table = window.page.gallery.view.table
    table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    for row, key in enumerate(("bagged-trees", "lightgbm", "linear")):
        at = table.visualRect(table.rows.index(row, 0)).center()
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)
        assert (window.page.topics.model.value, table.currentIndex().row()) == (key, row)
