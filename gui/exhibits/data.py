"""What is in the table: statistics, distributions and relations. Excluded rows are left out of all of them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from engine import wording
from engine.data import statistics, trends
from engine.data.table import Column, Kind, Table
from engine.data.view import View, sheet_of
from engine.sheet import Field, Sheet
from gui.exhibits.exhibit import Exhibit, Figure
from gui.plots import distributions, matrices, scatters
from gui.plots.canvas import Canvas, columns_for

MOST_PANELS = 9
MOST_CORRELATED = 30

_FIGURES = (
    ("Min", "minimum", "The least value."),
    ("Q1", "lower_quartile", "A quarter of the values lie below this."),
    ("Median", "median", "Half of the values lie below this."),
    ("Q3", "upper_quartile", "Three quarters of the values lie below this."),
    ("Max", "maximum", "The greatest value."),
    ("Mean", "mean", "The average."),
    ("SD", "sd", "The sample standard deviation."),
)


def exhibits(table: Table, names: Sequence[str]) -> list[Exhibit]:
    """The statistics, correlations and histograms of the named columns, for the report."""
    view = View(table)
    columns = [view.column(name) for name in dict.fromkeys(names)]
    numbers = [c.name for c in columns if c.kind is Kind.NUMBER and c.missing < len(c.values)]
    words = [c.name for c in columns if c.kind is Kind.CATEGORY]
    found: list[Exhibit] = [summary(view, numbers)] if numbers else []
    found += [levels(view, words)] if words else []
    found += [correlation(view, numbers[:MOST_CORRELATED])] if len(numbers) > 1 else []
    pages = np.array_split(numbers, -(-len(numbers) // MOST_PANELS)) if numbers else []
    return found + [histograms(view, page.tolist()) for page in pages]


def summary(view: View, names: Sequence[str]) -> Sheet:
    columns = [view.column(name) for name in names]
    found = [statistics.summarise(column.values) for column in columns]
    fields = (
        Field("Column", [column.label for column in columns]),
        Field("Count", [s.count for s in found], "{:,}".format, "Rows that have a value."),
        Field("Blank", [s.missing for s in found], "{:,}".format, "Rows that have none."),
        *(Field(name, [getattr(s, key) for s in found], help=tip) for name, key, tip in _FIGURES),
        Field(
            "Skewness",
            [s.skewness for s in found],
            matrices.signed,
            "Above 0, the high values trail further.",
        ),
        Field(
            "Kurtosis",
            [s.kurtosis for s in found],
            matrices.signed,
            "Above 0, the tails are heavier than normal.",
        ),
    )
    excluded = len(view.table) - len(view.positions)
    rows = wording.count(len(view.positions), "row") + (
        f", without the {excluded:,} excluded" if excluded else ""
    )
    return Sheet("Statistics", fields, f"Of {rows}. Skewness and kurtosis are 0 for a normal distribution.")


def levels(view: View, names: Sequence[str]) -> Sheet:
    rows = [
        (name, level, len(members), len(members) / len(view.positions))
        for name in names
        for level, members in view.parts(name)
    ]
    column, level, count, share = zip(*rows, strict=True)
    fields = Field("Column", column), Field("Value", level), Field("Rows", count, "{:,}".format)
    return Sheet("Categories", (*fields, Field("Share", share, "{:.1%}".format)))


def histograms(view: View, names: Sequence[str]) -> Figure:
    columns = [view.column(name) for name in names]
    skews = np.nan_to_num([statistics.summarise(column.values).skewness for column in columns])
    most = int(np.abs(skews).argmax())
    tail = "high" if skews[most] > 0 else "low"
    caption = (
        f"{names[most]} is the most lopsided, with a tail of {tail} values (skewness {matrices.signed(skews[most])})."
        if abs(skews[most]) > 1
        else "None of these is strongly skewed."
    )
    return _panels("Histograms", view, columns, [distributions.histogram(view, c) for c in columns], caption)


def boxes(view: View, names: Sequence[str], split: str | None = None, violin: bool = False) -> Figure:
    columns, parts = [view.column(name) for name in names], view.parts(split)
    panels = [distributions.boxes(view, column, parts, violin) for column in columns]
    caption = "A violin is widest where values are commonest. " * violin + (
        "A box holds the middle half and marks the median. Bold dots lie over 1.5 box lengths beyond it."
    )
    title = ("Violins" if violin else "Box plots") + (f" by {split}" if split else "")
    return _panels(title, view, columns, panels, caption, partial(scatters.draw_legend, parts=parts))


def normal_probability(view: View, names: Sequence[str]) -> Figure:
    columns = [view.column(name) for name in names]
    panels = [distributions.normal_probability(view, column) for column in columns]
    caption = "Normally distributed values follow the line. A bow means skew; stray ends mean heavy tails or outliers."
    return _panels("Normal probability", view, columns, panels, caption)


def correlation(view: View, names: Sequence[str], by_rank: bool = False) -> Figure:
    r = statistics.correlations([view.column(name).values for name in names], by_rank)
    i, j = divmod(int(np.abs(np.triu(np.nan_to_num(r), 1)).argmax()), len(names))
    caption = "Blue pairs rise together; in orange pairs one falls as the other rises."
    if i != j:
        caption += f" The closest are {names[i]} and {names[j]} ({matrices.signed(r[i, j])})."
    title = "Rank correlation" if by_rank else "Correlation (Pearson's r)"
    sheet = Sheet(
        title, (Field("Column", names), *(Field(name, row) for name, row in zip(names, r, strict=True)))
    )
    draw = partial(matrices.draw_correlations, names=names, r=r)
    return Figure(
        title, draw, caption, lambda: sheet, min(0.9, 0.2 + 0.045 * len(names)), 15 * len(names) + 40
    )


def scatter_matrix(view: View, names: Sequence[str], colour: str | None = None) -> Figure:
    columns, parts = [view.column(name) for name in names], view.parts(colour)
    r = statistics.correlations([column.values for column in columns])

    def draw(canvas: Canvas) -> None:
        matrices.draw_scatter_matrix(canvas, view, columns, r, parts)
        scatters.draw_legend(canvas, parts)

    caption = "Each plot has the column named above it across, and the one named to its right upward."
    return Figure("Scatter matrix", draw, caption, partial(_rows, view, columns), 0.9)


def trend_lines(view: View, x: str, y: str) -> Figure:
    across, up = view.column(x), view.column(y)
    fitted = trends.fit_all(across.values, up.values)
    lines = [
        f"{t.form.title()}, R² {t.r2:.3f}:   {t.equation(x, y)}" for t in sorted(fitted, key=lambda t: -t.r2)
    ]
    if not fitted:
        lines = ["No line can be fitted: too few rows have both values, or one of them never changes."]
    elif absent := [form for form in trends.Form if form not in [t.form for t in fitted]]:
        lines.append(
            f"No {wording.listing(absent)} line: there are values of zero or less, or too few values."
        )
    draw = partial(scatters.draw_trends, view=view, x=across, y=up, trends=fitted)
    return Figure(f"{y} against {x}", draw, "\n".join(lines), partial(_rows, view, [across, up]))


def trend_table(view: View, names: Sequence[str], y: str) -> Sheet:
    up = view.column(y).values
    fitted = [(x, trend) for x in names if x != y for trend in trends.fit_all(view.column(x).values, up)]
    best = {x: row for row, (x, _) in sorted(enumerate(fitted), key=lambda item: item[1][1].r2)}
    fields = (
        Field("Input", [x for x, _ in fitted]),
        Field("Line", [trend.form.title() for _, trend in fitted]),
        Field("Equation", [trend.equation(x, y) for x, trend in fitted]),
        Field(
            "R²",
            [trend.r2 for _, trend in fitted],
            "{:.3f}".format,
            "The share of the variation that it explains.",
        ),
    )
    caption = (
        "The closest line for each input is in bold. R² is of the rows that were fitted, not of new ground."
    )
    return Sheet(f"Trend lines of {y}", fields, caption, tuple(best.values()))


def cloud(view: View, names: Sequence[str], colour: str | None = None) -> Figure:
    columns = [view.column(name) for name in names]
    draw = partial(scatters.draw_cloud, view=view, columns=columns, parts=view.parts(colour))
    return Figure("3-D scatter", draw, "Drag to turn it.", partial(_rows, view, columns), 0.8)


def strip_log(view: View, names: Sequence[str], along: str | None, colour: str | None = None) -> Figure:
    """Along a column, or in the order of the rows."""
    position = view.column(along) if along else Column("Row", view.table.rows[view.positions].astype(float))
    columns = [view.column(name) for name in names]
    draw = partial(
        scatters.draw_strip_log, view=view, along=position, columns=columns, parts=view.parts(colour)
    )
    data = partial(_rows, view, [position, *columns] if along else columns)
    return Figure("Strip log", draw, "Scroll to zoom, and drag to move along.", data, 0.9)


def _panels(
    title: str,
    view: View,
    columns: Sequence[Column],
    panels: Sequence[distributions.Panel],
    caption: str,
    legend: Callable[[Canvas], None] | None = None,
) -> Figure:
    def draw(canvas: Canvas) -> None:
        distributions.draw_panels(canvas, panels)
        if legend:
            legend(canvas)

    rows = -(-len(panels) // columns_for(len(panels)))
    return Figure(title, draw, caption, partial(_rows, view, columns), max(0.32, 0.23 * rows))


def _rows(view: View, columns: Sequence[Column]) -> Sheet:
    return sheet_of(columns, view.table.rows[view.positions])
