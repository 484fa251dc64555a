"""The views inside rules and equations, drawn on screen and on paper."""

import io

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPointF

from engine import study
from engine.data.table import Column, Kind, Table
from engine.inside.trees import Node
from engine.recipe import ModelChoice, Preprocessing, Recipe, Scaling, Validation
from gui.exhibits import inside_equations, inside_rules
from gui.exhibits.exhibit import Figure
from gui.plots import tree
from gui.plots.printing import figure_pdf
from gui.widgets.exhibit_view import ExhibitView

TITLES = {
    "cart": ["Tree", "Leaves as rules", "Pruning"],
    "chaid": ["Tree", "Leaves as rules"],
    "cubist": ["Rules", "Use of inputs", "Neighbours tried"],
    "linear": ["Coefficients", "Equation"],
    "trend": ["Trend line", "Trend lines tried"],
    "formula": ["Equation", "Fitted constants"],
    "lgp": ["Equation", "Convergence"],
}
NAME = "<b>UCS</b> {0}"


@pytest.fixture(
    scope="module", params=[Preprocessing(), Preprocessing(Scaling.BOX_COX, True, 0.9)], ids=["plain", "pca"]
)
def result(request, pool):
    random = np.random.default_rng(0)
    ucs, rock = random.uniform(20, 200, 90), random.integers(3, size=90).astype(float)
    y = 1 + 3 * (ucs < 100) + rock / 2 + random.normal(0, 0.1, 90)
    ucs[::15] = np.nan
    table = Table.of(
        Column(NAME, ucs, unit="MPa"),
        Column("Rock", rock, Kind.CATEGORY, levels=("granite", "花岗岩", "tuff")),
        Column("Day", 20_000.0 + np.arange(90), Kind.DATE),
        Column("PR", y, unit="m/h"),
    )
    settings = {"formula": {"formula": f"a * [{NAME}]^b"}, "lgp": {"runs": 2}, "cubist": {"committees": 2}}
    models = tuple(ModelChoice(key, settings.get(key, {})) for key in TITLES)
    recipe = Recipe("PR", (NAME, "Rock", "Day"), models, Validation(folds=2), request.param)
    return study.run(table, recipe, pool=pool)


def inside(result, key):
    return [
        e for module in (inside_rules, inside_equations) for e in module.exhibits(result, result.model(key))
    ]


@pytest.fixture
def view(session, qtbot):
    made = ExhibitView(session)
    qtbot.addWidget(made)
    made.resize(900, 560)
    made.show()
    return made


@pytest.mark.parametrize("key", TITLES)
def test_each_model_shows_its_own_views(result, key, view):
    found = inside(result, key)
    assert [exhibit.title for exhibit in found] == TITLES[key]
    for exhibit in found:
        view.show_exhibit(exhibit)
        assert not view.grab().isNull()
        assert not isinstance(exhibit, Figure) or len(exhibit.data()) > 1


@pytest.mark.parametrize("result", [Preprocessing()], indirect=True, ids=["plain"])
def test_the_tree_prints_the_users_names_and_describes_the_leaf_under_the_pointer(result, view, qapp):
    figure, leaves = inside(result, "chaid")[:2]
    printed = "".join(PdfReader(io.BytesIO(figure_pdf(figure))).pages[0].extract_text().split())
    assert "b>UCS" in printed and "granite" in printed and "m/h" in printed
    view.show_exhibit(figure)
    qapp.processEvents()
    tips = [view.canvas.described(QPointF(view.canvas.width() - 40, y)) for y in range(view.canvas.height())]
    assert list(dict.fromkeys(tip.split("\n")[0] for tip in tips if tip)) == list(leaves.fields[2].values)


def test_a_tree_too_large_for_a_page_is_folded():
    def grown(depth):
        return Node(
            "x", "≤ 1", "", 3**depth, 1.0, np.nan, tuple(grown(depth - 1) for _ in range(3 * bool(depth)))
        )

    ends = [box for box in tree.arrange(grown(5)) if not box.children]
    assert [box.row for box in ends] == [row + 0.5 for row in range(27)]
    assert {box.answer for box in ends} == {"≤ 1  (+ 9 leaves)"}
