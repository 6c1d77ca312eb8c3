"""The lines of an artifact at a place."""

from typing import NamedTuple

from groundrules.cli.output.page.marks import Mark, Marked, marked
from groundrules.errors import Span

_MOST_MARKED_LINES = 20
_LONGEST_MARK = 2000
_REACH = 200


class Line(NamedTuple):
    number: int | None
    text: Marked


def excerpt(span: Span, lines_round: int) -> list[Line]:
    text, starts, first_line = span.source.text, span.source.line_starts, span.source.first_line
    first = span.line - first_line
    last = Span(span.source, max(span.start, span.end - 1), span.end).line - first_line
    is_cut = last - first >= _MOST_MARKED_LINES
    stop = first + _MOST_MARKED_LINES if is_cut else last + lines_round + 1
    bounds = {
        index + first_line: (starts[index], starts[index + 1] - 1 if index + 1 < len(starts) else len(text))
        for index in range(max(first - lines_round, 0), min(stop, len(starts)))
        if starts[index] < len(text)
    }
    openings = [text[start : min(end, start + _REACH)] for start, end in bounds.values()]
    indent = min((len(each) - len(each.lstrip()) for each in openings if each.strip()), default=0)
    lines = [Line(number, _window(span, min(start + indent, end), end)) for number, (start, end) in bounds.items()]
    return [*lines, Line(None, [("…", None)])] if is_cut else lines


def _window(span: Span, start: int, end: int) -> Marked:
    """One line. A long one is cut to what is marked, and a little on each side."""
    left, right = start, min(end, start + _REACH)
    if span.start <= end and span.end > start:
        left = max(start, span.start - _REACH)
        right = min(end, span.end + _REACH, max(start, span.start) + _LONGEST_MARK)
    opening: Marked = [("…", None)] if left > start else []
    closing: Marked = [("…", None)] if right < end else []
    return [*opening, *marked(span.source.text, [Mark(span.start, span.end)], left, right), *closing]
