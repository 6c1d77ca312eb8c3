"""The few operations that compiled code does not leave to Python's operators."""

import math
from decimal import Decimal
from fractions import Fraction
from operator import is_
from typing import Any

from groundrules.documents.numbers import from_ratio
from groundrules.documents.plain import plain
from groundrules.errors import InputError
from groundrules.functions.basics import str_
from groundrules.functions.collections import identities
from groundrules.functions.limits import check_length


def members(items: list[Any]) -> frozenset[Any]:
    return frozenset(identities(items))


def item(target: Any, at: Any) -> Any:
    return target.get(at) if isinstance(target, dict) else target[at]


def text(*parts: Any) -> str:
    texts = [part if type(part) is str else str_(part) for part in parts]
    check_length(sum(map(len, texts)))
    return "".join(texts)


def concatenated(left: str, right: str) -> str:
    check_length(len(left) + len(right))
    return left + right


def adopted(value: Any) -> Any:
    """What a user's function gave, with the engine's own numbers. Python takes `Decimal("0.3")` to be over `0.3`."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, list | tuple | dict):
        given = value.values() if isinstance(value, dict) else value
        taken = list(map(adopted, given))
        # A part of the artifact is known by its identity.
        if all(map(is_, given, taken)):
            return value
        return dict(zip(value, taken, strict=True)) if isinstance(value, dict) else taken
    if isinstance(value, Fraction):
        return from_ratio(value.numerator, value.denominator)
    if isinstance(value, Decimal) or type(value).__module__ == "numpy":
        return plain(value)
    if isinstance(value, float) and math.isnan(value):
        raise ValueError("a function gave NaN, which is no number")
    return value


def remember(memo: list[Any], value: Any) -> Any:
    memo.append(value)
    return value


def cause(error: Exception) -> str:
    """Why an expression failed, in a user's words."""
    match error:
        case ZeroDivisionError():
            return "division by zero"
        case IndexError():
            return "a position is past the end of its list"
        case OverflowError():
            return "a number is too large"
        case InputError() | ValueError():
            return str(error)
        case _:
            return f"{type(error).__name__}: {error}"
