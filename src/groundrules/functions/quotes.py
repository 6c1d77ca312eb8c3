"""Finding quotes in texts. A quote is a term that may leave some things out, and that has a passage of its own."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import cycle, starmap
from typing import TypedDict

from groundrules.functions.folding import fold_letters
from groundrules.functions.lookups import Lookup
from groundrules.functions.matching.boundaries import is_quote_boundary
from groundrules.functions.matching.canonical import canonical
from groundrules.functions.matching.columns import columns_of
from groundrules.functions.matching.corpus import Corpus
from groundrules.functions.matching.ellipses import ELLIPSIS, Chain, chains_of, edge_hides_negation, parts_of, span_of
from groundrules.functions.matching.finding import Found, agreeing, by_text, find_whole, with_aligned
from groundrules.functions.matching.gaps import Join, objections
from groundrules.functions.matching.nearest import (
    Nearest,
    nearest_to,
    places_among,
    places_of,
    seeds_of,
    with_more_words,
)
from groundrules.functions.matching.negations import negation_beside, negations_in
from groundrules.functions.matching.respellings import as_typeset, respellings
from groundrules.functions.registry import function
from groundrules.functions.terms import Matches, spans_in_any

_WORD = re.compile(r"[^\W_]+")
_CHARACTERS_A_WORD = 50


class Passage(TypedDict):
    record: int
    span: list[int]
    text: str


class Quotations(Matches):
    """The matches of quotes."""

    allows_cut = staticmethod(is_quote_boundary)

    def __init__(self, corpus: Corpus, quotes: Iterable[str], longest_gap: int, *, tries_again: bool = True) -> None:
        self.longest_gap, self.tries_again = longest_gap, tries_again
        self.in_columns: Quotations | None = None
        """The search of the texts that have columns, for the quotes that no text has as it is laid out."""
        super().__init__(corpus, quotes)

    def anew(self, terms: Iterable[str]) -> "Quotations":
        return Quotations(self.corpus, terms, self.longest_gap)

    def _search(self) -> dict[str, Found]:
        self.needles = {quote: _trimmed(whole) or whole for quote, whole in self.canonical.items()}
        parts = {part for needle in self.needles.values() if "..." in needle for part in parts_of(needle)}
        self.by_needle = self._find({*self.needles.values(), *parts})
        every = {}
        for quote, needle in self.needles.items():
            whole, matches = self.canonical[quote], self.by_needle[needle]
            if "..." in whole:
                lead, _, tail = whole.partition(needle)
                spans = matches.spans or map(span_of, self._chains(quote, self._may_be_left_out))
                kept = (span for span in spans if not edge_hides_negation(self.corpus, lead, tail, *span))
                matches = by_text(self.corpus, kept)
            every[quote] = agreeing(self.corpus, quote, whole, needle, matches)
        for search_again in (self._as_typeset, self._in_columns) if self.tries_again else ():
            if missing := [quote for quote, matches in every.items() if not matches]:
                every |= search_again(missing)
        return every

    def _as_typeset(self, missing: list[str]) -> dict[str, Found]:
        bare = {quote: as_typeset(quote, self.corpus.words) for quote in missing}
        bare = {quote: words for quote, words in bare.items() if words != quote.strip() and _WORD.search(words)}
        found = Quotations(self.corpus, bare.values(), self.longest_gap, tries_again=False) if bare else {}
        return {quote: found[words] for quote, words in bare.items()}

    def _in_columns(self, missing: list[str]) -> dict[str, Found]:
        if not (columns := columns_of(self.corpus)).positions:
            return {}
        self.in_columns = Quotations(columns.corpus, missing, self.longest_gap)
        return {
            quote: by_text(self.corpus, starmap(columns.as_laid_out, matches.spans))
            for quote, matches in self.in_columns.items()
        }

    def _find(self, needles: set[str]) -> dict[str, Found]:
        corpus = self.corpus
        found = find_whole(corpus, needles, as_quotes=True)
        respelt = {needle: respellings(needle, corpus.words) for needle in needles if not found[needle]}
        found |= find_whole(corpus, set[str]().union(*respelt.values()) - needles, as_quotes=True)
        found = with_aligned(corpus, found, as_quotes=True)
        return found | {
            needle: by_text(corpus, {span for each in spellings for span in found[each].spans})
            for needle, spellings in respelt.items()
            if not found[needle]
        }

    def _chains(self, quote: str, allows: Callable[[Join], bool]) -> list[Chain]:
        parts = parts_of(self.needles[quote])
        return chains_of(quote, parts, self.by_needle, allows) if len(parts) > 1 else []

    def _is_within_reach(self, join: Join) -> bool:
        start, end = join.gap
        return end - start <= _CHARACTERS_A_WORD * (self.longest_gap + 1) and "\0" not in self.corpus.joined[start:end]

    def _may_be_left_out(self, join: Join) -> bool:
        return self._is_within_reach(join) and not objections(self.corpus, join, self.longest_gap)

    def with_refused_gap(self, quote: str) -> Nearest | None:
        """The shortest passage that has all the parts of a quote, with the words that its ellipses may not hide."""
        if self[quote] or not (chains := self._chains(quote, self._is_within_reach)):
            return None
        chain = min(chains, key=lambda chain: span_of(chain)[1] - span_of(chain)[0])
        hidden = [span for join in chain for span in objections(self.corpus, join, self.longest_gap)]
        return with_more_words(self.corpus, span_of(chain), hidden) if hidden else None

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
        needle = re.sub(rf"^'?(?:{ELLIPSIS.pattern})|(?:{ELLIPSIS.pattern})$", "", needle).rstrip("'.,")
    # A mark after a number, which closes no quotation, is a unit.
    if needle[-1:].isdecimal() and "'" not in needle and f"{needle}'" in whole:
        return f"{needle}'"
    return needle.lstrip("'")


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
    near = _nearest(found, quote, share, citation)
    if found.in_columns is None or quote not in found.in_columns:
        return near
    reordered = _nearest(found.in_columns, quote, share, None)
    if reordered is None or (near is not None and _distance(near) <= _distance(reordered)):
        return near
    columns, n = columns_of(found.corpus), reordered["record"]
    # Its text stays in the order of reading.
    reordered["record"] = columns.positions[n]
    for part in (reordered, *reordered["differences"]):
        part["span"] = list(columns.texts[n].as_laid_out(*part["span"]))
    return reordered


def _distance(near: Nearest) -> int:
    return sum(len(each["quote"]) + len(each["source"]) for each in near["differences"])


def _nearest(found: Quotations, quote: str, share: float, citation: str | int | None) -> Nearest | None:
    if near := found.with_refused_gap(quote):
        return near
    corpus, needle = found.corpus, found.needles[quote]
    seeds = seeds_of(needle)
    places = places_of(corpus, seeds) if found[quote] else found.seeds
    if among := set(() if citation is None else corpus.cited(citation)):
        in_cited = places_among(corpus, among, {seed: places[seed] for seed in seeds})
        if near := nearest_to(corpus, quote, needle, in_cited, share, found.longest_gap):
            return near
    return nearest_to(corpus, quote, needle, places, share, found.longest_gap)


@function()
def cut_negation(found: Quotations, quote: str, position: int, context: str) -> str | None:
    """The negation that a quote stops just short of, wherever one text has it, unless the context has one too."""
    corpus, negation = found.corpus, None
    for start, end in found[quote].ends.items():
        is_in_text = corpus.starts[position] <= start < corpus.starts[position + 1]
        if is_in_text and not (negation := negation_beside(corpus, start, end)):
            return None
    return corpus.written(*negation) if negation and not negations_in(canonical(context), corpus.words) else None


@function(total=True)
def has_word(text: str, other_than: Collection[str]) -> bool:
    """Whether a text has a word or a number that is not one of these, which are in lower case."""
    return any(word[0] not in other_than for word in _WORD.finditer(fold_letters(text)))
