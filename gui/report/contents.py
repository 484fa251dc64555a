"""What the report holds after page one, section by section. The exhibits are those of the screens."""

from collections.abc import Callable
from dataclasses import replace

from engine import summary
from engine.data.table import Table
from engine.explain.kept import Method, Question
from engine.explain.overview import explain, ranked_inputs
from engine.prediction.envelope import normal_stress
from engine.progress import Progress, silent
from engine.project.project import Project, Study
from engine.project.report_settings import Section
from engine.result import Part
from engine.sheet import Sheet
from engine.tunnel.forecast import Forecast
from engine.workers import Pool
from gui.exhibits import components, data, effects, explanations, forecast, predictions, results
from gui.exhibits.exhibit import Figure
from gui.exhibits.predicted import Predicted
from gui.report import front, method
from gui.report.blocks import Block, Contents, Heading, Paragraph

TITLES = {
    Section.DATA: "Data",
    Section.STATISTICS: "Statistics",
    Section.METHOD: "Method and validation",
    Section.RESULTS: "Results",
    Section.EXPLANATIONS: "What drives the predictions",
    Section.EQUATIONS: "Inside the models",
    Section.PREDICTIONS: "Predictions",
    Section.FORECAST: "Drive forecast",
    Section.LIMITATIONS: "Limitations",
    Section.APPENDIX: "Appendix",
}
_MOST_SUMMARY_MODELS = 5
_MOST_SUMMARY_BARS = 6


def questions(project: Project) -> list[Question]:
    """The explanations that every full report shows. Others appear once they have been computed."""
    if project.report.summary_only or Section.EXPLANATIONS not in project.report.sections:
        return []
    result = project.study_named().result
    key = result.model().key
    ranked = ranked_inputs(result, key)[: effects.MOST_PANELS]
    methods = (Method.DEPENDENCE, Method.INDIVIDUAL, Method.LOCAL_EFFECT)
    return [
        *([Question(Method.DEPENDENCE, key, tuple(ranked[:2]))] if len(ranked) > 1 else []),
        Question(Method.SHAPLEY, key),
        *(Question(kind, key, (index,)) for kind in methods for index in ranked),
    ]


def explained(project: Project, pool: Pool, progress: Progress = silent) -> Project:
    """With the explanations that the report needs and the study lacks."""
    study = project.study_named()
    kept = explain(study.result, study.explanations, questions(project), pool, progress)
    return project.with_study(replace(study, explanations=kept))


def empty_sections(study: Study) -> set[Section]:
    """Those that wait for work on another screen."""
    has = {
        Section.PREDICTIONS: study.batch is not None or normal_stress(study.result.samples) is not None,
        Section.FORECAST: study.drive is not None,
    }
    return {section for section, filled in has.items() if not filled}


def gather(project: Project, progress: Progress) -> tuple[list[Block], list[Block]]:
    """Page one, and all that follows it."""
    wanted = project.report.summary_only or Section.FORECAST in project.report.sections
    found = forecast.attempt(project.study_named()) if wanted else ""
    # Where the drive gives no forecast, its own section says why.
    return front.front(project, None if isinstance(found, str) else found), _body(project, found, progress)


def _body(project: Project, found: Forecast | str, progress: Progress) -> list[Block]:
    study, settings = project.study_named(), project.report
    notes = [Paragraph(text) for text in settings.notes.strip().split("\n\n") if text.strip()]
    blocks: list[Block] = [Heading("Engineer's notes", 1, numbered=False), *notes] if notes else []
    if settings.summary_only:
        return blocks + _evidence(study)
    builders: dict[Section, Callable[[], list[Block]]] = {
        Section.DATA: lambda: method.data(study.result),
        Section.STATISTICS: lambda: _statistics(study),
        Section.METHOD: lambda: method.method(study.result),
        Section.RESULTS: lambda: _results(study),
        Section.EXPLANATIONS: lambda: _explanations(study),
        Section.EQUATIONS: lambda: _equations(study),
        Section.PREDICTIONS: lambda: [*predictions.exhibits(study)],
        Section.FORECAST: lambda: [*forecast.exhibits(found)],
        Section.LIMITATIONS: lambda: method.limitations(study.result),
        Section.APPENDIX: lambda: method.appendix(study.result),
    }
    for step, section in enumerate(Section):
        progress(step / len(Section), "Gathering the report")
        if section in settings.sections and (own := builders[section]()):
            blocks += [Heading(TITLES[section], 1), *own]
    return [Contents(), *blocks] if settings.sections else blocks


