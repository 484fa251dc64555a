"""The user's own equation, with its constants fixed or fitted by least squares."""

import math
import re
from dataclasses import replace

import numpy as np
from scipy import optimize

from engine import wording
from engine.arrays import Matrix, Vector, spread_rows
from engine.data import expression
from engine.data.expression import Expression
from engine.errors import UserError
from engine.models.context import Context
from engine.models.readable import ReadableRegressor, find_input
from engine.predictors.equations import Formula

# Only these are fitted unasked, so that a misspelt input is refused and not quietly made a constant.
_CONSTANT = re.compile(r"[a-zα-ω]_?[0-9]*")
MOST_CONSTANTS = 20
_STARTS, _REFINED, _SEARCH_ROWS = 120, 3, 400
_UNDEFINED = 10.0  # a row where the formula has no value counts as missed by so many standard deviations


class UserFormula(ReadableRegressor):
    """Numbers in `formula` are fixed. A small letter that is no input (a, b, k1) is a constant to fit, as is
    any name in `starts`, which reads "a = 2, slope = 0.5".

    Constants that enter linearly are solved exactly for any value of the rest (variable projection). The
    rest are searched from many starts, so that a formula works in any unit without the user's guesses.

    Details: the `standard_errors` of the fitted constants, in the order of the predictor's `constants`.
    """

    def __init__(self, formula: str = "", starts: str = "") -> None:
        self.formula = formula
        self.starts = starts

    def _learn(self, x: Matrix, y: Vector, context: Context) -> Formula:
        formula, free = self._read(context, float(y.mean()))
        if free:
            problem = _Problem(formula, free, x, y)
            formula = problem.solved()
            self.details_ = {"standard_errors": problem.standard_errors(formula)}
        undefined = int(np.isnan(formula.values(x)).sum())
        if undefined == len(y):
            raise UserError(
                "The formula has no value for any row; look for a division by zero, "
                "or a root or logarithm of a negative number."
            )
        if undefined:
            self.remarks_.append(
                f"The formula has no value for {undefined:,} of {wording.count(len(y), 'row')}; "
                "wherever it has none, the mean of the target is predicted."
            )
        return formula

    def _read(self, context: Context, fallback: float) -> tuple[Formula, list[str]]:
        if not self.formula.strip():
            example = f"a * {expression.reference(context.names[0])}^b"
            raise UserError(f"The formula is empty; type one in the model's settings, such as {example}.")
        parsed, starts = expression.parse(self.formula), _starts(self.starts)
        if parsed.operation == "=" and parsed.arguments[0].name not in ("", *context.names):
            parsed = parsed.arguments[1]  # written with the target's name in front
        features, constants, free = {}, {}, []
        for name in parsed.names:
            if name not in context.names and (name in starts or _CONSTANT.fullmatch(name)):
                constants[name] = starts.get(name, 1.0)
                free.append(name)
            elif (feature := find_input(name, context.names)) is not None:
                features[name] = feature
            elif " = " in name and any(n.startswith(name.split(" = ")[0] + " = ") for n in context.names):
                constants[name] = 0.0
                self.remarks_.append(f'No training row has "{name}", so the formula counts it as 0.')
            else:
                known = wording.listing(map(expression.reference, context.names), 20)
                raise UserError(
                    f'The formula uses "{name}", which is neither an input ({known}) '
                    "nor a constant to fit (a small letter, such as a, b or k1)."
                )
        if stray := [name for name in starts if name not in free]:
            raise UserError(f'"{stray[0]}" has a starting value, but is not a constant of the formula.')
        if len(free) > MOST_CONSTANTS:
            raise UserError(f"A formula may have {MOST_CONSTANTS} constants to fit, not {len(free)}.")
        return Formula(parsed.text(), features, constants, fallback), free


def _starts(text: str) -> dict[str, float]:
    starts = {}
    for part in filter(str.strip, re.split("[,;]", text)):
        name, _, value = part.partition("=")
        try:
            number = float(value.replace("−", "-"))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise UserError(f'Starting values are written like "a = 2, b = 0.5", not "{part.strip()}".')
        starts[name.strip()] = number
    return starts


def _degree(part: Expression, names: set[str]) -> float:
    """0 where `part` holds none of the names, 1 where it is linear in them, and more otherwise."""
    if not part.operation:
        return part.name in names
    degrees = [_degree(argument, names) for argument in part.arguments]
    if part.operation in ("+", "-", "negative") or (part.operation == "if" and not degrees[0]):
        return max(degrees)
    if part.operation == "*" or (part.operation == "/" and not degrees[1]):
        return sum(degrees)
    return math.inf if any(degrees) else 0


