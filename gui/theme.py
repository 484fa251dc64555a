"""Colours, fonts and the style sheet. Light or dark, as chosen or as the system is."""

from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from resources import ROOT

# Okabe and Ito's and Paul Tol's colour-blind-safe colours, with a lighter blue. Neighbours are far apart.
SERIES = ("#2383c8", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c6bd6", "#999933")
RISING, FALLING = SERIES[0], SERIES[4]  # wherever a colour shows a sign
# For the models past the first eight. All are mid tones, which show on white and on the dark theme alike.
_FURTHER = (
    *("#44aa99", "#a0714f", "#aa4499", "#7fb241", "#cc6677", "#6a76d8", "#d4b23c", "#2f9a4a", "#e8837a"),
    *("#4fb6c4", "#b6407a", "#b58bd8", "#c8502d", "#5f8fa8", "#6f9a2e", "#dd8a3c", "#d85cc0"),
)
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_GREY = "#8a929c"


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str  # cards, tables and plots
    stripe: str
    line: str
    text: str
    muted: str
    accent: str
    tint: str  # the accent as a background
    warning: str
    warning_tint: str
    danger: str
    danger_tint: str
    selection: str  # selected samples in a plot


LIGHT = Theme(
    *("#f3f5f7", "#ffffff", "#f8f9fb", "#d8dde3", "#1b2430", "#5b6673", "#0b66a8", "#e1eefa"),
    *("#8a5300", "#fdf2dc", "#b3261e", "#fce9e7", "#e0218a"),
)
DARK = Theme(
    *("#171b21", "#20262e", "#242b34", "#39424e", "#e6eaef", "#9ba6b3", "#62b0ee", "#223d55"),
    *("#f2c063", "#3a3020", "#f59a93", "#42272a", "#ff5fb4"),
)
PAPER = replace(LIGHT, muted="#444c56")


def current() -> Theme:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def model_colour(key: str) -> str:
    """A model keeps one colour everywhere; anything else, such as the baseline, is grey."""
    colours, place = SERIES + _FURTHER, _model_places().get(key)
    return _GREY if place is None else colours[place % len(colours)]


def series_dashes(index: int) -> Qt.PenStyle:
    """Neighbours differ in this too, for the sake of greyscale and of like colours."""
    return _DASHES[(index + index // len(SERIES)) % len(_DASHES)]


def model_dashes(key: str) -> Qt.PenStyle:
    return series_dashes(_model_places().get(key, 0))


def font(pixels: int = 13, bold: bool = False) -> QFont:
    """Sized in pixels, so that a plot is laid out alike on every screen and on paper."""
    chosen = QFont(_families())
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    # Inter's alternate "=" and "≤" have no Unicode mapping, so they could not be searched for in a PDF.
    chosen.setFeature(QFont.Tag("calt"), 0)
    return chosen


def icon(name: str, colour: str = "") -> QIcon:
    drawing = (ROOT / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    pixmap = QPixmap(128, 128)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    return QIcon(pixmap)


def apply(application: QApplication, theme: Theme | None = None) -> None:
    """Styles the application in `theme`, or as the system is."""
    theme = theme or (DARK if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT)
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    for colour, roles in (
        (theme.surface, (role.Base, role.ToolTipBase)),
        (theme.stripe, (role.AlternateBase,)),
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Accent, role.Link, role.Highlight)),
        (theme.surface, (role.HighlightedText,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(_GREY))
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(palette)
    sheet = (ROOT / "window.qss").read_text(encoding="utf-8").replace("@icons", (ROOT / "icons").as_posix())
    for name, colour in sorted(vars(theme).items(), reverse=True):
        sheet = sheet.replace(f"@{name}", colour)
    application.setStyleSheet(sheet)
    application.setFont(font())  # last: on Windows, styling gives tables and menus the system's font again


@cache
def _model_places() -> dict[str, int]:
    from engine.models.catalog import ENTRIES, SETS

    return {key: place for place, key in enumerate(dict.fromkeys(["auto", *SETS["trees"], *ENTRIES]))}


@cache
def _families() -> list[str]:
    for path in sorted((ROOT / "fonts").glob("*.?tf")):
        QFontDatabase.addApplicationFont(str(path))
    return ["Inter", "Droid Sans Fallback"]
