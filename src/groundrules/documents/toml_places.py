"""Where each value of a valid TOML text is written. The parser keeps no places."""

import re
import tomllib
from functools import cached_property

from groundrules.documents.values import Path
from groundrules.errors import Source, Span

_STRING = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_LONG_STRING = r'"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}' r"|'''.*?'{3,5}"
_KEY_PART = re.compile(rf"[\w-]++|{_STRING}")
_KEY = rf"(?P<key>(?:{_KEY_PART.pattern}|[ \t.])++)"
_HEADER = re.compile(rf"\[(?P<is_item>\[)?{_KEY}\]++")
_ASSIGNMENT = re.compile(rf"{_KEY}=[ \t]*+")
_SCALAR = re.compile(rf"{_LONG_STRING}|{_STRING}|[^\s,\]}}#]++(?: \d[^\s,\]}}#]*+)?", re.DOTALL)
_GAP = re.compile(r"(?:[\s,]++|#.*+)*+")


class TomlLocator:
    """Finds paths in valid TOML. The text is scanned once, when the first path is asked for."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def spans(self) -> dict[Path, Span]:
        return _Scan(self.source).spans

    def __call__(self, path: Path) -> Span:
        while path and path not in self.spans:
            path = path[:-1]
        return self.spans[path]


class _Scan:
    def __init__(self, source: Source) -> None:
        self.source, self.text = source, source.text
        self.last_items: dict[Path, int] = {}
        """For each array of tables, the position of the one that later headers extend."""
        position = self.skip(0)
        self.spans: dict[Path, Span] = {(): Span(source, position, position + 1)}
        table: Path = ()
        while position < len(self.text):
            if header := _HEADER.match(self.text, position):
                table, position = self.table(header), header.end()
                self.note(table, *header.span())
            else:
                position = self.member(table, position)
            position = self.skip(position)

    def skip(self, position: int) -> int:
        return gap.end() if (gap := _GAP.match(self.text, position)) else position

    def note(self, path: Path, start: int, end: int) -> None:
        """A table that has no header of its own is where it is first named."""
        self.spans[path] = span = Span(self.source, start, end)
        while (path := path[:-1]) not in self.spans:
            self.spans[path] = span

    def table(self, header: re.Match[str]) -> Path:
        *outer, name = _keys(header["key"])
        path: Path = ()
        for key in outer:
            path = (*path, key)
            if path in self.last_items:
                path = (*path, self.last_items[path])
        path = (*path, name)
        if not header["is_item"]:
            return path
        self.last_items[path] = self.last_items.get(path, -1) + 1
        return (*path, self.last_items[path])

    def member(self, table: Path, start: int) -> int:
        assignment = _ASSIGNMENT.match(self.text, start)
        assert assignment
        return self.value((*table, *_keys(assignment["key"])), start, assignment.end())

    def value(self, path: Path, start: int, value_start: int) -> int:
        """Notes a value, from `start` where its key is, and all that is in it. Returns its end."""
        if scalar := self.text[value_start] not in "[{" and _SCALAR.match(self.text, value_start):
            self.note(path, start, scalar.end())
            return scalar.end()
        is_table, position, count = self.text[value_start] == "{", self.skip(value_start + 1), 0
        while self.text[position] not in "]}":
            end = self.member(path, position) if is_table else self.value((*path, count), position, position)
            position, count = self.skip(end), count + 1
        self.note(path, start, position + 1)
        return position + 1


def _keys(dotted: str) -> list[str]:
    return [tomllib.loads(f"key = {part}")["key"] if part[0] in "\"'" else part for part in _KEY_PART.findall(dotted)]
