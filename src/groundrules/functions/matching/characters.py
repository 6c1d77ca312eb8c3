"""Kinds of characters, and those that a canonical text has of its own."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import category

SEPARATOR = "\0"
"""Parts the texts of a corpus. No canonical text holds it, so nothing matches across two."""

# A canonical text is case-folded, so capitals are free to stand for the marks that belong to a number.
MINUS, POINT, COMMA = "M", "P", "C"

UNSPACED = (
    "\u0e00-\u0e4f\u0e5a-\u0ecf\u0eda-\u103f\u104a-\u109f"  # Thai, Lao, Tibetan, Myanmar
    "\u1780-\u17df\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\ua980-\ua9ff\uaa60-\uaadf"  # Khmer, Tai, Balinese, Javanese
    "\u3005-\u312f\u31a0-\u31ff\u3400-\ua4cf\uf900-\ufaff\U00020000-\U0003ffff"  # Kana, Bopomofo, Han, Yi
)
"""The scripts that are written without spaces, as the inside of a character class."""

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
CURRENCIES = "$€£¥₹₩₽₺"
# The combining marks of Latin, Cyrillic, Hebrew, Arabic and the scripts of India, which `\w` leaves out.
MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0981-\u0df3"
HAN_SCALES = "百千万萬億亿兆"
_HAN_NUMERALS = f"〇零一二三四五六七八九十{HAN_SCALES}"
_UNSPACED_RANGES = re.findall("(.)-(.)", UNSPACED)
# A pattern with whole scripts in it is slow to compile, so ASCII has one of its own.
_WORD = rf"[^\W_{UNSPACED}](?:[^\W_{UNSPACED}]|[{MARKS}])*+|\.{{3,}}|[^ \0]"
_ASCII_WORD = r"[A-Za-z0-9]++|\.{3,}|[^ \0]"


@lru_cache(maxsize=8192)
def kind(character: str) -> str:
    """For a character of a canonical text: `digit`, `letter`, `mark`, `numeral`, `unspaced` or `other`."""
    major = category(character)[0]
    if character in _HAN_NUMERALS:
        return "numeral"
    if major == "N" or character in (MINUS, POINT, COMMA):
        return "digit"
    if major == "M":
        return "mark"
    if major != "L":
        return "other"
    return "unspaced" if _is_unspaced(character) else "letter"


def _is_unspaced(character: str) -> bool:
    return any(first <= character <= last for first, last in _UNSPACED_RANGES)


@lru_cache(maxsize=8192)
def is_in_word(character: str) -> bool:
    """Whether it is part of a word or a number, in a script that has spaces."""
    return kind(character) in ("letter", "digit", "mark") and not _is_unspaced(character)


def words_in(canonical: str) -> Iterator[re.Match[str]]:
    """The words and numbers, with an ellipsis, and each other character, as one of its own."""
    return re.finditer(_ASCII_WORD if canonical.isascii() else _WORD, canonical)


def word_count(canonical: str) -> int:
    """In a script without spaces, two characters count as a word."""
    kinds = [kind(word[0][0]) for word in words_in(canonical)]
    unspaced = kinds.count("unspaced") + kinds.count("numeral")
    return kinds.count("letter") + kinds.count("digit") + (unspaced + 1) // 2
