"""What the text of a time stands for, as a value that compares rightly."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from fractions import Fraction
from functools import total_ordering

from groundrules.documents.numbers import from_ratio

_DAY = 86_400
_FOUR_CENTURIES = 146_097 * _DAY
_FRACTION = re.compile(r"(?<=:\d\d)[.,](\d{1,30})\d*")
_LEAP_SECOND = re.compile(r"(?<=\d\d:\d\d):60")
_DURATION = re.compile(
    r"(-?)P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:[.,](\d+))?S)?)?",
    re.ASCII,
)
_REFERENCE_MONTHS = ((1696, 9), (1697, 2), (1903, 3), (1903, 7))
"""Starting from these, some months come to their fewest and their most days. XML Schema orders durations so."""


def instant(text: str) -> float:
    """Seconds since 1970, to the last digit. A date is its midnight, and a time with no offset is in UTC."""
    written, extra = text.upper(), 0
    if fraction := ("." in written or "," in written) and _FRACTION.search(written):
        written = written.replace(fraction[0], "", 1)
    # JSON Schema allows a leap second and the year 0000, which Python does not.
    if ":60" in written:
        written, extra = _LEAP_SECOND.subn(":59", written, count=1)
    if written.startswith("0000"):
        written, extra = f"0400{written[4:]}", extra - _FOUR_CENTURIES
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        raise ValueError(f"`{text}` is not an ISO 8601 date or time") from None
    seconds = int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()) + extra
    if not fraction:
        return seconds
    scale = 10 ** len(fraction[1])
    return from_ratio(seconds * scale + int(fraction[1]), scale)


def time_of_day(text: str) -> float:
    """Seconds since midnight in UTC. An offset may carry it into the day before or after."""
    try:
        return instant(f"1970-01-01T{text}")
    except ValueError:
        raise ValueError(f"`{text}` is not an ISO 8601 time of day") from None


@total_ordering
@dataclass(frozen=True, eq=False)
class Duration:
    """A year is 12 months and a day is 24 hours, but a month has no fixed length."""

    text: str
    months: int
    seconds: int | Fraction

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Duration) and (self.months, self.seconds) == (other.months, other.seconds)

    def __hash__(self) -> int:
        return hash((self.months, self.seconds))

    def __lt__(self, other: "Duration") -> bool:
        if self.months == other.months:
            return self.seconds < other.seconds
        gaps = [other.length_from(*start) - self.length_from(*start) for start in _REFERENCE_MONTHS]
        if min(gaps) <= 0 <= max(gaps):
            raise ValueError(f"`{self.text}` and `{other.text}` have no order, since months differ in length")
        return gaps[0] > 0

    def length_from(self, year: int, month: int) -> int | Fraction:
        cycles, months = divmod(self.months, 400 * 12)
        years, last_month = divmod(month - 1 + months, 12)
        days = (date(year + years, last_month + 1, 1) - date(year, month, 1)).days
        return cycles * _FOUR_CENTURIES + days * _DAY + self.seconds


def duration(text: str) -> Duration:
    if not (match := _DURATION.fullmatch(text.upper())):
        raise ValueError(f"`{text}` is not an ISO 8601 duration")
    minus, *units, decimals = match.groups("")
    years, months, weeks, days, hours, minutes, seconds = (int(part.lstrip("0")[:100] or 0) for part in units)
    length: int | Fraction = (7 * weeks + days) * _DAY + 3600 * hours + 60 * minutes + seconds
    if decimals:
        length += Fraction(f"0.{decimals[:100]}")
    sign = -1 if minus else 1
    return Duration(text, sign * (12 * years + months), sign * length)
