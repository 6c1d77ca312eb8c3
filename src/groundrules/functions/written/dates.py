"""Dates, in digits or with the name of their month."""

import re
from collections.abc import Iterator
from itertools import pairwise

from text_to_num import alpha2digit

from groundrules.documents.phrases import one_of
from groundrules.functions.written.east_asian import east_asian_dates_in
from groundrules.functions.written.figure import Day, Figure, dated, full_year, without
from groundrules.functions.written.languages import GUEST, LANGUAGES, LEXICON, MONTHS, RANGE_TO, WORD, follows_label

_ANY_MONTH = {name: number for names in MONTHS.values() for name, number in names.items()}
_NEARBY = 40
_SHORTEST_MONTH = 28

_START, _END = r"(?<!\d)(?<!\d[.,:/])", r"(?![.,:]?\d|\s?%)"
_ENDING = rf"(?:\.?{one_of(LEXICON['ordinal_endings'])})?"
_OF = rf"(?:{one_of(LEXICON['of'])}\s+)?"
_BEFORE_DAY = rf"(?:{one_of(LEXICON['before_day'])}\s+)?"
_YEAR = r"(?P<year>\d{4})"
_DAY_NUMBER = rf"\d\d?{_ENDING}\.?"
_DAYS = rf"(?P<days>(?:(?P<list>(?:{_DAY_NUMBER}, ){{1,6}})?{_DAY_NUMBER}(?(list),?){RANGE_TO})?\d\d?){_ENDING}"
# Between a day and its month, a line may end. A tab, a wide gap or an empty line parts two cells.
_GAP = r"[^\S\t\r\n]{0,2}+(?:\r?\n[^\S\r\n]*+)?"
_SPELT = LEXICON["spelt_days"]
_SPELT_DAY = rf"\b(?P<spelt>(?:{one_of(_SPELT['tens'])}[- ])?[a-z]+{one_of(_SPELT['endings'])})"
# `3 Mar 25` is a date, and `3 May 25 people` has none with a year.
_AFTER_SHORT_NAME = r"(?<=\b\w{3}) (?=\d\d(?! (?-i:[a-z])))"

_DAY_BEFORE = re.compile(rf"(?:(?=\d){_START}(?<![$€£]){_DAYS}[.»”]?|{_SPELT_DAY}){_GAP}[-/]?{_OF}\Z", re.IGNORECASE)
_RANGE_TO = re.compile(RANGE_TO, re.IGNORECASE)
_YEAR_BEFORE = re.compile(rf"(?=\d){_START}{_YEAR}\.?[ /-]\Z")
_YEAR_AFTER = re.compile(
    rf"\.?(?:,?\s*+[-/]?{_OF}{_YEAR}|(?:[-/]| ?['’]|{_AFTER_SHORT_NAME})?(?P<short>\d\d)){_END}", re.IGNORECASE
)
_DAY_AFTER = re.compile(
    rf"\.?{_GAP}[-/]?{_BEFORE_DAY}(?:{_DAYS}|{_SPELT_DAY})"
    # A list needs its year, or `March 3, 10 to 20 people` would be one.
    rf"(?:(?:,\s*+|\s++|[-/]){_YEAR}|,? ['’](?P<short>\d\d)|(?(list)(?!)))(?!\w){_END}",
    re.IGNORECASE,
)
_IN_DIGITS = re.compile(r"(?=\d)(?<!\d)(?<!\d[.,])(\d{4}|\d\d?)([-–‑/.]|\. )(\d\d?)\2(\d{4}|\d\d?)(?!\d|\2\d(?<! \d))")
_DAY, _MONTH = (one_of(LEXICON["placeholders"][part]) for part in ("day", "month"))
_FORMAT = re.compile(rf"(?<![-/.\w])(?:(?P<day>{_DAY})[-/.]{_MONTH}|{_MONTH}[-/.]{_DAY})[-/.]", re.IGNORECASE)
_CODE = re.compile(rf"\b{one_of(LEXICON['codes'])}[.:]?\s*#?\Z", re.IGNORECASE)
_START_OF_RANGE = re.compile(rf"(?=\d){_START}(?P<start>(\d\d?)(?:/|\.(?=\d+\.))(\d\d?)\.?){RANGE_TO}\Z")
_OTHER_YEAR = re.compile(rf"(?:,?\s+{one_of(LEXICON['and'])}|,)\s+{_YEAR}{_END}")


def dates_in(text: str, languages: tuple[str, ...]) -> list[Figure]:
    in_digits = [*_in_digits(text, languages), *east_asian_dates_in(text)]
    with_names = list(_with_names(without(text, in_digits), languages))
    if not with_names:
        return in_digits
    return [*in_digits, *(_with_other_years(text, figure) for figure in _with_years(text, with_names))]


def _in_digits(text: str, languages: tuple[str, ...]) -> Iterator[Figure]:
    """`03/04/2025` is read in the order that the text shows, or else in both."""
    found = [
        (match, orders)
        for match in _IN_DIGITS.finditer(text)
        if (orders := _orders(*match.groups())) and not _is_a_code(match)
    ]
    if not found:
        return
    shown = {(match[2], order) for match, orders in found if len(orders) == 1 for order in orders}
    usual = _usual_orders(text, languages) if any(len(orders) > 1 for _, orders in found) else []
    taken = 0
    for match, orders in found:
        # Only a date with the same mark shows the order of another.
        likely = [order for order in orders if (match[2], order) in shown] or [o for o in orders if o in usual]
        days = {order: orders[order] for order in likely or orders}
        if before := _START_OF_RANGE.search(text, max(taken, match.start() - _NEARBY), match.start()):
            yield from _start_of_range(before, days)
        yield dated(*match.span(), list(days.values()))
        taken = match.end()


