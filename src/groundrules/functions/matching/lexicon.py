"""What matching must know of a language. `rules/lexicons/matching.yaml` says what each entry is for."""

from functools import cached_property, lru_cache
from typing import Any, TypedDict, final

from groundrules.documents.lexicon import built_in_lexicon
from groundrules.functions.folding import fold_letters


@final
class Lexicon(TypedDict, total=False):
    """An entry that is left out is the built-in one."""

    prefixes: list[str]
    suffixes: list[str]
    contractions: list[str]
    units: list[str]
    cased_units: list[str]
    scales: list[str]
    minus_words: list[str]
    number_endings: list[str]
    numerals: list[str]
    numeral_links: list[str]

    negations: list[str]
    exceptions: list[str]
    qualifiers: list[str]
    bounds: list[str]
    relatives: list[str]
    conjunctions: list[str]
    item_links: list[str]
    contrasts: list[str]
    auxiliaries: list[str]
    verb_endings: list[str]
    articles: list[str]
    links: list[str]
    openers: list[str]
    reach: int
    shortest_clause: int
    shortest_sentence: int
    longest_subject: int
    longest_item: int
    longest_abbreviation: int

    measures: list[str]
    pointers: list[str]
    reference_words: list[str]
    author_links: list[str]
    other_authors: list[str]
    not_authors: list[str]
    places: list[str]
    editorial_marks: list[str]
    few_references: int
    many_references: int
    reference_step: int
    first_references: int
    citing_sentences: int

    page_words: list[str]
    page_of: list[str]
    captions: list[str]
    numbered_lines: int
    numbered_fifth_lines: int


class Words(dict[str, frozenset[str]]):
    """The lists of a lexicon by name, each folded when it is first needed."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon

    def __missing__(self, name: str) -> frozenset[str]:
        words = self[name] = _folded(tuple(self.given(name)))
        return words

    def given(self, name: str) -> Any:
        """An entry as it is written."""
        return self.lexicon[name] if self.lexicon and name in self.lexicon else built_in_lexicon("matching")[name]  # type: ignore[literal-required]

    def limit(self, name: str) -> int:
        """One under 1 counts as 1."""
        return max(int(self.given(name)), 1)

    @cached_property
    def cased_units(self) -> frozenset[str]:
        return frozenset(self.given("cased_units"))


@lru_cache
def _folded(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(filter(None, map(fold_letters, words)))
