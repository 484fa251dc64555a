"""Linear coefficients, trend lines and the user's formula as equations and tables."""

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.data.trends import Form, Trend
from engine.inside.features import Features, Text, digits_for, figure
from engine.predictors.equations import Formula, TrendLine
from engine.predictors.linear import Linear
from engine.sheet import Field, Sheet

_MOST_TRENDS = 40
_STANDARD_ERROR = "How far the value would stray with other samples of the same ground."
_INDEPENDENT = (
    "The errors take rows as independent. Where neighbouring rows are alike, the true ones are larger."
)


def p_text(p: float) -> str:
    return wording.UNDEFINED if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def linear_text(line: Linear, features: Features) -> Text:
    intercept, *products = features.terms(features.conversion() @ np.r_[line.intercept, line.coefficients])
    lines = (f"{features.output} = {intercept}", *(f"    {product}" for product in products))
    return features.text(lines)


def coefficient_sheet(line: Linear, details: dict[str, Vector], features: Features) -> Sheet:
    conversion = features.conversion()
    terms = conversion @ np.r_[line.intercept, line.coefficients]
    shown = np.flatnonzero(np.r_[True, terms[1:] != 0])
    names = ["Intercept", *map(features.label, range(len(features.variables)))]
    digits = digits_for(terms[0], features.output_spread)
    fields = [
        Field("Term", [names[i] for i in shown]),
        Field(
            "Coefficient",
            terms[shown],
            lambda value: wording.number(value, digits),
            f"The change in {features.output} for one unit more, with the other inputs held.",
        ),
    ]
    notes = ["A level is compared with the commonest of its category."] * bool(
        (features.encoding.level >= 0).any() and not features.rotated
    )
    significant = np.zeros(len(shown), bool)
    if "covariance" in details:
        covariance = details["covariance"].reshape(conversion.shape[1], -1)
        errors = np.sqrt(np.maximum(((conversion @ covariance) * conversion).sum(axis=1), 0))[shown]
        margins = details["t_95"] * errors
        fields += [
            Field("Standard error", errors, help=_STANDARD_ERROR),
            Field("95% from", terms[shown] - margins, help="The lower end of the 95% confidence interval."),
            Field("95% to", terms[shown] + margins, help="The upper end of the 95% confidence interval."),
            Field("t", terms[shown] / np.where(errors, errors, np.nan), help="Coefficient ÷ standard error."),
        ]
        if not features.rotated:
            p_values = details["p_values"][shown]
            # The intercept that was tested is that of the scaled inputs.
            p_values[0] = np.nan if features.encoding.centre.any() else p_values[0]
            fields.append(
                Field("p", p_values, p_text, "The chance of so large a t if the term had no effect.")
            )
        significant = (np.abs(terms[shown]) > margins) & (shown > 0)
        notes.append(
            f"Bold terms differ from zero at the 5% level ({details['degrees_of_freedom'][0]:,.0f} degrees "
            f"of freedom). {_INDEPENDENT}"
        )
    return Sheet("Coefficients", tuple(fields), " ".join(notes), tuple(np.flatnonzero(significant).tolist()))


def trend_equation(line: TrendLine, features: Features) -> str:
    return line.trend.equation(features.variables[line.feature], features.output)


def trend_sheet(details: dict[str, Vector], chosen: TrendLine, features: Features) -> Sheet:
    order = np.lexsort((-details["r2"], np.nan_to_num(details["errors"], nan=np.inf)))[:_MOST_TRENDS]
    inputs, forms = (
        details["features"][order].astype(int),
        [list(Form)[int(i)] for i in details["forms"][order]],
    )
    coefficients = details["coefficients"].reshape(-1, 3)
    equations = [
        Trend(form, details["centres"][i], tuple(coefficients[i]), 0, 0).equation(
            features.variables[j], features.output
        )
        for i, j, form in zip(order, inputs, forms, strict=True)
    ]
    lead = f"The {len(order)} best of {len(coefficients)} lines. " * (len(order) < len(coefficients))
    return Sheet(
        "Trend lines tried",
        (
            Field("Input", [features.label(j) for j in inputs]),
            Field("Form", [str(form) for form in forms]),
            Field("Equation", equations),
            Field("R²", details["r2"][order], "{:.3f}".format, "On the rows that the line was fitted to."),
            Field(
                features.error_label,
                details["errors"][order],
                help="Cross-validated. It chose the line, so it is a little optimistic.",
            ),
        ),
        " ".join(
            [
                f"{lead}The model is the one in bold.",
                *features.notes(equations),
                *features.transforms(equations),
            ]
        ),
        tuple(i for i, form in enumerate(forms) if (inputs[i], form) == (chosen.feature, chosen.trend.form)),
    )


def formula_text(formula: Formula, features: Features) -> Text:
    numbers = {name: figure(value, 7).replace("−", "-") for name, value in formula.constants.items()}
    lines = [f"{features.output} = {formula.text}"]
    if numbers:
        lines += [
            "",
            "with its constants fitted:",
            "",
            f"{features.output} = {formula.expression.text(numbers)}",
        ]
    return features.text(lines)


def constant_sheet(formula: Formula, details: dict[str, Vector]) -> Sheet:
    fields = (
        Field("Constant", list(formula.constants)),
        Field("Value", list(formula.constants.values()), lambda value: wording.number(value, 6)),
        Field("Standard error", details["standard_errors"], help=_STANDARD_ERROR),
    )
    caption = f"Fitted by least squares. A constant with no error is not settled by the data. {_INDEPENDENT}"
    return Sheet("Fitted constants", fields, caption)
