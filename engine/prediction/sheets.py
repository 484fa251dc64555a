"""Predictions as tables, for the screen, the report and files."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from engine import wording
from engine.arrays import Indices, Vector
from engine.data.table import Column, Kind
from engine.errors import UserError
from engine.export.workbook import write_csv, write_workbook
from engine.prediction.batch import Batch
from engine.prediction.envelope import Envelope
from engine.progress import Progress, silent
from engine.result import Part
from engine.samples import Samples
from engine.sheet import Field, Sheet
from engine.validation.metrics import METRICS

_ADDED = ("prediction", "lower", "upper", "outside_range", "note")


def export(batch: Batch, path: Path, progress: Progress = silent) -> None:
    """The table's own columns, then the predictions, under names that scripts can rely on."""
    check_export_name(path)
    found = batch.estimates
    fields = [column_field(column, column.header or column.label) for column in batch.table.columns]
    fields = [replace(f, name=f"{f.name} (input)") if f.name.casefold() in _ADDED else f for f in fields]
    added: tuple[Any, ...] = (found.predicted, found.lower, found.upper, found.outside.tolist(), found.notes)
    sheet = Sheet("Predictions", (*fields, *map(Field, _ADDED, added)))
    if path.suffix.lower() == ".csv":
        write_csv(sheet, path, progress)
    else:
        _write_book(batch, sheet, _meanings(batch), path, progress)


def save(batch: Batch, path: Path, progress: Progress = silent) -> None:
    """A workbook for reading: each row's name, its answer, then its other columns. A CSV file as `export`."""
    if path.suffix.lower() != ".xlsx":
        export(batch, path, progress)
        return
    answers, places = batch_sheet(batch, inputs=False).fields, batch.places
    others = (column_field(c, c.header or c.label) for c in batch.table.columns if c not in places)
    _write_book(batch, Sheet("Predictions", (*answers, *others)), [], path, progress)


def check_export_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise UserError(f'Predictions are saved as .csv or .xlsx, not as "{path.name}".')


def batch_sheet(batch: Batch, inputs: bool = True) -> Sheet:
    """For reading: the answer first, then the inputs as the model took them."""
    found, target = batch.estimates, batch.result.samples.target
    fields = [Field("Row", batch.table.rows, help="The row's number in its sheet.")]
    fields += [column_field(column) for column in batch.places]
    fields += _answer_fields(target, found.predicted, found.lower, found.upper, found.level)
    if not np.isnan(batch.measured).all():
        fields.append(Field(wording.labelled("Measured", target.unit), batch.measured))
    if found.outside.any():
        fields.append(Field("Warning", found.notes, help="Why the interval may not hold for this row."))
    if inputs:
        fields += [column_field(column) for column in batch.inputs]
    return Sheet(f"Predicted {wording.subject(target.name)}", tuple(fields), " ".join(batch.remarks))


def score_sheet(batch: Batch) -> Sheet | None:
    """The scores on the new measured rows, beside those that cross-validation promised."""
    if batch.scores is None:
        return None
    unit, both = batch.result.samples.target.unit, (batch.scores, batch.model.scores[Part.CV])
    fields = [
        Field("Scored on", ["New measured rows", "Cross-validation"]),
        Field("Rows", [int(batch.scored.sum()), len(batch.result.samples)]),
    ]
    for metric in (METRICS[key] for key in batch.result.recipe.metrics):
        fields.append(
            Field(metric.label(unit), [s[metric.key] for s in both], metric.format, metric.definition)
        )
    return Sheet(f"{batch.model.name} on the new rows", tuple(fields), batch.verdict, emphasised=(0,))


def similar_sheet(samples: Samples, rows: Indices) -> Sheet:
    near = samples.take(rows)
    places = [c for c in (near.group, near.chainage) if c and c.name not in (i.name for i in near.inputs)]
    fields = [Field("Row", near.rows, help="The sample's row in the log.")]
    fields += [
        column_field(near.target, f"Measured {wording.subject(near.target.label)}"),
        *map(column_field, (*places, *near.inputs)),
    ]
    return Sheet("Most similar measured samples", tuple(fields))


def envelope_sheet(envelope: Envelope) -> Sheet:
    found = envelope.strength
    fields = [Field(envelope.stress.label, envelope.stress.values)]
    fields += _answer_fields(envelope.target, found.predicted, found.lower, found.upper, found.level)
    if envelope.angles:
        names = ("Secant friction angle (°)", "Lower angle (°)", "Upper angle (°)")
        fields += map(Field, names, envelope.angles)
    return Sheet("Strength envelope", tuple(fields))


def _answer_fields(
    target: Column, predicted: Vector, lower: Vector, upper: Vector, level: float
) -> list[Field]:
    meaning = f"end of the interval that holds the measured value {level:.0%} of the time."
    return [
        Field(f"Predicted {wording.subject(target.label)}", predicted),
        Field(wording.labelled(f"Lower, {level:.0%}", target.unit), lower, help=f"The low {meaning}"),
        Field(wording.labelled(f"Upper, {level:.0%}", target.unit), upper, help=f"The high {meaning}"),
    ]


def _meanings(batch: Batch) -> list[tuple[str, str]]:
    return [
        ("prediction", wording.subject(batch.result.samples.target.label)),
        ("lower, upper", f"The {batch.estimates.level * 100:g}% prediction interval"),
        ("outside_range", "TRUE where the row is unlike the training samples; the note says how"),
    ]


def _write_book(
    batch: Batch, sheet: Sheet, meanings: list[tuple[str, str]], path: Path, progress: Progress
) -> None:
    result = batch.result
    rows = [
        *meanings,
        ("Model", batch.model.name),
        ("Trained on", f"{wording.count(len(result.samples), 'row')} of {result.source.label or 'a table'}"),
        ("Result", batch.summary),
        *(("Remark", remark) for remark in batch.remarks),
        *(("Reading the file", note.message) for note in batch.table.notes if note.warning),
    ]
    about = Sheet.of_rows("About", ("Item", "Meaning"), rows)
    write_workbook([sheet, about, *filter(None, [score_sheet(batch)])], path, progress)


def column_field(column: Column, name: str = "") -> Field:
    values: Sequence[Any] | np.ndarray = column.values
    if column.has_levels:
        values = np.array([*column.levels, None], object)[column.codes]
    elif column.kind is Kind.DATE:
        values = [None if np.isnan(days) else _moment(days) for days in column.values.tolist()]
        return Field(name or column.label, values)
    return Field(name or column.label, values, wording.measured)


def _moment(days: float) -> object:
    moment = datetime(1970, 1, 1) + timedelta(seconds=round(days * 86400))
    return moment.date() if days.is_integer() else moment
