"""CSV as people save it. The schema says which row is the header, and what type each cell has."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

from groundrules.documents.document import MAX_DOCUMENT_BYTES, Document, Shape
from groundrules.errors import Fault, Source, Span, counted, listing

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 20
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,1000}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")


class _Row(NamedTuple):
    span: Span
    cells: list[str]


class _Column(NamedTuple):
    path: tuple[str, ...]
    shape: Shape
    known: bool
    required: bool


def read_csv(source: Source, shape: Shape) -> Iterator[Document]:
    """One document a row. A header such as `claim.amount` names a field inside another."""
    # The csv module has only a process-wide limit, whose default would refuse a cell of 128 KB.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))
    separator, position, columns = _header(source, shape)
    for row in islice(_rows(source, separator), position + 1, None):
        try:
            yield Document(_object(row, columns, separator), _at(row.span), line=row.span.line)
        except Fault as fault:
            yield Document.unreadable(fault, row.span.line)


def _at(span: Span) -> Any:
    return lambda _: span


def _rows(source: Source, separator: str, *, strict: bool = True) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(source.text), delimiter=separator, skipinitialspace=True, strict=strict)
    starts, lines_read = [*source.line_starts, len(source.text) + 1], 0
    try:
        for cells in reader:
            span = Span(source, starts[lines_read], starts[reader.line_num] - 1)
            lines_read = reader.line_num
            if any(cells := [cell.strip() for cell in cells]):
                yield _Row(span, cells)
    except csv.Error as error:
        raise Fault(f"invalid CSV: {error}", source.span(lines_read + 1), "check its quotes") from None


def _header(source: Source, shape: Shape) -> tuple[str, int, list[_Column | None]]:
    """The separator and the row that name the most fields of the schema, with that row's columns."""
    top = Source(source.name, source.text[:1_000_000])
    candidates = [
        (separator, position, row, [_column(cell, shape) if cell else None for cell in row.cells])
        for separator in _SEPARATORS
        for position, row in enumerate(islice(_rows(top, separator, strict=False), _TITLE_ROWS))
    ]
    if not candidates:
        raise Fault("the file is empty", source.span(1))

    def merit(candidate: tuple[str, int, _Row, list[_Column | None]]) -> tuple[int, int, int]:
        _, position, _, columns = candidate
        known = len({column.path for column in columns if column and column.known})
        return known, -position, len(columns)

    separator, position, row, columns = best = max(candidates, key=merit)
    if shape.names and not merit(best)[0]:
        raise Fault("no header row was found", row.span, f"name columns such as {listing(shape.names)}")
    paths = sorted(column.path for column in columns if column)
    for path, following in pairwise(paths):
        if following[: len(path)] == path:
            raise Fault(f"two columns are named `{'.'.join(path)}`", row.span)
    return separator, position, columns


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def _column(title: str, shape: Shape) -> _Column:
    def field(name: str) -> str | None:
        alike = (other for other in shape.names if _folded(other) == _folded(name))
        return name if name in shape.names else next(alike, None)

    if (name := field(title)) is not None:
        return _Column((name,), shape.field(name), True, shape.requires(name))
    outer, dot, rest = title.partition(".")
    if dot and (name := field(outer)) is not None:
        inner = _column(rest, shape.field(name))
        required = inner.required and shape.requires(name)
        return inner._replace(path=(name, *inner.path), required=required)
    return _Column((title,), shape.field(title), False, False)


def _object(row: _Row, columns: list[_Column | None], separator: str) -> dict[str, Any]:
    if len(row.cells) > len(columns) and any(row.cells[len(columns) :]):
        message = f"this row has {counted(len(row.cells), 'cell')}, and the header has {len(columns)}"
        raise Fault(message, row.span, f"quote a cell that holds `{separator}`")
    result: dict[str, Any] = {}
    for column, cell in zip(columns, row.cells, strict=False):
        if column is None:
            if cell:
                raise Fault(f"`{cell[:60]}` is in a column with no name", row.span)
        elif cell or (column.required and {"null", "string"} & set(column.shape.kinds)):
            parent = result
            for name in column.path[:-1]:
                parent = parent.setdefault(name, {})
            parent[column.path[-1]] = _typed(cell, column.shape, separator, row.span)
    return result


def _typed(cell: str, shape: Shape, separator: str, span: Span) -> Any:
    """A cell as the type its column wants. One that does not fit stays text, for the schema to report."""
    kinds = shape.kinds
    if not cell:
        return None if "null" in kinds else ""
    if "string" in kinds:
        return cell
    if "number" in kinds and _INTEGER.fullmatch(cell):
        return int(cell)
    if "number" in kinds and _DECIMAL.fullmatch(cell):
        # Files with semicolons come from places where the point groups thousands.
        if (grouped := _GROUPED.fullmatch(cell)) and (grouped[1] == "," or separator == ";"):
            message = f"`{cell}` is ambiguous: `{grouped[1]}` may mark thousands or decimals"
            raise Fault(message, span, "remove the mark, or add a fourth decimal")
        return float(cell.replace(",", "."))
    return _BOOLEANS.get(cell.casefold(), cell) if "boolean" in kinds else cell
