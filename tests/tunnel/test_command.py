import json
from contextlib import nullcontext

import pytest

import main
from engine.cli.dispatch import dispatch
from engine.project.file import load, save
from engine.project.project import Project
from engine.tunnel.forecast import forecast
from tests.tunnel.drives import exact_log, retargeted


@pytest.fixture
def command(exact, pool, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("engine.cli.forecast.Pool", lambda: nullcontext(pool))
    (tmp_path / "ahead.csv").write_text("From (m),To (m),UCS (MPa),Class\n0,600,100,II\n600,1200,100,IV\n")

    def call(line, result=exact):
        save(Project(exact_log()).with_new_study(result), tmp_path / "p.rockcast")
        code = dispatch(["forecast", "p.rockcast", *line.split()], main.COMMANDS, window="gui.application")
        return code, *capsys.readouterr()

    return call


def test_json_has_hours_and_days_on_a_round_the_clock_calendar(command):
    code, out, _ = command("ahead.csv --utilisation 0.5 --json")
    assert code == 0
    assert json.loads(out)["boring_hours"] == pytest.approx({"p10": 600, "p50": 600, "p90": 600})
    assert json.loads(out)["days"] == pytest.approx({"p10": 50, "p50": 50, "p90": 50})


def test_every_option_reaches_the_saved_project_which_needs_no_refit(command, tmp_path):
    code, out, _ = command(
        "ahead.csv --ground-class Class --utilisation II=50 --utilisation 25% --start 2027-03-01 --hours-a-day 20 "
        "--holiday 2027-03-05..2027-03-06 --stoppage 700=3.5 --learning 10 --learning-output 60 "
        "--deadline 2027-06-30 --out kept.rockcast"
    )
    # (600 + 1,200) h is 90 days; two are holidays, two are lost to learning, and 3.5 stopped.
    assert (
        code == 0 and "around 6 Jun 2027" in out and "30 Jun 2027 is over 99%" in out and "Breakdowns" in out
    )
    study = load(tmp_path / "kept.rockcast").study
    assert forecast(study.result, study.drive).shown.schedule.days[1] == pytest.approx(97.5)


def test_a_profile_of_rings_needs_their_length(command, tmp_path):
    (tmp_path / "rings.csv").write_text("Ring,UCS (MPa)\n1,100\n2,100\n3,150\n")
    assert "--ring-length" in command("rings.csv --utilisation 50")[2]
    _, out, _ = command("rings.csv --utilisation 50 --ring-length 2 --json")
    assert json.loads(out)["boring_hours"]["p50"] == pytest.approx(1 + 1 + 2)


def test_the_log_itself_is_a_profile(command, exact, tmp_path):
    rows = zip(*(column.values for column in exact_log().columns), strict=True)
    (tmp_path / "log.csv").write_text(
        "Chainage (m),UCS (MPa),PR (m/h)\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)
    )
    code, out, err = command("log.csv --utilisation 1 --from=-760 --json")
    assert code == 0 and "trained on 100%" in err
    assert json.loads(out)["boring_hours"]["p50"] == pytest.approx(sum(10 / exact.samples.y[24:-1]))


@pytest.mark.parametrize(
    ("line", "target", "words"),
    [
        ("ahead.csv", ("PR", "m/h"), "needs --utilisation"),
        ("ahead.csv --utilisation 0.4", ("AR", "m/h"), "--rate"),
        ("ahead.csv --utilisation 0.4", ("ROP", ""), "--unit"),
        ("ahead.csv --rate advance", ("BTS", "MPa"), "not a penetration or advance rate"),
        ("ahead.csv --utilisation 0", ("PR", "m/h"), "between 1% and 100%"),
        ("ahead.csv --utilisation 140", ("PR", "m/h"), "between 1% and 100%"),
        ("ahead.csv --utilisation 0.4 --start 1/3/27", ("PR", "m/h"), "year-month-day"),
        ("ahead.csv --utilisation 0.4 --hours-a-day 25", ("PR", "m/h"), "Hours a day"),
        ("ahead.csv --utilisation 0.4 --stoppage 300", ("PR", "m/h"), "M=DAYS"),
        ("ahead.csv --utilisation 0.4 --machine Torque=3", ("PR", "m/h"), "machine inputs"),
        ("ahead.csv --utilisation 0.4 --model svm", ("PR", "m/h"), "no fitted model"),
        ("ahead.csv --utilisation 0.4 --out ahead.csv", ("PR", "m/h"), "overwrite"),
        ("absent.csv --utilisation 0.4", ("PR", "m/h"), "absent.csv"),
    ],
)
def test_a_mistake_exits_2_with_one_line(command, exact, line, target, words):
    code, out, err = command(line, retargeted(exact, *target))
    assert (code, out, err.count("\n")) == (2, "", 1) and words in err


def test_a_range_in_one_cell_of_a_file_is_read_as_a_range(command, tmp_path):
    (tmp_path / "ahead.csv").write_text("From,To,UCS\n0,2,100\n2,4,100\n4,6,100\n6,8,100\n8,1208,80-120\n")
    code, out, err = command("ahead.csv --utilisation 45/50/55 --json")
    hours = json.loads(out)["boring_hours"]
    assert code == 0 and "Warning" not in err
    assert hours["p10"] < 570 and hours["p50"] == pytest.approx(604, 0.01) and hours["p90"] > 640


def test_part_of_a_profile_still_warns_of_a_slip_in_its_unit(command, tmp_path):
    (tmp_path / "slip.csv").write_text("From (m),To (m),UCS (MPa)\n0,600,90000\n600,1200,110000\n")
    code, _, err = command("slip.csv --utilisation 0.5 --to 600")
    assert code == 0 and "are unlikely, but kept" in err
