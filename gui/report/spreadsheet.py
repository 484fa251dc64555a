"""The report's tables and lists as the tabs of a workbook."""

from dataclasses import replace

from engine import wording
from engine.export.workbook import tab_names
from engine.prediction.sheets import column_field
from engine.project.project import Project
from engine.project.report_settings import Section
from engine.result import Part, Result
from engine.sheet import Field, Sheet
from gui.exhibits import explanations
from gui.exhibits.exhibit import Passage
from gui.report import front
from gui.report.blocks import Block, Bullets, Facts, Heading, Lead, Paragraph


def sheets(project: Project, opening: list[Block], body: list[Block]) -> list[Sheet]:
    settings, result = project.report, project.study_named().result
    about = [("Title", settings.title or front.default_title(result))]
    about += [(name, value) for name, value, _ in front.title_fields(settings) if value]
    for block in opening:
        if isinstance(block, Lead | Paragraph):
            about.append(("Finding" if isinstance(block, Lead) else "Basis", block.text))
        elif isinstance(block, Facts):
            about += block.pairs
        elif isinstance(block, Bullets):
            about += [("Warning", item) for item in block.items]
    about += [("Engineer's notes", settings.notes)] * bool(settings.notes)
    found = [
        ("Summary", Sheet.of_rows("Summary", ("Item", "Value"), about)),
        ("Summary", front.valid_ranges(result)),
    ]
    if not settings.summary_only and {Section.DATA, Section.RESULTS} & set(settings.sections):
        found.append(("Data", _samples(result)))
    heading = ""
    for block in body:
        if isinstance(block, Heading):
            heading = block.text
        elif isinstance(block, Sheet) and block.title != found[1][1].title:
            found.append((heading, block))
        elif isinstance(block, Facts):
            found.append((heading, Sheet.of_rows(block.title, ("Item", "Value"), block.pairs)))
        elif isinstance(block, Bullets):
            found.append((heading, Sheet.of_rows(heading, (heading,), [[item] for item in block.items])))
        elif isinstance(block, Passage):
            lines = [[line] for line in block.lines]
            found.append((heading, Sheet.of_rows(block.title, (block.title,), lines, block.caption)))
    if result.model().importance is not None:
        found.append(("Which inputs matter", explanations.importance_sheet(result)))
    tabs = tab_names(["Contents", *(sheet.title for _, sheet in found)])[1:]
    rows = [(tab, heading, sheet.title) for tab, (heading, sheet) in zip(tabs, found, strict=True)]
    book = [sheet for _, sheet in found]
    book.insert(1, Sheet.of_rows("Contents", ("Tab", "Part of the report", "Table"), rows))
    mark = "SIMULATED DATA: not for design. " * result.source.simulated
    return [replace(sheet, caption=(mark + sheet.caption).strip()) for sheet in book]


def _samples(result: Result) -> Sheet:
    samples, best = result.samples, result.model()
    places = [c for c in (samples.group, samples.chainage) if c and c.name not in result.recipe.inputs]
    subject = wording.subject(samples.target.label)
    return Sheet(
        "Samples and predictions",
        (
            Field("Sheet row", samples.rows),
            *map(column_field, (*places, *samples.inputs)),
            Field(f"Measured {subject}", samples.y, wording.measured),
            Field(f"Predicted {subject}", best.predictions[Part.CV]),
            Field("Fold", result.fold_of + 1),
        ),
        f"The rows that the models learnt from. Each is predicted by {best.name}, trained without its fold.",
    )
