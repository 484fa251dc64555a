"""The lists that a drive holds, each typed into a grid."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QDialog, QWidget

from engine.data.table import Column
from engine.errors import UserError
from engine.samples import Samples
from engine.tunnel import typed
from engine.tunnel.calendar import Holiday, parse_date
from engine.tunnel.drive import Drive, Face, Stoppage
from engine.tunnel.machine import settable_inputs
from engine.tunnel.profile import Profile, read_profile
from engine.tunnel.ranges import parse_number, parse_percent
from engine.tunnel.schedule import Timetable
from gui.pages.tunnel.grid import Cells, GridDialog

# Takes the changed drive, or raises UserError.
Keep = Callable[[Drive], object]


def holidays(parent: QWidget, drive: Drive, keep: Keep) -> QDialog:
    scenario = drive.scenario

    def apply(cells: Cells) -> None:
        days = _each(cells, lambda first, last: Holiday(parse_date(first), parse_date(last or first)))
        keep(drive.with_scenario(replace(scenario, calendar=replace(scenario.calendar, holidays=days))))

    cells = [[str(holiday.first), str(holiday.last)] for holiday in scenario.calendar.holidays]
    hint = "Days without work, as year-month-day: 2027-12-24. Leave the last day blank for a single day."
    return GridDialog(parent, "Holidays", hint, ("First day", "Last day"), cells, apply)


def stoppages(parent: QWidget, drive: Drive, keep: Keep) -> QDialog:
    def apply(cells: Cells) -> None:
        planned = _each(
            cells, lambda at, days, reason: Stoppage(parse_number(at), parse_number(days), reason)
        )
        keep(drive.with_scenario(replace(drive.scenario, stoppages=planned)))

    cells = [[f"{s.chainage:.10g}", f"{s.days:g}", s.reason] for s in drive.scenario.stoppages]
    hint = (
        "Where the machine will stand, and for how long: a station, a cutterhead overhaul, grouting a fault."
    )
    return GridDialog(
        parent, "Planned stoppages", hint, ("Chainage (m)", "Working days", "Reason"), cells, apply
    )


def as_built(parent: QWidget, drive: Drive, profile: Profile | None, keep: Keep) -> QDialog:
    def apply(cells: Cells) -> None:
        records = _each(cells, lambda day, at: Face(parse_date(day), parse_number(at)))
        if profile:
            Timetable(drive.scenario.calendar, (), profile.along).latest(records)
        keep(replace(drive, as_built=records))

    cells = [[str(face.day), f"{face.chainage:.10g}"] for face in drive.as_built]
    hint = (
        "Where the face stood at the end of a day, with dates as year-month-day: 2027-03-31. "
        "The rest of the drive is forecast from the latest record."
    )
    return GridDialog(parent, "Progress so far", hint, ("Date", "Chainage of the face (m)"), cells, apply)


def utilisation_by_class(parent: QWidget, drive: Drive, column: Column, keep: Keep) -> QDialog:
    given = drive.scenario.utilisation

    def apply(cells: Cells) -> None:
        pairs = _each(cells, lambda name, share: (name, parse_percent(share) if share else None))
        shares = {name: share for name, share in pairs if share}
        changed = replace(given, column=column.name if shares else "", by_class=shares)
        keep(drive.with_scenario(replace(drive.scenario, utilisation=changed)))

    known = given.by_class if given.column == column.name else {}
    names = map(column.text, np.unique(column.values[~np.isnan(column.values)]))
    cells = [[name, known[name].text(100) if name in known else ""] for name in names]
    hint = "A value (35) or least / likely / greatest (25/35/40). A class left blank takes the overall utilisation."
    return GridDialog(
        parent, "Utilisation by ground class", hint, (column.name, "Utilisation (%)"), cells, apply
    )


def machine(parent: QWidget, drive: Drive, samples: Samples, keep: Keep) -> QDialog:
    names, held = {column.label: column.name for column in settable_inputs(samples)}, drive.scenario.machine

    def setting(label: str, text: str) -> tuple[str, float | None]:
        if label not in names:
            raise UserError(f'"{label}" is not one of the model\'s machine inputs.')
        return names[label], parse_number(text) if text else None

    def apply(cells: Cells) -> None:
        settings = {name: value for name, value in _each(cells, setting) if value is not None}
        keep(drive.with_scenario(replace(drive.scenario, machine=settings)))

    cells = [[label, f"{held[name]:.10g}" if name in held else ""] for label, name in names.items()]
    hint = (
        "A setting is held for the whole drive. Left blank, it comes from the profile, or else is set as the "
        "operators set it in such ground."
    )
    dialog = GridDialog(parent, "Machine settings", hint, ("Input", "Setting"), cells, apply)
    dialog.view.setCurrentIndex(dialog.rows.index(0, 1))
    return dialog


def stretches(
    parent: QWidget, samples: Samples, profile: Profile | None, keep: Callable[[Any], object]
) -> QDialog:
    """`keep` takes the new profile's table."""
    columns = typed.columns_to_type(samples, profile)

    def apply(cells: Cells) -> None:
        table = typed.table_of(columns, cells, profile is not None and profile.table.source.simulated)
        read_profile(table, samples)
        keep(table)

    hint = (
        "One row for each stretch. A number may be a value (150) or least / likely / greatest (120/150/190). "
        "Machine settings and the ground class may stay blank."
    )
    cells = typed.cells_of(profile, columns) if profile else []
    return GridDialog(parent, "Profile of the ground ahead", hint, [c.label for c in columns], cells, apply)


def _each(cells: Cells, read: Callable[..., Any]) -> tuple[Any, ...]:
    found = []
    for number, texts in enumerate(cells, 1):
        try:
            found.append(read(*texts))
        except UserError as error:
            raise UserError(f"Row {number}: {error}") from None
    return tuple(found)
