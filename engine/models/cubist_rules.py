"""Cubist: Quinlan's own program builds the rules, which are then read back into the user's units."""

import re
from dataclasses import replace
from functools import lru_cache

import cubist
import numpy as np

from engine.arrays import Matrix, Vector, spread_rows
from engine.models.context import Context
from engine.models.readable import ReadableRegressor, limits, varying
from engine.predictors.rules import CorrectedRules, Rules

_NEIGHBOURS = np.array([0, 1, 3, 5, 7, 9])
_FOLDS = 3
# Enough to choose the number of neighbours, which then costs little beside the final fit.
_TRIAL_COMMITTEES = 10
_TRIAL_ROWS = 1500


class Cubist(ReadableRegressor):
    """Committees of rules with a linear equation each, corrected by the nearest training rows.

    `neighbours=None` chooses among 0, 1, 3, 5, 7 and 9 by cross-validation.

    Details: `cover` and `mean`, the rows of each rule and their mean target; after a choice, `neighbours`
    and the `neighbour_errors` (RMSE) of each.
    """

    def __init__(
        self,
        committees: int = 10,
        neighbours: int | None = None,
        most_rules: int = 100,
        extrapolation: float = 0.05,
    ) -> None:
        self.committees = committees
        self.neighbours = neighbours
        self.most_rules = most_rules
        self.extrapolation = extrapolation

    def _learn(self, x: Matrix, y: Vector, context: Context) -> Rules | CorrectedRules:
        count = self._best_count(x, y, context) if self.neighbours is None else self.neighbours
        rules, details = self._rules(x, y, self.committees)
        self.details_ |= details
        return replace(self._corrected(rules, x, y), count=count) if count else rules

    def _best_count(self, x: Matrix, y: Vector, context: Context) -> int:
        squares = []
        for train, scored in context.folds(_FOLDS):
            scored = scored[spread_rows(len(scored), _TRIAL_ROWS)]
            some = train[spread_rows(len(train), _TRIAL_ROWS)]
            rules, _ = self._rules(x[some], y[some], min(self.committees, _TRIAL_COMMITTEES))
            predicted = self._corrected(rules, x[train], y[train]).predict_each(x[scored], _NEIGHBOURS)
            squares.append((predicted - y[scored]) ** 2)
        errors = np.sqrt(np.hstack(squares).mean(axis=1))
        self.details_ = {"neighbours": _NEIGHBOURS.astype(float), "neighbour_errors": errors}
        # Rules alone can be read and copied into a spreadsheet, so neighbours must earn their place.
        return int(_NEIGHBOURS[errors.argmin()]) if errors.min() < 0.99 * errors[0] else 0

    def _rules(self, x: Matrix, y: Vector, committees: int) -> tuple[Rules, dict[str, Vector]]:
        frame = Standardised(x, y)
        if not len(frame.columns) or not len(varying(y[:, None])):
            mean = frame.y.mean()
            text = f'rules="1"\nconds="0" cover="{len(y)}" mean="{mean}" loval="{mean}" hival="{mean}"\n'
            return frame.read(text + f'coeff="{mean}"', self.extrapolation)
        text = _model_text(
            frame.x.tobytes(), frame.y.tobytes(), self.most_rules, committees, self.extrapolation
        )
        return frame.read(text, self.extrapolation)

    def _corrected(self, rules: Rules, x: Matrix, y: Vector) -> CorrectedRules:
        columns, weights = varying(x), np.zeros(x.shape[1])
        weights[columns] = 1 / (5 * x[:, columns].std(axis=0, ddof=min(1, len(x) - 1)))
        # Cubist's reach is the mean distance between two rows, which it keeps to one decimal.
        generator = np.random.default_rng(0)
        first = generator.integers(len(x), size=2000)
        second = (first + generator.integers(1, max(len(x), 2), size=2000)) % len(x)
        reach = np.minimum(np.abs(x[first] - x[second]) * weights, 1).sum(axis=1).mean()
        bounds = limits(y.min(), y.max(), self.extrapolation)
        return CorrectedRules(
            rules, x.copy(), y - rules.predict(x), weights, 1, round(float(reach), 1), *bounds
        )


