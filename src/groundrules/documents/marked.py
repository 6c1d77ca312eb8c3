"""Dicts and lists that know where each of their members was written."""

import re
from typing import Any

from groundrules.documents.values import Path
from groundrules.errors import Span

_BEFORE_TEXT = re.compile(r"""(?:&\S+\s+)?(?:[|>].*|['"])?""")


class MarkedDict(dict[str, Any]):
    __slots__ = ("key_spans", "span", "spans")

    def __init__(self, span: Span) -> None:
        self.span = span
        self.key_spans: dict[str, Span] = {}
        self.spans: dict[str, Span] = {}

    def put(self, key: str, value: Any, key_span: Span, span: Span) -> None:
        self[key] = value
        self.key_spans[key] = key_span
        self.spans[key] = span

    def take(self, key: str, other: "MarkedDict") -> None:
        """Copy a member of another mapping, with its place."""
        self.put(key, other[key], other.key_spans[key], other.spans[key])

    def copy(self) -> "MarkedDict":
        return self.without()

    def without(self, *keys: str) -> "MarkedDict":
        copy = MarkedDict(self.span)
        for key in self:
            if key not in keys:
                copy.take(key, self)
        return copy


class MarkedList(list[Any]):
    __slots__ = ("span", "spans")

    def __init__(self, span: Span) -> None:
        self.span = span
        self.spans: list[Span] = []

    def put(self, index: int, value: Any, span: Span) -> None:
        self.insert(index, value)
        self.spans.insert(index, span)

    def copy(self) -> "MarkedList":
        copy = MarkedList(self.span)
        copy += self
        copy.spans += self.spans
        return copy

    def discard(self, index: int) -> None:
        del self[index], self.spans[index]


def unmarked(value: Any) -> Any:
    """A copy made of ordinary dicts and lists, in which nothing is shared."""
    if type(value) is MarkedDict:
        return {key: unmarked(item) for key, item in value.items()}
    return list(map(unmarked, value)) if type(value) is MarkedList else value


def rewritten(value: Any, pattern: str, replacement: str) -> Any:
    """A copy with a pattern replaced in every text but the keys. What YAML aliases share is copied once."""
    copies: dict[int, Any] = {}

    def copied(value: Any) -> Any:
        if isinstance(value, str):
            return re.sub(pattern, lambda _: replacement, value)
        if not isinstance(value, MarkedDict | MarkedList):
            return value
        if id(value) not in copies:
            copy: Any = value.copy()
            for key in value.keys() if isinstance(value, dict) else range(len(value)):
                copy[key] = copied(copy[key])
            copies[id(value)] = copy
        return copies[id(value)]

    return copied(value)


def locate(value: Any, path: Path, *, key: bool = False) -> Span | None:
    """Where the value at a path was written, or its key. A path that breaks off gives its last good step.

    A mapping or list is placed at its key, since its members often start on the next line.
    """
    span: Span | None = getattr(value, "span", None)
    for step in path:
        if isinstance(value, MarkedDict) and isinstance(step, str) and step in value:
            span = (value.key_spans if key or isinstance(value[step], dict | list) else value.spans)[step]
            value = value[step]
        elif isinstance(value, MarkedList) and isinstance(step, int) and step < len(value):
            span, value = value.spans[step], value[step]
        else:
            break
    return span


def within(span: Span, value: str, start: int, end: int) -> Span:
    """The part of a scalar's span that holds `value[start:end]`, despite quotes, escapes and folded lines."""
    raw = span.text
    position = _BEFORE_TEXT.match(raw).end()  # type: ignore[union-attr]
    found = []
    for index, character in enumerate(value[:end]):
        if not character.isspace():
            position = raw.find(character, position) + 1
            if not position:
                return span
            if index >= start:
                found.append(span.start + position)
    return Span(span.source, found[0] - 1, found[-1]) if found else span
