"""What may be stored in a project, as the dataclasses' type hints state it."""

import dataclasses
import importlib
import pkgutil
import types
import typing
from functools import cache
from typing import Any

import numpy as np

import engine.predictors
from engine.predictors.base import Predictor


@cache
def fields(cls: type) -> dict[str, Any]:
    """The type hint of each stored field."""
    hints = typing.get_type_hints(cls)
    return {field.name: hints[field.name] for field in dataclasses.fields(cls) if field.init}


@cache
def predictor_kinds() -> dict[str, type]:
    """The program's own predictors. A file chooses among them, and never names a module or a class."""
    kinds: dict[str, type] = {}
    for module in pkgutil.iter_modules(engine.predictors.__path__, "engine.predictors."):
        if module.name.endswith(_KERNELS):
            continue
        for cls in vars(importlib.import_module(module.name)).values():
            own = isinstance(cls, type) and issubclass(cls, Predictor) and "kind" in vars(cls)
            if own and kinds.setdefault(cls.kind, cls) is not cls:
                raise TypeError(f'Two predictors have the kind "{cls.kind}".')
    return kinds


# Modules of compiled loops hold no predictor, and importing numba would slow every opening.
_KERNELS = ("_walks", "_loops")


def options(hint: Any) -> tuple[Any, ...]:
    """The members of a union, or else the hint alone."""
    return typing.get_args(hint) if typing.get_origin(hint) in (types.UnionType, typing.Union) else (hint,)


def is_array(hint: Any) -> bool:
    return (typing.get_origin(hint) or hint) is np.ndarray


def element_type(hint: Any) -> np.dtype | None:
    """The dtype that an array's hint demands, if any."""
    arguments = typing.get_args(hint)
    return np.dtype(typing.get_args(arguments[1])[0]) if arguments else None


def is_subclass(hint: Any, base: type) -> bool:
    return isinstance(hint, type) and issubclass(hint, base)
