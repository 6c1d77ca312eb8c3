"""Functions of numbers. Each is exact on the decimals that were written."""

from collections.abc import Iterable
from functools import reduce
from typing import cast

from groundrules.documents.numbers import comparable, from_ratio, ratio
from groundrules.functions.conversions import decimal
from groundrules.functions.hints import N
from groundrules.functions.operators import WHOLE, add, subtract
from groundrules.functions.registry import function

_MOST_DIGITS = 400


@function(total=True)
def sum_(items: Iterable[N]) -> N:
    numbers = list(items)
    kinds = set(map(type, numbers))
    if kinds <= {int}:
        return cast(N, sum(numbers))
    if kinds <= {int, float} and sum(map(abs, numbers)) < 1e8:
        millionths = [number * 1e6 + WHOLE - WHOLE for number in numbers]
        if [each / 1e6 for each in millionths] == numbers:
            return cast(N, sum(millionths) / 1e6)
    # Decimals share a few denominators, so nearly all of the work is adding integers.
    numerators: dict[int, int] = {}
    for numerator, denominator in map(ratio, numbers):
        numerators[denominator] = numerators.get(denominator, 0) + numerator
    return cast(N, comparable(reduce(add, map(from_ratio, numerators.values(), numerators)), *numbers))


@function(total=True)
def abs_(number: N) -> N:
    return number if number >= 0 else cast(N, subtract(0, number))


@function(total=True)
def round_(number: float, digits: int = 0) -> float:
    """Halves round away from zero: 2.675 gives 2.68."""
    scale = 10 ** min(abs(digits), _MOST_DIGITS)
    # The unit to round to is `top / bottom`.
    top, bottom = (1, scale) if digits > 0 else (scale, 1)
    numerator, denominator = ratio(number)
    units = (2 * abs(numerator) * bottom + denominator * top) // (2 * denominator * top)
    return comparable(from_ratio(units * top if numerator > 0 else -units * top, bottom), number)


@function(total=True)
def floor(number: float) -> int:
    numerator, denominator = ratio(number)
    return numerator // denominator


@function(total=True)
def ceil(number: float) -> int:
    numerator, denominator = ratio(number)
    return -(-numerator // denominator)


@function()
def int_(value: float | str) -> int:
    if isinstance(value, str):
        return int(value)
    return floor(value) if value >= 0 else ceil(value)


@function()
def float_(value: float | str) -> float:
    return decimal(value) if isinstance(value, str) else value
