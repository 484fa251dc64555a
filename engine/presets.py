"""The five published studies, each as the models, preprocessing, split and metrics of a recipe."""

from dataclasses import dataclass, replace

from engine.errors import UserError
from engine.models.catalog import SETS
from engine.recipe import ModelChoice, Preprocessing, Recipe, Scaling, Tuning, Value


@dataclass(frozen=True)
class Preset:
    key: str
    name: str
    description: str
    paper: str  # its title
    models: tuple[ModelChoice, ...]
    preprocessing: Preprocessing
    test_share: float
    metrics: tuple[str, ...]
    stratified: bool = False


_ZORLU_METRICS = ("r2", "rmse", "mae", "vaf", "a20")
# The PCA paper names no weight decay, and a validation phase but not its size: this is MATLAB's default.
_MARQUARDT: dict[str, Value] = {"decay": 0.0, "hold_out": 0.15}

PRESETS = (
    Preset(
        "tree-ensembles",
        "Tree ensembles",
        "Seven tree ensembles and the best trend line; min–max scaling; an 80/20 split.",
        "Tree-Based Solution Frameworks for Predicting Tunnel Boring Machine Performance Using Rock "
        "Mass and Material Properties",
        tuple(ModelChoice(key) for key in (*SETS["trees"], "trend")),
        Preprocessing(Scaling.MIN_MAX),
        0.2,
        _ZORLU_METRICS,
    ),
    Preset(
        "knn-svm-trees",
        "KNN, SVM, MLP and single trees",
        "KNN with k of 3–5, SVM, MLP, CART and CHAID; an 80/20 split.",
        "Supervised Machine Learning Techniques to the Prediction of Tunnel Boring Machine Penetration Rate",
        (
            ModelChoice("knn", {"smallest_k": 3, "largest_k": 5}),
            ModelChoice("svm", {"C": 10.0, "gamma": 0.1}),
            ModelChoice("mlp", {"decay": 0.0, "hold_out": 0.3}),
            ModelChoice("cart"),
            ModelChoice("chaid"),
        ),
        Preprocessing(),
        0.2,
        _ZORLU_METRICS,
    ),
    Preset(
        "pca-networks",
        "PCA and hybrid networks",
        "Networks started by bee colony and imperialist search, on principal components; a 70/30 split.",
        "A Novel Combination of PCA and Machine Learning Techniques to Select the Most Important "
        "Factors for Predicting Tunnel Construction Performance",
        (
            ModelChoice("ann-lm", _MARQUARDT | {"search_topology": True}),
            ModelChoice("ann-abc", _MARQUARDT | {"search_topology": True}),
            ModelChoice("ann-ica", _MARQUARDT | {"countries": 500, "empires": 50, "decades": 250}),
            ModelChoice("linear"),
        ),
        Preprocessing(pca_share=0.9),
        0.3,
        ("r2", "rmse", "aae", "vaf"),
    ),
    Preset(
        "brittleness",
        "Brittleness: LGP, LWLR and K*",
        "Linear genetic programming, LWLR, K* and bagged trees; 0–1 scaling; a 75/25 split.",
        "Predicting Rock Brittleness Using a Robust Evolutionary Programming Paradigm and "
        "Regression-Based Feature Selection Model",
        (
            ModelChoice("lgp"),
            ModelChoice("lwlr"),
            ModelChoice("kstar", {"blend": 30}),
            ModelChoice("bagged-trees", {"min_samples_leaf": 1}),
        ),
        Preprocessing(Scaling.MIN_MAX),
        0.25,
        ("r", "rmse", "mape", "si", "willmott", "sd"),
    ),
    Preset(
        "rockfill",
        "Rockfill: Cubist and random forest",
        "Tuned Cubist and random forest, a network and a linear fit; Box–Cox; a stratified 80/20 split.",
        "Random Forests and Cubist Algorithms for Predicting Shear Strengths of Rockfill Materials",
        (
            ModelChoice(
                "cubist",
                tuning=Tuning(grid={"committees": (1, 5, 10, 50, 75, 100), "neighbours": (0, 1, 3, 5, 7, 9)}),
            ),
            # The paper's 260 points, searched anew inside every fold, would take about an hour.
            ModelChoice(
                "random-forest",
                tuning=Tuning(grid={"n_estimators": (50, 150), "max_features": (1, 4, 7, 10, 13)}),
            ),
            ModelChoice("mlp", {"first_layer": 27, "decay": 0.1}),
            ModelChoice("linear"),
        ),
        Preprocessing(Scaling.BOX_COX),
        0.2,
        ("r2", "rmse", "mae"),
        stratified=True,
    ),
)


def preset(key: str) -> Preset:
    for found in PRESETS:
        if found.key == key.lower():
            return found
    raise UserError(f'There is no preset "{key}"; the presets are {", ".join(p.key for p in PRESETS)}.')


def apply_preset(key: str, recipe: Recipe) -> Recipe:
    """`recipe` with a paper's method. Its columns, seed, validation scheme and validation set stay."""
    paper = preset(key)
    return replace(
        recipe,
        models=paper.models,
        preprocessing=paper.preprocessing,
        validation=replace(recipe.validation, test_share=paper.test_share, stratified=paper.stratified),
        metrics=paper.metrics,
        preset=paper.key,
    )
