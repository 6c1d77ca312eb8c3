"""The negations among some words."""

import re

from groundrules.functions.matching.characters import kind, words_in
from groundrules.functions.matching.corpus import Span
from groundrules.functions.matching.lexicon import Words

_LONGEST_WORD = 30
_NEXT_WORD = re.compile(r"[\s*_]++([^\W\d_]++)")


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


def negation_beside(written: str, start: int, end: int, words: Words) -> str | None:
    """One that is the word before a span, or that follows the auxiliary verb with which the span ends."""
    if word := _word_before(written, start):
        folded = word.casefold()
        if folded in words["negations"] or folded.replace("’", "'").partition("'")[2] in words["contractions"]:
            return word
    following = _NEXT_WORD.match(written, end)
    if following and following[1].casefold() in words["negations"]:
        return following[1] if _word_before(written, end).casefold() in words["auxiliaries"] else None
    return None


def _word_before(written: str, at: int) -> str:
    """With any stop or comma that follows it."""
    before = written[max(at - _LONGEST_WORD, 0) : at].rsplit(None, 1)
    return before[-1].strip("*_(") if before else ""


def _is_part_of_words(negation: str) -> bool:
    """In a script without spaces, and in Korean, a negation is written as one with its neighbours."""
    return any(kind(each) == "unspaced" or "가" <= each <= "힣" for each in negation)
