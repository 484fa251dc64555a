"""`rockcast forecast`: from a saved project and a profile to a breakthrough date."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.cli.reading import add_reading_options, read_table
from engine.cli.terminal import print_json, progress_lines
from engine.errors import UserError
from engine.project.file import load, save
from engine.result import Result
from engine.tunnel import profile, rates, rings, sheets, statements
from engine.tunnel.calendar import Calendar, parse_date, parse_holiday
from engine.tunnel.drive import Drive, Face, Rate, Scenario, Stoppage, Utilisation
from engine.tunnel.forecast import Forecast, forecast, with_errors
from engine.tunnel.machine import settable_inputs
from engine.tunnel.ranges import parse_number, parse_share
from engine.tunnel.schedule import Schedule
from engine.workers import Pool


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a trained project (.rockcast)")
    parser.add_argument("profile", type=Path, metavar="PROFILE", help="the ground by chainage; a log will do")
    add_reading_options(parser)
    ground = parser.add_argument_group("profile").add_argument
    ground("--from", dest="first", type=float, metavar="M", help="use only the rows from this chainage")
    ground("--to", dest="last", type=float, metavar="M", help="and up to this one")
    ground("--ring-length", type=float, metavar="M", help="for a profile that has ring numbers only")
    ground("--gaps", choices=("unknown", "omit"), default="unknown", help="forecast gaps, or leave them out")
    rate = parser.add_argument_group("rate").add_argument
    rate("--study", metavar="NAME", help="by default, the one on show when the project was saved")
    rate("--model", metavar="KEY", help="by default, the recommended one")
    rate(
        "--rate", choices=[kind.value for kind in Rate], help="needed where the target's name leaves it open"
    )
    rate("--unit", choices=rates.UNITS, help="of a target whose header gives none")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    rate(
        "--utilisation",
        "--utilization",
        metavar="U",
        **repeated,
        help="0.35, 35, 30/35/45, or CLASS=U; repeatable",
    )
    rate("--ground-class", metavar="COL", help="the profile's column for CLASS=U")
    rate("--machine", metavar="COL=VALUE", **repeated, help="hold a machine input at one setting; repeatable")
    rate("--rpm", type=float, help="for a rate in mm/rev")
    calendar = parser.add_argument_group("calendar (dates are YYYY-MM-DD)").add_argument
    calendar("--start", metavar="DATE", help="by default, today")
    calendar("--hours-a-day", type=float, default=24.0, metavar="H", help="default 24")
    calendar("--days-a-week", type=int, default=7, metavar="N", help="from Monday; default 7")
    calendar("--holiday", metavar="DATE[..DATE]", **repeated, help="repeatable")
    calendar("--stoppage", metavar="M=DAYS", **repeated, help="working days lost at a chainage; repeatable")
    calendar("--learning", type=float, default=0.0, metavar="DAYS", help="working days to reach full output")
    calendar("--learning-output", default="50", metavar="SHARE", help="output on the first day; default 50")
    calendar("--deadline", metavar="DATE", help="also give the chance of meeting this date")
    calendar("--face", metavar="DATE=M", **repeated, help="progress so far, to reforecast from; repeatable")
    output = parser.add_argument_group("output").add_argument
    output("--runs", type=int, default=10_000, metavar="N", help="default 10,000")
    output("--seed", type=int, default=0, metavar="N")
    output("--out", type=Path, metavar="PROJECT", help="save the project with this forecast, for its report")
    output("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    if args.out and args.out.resolve() == args.profile.resolve():
        raise UserError("--out would overwrite the profile; give it another name.")
    project = load(args.project)
    study = project.study_named(args.study)
    result, target = study.result, study.result.samples.target
    if not target.unit and not args.unit and rates.could_be_rate(target):
        raise UserError(
            f'"{target.name}" has no unit, so it is not known to be a rate; if it is one, give --unit.'
        )
    unit = rates.unit_of(target, args.unit or "")
    rate = Rate(args.rate) if args.rate else rates.implied_rate(target, unit)
    if rate is None:
        raise UserError(f'"{target.name}" could be either rate: give --rate penetration or --rate advance.')
    if rate is Rate.PENETRATION and not args.utilisation:
        raise UserError(
            "A penetration rate needs --utilisation, the share of working time spent boring, such as 0.35."
        )
    table = read_table(args.profile, args, keep_ranges=True)
    if numbers := rings.only_rings(table, result.samples):
        if args.ring_length is None:
            raise UserError("The profile has ring numbers but no chainage; give --ring-length in metres.")
        table = rings.with_chainages(table, numbers, args.ring_length)
    if args.first is not None or args.last is not None:
        chosen = profile.rows_between(table, result.samples, args.first, args.last)
        table = replace(table.take(chosen), notes=table.notes)
    drive = Drive(
        table,
        rate,
        (_scenario(args, result, rates.usual_rpm(project.table)),),
        unit=args.unit or "",
        deadline=parse_date(args.deadline) if args.deadline else None,
        as_built=tuple(
            Face(parse_date(day), parse_number(at)) for day, at in _pairs(args.face, "--face DATE=M")
        ),
        errors=study.drive.errors if study.drive else {},
        runs=args.runs,
        seed=args.seed,
    )
    with Pool() as pool:
        drive = with_errors(result, drive, pool, progress_lines())
    found = forecast(result, drive)
    if args.out:
        save(project.with_study(replace(study, drive=drive)), args.out)
    for warning in statements.warnings(found):
        print(f"Warning: {warning}", file=sys.stderr)
    if args.json:
        print_json(_as_json(found))
    else:
        print(_as_text(found))


def _scenario(args: argparse.Namespace, result: Result, usual_rpm: float | None) -> Scenario:
    overall = [parse_share(text) for text in args.utilisation if "=" not in text]
    classes = _pairs([text for text in args.utilisation if "=" in text], "--utilisation CLASS=U")
    if len(overall) > 1:
        raise UserError("Give one --utilisation for the whole drive; write a range as 30/35/45.")
    if bool(classes) != bool(args.ground_class):
        raise UserError("A utilisation by class needs both --ground-class COL and --utilisation CLASS=U.")
    samples = result.samples
    settable = {name.casefold(): c.name for c in settable_inputs(samples) for name in (c.name, c.label)}
    machine = {}
    for name, value in _pairs(args.machine, "--machine COL=VALUE"):
        if name.casefold() not in settable:
            known = ", ".join(dict.fromkeys(settable.values())) or "none"
            raise UserError(f'"{name}" is not one of the model\'s machine inputs, which are: {known}.')
        machine[settable[name.casefold()]] = parse_number(value)
    if args.rpm is not None and (index := profile.rpm_among(samples.inputs)) is not None:
        machine[samples.inputs[index].name] = args.rpm
    calendar = Calendar(
        hours_a_day=args.hours_a_day,
        days_a_week=args.days_a_week,
        holidays=tuple(map(parse_holiday, args.holiday)),
        learning_days=args.learning,
        learning_output=parse_share(args.learning_output).likely,
    )
    return Scenario(
        model=result.model(args.model).key,
        utilisation=Utilisation(
            overall[0] if overall else None,
            args.ground_class or "",
            {name: parse_share(share) for name, share in classes},
        ),
        calendar=replace(calendar, start=parse_date(args.start)) if args.start else calendar,
        stoppages=tuple(
            Stoppage(parse_number(at), parse_number(days))
            for at, days in _pairs(args.stoppage, "--stoppage M=DAYS")
        ),
        machine=machine,
        rpm=usual_rpm if args.rpm is None else args.rpm,
        leave_out_gaps=args.gaps == "omit",
    )


def _pairs(texts: list[str], form: str) -> list[Any]:
    for text in texts:
        if "=" not in text:
            raise UserError(f'"{text}" should be written as {form}.')
    return [[side.strip() for side in text.rsplit("=", 1)] for text in texts]


def _as_json(found: Forecast) -> dict[str, object]:
    def triples(schedule: Schedule) -> dict[str, object]:
        values: dict[str, Any] = {
            "boring_hours": schedule.boring_hours,
            "days": schedule.days,
            "dates": schedule.dates,
        }
        return {key: dict(zip(("p10", "p50", "p90"), own, strict=True)) for key, own in values.items()}

    outlook, along, deadline = found.shown, found.profile.along, found.drive.deadline
    gaps = along.chainage(along.gap_ends).T
    return triples(outlook.latest) | {
        "first_forecast": triples(outlook.schedule) if outlook.reforecast else None,
        "chance_of_deadline": outlook.latest.chance_by(deadline) if deadline else None,
        "start": outlook.scenario.calendar.start,
        "model": outlook.model.key,
        "rate": found.rate,
        "length": outlook.stretches.length,
        "outside_range_share": outlook.stretches.outside_share,
        "gaps": [{"from": start, "to": end} for start, end in gaps],
        "errors": outlook.errors,
        "uncertainties": [{"source": source, "days": days} for source, days in outlook.spreads.items()],
        "assumptions": [{"topic": topic, "message": words} for topic, words in statements.assumptions(found)],
        "warnings": [{"message": words} for words in statements.warnings(found)],
    }


def _as_text(found: Forecast) -> str:
    tables = (sheets.outcome(found), sheets.uncertainties(found), sheets.slowest(found, 5))
    assumed = "\n".join(f"{topic}: {words}" for topic, words in statements.assumptions(found))
    blocks = [f"{sheet.title}\n{sheet.as_text()}" for sheet in tables if len(sheet)]
    answer = f"{statements.headline(found)}\n{statements.against_the_log(found)}".strip()
    return "\n\n".join([answer, *blocks, assumed])
