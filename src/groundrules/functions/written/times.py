"""Times of day."""

import re
from collections.abc import Iterator
from datetime import time
from functools import cache

from groundrules.documents.phrases import one_of
from groundrules.functions.written.figure import Figure
from groundrules.functions.written.languages import LANGUAGES, LEXICON, RANGE_TO

_HALVES: dict[str, int] = LEXICON["halves_of_day"]


def times_in(text: str, languages: tuple[str, ...]) -> Iterator[Figure]:
    """A text that has a `17:00` means the morning by `9:00`."""
    matches = list(_patterns(_has_halves(languages))[0].finditer(text))
    if not matches:
        return
    has_24_hours = any(int(match["hour"]) > 12 for match in matches)
    for match in matches:
        minute, second = int(match["minute"] or match["after_point"] or 0), int(match["second"] or 0)
        hours = _hours(int(match["hour"]), match["half"], has_24_hours or match["hour"][0] == "0")
        implies: list[time | int] = [time(hour, minute) for hour in hours]
        if not (match["minute"] or match["after_point"]):
            implies.append(int(match["hour"]))
        yield Figure(*match.span(), [time(hour, minute, second) for hour in hours], implies)


def spelt_time(text: str, start: int, end: int, hour: int, languages: tuple[str, ...]) -> Figure | None:
    """The time that a number in words is, as in `five o'clock`."""
    ending = _patterns(_has_halves(languages))[1].match(text, end)
    if not ending or hour > 24:
        return None
    return Figure(start, ending.end(), [time(each) for each in _hours(hour, ending["half"], False)], [hour])


def _has_halves(languages: tuple[str, ...]) -> bool:
    """In German, `am` is a preposition."""
    return not languages or any(LANGUAGES[language].get("twelve_hours") for language in languages)


@cache
def _patterns(has_halves: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A time in digits, and the words that end a time."""
    o_clock, half = one_of(LEXICON["o_clock"]), one_of(_HALVES if has_halves else [])
    named = rf"(?=\s?(?i:{o_clock}|{half})(?!\w))"
    ending = rf"{named}(?i:\s?{o_clock})?(?i:\s?(?P<half>{half})(?!\w))?"
    in_digits = (
        r"(?=[0-9])(?<![\d$€£])(?<!\d[.,:])(?P<hour>[01]?[0-9]|2[0-4])(?!\d)"
        r"(?:[:h](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d++)?)?(?![.,:]?\d|%)"
        # With no colon, it needs a word that names a time: its own, or that of the end of its range.
        rf"|(?:\.(?P<after_point>[0-5]\d))?(?=(?:{RANGE_TO}\d\d?(?:[.:]\d\d)?)?{named}))"
    )
    return re.compile(rf"{in_digits}(?:{ending})?"), re.compile(ending)


def _hours(hour: int, half: str | None, has_24_hours: bool) -> list[int]:
    if half and hour <= 12:
        return [hour % 12 + _HALVES.get(half.lower(), 0)]
    return [hour % 24] if has_24_hours or hour > 12 else [hour, (hour + 12) % 24]
