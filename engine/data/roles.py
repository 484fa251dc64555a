"""A first guess at what each column is for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data import vocabulary
from engine.data.table import Column, Kind, Role
from engine.data.vocabulary import QUANTITIES

# What is usually predicted, likeliest first.
_TARGETS = (
    "penetration-rate",
    "advance-rate",
    "penetration",
    "brittleness",
    "shear-strength",
    "compression-index",
    "ucs",
)
_GROUPS = ("borehole", "site", "source")
_FEWEST_GROUPS = 3
_MACHINE_WORDS = frozenset({
    "thrust", "torque", "rpm", "cutter", "cutterhead", "cutters", "screw", "conveyor", "jack", "jacks",
    "gripper", "grout", "foam", "slurry", "chamber", "motor", "shield", "tbm", "advance", "penetration",
    "stroke", "downtime", "boring", "uep", "lep",
})  # fmt: skip
_MACHINE_CHINESE = ("刀盘", "推进", "推力", "扭矩", "螺旋", "土仓", "注浆", "盾", "掘进", "撑靴")
_NOT_INPUTS = {
    "identifier": "It names the rows and measures nothing.",
    "remark": "It holds remarks.",
    "time": "It says when, not what the ground was like.",
    "coordinate": "It is a coordinate, which says nothing about other ground.",
    **dict.fromkeys(
        ("chainage", "chainage-from", "chainage-to", "ring"),
        "It is a position along the drive, which says nothing about other ground.",
    ),
    **dict.fromkeys(_GROUPS, "It says where the rows came from, which is no help on new ground."),
}


def input_role(column: Column) -> Role:
    """Whether the column, as an input, is known before boring or only afterwards."""
    if column.quantity in QUANTITIES:
        return Role.MACHINE if QUANTITIES[column.quantity].machine else Role.GROUND
    named = _MACHINE_WORDS.intersection(vocabulary.words(column.name))
    return Role.MACHINE if named or any(word in column.name for word in _MACHINE_CHINESE) else Role.GROUND


def with_roles(columns: Sequence[Column]) -> tuple[Column, ...]:
    """The columns as inputs, chainage, group or ignored. One that has a `reason` already is ignored."""
    columns = _in_context(columns)
    chainage = _first(columns, ("chainage", "chainage-from", "ring"), Kind.NUMBER)
    # Along a drive, stretches are the fair test; which file or paper a row came from matters less.
    group = _first([c for c in columns if _can_group(c)], _GROUPS[:2] if chainage else _GROUPS)
    if not chainage and not group:
        chainage = _first([c for c in columns if _runs_one_way(c)], ("depth", "depth-from"), Kind.NUMBER)
    guessed = []
    for column in columns:
        if column is chainage or column is group:
            guessed.append(replace(column, role=Role.CHAINAGE if column is chainage else Role.GROUP))
        elif reason := _why_not_an_input(column, chainage):
            guessed.append(replace(column, role=Role.IGNORE, reason=reason))
        else:
            guessed.append(replace(column, role=input_role(column)))
    return _as_machine_log(guessed)


def likely_target(columns: Sequence[Column]) -> Column | None:
    """A quantity that is usually predicted, or else the last number, where tables keep their result."""
    numbers = [c for c in columns if c.is_input and c.kind is Kind.NUMBER]
    full = [c for c in numbers if c.missing <= len(c.values) / 2] or numbers
    return _first(full, _TARGETS) or (full[-1] if full else None)


def _in_context(columns: Sequence[Column]) -> list[Column]:
    """Names that mean something only beside others: "From" is a depth in a borehole, and X with Y a place."""
    meanings: dict[str, str] = {}
    if any(c.quantity == "borehole" for c in columns):
        meanings |= {"from": "depth-from", "to": "depth-to"}
    # National grids count in hundreds of thousands of metres.
    if {"x", "y"} <= {c.name.lower() for c in columns if (np.abs(c.values) > 50_000).any()}:
        meanings |= {"x": "coordinate", "y": "coordinate"}
    return [replace(c, quantity=meanings.get(c.name.lower(), c.quantity)) for c in columns]


def _first(columns: Sequence[Column], keys: Sequence[str], kind: Kind | None = None) -> Column | None:
    found = (c for key in keys for c in columns if c.quantity == key and kind in (None, c.kind))
    return next((c for c in found if not c.reason), None)


def _can_group(column: Column) -> bool:
    if column.quantity not in _GROUPS:
        return False
    known = column.known
    return _FEWEST_GROUPS <= len(np.unique(known)) < len(known) and len(known) > len(column.values) / 2


def _runs_one_way(column: Column) -> bool:
    """True of the depths down one hole, and not of the depths of many blast holes."""
    steps = np.diff(column.known)
    return len(steps) > 1 and max((steps > 0).mean(), (steps < 0).mean()) >= 0.9


def _why_not_an_input(column: Column, chainage: Column | None) -> str:
    if column.reason or column.quantity in _NOT_INPUTS:
        return column.reason or _NOT_INPUTS[column.quantity]
    if column.kind is Kind.DATE:
        return _NOT_INPUTS["time"]
    if column.kind is Kind.TEXT:
        return "It holds free text or names, too varied to be categories."
    down_a_hole = chainage is not None and chainage.quantity.startswith("depth")
    if down_a_hole and column.quantity in ("level", "depth-from", "depth-to"):
        return "It repeats the depth."
    return ""


def _as_machine_log(columns: list[Column]) -> tuple[Column, ...]:
    """Where most known columns are the machine's, unknown channels are taken to be the machine's too."""
    known = [c.role for c in columns if c.role is Role.MACHINE or (c.is_input and c.quantity)]
    if known.count(Role.MACHINE) < max(4, 4 * known.count(Role.GROUND)):
        return tuple(columns)
    return tuple(
        replace(c, role=Role.MACHINE) if c.is_input and not c.quantity and c.kind is Kind.NUMBER else c
        for c in columns
    )
