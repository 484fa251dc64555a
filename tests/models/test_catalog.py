"""What every model in the catalog must do."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import r2_score

from engine.errors import UserError
from engine.models import catalog
from tests.simulated import fit_here, rock_table

KEYS = [key for key in catalog.ENTRIES if key != "formula"]
TRAIN, TEST = np.arange(90), np.arange(90, 160)


def skill(table, key):
    fitted, samples = fit_here(table, key, TRAIN)
    return r2_score(samples.y[TEST], fitted.predict(samples.x[TEST]))


@pytest.mark.parametrize("key", KEYS)
def test_predictor_matches_the_library_with_blanks_and_categories(key):
    fitted, samples = fit_here(rock_table(160, untidy=True), key, TRAIN)
    x = samples.x.copy()
    x[-1, 3], x[-2] = 7, np.nan  # an unseen rock type, and a row of blanks
    predictor = fitted.predictor()
    predictor.check(x.shape[1])
    np.testing.assert_allclose(predictor.predict(x), fitted.predict(x), rtol=2e-6)
    assert r2_score(samples.y[TEST][:-2], predictor.predict(x[TEST][:-2])) > 0.3


@pytest.mark.parametrize("key", KEYS)
def test_skill_does_not_depend_on_units_or_origin(key):
    table = rock_table(160)
    ucs, rate = table.column("UCS"), table.column("PR")
    changes = [(1000, 0, 0.001), (0.001, 0, 1000)] + [(1, 5e6, 1)] * (key != "trend")
    expected = skill(table, key)
    for scale, shift, target_scale in changes:
        changed = table.with_column(replace(ucs, values=ucs.values * scale + shift))
        changed = changed.with_column(replace(rate, values=rate.values * target_scale))
        assert skill(changed, key) == pytest.approx(expected, abs=0.03), (scale, shift)


@pytest.mark.parametrize("key", KEYS)
def test_four_rows_and_a_constant_input_are_enough(key):
    table = rock_table(12)
    table = table.with_column(replace(table.column("Noise"), values=np.ones(12)))
    fitted, samples = fit_here(table, key, np.arange(4))
    assert np.isfinite(fitted.predictor().predict(samples.x)).all()


@pytest.mark.parametrize("key", [key for key in KEYS if catalog.entry(key).monotone])
def test_a_direction_is_obeyed_even_against_the_data(key):
    fitted, samples = fit_here(rock_table(untidy=True), key, monotone={"UCS": -1, "Noise": 1})
    for column, sign, values in ((0, -1, np.linspace(0, 300, 40)), (2, 1, np.linspace(-4, 4, 40))):
        x = np.repeat(samples.x[:10, None], 40, axis=1)
        x[:, :, column] = values
        curves = fitted.predictor().predict(x.reshape(400, -1)).reshape(10, 40)
        assert (sign * np.diff(curves) >= -1e-6).all()


def test_every_default_and_grid_value_is_a_valid_setting():
    for entry in catalog.ENTRIES.values():
        for setting in entry.settings:
            for value in (setting.default, *setting.grid):
                assert setting.checked(value) == value, (entry.key, setting.name)


@pytest.mark.parametrize("settings", [{"n_estimators": 0}, {"n_estimators": "many"}, {"colour": 1}])
def test_a_bad_setting_is_refused(settings):
    with pytest.raises(UserError, match=r"Trees must be|no setting"):
        catalog.entry("gbm").resolved(settings)
