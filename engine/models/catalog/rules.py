"""Single trees and rule sets."""

from functools import partial

from engine.models.catalog.entry import Entry, Setting
from engine.recipe import Scaling

_readable = partial(
    Entry, family="Trees and rules", scaling=Scaling.NONE, scale_target=False, blank_flags=True
)

ENTRIES = (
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
