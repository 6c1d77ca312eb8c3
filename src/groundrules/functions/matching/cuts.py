"""The places in a text, as it is written, between which whatever is copied from it will be found."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping

from groundrules.functions.lookups import EMPHASIS, Cuts
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.finding import Found

Allows = Callable[[Corpus, int], bool]
Search = Callable[[Iterable[str]], Mapping[str, Found]]


def cuts_in(corpus: Corpus, allows: Allows, search: Search) -> list[Cuts]:
    """A sign may read otherwise at the edge of a copy, as the dash of `3-5` does. So each cut at one is tried."""
    texts = [_boundaries(corpus, position, allows) for position in range(len(corpus.texts))]
    trials = [_trials(*each) for each in texts]
    copies = {
        each.text[slice(*span)] for each, pair in zip(texts, trials, strict=True) for side in pair for span in side
    }
    found = {copy: list(matches.ends) for copy, matches in search(copies).items()}

    def fails(position: int, start: int, end: int) -> bool:
        places = found[corpus.texts[position][start:end]]
        return bisect_left(places, corpus.place(position, start)) == bisect_left(places, corpus.place(position, end))

    cuts = []
    for position, ((text, starts, ends), (from_starts, to_ends)) in enumerate(zip(texts, trials, strict=True)):
        starts -= {start for start, end in from_starts if fails(position, start, end)}
        ends -= {end for start, end in to_ends if fails(position, start, end)}
        cuts.append(Cuts(text, _widened(text, starts, -1, str.isspace), _widened(text, ends, 1, str.isspace)))
    return cuts


def _boundaries(corpus: Corpus, position: int, allows: Allows) -> Cuts:
    first, joined = corpus.starts[position], corpus.joined
    last = first + len(corpus.canonical[position])
    places = [at for at in range(first, last + 1) if not _are_letters(joined[at - 1 : at + 1]) and allows(corpus, at)]
    starts = (corpus.written_span(position, at, at + 1)[0] for at in places if at < last and joined[at] != " ")
    ends = (corpus.written_span(position, at - 1, at)[1] for at in places if at > first and joined[at - 1] != " ")
    text, is_mark = corpus.texts[position], EMPHASIS.__contains__
    return Cuts(text, _widened(text, frozenset(starts), -1, is_mark), _widened(text, frozenset(ends), 1, is_mark))


def _trials(text: str, starts: frozenset[int], ends: frozenset[int]) -> tuple[list[Span], list[Span]]:
    """For each start and each end that is in doubt, the span that reaches from it to the nearest that is not."""
    sure_starts = [0, *sorted(at for at in starts if _is_in_word(text[at : at + 1]))]
    sure_ends = [*sorted(at for at in ends if _is_in_word(text[at - 1 : at])), len(text)]
    return (
        [(at, sure_ends[bisect_right(sure_ends, at)]) for at in starts.difference(sure_starts[1:])],
        [(sure_starts[bisect_left(sure_starts, at) - 1], at) for at in ends.difference(sure_ends[:-1])],
    )


def _is_in_word(characters: str) -> bool:
    return characters.isascii() and characters.isalnum()


def _are_letters(canonical: str) -> bool:
    """A quick way past most places. A canonical text has capitals for the marks of numbers."""
    return canonical.isascii() and canonical.isalpha() and canonical.islower()


def _widened(text: str, cuts: frozenset[int], step: int, takes: Callable[[str], bool]) -> frozenset[int]:
    """The cuts, and those that take in such characters beyond them."""
    widened = set(cuts)
    for at in cuts:
        while 0 <= at + step <= len(text) and takes(text[min(at, at + step)]):
            widened.add(at := at + step)
    return frozenset(widened)
