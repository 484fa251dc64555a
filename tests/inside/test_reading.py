"""What is printed must predict what the model predicts, in the user's units, whatever the preprocessing."""

import re

import numpy as np
import pytest
from scipy import stats

from engine.data import expression
from engine.data.table import Column, Kind, Table
from engine.inside import networks
from engine.inside.equations import coefficient_sheet, formula_text, linear_text, trend_sheet
from engine.inside.features import Features
from engine.inside.programs import program_text
from engine.inside.rules import rule_text, usage_sheet
from engine.inside.trees import leaf_sheet, read_tree
from engine.models import fitting
from engine.recipe import Preprocessing, Recipe, Scaling, Scheme
from engine.samples import select
from engine.validation.layout import Layout

ROWS = 240
STEPS = {
    "plain": Preprocessing(),
    "min-max, log": Preprocessing(Scaling.MIN_MAX, log_target=True),
    "box-cox": Preprocessing(Scaling.BOX_COX),
    "pca": Preprocessing(pca_share=0.9),
}
random = np.random.default_rng(0)
DATA = {
    "UCS": np.round(random.lognormal(4, 0.5, ROWS), 1),
    "Easting": 5e6 + random.integers(0, 300, ROWS),
    "Rock": random.integers(3, size=ROWS).astype(float),
    "WZ": random.integers(3, size=ROWS).astype(float),
}
LEVELS = {"Rock": ("granite", "tuff", "shale"), "WZ": ("fresh", "slight", "moderate")}
Y = (
    2
    + 60 / DATA["UCS"]
    + np.abs(DATA["Easting"] - 5e6 - 100) / 100
    + (DATA["Rock"] == 1)
    + DATA["WZ"] / 2
    + random.normal(0, 0.1, ROWS)
)
TABLE = Table.of(
    Column("UCS", DATA["UCS"], unit="MPa"),
    Column("Easting", DATA["Easting"], unit="m"),
    Column("Rock", DATA["Rock"], Kind.CATEGORY, levels=LEVELS["Rock"]),
    Column("WZ", DATA["WZ"], Kind.CATEGORY, levels=LEVELS["WZ"], ordered=True),
    Column("PR", Y, unit="m/h"),
)


def fit(key, steps="plain", **settings):
    recipe = Recipe("PR", tuple(DATA), (), preprocessing=STEPS[steps])
    samples = select(TABLE, recipe)
    fitted = fitting.fit(key, settings, samples, Layout(Scheme.RANDOM, np.arange(ROWS)), recipe)
    pipeline = fitted.predictor()
    return pipeline.core, fitted.details(), Features(pipeline, samples), pipeline.predict(samples.x)


def by_hand(text, **more):
    levels = {f"Rock = {name}": (DATA["Rock"] == code) * 1.0 for code, name in enumerate(LEVELS["Rock"])}
    text = re.sub(r"T\((\w+)\)", r"T\1", text.replace("]′", "_]").replace("′", "_"))
    return expression.parse(text).evaluate(DATA | levels | more)


def holds(conditions):
    rows = np.ones(ROWS, bool)
    for condition in conditions.split(" and "):
        name, _, answer = condition.partition(" ")
        if answer.startswith("is "):
            named = np.isin(np.array(LEVELS[name])[DATA[name].astype(int)], answer.split())
            rows &= named != answer.startswith("is not ")
        for sign, cut in re.findall(r"([>≤]) ([\d.]+)", answer):
            rows &= (DATA[name] > float(cut)) == (sign == ">")
    return rows


@pytest.mark.parametrize("steps", ["plain", "min-max, log", "box-cox"])
@pytest.mark.parametrize("key", ["cart", "chaid"])
def test_leaf_rules_pick_out_the_leaves(key, steps):
    core, details, features, predicted = fit(key, steps)
    sheet = leaf_sheet(read_tree(core, details, features), features)
    assert len(sheet) > 8
    for value, count, conditions in zip(*(field.values for field in sheet.fields), strict=True):
        assert holds(conditions).sum() == count
        assert predicted[holds(conditions)] == pytest.approx(value)


