"""The formula language of derived columns and of the user's own equations. Nothing in it is ever run as code.

`0.5 * UCS^2 / [Total thrust]`: a name is bare, or in square brackets with `]` doubled. Powers bind as in
mathematics, so -x^2 is -(x^2). Functions mean what they mean in Excel, so `log` is to base 10.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.errors import UserError

MOST_TOKENS = 400
DEEPEST = 40


@dataclass(frozen=True)
class Function:
    apply: Callable[..., Vector]
    description: str = ""
    arguments: int | None = 1  # None: two or more


def _comparison(test: np.ufunc) -> Function:
    return Function(lambda a, b: np.where(np.isnan(a + b), np.nan, test(a, b)))


FUNCTIONS = {
    "ln": Function(np.log, "natural logarithm"),
    "log": Function(np.log10, "logarithm to base 10"),
    "log10": Function(np.log10, "logarithm to base 10"),
    "exp": Function(np.exp, "e to the power"),
    "sqrt": Function(np.sqrt, "square root"),
    "abs": Function(np.abs, "absolute value"),
    "min": Function(lambda *values: reduce(np.minimum, values), "the least of its arguments", None),
    "max": Function(lambda *values: reduce(np.maximum, values), "the greatest of its arguments", None),
    "sin": Function(np.sin, "sine of an angle in radians"),
    "cos": Function(np.cos, "cosine of an angle in radians"),
    "tan": Function(np.tan, "tangent of an angle in radians"),
    "asin": Function(np.arcsin, "inverse sine, in radians"),
    "acos": Function(np.arccos, "inverse cosine, in radians"),
    "atan": Function(np.arctan, "inverse tangent, in radians"),
    "tanh": Function(np.tanh, "hyperbolic tangent"),
    "radians": Function(np.radians, "degrees to radians"),
    "degrees": Function(np.degrees, "radians to degrees"),
    "if": Function(
        lambda test, yes, no: np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no)),
        "if(test, value when true, value when false)",
        3,
    ),
}
_OPERATORS = {
    "+": Function(np.add),
    "-": Function(np.subtract),
    "*": Function(np.multiply),
    "/": Function(np.divide),
    "^": Function(lambda a, b: np.where(np.isnan(a + b), np.nan, np.power(a, b))),  # NumPy has NaN^0 = 1
    "negative": Function(np.negative),
    "<": _comparison(np.less),
    "<=": _comparison(np.less_equal),
    ">": _comparison(np.greater),
    ">=": _comparison(np.greater_equal),
    "=": _comparison(np.equal),
    "<>": _comparison(np.not_equal),
}
_BINDING = dict.fromkeys(("<", "<=", ">", ">=", "=", "<>"), 1) | {"+": 2, "-": 2, "*": 3, "/": 3, "^": 5}
_NEGATIVE, _ATOM = 4, 6
_SPELLINGS = {"**": "^", "×": "*", "·": "*", "÷": "/", "−": "-", "==": "=", "!=": "<>", "≤": "<=", "≥": ">="}
_BARE = r"[^\W\d²³][^\W²³]*"
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|\[(?P<quoted>(?:[^\]]|\]\])+)\]|(?P<bare>{_BARE})|(?P<sign>\*\*|[<>=!]=|<>|\S))"
)


@dataclass(frozen=True)
class Expression:
    """A number, a name, or an operation on other expressions."""

    operation: str = ""
    arguments: tuple[Expression, ...] = ()
    name: str = ""
    number: float = 0.0

    @property
    def names(self) -> tuple[str, ...]:
        """The names used, once each, in the order written."""
        inner = (name for argument in self.arguments for name in argument.names)
        return (self.name,) if self.name else tuple(dict.fromkeys(inner))

    def evaluate(self, values: Mapping[str, Vector | float]) -> Vector:
        """The result for every row: NaN where a value is blank, or where there is no finite answer."""
        if self.operation:
            function = FUNCTIONS.get(self.operation) or _OPERATORS[self.operation]
            with np.errstate(all="ignore"):
                result = function.apply(*[argument.evaluate(values) for argument in self.arguments])
        else:
            result = np.asarray(values[self.name] if self.name else self.number, dtype=float)
        return np.where(np.isfinite(result), result, np.nan)

    def text(self, replacements: Mapping[str, str] | None = None) -> str:
        """The formula as `parse` reads it. `replacements` gives the text to write in place of some names."""
        return self._written({name: reference(name) for name in self.names} | dict(replacements or {}), False)

    def excel(self, cells: Mapping[str, str]) -> str:
        """The formula for Excel, without the leading `=`. `cells` gives each name's address or number."""
        return self._written(cells, True)

    def _written(self, names: Mapping[str, str], excel: bool, binding: int = 0) -> str:
        if self.name:
            word = names[self.name]
            return f"({word})" if word.startswith("-") and binding else word
        if not self.operation:
            if self.number == math.pi:
                return "PI()" if excel else "pi"
            return repr(self.number).removesuffix(".0")
        if self.operation in FUNCTIONS:
            inner = [argument._written(names, excel) for argument in self.arguments]
            if excel:
                return f"{self.operation.upper()}({','.join(inner)})"
            return f"{self.operation}({', '.join(inner)})"
        own = _BINDING.get(self.operation, _NEGATIVE)
        if self.operation == "negative":
            # Excel reads -x^2 as (-x)^2, so a negated power is always bracketed.
            written = "-" + self.arguments[0]._written(names, excel, _ATOM)
        else:
            left = self.arguments[0]._written(names, excel, _ATOM if self.operation == "^" else own)
            right = self.arguments[1]._written(names, excel, own + 1)
            written = ("" if excel or self.operation == "^" else " ").join((left, self.operation, right))
        # Excel's comparisons give TRUE and FALSE, which MIN and = do not treat as 1 and 0.
        if excel and own == 1:
            return f"(({written})*1)"
        return f"({written})" if own < binding else written


