"""Where a match may begin and end: never where the cut changes the sense of a word or a number."""

import re
import string

from groundrules.functions.matching.characters import CURRENCIES, HAN_SCALES, MINUS, RAISED, is_in_word, kind
from groundrules.functions.matching.corpus import Corpus

_LONGEST_WORD, _LONGEST_UNIT = 30, 5
_SHARES = ("%", " %", "‰", " ‰")
_RAISING = frozenset(f"{RAISED}^<&")
_NUMBER_START = r"(?<![^\W\d])(?<![\dPC/-])"
# `1 500`, `1'500` and `1 1/2`, around the mark that parts them.
_GROUP_BEFORE, _GROUP_AFTER = rf"(?:{_NUMBER_START}M?[1-9]\d\d?|{_NUMBER_START}M?[1-9]|[ ']\d{{3}})$", r"\d{3}(?!\d)"
_MINUS_OF_A_GRADE = re.compile(r"[-−–](?:[ .,;:)]|$)")
_FRACTION = r"(?<![\w/])(\d)/(\d|10|16|32)(?![\d/PC]|-\d)"


def is_boundary(corpus: Corpus, at: int) -> bool:
    """Whether a term may begin or end just before this place."""
    text = corpus.joined
    left, right = kind(text[at - 1]), kind(text[at])
    if right == "mark":
        return text[at - 1] == "\0"
    if left == "mark":
        left = _base_kind(text, at - 1)
    if left == right and left in ("letter", "digit", "numeral"):
        return False
    if left == "digit" and text[at] in HAN_SCALES:
        return False
    if left == "other" or right == "other":
        return not (_ties(corpus, at - 1) or _ties(corpus, at))
    return not (left == "letter" and right == "digit" and _is_power(corpus, at))


def is_quote_boundary(corpus: Corpus, at: int) -> bool:
    """A term may be part of a code, as `506` is of `2/506`. A quote keeps each quantity and each name whole."""
    # Most quotes end at a stop after a word.
    if corpus.joined[at] in ".,;" and corpus.joined[at - 1].islower():
        return True
    if not is_boundary(corpus, at):
        return False
    return not (_cuts_figure(corpus, at) or _cuts_unit(corpus, at) or _cuts_name(corpus, at) or _cuts_words(corpus, at))


def _cuts_figure(corpus: Corpus, at: int) -> bool:
    """A range, a ratio or a product; or a number and its bound, share, scale or ending."""
    text = corpus.joined
    if text[at - 1].isdecimal():
        if text.startswith(_SHARES, at) or kind(text[at]) == "numeral":
            return True
        if _starts_scale(corpus, at + (text[at] == " ")):
            return True
        if _letters_after(text, at) in corpus.words["number_endings"]:
            return re.search(rf"{_NUMBER_START}[\dMPC]+$", _before(text, at)) is not None
    elif kind(text[at]) != "digit":
        return False
    elif _follows_minus(corpus, at):
        return True
    if text[at - 1] in "<>≤≥±~≈" and _is_bound(corpus, at - 1):
        return True
    mark = at if text[at - 1].isdecimal() else at - 1
    if text[mark] not in "-/:·×e" or not text[mark + 1].isdecimal():
        return False
    first = re.search(rf"{_NUMBER_START}[\dMPC/:-]*\d(?:e|%)?$", _before(text, mark))
    return first is not None and (text[mark] == "×" or _is_tight(corpus, mark))


def _is_bound(corpus: Corpus, at: int) -> bool:
    """`>` may as well close a tag, end an arrow or set off a quotation."""
    if corpus.joined[at] != ">":
        return True
    if re.search(r"(?:[-=]|<[^\W\d][^<>]*)$", _before(corpus.joined, at)):
        return False
    is_first_in_line = corpus.joined[at - 1] in "\0>" or "\n" in corpus.written(at - 1, at + 1)
    return not is_first_in_line or len(corpus.written(at, at + 2)) == 2


def _starts_scale(corpus: Corpus, at: int) -> bool:
    word = _letters_after(corpus.joined, at)
    return not corpus.words["scales"].isdisjoint((word, f"{word} {_word_after(corpus.joined, at + len(word))}"))


def _follows_minus(corpus: Corpus, at: int) -> bool:
    words = corpus.words["minus_words"]
    if kind(corpus.joined[at - 1]) == "unspaced":
        return _before(corpus.joined, at).endswith(tuple(words))
    return _word_before(corpus.joined, at) in words


def _cuts_unit(corpus: Corpus, at: int) -> bool:
    """As in `5 mg/kg`, `5 cm-1` and `HK$500`."""
    text = corpus.joined
    if text[at] == "/" and kind(text[at + 1]) == "letter":
        return re.search(rf"{_NUMBER_START}[\dMPC]+ ?[^\W\dA-Z]{{1,{_LONGEST_UNIT}}}$", _before(text, at)) is not None
    if text[at] == "-" and text[at + 1] in "123" and kind(text[at + 2]) != "digit" and _is_tight(corpus, at):
        return re.search(r"\d ?[^\W\d]{1,3}$", _before(text, at)) is not None
    return text[at] in CURRENCIES and kind(text[at - 1]) == "letter" and len(corpus.written(at - 1, at + 1)) == 2


def _cuts_name(corpus: Corpus, at: int) -> bool:
    """As in `B12`, `CO₂`, `HIV+`, `65+`, `C#` and `AA-`. After a longer word, a number may be a footnote's."""
    text = corpus.joined
    if text[at] in "+#" and is_in_word(text[at - 1]):
        return len(corpus.written(at - 1, at + 1)) == 2
    if text[at] == "-":
        if not _follows_capitals(corpus, at, most=3):
            return False
        position = corpus.position(at)
        _, end = corpus.written_span(position, at - 1, at)
        return _MINUS_OF_A_GRADE.match(corpus.texts[position], end) is not None
    return text[at].isdecimal() and _follows_capitals(corpus, at, most=2)


