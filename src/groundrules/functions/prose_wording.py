"""The patterns for reading cited prose that depend on a language."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TypedDict, cast, final

from groundrules.documents.lexicon import built_in_lexicon
from groundrules.documents.phrases import one_of

# Prose is read in a masked copy of the same length.
MARK = "\1"
"""Stands for each character of a mark, once that is read."""
STRUCK = "\0"
"""Stands for each character of what states nothing: code, an address, the number of a step."""

WORD_START = r"(?<![^\W\u3000-\u9fff])"
"""Chinese and Japanese put no space before a word."""


@final
class Prose(TypedDict, total=False):
    """`rules/lexicons/prose.yaml` says what each list is for, and has any that is left out."""

    abbreviations: list[str]
    after_ordinals: list[str]
    steps: list[str]
    labels: list[str]
    tags: list[str]
    locators: list[str]
    joiners: list[str]
    notes: list[str]
    source_lists: list[str]
    remarks: list[str]
    disclaimers_before: list[str]
    disclaimers_after: list[str]
    fillers: list[str]


def wording_of(lexicon: Prose) -> "Wording":
    lists = cast("Mapping[str, list[str]]", lexicon)
    return _wording(tuple((name, tuple(words)) for name, words in lists.items()))


class Wording:
    """Each pattern is compiled when an answer first needs it."""

    def __init__(self, lists: Iterable[tuple[str, Sequence[str]]]) -> None:
        self._given = dict(lists)
        self.abbreviations = frozenset(self._list("abbreviations"))

    def _list(self, name: str) -> Sequence[str]:
        return self._given[name] if name in self._given else list(built_in_lexicon("prose")[name])

    def _any(self, *names: str) -> str:
        return one_of(word for name in names for word in self._list(name))

    @cached_property
    def after_ordinal(self) -> re.Pattern[str]:
        return re.compile(rf"(?i)(?:(?<=\b\d)|(?<=\b\d\d))\.\s{self._any('after_ordinals')}\b")

    @cached_property
    def numbering(self) -> re.Pattern[str]:
        """Of a heading, a bold line, a step or a source. The last group that matches is the number."""
        return re.compile(
            r"(?im)^[ \t>]*+(?:#++ [*_]*+|[*_]{2})(\d\d?(?:\.\d\d?)*+[.)]|\d(?:\.\d\d?)++(?= (?-i:[A-Z])))(?=[ *_])"
            rf"|^[-#*_> \t]*+{self._any('steps')} ?(\d\d?\b\.?)"
            rf"|\b{self._any('labels')} (\d\d?)\b(?![,.]\d|%)"
        )

    @cached_property
    def label(self) -> re.Pattern[str]:
        return re.compile(rf"(?i)[*_]*+(?:{self._any('tags')} )?{self._any('labels')}(?:[*_]*+[:：]|\.? ?#?\d)")

    @cached_property
    def prefix(self) -> re.Pattern[str]:
        """The labels and tags before a name or a number."""
        return re.compile(rf"(?i)\A(?:{self._any('labels', 'tags')}(?:[:：=] *|[ _]+|[.-]? ?(?=\d)))+")

    def without_places(self, mark: str) -> str:
        """`chunk` is a place in `[leave.md, chunk 2]`, and a label in `[chunk 1, chunk 2]`."""
        label = mark.partition(" ")[0].lower()
        return self._locator.sub(lambda place: place[0] if place["word"].lower() == label else "", mark)

    @cached_property
    def _locator(self) -> re.Pattern[str]:
        place = r"(?:\d[\w.]*|(?-i:[A-Z]|[IVX]+)\b)(?:\(\w+\))*"
        places = rf"{place}(?:(?:[-–]|, ?| {self._any('joiners')} )\d+(?![\w.]))*"
        return re.compile(rf"(?i)(?: ?[,;:|] ?| )(\()?(?P<word>{self._any('locators')}) ?{places}(?(1)\))")

    @cached_property
    def joiner(self) -> re.Pattern[str]:
        return re.compile(rf" {self._any('joiners')} ")

    @cached_property
    def note(self) -> re.Pattern[str]:
        return re.compile(rf"(?i){self._any('notes')}")

    @cached_property
    def source_list(self) -> re.Pattern[str]:
        return re.compile(rf"(?i)[^\w{MARK}]*+_*+{self._any('source_lists')}[*_]*+(?: ?[:：][*_ ]*+|\Z)")

    @cached_property
    def remark(self) -> re.Pattern[str]:
        label = rf"(?:\w+ ){{0,2}}{self._any('remarks')}(?: \w+)?"
        return re.compile(rf"(?i)\[!|[^\w\"“{MARK}]*+_*+{label}(?:[:：]|!?\*\*|__)")

    def disclaims(self, before: str, after: str) -> bool:
        """Whether the words on either side of a quotation say that it is not from a source."""
        ending, beginning = self._disclaimers
        return bool(ending.search(self._gist(before)) or beginning.match(self._gist(after)))

    def only_joins(self, between: str) -> bool:
        """Whether two quotations with this between them are items of one list."""
        return bool(between.strip()) and not self._gist(between).strip(", ")

    def _gist(self, text: str) -> str:
        return " ".join(self._filler.sub(" ", text.replace("’", "'")).split())

    @cached_property
    def _filler(self) -> re.Pattern[str]:
        return re.compile(rf"(?i)\b{self._any('fillers')}\b|[*_]")

    @cached_property
    def _disclaimers(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        before, after = (one_of(map(self._gist, self._list(f"disclaimers_{side}"))) for side in ("before", "after"))
        return re.compile(rf"(?i){WORD_START}{before}[ :,]*\Z"), re.compile(rf"(?i){after}")


_wording = lru_cache(Wording)