class _Problem:
    def __init__(self, formula: Formula, free: list[str], x: Matrix, y: Vector) -> None:
        self.formula, self.free, self.x, self.y = formula, free, x, y
        self.unit = float(y.std()) or 1.0
        self.linear: list[str] = []
        for name in free:
            if _degree(formula.expression, {*self.linear, name}) <= 1:
                self.linear.append(name)
        self.curved = [name for name in free if name not in self.linear]

    def solved(self) -> Formula:
        curved = np.array([self.formula.constants[name] for name in self.curved])
        if self.curved:
            rows = spread_rows(len(self.y), _SEARCH_ROWS)
            sample = _Problem(self.formula, self.free, self.x[rows], self.y[rows])
            starts = sorted(self._starts(curved), key=sample._squares)[:_REFINED]
            curved = min(map(sample._refined, [curved, *starts]), key=sample._squares)
            curved = self._refined(curved) if len(rows) < len(self.y) else curved
        return replace(self.formula, constants=self._projected(curved)[0])

    def standard_errors(self, fitted: Formula) -> Vector:
        """From the Jacobian at the fit; NaN for a constant that the rows do not settle."""
        values, slopes = self._values(fitted.constants), []
        for name in self.free:
            step = 1e-6 * (abs(fitted.constants[name]) or 1.0)
            slopes.append(
                (self._values(fitted.constants | {name: fitted.constants[name] + step}) - values) / step
            )
        known = np.isfinite(values + np.sum(slopes, axis=0))
        errors, freedom = dict.fromkeys(fitted.constants, math.nan), known.sum() - len(self.free)
        if freedom > 0:
            jacobian = np.transpose(slopes)[known]
            size = np.maximum(np.hypot.reduce(jacobian, axis=0), 1e-300)
            _, singular, directions = np.linalg.svd(jacobian / size, full_matrices=False)
            spread = np.linalg.norm(directions / np.maximum(singular, 1e-12)[:, None], axis=0)
            noise = np.hypot.reduce((values - self.y)[known]) / math.sqrt(freedom)
            errors |= zip(self.free, np.where(spread < 1e5, spread, np.nan) * noise / size, strict=True)
        return np.array(list(errors.values()))

    def _starts(self, given: Vector) -> Matrix:
        """A constant is usually near 1 (an exponent), the size of a column, or the reciprocal of that."""
        used = np.column_stack([self.x[:, list(self.formula.features.values())], self.y])
        sizes = np.r_[np.abs(used).mean(axis=0), np.ptp(used, axis=0)]
        sizes = sizes[sizes > 0]
        sizes = np.r_[np.ones(len(sizes) + 1), sizes, 1 / sizes]
        generator, shape = np.random.default_rng(0), (_STARTS, len(given))
        signs = generator.choice([-1, 1], shape)
        return signs * generator.choice(sizes, shape) * 10 ** generator.uniform(-1, 0.5, shape)

    def _refined(self, start: Vector) -> Vector:
        size = np.where(start == 0, 1, np.abs(start))
        found = optimize.least_squares(lambda u: self._projected(u * size)[1], start / size, max_nfev=60)
        return found.x * size

    def _squares(self, curved: Vector) -> float:
        return float(np.sum(self._projected(curved)[1] ** 2))

    def _projected(self, curved: Vector) -> tuple[dict[str, float], Vector]:
        """All constants, with the linear ones at their best, and the standardised residuals."""
        constants = self.formula.constants | dict(zip(self.curved, curved.tolist(), strict=True))
        constants |= dict.fromkeys(self.linear, 0.0)
        values = self._values(constants)
        with np.errstate(all="ignore"):
            if self.linear:
                terms = np.transpose([self._values(constants | {name: 1.0}) - values for name in self.linear])
                known = np.isfinite(terms).all(axis=1)
                size = np.maximum(np.abs(terms[known]).max(axis=0, initial=0), 1e-150)
                best = np.linalg.lstsq(terms[known] / size, (self.y - values)[known])[0] / size
                best = np.where(np.isfinite(best), best, 0)
                constants |= zip(self.linear, best.tolist(), strict=True)
                values = values + terms @ best
            residuals = np.clip((values - self.y) / self.unit, -1e30, 1e30)
        return constants, np.nan_to_num(residuals, nan=_UNDEFINED)

    def _values(self, constants: dict[str, float]) -> Vector:
        columns = {name: self.x[:, feature] for name, feature in self.formula.features.items()}
        return self.formula.expression.evaluate({**columns, **constants}) + np.zeros(len(self.y))
