"""Finding needles that are no substrings of the corpus, because a copy left something out or kept a hyphen."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from groundrules.functions.matching.boundaries import is_boundary
from groundrules.functions.matching.characters import UNSPACED, is_in_word, kind
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.furniture import furniture
from groundrules.functions.matching.markup import optional_markup
from groundrules.functions.matching.references import footnote_marks, references

_MOST_ANCHORS = 4
_ANCHOR = rf"[^\W\d_A-Z{UNSPACED}]++|\d++|[{UNSPACED}]{{1,2}}"


class Omissions(NamedTuple):
    """What a copy of one text may leave out."""

    ends: dict[int, list[tuple[int, bool]]]
    """By where each starts: where it ends, and whether the word before it goes on after it."""
    by_end: list[Span]
    """The end and the start of each, in order."""

    def cover(self, start: int, end: int) -> bool:
        """Whether one, or a few in a row, take in just this span."""
        while start < end and start in self.ends:
            start = max((each for each, _ in self.ends[start] if each <= end + 1), default=end + 2)
        return end <= start <= end + 1


def aligned(corpus: Corpus, needles: list[str], as_quotes: bool) -> Iterator[tuple[str, int, int]]:
    """Each needle with the start and end of a match, whose boundaries are yet to be checked."""
    anchors = {needle: _anchors(needle) for needle in needles}
    places = corpus.starts_of(word for words in anchors.values() for word in words)
    holders: dict[str, set[int]] = {}
    for needle, words in anchors.items():
        # Furniture may have split one word, so one may be missing, and of the two rarest either will do.
        rarest = sorted(words, key=lambda word: len(places[word]))
        if not rarest or not places[rarest[:2][-1]]:
            continue
        for word in rarest:
            if word not in holders:
                holders[word] = {bisect_right(corpus.starts, at) - 1 for at in places[word]}
        for position in _with_all_but_one([holders[word] for word in rarest]):
            starts: set[int] = set()
            first, last = corpus.starts[position : position + 2]
            omissions = omissions_in(corpus, position, as_quotes)
            for word in rarest[:2]:
                for at in places[word][bisect_left(places[word], first) : bisect_left(places[word], last)]:
                    starts.update(_starts(corpus.joined, needle, words[word], at, first, omissions))
            for start in starts:
                if (end := _end(corpus, position, needle, start, omissions, as_quotes)) is not None:
                    yield needle, start, end


def _anchors(needle: str) -> dict[str, int]:
    """The longest words, each with where it first starts."""
    words = {word[0]: word.start() for word in reversed(list(re.finditer(_ANCHOR, needle)))}
    return {word: words[word] for word in sorted(words, key=len, reverse=True)[:_MOST_ANCHORS]}


def _with_all_but_one(holders: list[set[int]]) -> set[int]:
    if len(holders) == 1:
        return holders[0]
    with_all, with_most = holders[0] & holders[1], holders[0] | holders[1]
    for each in holders[2:]:
        with_all, with_most = with_all & each, (with_most & each) | with_all
    return with_most


def _starts(text: str, needle: str, offset: int, anchor: int, first: int, omissions: Omissions) -> Iterator[int]:
    """Where a match may start, if the word at `offset` in the needle is at `anchor` in the text."""
    # The text may have a space more for each number, and a hyphen less for each broken word.
    earliest, latest = anchor - offset - offset // 2 - 1, anchor - offset // 2
    for n in reversed(range(bisect_right(omissions.by_end, (anchor + 1, 0)))):
        end, start = omissions.by_end[n]
        if end < earliest:
            break
        earliest -= end - start + 1
    at = text.find(needle[0], max(earliest, first), latest + 1)
    while at >= 0:
        if kind(text[at - 1]) != "letter" or kind(needle[0]) != "letter":
            yield at
        at = text.find(needle[0], at + 1, latest + 1)


def _end(corpus: Corpus, position: int, needle: str, start: int, omissions: Omissions, is_quote: bool) -> int | None:
    """Follow the needle through the text, trying each omission both ways."""
    text, skips, length = corpus.joined, omissions.ends, len(needle)
    ways, tried = [(1, start + 1)], set()
    while ways:
        n, at = ways.pop()
        while n < length:
            wanted = needle[n]
            if at in skips:
                if (n, at) in tried:
                    break
                tried.add((n, at))
                is_mid_word = is_in_word(needle[n - 1]) and is_in_word(wanted)
                for end, may_join in skips[at]:
                    if may_join or not is_mid_word:
                        ways.append((n + (wanted == " "), end))
            if wanted == text[at]:
                n, at = n + 1, at + 1
            elif wanted == "-" and at in corpus.breaks(position):
                n += 1
            elif is_quote and _is_unit(needle[n - 1], needle[n : n + 2].lstrip()[0]) and " " in (wanted, text[at]):
                n, at = n + (wanted == " "), at + (text[at] == " ")
            else:
                break
        else:
            return at
    return None


def _is_unit(before: str, after: str) -> bool:
    """Whether a space between these is a matter of form, as in `5 mg`."""
    return before.isdecimal() and kind(after) == "letter"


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
