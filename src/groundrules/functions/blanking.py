"""Striking parts out of a text, so that a pattern does not see them."""

from collections.abc import Iterable


def blanked(text: str, spans: Iterable[tuple[int, int]], blank: str) -> str:
    """The text with a blank for each character of the spans, which may overlap, and all else in its place."""
    pieces, at = list[str](), 0
    for start, end in sorted(spans):
        if end > at:
            pieces += text[at:start], blank * (end - max(start, at))
            at = end
    return "".join(pieces) + text[at:]
