"""The passage that is most like a quote, and the words in which the two differ. It is shown, and never passes."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from difflib import Match, SequenceMatcher
from itertools import accumulate, islice, pairwise
from typing import TypedDict

from groundrules.functions.matching.alignment import is_copy
from groundrules.functions.matching.boundaries import is_quote_boundary
from groundrules.functions.matching.characters import is_in_word, kind, word_count, words_in
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.finding import other_units
from groundrules.functions.matching.omissions import omissions_in
from groundrules.functions.matching.substrings import starts_of

_MOST_PAIRS, _MOST_PLACES, _MOST_WORDS, _MOST_GAPS = 8, 12, 1000, 3
_FEW_WORDS = 4
# A seed is common if it has its `_MOST_PLACES` in these first characters of a corpus.
_SAMPLE = 100_000
_CHARACTERS_A_WORD = 6
# Each word that the text has more costs this much of a shared word, up to the most that one gap can cost.
_COST_A_WORD, _MOST_COST = 0.25, 3


class Difference(TypedDict):
    """What the quote has where the passage has `source`, whose `span` this is. Either may be empty."""

    quote: str
    source: str
    span: list[int]


class Nearest(TypedDict):
    record: int
    span: list[int]
    text: str
    differences: list[Difference]


class _Stretch:
    """Some of one text of a corpus, as words that are counted from 0."""

    def __init__(self, corpus: Corpus, position: int, start: int, end: int) -> None:
        self.corpus, self.position = corpus, position
        found = list(islice(words_in(corpus.joined[start:end]), _MOST_WORDS))
        self.words = [word[0] for word in found]
        self.spans = [(start + word.start(), start + word.end()) for word in found]

    def leave_out(self, needle: str) -> None:
        """Forget the references and the furniture, unless this quote has kept them."""
        if not self.corpus.irregular:
            return
        text, omissions = self.corpus.joined, omissions_in(self.corpus, self.position, as_quotes=True)
        for start, end in omissions.within(self.spans[0][0], self.spans[-1][1] + 1) if self.spans else ():
            if text[start:end].strip() not in needle:
                inside = slice(bisect_left(self.spans, (start, 0)), bisect_left(self.spans, (end, 0)))
                del self.words[inside], self.spans[inside]

    def span(self, first: int, last: int) -> Span:
        if first == last:
            return (self.spans[first - 1][1] if first else self.spans[0][0],) * 2
        return self.spans[first][0], self.spans[last - 1][1]

    def written_span(self, start: int, end: int) -> list[int]:
        if start < end:
            return list(self.corpus.written_span(self.position, start, end))
        if start == self.spans[0][0]:
            return [self.written_span(*self.spans[0])[0]] * 2
        return [self.written_span(start - 1, end)[1]] * 2

    def written(self, start: int, end: int) -> str:
        return " ".join(self.corpus.written(start, end).split()) if start < end else ""

    def is_tied(self, n: int) -> bool:
        """Whether word `n` is written as one with the word before it."""
        if not 0 < n < len(self.spans):
            return False
        (_, end), (start, _) = self.spans[n - 1 : n + 1]
        if start - end > 1:
            return False
        if not (is_quote_boundary(self.corpus, end) and is_quote_boundary(self.corpus, start)):
            return True
        mark = start if is_in_word(self.corpus.joined[end - 1]) else end - 1
        is_compound = end == start and re.fullmatch(r"\w[-']\w", self.corpus.joined[mark - 1 : mark + 2])
        return bool(is_compound) and len(self.corpus.written(mark - 1, mark + 2)) == 3


def seeds_of(needle: str) -> dict[str, int]:
    """Pieces of a quote to look for, each with where it starts: its halves, pairs of words, and its words if few."""
    words = [word.span() for word in islice(words_in(needle), _MOST_WORDS) if kind(word[0][0]) != "other"]
    if not words:
        return {}
    pairs = [(start, end) for (start, _), (_, end) in pairwise(words)]
    middle = len(words) // 2
    halves = [(words[0][0], words[max(middle - 1, 0)][1]), (words[middle][0], words[-1][1])]
    pieces = halves + pairs[:: len(pairs) // _MOST_PAIRS + 1] + (words if len(words) <= _FEW_WORDS else [])
    return {needle[start:end]: start for start, end in pieces}


def places_of(corpus: Corpus, seeds: Collection[str]) -> dict[str, list[int]]:
    """Where each seed is. A common one says little of where a quote is from, so only its first places are given."""
    places = starts_of(corpus.joined[:_SAMPLE], seeds)
    if len(corpus.joined) > _SAMPLE:
        places |= starts_of(corpus.joined, (seed for seed in seeds if len(places[seed]) < _MOST_PLACES))
    return places


def places_among(corpus: Corpus, positions: set[int], places: dict[str, list[int]]) -> dict[str, list[int]]:
    """Those in some texts, where the common seeds are looked for afresh."""
    common = [seed for seed, starts in places.items() if len(starts) >= _MOST_PLACES]
    among = {
        seed: [] if seed in common else [at for at in starts if corpus.position(at) in positions]
        for seed, starts in places.items()
    }
    for position in sorted(positions):
        for seed, starts in starts_of(corpus.canonical[position][:_SAMPLE], common).items():
            among[seed] += [corpus.starts[position] + at for at in starts]
    return among


def nearest_to(
    corpus: Corpus, quote: str, needle: str, places: Mapping[str, list[int]], share: float, longest_gap: int
) -> Nearest | None:
    """`needle` is the part of the quote's canonical form that matters, and `places` has where its seeds are."""
    if (likeliest := _likeliest(corpus, needle, places)) is None:
        return None
    position, start = likeliest
    own = Corpus([quote], corpus.words.lexicon)
    ours = _Stretch(own, 0, at := own.joined.index(needle), at + len(needle))
    counted = [kind(word[0]) != "other" for word in ours.words]
    # Most near misses are as long as their passage. One with a gap needs a wider look.
    for extra in (_FEW_WORDS, max(longest_gap * min(needle.count("..."), _MOST_GAPS), 10 + len(ours.words))):
        slack = _CHARACTERS_A_WORD * extra
        theirs = _Stretch(corpus, position, *_whole_words(corpus, position, start - slack, start + len(needle) + slack))
        theirs.leave_out(needle)
        if not (blocks := _shared(ours.words, theirs.words)):
            return None
        before, after = blocks[0].a, len(ours.words) - blocks[-1].a - blocks[-1].size
        if max(before, after) <= _FEW_WORDS and "..." not in needle:
            break
    if sum(sum(counted[a : a + size]) for a, _, size in blocks) < share * sum(counted):
        return None
    # A few words before the first shared one, or after the last, stand against as many of the text.
    begin = max(blocks[0].b - (before if before <= _FEW_WORDS else 0), 0)
    end = min(blocks[-1].b + blocks[-1].size + (after if after <= _FEW_WORDS else 0), len(theirs.words))
    while theirs.is_tied(begin):
        begin -= 1
    while theirs.is_tied(end):
        end += 1
    span = theirs.written_span(*theirs.span(begin, end))
    blocks = [Match(0, begin, 0), *blocks, Match(len(ours.words), end, 0)]
    differences: list[Difference] = [
        {"quote": ours.written(*said), "source": theirs.written(*stands), "span": theirs.written_span(*stands)}
        for said, stands in _differences(ours, theirs, blocks, longest_gap)
    ]
    text = corpus.texts[position][slice(*span)]
    for unit, other in other_units(corpus, quote, text):
        if (at := text.find(other)) >= 0:
            differences.append({"quote": unit, "source": other, "span": [span[0] + at, span[0] + at + len(other)]})
    return {"record": position, "span": span, "text": text, "differences": differences}


