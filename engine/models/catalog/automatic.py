"""The automatic blend and the Gaussian process."""

from engine.models.catalog.entry import Entry
from engine.recipe import Scaling

ENTRIES = (
    Entry(
        key="auto",
        name="Auto",
        family="Automatic",
        description="A blend of models, weighted by how well each predicts rows that it has not seen.",
        estimator="engine.models.automatic:Automatic",
        scaling=Scaling.NONE,
        scale_target=False,
        blank_flags=True,
        takes_preprocessing=False,
        monotone="directions",
        explain_rows=60,
        cost=2.5,
    ),
    Entry(
        key="gaussian-process",
        name="Gaussian process",
        family="Automatic",
        description="A smooth surface over a straight trend; it learns how far each input reaches.",
        estimator="engine.models.gaussian_process:GaussianProcess",
        scaling=Scaling.BOX_COX,
        most_rows=2000,
        explain_rows=150,
        cost=0.5,
    ),
)
