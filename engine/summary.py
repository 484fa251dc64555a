"""A result in plain words and tables, for the window, the report and the terminal."""

from collections.abc import Mapping

import numpy as np

from engine import wording
from engine.arrays import spread_rows
from engine.data.table import Role
from engine.recipe import Scaling, Scheme
from engine.result import ModelResult, Part, Result
from engine.sheet import Field, Sheet
from engine.validation import comparison, ranking
from engine.validation.metrics import METRICS

PART_NAMES = {
    Part.CV: "Cross-validated",
    Part.TRAIN: "Training",
    Part.TEST: "Test",
    Part.VALIDATION: "Validation set",
    Part.RANDOM_CV: "Random folds (optimistic)",
    Part.RANDOM_TRAIN: "Training, random split",
    Part.RANDOM_TEST: "Test, random split (optimistic)",
    Part.GROUND_CV: "Ground inputs only",
    Part.WALK_FORWARD: "Walk-forward",
}

_USUAL_ROWS = (0.1, 0.5, 0.9)
_STEADY = 1.6  # the widest of the usual rows' intervals over the narrowest


def where_it_holds(result: Result) -> str:
    return "on new samples like these" if result.layout.scheme is Scheme.RANDOM else "on new ground"


def headline(result: Result) -> str:
    """The one sentence that a results screen or a report opens with."""
    best, target = result.recommended, result.samples.target
    if best is None or best.intervals is None:
        return "No model could be fitted."
    if not beats_the_mean(result, best):
        return f"No model predicts {wording.subject(target.name)} better than its mean does {where_it_holds(result)}."
    within = f"within {margin(result, best)}, 9 times in 10"
    return f"Expect {wording.subject(target.name)} {within}, {where_it_holds(result)}."


def margin(result: Result, model: ModelResult) -> str:
    """The 90% interval of a usual row: one figure if it is steady, or else a share, or else a range."""
    assert model.intervals is not None
    rows, unit = spread_rows(len(result.samples), 1000), result.samples.target.unit
    predicted = model.predictions[Part.CV][rows]
    half = model.intervals.half_widths(result.samples.take(rows).x, predicted)
    low, middle, high = np.quantile(half, _USUAL_ROWS)
    if high <= _STEADY * low:
        return f"±{wording.quantity(middle, unit, 2)}"
    least, share, most = np.quantile(half / np.maximum(predicted, 1e-9 * high), _USUAL_ROWS)
    if model.intervals.positive and most <= _STEADY * least and share < 1:
        return f"±{wording.short(100 * share, 2)}% of the prediction"
    return f"±{wording.number(low, 2)} to ±{wording.quantity(high, unit, 2)}"


def beats_the_mean(result: Result, model: ModelResult) -> bool:
    """An edge under 1% is within what picking the best of several models gives by luck."""
    return model.cv_rmse < 0.99 * result.baseline.cv_rmse


def figures(result: Result) -> list[tuple[str, str, str]]:
    """The recommended model's key figures: a name, a value, and a line that explains it."""
    best, unit = result.recommended, result.samples.target.unit
    if best is None:
        return []

    def error(model: ModelResult, part: Part) -> str:
        scores = model.scores[part]
        return f"RMSE {wording.quantity(scores['rmse'], unit)} · R² {scores['r2']:z.2f}"

    chosen = "Its score is nested: no scored row helped to choose its blend."
    if best.key != "auto":
        lowest = best.cv_rmse <= min(model.cv_rmse for model in result.fitted)
        among = "" if lowest else " of the models that obey the directions"
        chosen = f"It has the lowest cross-validated RMSE{among}."
    found = [
        ("Recommended", best.name, chosen),
        (where_it_holds(result).capitalize(), error(best, Part.CV), result.method),
        (
            "Predicting the mean",
            error(result.baseline, Part.CV),
            "What a model has to beat, in the same folds.",
        ),
    ]
    others = (Part.GROUND_CV, Part.RANDOM_CV, Part.WALK_FORWARD, Part.VALIDATION)
    found += [(PART_NAMES[p], error(best, p), describe(result, p)) for p in others if p in best.scores]
    if best.intervals:
        text = "The share of held-out rows inside the 90% interval, each fold judged by the others' errors."
        found.append(("90% interval held", f"{best.intervals.coverage:.0%} of rows", text))
    return found


