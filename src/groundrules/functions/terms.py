"""Finding terms in texts: exactly, once both are folded, and only from one boundary to another."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NoReturn, NotRequired, TypedDict
from unicodedata import category

from groundrules.functions.folding import Unfolding, fold, fold_all
from groundrules.functions.registry import function

_UNSPACED_SCRIPTS = re.compile(
    "[\u0e00-\u109f"  # Thai, Lao, Tibetan, Myanmar
    "\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\ua980-\ua9ff\uaa60-\uaadf"  # Khmer, Tai, Balinese, Javanese
    "\u3005-\u312f\u31a0-\u31ff\u3400-\ua4cf\uf900-\ufaff\U00020000-\U0003ffff]"  # Kana, Bopomofo, Han, Yi
)
# For so few terms, or so little text, a scan for each term costs less than an automaton for all.
_FEW_TERMS, _LITTLE_TEXT = 6, 2000
# A scan compares a term afresh at each place, which for a long one in a text that repeats itself is quadratic.
_LONG_TERM = 500


class Named(TypedDict):
    text: str
    id: NotRequired[str | int | None]


class Corpus:
    """Texts that were folded once, to be searched any number of times."""

    def __init__(self, records: Sequence[str | Named]) -> None:
        self.texts = [record if isinstance(record, str) else record["text"] for record in records]
        self.folded = fold_all(self.texts)
        # A folded term holds no line break, so it cannot match across two texts.
        self.joined = "\n".join(["", *self.folded, ""])
        self.starts = list(accumulate([len(text) + 1 for text in self.folded], initial=1))
        self.by_text = dict(zip(reversed(self.folded), reversed(range(len(records))), strict=True))
        self.by_text.pop("", None)
        self.by_id: dict[str, dict[int, None]] = {}
        """The positions of each id, in order: the parts of one document may share theirs."""
        for position, record in enumerate(() if self.texts == records else records):
            if not isinstance(record, str) and record.get("id") is not None:
                self.by_id.setdefault(str(record["id"]), {})[position] = None
        self.unfoldings: dict[int, Unfolding] = {}

    def unfolded(self, position: int, start: int, end: int) -> list[int]:
        text = self.texts[position]
        if text.isascii() and len(text) == len(self.folded[position]):
            return [start, end]
        if position not in self.unfoldings:
            self.unfoldings[position] = Unfolding(text)
        return list(self.unfoldings[position](start, end))


class Matches(dict[str, dict[int, int]]):
    """For each term, by the position of each text that holds it, where in the corpus it first starts."""

    def __init__(self, corpus: Corpus, terms: Iterable[str]) -> None:
        self.corpus = corpus
        self.folded = {term: fold(term) for term in terms}
        places: dict[str, dict[int, int]] = {term: {} for term in self.folded.values()}
        super().__init__({term: places[key] for term, key in self.folded.items()})
        places.pop("", None)
        found, text, starts = list(places.values()), corpus.joined, corpus.starts
        for number, start, end in _occurrences(text, list(places)):
            if (text[start - 1] in " \n" or _is_boundary(text, start)) and (
                text[end] in " \n" or _is_boundary(text, end)
            ):
                found[number].setdefault(bisect_right(starts, start) - 1, start)

    def __missing__(self, term: str) -> NoReturn:
        raise ValueError(f"`{term}` is not one of the terms that were searched for")


@function()
def searchable(records: Sequence[str | Named]) -> Corpus:
    return Corpus(records)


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
    if (start := matches[term].get(position)) is None:
        return None
    start -= matches.corpus.starts[position]
    return matches.corpus.unfolded(position, start, start + len(matches.folded[term]))


@function()
def cited(corpus: Corpus, citation: str | int) -> list[int]:
    """The positions of the texts that have this id, and of the first that is this very text, folded."""
    same = corpus.by_text.get(fold(name := str(citation)))
    return [*corpus.by_id.get(name, ()), *([] if same is None else [same])]


@function()
def cited_holder(matches: Matches, term: str, citation: str | int) -> int | None:
    """The position of a text that the citation names, and that holds the term."""
    corpus, holding = matches.corpus, matches[term]
    if named := corpus.by_id.get(name := str(citation)):
        for position in named if len(named) < len(holding) else holding:
            if position in named and position in holding:
                return position
    same = corpus.by_text.get(fold(name))
    return same if same in holding else None


@function(total=True)
def appears(term: str, text: str) -> bool:
    term, text = fold(term), f"\n{fold(text)}\n"
    found = _scan(text, [term] if term else [])
    return any(_is_boundary(text, start) and _is_boundary(text, end) for _, start, end in found)


def _occurrences(text: str, terms: list[str]) -> Iterable[tuple[int, int, int]]:
    """Each term's number, start and end wherever it is a substring, a term's own from left to right."""
    if len(text) <= _LITTLE_TEXT or (len(terms) <= _FEW_TERMS and all(len(term) < _LONG_TERM for term in terms)):
        return _scan(text, terms)
    from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

    # A DFA is faster, but has a table for each character of the terms: only a far longer text pays for that.
    kind = Implementation.DFA if len(text) > 100 * sum(map(len, terms)) else Implementation.ContiguousNFA
    if text.isascii():
        in_bytes = BytesAhoCorasick([term.encode() for term in terms], implementation=kind)
        return in_bytes.find_matches_as_indexes(text.encode(), overlapping=True)
    return AhoCorasick(terms, implementation=kind).find_matches_as_indexes(text, overlapping=True)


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
