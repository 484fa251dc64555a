"""Principal components, network weights and nearest neighbours, as the window shows them."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from engine import study
from engine.data.table import Column, Kind, Table
from engine.recipe import ModelChoice, Preprocessing, Recipe, Scaling
from gui.exhibits import components, inside_neighbours, inside_networks
from gui.exhibits.exhibit import Figure
from gui.plots.printing import figure_pdf
from gui.widgets.exhibit_view import ExhibitView

# The PCA paper's Table 2, below its diagonal.
CORRELATIONS = [
    0.8,
    0.71,
    0.67,
    0.77,
    0.73,
    0.77,
    -0.12,
    -0.11,
    -0.22,
    -0.23,
    -0.72,
    -0.67,
    -0.64,
    -0.72,
    -0.05,
]
CORRELATIONS += [-0.76, -0.78, -0.68, -0.69, 0.02, 0.68]
NETWORK = ModelChoice(
    "ann-abc", {"first_layer": 2, "second_layer": 2, "search_topology": True, "hold_out": 0.2}
)


def train(pool, columns, y, models, steps):
    recipe = Recipe("AR", tuple(c.name for c in columns), models, preprocessing=steps)
    result = study.run(Table.of(*columns, Column("AR", y, unit="m/h")), recipe, pool=pool)
    assert [model.error for model in result.models] == [None] * len(models)
    return result


@pytest.fixture(scope="module")
def rotated(pool):
    """Inputs that have exactly the paper's correlations."""
    matrix, random = np.eye(7), np.random.default_rng(0)
    matrix[np.tril_indices(7, -1)] = CORRELATIONS
    x = np.linalg.qr(scale(random.normal(size=(90, 7))))[0] @ np.linalg.cholesky(matrix).T
    columns = [Column(f"v{j}", 50 + 10**j * values) for j, values in enumerate(x.T)]
    y = 5 + 4 * x[:, 0] + random.normal(0, 0.1, 90)
    return train(
        pool, columns, y, (NETWORK, ModelChoice("knn"), ModelChoice("lwlr")), Preprocessing(pca_share=0.9)
    )


def titled(exhibits):
    return {exhibit.title: exhibit for exhibit in exhibits}


def numbers(sheet, first):
    """As they are printed, rounding included."""
    rows = range(len(sheet))
    return np.array([[float(f.text(r).replace("−", "-")) for f in sheet.fields[first:]] for r in rows])


def test_the_papers_correlations_give_its_eigenvalues_and_four_components(rotated):
    shown = titled(components.exhibits(rotated))
    eigenvalues = shown["Eigenvalues"].fields[1].values
    assert eigenvalues == pytest.approx([4.620, 1.064, 0.388, 0.314, 0.237, 0.193, 0.185], abs=6e-4)
    assert eigenvalues == pytest.approx([4.6162, 1.0666, 0.3896, 0.3151, 0.2323, 0.1937, 0.1865], abs=5e-3)
    assert shown["Eigenvalues"].emphasised == (0, 1, 2, 3)
    expected = PCA(4).fit(scale(rotated.samples.x)).components_.T
    assert np.abs(numbers(shown["Loadings"], 1)) == pytest.approx(np.abs(expected), abs=6e-4)


def test_the_printed_weights_reproduce_the_prediction(rotated):
    model, x = rotated.model("ann-abc"), rotated.samples.x
    shown = titled(inside_networks.exhibits(rotated, model))
    scaling = numbers(shown["Input scaling"], 2)
    signal = (x - scaling[:, 0]) / scaling[:, 1] @ scaling[:, 2:]
    for title in ("Weights, layer 1", "Weights, layer 2", "Output weights"):
        weights = numbers(shown[title], 1)
        output = signal @ weights[:-1] + weights[-1]
        signal = np.tanh(output)
    words = next(line for line in shown["Network equation"].lines if line.startswith("AR =")).split()
    assert float(words[2]) * output[:, 0] + float(words[-1]) == pytest.approx(model.predict(x), abs=2e-3)


def test_errors_are_in_the_targets_unit(rotated):
    shown = titled(inside_neighbours.exhibits(rotated, rotated.model("lwlr")))
    errors = shown["Error against µ"].data().fields[1]
    assert errors.name == "RMSE (m/h)"
    assert min(errors.values) == pytest.approx(rotated.model("lwlr").scores["cv"]["rmse"], rel=0.2)


def test_clicking_a_sample_shows_its_neighbours(qtbot, session, rotated):
    figure = titled(inside_neighbours.exhibits(rotated, rotated.model("knn")))["Nearest neighbours"]
    view = ExhibitView(session)
    qtbot.addWidget(view)
    view.resize(900, 560)
    view.show()
    view.show_exhibit(figure)
    qtbot.wait(50)
    plot, samples = view.canvas.grid.getItem(0, 0), rotated.samples
    across, up = (
        next(c for c in samples.inputs if c.label == plot.getAxis(s).labelText) for s in ("bottom", "left")
    )
    sample = int(across.values.argmax())
    place = view.canvas.mapFromScene(
        plot.vb.mapViewToScene(QPointF(across.values[sample], up.values[sample]))
    )
    qtbot.mouseClick(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    space = PCA(4).fit_transform(scale(samples.x))
    expected = NearestNeighbors(n_neighbors=rotated.model("knn").predictor.core.k + 1).fit(space)
    assert list(figure.data().fields[0].values) == list(
        samples.rows[expected.kneighbors(space[[sample]])[1][0]]
    )
    assert list(session.selection) == [sample]


@pytest.mark.parametrize("width", [1, 2])
def test_every_figure_prints_for_a_few_rows_with_blanks_and_a_category(session, pool, rotated, width):
    rock = Column("<b>rock", np.array([0, 1, 2, np.nan] * 3), Kind.CATEGORY, levels=("a", "b", "c"))
    columns = [rock, Column("UCS", np.array([np.nan, *range(1, 12)]))][:width]
    few = train(
        pool, columns, np.arange(1.0, 13), (NETWORK, ModelChoice("knn")), Preprocessing(Scaling.BOX_COX, True)
    )
    assert components.exhibits(few) == []
    found = components.exhibits(rotated)
    for model in few.models:
        found += inside_networks.exhibits(few, model) + inside_neighbours.exhibits(few, model)
    figures = [exhibit for exhibit in found if isinstance(exhibit, Figure)]
    assert len(figures) == 7
    for figure in figures:
        assert figure_pdf(figure).startswith(b"%PDF") and len(figure.data())
