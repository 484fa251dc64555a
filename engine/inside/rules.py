"""Cubist's rules in words."""

import math

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.inside.features import Features, Text, digits_for, figure
from engine.predictors.rules import CorrectedRules, Rules
from engine.sheet import Field, Sheet


def rule_text(model: Rules | CorrectedRules, details: dict[str, Vector], features: Features) -> Text:
    """The first rule set, which is the one fitted to the target itself."""
    rules = model.rules if isinstance(model, CorrectedRules) else model
    first = np.flatnonzero(rules.member == 0)
    terms = np.column_stack([rules.intercept[first], rules.coefficients[first]]) @ features.conversion().T
    notes = ["Where several rules cover a sample, their values are averaged."] * (len(first) > 1)
    if rules.members > 1:
        notes.append(
            f"This is the first of {rules.members} rule sets ({len(rules.member):,} rules in all); each "
            "later one makes up for the errors of the one before, and the model is their mean."
        )
    if isinstance(model, CorrectedRules):
        nearest = wording.count(model.count, "nearest sample")
        notes.append(f"The result is then corrected by the rules' error on the {nearest}.")
    lines: list[str] = []
    for rule, equation in enumerate(terms):
        lines += [
            f"Rule {rule + 1} ({wording.count(int(details['cover'][rule]), 'sample')})",
            f"    if {conditions}" if (conditions := _conditions(rules, rule, features)) else "    always",
            f"    {'then ' * bool(conditions)}{features.output} = {' '.join(features.terms(equation))}",
            f"    held within {_range(rules.lowest[rule], rules.highest[rule], features)}",
            "",
        ]
    return features.text(lines[:-1], *notes, equations=lines[2::5])


def usage_sheet(model: Rules | CorrectedRules, details: dict[str, Vector], features: Features) -> Sheet:
    rules = model.rules if isinstance(model, CorrectedRules) else model
    names = [features.name(j) for j in range(rules.coefficients.shape[1])]
    inputs = list(dict.fromkeys(names))
    belongs = np.array(names)[:, None] == np.array(inputs)
    tested = np.zeros(rules.coefficients.shape, bool)
    tested[rules.rule, rules.feature] = True
    weights = details["cover"] / details["cover"].sum()
    conditions, equations = (weights @ (used @ belongs) for used in (tested, rules.coefficients != 0))
    order = np.argsort(-conditions - equations, kind="stable")
    return Sheet(
        "Use of inputs",
        (
            Field("Input", [inputs[i] for i in order]),
            Field("In conditions", conditions[order], "{:.0%}".format, "Rules that test the input."),
            Field("In equations", equations[order], "{:.0%}".format, "Rules whose equation has the input."),
        ),
        "The share of all rules that use each input, weighted by the samples that they cover.",
    )


def _conditions(rules: Rules, rule: int, features: Features) -> str:
    spans: dict[int, tuple[float, float]] = {}
    for condition in rules.conditions(rule):
        feature, cut = int(rules.feature[condition]), rules.cut[condition]
        low, high = spans.get(feature, (-math.inf, math.inf))
        spans[feature] = (max(low, cut), high) if rules.above[condition] else (low, min(high, cut))
    words = (f"{features.name(j)} {features.answer(j, [span])}" for j, span in spans.items())
    return " and ".join(words)


def _range(lowest: float, highest: float, features: Features) -> str:
    low, high = features.value(lowest), features.value(highest)
    digits = digits_for(high, high - low) - 1
    return f"{figure(low, digits)} to {figure(high, digits)} {features.samples.target.unit}".strip()
