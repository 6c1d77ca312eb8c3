"""Numbers as on paper.

A float stands for the decimal that Python prints for it, so 0.1 is one tenth. Floats then compare rightly as they
are, and only arithmetic needs care. A number that no float stands for is a `LongNumber`.
"""

import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

_LARGEST_DENOMINATOR = 10**100
_ROUNDING = Context(prec=34)
_MILLION = 10**6
SURE_DIGITS = 15
"""Any decimal with this many digits is printed back unchanged from its float."""
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789.+E", b"0" * 11 + b"e")
_LONG_RUN = b"0" * (SURE_DIGITS + 1)


def _exactly(compare: Callable[[int, int], bool]) -> Callable[[Any, Any], Any]:
    def method(self: "LongNumber", other: Any) -> Any:
        if not isinstance(other, int | float) or isinstance(other, bool):
            return NotImplemented
        if isinstance(other, float) and not math.isfinite(other):
            return compare(0, other)  # type: ignore[arg-type]
        numerator, denominator = ratio(other)
        return compare(self.numerator * denominator, numerator * self.denominator)

    return method


class LongNumber(float):
    """An exact fraction, such as a third. To anything but comparisons and `ratio`, it is the nearest float."""

    __slots__ = ("denominator", "numerator")
    numerator: int
    denominator: int

    def __new__(cls, numerator: int, denominator: int) -> "LongNumber":
        number = super().__new__(cls, numerator / denominator)
        number.numerator, number.denominator = numerator, denominator
        return number

    __eq__, __ne__ = _exactly(operator.eq), _exactly(operator.ne)
    __lt__, __le__ = _exactly(operator.lt), _exactly(operator.le)
    __gt__, __ge__ = _exactly(operator.gt), _exactly(operator.ge)
    __hash__ = float.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return LongNumber, (self.numerator, self.denominator)


def ratio(number: float) -> tuple[int, int]:
    """The numerator and the positive denominator of what a number stands for. They may share a factor."""
    if type(number) is float:
        # Most numbers have at most six decimals, and this is several times faster than printing one.
        if -1e9 < number < 1e9 and (millionths := round(number * 1e6)) / 1e6 == number:
            return millionths, _MILLION
        return Decimal(repr(number)).as_integer_ratio()
    if type(number) is int:
        return number, 1
    if isinstance(number, LongNumber | Fraction):
        return number.numerator, number.denominator
    # A user's function may give any kind of number.
    if isinstance(number, Real | Decimal) and not isinstance(number, bool):
        return Decimal(str(number)).as_integer_ratio()
    raise ValueError("arithmetic takes numbers only")


def from_ratio(numerator: int, denominator: int) -> float:
    """An integer if it is whole, a float if one stands for it, and otherwise a `LongNumber`.

    Raises `OverflowError` past the range of floats, so that no pack can square a number until memory runs out.
    """
    nearest = numerator / denominator
    if not numerator % denominator:
        return numerator // denominator
    if -1e9 < nearest < 1e9 and not numerator * _MILLION % denominator:
        return nearest
    top, bottom = ratio(nearest)
    if top * denominator == numerator * bottom or not nearest:
        return nearest
    factor = math.gcd(numerator, denominator) * (1 if denominator > 0 else -1)
    numerator, denominator = numerator // factor, denominator // factor
    if denominator > _LARGEST_DENOMINATOR:
        # Without a bound, a long sum of quotients would take time by the square of its length.
        rounded = _ROUNDING.divide(numerator, denominator).as_integer_ratio()
        if rounded != (numerator, denominator):
            return from_ratio(*rounded)
    return LongNumber(numerator, denominator)


def comparable(result: float, *operands: float) -> float:
    """A whole result of floats, in a form that equals the float for it. To Python, `10**23` is not `1e23`."""
    if type(result) is not int or float(result) == result or ratio(float(result)) != (result, 1):
        return result
    return LongNumber(result, 1) if any(isinstance(each, float) for each in operands) else result


def read_number(text: str) -> float:
    """What `float` gives, but with all the digits that were written."""
    nearest = float(text)
    if len(text) <= SURE_DIGITS or not nearest or not math.isfinite(nearest) or repr(nearest) == text:
        return nearest
    return from_ratio(*Context(prec=100).create_decimal(text.strip().replace("_", "")).as_integer_ratio())


def may_hold_long_number(json: bytes) -> bool:
    """Whether some number may have more digits than a float has, or an exponent past its range."""
    outline = json.translate(_DIGITS_AS_ZEROS)
    return _LONG_RUN in outline or b"0e000" in outline


def shortest(value: Any) -> Any:
    """A scalar as a result gives it: `2.0` is `2`, and a `LongNumber` is the nearest float."""
    if not isinstance(value, float):
        return value
    if value.is_integer() and abs(nearest := float(value)) < 1e21:
        numerator, denominator = ratio(nearest)
        return numerator // denominator
    return float(value)
