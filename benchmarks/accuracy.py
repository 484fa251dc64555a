"""Auto's error against its peers', its intervals' coverage, and every model's score on a shuffled target.

    uv run python -m benchmarks.accuracy            # error, about a minute
    uv run python -m benchmarks.accuracy coverage   # about six minutes
    uv run python -m benchmarks.accuracy shuffled   # about a minute

`--tables` names a folder of numeric CSV files with the target last, and `peers.csv`: each peer's RMSE by
table and kind of fold. The outer folds are the peers' own. Nothing of an outer fold's rows reaches its fit.
"""

import argparse
import csv
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from benchmarks.timing import DATA, require_data
from engine import study
from engine.arrays import Fold
from engine.data.table import Column, Table
from engine.models import catalog
from engine.recipe import ModelChoice, Recipe, Scheme, Tuning, Validation
from engine.result import Part
from engine.samples import select
from engine.sheet import Field, Sheet
from engine.validation.fits import Fit
from engine.validation.scheme import arrange
from engine.workers import Pool

AUTO = ModelChoice("auto")
Peers = dict[tuple[str, str, str], float]  # RMSE by table, kind of fold and peer


def read_table(path: Path) -> Table:
    names = path.read_text(encoding="utf-8").partition("\n")[0].strip().split(",")
    return Table.of(*map(Column, names, np.loadtxt(path, delimiter=",", skiprows=1).T.copy()))


def recipe_for(table: Table, scheme: Scheme, *models: ModelChoice) -> Recipe:
    *inputs, target = (column.name for column in table.columns)
    return Recipe(target, tuple(inputs), models, Validation(scheme))


def outer_folds(count: int, scheme: Scheme) -> list[Fold]:
    dealt = np.random.default_rng(0).permutation(count) % 5
    fold_of = dealt if scheme is Scheme.RANDOM else np.arange(count) * 5 // count
    return [(np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in range(5)]


def error(table: Table, scheme: Scheme, pool: Pool) -> float:
    recipe, tasks = recipe_for(table, scheme, AUTO), []
    everything, folds = select(table, recipe), outer_folds(len(table), scheme)
    for train, _ in folds:
        samples, rows = everything.take(train), np.arange(len(train))
        tasks.append(Fit(samples, arrange(samples, recipe)[0], rows, rows[:0], keep=True).task(AUTO, recipe))
    misses = [
        done.model.predict(everything.x[scored]) - everything.y[scored]
        for done, (_, scored) in zip(pool.map(tasks), folds, strict=True)
    ]
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))


def coverage(table: Table, scheme: Scheme, pool: Pool) -> tuple[float, float]:
    """Of the 90% interval that a study of the other rows gives, and its mean width in standard deviations."""
    recipe = recipe_for(table, scheme, AUTO)
    samples, (lower, upper) = select(table, recipe), np.empty((2, len(table)))
    for train, scored in outer_folds(len(table), scheme):
        model, x = (
            study.run(table.take(train), recipe, pool=pool, explain=False).model(),
            samples.x[scored],
        )
        assert model.intervals is not None
        lower[scored], upper[scored] = model.intervals.bounds(x, model.predict(x))
    inside = (lower <= samples.y) & (samples.y <= upper)
    return float(inside.mean()), float(np.mean(upper - lower) / samples.y.std())


def error_sheet(tables: dict[str, Table], scheme: Scheme, peers: Peers, pool: Pool) -> Sheet:
    errors = {name: error(table, scheme, pool) for name, table in tables.items()}
    fields = [
        Field(scheme, [*errors, "geometric mean"]),
        Field("RMSE", [*errors.values(), None], "{:.5g}".format),
    ]
    for peer in dict.fromkeys(peer for _, folds, peer in peers if folds == scheme):
        ratios = [own / peers[name, scheme, peer] for name, own in errors.items()]
        fields.append(Field(f"/ {peer}", [*ratios, geometric_mean(ratios)], "{:.3f}".format))
    return Sheet("Error", tuple(fields))


def coverage_sheet(tables: dict[str, Table], scheme: Scheme, _: Peers, pool: Pool) -> Sheet:
    found = np.array([coverage(table, scheme, pool) for table in tables.values()])
    covered, widths = np.vstack([found, found.mean(axis=0)]).T
    fields = (
        Field(scheme, [*tables, "mean"]),
        Field("covered", covered, "{:.1%}".format),
        Field("width / sd", widths),
    )
    return Sheet("Coverage", fields)


def shuffled_sheet(tables: dict[str, Table], scheme: Scheme, _: Peers, pool: Pool) -> Sheet:
    """Cross-validated R²: of auto on every table, and of all models, plain and tuned, on the shortest."""
    shortest, rows = min(tables, key=lambda name: len(tables[name])), []
    for name, table in tables.items():
        target = table.columns[-1]
        table = table.with_column(target.take(np.random.default_rng(0).permutation(len(table))))
        runs = {"auto": [AUTO]}
        if name == shortest:
            runs["best single"] = [ModelChoice(key) for key in catalog.SETS["all"]]
            tuned = ("gaussian-process", "svm", "knn", "cart", "lightgbm", "cubist")
            runs["best tuned"] = [ModelChoice(key, tuning=Tuning()) for key in tuned]
        for label, models in runs.items():
            result = study.run(table, recipe_for(table, scheme, *models), pool=pool, explain=False)
            rows.append((name, label, result.model().scores[Part.CV]["r2"]))
    return Sheet.of_rows("Shuffled target", [scheme, "model", "R²"], rows)


def main() -> None:
    parts = {"error": error_sheet, "coverage": coverage_sheet, "shuffled": shuffled_sheet}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tables", type=Path, default=DATA / "tables")
    parser.add_argument("part", nargs="?", choices=parts, default="error")
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    if not args.tables.is_dir():
        require_data()
    with (args.tables / "peers.csv").open(encoding="utf-8") as file:
        peers = {
            (row["table"], row["folds"], row["peer"]): float(row["rmse"]) for row in csv.DictReader(file)
        }
    with Pool(args.workers) as pool:
        # A shuffled target has no order left, so stretches would add nothing.
        for scheme in (Scheme.RANDOM,) if args.part == "shuffled" else (Scheme.RANDOM, Scheme.BLOCKED):
            names = dict.fromkeys(name for name, folds, _ in peers if folds == scheme)
            tables = {name: read_table(args.tables / f"{name}.csv") for name in names}
            print(parts[args.part](tables, scheme, peers, pool).as_text(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
