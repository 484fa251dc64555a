"""Each predictor's arithmetic as spreadsheet formulas. The tests hold the two equal."""

from collections.abc import Iterable, Sequence
from functools import singledispatch

import numpy as np

from engine.data.table import Column
from engine.export.calculator.steps import Steps, Unwritable, held, number, scaled, weighted
from engine.predictors import program
from engine.predictors.encoding import BLANK_FLAG, SMALLEST_RATIO, VALUE, Encoding, Pipeline
from engine.predictors.equations import Formula, TrendLine
from engine.predictors.linear import Linear
from engine.predictors.multiway import MultiwayTree
from engine.predictors.network import Network
from engine.predictors.program import Operation, Program
from engine.predictors.rules import CorrectedRules, Rules
from engine.predictors.trees import LEAF, Trees

_NO_FORMULAS = "cannot be written as spreadsheet formulas"
_OPERATIONS = {
    Operation.ADD: "{a}+{b}",
    Operation.SUBTRACT: "{a}-{b}",
    Operation.MULTIPLY: "{a}*{b}",
    Operation.DIVIDE: f"IF(ABS({{b}})<{number(program.SMALLEST_DIVISOR)},1,{{a}}/{{b}})",
    # By logarithms, since a spreadsheet makes an error of a power that overflows.
    Operation.POWER: f"EXP({held(f'{{b}}*LN(MAX(ABS({{a}}),{number(program.SMALLEST_BASE)}))', -700, 700)})",
    Operation.ROOT: "SQRT(ABS({a}))",
    Operation.SINE: "SIN({a})",
    Operation.COSINE: "COS({a})",
}


def write_pipeline(pipeline: Pipeline, inputs: Sequence[Column], cells: Sequence[str], steps: Steps) -> str:
    """The address of the prediction. Each of `cells` holds a number, a level's index, or "" for a blank."""
    output = _written(pipeline.core, _encoded(pipeline.encoding, inputs, cells, steps), steps)
    target = pipeline.target
    restored = weighted(target.centre, [target.scale], [steps.add("Model's output", output)])
    return steps.add("Prediction", f"EXP(MIN({restored},300))" if target.log else restored)


def _encoded(encoding: Encoding, inputs: Sequence[Column], cells: Sequence[str], steps: Steps) -> list[str]:
    features = []
    for j, (source, level) in enumerate(zip(encoding.source, encoding.level, strict=True)):
        column, cell, fill = inputs[source], cells[source], number(encoding.fill[j])
        if level == BLANK_FLAG:
            name, formula = f"{column.name} is blank", f"IF(ISNUMBER({cell}),0,1)"
        elif level == VALUE:
            name, formula = column.name, f"IF(ISNUMBER({cell}),{cell},{fill})"
        else:
            known = ",".join(f"{cell}={own}" for own in encoding.level[encoding.source == source] if own >= 0)
            name = f"{column.name} = {column.levels[level]}"
            formula = f"IF(ISNUMBER({cell}),IF(OR({known}),IF({cell}={level},1,0),{fill}),{fill})"
        if not np.isnan(encoding.power[j]):
            value = steps.add(f"{name}, relative", scaled(formula, encoding.origin[j], encoding.span[j]))
            formula = _powered(value, encoding.power[j], encoding.positive[j])
        features.append(
            steps.add(f"{name}, for the model", scaled(formula, encoding.centre[j], encoding.scale[j]))
        )
    if encoding.rotation is None:
        return features
    loadings = enumerate(encoding.rotation.T, 1)
    return [steps.add(f"Principal component {n}", weighted(0, own, features)) for n, own in loadings]


def _powered(cell: str, power: float, positive: bool) -> str:
    def box_cox(value: str, power: float) -> str:
        return f"LN({value})" if abs(power) < 1e-9 else f"((({value})^{number(power)}-1)/{number(power)})"

    if positive:
        return box_cox(f"MAX({cell},{SMALLEST_RATIO})", power)
    return f"IF({cell}>=0,{box_cox(f'1+{cell}', power)},-{box_cox(f'1-{cell}', 2 - power)})"


@singledispatch
def _written(model: object, x: list[str], steps: Steps) -> str:
    raise Unwritable(_NO_FORMULAS)


@_written.register
def _linear(model: Linear, x: list[str], steps: Steps) -> str:
    return weighted(model.intercept, model.coefficients, x)


@_written.register
def _trend(model: TrendLine, x: list[str], steps: Steps) -> str:
    trend, value = model.trend, held(x[model.feature], model.lowest, model.highest)
    u = steps.add(
        "Trend's input, centred", scaled(f"LN({value})" if trend.form.log_x else value, trend.centre, 1)
    )
    line = weighted(
        trend.coefficients[0], trend.coefficients[1:], [u, f"{u}^2"][: len(trend.coefficients) - 1]
    )
    return f"EXP({line})" if trend.form.log_y else line


@_written.register
def _formula(model: Formula, x: list[str], steps: Steps) -> str:
    cells = {name: x[feature] for name, feature in model.features.items()}
    cells |= {name: steps.add(f"Constant {name}", number(value)) for name, value in model.constants.items()}
    return f"IFERROR({model.expression.excel(cells)},{number(model.fallback)})"


