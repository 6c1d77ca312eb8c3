"""Finding many substrings in one pass."""

from collections.abc import Iterable

# For so few needles, or so little text, a scan for each costs less than an automaton for all.
_FEW_NEEDLES, _LITTLE_TEXT = 6, 2000
# A scan compares a needle afresh at each place, which for a long one in a text that repeats itself is quadratic.
_LONG_NEEDLE = 500


def occurrences(text: str, needles: list[str]) -> list[tuple[int, int, int]]:
    """Each needle's number, start and end wherever it is in the text, a needle's own from left to right."""
    are_few = len(needles) <= _FEW_NEEDLES and all(len(needle) < _LONG_NEEDLE for needle in needles)
    if are_few or len(text) <= _LITTLE_TEXT:
        return _scan(text, needles)
    from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

    # A DFA is faster, but has a table for each character of the needles: only a far longer text pays for that.
    kind = Implementation.DFA if len(text) > 100 * sum(map(len, needles)) else Implementation.ContiguousNFA
    if text.isascii():
        in_bytes = BytesAhoCorasick([needle.encode() for needle in needles], implementation=kind)
        return in_bytes.find_matches_as_indexes(text.encode(), overlapping=True)
    return AhoCorasick(needles, implementation=kind).find_matches_as_indexes(text, overlapping=True)


def starts_of(text: str, needles: Iterable[str]) -> dict[str, list[int]]:
    starts: dict[str, list[int]] = {needle: [] for needle in needles}
    lists = list(starts.values())
    for number, start, _ in occurrences(text, list(starts)):
        lists[number].append(start)
    return starts


def _scan(text: str, needles: list[str]) -> list[tuple[int, int, int]]:
    found = []
    for number, needle in enumerate(needles):
        start = text.find(needle)
        while start >= 0:
            found.append((number, start, start + len(needle)))
            start = text.find(needle, start + 1)
    return found
