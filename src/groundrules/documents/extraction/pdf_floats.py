"""Tables and figures that a typesetter has put in the middle of a sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from groundrules.documents.captions import caption_start

CAPTION = re.compile(caption_start())
_WORD = re.compile(r"[^\W\d_]{2,}")
_WORDS_OF_PROSE, _LINES_OF_A_COLUMN, _LINES_OF_A_CAPTION = 5, 3, 12
# Of the size of the type: the widest step between two lines of a paragraph, and the deepest indent.
_LEADING, _INDENT = 1.6, 2.1
_FULL, _SAME_SIZE = 0.85, 0.03
_STOPS = (".", "!", "?", ":", "。")


class Line(NamedTuple):
    text: str
    start: complex
    """Where it is: along the line, and up from that."""
    width: float
    size: float


def floating(lines: list[Line]) -> list[int]:
    """The positions of the lines of each float that parts a sentence, from its caption on."""
    wordy = [line for line in lines if len(_WORD.findall(line.text)) >= _WORDS_OF_PROSE]
    if len(wordy) < _LINES_OF_A_COLUMN:
        return []
    body, found = _Body(wordy), list[int]()
    for is_prose, group in groupby(_blocks(lines, body.step), lambda block: body.has(lines[block.start : block.stop])):
        blocks = list(group)
        first, last = blocks[0].start, blocks[-1].stop
        captions = [n for n in range(first, last) if _is_caption(lines[n])]
        if not is_prose and captions and _parts_sentence(body, lines, first, last):
            found += [*range(captions[0], last), *range(first, captions[0])]
    return found


class _Body:
    """How the running text of a page is set."""

    def __init__(self, wordy: list[Line]) -> None:
        [(self.size, _)] = Counter(line.size for line in wordy).most_common(1)
        own = [line for line in wordy if self._has_size(line)]
        self.width = median(line.width for line in own)
        starts = Counter(round(line.start.real) for line in own)
        self.margins = [start for start, count in starts.items() if count >= _LINES_OF_A_COLUMN]
        steps = [(one.start - other.start).imag for one, other in pairwise(own)]
        usual = median([step for step in steps if step > 0] or [0])
        self.step = max(_LEADING * self.size, usual + self.size / 3)

    def has(self, block: list[Line]) -> bool:
        if _is_caption(block[0]) and len(block) <= _LINES_OF_A_CAPTION:
            return False
        return any(map(self._is_prose, block))

    def _is_prose(self, line: Line) -> bool:
        """It starts at a margin, and fills its column with words or ends a sentence."""
        is_at_margin = any(-1 <= line.start.real - margin <= _INDENT * self.size for margin in self.margins)
        if not (is_at_margin and self._has_size(line)):
            return False
        words = _WORD.findall(line.text)
        if line.text.rstrip().endswith(_STOPS):
            return bool(words)
        return line.width >= _FULL * self.width and len(words) >= max(_WORDS_OF_PROSE, len(line.text.split()) / 2)

    def _has_size(self, line: Line) -> bool:
        return abs(line.size - self.size) <= _SAME_SIZE * self.size


def _blocks(lines: list[Line], step: float) -> Iterator[slice]:
    """A wide gap parts two, and so does the way up to the next column."""
    first = 0
    for n in range(1, len(lines)):
        if abs((lines[n].start - lines[n - 1].start).imag) > step:
            yield slice(first, n)
            first = n
    yield slice(first, len(lines))


def _is_caption(line: Line) -> bool:
    return CAPTION.match(line.text) is not None


def _parts_sentence(body: _Body, lines: list[Line], first: int, last: int) -> bool:
    """The text after it goes on in lower case, or the text before it fills its line and is unfinished."""
    if last < len(lines) and lines[last].text[0].islower():
        return True
    is_after_full_line = first > 0 and lines[first - 1].width >= _FULL * body.width
    return is_after_full_line and not lines[first - 1].text.rstrip().rstrip('”’")').endswith(_STOPS)
