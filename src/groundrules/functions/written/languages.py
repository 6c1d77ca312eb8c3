"""The words that figures are written with, and which languages a text is in."""

import re
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from groundrules.documents.phrases import one_of
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Source

# The vowel signs of Hindi are no letters to `\w`.
WORD = re.compile(r"[^\W\d_]+(?:[\u0900-\u0963]+[^\W\d_]*)*")
_SAMPLE = 20_000


def _load(name: str) -> Any:
    path = Path(__file__).with_name(name)
    return load_yaml(Source(str(path), path.read_text("utf-8")), [])


LEXICON = _load("languages.yaml")
LANGUAGES: dict[str, Any] = LEXICON["languages"]
GUEST: str = LEXICON["guest"]
MONTHS: dict[str, dict[str, int]] = {
    language: {name: number for number, names in enumerate(months, 1) for name in names.split()}
    for language, months in _load("months.yaml").items()
}
_COMMON = {language: facts["common"].split() for language, facts in LANGUAGES.items()}
_COMMON_IN = {
    word: [language for language in _COMMON if word in _COMMON[language]]
    for words in _COMMON.values()
    for word in words
}


RANGE_TO = rf"(?:\s?[-–]\s?|\s+{one_of(LEXICON['range'])}\s+)"
"""Between the two ends of a range."""


def languages_of(text: str) -> tuple[str, ...]:
    """The languages whose common words a text has, the likeliest first. A few words alone may show none."""
    votes = [language for word in text[:_SAMPLE].lower().split() if word in _COMMON_IN for language in _COMMON_IN[word]]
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
