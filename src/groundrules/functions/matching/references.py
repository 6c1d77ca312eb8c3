"""References in brackets, which a quote may leave out."""

import re
from collections.abc import Iterator
from functools import cached_property

from groundrules.documents.phrases import one_of
from groundrules.functions.folding import fold_letters
from groundrules.functions.matching.canonical import BROKEN_WORD
from groundrules.functions.matching.characters import CURRENCIES, MARKS
from groundrules.functions.matching.corpus import Span
from groundrules.functions.matching.lexicon import Words
from groundrules.functions.matching.note_marks import OPENING, are_counted, has_neighbour, numbers_in
from groundrules.functions.matching.substrings import starts_of

_ROUND, _SQUARE = r"\([^()\0]{1,1500}+\)", r"\[[^\[\]\0]{1,300}+\]|【[^【】\0]{1,30}+】"
_NUMBERS = r"\d{1,3}(?:\s*[-–,;]\s*\d{1,3})*"
# BibTeX's keys, such as `Knu84` and `ABC+20`, are some letters of the authors and a year.
_KEY = r"[A-Z][A-Za-z]{1,3}\+?\d\d[a-z]?"
_KEY_IN_WORDS = r"[A-Z][\w.+-]{1,30}+"
_NUMBERED = rf"\^[\w-]+|[a-z]|{_NUMBERS}"
_WITH_PLACE = r"(\d{1,3}),\s*(\D.*)"
_SERIES = r"\s?[-–,]\s*"
_STOP = r"[^\d\s][.,;:!?”\"')\]]$|[。、，]$"
_CONTEXT = 40
_BEFORE_VALUES, _AFTER_VALUES = ("auxiliaries", "articles", "links", "pointers"), ("measures", "units", "scales")
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_MORE_LETTERS = re.compile(r"(?<=\d{4}[a-z])(?:,\s?[a-z]\b(?![. ]))+")
_NAME = r"[^\W\d_a-z][\w'’]++"
# What is before and after an author's name: an initial, or the start of an entry of a bibliography.
_AROUND_AUTHOR = (
    ("", r",? [A-Z]{1,2}[.,]| [A-Z]{1,3} \("),
    (r"\b[A-Z]\.\s$", ""),
    (r"\n[ \t]*+$", rf", {_NAME}.{{,200}}{_YEAR}"),
    (r"\n[ \t]*+(?:[A-Z]\w*+ ){,5}$", rf" \({_YEAR}\)\."),
)
_LONGEST_AUTHOR = 80
# A number, a letter or a Roman numeral that picks out a figure or a page.
_LABEL = r"[a-z]?\d+[a-z]?|[a-z]|[ivx]+"


