"""Texts that are prepared once, to be searched any number of times."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NotRequired, TypedDict

from groundrules.functions.matching.canonical import BROKEN_WORD, canonical, canonical_all
from groundrules.functions.matching.characters import RAISED, SEPARATOR
from groundrules.functions.matching.lexicon import Lexicon, Words
from groundrules.functions.matching.offsets import Offsets

Span = tuple[int, int]

# For so few needles, or so little text, a scan for each costs less than an automaton for all.
_FEW_NEEDLES, _LITTLE_TEXT = 6, 2000
# A scan compares a needle afresh at each place, which for a long one in a text that repeats itself is quadratic.
_LONG_NEEDLE = 500


class Named(TypedDict):
    text: str
    id: NotRequired[str | int | None]


class Corpus:
    """`joined` has the canonical form of all the `texts`. A place or a span is in that, unless it is called written."""

    def __init__(self, records: Sequence[str | Named], lexicon: Lexicon | None = None) -> None:
        self.records, self.words = records, Words(lexicon)
        self.texts = [record if isinstance(record, str) else record["text"] for record in records]
        self.joined = canonical_all(self.texts)
        self.canonical = self.joined.split(SEPARATOR)[1:-1]
        self.starts = list(accumulate([len(text) + 1 for text in self.canonical], initial=1))
        self.all_written = SEPARATOR.join(self.texts)
        self._offsets: dict[int, Offsets] = {}
        self._breaks: dict[int, set[int]] = {}
        self.omissions: dict[tuple[int, bool], Any] = {}
        """What `alignment` has found that each text may be copied without."""

    @cached_property
    def by_text(self) -> dict[str, int]:
        positions = dict(zip(reversed(self.canonical), reversed(range(len(self.texts))), strict=True))
        positions.pop("", None)
        return positions

    @cached_property
    def by_id(self) -> dict[str, dict[int, None]]:
        """The positions of each id, in order: the parts of one document may share theirs."""
        positions: dict[str, dict[int, None]] = {}
        for position, record in enumerate(() if self.texts == self.records else self.records):
            if not isinstance(record, str) and record.get("id") is not None:
                positions.setdefault(str(record["id"]), {})[position] = None
        return positions

    @cached_property
    def has_raised(self) -> bool:
        return any(sign in self.all_written for sign in f"{RAISED}^<&")

    @cached_property
    def has_dotless_i(self) -> bool:
        return "ı" in self.all_written

    def cited(self, citation: str | int) -> list[int]:
        same = self.by_text.get(canonical(name := str(citation)))
        return [*self.by_id.get(name, ()), *([] if same is None else [same])]

    def position(self, at: int) -> int:
        """Which text a place is in."""
        return bisect_right(self.starts, at) - 1

    def written_span(self, position: int, start: int, end: int) -> Span:
        text, base = self.texts[position], self.starts[position]
        # ASCII can only get shorter.
        if len(text) == len(self.canonical[position]) and text.isascii() and "&" not in text:
            return start - base, end - base
        return self.offsets(position).written(start - base, end - base)

    def written(self, start: int, end: int) -> str:
        position = self.position(start)
        return self.texts[position][slice(*self.written_span(position, start, end))]

    def place(self, position: int, written_at: int) -> int:
        return self.starts[position] + self.offsets(position).canonical(written_at)

    def offsets(self, position: int) -> Offsets:
        if position not in self._offsets:
            self._offsets[position] = Offsets(self.texts[position], self.canonical[position])
        return self._offsets[position]

    def breaks(self, position: int) -> set[int]:
        """Where a word was broken at a line's end. The hyphen there may be the word's own."""
        if position not in self._breaks:
            hyphens = re.finditer(BROKEN_WORD, self.texts[position])
            self._breaks[position] = {self.place(position, hyphen.start()) for hyphen in hyphens}
        return self._breaks[position]

    def occurrences(self, needles: list[str]) -> Iterable[tuple[int, int, int]]:
        """Each needle's number, start and end wherever it is a substring, a needle's own from left to right."""
        text = self.joined
        if len(text) <= _LITTLE_TEXT or (
            len(needles) <= _FEW_NEEDLES and all(len(needle) < _LONG_NEEDLE for needle in needles)
        ):
            return _scan(text, needles)
        from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

        # A DFA is faster, but has a table for each character of the needles: only a far longer text pays for that.
        kind = Implementation.DFA if len(text) > 100 * sum(map(len, needles)) else Implementation.ContiguousNFA
        if text.isascii():
            in_bytes = BytesAhoCorasick([needle.encode() for needle in needles], implementation=kind)
            return in_bytes.find_matches_as_indexes(text.encode(), overlapping=True)
        return AhoCorasick(needles, implementation=kind).find_matches_as_indexes(text, overlapping=True)

    def starts_of(self, needles: Iterable[str]) -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {needle: [] for needle in needles}
        lists = list(starts.values())
        for number, start, _ in self.occurrences(list(starts)):
            lists[number].append(start)
        return starts


def _scan(text: str, needles: list[str]) -> Iterator[tuple[int, int, int]]:
    for number, needle in enumerate(needles):
        start = text.find(needle)
        while start >= 0:
            yield number, start, start + len(needle)
            start = text.find(needle, start + 1)
