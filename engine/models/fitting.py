"""Fits one catalog model, with its preprocessing, to training rows.

A catalog estimator is a scikit-learn regressor that also has:

- `predictor()`, its fitted form as an engine.predictors Predictor;
- optionally `details()`, named arrays that describe the fit (a convergence curve, error against k);
- optionally `remarks()`, sentences that the user should read (a member sat out, rows were sampled);
- optionally a `context` parameter on `fit`; see engine.models.context.

It raises UserError for what the user can mend, and seeds itself from `random_state`.
"""

import inspect
import pkgutil
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Matrix, Vector, spread_rows
from engine.models import catalog
from engine.models.context import Context
from engine.models.preprocessing import fit_encoding, fit_target_scale
from engine.predictors.encoding import VALUE, Encoding, Pipeline, TargetScale
from engine.recipe import Preprocessing, Recipe, Scaling, Value
from engine.samples import Samples
from engine.validation.layout import Layout


@dataclass(frozen=True)
class Fitted:
    encoding: Encoding
    estimator: Any
    target: TargetScale

    def predict(self, x: Matrix) -> Vector:
        return self.target.restore(self.estimator.predict(self.encoding.apply(x)))

    def predictor(self) -> Pipeline:
        return Pipeline(self.encoding, self.estimator.predictor(), self.target)

    def details(self) -> dict[str, Vector]:
        found: dict[str, Vector] = getattr(self.estimator, "details", dict)()
        return {name: np.asarray(values, dtype=np.float64) for name, values in found.items()}

    def remarks(self) -> tuple[str, ...]:
        return tuple(getattr(self.estimator, "remarks", tuple)())


def build(key: str, settings: dict[str, Value], seed: int) -> Any:
    """An unfitted estimator with the catalog's defaults for whatever `settings` leaves open."""
    entry = catalog.entry(key)
    estimator = pkgutil.resolve_name(entry.estimator)(**entry.fixed, **entry.resolved(settings))
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    return estimator


def fit(key: str, settings: dict[str, Value], samples: Samples, layout: Layout, recipe: Recipe) -> Fitted:
    """Everything that is learnt, scaling included, is learnt from `samples` alone."""
    entry = catalog.entry(key)
    if entry.most_rows and len(samples) > entry.most_rows:
        rows = spread_rows(len(samples), entry.most_rows, recipe.seed)
        samples, layout = samples.take(rows), layout.take(rows)
    steps = recipe.preprocessing if entry.takes_preprocessing else Preprocessing()
    nominal = [column.nominal for column in samples.inputs]
    scaling = entry.scaling if steps.scaling is Scaling.DEFAULT else steps.scaling
    encoding = fit_encoding(
        samples.x, nominal, scaling, steps.pca_share, one_hot=entry.one_hot, blank_flags=entry.blank_flags
    )
    target = fit_target_scale(samples.y, log=steps.log_target, standardise=entry.scale_target)
    estimator = build(key, settings, recipe.seed)
    if entry.monotone and recipe.monotone:
        directions = np.array([recipe.monotone.get(column.name, 0) for column in samples.inputs])
        per_feature = np.where(encoding.level == VALUE, directions[encoding.source], 0)
        estimator.set_params(**{entry.monotone: tuple(per_feature.tolist())})
    extra = {}
    if "context" in inspect.signature(estimator.fit).parameters:
        names = encoding.names([c.name for c in samples.inputs], [c.levels for c in samples.inputs])
        coded = [encoding.rotation is None and nominal[s] for s in encoding.source[: encoding.width]]
        extra["context"] = Context(tuple(names), tuple(coded), layout.folds, layout)
    estimator.fit(encoding.apply(samples.x), target.apply(samples.y), **extra)
    return Fitted(encoding, estimator, target)
