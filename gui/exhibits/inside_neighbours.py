"""Inside KNN and LWLR."""

from engine import wording
from engine.inside.features import Features
from engine.inside.neighbours import Neighbourhood
from engine.predictors.neighbours import LocalLines, Neighbours
from engine.result import ModelResult, Result
from engine.sheet import Field, Sheet
from gui import theme
from gui.exhibits.choices import choice_figure
from gui.exhibits.exhibit import Exhibit, Figure
from gui.plots.neighbours import NeighbourChart


def exhibits(result: Result, model: ModelResult) -> list[Exhibit]:
    if model.predictor is None or model.key not in ("knn", "lwlr"):
        return []
    core, details, scale = model.predictor.core, model.details, model.predictor.target.scale
    style = Features(model.predictor, result.samples).error_label, theme.model_colour(model.key)
    found: list[Exhibit] = []
    if isinstance(core, Neighbours):
        if len(details.get("k", ())) > 1:
            tried = details["k"], details["k_error"] * scale
            found.append(choice_figure("Error against k", "k", *tried, core.k, *style))
        found.append(_neighbours(Neighbourhood(result, model, core.k), style[1]))
    elif isinstance(core, LocalLines) and "mu" in details:
        tried = details["mu"], details["mu_error"] * scale
        found.append(choice_figure("Error against µ", "µ", *tried, core.mu, *style, log=True))
    return found


def _neighbours(neighbourhood: Neighbourhood, colour: str) -> Figure:
    chart, samples = NeighbourChart(neighbourhood, colour), neighbourhood.samples

    def data() -> Sheet:
        near, distances = neighbourhood.nearest(chart.focus)
        rows = [chart.focus, *near.tolist()]
        fields = [Field("Row", samples.rows[rows]), Field("Distance", [0.0, *distances])]
        for column in (samples.target, *samples.inputs):
            values = column.values[rows]
            fields.append(Field(column.label, [*map(column.text, values)] if column.has_levels else values))
        return Sheet("Nearest neighbours", tuple(fields))

    caption = (
        f"The sample in the large ring, and its {wording.count(neighbourhood.k, 'nearest neighbour')}. Distance "
        "counts every input, so a neighbour may look far away here. On screen, click any sample to choose it."
    )
    return Figure("Nearest neighbours", chart.draw, caption, data)
