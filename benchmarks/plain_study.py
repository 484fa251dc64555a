"""The seven-ensemble study as a plain scikit-learn script: the peer of benchmarks/training.py."""

import sys

import pandas as pd
from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from sklearn import ensemble
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from xgboost import XGBRegressor

table = pd.read_csv(sys.argv[1]).to_numpy(float)
x, y = table[:, :-1], table[:, -1]
x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.2, random_state=0)
for model in (
    ensemble.RandomForestRegressor(random_state=0),
    ensemble.ExtraTreesRegressor(random_state=0),
    ensemble.AdaBoostRegressor(random_state=0),
    ensemble.GradientBoostingRegressor(random_state=0),
    XGBRegressor(),
    LGBMRegressor(verbose=-1),
    CatBoostRegressor(verbose=0, allow_writing_files=False),
):
    scores = cross_val_score(model, x, y, cv=KFold(5, shuffle=True, random_state=0))
    model.fit(x_train, y_train)
    importance = permutation_importance(model, x_test, y_test, n_repeats=10, random_state=0).importances_mean
    for feature in range(x.shape[1]):
        partial_dependence(model, x_train, [feature], grid_resolution=50, method="brute")
    partial_dependence(model, x_train, importance.argsort()[-2:].tolist(), grid_resolution=30, method="brute")
    print(type(model).__name__, scores.mean())
