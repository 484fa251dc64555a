import numpy as np
import pytest
from PySide6.QtCore import QPointF

from gui.plots.canvas import Canvas


@pytest.mark.parametrize("seed", range(3))
def test_a_crowd_is_painted_where_its_points_are_and_follows_the_view(qtbot, seed):
    random = np.random.default_rng(seed)
    x, y = np.column_stack([random.uniform(1, 3, (2, 50_000)), [[8.3], [7.7]]])
    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(500, 400)
    plot = canvas.plot()
    canvas.points(plot, x, y, "red")
    canvas.show()

    def inked(across, up):
        image = canvas.grab().toImage()
        at = canvas.mapFromScene(plot.vb.mapViewToScene(QPointF(across, up)))
        near = [image.pixelColor(at.x() + i, at.y() + j) for i in range(-2, 3) for j in range(-2, 3)]
        return any(colour.red() > colour.blue() + 60 for colour in near)

    for span in ((0, 10), (-5, 9)):
        plot.setRange(xRange=span, yRange=span, padding=0)
        qtbot.wait(10)
        assert inked(2, 2) and inked(1.05, 2.95) and inked(8.3, 7.7)
        assert not inked(3.5, 2) and not inked(2, 0.5) and not inked(7.7, 8.3)


@pytest.mark.parametrize("span", [(115, 203), (0.98, 2.02), (-3, 101), (0.001, 0.0021)])
def test_a_short_axis_has_two_ticks_clear_of_its_ends(qtbot, span):
    canvas = Canvas()
    qtbot.addWidget(canvas)
    ((_, ticks),) = canvas.plot().getAxis("bottom").tickValues(*span, 200)
    assert sum(0.05 < (tick - span[0]) / np.ptp(span) < 0.95 for tick in ticks) >= 2
