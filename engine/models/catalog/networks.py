"""Neural networks."""

from functools import partial

from engine.models.catalog.entry import Entry, Setting

_network = partial(Entry, family="Neural networks", most_rows=20_000, explain_rows=1000)
_marquardt = partial(_network, estimator="engine.models.networks:MarquardtNetwork")


def _shared(
    first: tuple[int, ...], second: tuple[int, ...], steps: int, fewest_steps: int
) -> tuple[Setting, ...]:
    """`first` and `second` are each layer's default, followed by its grid."""
    return (
        Setting(
            "first_layer",
            "Units, layer 1",
            int,
            first[0],
            "Tanh units in the first hidden layer.",
            1,
            200,
            grid=first[1:],
        ),
        Setting(
            "second_layer",
            "Units, layer 2",
            int,
            second[0],
            "Tanh units in the second hidden layer; 0 for none.",
            0,
            200,
            grid=second[1:],
        ),
        Setting(
            "search_topology",
            "Search topologies",
            bool,
            False,
            "Try every network up to these sizes, and keep the one of least cross-validated error.",
        ),
        Setting(
            "decay",
            "Weight decay",
            float,
            None,
            "The penalty on large weights; more is smoother. Automatic chooses it by cross-validation.",
            0,
            1000,
        ),
        Setting(
            "hold_out",
            "Share for early stopping",
            float,
            0.0,
            "Rows kept aside to stop training once their error no longer falls; 0 for none.",
            0,
            0.5,
        ),
        Setting(
            "steps",
            "Training steps",
            int,
            steps,
            "The most steps that training may take.",
            fewest_steps,
            5000,
        ),
    )


ENTRIES = (
    _network(
        key="mlp",
        name="MLP",
        description="A multilayer perceptron: a small neural network with weight decay.",
        estimator="engine.models.networks:Perceptron",
        settings=_shared((10, 3, 10, 27), (0,), 200, 1),
        cost=0.12,
    ),
    _marquardt(
        key="ann-lm",
        name="ANN-LM",
        description="A tanh network trained by Levenberg–Marquardt.",
        settings=_shared((5, 2, 5, 8), (4, 0, 4), 60, 1),
        cost=0.1,
    ),
    _marquardt(
        key="ann-abc",
        name="ANN-ABC",
        description="A network started by an artificial bee colony, then trained by Levenberg–Marquardt.",
        fixed={"start": "bees"},
        settings=(
            *_shared((5, 2, 5, 8), (4, 0, 4), 60, 0),
            Setting(
                "bees", "Bees", int, 10, "Half are employed, one to a food source; half look on.", 4, 1000
            ),
            Setting("cycles", "Cycles", int, 50, "How many times every bee flies.", 1, 10_000),
        ),
        cost=0.11,
    ),
    _marquardt(
        key="ann-ica",
        name="ANN-ICA",
        description="A network started by imperialist competition, then trained by Levenberg–Marquardt.",
        fixed={"start": "empires"},
        settings=(
            *_shared((5, 2, 5, 8), (4, 0, 4), 60, 0),
            Setting("countries", "Countries", int, 50, "How many sets of weights compete.", 4, 5000),
            Setting(
                "empires", "Empires", int, 5, "How many of the best countries start as imperialists.", 1, 500
            ),
            Setting("decades", "Decades", int, 40, "How many times every colony moves.", 1, 5000),
        ),
        cost=0.13,
    ),
)
