"""The parts of the report that say how the study was made, and what it cannot show."""

import numpy as np

from engine import summary, wording
from engine.data import edits
from engine.data.reading import grid
from engine.data.table import Kind, Role, Table
from engine.explain.correlated import shared_credit
from engine.models import catalog
from engine.presets import PRESETS
from engine.recipe import Scaling, Scheme
from engine.result import ModelResult, Result
from engine.sheet import Sheet
from engine.validation.metrics import METRICS
from gui.report.blocks import Block, Bullets, Facts, Heading, Paragraph
from gui.report.front import MOST_INPUTS, valid_ranges

_MOST_RUNS = 500
_ROLES = {Role.MACHINE: "Machine input", Role.GROUND: "Ground input"}
_SCALINGS = {
    Scaling.DEFAULT: "",
    Scaling.NONE: "The inputs were not scaled.",
    Scaling.MIN_MAX: "The inputs were scaled from 0 to 1.",
    Scaling.STANDARD: "The inputs were centred and scaled to a standard deviation of 1.",
    Scaling.BOX_COX: "The inputs were given a Box–Cox transform, then centred and scaled.",
}


def data(result: Result) -> list[Block]:
    """The table as the study was trained on it, whatever has become of it since."""
    source, table = result.source, result.table
    size = (
        f"{wording.count(len(table), 'row')}, {wording.count(len(table.columns), 'column')}" if table else ""
    )
    pairs = (
        ("File", source.file),
        ("Sheet", source.sheet),
        ("SHA-256 checksum", source.checksum),
        ("Origin", "Simulated: no value here was measured" * source.simulated),
        ("Size", size),
        ("Rows learnt from", f"{len(result.samples):,}"),
    )
    blocks: list[Block] = [Facts("Source", tuple(pair for pair in pairs if pair[1]))]
    blocks += [_columns(table, result)] if table else []
    if len(result.samples.inputs) > MOST_INPUTS:
        blocks.append(valid_ranges(result))
    blocks.append(Heading("Exclusions and edits"))
    if table is None:
        return [*blocks, Bullets((*result.notes, "The study holds no record of edits to its table."))]
    changes = (*result.notes, *table.history, *_unused_rows(table, result))
    blocks.append(Bullets(changes) if changes else Paragraph("No row was excluded and no cell was edited."))
    # Why a column was left out is in the table of columns.
    reasons = {column.reason for column in table.columns if column.reason}
    if notes := tuple(note.message for note in table.notes if not note.message.endswith(tuple(reasons))):
        blocks += [Heading("Notes on reading the file"), Bullets(notes)]
    return blocks


def method(result: Result) -> list[Block]:
    recipe, target = result.recipe, result.samples.target.name
    steps = recipe.preprocessing
    papers = [preset.paper for preset in PRESETS if preset.key == recipe.preset]
    preparation = [
        *(f"The settings started from those of the paper “{paper}”." for paper in papers),
        _SCALINGS[steps.scaling],
        f"The models learnt the logarithm of {target}; every score is in its own unit." * steps.log_target,
        f"The inputs were reduced to the principal components that explain {steps.pca_share:.0%} of their "
        "variance."
        if steps.pca_share
        else "",
        *(
            f"{target} was required never to {'fall' if sign > 0 else 'rise'} as {name} rises."
            for name, sign in recipe.monotone.items()
        ),
        "Whatever was scaled, filled or tuned was learnt from the training rows of each fit alone.",
    ]
    why = "A model is judged only on rows that it did not learn from."
    if result.layout.scheme is not Scheme.RANDOM:
        why += (
            " Neighbouring rows come from nearly the same ground, so a random split would test a model on "
            "ground that it had already seen, and flatter it."
        )
    models = [(model.name, catalog.entry(model.key).description) for model in result.models]
    return [
        Heading("Models"),
        Paragraph(
            f"{wording.count(len(models), 'model')} learnt {target} from the samples. "
            + " ".join(filter(None, preparation))
        ),
        Sheet.of_rows("Models tried", ("Model", "How it works"), models),
        Heading("Validation"),
        Paragraph(f"{why} This study used {result.method}"),
        Paragraph(
            "The cross-validated scores pool all those predictions, and the recommendation rests on them. The "
            f"training and test scores come from one split that holds back about {recipe.validation.test_share:.0%} "
            "of the rows, as published studies do. Each model was then fitted again to all the samples, and "
            "that fit makes the predictions."
        ),
        Heading("Intervals"),
        Paragraph(
            "An interval is drawn from the errors that the model made on rows it had not seen (conformal "
            "prediction). A 90% interval should hold the measured value 9 times in 10, in ground like that "
            "of the samples."
        ),
    ]


