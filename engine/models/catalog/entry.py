"""What the program knows about a model without importing it."""

from dataclasses import dataclass, field

from engine.errors import UserError
from engine.recipe import Scaling, Value


@dataclass(frozen=True)
class Setting:
    """A constructor parameter that the user may change."""

    name: str
    label: str
    type: type  # int, float, bool or str
    default: Value  # None: the model decides, as `unset` words it
    help: str
    low: float = 0
    high: float = 1e9
    choices: tuple[str, ...] = ()
    unset: str = "automatic"
    grid: tuple[Value, ...] = ()  # tried by a grid search
    search: tuple[float, float] | None = None  # Optuna's range; without one it draws from `grid`
    log: bool = False  # that range is searched on a logarithmic scale

    def text(self, value: Value) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return self.unset if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)

    def checked(self, value: Value) -> Value:
        """`value`, which may be text as typed, as this setting's type."""
        text = str(value).strip()
        if self.default is None and (value is None or text.lower() in ("", "none", self.unset)):
            return None
        if self.type is bool:
            if text.lower() not in ("true", "false", "yes", "no"):
                raise UserError(f'{self.label} must be true or false, not "{text}".')
            return text.lower() in ("true", "yes")
        if self.type is str:
            if self.choices and text not in self.choices:
                raise UserError(f'{self.label} must be one of {", ".join(self.choices)}, not "{text}".')
            return text
        try:
            number = self.type(text)
        except ValueError:
            number = None
        if number is None or not self.low <= number <= self.high:
            kind = "a whole number" if self.type is int else "a number"
            raise UserError(f'{self.label} must be {kind} from {self.low:g} to {self.high:g}, not "{text}".')
        return number


@dataclass(frozen=True)
class Entry:
    key: str
    name: str
    family: str  # its heading in the model panel
    description: str  # one line
    estimator: str  # "module:Class"; see engine.models.fitting for what the class provides
    settings: tuple[Setting, ...] = ()
    fixed: dict[str, Value] = field(default_factory=dict)  # constructor parameters that are not the user's
    # Preprocessing by default. A model that is read as rules or an equation takes none, and scales within.
    scaling: Scaling = Scaling.STANDARD
    scale_target: bool = True
    one_hot: bool = True  # False: it takes a category as one column of level codes
    blank_flags: bool = False  # it also gets a column that says where an input was blank
    takes_preprocessing: bool = True  # False: the recipe's scaling, PCA and log target are not for it
    monotone: str = ""  # the constructor parameter that takes −1, 0 or +1 per feature, if it can obey them
    most_rows: int | None = None  # a larger training set is sampled down to this, and the result says so
    explain_rows: int = 200  # rows that an explanation may average over; fewer for a model slow to predict
    cost: float = 0.1  # seconds to fit 1,000 rows, roughly: the slowest fits start first

    def setting(self, name: str) -> Setting:
        for setting in self.settings:
            if setting.name == name:
                return setting
        known = ", ".join(setting.name for setting in self.settings) or "none"
        raise UserError(f'{self.name} has no setting "{name}"; its settings are: {known}.')

    def resolved(self, chosen: dict[str, Value]) -> dict[str, Value]:
        """Every setting's value: the user's, checked, or else the default."""
        defaults = {setting.name: setting.default for setting in self.settings}
        return defaults | {name: self.setting(name).checked(value) for name, value in chosen.items()}
