"""Single trees and rule sets."""

from functools import partial

from engine.models.catalog.entry import Entry, Setting
from engine.recipe import Scaling

_readable = partial(
    Entry, family="Trees and rules", scaling=Scaling.NONE, scale_target=False, blank_flags=True
)

_LIMITS = (
    Setting("depth", "Depth", int, 5, "The most questions asked about one sample.", 1, 12, grid=(2, 3, 5, 8)),
    Setting(
        "parent_percent",
        "Smallest parent (%)",
        float,
        2.0,
        "A node with a smaller share of the rows is not split.",
        0,
        100,
    ),
    Setting(
        "child_percent",
        "Smallest child (%)",
        float,
        1.0,
        "No branch may hold a smaller share of the rows.",
        0.1,
        50,
        grid=(1.0, 3.0, 8.0),
        search=(0.5, 15),
        log=True,
    ),
)

ENTRIES = (
    _readable(
        key="cart",
        name="CART",
        description="One tree of yes-or-no questions, pruned back to the size that predicts best.",
        estimator="engine.models.cart:CART",
        settings=(
            *_LIMITS,
            Setting(
                "least_gain",
                "Least gain",
                float,
                1e-4,
                "A split must explain at least this share of the target's variance.",
                0,
                1,
            ),
            Setting(
                "prune", "Prune", bool, True, "Cut back the branches that do not help in cross-validation."
            ),
        ),
        most_rows=20_000,
        explain_rows=2000,
        cost=0.015,
    ),
    _readable(
        key="chaid",
        name="CHAID",
        description="One tree that splits several ways at once, wherever the groups differ significantly.",
        estimator="engine.models.chaid:CHAID",
        settings=(
            *_LIMITS,
            Setting(
                "split_alpha",
                "Significance to split",
                float,
                0.05,
                "A node is split when the F test's p is at most this.",
                1e-6,
                1,
                grid=(0.01, 0.05),
            ),
            Setting(
                "merge_alpha",
                "Significance to merge",
                float,
                0.05,
                "Two groups are merged when the F test's p is above this.",
                1e-6,
                1,
            ),
            Setting(
                "bonferroni",
                "Bonferroni adjustment",
                bool,
                True,
                "Allow for the number of ways in which an input could have been grouped.",
            ),
            Setting(
                "bins",
                "Intervals",
                int,
                10,
                "How many intervals of like size a number is cut into before merging.",
                2,
                64,
            ),
        ),
        one_hot=False,
        explain_rows=1000,
        cost=0.01,
    ),
    _readable(
        key="cubist",
        name="Cubist",
        description="If–then rules with a straight-line equation each, corrected by the nearest samples.",
        estimator="engine.models.cubist_rules:Cubist",
        settings=(
            Setting(
                "committees",
                "Committees",
                int,
                10,
                "How many rule sets are averaged; each makes up for the errors of the one before.",
                1,
                100,
                grid=(1, 5, 10, 50, 75, 100),
            ),
            Setting(
                "neighbours",
                "Neighbours",
                int,
                None,
                "How many similar samples correct the rules; 0 for none. Automatic is by cross-validation.",
                0,
                9,
                grid=(0, 1, 3, 5, 7, 9),
            ),
            Setting("most_rules", "Most rules", int, 100, "The most rules in one rule set.", 1, 1000),
            Setting(
                "extrapolation",
                "Extrapolation",
                float,
                0.05,
                "How far a rule may predict beyond the values it has seen, as a share of their range.",
                0,
                1,
            ),
        ),
        most_rows=10_000,
        cost=0.25,
    ),
)
