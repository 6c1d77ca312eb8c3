"""The marks of footnotes, and of references that are raised as those are. A quote may leave them out."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from groundrules.functions.matching.characters import RAISED
from groundrules.functions.matching.corpus import Span
from groundrules.functions.matching.lexicon import Words

OPENING = 50_000
"""So many characters of a text show how it cites, since references are counted from its start."""

_LONGEST_WORD, _LONGEST_RANGE, _HIGHEST = 30, 30, 999
_RAISED = rf"[{RAISED}†‡®™][{RAISED}†‡]*+(?:(?:, |[,˒⁻–-])[{RAISED}]++)*+"
_TAGGED = r"(?i)<sup\b[^<>]*+>(?:<a\b[^<>]*+>)?[\d,–\[\] -]{1,20}+(?:</a>)?</sup>"
# Many readers of PDFs put a raised number on the line, as in `is free.3 The` and `in mice4,5 and rats`.
_NUMBERS = r"\d{1,3}+(?:[,–-]\d{1,3}+)*+"
_AFTER_SENTENCE = rf"[.”’](?:(?<=[a-z]{{4}}.)|(?<=[a-z)][.,][”’])|(?<=\)\.))({_NUMBERS})(?=\s+[A-Z“]|\s*$)"
_AFTER_WORD = (
    r"[1-9](?:(?<=[^\W\d_]{3}.)|(?<=[^\W\d_]{2}[.,;)].)|(?<=\)[.,].))"
    r"\d{,2}+(?:[,–-]\d{1,3}+)*+(?=[.,;:)]?(?:\s|$))"
)


class NoteMarks:
    """Those of one text."""

    def __init__(self, text: str, words: Words) -> None:
        self.text, self.words = text, words

    def within(self, part: str) -> Iterator[Span]:
        """Raised numbers, some of which may yet be powers; daggers; and the signs of a trade mark."""
        if not part.isascii():
            yield from (mark.span() for mark in re.finditer(_RAISED, part))
        if "<" in part:
            yield from (mark.span() for mark in re.finditer(_TAGGED, part))
        yield from (mark.span(1) for mark in re.finditer(_AFTER_SENTENCE, part))
        if self._cites_on_the_line:
            yield from (mark.span() for mark in re.finditer(_AFTER_WORD, part) if self._is_mark(mark))

    @cached_property
    def _cites_on_the_line(self) -> bool:
        """Each word counts once, since `layer1` and `layer2` are names."""
        by_word: dict[str, str] = {}
        for mark in re.compile(_AFTER_WORD).finditer(self.text, 0, OPENING):
            by_word.setdefault(_word_before(mark), mark[0])
        return are_counted(by_word.values(), self.words)

    @cached_property
    def _after_words(self) -> Counter[tuple[str, str]]:
        return Counter((_word_before(mark), mark[0]) for mark in re.finditer(_AFTER_WORD, self.text))

    @cached_property
    def _numbers(self) -> set[int]:
        return numbers_in(mark for _, mark in self._after_words)

    def _is_mark(self, mark: re.Match[str]) -> bool:
        """A name such as `Notch1` comes back, and the number of a figure follows its pointer."""
        word = _word_before(mark)
        if any(word.rstrip(".").casefold() in self.words[name] for name in ("pointers", "units")):
            return False
        if word.isalpha() and mark[0].isdecimal() and self._after_words[word, mark[0]] > 1:
            return False
        return has_neighbour(mark[0], self._numbers, self.words)


def _word_before(mark: re.Match[str]) -> str:
    """With any stop after it."""
    backwards = mark.string[max(mark.start() - _LONGEST_WORD, 0) : mark.start()][::-1]
    word = re.match(r"\W*+[^\W\d_]*+", backwards)
    return word[0][::-1] if word else ""


def numbers_in(marks: Iterable[str]) -> set[int]:
    """Each that the marks name, also inside a range."""
    ranges = (each for mark in set(marks) for each in re.findall(r"(\d+)(?:\s*[-–]\s*(\d+))?", mark))
    return {number for first, last in ranges for number in range(int(first), int(last or first) + 1)[:_LONGEST_RANGE]}


def are_counted(marks: Iterable[str], words: Words) -> bool:
    """Whether some marks are plainly references: several of them bring in most of the first numbers, in order."""
    first, distinct = words.limit("first_references"), dict.fromkeys(marks)
    # The least number that ends a rising series of each length.
    rising: list[int] = []
    for number in (number for mark in distinct for number in sorted(numbers_in([mark])) if 0 < number <= first):
        place = bisect_left(rising, number)
        rising[place : place + 1] = [number]
    return min(len(distinct), len(rising)) > first / 2


def has_neighbour(mark: str, others: set[int], words: Words) -> bool:
    """References are counted from 1, so each has others near it."""
    lowest, step = min(numbers_in([mark]), default=0), min(words.limit("reference_step"), _HIGHEST)
    return not others.isdisjoint({*range(lowest - step, lowest + step + 1)} - {lowest})
