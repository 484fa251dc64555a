"""The Gaussian process as a model of its own."""

from typing import Self

from engine.arrays import Matrix, Vector
from engine.models.blend.evidence import Style
from engine.models.blend.member import Lesson
from engine.models.blend.process import fit_process
from engine.models.context import Context
from engine.models.estimator import Regressor
from engine.predictors.kernels import Kernel

_LAYERS = {
    "two scales": Style.kernels,
    "smooth": (Kernel.MATERN_52,),
    "moderate": (Kernel.MATERN_32,),
    "rough": (Kernel.EXPONENTIAL,),
}


class GaussianProcess(Regressor):
    """A linear trend plus Matérn kernels with one length per input; see engine.models.blend.evidence.

    It learns a Box–Cox power for each input. An input with a direction acts through the trend alone.
    """

    def __init__(
        self,
        surface: str = "two scales",
        robust: bool = False,
        directions: tuple[int, ...] | None = None,
        random_state: int = 0,
    ) -> None:
        self.surface = surface
        self.robust = robust
        self.directions = directions
        self.random_state = random_state

    def fit(self, X: Matrix, y: Vector, context: Context | None = None) -> Self:
        lesson = Lesson.of(*self._training(X, y), context, self.directions, self.random_state)
        member = fit_process(lesson, Style(_LAYERS[self.surface], robust=self.robust, blocks=3))
        self.predictor_, self.details_ = member.predictor, member.details
        return self

    def details(self) -> dict[str, Vector]:
        """Each column's power, and its length in standard deviations (NaN where it has a direction)."""
        return self.details_
