"""Shows a forecast: its sentence, three dates, and a gallery of its figures and tables."""

from PySide6.QtWidgets import QWidget

from engine import wording
from engine.sheet import Sheet
from engine.tunnel import geology, sheets, statements
from engine.tunnel.calendar import whole_days, written
from engine.tunnel.forecast import Forecast
from gui.exhibits import forecast as exhibits
from gui.session import Session
from gui.widgets.basics import Banner, Choice, card, column, label, row
from gui.widgets.gallery import Gallery, Topic

_CASES = (
    ("P10", "One simulated drive in ten is quicker than this."),
    ("P50", "Half of the simulated drives are quicker than this, and half slower."),
    ("P90", "One simulated drive in ten is slower than this."),
)
_MOST_WARNING_LETTERS = 230


class OutlookView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.headline, self.warnings, self.gallery = label(look="section"), Banner(), Gallery(session)
        self.verdict = Banner("info")
        self.gallery.contents.setFixedWidth(150)
        self._dates = [label(look="heading", tip=tip, wrap=False) for _, tip in _CASES]
        self._details = [label(look="muted", tip=tip) for _, tip in _CASES]
        self._strip = Choice(tip="What the strip under the plot shows.")
        self._strip.setMinimumContentsLength(20)
        self._strip.activated.connect(self.gallery.redraw)
        cards = row(
            *(card(column(*pair, spacing=0)) for pair in zip(self._dates, self._details, strict=True))
        )
        layout = column(self.headline, cards, self.verdict, self.warnings, self.gallery, spacing=6)
        layout.setStretch(4, 1)
        self.setLayout(layout)

    def show_forecast(self, found: Forecast) -> None:
        schedule = found.shown.latest
        self.headline.setText(statements.headline(found))
        hours = found.hours_name.lower() + (" to go" if found.shown.reforecast else "")
        for index, (name, _) in enumerate(_CASES):
            self._dates[index].setText(f"{name}  {written(schedule.dates[index])}")
            # P10 and P90 of the hours are other runs than those of the days.
            boring = f" · {wording.number(schedule.boring_hours[1])} {hours}" if name == "P50" else ""
            self._details[index].setText(f"{whole_days(schedule.days[index]):,} calendar days{boring}")
        self.verdict.say(statements.against_the_log(found))
        self.warnings.say(_shortened(statements.warnings(found)))
        self._strip.offer((column.name, column.name) for column in geology.choices(found))
        strip = (self._strip,)
        topics = [
            Topic("Time–chainage", lambda: exhibits.time_chainage(found, self._strip.value), strip),
            Topic("Rate", lambda: exhibits.rate_along(found, self._strip.value), strip),
            Topic("Chance by date", lambda: exhibits.chances(found)),
            Topic("Hours and dates", lambda: sheets.outcome(found)),
            Topic(
                "Slow stretches", lambda: _or(sheets.slowest(found), "No stretch is slower than the rest.")
            ),
            Topic("Uncertainties", lambda: _or(sheets.uncertainties(found), "Nothing is uncertain.")),
            Topic("Unseen ground", lambda: _or(sheets.unseen(found), statements.outside(found))),
            Topic("Scenarios", lambda: sheets.scenarios(found)),
            Topic("As built", lambda: _or(sheets.as_built(found), "Add the progress so far under As built.")),
            Topic("By stretch", lambda: sheets.by_stretch(found)),
            Topic("Assumptions", lambda: exhibits.assumptions(found)),
        ]
        self.gallery.offer(topics)


def _or(sheet: Sheet, message: str) -> Sheet | str:
    return sheet if len(sheet) else message


def _shortened(warnings: list[str]) -> str:
    """As many as fit two lines, and always the first."""
    shown = warnings[:1]
    for warning in warnings[1:]:
        if len(" ".join([*shown, warning])) <= _MOST_WARNING_LETTERS:
            shown.append(warning)
    more = len(warnings) - len(shown)
    return " ".join(shown) + (f" See Assumptions for {more} more." if more else "")
