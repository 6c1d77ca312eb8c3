"""Where a part of a string is in the text that the string was read from."""

import json

from groundrules.errors import Source, Span


class Substring(Span):
    """A part of a string, which a pointer and a line are not enough to find."""

    in_string: tuple[int, int]
    """Where it starts and ends in the string, which its text may spell with escapes."""


def substring(source: Source, start: int, end: int, in_string: tuple[int, int]) -> Substring:
    span = Substring(source, start, end)
    span.in_string = in_string
    return span


def narrowed(whole: Span, value: str, start: int, end: int) -> Span:
    """The place of `value[start:end]`, given that of `value`. Where it cannot be told, it is that of the whole."""
    text, part = whole.source.text, value[start:end]
    # Unless it has escapes or indentation, a string is in the text as it stands, perhaps after a quotation mark.
    for offset in (whole.start, whole.start + 1):
        if text.startswith(value[:end], offset):
            return substring(whole.source, offset + start, offset + end, (start, end))
    limit = whole.end if whole.end - whole.start >= len(value) else len(text)
    for written in (part, json.dumps(part, ensure_ascii=False)[1:-1], json.dumps(part)[1:-1]):
        pieces = text[whole.start : limit].split(written, (earlier := value.count(part, 0, start)) + 1) if part else []
        if len(pieces) == earlier + 2:
            stop = limit - len(pieces[-1])
            return substring(whole.source, stop - len(written), stop, (start, end))
    return whole
