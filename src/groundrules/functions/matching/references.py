"""Footnote marks and bracketed references, which a quote may leave out."""

import re
from collections.abc import Iterator
from functools import cached_property

from groundrules.documents.phrases import one_of
from groundrules.functions.folding import fold_letters
from groundrules.functions.matching.characters import CURRENCIES, RAISED
from groundrules.functions.matching.corpus import Span
from groundrules.functions.matching.lexicon import Words

_BRACKETS = r"\([^()\0]{1,1500}+\)|\[[^\[\]\0]{1,300}+\]|【[^【】\0]{1,30}+】"
_NUMBERS = r"\d{1,3}(?:\s*[-–,;]\s*\d{1,3})*"
# BibTeX's keys, such as `Knu84` and `ABC+20`, are some letters of the authors and a year.
_KEY = r"[A-Z][A-Za-z]{1,3}\+?\d\d[a-z]?"
_NUMBERED = rf"\^[\w-]+|[a-z]|{_NUMBERS}"
_WITH_PLACE = r"(\d{1,3}),\s*(\D.*)"
_SERIES = r"\s?[-–,]\s*"
_CONTEXT = 40
_BEFORE_VALUES, _AFTER_VALUES = ("auxiliaries", "articles", "links", "pointers"), ("measures", "units", "scales")
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_MORE_LETTERS = re.compile(r"(?<=\d{4}[a-z])(?:,\s?[a-z]\b(?![. ]))+")
_NAME = r"[^\W\d_a-z][\w'’]++"
_AUTHOR = (
    rf"(?m)\b({_NAME})(?=,? [A-Z]{{1,2}}[.,]| [A-Z]{{1,3}} \()|\b[A-Z]\.\s({_NAME})"
    rf"|^[ \t]*+({_NAME}), {_NAME}(?=.{{,200}}{_YEAR})|^[ \t]*+(?:[A-Z]\w*+ ){{,5}}({_NAME}) \({_YEAR}\)\."
)
# A number, a letter or a Roman numeral that picks out a figure or a page.
_LABEL = r"[a-z]?\d+[a-z]?|[a-z]|[ivx]+"
_RAISED_MARK = rf"[{RAISED}†‡®™][{RAISED}†‡]*+(?:[,˒⁻–-][{RAISED}]++)*+"
_TAGGED_MARK = r"(?i)<sup\b[^<>]*+>(?:<a\b[^<>]*+>)?[\d,–\[\] -]{1,20}+(?:</a>)?</sup>"
# A PDF's text has a raised number on the line, as in `is free.3 The`.
_FLATTENED_MARK = r"[.”’](?:(?<=[a-z]{4}.)|(?<=[a-z)][.,][”’])|(?<=\)\.))(\d{1,3}(?:[,–-]\d{1,3})*+)(?=\s+[A-Z“]|\s*$)"


def footnote_marks(text: str) -> Iterator[Span]:
    """Raised numbers, some of which may yet be powers; daggers; and the signs of a trade mark."""
    if not text.isascii():
        yield from (mark.span() for mark in re.finditer(_RAISED_MARK, text))
    if "<" in text:
        yield from (mark.span() for mark in re.finditer(_TAGGED_MARK, text))
    yield from (mark.span(1) for mark in re.finditer(_FLATTENED_MARK, text))


