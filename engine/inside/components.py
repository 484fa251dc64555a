"""The principal components that a study's models were fitted to."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Matrix, Vector, spread_rows
from engine.inside.features import Features
from engine.models import catalog
from engine.models.preprocessing import principal_components
from engine.result import Result
from engine.sheet import Field, Sheet


@dataclass(frozen=True, eq=False)
class Components:
    labels: list[str]  # of the inputs, a category's levels each by itself
    eigenvalues: Vector  # of their correlation matrix, largest first
    loadings: Matrix  # inputs × the components that were kept

    @property
    def kept(self) -> int:
        return self.loadings.shape[1]

    @property
    def shares(self) -> Vector:
        return 100 * self.eigenvalues / self.eigenvalues.sum()

    @property
    def summary(self) -> str:
        return (
            f"The models use {self.kept} of {len(self.eigenvalues)} components, which hold "
            f"{self.shares[: self.kept].sum():.1f}% of the inputs' variance."
        )

    def eigenvalue_sheet(self) -> Sheet:
        percent = "{:.1f}".format
        fields = (
            Field("Component", [f"PC{i + 1}" for i in range(len(self.eigenvalues))]),
            Field("Eigenvalue", self.eigenvalues, "{:.3f}".format, "Its variance; one input's is 1."),
            Field("Share (%)", self.shares, percent, "Of the variance of all standardised inputs."),
            Field("Cumulative (%)", np.cumsum(self.shares), percent, "This and all earlier components."),
        )
        return Sheet("Eigenvalues", fields, f"{self.summary} They are in bold.", tuple(range(self.kept)))

    def loading_sheet(self) -> Sheet:
        text = "The weight of each standardised input in this component."
        fields = [Field(f"PC{i + 1}", v, "{:z.3f}".format, text) for i, v in enumerate(self.loadings.T)]
        leading = self.labels[int(np.abs(self.loadings[:, 0]).argmax())]
        caption = f"A component is the sum of loading × standardised input. In PC1, {leading} weighs most."
        return Sheet("Loadings", (Field("Input", self.labels), *fields), caption)


def components(result: Result) -> Components | None:
    """Those of the final fit that saw most rows, or None where no model used any."""
    rows = len(result.samples)
    fits = [
        (min(catalog.entry(model.key).most_rows or rows, rows), model.predictor)
        for model in result.fitted
        if model.predictor and model.predictor.encoding.rotation is not None
    ]
    if not fits:
        return None
    seen, pipeline = max(fits, key=lambda fit: fit[0])
    encoding, features = pipeline.encoding, Features(pipeline, result.samples)
    x = result.samples.x[spread_rows(rows, seen, result.recipe.seed)]
    eigenvalues, loadings = principal_components(replace(encoding, rotation=None).apply(x))
    return Components(
        [features.label(j) for j in range(len(loadings))], eigenvalues, loadings[:, : encoding.width]
    )
