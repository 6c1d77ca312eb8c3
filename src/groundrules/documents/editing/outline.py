"""Where each part of a YAML text is written. An alias is a part of its own here, as it is not in a loaded value."""

from collections.abc import Callable, Iterator
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from groundrules.documents.yaml import events_of


class Node:
    """A scalar, an alias or a collection. Its range takes in its anchor and tag, and no comment after it."""

    __slots__ = ("anchor", "children", "end", "is_linked", "start", "style", "text")

    start: int
    end: int
    style: str
    """`block` or `flow` for a collection, `pair` for the mapping in `[a: 1]`, `*` for an alias, or a scalar's mark."""
    text: str
    anchor: str | None
    children: list["Node"]
    """A mapping's are its keys and values in turn."""
    is_linked: bool
    """Whether it is or holds an anchor or an alias."""


def outlines(text: str) -> Iterator[tuple[int, Node]]:
    """The start and the root of each document, in a text that is known to load."""
    take = events_of(text)
    take()
    while not isinstance(start := take(), yaml.StreamEndEvent):
        yield start.start_mark.index, _node(text, take(), take)
        take()


def _node(text: str, event: Any, take: Callable[[], Any]) -> Node:
    node, kind = Node(), type(event)
    node.start, node.end, node.anchor = event.start_mark.index, event.end_mark.index, event.anchor
    node.is_linked = node.anchor is not None
    if kind is ScalarEvent:
        node.style, node.text = event.style or "", event.value
        if node.style == "|" or node.style == ">":
            node.end = node.start + len(text[node.start : node.end].rstrip())
        return node
    if kind is AliasEvent:
        node.style = "*"
        return node
    node.children = children = []
    closing: Any = MappingEndEvent if kind is MappingStartEvent else SequenceEndEvent
    while type(inner := take()) is not closing:
        children.append(child := _node(text, inner, take))
        if child.is_linked:
            node.is_linked = True
    if event.flow_style and inner.end_mark.index > inner.start_mark.index:
        node.style, node.end = "flow", inner.end_mark.index
    else:
        node.style, node.end = "pair" if event.flow_style else "block", children[-1].end
    return node
