"""Inside the neural networks."""

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.inside import networks
from engine.inside.features import Features
from engine.predictors.network import Network
from engine.result import ModelResult, Result
from engine.sheet import Field, Sheet
from gui import theme
from gui.exhibits.choices import choice_figure
from gui.exhibits.exhibit import Exhibit, Figure, Passage
from gui.plots.canvas import Canvas
from gui.plots.legend import Key

# Each search's title, and its name for a round.
_SEARCHES = {"ann-abc": ("Bee colony search", "Cycle"), "ann-ica": ("Imperialist search", "Decade")}


def exhibits(result: Result, model: ModelResult) -> list[Exhibit]:
    if model.predictor is None or not isinstance(network := model.predictor.core, Network):
        return []
    features, colour = Features(model.predictor, result.samples), theme.model_colour(model.key)
    label, details = features.error_label, model.details
    errors = {name: values * features.target.scale for name, values in details.items()}
    found: list[Exhibit] = []
    if "search_error" in errors and model.key in _SEARCHES:
        curve = errors["search_error"]
        caption = f"The search lowers the error of its best network {_fall(curve, features)}; training starts there."
        found.append(_curves(*_SEARCHES[model.key], {"Best so far": curve}, label, colour, caption))
    if len(errors.get("training_error", ())) > 1:
        found.append(
            _training(errors["training_error"], errors.get("held_out_error", np.empty(0)), features, colour)
        )
    if "topology_error" in errors:
        layers = np.column_stack([details["first_layer"], details["second_layer"]]).astype(int)
        found.append(_topologies(layers, errors["topology_error"], network, label, colour))
    if "decay_error" in errors:
        tried = details["decay"], errors["decay_error"], float(details["chosen_decay"][0])
        found.append(choice_figure("Error against decay", "Weight decay", *tried, label, colour, log=True))
    return [
        *found,
        Passage("Network equation", *networks.equation(network, features)),
        networks.scaling_sheet(features),
        *networks.weight_sheets(network, features),
    ]


def _fall(curve: Vector, features: Features) -> str:
    unit = "" if features.target.log else features.samples.target.unit
    return f"from {wording.number(curve[0])} to {wording.quantity(curve[-1], unit)}"


def _training(seen: Vector, held: Vector, features: Features, colour: str) -> Figure:
    curves, kept = {"Training rows": seen}, None
    caption = f"In {wording.count(len(seen) - 1, 'step')} the error on the training rows goes {_fall(seen, features)}."
    if len(held):
        curves["Rows held out for early stopping"], kept = held, int(held.argmin())
        caption += f" The weights of step {kept} (dashed) did best on the held-out rows, and were kept."
    return _curves("Convergence", "Training step", curves, features.error_label, colour, caption, kept)


def _curves(
    title: str,
    step: str,
    curves: dict[str, Vector],
    label: str,
    colour: str,
    caption: str,
    kept: int | None = None,
) -> Figure:
    steps = np.arange(len(next(iter(curves.values()))))

    def describe(x: float, _: float) -> str:
        at = int(np.clip(round(x), 0, steps[-1]))
        return "\n".join(
            [f"{step} {at}", *(f"{name}: {wording.number(v[at])}" for name, v in curves.items())]
        )

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(step, label)
        if len(steps) < 20:
            plot.getAxis("bottom").setTickSpacing(levels=[(1, 0)])
        for (name, values), own in zip(curves.items(), (colour, canvas.theme.text), strict=False):
            canvas.line(plot, steps, values, own)
            canvas.legend(Key(name, own))
        if kept is not None:
            canvas.rule(plot, kept, vertical=True)
        canvas.hover(plot, describe)

    fields = (Field(step, steps), *(Field(f"{name}, {label}", values) for name, values in curves.items()))
    return Figure(title, draw, caption, lambda: Sheet(title, fields), aspect=0.45)


def _topologies(layers: np.ndarray, errors: Vector, network: Network, label: str, colour: str) -> Figure:
    names, kept = (
        [networks.topology(tuple(pair)) for pair in layers.tolist()],
        networks.topology(network.topology),
    )
    places, chosen = np.arange(len(names), dtype=np.float64), np.array(names) == kept

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot("Units in the hidden layers", f"Cross-validated {label}")
        step = -(-len(names) // 20)
        canvas.categories(plot, "bottom", [name if i % step == 0 else "" for i, name in enumerate(names)])
        for shown, hollow in ((~chosen, True), (chosen, False)):
            canvas.points(
                plot,
                places,
                np.where(shown, errors, np.nan),
                colour,
                lambda i: f"{names[i]}\n{label}: {wording.number(errors[i])}",
                size=8 if hollow else 12,
                hollow=hollow,
            )
        canvas.legend(Key("Kept", colour, "dot"), Key("Tried", colour, "ring"))

    return Figure(
        "Topologies",
        draw,
        f"Of {wording.count(len(names), 'network')}, {kept} had the least error in cross-validation within the "
        "training rows.",
        lambda: Sheet("Topologies", (Field("Topology", names), Field(label, errors))),
        aspect=0.45,
    )
