import io

import pytest
from pypdf import PdfReader

from engine import study
from engine.recipe import Preprocessing, Validation
from gui.exhibits.inside_automatic import exhibits
from gui.plots.printing import figure_pdf
from gui.widgets.exhibit_view import ExhibitView
from tests.simulated import recipe_for, rock_table


def trained(pool, *keys, **more):
    table = rock_table(50, untidy=True)
    return study.run(
        table, recipe_for(table, *keys, validation=Validation(folds=2), **more), pool=pool, explain=False
    )


def test_the_members_shown_are_those_that_predict(pool, session, qtbot):
    result = trained(pool, "auto", "linear", monotone={"UCS": -1})
    assert exhibits(result, result.model("linear")) == []
    weights, members, lengths = shown = exhibits(result, result.model("auto"))
    names, shares = (list(field.values) for field in members.fields[:2])
    assert [s for s in shares if s] == pytest.approx(
        sorted(result.model().predictor.core.weights, reverse=True)
    )
    assert "Support vectors" not in names and members.fields[2].name == "RMSE (m/h)"
    # An input with a direction acts through the trend alone, and has no length.
    table = lengths.data()
    assert [field.text(len(table) - 1) for field in table.fields[:2]] == ["UCS (MPa)", "–"]
    view = ExhibitView(session)
    qtbot.addWidget(view)
    for exhibit in shown:
        view.show_exhibit(exhibit)
        assert view.title.text() == exhibit.title
    assert f"{shares[0]:.0%}" in PdfReader(io.BytesIO(figure_pdf(weights))).pages[0].extract_text()


def test_lengths_after_pca_are_those_of_the_components(pool):
    result = trained(pool, "gaussian-process", preprocessing=Preprocessing(log_target=True, pca_share=0.9))
    (lengths,) = exhibits(result, result.model())
    assert all(name.startswith("PC") for name in lengths.data().fields[0].values)
