"""The tree ensembles, at their libraries' defaults."""

from functools import partial

from engine.models.catalog.entry import Entry, Setting
from engine.recipe import Value

_ensemble = partial(Entry, family="Tree ensembles", blank_flags=True, explain_rows=2000, most_rows=200_000)
# Fully grown trees hold a node for every row or two, so a forest's size is bounded through its rows.
_forest = partial(_ensemble, most_rows=20_000)


def _trees(name: str, default: int, *grid: int) -> Setting:
    text = "How many trees are combined. More are steadier, and slower."
    return Setting(name, "Trees", int, default, text, 1, 5000, grid=grid)


def _depth(name: str, default: int | None, *grid: Value, high: int = 64) -> Setting:
    text = "The most questions that a tree may ask about one sample."
    return Setting(name, "Depth", int, default, text, 1, high, unset="no limit", grid=grid, search=(2, 8))


def _rate(default: float | None, *grid: Value) -> Setting:
    text = "How much each new tree may correct the ones before it."
    return Setting(
        "learning_rate", "Learning rate", float, default, text, 1e-4, 2, grid=grid, search=(0.01, 1), log=True
    )


def _leaf(name: str, default: int, *grid: int) -> Setting:
    text = "The fewest samples that one leaf may rest on."
    return Setting(name, "Smallest leaf", int, default, text, 1, 10_000, grid=grid, search=(1, 30), log=True)


_ROWS = Setting(
    "subsample",
    "Share of rows",
    float,
    1.0,
    "The share of rows that each tree sees.",
    0.1,
    1,
    search=(0.5, 1),
)
_FOREST = (
    _trees("n_estimators", 100),
    Setting(
        "max_features",
        "Inputs per split",
        int,
        None,
        "How many inputs, drawn at random, each split chooses from.",
        1,
        500,
        unset="all",
        grid=(1, 2, 4, None),
    ),
    _leaf("min_samples_leaf", 1, 1, 3, 8),
    _depth("max_depth", None),
)

ENTRIES = (
    _forest(
        key="random-forest",
        name="Random forest",
        description="The mean of many deep trees, each grown on a resample of the rows.",
        estimator="engine.models.forests:RandomForest",
        settings=_FOREST,
        monotone="monotonic_cst",
        cost=0.25,
    ),
    _forest(
        key="extra-trees",
        name="Extra trees",
        description="A forest whose splits are drawn at random, which gives smoother curves.",
        estimator="engine.models.forests:ExtraTrees",
        settings=_FOREST,
        monotone="monotonic_cst",
        cost=0.15,
    ),
    _ensemble(
        key="adaboost",
        name="AdaBoost",
        description="The weighted median of small trees, each aimed at the samples missed so far.",
        estimator="engine.models.forests:AdaBoost",
        settings=(
            _trees("n_estimators", 50, 50, 150),
            _rate(1.0, 0.1, 0.3, 1.0),
            Setting(
                "loss",
                "Loss",
                str,
                "linear",
                "How strongly large errors are weighted.",
                choices=("linear", "square", "exponential"),
                grid=("linear", "square"),
            ),
        ),
        most_rows=50_000,
        cost=0.07,
    ),
    _ensemble(
        key="gbm",
        name="GBM",
        description="Gradient boosting: a sum of small trees, each fitted to the error left so far.",
        estimator="engine.models.forests:GradientBoosting",
        settings=(
            _trees("n_estimators", 100, 100, 300),
            _rate(0.1, 0.03, 0.1),
            _depth("max_depth", 3, 2, 3, 5),
            _leaf("min_samples_leaf", 1),
            _ROWS,
        ),
        most_rows=50_000,
        cost=0.12,
    ),
    _ensemble(
        key="xgboost",
        name="XGBoost",
        description="Gradient boosting with a penalty on large leaves.",
        estimator="engine.models.xgboost_trees:XGBoost",
        settings=(
            _trees("n_estimators", 100, 100, 300),
            _rate(0.3, 0.03, 0.1, 0.3),
            _depth("max_depth", 6, 3, 6),
            _leaf("min_child_weight", 1),
            _ROWS,
        ),
        fixed={"n_jobs": 1},
        monotone="monotone_constraints",
        cost=0.06,
    ),
    _ensemble(
        key="lightgbm",
        name="LightGBM",
        description="Gradient boosting that grows the most useful leaf first; quick on long logs.",
        estimator="engine.models.lightgbm_trees:LightGBM",
        settings=(
            _trees("n_estimators", 100, 100, 300),
            _rate(0.1, 0.03, 0.1),
            Setting(
                "num_leaves",
                "Leaves",
                int,
                31,
                "The most leaves in one tree.",
                2,
                1024,
                search=(4, 64),
                log=True,
            ),
            _leaf("min_child_samples", 20, 5, 20),
        ),
        # Left to itself LightGBM times two ways of building histograms, and picks the quicker.
        fixed={"n_jobs": 1, "verbose": -1, "deterministic": True, "force_col_wise": True},
        monotone="monotone_constraints",
        cost=0.03,
    ),
    _ensemble(
        key="catboost",
        name="CatBoost",
        description="Gradient boosting of symmetric trees; usually strong without tuning.",
        estimator="engine.models.catboost_trees:CatBoost",
        settings=(
            _trees("iterations", 1000),
            _rate(None, 0.02, 0.06),
            _depth("depth", 6, 4, 6, high=12),
        ),
        monotone="monotone_constraints",
        cost=0.6,
    ),
    _forest(
        key="bagged-trees",
        name="Bagged trees",
        description="The mean of trees grown on resamples, with the error on the rows that each left out.",
        estimator="engine.models.forests:BaggedTrees",
        settings=(_trees("n_estimators", 50, 50, 150), _leaf("min_samples_leaf", 5, 1, 5, 10)),
        monotone="monotonic_cst",
        cost=0.08,
    ),
)
