"""The negations among some words."""

import re

from groundrules.functions.matching.characters import kind, word_count, words_in
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.lexicon import Words

_LONGEST_WORD = 30
_CLAUSE_END = re.compile(r"[\0.,;:!?)]")
_WORD = re.compile(r"\w+(?:'\w+)?")


def negations_in(canonical: str, words: Words) -> list[Span]:
    negations = words["negations"]
    found = [word for word in words_in(canonical) if word[0] in negations and not _is_abbreviation(word)]
    if "'" in canonical:
        found += [word for word in re.finditer(r"\b\w++'(\w+)", canonical) if word[1] in words["contractions"]]
        found += [word for word in re.finditer(r"\b\w++'(?=\w)", canonical) if word[0] in negations]
    if not canonical.isascii():
        found += [
            word for each in filter(_is_part_of_words, negations) for word in re.finditer(re.escape(each), canonical)
        ]
    return sorted({word.span() for word in found})


def negation_before(corpus: Corpus, at: int) -> Span | None:
    """The last one within reach of a place, in the same clause."""
    text, words, reach = corpus.joined, corpus.words, corpus.words.limit("reach")
    clause = _CLAUSE_END.split(text[max(at - reach * _LONGEST_WORD, 0) : at])[-1]
    # Most clauses are plain words, of which only the last few matter.
    if (
        clause.isascii()
        and clause.replace(" ", "").isalnum()
        and words["negations"].isdisjoint(clause.split()[-reach:])
    ):
        return None
    if not (negations := negations_in(clause, words)):
        return None
    start, end = negations[-1]
    between = clause[end:]
    if word_count(between) >= reach or not words["conjunctions"].isdisjoint(between.split()):
        return None
    return at - len(clause) + start, at - len(clause) + end


def negation_beside(corpus: Corpus, start: int, end: int) -> Span | None:
    """One that bears on the start of a span, or that follows the auxiliary verb with which the span ends."""
    text, words = corpus.joined, corpus.words
    if before := negation_before(corpus, start):
        return before
    if text[end] == " " and (following := _WORD.match(text, end + 1)) and following[0] in words["negations"]:
        return following.span() if _last_word(text, end) in words["auxiliaries"] else None
    # In Japanese, a negation is the ending of the word that it denies.
    if "ぁ" <= text[end] <= "ゖ":
        return next(((end, end + len(each)) for each in words["negations"] if text.startswith(each, end)), None)
    return None


def _is_abbreviation(word: re.Match[str]) -> bool:
    """As in `No. 12`."""
    return re.match(r"\.\d", word.string[word.end() : word.end() + 2]) is not None


def _last_word(text: str, end: int) -> str:
    backwards = _WORD.match(text[max(end - _LONGEST_WORD, 0) : end][::-1])
    return backwards[0][::-1] if backwards else ""


def _is_part_of_words(negation: str) -> bool:
    """In a script without spaces, and in Korean, a negation is written as one with its neighbours."""
    return any(kind(each) == "unspaced" or "가" <= each <= "힣" for each in negation)
