"""ISO 8601 dates and times, which are text in a pack. There is no `now`: the clock is an input."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Annotated

from groundrules.functions.hints import Vetted
from groundrules.functions.registry import function


def _parsed(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        raise ValueError(f"`{text}` is not an ISO 8601 date or time") from None


def is_iso(text: str) -> bool:
    """Whether this is a date or time that starts `YYYY-MM-DD`, and so sorts with others."""
    with suppress(ValueError):
        return text.startswith(_parsed(text).date().isoformat())
    return False


def instant(text: str) -> datetime:
    """A moment that compares rightly across time zones. One with no offset is in UTC."""
    moment = _parsed(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Moment = Annotated[str, Vetted(_parsed)]


@function(total=True)
def days_between(start: Moment, end: Moment) -> int:
    """Calendar days from one date to another, as they are written; negative if `end` is earlier."""
    return (_parsed(end).date() - _parsed(start).date()).days


@function(total=True)
def seconds_between(start: Moment, end: Moment) -> float:
    return (instant(end) - instant(start)).total_seconds()


@function()
def add_days(day: Moment, days: int) -> str:
    return date.isoformat(_parsed(day).date() + timedelta(days))


@function(total=True)
def weekday(day: Moment) -> int:
    """1 for Monday to 7 for Sunday."""
    return _parsed(day).isoweekday()
