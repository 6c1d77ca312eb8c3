"""The negations among some words."""

import re

from groundrules.functions.matching.characters import kind, words_in
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.lexicon import Words

_LONGEST_WORD = 30
_WORD = re.compile(r"\w+(?:'\w+)?")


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


def negation_beside(corpus: Corpus, start: int, end: int) -> Span | None:
    """One that is the word before a span, or that follows the auxiliary verb with which the span ends."""
    text, words = corpus.joined, corpus.words
    if text[start - 1] in " '(":
        word = _last_word(text, start - 1)
        if word in words["negations"] or word.partition("'")[2] in words["contractions"]:
            return start - 1 - len(word), start - 1
    if text[end] == " " and (following := _WORD.match(text, end + 1)) and following[0] in words["negations"]:
        return following.span() if _last_word(text, end) in words["auxiliaries"] else None
    # In Japanese, a negation is the ending of the word that it denies.
    if "ぁ" <= text[end] <= "ゖ":
        return next(((end, end + len(each)) for each in words["negations"] if text.startswith(each, end)), None)
    return None


def _last_word(text: str, end: int) -> str:
    backwards = _WORD.match(text[max(end - _LONGEST_WORD, 0) : end][::-1])
    return backwards[0][::-1] if backwards else ""


def _is_part_of_words(negation: str) -> bool:
    """In a script without spaces, and in Korean, a negation is written as one with its neighbours."""
    return any(kind(each) == "unspaced" or "가" <= each <= "힣" for each in negation)
