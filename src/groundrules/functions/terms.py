"""Finding terms in texts: the same words and numbers, whatever their form, from one boundary to another."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NoReturn

from groundrules.functions.matching.canonical import canonical
from groundrules.functions.matching.corpus import Corpus, Named, Span
from groundrules.functions.matching.finding import canonical_each, differs_in_detail, find, may_differ_in_detail
from groundrules.functions.matching.lexicon import Lexicon
from groundrules.functions.registry import function


class Matches(dict[str, dict[int, Span]]):
    """For each term, by the position of each text that holds it, its first match in the corpus."""

    def __init__(self, corpus: Corpus, terms: Iterable[str]) -> None:
        self.corpus = corpus
        terms = list(terms)
        self.canonical = dict(zip(terms, canonical_each(terms), strict=True))
        for term, spans in self._all_spans().items():
            firsts = self[term] = {}
            for span in spans:
                firsts.setdefault(bisect_right(corpus.starts, span[0]) - 1, span)

    def __missing__(self, term: str) -> NoReturn:
        raise ValueError(f"`{term}` is not one of the terms that were searched for")

    def _all_spans(self) -> dict[str, list[Span]]:
        needles = {term: whole.rstrip(".,") or whole for term, whole in self.canonical.items()}
        distinct = list(dict.fromkeys(filter(None, needles.values())))
        found = dict(zip(distinct, find(self.corpus, distinct), strict=True))
        return {term: self._agreeing(term, needle, found.get(needle, [])) for term, needle in needles.items()}

    def _agreeing(self, term: str, needle: str, spans: list[Span]) -> list[Span]:
        """The matches of a term's needle that are matches of the term, with as much of its edges as the text has."""
        corpus, whole = self.corpus, self.canonical[term]
        if whole != needle:
            lead, _, tail = whole.partition(needle)
            spans = [_widened(corpus.joined, *span, lead, tail) for span in spans]
        if may_differ_in_detail(corpus, term, whole):
            return [span for span in spans if not differs_in_detail(term, corpus.written(*span))]
        return spans


def _widened(text: str, start: int, end: int, lead: str, tail: str) -> Span:
    for sign in reversed(lead):
        if text[start - 1] == sign:
            start -= 1
    for sign in tail:
        if text[end] == sign:
            end += 1
    return start, end


@function()
def searchable(records: Sequence[str | Named], lexicon: Lexicon | None = None) -> Corpus:
    return Corpus(records, lexicon)


@function()
def search(corpus: Corpus, terms: Iterable[str]) -> Matches:
    """Look for all the terms at once. A blank term is never found."""
    return Matches(corpus, terms)


@function()
def holders(matches: Matches, term: str) -> list[int]:
    """The positions of the texts in which a term appears, in order."""
    return list(matches[term])


@function()
def span(matches: Matches, term: str, position: int) -> list[int] | None:
    """The start and end of a term's first match in one text, in the characters of that text as it was given."""
    found = matches[term].get(position)
    return None if found is None else list(matches.corpus.written_span(position, *found))


@function()
def cited(corpus: Corpus, citation: str | int) -> list[int]:
    """The positions of the texts that have this id, and of the first that is this very text, in any form."""
    return corpus.cited(citation)


@function()
def cited_holder(matches: Matches, term: str, citation: str | int) -> int | None:
    """The position of a text that the citation names, and that holds the term."""
    corpus, holding = matches.corpus, matches[term]
    if named := corpus.by_id.get(name := str(citation)):
        for position in named if len(named) < len(holding) else holding:
            if position in named and position in holding:
                return position
    same = corpus.by_text.get(canonical(name))
    return same if same in holding else None


@function(total=True)
def appears(term: str, text: str, lexicon: Lexicon | None = None) -> bool:
    return bool(Matches(Corpus([text], lexicon), [term])[term])