def with_more_words(corpus: Corpus, passage: Span, more: list[Span]) -> Nearest:
    """A passage that has all the words of a quote, and these too."""
    position = corpus.position(passage[0])
    text, (first, last) = corpus.texts[position], corpus.written_span(position, *passage)
    differences: list[Difference] = []
    for start, end in more:
        while corpus.joined[start] == " ":
            start += 1
        span = corpus.written_span(position, start, start + len(corpus.joined[start:end].rstrip()))
        differences.append({"quote": "", "source": " ".join(text[slice(*span)].split()), "span": list(span)})
    return {"record": position, "span": [first, last], "text": text[first:last], "differences": differences}


def _whole_words(corpus: Corpus, position: int, start: int, end: int) -> Span:
    text, first, last = corpus.joined, corpus.starts[position], corpus.starts[position + 1] - 1
    start, end = max(start, first), min(end, last)
    while start > first and is_in_word(text[start - 1]):
        start -= 1
    while end < last and is_in_word(text[end]):
        end += 1
    return start, end


def _likeliest(corpus: Corpus, needle: str, places: Mapping[str, list[int]]) -> tuple[int, int] | None:
    """The text, and the place where the quote would start, that most seeds agree on. Rare, long ones count most."""
    votes: list[tuple[int, int, float]] = []
    for seed, offset in seeds_of(needle).items():
        if starts := places[seed]:
            weight = len(seed) / _frequency(corpus, starts) ** 0.5
            votes += [(corpus.position(at), at - offset, weight) for at in starts[:_MOST_PLACES]]
    if not votes:
        return None
    votes.sort()
    totals, reach = list(accumulate((weight for _, _, weight in votes), initial=0.0)), 10 + len(needle) // 3

    def support(vote: tuple[int, int, float]) -> float:
        position, start, weight = vote
        return (
            weight
            + totals[bisect_left(votes, (position, start + reach))]
            - totals[bisect_left(votes, (position, start - reach))]
        )

    return max(votes, key=support)[:2]


