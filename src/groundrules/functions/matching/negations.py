"""The negations among some words."""

import re

from groundrules.functions.matching.characters import kind, words_in
from groundrules.functions.matching.corpus import Span
from groundrules.functions.matching.lexicon import Words


def negations_in(canonical: str, words: Words) -> list[Span]:
    negations = words["negations"]
    found = [word for word in words_in(canonical) if word[0] in negations]
    found += [word for word in re.finditer(r"\b\w++'(\w+)", canonical) if word[1] in words["contractions"]]
    found += [word for word in re.finditer(r"\b\w++'(?=\w)", canonical) if word[0] in negations]
    if not canonical.isascii():
        found += [
            word for each in filter(_is_part_of_words, negations) for word in re.finditer(re.escape(each), canonical)
        ]
    return sorted({word.span() for word in found})


def _is_part_of_words(negation: str) -> bool:
    """In a script without spaces, and in Korean, a negation is written as one with its neighbours."""
    return any(kind(each) == "unspaced" or "가" <= each <= "힣" for each in negation)
