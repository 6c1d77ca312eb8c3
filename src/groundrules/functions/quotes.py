"""Finding quotes in texts. A quote is a term that may leave some things out, and that has a passage of its own."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import cycle, islice, pairwise
from typing import TypedDict

from groundrules.functions.folding import fold_letters
from groundrules.functions.lookups import Lookup
from groundrules.functions.matching.boundaries import is_quote_boundary
from groundrules.functions.matching.characters import word_count
from groundrules.functions.matching.corpus import Corpus
from groundrules.functions.matching.finding import Found, agreeing, by_text, find
from groundrules.functions.matching.gaps import objections
from groundrules.functions.matching.nearest import Nearest, nearest_to, places_among, places_of, seeds_of
from groundrules.functions.matching.negations import negations_in
from groundrules.functions.registry import function
from groundrules.functions.terms import Matches, spans_in_any

_ELLIPSIS = re.compile(r"\[\.{3,4}\]|\(\.{3,4}\)|\.{3,}")
_WORD = re.compile(r"[^\W_]+")
_BEFORE_UNIT, _MOST_UNITS = re.compile(r"\d( ?)(?=[a-zμ]{1,3}\b)"), 6
# How far from an ellipsis at a quote's edge a negation still bears on the quote.
_CLAUSE_BEFORE, _CLAUSE_AFTER = r"(?:[^\0 .,;:!?]++ ?){1,3}$", r" ?[^\0 .,;:!?]+"


class Passage(TypedDict):
    record: int
    span: list[int]
    text: str


class Quotations(Matches):
    """The matches of quotes."""

    allows_cut = staticmethod(is_quote_boundary)

    def __init__(self, corpus: Corpus, quotes: Iterable[str], longest_gap: int) -> None:
        self.longest_gap = longest_gap
        super().__init__(corpus, quotes)

    def anew(self, terms: Iterable[str]) -> "Quotations":
        return Quotations(self.corpus, terms, self.longest_gap)

    def _search(self) -> dict[str, Found]:
        self.needles = {quote: _trimmed(whole) or whole for quote, whole in self.canonical.items()}
        parts = {needle: _parts(needle) for needle in self.needles.values() if "..." in needle}
        found = self._find({*self.needles.values(), *(part for each in parts.values() for part in each)})
        every = {}
        for quote, needle in self.needles.items():
            matches = found[needle]
            if not matches and len(parts.get(needle, ())) > 1:
                matches = self._chained(parts[needle], found)
            if "..." in self.canonical[quote]:
                kept = (span for span in matches.spans if not self._edge_hides_negation(quote, *span))
                matches = by_text(self.corpus, kept)
            every[quote] = agreeing(self.corpus, quote, self.canonical[quote], needle, matches)
        return every

    def _find(self, needles: set[str]) -> dict[str, Found]:
        found = find(self.corpus, needles, as_quotes=True)
        if respelt := {needle: _respaced(needle) | _unbracketed(needle) for needle in needles if not found[needle]}:
            more = find(self.corpus, set[str]().union(*respelt.values()), as_quotes=True)
            for needle, spellings in respelt.items():
                found[needle] = by_text(self.corpus, {span for each in spellings for span in more[each].spans})
        return found

    def _chained(self, parts: list[str], found: dict[str, Found]) -> Found:
        """Where the parts follow one another, across gaps that an ellipsis may stand for."""
        chains = found[parts[0]].spans
        for previous, part in pairwise(parts):
            # Of the chains that reach a part, the one that starts last leaves out the least.
            ends = sorted((end, start) for start, end in chains)
            chains = []
            for start, end in found[part].spans:
                if before := bisect_left(ends, (start + 1, 0)):
                    gap_start, first = ends[before - 1]
                    if self._may_be_left_out(gap_start, start, previous, part):
                        chains.append((first, end))
        shortest = dict(reversed(chains))
        return by_text(self.corpus, shortest.items())

    def _may_be_left_out(self, start: int, end: int, before: str, after: str) -> bool:
        if end - start > 50 * (self.longest_gap + 1) or "\0" in (gap := self.corpus.joined[start:end]):
            return False
        return word_count(gap) <= self.longest_gap and not objections(self.corpus, (start, end), before, after)

    def _edge_hides_negation(self, quote: str, start: int, end: int) -> bool:
        lead, _, tail = self.canonical[quote].partition(self.needles[quote])
        text = self.corpus.joined
        before = "..." in lead and re.search(_CLAUSE_BEFORE, text[max(start - 40, 0) : start])
        after = "..." in tail and re.match(_CLAUSE_AFTER, text[end : end + 20])
        return any(near and negations_in(near[0], self.corpus.words) for near in (before, after))

    @cached_property
    def seeds(self) -> dict[str, list[int]]:
        """Where the pieces of the quotes that were not found are, from one pass for them all."""
        missing = [needle for quote, needle in self.needles.items() if not self[quote]]
        return places_of(self.corpus, {seed for needle in missing for seed in seeds_of(needle)})

    def passages(self, quote: str, among: list[int], wanted: int) -> list[Passage]:
        """Its first matches: in those texts if it has any there, or else in all. If some are exact, only those."""
        exact: list[Passage] = []
        retyped: list[Passage] = []
        matches = self[quote]
        holders = {position for position in among if position in matches} or matches
        for start, end in matches.ends.items():
            if (position := self.corpus.position(start)) in holders:
                passage = self._passage(quote, position, start, end)
                (exact if passage["text"] == quote else retyped).append(passage)
                if len(exact) == wanted:
                    break
        return exact or retyped

    def _passage(self, quote: str, position: int, start: int, end: int) -> Passage:
        text, (start, end) = self.corpus.texts[position], self.corpus.written_span(position, start, end)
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


def _respaced(needle: str) -> set[str]:
    """With `5mg` for `5 mg` or the reverse: in any one place; and with no such space at all."""
    gaps = islice(_BEFORE_UNIT.finditer(needle), _MOST_UNITS)
    spellings = {needle[: gap.start(1)] + ("" if gap[1] else " ") + needle[gap.end(1) :] for gap in gaps}
    return spellings | {_BEFORE_UNIT.sub(lambda gap: gap[0][0], needle)} - {needle}


def _unbracketed(needle: str) -> set[str]:
    """With `the` for `[t]he`, by which a writer shows that a letter's case was changed."""
    if "[" not in needle:
        return set()
    spaced = re.sub(r"(?<=\w)(?=\[[^\W\d]\]\w)", " ", needle)
    return {re.sub(r"\[([^\W\d])\](?=\w)", r"\1", spaced)} - {needle}


