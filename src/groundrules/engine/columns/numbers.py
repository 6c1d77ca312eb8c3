"""Exact arithmetic, estimated with floats. A row is in doubt where the estimate's error could change an answer.

Most numbers have a few decimals. The exact result is then a multiple of a known step, and an estimate that is much
nearer than that step leaves no doubt, even about `==`.
"""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, cast

import polars as pl

from groundrules.documents.frames.patterns import SHORT_DECIMAL
from groundrules.documents.numbers import SURE_DIGITS, LongNumber, ratio
from groundrules.engine.columns.query import Query
from groundrules.engine.columns.values import Cells, Estimate, Known, Mask, Rounded, Untranslatable, Value, all_of

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

_ROUNDING = 2.0**-51
"""Four times what one operation may lose, which leaves room for the rounding of these bounds themselves."""
_SMALLEST, _LARGEST = 1e-100, 1e100
_SURE = 10**SURE_DIGITS
"""A float holds any decimal of fewer digits than this has."""
_MOST_DECIMALS = 8
_SAMPLE = 200
_HEADROOM = 1000


def is_number(value: Value) -> bool:
    if isinstance(value, Known):
        return isinstance(value.value, int | float) and not isinstance(value.value, bool)
    return isinstance(value, Estimate | Rounded) or (isinstance(value, Cells) and value.kind == "number")


def exact_literal(number: float, *, is_integer: bool) -> float | None:
    """A number as one that a column of integers or of floats compares exactly with, if there is one."""
    if is_integer and type(number) is int:
        return number if abs(number) < 2**63 else None
    if isinstance(number, LongNumber) or abs(number) >= _SURE:
        return None
    return float(number)


def from_text(query: Query, text: Cells) -> Cells:
    """Decimals that are written as text."""

    def parsed() -> Cells:
        is_short = text.expr.str.contains(f"^{SHORT_DECIMAL}$")
        return Cells(
            "number", query.held(pl.when(is_short).then(text.expr.cast(pl.Float64, strict=False))), text.present
        )

    number = query.once((text, "decimal"), parsed)
    query.doubt(all_of([text.present, number.expr.is_null()]))
    return number


def estimate(query: Query, value: Value) -> Estimate:
    if not is_number(value):
        raise Untranslatable
    if isinstance(value, Known):
        if abs(value.value) > _LARGEST:
            raise Untranslatable
        nearest = float(value.value)
        return _result(pl.lit(nearest, pl.Float64), True, abs(nearest), 0, Fraction(*ratio(value.value)).denominator)
    if isinstance(value, Cells | Rounded):
        value, doubts = query.once(value, partial(_measured, query, value))
        for doubt in doubts:
            query.doubt(doubt.fill_null(False))
    assert isinstance(value, Estimate)
    return value


