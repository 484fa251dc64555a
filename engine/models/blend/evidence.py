"""Chooses a Gaussian process's settings by their posterior: the marginal likelihood times mild priors.

The covariance of two rows is

    1 + trend · x·x′/d + a(x)·a(x′) · (Σ layers size · k(‖(x − x′) × rates‖) + place · p·p′) + noise

where x holds the warped inputs, p says where along the drive or in which group a row lies, and both
the amplitude a and the noise grow or fade with a first straight-line guess of the target.
The gradient is ½ tr((K⁻¹ − ααᵀ) ∂K), with α = K⁻¹y.
"""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
from scipy import optimize
from scipy.linalg import lapack
from scipy.spatial.distance import cdist

from engine.arrays import Indices, Mask, Matrix, Vector
from engine.models.blend.warping import Warping
from engine.predictors.kernels import Kernel

_BLOCK_ROWS = 400
LEAST_NOISE = 1e-5  # of the target's variance; keeps the covariance positive definite
# The rates here are per unit of r as `_kernel` takes it; a KernelSum's length is this over the rate.
LENGTH_FACTORS = {Kernel.EXPONENTIAL: 1.0, Kernel.MATERN_32: 3**0.5, Kernel.MATERN_52: 5**0.5}


@dataclass(frozen=True)
class Style:
    """What is assumed before the data are seen."""

    kernels: tuple[Kernel, ...] = (Kernel.MATERN_52, Kernel.EXPONENTIAL)  # one per layer, broadest first
    log_target: bool = False
    power: float | None = 0.4  # of each input, most probably; None: whatever evens out its values
    power_doubt: float = 0.4  # each doubt is a prior's standard deviation
    rate_doubt: float = 0.5  # of an input's log rate in all layers
    layer_doubt: float = 0.5  # and of its departure from that in one layer
    swell_doubt: float = 0.4
    trend: float = -1.5  # the logarithm of the trend's variance, most probably
    robust: bool = False  # outliers count for less
    places: bool = False  # what a stretch or group shares beyond its inputs is noise
    blocks: int = 1  # of rows, at most, that the settings are chosen on

    def powers(self, warping: Warping) -> Vector:
        return warping.evening_powers() if self.power is None else np.full(warping.width, float(self.power))


@dataclass(frozen=True, eq=False)
class Settings:
    """Rates and variances are logarithms."""

    powers: Vector
    input_rates: Vector  # an input's rate in a layer is the sum of these three
    layer_rates: Vector
    own_rates: Vector  # layers × inputs, flat
    sizes: Vector  # each layer's variance
    variances: Vector  # of the trend, the place and the noise
    swells: Vector  # d ln variance / d guess: of everything but the trend, and of the noise besides

    def flat(self) -> Vector:
        return np.concatenate([getattr(self, field.name) for field in fields(self)])

    def like(self, flat: Vector) -> Settings:
        return Settings(*np.split(flat, np.cumsum([len(getattr(self, f.name)) for f in fields(self)])[:-1]))

    def rates(self, free: Mask) -> Matrix:
        own = self.own_rates.reshape(len(self.sizes), len(free))
        return np.exp(own + self.input_rates + self.layer_rates[:, None]) * free

    def amplitude(self, guess: Vector) -> Vector:
        return np.exp(self.swells[0] * guess / 2)

    def noise(self, guess: Vector) -> Vector:
        return np.exp(self.variances[2] + self.swells.sum() * guess) + LEAST_NOISE