@lru_cache(maxsize=8)
def _model_text(x: bytes, y: bytes, most_rules: int, committees: int, extrapolation: float) -> str:
    """Remembered, because tuning tries each number of neighbours on the same rules."""
    target = np.frombuffer(y)
    library = cubist.Cubist(most_rules, n_committees=committees, extrapolation=extrapolation, random_state=0)
    return library.fit(np.frombuffer(x).reshape(len(target), -1), target).model_


class Standardised:
    """The data as Cubist needs it: it works in single precision, with tolerances for numbers near 1."""

    def __init__(self, x: Matrix, y: Vector) -> None:
        self.raw, self.columns = x, varying(x)
        self.centre, self.scale = x[:, self.columns].mean(axis=0), x[:, self.columns].std(axis=0)
        self.mean, self.unit = float(y.mean()), float(y.std()) or 1.0
        # Zero stays zero where it is near, since Cubist never extrapolates a positive target below it.
        self.origin = self.mean - float(np.clip(self.mean, -10 * self.unit, 10 * self.unit))
        # Rounded, so that a change of unit gives Cubist the very same digits.
        self.x = np.round((x[:, self.columns] - self.centre) / self.scale, 5)
        self.y = np.round((y - self.origin) / self.unit, 5)

    def read(self, model: str, extrapolation: float) -> tuple[Rules, dict[str, Vector]]:
        """The rules in the text of a Cubist model file, and the rows and mean target of each."""
        member, heads, equations, conditions = -1, [], [], []
        for line in model[model.index('rules="') :].splitlines():
            pairs = re.findall(r'(\w+)="(?:var)?([^"]*)"', line)
            fields = dict(pairs)
            if "rules" in fields:
                member += 1
            elif "conds" in fields:
                bounds = limits(float(fields["loval"]), float(fields["hival"]), extrapolation)
                heads.append((member, float(fields["cover"]), float(fields["mean"]), *bounds))
            elif "cut" in fields:
                conditions.append((len(heads) - 1, fields["att"], fields["cut"], fields["result"] == ">"))
            elif "coeff" in fields:
                numbers, equation = [float(value) for _, value in pairs], np.zeros(len(self.columns) + 1)
                equation[[-1, *map(int, numbers[1::2])]] = numbers[::2]
                equations.append(equation)
        head, scaled = np.array(heads).T, np.array(equations) * self.unit
        mean, lowest, highest = head[2:] * self.unit + self.origin
        coefficients = np.zeros((len(heads), self.raw.shape[1]))
        coefficients[:, self.columns] = scaled[:, :-1] / self.scale
        tested = np.array([int(condition[1]) for condition in conditions], np.int64)
        rules = Rules(
            member=head[0].astype(np.int64),
            intercept=self.origin + scaled[:, -1] - coefficients[:, self.columns] @ self.centre,
            coefficients=coefficients,
            lowest=lowest,
            highest=highest,
            rule=np.array([condition[0] for condition in conditions], np.int64),
            feature=self.columns[tested],
            cut=self._cuts(tested, np.array([float(condition[2]) for condition in conditions])),
            above=np.array([condition[3] for condition in conditions], bool),
            default=self.mean,
        )
        return rules, {"cover": head[1], "mean": mean}

    def _cuts(self, tested: np.ndarray, cuts: Vector) -> Vector:
        """Cubist cuts at a training value. Scaling it back would miss that value by a rounding error."""
        found = np.empty(len(cuts))
        for j in np.unique(tested):
            place = np.searchsorted(np.sort(self.x[:, j]), cuts[tested == j] + 5e-6) - 1
            found[tested == j] = np.sort(self.raw[:, self.columns[j]])[np.maximum(place, 0)]
        return found