def _measured(query: Query, value: Cells | Rounded) -> tuple[Estimate, list[pl.Expr]]:
    """A sample says how large the numbers are and how many decimals they have. A row that differs is in doubt."""
    floats = value.expr.cast(pl.Float64)
    given = query.collected(value.expr).drop_nulls()
    positions = pl.int_range(0, len(given), len(given) // _SAMPLE + 1, eager=True)
    sample = sorted(map(abs, given.gather(positions).to_list()))
    if not sample:
        return _result(floats, value.present, 0, 0, 1), []
    doubts = []
    bound = min(max(sample[len(sample) * 95 // 100], 1.0) * _HEADROOM, _LARGEST)
    if (largest := float(max(-cast(float, given.min()), cast(float, given.max())))) <= bound:
        bound = largest
    else:
        doubts.append(floats.abs() > bound)
    if isinstance(value, Rounded):
        return _result(floats, value.present, bound, 0, None), doubts
    if value.is_integer:
        return _result(floats, value.present, bound, 0, 1), doubts
    longer = sample
    for decimals in range(_MOST_DECIMALS + 1):
        longer = [number for number in longer if round(number, decimals) != number]
        if bound * 10**decimals < _SURE and len(longer) <= len(sample) // 100 + 2:
            return _result(floats, value.present, bound, 0, 10**decimals), [*doubts, floats.round(decimals) != floats]
    return _result(floats, value.present, bound, 0, None), doubts


def _result(expr: pl.Expr, present: Mask, bound: float, error: float, denominator: int | None) -> Estimate:
    """The estimate that one more operation on floats gives."""
    if not bound + error <= _LARGEST:
        raise Untranslatable
    error += (bound + error) * _ROUNDING + _SMALLEST
    is_useful = denominator is not None and denominator < _SURE and error * denominator < 0.25
    return Estimate(expr, present, bound * (1 + _ROUNDING), error, denominator if is_useful else None)


def _common(left: Estimate, right: Estimate) -> int | None:
    return left.denominator and right.denominator and math.lcm(left.denominator, right.denominator)


def add(left: Estimate, right: Estimate) -> Estimate:
    return _result(
        left.expr + right.expr, True, left.bound + right.bound, left.error + right.error, _common(left, right)
    )


def subtract(left: Estimate, right: Estimate) -> Estimate:
    return replace(add(left, right), expr=left.expr - right.expr)


def multiply(left: Estimate, right: Estimate) -> Estimate:
    error = left.bound * right.error + right.bound * left.error + left.error * right.error
    denominator = left.denominator and right.denominator and left.denominator * right.denominator
    return _result(left.expr * right.expr, True, left.bound * right.bound, error, denominator)


def divide(query: Query, left: Estimate, divisor: Value) -> Estimate:
    if isinstance(divisor, Known) and is_number(divisor) and divisor.value:
        top, bottom = ratio(divisor.value)
        if abs(inverse := Fraction(bottom, top)) < _LARGEST:
            return multiply(left, estimate(query, Known(LongNumber(inverse.numerator, inverse.denominator))))
    right = estimate(query, divisor)
    least = max(0.5 / right.denominator if right.denominator else right.bound * 1e-6, 2 * right.error)
    query.doubt(right.expr.abs() < least)
    bound = left.bound / (least - right.error)
    return _result(left.expr / right.expr, True, bound, (left.error + bound * right.error) / least, None)


def arithmetic(query: Query, symbol: str, left: Value, right: Value) -> Estimate:
    first = estimate(query, left)
    if symbol in ("+", "-", "*"):
        return {"+": add, "-": subtract, "*": multiply}[symbol](first, estimate(query, right))
    quotient = divide(query, first, right)
    if symbol == "/":
        return quotient
    whole = floor(query, quotient)
    return whole if symbol == "//" else subtract(first, multiply(whole, estimate(query, right)))


def floor(query: Query, number: Estimate) -> Estimate:
    cells, margin = query.held(number.expr), 2 * number.error + _ROUNDING
    if number.denominator and margin * number.denominator < 0.5:
        return _result((cells + 0.5 / number.denominator).floor(), True, number.bound + 1, 0, 1)
    query.doubt((cells - margin).floor() != (cells + margin).floor())
    return _result(cells.floor(), True, number.bound + 1, 0, 1)


def opposite(number: Estimate) -> Estimate:
    return replace(number, expr=-number.expr)


def absolute(number: Estimate) -> Estimate:
    return replace(number, expr=number.expr.abs())


def rounded(query: Query, number: Estimate, digits: int) -> Estimate:
    """Halves round away from zero."""
    if abs(digits) > _MOST_DECIMALS:
        raise Untranslatable
    number, unit = replace(number, expr=query.held(number.expr)), Known(float(f"1e{-digits}"))
    units = floor(query, add(divide(query, absolute(number), unit), estimate(query, Known(0.5))))
    size = multiply(units, estimate(query, unit))
    # The sign is in doubt only where the size is 0.
    if number.error > unit.value / 4:
        raise Untranslatable
    return replace(size, expr=size.expr * number.expr.sign())


def one_of(expr: pl.Expr, present: Mask, left: Estimate, right: Estimate) -> Estimate:
    """The estimate for cells that are each one of two."""
    return _result(expr, present, max(left.bound, right.bound), max(left.error, right.error), _common(left, right))


def sum_of(sums: pl.Expr, term: Estimate, most_terms: int) -> Estimate:
    bound = term.bound * most_terms
    return _result(sums, True, bound, most_terms * (term.error + bound * _ROUNDING), term.denominator)


def compared(query: Query, symbol: str, left: Value, right: Value) -> pl.Expr:
    """It is null where either is."""
    relation = RELATIONS[symbol]
    if (exact := exact_pair(_beside(left, right), _beside(right, left))) is not None:
        return relation(*exact)  # type: ignore[no-any-return]
    gap = subtract(estimate(query, left), estimate(query, right))
    if gap.denominator is None:
        query.doubt((gap.expr.abs() <= gap.error).fill_null(False))
        return relation(gap.expr, 0.0)  # type: ignore[no-any-return]
    half_step = 0.5 / gap.denominator
    if symbol == "==":
        return gap.expr.abs() < half_step
    return relation(gap.expr, half_step if symbol in ("<=", ">") else -half_step)  # type: ignore[no-any-return]


def _beside(number: Value, other: Value) -> Value:
    """Beside a column of floats, an estimate is made exact if it can be. That column may then hold any number."""
    if isinstance(number, Estimate) and isinstance(other, Cells) and not other.is_integer:
        with suppress(Untranslatable):
            return settled(number)
    return number


def exact_pair(left: Value, right: Value) -> tuple[pl.Expr, pl.Expr] | None:
    """Two numbers as expressions that Polars compares exactly, if there are such."""
    if isinstance(left, Known) and isinstance(right, Cells):
        pair = exact_pair(right, left)
        return pair and (pair[1], pair[0])
    if isinstance(left, Cells) and isinstance(right, Cells) and left.is_integer == right.is_integer:
        return left.expr, right.expr
    if isinstance(left, Cells) and isinstance(right, Known):
        literal = exact_literal(right.value, is_integer=left.is_integer)
        return None if literal is None else (left.expr, pl.lit(literal))
    return None


def settled(number: Estimate) -> Cells:
    """The exact numbers, if they are decimals that floats stand for."""
    for decimals in range(2 * _MOST_DECIMALS):
        scale = 10**decimals
        is_sure = number.bound * scale < _SURE and number.error * scale < 0.25
        if number.denominator and not scale % number.denominator and is_sure:
            return Cells("number", number.expr.round(decimals), number.present)
    raise Untranslatable
