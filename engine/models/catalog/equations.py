"""Models that are one equation."""

from functools import partial

from engine.models.catalog.entry import Entry, Setting
from engine.recipe import Scaling

_equation = partial(Entry, family="Equations", scaling=Scaling.NONE, scale_target=False, explain_rows=2000)


def _percent(name: str, label: str, default: float, text: str) -> Setting:
    return Setting(name, f"{label} (%)", float, default, text, 0, 100)


_LGP = (
    Setting("population", "Population", int, 300, "How many programs compete in one run.", 4, 5000),
    Setting(
        "generations",
        "Generations",
        int,
        60,
        "How long each run evolves. Longer runs find finer equations.",
        1,
        5000,
    ),
    Setting("runs", "Runs", int, 10, "How many independent runs are made; the best program is kept.", 1, 100),
    Setting(
        "functions",
        "Functions",
        str,
        "all",
        "Arithmetic is + − × ÷; with powers adds powers and roots; all adds sine and cosine.",
        choices=("arithmetic", "with powers", "all"),
        grid=("arithmetic", "all"),
    ),
    Setting(
        "keep_zero",
        "Keep zero",
        bool,
        False,
        "Scale inputs from zero, not from their smallest value, so that ratios and power laws stay simple.",
    ),
    Setting(
        "parsimony",
        "Parsimony",
        float,
        2.0,
        "What one more step must gain, in rows' worth of squared error. More gives shorter equations.",
        0,
        100,
        grid=(1.0, 2.0, 5.0),
        search=(0.5, 10),
        log=True,
    ),
    _percent("mutation", "Mutation", 85.0, "How often a new program is changed at random."),
    _percent("crossover", "Crossover", 50.0, "How often a new program takes a stretch of another."),
    _percent(
        "homologous",
        "Homologous crossover",
        90.0,
        "The share of crossovers in which the stretch keeps its place.",
    ),
    _percent(
        "block_mutation",
        "Block mutation",
        20.0,
        "The share of mutations that delete or replace several instructions.",
    ),
    _percent(
        "instruction_mutation",
        "Instruction mutation",
        20.0,
        "The share that add or replace one instruction. The rest change a part of one.",
    ),
    Setting(
        "first_size",
        "First size",
        int,
        64,
        "The most instructions in a program of the first generation.",
        1,
        1024,
    ),
    Setting("largest_size", "Largest size", int, 256, "The most instructions in any program.", 1, 1024),
)

ENTRIES = (
    _equation(
        key="lgp",
        name="LGP",
        description="Linear genetic programming: a short equation, found by evolving many small programs.",
        estimator="engine.models.lgp:LGP",
        settings=_LGP,
        most_rows=50_000,
        explain_rows=1000,
        cost=0.16,
    ),
    _equation(
        key="linear",
        name="Linear regression",
        description="A straight-line equation in all inputs, with the standard error of each coefficient.",
        estimator="engine.models.linear:LinearRegression",
        cost=0.003,
    ),
    _equation(
        key="trend",
        name="Trend line",
        description="The best linear, exponential, logarithmic, polynomial or power line in one input.",
        estimator="engine.models.trend:BestTrend",
        settings=(
            Setting("input", "Input", str, None, "The name of the input. Automatic is by cross-validation."),
            Setting(
                "form",
                "Form",
                str,
                "best",
                "The shape of the line. The best is by cross-validation.",
                choices=("best", "linear", "exponential", "logarithmic", "polynomial", "power"),
            ),
        ),
        takes_preprocessing=False,
        most_rows=50_000,
        cost=0.03,
    ),
    _equation(
        key="formula",
        name="Your formula",
        description="An equation of your own, with fixed or fitted constants, ranked beside the other models.",
        estimator="engine.models.formula:UserFormula",
        settings=(
            Setting(
                "formula",
                "Formula",
                str,
                "",
                "Such as a * UCS^b + 0.2 * [Total thrust]. Numbers are fixed; small letters are fitted.",
            ),
            Setting(
                "starts",
                "Starting values",
                str,
                "",
                "Optional first guesses, such as a = 2, b = -0.5. A longer name given here is fitted.",
            ),
        ),
        takes_preprocessing=False,
        most_rows=50_000,
        explain_rows=1000,
        cost=0.05,
    ),
)