@pytest.mark.parametrize("steps", ["plain", "min-max, log"])
def test_cubist_rules_can_be_worked_by_hand(steps):
    core, details, features, predicted = fit("cubist", steps, committees=1, neighbours=0)
    pattern = r"\((\d+) samples\)\s+if (.*)\s+then (\S+) = (.*)\s+held within (.*)"
    rules, total, count = re.findall(pattern, "\n".join(rule_text(core, details, features).lines)), 0, 0
    for cover, conditions, output, equation, limits in rules:
        assert holds(conditions).sum() == int(cover)
        value = np.exp(by_hand(equation)) if output == "ln(PR)" else by_hand(equation)
        total += holds(conditions) * np.clip(value, *map(float, limits.split()[:3:2]))
        count += holds(conditions)
    assert len(rules) > 1
    assert total / count == pytest.approx(predicted, abs=0.02)
    usage = usage_sheet(core, details, features)
    assert set(usage.fields[0].values) == set(DATA) and usage.fields[2].values.max() == pytest.approx(1)


@pytest.mark.parametrize("steps", ["plain", "min-max, log", "pca"])
def test_the_linear_equation_can_be_worked_by_hand(steps):
    core, _, features, predicted = fit("linear", steps)
    output, _, equation = "".join(linear_text(core, features).lines).partition(" = ")
    assert by_hand(equation) == pytest.approx(
        np.log(predicted) if output == "ln(PR)" else predicted, abs=0.005
    )


def test_scaling_changes_no_coefficient_or_error(monkeypatch):
    monkeypatch.setitem(STEPS, "standard", Preprocessing(Scaling.STANDARD))
    plain, scaled = (coefficient_sheet(*fit("linear", steps)[:3]) for steps in ("plain", "standard"))
    for ours, theirs in zip(plain.fields[1:6], scaled.fields[1:6], strict=True):
        assert ours.values == pytest.approx(theirs.values)
    assert "UCS (MPa)" in [plain.fields[0].values[row] for row in plain.emphasised]


def test_a_networks_steps_come_in_the_order_of_their_use():
    core, _, features, _ = fit("mlp", "box-cox")
    lines, _ = networks.equation(core, features)
    defined, used = (next(i for i, line in enumerate(lines) if w in line) for w in ("T(UCS) =", "T(input) −"))
    assert defined < used


def test_a_power_transform_is_spelt_out():
    core, _, features, predicted = fit("linear", "box-cox")
    (lines, caption), transformed = linear_text(core, features), {}
    lines, defined = lines[: lines.index("")], "\n".join(lines[lines.index("") :])
    assert "λ" not in caption
    for name, text, power in re.findall(r"(?m)^ +T\((\w+)\) = (.*?) with λ = (\S+)\.$", defined):
        transformed[f"T{name}"] = by_hand(text, λ=by_hand(power))
    for name, text, power in re.findall(
        r"T\((\w+)\) is the Yeo–Johnson transform of (.*?) with λ = (\S+)\.", defined
    ):
        transformed[f"T{name}"] = stats.yeojohnson(by_hand(text), float(by_hand(power)))
    assert by_hand("".join(lines).removeprefix("PR = "), **transformed) == pytest.approx(predicted, abs=0.01)


@pytest.mark.parametrize("steps", ["plain", "min-max, log"])
@pytest.mark.parametrize("parsimony", [0.1, 2])
def test_the_evolved_equation_can_be_worked_by_hand(steps, parsimony):
    core, _, features, predicted = fit("lgp", steps, parsimony=parsimony)
    lines = program_text(core, features).lines
    output, equation = lines[0].split(" = ", 1)
    parts = [re.fullmatch(r"\s+(\[.*?]′|\S+) = (.*)", line).groups() for line in lines[3:]]
    known = {}
    for name, text in sorted(parts, key=lambda part: "′" not in part[0]):
        known[re.sub(r"[][]", "", name).replace("′", "_")] = by_hand(text, **known)
    found = by_hand(equation, **known)
    defined = ~np.isnan(found)  # by hand, a division by zero has no value
    assert defined.mean() > 0.9
    assert found[defined] == pytest.approx(
        (np.log(predicted) if output == "ln(PR)" else predicted)[defined], abs=0.01
    )


def test_the_chosen_trend_and_the_fitted_formula_can_be_worked_by_hand():
    core, details, features, predicted = fit("trend")
    sheet = trend_sheet(details, core, features)
    assert sheet.emphasised == (0,)
    assert by_hand(sheet.fields[2].values[0].removeprefix("PR = ")) == pytest.approx(predicted, abs=0.01)
    core, details, features, predicted = fit("formula", formula="a * ucs^b + c + d * [Rock = tuff]")
    equation = formula_text(core, features).lines[-1]
    assert by_hand(equation.removeprefix("PR = "), ucs=DATA["UCS"]) == pytest.approx(predicted, abs=1e-3)
