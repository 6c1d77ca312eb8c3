"""Numbers in words, through text2num."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from text_to_num import Token, alpha2digit, find_numbers

from groundrules.documents.phrases import one_of
from groundrules.functions.folding import fold
from groundrules.functions.written.amounts import FRACTION, Amounts, fraction
from groundrules.functions.written.figure import Figure, Ordinal, without
from groundrules.functions.written.languages import GUEST, LANGUAGES, LEXICON
from groundrules.functions.written.times import spelt_time

# The library's time grows with the square of a clause's length.
_CLAUSE = re.compile(r"[^\W\d_]{1,100}+(?:[\s-]++[^\W\d_]{1,100}+){0,300}+")
_WORD = re.compile(r"[^\s-]+")
_NUMERAL = re.compile(r"\d{1,100}(?:[.,]\d{1,100})?")
_PHRASES = LEXICON["number_phrases"]
_PHRASE = re.compile(rf"\b(?ai:{one_of(_PHRASES)})\b")
_PERCENT = re.compile(rf"\b{one_of(LEXICON['percent'])}\b", re.IGNORECASE)
_VAGUE = LEXICON["vague"]
_VAGUE_OR_ENGLISH = {language: _VAGUE + facts.get("english", "").split() for language, facts in LANGUAGES.items()}
_SCALE_WORD = rf"{one_of(LANGUAGES[GUEST]['scales'])}\b"
_SCALE = re.compile(_SCALE_WORD, re.IGNORECASE)
_FRACTION_OF = re.compile(rf"\b({FRACTION})[\s-](?:{one_of(LEXICON['of_a'])}[\s-])?\Z", re.IGNORECASE)
_LONGEST_FRACTION = 24
# The library takes the `and` of `between one hundred and two hundred` for that of `one hundred and two`.
_AND = rf"{one_of(LEXICON['and'])}\s"
_AND_AN_END = rf"{_AND}(?:(?!{_AND})\w{{1,20}}[\s-]){{1,3}}{_SCALE_WORD}"
_BETWEEN = rf"(?i)(\b{one_of(LEXICON['between'])}\s(?:\w{{1,20}}[\s-]){{1,8}}?)(?={_AND_AN_END}(?!\s{_AND_AN_END}))\w"
# Most texts have none of these, and this is far quicker to look for than the three patterns that have them.
_NEEDS_CARE = re.compile(one_of([*_PHRASES, *LEXICON["percent"], *LEXICON["between"]]))


class _Spelt(NamedTuple):
    start: int
    end: int
    value: Fraction
    is_ordinal: bool


class _Word(Token):  # type: ignore[misc]
    def __init__(self, match: re.Match[str]) -> None:
        self.match = match

    def text(self) -> str:
        return self.match[0].lower()


def words_in(text: str, taken: Sequence[Figure], languages: tuple[str, ...]) -> Iterator[Figure]:
    """The numbers in words that are no part of a figure already `taken`."""
    found = [_with_fraction(text, number) for number in _spelt(without(text, taken), languages)]
    position = 0
    for number in sorted(found, key=lambda number: (number.start, -number.end)):
        if number.start >= position:
            figure = _figure(text, number, languages)
            position = figure.end
            yield figure


def _with_fraction(text: str, number: _Spelt) -> _Spelt:
    """`half a million`"""
    start = number.start
    if _SCALE.match(text, start) and (part := _FRACTION_OF.search(text, max(0, start - _LONGEST_FRACTION), start)):
        return number._replace(start=part.start(), value=number.value * fraction(part[1]))
    return number


def _figure(text: str, number: _Spelt, languages: tuple[str, ...]) -> Figure:
    start, end, value, is_ordinal = number
    if is_ordinal:
        return Figure(start, end, [Ordinal(int(value))], is_stated=False)
    if value.denominator == 1 and (time := spelt_time(text, start, end, int(value), languages)):
        return time
    figure = Amounts(text, languages).figure(start, end, [value])
    return figure._replace(is_stated=False) if figure.readings in ([0], [1]) and not figure.unit else figure


def _spelt(text: str, languages: tuple[str, ...]) -> Iterator[_Spelt]:
    """A text that shows no language is read in all of them."""
    if _NEEDS_CARE.search(text.lower()):
        for phrase in _PHRASE.finditer(text):
            yield _Spelt(*phrase.span(), Fraction(_PHRASES[fold(phrase[0])]), False)
        # The `cent` of `pour cent` is no hundred.
        text = _PERCENT.sub(lambda match: "%" * len(match[0]), text)
        text = re.sub(_BETWEEN, r"\1&", text)
    clauses: dict[str, list[int]] = {}
    for clause in _CLAUSE.finditer(text):
        clauses.setdefault(clause[0], []).append(clause.start())
    for language in languages or LANGUAGES:
        no_numbers = _VAGUE if languages else _VAGUE_OR_ENGLISH[language]
        for words, places in clauses.items():
            for start, end, value, is_ordinal in _numbers(words, language):
                if words[start:end].lower() not in no_numbers:
                    yield from (_Spelt(place + start, place + end, value, is_ordinal) for place in places)


def _numbers(clause: str, language: str) -> Iterator[_Spelt]:
    # This is far quicker than a word at a time, and most clauses have no number.
    spaced = clause.replace("-", " ")
    if alpha2digit(spaced, language, 0) == spaced:
        return
    words = [_Word(word) for word in _WORD.finditer(clause)]
    for number in find_numbers(words, language, 0):
        if digits := _NUMERAL.match(number.text):
            start, end = words[number.start].match.start(), words[number.end - 1].match.end()
            yield _Spelt(start, end, Fraction(digits[0].replace(",", ".")), number.is_ordinal)
