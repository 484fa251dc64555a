"""How much each input matters: importance, drop-one errors and contributions, each with its sentence."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine import wording
from engine.explain import sentences
from engine.explain.correlated import marks_position, shared_credit, stand_ins
from engine.explain.curves import Curves
from engine.explain.dependence import Dependence
from engine.explain.drop_one import DropOne
from engine.explain.effects import LocalEffect
from engine.explain.overview import ranked_inputs
from engine.explain.shapley import Contributions
from engine.result import Result
from engine.samples import Samples
from engine.sheet import Field, Sheet
from engine.validation.metrics import METRICS
from gui.exhibits.exhibit import Figure
from gui.plots import contributions
from gui.plots import importance as importance_plots

_MOST_BARS = 15
_MOST_COLUMNS = 6
_MOST_SPOKES = 12


def importance(result: Result, key: str, most: int = _MOST_BARS) -> Figure:
    samples, model = result.samples, result.model(key)
    assert model.importance is not None
    shown = ranked_inputs(result, key)[:most]
    names, rises = [samples.inputs[i].name for i in shown], model.importance[shown]
    return Figure(
        f"Permutation importance, {model.name}{top_of(samples, shown)}",
        lambda canvas: importance_plots.bars(canvas, key, names, rises, samples.target),
        _importance_caption(result, key),
        partial(importance_sheet, result),
        aspect=_aspect_of_rows(len(shown), 24 if len(shown) < 8 else 19),
    )


def importance_of_all(result: Result) -> Figure:
    samples, best = result.samples, result.model().key
    shown = ranked_inputs(result, best)[:_MOST_COLUMNS]
    found = [(m, m.importance[shown]) for m in result.fitted if m.importance is not None]
    models, rises = [(m.key, m.name) for m, _ in found], np.array([own for _, own in found])
    names, agreed = (
        [samples.inputs[i].name for i in shown],
        sum(ranked_inputs(result, k)[0] == shown[0] for k, _ in models),
    )
    return Figure(
        f"Permutation importance, all models{top_of(samples, shown)}",
        lambda canvas: importance_plots.side_by_side(canvas, models, names, rises, samples.target),
        joined(
            f"{names[0]} comes first in {agreed} of the {len(models)} models.",
            "Each model's bars are scaled to its largest; lines show ± one standard deviation.",
            shared_credit(samples),
        ),
        partial(importance_sheet, result),
        aspect=_aspect_of_rows(len(models), 20),
        least_height=17 * len(models) + 50,
    )


def importance_sheet(result: Result) -> Sheet:
    samples, order = result.samples, ranked_inputs(result, result.model().key)
    fields = [Field("Input", [samples.inputs[i].name for i in order])]
    for model in result.fitted:
        if model.importance is not None:
            rises = model.importance[order]
            fields += [Field(model.name, rises.mean(axis=1)), Field(f"{model.name}, SD", rises.std(axis=1))]
    caption = wording.labelled("The rise in held-out RMSE when the input is shuffled", samples.target.unit)
    return Sheet("Permutation importance", tuple(fields), f"{caption}.")


def drop_one_sheet(result: Result, found: DropOne) -> Sheet:
    samples, order = result.samples, np.argsort(found.rises, kind="stable")[::-1]
    scores = [found.full, *(found.without[i] for i in order)]
    fields = [Field("Inputs", ["All", *(f"Without {samples.inputs[i].name}" for i in order)])]
    for metric in (METRICS[key] for key in dict.fromkeys(("rmse", *result.recipe.metrics))):
        values = [own[metric.key] for own in scores]
        fields.append(Field(metric.label(samples.target.unit), values, metric.format, metric.definition))
    changes = [100 * (own["rmse"] / (found.full["rmse"] or np.nan) - 1) for own in scores[1:]]
    fields.append(
        Field(
            "Change in RMSE (%)", [None, *changes], lambda value: f"{value:+z.1f}" if value == value else "–"
        )
    )
    title = f"Drop-one-input sensitivity, {whose(result, [found])}"
    return Sheet(title, tuple(fields), _drop_one_caption(samples, found), emphasised=(0,))


def drop_one_spider(result: Result, found: DropOne) -> Figure:
    samples, shown = result.samples, np.argsort(found.rises, kind="stable")[::-1][:_MOST_SPOKES].tolist()
    names, errors = (
        [samples.inputs[i].name for i in shown],
        np.array([found.without[i]["rmse"] for i in shown]),
    )
    return Figure(
        f"Error without each input, {whose(result, [found])}{top_of(samples, shown)}",
        lambda canvas: importance_plots.spider(
            canvas, found.model, names, errors, found.full["rmse"], samples.target
        ),
        _drop_one_caption(samples, found),
        partial(drop_one_sheet, result, found),
    )


def why(samples: Samples, found: Contributions, title: str = "Why this prediction") -> Figure:
    return Figure(
        title,
        lambda canvas: contributions.steps(canvas, samples, found),
        joined(
            sentences.one_prediction(samples, found), sentences.not_causal(samples.inputs), _estimated(found)
        ),
        partial(_contributions_sheet, samples, found),
        aspect=_aspect_of_rows(min(len(samples.inputs), contributions.MOST_STEPS) + 2, 26),
    )


def all_contributions(result: Result, found: Contributions) -> Figure:
    samples = result.samples
    shown = range(len(samples.inputs))[: contributions.MOST_SWARMS]
    dots = f"Each dot is one of {wording.count(len(found.x), 'sample')}."
    return Figure(
        f"Shapley contributions, {whose(result, [found])}{top_of(samples, shown)}",
        lambda canvas: contributions.swarms(canvas, samples, found),
        joined(
            sentences.all_predictions(samples, found),
            dots,
            sentences.not_causal(samples.inputs),
            _estimated(found),
        ),
        partial(_contributions_sheet, samples, found),
        aspect=_aspect_of_rows(len(shown) + 1, 34 if len(shown) < 8 else 26),
    )


def _importance_caption(result: Result, key: str) -> str:
    model = result.model(key)
    assert model.importance is not None
    spread = f"Lines show ± one standard deviation of {model.importance.shape[1]} shuffles."
    return joined(
        sentences.importance(result.samples, model.name, model.importance),
        marks_position(result.samples, ranked_inputs(result, key)[0]),
        spread,
        shared_credit(result.samples),
    )


def _drop_one_caption(samples: Samples, found: DropOne) -> str:
    return joined(sentences.drop_one(samples, found), stand_ins(samples))


def _contributions_sheet(samples: Samples, found: Contributions) -> Sheet:
    fields = [] if found.samples is None else [Field("Row", samples.rows[found.samples])]
    fields.append(Field("Average prediction", np.full(len(found.x), found.base)))
    fields += [
        Field(column.name, values) for column, values in zip(samples.inputs, found.values.T, strict=True)
    ]
    return Sheet(
        "Shapley contributions",
        (*fields, Field(f"Predicted {wording.subject(samples.target.label)}", found.predictions)),
    )


def whose(
    result: Result, found: Sequence[Dependence | LocalEffect | Curves | DropOne | Contributions]
) -> str:
    keys = {one.model for one in found}
    if len(keys) == 1:
        return result.model(found[0].model).name
    return "all models" if len(keys) == len(result.fitted) else wording.count(len(keys), "model")


def top_of(samples: Samples, shown: Sequence[int]) -> str:
    return f" (top {len(shown)} of {len(samples.inputs)} inputs)" * (len(shown) < len(samples.inputs))


def _estimated(found: Contributions) -> str:
    return "" if found.exact else "The split between the inputs is estimated; their sum is exact."


def _aspect_of_rows(rows: int, pixels: int) -> float:
    return (rows * pixels + 56) / 640


def joined(*told: str) -> str:
    return " ".join(filter(None, told))
