"""Each paper's method runs on its example, in the real window."""

from dataclasses import replace

import numpy as np
import pytest

from engine import examples
from engine.errors import UserError
from engine.presets import PRESETS, apply_preset
from engine.recipe import Recipe, Scheme, Validation
from engine.result import Part


def shortened(choice):
    """Two points stand for a grid, to keep the test quick."""
    if choice.tuning is None:
        return choice
    grid = {
        name: values[:2] if i else values[:1] for i, (name, values) in enumerate(choice.tuning.grid.items())
    }
    return replace(choice, tuning=replace(choice.tuning, grid=grid))


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.key)
def test_a_preset_runs_in_the_window_on_its_example(qtbot, window, preset):
    session = window.session
    session.open(examples.load(next(e.key for e in examples.EXAMPLES if preset.key in e.presets)))
    page = window.go("models")
    qtbot.waitUntil(lambda: bool(page.recipe.inputs))
    page.preset.pick(preset.key)
    page.preset.activated.emit(page.preset.currentIndex())
    recipe = page.recipe
    assert {c.key: c for c in recipe.models} == {c.key: c for c in preset.models}
    assert (recipe.preprocessing, set(recipe.metrics)) == (preset.preprocessing, set(preset.metrics))
    folds = replace(recipe.validation, folds=3)
    page.show_recipe(replace(recipe, models=tuple(map(shortened, recipe.models)), validation=folds))
    page.train_button.click()
    qtbot.waitUntil(lambda: session.study is not None and not session.training.busy, timeout=300_000)

    result = session.study.result
    assert [(model.key, model.error) for model in result.models if model.error] == []
    assert result.recommended.scores[Part.CV]["r2"] > 0.6
    test = Part.TEST if result.layout.scheme is Scheme.RANDOM else Part.RANDOM_TEST
    for model in result.models:
        assert (~np.isnan(model.predictions[test])).mean() == pytest.approx(preset.test_share, abs=0.02)
    qtbot.waitUntil(lambda: len(window.page.gallery.names) > 5)


def test_a_preset_keeps_the_users_columns_and_scheme():
    mine = Recipe("y", ("x",), (), Validation(Scheme.GROUPED, group="site", held_out=("WZ", "3")), seed=7)
    recipe = apply_preset("Rockfill", mine)
    assert recipe.validation == replace(mine.validation, stratified=True)
    assert (recipe.inputs, recipe.seed, recipe.preset) == (("x",), 7, "rockfill")
    with pytest.raises(UserError, match="the presets are tree-ensembles"):
        apply_preset("other", mine)