@_written.register
def _program(model: Program, x: list[str], steps: Steps) -> str:
    def limited(label: str, formula: str) -> str:
        return steps.add(label, held(formula, -program.LIMIT, program.LIMIT))

    values = []
    for n, feature in enumerate(model.features):
        inside = held(x[feature], model.least[n], model.greatest[n])
        values.append(steps.add(f"Program's input {n + 1}", scaled(inside, model.origin[n], model.span[n])))
    values += map(number, model.constants)
    for n, (operation, left, right) in enumerate(
        zip(model.operation, model.left, model.right, strict=True), 1
    ):
        values.append(
            limited(f"Step {n}", _OPERATIONS[Operation(operation)].format(a=values[left], b=values[right]))
        )
    return held(weighted(model.intercept, [model.slope], values[-1:]), model.lowest, model.highest)


@_written.register
def _network(model: Network, x: list[str], steps: Steps) -> str:
    for layer, (weights, biases) in enumerate(zip(model.weights[:-1], model.biases, strict=False), 1):
        units = enumerate(zip(weights.T, biases, strict=True), 1)
        x = [
            steps.add(f"Layer {layer}, unit {n}", f"TANH({weighted(bias, own, x)})")
            for n, (own, bias) in units
        ]
    return weighted(model.biases[-1][0], model.weights[-1][:, 0], x)


@_written.register
def _binary_tree(model: Trees, x: list[str], steps: Steps) -> str:
    if len(model.roots) > 1 or model.single_precision:
        raise Unwritable(_NO_FORMULAS)
    nodes: dict[int, str] = {}
    for node in reversed(range(len(model.feature))):
        if model.feature[node] == LEAF:
            nodes[node] = number(model.number[node])
            continue
        cut = model.number[node]
        left, right = nodes[node + model.left[node]], nodes[node + model.right[node]]
        nodes[node] = steps.add(f"Node {node}", f"IF({x[model.feature[node]]}<={number(cut)},{left},{right})")
    return weighted(model.base, [1], [nodes[0]])


@_written.register
def _multiway_tree(model: MultiwayTree, x: list[str], steps: Steps) -> str:
    nodes = [number(value) for value in model.value]
    for node in np.unique(model.parent)[::-1]:
        cell, terms, tests = x[model.feature[node]], [], []
        for branch in np.flatnonzero(model.parent == node):
            low, high = model.low[branch], model.high[branch]
            sides = [f"({cell}>{number(low)})"] * bool(low > -np.inf) + [f"({cell}<={number(high)})"] * bool(
                high < np.inf
            )
            tests.append("*".join(sides) or "1")
            terms.append(f"{tests[-1]}*{nodes[model.child[branch]]}")
        # A sum and not nested IFs, of which Excel allows 64.
        nodes[node] = steps.add(f"Node {node}", f"IF({'+'.join(tests)}>0,{'+'.join(terms)},{nodes[node]})")
    return nodes[0]


@_written.register
def _rules(model: Rules, x: list[str], steps: Steps) -> str:
    spans = []
    for member in range(model.members):
        cells = []
        for n, rule in enumerate(np.flatnonzero(model.member == member).tolist(), 1):
            tests = [
                f"{x[model.feature[c]]}{'>' if model.above[c] else '<='}{number(model.cut[c])}"
                for c in model.conditions(rule)
            ]
            line = weighted(model.intercept[rule], model.coefficients[rule], x)
            value = held(line, model.lowest[rule], model.highest[rule])
            formula = f'IF(AND({",".join(tests)}),{value},"")' if tests else value
            cells.append(steps.add(f"Committee member {member + 1}, rule {n}", formula))
        spans.append(f"{cells[0]}:{cells[-1]}")
    members = [
        steps.add(f"Committee member {n}", f"IF(COUNT({span})>0,AVERAGE({span}),{number(model.default)})")
        for n, span in enumerate(spans, 1)
    ]
    return f"AVERAGE({members[0]}:{members[-1]})"


@_written.register
def _corrected_rules(model: CorrectedRules, x: list[str], steps: Steps) -> str:
    """Distances are whole sixteenths, and the samples that tie for the last places share them."""

    def block(label: str, formulas: Iterable[str]) -> tuple[list[str], str]:
        cells = [steps.add(f"Sample {n}, {label}", formula) for n, formula in enumerate(formulas, 1)]
        return cells, f"{cells[0]}:{cells[-1]}"

    def distance(row: np.ndarray) -> str:
        gaps = zip(x, row, model.weights, strict=True)
        return "+".join(
            ["0", *(f"MIN(1,ABS({cell}-{number(own)})*{number(w)})" for cell, own, w in gaps if w)]
        )

    base = steps.add("The rules' value", _rules(model.rules, x, steps))
    apart, distances = block("distance", (f"INT(16*({distance(row)})+0.5)" for row in model.rows))
    _, values = block(
        "corrected", (held(f"{base}+{number(e)}", model.lowest, model.highest) for e in model.errors)
    )
    near = steps.add("Samples within reach", f'COUNTIF({distances},"<={int(model.reach * 16)}")')
    last = steps.add("Last neighbour's distance", f"SMALL({distances},MAX(1,MIN({model.count},{near})))")
    left = f'{model.count}-COUNTIF({distances},"<"&{last})'
    share = steps.add("Last neighbours' share", f"MIN(1,({left})/COUNTIF({distances},{last}))")
    _, weights = block("weight", (f"IF({d}>{last},0,IF({d}={last},{share},1)/({d}/16+0.5))" for d in apart))
    return f"IF({near}>={(model.count + 1) // 2},SUMPRODUCT({weights},{values})/SUM({weights}),{base})"
