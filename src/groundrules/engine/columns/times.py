"""Dates and times, in their usual spellings. Any other is in doubt."""

from datetime import date
from fractions import Fraction

import polars as pl

from groundrules.documents.frames.frame import TICKS
from groundrules.documents.numbers import ratio
from groundrules.engine.columns.query import Query
from groundrules.engine.columns.values import Cells, Instants, Known, Untranslatable, Value, all_of

MICROSECONDS = 10**6
_A_DAY = 86_400
_DATE = r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"
_HOUR = r"(?:[01][0-9]|2[0-3])"
_DATE_TIME = rf"{_DATE}T{_HOUR}:[0-5][0-9]:[0-5][0-9](?:\.[0-9]{{1,6}})?(?:Z|[+-]{_HOUR}:[0-5][0-9])"
_FIRST_DAY, _LAST_DAY, _FIRST_DAY_OF_WHOLE_OFFSETS = (
    (day - date(1970, 1, 1)).days for day in (date(1000, 1, 2), date(9999, 12, 30), date(1972, 1, 8))
)
"""Before the last of these, some zones had offsets with seconds, which ISO 8601 cannot write."""


def is_usual(query: Query, cells: Cells, format: str) -> pl.Expr | bool:
    """Whether text is surely a `date` or a `date-time`."""
    if cells.moments is None:
        return _parsed(query, cells, format).is_not_null()
    moments, dtype = cells.moments
    return dtype == (pl.Date if format == "date" else pl.Datetime) and _is_in_range(moments, dtype)


def _is_in_range(moments: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if not isinstance(dtype, pl.Datetime):
        return moments.to_physical().is_between(_FIRST_DAY, _LAST_DAY)
    first = _FIRST_DAY if dtype.time_zone in (None, "UTC") else _FIRST_DAY_OF_WHOLE_OFFSETS
    a_day = _A_DAY * TICKS[dtype.time_unit]
    return moments.to_physical().is_between(max(first * a_day, -(2**63)), min(_LAST_DAY * a_day, 2**63 - 1))


def _parsed(query: Query, cells: Cells, format: str) -> pl.Expr:
    text = cells.expr
    if format == "date":
        pattern, moments = _DATE, text.str.to_date("%Y-%m-%d", strict=False)
    else:
        pattern = _DATE_TIME
        moments = text.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f%#z", time_unit="us", strict=False, cache=False)
    return query.once((cells, format), lambda: query.held(pl.when(text.str.contains(f"^{pattern}$")).then(moments)))


def instants(query: Query, cells: Cells, formats: set[str]) -> Instants:
    if cells.moments is None:
        spellings = sorted(formats & {"date", "date-time"}) or ["date", "date-time"]
        ticks = pl.coalesce(_parsed(query, cells, format).dt.epoch("us") for format in spellings)
        query.doubt(all_of([cells.present, ticks.is_null()]))
        return Instants(ticks, cells.present)
    moments, dtype = cells.moments
    query.doubt(all_of([cells.present, ~_is_in_range(moments, dtype)]))
    if isinstance(dtype, pl.Datetime) and dtype.time_unit == "ns":
        query.doubt(all_of([cells.present, moments.to_physical() % 1000 != 0]))
    ticks = moments.to_physical().cast(pl.Int64)
    if not isinstance(dtype, pl.Datetime):
        return Instants(ticks * (_A_DAY * MICROSECONDS), cells.present)
    return Instants({"ms": ticks * 1000, "us": ticks, "ns": ticks // 1000}[dtype.time_unit], cells.present)


def microseconds(value: Value) -> pl.Expr:
    if isinstance(value, Instants):
        return value.expr
    if isinstance(value, Known) and isinstance(value.value, int | float):
        ticks = Fraction(*ratio(value.value)) * MICROSECONDS
        if ticks.denominator == 1:
            return pl.lit(int(ticks), pl.Int64)
    raise Untranslatable


def days(query: Query, value: Value, formats: set[str]) -> pl.Expr:
    """The date as it is written, whatever the offset."""
    if not isinstance(value, Cells) or value.kind != "string":
        raise Untranslatable
    if value.moments is not None:
        query.doubt(all_of([value.present, ~_is_in_range(*value.moments)]))
        return value.moments[0].dt.date()
    instants(query, value, formats)
    if formats == {"date"}:
        return _parsed(query, value, "date")
    return value.expr.str.head(len("2000-01-01")).str.to_date("%Y-%m-%d", strict=False)


def as_dates(query: Query, left: Value, right: Value) -> tuple[pl.Expr, pl.Expr] | None:
    """Two texts as the dates that they are written from, which are in the same order."""

    def dates(value: Value) -> pl.Expr | None:
        if isinstance(value, Cells) and value.moments and value.moments[1] == pl.Date:
            return days(query, value, set())
        if isinstance(value, Known) and len(value.value) == len("2000-01-01") and value.value[4::3] == "--":
            try:
                return pl.lit(date.fromisoformat(value.value))
            except ValueError:
                return None
        return None

    with query.apart() as doubts:
        first, second = dates(left), dates(right)
    if first is None or second is None:
        return None
    for doubt in doubts:
        query.doubt(doubt)
    return first, second
