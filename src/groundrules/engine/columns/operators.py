"""Truth, comparison and choice, on whole columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from groundrules.documents.values import kind_of
from groundrules.engine.columns import numbers, times
from groundrules.engine.columns.numbers import RELATIONS, is_number
from groundrules.engine.columns.query import Query
from groundrules.engine.columns.values import (
    NOTHING,
    Cells,
    Estimate,
    Fields,
    Instants,
    Items,
    Known,
    Listed,
    Mask,
    Unknown,
    Untranslatable,
    Value,
    all_of,
    any_of,
    as_expr,
    is_present,
    negated,
)
from groundrules.functions.operators import OPERATORS

_MOST_COMPARED = 8
"""Comparing with this many values, one by one, is faster than hashing."""


def boolean(mask: Mask) -> Value:
    return Known(mask) if isinstance(mask, bool) else Cells("boolean", mask, True)


def kind(value: Value) -> str:
    match value:
        case Known():
            return kind_of(value.value)
        case Cells():
            return value.kind
        case Fields():
            return "object"
        case Items() | Listed():
            return "array"
        case Instants():
            return "number"
    if is_number(value):
        return "number"
    raise Untranslatable


def scalars(value: Value) -> pl.Expr:
    if isinstance(value, Cells):
        return value.expr
    if isinstance(value, Known) and isinstance(value.value, str | bool):
        return pl.lit(value.value)
    raise Untranslatable


def truth(query: Query, value: Value) -> Mask:
    match value:
        case Known():
            return bool(value.value)
        case Cells(kind="boolean"):
            return all_of([value.present, value.expr])
        case Cells(kind="string"):
            return (
                value.present if value.moments else all_of([value.present, value.expr.cast(pl.Binary).bin.size() > 0])
            )
        case Items():
            return all_of([value.present, value.expr.list.len() > 0])
        case Listed():
            return bool(value.items)
        case Fields() if value.nulls - value.absents:
            return value.present
        case Fields() if not value.nulls:
            return all_of([value.present, any_of(map(is_present, value.members.values()))])
    return all_of([is_present(value), ~numbers.compared(query, "==", value, Known(0))])


def equal(query: Query, left: Value, right: Value) -> Mask:
    if isinstance(left, Known) and isinstance(right, Known):
        return bool(OPERATORS["=="].body(left.value, right.value))
    has_left, has_right = is_present(left), is_present(right)
    neither = all_of([negated(has_left), negated(has_right)])
    if has_left is False or has_right is False or kind(left) != kind(right):
        return neither
    return any_of([neither, all_of([has_left, has_right, related(query, "==", left, right)])])


def related(query: Query, symbol: str, left: Value, right: Value) -> pl.Expr:
    """A comparison of two values of one kind. It is null where either is."""
    if kind(left) != kind(right):
        raise Untranslatable
    if isinstance(left, Instants) or isinstance(right, Instants):
        pair = times.microseconds(left), times.microseconds(right)
    elif is_number(left):
        return numbers.compared(query, symbol, left, right)
    else:
        pair = (kind(left) == "string" and times.as_dates(query, left, right)) or (scalars(left), scalars(right))
    mask: pl.Expr = RELATIONS[symbol](*pair)
    if isinstance(left, Cells) and left.kind == "string" and isinstance(right, Known):
        return query.shared((left, symbol, right.value), mask)
    return mask


def is_among(query: Query, item: Value, choices: Sequence[Any]) -> Mask:
    if len(choices) <= _MOST_COMPARED or not isinstance(item, Cells):
        if len(choices) > 10 * _MOST_COMPARED:
            raise Untranslatable
        return any_of(equal(query, item, Known(choice)) for choice in choices)
    alike = [choice for choice in choices if kind_of(choice) == item.kind]
    has_null = any(choice is None for choice in choices)
    return any_of([has_null and negated(item.present), all_of([item.present, _is_in(item, alike)])])


def _is_in(item: Cells, choices: list[Any]) -> Mask:
    if not choices:
        return False
    series = series_of(choices)
    if item.kind == "number" and item.is_integer != series.dtype.is_integer():
        if any(numbers.exact_literal(choice, is_integer=False) is None for choice in choices):
            raise Untranslatable
        return item.expr.cast(pl.Float64).is_in(series.cast(pl.Float64).implode())
    return item.expr.is_in(series.implode())


def contains(query: Query, item: Value, collection: Value) -> Mask:
    match collection:
        case Known(value=list() | tuple() | dict()):
            return is_among(query, item, list(collection.value))
        case Listed():
            return any_of(equal(query, item, each) for each in collection.items)
        case Fields() if isinstance(item, Known) and isinstance(name := item.value, str):
            if name not in collection.nulls:
                return is_present(collection.members.get(name, NOTHING))
            if name not in collection.absents:
                return True
        case Cells(kind="string") if kind(item) == "string":
            return collection.expr.str.contains(scalars(item), literal=True)
    raise Untranslatable


def sliced(text: Cells, start: int | None, stop: int | None) -> Cells:
    if not all(each is None or (type(each) is int and abs(each) < 2**31) for each in (start, stop)):
        raise Untranslatable
    if start is not None and start < 0:
        if stop is not None:
            raise Untranslatable
        return Cells("string", text.expr.str.tail(-start), True)
    head = text.expr if stop is None else text.expr.str.head(stop)
    return Cells("string", head.str.slice(start or 0), True)


def series_of(values: Sequence[Any]) -> pl.Series:
    """Scalars of one kind, or nulls, as a column that holds them exactly."""
    given = [value for value in values if value is not None]
    classes = set(map(type, given))
    if classes <= {str} or classes == {bool}:
        return pl.Series(values, dtype=pl.Boolean if bool in classes else pl.String)
    is_integer = classes == {int}
    if classes <= {int, float} and all(numbers.exact_literal(n, is_integer=is_integer) is not None for n in given):
        return pl.Series(values, dtype=pl.Int64 if is_integer else pl.Float64)
    raise Untranslatable


def chosen(values: Sequence[Any], pick: Callable[[pl.Series], pl.Expr]) -> Value:
    """One of some known values in each row. `pick` takes a column with a cell for each of them."""
    given = [value for value in values if value is not None]
    if not given:
        return NOTHING
    present: Mask = len(given) == len(values) or pick(pl.Series([value is not None for value in values]))
    if all(isinstance(value, dict) for value in given):
        members: dict[str, Value] = {}
        for name in dict.fromkeys(name for value in given for name in value):
            try:
                members[name] = chosen([None if value is None else value.get(name) for value in values], pick)
            except Untranslatable:
                members[name] = Unknown()
        absents = frozenset(name for name in members if any(name not in value for value in given))
        return Fields(members, present, frozenset(members), absents)
    series = series_of(values)
    return Cells(kind_of(given[0]), pick(series), present, is_integer=series.dtype.is_integer())


def for_each_distinct(query: Query, function: Callable[..., Any], columns: list[pl.Expr]) -> Value:
    """What a Python function gives for some cells of each row. A row for which it fails is in doubt."""
    distinct, positions = query.distinct(columns)
    results, failures = [], []
    for cells in distinct:
        try:
            results.append(function(*cells))
            failures.append(False)
        except Exception:
            results.append(None)
            failures.append(True)

    def pick(series: pl.Series) -> pl.Expr:
        return query.held(series.gather(positions))

    query.doubt(any(failures) and pick(pl.Series(failures)))
    return chosen(results, pick)


def either(query: Query, test: Mask, then: Value, otherwise: Value) -> Value:
    if isinstance(test, bool):
        return then if test else otherwise

    def picked(first: Mask | None, second: Mask | None) -> pl.Expr:
        return query.held(pl.when(test).then(first).otherwise(second))

    if isinstance(then, Known) and isinstance(otherwise, Known):
        return chosen([then.value, otherwise.value], lambda pair: picked(*(pl.lit(each, pair.dtype) for each in pair)))
    has_then, has_otherwise = is_present(then), is_present(otherwise)
    present = (has_then is True and has_otherwise is True) or picked(as_expr(has_then), as_expr(has_otherwise))
    if has_then is False or has_otherwise is False:
        only, has_it = (otherwise, ~test) if has_then is False else (then, test)
        if isinstance(only, Cells):
            return Cells(only.kind, pl.when(has_it).then(only.expr), present, only.is_integer)
        if isinstance(only, Estimate):
            return replace(only, expr=pl.when(has_it).then(only.expr), present=present)
    elif kind(then) == kind(otherwise) != "number":
        return Cells(kind(then), picked(scalars(then), scalars(otherwise)), present)
    elif is_number(then) and is_number(otherwise):
        with query.where(test):
            first = numbers.estimate(query, then)
        with query.where(~test):
            second = numbers.estimate(query, otherwise)
        return numbers.one_of(picked(first.expr, second.expr), present, first, second)
    raise Untranslatable
