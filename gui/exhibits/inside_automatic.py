"""Inside the blend and the Gaussian process."""

import numpy as np

from engine import wording
from engine.inside.features import Features
from engine.models.catalog.members import MEMBERS, detail_name
from engine.result import ModelResult, Result
from engine.sheet import Field, Sheet
from gui import theme
from gui.exhibits.exhibit import Exhibit, Figure
from gui.plots.bars import draw_bars
from gui.plots.canvas import Canvas

_MOST_BARS = 15


def exhibits(result: Result, model: ModelResult) -> list[Exhibit]:
    if model.predictor is None or model.key not in ("auto", "gaussian-process"):
        return []
    features = Features(model.predictor, result.samples)
    return [*_members(model, features.error_label), *_lengths(model, features)]


def _members(model: ModelResult, error_label: str) -> list[Exhibit]:
    tried = {key: model.details[name] for key in MEMBERS if (name := detail_name(key)) in model.details}
    if not tried:
        return []
    order = sorted(tried, key=lambda key: (-tried[key][0], tried[key][1]))
    names, purposes = zip(*(MEMBERS[key] for key in order), strict=True)
    weights, errors = np.array([tried[key] for key in order]).T
    used = np.count_nonzero(weights)
    sheet = Sheet(
        "Members of the blend",
        (
            Field("Member", names),
            Field("Weight", weights, _percent, "Its share of the prediction."),
            Field(error_label, errors, help="Its error on the rows held out while the weights were chosen."),
            Field("What it adds", purposes),
        ),
        "These errors chose the weights, so they flatter a little. Auto's own score comes from rows that "
        "neither the members nor the weights had seen.",
    )

    def draw(canvas: Canvas) -> None:
        plot, shares = canvas.plot("Weight (%)"), 100 * weights[:used]
        draw_bars(canvas, plot, names[:used], shares, theme.model_colour(model.key), format="{:.0f}%".format)

    caption = (
        f"Auto tried {len(names)} models and uses {used}; the largest weight is {_percent(weights[0])} "
        f"({names[0]}). A member that strays far from the others on a row is held back there."
    )
    return [Figure("Weights of the blend", draw, caption, lambda: sheet, aspect=0.4), sheet]


def _lengths(model: ModelResult, features: Features) -> list[Exhibit]:
    lengths, powers = (model.details.get(name, np.empty(0)) for name in ("lengths", "powers"))
    if not len(lengths) == len(powers) == features.encoding.width:
        return []
    order = np.argsort(lengths, kind="stable")
    names = [features.name(j) if features.rotated else features.label(j) for j in order]
    lengths, shown = lengths[order], min(int(np.isfinite(lengths).sum()), _MOST_BARS)
    if not shown:
        return []

    def data() -> Sheet:
        fields = (
            Field("Input", names),
            Field("Length (standard deviations)", lengths),
            Field("Power", powers[order]),
        )
        return Sheet("Input lengths: Gaussian process", fields)

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot("Length (standard deviations of the input)")
        draw_bars(canvas, plot, names[:shown], lengths[:shown], theme.model_colour(model.key), format=_length)

    caption = (
        f"How far an input must move before the surface forgets its shape. It bends most along {names[0]}. "
        "A long length means a steady effect or none, so this is no measure of importance."
    )
    if shown < len(names):
        caption += f" The {shown} shortest of {len(names)} are shown."
    return [Figure("Input lengths: Gaussian process", draw, caption, data, aspect=0.4)]


def _percent(share: float) -> str:
    return f"{share:.0%}"


def _length(value: float) -> str:
    return wording.number(value, 2)
