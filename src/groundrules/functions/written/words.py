"""Numbers in words, through text2num."""

import re
from collections.abc import Iterator
from fractions import Fraction

from text_to_num import Token, alpha2digit, find_numbers

from groundrules.documents.phrases import one_of
from groundrules.functions.folding import fold
from groundrules.functions.written.amounts import Amounts
from groundrules.functions.written.figure import Figure, Ordinal
from groundrules.functions.written.languages import LANGUAGES, LEXICON

# The library's time grows with the square of a clause's length.
_CLAUSE = re.compile(r"[^\W\d_]{1,100}+(?:[\s-]++[^\W\d_]{1,100}+){0,300}+")
_WORD = re.compile(r"[^\s-]+")
_NUMERAL = re.compile(r"\d{1,100}(?:[.,]\d{1,100})?")
_PHRASES = LEXICON["number_phrases"]
_PHRASE = re.compile(rf"\b{one_of(_PHRASES)}\b", re.IGNORECASE)
_PERCENT = re.compile(rf"\b{one_of(LEXICON['percent'])}\b", re.IGNORECASE)


class _Word(Token):  # type: ignore[misc]
    def __init__(self, match: re.Match[str]) -> None:
        self.match = match

    def text(self) -> str:
        return self.match[0].lower()


def words_in(text: str, languages: tuple[str, ...]) -> Iterator[Figure]:
    """A text that shows no language is read in all of them."""
    found = [(*each.span(), str(_PHRASES[fold(each[0])]), False) for each in _PHRASE.finditer(text)]
    clauses: dict[str, list[int]] = {}
    # The `cent` of `pour cent` is no hundred.
    without_percent = _PERCENT.sub(lambda match: "%" * len(match[0]), text)
    for clause in _CLAUSE.finditer(without_percent):
        clauses.setdefault(clause[0], []).append(clause.start())
    for language in languages or LANGUAGES:
        homographs = () if languages else LANGUAGES[language].get("english", "").split()
        for words, places in clauses.items():
            for start, end, digits, is_ordinal in _numbers(words, language):
                if words[start:end].lower() not in homographs:
                    found += [(place + start, place + end, digits, is_ordinal) for place in places]
    position = 0
    for start, end, digits, is_ordinal in sorted(found, key=lambda each: (each[0], -each[1])):
        if start < position:
            continue
        value = Fraction(digits.replace(",", "."))
        figure = (
            Figure(start, end, [Ordinal(int(value))])
            if is_ordinal
            else Amounts(text, languages).figure(start, end, [value])
        )
        position = figure.end
        yield figure._replace(is_stated=False) if is_ordinal or list(figure.readings) in ([0], [1]) else figure


def _numbers(clause: str, language: str) -> Iterator[tuple[int, int, str, bool]]:
    """The start, the end and the digits of each, and whether it is an ordinal."""
    # This is far quicker than a word at a time, and most clauses have no number.
    spaced = clause.replace("-", " ")
    if alpha2digit(spaced, language, 0) == spaced:
        return
    words = [_Word(word) for word in _WORD.finditer(clause)]
    for number in find_numbers(words, language, 0):
        if digits := _NUMERAL.match(number.text):
            yield words[number.start].match.start(), words[number.end - 1].match.end(), digits[0], number.is_ordinal
