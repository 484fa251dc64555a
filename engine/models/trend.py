"""The best trend line in a single input."""

import numpy as np

from engine import wording
from engine.arrays import Matrix, Vector
from engine.data import trends
from engine.data.trends import Form, Trend
from engine.errors import UserError
from engine.models.context import Context
from engine.models.readable import ReadableRegressor, find_input, varying
from engine.predictors.encoding import SMALLEST_RATIO
from engine.predictors.equations import TrendLine

_FOLDS = 5
_SHORTLIST = 8  # inputs that go on to cross-validation, by their best fit
_REACH = 10  # a line is followed for so many times the range of its input, either way


class BestTrend(ReadableRegressor):
    """Of every input and form, the line with the lowest cross-validated error.

    R² alone would always prefer the polynomial to the straight line that it contains.

    Details, one entry per line tried: its `features`, `forms` (place in `Form`), `r2`, `errors`
    (cross-validated RMSE, NaN off the shortlist), `centres` and three `coefficients`.
    """

    def __init__(self, input: str | None = None, form: str = "best") -> None:
        self.input = input
        self.form = form

    def _learn(self, x: Matrix, y: Vector, context: Context) -> TrendLine:
        forms = list(Form) if self.form == "best" else [Form(self.form)]
        features = self._features(x, context)
        lines = [line for j in features for form in forms if (line := _line(form, j, x[:, j], y))]
        if not lines:
            if features and np.ptp(y) and self.form != "best":
                raise UserError(
                    f"No {self.form} trend line fits {wording.listing(context.names[j] for j in features)}: "
                    "a logarithm needs values above zero, and a polynomial three different ones."
                )
            self.remarks_.append("No input varies with the target, so the line is flat at the mean.")
            return TrendLine(0, Trend(Form.LINEAR, 0.0, (float(y.mean()), 0.0), 0.0, len(y)), 0.0, 0.0)
        ranked = dict.fromkeys(line.feature for line in sorted(lines, key=lambda line: -line.trend.r2))
        shortlist, folds = list(ranked)[:_SHORTLIST], context.folds(_FOLDS)
        errors = np.full(len(lines), np.nan)
        for index, line in enumerate(lines):
            if line.feature in shortlist:
                column, predicted = x[:, line.feature], np.empty(len(y))
                for train, scored in folds:
                    trial = _line(line.trend.form, 0, column[train], y[train])
                    predicted[scored] = trial.predict(column[scored, None]) if trial else y[train].mean()
                errors[index] = np.hypot.reduce(predicted - y) / np.sqrt(len(y))
        self.details_ = {
            "features": np.array([line.feature for line in lines], float),
            "forms": np.array([list(Form).index(line.trend.form) for line in lines], float),
            "r2": np.array([line.trend.r2 for line in lines]),
            "errors": errors,
            "centres": np.array([line.trend.centre for line in lines]),
            "coefficients": np.ravel([(*line.trend.coefficients, 0.0)[:3] for line in lines]),
        }
        # Of lines that differ by rounding alone, the first: the straight one.
        return lines[int(np.argmax(errors <= np.nanmin(errors) + 1e-9 * y.std()))]

    def _features(self, x: Matrix, context: Context) -> list[int]:
        if self.input:
            feature = find_input(self.input, context.names)
            if feature is None:
                known = wording.listing(context.names, 20)
                raise UserError(f'The trend line has no input "{self.input}"; the inputs are {known}.')
            return [feature] if feature in varying(x) else []
        features = varying(x).tolist()
        return [j for j in features if not context.nominal[j]] or features


def _line(form: Form, feature: int, column: Vector, y: Vector) -> TrendLine | None:
    trend = trends.fit(form, column, y)
    if trend is None:
        return None
    low, high = float(column.min()), float(column.max())
    reach = _REACH * (high - low)
    limits = SMALLEST_RATIO * low if form.log_x else low - reach, high + reach
    if not np.isfinite(trend.predict(np.array(limits))).all():
        limits = low, high
    return TrendLine(feature, trend, *limits) if np.isfinite(trend.r2) else None
