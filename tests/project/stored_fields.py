"""The project format as a value, to compare with the one that was frozen."""

import dataclasses
import typing
from enum import StrEnum
from typing import Any

from engine.predictors.base import Predictor
from engine.project.schema import element_type, fields, is_array, is_subclass, options, predictor_kinds


def describe(root: type) -> dict[str, Any]:
    """Every stored class under `root`, with its fields' types."""
    found: dict[str, Any] = {}

    def name(hint: Any) -> str:
        if len(options(hint)) > 1:
            return " | ".join(map(name, options(hint)))
        if is_array(hint):
            return f"array[{element_type(hint) or 'any'}]"
        if origin := typing.get_origin(hint):
            return f"{origin.__name__}[{', '.join(map(name, typing.get_args(hint)))}]"
        if hint is ...:
            return "..."
        title = (
            f"{hint.__name__} ({hint.kind})"
            if "kind" in vars(hint) and is_subclass(hint, Predictor)
            else hint.__name__
        )
        if is_subclass(hint, StrEnum):
            found[title] = sorted(member.value for member in hint)
        elif dataclasses.is_dataclass(hint) and isinstance(hint, type):
            # Classes of one name in two modules are told apart by their package.
            title = f"{hint.__module__.split('.')[1]}.{title}"
            if title not in found:
                found[title] = {}
                found[title] = {field: name(own) for field, own in fields(hint).items()}
        return title

    for cls in (root, *predictor_kinds().values()):
        name(cls)
    return dict(sorted(found.items()))
