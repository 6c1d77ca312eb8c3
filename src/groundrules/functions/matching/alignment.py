"""Finding needles that are no substrings of the corpus, because a copy left something out or kept a hyphen."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from groundrules.functions.matching.boundaries import is_boundary
from groundrules.functions.matching.characters import MARKS, SEPARATOR, UNSPACED, is_in_word, kind
from groundrules.functions.matching.corpus import Corpus, Span, starts_when_joined
from groundrules.functions.matching.furniture import furniture
from groundrules.functions.matching.markup import optional_markup
from groundrules.functions.matching.references import footnote_marks, references
from groundrules.functions.matching.substrings import starts_of

_MOST_ANCHORS, _MOST_IN_A_ROW = 6, 50
_LONGEST_FURNITURE = 1000
# What no omission can split: a word, a number, or one character of a script without spaces.
_ANCHOR = rf"[^\W\d_A-Z{UNSPACED}](?:[^\W\d_A-Z{UNSPACED}]|[{MARKS}])*+|\d++|[{UNSPACED}]"
_ASCII_ANCHOR = "[a-z]++|[0-9]++"


class Omissions(NamedTuple):
    """What a copy of one text may leave out."""

    ends: dict[int, list[tuple[int, bool]]]
    """By where each starts: where it ends, and whether the word before it goes on after it."""
    by_end: list[Span]
    """The end and the start of each, in order."""

    def within(self, start: int, end: int) -> list[Span]:
        """Those that end between two places."""
        first, last = bisect_left(self.by_end, (start, 0)), bisect_left(self.by_end, (end + 1, 0))
        return [(each_start, each_end) for each_end, each_start in self.by_end[first:last]]


def aligned(corpus: Corpus, needles: dict[str, set[int]], as_quotes: bool) -> Iterator[tuple[str, int, int]]:
    """Each needle with a match whose boundaries are yet to be checked, in texts other than those given with it."""
    texts = [corpus.canonical[position] for position in corpus.irregular]
    bases = starts_when_joined(texts)
    anchors = {needle: _anchors(needle) for needle in needles}
    places = starts_of(SEPARATOR.join(["", *texts, ""]), (word for words in anchors.values() for word in words))

    @cache
    def holders(word: str) -> set[int]:
        return {bisect_right(bases, at) - 1 for at in places[word]}

    for needle, offsets in anchors.items():
        # Furniture may have split one word. So one may be missing, and one of the two rarest must be there.
        words = sorted(offsets, key=lambda word: len(places[word]))
        for n in set[int]().union(*map(holders, words[:2])):
            position, base = corpus.irregular[n], bases[n]
            if position in needles[needle]:
                continue
            here = [_between(places[word], base, bases[n + 1]) for word in words]
            if here.count([]) <= 1:
                first, omissions = corpus.starts[position], omissions_in(corpus, position, as_quotes)
                starts = {
                    start
                    for word, anchored in zip(words[:2], here, strict=False)
                    for at in anchored
                    for start in _starts(corpus.joined, needle, offsets[word], at - base + first, first, omissions)
                }
                yield from ((needle, *span) for span in _followed(corpus, position, needle, starts, omissions))


def _between(places: list[int], start: int, end: int) -> list[int]:
    return places[bisect_left(places, start) : bisect_left(places, end)]


def _anchors(needle: str) -> dict[str, int]:
    """The longest words, each with where it first starts."""
    pattern = _ASCII_ANCHOR if needle.isascii() else _ANCHOR
    words = {word[0]: word.start() for word in reversed(list(re.finditer(pattern, needle)))}
    return {word: words[word] for word in sorted(words, key=len, reverse=True)[:_MOST_ANCHORS]}


def _starts(text: str, needle: str, offset: int, anchor: int, first: int, omissions: Omissions) -> Iterator[int]:
    """Where a match may start, if the word at `offset` in the needle is at `anchor` in the text."""
    # The needle may have a hyphen where the text has broken a word.
    earliest, latest = anchor - offset, anchor - offset + needle.count("-", 0, offset)
    last, counted = bisect_right(omissions.by_end, (anchor + 1, 0)), anchor
    for n in range(last - 1, max(last - offset - _MOST_IN_A_ROW, -1), -1):
        end, start = omissions.by_end[n]
        if end <= earliest:
            break
        # Omissions may overlap, and what two of them share counts once.
        earliest -= max(min(end, counted) - start, 0)
        counted = min(counted, start)
    at = text.find(needle[0], max(earliest, first), latest + 1)
    while at >= 0:
        if kind(text[at - 1]) != "letter" or kind(needle[0]) != "letter":
            yield at
        at = text.find(needle[0], at + 1, latest + 1)


def _followed(corpus: Corpus, position: int, needle: str, starts: set[int], omissions: Omissions) -> Iterator[Span]:
    """Follow the needle through the text from each start, trying each omission both ways."""
    text, skips, length = corpus.joined, omissions.ends, len(needle)
    ways, tried = [(start, 1, start + 1) for start in sorted(starts)], set()
    while ways:
        start, n, at = ways.pop()
        while n < length:
            wanted = needle[n]
            if at in skips:
                if (n, at) in tried:
                    break
                tried.add((n, at))
                is_mid_word = is_in_word(needle[n - 1]) and is_in_word(wanted)
                for end, may_join in skips[at]:
                    if may_join or not is_mid_word:
                        ways.append((start, n + (wanted == " "), end))
            if wanted == text[at]:
                n, at = n + 1, at + 1
            elif wanted == "-" and at in corpus.breaks(position):
                n += 1
            else:
                break
        else:
            yield start, at
            while ways and ways[-1][0] == start:
                ways.pop()


def continues_word(corpus: Corpus, at: int) -> bool:
    """Whether a place is on the far side of furniture that has split a word."""
    position = corpus.position(at)
    text = corpus.texts[position]
    start, _ = corpus.written_span(position, at, at + 1)
    before = text[max(start - _LONGEST_FURNITURE, 0) : start]
    if not before.rstrip(" \t").endswith(("\n", "\f")):
        return False
    if not re.search(r"-[ \t]*[\r\n\f]", before):
        return False
    omissions = omissions_in(corpus, position, as_quotes=True)
    return any((at, True) in omissions.ends[start] for start, _ in omissions.within(at, at))


def omissions_in(corpus: Corpus, position: int, as_quotes: bool) -> Omissions:
    if (position, as_quotes) not in corpus.omissions:
        text, ends = corpus.joined, dict[int, list[tuple[int, bool]]]()
        by_end = set()
        for start, end, may_join in _omissible(corpus, position, as_quotes):
            if start >= end:
                continue
            # The spaces on both sides go with it.
            end += text[end] == " "
            by_end.add((end, start))
            for at in (start, start + 1) if text[start] == " " else (start,):
                ends.setdefault(at, []).append((end, may_join))
        corpus.omissions[position, as_quotes] = Omissions(ends, sorted(by_end))
    omissions: Omissions = corpus.omissions[position, as_quotes]
    return omissions


def _omissible(corpus: Corpus, position: int, as_quotes: bool) -> Iterator[tuple[int, int, bool]]:
    written, text = corpus.texts[position], corpus.joined

    def placed(span: Span) -> Span:
        return corpus.place(position, span[0]), corpus.place(position, span[1])

    for span in optional_markup(written):
        yield *placed(span), False
    if not as_quotes:
        return
    on_pages = furniture(written, corpus.words)
    for start, end in map(placed, on_pages):
        yield start, end, start in corpus.breaks(position)
        if text[start - 1] == "-" and kind(text[start - 2]) == "letter":
            yield start - 1, end, True
    for span in references(written, corpus.words, on_pages):
        yield *placed(span), False
    for start, end in map(placed, footnote_marks(written)):
        if is_boundary(corpus, start) and is_boundary(corpus, end):
            yield start, end, False
    # A broken word, in a text whose line breaks have become spaces.
    for hyphen in re.finditer(r"-(?<=[^\W\d]{2}-) (?=[^\W\dA-Z])", written):
        yield *placed(hyphen.span()), True
