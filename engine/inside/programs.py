"""An evolved program as an equation."""

from collections import Counter

import numpy as np

from engine.data.expression import Expression
from engine.inside.features import Features, Text, digits_for, figure, signed
from engine.predictors.program import Operation, Program

_SIGNS = ("+", "-", "*", "/", "^", "sqrt", "sin", "cos")  # by Operation
_LONGEST = 70  # characters of a part that is not given a name and a line of its own


def program_text(program: Program, features: Features) -> Text:
    """The equation, then each part that it names, then each scaled input."""
    inputs = [_input(program, index, features) for index in range(len(program.features))]
    names = {f"x{index}": name for index, (name, _) in enumerate(inputs)}
    parts = [*(Expression(name=key) for key in names), *map(_number, program.constants)]
    # Whether each part is never negative, so that it needs no abs().
    positive = [*(program.least >= program.origin), *(program.constants >= 0)]
    binary = program.operation < Operation.ROOT
    uses, named = Counter([*program.left, *program.right[binary]]), list[tuple[str, str]]()
    for operation, left, right in zip(program.operation, program.left, program.right, strict=True):
        first, unsigned = parts[left], operation in (Operation.POWER, Operation.ROOT)
        if unsigned and not positive[left]:
            first = Expression("abs", (first,))
        part = Expression(
            _SIGNS[operation], (first, parts[right]) if operation < Operation.ROOT else (first,)
        )
        if uses[len(parts)] > 1 or (uses[len(parts)] and len(part.text(names)) > _LONGEST):
            named.append((f"t{len(named) + 1}", _written(part, names)))
            part = Expression(name=named[-1][0])
        keeps = operation in (Operation.ADD, Operation.MULTIPLY, Operation.DIVIDE)
        positive.append(unsigned or (keeps and positive[left] and positive[right]))
        parts.append(part)
    digits = digits_for(program.intercept, features.output_spread) + 1
    scaled = _written(Expression("*", (Expression(name="slope"), parts[-1])), names | {"slope": ""})
    equation = figure(program.intercept, digits) + (
        f" {signed(program.slope, digits)}{scaled}" if program.slope else ""
    )
    low, high = (figure(features.value(limit)) for limit in (program.lowest, program.highest))
    caption = (
        "A prime (′) marks a scaled input. Each input is held within the range it was trained on, and the "
        f"result within {low} to {high} {features.samples.target.unit}".strip()
        + ". Angles are in radians, and a division by zero gives 1."
    )
    definitions = [f"    {name} = {meaning}" for name, meaning in (*named, *inputs)]
    lines = (f"{features.output} = {equation}", *(["", "where", *definitions] if definitions else []))
    return features.text(lines, caption)


def _written(part: Expression, names: dict[str, str]) -> str:
    # The signs are changed before the user's names go in, since a name may hold them too.
    template = part.text({key: f"{{{key}}}" for key in names})
    return template.replace(" * ", "·").replace(" - ", " − ").format(**names)


def _number(value: float) -> Expression:
    size = Expression(number=float(f"{abs(value):.6g}"))
    return Expression("negative", (size,)) if value < 0 else size


def _input(program: Program, index: int, features: Features) -> tuple[str, str]:
    j, origin, span = program.features[index], program.origin[index], program.span[index]
    if features.rotated:
        name = features.name(j)
    else:
        name, scale = features.variables[j], features.encoding.scale[j]
        origin, span = origin * scale + features.encoding.centre[j], span * scale
    zero = np.isclose(origin / span, 0, atol=1e-9)
    shifted = name if zero else f"({name} {signed(-origin, digits_for(origin, span) + 2)})"
    return f"{name}′", shifted if span == 1 else f"{shifted} / {figure(span, 6)}"
