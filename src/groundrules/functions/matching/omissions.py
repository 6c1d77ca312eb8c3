"""What a copy of a text may leave out. In a long text, that is worked out only where a match may be."""

import re
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from functools import cached_property

from groundrules.functions.blanking import blanked
from groundrules.functions.matching.boundaries import is_boundary
from groundrules.functions.matching.canonical import BROKEN_WORD
from groundrules.functions.matching.characters import kind
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.furniture import Furniture
from groundrules.functions.matching.markup import optional_markup
from groundrules.functions.matching.note_marks import NoteMarks
from groundrules.functions.matching.numbering import item_labels
from groundrules.functions.matching.references import References

LONGEST = 6000
"""Of one omission, in characters: a page's footnotes, its footer and the next header."""
_LONGEST_ON_A_PAGE = 1500
_BLOCK, _BEFORE, _AFTER = 1000, 200, 1900
# A word may be broken here too: before a capital, or in a text whose line breaks have become spaces.
_LOOSE_HYPHEN = r"-(?<=[^\W\d]{2}-)(?: (?=[^\W\dA-Z])|\r?\n(?=[A-Z]))"
_BREAK = f"{BROKEN_WORD}|\xad"
_HYPHEN_AT_LINE_END = r"-[ \t]*[\r\n\f]"


class Omissions:
    """Those of one text of a corpus. `ends` and `breaks` have the parts that `cover` was asked for."""

    def __init__(self, corpus: Corpus, position: int, as_quotes: bool) -> None:
        self.corpus, self.position, self.as_quotes, self.text = corpus, position, as_quotes, corpus.texts[position]
        self.ends: dict[int, list[tuple[int, bool]]] = {}
        """By where each starts: where it ends, and whether the word before it goes on after it."""
        self.by_end: list[Span] = []
        """The end and the start of each, in order."""
        self.breaks: set[int] = set()
        """Where a word was broken at a line's end, or has a soft hyphen. The hyphen there may be the word's own."""
        self._unread = set(range(len(self.text) // _BLOCK + 1))

    def cover(self, start: int, end: int) -> None:
        """Find those that start between two places."""
        if self._unread:
            self._cover_written(*self._written(start, end))

    def _cover_ending(self, start: int, end: int) -> None:
        """Find those that end between two places. Only one that turns a page can start long before."""
        if self._unread:
            start, end = self._written(start, end)
            self._cover_written(start - _LONGEST_ON_A_PAGE, end)
            if self.as_quotes and self.text.find("\f", max(start - _LONGEST_ON_A_PAGE, 0), end + _BEFORE) >= 0:
                for first, last in self.furniture.starting(max(start - LONGEST, 0), start):
                    if last >= start - _BEFORE:
                        self._cover_written(first, first)

    def within(self, start: int, end: int) -> list[Span]:
        """Those that end between two places."""
        self._cover_ending(start, end)
        first, last = bisect_left(self.by_end, (start, 0)), bisect_left(self.by_end, (end + 1, 0))
        return [(each_start, each_end) for each_end, each_start in self.by_end[first:last]]

    def _written(self, start: int, end: int) -> Span:
        first, last = self.corpus.starts[self.position], self.corpus.starts[self.position + 1] - 1
        return self.corpus.written_span(self.position, min(max(start, first), last - 1), min(end + 1, last))

    def _cover_written(self, start: int, end: int) -> None:
        for block in self._unread.intersection(range(max(start - _BEFORE, 0) // _BLOCK, end // _BLOCK + 1)):
            self._read(block * _BLOCK, (block + 1) * _BLOCK)
            self._unread.discard(block)

    @cached_property
    def furniture(self) -> Furniture:
        return Furniture(self.text, self.corpus.words)

    @cached_property
    def _references(self) -> References:
        return References(self.text, self.corpus.words)

    @cached_property
    def _note_marks(self) -> NoteMarks:
        return NoteMarks(self.text, self.corpus.words)

    def _read(self, first: int, last: int) -> None:
        text = self.corpus.joined
        for start, end, may_join in self._starting(first, last):
            if start < end:
                # The spaces on both sides go with it.
                end += text[end] == " "
                insort(self.by_end, (end, start))
                for at in (start, start + 1) if text[start] == " " else (start,):
                    self.ends.setdefault(at, []).append((end, may_join))

    def _starting(self, first: int, last: int) -> Iterator[tuple[int, int, bool]]:
        """Those that start in a written span, which is read with some text on both sides."""
        corpus, text, base = self.corpus, self.corpus.joined, max(first - _BEFORE, 0)
        part = self.text[base : last + _AFTER]

        def placed(spans: Iterable[Span]) -> Iterator[Span]:
            for start, end in spans:
                if first <= base + start < last:
                    yield corpus.place(self.position, base + start), corpus.place(self.position, base + end)

        # What is short needs little of the text after the block.
        near = part[: last - base + _BEFORE]
        hyphens = (base + hyphen.start() for hyphen in re.finditer(_BREAK, near))
        self.breaks.update(corpus.place(self.position, at) for at in hyphens if at < last)
        yield from ((*span, False) for span in placed(optional_markup(part)))
        if not self.as_quotes:
            return
        on_pages = [(start - base, end - base) for start, end in self.furniture.starting(base, last + _AFTER)]
        for start, end in placed(on_pages):
            yield start, end, start in self.breaks
            if text[start - 1] == "-" and kind(text[start - 2]) == "letter":
                yield start - 1, end, True
        # A running header may lie inside a reference.
        references = self._references.starting(blanked(part, on_pages, " "), first - base, last - base)
        yield from ((*span, False) for span in placed(references))
        yield from ((*span, False) for span in placed(item_labels(part)))
        for start, end in placed(self._note_marks.within(near)):
            if is_boundary(corpus, start) and is_boundary(corpus, end):
                yield start, end, False
        yield from ((*span, True) for span in placed(each.span() for each in re.finditer(_LOOSE_HYPHEN, near)))


def omissions_in(corpus: Corpus, position: int, as_quotes: bool) -> Omissions:
    if (position, as_quotes) not in corpus.omissions:
        corpus.omissions[position, as_quotes] = Omissions(corpus, position, as_quotes)
    omissions: Omissions = corpus.omissions[position, as_quotes]
    return omissions


def continues_word(corpus: Corpus, at: int) -> bool:
    """Whether a place is on the far side of furniture that has split a word."""
    position = corpus.position(at)
    text, (start, _) = corpus.texts[position], corpus.written_span(position, at, at + 1)
    previous_end = max(start - _BEFORE, 0) + len(text[max(start - _BEFORE, 0) : start].rstrip())
    if not re.search("[\n\f]", text[previous_end:start]) or not text[start].isalpha():
        return False
    earliest = max(start - LONGEST, 0)
    if not re.compile(_HYPHEN_AT_LINE_END).search(text, earliest, start):
        return False
    spans = omissions_in(corpus, position, as_quotes=True).furniture.starting(earliest, start)
    befores = (text[max(first - _BEFORE, 0) : first].rstrip() for first, last in spans if last == previous_end)
    return any(before.endswith("-") and before[-2:-1].isalpha() for before in befores)
