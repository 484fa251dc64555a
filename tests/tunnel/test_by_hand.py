"""Without uncertainty, a forecast is arithmetic."""

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import UserError
from engine.tunnel import sheets, statements
from engine.tunnel.calendar import Calendar, Holiday
from engine.tunnel.drive import Drive, Face, Rate, Scenario, Stoppage, Utilisation
from engine.tunnel.forecast import forecast, with_errors
from engine.tunnel.ranges import Range
from tests.tunnel.drives import HALF, MONDAY, exact_log, retargeted, run, table, trained

PLAIN = table(From=[0], To=[1200], UCS=[100])  # 600 hours at 2 m/h


@pytest.mark.parametrize(
    ("unit", "scale"),
    [("m/h", 1), ("mm/min", 1000 / 60), ("m/day", 24), ("mm/rev", 1000 / 60 / 5), ("ft/h", 1 / 0.3048)],
)
def test_a_constant_rate_gives_the_hand_calculation_in_every_unit(pool, unit, scale):
    result = trained(exact_log(unit=unit, scale=scale), pool)
    scenario = Scenario(utilisation=HALF, calendar=Calendar(MONDAY, 20, 5), rpm=5)
    drive = with_errors(
        result, Drive(table(From=[0], To=[1190], UCS=[100]), scenarios=(scenario,), runs=200), pool
    )
    schedule = forecast(result, drive).shown.schedule
    # 595 h boring is 1,190 h of work, or 59.5 shifts: eleven weeks, and until midday on the next Friday.
    assert schedule.boring_hours == pytest.approx([595] * 3)
    assert schedule.days == pytest.approx([81.5] * 3)
    assert schedule.dates == [date(2027, 5, 21)] * 3
    assert (schedule.chance_by(date(2027, 5, 20)), schedule.chance_by(date(2027, 5, 21))) == (0, 1)


def test_time_is_the_sum_of_length_over_rate_not_length_over_mean_rate(exact):
    found = run(exact, table(From=[0, 600], To=[600, 1200], UCS=[50, 150]))
    assert found.shown.schedule.boring_hours[1] == pytest.approx(600 / 3 + 600 / 1)
    slow = sheets.slowest(found)
    assert [field.values[0] for field in slow.fields] == pytest.approx([600, 1200, 600, 12, 50, 50 - 100 / 3])


def test_utilisation_is_not_applied_to_an_advance_rate(exact):
    found = run(retargeted(exact, "Advance rate", "m/h"), PLAIN)
    assert found.shown.schedule.days[1] == pytest.approx(25)
    assert "not applied" in statements.warnings(found)[0]


def test_a_daily_advance_is_per_working_day_whatever_its_hours(exact):
    found = run(retargeted(exact, "Advance rate", "m/day"), PLAIN, calendar=Calendar(MONDAY, 10))
    assert found.shown.schedule.days[1] == pytest.approx(600)


@pytest.mark.parametrize(
    ("name", "unit", "words"),
    [
        ("AR", "m/h", "Say whether"),
        ("Advance rate", "mm/min", "Say whether"),
        ("ROP", "", "its header does not"),
        ("UCS", "MPa", "not a penetration or advance rate"),
        ("Vp", "m/s", "not a penetration or advance rate"),
        ("BI", "", "not a penetration or advance rate"),
    ],
)
def test_a_target_that_is_open_or_no_rate_is_refused(exact, name, unit, words):
    with pytest.raises(UserError, match=words):
        run(retargeted(exact, name, unit), PLAIN)


def test_a_rate_per_revolution_takes_the_profiles_rpm_and_needs_one(exact):
    result = retargeted(exact, "Penetration", "mm/rev")
    profile = table(From=[0, 60], To=[60, 120], UCS=[100, 100], RPM=[5, 10])
    assert run(result, profile).shown.schedule.boring_hours[1] == pytest.approx(60 / 0.6 + 60 / 1.2)
    with pytest.raises(UserError, match="needs the RPM"):
        run(result, PLAIN)
    with pytest.raises(UserError, match="is a penetration rate"):
        run(result, profile, drive={"rate": Rate.ADVANCE})


def test_utilisation_by_ground_class(exact):
    profile = table(From=[0, 487], To=[487, 1200], UCS=[100, 150], Class=["II", "IV"])
    shares = {"ii": Range.exactly(0.4)}
    found = run(exact, profile, utilisation=Utilisation(Range.exactly(0.2), "Class", shares))
    assert found.shown.schedule.days[1] == pytest.approx((487 / 2 / 0.4 + 713 / 0.2) / 24)
    with pytest.raises(UserError, match="where Class is IV"):
        run(exact, profile, utilisation=Utilisation(None, "Class", shares))