@dataclass(frozen=True, eq=False)
class Evidence:
    style: Style
    warping: Warping
    y: Vector  # standardised
    guess: Vector  # likewise
    places: Matrix
    free: Mask  # the inputs that the layers may use; the others act through the trend alone

    def best(self, generator: np.random.Generator) -> Settings:
        prior, doubt = self._prior()
        order = generator.permutation(len(self.y))[: _BLOCK_ROWS * self.style.blocks]
        blocks = np.array_split(order, -(-len(order) // _BLOCK_ROWS))
        centre, spread = prior.flat(), doubt.flat()
        # Steps in these units make the curvature about even, whether the prior or the data decide it.
        step = np.sqrt(spread)

        def cost(moved: Vector) -> tuple[float, Vector]:
            value, gradient = self.cost(prior.like(centre + moved * step), blocks)
            return value + (moved**2 / spread).sum() / 2, gradient * step + moved / spread

        bounds = np.tile([-6.0, 6.0], (len(centre), 1))
        # Past a power of one, a wild input would be made wilder.
        room = np.minimum(-0.5 - prior.powers, 0), np.maximum(1 - prior.powers, 0)
        bounds[: len(self.free)] = np.column_stack(room) / step[0]
        options = {"maxfun": 35, "ftol": 1e-4, "gtol": 0.1}
        found = optimize.minimize(
            cost, 0 * centre, method="L-BFGS-B", jac=True, bounds=bounds, options=options
        )
        return prior.like(centre + found.x * step)

    def cost(self, settings: Settings, blocks: list[Indices]) -> tuple[float, Vector]:
        """The negative log marginal likelihood, less a constant, with blocks of rows taken as independent."""
        x = self.warping.features(settings.powers)
        by_power = (self.warping.features(settings.powers + 1e-5) - x) / 1e-5
        parts = [self._block_cost(settings, x[rows], by_power[rows], rows) for rows in blocks]
        return sum(value for value, _ in parts), np.sum([gradient for _, gradient in parts], axis=0)

    def _prior(self) -> tuple[Settings, Settings]:
        style, width, layers = self.style, len(self.free), np.arange(len(self.style.kernels))
        rates = layers - 0.3 * (len(layers) - 1) - np.log(max(self.free.sum(), 1)) / 2
        prior = Settings(
            style.powers(self.warping),
            np.zeros(width),
            rates,
            np.zeros(len(layers) * width),
            -1 - layers.astype(np.float64),
            np.array([style.trend, -1.5, -1.5]),
            np.zeros(2),
        )
        doubts = (
            style.power_doubt,
            style.rate_doubt,
            0.6 * style.rate_doubt,
            style.layer_doubt,
            1.5,
            2.0,
            style.swell_doubt,
        )
        return prior, prior.like(np.repeat(doubts, [len(getattr(prior, f.name)) for f in fields(prior)]))

    def _block_cost(
        self, settings: Settings, x: Matrix, by_power: Matrix, rows: Indices
    ) -> tuple[float, Vector]:
        y, guess, places = self.y[rows], self.guess[rows], self.places[rows]
        rates, sizes = settings.rates(self.free), np.exp(settings.sizes)
        trend, place = np.exp(settings.variances[:2]) / [x.shape[1], 1]
        amplitude, noise = settings.amplitude(guess), settings.noise(guess)
        layers = [_kernel(kernel, x * rate) for kernel, rate in zip(self.style.kernels, rates, strict=True)]
        local = (place * places) @ places.T
        for size, (values, _) in zip(sizes, layers, strict=True):
            local += size * values
        # Dividing each row by its amplitude leaves the layers as they are.
        line = np.column_stack([np.sqrt(trend) * x, np.ones(len(x))]) / amplitude[:, None]
        covariance = local + line @ line.T
        covariance[np.diag_indices(len(x))] += noise / amplitude**2
        w, half_log_determinant = _inverse(covariance)
        alpha = w @ (y / amplitude)
        w -= np.outer(alpha, alpha)

        by_x = trend * (w @ (x / amplitude[:, None])) / amplitude[:, None]
        by_noise = np.diag(w) * (noise - LEAST_NOISE) / amplitude**2 / 2
        by_variances = [np.vdot(x, by_x) / 2, place * np.vdot(places, w @ places) / 2, by_noise.sum()]
        by_rates, by_sizes = np.empty_like(rates), np.empty_like(sizes)
        for layer, (values, falls) in enumerate(layers):
            falls *= w
            pull = sizes[layer] * rates[layer] ** 2 * (falls @ x - falls.sum(axis=0)[:, None] * x)
            by_x += pull
            by_rates[layer], by_sizes[layer] = (pull * x).sum(axis=0), sizes[layer] * np.vdot(w, values) / 2
        by_swells = by_noise @ guess + np.array([np.einsum("ij,ij->i", w, local) @ guess / 2, 0])
        gradient = np.concatenate(
            [
                (by_x * by_power).sum(axis=0),
                by_rates.sum(axis=0),
                by_rates.sum(axis=1),
                by_rates.ravel(),
                by_sizes,
                by_variances,
                by_swells,
            ]
        )
        return alpha @ (y / amplitude) / 2 + half_log_determinant + np.log(amplitude).sum(), gradient


def _kernel(kernel: Kernel, z: Matrix) -> tuple[Matrix, Matrix]:
    """k(r) between the rows of `z`, and −k′(r)/r."""
    r = cdist(z, z)
    decay = np.exp(-np.minimum(r, 60))
    if kernel is Kernel.EXPONENTIAL:
        return decay, np.divide(decay, r, out=np.zeros_like(r), where=r > 1e-9)
    first = (1 + r) * decay
    return (first, decay) if kernel is Kernel.MATERN_32 else (first + r * r * decay / 3, first / 3)


def _inverse(covariance: Matrix) -> tuple[Matrix, float]:
    """With half the logarithm of the determinant. Overwrites its argument."""
    factor, _ = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
    half_log_determinant = np.log(np.diag(factor)).sum()
    lower, _ = lapack.dpotri(factor, lower=True, overwrite_c=True)
    inverse = np.add(lower, lower.T, order="C")
    inverse[np.diag_indices(len(inverse))] /= 2
    return inverse, half_log_determinant
