import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data import expression
from engine.data.expression import Expression, parse
from engine.errors import UserError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3", 7),
        ("8 / 4 / 2", 1),
        ("8 - 4 - 2", 2),
        ("-x^2", -9),
        ("2^3^2", 512),
        ("2^-1 * 4", 2),
        ("x² × 2 − 1", 17),
        ("=LOG(1000) + ln(exp(2))", 5),
        ("max(1, x, 2) ** 2", 9),
        ("if(x >= 3, 10, 20)", 10),
        ("sin(radians(30))", 0.5),
        ("pi + PI + PI()", 2 * math.pi + 20),
        ("[a [b]] c] * .5e1", 10),
    ],
)
def test_formulas_give_hand_values(text, expected):
    assert parse(text).evaluate({"x": 3, "PI": 20, "a [b] c": 2}) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["1 / x", "ln(x)", "sqrt(x - 1)", "9^9^9^9 + x", "blank^0", "if(blank > 1, 1, 2)"]
)
def test_no_finite_answer_is_a_blank(text):
    assert np.isnan(parse(text).evaluate({"x": 0.0, "blank": np.nan}))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1 +",
        "(1",
        "1)",
        "2 x",
        "1,5",
        "open(1)",
        "x.real",
        "'a'",
        "sqrt(1, 2)",
        "min(1)",
        "1e999",
        "[x",
        "(" * 100 + "1" + ")" * 100,
        "1+" * 5000 + "1",
    ],
    ids=lambda text: text[:12],
)
def test_bad_formulas_are_refused_in_words(text):
    with pytest.raises(UserError):
        parse(text)


def test_excel_text_keeps_the_meaning_where_excel_binds_differently():
    assert parse("-x^2 + ln(y)").excel({"x": "A2", "y": "B2"}) == "-(A2^2)+LN(B2)"
    assert parse("2^3^x").excel({"x": "A2"}) == "2^(3^A2)"
    assert parse("a^2").excel({"a": "-1.5"}) == "(-1.5)^2"


leaves = st.one_of(
    st.text(min_size=1, max_size=6).map(lambda name: Expression(name=name)),
    st.floats(0, 1e20).map(lambda number: Expression(number=number)),
)
trees = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(
            Expression, st.sampled_from(["+", "-", "*", "/", "^", "<", "min"]), st.tuples(inner, inner)
        ),
        st.builds(Expression, st.sampled_from(["negative", "sqrt"]), st.tuples(inner)),
    ),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(trees)
def test_any_formula_survives_being_written_and_read(tree):
    assert parse(tree.text()) == tree


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("x1.+-*/^()[], e²<=", max_size=14))
def test_any_text_is_a_formula_or_a_clear_refusal(text):
    try:
        parsed = expression.parse(text)
    except UserError as error:
        assert str(error).endswith(".")
    else:
        assert not np.isinf(parsed.evaluate(dict.fromkeys(parsed.names, 2.0)))
