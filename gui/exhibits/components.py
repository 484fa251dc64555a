"""Principal components: the scree plot, eigenvalues and loadings."""

from functools import partial

import numpy as np

from engine.inside.components import Components, components
from engine.result import Result
from gui import theme
from gui.exhibits.exhibit import Exhibit, Figure
from gui.plots.canvas import Canvas
from gui.plots.legend import Key


def exhibits(result: Result) -> list[Exhibit]:
    """Empty for a study without PCA."""
    found = components(result)
    if found is None:
        return []
    scree = Figure("Scree plot", partial(_draw_scree, found), found.summary, found.eigenvalue_sheet, 0.45)
    return [scree, found.eigenvalue_sheet(), found.loading_sheet()]


def _draw_scree(found: Components, canvas: Canvas) -> None:
    values, colour = found.eigenvalues, theme.series_colour(0)
    numbers = np.arange(1.0, len(values) + 1)

    def describe(index: int) -> str:
        return f"PC{index + 1}\nEigenvalue {values[index]:.3f}, {found.shares[index]:.1f}% of the variance"

    plot = canvas.plot("Component", "Eigenvalue")
    plot.getAxis("bottom").setTickSpacing(levels=[(len(values) // 15 + 1, 0)])
    plot.setYRange(0, values[0])
    canvas.line(plot, numbers, values, colour)
    for shown, hollow in ((numbers <= found.kept, False), (numbers > found.kept, True)):
        canvas.points(plot, numbers, np.where(shown, values, np.nan), colour, describe, size=9, hollow=hollow)
    canvas.legend(Key("Kept", colour, "dot"), Key("Left out", colour, "ring"))
