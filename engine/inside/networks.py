"""A network's weights with their scaling: all that is needed to compute its prediction by hand."""

from functools import partial
from itertools import pairwise

import numpy as np

from engine import wording
from engine.inside.features import Features, digits_for, figure, signed
from engine.predictors.network import Network
from engine.sheet import Field, Sheet

_weight = "{:z.5f}".format


def topology(layers: tuple[int, ...]) -> str:
    return "-".join(str(units) for units in layers if units)


def equation(network: Network, features: Features) -> tuple[tuple[str, ...], str]:
    """The steps from inputs to prediction, and a caption."""
    names, target = _signal_names(network, features), features.target
    lines = [f"Scale each input: {_scaling(features)}."]
    if transforms := features.transforms(features.variables):
        lines = ["Transform the inputs:", *(f"    {line}" for line in transforms), *lines]
    if features.rotated:
        lines.append("Form each component: PC = Σ loading × x.")
    for layer, (before, own) in enumerate(pairwise(names[:-1]), 1):
        lines.append(f"Layer {layer}: {_span(own)} = tanh(bias + Σ weight × each of {_span(before)}).")
    centre = signed(target.centre, max(6, digits_for(target.centre, target.scale)))
    lines += [
        f"Output = bias + Σ weight × each of {_span(names[-2])}.",
        f"{features.output} = {figure(target.scale, 6)} × Output {centre}",
        *features.notes(features.variables),
    ]
    count = sum(array.size for array in (*network.weights, *network.biases))
    shape = topology((len(names[0]), *network.topology, 1))
    return tuple(lines), f"A {shape} network with {wording.count(count, 'weight')}, biases included."


def scaling_sheet(features: Features) -> Sheet:
    encoding, count = features.encoding, len(features.variables)
    digits = max(6, *map(digits_for, encoding.centre, encoding.scale))
    fields = [
        Field("Input", [features.label(j) for j in range(count)]),
        Field("Symbol", [f"x{j + 1}" for j in range(count)]),
        Field("Centre", encoding.centre, partial(figure, digits=digits), "Subtracted from the input."),
        Field("Scale", encoding.scale, partial(figure, digits=6), "The difference is divided by this."),
    ]
    if encoding.rotation is not None:
        text = "The loading of each scaled input in this component."
        fields += [Field(f"PC{i + 1}", column, _weight, text) for i, column in enumerate(encoding.rotation.T)]
    return Sheet(
        "Input scaling",
        tuple(fields),
        f"{_scaling(features)}. Centres and scales come from the training rows.",
    )


def weight_sheets(network: Network, features: Features) -> list[Sheet]:
    """One sheet a layer: a row for each of its inputs and for the bias, and a column for each unit."""
    names, sheets = _signal_names(network, features), []
    for layer, (weights, biases) in enumerate(zip(network.weights, network.biases, strict=True)):
        sources, last = names[layer], layer == len(network.weights) - 1
        if not layer and not features.rotated:
            sources = [f"{symbol}: {features.columns[j].name}" for j, symbol in enumerate(sources)]
        units = zip(names[layer + 1], np.vstack([weights, biases]).T, strict=True)
        sheets.append(
            Sheet(
                "Output weights" if last else f"Weights, layer {layer + 1}",
                (Field("From", [*sources, "Bias"]), *(Field(n, v, _weight) for n, v in units)),
                "The output is the bias plus the weighted sum."
                if last
                else "Each unit is the tanh of its bias plus its weighted sum.",
                emphasised=(len(sources),),
            )
        )
    return sheets


def _scaling(features: Features) -> str:
    if not features.powered.any():
        return "x = (input − centre) / scale"
    return "x = (T(input) − centre) / scale" + ", or the input itself where it has no T" * (
        not features.powered.all()
    )


def _signal_names(network: Network, features: Features) -> list[list[str]]:
    """Of the inputs, each hidden layer's units, and the output."""
    first = [f"{'PC' if features.rotated else 'x'}{j + 1}" for j in range(features.encoding.width)]
    hidden = [[f"{chr(65 + i % 26)}{u + 1}" for u in range(n)] for i, n in enumerate(network.topology)]
    return [first, *hidden, ["Output"]]


def _span(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]}…{names[-1]}"
