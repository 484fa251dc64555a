"""Models that are one equation."""

from functools import partial

from engine.models.catalog.entry import Entry
from engine.recipe import Scaling

_equation = partial(Entry, family="Equations", scaling=Scaling.NONE, scale_target=False, explain_rows=2000)

ENTRIES = (
    _equation(
        key="linear",
        name="Linear regression",
        description="A straight-line equation in all inputs, with the standard error of each coefficient.",
        estimator="engine.models.linear:LinearRegression",
        cost=0.003,
    ),
)