def _parts(needle: str) -> list[str]:
    return [part for each in _ELLIPSIS.split(needle) if (part := each.strip(".,;:'"))]


@function(gathers="quotes")
def search_quotes(corpus: Corpus, quotes: Iterable[str], longest_gap: int) -> Quotations:
    """As `search`, for quotes. An ellipsis may stand for up to `longest_gap` words."""
    return Quotations(corpus, quotes, longest_gap)


@function(lookups=[Lookup("quotes", lambda found: spans_in_any(found))])
def passages(found: Quotations, quotes: Sequence[str], citations: Sequence[str | int | None]) -> list[Passage | None]:
    """The passage of each quote, in a cited text if one holds it. A quote that is repeated gets the next each time."""
    keys, turns = list(zip(quotes, citations, strict=True)), {}
    for (quote, citation), times in Counter(keys).items():
        among = [] if citation is None else found.corpus.cited(citation)
        turns[quote, citation] = cycle(found.passages(quote, among, times))
    return [next(turns[key], None) for key in keys]


@function()
def nearest(found: Quotations, quote: str, share: float, citation: str | int | None = None) -> Nearest | None:
    """The passage that is most like a quote, if it has this share of its words. A cited text is tried first."""
    corpus, needle = found.corpus, found.needles[quote]
    seeds = seeds_of(needle)
    places = places_of(corpus, seeds) if found[quote] else found.seeds
    if among := set(() if citation is None else corpus.cited(citation)):
        in_cited = places_among(corpus, among, {seed: places[seed] for seed in seeds})
        if near := nearest_to(corpus, quote, needle, in_cited, share, found.longest_gap):
            return near
    return nearest_to(corpus, quote, needle, places, share, found.longest_gap)


@function(total=True)
def has_word(text: str, other_than: Collection[str]) -> bool:
    """Whether a text has a word or a number that is not one of these, which are in lower case."""
    return any(word[0] not in other_than for word in _WORD.finditer(fold_letters(text)))
