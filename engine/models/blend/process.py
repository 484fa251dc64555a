"""Fits a Gaussian process as a linear regression on features whose products give its covariance.

In that form one solver serves short and long logs, obeys directions, and leaves folds out by subtraction.
"""

from dataclasses import replace

import numpy as np
from scipy import linalg, optimize
from scipy.linalg import lapack
from scipy.spatial.distance import cdist

from engine.arrays import Indices, Mask, Matrix, Vector, spread_rows
from engine.models.blend.evidence import LENGTH_FACTORS, Evidence, Settings, Style
from engine.models.blend.member import Lesson, Member, tempered
from engine.models.blend.warping import Warping
from engine.models.preprocessing import fit_target_scale
from engine.predictors.kernels import KernelSum
from engine.predictors.linear import Linear
from engine.predictors.process import LOUDEST, Process
from engine.recipe import Scheme
from engine.validation.layout import Layout

_MOST_CANDIDATES = 1600
_MOST_CENTRES = 1000
_LONG_LOG_CENTRES = 500  # its many rows are all to be predicted, and trees supply the detail
_ROWS_AT_ONCE = 128
_NEGLIGIBLE = 0.02  # of the noise: a row that adds less than this to the others is not made a centre
_MOST_GUESS = 2.5  # standard deviations
_FREEDOM = 4  # of the Student's t distribution that outliers are taken to follow
_MOST_GROUPS = 150
_ENDLESS = 1e30  # the length of an input that the layers must not use


def fit_process(whole: Lesson, style: Style, draw: int = 0) -> Member:
    """`draw` numbers the random choices of rows, so that two processes in one blend differ in them."""
    lesson, generator = whole.sample, np.random.default_rng([whole.seed, draw])
    target = fit_target_scale(lesson.y, log=style.log_target, standardise=True)
    y, warping = target.apply(lesson.y), Warping(lesson.x)
    free = lesson.directions == 0
    places = _places(lesson.layout) if style.places else np.empty((len(y), 0))
    _, guess = _first_guess(warping.features(style.powers(warping)), lesson.y, free)
    settings = Evidence(style, warping, y, guess, places, free).best(generator)

    x = warping.features(settings.powers)
    slopes, guess = _first_guess(x, lesson.y, free)
    amplitude, noise = settings.amplitude(guess), settings.noise(guess)
    lengths = [
        LENGTH_FACTORS[kernel] / np.maximum(rates, 1 / _ENDLESS)
        for kernel, rates in zip(style.kernels, settings.rates(free), strict=True)
    ]
    most = _MOST_CENTRES if len(y) == len(whole.y) else _LONG_LOG_CENTRES
    centres, factor, local = _local_features(x, style, settings, lengths, most, generator)
    # What the centres cannot express counts as noise.
    noise += amplitude**2 * np.maximum(np.exp(settings.sizes).sum() - np.einsum("ij,ij->i", local, local), 0)
    trend, place = np.exp(settings.variances[:2] / 2) / [np.sqrt(len(free)), 1]
    features = np.hstack(
        [amplitude[:, None] * place * places, amplitude[:, None] * local, np.ones((len(x), 1)), trend * x]
    )
    del local  # of a long log, each such matrix takes 64 MB
    if style.robust:
        noise = _doubting_outliers(features, y, noise)
    weights, held_out = _regress(lesson, features, y, noise, places.shape[1])

    own, line = np.split(weights[places.shape[1] :], [len(centres)])
    own = linalg.solve_triangular(factor, own, lower=True, trans="T")
    layers = [
        KernelSum(centres, size * own, length, kernel=kernel)
        for kernel, size, length in zip(style.kernels, np.exp(settings.sizes), lengths, strict=True)
    ]
    half = float(settings.swells[0]) / 2
    core = Process(
        Linear(float(line[0]), trend * line[1:]),
        tuple(layers),
        Linear(0.0, half * slopes),
        min(abs(half) * _MOST_GUESS, LOUDEST),
    )
    member = tempered(whole, warping.encoding(settings.powers), core, target, held_out)
    details = {"lengths": np.where(free, lengths[0], np.nan), "powers": settings.powers} if layers else {}
    return replace(member, details=details)


def _first_guess(x: Matrix, y: Vector, free: Mask) -> tuple[Vector, Vector]:
    """The slopes of a rough straight line through the target, and its standardised values."""
    x, root = x * free, np.sqrt(y - min(y.min(), 0))
    slopes = np.linalg.solve(x.T @ x + 3 * np.eye(len(free)), x.T @ (root - root.mean()))
    spread = (x @ slopes).std()
    slopes = slopes / spread if spread > 1e-9 * root.max() else 0 * slopes
    return slopes, np.clip(x @ slopes, -_MOST_GUESS, _MOST_GUESS)