def _follows_capitals(corpus: Corpus, at: int, most: int) -> bool:
    start = at - len(_letters_before(corpus.joined, at))
    return 0 < at - start <= most and not is_in_word(corpus.joined[start - 1]) and corpus.written(start, at).isupper()


def _cuts_words(corpus: Corpus, at: int) -> bool:
    """A number in words, such as `two hundred and five`; or a prefix that no hyphen ties on, as in `不安全`."""
    text, words = corpus.joined, corpus.words
    if kind(text[at - 1]) == kind(text[at]) == "unspaced":
        return text[at - 1] in words["prefixes"]
    space = at if text[at] == " " else at - 1
    if text[space] != " ":
        return False
    before, after = _letters_before(text, space), _letters_after(text, space + 1)
    if before in words["numeral_links"]:
        return after in words["numerals"] and _word_before(text, space - len(before)) in words["scales"]
    if after in words["numeral_links"]:
        return before in words["scales"] and _word_after(text, space + 1 + len(after)) in words["numerals"]
    return all(word in words["numerals"] or word in words["scales"] for word in (before, after))


def are_sure_at_spaces(corpus: Corpus, quotes: list[str]) -> list[bool]:
    """For each, whether a space beside it is always a boundary. Beside a number, it may be inside a longer one."""
    words = (*corpus.words["numerals"], *corpus.words["scales"])
    has_minus = any(word in corpus.joined for word in corpus.words["minus_words"])
    starts = (*words, *string.digits) if has_minus else words
    return [not (quote[-1].isdecimal() or quote.startswith(starts) or quote.endswith(words)) for quote in quotes]


def _ties(corpus: Corpus, at: int) -> bool:
    """Whether the character at this place makes one word or number of what is on its two sides."""
    text = corpus.joined
    sign = text[at]
    if sign == ")":
        return _ties_bracket(corpus, at)
    if sign not in " -'/^_":
        return text[at - 1] == MINUS and (sign in CURRENCIES)
    before, after = text[at - 1], text[at + 1]
    if before.isdecimal():
        return kind(after) == "digit" and _ties_digits(corpus, at)
    if sign not in "-'" or not (is_in_word(before) and is_in_word(after)):
        return False
    if after.isdecimal():
        return "⁻" in corpus.signs and "⁻" in corpus.written(at, at + 1)
    words, following = corpus.words, _letters_after(text, at + 1)
    if sign == "'":
        return following in words["contractions"] and _is_tight(corpus, at)
    is_affix = following and (_letters_before(text, at) in words["prefixes"] or following in words["suffixes"])
    # A dash between two clauses ties nothing.
    return bool(is_affix) and not re.search(r"\s[-‐‑–]|[—―]|--", corpus.written(at - 1, at + 2))


def _ties_bracket(corpus: Corpus, at: int) -> bool:
    """A prefix in brackets, as in `(un)safe` and `(non-)refundable`."""
    text = corpus.joined
    if kind(text[at + 1]) != "letter":
        return False
    end = at - (text[at - 1] == "-")
    prefix = _letters_before(text, end)
    return prefix in corpus.words["prefixes"] and text[end - len(prefix) - 1] == "(" and _is_tight(corpus, at)


def _ties_digits(corpus: Corpus, at: int) -> bool:
    text = corpus.joined
    sign = text[at]
    if sign == "^":
        return True
    if sign == "_":
        return "_" not in corpus.written(at - 1, at + 2)
    if sign == "/":
        return _is_fraction(text, at - 1)
    if sign == "-":
        return False
    is_group = re.match(_GROUP_AFTER, text[at + 1 : at + 5]) and re.search(_GROUP_BEFORE, _before(text, at))
    # A wider gap, a tab or a line break parts two numbers, as in a table.
    return bool(is_group or _is_fraction(text, at + 1)) and not re.search(
        r"\s\s|[\t\n\r\f]", corpus.written(at - 1, at + 2)
    )


def _is_fraction(text: str, start: int) -> bool:
    fraction = re.compile(_FRACTION).match(text, start)
    return fraction is not None and 0 < int(fraction[1]) < int(fraction[2])


def _is_power(corpus: Corpus, at: int) -> bool:
    """Whether the number after a word is raised, and is no footnote mark."""
    if _RAISING.isdisjoint(corpus.signs) or _RAISING.isdisjoint(corpus.written(at - 1, at + 1)):
        return False
    word = _letters_before(corpus.joined, at)
    return len(word) <= 2 or word in corpus.words["units"]


def _is_tight(corpus: Corpus, at: int) -> bool:
    """Whether a mark was written with no space on either side."""
    return " " not in corpus.written(at - 1, at + 2)


def _base_kind(text: str, at: int) -> str:
    while kind(text[at]) == "mark":
        at -= 1
    return kind(text[at])


def _before(text: str, at: int) -> str:
    return text[max(at - _LONGEST_WORD, 0) : at]


def _word_before(text: str, at: int) -> str:
    return _letters_before(text, at - 1) if text[at - 1] == " " else ""


def _letters_before(text: str, at: int) -> str:
    start = at
    while kind(text[start - 1]) in ("letter", "mark") and at - start < _LONGEST_WORD:
        start -= 1
    return text[start:at]


def _word_after(text: str, at: int) -> str:
    return _letters_after(text, at + 1) if text[at] == " " else ""


def _letters_after(text: str, at: int) -> str:
    end = at
    while kind(text[end]) in ("letter", "mark") and end - at < _LONGEST_WORD:
        end += 1
    return text[at:end]
