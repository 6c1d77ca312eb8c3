"""Texts that keep the layout of their pages, with two columns side by side, put into the order of reading."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from groundrules.functions.matching.corpus import Corpus, Span

_LINES_OF_A_COLUMN, _WORDS_OF_A_LINE = 5, 3
# How far a line of the left column may push its neighbour to the right.
_SLACK = 4


class Reordered:
    """One text, with the left column of each page before the right."""

    def __init__(self, text: str, lines: list[Span]) -> None:
        self.lines = lines
        self.text = "\n".join(text[start:end] for start, end in lines)
        self.starts = list(accumulate((end - start + 1 for start, end in lines), initial=0))

    def as_laid_out(self, start: int, end: int) -> Span:
        """The least of the original text that has all of a span."""
        first, last = (bisect_right(self.starts, at) - 1 for at in (start, max(start, end - 1)))
        pieces = self.lines[first : last + 1]
        pieces[-1] = pieces[-1][0], pieces[-1][0] + end - self.starts[last]
        pieces[0] = pieces[0][0] + start - self.starts[first], pieces[0][1]
        return min(start for start, _ in pieces), max(end for _, end in pieces)


class Columns:
    """`corpus` has the texts of another that have columns, reordered. `positions` says where each is in that other."""

    def __init__(self, laid_out: Corpus) -> None:
        self.laid_out, self.positions, self.texts = laid_out, list[int](), list[Reordered]()
        for position in laid_out.irregular if "\n" in laid_out.signs else ():
            text = laid_out.texts[position]
            # Once a text has prose on both sides, code or a figure may stand beside it on another page.
            if "   " in text and any(_gutter(page, sides=2) for page in text.split("\f")):
                self.positions.append(position)
                self.texts.append(Reordered(text, list(_in_order(text))))

    @cached_property
    def corpus(self) -> Corpus:
        corpus = Corpus([each.text for each in self.texts], self.laid_out.words.lexicon)
        # What is left of a layout is not reordered again.
        corpus.columns = Columns(Corpus([]))
        return corpus

    def as_laid_out(self, start: int, end: int) -> Span:
        """A span of this corpus, as one of the other."""
        n = self.corpus.position(start)
        written = self.texts[n].as_laid_out(*self.corpus.written_span(n, start, end))
        start, end = (self.laid_out.place(self.positions[n], at) for at in written)
        return start + (self.laid_out.joined[start] == " "), end


def columns_of(corpus: Corpus) -> Columns:
    if corpus.columns is None:
        corpus.columns = Columns(corpus)
    columns: Columns = corpus.columns
    return columns


def _in_order(text: str) -> Iterator[Span]:
    for page in re.finditer(r"[^\f]++|\f", text):
        if (gutter := _gutter(page[0], sides=1)) is None:
            yield page.span()
            continue
        start, right = page.start(), list[Span]()
        for line in page[0].split("\n"):
            cut = _cut(line, gutter)
            if cut is None:
                yield from right
                right = []
            elif cut < len(line):
                right.append((start + cut, start + len(line)))
            if cut is None or line[:cut].strip():
                yield start, start + len(line[:cut].rstrip())
            start += len(line) + 1
        yield from right


def _gutter(page: str, sides: int) -> int | None:
    """Where the right column starts. Unlike the cells of a table, the lines of so many sides run on in lower case."""
    starts: Counter[int] = Counter()
    for line in page.split("\n") if "   " in page else ():
        left, _, right = line.strip().rpartition("   ")
        words = left.split(), right.split()
        if left and sum(len(side) >= _WORDS_OF_A_LINE and side[0][0].islower() for side in words) >= sides:
            starts[line.rindex(right.lstrip())] += 1
    return next((start for start, lines in starts.most_common(1) if lines >= _LINES_OF_A_COLUMN), None)


def _cut(line: str, gutter: int) -> int | None:
    """Where a line's part of the right column starts. `None` if it is in neither: it has both, or is centred."""
    for gap in re.finditer("  +", line):
        if gap.start() <= gutter + _SLACK and gap.end() >= gutter - 1:
            return gap.end()
    is_centred = line.strip() and line.startswith(" " * (gutter // 2))
    return None if len(line.rstrip()) > gutter + _SLACK or is_centred else len(line)
