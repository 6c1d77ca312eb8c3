"""A number, a date or a time, at its place in a text."""

from collections.abc import Hashable, Sequence
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from groundrules.functions.blanking import blanked

LONGEST = 100
"""A number of more characters is not read."""
PERCENT = "%"
_LAST_SHORT_YEAR = 68
"""As in POSIX, `68` is 2068 and `69` is 1969."""


class Day(NamedTuple):
    """A date. `May 2025` has no day, and `3 May` no year."""

    year: int | None
    month: int
    day: int | None

    def exists(self) -> bool:
        try:
            # A date with no year may be in a leap year.
            date(2000 if self.year is None else self.year, self.month, 1 if self.day is None else self.day)
        except ValueError:
            return False
        return self.year is None or 1000 <= self.year < 3000


class Ordinal(NamedTuple):
    number: int


class Name(NamedTuple):
    """Such as `Q3` or `INV-1042`. With no number, it is any of its series."""

    series: str
    number: int | Fraction | None


class Figure(NamedTuple):
    start: int
    end: int
    readings: Sequence[Hashable]
    """What it may stand for: more than one value, if it is ambiguous."""
    implies: Sequence[Hashable] = ()
    """What else a text gives by having it, as a date gives its year."""
    guesses: Sequence[Hashable] = ()
    """What else a claim may mean by it, though a source does not give that: five million, by `5m`."""
    unit: str | None = None
    """`PERCENT`, or the name of a currency."""
    is_stated: bool = True
    """False for what is seldom meant as a figure: `one`, `first`, or the number in a name such as `COVID-19`."""
    series: Name | None = None
    """That of a name. The name is stated after all, to a source that has another of the series."""


def dated(start: int, end: int, days: list[Day]) -> Figure:
    parts = [part for year, month, day in days for part in (year, Day(year, month, None), Day(None, month, day))]
    return Figure(start, end, days, parts)


def full_year(digits: str) -> int:
    if len(digits) > 2:
        return int(digits)
    return int(digits) + (2000 if int(digits) <= _LAST_SHORT_YEAR else 1900)


def without(text: str, figures: Sequence[Figure]) -> str:
    """The text with some figures struck out, and all else in its place."""
    return blanked(text, (figure[:2] for figure in figures), "\0") if figures else text
