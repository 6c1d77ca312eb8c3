"""The lines of an artifact round a finding."""

from typing import NamedTuple

from groundrules.errors import Span

_LINES_ROUND = 2
_MOST_MARKED_LINES = 8
_WIDTH = 400


class Line(NamedTuple):
    number: int | None
    before: str
    marked: str
    after: str


def excerpt(span: Span) -> list[Line]:
    text, starts, first_line = span.source.text, span.source.line_starts, span.source.first_line
    first = span.line - first_line
    last = Span(span.source, max(span.start, span.end - 1), span.end).line - first_line
    is_cut = last - first >= _MOST_MARKED_LINES
    stop = first + _MOST_MARKED_LINES if is_cut else last + _LINES_ROUND + 1
    lines = []
    for index in range(max(first - _LINES_ROUND, 0), min(stop, len(starts))):
        start, end = starts[index], starts[index + 1] - 1 if index + 1 < len(starts) else len(text)
        if start < len(text):
            lines.append(Line(index + first_line, *_window(text, start, end, span)))
    if is_cut:
        lines.append(Line(None, "…", "", ""))
    return lines


def _window(text: str, start: int, end: int, span: Span) -> tuple[str, str, str]:
    """One line in three parts. A long one is cut, so as to keep the start of the span."""
    left = max(start, span.start - _WIDTH // 4) if end - start > _WIDTH and span.start <= end else start
    right = min(end, left + _WIDTH)
    opens, closes = (min(max(at, left), right) for at in (span.start, span.end))
    opening = "…" if left > start else ""
    closing = "…" if right < end else ""
    return opening + text[left:opens], text[opens:closes], text[closes:right] + closing
