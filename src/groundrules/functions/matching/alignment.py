"""Finding needles that are no substrings of the corpus, because a copy left something out or kept a hyphen."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache

from groundrules.functions.matching.characters import MARKS, RAISED, SEPARATOR, UNSPACED, is_in_word, kind
from groundrules.functions.matching.corpus import Corpus, Span, starts_when_joined
from groundrules.functions.matching.omissions import LONGEST, Omissions, omissions_in
from groundrules.functions.matching.substrings import starts_of

_MOST_ANCHORS, _MOST_IN_A_ROW = 6, 50
# What no omission can split: a word, a number, or one character of a script without spaces.
_ANCHOR = rf"[^\W\d_A-Z{UNSPACED}](?:[^\W\d_A-Z{UNSPACED}]|[{MARKS}])*+|\d++|[{UNSPACED}]"
_ASCII_ANCHOR = "[a-z]++|[0-9]++"
# Every omission starts and ends at something else: a bracket, a digit, a line's end or a wide space.
_PLAIN_PROSE = re.compile(rf"(?:[^\W\d_{RAISED}]|[,.:/?'‘’\"“”]| (?! ))*+")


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
            here = {word: _between(places[word], base, bases[n + 1]) for word in words}
            if list(here.values()).count([]) > 1:
                continue
            omissions, starts = omissions_in(corpus, position, as_quotes), set[int]()
            for word in words[:2]:
                for at in _in_company(word, offsets, here, len(needle) + LONGEST):
                    starts.update(_starts(omissions, needle, offsets[word], at - base + corpus.starts[position]))
            yield from ((needle, *span) for span in _followed(corpus.joined, needle, starts, omissions))


def _in_company(word: str, offsets: dict[str, int], places: dict[str, list[int]], reach: int) -> Iterator[int]:
    """The places of one anchor that have all the others but one within reach, each on its own side."""
    sides = [(places[other], -reach if offset < offsets[word] else 0) for other, offset in offsets.items()]
    for at in places[word]:
        if sum(not _has_between(each, at + side, at + side + reach) for each, side in sides) <= 1:
            yield at


def is_copy(corpus: Corpus, words: str, start: int, end: int) -> bool:
    """Whether some words of a quote differ from a span only by what may be left out."""
    if not (corpus.irregular and words and start < end and words[0] == corpus.joined[start]):
        return False
    omissions = omissions_in(corpus, corpus.position(start), as_quotes=True)
    for _, at in _followed(corpus.joined, words, {start}, omissions):
        omissions.cover(at, at)
        return at == end or any(after >= end for after, _ in omissions.ends.get(at, ()))
    return False


def _between(places: list[int], start: int, end: int) -> list[int]:
    return places[bisect_left(places, start) : bisect_left(places, end)]


def _has_between(places: list[int], start: int, end: int) -> bool:
    return bisect_left(places, start) < bisect_left(places, end)


def _anchors(needle: str) -> dict[str, int]:
    """The longest words, each with where it first starts."""
    pattern = _ASCII_ANCHOR if needle.isascii() else _ANCHOR
    words = {word[0]: word.start() for word in reversed(list(re.finditer(pattern, needle)))}
    return {word: words[word] for word in sorted(words, key=len, reverse=True)[:_MOST_ANCHORS]}


def _may_be_resumed(corpus: Corpus, needle: str, offset: int, anchor: int, step: int) -> bool:
    """A cheap test, to one side of an anchor: where the text parts from the needle in plain prose, that is final."""
    text, n, at = corpus.joined, offset, anchor
    while 0 <= n < len(needle) and needle[n] == text[at]:
        n, at = n + step, at + step
    if not 0 <= n < len(needle):
        return True
    if text[at] == SEPARATOR:
        at -= step
    elif text[at] == " ":
        at += step
    return not _PLAIN_PROSE.fullmatch(corpus.written(min(anchor, at), max(anchor, at) + 1))


def _starts(omissions: Omissions, needle: str, offset: int, anchor: int) -> Iterator[int]:
    """Where a match may start, if the word at `offset` in the needle is at `anchor` in the text."""
    corpus = omissions.corpus
    if not all(_may_be_resumed(corpus, needle, offset, anchor, step) for step in (1, -1)):
        return
    text, first = corpus.joined, corpus.starts[omissions.position]
    if offset <= anchor and text.startswith(needle[:offset], anchor - offset):
        yield anchor - offset
        return
    # The needle may have a hyphen where the text has broken a word.
    earliest, latest = _earliest(omissions, offset, anchor), anchor - offset + needle.count("-", 0, offset)
    at = text.find(needle[0], max(earliest, first), latest + 1)
    while at >= 0:
        if kind(text[at - 1]) != "letter" or kind(needle[0]) != "letter":
            yield at
        at = text.find(needle[0], at + 1, latest + 1)


def _earliest(omissions: Omissions, offset: int, anchor: int) -> int:
    """Where a match would start if it left out all that it may. That is looked for further back until it is known."""
    reach = offset
    while True:
        earliest, counted = anchor - offset, anchor
        for start, end in omissions.within(anchor - reach, anchor)[: -offset - _MOST_IN_A_ROW : -1]:
            if end <= earliest:
                break
            # Omissions may overlap, and what two of them share counts once.
            earliest -= max(min(end, counted) - start, 0)
            counted = min(counted, start)
        if earliest >= anchor - reach:
            return earliest
        reach = max(anchor - earliest, 2 * reach)


def _followed(text: str, needle: str, starts: set[int], omissions: Omissions) -> Iterator[Span]:
    """Follow the needle through the text from each start, trying each omission both ways."""
    skips, length = omissions.ends, len(needle)
    ways, tried = [(start, 1, start + 1) for start in sorted(starts)], set()
    while ways:
        start, n, at = ways.pop()
        omissions.cover(at, at + length - n)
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
            elif wanted == "-" and at in omissions.breaks:
                n += 1
            else:
                break
        else:
            yield start, at
            while ways and ways[-1][0] == start:
                ways.pop()
