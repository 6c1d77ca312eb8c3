"""The words that matching must know. `rules/lexicons/matching.yaml` says what each list is for."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import TypedDict

from groundrules.documents.built_in import BUILT_IN_ROOT
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Source
from groundrules.functions.folding import fold_letters


class Lexicon(TypedDict):
    prefixes: list[str]
    suffixes: list[str]
    contractions: list[str]
    units: list[str]
    cased_units: list[str]
    scales: list[str]
    number_endings: list[str]
    numerals: list[str]
    negations: list[str]
    exceptions: list[str]
    qualifiers: list[str]
    conjunctions: list[str]
    contrasts: list[str]
    auxiliaries: list[str]
    verb_endings: list[str]
    articles: list[str]
    links: list[str]
    openers: list[str]
    measures: list[str]
    pointers: list[str]
    reference_words: list[str]
    not_authors: list[str]
    places: list[str]
    editorial_marks: list[str]
    page_words: list[str]
    page_of: list[str]


class Words(dict[str, frozenset[str]]):
    """The lists of a lexicon by name, each folded when it is first needed."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon

    def __missing__(self, name: str) -> frozenset[str]:
        listed: Iterable[str] = (self.lexicon or _built_in())[name]  # type: ignore[literal-required]
        words = self[name] = _folded(tuple(listed))
        return words

    @cached_property
    def cased_units(self) -> frozenset[str]:
        return frozenset((self.lexicon or _built_in())["cased_units"])


@lru_cache
def _folded(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(fold_letters, words))


@cache
def _built_in() -> Lexicon:
    path = BUILT_IN_ROOT / "rules" / "lexicons" / "matching.yaml"
    lexicon: Lexicon = load_yaml(Source(str(path), path.read_text("utf-8")), [])
    return lexicon
