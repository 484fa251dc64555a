"""Multiple linear regression."""

import numpy as np
from scipy import special

from engine import wording
from engine.arrays import Matrix, Vector
from engine.models.context import Context
from engine.models.readable import ReadableRegressor, varying
from engine.predictors.linear import Linear

# A column is aliased when the ones before it leave less than this share of its length unexplained.
_ALIASED = 1e-7


class LinearRegression(ReadableRegressor):
    """Ordinary least squares, with the covariance σ²(XᵀX)⁻¹ of its coefficients.

    A column that the others determine gets no coefficient; of a category's levels that is the commonest,
    which the rest are then compared with. With too few rows to leave a residual, the fit is the exact one
    with the smallest standardised coefficients, and has no errors.

    Details, the intercept first: `covariance` (row by row) and `p_values`; `t_95`, Student's two-sided
    95% point; `degrees_of_freedom`; `residual_sd`.
    """

    def _learn(self, x: Matrix, y: Vector, context: Context) -> Linear:
        centre, scale, columns = x.mean(axis=0), x.std(axis=0), varying(x)
        nominal = np.array(context.nominal)
        columns = columns[np.argsort(np.where(nominal, centre, -1)[columns], kind="stable")]
        z = (x[:, columns] - centre[columns]) / scale[columns]
        kept = _independent(z)
        freedom = len(y) - len(kept) - 1
        if freedom > 0:
            if aliased := [context.names[j] for j in np.delete(columns, kept) if not nominal[j]]:
                self.remarks_.append(
                    f"What the other inputs determine has no coefficient: {wording.listing(aliased)}."
                )
            columns, z = columns[kept], z[:, kept]
        else:
            self.remarks_.append(
                f"{wording.count(len(y), 'row')} cannot settle {len(columns) + 1} coefficients, so the "
                "equation passes through every row and has no standard errors; use fewer inputs."
            )
        solver = np.linalg.pinv(z, rcond=_ALIASED / 100) / scale[columns, None]
        coefficients = np.zeros(x.shape[1])
        coefficients[columns] = solver @ (y - y.mean())
        line = Linear(float(y.mean() - centre @ coefficients), coefficients)
        if freedom > 0:
            unit_covariance = np.zeros((x.shape[1], x.shape[1]))
            unit_covariance[np.ix_(columns, columns)] = solver @ solver.T
            self.details_ = _errors(line, y - line.predict(x), unit_covariance, centre, freedom)
        return line


def _independent(z: Matrix) -> list[int]:
    """Each column that those before it do not determine, by Gram–Schmidt on the triangular factor."""
    triangle = np.asarray(np.linalg.qr(z, mode="r"))
    basis, kept = np.zeros_like(triangle), list[int]()
    for j, column in enumerate(triangle.T):
        rest = column
        for _ in range(2):  # the second pass removes the rounding error of the first
            rest = rest - basis[:, : len(kept)] @ (rest @ basis[:, : len(kept)])
        if np.linalg.norm(rest) > _ALIASED * np.linalg.norm(column):
            basis[:, len(kept)] = rest / np.linalg.norm(rest)
            kept.append(j)
    return kept


def _errors(
    line: Linear, residuals: Vector, unit_covariance: Matrix, centre: Vector, freedom: int
) -> dict[str, Vector]:
    variance = residuals @ residuals / freedom
    from_slopes = np.vstack([-centre, np.eye(len(centre))])
    covariance = variance * from_slopes @ unit_covariance @ from_slopes.T
    covariance[0, 0] += variance / len(residuals)
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.r_[line.intercept, line.coefficients] / np.sqrt(np.diag(covariance))
    return {
        "covariance": covariance.ravel(),
        "p_values": 2 * special.stdtr(freedom, -np.abs(t)),
        "t_95": np.array([special.stdtrit(freedom, 0.975)]),
        "degrees_of_freedom": np.array([float(freedom)]),
        "residual_sd": np.sqrt([variance]),
    }
