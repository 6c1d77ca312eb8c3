"""ISO 8601 dates and times, which are text in a pack. There is no `now`: the clock is an input."""

from datetime import date, datetime, timedelta
from typing import Annotated

from groundrules.functions.hints import Vetted
from groundrules.functions.operators import subtract
from groundrules.functions.registry import function
from groundrules.functions.times import instant


def _date(text: str) -> date:
    """The date as it is written, whatever the offset."""
    try:
        return datetime.fromisoformat(text.upper().replace(":60", ":59", 1)).date()
    except ValueError:
        raise ValueError(f"`{text}` is not an ISO 8601 date or time") from None


Moment = Annotated[str, Vetted(_date)]


@function(total=True)
def days_between(start: Moment, end: Moment) -> int:
    """Calendar days from one date to another; negative if `end` is earlier."""
    return (_date(end) - _date(start)).days


@function(total=True)
def seconds_between(start: Moment, end: Moment) -> float:
    seconds: float = subtract(instant(end), instant(start))
    return seconds


@function()
def add_days(day: Moment, days: int) -> str:
    return (_date(day) + timedelta(days)).isoformat()


@function(total=True)
def weekday(day: Moment) -> int:
    """1 for Monday to 7 for Sunday."""
    return _date(day).isoweekday()


@function(total=True)
def year(day: Moment) -> int:
    return _date(day).year


@function(total=True)
def month(day: Moment) -> int:
    return _date(day).month


@function(total=True)
def day(day: Moment) -> int:
    return _date(day).day
