"""Dates, in digits or with the name of their month."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from text_to_num import alpha2digit

from groundrules.documents.phrases import one_of
from groundrules.functions.written.figure import Day, Figure, without
from groundrules.functions.written.languages import GUEST, LANGUAGES, LEXICON, MONTHS, RANGE_TO, WORD

_ANY_MONTH = {name: number for names in MONTHS.values() for name, number in names.items()}
_NEARBY = 40
_LAST_SHORT_YEAR = 68
"""As in POSIX, `68` is 2068 and `69` is 1969."""

_START, _END = r"(?<!\d)(?<!\d[.,:/])", r"(?![.,:]?\d|\s?%)"
_ENDING = rf"(?:\.?{one_of(LEXICON['ordinal_endings'])})?"
_OF = rf"(?:{one_of(LEXICON['of'])}\s+)?"
_BEFORE_DAY = rf"(?:{one_of(LEXICON['before_day'])}\s+)?"
_YEAR = r"(?P<year>\d{4})"
_DAYS = rf"(?:(?P<first>\d\d?){_ENDING}\.?{RANGE_TO})?(?P<day>\d\d?){_ENDING}"
_SPELT = LEXICON["spelt_days"]
_SPELT_DAY = rf"\b(?P<spelt>(?:{one_of(_SPELT['tens'])}[- ])?[a-z]+{one_of(_SPELT['endings'])})"
# `3 Mar 25` is a date, and `3 May 25 people` has none with a year.
_AFTER_SHORT_NAME = r"(?<=\b\w{3}) (?=\d\d(?! (?-i:[a-z])))"

_DAY_BEFORE = re.compile(rf"(?:{_START}(?<![$€£]){_DAYS}\.?|{_SPELT_DAY})\s*+[-/]?{_OF}\Z", re.IGNORECASE)
_RANGE_TO = re.compile(RANGE_TO, re.IGNORECASE)
_YEAR_BEFORE = re.compile(rf"{_START}{_YEAR}\.?[ /-]\Z")
_YEAR_AFTER = re.compile(
    rf"\.?(?:,?\s*+[-/]?{_OF}{_YEAR}|(?:[-/]| ?['’]|{_AFTER_SHORT_NAME})?(?P<short>\d\d)){_END}", re.IGNORECASE
)
_DAY_AFTER = re.compile(
    rf"\.?\s*+[-/]?{_BEFORE_DAY}(?:{_DAYS}|{_SPELT_DAY})(?:(?:,\s*+|\s++|[-/]){_YEAR})?(?!\w){_END}", re.IGNORECASE
)
_IN_DIGITS = re.compile(r"(?=\d)(?<!\d)(?<!\d[.,])(\d{4}|\d\d?)([-–‑/.]|\. )(\d\d?)\2(\d{4}|\d\d?)(?!\d|\2\d(?<! \d))")
_EAST_ASIAN = re.compile(r"(?=\d)(?<!\d)(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日号일])?")


def dates_in(text: str, languages: tuple[str, ...]) -> list[Figure]:
    in_digits = [*_in_digits(text, languages), *_east_asian(text)]
    return [*in_digits, *_with_years(text, list(_with_names(without(text, in_digits), languages)))]


def _figure(start: int, end: int, days: list[Day]) -> Figure:
    parts = [part for year, month, day in days for part in (year, Day(year, month, None), Day(None, month, day))]
    return Figure(start, end, days, parts)


def _exists(day: Day) -> bool:
    try:
        # A date with no year may be in a leap year.
        date(2000 if day.year is None else day.year, day.month, 1 if day.day is None else day.day)
    except ValueError:
        return False
    return day.year is None or 1000 <= day.year < 3000


def _year(digits: str) -> int:
    if len(digits) > 2:
        return int(digits)
    return int(digits) + (2000 if int(digits) <= _LAST_SHORT_YEAR else 1900)


def _in_digits(text: str, languages: tuple[str, ...]) -> Iterator[Figure]:
    """`03/04/2025` is read in the order that the text's other dates or its language show, or else in both."""
    found = [(match, orders) for match in _IN_DIGITS.finditer(text) if (orders := _orders(*match.groups()))]
    if not found:
        return
    shown = {order for _, orders in found if len(orders) == 1 for order in orders} & {"day first", "month first"}
    if not shown and languages and not any(LANGUAGES[language].get("month_first") for language in languages):
        shown = {"day first"}
    for match, orders in found:
        yield _figure(*match.span(), [orders[order] for order in shown & orders.keys() or orders])


