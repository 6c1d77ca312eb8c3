"""All the figures of a text, read once and only as far as a question needs."""

import re
from collections.abc import Hashable, Iterable
from functools import cached_property

from groundrules.functions.written.dates import dates_in
from groundrules.functions.written.digits import digits_in, han_numerals_in
from groundrules.functions.written.figure import Day, Figure, without
from groundrules.functions.written.languages import languages_of
from groundrules.functions.written.words import words_in

_PLAIN_MARKS = {"٫": ".", "٬": "'", "．": ".", "－": "-"}


class Reading:
    def __init__(self, text: str) -> None:
        if not text.isascii():
            for mark, plain in _PLAIN_MARKS.items():
                text = text.replace(mark, plain)
            text = re.sub(r"(?<=\d)，(?=\d{3}(?!\d))", ",", text)
        self.text, self.languages = text, languages_of(text)

    @cached_property
    def dates(self) -> list[Figure]:
        return dates_in(self.text, self.languages)

    @cached_property
    def numerals(self) -> list[Figure]:
        """The day and the month of a date are not among them."""
        text = without(self.text, self.dates)
        han = list(han_numerals_in(text))
        return [*han, *digits_in(without(text, han), self.languages)]

    @cached_property
    def words(self) -> list[Figure]:
        return list(words_in(without(self.text, [*self.dates, *self.numerals]), self.languages))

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

    def stated(self) -> list[Figure]:
        figures = [*self.dates, *self.numerals, *self.words]
        return sorted((figure for figure in figures if figure.is_stated), key=lambda figure: figure.start)


def _values(figures: Iterable[Figure]) -> set[Hashable]:
    return {value for figure in figures for values in (figure.readings, figure.implies) for value in values}
