"""Text with some of its parts marked."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from groundrules.errors import counted

_LONGEST_STRETCH = 4000

Kind = Literal["found", "near", "differs", "gap"]


class Mark(NamedTuple):
    start: int
    end: int
    kind: Kind = "found"


Marked = list[tuple[str, Kind | None]]
"""A text in stretches. A `gap` is the page's own note of what it leaves out."""


def marked(text: str, marks: Sequence[Mark] = (), start: int = 0, end: int | None = None) -> Marked:
    """`text[start:end]`, cut at each mark. The later mark is on top. A very long stretch loses its middle."""
    end = len(text) if end is None else end
    cuts = {start, end, *(at for mark in marks for at in (mark.start, mark.end) if start < at < end)}
    stretches: Marked = []
    for first, last in pairwise(sorted(cuts)):
        kind = next((mark.kind for mark in reversed(marks) if mark.start <= first < mark.end), None)
        if (excess := last - first - _LONGEST_STRETCH) > 0:
            half = _LONGEST_STRETCH // 2
            stretches += [(text[first : first + half], kind), (f"{counted(excess, 'character')} left out", "gap")]
            first = last - half
        stretches.append((text[first:last], kind))
    return stretches


def in_context(text: str, marks: Sequence[Mark], reach: int, start: int = 0, end: int | None = None) -> Marked:
    """The first mark, with the whole words of `text[start:end]` that are within `reach` characters of it."""
    end = len(text) if end is None else end
    left, right = max(start, marks[0].start - reach), min(end, marks[0].end + reach)
    before: Marked = []
    after: Marked = []
    if left > start:
        left, before = text.find(" ", left, marks[0].start) + 1 or left, [("…", None)]
    if right < end:
        space = text.rfind(" ", marks[0].end, right)
        right, after = right if space < 0 else space, [("…", None)]
    return [*before, *marked(text, marks, left, right), *after]
