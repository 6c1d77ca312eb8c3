"""Footnote marks and bracketed references, which a quote may leave out."""

import re
from collections.abc import Iterator

from groundrules.functions.folding import fold_letters
from groundrules.functions.matching.characters import CURRENCIES, RAISED
from groundrules.functions.matching.corpus import Span
from groundrules.functions.matching.lexicon import Words

_BRACKETS = r"\([^()\0]{1,1500}+\)|\[[^\[\]\0]{1,300}+\]|【[^【】\0]{1,30}+】"
_NUMBERED = r"\^[\w-]+|[a-z]|\d{1,3}(?:\s*[-–,;]\s*\d{1,3})*"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
# A number, a letter or a Roman numeral that picks out a figure or a page.
_LABEL = r"[a-z]?\d+[a-z]?|[a-z]|[ivx]+"
_RAISED_MARK = rf"[{RAISED}†‡][{RAISED}†‡]*+(?:[,˒⁻–-][{RAISED}]++)*+"
_TAGGED_MARK = r"(?i)<sup\b[^<>]*+>(?:<a\b[^<>]*+>)?[\d,–\[\] -]{1,20}+(?:</a>)?</sup>"
# A PDF's text has a raised number on the line, as in `is free.3 The`.
_FLATTENED_MARK = r"[.”’](?:(?<=[a-z]{4}.)|(?<=[a-z)][.,][”’])|(?<=\)\.))(\d{1,3}(?:[,–-]\d{1,3})*+)(?=\s+[A-Z“]|\s*$)"


def footnote_marks(text: str) -> Iterator[Span]:
    """Raised numbers, some of which may yet be powers, and daggers."""
    if not text.isascii():
        yield from (mark.span() for mark in re.finditer(_RAISED_MARK, text))
    if "<" in text:
        yield from (mark.span() for mark in re.finditer(_TAGGED_MARK, text))
    yield from (mark.span(1) for mark in re.finditer(_FLATTENED_MARK, text))


def references(text: str, words: Words, furniture: list[Span]) -> Iterator[Span]:
    """Brackets that hold nothing but pointers to other places. A running header may lie inside one."""
    text = _blanked(text, furniture)
    for brackets in re.finditer(_BRACKETS, text):
        inside, start = brackets[0][1:-1].strip(), brackets.start()
        is_square = brackets[0][0] != "("
        if (
            (is_square and re.fullmatch(_NUMBERED, inside))
            or fold_letters(inside).rstrip(".") in words["editorial_marks"]
            or (re.match(_YEAR, inside) and _is_year_of(text[max(start - 40, 0) : start], inside, words))
            or all(_is_reference(part, words) for part in inside.split(";"))
        ):
            yield brackets.span()
        elif ";" in inside and _is_reference(last := brackets[0][:-1].rpartition(";")[2], words):
            # The end of a remark, as in `(two to a room; see Table 3)`.
            yield brackets.end() - len(last) - 2, brackets.end() - 1


def _blanked(text: str, spans: list[Span]) -> str:
    pieces, at = list[str](), 0
    for start, end in sorted(spans):
        if end > at:
            pieces += text[at:start], " " * (end - max(start, at))
            at = end
    return "".join(pieces) + text[at:]


def _is_year_of(before: str, inside: str, words: Words) -> bool:
    """As in `Okafor et al. (2019)`."""
    author = " ".join(re.findall(r"\w+", before)[-3:])
    name = re.search(r"\w+(?: et al)?$", author)
    return name is not None and _is_reference(f"{name[0]} {inside}", words)


def _is_reference(part: str, words: Words) -> bool:
    """Names and a year, or a pointer and its number. Any other word or sign makes it a remark."""
    if re.search(rf"[%<>=+±]|[{CURRENCIES}](?!\w*[^\W\d])", part):
        return False
    has_name = is_pointing = is_reference = False
    for written in re.findall(r"[^\s,.:&–-]+", part):
        word = fold_letters(written)
        if word in words["pointers"]:
            is_pointing = True
        elif (has_name and re.fullmatch(_YEAR, word)) or (is_pointing and re.fullmatch(_LABEL, word)):
            is_reference = True
        elif word in words["reference_words"]:
            continue
        elif _may_be_name(written, words):
            has_name = True
        else:
            return False
    return is_reference


def _may_be_name(written: str, words: Words) -> bool:
    """It has a capital. A PDF may have put other signs for its accents."""
    word = fold_letters(written)
    is_barred = word in words["not_authors"] or word in words["negations"]
    return any(map(str.isupper, written)) and not any(map(str.isdecimal, written)) and not is_barred
