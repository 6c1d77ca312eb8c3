"""A test that a value is surely valid, written from its type. It refuses nothing: the real validator sees the rest."""

import json
from contextlib import suppress
from typing import Any

import polars as pl

from groundrules.engine.columns import conditions, numbers, operators, times
from groundrules.engine.columns.cells import Reader
from groundrules.engine.columns.query import Query
from groundrules.engine.columns.values import (
    Cells,
    Fields,
    Items,
    Known,
    Mask,
    Untranslatable,
    Untyped,
    Value,
    all_of,
    any_of,
    is_present,
    negated,
)
from groundrules.engine.language.types import ANY, Array, Member, Record, Scalar, Type
from groundrules.schemas.keywords import BOUNDS
from groundrules.schemas.patterns import translated
from groundrules.schemas.validator import Schema

_LENGTHS = {"minLength": ">=", "maxLength": "<=", "minItems": ">=", "maxItems": "<="}
_ASCII_BOUNDARIES = (r"(?-u:\b)", r"(?-u:\B)")
_HOST = r"(?:[a-z0-9]{1,30}(?:-[a-z0-9]{1,30})?\.){1,3}[a-z]{2,20}"
_BYTE = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
USUAL_FORMS = {
    "uuid": "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "email": rf"[A-Za-z0-9_+-]{{1,20}}(?:\.[A-Za-z0-9_+-]{{1,20}}){{0,2}}@{_HOST}",
    "uri": rf"https?://{_HOST}(?:/[A-Za-z0-9._~/-]*)?(?:\?[A-Za-z0-9._~=&+-]*)?",
    "ipv4": rf"{_BYTE}(?:\.{_BYTE}){{3}}",
}
"""Text that is surely valid, in the formats whose cells tend to be all different."""


def is_valid(reader: Reader, value: Value, type: Type) -> Mask:
    return _or_empty(reader, value, type, may_be_empty=_takes_null(type))


def _takes_null(type: Type) -> bool:
    return any(member.kind == "null" and not member.limits for member in type.members)


def _or_empty(reader: Reader, value: Value, type: Type, *, may_be_empty: bool) -> Mask:
    try:
        present = is_present(value)
        if present is False:
            return may_be_empty
        if isinstance(value, Untyped):
            test: Mask = type is ANY
        else:
            with reader.query.where(present):
                members = [member for member in type.members if member.kind == operators.kind(value)]
                test = any_of(_member(reader, value, member) for member in members)
    except Untranslatable:
        return False
    return any_of([negated(present), test]) if may_be_empty else all_of([present, test])


def _member(reader: Reader, value: Value, member: Member) -> Mask:
    with suppress(Untranslatable):
        if isinstance(member, Scalar):
            return all_of([*_scalar(reader.query, value, member), *_limits(reader.query, value, member)])
        if isinstance(member, Record) and isinstance(value, Fields):
            return all_of([_record(reader, value, member), *_limits(reader.query, value, member)])
        if isinstance(member, Array) and isinstance(value, Items):
            return all_of([*_limits(reader.query, value, member), _items(reader, value, member)])
    return False


def _scalar(query: Query, value: Value, scalar: Scalar) -> list[Mask]:
    is_naive = isinstance(value, Cells) and value.is_naive_time
    if is_naive and (scalar.values is not None or scalar.limits - {("format", "date-time")}):
        return [False]
    if scalar.values is not None:
        is_any = scalar.kind == "boolean" and len(scalar.values) == 2
        return [is_any or operators.is_among(query, value, sorted(scalar.values))]
    if not scalar.is_integer or (isinstance(value, Cells) and value.is_integer):
        return []
    if isinstance(value, Cells):
        return [value.expr.floor() == value.expr]
    return [numbers.estimate(query, value).denominator == 1]


def _record(reader: Reader, value: Fields, record: Record) -> Mask:
    tests: list[Mask] = [record.required <= value.members.keys()]
    for name, member in value.members.items():
        type = record.under(name)
        may_be_null = name not in value.nulls or _takes_null(type)
        may_be_absent = name not in value.absents or name not in record.required
        is_blank_possible = name in value.nulls or name in value.absents
        tests.append(_or_empty(reader, member, type, may_be_empty=is_blank_possible and may_be_null and may_be_absent))
    return all_of(tests)


def _items(reader: Reader, value: Items, array: Array) -> Mask:
    inner, item, owner = reader.inside(value)
    is_faulty = negated(is_valid(inner, item, array.item))
    return negated(reader.query.has_any(inner.query, owner, any_of([is_faulty, inner.query.in_doubt])))


def _limits(query: Query, value: Value, member: Member) -> list[Mask]:
    return [_limit(query, value, keyword, limit) for keyword, limit in sorted(member.limits, key=repr)]


def _limit(query: Query, value: Value, keyword: str, limit: Any) -> Mask:
    if keyword == "unmodelled":
        return isinstance(limit, str) and conditions.holds(query, value, json.loads(limit))
    if isinstance(value, Known):
        return Schema({keyword: limit}).is_valid(value.value)
    if keyword in BOUNDS:
        return numbers.compared(query, BOUNDS[keyword], value, Known(limit))
    if keyword == "multipleOf":
        return numbers.compared(query, "==", numbers.arithmetic(query, "%", value, Known(limit)), Known(0))
    if isinstance(value, Items):
        if keyword in _LENGTHS:
            return numbers.compared(query, _LENGTHS[keyword], length(value), Known(limit))
        has_own_identity = value.dtype == pl.String or value.dtype.is_integer()
        return not limit or (has_own_identity and value.expr.list.n_unique() == value.expr.list.len())
    if not isinstance(value, Cells):
        raise Untranslatable
    if keyword in _LENGTHS:
        if (keyword, limit) == ("minLength", 1):
            return operators.truth(query, value)
        return numbers.compared(query, _LENGTHS[keyword], length(value), Known(limit))
    if keyword == "format" and (limit == "date-time" or (limit == "date" and value.moments)):
        return times.is_usual(query, value, limit)
    if keyword == "pattern":
        with suppress(Untranslatable):
            return matches(value, limit)
    # The validator itself is asked, once for each distinct text.
    texts = value.expr
    if keyword == "format" and limit in USUAL_FORMS:
        texts = texts.filter(~texts.str.contains(f"^(?:{USUAL_FORMS[limit]})$"))
    distinct = query.collected(texts.drop_nulls().unique())
    is_accepted = Schema({keyword: limit}).is_valid
    refused = [text for text in distinct if not is_accepted(text)]
    return not refused or ~value.expr.is_in(pl.Series(refused).implode())


def length(value: Value) -> Cells:
    if isinstance(value, Items):
        return Cells("number", value.expr.list.len().cast(pl.Int64), True, is_integer=True)
    if isinstance(value, Cells) and value.kind == "string":
        return Cells("number", value.expr.str.len_chars().cast(pl.Int64), True, is_integer=True)
    raise Untranslatable


def matches(text: Value, pattern: str) -> pl.Expr:
    """Polars has Rust's linear engine, for which patterns are already rewritten."""
    rewritten = translated(pattern, _ASCII_BOUNDARIES).text
    try:
        pl.Series([""]).str.contains(rewritten)
    except pl.exceptions.PolarsError:
        raise Untranslatable from None
    return operators.scalars(text).str.contains(rewritten)
