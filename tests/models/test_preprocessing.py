import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler, PowerTransformer, StandardScaler

from engine.models.preprocessing import fit_encoding
from engine.recipe import Scaling

X = np.random.default_rng(0).lognormal(2, 0.6, (200, 4)) @ np.triu(np.ones((4, 4)))


@pytest.mark.parametrize(
    ("scaling", "reference"),
    [
        (Scaling.MIN_MAX, MinMaxScaler()),
        (Scaling.STANDARD, StandardScaler()),
        (Scaling.BOX_COX, PowerTransformer("box-cox")),
    ],
)
def test_scaling_is_learnt_from_training_rows_as_scikit_learn_does(scaling, reference):
    ours = fit_encoding(X[:150], scaling=scaling).apply(X[150:])
    np.testing.assert_allclose(ours, reference.fit(X[:150]).transform(X[150:]), atol=1e-3)


def test_values_that_are_not_positive_get_yeo_johnson():
    column = X[:, :1] - 8
    expected = stats.zscore(stats.yeojohnson(stats.zscore(column[:, 0]))[0])
    np.testing.assert_allclose(
        fit_encoding(column, scaling=Scaling.BOX_COX).apply(column)[:, 0], expected, atol=1e-3
    )


def test_pca_keeps_the_components_that_explain_the_share():
    expected = PCA(0.9).fit_transform(StandardScaler().fit_transform(X))
    np.testing.assert_allclose(np.abs(fit_encoding(X, pca_share=0.9).apply(X)), np.abs(expected), atol=1e-9)


def test_blanks_and_unseen_levels_are_filled_from_the_training_rows():
    train = np.array([[1, 0], [2, 0], [9, 0], [np.nan, 2]])
    encoding = fit_encoding(train, [False, True], blank_flags=True)
    assert encoding.names(["a", "b"], [(), ("x", "y", "z")]) == ["a", "a is blank", "b = x", "b = z"]
    new = np.array([[np.nan, 1], [5, 2], [5, np.nan]])
    assert encoding.apply(new).tolist() == [[2, 1, 0.75, 0.25], [5, 0, 0, 1], [5, 0, 0.75, 0.25]]
