"""Finding terms in texts: the same words and numbers, whatever their form, from one boundary to another."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from typing import NoReturn

from groundrules.functions.lookups import Cuts, Lookup, Names, Spans
from groundrules.functions.matching.boundaries import is_boundary
from groundrules.functions.matching.canonical import canonical, canonical_each
from groundrules.functions.matching.corpus import Corpus, Named
from groundrules.functions.matching.cuts import cuts_in
from groundrules.functions.matching.finding import Found, agreeing, find
from groundrules.functions.matching.glance import at_a_glance
from groundrules.functions.matching.lexicon import Lexicon
from groundrules.functions.registry import function


class Matches(dict[str, Found]):
    """For each term, by the position of each text that holds it, where it first starts there."""

    allows_cut = staticmethod(is_boundary)

    def __init__(self, corpus: Corpus, terms: Iterable[str]) -> None:
        self.corpus = corpus
        terms = list(dict.fromkeys(terms))
        self.canonical = dict(zip(terms, canonical_each(terms), strict=True))
        super().__init__(self._search())

    def __missing__(self, term: str) -> NoReturn:
        raise ValueError(f"`{term}` is not one of the terms that were searched for")

    @cached_property
    def cuts(self) -> list[Cuts]:
        """For each text, where a copy may start and end."""
        return cuts_in(self.corpus, self.allows_cut, self.anew)

    def anew(self, terms: Iterable[str]) -> "Matches":
        """The same search, for other terms."""
        return Matches(self.corpus, terms)

    def _search(self) -> dict[str, Found]:
        needles = list(map(_needle, self.canonical.values()))
        found, corpus = find(self.corpus, set(needles)), self.corpus
        return {
            term: agreeing(corpus, term, whole, needle, found[needle])
            for (term, whole), needle in zip(self.canonical.items(), needles, strict=True)
        }


def _needle(whole: str) -> str:
    return whole.rstrip(".,") or whole


def spans_of(matches: Matches, positions: Collection[int]) -> Spans:
    """The terms that a search would find in these texts, as they are written there."""

    @cache
    def finds(term: str) -> bool:
        return any(position in positions for position in matches.anew([term])[term])

    return Spans(
        texts=tuple(matches.corpus.texts[position] for position in positions),
        way=(matches.allows_cut, matches.corpus.words.lexicon),
        cuts=lambda: [matches.cuts[position] for position in positions],
        may_be_blank=False,
        finds=finds,
    )


def spans_in_any(matches: Matches) -> Spans:
    return spans_of(matches, range(len(matches.corpus.texts)))


def _spans_in_cited(matches: Matches, citation: str | int) -> Spans:
    return spans_of(matches, dict.fromkeys(matches.corpus.cited(citation)))


def _spans_in_text(text: str, lexicon: Lexicon | None) -> Spans:
    return spans_in_any(Matches(Corpus([text], lexicon), []))


def _ids(corpus: Corpus) -> Names:
    numbers = [int(id) for id in corpus.by_id if re.fullmatch("0|-?[1-9][0-9]{0,17}", id)]
    return Names((*corpus.by_id, *numbers), finds=lambda citation: bool(corpus.cited(citation)))


@function()
def searchable(records: Sequence[str | Named], lexicon: Lexicon | None = None) -> Corpus:
    return Corpus(records, lexicon)


@function(gathers="terms")
def search(corpus: Corpus, terms: Iterable[str]) -> Matches:
    """Look for all the terms at once. A blank term is never found."""
    return Matches(corpus, terms)


@function(lookups=[Lookup("term", spans_in_any, if_missing=[])])
def holders(matches: Matches, term: str) -> list[int]:
    """The positions of the texts in which a term appears, in order."""
    return list(matches[term])


@function()
def span(matches: Matches, term: str, position: int) -> list[int] | None:
    """The start and end of a term's first match in one text, in the characters of that text as it was given."""
    found = matches[term]
    if (start := found.get(position)) is None:
        return None
    return list(matches.corpus.written_span(position, start, found.ends[start]))


@function(lookups=[Lookup("citation", _ids, if_missing=[])])
def cited(corpus: Corpus, citation: str | int) -> list[int]:
    """The positions of the texts that have this id, and of the first that is this very text, in any form."""
    return corpus.cited(citation)


@function(lookups=[Lookup("citation", lambda matches: _ids(matches.corpus)), Lookup("term", _spans_in_cited)])
def cited_holder(matches: Matches, term: str, citation: str | int) -> int | None:
    """The position of a text that the citation names, and that holds the term."""
    corpus, holding = matches.corpus, matches[term]
    if not holding:
        return None
    if named := corpus.by_id.get(name := str(citation)):
        for position in named if len(named) < len(holding) else holding:
            if position in named and position in holding:
                return position
    same = corpus.with_text(name)
    return same if same in holding else None


@function(total=True, lookups=[Lookup("term", _spans_in_text, if_missing=False)])
def appears(term: str, text: str, lexicon: Lexicon | None = None) -> bool:
    if (is_found := at_a_glance(term, text)) is not None:
        return is_found
    corpus, needle = Corpus([text], lexicon), _needle(whole := canonical(term))
    return bool(agreeing(corpus, term, whole, needle, find(corpus, [needle])[needle]))
