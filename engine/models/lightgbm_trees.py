"""LightGBM, and its flat form."""

from typing import Any

import numpy as np
from lightgbm import LGBMRegressor

from engine.predictors.trees import LEAF, Tree, Trees


class LightGBM(LGBMRegressor):
    """Ke et al. (2017)."""

    def predictor(self) -> Trees:
        trees = [_flat(tree["tree_structure"]) for tree in self.booster_.dump_model()["tree_info"]]
        return Trees.join(trees, single_precision=False)


def _flat(root: dict[str, Any]) -> Tree:
    nodes, rows = [root], []
    for node in nodes:
        if "leaf_value" in node:
            rows.append((LEAF, 0.0, 0, 0, node["leaf_value"]))
        else:
            rows.append((node["split_feature"], node["threshold"], len(nodes), len(nodes) + 1, 0.0))
            nodes += [node["left_child"], node["right_child"]]
    return Tree(*map(np.array, zip(*rows, strict=True)))