class References:
    """Brackets that hold nothing but pointers to other places. What is in doubt needs evidence from the whole text."""

    def __init__(self, text: str, words: Words) -> None:
        self.text, self.words = text, words
        self._authors: dict[str, bool] = {}
        self._others = rf"\b{one_of(words['other_authors'])}(?!\w)"

    def starting(self, part: str, first: int, last: int) -> Iterator[Span]:
        """At least those that start between two places in a part of the text."""
        for brackets in _reaching(_ROUND, part, first, last):
            before, inside, after = _around(brackets)
            if self._is_round_mark(before, inside, after) or self._is_in_words(before, inside):
                yield brackets.span()
            else:
                yield from self._end_of_remark(brackets)
        series, previous = 0, None
        for brackets in _reaching(_SQUARE, part, first, last + _CONTEXT):
            if not self._is_square_mark(*_around(brackets)):
                yield from self._end_of_remark(brackets)
                continue
            start, end = brackets.span()
            yield start, end
            # The marks between those of a series go with them, as in `[1], [4]-[6]`.
            if previous is not None and re.fullmatch(_SERIES, part[previous:start]):
                yield series, end
            else:
                series = start
            previous = end

    def _end_of_remark(self, brackets: re.Match[str]) -> Iterator[Span]:
        """As in `(two to a room; see Table 3)`."""
        if ";" in brackets[0] and self._is_reference(last := brackets[0][:-1].rpartition(";")[2]):
            yield brackets.end() - len(last) - 2, brackets.end() - 1

    def _is_in_words(self, before: str, inside: str) -> bool:
        if fold_letters(inside).rstrip(".") in self.words["editorial_marks"]:
            return True
        if re.match(_YEAR, inside) and self._is_year_of(before, inside):
            return True
        return all(map(self._is_reference, inside.split(";")))

    def _is_round_mark(self, before: str, inside: str, after: str) -> bool:
        """`(12)` is as often a count, so it takes a text that plainly cites in this way."""
        if not (re.fullmatch(_NUMBERS, inside) and self._may_be_round_mark(before, inside, after)):
            return False
        return has_neighbour(inside, self._round_numbers, self.words)

    def _may_be_round_mark(self, before: str, inside: str, after: str) -> bool:
        previous = re.search(r"([^\W\d]+)[.)]?\s+$", fold_letters(before))
        # As in `three (3)`, `Eq. (4)` and `5 days (3-8)`.
        if not previous or any(previous[1] in self.words[name] for name in ("numerals", "pointers", *_AFTER_VALUES)):
            return False
        return not self._is_needed(before, inside, after)

    @cached_property
    def _round_numbers(self) -> set[int]:
        """Those of the marks in round brackets that end a clause, if such are references."""
        found = re.finditer(rf"\({_NUMBERS}\)(?=[.,;])", self.text)
        marks = [each for each in found if self._may_be_round_mark(*_around(each))]
        opening = [mark for mark in marks if mark.start() < OPENING]
        sentences = sum(self.text[mark.end()] == "." for mark in opening)
        if sentences >= self.words.limit("citing_sentences") and are_counted((mark[0] for mark in opening), self.words):
            return numbers_in(mark[0] for mark in marks)
        return set()

    def _is_square_mark(self, before: str, inside: str, after: str) -> bool:
        if (placed := re.fullmatch(_WITH_PLACE, inside)) and self._is_reference(placed[2]):
            inside = placed[1]
        if re.fullmatch(_NUMBERED, inside):
            return inside[0] == "^" or not self._is_value(before, inside, after)
        return self._is_in_words(before, inside) or (inside[:1].isupper() and self._are_keys(inside))

    def _is_value(self, before: str, inside: str, after: str) -> bool:
        if self._is_needed(before, inside, after):
            return True
        numbers = [int(number) for number in re.findall(r"\d+", inside)]
        lowest, limit = min(numbers, default=0), self.words.limit
        if lowest < limit("few_references") or re.search(_STOP, before):
            return False
        if has_neighbour(inside, self._numbers, self.words):
            return False
        is_among_words = len(numbers) == 1 and re.search(r"\w\s+$", before) and re.match(r"\s+\w", after)
        return lowest >= limit("many_references") or bool(is_among_words and not self._cites_by_number)

    def _is_needed(self, before: str, inside: str, after: str) -> bool:
        """Whether a bracketed number is a part of its sentence, as in `within [30] days`."""
        numbers = [int(number) for number in re.findall(r"\d+", inside)]
        if 0 in numbers or re.search(rf"[{CURRENCIES}=<≤≥±×+#§]\s*$", before):
            return True
        # An index, as in `x[1]`; or an interval, as in `4.5 [3, 6]`.
        is_index = re.search(rf"(?<![\w'’{MARKS}])[a-z]$", before)
        if is_index or (len(numbers) == 2 and re.search(r"\d\.\d+%?\s*$", before)):
            return True
        if re.search(_STOP, before):
            return False
        previous = re.search(r"(?<!\S)(\w+)\s+$", fold_letters(before))
        if previous and any(previous[1] in self.words[name] for name in _BEFORE_VALUES):
            return True
        following = re.match(r"\s*+([%°]|\w++(?=[\s.,;:/)]|$))", fold_letters(after))
        return following is not None and any(following[1] in self.words[name] for name in _AFTER_VALUES)

    def _are_keys(self, inside: str) -> bool:
        keys = re.split(r",\s*", inside)
        return all(re.fullmatch(_KEY_IN_WORDS, key) for key in keys) and self._keys.issuperset(keys)

    @cached_property
    def _cites_by_number(self) -> bool:
        """Whether some mark is plainly one: it is a list, starts a line, follows a stop or ends a clause."""
        needing = {word for name in _BEFORE_VALUES for word in self.words[name]}
        ending_clauses = re.findall(rf"\b(\w++)\s?\[{_NUMBERS}\][.,;]", self.text)
        is_plain = re.search(r"(?m)(?:^|[a-z][.,] ?)\[\d{1,3}\]|\[\d{1,3}(?:, |–)\d{1,3}\]", self.text)
        return bool(is_plain) or not needing.issuperset(map(fold_letters, ending_clauses))

    @cached_property
    def _keys(self) -> set[str]:
        """Those that start an entry of a bibliography. `[USD50]` and `[Tenant]` have their shapes too."""
        entry = rf"[\n\f][ \t]*+\[(?:({_KEY})\]|({_KEY_IN_WORDS})\](?=\s++[A-Z][^\[\]]{{,300}}?{_YEAR}))"
        return {"".join(key) for key in re.findall(entry, self.text)}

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
        for written in re.findall(r"[^\s,.:&–-]+", re.sub(self._others, "", part)):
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
        if re.search(rf"{self._others}|\d{{4}}[a-z]\b", part):
            return True
        if places := [name for name in names if fold_letters(name) in self.words["places"]]:
            return len(places) < len(names) and all(map(self._is_author, places))
        are_several = "&" in part or not self.words["author_links"].isdisjoint(part.split())
        return are_several or bool(re.search(rf",\s*{_YEAR}", part)) or any(map(self._is_author, names))

    def _is_author(self, name: str) -> bool:
        """Whether the text has it with an initial or with `et al.`, or at the head of a line of a bibliography."""
        if name not in self._authors:
            starts = starts_of(self.text, [name])[name]
            self._authors[name] = any(self._stands_as_author(start, start + len(name)) for start in starts)
        return self._authors[name]

    def _stands_as_author(self, start: int, end: int) -> bool:
        before = self.text[start - _LONGEST_AUTHOR : start] if start > _LONGEST_AUTHOR else f"\n{self.text[:start]}"
        is_word = not (before[-1].isalnum() or self.text[end : end + 1].isalnum())
        return is_word and any(
            re.compile(after).match(self.text, end) and re.search(first, before)
            for first, after in (*_AROUND_AUTHOR, ("", rf"\s+{self._others}"))
        )


def _reaching(pattern: str, part: str, first: int, last: int) -> Iterator[re.Match[str]]:
    return (each for each in re.finditer(pattern, part) if each.start() < last and each.end() > first)


def _around(brackets: re.Match[str]) -> tuple[str, str, str]:
    """What is before them, inside them and after them."""
    text, (start, end) = brackets.string, brackets.span()
    inside = brackets[0][1:-1].strip()
    if "\n" in inside:
        inside = re.sub(BROKEN_WORD, "", inside)
    return text[max(start - _CONTEXT, 0) : start], inside, text[end : end + _CONTEXT]
