"""Numbers, truth, and telling the kinds of values apart."""

import math
from collections.abc import Iterable, Mapping
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from typing import TypeGuard

from groundrules.documents.values import to_json
from groundrules.functions.hints import N
from groundrules.functions.registry import function

_MOST_DIGITS = 400


@function(total=True, native=len)
def len_(value: str | list[object] | Mapping[str, object]) -> int:
    return len(value)


@function(total=True, native=any)
def any_(items: Iterable[object]) -> bool:
    return any(items)


@function(total=True, native=all)
def all_(items: Iterable[object]) -> bool:
    return all(items)


@function(total=True)
def sum_(items: Iterable[N]) -> N:
    """Exact for integers, and correctly rounded otherwise, on every version of Python."""
    numbers = list(items)
    total = sum(numbers)
    return total if isinstance(total, int) else math.fsum(numbers)  # type: ignore[return-value]


@function(total=True, native=abs)
def abs_(number: N) -> N:
    return abs(number)  # type: ignore[return-value]


@function(total=True)
def round_(number: float, digits: int = 0) -> float:
    """Halves round away from zero, as the number is written: 2.675 gives 2.68."""
    unit = Decimal(1).scaleb(-max(-_MOST_DIGITS, min(digits, _MOST_DIGITS)))
    rounded = Decimal(repr(number)).quantize(unit, ROUND_HALF_UP, Context(prec=MAX_PREC))
    return float(rounded) if digits > 0 else int(rounded)


@function()
def int_(value: float | str) -> int:
    return int(value)


@function()
def float_(value: float | str) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"`{value}` is not a finite number")
    return number


@function(total=True)
def str_(value: object) -> str:
    """Text as it is, and anything else as JSON."""
    return value if isinstance(value, str) else to_json(value)


@function(total=True)
def is_boolean(value: object) -> TypeGuard[bool]:
    return isinstance(value, bool)


@function(total=True)
def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


@function(total=True)
def is_string(value: object) -> TypeGuard[str]:
    return isinstance(value, str)


@function(total=True)
def is_list(value: object) -> TypeGuard[list[object]]:
    return isinstance(value, list | tuple)


@function(total=True)
def is_object(value: object) -> TypeGuard[Mapping[str, object]]:
    return isinstance(value, dict)
