"""Finding terms in texts: exactly, once both are folded, and only from one boundary to another."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NotRequired, TypedDict
from unicodedata import category

from groundrules.functions.folding import Unfolding, fold

_UNSPACED_SCRIPTS = re.compile(
    "[\u0e00-\u109f"  # Thai, Lao, Tibetan, Myanmar
    "\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\ua980-\ua9ff\uaa60-\uaadf"  # Khmer, Tai, Balinese, Javanese
    "\u3005-\u312f\u31a0-\u31ff\u3400-\ua4cf\uf900-\ufaff\U00020000-\U0003ffff]"  # Kana, Bopomofo, Han, Yi
)
# Up to this many terms, a scan for each costs less than building and running an automaton.
_FEW_TERMS = 24


class Named(TypedDict):
    text: str
    id: NotRequired[str | int | None]


class Corpus:
    """Texts that were folded once, to be searched any number of times."""

    def __init__(self, records: Sequence[str | Named]) -> None:
        self.records = records
        self.texts = [record if isinstance(record, str) else record["text"] for record in records]
        self.folded = list(map(fold, self.texts))
        # A folded term holds no line break, so it cannot match across two texts.
        self.joined = "\n".join(["", *self.folded, ""])
        self.starts = list(accumulate([len(text) + 1 for text in self.folded], initial=1))
        self.unfoldings: dict[int, Unfolding] = {}

    @cached_property
    def by_text(self) -> dict[str, int]:
        return dict(zip(reversed(self.folded), reversed(range(len(self.folded))), strict=True))

    @cached_property
    def by_id(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, record in enumerate(self.records):
            if not isinstance(record, str) and record.get("id") is not None:
                positions.setdefault(str(record["id"]), []).append(position)
        return positions


class Matches:
    """Where some terms are in a corpus: the first place in each text that has one."""

    def __init__(self, corpus: Corpus, terms: Iterable[str]) -> None:
        self.corpus = corpus
        folded = {term: fold(term) for term in terms}
        places: dict[str, dict[int, tuple[int, int]]] = {term: {} for term in folded.values()}
        wanted = [term for term in places if term]
        found, text, starts = [places[term] for term in wanted], corpus.joined, corpus.starts
        for number, start, end in _occurrences(text, wanted):
            if (text[start - 1] in " \n" or _is_boundary(text, start)) and (
                text[end] in " \n" or _is_boundary(text, end)
            ):
                found[number].setdefault(bisect_right(starts, start) - 1, (start, end))
        self.places = {term: places[key] for term, key in folded.items()}

    def of(self, term: str) -> dict[int, tuple[int, int]]:
        if term not in self.places:
            raise ValueError(f"`{term}` is not one of the terms that were searched for")
        return self.places[term]


def searchable(records: Sequence[str | Named]) -> Corpus:
    return Corpus(records)


def search(corpus: Corpus, terms: Iterable[str]) -> Matches:
    """Look for all the terms at once. A blank term is never found."""
    return Matches(corpus, terms)


def holders(matches: Matches, term: str) -> list[int]:
    """The positions of the texts in which a term appears, in order."""
    return list(matches.of(term))


def span(matches: Matches, term: str, position: int) -> list[int] | None:
    """The start and end of a term's first match in one text, in the characters of that text as it was given."""
    if (place := matches.of(term).get(position)) is None:
        return None
    corpus = matches.corpus
    if position not in corpus.unfoldings:
        corpus.unfoldings[position] = Unfolding(corpus.texts[position])
    offset = corpus.starts[position]
    return list(corpus.unfoldings[position](place[0] - offset, place[1] - offset))


def cited(corpus: Corpus, citation: str | int) -> list[int]:
    """The positions of the texts that have this id, and of the first that is this very text, folded."""
    text = fold(name := str(citation))
    same = corpus.by_text.get(text) if text else None
    return corpus.by_id.get(name, []) + ([] if same is None else [same])


def appears(term: str, text: str) -> bool:
    term, text = fold(term), f"\n{fold(text)}\n"
    found = _scan(text, [term] if term else [])
    return any(_is_boundary(text, start) and _is_boundary(text, end) for _, start, end in found)


def _occurrences(text: str, terms: list[str]) -> Iterable[tuple[int, int, int]]:
    """Each term's number, start and end wherever it is a substring, a term's own from left to right."""
    if len(terms) <= _FEW_TERMS:
        return _scan(text, terms)
    from ahocorasick_rs import AhoCorasick, Implementation

    # The default builds a table for every state, which long quotes make huge.
    automaton = AhoCorasick(terms, implementation=Implementation.ContiguousNFA)
    return automaton.find_matches_as_indexes(text, overlapping=True)


def _scan(text: str, terms: list[str]) -> Iterator[tuple[int, int, int]]:
    for number, term in enumerate(terms):
        start = text.find(term)
        while start >= 0:
            yield number, start, start + len(term)
            start = text.find(term, start + 1)


def _is_boundary(text: str, at: int) -> bool:
    """Whether a term may begin or end just before `text[at]`. The text begins and ends with a line break."""
    left, right = _kind(text[at - 1]), _kind(text[at])
    if left == "digit" and text[at] in ".,":
        return _kind(text[at + 1]) != "digit"
    if right == "digit" and text[at - 1] in ".,":
        return _kind(text[at - 2]) != "digit"
    return left != right or left == "other"


@lru_cache(maxsize=4096)
def _kind(character: str) -> str:
    major = category(character)[0]
    if major == "N" and character != "〇":
        return "digit"
    # A mark, such as a vowel sign of Hindi, is a part of its word.
    return "letter" if major in "LM" and not _UNSPACED_SCRIPTS.match(character) else "other"
