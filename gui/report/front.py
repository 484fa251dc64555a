"""Page one, which stands alone, and the title block above it."""

import datetime

import numpy as np

from engine import summary, wording
from engine.data.table import Column, Role
from engine.explain.overview import ranked_inputs
from engine.explain.sentences import range_of
from engine.models import catalog
from engine.project.project import Project
from engine.project.report_settings import ReportSettings
from engine.result import Result
from engine.sheet import Field, Sheet
from engine.tunnel import statements
from engine.tunnel.forecast import Forecast
from gui.report.blocks import Block, Bullets, Facts, Heading, Lead, Paragraph

MOST_INPUTS = 16  # on page one
_MOST_WARNINGS = 7
_MOST_LEVELS = 8
_CAUTION = "Outside the valid ranges, or on another site, the error may be much larger than stated."
# Not strftime's, which follows the computer's language.
_MONTHS = "January February March April May June July August September October November December"


def default_title(result: Result) -> str:
    return f"Prediction of {wording.subject(result.samples.target.name)}"


def dated(settings: ReportSettings) -> str:
    day = settings.date or datetime.date.today()
    return f"{day.day} {_MONTHS.split()[day.month - 1]} {day.year}"


def title_fields(settings: ReportSettings) -> list[tuple[str, str, int]]:
    """Each field's name, its value, and how many of the title block's four columns it spans."""
    client = [("Client", settings.client, 2)] if settings.client else []
    return [
        ("Project", settings.project, 2 if client else 4),
        *client,
        ("Author", settings.author, 1),
        ("Checker", settings.checker, 1),
        ("Revision", settings.revision, 1),
        ("Date", dated(settings), 1),
    ]


def front(project: Project, forecast: Forecast | None) -> list[Block]:
    result = project.study_named().result
    samples = result.samples
    names = [samples.inputs[i].name for i in ranked_inputs(result, result.model().key)]
    scope = (
        f"This note predicts {wording.subject(samples.target.label)} "
        f"from {wording.listing(names, 10)}. It rests on "
        f"{wording.count(len(samples), 'sample')}{f' in {result.source.label}' if result.source.file else ''}, "
        f"in which {samples.target.name} runs from {_covered(samples.target)}."
    )
    (chosen, model), *pairs = ((name, value) for name, value, _ in summary.figures(result))
    pairs.insert(0, (chosen, f"{model}. {catalog.entry(result.model().key).description}"))
    validation = f"The error {summary.where_it_holds(result)} is from {result.method}"
    return [
        Heading("Summary", 1, numbered=False),
        Lead(summary.headline(result)),
        Paragraph(scope),
        Facts("Key figures", tuple(pairs), validation),
        *(_breakthrough(forecast) if forecast else ()),
        valid_ranges(result, MOST_INPUTS),
        Heading("Before you rely on it", numbered=False),
        Bullets((*_warnings(project), *(_forecast_warnings(forecast) if forecast else ()), _CAUTION)),
    ]


def valid_ranges(result: Result, most: int | None = None) -> Sheet:
    ranked = [result.samples.inputs[i] for i in ranked_inputs(result, result.model().key)]
    columns = ranked[:most]
    fields: tuple[Field, ...] = (
        Field("Input", [column.name for column in columns]),
        Field("Known", ["after boring" if c.role is Role.MACHINE else "beforehand" for c in columns]),
        Field("Valid range", [_covered(column) for column in columns]),
    )
    if not any(column.role is Role.MACHINE for column in ranked):
        fields = fields[::2]
    if len(columns) == len(ranked):
        return Sheet("Valid range of each input", fields)
    rest = f"The full report's data section lists all {len(ranked)}."
    return Sheet(f"Valid range of the {len(columns)} most important inputs", fields, rest)


def _breakthrough(found: Forecast) -> list[Block]:
    answer = f"{statements.headline(found)}\n{statements.against_the_log(found)}".strip()
    return [Lead(answer), Paragraph(statements.basis(found))]


def _covered(column: Column) -> str:
    seen = np.unique(column.values[~np.isnan(column.values)])
    if column.has_levels:
        more = [f"and {len(seen) - _MOST_LEVELS} more"] * (len(seen) > _MOST_LEVELS)
        return "; ".join([*map(column.text, seen[:_MOST_LEVELS]), *more])
    if not len(seen):
        return "always blank"
    return range_of(column)


def _forecast_warnings(found: Forecast) -> list[str]:
    left_out = statements.LEFT_OUT[0].lower() + statements.LEFT_OUT[1:]
    return [*statements.warnings(found), f"The forecast leaves out {left_out}"]


def _warnings(project: Project) -> tuple[str, ...]:
    result = project.study_named().result
    found = [
        "The data are simulated. They show how the method works and say nothing about any real ground."
        * result.source.simulated,
        "The table was changed after these models were trained. This note describes the earlier data."
        * result.is_stale(project.table),
    ]
    # What touches the recommended model comes before the news that another one failed.
    failures = [model for model in result.models if model.error]
    found += summary.warnings(result)[len(failures) :]
    used = {column.name for column in (*result.samples.inputs, result.samples.target)}
    found += [
        note.message
        for note in (result.table.notes if result.table else ())
        if note.warning and note.column in used
    ]
    if failures:
        found.append(f"Could not be fitted: {wording.listing(model.name for model in failures)}.")
    found = list(filter(None, found))
    if len(found) > _MOST_WARNINGS:
        more = wording.count(len(found) - _MOST_WARNINGS + 1, "more warning")
        found[_MOST_WARNINGS - 1 :] = [f"The full report has {more}, under Data and Limitations."]
    return tuple(found)
