"""The places in a text, as it is written, between which whatever is copied from it will be found."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable

from groundrules.functions.matching.corpus import Corpus
from groundrules.functions.spellings import Cuts

Allows = Callable[[Corpus, int], bool]
FoundAmong = Callable[[Iterable[str]], set[str]]


def cuts_in(corpus: Corpus, positions: Iterable[int], allows: Allows, found_among: FoundAmong) -> tuple[Cuts, ...]:
    """A sign may read otherwise at the edge of a copy, as the dash of `3-5` does. So each cut at one is tried."""
    texts = [_boundaries(corpus, position, allows) for position in positions]
    trials = [_trials(*each) for each in texts]
    found = found_among({copy for pair in trials for copies in pair for copy in copies.values()})
    cuts = []
    for (text, starts, ends), (at_starts, at_ends) in zip(texts, trials, strict=True):
        starts -= {at for at, copy in at_starts.items() if copy not in found}
        ends -= {at for at, copy in at_ends.items() if copy not in found}
        cuts.append(Cuts(text, _with_spaces(text, starts, -1), _with_spaces(text, ends, 1)))
    return tuple(cuts)


def _boundaries(corpus: Corpus, position: int, allows: Allows) -> Cuts:
    first, joined = corpus.starts[position], corpus.joined
    last = first + len(corpus.canonical[position])
    places = [at for at in range(first, last + 1) if not _is_in_word(joined[at - 1 : at + 1]) and allows(corpus, at)]
    starts = (corpus.written_span(position, at, at + 1)[0] for at in places if at < last and joined[at] != " ")
    ends = (corpus.written_span(position, at - 1, at)[1] for at in places if at > first and joined[at - 1] != " ")
    return Cuts(corpus.texts[position], frozenset(starts), frozenset(ends))


def _trials(text: str, starts: frozenset[int], ends: frozenset[int]) -> tuple[dict[int, str], dict[int, str]]:
    """For each start and each end that is in doubt, a copy that reaches from it to the nearest that is not."""
    sure_starts = [0, *sorted(at for at in starts if _is_in_word(text[at : at + 1]))]
    sure_ends = [*sorted(at for at in ends if _is_in_word(text[at - 1 : at])), len(text)]
    return (
        {at: text[at : sure_ends[bisect_right(sure_ends, at)]] for at in starts.difference(sure_starts[1:])},
        {at: text[sure_starts[bisect_left(sure_starts, at) - 1] : at] for at in ends.difference(sure_ends[:-1])},
    )


def _is_in_word(characters: str) -> bool:
    return characters.isascii() and characters.isalnum()


def _with_spaces(text: str, cuts: frozenset[int], step: int) -> frozenset[int]:
    """The cuts, and those that take in the white space beyond them."""
    widened = set(cuts)
    for at in cuts:
        while 0 <= at + step <= len(text) and text[min(at, at + step)].isspace():
            widened.add(at := at + step)
    return frozenset(widened)
