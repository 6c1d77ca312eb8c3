"""Edits to JSON text."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

from groundrules.documents.editing.brackets import regrouped
from groundrules.documents.editing.changes import (
    Change,
    Edit,
    additions,
    indent_before,
    is_same,
    scalar_text,
    spliced,
    unfaithful,
)
from groundrules.documents.json import Member, Members, member_at, members_at, parse_bytes

_INDENT = re.compile(r"\n([ \t]+)\S")
_COLON = re.compile(r'"(: ?)')


def edited_json(written: str, change: Change) -> str:
    """`written` has no byte-order mark, and any line ends in it are `\\n`."""
    if change.is_empty:
        return written
    written = spliced(written, json_edits(written, change))
    try:
        read_back = parse_bytes(written.encode())
    except ValueError:
        raise unfaithful() from None
    if not is_same(read_back, change.new):
        raise unfaithful()
    return written


def json_edits(text: str, change: Change, scanned: dict[int, Members] | None = None) -> Iterator[Edit]:
    """The edits to the one value in a text. `scanned` are the containers whose members have been found already."""
    return _Editor(text, scanned or {}).edits(len(text) - len(text.lstrip()), len(text.rstrip()), change, indent="")


class _Editor:
    def __init__(self, text: str, scanned: dict[int, Members]) -> None:
        self.text, self.scanned = text, scanned

    @cached_property
    def step(self) -> str | None:
        """One level of the text's indentation."""
        return found[1] if (found := _INDENT.search(self.text)) else None

    @cached_property
    def separators(self) -> tuple[str, str]:
        is_tight = (colon := _COLON.search(self.text)) and colon[1] == ":"
        return (",", ":") if is_tight else (", ", ": ")

    def written(self, value: Any, indent: str | None) -> str:
        """A new value, laid out as the text is. `indent` is that of its line, if it has one to itself."""
        if not isinstance(value, dict | list):
            return scalar_text(value)
        if indent is None or self.step is None:
            return json.dumps(value, ensure_ascii=False, separators=self.separators)
        text = json.dumps(value, ensure_ascii=False, separators=(",", self.separators[1]), indent=self.step)
        return text.replace("\n", f"\n{indent}")

    def edits(self, start: int, end: int, change: Change, indent: str | None) -> Iterator[Edit]:
        old, new = change.old, change.new
        kept: dict[Any, Any] = {}
        if isinstance(old, dict) and isinstance(new, dict):
            kept = {key: key for key in old if key in new}
        elif isinstance(old, list) and isinstance(new, list):
            kept = change.survivors()
        if not kept:
            yield Edit(start, end, self.written(new, indent))
            return
        for key, inner in change.differences(kept).items():
            key_start, value_start, value_end = cast(Member, member_at(self.text, start, key, self.scanned))
            if isinstance(inner.new, dict | list):
                yield from self.edits(value_start, value_end, inner, indent_before(self.text, key_start))
            else:
                yield Edit(value_start, value_end, scalar_text(inner.new))
        if len(old) == len(kept) == len(new):
            return
        members = self.scanned.get(start) or members_at(self.text, start)
        ranges = [(first, last) for first, _, last in members.values()]
        positions = {position for position, key in enumerate(members) if key in kept}
        indent = indent_before(self.text, ranges[max(positions)][0])
        if isinstance(new, list):
            added = {at: [self.written(item, indent) for item in items] for at, items in additions(kept, new).items()}
        else:
            colon = self.separators[1]
            fields = [self.written(key, None) + colon + self.written(new[key], indent) for key in new if key not in old]
            added = {max(positions): fields} if fields else {}
        yield from regrouped(self.text, ranges, positions, added, self.separators[0])
