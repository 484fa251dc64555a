"""Inside CART, CHAID and Cubist."""

from functools import partial

from engine.inside.features import Features
from engine.inside.rules import rule_text, usage_sheet
from engine.inside.trees import Node, leaf_sheet, read_tree
from engine.predictors.multiway import MultiwayTree
from engine.predictors.rules import CorrectedRules, Rules
from engine.predictors.trees import Trees
from engine.result import ModelResult, Result
from engine.sheet import Sheet
from gui import theme
from gui.exhibits.choices import choice_figure
from gui.exhibits.exhibit import Exhibit, Figure, Passage
from gui.plots import tree
from gui.plots.printing import PAGE_WIDTH


def exhibits(result: Result, model: ModelResult) -> list[Exhibit]:
    if model.predictor is None or model.key not in ("cart", "chaid", "cubist"):
        return []
    core, details, colour = model.predictor.core, model.details, theme.model_colour(model.key)
    features, found = Features(model.predictor, result.samples), list[Exhibit]()
    if isinstance(core, Trees | MultiwayTree):
        root = read_tree(core, details, features)
        leaves = leaf_sheet(root, features)
        found += [_tree(root, leaves, features, colour), leaves]
        if "leaves" in details:
            tried = details["leaves"], details["pruning_errors"]
            found.append(
                choice_figure("Pruning", "Leaves", *tried, len(leaves), features.error_label, colour)
            )
    elif isinstance(core, Rules | CorrectedRules):
        found += [Passage("Rules", *rule_text(core, details, features)), usage_sheet(core, details, features)]
        if "neighbours" in details:
            tried = details["neighbours"], details["neighbour_errors"]
            count = core.count if isinstance(core, CorrectedRules) else 0
            found.append(
                choice_figure("Neighbours tried", "Neighbours", *tried, count, features.error_label, colour)
            )
    return found


def _tree(root: Node, leaves: Sheet, features: Features, colour: str) -> Figure:
    boxes, target = tree.arrange(root), features.samples.target
    if root.children:
        caption = (
            f"Follow the true statements from the left to a prediction of {target.name}; a stronger colour is "
            f"a higher one. The first question is about {root.children[0].name}."
        )
    else:
        caption = "No split was found that holds up, so the tree predicts one value for every sample."
    if any(box.folded for box in boxes):
        caption += f' Deeper branches are folded; "{leaves.title}" lists all {len(leaves)}.'
    height = tree.count_rows(boxes) * tree.ROW_HEIGHT + 24
    return Figure(
        "Tree",
        partial(tree.draw_tree, boxes=boxes, name=target.name, unit=target.unit, colour=colour),
        " ".join([caption, *features.notes()]),
        lambda: leaves,
        aspect=min(height / PAGE_WIDTH, 1.2),
        least_height=height,
    )