def _evidence(study: Study) -> list[Block]:
    """The second page of the two-page summary."""
    result = study.result
    best, scores = result.model(), summary.score_sheet(result, Part.CV)
    blocks: list[Block] = [Heading("The evidence", 1, numbered=False)]
    blocks += [_leaders(scores), replace(Predicted(result, best).parity(), aspect=0.42)]
    if best.importance is not None:
        blocks.append(explanations.importance(result, best.key, _MOST_SUMMARY_BARS))
    return blocks


def _leaders(scores: Sheet) -> Sheet:
    """The best few models and the recommended one, above the baseline."""
    rows = sorted({*range(len(scores))[:_MOST_SUMMARY_MODELS], *scores.emphasised, len(scores) - 1})
    if len(rows) == len(scores):
        return scores
    return Sheet(
        f"{scores.title}, {len(rows) - 1} of {len(scores) - 1} models",
        tuple(replace(field, values=[field.values[row] for row in rows]) for field in scores.fields),
        scores.caption,
        tuple(map(rows.index, scores.emphasised)),
    )


def _statistics(study: Study) -> list[Block]:
    samples = study.result.samples
    # The samples, not the table, which may have changed since.
    columns = (samples.target, *samples.inputs)
    return [
        Paragraph(f"These describe the {len(samples):,} samples that the models learnt from."),
        *data.exhibits(Table.of(*columns), [column.name for column in columns]),
        *components.exhibits(study.result),
    ]


def _results(study: Study) -> list[Block]:
    result = study.result
    chosen = summary.figures(result)[0][2]
    return [
        Heading("Scores and ranking"),
        Paragraph(f"The recommended model is {result.model().name}. {chosen} {summary.headline(result)}"),
        *results.exhibits(study),
        Heading("Predicted against measured"),
        *results.comparisons(study),
    ]


def _explanations(study: Study) -> list[Block]:
    result, kept = study.result, study.explanations
    best = result.model()
    ranked = ranked_inputs(result, best.key)[: effects.MOST_PANELS]

    def along_inputs(kind: Method, key: str = best.key) -> list:
        asked = [Question(kind, key, (index,)) for index in ranked]
        return [] if kept.missing(asked) else [kept.answers[question] for question in asked]

    blocks: list[Block] = [Heading("Which inputs matter")]
    if best.importance is not None:
        blocks.append(explanations.importance(result, best.key))
        blocks += [explanations.importance_of_all(result)] if len(result.fitted) > 1 else []
    blocks += [
        explanations.all_contributions(result, found) for found in kept.shapley if found.model == best.key
    ]
    for refitted in kept.drop_one:
        blocks += [
            explanations.drop_one_sheet(result, refitted),
            explanations.drop_one_spider(result, refitted),
        ]
    if not (curves := along_inputs(Method.DEPENDENCE)):
        return blocks
    blocks += [
        Heading("How they act"),
        Paragraph(
            "Partial dependence is the average prediction as one input is changed and the others stay as "
            "measured. Accumulated local effects change each sample only a little, so they are the safer "
            "guide where inputs move together."
        ),
        effects.dependence(result, curves, along_inputs(Method.INDIVIDUAL)),
    ]
    everyone = [curve for model in result.fitted for curve in along_inputs(Method.DEPENDENCE, model.key)]
    if len(everyone) > len(curves):
        blocks.append(effects.dependence(result, everyone))
    for kind, exhibit in ((Method.LOCAL_EFFECT, effects.local_effects), (Method.LEK, effects.lek)):
        if found := along_inputs(kind):
            blocks.append(exhibit(result, found))
    if len(ranked) > 1 and (
        pair := kept.answers.get(Question(Method.DEPENDENCE, best.key, tuple(ranked[:2])))
    ):
        blocks += [effects.pair(result, pair), effects.pair(result, pair, as_surface=True)]
    return blocks


def _equations(study: Study) -> list[Block]:
    """All that can be read of the recommended model; of the others, their equations, rules and tables."""
    result, blocks = study.result, list[Block]()
    best = result.model()
    for model in sorted(result.fitted, key=lambda model: model is not best):
        own = results.inside(result, model)
        if own := [
            exhibit for exhibit in own if model is best or model.trials or not isinstance(exhibit, Figure)
        ]:
            blocks += [Heading(model.name), *own]
    return blocks
