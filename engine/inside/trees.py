"""A CART or CHAID tree as nested questions, and as one rule per leaf."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.inside.features import Features
from engine.predictors.multiway import MultiwayTree
from engine.predictors.trees import LEAF, Trees
from engine.sheet import Field, Sheet

Spans = list[tuple[float, float]]


@dataclass(frozen=True)
class Node:
    name: str  # of the input that its parent asks about: "UCS"
    answer: str  # that leads here: "≤ 120 MPa"
    path: str  # all the answers from the root, with those about one input combined
    rows: int
    value: float  # in the target's unit
    p_value: float  # of its own split, under CHAID
    children: tuple[Node, ...]

    def leaves(self) -> Iterator[Node]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


def read_tree(tree: Trees | MultiwayTree, details: dict[str, Vector], features: Features) -> Node:
    p_values = details.get("p_values", np.full(len(tree.feature), np.nan))

    def words(feature: int, spans: Spans) -> str:
        return f"{features.name(feature)} {features.answer(feature, spans)}"

    def node(index: int, name: str, answer: str, known: dict[int, Spans]) -> Node:
        feature, children = int(tree.feature[index]), []
        for child, spans in _branches(tree, index).items():
            before = known.get(feature, [(-math.inf, math.inf)])
            both = [(max(a, c), min(b, d)) for a, b in before for c, d in spans if max(a, c) < min(b, d)]
            children.append(
                node(child, features.name(feature), features.answer(feature, both), known | {feature: both})
            )
        path = " and ".join(words(*item) for item in known.items()) or "All samples"
        value = features.value(details["mean"][index])
        return Node(name, answer, path, int(details["rows"][index]), value, p_values[index], tuple(children))

    return node(0, "All", "samples", {})


def _branches(tree: Trees | MultiwayTree, node: int) -> dict[int, Spans]:
    if tree.feature[node] == LEAF:
        return {}
    if isinstance(tree, Trees):
        cut = tree.number[node]
        return {node + tree.left[node]: [(-math.inf, cut)], node + tree.right[node]: [(cut, math.inf)]}
    branches: dict[int, Spans] = {}
    for branch in np.flatnonzero(tree.parent == node):
        branches.setdefault(tree.child[branch], []).append((tree.low[branch], tree.high[branch]))
    return branches


def leaf_sheet(root: Node, features: Features) -> Sheet:
    leaves, target = list(root.leaves()), features.samples.target
    mean = "geometric mean" if features.target.log else "mean"
    lead = f"The tree has {wording.count(len(leaves), 'leaf', 'leaves')}, and a sample reaches one of them."
    return Sheet(
        "Leaves as rules",
        (
            Field(
                wording.labelled("Prediction", target.unit),
                [leaf.value for leaf in leaves],
                help=f"The {mean} {target.name} in the leaf.",
            ),
            Field("Samples", [leaf.rows for leaf in leaves], help="Training rows that reach the leaf."),
            Field("If", [leaf.path for leaf in leaves], help="Every answer on the way to the leaf."),
        ),
        " ".join([lead, *features.notes()]),
    )
