"""Box–Cox powers of the inputs, left open so that a model can learn them."""

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.encoding import VALUE, Encoding

_FAR_FROM_ZERO = 10  # ranges
_MARGIN = 0.15  # ranges below the smallest value


class Warping:
    """An input is measured from zero if it is positive and near zero, else from just below its least value."""

    def __init__(self, x: Matrix) -> None:
        low, high, self.width = x.min(axis=0), x.max(axis=0), x.shape[1]
        self._range = np.where(high > low, high - low, 1.0)
        self._origin = np.where(
            (low > 0) & (low < _FAR_FROM_ZERO * self._range), 0, low - _MARGIN * self._range
        )
        self._span = np.maximum(low - self._origin, 1e-12 * self._range)
        self._logs = np.log(np.maximum((x - self._origin) / self._span, 1))
        self._two_valued = ((x == low) | (x == high)).all(axis=0)

    def features(self, powers: Vector) -> Matrix:
        values = self._powered(powers)
        return (values - values.mean(axis=0)) / self._spread(values)

    def encoding(self, powers: Vector) -> Encoding:
        """Gives `features` from any rows."""
        values, width = self._powered(powers), self.width
        return Encoding(
            np.arange(width),
            np.full(width, VALUE),
            self._origin + self._span,
            powers,
            np.ones(width, bool),
            self._origin,
            self._span,
            values.mean(axis=0),
            self._spread(values),
        )

    def evening_powers(self) -> Vector:
        """The powers under which each input is most nearly normal, by Box and Cox's likelihood."""
        tried = np.linspace(-1, 3, 17)
        spreads = np.array([self._powered(np.full(self.width, power)).std(axis=0) for power in tried])
        likelihood = np.outer(tried, self._logs.mean(axis=0)) - np.log(np.maximum(spreads, 1e-300))
        return np.where(self._two_valued, 1.0, tried[likelihood.argmax(axis=0)])

    def _powered(self, powers: Vector) -> Matrix:
        powers = np.where(np.abs(powers) < 1e-12, 1e-12, powers)
        return np.expm1(powers * self._logs) / powers

    def _spread(self, values: Matrix) -> Vector:
        # By its standard deviation a rare category would lie far from every other row.
        spread = np.where(self._two_valued, np.ptp(values, axis=0) / 2, values.std(axis=0))
        return np.where(spread > 0, spread, 1.0)