def _frequency(corpus: Corpus, starts: list[int]) -> float:
    """How often a seed is in the corpus, which for a common one is judged by the sample."""
    if len(starts) >= _MOST_PLACES and starts[-1] < _SAMPLE < len(corpus.joined):
        return len(starts) * len(corpus.joined) / _SAMPLE
    return len(starts)


def _shared(ours: list[str], theirs: list[str]) -> list[Match]:
    """The runs of words that both have, less those at the edges that lie so far out that they agree by chance."""
    best, best_score, run, score = [], 0.0, list[Match](), 0.0
    for block in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()[:-1]:
        if run and "..." not in ours[run[-1].a : block.a]:
            score -= min(_COST_A_WORD * abs((block.b - run[-1].b) - (block.a - run[-1].a)), _MOST_COST)
        if score < 0:
            run, score = [], 0
        run.append(block)
        score += block.size
        if score > best_score:
            best, best_score = list(run), score
    return best


def _differences(
    ours: _Stretch, theirs: _Stretch, blocks: list[Match], longest_gap: int
) -> Iterator[tuple[Span, Span]]:
    """What the quote has, and what the text has there, wherever that is more than a quote may leave out."""
    corpus, shown = theirs.corpus, 0
    for before, after in pairwise(blocks):
        a, b, a_end, b_end = before.a + before.size, before.b + before.size, after.a, after.b
        if a == a_end and b == b_end:
            continue
        is_ellipsis = "..." in (said := "".join(ours.words[a:a_end])) and not word_count(said)
        if is_ellipsis and word_count(corpus.joined[slice(*theirs.span(b, b_end))]) <= longest_gap:
            continue
        # Show whole words: `non-refundable`, and not `non-`.
        while a > max(before.a, shown) and (ours.is_tied(a) or theirs.is_tied(b)):
            a, b = a - 1, b - 1
        while a_end < after.a + after.size and (ours.is_tied(a_end) or theirs.is_tied(b_end)):
            a_end, b_end = a_end + 1, b_end + 1
        shown = a_end
        quoted, stands = ours.span(a, a_end), theirs.span(b, b_end)
        if not is_copy(corpus, ours.corpus.joined[slice(*quoted)], *stands):
            yield quoted, stands
