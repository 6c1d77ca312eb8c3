"""Rows of cells as objects. Each row is a title, the header, an object or a fault: none is passed over."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, NoReturn

from groundrules.documents.cells import cell_reader, is_number
from groundrules.documents.columns import Column, column_for, columns_for, implied_objects
from groundrules.documents.document import Document, Shape
from groundrules.errors import Fault, Span, counted, listing

TOP_ROWS = 20
"""The header is among this many rows."""

SEPARATORS = ",;\t|"

_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_SEPARATED_NUMBER = re.compile(rf"\D[{SEPARATORS}]-?\d")
_LABEL = re.compile(r"#|.*:\Z")
_ABSENT = object()


class Row(NamedTuple):
    """A row that is not blank. Its cells have no space around them."""

    line: int
    cells: list[str]
    locate: Callable[[Any], Span]
    fault: Fault | None = None
    """Why it could not be read."""

    @property
    def span(self) -> Span:
        return self.locate(())


def fields_named(cells: Iterable[str], shape: Shape) -> int:
    return len({column.path for cell in cells if cell and (column := column_for(cell, shape)).known})


def find_header(top: Sequence[Row], shape: Shape) -> int | None:
    """The position of the first row that names a field, unless the very next names more: a title may name one too."""
    if not shape.names:
        return 0 if top else None
    position, most = None, 0
    for index, row in enumerate(top):
        if (named := fields_named(row.cells, shape)) > most:
            position, most = index, named
        elif position is not None:
            break
    return position


def read_table(rows: Iterator[Row], shape: Shape, points_may_group: Callable[[], bool]) -> Iterator[Document]:
    """A document a row. A fault in the header is raised. `points_may_group` says whether `1.500` is in doubt."""
    top = list(islice(rows, TOP_ROWS))
    table = Table(top, shape, points_may_group)
    yield from table.above
    yield from table.read(chain(top[table.position + 1 :], rows))


class Table:
    """Finds the header among the top rows, and reads the rows below it."""

    def __init__(self, top: list[Row], shape: Shape, points_may_group: Callable[[], bool]) -> None:
        position = find_header(top, shape)
        if position is None or top[position].fault:
            raise _no_header(top, shape)
        self.position, self.header = position, Header(top[position], shape, points_may_group)
        message = f"this row is above the header on line {self.header.row.line}, and may be data"
        help = "move it below the header; if it is a title, keep it to one cell"
        self.above = [
            Document.unreadable(row.fault or Fault(message, row.span, help), row.line)
            for row in top[:position]
            if row.fault or not self.header.is_title(row)
        ]

    def read(self, rows: Iterable[Row]) -> Iterator[Document]:
        for row in rows:
            header = self.header
            if row.fault:
                yield Document.unreadable(row.fault, row.line)
            elif not header.is_rival(row):
                yield header.document(row)
            # A repeat, as where exports were joined, cannot be data if some column takes no text.
            elif row.cells != header.row.cells or header.takes_only_text:
                yield Document.unreadable(Fault("a second header is here", row.span, "keep to one table"), row.line)
                self.header = header.followed_by(row)


def _no_header(top: list[Row], shape: Shape) -> Fault:
    if top[0].fault:
        return top[0].fault
    for row in top[:3]:
        columns_for(list(dict.fromkeys(row.cells)), shape, row.span)
    return Fault("no header row was found", top[0].span, f"name columns such as {listing(shape.names)}")


class Header:
    """The row that names the columns, and what it makes of other rows."""

    def __init__(self, row: Row, shape: Shape, points_may_group: Callable[[], bool]) -> None:
        self.row, self.shape, self.points_may_group = row, shape, points_may_group
        self.columns = columns_for(row.cells, shape, row.span)
        self.named = [column for column in self.columns if column]
        self.takes_only_text = all("string" in column.shape.kinds for column in self.named)
        self._fields = [_field(column, points_may_group) for column in self.columns]
        self._implied = implied_objects([column.path for column in self.named], shape)
        titles = [*shape.names, *(column.title for column in self.named if column.known)]
        self.titles = {title.lower().replace("_", space) for title in titles for space in ("_", " ", "-", "")}

    def followed_by(self, row: Row) -> "Header":
        try:
            return Header(row, self.shape, self.points_may_group)
        except Fault:
            # The row is reported already, and those under it must be judged somehow.
            return self

    def is_title(self, row: Row) -> bool:
        """Whether a row above this one cannot be data."""
        filled = [cell for cell in row.cells if cell]
        for column, cell in zip(self.columns, row.cells, strict=False):
            if column and column.known and "number" in column.shape.kinds and is_number(cell):
                return bool(_LABEL.match(filled[0]))
        if len(self.named) == 1 and self.takes_only_text:
            return row.line < self.row.line - 1 and not fields_named(filled, self.shape)
        if len(filled) == 1:
            # It may be a row of a table with another separator.
            return not _SEPARATED_NUMBER.search(filled[0]) and fields_named(_SEPARATOR.split(filled[0]), self.shape) < 2
        is_prose = row.span.text.count(", ") == len(filled) - 1 and ", " not in self.row.span.text
        return is_prose or bool(_LABEL.match(filled[0]))

    def is_rival(self, row: Row) -> bool:
        """Whether a row below this one is a header too."""
        if self.titles.isdisjoint(map(str.lower, row.cells)):
            return False
        filled = [cell for cell in row.cells if cell]
        if row.cells == self.row.cells:
            return len(filled) > 1
        return fields_named(filled, self.shape) >= max(2, len(filled) / 2) and not any(map(is_number, filled))

    def document(self, row: Row) -> Document:
        try:
            return Document(self.object(row.cells), row.locate, (), row.line)
        except Fault as fault:
            return Document.unreadable(Fault(fault.message, row.span, fault.help), row.line)

    def object(self, cells: list[str]) -> dict[str, Any]:
        if len(cells) != len(self.columns):
            self._check_width(cells)
        result: dict[str, Any] = {name: {} for name in self._implied} if self._implied else {}
        for (outer, name, read, blank), cell in zip(self._fields, cells, strict=False):
            if not cell and blank is _ABSENT:
                continue
            parent = result
            for step in outer:
                parent = parent.setdefault(step, {})
            parent[name] = read(cell) if cell else blank
        return result

    def _check_width(self, cells: list[str]) -> None:
        message = f"this row has {counted(len(cells), 'cell')}, and the header has {len(self.columns)}"
        if any(cells[len(self.columns) :]):
            raise Fault(message, help="quote a cell that holds the separator")
        if len(cells) < len(self.named) and len(cells) <= 2 and (other := _SEPARATOR.search(cells[0])):
            raise Fault(message, help=f"if `{other[0]}` separates its cells, use the header's separator")


class _Field(NamedTuple):
    """Where a column's cells go in an object, and what they become."""

    outer: tuple[str, ...]
    name: str
    read: Callable[[str], Any]
    blank: Any = _ABSENT


def _field(column: Column | None, points_may_group: Callable[[], bool]) -> _Field:
    if column is None:
        return _Field((), "", _refuse_unnamed)
    field = _Field(column.path[:-1], column.path[-1], cell_reader(column, points_may_group))
    if column.required and "null" in column.shape.kinds:
        return field._replace(blank=None)
    return field._replace(blank="") if column.required and "string" in column.shape.kinds else field


def _refuse_unnamed(cell: str) -> NoReturn:
    raise Fault(f"`{cell[:60]}` is in a column with no name")
