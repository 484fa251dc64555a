"""What the Results screen's gallery offers, and the options of each topic."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu, QPushButton, QSpinBox

from engine import summary
from engine.result import Part, Result
from engine.samples import Samples
from engine.validation.metrics import METRICS
from gui.exhibits import compared, components, fitting, results
from gui.exhibits.exhibit import Exhibit
from gui.exhibits.predicted import Predicted
from gui.widgets.basics import Choice, having, tooltip
from gui.widgets.gallery import Gallery, Topic

_RANKED_ON = {
    Part.TEST: "Training and test",
    Part.RANDOM_TEST: "Random split",
    Part.VALIDATION: "Validation set",
}


class Topics:
    def __init__(self, gallery: Gallery) -> None:
        self._samples: Samples | None = None
        self.model = Choice(tip="The model to show.")
        self.part = Choice(tip="The rows that are scored, and by which fit.")
        self.ranked_on = Choice(tip="The parts of the data that earn points.")
        self.metric = Choice(((m.name, key) for key, m in METRICS.items()), "The measure to show.")
        self.metric.pick("rmse")
        self.band = QSpinBox(prefix="Band ±", suffix="%", minimum=1, maximum=75, value=20, singleStep=5)
        self.band.setToolTip(tooltip("At 20%, the samples inside the band are those that a20 counts."))
        self.metrics = having(QPushButton("Metrics "), toolTip="Choose this table's columns.")
        self._menu = QMenu(self.metrics, toolTipsVisible=True)
        self.metrics.setMenu(self._menu)
        self._actions = {key: self._menu.addAction(metric.name) for key, metric in METRICS.items()}
        for key, action in self._actions.items():
            action.setCheckable(True)
            action.setToolTip(tooltip(METRICS[key].definition))
        self._menu.triggered.connect(gallery.redraw)
        self.band.valueChanged.connect(gallery.redraw)
        for choice in (self.part, self.ranked_on, self.metric):
            choice.currentIndexChanged.connect(gallery.redraw)
        for choice in (self.model, self.part):
            choice.setMinimumContentsLength(16)

    def adopt(self, result: Result) -> None:
        """Fits the options to a result that was not on show before."""
        self.model.offer(())
        self.model.offer((model.name, model.key) for model in result.fitted)
        if result.fitted:
            self.model.pick(result.model().key)
        self.part.offer((summary.PART_NAMES[part], part) for part in summary.parts(result))
        if result.samples is not self._samples:  # another study must never open on its training scores
            self._samples = result.samples
            with QSignalBlocker(self.part):
                self.part.pick(Part.CV)
        self.ranked_on.offer((_RANKED_ON[on[-1]], on) for on in results.rankings(result))
        for key, action in self._actions.items():
            action.setChecked(key in result.recipe.metrics)

    def scores(self, result: Result) -> Topic:
        def make() -> Exhibit:
            chosen = tuple(key for key, action in self._actions.items() if action.isChecked())
            return summary.score_sheet(result, self.part.value, chosen)

        return Topic("Scores", make, (self.part, self.metrics))

    def all(self, result: Result, learning: Callable[[], Exhibit | str]) -> list[Topic | str]:
        def one() -> Predicted:
            return Predicted(result, result.model(self.model.value), self.part.value)

        part, both = (self.part,), (self.model, self.part)
        on = (self.ranked_on,) if self.ranked_on.count() > 1 else ()
        ranked = [
            Topic("Errors", partial(compared.errors, result)),
            Topic("Ranking table", lambda: summary.ranking_sheet(result, self.ranked_on.value), on),
            Topic("Ranking chart", lambda: compared.ranking(result, self.ranked_on.value), on),
        ]
        return [
            self.scores(result),
            *(ranked if len(result.fitted) > 1 else ()),
            "One model",
            Topic("Parity", lambda: one().parity(self.band.value() / 100), (*both, self.band)),
            Topic("Along the data", lambda: one().series(), both),
            Topic("Residuals", lambda: one().residuals(), both),
            Topic("Relative deviation", lambda: one().relative_deviation(), both),
            Topic("Would more tests help?", learning, (self.model,), "The learning curve."),
            "Inside the model",
            *self._inside(result),
            "All models",
            Topic("Scores by fold", lambda: compared.by_fold(result, self.metric.value), (self.metric,)),
            Topic("Taylor diagram", lambda: compared.taylor(result, self.part.value), part),
            Topic("Cumulative error", lambda: compared.cumulative_error(result, self.part.value), part),
            Topic("Violins", lambda: compared.violins(result, self.part.value), part),
            *(Topic.of(_short(e), e) for e in components.exhibits(result)),
        ]

    def _inside(self, result: Result) -> list[Topic]:
        model = result.model(self.model.value)
        found = results.inside(result, model)
        found += [fitting.settings_sheet(model)] if model.settings else []
        return [Topic.of(_short(e), e, (self.model,), e.title) for e in found]


def _short(exhibit: Exhibit) -> str:
    return exhibit.title.partition(":")[0]
