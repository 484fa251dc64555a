"""How honest, how accurate and how quick the drive forecast is. The backtests read ../shared/data.

python -m benchmarks.forecast coverage [--drives 600] [--seed 0]
python -m benchmarks.forecast backtests [--models linear extra-trees auto] [--cut rows|length]
python -m benchmarks.forecast speed [--models linear random-forest auto]
"""

import argparse
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.timing import DATA, require_data
from engine import examples, study
from engine.data import edits
from engine.data.importing import import_table
from engine.data.table import Column, Role, Table
from engine.defaults import default_recipe
from engine.recipe import ModelChoice, Recipe, Validation
from engine.result import Result
from engine.tunnel.alignment import onwards
from engine.tunnel.drive import Drive, Rate, Scenario, Utilisation
from engine.tunnel.forecast import forecast, with_errors
from engine.tunnel.ranges import Range
from engine.workers import Pool, use_one_thread

BASE_CASE = Scenario(utilisation=Utilisation(Range(0.3, 0.35, 0.45)), leave_out_gaps=True)
DRIFTS = ("none", "wandering", "trend", "step")


def train(table: Table, target: str, inputs: Sequence[str], chainage: str, model: str, pool: Pool) -> Result:
    recipe = Recipe(target, tuple(inputs), (ModelChoice(model),), Validation(chainage=chainage, folds=2))
    return study.run(table, recipe, pool=pool, explain=False)


def boring_hours(result: Result, profile: Table, pool: Pool, runs: int = 10_000) -> np.ndarray:
    drive = with_errors(result, Drive(profile, Rate.PENETRATION, (BASE_CASE,), runs=runs), pool)
    return forecast(result, drive).shown.schedule.boring_hours


def simulated_drive(random: np.random.Generator, drift: str) -> tuple[Table, int]:
    """A drive whose ground and errors persist, and the number of its rows that have been bored."""
    rows, spacing = int(random.integers(150, 600)), random.uniform(5, 30)

    def persistent(reach: float) -> np.ndarray:
        keep, series = np.exp(-spacing / reach), random.standard_normal(rows)
        for row in range(1, rows):
            series[row] = keep * series[row - 1] + np.sqrt(1 - keep**2) * series[row]
        return series

    strength, jointing = persistent(random.uniform(100, 500)), persistent(random.uniform(50, 300))
    ucs, rqd = 130 + 30 * strength, 60 + 12 * (0.6 * strength + 0.8 * jointing)
    scatter, lasting = random.uniform(0.08, 0.25), random.uniform(0.3, 0.9)
    error = np.sqrt(lasting) * persistent(random.uniform(30, 300))
    error = scatter * (error + np.sqrt(1 - lasting) * random.standard_normal(rows))
    # What no input explains and the drive does not forget: wear, a new crew, another formation.
    along = np.linspace(0, 1, rows)
    error += (
        random.uniform(0.04, 0.12)
        * {
            "none": 0,
            "wandering": random.standard_normal(rows).cumsum() / np.sqrt(rows),
            "trend": random.standard_normal() * along,
            "step": random.standard_normal() * (along > random.uniform(0.1, 0.9)),
        }[drift]
    )
    rate = 2.4 * np.exp(-0.005 * (ucs - 130) - 0.006 * (rqd - 60) + error)
    table = Table.of(
        Column("Chainage", spacing * np.arange(rows), unit="m", role=Role.CHAINAGE, quantity="chainage"),
        Column("UCS", ucs, unit="MPa"),
        Column("RQD", rqd, unit="%"),
        Column("PR", rate, unit="m/h", role=Role.TARGET),
    )
    return table, int(rows * random.uniform(0.3, 0.7))


def coverage(drives: int, pool: Pool, seed: int = 0, model: str = "linear") -> np.ndarray:
    """For each drive, P10, P50 and P90 as ratios of its true boring hours. The drifts take turns."""
    ratios = []
    for index in range(drives):
        table, bored = simulated_drive(np.random.default_rng([seed, index]), DRIFTS[index % len(DRIFTS)])
        log, ahead = table.take(np.arange(bored)), table.take(np.arange(bored, len(table)))
        result = train(log, "PR", ("UCS", "RQD"), "Chainage", model, pool)
        true = np.sum(np.diff(ahead.column("Chainage").values) / ahead.column("PR").values[:-1])
        ratios.append(boring_hours(result, ahead, pool, runs=1000) / true)
    return np.array(ratios)


def held(ratios: np.ndarray) -> float:
    return float(np.mean((ratios[:, 0] <= 1) & (ratios[:, 2] >= 1)))


@dataclass(frozen=True)
class Site:
    name: str
    table: Table
    target: str
    inputs: tuple[str, ...]
    chainage: str
    metres_an_hour: float


def queens(log_alpha: bool = False) -> Site:
    table = import_table(DATA / "tbm-queens-yagiz/TBM_Performance.xlsx")
    inputs = ("UCS", "BTS", "PSI", "DPW", "Alpha angle")
    if log_alpha:
        table = edits.add_derived(table, "Log alpha", "log10([Alpha angle])")
        inputs = (*inputs[:-1], "Log alpha")
    return Site(
        "Queens, log α" if log_alpha else "Queens", table, "Measured ROP", inputs, "Tunnel stations", 1
    )


def yinsong() -> Site:
    table = import_table(DATA / "tbm-yinsong-cycles/d10_eigStable.csv")
    table = table.with_column(replace(table.column("Pr"), unit="mm/min"))
    return Site("Yinsong hindcast", table, "Pr", ("Total F", "Total T", "RPM"), "Chainage", 0.06)


