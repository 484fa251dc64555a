"""Models that predict from similar samples."""

from functools import partial

from engine.models.catalog.entry import Entry, Setting

_similar = partial(Entry, family="Similar samples")

ENTRIES = (
    _similar(
        key="svm",
        name="SVM",
        description="A support vector machine: a smooth surface that ignores errors smaller than ε.",
        estimator="engine.models.svm:SupportVectors",
        settings=(
            Setting(
                "C",
                "Penalty C",
                float,
                1.0,
                "How hard the surface bends to reach samples. More fits closer, and takes longer.",
                1e-3,
                1000,
                grid=(0.3, 1.0, 3.0, 10.0),
                search=(0.1, 100),
                log=True,
            ),
            Setting(
                "epsilon",
                "Tolerance ε",
                float,
                0.1,
                "Errors below this many standard deviations of the target cost nothing.",
                0,
                2,
                search=(0.01, 0.5),
                log=True,
            ),
            Setting(
                "gamma",
                "Kernel γ",
                float,
                None,
                "How fast a sample's influence fades with distance. Automatic is 1 / the inputs' total variance.",
                1e-6,
                1000,
                grid=(0.03, 0.1, None, 0.5),
                search=(0.005, 2),
                log=True,
            ),
        ),
        most_rows=8000,
        explain_rows=500,
        cost=0.04,
    ),
)