def reference(name: str) -> str:
    """How a column is written in a formula."""
    if re.fullmatch(_BARE, name) and name.casefold() not in ("pi", "π"):
        return name
    return "[" + name.replace("]", "]]") + "]"


def parse(text: str) -> Expression:
    """Read a formula, or say what is wrong with it."""
    tokens: list[tuple[str, str]] = []
    for found in _TOKEN.finditer(text.strip().removeprefix("=")):
        kind = str(found.lastgroup)
        word = found[kind]
        if kind == "sign" and word in "²³":
            tokens += [("sign", "^"), ("number", "2" if word == "²" else "3")]
        else:
            tokens.append((kind, _SPELLINGS.get(word, word) if kind == "sign" else word))
        if len(tokens) > MOST_TOKENS:
            raise UserError(f"The formula is too long: it may have {MOST_TOKENS} names, numbers and signs.")
    if not tokens:
        raise UserError("The formula is empty.")
    parser = _Parser(tokens)
    expression = parser.expression(0, 0)
    if parser.waiting:
        raise parser.unexpected()
    return expression


class _Parser:
    """Precedence climbing."""

    def __init__(self, tokens: list[tuple[str, str]]) -> None:
        self.waiting = tokens[::-1]

    def expression(self, binding: int, depth: int) -> Expression:
        if depth > DEEPEST:
            raise UserError(f"The formula is nested more than {DEEPEST} deep.")
        left = self._operand(depth + 1)
        while self.waiting and self.waiting[-1][0] == "sign":
            sign = self.waiting[-1][1]
            if _BINDING.get(sign, 0) <= binding:
                break
            self.waiting.pop()
            right = self.expression(_NEGATIVE if sign == "^" else _BINDING[sign], depth + 1)
            left = Expression(sign, (left, right))
        return left

    def unexpected(self) -> UserError:
        if not self.waiting:
            return UserError("The formula ends too soon: a value or a closing bracket is missing.")
        kind, word = self.waiting[-1]
        if kind != "sign" or word == "(":
            return UserError(
                f'The formula needs a sign such as * before "{word[:40]}"; '
                "a name with spaces or signs goes in [square brackets]."
            )
        advice = "; write decimals with a point" if word == "," else ""
        return UserError(f'The formula has an unexpected "{word}"{advice}.')

    def _accept(self, sign: str) -> bool:
        found = self.waiting[-1:] == [("sign", sign)]
        if found:
            self.waiting.pop()
        return found

    def _close(self) -> None:
        if not self._accept(")"):
            raise self.unexpected()

    def _operand(self, depth: int) -> Expression:
        if self._accept("-"):
            return Expression("negative", (self.expression(_NEGATIVE, depth),))
        if self._accept("+"):
            return self.expression(_NEGATIVE, depth)
        if self._accept("("):
            inner = self.expression(0, depth)
            self._close()
            return inner
        if not self.waiting or self.waiting[-1][0] == "sign":
            raise self.unexpected()
        kind, word = self.waiting.pop()
        if kind == "number":
            if not math.isfinite(float(word)):
                raise UserError(f"The number {word[:40]} in the formula is too large.")
            return Expression(number=float(word))
        if kind == "quoted":
            return Expression(name=word.replace("]]", "]"))
        # Capital PI is the plasticity index, unless it is called as in Excel.
        if word.casefold() == "pi" and self._accept("("):
            self._close()
            return Expression(number=math.pi)
        if word in ("pi", "π"):
            return Expression(number=math.pi)
        return self._call(word, depth) if self._accept("(") else Expression(name=word)

    def _call(self, word: str, depth: int) -> Expression:
        function = FUNCTIONS.get(word.casefold())
        if function is None:
            known = wording.listing(FUNCTIONS, len(FUNCTIONS))
            raise UserError(f'There is no function "{word[:40]}"; the functions are {known}.')
        arguments = [self.expression(0, depth)]
        while self._accept(",") or self._accept(";"):
            arguments.append(self.expression(0, depth))
        self._close()
        if len(arguments) != (function.arguments or max(2, len(arguments))):
            wanted = (
                wording.count(function.arguments, "value") if function.arguments else "two or more values"
            )
            raise UserError(f'The function "{word}" takes {wanted}, not {len(arguments)}.')
        return Expression(word.casefold(), tuple(arguments))
