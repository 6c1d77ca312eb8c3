"""Finding quotes in texts. A quote is a term that may leave some things out, and that has a passage of its own."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import cycle
from typing import TypedDict

from groundrules.functions.folding import fold_letters
from groundrules.functions.matching.characters import kind, word_count, words_in
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.finding import find
from groundrules.functions.matching.nearest import Nearest, nearest_to, seeds_of
from groundrules.functions.matching.negations import negations_in
from groundrules.functions.registry import function
from groundrules.functions.terms import Matches

_ELLIPSIS = re.compile(r"\[\.{3,4}\]|\(\.{3,4}\)|\.{3,}")
# How far from an ellipsis at a quote's edge a negation still bears on the quote.
_CLAUSE_BEFORE, _CLAUSE_AFTER = r"(?:[^\0 .,;:!?]++ ?){1,3}$", r" ?[^\0 .,;:!?]+"


class Passage(TypedDict):
    record: int
    span: list[int]
    text: str


class Quotations(Matches):
    """Matches of quotes. `spans` has all those of each quote, in order."""

    def __init__(self, corpus: Corpus, quotes: Iterable[str], longest_gap: int) -> None:
        self.longest_gap = longest_gap
        super().__init__(corpus, quotes)

    def _all_spans(self) -> dict[str, list[Span]]:
        needles = self.needles = {quote: _trimmed(whole) or whole for quote, whole in self.canonical.items()}
        parts = {needle: _parts(needle) for needle in needles.values()}
        distinct = [each for each in {*parts, *(part for each in parts.values() for part in each)} if each]
        found = dict(zip(distinct, find(self.corpus, distinct, as_quotes=True), strict=True))
        self.spans = {}
        for quote, needle in needles.items():
            spans = found.get(needle, [])
            if not spans and len(parts[needle]) > 1:
                spans = self._chained([found[part] for part in parts[needle]])
            if "..." in self.canonical[quote]:
                spans = [span for span in spans if not self._edge_hides_negation(quote, needle, *span)]
            self.spans[quote] = self._agreeing(quote, needle, spans)
        return self.spans

    def _chained(self, parts: list[list[Span]]) -> list[Span]:
        """Where the parts follow one another, across gaps that an ellipsis may stand for."""
        chains = parts[0]
        for spans in parts[1:]:
            # Of the chains that reach a part, the one that starts last leaves out the least.
            ends = sorted((end, start) for start, end in chains)
            chains = []
            for start, end in spans:
                if before := bisect_left(ends, (start + 1, 0)):
                    gap_start, first = ends[before - 1]
                    if self._may_be_left_out(gap_start, start):
                        chains.append((first, end))
        shortest = dict(reversed(chains))
        return sorted(shortest.items())

    def _may_be_left_out(self, start: int, end: int) -> bool:
        if end - start > 50 * (self.longest_gap + 1) or "\0" in (gap := self.corpus.joined[start:end]):
            return False
        return word_count(gap) <= self.longest_gap and not negations_in(gap, self.corpus.words)

    def _edge_hides_negation(self, quote: str, needle: str, start: int, end: int) -> bool:
        lead, _, tail = self.canonical[quote].partition(needle)
        text = self.corpus.joined
        before = "..." in lead and re.search(_CLAUSE_BEFORE, text[max(start - 40, 0) : start])
        after = "..." in tail and re.match(_CLAUSE_AFTER, text[end : end + 20])
        return any(near and negations_in(near[0], self.corpus.words) for near in (before, after))

    @cached_property
    def seeds(self) -> dict[str, list[int]]:
        """Where the pieces of the quotes that were not found are, from one pass for them all."""
        return self.corpus.starts_of(
            seed for quote, spans in self.spans.items() if not spans for seed in seeds_of(self.needles[quote])
        )

    def passages(self, quote: str, among: list[int]) -> Iterator[Passage]:
        """Its matches in those texts if it has any there, or else in all. If some are exact, only those."""
        corpus, spans = self.corpus, self.spans[quote]
        if cited := {position for position in among if position in self[quote]}:
            spans = [span for span in spans if corpus.position(span[0]) in cited]
        may_be_exact = any(quote in corpus.texts[position] for position in cited or self[quote])
        retyped, has_exact = [], False
        for span in spans:
            passage = self._passage(quote, span)
            if passage["text"] == quote:
                has_exact = True
            elif may_be_exact:
                retyped.append(passage)
                continue
            yield passage
        if not has_exact:
            yield from retyped

    def _passage(self, quote: str, span: Span) -> Passage:
        position = self.corpus.position(span[0])
        text, (start, end) = self.corpus.texts[position], self.corpus.written_span(position, *span)
        # An exact quote may have more at its edges than words: a space, or a mark of emphasis.
        if (at := text.find(quote, max(end - len(quote), 0), start + len(quote))) >= 0 and end - start <= len(quote):
            start, end = at, at + len(quote)
        return {"record": position, "span": [start, end], "text": text[start:end]}


def _trimmed(whole: str) -> str:
    """Without the quotation marks, the ellipsis and the closing stop that a writer puts round a quote."""
    needle = whole.rstrip("'.,")
    if "..." in whole:
        needle = re.sub(rf"^'?(?:{_ELLIPSIS.pattern})|(?:{_ELLIPSIS.pattern})$", "", needle).rstrip("'.,")
    # A mark after a number, which closes no quotation, is a unit.
    if needle[-1:].isdecimal() and "'" not in needle and f"{needle}'" in whole:
        return f"{needle}'"
    return needle.lstrip("'")


def _parts(needle: str) -> list[str]:
    return [part for each in _ELLIPSIS.split(needle) if (part := each.strip(".,;:'"))] if "..." in needle else []


@function()
def search_quotes(corpus: Corpus, quotes: Iterable[str], longest_gap: int) -> Quotations:
    """As `search`, for quotes. An ellipsis may stand for up to `longest_gap` words."""
    return Quotations(corpus, quotes, longest_gap)


@function()
def passages(found: Quotations, quotes: Sequence[str], citations: Sequence[str | int | None]) -> list[Passage | None]:
    """The passage of each quote, in a cited text if one holds it. A quote that is repeated gets the next each time."""
    turns: dict[tuple[str, str | int | None], Iterator[Passage]] = {}
    for quote, citation in zip(quotes, citations, strict=True):
        if found[quote] and (quote, citation) not in turns:
            among = [] if citation is None else found.corpus.cited(citation)
            turns[quote, citation] = cycle(found.passages(quote, among))
    return [next(turns[key]) if key in turns else None for key in zip(quotes, citations, strict=True)]


@function()
def nearest(found: Quotations, quote: str, share: float, citation: str | int | None = None) -> Nearest | None:
    """The passage that is most like a quote, if it has this share of its words. A cited text is tried first."""
    corpus, needle = found.corpus, found.needles[quote]
    places = corpus.starts_of(seeds_of(needle)) if found[quote] else found.seeds
    if among := set(() if citation is None else corpus.cited(citation)):
        in_cited = {seed: [at for at in places[seed] if corpus.position(at) in among] for seed in seeds_of(needle)}
        if near := nearest_to(corpus, quote, needle, in_cited, share, found.longest_gap):
            return near
    return nearest_to(corpus, quote, needle, places, share, found.longest_gap)


@function(total=True)
def has_word(text: str, other_than: Collection[str]) -> bool:
    """Whether a text has a word or a number that is not one of these, which are in lower case."""
    return any(word[0] not in other_than and kind(word[0][0]) != "other" for word in words_in(fold_letters(text)))
