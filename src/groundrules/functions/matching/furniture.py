"""What a quote may leave out of a page: its numbers, its header and footer, and the footnotes and floats at its end.

A line is furniture only on evidence: it says that it is a page's number, or it comes back page after page.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise, product, takewhile
from typing import NamedTuple

from groundrules.documents.captions import NOTE_SIGNS, caption_start
from groundrules.documents.numerals import roman
from groundrules.documents.phrases import one_of
from groundrules.functions.matching.characters import RAISED
from groundrules.functions.matching.corpus import Span
from groundrules.functions.matching.lexicon import Words
from groundrules.functions.matching.numbering import line_numbers

_MOST_LINES = 4
"""In a header or a footer."""
_LONGEST_LINE, _LONGEST_TITLE, _LONGEST_NUMBER = 160, 80, 30
_SHORTEST_PAGE = 200
"""Where no form feeds show the pages, what comes back sooner than this is a part of the text."""
_BLOCK, _GROUP, _NEIGHBOURS = 4000, 6, 6
_MARGIN, _LINES_OF_MARGIN, _WORDS_OF_PROSE = 40, 8, 6
_WORDS_OF_A_FOOTER, _WORD = 3, re.compile(r"[^\W\d_]+")
_LINE = re.compile(r"\S(?:[^\n\r\f]*\S)?")
_SHORT_LINE = re.compile(rf"[\n\r\f][ \t]*+(\S[^\n\r\f]{{,{_LONGEST_NUMBER - 3}}}\S)(?=[ \t]*+(?:[\n\r\f]|$))")
_ROMAN = {roman(number): number for number in range(40)}
_NUMBER = re.compile(r"\d(?<![\d.,]\d)\d{0,3}(?![.,]?\d)")

Key = tuple[str, int]
"""A line's text, perhaps less one number; and how far that number is from the page's."""


class Line(NamedTuple):
    start: int
    end: int
    text: str


class Page(NamedTuple):
    lines: list[Line]
    """The first and the last, without the footnotes."""
    end: int
    keys: dict[Line, list[Key]]
    """Of the lines that may be a header or a footer."""


class Furniture:
    """That of one text. If it has pages, they are read a few at a time, and only when asked for."""

    def __init__(self, text: str, words: Words) -> None:
        self.text, self.words = text, words
        page, of = one_of(words["page_words"]), one_of(words["page_of"])
        self.label = re.compile(rf"(?i)\b{page}\.? ?(\d{{1,4}})(?: ?(?:/|{of}) ?\d{{1,4}})?\b")
        self.caption = re.compile(caption_start(words.given("captions")))
        self.page_starts = [0, *(feed.end() for feed in re.finditer("\f", text))]
        self._blocks: dict[int, list[Span]] = {}
        self._groups: dict[int, list[Span]] = {}
        self._pages: dict[int, Page] = {}

    def starting(self, start: int, end: int) -> list[Span]:
        """The spans that start between two places."""
        if "\n" not in self.text and "\f" not in self.text:
            return []
        spans: list[Span] = []
        for block in range(start // _BLOCK, (end - 1) // _BLOCK + 1):
            if block not in self._blocks:
                self._blocks[block] = self._numbers(block * _BLOCK, (block + 1) * _BLOCK)
            spans += (span for span in self._blocks[block] if start <= span[0] < end)
        first, last = ((bisect_right(self.page_starts, at) - 1) // _GROUP for at in (start, end))
        for group in range(first, last + 1):
            if group not in self._groups:
                self._groups[group] = sorted(self._in_group(group))
            found = self._groups[group]
            spans += found[bisect_left(found, (start,)) : bisect_left(found, (end,))]
        return spans

    def _numbers(self, start: int, end: int) -> list[Span]:
        """Those of pages and of lines, between two places."""
        short = _SHORT_LINE.finditer(self.text, max(start - _LONGEST_LINE, 0), end + _LONGEST_NUMBER)
        pages = [
            line.span(1) for line in short if start <= line.start(1) < end and _is_page_number(line[1], self.label)
        ]
        return [*pages, *line_numbers(self.text, start, end, self.words)]

    def _in_group(self, group: int) -> list[Span]:
        """In a group of pages, by the evidence of those and their neighbours."""
        text, starts = self.text, self.page_starts
        if len(starts) == 1:
            lines = _lines(text)
            edges = _between_paragraphs(text, lines, set(self._page_numbers(lines)))
            return [*edges, *_in_margins(text, lines, self.words)]
        first, last = group * _GROUP, (group + 1) * _GROUP
        around = range(max(first - _NEIGHBOURS, 0), min(last + _NEIGHBOURS, len(starts)))
        self._pages |= {index: self._page(index) for index in around if index not in self._pages}
        pages = [self._pages[index] for index in around]
        lines = [line for page in pages for line in page.lines]
        own = starts[first], starts[last] if last < len(starts) else len(text)
        spans = [*_at_page_breaks(pages, own, self.label, self.words), *_in_margins(text, lines, self.words)]
        return [span for span in spans if own[0] <= span[0] < own[1]]

    def _page(self, index: int) -> Page:
        start, following = self.page_starts[index], self.page_starts[index + 1 : index + 2]
        page = self.text[start : following[0] - 1 if following else None]
        found = list(_LINE.finditer(self.text, start, start + _footnotes_start(page, self.caption)))
        del found[_LINES_OF_MARGIN:-_LINES_OF_MARGIN]
        lines = [Line(*line.span(), line[0]) for line in found]
        keys = {line: _keys(line.text, index + 1) for line in (*lines[:_MOST_LINES], *lines[-_MOST_LINES:])}
        return Page(lines, start + len(page.rstrip()), keys)

    def _page_numbers(self, lines: list[Line]) -> Iterator[Line]:
        return (line for line in lines if len(line.text) < _LONGEST_NUMBER and _is_page_number(line.text, self.label))


def _lines(text: str) -> list[Line]:
    return [Line(*line.span(), line[0]) for line in _LINE.finditer(text)]


def _footnotes_start(page: str, caption: re.Pattern[str]) -> int:
    """They follow the last blank line. They start with a caption, or one starts with a mark that the page has had."""
    body, _, notes = page.rpartition("\n\n")
    marks = re.findall(f"(?m)^(?:[{RAISED}]+|[{NOTE_SIGNS}])", notes)
    if body and (any(mark in body for mark in marks) or caption.match(notes)):
        return len(body)
    return len(page)


def _is_page_number(line: str, label: re.Pattern[str]) -> bool:
    """`Page 2`, `[Page 2 of 9]` or `- 2 -`."""
    return bool(label.fullmatch(line.strip("-–—=[]() ")) or re.fullmatch(r"[-–—] ?\d{1,4} ?[-–—]", line))


def _at_page_breaks(pages: list[Page], own: Span, label: re.Pattern[str], words: Words) -> Iterator[Span]:
    """From a line of each footer to a line of the next header: only a quote that turns the page can skip them."""
    keys = {line: each for page in pages for line, each in page.keys.items()}
    counts = Counter(key for page in pages for key in set(chain(*page.keys.values())))
    enough = 2 if len(pages) <= 6 else 3
    numbered_titles = {*_numbered_alike(pages, keys, 0), *_numbered_alike(pages, keys, -1)}

    def is_running(line: Line) -> bool:
        if line.text.lower() in words["negations"]:
            return False
        if _is_page_number(line.text, label) or any(counts[key] >= enough for key in keys[line]):
            return True
        if line in numbered_titles:
            return True
        # Seen once, it must give the number of this very page.
        numbered = line.text.isdecimal() or label.search(line.text[-20:]) or label.match(line.text)
        return (
            bool(numbered)
            and len(line.text) < _LONGEST_TITLE
            and any("#" in text and not off for text, off in keys[line])
        )

    def is_footer(line: Line) -> bool:
        """That of a first page may be put together from the words of the others, with numbers of its own."""
        if is_running(line):
            return True
        if line not in pages[0].lines[-1:] or not line.text[-1].isdecimal():
            return False
        own = _WORD.findall(line.text)
        others = {word for other in filter(is_running, keys) for word in _WORD.findall(other.text)}
        return len(own) >= _WORDS_OF_A_FOOTER and others.issuperset(own)

    for (page, page_end, _), (following, _, _) in pairwise(each for each in pages if each.lines):
        if not own[0] <= page_end < own[1]:
            continue
        footer = list(takewhile(is_footer, page[: -_MOST_LINES - 1 : -1]))
        header = list(takewhile(is_running, following[:_MOST_LINES]))
        starts, ends = [page[-1].end, *(line.start for line in footer)], [page_end, *(line.end for line in header)]
        yield from ((start, end) for start, end in product(starts, ends) if start < end)


def _numbered_alike(pages: list[Page], keys: dict[Line, list[Key]], edge: int) -> Iterator[Line]:
    """A chapter's header may be seen only once, but it has the page's number where many other pages have theirs."""
    alike: dict[tuple[bool, int], list[Line]] = {}
    for line in (lines[edge] for lines, _, _ in pages if lines):
        for text, off in keys[line][1:]:
            if len(text) < _LONGEST_TITLE and (text.startswith("# ") or text.endswith(" #")):
                alike.setdefault((text.startswith("#"), off), []).append(line)
    return (line for lines in alike.values() if len(lines) >= max(3, len(pages) / 3) for line in lines)


def _keys(line: str, page: int) -> list[Key]:
    """What a line has in common with itself on another page: all of it, or all but a number that counts the pages."""
    if len(line := " ".join(line.split())) > _LONGEST_LINE:
        return []
    numbers = [(*each.span(), int(each[0])) for each in _NUMBER.finditer(line)]
    # A preface counts its pages in Roman numerals.
    first, last = line.partition(" ")[0], line.rpartition(" ")[2]
    if first in _ROMAN:
        numbers.append((0, len(first), _ROMAN[first]))
    if last in _ROMAN and last != line:
        numbers.append((len(line) - len(last), len(line), _ROMAN[last]))
    return [(line, -1), *((f"{line[:start]}#{line[end:]}", 2 * (number - page)) for start, end, number in numbers)]


def _between_paragraphs(text: str, lines: list[Line], numbers: set[Line]) -> Iterator[Span]:
    """With no form feeds: lines that come back, where they stand beside a page's number or cut a sentence in two."""
    short = [line for line in lines if len(line.text) <= _LONGEST_LINE]
    running = numbers | _recurring(short, times=2)
    times = Counter(line.text for line in running)
    counting = {line for line in _recurring(sorted(running), times=3) if times[line.text] == 1}
    run: list[Line] = []
    before = None
    for line in lines:
        if line in running:
            run.append(line)
            continue
        if before and 0 < len(run) <= 2 * _MOST_LINES:
            gaps = text[before.end : run[0].start], text[run[-1].end : line.start]
            cuts_sentence = before.text[-1] not in ".!?:" and line.text.lstrip("(")[:1].islower()
            is_set_apart = any(gap.count("\n") > 1 for gap in gaps) or not counting.isdisjoint(run)
            if not numbers.isdisjoint(run) or (cuts_sentence and is_set_apart):
                yield from ((first.start, last.end) for first, last in product(run, run) if first.start < last.end)
        before, run = line, []


