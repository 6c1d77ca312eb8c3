"""Removing and adding members between brackets, as JSON and YAML's flow style write them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from groundrules.documents.editing.changes import Edit, indent_before

_COMMA = re.compile(r"(?:\s|#.*)*+,")
_SPACE = re.compile(r"\s*")
_REST_OF_LINE = re.compile(r"[ \t]*(?:#.*)?\n")


def regrouped(
    text: str, members: Sequence[tuple[int, int]], kept: Collection[int], added: Mapping[int, Sequence[str]], comma: str
) -> Iterator[Edit]:
    """Keep only some members, at least one, and add others after those at given positions.

    `members` has the range of each, with its key. `comma` goes between members that share a line.
    """
    first, last = min(kept), max(kept)
    for position, written in added.items():
        start, end = members[max(position, first)]
        indent = indent_before(text, start)
        between = comma if indent is None else f",\n{indent}"
        if position < first:
            yield Edit(start, start, between.join(written) + between)
        else:
            yield Edit(end, end, between + between.join(written))
    for position, (start, end) in enumerate(members):
        if position not in kept:
            yield _removal(text, start, end, is_trailing=position > last)
    ends_in_comma = _COMMA.match(text, members[-1][1])
    if not ends_in_comma and (spare := _COMMA.match(text, members[last][1])):
        yield Edit(spare.end() - 1, spare.end())


def _removal(text: str, start: int, end: int, *, is_trailing: bool) -> Edit:
    """A member goes with its comma; and with its lines, if it has them to itself."""
    if comma := _COMMA.match(text, end):
        end = comma.end()
    indent, rest = indent_before(text, start), _REST_OF_LINE.match(text, end)
    if indent is not None and rest:
        return Edit(start - len(indent), rest.end())
    if is_trailing or rest:
        while indent is None and text[start - 1] == " ":
            start -= 1
        return Edit(start, end)
    return Edit(start, space.end() if (space := _SPACE.match(text, end)) else end)