def backtests(
    site: Site, model: str, pool: Pool, cut: str = "rows"
) -> Iterator[tuple[str, np.ndarray, float]]:
    """The part bored; then P10, P50 and P90, and the average rate's forecast, as ratios of the true hours."""
    chainage = site.table.column(site.chainage).values
    rates = site.table.column(site.target).values * site.metres_an_hour
    lengths, distance = onwards(chainage).shares, np.abs(chainage - chainage[0])
    along = np.arange(len(chainage)) / len(chainage) if cut == "rows" else distance / distance.max()
    for share in (0.3, 0.5, 0.7):
        bored = along < share
        ahead = site.table.take(~bored)
        result = train(site.table.take(bored), site.target, site.inputs, site.chainage, model, pool)
        # The profile is judged by itself, so its gaps are its own.
        logged = onwards(chainage[~bored]).shares
        true = np.sum(logged / rates[~bored])
        so_far = lengths[bored].sum() / np.sum(lengths[bored] / rates[bored])
        name = f"first {share:.0%} of {cut} ({bored.sum()} rows)"
        yield name, boring_hours(result, ahead, pool) / true, logged.sum() / so_far / true


def long_drive(model: str, pool: Pool, stretches: int = 2000) -> tuple[Result, Drive]:
    """The penetration example's model, and a profile in which every stretch has ranges of its own."""
    table = examples.load("penetration").table
    result = study.run(table, replace(default_recipe(table), models=(ModelChoice(model),)), pool=pool)
    random = np.random.default_rng(0)
    rows = random.integers(len(table), size=stretches)
    columns = [Column("From", 5.0 * np.arange(stretches)), Column("To", 5.0 * np.arange(1, stretches + 1))]
    for column in table.with_role(Role.GROUND):
        column = column.take(rows)
        columns.append(column)
        for word, sign in () if column.has_levels else (("min", -1), ("max", 1)):
            values = column.values * (1 + sign * random.uniform(0.05, 0.2, stretches))
            columns.append(Column(f"{column.name} {word}", values, unit=column.unit))
    return result, with_errors(result, Drive(Table.of(*columns), scenarios=(BASE_CASE,)), pool)


def cost(result: Result, drive: Drive) -> tuple[float, float]:
    """Seconds, and the most memory allocated in MB."""
    forecast(result, replace(drive, runs=100))  # loads any compiled code
    start = time.perf_counter()
    forecast(result, drive)
    seconds = time.perf_counter() - start
    tracemalloc.start()
    forecast(result, drive)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def longest_stall(result: Result, drive: Drive, pool: Pool) -> float:
    """Seconds for which the window's event loop is held up, from a change of settings to the new diagram."""
    from PySide6.QtCore import QEventLoop, QTimer

    from engine.project.project import Project, Study
    from gui.application import application
    from gui.window import Window

    application(headless=True)
    window = Window(pool)
    window.show()
    window.session.open(Project(drive.profile, (Study("Benchmark", result, drive=drive),)))
    page, loop, timer, ticks = window.go("tunnel"), QEventLoop(), QTimer(interval=5), []

    def tick() -> None:
        ticks.append(time.perf_counter())
        if not page.forecaster.busy:
            QTimer.singleShot(100, loop.quit)

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    loop = QEventLoop()
    ticks[:] = [time.perf_counter()]
    page.settings.hours.setValue(20)
    while page.forecaster.busy:
        loop.exec()
    timer.stop()
    window.documents.may_discard = lambda: True
    window.close()
    return float(np.diff(ticks).max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic", choices=("coverage", "backtests", "speed"))
    parser.add_argument("--drives", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--models", nargs="+")
    parser.add_argument("--cut", choices=("rows", "length"), default="rows")
    args = parser.parse_args()
    use_one_thread()
    with Pool() as pool:
        if args.topic == "coverage":
            for model in args.models or ["linear"]:
                ratios = coverage(args.drives, pool, args.seed, model)
                parts = {"all": ratios} | {name: ratios[i :: len(DRIFTS)] for i, name in enumerate(DRIFTS)}
                for name, own in parts.items():
                    print(
                        f"{model}, drift {name}: {len(own)} drives, held {held(own):.1%}, "
                        f"under P10 {np.mean(own[:, 0] > 1):.1%}, over P90 {np.mean(own[:, 2] < 1):.1%}, "
                        f"median P50 error {np.median(own[:, 1]) - 1:+.1%}, "
                        f"median width {np.median(own[:, 2] - own[:, 0]):.1%}"
                    )
        elif args.topic == "backtests":
            require_data()
            for site in (queens(), queens(log_alpha=True), yinsong()):
                for model in args.models or ["linear", "extra-trees"]:
                    for name, (p10, p50, p90), average in backtests(site, model, pool, args.cut):
                        print(
                            f"{site.name}, {model}, {name}: P50 {p50 - 1:+.1%}, P10 {p10 - 1:+.1%}, "
                            f"P90 {p90 - 1:+.1%}, {'held' if p10 <= 1 <= p90 else 'MISSED'}; "
                            f"average rate so far {average - 1:+.1%}"
                        )
        else:
            for model in args.models or ["linear", "random-forest", "auto"]:
                result, drive = long_drive(model, pool)
                (seconds, megabytes), stall = cost(result, drive), longest_stall(result, drive, pool)
                print(
                    f"{model}: 10,000 runs over 2,000 stretches with ranges: {seconds:.2f} s "
                    f"({seconds / 2:.0%} of 2 s), {megabytes:.0f} MB ({megabytes / 500:.0%} of 500 MB), "
                    f"longest stall {1000 * stall:.0f} ms"
                )


if __name__ == "__main__":
    main()
