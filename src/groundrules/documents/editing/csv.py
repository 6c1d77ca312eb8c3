"""Edits to CSV text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from groundrules.documents.columns import columns_for
from groundrules.documents.csv import find_layout, rows_of
from groundrules.documents.document import Shape
from groundrules.documents.editing.changes import Change, Edit, is_same
from groundrules.documents.values import to_json
from groundrules.errors import Source

_Fields = dict[tuple[str, ...], Any]
_THREE_DECIMALS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")


def csv_edits(
    text: str, shape: Shape, rows: Mapping[int, Change | None], added: Mapping[int, Sequence[Any]]
) -> Iterator[Edit]:
    """By the offset of a row: its change, or `None` if it goes; and new rows to follow it, or the header for -1."""
    source = Source("", text)
    separator, header = find_layout(source, shape)
    paths = [column and column.path for column in columns_for(header.cells, shape)]
    values = [change.new for change in rows.values() if change] + [row for some in added.values() for row in some]
    more = [path for path in dict.fromkeys(path for value in values for path in _fields(value)) if path not in paths]
    table = _Table(separator, [*paths, *more])
    for row in rows_of(source, separator):
        _, start, end = row.span
        if row.line < header.line:
            continue
        if row.line == header.line:
            yield Edit(end, end, "".join(separator + table.cell(".".join(path)) for path in more))
            start = -1
        elif start in rows and rows[start] is None:
            yield Edit(start, end + 1)
        elif start in rows or more:
            change = rows.get(start)
            old, new = (_fields(change.old), _fields(change.new)) if change else ({}, {})
            yield from table.edits(text, start, end, old, new)
        for value in added.get(start, ()):
            yield Edit(end + 1, end + 1, table.row(_fields(value)) + "\n")


def _fields(value: Any, path: tuple[str, ...] = ()) -> _Fields:
    if not isinstance(value, dict):
        return {path: value}
    return {inner: leaf for key, item in value.items() for inner, leaf in _fields(item, (*path, key)).items()}


class _Table:
    def __init__(self, separator: str, paths: Sequence[Any]) -> None:
        self.separator, self.paths = separator, paths
        mark = re.escape(separator)
        self.cells = re.compile(rf' *+("(?:[^"]|"")*+"|[^{mark}]*){mark}')

    def row(self, fields: _Fields) -> str:
        return self.separator.join(self.cell(fields.get(path)) for path in self.paths)

    def edits(self, text: str, start: int, end: int, old: _Fields, new: _Fields) -> Iterator[Edit]:
        cells = list(self.cells.finditer(text[start:end] + self.separator))
        for path, cell in zip(self.paths, cells, strict=False):
            if not is_same(old.get(path), new.get(path)):
                written = cell[1].rstrip()
                yield Edit(at := start + cell.start(1), at + len(written), self.cell(new.get(path), written))
        yield Edit(end, end, "".join(self.separator + self.cell(new.get(path)) for path in self.paths[len(cells) :]))

    def cell(self, value: Any, was: str = "") -> str:
        """A value as a cell, written as the one that it replaces was."""
        text = "" if value is None else value if isinstance(value, str) else to_json(value)
        if isinstance(value, bool) and was.strip('"').lower() in ("yes", "no"):
            text = "yes" if value else "no"
        if isinstance(value, float):
            # Three decimals could be read as thousands.
            text += "0" if _THREE_DECIMALS.fullmatch(text) else ""
            if "," in was or (self.separator == ";" and "." not in was):
                text = text.replace(".", ",")
        if was.startswith('"') or {self.separator, '"', "\n"} & set(text):
            return '"' + text.replace('"', '""') + '"'
        return text
