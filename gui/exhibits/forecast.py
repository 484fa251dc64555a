"""The drive forecast's figures and tables, for the Tunnel screen, the PDF and the workbook."""

from engine.errors import UserError
from engine.project.project import Study
from engine.sheet import Field, Sheet
from engine.tunnel import sheets, statements
from engine.tunnel.alignment import metres
from engine.tunnel.forecast import Forecast, forecast
from engine.tunnel.geology import geology
from gui.exhibits.exhibit import Exhibit, Figure, Passage
from gui.plots import drive as plots


def exhibits(study: Study) -> list[Exhibit]:
    """Empty without a drive. Runs the Monte Carlo again, but refits nothing."""
    if study.drive is None:
        return []
    try:
        found = forecast(study.result, study.drive)
    except UserError as error:
        return [Passage("The drive has not been forecast", (str(error),))]
    several = len(found.outlooks) > 1
    made: list[Exhibit] = [
        Passage("Forecast", (statements.headline(found), *statements.warnings(found))),
        sheets.outcome(found),
        time_chainage(found),
        sheets.as_built(found),
        rate_along(found),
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
        chainage = Field("Chainage (m)", found.profile.along.chainage(schedule.distances), metres)
        return Sheet("Time–chainage", (chainage, *days))

    caption = f"When the face reaches each chainage. The strip shows {ground.column.name}."
    return Figure(
        "Time–chainage diagram",
        lambda canvas: plots.time_chainage(canvas, found, ground),
        f"{caption} {statements.progress_so_far(found) or statements.against_the_log(found)}".strip(),
        data,
        aspect=0.62,
    )


def rate_along(found: Forecast, strip: str = "") -> Figure:
    ground = geology(found, strip)
    caption = f"{statements.outside(found)} {statements.against_the_log(found)}".strip()
    return Figure(
        "Rate along the drive",
        lambda canvas: plots.rate_along(canvas, found, ground),
        caption,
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