def failures(result: Result) -> list[str]:
    return [f"{model.name} failed. {model.error}" for model in result.models if model.error]


def warnings(result: Result) -> list[str]:
    """What a reader must know before trusting the headline."""
    best, samples = result.recommended, result.samples
    found = failures(result)
    if best is None:
        return found
    if not beats_the_mean(result, best):
        found.append("Do not rely on these models: other inputs, or more varied samples, are needed.")
    elif not comparison.clearly_better(result, best, result.baseline):
        found.append(
            f"{best.name} is ahead of the mean, but by no more than chance could give on these rows."
        )
    elif best.scores[Part.CV]["r2"] < 0:
        found.append(f"R² is below zero: {best.name} beats the mean of other ground, but explains little.")
    if len(samples) < 30:
        found.append(f"With only {len(samples)} samples, every score and interval here is rough.")
    lowest = min(filter(result.obeys, result.fitted), key=lambda model: model.cv_rmse, default=best)
    if lowest is not best and best.key not in comparison.level_with_best(result):
        found.append(f"{lowest.name} does clearly better than {best.name} here, so try it too.")
    if samples.y.min() >= 0 and (below := int((best.predictions[Part.CV] < 0).sum())):
        found.append(
            f"{best.name} predicts below zero for {wording.count(below, 'held-out row')}, so distrust its "
            "smallest predictions."
        )
    if Part.GROUND_CV in best.scores and best.scores[Part.GROUND_CV]["rmse"] < best.cv_rmse:
        found.append("The ground inputs alone do better: untick the machine inputs, and train again.")
    if machine := [column.name for column in samples.inputs if column.role is Role.MACHINE]:
        found.append(
            f"Machine inputs ({wording.listing(machine, 4)}) are known only after boring, so a prediction for "
            "the ground ahead must assume them."
        )
    if best.intervals and best.intervals.coverage < 0.85:
        found.append(f"The 90% interval held for only {best.intervals.coverage:.0%} of held-out rows.")
    return found


def describe(result: Result, part: Part) -> str:
    """What a part's scores mean."""
    validation = result.recipe.validation
    rows = int(np.isfinite(result.baseline.predictions.get(part, np.empty(0))).sum())
    test = {
        Scheme.BLOCKED: "the last stretch",
        Scheme.GROUPED: "whole groups",
        Scheme.RANDOM: "drawn at random",
    }[result.layout.scheme]
    aside = " = ".join(validation.held_out) if validation.held_out else "another file"
    return {
        Part.CV: f"{result.method} Scores are pooled over all {rows:,} rows.",
        Part.TRAIN: f"The fit to the {rows:,} rows that the models learnt from. It rewards memorising.",
        Part.TEST: f"One split: {wording.count(rows, 'row')} ({test}) that the models never saw.",
        Part.VALIDATION: f"{wording.count(rows, 'row')} ({aside}) that took no part in fitting or choosing.",
        Part.RANDOM_CV: "Random folds test on ground whose neighbours were trained on, so they flatter a model.",
        Part.RANDOM_TRAIN: f"The fit to the {rows:,} training rows of the paper's random split.",
        Part.RANDOM_TEST: f"The paper's random split: {rows:,} rows whose neighbours were trained on.",
        Part.GROUND_CV: "The same model and folds without the machine inputs: what can be known before boring.",
        Part.WALK_FORWARD: "Each stretch predicted from the drive before it alone, as on a drive in progress.",
    }[part]


def preprocessing(result: Result) -> str:
    """Empty where each model has its own default."""
    steps = result.recipe.preprocessing
    scaled = [f"{steps.scaling} scaling of the inputs"] * (steps.scaling is not Scaling.DEFAULT)
    return ", ".join(scaled + ["log target"] * steps.log_target + ["PCA"] * (steps.pca_share is not None))