def test_holidays_stoppages_and_learning_add_their_days(exact):
    easter = Holiday(date(2027, 3, 26), date(2027, 3, 29))
    calendar = Calendar(MONDAY, holidays=(easter,), learning_days=20, learning_output=0.4)
    found = run(exact, PLAIN, calendar=calendar, stoppages=(Stoppage(601, 7), Stoppage(5000, 3)))
    # Twenty days at a mean output of 70% lose six.
    assert found.shown.schedule.days[1] == pytest.approx(50 + 4 + 6 + 7)
    before, after = found.shown.schedule.days_to(np.array([601, 601.001]))[1]
    assert (before, after - before) == pytest.approx((601 / 24 + 10, 7), abs=1e-3)
    assert "chainage 5,000 m" in statements.warnings(found)[0]


@given(st.integers(1, 7), st.integers(0, 13), st.sets(st.integers(0, 40), max_size=8), st.integers(1, 400))
def test_the_calendar_agrees_with_counting_day_by_day(days_a_week, offset, off, hours):
    start, holidays = MONDAY + timedelta(offset), {MONDAY + timedelta(n) for n in off}
    calendar = Calendar(start, 8, days_a_week, tuple(Holiday(day, day) for day in holidays))
    day, worked = start - timedelta(1), 0
    while worked < hours:
        day += timedelta(1)
        worked += 8 * (day.weekday() < days_a_week and day not in holidays)
    assert calendar.date_after(calendar.days(np.array([hours]))[0]) == day
    assert calendar.hours_until(day) == worked


@given(st.floats(0, 100), st.floats(0.01, 1), st.floats(0, 5000))
def test_learning_can_be_undone(days, output, hours):
    calendar = Calendar(MONDAY, learning_days=days, learning_output=output)
    assert calendar.without_learning(calendar.with_learning(np.array([hours]))[0]) == pytest.approx(
        hours, abs=1e-6
    )


def test_the_rest_is_reforecast_from_the_face(exact):
    faces = (Face(MONDAY + timedelta(9), 100), Face(MONDAY + timedelta(29), 480))
    found = run(exact, PLAIN, drive={"as_built": faces}, stoppages=(Stoppage(50, 2), Stoppage(900, 5)))
    assert found.shown.reforecast.days_late == pytest.approx(30 - 20 - 2)
    assert found.shown.latest.boring_hours[1] == pytest.approx(360)
    assert found.shown.latest.days[1] == pytest.approx(30 + 30 + 5)
    assert sheets.as_built(found).fields[-1].values == pytest.approx([10 - 100 / 24 - 2, 8])
    through = run(exact, PLAIN, drive={"as_built": (Face(date(2027, 5, 2), 1200),)})
    assert statements.headline(through) == "The drive broke through on 2 May 2027."


@pytest.mark.parametrize(
    ("faces", "words"),
    [
        ([(-1, 100)], "before the start"),
        ([(5, 1300)], "outside the profile"),
        ([(5, 300), (9, 200)], "behind that of an earlier day"),
    ],
)
def test_impossible_progress_is_named(exact, faces, words):
    with pytest.raises(UserError, match=words):
        run(exact, PLAIN, drive={"as_built": tuple(Face(MONDAY + timedelta(d), at) for d, at in faces)})


def test_machine_settings_come_from_the_user_the_profile_or_such_ground(pool):
    result = trained(exact_log(thrust=True), pool)
    planned = table(From=[0], To=[1200], UCS=[150], Thrust=[250])

    def hours_and_words(profile, **scenario):
        found = run(result, profile, **scenario)
        return found.shown.schedule.boring_hours[1], dict(statements.assumptions(found))["Machine settings"]

    hours, words = hours_and_words(planned)
    assert hours == pytest.approx(1200 / 1.25) and "Thrust 250 kN, as in the profile" in words
    hours, words = hours_and_words(planned, machine={"Thrust": 200})
    assert hours == pytest.approx(1200 / 1.2) and "held for the whole drive" in words
    # The log's operators push at twice the UCS; its mean thrust is only about 210 kN.
    hours, words = hours_and_words(table(From=[0], To=[1200], UCS=[150]))
    assert hours == pytest.approx(1200 / 1.3, 0.005) and "as the operators set it" in words


def test_the_average_pace_is_that_of_p50_under_a_skewed_utilisation(exact):
    found = run(exact, table(From=[0], To=[600], UCS=[100]), utilisation=Utilisation(Range(0.2, 0.4, 0.4)))
    # The median of that triangle is 0.2 + 0.2 / √2, or 34.14% of 48 m a day.
    assert "average of 16.4 m" in sheets.slowest(found).caption
    assert 600 / found.shown.schedule.days[1] == pytest.approx(16.39, abs=0.01)
