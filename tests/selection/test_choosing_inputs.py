"""Best subsets and Boruta, and the dialog that applies them."""

from dataclasses import astuple, replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from sklearn.linear_model import LinearRegression

from engine.data.table import Column, Kind, Table
from engine.errors import UserError
from engine.project.project import Project
from engine.recipe import Recipe, Scheme, Validation
from engine.selection.boruta import Verdict, boruta
from engine.selection.rows import choice_rows
from engine.selection.subsets import Criteria, best_subsets
from gui.dialogs.choose_inputs import ChooseInputsDialog


def study(x, y, *more):
    columns = [*(Column(f"x{j}", values) for j, values in enumerate(x.T)), *more]
    recipe = Recipe("y", tuple(c.name for c in columns), (), Validation(Scheme.BLOCKED))
    return Table.of(*columns, Column("y", y)), recipe


def rows(x, y, *more):
    return choice_rows(*study(x, y, *more), False, 5000)


def planted(count=120, width=5, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(count, width))
    return x, 3 * x[:, 0] - 2 * x[:, 2] + random.normal(0, 0.5, count)


@pytest.mark.parametrize(
    ("slopes", "printed"),
    [
        (2, (0.652, 0.736, 0.730, 36.387, -33.419, 0.276)),
        (3, (0.530, 0.788, 0.781, 15.611, -50.109, 0.227)),
        (4, (0.463, 0.817, 0.808, 5.000, -60.552, 0.201)),
    ],
)
def test_criteria_give_the_brittleness_papers_table(slopes, printed):
    found = Criteria.of(printed[0] * (85 - slopes - 1), 84 * 1.554**2, 85, slopes, 0.463)
    assert (found.r2, found.adjusted_r2, found.pc) == pytest.approx([*printed[1:3], printed[5]], abs=1e-3)
    assert (found.cp, found.aic) == pytest.approx(printed[3:5], abs=0.15)  # its MSE has three digits


@settings(max_examples=8)
@given(st.integers(0, 1000))
def test_the_best_of_each_size_is_what_fitting_every_subset_finds(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(40, 4)) @ random.normal(size=(4, 4))
    y = x @ random.normal(size=4) + random.normal(size=40)
    found = best_subsets(rows(x * [1e3, 1, 1e-3, 1] + [0, 5e6, 0, 0], y))
    for size in range(1, 5):
        scores = {
            s: LinearRegression().fit(x[:, s], y).score(x[:, s], y) for s in combinations(range(4), size)
        }
        best = next(subset for subset in found.subsets if len(subset.inputs) == size)
        assert best.inputs == tuple(f"x{j}" for j in max(scores, key=scores.get))
        assert best.criteria.r2 == pytest.approx(max(scores.values()))
    assert found.subsets[-1].criteria.cp == pytest.approx(5)


def test_a_category_enters_whole_and_a_copy_or_constant_never_does():
    x, y = planted(width=3)
    rock = np.arange(120.0) % 3
    more = Column("rock", rock, Kind.CATEGORY, levels=("a", "b", "c")), Column("copy", 2 * x[:, 0])
    found = best_subsets(rows(x, y + 4 * (rock == 1), *more, Column("flat", np.full(120, 0.1))))
    assert {"x0", "x2", "rock"} <= set(found.best.inputs)
    assert not [s for s in found.subsets if "flat" in s.inputs or {"x0", "copy"} <= set(s.inputs)]
    assert found.subsets[-1].criteria.cp == pytest.approx(6)  # an intercept, three numbers and two levels


def test_more_inputs_than_rows_are_searched_within_bounds():
    found = best_subsets(rows(*planted(24, 75)))
    assert not found.exhaustive and max(len(s.inputs) for s in found.subsets) == 12
    pair = next(s for s in found.subsets if len(s.inputs) == 2)
    assert pair.inputs == ("x0", "x2") and np.isnan(pair.criteria.cp)


def test_the_test_rows_have_no_say_in_the_choice():
    x, y = planted()
    spoilt = np.where(np.arange(120) >= 96, 50 * x[:, 4], y)
    first, second = (best_subsets(choice_rows(*study(x, v), True, 5000)) for v in (y, spoilt))
    assert [astuple(s) for s in first.subsets] == [astuple(s) for s in second.subsets]
    assert "x4" in best_subsets(rows(x, spoilt)).best.inputs


def test_too_few_rows_are_refused():
    with pytest.raises(UserError, match="6 rows or more"):
        rows(*planted(5))


def test_boruta_keeps_a_curve_that_no_line_sees_and_rejects_noise():
    x, y = planted(200)
    found = boruta(rows(x, y + 3 * x[:, 1] ** 2))
    assert found.verdicts == (Verdict.CONFIRMED,) * 3 + (Verdict.REJECTED,) * 2
    assert found.kept == ("x0", "x1", "x2")


@pytest.fixture
def dialog(qtbot, session):
    table, recipe = study(*planted())
    session.project = Project(table)
    made = ChooseInputsDialog(session, recipe)
    qtbot.addWidget(made)
    made.show()
    qtbot.waitUntil(made.apply.isEnabled, timeout=60_000)
    return made


def test_a_clicked_subset_is_applied_even_after_sorting(qtbot, dialog):
    table = dialog.view.table
    assert "x0" in dialog.proposal.text() and "training part" in dialog.basis.text()
    table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    row = [table.rows.index(i, 7).data() for i in range(len(table.sheet))].index("x0, x2")
    qtbot.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(table.rows.index(row, 1)).center()
    )
    dialog.apply.click()
    assert dialog.result() == dialog.DialogCode.Accepted and dialog.inputs == ("x0", "x2")


def test_boruta_is_applied_in_one_click(qtbot, dialog):
    qtbot.keyClick(dialog.method, Qt.Key.Key_Down)
    assert not dialog.apply.isEnabled()
    qtbot.waitUntil(dialog.apply.isEnabled, timeout=60_000)
    assert len(dialog.inputs) == 5
    names, *_, verdicts = (field.values for field in dialog.view.table.sheet.fields)
    dialog.apply.click()
    assert names[:2] == ["x0", "x2"] and "Rejected" in verdicts
    assert set(dialog.inputs) == {name for name, v in zip(names, verdicts, strict=True) if v != "Rejected"}


def test_a_recipe_that_cannot_run_says_why(qtbot, session):
    table, recipe = study(*planted())
    session.project = Project(table)
    made = ChooseInputsDialog(session, replace(recipe, inputs=()))
    qtbot.addWidget(made)
    qtbot.waitUntil(lambda: "no input" in made.bar.error.text(), timeout=60_000)
    assert not made.apply.isEnabled()
