"""Gradient training of a tanh network. Both methods minimise Σ error² + decay × Σ weight².

A network's weights are one vector: for each layer its matrix (inputs × units) row by row, then its biases.
`sizes` counts the inputs, each hidden layer's units, and the one output.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.optimize import OptimizeResult, minimize

from engine.arrays import Matrix, Vector
from engine.predictors.network import Network

Sizes = tuple[int, ...]
# Is shown the weights after each step, and answers whether to stop.
Watch = Callable[[Vector], bool]

_SETTLED = 1e-4  # a step that lowers the objective by a smaller share is Levenberg–Marquardt's last
_JACOBIAN_CELLS = 1_000_000


def weight_count(sizes: Sizes) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def network(weights: Vector, sizes: Sizes) -> Network:
    matrices, biases, at = [], [], 0
    for inputs, units in pairwise(sizes):
        matrices.append(weights[at : at + inputs * units].reshape(inputs, units))
        at += (inputs + 1) * units
        biases.append(weights[at - units : at])
    return Network(tuple(matrices), tuple(biases))


def random_weights(sizes: Sizes, generator: np.random.Generator) -> Vector:
    """Glorot and Bengio's (2010) uniform start."""
    return np.concatenate(
        [generator.uniform(-1, 1, (a + 1) * b) * np.sqrt(6 / (a + b)) for a, b in pairwise(sizes)]
    )


def levenberg_marquardt(
    weights: Vector, sizes: Sizes, x: Matrix, y: Vector, decay: float, steps: int, watch: Watch
) -> Vector:
    """Hagan and Menhaj (1994): Gauss–Newton steps, damped more after a failure and less after a success."""
    columns, identity = np.ascontiguousarray(x.T), np.eye(len(weights))

    def evaluate(trial: Vector) -> tuple[float, list[Matrix]]:
        signals = _forward(network(trial, sizes), columns)
        errors = signals[-1][0] - y
        return errors @ errors + decay * trial @ trial, signals

    objective, signals = evaluate(weights)
    damping, rows_at_once = 1.0, max(1, _JACOBIAN_CELLS // len(weights))
    for _ in range(steps):
        curvature, gradient = decay * identity, decay * weights
        for start in range(0, len(y), rows_at_once):
            rows = slice(start, start + rows_at_once)
            slopes = jacobian(network(weights, sizes), [signal[:, rows] for signal in signals])
            curvature += slopes @ slopes.T
            gradient += slopes @ (signals[-1][0, rows] - y[rows])
        while True:
            _, step, singular = dposv(curvature + damping * identity, gradient)
            if not singular:
                found, found_signals = evaluate(weights - step)
                if found < objective:
                    break
            damping *= 4
            if damping > 1e12:
                return weights
        settled = objective - found < _SETTLED * objective
        weights, objective, signals, damping = weights - step, found, found_signals, max(damping / 3, 1e-9)
        if watch(weights) or settled:
            break
    return weights


def quasi_newton(
    weights: Vector, sizes: Sizes, x: Matrix, y: Vector, decay: float, steps: int, watch: Watch
) -> Vector:
    """L-BFGS on gradients from back-propagation."""
    columns = np.ascontiguousarray(x.T)

    def objective(trial: Vector) -> tuple[float, Vector]:
        net = network(trial, sizes)
        signals = _forward(net, columns)
        errors = signals[-1] - y
        parts = []
        for signal, delta in zip(signals, _backward(net, signals, errors), strict=False):
            parts += [(signal @ delta.T).ravel(), delta.sum(axis=1)]
        return errors[0] @ errors[0] + decay * trial @ trial, 2 * (np.concatenate(parts) + decay * trial)

    def after_step(intermediate_result: OptimizeResult) -> None:
        if watch(intermediate_result.x.copy()):
            raise StopIteration

    options = {"maxiter": steps, "ftol": _SETTLED / 10}
    return minimize(objective, weights, jac=True, method="L-BFGS-B", callback=after_step, options=options).x


def jacobian(net: Network, signals: list[Matrix]) -> Matrix:
    """Weights × rows: the slope of each row's output with respect to each weight."""
    rows, parts = signals[0].shape[1], []
    for signal, delta in zip(signals, _backward(net, signals, np.ones((1, rows))), strict=False):
        parts += [(signal[:, None] * delta).reshape(-1, rows), delta]
    return np.concatenate(parts)


def _forward(net: Network, columns: Matrix) -> list[Matrix]:
    """The inputs and every layer's outputs, each as units × rows."""
    signals = [columns]
    for weights, biases in zip(net.weights, net.biases, strict=True):
        total = weights.T @ signals[-1]
        total += biases[:, None]
        signals.append(total if len(signals) == len(net.weights) else np.tanh(total, out=total))
    return signals


def _backward(net: Network, signals: list[Matrix], at_output: Matrix) -> list[Matrix]:
    """`at_output` times the output's slope with respect to each layer's sums, first layer first."""
    deltas = [at_output]
    for weights, signal in zip(net.weights[:0:-1], signals[-2:0:-1], strict=True):
        deltas.append(np.dot(weights, deltas[-1]) * (1 - signal * signal))
    return deltas[::-1]
