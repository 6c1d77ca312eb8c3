"""The built-in functions that Polars computes on whole columns. Any other is called once for each distinct value."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import reduce

import polars as pl

from groundrules.engine.columns import numbers, times
from groundrules.engine.columns.operators import boolean, kind, scalars
from groundrules.engine.columns.query import Query
from groundrules.engine.columns.validity import length, matches
from groundrules.engine.columns.values import Cells, Estimate, Known, Listed, Untranslatable, Value, all_of, is_present
from groundrules.engine.language.tree import Call
from groundrules.functions.dates import day, month, year
from groundrules.functions.times import instant

_KINDS = {
    "is_boolean": "boolean",
    "is_number": "number",
    "is_string": "string",
    "is_list": "array",
    "is_object": "object",
}
_PARTS: dict[str | None, Callable[[pl.Expr], pl.Expr]] = {
    "year": lambda dates: dates.dt.year(),
    "month": lambda dates: dates.dt.month(),
    "day": lambda dates: dates.dt.day(),
    "weekday": lambda dates: dates.dt.weekday(),
}
_OF_ASCII: dict[str | None, Callable[[pl.Expr], pl.Expr]] = {
    "lower": lambda text: text.str.to_lowercase(),
    "upper": lambda text: text.str.to_uppercase(),
    "strip": lambda text: text.str.strip_chars("".join(filter(str.isspace, map(chr, range(128))))),
}
"""Beyond ASCII, Polars and Python may follow different versions of Unicode."""


def called(query: Query, call: Call, values: Sequence[Value]) -> Value:
    name, formats = call.built_in, [argument.value.type.formats for argument in call.arguments]
    keywords = [argument.name for argument in call.arguments if argument.name]
    if keywords and keywords != ["digits"] and not (name in ("min", "max") and keywords == ["by"]):
        raise Untranslatable
    match name, values:
        case "len", [value]:
            return length(value)
        case str(), [value] if name in _KINDS:
            return boolean(all_of([kind(value) == _KINDS[name], is_present(value)]))
        case "starts_with", [text, start]:
            return boolean(scalars(text).str.starts_with(scalars(start)))
        case "ends_with", [text, end]:
            return boolean(scalars(text).str.ends_with(scalars(end)))
        case (("lower" | "upper" | "strip"), [Cells() as text]) if _is_ascii(query, text):
            return Cells("string", _OF_ASCII[name](text.expr), True)
        case "matches", [text, Known(value=pattern)]:
            return boolean(matches(text, pattern))
        case "abs", [number]:
            return numbers.absolute(numbers.estimate(query, number))
        case "floor", [number]:
            return numbers.floor(query, numbers.estimate(query, number))
        case "ceil", [number]:
            return numbers.opposite(numbers.floor(query, numbers.opposite(numbers.estimate(query, number))))
        case "round", [number]:
            return numbers.rounded(query, numbers.estimate(query, number), 0)
        case "round", [number, Known(value=digits)]:
            return numbers.rounded(query, numbers.estimate(query, number), int(digits))
        case (("min" | "max"), [Listed(items=items), *_]) if items and _is_by_value(values[1:]):
            return _extreme(query, items, pl.min_horizontal if name == "min" else pl.max_horizontal)
        case "days_between", [start, end]:
            gap = _day_numbers(query, end, formats[1]) - _day_numbers(query, start, formats[0])
            return Cells("number", gap, True, is_integer=True)
        case "seconds_between", [start, end]:
            gap = _microseconds(query, end, formats[1]) - _microseconds(query, start, formats[0])
            return _seconds(query, query.held(gap))
        case _, [value] if name in _PARTS:
            return Cells("number", _PARTS[name](times.days(query, value, formats[0])).cast(pl.Int64), True, True)
    raise Untranslatable


def _is_ascii(query: Query, text: Cells) -> bool:
    return query.once((text, "ascii"), lambda: not query.run(text.expr.str.contains(r"[^\x00-\x7f]"))[0].any())


def _is_by_value(others: Sequence[Value]) -> bool:
    match others:
        case [Known(value=[key])]:
            return key.field is None and not key.descending and key.conversion is None
    return not others


def _extreme(query: Query, items: Sequence[Value], pick: Callable[..., pl.Expr]) -> Estimate:
    estimates = [numbers.estimate(query, item) for item in items]
    picked = pick(each.expr for each in estimates)
    return reduce(lambda left, right: numbers.one_of(picked, True, left, right), estimates)


def _day_numbers(query: Query, value: Value, formats: set[str]) -> pl.Expr:
    if isinstance(value, Known):
        try:
            dates = pl.lit(date(year(value.value), month(value.value), day(value.value)))
        except (ValueError, AttributeError):
            raise Untranslatable from None
    else:
        dates = times.days(query, value, formats)
    return dates.to_physical().cast(pl.Int64)


def _microseconds(query: Query, value: Value, formats: set[str]) -> pl.Expr:
    if isinstance(value, Cells) and value.kind == "string":
        return times.instants(query, value, formats).expr
    if isinstance(value, Known) and isinstance(value.value, str):
        try:
            return times.microseconds(Known(instant(value.value)))
        except ValueError:
            pass
    raise Untranslatable


def _seconds(query: Query, microseconds: pl.Expr) -> Value:
    whole = microseconds // times.MICROSECONDS
    [is_whole] = query.run((microseconds % times.MICROSECONDS == 0).fill_null(True))
    if is_whole.all():
        return Cells("number", whole, True, is_integer=True)
    return numbers.arithmetic(query, "/", Cells("number", microseconds, True, True), Known(times.MICROSECONDS))
