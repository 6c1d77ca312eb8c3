"""One record for each binary operator."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from groundrules.documents.numbers import comparable, from_ratio, ratio
from groundrules.documents.values import identity
from groundrules.functions.limits import check_length

COMPARISON = 5
"""How tightly a comparison binds. `not`, `and`, `or` and `if` bind more loosely."""

WHOLE = 1.5 * 2**52
"""Adding this to a float and taking it away again rounds it to a whole number, much faster than `round` does.

Most numbers are small and have a few decimals. Scaled to whole numbers of at most 15 digits, floats are exact on them.
"""
_SHORT = (float, int)


@dataclass(frozen=True)
class Operator:
    symbol: str
    syntax: type[ast.AST]
    precedence: int
    body: Callable[[Any, Any], Any]
    """What it means. A back end may use something faster where the operands' types allow."""
    kinds: tuple[str, ...] = ()
    """Both operands are of the same one of these kinds. `==` and `in` have typing rules of their own."""
    total: bool = False
    """Whether it cannot fail, short of a limit on size."""
    opposite: str | None = None
    """How a `not` around it is written."""


def same(left: Any, right: Any) -> bool:
    return bool(identity(left) == identity(right))


def contains(item: Any, collection: Any) -> bool:
    if isinstance(collection, str):
        return item in collection
    return identity(item) in map(identity, collection)


def add(left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int:
        return left + right
    if type(left) in _SHORT and type(right) in _SHORT and -1e8 < left < 1e8 and -1e8 < right < 1e8:
        a, b = left * 1e6 + WHOLE - WHOLE, right * 1e6 + WHOLE - WHOLE
        if a / 1e6 == left and b / 1e6 == right:
            return (a + b) / 1e6
    if isinstance(left, (str, list, tuple)):
        check_length(len(left) + len(right))
        return left + right if isinstance(left, str) else [*left, *right]
    (a, b), (c, d) = ratio(left), ratio(right)
    return comparable(from_ratio(a * d + c * b, b * d), left, right)


def subtract(left: Any, right: Any) -> Any:
    if type(left) in _SHORT and type(right) in _SHORT:
        return add(left, -right)
    (a, b), (c, d) = ratio(left), ratio(right)
    return comparable(from_ratio(a * d - c * b, b * d), left, right)


def multiply(left: Any, right: Any) -> Any:
    if type(left) in _SHORT and type(right) in _SHORT and -1e8 < left < 1e8 and -1e8 < right < 1e8:
        a, b = left * 1e4 + WHOLE - WHOLE, right * 1e4 + WHOLE - WHOLE
        if a / 1e4 == left and b / 1e4 == right and -1e15 < a * b < 1e15:
            return left * right if type(left) is type(right) is int else a * b / 1e8
    (a, b), (c, d) = ratio(left), ratio(right)
    return comparable(from_ratio(a * c, b * d), left, right)


def divide(left: Any, right: Any) -> Any:
    (a, b), (c, d) = ratio(left), ratio(right)
    return comparable(from_ratio(a * d, b * c), left, right)


def floor_divide(left: Any, right: Any) -> Any:
    (a, b), (c, d) = ratio(left), ratio(right)
    return from_ratio(a * d // (b * c), 1)


def remainder(left: Any, right: Any) -> Any:
    (a, b), (c, d) = ratio(left), ratio(right)
    return from_ratio(a * d % (b * c), b * d)


_ORDERED = ("number", "string")

OPERATORS = {
    each.symbol: each
    for each in [
        Operator("==", ast.Eq, COMPARISON, same, total=True, opposite="!="),
        Operator("in", ast.In, COMPARISON, contains, total=True, opposite="not in"),
        Operator("<", ast.Lt, COMPARISON, operator.lt, _ORDERED, total=True),
        Operator("<=", ast.LtE, COMPARISON, operator.le, _ORDERED, total=True),
        Operator(">", ast.Gt, COMPARISON, operator.gt, _ORDERED, total=True),
        Operator(">=", ast.GtE, COMPARISON, operator.ge, _ORDERED, total=True),
        Operator("+", ast.Add, 6, add, ("number", "string", "array"), total=True),
        Operator("-", ast.Sub, 6, subtract, ("number",), total=True),
        Operator("*", ast.Mult, 7, multiply, ("number",), total=True),
        Operator("/", ast.Div, 7, divide, ("number",)),
        Operator("//", ast.FloorDiv, 7, floor_divide, ("number",)),
        Operator("%", ast.Mod, 7, remainder, ("number",)),
    ]
}
