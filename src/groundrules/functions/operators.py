"""One record for each binary operator."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from groundrules.documents.values import identity
from groundrules.functions.limits import check_length

COMPARISON = 5
"""How tightly a comparison binds. `not`, `and`, `or` and `if` bind more loosely."""

_LARGEST = 1e308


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
    if isinstance(left, str | list | tuple):
        check_length(len(left) + len(right))
    return [*left, *right] if isinstance(left, list | tuple) else left + right


def multiply(left: Any, right: Any) -> Any:
    if not (isinstance(left, int | float) and isinstance(right, int | float)):
        raise ValueError("`*` multiplies numbers only")
    if not -_LARGEST < (product := left * right) < _LARGEST:
        raise OverflowError
    return product


def remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str):
        raise ValueError("`%` divides numbers only")
    return left % right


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
        Operator("-", ast.Sub, 6, operator.sub, ("number",), total=True),
        Operator("*", ast.Mult, 7, multiply, ("number",), total=True),
        Operator("/", ast.Div, 7, operator.truediv, ("number",)),
        Operator("//", ast.FloorDiv, 7, operator.floordiv, ("number",)),
        Operator("%", ast.Mod, 7, remainder, ("number",)),
    ]
}
