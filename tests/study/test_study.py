from dataclasses import replace

import numpy as np
import pytest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import cross_val_predict

from engine import study, summary
from engine.data.table import Column, Kind, Role
from engine.errors import UserError
from engine.recipe import ModelChoice, Preprocessing, Scaling, Scheme, Search, Tuning, Validation
from engine.result import Part
from engine.validation import comparison
from engine.validation.learning import learning_curve
from engine.workers import Pool
from tests.simulated import recipe_for, rock_table

TABLE = rock_table(150)
DRIVE = TABLE.with_column(Column("Chainage", np.arange(150) * 10.0, role=Role.CHAINAGE))


def run(pool, *keys, table=TABLE, **more):
    return study.run(table, recipe_for(table, *keys, **more), pool=pool)


def test_scores_are_pooled_over_the_folds_as_scikit_learn_gives_them(pool):
    result = run(pool, "linear", "lightgbm")
    x, y, model = result.samples.x, result.samples.y, result.model("linear")
    predicted = cross_val_predict(LinearRegression(), x, y, cv=result.folds)
    assert model.scores[Part.CV]["r2"] == pytest.approx(r2_score(y, predicted))
    train, test = result.layout.split(0.2)
    split = LinearRegression().fit(x[train], y[train])
    assert (len(train), len(test)) == (120, 30)
    assert model.scores[Part.TRAIN]["r2"] == pytest.approx(split.score(x[train], y[train]))
    assert model.scores[Part.TEST]["r2"] == pytest.approx(split.score(x[test], y[test]))
    np.testing.assert_allclose(model.predict(x), LinearRegression().fit(x, y).predict(x))
    assert result.recommended is model
    assert comparison.level_with_best(result) == {"linear"}
    assert result.baseline.scores[Part.CV]["r2"] < 0


def test_importance_agrees_with_scikit_learn(pool):
    result = run(pool, "linear")
    x, y = result.samples.x, result.samples.y
    theirs = permutation_importance(
        LinearRegression().fit(x, y),
        x,
        y,
        scoring="neg_root_mean_squared_error",
        n_repeats=30,
        random_state=0,
    )
    np.testing.assert_allclose(result.model().importance.mean(axis=1), theirs.importances_mean, atol=0.03)


@pytest.mark.parametrize("choice", ["auto", ModelChoice("svm", tuning=Tuning(Search.OPTUNA, trials=3))])
def test_a_folds_own_targets_and_inputs_never_reach_its_model(pool, choice):
    more = {
        "validation": Validation(Scheme.RANDOM, folds=3, test_share=1 / 3),
        "preprocessing": Preprocessing(Scaling.BOX_COX, log_target=True, pca_share=0.9),
    }
    before = run(pool, choice, **more)
    scored = before.folds[0][1]
    rate, ucs = TABLE.column("PR").values.copy(), TABLE.column("UCS").values.copy()
    rate[scored] *= 10
    ucs[scored[1:]] *= 10
    changed = TABLE.with_column(replace(TABLE.column("PR"), values=rate))
    after = run(pool, choice, table=changed.with_column(replace(TABLE.column("UCS"), values=ucs)), **more)
    assert after.model().predictions[Part.CV][scored[0]] == before.model().predictions[Part.CV][scored[0]]


def test_one_core_gives_the_numbers_of_two(pool):
    keys = ("extra-trees", "xgboost", "gaussian-process")
    with Pool(1) as single:
        one, two = run(single, *keys), run(pool, *keys)
    for key in keys:
        assert one.model(key).scores == two.model(key).scores
        assert np.array_equal(one.model(key).importance, two.model(key).importance)


def test_with_a_shuffled_target_nothing_beats_the_mean(pool):
    rate = TABLE.column("PR")
    table = TABLE.with_column(replace(rate, values=np.random.default_rng(1).permutation(rate.values)))
    result = run(
        pool, "linear", ModelChoice("lightgbm", tuning=Tuning(grid={"n_estimators": (2, 50)})), table=table
    )
    assert summary.headline(result).startswith("No model predicts PR better than its mean")
    assert result.model("lightgbm").settings["n_estimators"] == 2