def _places(layout: Layout) -> Matrix:
    """Features for what neighbours along a drive, or rows of one group, share beyond their inputs.

    They take up that share while fitting and are zero for a new row, whose place is new.
    """
    _, unit, sizes = np.unique(layout.units, return_inverse=True, return_counts=True)
    if layout.scheme is Scheme.GROUPED:
        return 1.0 * (unit[:, None] == np.argsort(-sizes, kind="stable")[:_MOST_GROUPS])
    if layout.scheme is Scheme.BLOCKED:
        along = unit[:, None] / max(len(sizes) - 1, 1)
        steps = {min(count, max(len(sizes) // 4, 1)) for count in (15, 60)}
        return np.hstack([np.maximum(1 - np.abs(along * n - np.arange(n + 1)), 0) for n in sorted(steps)])
    return np.empty((len(unit), 0))


def _local_features(
    x: Matrix,
    style: Style,
    settings: Settings,
    lengths: list[Vector],
    most: int,
    generator: np.random.Generator,
) -> tuple[Matrix, Matrix, Matrix]:
    """Centres picked by pivoted Cholesky, their covariance's factor, and each row's features on them."""
    if not style.kernels:
        return x[:0], np.empty((0, 0)), x[:, :0]

    def covariance(a: Matrix, b: Matrix) -> Matrix:
        total = np.zeros((len(a), len(b)))
        for kernel, size, length in zip(style.kernels, np.exp(settings.sizes), lengths, strict=True):
            for start in range(0, len(a), _ROWS_AT_ONCE):
                rows = slice(start, start + _ROWS_AT_ONCE)
                total[rows] += size * kernel.of(cdist(a[rows] / length, b / length, "sqeuclidean"))
        return total

    candidates = x[spread_rows(len(x), _MOST_CANDIDATES, int(generator.integers(2**31)))]
    among = covariance(candidates, candidates)
    negligible = np.clip(_NEGLIGIBLE * settings.noise(np.zeros(1))[0], 1e-9 * among[0, 0], among[0, 0] / 100)
    factor, pivots, rank, _ = lapack.dpstrf(among, tol=negligible, lower=True)
    rank = min(rank, most)
    centres, factor = candidates[pivots[:rank] - 1], np.tril(factor[:rank, :rank])
    return (
        centres,
        factor,
        linalg.solve_triangular(factor, covariance(x, centres).T, lower=True, overwrite_b=True).T,
    )


def _doubting_outliers(features: Matrix, y: Vector, noise: Vector) -> Vector:
    """More noise for each row that the others fail to predict: one step towards Student's t errors."""
    scaled, scaled_y = features / np.sqrt(noise)[:, None], y / np.sqrt(noise)
    factor = linalg.cholesky(scaled.T @ scaled + np.eye(scaled.shape[1]), lower=True)
    whitened = linalg.solve_triangular(factor, scaled.T, lower=True, overwrite_b=True)
    room = np.maximum(1 - np.einsum("ij,ij->j", whitened, whitened), 1e-9)  # one less the leverage
    surprise = (scaled_y - (whitened @ scaled_y) @ whitened) ** 2 / room
    return noise * (1 + np.maximum(surprise - 1, 0) / (_FREEDOM + 1) / room)


def _regress(
    lesson: Lesson, features: Matrix, y: Vector, noise: Vector, places: int
) -> tuple[Vector, Vector]:
    """The posterior mean of the weights under a unit prior, and the out-of-fold predictions."""
    scaled, scaled_y = features / np.sqrt(noise)[:, None], y / np.sqrt(noise)
    gram, moment = scaled.T @ scaled + np.eye(scaled.shape[1]), scaled_y @ scaled
    held_out = np.empty(len(y))
    for train, scored in lesson.folds:
        out = np.setdiff1d(np.arange(len(y)), train)
        rest = scaled[out]
        weights = _solve(gram - rest.T @ rest, moment - scaled_y[out] @ rest, lesson.directions)
        held_out[scored] = features[scored, places:] @ weights[places:]
    return _solve(gram, moment, lesson.directions), held_out


def _solve(gram: Matrix, moment: Vector, directions: Indices) -> Vector:
    """The last weights are the trend's slopes, and keep the signs of `directions`."""
    upper = linalg.cholesky(gram, check_finite=False)
    reduced = linalg.solve_triangular(upper, moment, trans="T", check_finite=False)
    if not directions.any():
        return linalg.solve_triangular(upper, reduced, check_finite=False)
    # The factor is triangular, so its corner holds the whole problem for the slopes.
    k = len(gram) - len(directions)
    bounds = np.where(directions > 0, 0, -np.inf), np.where(directions < 0, 0, np.inf)
    slopes = np.clip(optimize.lsq_linear(upper[k:, k:], reduced[k:], bounds, method="bvls").x, *bounds)
    return np.r_[linalg.solve_triangular(upper[:k, :k], reduced[:k] - upper[:k, k:] @ slopes), slopes]