def limitations(result: Result) -> list[Block]:
    best = result.model()
    general = [
        "The models have seen only the ground, the machine and the test methods in this data. Another site "
        "needs its own check against measurements.",
        "Outside the valid range of an input, or for a combination of inputs that the samples lack, neither "
        "the prediction nor its interval can be relied on.",
        "A model shows what went together in the data. It does not show what causes what.",
        "Errors in the measurements, and ground between the samples, such as faults or water, are not known "
        "to the models. The figures support an engineer's judgement and do not replace it.",
    ]
    if result.layout.scheme is Scheme.RANDOM:
        general.insert(
            0,
            "The folds were random, so the scores hold for samples like these; on new ground errors may be larger.",
        )
    own = [*summary.warnings(result), *(f"{best.name}: {remark}" for remark in best.remarks)]
    return [Bullets(tuple(filter(None, [*own, shared_credit(result.samples), *general])))]


def appendix(result: Result) -> list[Block]:
    recipe, validation = result.recipe, result.recipe.validation
    pairs = (
        ("Seed", str(recipe.seed)),
        ("Preset", recipe.preset),
        ("Validation", f"{result.layout.scheme}, {len(result.folds)} folds"),
        ("Repeats", str(validation.repeats)),
        ("Test share", f"{validation.test_share:.0%}"),
        ("Samples' fingerprint", result.fingerprint),
        ("Versions", ", ".join(f"{name} {version}" for name, version in result.versions.items())),
    )
    settings = [(model.name, _settings(result, model)) for model in result.fitted]
    metrics = [
        (m.label(result.samples.target.unit), "Higher" if m.higher_is_better else "Lower", m.definition)
        for key, m in METRICS.items()
        if key in ("r2", "rmse", *recipe.metrics)
    ]
    return [
        Heading("Settings and versions"),
        Paragraph("The same file, settings, seed and versions give the same numbers again."),
        Facts("Study settings", tuple(pair for pair in pairs if pair[1])),
        Sheet.of_rows("Model settings", ("Model", "Settings of the final fit"), settings),
        Heading("Metrics"),
        Sheet.of_rows("Metric definitions", ("Metric", "Better", "Definition"), metrics),
    ]


def _columns(table: Table, result: Result) -> Sheet:
    samples = result.samples
    uses = {column.name: _ROLES.get(column.role, "Input") for column in samples.inputs}
    for column, use in ((samples.chainage, "Chainage"), (samples.group, "Group"), (samples.target, "Target")):
        if column:
            uses[column.name] = use
    rows = [
        (
            c.name,
            c.unit,
            ("grade" if c.ordered and c.kind is Kind.CATEGORY else c.kind.value),
            c.missing,
            ". ".join(
                filter(
                    None, [uses.get(c.name, "Not used"), c.formula and f"Derived as {c.formula}", c.reason]
                )
            ),
        )
        for c in sorted(table.columns, key=lambda column: column.name not in uses)
    ]
    return Sheet.of_rows("Columns and their use", ("Column", "Unit", "Kind", "Blanks", "Use"), rows)


def _unused_rows(table: Table, result: Result) -> list[str]:
    """In full, where the study's notes and the table's history give only the first few."""
    blank = next((np.isnan(c.values) for c in table.columns if c.name == result.samples.target.name), False)
    excluded, blank = table.rows[table.excluded], table.rows[blank & ~table.excluded]
    found = []
    if len(grid.runs(excluded)) > edits.LISTED_RUNS:
        found.append(f"Sheet rows excluded: {edits.in_runs(excluded, _MOST_RUNS)}.")
    if len(blank) > 6:
        found.append(f"Sheet rows with no target: {edits.in_runs(blank, _MOST_RUNS)}.")
    return found


def _settings(result: Result, model: ModelResult) -> str:
    settings = catalog.entry(model.key).settings
    words = [f"{s.label}: {s.text(model.settings.get(s.name, s.default))}" for s in settings]
    if tuning := result.choice(model.key).tuning:
        words.append(f"tuned by {tuning.search} search")
    return " ".join([f"{'; '.join(words) or 'None to choose'}.", *model.remarks])
