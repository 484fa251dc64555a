"""XGBoost, and its flat form."""

import msgspec
import numpy as np
from xgboost import XGBRegressor

from engine.predictors.trees import LEAF, Tree, Trees


class XGBoost(XGBRegressor):
    """Chen and Guestrin (2016)."""

    def predictor(self) -> Trees:
        learner = msgspec.json.decode(self.get_booster().save_raw("json"))["learner"]
        trees = []
        for tree in learner["gradient_booster"]["model"]["trees"]:
            left, right = np.array(tree["left_children"]), np.array(tree["right_children"])
            numbers = np.array(tree["split_conditions"], np.float32)  # at a leaf, its value
            # XGBoost goes left below the threshold, not at it.
            thresholds = np.nextafter(numbers, np.float32(-np.inf))
            trees.append(
                Tree(np.where(left < 0, LEAF, tree["split_indices"]), thresholds, left, right, numbers)
            )
        return Trees.join(trees, base=float(learner["learner_model_param"]["base_score"].strip("[]")))