def _is_a_code(match: re.Match[str]) -> bool:
    text, start = match.string, match.start()
    return len(match[1]) <= 2 and len(match[4]) <= 2 and bool(_CODE.search(text, max(0, start - _NEARBY), start))


def _usual_orders(text: str, languages: tuple[str, ...]) -> list[str]:
    """Those that the text spells out, as `DD/MM/YYYY` does, or else that of its language."""
    if spelt_out := ["day first" if day else "month first" for day in _FORMAT.findall(text)]:
        return spelt_out
    if languages and not any(LANGUAGES[language].get("month_first") for language in languages):
        return ["day first"]
    return []


def _start_of_range(before: re.Match[str], ends: dict[str, Day]) -> Iterator[Figure]:
    """The `03/01` of `03/01 - 03/31/2025` is in the order of its end."""
    days = []
    for order, last in ends.items():
        day, month = (before[3], before[2]) if order in ("month first", "year first") else (before[2], before[3])
        days.append(_before(Day(None, int(month), int(day)), last))
    if (days := [day for day in days if day.exists()]) and not follows_label(before.string, before.start()):
        yield dated(*before.span("start"), days)


def _before(first: Day, last: Day) -> Day:
    """The start of a range, in the year that its end implies."""
    return first._replace(year=last.year - 1 if last.year and first.month > last.month else last.year)


def _orders(first: str, mark: str, second: str, third: str) -> dict[str, Day]:
    """The date that three numbers are, in each order in which they are one."""
    if len(first) == 4:
        orders = {"year first": Day(int(first), int(second), int(third))}
    elif len(third) == 1 or (mark != "/" and len(first + second + third) < 6):
        # This is a version or a section, such as 3.1.12.
        return {}
    else:
        orders = {
            "day first": Day(full_year(third), int(second), int(first)),
            "month first": Day(full_year(third), int(first), int(second)),
        }
        if "." in mark and orders["day first"].exists():
            return {"with points": orders["day first"]}
    return {order: day for order, day in orders.items() if day.exists()}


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
            figure = figure._replace(implies=[*figure.implies, _before(first, last)])
        yield figure
    yield from figures[-1:]


def _with_other_years(text: str, figure: Figure) -> Figure:
    """Accounts give the end of a month in successive years, as in `December 31, 2024 and 2023`."""
    day, end, implies = figure.readings[0], figure.end, list(figure.implies)
    while isinstance(day, Day) and day.year and (day.day or 0) >= _SHORTEST_MONTH:
        other = _OTHER_YEAR.match(text, end)
        if not other or abs(int(other["year"]) - day.year) != 1:
            break
        day, end = day._replace(year=int(other["year"])), other.end()
        implies.append(day)
    return figure._replace(implies=implies)


def _around(word: re.Match[str], taken: int, languages: tuple[str, ...]) -> list[Figure]:
    """The date that a month's name is a part of, or the two ends of a range such as `3-5 May`."""
    text, (start, end), month = word.string, word.span(), _ANY_MONTH[word[0].lower()]
    reach = max(taken, start - _NEARBY)
    day_before, year_before = _day_before(text, reach, start), _YEAR_BEFORE.search(text, reach, start)
    day_after, year_after = _DAY_AFTER.match(text, end), _YEAR_AFTER.match(text, end)
    # The start, the end, the days and the year of each way to read it, the fullest first.
    ways: list[tuple[int, int, re.Match[str] | None, str | None]] = []
    if day_before and year_after:
        ways.append((day_before.start(), year_after.end(), day_before, year_after["year"] or year_after["short"]))
    if day_after and (year := day_after["year"] or day_after["short"]):
        ways.append((start, day_after.end(), day_after, year))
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
        days = [Day(full_year(year) if year else None, month, day) for day in (_days(written) if written else [None])]
        if days and all(day.exists() for day in days):
            return [dated(first, last, [day]) for day in days]
    return []


def _day_before(text: str, reach: int, month: int) -> re.Match[str] | None:
    """A number that has a label, or is above the next, starts no range: `Week 3 - 17 March`."""
    while (match := _DAY_BEFORE.search(text, reach, month)) and len(days := re.findall(r"\d+", match[0])) > 1:
        reach = match.start() + len(days[0])
        if int(days[0]) < int(days[1]) and not (text[reach] in " ," and follows_label(text, match.start())):
            break
    return match


def _days(written: re.Match[str]) -> list[int | None]:
    if written["spelt"]:
        ordinal = re.fullmatch(r"(\d+)[a-z]+", alpha2digit(written["spelt"], _SPELT["language"], 0))
        return [int(ordinal[1])] if ordinal else []
    return [int(day) for day in re.findall(r"\d+", written["days"])]


def _is_surely_a_month(word: str, languages: tuple[str, ...]) -> bool:
    """With half a date beside it, `May` is one and `may` is not; nor, in English, are `set` and `ago`."""
    name = word.lower()
    if name in MONTHS[GUEST] and word[0].isupper():
        return True
    if languages:
        return any(name in MONTHS[language] for language in languages if language != GUEST)
    return len(name) > 4 and name not in MONTHS[GUEST]
