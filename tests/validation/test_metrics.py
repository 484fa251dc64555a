import numpy as np
import pytest
from sklearn import metrics as reference

from engine.validation import ranking
from engine.validation.metrics import METRICS, score
from gui.plots.taylor import taylor_place

RANDOM = np.random.default_rng(0)
MEASURED = RANDOM.uniform(1, 5, 50)
PREDICTED = 0.8 * MEASURED + RANDOM.normal(0.3, 0.4, 50)


def test_metrics_match_scikit_learn():
    scores = score(MEASURED, PREDICTED, 3)
    assert scores["r2"] == pytest.approx(reference.r2_score(MEASURED, PREDICTED))
    assert scores["rmse"] == pytest.approx(reference.root_mean_squared_error(MEASURED, PREDICTED))
    assert scores["mae"] == pytest.approx(reference.mean_absolute_error(MEASURED, PREDICTED))
    assert scores["vaf"] == pytest.approx(100 * reference.explained_variance_score(MEASURED, PREDICTED))
    assert scores["mape"] == pytest.approx(
        100 * reference.mean_absolute_percentage_error(MEASURED, PREDICTED)
    )
    assert scores["r"] == pytest.approx(np.corrcoef(MEASURED, PREDICTED)[0, 1])


def test_the_papers_metrics_by_hand():
    scores = score(np.array([8.0, 12, 10, 10]), np.array([10.0, 10, 8, 12]), 1)
    # Ratios 0.8, 1.2, 1.25 and 0.83: predicted/measured would leave out the first instead of the third.
    assert scores["a20"] == 0.75
    assert scores["willmott"] == pytest.approx(1 - 16 / 16)
    assert scores["aae"] == pytest.approx(100 * abs(-0.25 + 1 / 6 + 0.2 - 0.2) / 4)
    assert scores["si"] == pytest.approx(0.2)
    assert scores["adjusted_r2"] == pytest.approx(1 - 2 * 3 / 2)
    assert scores["sd"] == pytest.approx(np.sqrt(16 / 3))


def test_ratio_metrics_are_undefined_at_zero_and_never_infinite():
    scores = score(np.array([0.0, 1, 2]), np.array([0.0, 0, 2]), 1)
    assert [METRICS[key].format(scores[key]) for key in ("mape", "a20", "aae")] == ["–"] * 3
    assert not np.isinf(list(score(np.zeros(3), np.ones(3), 5).values())).any()


def test_the_taylor_diagram_keeps_the_law_of_cosines():
    x, y = taylor_place(MEASURED, PREDICTED)
    spread, own, r = MEASURED.std(), PREDICTED.std(), np.corrcoef(MEASURED, PREDICTED)[0, 1]
    assert np.hypot(x, y) == pytest.approx(own)
    assert (x - spread) ** 2 + y**2 == pytest.approx(own**2 + spread**2 - 2 * own * spread * r)
    assert np.hypot(x - spread, y) == pytest.approx(np.std(PREDICTED - MEASURED))


def test_the_ranking_gives_the_totals_of_the_knn_paper():
    keys = ("r2", "rmse", "vaf", "mae", "a20")
    test = {
        "NN": (0.924, 0.180, 91.735, 0.137, 0.944),
        "SVM": (0.914, 0.183, 91.393, 0.139, 0.981),
        "KNN": (0.907, 0.204, 89.574, 0.157, 0.944),
        "CART": (0.897, 0.216, 88.020, 0.164, 0.944),
        "CHAID": (0.850, 0.252, 83.838, 0.179, 0.944),
    }
    train = {
        "NN": (0.916, 0.173, 91.602, 0.136, 0.967),
        "SVM": (0.942, 0.144, 94.207, 0.114, 0.987),
        "KNN": (0.962, 0.116, 96.226, 0.081, 0.993),
        "CART": (0.944, 0.144, 94.265, 0.104, 0.993),
        "CHAID": (0.934, 0.153, 93.389, 0.110, 0.980),
    }
    parts = [
        {name: dict(zip(keys, row, strict=True)) for name, row in part.items()} for part in (train, test)
    ]
    assert list(ranking.points(parts[0], keys)["SVM"].values()) == [3, 4, 3, 2, 4]
    assert ranking.totals(parts, keys) == {"NN": 31, "SVM": 37, "KNN": 41, "CART": 33, "CHAID": 21}
