"""All the figures of a text, read once and only as far as a question needs."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from groundrules.functions.written.dates import dates_in
from groundrules.functions.written.digits import digits_in
from groundrules.functions.written.east_asian import east_asian_numbers_in
from groundrules.functions.written.figure import PERCENT, Day, Figure, without
from groundrules.functions.written.languages import languages_of
from groundrules.functions.written.plain import Span, as_written, plain
from groundrules.functions.written.times import times_in
from groundrules.functions.written.words import words_in

_DIGIT = re.compile("[0-9]")


class Reading:
    def __init__(self, text: str) -> None:
        self.written, self.text = text, plain(text)
        self.languages = languages_of(self.text)

    @cached_property
    def dates(self) -> list[Figure]:
        return dates_in(self.text, self.languages)

    @cached_property
    def numerals(self) -> list[Figure]:
        """Times and numbers. The day and the month of a date are not among them."""
        if self.text.isascii() and not _DIGIT.search(self.text):
            return []
        text = without(self.text, self.dates)
        taken = list(times_in(text, self.languages))
        taken += east_asian_numbers_in(without(text, taken))
        return [*taken, *digits_in(without(text, taken), self.languages)]

    @cached_property
    def words(self) -> list[Figure]:
        return list(words_in(self.text, [*self.dates, *self.numerals], self.languages))

    @cached_property
    def units_of_digits(self) -> set[tuple[str | None, Hashable]]:
        return _with_units([*self.dates, *self.numerals])

    @cached_property
    def units_of_words(self) -> set[tuple[str | None, Hashable]]:
        return _with_units(self.words)

    @cached_property
    def of_dates(self) -> set[Hashable]:
        return _values(self.dates)

    @cached_property
    def of_numerals(self) -> set[Hashable]:
        return _values(self.numerals)

    @cached_property
    def of_words(self) -> set[Hashable]:
        return _values(self.words)

    def gives(self, value: Hashable) -> bool:
        """A fraction is slow to hash, so an empty set is not asked."""
        if self.dates and value in self.of_dates:
            return True
        if isinstance(value, Day):
            return False
        return bool((self.numerals and value in self.of_numerals) or (self.words and value in self.of_words))

    def bears_out(self, figure: Figure) -> bool:
        """A figure with a unit needs its value in that unit, or in none."""
        if figure.unit is None:
            return any(map(self.gives, figure.readings)) or any(map(self.gives, figure.guesses))
        wanted: list[tuple[str | None, Hashable]] = [
            (unit, value) for unit in (figure.unit, None) for value in figure.readings
        ]
        wanted += [(None, value) for value in figure.guesses]
        return not (self.units_of_digits.isdisjoint(wanted) and self.units_of_words.isdisjoint(wanted))

    def missing_from(self, sources: Callable[[], Iterable["Reading"]]) -> list[Span]:
        """The figures that it states and no source bears out. A source is read only when it is needed."""
        spans = {
            (figure.start, figure.end)
            for figure in self.figures()
            if (figure.is_stated or (figure.series and any(source.gives(figure.series) for source in sources())))
            and not any(source.bears_out(figure) for source in sources())
        }
        return as_written(self.written, sorted(spans))

    def figures(self) -> list[Figure]:
        return [*self.dates, *self.numerals, *self.words]


def _values(figures: Iterable[Figure]) -> set[Hashable]:
    return {value for figure in figures for values in (figure.readings, figure.implies) for value in values}


def _with_units(figures: Iterable[Figure]) -> set[tuple[str | None, Hashable]]:
    """The 0.15 that `15%` implies is no percentage."""
    return {
        (figure.unit, value)
        for figure in figures
        for value in (figure.readings if figure.unit == PERCENT else [*figure.readings, *figure.implies])
    }
