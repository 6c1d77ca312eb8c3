"""Texts that are prepared once, to be searched any number of times."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, compress, count, repeat
from operator import add
from typing import Any, NotRequired, TypedDict

from groundrules.functions.matching.canonical import canonical, canonical_all
from groundrules.functions.matching.characters import RAISED, SEPARATOR
from groundrules.functions.matching.lexicon import Lexicon, Words
from groundrules.functions.matching.offsets import Offsets

Span = tuple[int, int]

_IRREGULAR_SIGNS = frozenset(f"\n\r\f\x02\ufffe\xad([【<~†‡®™{RAISED}")
# A broken word whose line break has become a space, and a footnote's number after a stop or a quotation mark.
_IRREGULAR_SPELLINGS = {"-": r"- (?<=\w- )", ".": r"\.\d(?<!\d\.\d)", "”": r"”\d", "’": r"’\d"}


class Named(TypedDict):
    text: str
    id: NotRequired[str | int | None]


class Corpus:
    """`joined` has the canonical form of all the `texts`. A place or a span is in that, unless it is called written."""

    def __init__(self, records: Sequence[str | Named], lexicon: Lexicon | None = None) -> None:
        self.records, self.words = records, Words(lexicon)
        self.are_strings = set(map(type, records)) == {str}
        self.texts: Sequence[str] = records if self.are_strings else list(map(_text_of, records))  # type: ignore[assignment]
        self.joined, self.signs, folding = canonical_all(self.texts)
        self._folding = folding if len(self.texts) == 1 else None
        # Most ASCII only gets shorter. So if the whole is as long as it was, each text is, and none need be cut out.
        self.is_in_step = "&" not in self.signs and all(map(str.isascii, self.signs))
        self.starts = starts_when_joined(self.texts) if self.is_in_step else ()
        if self.starts[-1:] != (len(self.joined),):
            self.is_in_step, self.starts = False, starts_when_joined(self.canonical)
        self._offsets: dict[int, Offsets] = {}
        self.omissions: dict[tuple[int, bool], Any] = {}
        """What `omissions` has found that each text may be copied without."""
        self.columns: Any = None
        """What `columns` has made of the texts."""

    @cached_property
    def canonical(self) -> list[str]:
        return self.joined.split(SEPARATOR)[1:-1]

    @cached_property
    def by_text(self) -> dict[str, int]:
        backwards = self.joined.split(SEPARATOR)[-2:0:-1]
        positions = dict(zip(backwards, reversed(range(len(self.texts))), strict=True))
        positions.pop("", None)
        return positions

    @cached_property
    def by_id(self) -> dict[str, dict[int, None]]:
        """The positions of each id, in order: the parts of one document may share theirs."""
        positions: dict[str, dict[int, None]] = {}
        for position, record in enumerate(() if self.are_strings else self.records):
            if not isinstance(record, str) and record.get("id") is not None:
                positions.setdefault(str(record["id"]), {})[position] = None
        return positions

    @cached_property
    def irregular(self) -> list[int]:
        """The positions of the texts that may have something for a copy to leave out."""
        patterns = [re.escape(sign) for sign in self.signs & _IRREGULAR_SIGNS]
        patterns += [pattern for sign, pattern in _IRREGULAR_SPELLINGS.items() if sign in self.signs]
        whole = SEPARATOR.join(self.texts) if patterns else ""
        if not (patterns := [pattern for pattern in sorted(patterns) if re.search(pattern, whole)]):
            return []
        return list(compress(count(), map(re.compile("|".join(patterns)).search, self.texts)))

    def cited(self, citation: str | int) -> list[int]:
        same = self.with_text(name := str(citation))
        return [*self.by_id.get(name, ()), *([] if same is None else [same])]

    def with_text(self, text: str) -> int | None:
        """The position of the first text that is this one, in any form."""
        # Most citations are copied exactly, from a text whose canonical form is its lower case.
        same = self.by_text.get(text.lower())
        if same is not None and self.texts[same] == text:
            return same
        return self.by_text.get(canonical(text))

    def position(self, at: int) -> int:
        """Which text a place is in."""
        return bisect_right(self.starts, at) - 1

    def written_span(self, position: int, start: int, end: int) -> Span:
        text, base = self.texts[position], self.starts[position]
        if self.is_in_step or (len(text) == len(self.canonical[position]) and text.isascii() and "&" not in text):
            return start - base, end - base
        return self.offsets(position).written(start - base, end - base)

    def written(self, start: int, end: int) -> str:
        position = self.position(start)
        return self.texts[position][slice(*self.written_span(position, start, end))]

    def place(self, position: int, written_at: int) -> int:
        return self.starts[position] + self.offsets(position).canonical(written_at)

    def offsets(self, position: int) -> Offsets:
        if position not in self._offsets:
            self._offsets[position] = Offsets(self.texts[position], self.canonical[position], self._folding)
        return self._offsets[position]


def _text_of(record: str | Named) -> str:
    return record if isinstance(record, str) else record["text"]


def starts_when_joined(texts: Iterable[str]) -> tuple[int, ...]:
    """Where each would start with a separator on both sides, and where one more would."""
    return tuple(accumulate(map(add, map(len, texts), repeat(1)), initial=1))