def _orders(first: str, mark: str, second: str, third: str) -> dict[str, Day]:
    """The date that three numbers are, in each order in which they are one."""
    if len(first) == 4:
        orders = {"year first": Day(int(first), int(second), int(third))}
    elif len(third) == 1 or (mark != "/" and len(first + second + third) < 6):
        # This is a version or a section, such as 3.1.12.
        return {}
    else:
        orders = {
            "day first": Day(_year(third), int(second), int(first)),
            "month first": Day(_year(third), int(first), int(second)),
        }
        if "." in mark and _exists(orders["day first"]):
            return {"with points": orders["day first"]}
    return {order: day for order, day in orders.items() if _exists(day)}


def _east_asian(text: str) -> Iterator[Figure]:
    for match in _EAST_ASIAN.finditer(text) if "月" in text or "월" in text else ():
        year, month, day = (part and int(part) for part in match.groups())
        if (year or day) and _exists(found := Day(year or None, int(month), day or None)):
            yield _figure(*match.span(), [found])


def _with_names(text: str, languages: tuple[str, ...]) -> Iterator[Figure]:
    if _ANY_MONTH.keys().isdisjoint(WORD.findall(text.lower())):
        return
    taken = 0
    for word in WORD.finditer(text):
        if word[0].lower() in _ANY_MONTH:
            for figure in _around(word, taken, languages):
                taken = figure.end
                yield figure


def _with_years(text: str, figures: list[Figure]) -> Iterator[Figure]:
    """The start of a range takes its year from the end, as in `1 January to 31 March 2025`."""
    for figure, following in pairwise(figures):
        first, last = figure.readings[0], following.readings[0]
        is_range = _RANGE_TO.fullmatch(text, figure.end, following.start)
        if is_range and isinstance(first, Day) and isinstance(last, Day) and first.year is None and last.year:
            day = first._replace(year=last.year if first.month <= last.month else last.year - 1)
            figure = figure._replace(implies=[*figure.implies, day])
        yield figure
    yield from figures[-1:]


def _around(word: re.Match[str], taken: int, languages: tuple[str, ...]) -> list[Figure]:
    """The date that a month's name is a part of, or the two ends of a range such as `3-5 May`."""
    text, (start, end), month = word.string, word.span(), _ANY_MONTH[word[0].lower()]
    reach = max(taken, start - _NEARBY)
    day_before, year_before = _DAY_BEFORE.search(text, reach, start), _YEAR_BEFORE.search(text, reach, start)
    day_after, year_after = _DAY_AFTER.match(text, end), _YEAR_AFTER.match(text, end)
    # The start, the end, the days and the year of each way to read it, the fullest first.
    ways: list[tuple[int, int, re.Match[str] | None, str | None]] = []
    if day_before and year_after:
        ways.append((day_before.start(), year_after.end(), day_before, year_after["year"] or year_after["short"]))
    if day_after and day_after["year"]:
        ways.append((start, day_after.end(), day_after, day_after["year"]))
    if day_after and year_before:
        ways.append((year_before.start(), day_after.end(), day_after, year_before["year"]))
    if _is_surely_a_month(word[0], languages):
        if year_after and year_after["year"]:
            ways.append((start, year_after.end(), None, year_after["year"]))
        if day_before:
            ways.append((day_before.start(), end, day_before, None))
        if day_after:
            ways.append((start, day_after.end(), day_after, None))
    for first, last, written, year in ways:
        days = [Day(_year(year) if year else None, month, day) for day in (_days(written) if written else [None])]
        if days and all(map(_exists, days)):
            return [_figure(first, last, [day]) for day in days]
    return []


def _days(written: re.Match[str]) -> list[int | None]:
    if written["spelt"]:
        ordinal = re.fullmatch(r"(\d+)[a-z]+", alpha2digit(written["spelt"], _SPELT["language"], 0))
        return [int(ordinal[1])] if ordinal else []
    return [int(day) for day in written.group("first", "day") if day]


def _is_surely_a_month(word: str, languages: tuple[str, ...]) -> bool:
    """With half a date beside it, `May` is one and `may` is not; nor, in English, are `set` and `ago`."""
    name = word.lower()
    if name in MONTHS[GUEST] and word[0].isupper():
        return True
    if languages:
        return any(name in MONTHS[language] for language in languages if language != GUEST)
    return len(name) > 4 and name not in MONTHS[GUEST]
