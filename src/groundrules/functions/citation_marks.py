"""The marks, such as `[1]` and `[lease.pdf]`, by which prose cites its sources."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict

from groundrules.documents.phrases import one_of

MARK = "\1"
"""Stands for each character of a mark, once that is read."""
_LONGEST_RANGE = 100

_BRACKET = r"[\[【]\^?([^\[\]【】\n]{1,300})[\]】]"
_LINK_AFTER = rf"(?<={MARK})\([^()\s]*[:/#][^()\s]*\)"
_FILE_ENDING = r"(?<=[\w)])\.(?:[a-z]{2,4}|[A-Z]{2,4})\Z"
_CLOSING = r"(?m)(?: ?\[[^\[\]\n]{1,300}\]){0,9}(?:[.!?](?!\S)|。|[ \t]*+$)"


class MarkWords(TypedDict):
    labels: list[str]
    locators: list[str]
    joiners: list[str]
    notes: list[str]


class Mark(TypedDict):
    name: str
    start: int
    end: int


def marks_in(text: str, names: Sequence[str], words: MarkWords) -> tuple[str, list[Mark]]:
    """The text with its marks masked, and each name that they cite."""
    marks: list[Mark] = []
    reader = _Reader(names, _wording(*(tuple(words[name]) for name in ("labels", "locators", "joiners", "notes"))))

    def masked(bracket: re.Match[str]) -> str:
        if not (cited := reader.names_in(bracket)):
            return bracket[0]
        marks.extend({"name": name, "start": bracket.start(), "end": bracket.end()} for name in cited)
        return MARK * len(bracket[0])

    # A mark may be a link, whose address goes with it.
    return re.sub(_LINK_AFTER, lambda link: MARK * len(link[0]), re.sub(_BRACKET, masked, text)), marks


class _Wording:
    """The patterns that depend on a language."""

    def __init__(self, labels: Sequence[str], locators: Sequence[str], joiners: Sequence[str], notes: Sequence[str]):
        self.numbered = re.compile(rf"(?i)(?:{one_of(labels)}[ .:]*)?(\d{{1,3}})(?: ?[-–] ?(\d{{1,3}}))?")
        self.label = re.compile(rf"(?i)\A{one_of(labels)}: *")
        self.locator = re.compile(rf"(?i)[,:]? {one_of(locators)} ?\d+(?:[-–]\d+)?")
        self.joiner = re.compile(rf"[,;]| {one_of(joiners)} ")
        # An editor's note and a placeholder such as `[EMAIL]` name no source.
        self.word = re.compile(rf"(?!(?:(?i:{one_of(notes)})|[A-Z\d_]+)\Z)[^\W\d_][\w-]+")


_wording = lru_cache(_Wording)


class _Reader:
    """Tells a mark from other brackets, by what the names of the sources look like."""

    def __init__(self, names: Sequence[str], wording: _Wording) -> None:
        self.known, self.wording = set(names), wording
        worded = [name for name in names if not name.isdecimal()]
        self.shapes, self.by_spelling = set(map(_shape, worded)), _by_spelling(worded)
        if any(len(name) > 3 and name.isdecimal() for name in names):
            self.shapes.add("0")
        self.has_words = any(spelling.isalpha() for spelling in self.by_spelling)

    def names_in(self, bracket: re.Match[str]) -> list[str]:
        """None, if it is no mark."""
        inside = bracket[1] if bracket[1] in self.known else self.wording.locator.sub("", bracket[1])
        written = [inside] if inside in self.known else self.wording.joiner.split(inside)
        # Brackets round a word have other uses, so an unknown one is a mark only where a sentence has its marks.
        may_be_word = self.has_words and _closes_sentence(bracket)
        parts = [self._names(part.strip(), may_be_word) for part in written]
        return list(dict.fromkeys(name for part in parts for name in part)) if all(parts) else []

    def _names(self, written: str, may_be_word: bool) -> list[str]:
        if written not in self.known:
            written = self.wording.label.sub("", written)
        if written in self.known:
            return [written]
        if len(meant := self.by_spelling.get(written.casefold(), [])) == 1:
            return meant
        if _shape(written) in self.shapes:
            return [written]
        if not (numbered := self.wording.numbered.fullmatch(written)):
            return [written] if may_be_word and self.wording.word.fullmatch(written) else []
        first, last = int(numbered[1]), int(numbered[2] or numbered[1])
        return list(map(str, range(first, last + 1) if 0 <= last - first < _LONGEST_RANGE else (first, last)))


def _closes_sentence(bracket: re.Match[str]) -> bool:
    before = bracket.string[max(bracket.start() - 2, 0) : bracket.start()]
    # An index such as `rows[key]`, or the start of a line.
    if re.search(r"(?:^|[A-Za-z\d\n])\Z", before):
        return False
    if before.rstrip(" ").endswith((".", "。")) and not bracket.string.startswith("(", bracket.end()):
        return True
    return re.compile(_CLOSING).match(bracket.string, bracket.end()) is not None


def _by_spelling(names: Sequence[str]) -> dict[str, list[str]]:
    """The names that each spelling may mean: in lower case, and for a file also without its folder or its ending."""
    meant: dict[str, list[str]] = {}
    for name in names:
        whole = name.casefold()
        file = whole.rpartition("/")[2]
        for spelling in {whole, file, file.rpartition(".")[0]} if re.search(_FILE_ENDING, name) else {whole}:
            meant.setdefault(spelling, []).append(name)
    return meant


def _shape(name: str) -> str:
    """What a made-up name shares with a real one: `doc7` with `doc1`, and one file's name with another's."""
    return "a file" if re.search(_FILE_ENDING, name) else re.sub(r"\d+", "0", name)
