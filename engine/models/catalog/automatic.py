"""The automatic blend and the Gaussian process."""

from engine.models.catalog.entry import Entry, Setting
from engine.recipe import Scaling

_SURFACES = ("two scales", "smooth", "moderate", "rough")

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
        most_rows=200_000,
        explain_rows=60,
        cost=2.5,
    ),
    Entry(
        key="gaussian-process",
        name="Gaussian process",
        family="Automatic",
        description="A smooth surface over a straight trend; it learns how far each input reaches.",
        estimator="engine.models.gaussian_process:GaussianProcess",
        settings=(
            Setting(
                "surface",
                "Surface",
                str,
                "two scales",
                "How smooth the surface is. Two scales lays fine detail over a smooth one.",
                choices=_SURFACES,
                grid=_SURFACES,
            ),
            Setting(
                "robust",
                "Discount outliers",
                bool,
                False,
                "Samples that the others fail to predict count for less.",
                grid=(False, True),
            ),
        ),
        scaling=Scaling.NONE,  # it learns a power of each input, for which it needs their zeros
        scale_target=False,
        blank_flags=True,
        monotone="directions",
        most_rows=8000,
        explain_rows=120,
        cost=0.6,
    ),
)