class References:
    """Brackets that hold nothing but pointers to other places. What is in doubt needs evidence from the whole text."""

    def __init__(self, text: str, words: Words) -> None:
        self.text, self.words = text, words
        self._others = one_of(words["other_authors"])

    def within(self, part: str) -> Iterator[Span]:
        """Those in a part of the text."""
        first, last = 0, None
        for start, end in self._each_within(part):
            yield start, end
            # The marks between those of a series go with them, as in `[1], [4]-[6]`.
            if last is not None and part[last - 1] + part[start] == "][" and re.fullmatch(_SERIES, part[last:start]):
                yield first, end
            else:
                first = start
            last = end

    def _each_within(self, part: str) -> Iterator[Span]:
        for brackets in re.finditer(_BRACKETS, part):
            inside, (start, end) = brackets[0][1:-1].strip(), brackets.span()
            before = part[max(start - _CONTEXT, 0) : start]
            is_round = brackets[0][0] == "("
            if not is_round and (placed := re.fullmatch(_WITH_PLACE, inside)) and self._is_reference(placed[2]):
                inside = placed[1]
            if not is_round and re.fullmatch(_NUMBERED, inside):
                if not self._is_value(before, inside, part[end : end + _CONTEXT]):
                    yield start, end
            elif (
                fold_letters(inside).rstrip(".") in self.words["editorial_marks"]
                or (re.match(_YEAR, inside) and self._is_year_of(before, inside))
                or all(map(self._is_reference, inside.split(";")))
                or (not is_round and re.match(_KEY, inside) and self._keys.issuperset(re.split(r",\s*", inside)))
            ):
                yield start, end
            elif ";" in inside and self._is_reference(last := brackets[0][:-1].rpartition(";")[2]):
                # The end of a remark, as in `(two to a room; see Table 3)`.
                yield end - len(last) - 2, end - 1

    def _is_value(self, before: str, inside: str, after: str) -> bool:
        """Whether a bracketed number is a part of its sentence, as in `within [30] days`."""
        if inside[0] == "^":
            return False
        numbers = [int(number) for number in re.findall(r"\d+", inside)]
        if 0 in numbers or re.search(rf"[{CURRENCIES}=<≤≥±×+#§]\s*$", before):
            return True
        # An index, as in `x[1]`; or an interval, as in `4.5 [3, 6]`.
        if re.search(r"(?<![\w'’])[a-z]$", before) or (len(numbers) == 2 and re.search(r"\d\.\d+%?\s*$", before)):
            return True
        if re.search(r"[^\d\s][.,;:!?”\"')\]]$|[。、，]$", before):
            return False
        previous = re.search(r"(?<!\S)(\w+)\s+$", fold_letters(before))
        if previous and any(previous[1] in self.words[name] for name in _BEFORE_VALUES):
            return True
        following = re.match(r"\s*+([%°]|\w++(?=[\s.,;:/)]|$))", fold_letters(after))
        if following and any(following[1] in self.words[name] for name in _AFTER_VALUES):
            return True
        # References are counted from 1, so a high one has neighbours.
        lowest, limit = min(numbers, default=0), self.words.limit
        if lowest < limit("few_references"):
            return False
        if any(0 < abs(other - lowest) <= limit("reference_step") for other in self._numbers):
            return False
        is_among_words = len(numbers) == 1 and re.search(r"\w\s+$", before) and re.match(r"\s+\w", after)
        return lowest >= limit("many_references") or bool(is_among_words and not self._cites_by_number)

    @cached_property
    def _cites_by_number(self) -> bool:
        """Whether some mark is plainly one: it is a list, starts a line, follows a stop or ends a clause."""
        needing = {word for name in _BEFORE_VALUES for word in self.words[name]}
        ending_clauses = re.findall(rf"\b(\w++)\s?\[{_NUMBERS}\][.,;]", self.text)
        is_plain = re.search(r"(?m)(?:^|[a-z][.,] ?)\[\d{1,3}\]|\[\d{1,3}(?:, |–)\d{1,3}\]", self.text)
        return bool(is_plain) or not needing.issuperset(map(fold_letters, ending_clauses))

    @cached_property
    def _keys(self) -> set[str]:
        """Those that start a line, as in a bibliography. `[USD50]` has their shape too."""
        return set(re.findall(rf"(?m)(?:^|\f)[ \t]*+\[({_KEY})\]", self.text))

    @cached_property
    def _numbers(self) -> set[int]:
        marks = re.findall(rf"[\[【]({_NUMBERS})[\]】]", self.text)
        return {int(number) for mark in marks for number in re.findall(r"\d+", mark)}

    def _is_year_of(self, before: str, inside: str) -> bool:
        """As in `Okafor et al. (2019)`."""
        name = re.search(rf"\w+(?: {self._others})?$", " ".join(re.findall(r"\w+", before)))
        return name is not None and self._is_reference(f"{name[0]} {inside}")

    def _is_reference(self, part: str) -> bool:
        """Authors and a year, or a pointer and its number. Any other word or sign makes it a remark."""
        if re.search(rf"[%<>=+±]|[{CURRENCIES}](?!\w*[^\W\d])|\b0\.\d", part):
            return False
        names, has_year, is_pointing, has_label = list[str](), False, False, False
        # Several works of one year have letters, as in `2019a,b`.
        part = _MORE_LETTERS.sub("", part)
        for written in re.findall(r"[^\s,.:&–-]+", re.sub(rf"\b{self._others}\b", "", part)):
            word = fold_letters(written)
            # A capital alone is an initial until the year has come.
            if word in self.words["pointers"] and (has_year or not (len(written) == 1 and written.isupper())):
                is_pointing = True
            elif names and re.fullmatch(_YEAR, word):
                has_year = True
            elif is_pointing and re.fullmatch(_LABEL, word):
                has_label = True
            elif word in self.words["reference_words"] or word in self.words["author_links"]:
                continue
            elif self._may_be_name(written):
                names.append(written)
            else:
                return False
        return has_label or (has_year and self._are_authors(names, part))

    def _may_be_name(self, written: str) -> bool:
        """It has a capital. A PDF may have put other signs for its accents."""
        word = fold_letters(written)
        is_barred = word in self.words["not_authors"] or word in self.words["negations"]
        return any(map(str.isupper, written)) and not any(map(str.isdecimal, written)) and not is_barred

    def _are_authors(self, names: list[str], part: str) -> bool:
        """A name and a year may as well say where and when, as `(Berlin 2019)` does."""
        if re.search(rf"\b{self._others}\b|\d{{4}}[a-z]\b", part):
            return True
        if not self.words["places"].isdisjoint(map(fold_letters, names)):
            return False
        are_several = "&" in part or not self.words["author_links"].isdisjoint(part.split())
        return are_several or bool(re.search(rf",\s*{_YEAR}", part)) or not self._authors.isdisjoint(names)

    @cached_property
    def _authors(self) -> set[str]:
        """The names that the text has with an initial or with `et al.`, or at the head of a line of a bibliography."""
        pattern = rf"{_AUTHOR}|\b({_NAME})(?=\s+{self._others}\b)"
        return {"".join(names) for names in re.findall(pattern, self.text)}
