"""Edits to JSON text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from groundrules.documents.editing.brackets import regrouped
from groundrules.documents.editing.changes import (
    BYTE_ORDER_MARK,
    Change,
    Edit,
    additions,
    edited,
    indent_before,
    is_same,
    unfaithful,
)
from groundrules.documents.json import members_at, parse_bytes

_INDENT = re.compile(r"\n([ \t]+)\S")
_COLON = re.compile(r'"(: ?)')
_scalar = json.JSONEncoder(ensure_ascii=False).encode


def edited_json(written: str, change: Change) -> str:
    if change.is_empty:
        return written
    written = edited(written, lambda text: json_edits(text, change))
    with suppress(ValueError):
        if is_same(parse_bytes(written.removeprefix(BYTE_ORDER_MARK).encode()), change.new):
            return written
    raise unfaithful()


def json_edits(text: str, change: Change, start: int = 0, end: int | None = None) -> list[Edit]:
    """The edits to the one value in a text, or in a range of it."""
    value = text[start:end]
    edits = _Editor(value).edits(len(value) - len(value.lstrip()), len(value.rstrip()), change, indent="")
    return [Edit(start + edit.start, start + edit.end, edit.text) for edit in edits] if start else list(edits)


class _Editor:
    def __init__(self, text: str) -> None:
        self.text = text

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
            return _scalar(value)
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
        members = members_at(self.text, start)
        for key, inner in change.differences(kept).items():
            key_start, value_start, value_end = members[key]
            if isinstance(inner.new, dict | list):
                yield from self.edits(value_start, value_end, inner, indent_before(self.text, key_start))
            else:
                yield Edit(value_start, value_end, _scalar(inner.new))
        if len(old) == len(kept) == len(new):
            return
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
