"""Dataclasses to JSON values and arrays, and back. The type hints drive both; a file never chooses a type."""

import dataclasses
import hashlib
import math
import typing
from collections.abc import Callable
from datetime import date
from enum import StrEnum
from typing import Any

import numpy as np

from engine.data.table import Table
from engine.predictors.base import Predictor, require
from engine.project import schema

_SCALARS = (bool, int, float, str)
# Blends of pipelines nest about a dozen deep. The limit keeps every later recursion within Python's.
_DEEPEST = 100


class UnknownContent(ValueError):
    """A field or a kind of model that this program does not have."""


class Writer:
    """Collects the arrays and tables that it meets, each once; the JSON refers to them by number."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.tables: list[Any] = []
        self._array_numbers: dict[tuple[object, ...], int] = {}
        self._table_numbers: dict[Table, int] = {}

    def write(self, value: Any, hint: Any) -> Any:
        options = schema.options(hint)
        if value is None and type(None) in options:
            return None
        hint = options[0]
        if hint in _SCALARS:
            return _written_scalar(value, options)
        if schema.is_array(hint):
            return {"array": self._array(np.asarray(value, schema.element_type(hint)))}
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if origin is tuple:
            return [self.write(*pair) for pair in zip(value, _item_hints(arguments, len(value)), strict=True)]
        if origin is dict:
            return {str(key): self.write(item, arguments[1]) for key, item in value.items()}
        if schema.is_subclass(hint, StrEnum):
            return hint(value).value
        if hint is date:
            return date.isoformat(value)
        if hint is Table:
            if value not in self._table_numbers:
                self._table_numbers[value] = len(self.tables)
                self.tables.append(self._fields(value, Table))
            return {"table": self._table_numbers[value]}
        if schema.is_subclass(hint, Predictor):
            return {"predictor": value.kind, **self._fields(value, schema.predictor_kinds()[value.kind])}
        return self._fields(value, hint)

    def _fields(self, value: Any, cls: type) -> dict[str, Any]:
        return {name: self.write(getattr(value, name), hint) for name, hint in schema.fields(cls).items()}

    def _array(self, array: np.ndarray) -> int:
        digest = hashlib.sha256(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data).digest()
        key = (array.dtype.str, array.shape, np.isfortran(array), digest)
        if key not in self._array_numbers:
            self._array_numbers[key] = len(self.arrays)
            self.arrays.append(array)
        return self._array_numbers[key]


class Reader:
    """Raises ValueError, TypeError or LookupError for whatever does not fit the hints."""

    def __init__(self, array: Callable[[int], np.ndarray], tables: list[Any]) -> None:
        self._array = array
        self.tables: list[Table] = []
        self.tables += [self._fields(table, Table, 0) for table in _typed(tables, list)]

    def read(self, stored: Any, hint: Any, depth: int = 0) -> Any:
        require(depth < _DEEPEST, "nesting")
        options = schema.options(hint)
        if stored is None and type(None) in options:
            return None
        hint = options[0]
        if hint in _SCALARS:
            return _read_scalar(stored, options)
        if schema.is_array(hint):
            array, wanted = self._array(_typed(stored["array"], int)), schema.element_type(hint)
            require(wanted is None or array.dtype == wanted, "array type")
            return array
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if origin is tuple:
            hints = _item_hints(arguments, len(_typed(stored, list)))
            return tuple(self.read(item, own, depth + 1) for item, own in zip(stored, hints, strict=True))
        if origin is dict:
            items = _typed(stored, dict).items()
            return {arguments[0](key): self.read(item, arguments[1], depth + 1) for key, item in items}
        if schema.is_subclass(hint, StrEnum):
            return hint(stored)
        if hint is date:
            return date.fromisoformat(stored)
        if hint is Table:
            require(_typed(stored["table"], int) >= 0, "table number")
            return self.tables[stored["table"]]
        if schema.is_subclass(hint, Predictor):
            stored = dict(_typed(stored, dict))
            cls = schema.predictor_kinds().get(stored.pop("predictor"))
            if cls is None:
                raise UnknownContent("a kind of model")
            require(issubclass(cls, hint), "kind of model")
            return self._fields(stored, cls, depth)
        return self._fields(stored, hint, depth)

    def _fields(self, stored: Any, cls: type, depth: int) -> Any:
        """A field that the file lacks takes its default."""
        assert dataclasses.is_dataclass(cls), cls
        hints = schema.fields(cls)
        if not _typed(stored, dict).keys() <= hints.keys():
            raise UnknownContent("a field")
        return cls(**{name: self.read(item, hints[name], depth + 1) for name, item in stored.items()})


def _item_hints(arguments: tuple[Any, ...], length: int) -> tuple[Any, ...]:
    return arguments[:1] * length if arguments[-1] is ... else arguments


def _typed(stored: Any, cls: type) -> Any:
    require(type(stored) is cls, "value")
    return stored


def _written_scalar(value: Any, options: tuple[Any, ...]) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) not in options:
        # A whole number in a float's place, or an enumeration's member in a string's.
        converted = options[0](value)
        if converted != value:
            raise TypeError(f"{value!r} is not of type {options[0].__name__}")
        value = converted
    # JSON has no NaN and no infinity.
    return {"float": str(value)} if type(value) is float and not math.isfinite(value) else value


def _read_scalar(stored: Any, options: tuple[Any, ...]) -> Any:
    if type(stored) is dict:
        require(stored["float"] in ("nan", "inf", "-inf"), "number")
        stored = float(stored["float"])
    elif type(stored) is int and int not in options:
        stored = float(stored)
    require(type(stored) in options, "value")
    return stored