def _recurring(lines: list[Line], times: int) -> set[Line]:
    """Those that come back, never twice on a page, with at most one number changed, and that by a page or two."""
    alike: dict[str, list[Line]] = {}
    for line in lines:
        alike.setdefault(_NUMBER.sub("#", line.text), []).append(line)
    found = set()
    for group in alike.values():
        if len(group) >= times:
            following = [pair for pair in pairwise(group) if _follows(*pair)]
            if len(following) >= times - 1 and 2 * len(following) >= len(group) - 1:
                found |= {line for pair in following for line in pair}
    return found


def _follows(first: Line, second: Line) -> bool:
    numbers = zip(_NUMBER.findall(first.text), _NUMBER.findall(second.text), strict=False)
    steps = [int(new) - int(old) for old, new in numbers if old != new]
    return second.start - first.end >= _SHORTEST_PAGE and steps in ([], [1], [2])


def _in_margins(text: str, lines: list[Line], words: Words) -> Iterator[Span]:
    """A header that is printed in the margin, which a layout of the page puts beside the lines of the text."""
    notes = []
    for line in lines:
        if "   " not in line.text:
            if text.endswith(" " * _MARGIN, 0, line.start):
                notes.append(line)
            continue
        cells = re.split("   +", line.text)
        if len(cells) > 3 or max(cell.count(" ") for cell in cells) < _WORDS_OF_PROSE - 1:
            continue
        first, last = cells[0], cells[-1]
        notes += Line(line.start, line.start + len(first), first), Line(line.end - len(last), line.end, last)
    named = [note for note in notes if any(map(str.isalpha, note.text)) and note.text.lower() not in words["negations"]]
    return (note[:2] for note in _recurring(named, times=3))