def parts(result: Result) -> list[Part]:
    """The parts on which every model was scored."""
    return [part for part in Part if part in result.baseline.scores]


def by_error(result: Result, part: Part) -> list[ModelResult]:
    return sorted(result.fitted, key=lambda model: model.scores[part]["rmse"])


def score_sheet(result: Result, part: Part, metrics: tuple[str, ...] = ()) -> Sheet:
    """The models' scores, lowest error first, with the baseline last."""
    unit, best = result.samples.target.unit, result.recommended
    models = [*by_error(result, part), result.baseline]
    fields, caption = [Field("Model", [model.name for model in models])], describe(result, part)
    if steps := preprocessing(result):
        caption += f" Preprocessing: {steps}."
    for metric in (METRICS[key] for key in metrics or result.recipe.metrics):
        values = [model.scores[part][metric.key] for model in models]
        fields.append(Field(metric.label(unit), values, metric.format, metric.definition))
        if part is Part.CV and metric.key == "rmse":
            errors = [comparison.rmse_uncertainty(result, model) for model in models]
            text = "The standard error of the RMSE: how far it would move on other rows like these."
            fields.append(Field("± SE", errors, lambda value: wording.number(value, 2), text))
    if part is Part.CV:
        level = comparison.level_with_best(result)

        def standing(model: ModelResult) -> str:
            leader, title = (best, "recommended") if result.complete else (models[0], "best so far")
            words = [title] if model is leader else ["≈ best"] if model.key in level else []
            ignores = model is not result.baseline and not result.obeys(model)
            return ", ".join(words + ["ignores directions"] * ignores)

        text = "Models marked ≈ best differ from the lowest error by no more than chance could give."
        fields.append(Field("Standing", [standing(model) for model in models], help=text))
        caption += f" {text}" if len(level) > 1 else ""
        if result.complete and best and best.key == "auto" and best is not models[0]:
            caption += (
                " Auto is recommended because the lowest of many scores is partly luck, and its own is not."
            )
    return Sheet(
        f"{PART_NAMES[part]} scores",
        tuple(fields),
        caption,
        emphasised=tuple(row for row, model in enumerate(models) if model is best),
        models=tuple(model.key for model in models),
    )


def rank_points(result: Result, on: tuple[Part, ...]) -> dict[str, dict[Part, Mapping[str, int]]]:
    """Each model's points per part and metric, highest total first."""
    awarded = {part: ranking.points(result.scores(part), result.recipe.metrics) for part in on}
    totals = ranking.totals([result.scores(part) for part in on], result.recipe.metrics)
    return {
        key: {part: awarded[part][key] for part in on} for key in sorted(totals, key=lambda k: -totals[k])
    }


def ranking_sheet(result: Result, on: tuple[Part, ...] = (Part.TRAIN, Part.TEST)) -> Sheet:
    points = rank_points(result, on)
    short = {Part.TRAIN: " train", Part.RANDOM_TRAIN: " train", Part.TEST: " test", Part.RANDOM_TEST: " test"}
    fields = [Field("Model", [result.model(key).name for key in points])]
    fields += [
        Field(METRICS[metric].name + short.get(part, ""), [own[part][metric] for own in points.values()])
        for part in on
        for metric in result.recipe.metrics
    ]
    fields.insert(1, Field("Total", [sum(sum(p.values()) for p in own.values()) for own in points.values()]))
    caption = (
        f"For each metric the best model gets {wording.count(len(points), 'point')}, and the next one less."
    )
    if len(on) > 1:
        caption += (
            " Half of the points reward the fit to training rows, so the recommendation does not use them."
        )
    suffix = {Part.VALIDATION: ", validation set", Part.RANDOM_TEST: ", random split"}.get(on[-1], "")
    return Sheet(f"Zorlu's ranking{suffix}", tuple(fields), caption, models=tuple(points))
