"""Learns an encoding from training rows alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.encoding import BLANK_FLAG, VALUE, Encoding, TargetScale, power_transform
from engine.recipe import Scaling

# Rarer levels than the commonest so many are treated as unseen, so that a column of names stays narrow.
MOST_LEVELS = 50


def fit_encoding(
    x: Matrix,
    nominal: Sequence[bool] | None = None,
    scaling: Scaling = Scaling.NONE,
    pca_share: float | None = None,
    *,
    one_hot: bool = True,
    blank_flags: bool = False,
) -> Encoding:
    """Blanks take the median, or the levels' shares; categories become indicators unless `one_hot` is off.

    Indicators and level codes are not scaled. PCA is of the correlation matrix.
    """
    nominal = nominal or [False] * x.shape[1]
    one_hot = one_hot or pca_share is not None
    features: list[tuple[int, int, float]] = []
    for source, column in enumerate(x.T):
        known = column[~np.isnan(column)]
        if not len(known):
            features.append((source, BLANK_FLAG, 0.0))
            continue
        if nominal[source]:
            levels, counts = np.unique(known, return_counts=True)
            commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
            if one_hot:
                features += [(source, int(levels[i]), counts[i] / len(known)) for i in np.sort(commonest)]
            else:
                features.append((source, VALUE, levels[commonest[0]]))
        else:
            features.append((source, VALUE, float(np.median(known))))
        if blank_flags and len(known) < len(column):
            features.append((source, BLANK_FLAG, 0.0))
    sources, kinds, fill = map(np.array, zip(*features, strict=True))
    zero, one = np.zeros(len(fill)), np.ones(len(fill))
    encoding = Encoding(sources, kinds, fill, zero * np.nan, zero > 0, zero, one, zero, one)
    measured = (kinds == VALUE) & ~np.array(nominal)[sources]
    if scaling is Scaling.BOX_COX:
        encoding = _with_powers(encoding, encoding.apply(x), np.flatnonzero(measured))
    if pca_share is not None:
        encoding = _scaled(encoding, x, one > 0, Scaling.STANDARD)
        shares, loadings = principal_components(encoding.apply(x))
        kept = np.searchsorted(np.cumsum(shares) / max(shares.sum(), 1e-300), pca_share - 1e-12) + 1
        return replace(encoding, rotation=np.ascontiguousarray(loadings[:, :kept]))
    return encoding if scaling is Scaling.NONE else _scaled(encoding, x, measured, scaling)


def fit_target_scale(y: Vector, *, log: bool = False, standardise: bool = False) -> TargetScale:
    if not standardise:
        return TargetScale(log=log)
    values = np.log(y) if log else y
    return TargetScale(float(values.mean()), float(values.std()) or 1.0, log)


def principal_components(standardised: Matrix) -> tuple[Vector, Matrix]:
    """Eigenvalues of the correlation matrix, largest first, and its eigenvectors as columns."""
    return eigen_decomposition(standardised.T @ standardised / len(standardised))


def eigen_decomposition(correlation: Matrix) -> tuple[Vector, Matrix]:
    values, vectors = np.linalg.eigh(correlation)
    values, vectors = np.maximum(values[::-1], 0), vectors[:, ::-1]
    # An eigenvector's sign is arbitrary: make its largest loading positive.
    return values, vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(len(values))])


def _scaled(encoding: Encoding, x: Matrix, chosen: np.ndarray, scaling: Scaling) -> Encoding:
    features = encoding.apply(x)
    spread = np.ptp(features, axis=0)
    if scaling is Scaling.MIN_MAX:
        centre, scale = features.min(axis=0), spread
    else:
        centre, scale = features.mean(axis=0), features.std(axis=0)
    return replace(
        encoding, centre=np.where(chosen, centre, 0.0), scale=np.where(chosen & (spread > 0), scale, 1.0)
    )


def _with_powers(encoding: Encoding, features: Matrix, chosen: np.ndarray) -> Encoding:
    """Maximum-likelihood powers in a moderate range, on a scale that no change of unit alters."""
    power, positive = encoding.power.copy(), encoding.positive.copy()
    origin, span = encoding.origin.copy(), encoding.span.copy()
    for j in chosen:
        column = features[:, j]
        if len(np.unique(column)) < 3:
            continue
        # Far from zero (a coordinate) Box–Cox is a straight line that only loses digits.
        positive[j] = 0 < column.min() < 100 * np.ptp(column)
        origin[j], span[j] = (0, column.min()) if positive[j] else (column.mean(), column.std())
        power[j] = _likeliest_power((column - origin[j]) / span[j], bool(positive[j]))
    return replace(encoding, power=power, positive=positive, origin=origin, span=span)


def _likeliest_power(values: Vector, positive: bool) -> float:
    """The likelihood is written out, since scipy.stats' own takes ten times as long."""
    from scipy.optimize import minimize_scalar

    jacobian = np.mean(np.log(values) if positive else np.sign(values) * np.log1p(np.abs(values)))
    return minimize_scalar(
        lambda power: np.log(power_transform(values, power, positive).var()) / 2 - (power - 1) * jacobian,
        bounds=(-2, 2) if positive else (-1, 3),
        options={"xatol": 1e-4},
    ).x
