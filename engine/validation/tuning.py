"""Chooses a model's settings by cross-validation within its training rows."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.models import catalog
from engine.models.catalog.entry import Setting
from engine.models.fitting import fit
from engine.progress import Progress
from engine.recipe import ModelChoice, Recipe, Search, Tuning, Value
from engine.result import Trials
from engine.samples import Samples
from engine.validation.layout import Layout

Settings = dict[str, Value]
MOST_GRID_POINTS = 1000


def tune(
    choice: ModelChoice, samples: Samples, layout: Layout, recipe: Recipe, progress: Progress
) -> tuple[Settings, Trials | None]:
    """The best settings, and all that were tried. A setting that the user fixed is not searched."""
    tuning, entry = choice.tuning, catalog.entry(choice.key)
    if tuning is None:
        return choice.settings, None
    free = [s for s in entry.settings if s.name not in choice.settings]
    grid = {
        name: tuple(map(entry.setting(name).checked, values)) for name, values in tuning.grid.items()
    } or {s.name: s.grid for s in free if s.grid}
    space = [s for s in free if s.grid or s.search]
    if not (grid if tuning.search is Search.GRID else space):
        return choice.settings, None
    budget = math.prod(map(len, grid.values())) if tuning.search is Search.GRID else tuning.trials
    if tuning.search is Search.GRID and budget > MOST_GRID_POINTS:
        raise UserError(f"The grid has {budget:,} points, and the limit is {MOST_GRID_POINTS:,}.")
    folds = [(samples.take(a), layout.take(a), b) for a, b in layout.folds(recipe.validation.folds)]
    tried: list[Settings] = []
    errors: list[float] = []

    def attempt(candidates: list[Settings]) -> float:
        """Fold by fold, so that a model can reuse its work on the same rows. Returns the last error."""
        squares = np.zeros(len(candidates))
        pairs = itertools.product(folds, enumerate(candidates))
        for done, ((train, inner, scored), (index, settings)) in enumerate(pairs):
            progress((len(tried) + done / len(folds)) / budget, f"Tuning {entry.name}")
            fitted = fit(choice.key, choice.settings | settings, train, inner, recipe)
            squares[index] += np.sum((fitted.predict(samples.x[scored]) - samples.y[scored]) ** 2)
        tried.extend(candidates)
        errors.extend(np.nan_to_num(np.sqrt(squares / len(samples)), nan=np.inf, posinf=np.inf).tolist())
        return errors[-1]

    if tuning.search is Search.GRID:
        attempt([dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())])
    else:
        _search(lambda settings: attempt([settings]), space, tuning, recipe.seed)
    return choice.settings | tried[int(np.argmin(errors))], Trials(tuple(tried), np.array(errors))


def _search(error: Callable[[Settings], float], space: list[Setting], tuning: Tuning, seed: int) -> None:
    import optuna

    def suggest(trial: optuna.Trial, setting: Setting) -> Any:
        if setting.search is None:
            return trial.suggest_categorical(setting.name, setting.grid)
        low, high = setting.search
        if setting.type is int:
            return trial.suggest_int(setting.name, int(low), int(high), log=setting.log)
        return trial.suggest_float(setting.name, low, high, log=setting.log)

    optuna.logging.set_verbosity(optuna.logging.CRITICAL)
    # The defaults are the first trial, so that tuning can decline to change anything.
    error({setting.name: setting.default for setting in space})
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(
        lambda trial: error({setting.name: suggest(trial, setting) for setting in space}),
        n_trials=tuning.trials - 1,
        timeout=tuning.seconds,
    )
