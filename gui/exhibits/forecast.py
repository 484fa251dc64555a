"""The drive forecast's figures and tables, for the Tunnel screen, the PDF and the workbook."""

from engine.errors import UserError
from engine.project.project import Study
from engine.sheet import Field, Sheet
from engine.tunnel import sheets, statements
from engine.tunnel.alignment import metres
from engine.tunnel.drive import Rate
from engine.tunnel.forecast import Forecast, forecast
from engine.tunnel.geology import geology
from gui.exhibits.exhibit import Exhibit, Figure, Passage
from gui.plots import drive as plots


def attempt(study: Study) -> Forecast | str:
    """The study's forecast, or why its drive gives none; empty without a drive. It refits nothing."""
    try:
        return forecast(study.result, study.drive) if study.drive else ""
    except UserError as error:
        return str(error)


def exhibits(found: Forecast | str) -> list[Exhibit]:
    if isinstance(found, str):
        return [Passage("The drive has not been forecast", (found,))] if found else []
    answer = (statements.headline(found), statements.against_the_log(found), *statements.warnings(found))
    several = len(found.outlooks) > 1
    made: list[Exhibit] = [
        Passage("Forecast", tuple(filter(None, answer))),
        sheets.outcome(found),
        time_chainage(found),
        sheets.as_built(found),
        rate_along(found),
        sheets.unseen(found),
        sheets.slowest(found),
        sheets.uncertainties(found),
        chances(found),
        *([sheets.scenarios(found), sheets.scenario_settings(found)] if several else []),
        sheets.assumed(found),
        sheets.by_stretch(found),
    ]
    return [exhibit for exhibit in made if not isinstance(exhibit, Sheet) or len(exhibit)]


def time_chainage(found: Forecast, strip: str = "") -> Figure:
    ground, schedule = geology(found, strip), found.shown.latest

    def data() -> Sheet:
        days = (
            Field(f"Days, {name}", curve) for name, curve in zip(sheets.NAMES, schedule.curves, strict=True)
        )
        fields = [Field("Chainage (m)", found.profile.along.chainage(schedule.distances), metres), *days]
        if (measured := found.shown.measured) and not found.shown.reforecast:
            fields.append(Field("Days, at the measured rates", measured.curves[1]))
        return Sheet("Time–chainage", tuple(fields))

    caption = f"When the face reaches each chainage. The strip shows {ground.column.name}."
    if found.shown.measured and found.rate is Rate.PENETRATION:
        caption += " The measured rates are dated with the assumed utilisation."
    return Figure(
        "Time–chainage diagram",
        lambda canvas: plots.time_chainage(canvas, found, ground),
        f"{caption} {statements.progress_so_far(found)}".strip(),
        data,
        aspect=0.62,
    )


def rate_along(found: Forecast, strip: str = "") -> Figure:
    ground = geology(found, strip)
    return Figure(
        "Rate along the drive",
        lambda canvas: plots.rate_along(canvas, found, ground),
        statements.outside(found),
        lambda: sheets.by_stretch(found),
    )


def chances(found: Forecast) -> Figure:
    return Figure(
        "Chance of breakthrough",
        lambda canvas: plots.scenarios(canvas, found),
        "The share of the simulated drives that have broken through by each date.",
        lambda: sheets.scenarios(found),
        aspect=0.42,
    )


def assumptions(found: Forecast) -> Passage:
    """For the screen, where a table's long cells would not wrap."""
    pairs = [*(("Take care", words) for words in statements.warnings(found)), *statements.assumptions(found)]
    return Passage("What the forecast assumes", tuple(f"{topic}: {words}\n" for topic, words in pairs))
