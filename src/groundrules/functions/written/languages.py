"""The words that figures are written with, and which languages a text is in."""

import re
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from groundrules.documents.lexicon import read_lexicon
from groundrules.documents.phrases import one_of

# The vowel signs of Hindi are no letters to `\w`.
WORD = re.compile(r"[^\W\d_]+(?:[\u0900-\u0963]+[^\W\d_]*)*")
_SAMPLE = 20_000


LEXICON = read_lexicon(Path(__file__).with_name("languages.yaml"))
LANGUAGES: dict[str, Any] = LEXICON["languages"]
GUEST: str = LEXICON["guest"]
MONTHS: dict[str, dict[str, int]] = {
    language: {name: number for number, names in enumerate(months, 1) for name in names.split()}
    for language, months in read_lexicon(Path(__file__).with_name("months.yaml")).items()
}
_COMMON = {language: facts["common"].split() for language, facts in LANGUAGES.items()}
_COMMON_IN = {
    word: [language for language in _COMMON if word in _COMMON[language]]
    for words in _COMMON.values()
    for word in words
}


RANGE_TO = rf"(?:\s?[-–]\s?|\s+{one_of(LEXICON['range'])}\s+)"
"""Between the two ends of a range."""
_LABEL = re.compile(rf"\b{one_of(LEXICON['labels'].split())}[.:]?\s#?\Z", re.IGNORECASE)
_LONGEST_LABEL = 16
_IN_NAMES = frozenset(LEXICON["in_names"].split())
_IN_A_NAME = re.compile(rf"\b(?i:{one_of(_IN_NAMES)}) (?=[A-Z])")


def follows_label(text: str, start: int) -> bool:
    """Whether the number at a place is likely to be one of its own, as that of `Week 3` is."""
    return bool(_LABEL.search(text, max(0, start - _LONGEST_LABEL), start))


def languages_of(text: str) -> tuple[str, ...]:
    """The languages whose common words a text has, the likeliest first. A few words alone may show none."""
    words = text[:_SAMPLE].lower().split()
    if not _IN_NAMES.isdisjoint(words):
        words = _IN_A_NAME.sub("", text[:_SAMPLE]).lower().split()
    votes = [language for word in words if word in _COMMON_IN for language in _COMMON_IN[word]]
    if len(voted := set(votes)) < 2:
        return tuple(voted)
    scores = {language: votes.count(language) for language in LANGUAGES if language in voted}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return tuple(language for language in ranked if scores[language] > scores[ranked[0]] / 2)


@lru_cache
def scales(languages: tuple[str, ...]) -> dict[str, Fraction]:
    """Where languages disagree, as on `billion`, the likelier wins."""
    table = dict(LEXICON["scales"])
    for language in reversed([*languages, GUEST] if languages else [GUEST, *LANGUAGES]):
        table |= LANGUAGES[language]["scales"]
    return {word: Fraction(written) for word, written in table.items()}