def test_a_failed_model_says_why_and_the_rest_finish(pool):
    result = run(pool, ModelChoice("formula", {"formula": "a * Porosity ^"}), "linear")
    assert [bool(model.error) for model in result.models] == [True, False]
    assert result.rank_scores == {"linear": 10}


def test_the_optimistic_ground_only_and_walk_forward_figures_stand_beside_the_headline(pool):
    table = DRIVE.with_column(replace(DRIVE.column("RQD"), role=Role.MACHINE))
    result = run(pool, "linear", table=table, validation=Validation(chainage="Chainage", walk_forward=True))
    model, x, y = result.model(), result.samples.x, result.samples.y
    ground = cross_val_predict(LinearRegression(), x[:, [0, 2]], y, cv=result.folds)
    assert model.scores[Part.GROUND_CV]["rmse"] == pytest.approx(root_mean_squared_error(y, ground))
    ahead = LinearRegression().fit(x[:50], y[:50]).predict(x[50:75])
    np.testing.assert_allclose(model.predictions[Part.WALK_FORWARD][50:75], ahead)
    assert "Random folds (optimistic)" in [name for name, _, _ in summary.figures(result)]


def test_a_held_out_category_takes_no_part_in_fitting(pool):
    zone = Column(
        "Zone", (np.arange(150) % 3).astype(float), Kind.CATEGORY, role=Role.IGNORE, levels=("I", "II", "III")
    )
    result = run(
        pool, "linear", table=TABLE.with_column(zone), validation=Validation(held_out=("Zone", "iii"))
    )
    rest, aside = result.samples, result.validation_set
    assert (len(rest), len(aside)) == (100, 50)
    expected = LinearRegression().fit(rest.x, rest.y).score(aside.x, aside.y)
    assert result.model().scores[Part.VALIDATION]["r2"] == pytest.approx(expected)


def test_moving_a_row_into_the_held_out_category_makes_a_study_stale():
    def zoned(first_held_out):
        codes = (np.arange(150) >= first_held_out).astype(float)
        return TABLE.with_column(Column("Zone", codes, Kind.CATEGORY, role=Role.IGNORE, levels=("I", "II")))

    result = study.prepare(
        zoned(100), recipe_for(TABLE, "gbm", validation=Validation(held_out=("Zone", "II")))
    )
    assert not result.is_stale(zoned(100))
    assert result.is_stale(zoned(99))


def test_repeated_folds_pool_every_repeat(pool):
    result = run(pool, "linear", validation=Validation(repeats=3))
    errors = [fold["rmse"] for fold in result.model().fold_scores]
    assert len(set(errors)) == 15
    assert result.model().scores[Part.CV]["rmse"] == pytest.approx(np.sqrt(np.mean(np.square(errors))))


def test_the_learning_curve_tells_a_hungry_model_from_a_sated_one(pool):
    result = run(pool, "linear", "lightgbm")
    assert "levelled off" in learning_curve(result, "linear", pool).verdict
    assert "still falling" in learning_curve(result, "lightgbm", pool).verdict


def test_a_study_is_stale_only_when_its_own_columns_change():
    result = study.prepare(TABLE, recipe_for(TABLE, "gbm"))
    assert not result.is_stale(DRIVE)
    assert result.is_stale(replace(TABLE, excluded=np.arange(150) == 3))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"validation": Validation(Scheme.GROUPED)}, "needs a group column"),
        ({"validation": Validation(folds=1)}, "folds must be from 2"),
        ({"inputs": ("UCS", "PR")}, "both the target and an input"),
        ({"inputs": ()}, "no input"),
        (
            {"target": "Noise", "inputs": ("UCS",), "preprocessing": Preprocessing(log_target=True)},
            "above zero",
        ),
    ],
)
def test_a_recipe_that_cannot_run_is_refused_in_one_sentence(changes, message):
    with pytest.raises(UserError, match=message):
        study.prepare(TABLE, replace(recipe_for(TABLE, "gbm"), **changes))


def test_a_model_recommended_for_obeying_directions_is_not_called_the_most_accurate(pool):
    result = run(pool, "lightgbm", "knn", monotone={"UCS": 1})  # the rate really falls with UCS
    assert result.model().key == "lightgbm" and result.model("knn").cv_rmse < result.model().cv_rmse
    assert summary.figures(result)[0][2].endswith("of the models that obey the directions.")
