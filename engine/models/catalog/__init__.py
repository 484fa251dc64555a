"""One entry per model. The panel, the command line, tuning and the report all read it."""

from collections.abc import Iterable

from engine.errors import UserError
from engine.models.catalog import automatic, ensembles, equations, neighbours, networks, rules
from engine.models.catalog.entry import Entry

ENTRIES = {
    entry.key: entry
    for family in (automatic, ensembles, rules, neighbours, networks, equations)
    for entry in family.ENTRIES
}

SETS = {
    "trees": ("random-forest", "extra-trees", "adaboost", "gbm", "xgboost", "lightgbm", "catboost"),
    "all": tuple(key for key in ENTRIES if key not in ("auto", "formula")),
}


def entry(key: str) -> Entry:
    if key not in ENTRIES:
        raise UserError(f'There is no model "{key}"; "rockcast models" lists them.')
    return ENTRIES[key]


def expand(keys: Iterable[str]) -> tuple[str, ...]:
    """Model keys in any case, with each named set replaced by its members."""
    members = (member for key in keys for member in SETS.get(key.lower(), (key.lower(),)))
    return tuple(dict.fromkeys(entry(key).key for key in members))
