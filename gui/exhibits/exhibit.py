"""The three things that a screen or a report can show."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.sheet import Sheet
from gui.plots.canvas import Canvas


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    draw: Callable[[Canvas], object]  # called each time it is shown or printed; it computes nothing slow
    caption: str = ""  # one plain sentence, drawn from its numbers
    data: Callable[[], Sheet] | None = None  # what "Copy data" gives
    aspect: float = 0.55  # height over width, on paper
    least_height: int = 0  # pixels that it needs on screen, where it then scrolls


@dataclass(frozen=True)
class Passage:
    """Equations or rules: plain lines that wrap."""

    title: str
    lines: tuple[str, ...]
    caption: str = ""


Exhibit = Figure | Sheet | Passage
