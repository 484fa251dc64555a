"""A batch of predictions and a strength envelope, for the Predict screen and the report."""

from dataclasses import replace

import numpy as np

from engine import wording
from engine.data.table import Kind, Role
from engine.errors import UserError
from engine.prediction import sheets
from engine.prediction.batch import Batch, predict_table
from engine.prediction.case import Cases
from engine.prediction.envelope import Envelope, envelope, normal_stress
from engine.project.project import Study
from engine.sheet import Sheet
from gui import theme
from gui.exhibits.exhibit import Exhibit, Figure, Passage
from gui.plots.intervals import Curves, draw_rows, draw_sweep
from gui.plots.printing import PAGE_WIDTH

_MOST_NAMES = 40  # more rows than this are drawn by their numbers


def exhibits(study: Study) -> list[Exhibit]:
    """By the recommended model. It predicts the whole batch, so call it off the window's thread."""
    result, found = study.result, list[Exhibit]()
    if result.recommended is None:
        return found
    if study.batch is not None:
        try:
            found += batch_exhibits(predict_table(result, study.batch), inputs=False)
        except UserError as error:
            found.append(Passage("Predictions", (f"The rows could not be predicted. {error}",)))
    if normal_stress(result.samples) is not None:
        cases = Cases(result.samples)
        row = cases.typical()
        if typical := envelope(cases, result.recommended, row):
            sample = result.samples.describe(int(cases.novelty.similar(row, 1)[0]))
            title = f"Strength envelope of a typical material ({sample})"
            figure = envelope_figure(typical, result.recommended.key, title)
            found.append(replace(figure, caption=f"{figure.caption} {typical.warning}".strip()))
    return found


def batch_exhibits(batch: Batch, inputs: bool = True) -> list[Exhibit]:
    table, scores = sheets.batch_sheet(batch, inputs), sheets.score_sheet(batch)
    return [table, batch_figure(batch, table), *([] if scores is None else [scores])]


def batch_figure(batch: Batch, data: Sheet) -> Figure:
    found, target, table = batch.estimates, batch.result.samples.target, batch.table
    along = next((c for c in table.with_role(Role.CHAINAGE) if c.kind is Kind.NUMBER and not c.missing), None)
    x, label = (along.values, along.label) if along else (table.rows.astype(float), "Row")

    def name(row: int) -> str:
        return batch.names.text(batch.names.values[row]) if batch.names else f"Row {table.rows[row]}"

    named = along is None and batch.names is not None and len(table) <= _MOST_NAMES
    height = 17 * len(table) + 80 if named else 0

    def describe(row: int) -> str:
        lines = [name(row), f"Predicted {found.told(row, target.unit)}"]
        if not np.isnan(batch.measured[row]):
            lines.append(f"Measured {wording.quantity(batch.measured[row], target.unit)}")
        return "\n".join([*lines, found.notes[row]]).strip()

    return Figure(
        f"{wording.subject(target.name)} row by row",
        lambda canvas: draw_rows(
            canvas,
            found,
            batch.measured,
            [name(row) for row in range(len(table))] if named else x,
            (label, wording.subject(target.label)),
            theme.model_colour(batch.model.key),
            describe,
        ),
        batch.summary,
        lambda: data,
        aspect=max(0.45, height / PAGE_WIDTH),
        least_height=height,
    )


def envelope_figure(found: Envelope, key: str, title: str = "Strength envelope") -> Figure:
    strength, stress, angles = found.strength, found.stress, found.angles
    panels: dict[str, Curves] = {found.target.label: (strength.predicted, strength.lower, strength.upper)}
    if angles:
        panels["Secant friction angle (°)"] = angles

    def describe(point: int) -> str:
        words = (
            f"At a normal stress of {wording.quantity(stress.values[point], stress.unit)} the strength is "
            f"{strength.told(point, found.target.unit)}"
        )
        if angles and np.isfinite(angles[0][point]):
            middle, lower, upper = (f"{angle[point]:.1f}°" for angle in angles)
            words += f", and the secant friction angle {middle} ({lower} to {upper})"
        return f"{words}."

    sentences = [] if found.typed is None else [describe(found.typed)]
    if not angles:
        sentences.append("For a friction angle, give both stresses their units on the Data screen.")
    elif not stress.unit:
        sentences.append("The angle assumes that both stresses are in the same unit.")
    return Figure(
        title,
        lambda canvas: draw_sweep(
            canvas,
            panels,
            stress.values,
            stress.label,
            found.typed,
            found.unreal,
            theme.model_colour(key),
            strength.level,
            describe,
        ),
        " ".join(sentences),
        lambda: sheets.envelope_sheet(found),
        aspect=0.42,
    )
