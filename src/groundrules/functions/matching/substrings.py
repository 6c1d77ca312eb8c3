"""Finding many substrings in one pass."""

from collections import Counter
from collections.abc import Iterable, Iterator

from groundrules.functions.matching.characters import SEPARATOR

Occurrence = tuple[int, int, int]
"""A needle's number, and a start and an end in the text."""

# For so few needles, or so few characters to scan in all, a scan for each costs less than an automaton for all.
_FEW_NEEDLES, _LITTLE_WORK = 6, 50_000
# A scan compares a needle afresh at each place, which for a long one in a text that repeats itself is quadratic.
_LONG_NEEDLE = 500
_HEAD, _PIECE = 12, 20_000


def occurrences(text: str, needles: list[str]) -> Iterable[Occurrence]:
    """Wherever each needle is in the text, a needle's own from left to right. No needle has a separator."""
    is_little = len(needles) <= _FEW_NEEDLES or len(needles) * len(text) <= _LITTLE_WORK
    if is_little and max(map(len, needles), default=0) < _LONG_NEEDLE:
        return _scan(text, needles)
    if sum(map(len, needles)) <= _HEAD * len(needles):
        return _by_automaton(text, needles)
    # A small automaton is built sooner and runs faster. So it has only the head of a needle, if no other shares that.
    sharing = Counter(needle[:_HEAD] for needle in needles)
    heads = [each[:_HEAD] if sharing[each[:_HEAD]] == 1 and len(each) < _LONG_NEEDLE else each for each in needles]
    found = _by_automaton(text, heads)
    return ((n, start, start + len(needles[n])) for n, start, _ in found if text.startswith(needles[n], start))


def starts_of(text: str, needles: Iterable[str]) -> dict[str, list[int]]:
    starts: dict[str, list[int]] = {needle: [] for needle in needles}
    lists = list(starts.values())
    for number, start, _ in occurrences(text, list(starts)):
        lists[number].append(start)
    return starts


def _by_automaton(text: str, needles: list[str]) -> Iterator[Occurrence]:
    from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

    # A DFA is faster, but has a table for each character of the needles: only a far longer text pays for that.
    kind = Implementation.DFA if len(text) > 100 * sum(map(len, needles)) else Implementation.ContiguousNFA
    if is_ascii := text.isascii():
        in_bytes = BytesAhoCorasick(
            [needle.encode() for needle in needles], implementation=kind
        ).find_matches_as_indexes
    else:
        in_text = AhoCorasick(needles, implementation=kind).find_matches_as_indexes
    # A few texts at a time: the garbage collector would go through a list of all the matches again and again.
    first = 0
    while first < len(text):
        last = text.find(SEPARATOR, first + _PIECE) + 1 or len(text)
        piece = text[first:last]
        for number, start, end in (
            in_bytes(piece.encode(), overlapping=True) if is_ascii else in_text(piece, overlapping=True)
        ):
            yield number, first + start, first + end
        first = last


def _scan(text: str, needles: list[str]) -> list[Occurrence]:
    found = []
    for number, needle in enumerate(needles):
        start = text.find(needle)
        while start >= 0:
            found.append((number, start, start + len(needle)))
            start = text.find(needle, start + 1)
    return found
