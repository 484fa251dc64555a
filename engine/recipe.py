"""What to learn from a table, and how. The window and the command line build the same value."""

from dataclasses import dataclass, field
from enum import StrEnum

from engine import wording
from engine.arrays import Mask
from engine.data.table import Table
from engine.data.units import convert

Value = bool | int | float | str | None


class Scheme(StrEnum):
    AUTO = "auto"
    RANDOM = "random"
    BLOCKED = "blocked"
    GROUPED = "grouped"


class Scaling(StrEnum):
    DEFAULT = "default"  # whatever each model needs
    NONE = "none"
    MIN_MAX = "min-max"
    STANDARD = "standard"
    BOX_COX = "box-cox"  # Yeo–Johnson for an input that is not all positive; then standardised


class Search(StrEnum):
    GRID = "grid"
    OPTUNA = "optuna"


@dataclass(frozen=True)
class Tuning:
    search: Search = Search.GRID
    grid: dict[str, tuple[Value, ...]] = field(default_factory=dict)  # empty: the catalog's grid
    trials: int = 30
    seconds: float | None = None  # Optuna's budget for each fit; a run limited by time is not repeatable


@dataclass(frozen=True)
class ModelChoice:
    key: str
    settings: dict[str, Value] = field(default_factory=dict)  # only those that differ from the catalog's
    tuning: Tuning | None = None


@dataclass(frozen=True)
class Preprocessing:
    scaling: Scaling = Scaling.DEFAULT
    log_target: bool = False
    pca_share: float | None = None  # keep the principal components that explain this share of the variance


@dataclass(frozen=True)
class Validation:
    scheme: Scheme = Scheme.AUTO
    chainage: str | None = None
    group: str | None = None
    folds: int = 5
    repeats: int = 1
    test_share: float = 0.2
    stratified: bool = False  # random folds and split hold low and high targets in like shares
    walk_forward: bool = False  # also train on the drive so far and predict the next stretch
    # A validation set, scored and ranked by itself: the rows with one level of a column, or another table.
    held_out: tuple[str, str] | None = None
    other_table: Table | None = None


@dataclass(frozen=True)
class Stretch:
    """The rows whose chainage, or ring number, lies between two values."""

    column: str
    low: float
    high: float
    unit: str = ""

    @property
    def text(self) -> str:
        span = f"{wording.short(self.low, 4)} to {wording.short(self.high, 4)}"
        return f"{span} {self.unit}" if self.unit else f"{self.column} {span}"

    def rows(self, table: Table) -> Mask:
        column = table.column(self.column)
        values = column.values
        if self.unit and column.unit and column.unit != self.unit:
            values = convert(values, column.unit, self.unit)
        slack = 1e-9 * max(abs(self.low), abs(self.high))
        return (values >= self.low - slack) & (values <= self.high + slack)


@dataclass(frozen=True)
class Recipe:
    target: str
    inputs: tuple[str, ...]
    models: tuple[ModelChoice, ...]
    validation: Validation = Validation()
    preprocessing: Preprocessing = Preprocessing()
    seed: int = 0
    # By input: +1 where the target only rises with it, −1 where it only falls.
    monotone: dict[str, int] = field(default_factory=dict)
    metrics: tuple[str, ...] = ("r2", "rmse", "mae", "vaf", "a20")  # shown, and counted in Zorlu's ranking
    preset: str = ""
    withheld: Stretch | None = None  # not learnt from, so that a backtest can forecast it
