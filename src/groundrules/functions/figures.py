"""Numbers and dates in a text, compared by value however they are written."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, TypedDict

from groundrules.documents.numbers import ratio
from groundrules.functions.dates import Moment
from groundrules.functions.memory import Memory, remembering
from groundrules.functions.registry import function

if TYPE_CHECKING:
    from groundrules.functions.written.reading import Reading


class Excerpt(TypedDict):
    text: str
    start: int
    end: int


@cache
def _reader() -> "Callable[[str], Reading]":
    """Its patterns and lexicons take a while to load, and most packs need none."""
    from groundrules.functions.written.reading import Reading

    return Reading


@function(total=True)
@remembering
def mentions_number(memory: Memory, text: str, n: float) -> bool:
    from fractions import Fraction

    return memory.recall(_reader(), text).gives(n if type(n) is int else Fraction(*ratio(n)))


@function(total=True)
@remembering
def mentions_date(memory: Memory, text: str, day: Moment) -> bool:
    moment = datetime.fromisoformat(day.upper())
    return (moment.year, moment.month, moment.day) in memory.recall(_reader(), text).of_dates


@function(total=True)
@remembering
def missing_figures(memory: Memory, text: str, sources: Sequence[str]) -> list[Excerpt]:
    """The numbers, dates and times that a text states, and that none of the sources gives."""
    if text in sources:
        return []
    read = _reader()
    missing = read(text).missing_from(lambda: (memory.recall(read, source) for source in sources))
    return [{"text": text[start:end], "start": start, "end": end} for start, end in missing]
