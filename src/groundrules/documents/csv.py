"""CSV and TSV as people save them: the text as rows of cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from groundrules.documents.cells import is_continental, is_number
from groundrules.documents.columns import column_for
from groundrules.documents.document import MAX_DOCUMENT_BYTES, MB, Document, Shape
from groundrules.documents.table import SEPARATORS, TOP_ROWS, Row, fields_named, find_header, read_table
from groundrules.errors import Fault, Source, Span

if TYPE_CHECKING:
    from _csv import Reader


class Limits(NamedTuple):
    """What a table takes in memory goes by its rows and cells more than by its bytes."""

    bytes: int
    lines: int
    cells: int


AS_ONE_LIST = Limits(64 * MB, 1_048_576, 8_000_000)
ROW_BY_ROW = Limits(MAX_DOCUMENT_BYTES, 30_000_000, 40_000_000)
MAX_COLUMNS = 16_384

_FENCE = re.compile("```(?:csv|tsv)?")
_LINE = re.compile(r".*\n|.+")


def read_csv(source: Source, limits: Limits, shape: Shape) -> Iterator[Document]:
    """One document a row."""
    separator, header = find_layout(source, shape)
    _check_size(source, separator, header, limits)
    numbers = Numbers(separator, header, shape)
    rows = rows_of(source, separator)
    points_may_group = cache(lambda: numbers.points_may_group(rows_of(source, separator)))
    return read_table(map(numbers.checked, rows) if '"' in source.text else rows, shape, points_may_group)


class Numbers:
    """What the columns of numbers show about the rest of a file."""

    def __init__(self, separator: str, header: Row, shape: Shape) -> None:
        self.separator, self.width = separator, len(header.cells)
        columns = (column_for(title, shape) for title in header.cells)
        self.positions = [index for index, each in enumerate(columns) if each.known and "number" in each.shape.kinds]

    def points_may_group(self, rows: Iterable[Row]) -> bool:
        # Files with semicolons come from places where the point groups thousands.
        cells = (row.cells[index] for row in rows for index in self.positions if index < len(row.cells))
        return self.separator == ";" or any(map(is_continental, cells))

    def checked(self, row: Row) -> Row:
        """Two stray quotes, such as ditto marks, make one cell of the rows between them."""
        if row.fault or not self.positions or "\n" not in row.span.text:
            return row
        lines = [line.split(self.separator) for line in row.span.text.split("\n")]
        if all(len(cells) == self.width and is_number(cells[self.positions[-1]].strip()) for cells in lines):
            message = f"a quote joins lines {row.line} to {row.line + len(lines) - 1}, each of which looks like a row"
            return row._replace(fault=Fault(message, row.span, "check its quotes"))
        return row


def _check_size(source: Source, separator: str, header: Row, limits: Limits) -> None:
    lines = source.text.count("\n")
    for count, limit, what in (
        (lines, limits.lines, "lines"),
        (lines + source.text.count(separator), limits.cells, "cells"),
        (len(header.cells), MAX_COLUMNS, "columns"),
    ):
        if count > limit:
            help = "split it, or save it as JSON Lines"
            raise Fault(f"this table is larger than the limit of {limit:,} {what}", Source(source.name).span(1), help)


def find_layout(source: Source, shape: Shape) -> tuple[str, Row]:
    """The separator under which the header names the most fields, and that header; or else the first row."""
    start = Source(source.name, source.text[:1_000_000], source.first_line)
    layouts = []
    for separator in SEPARATORS:
        rows = islice(rows_of(start, separator), TOP_ROWS)
        if not (top := [row._replace(cells=row.cells[: MAX_COLUMNS + 1]) for row in rows]):
            raise Fault("the file is empty", source.span(1))
        layouts.append((separator, top[find_header(top, shape) or 0]))
    return max(layouts, key=lambda each: (fields_named(each[1].cells, shape), -each[1].line, len(each[1].cells)))


def rows_of(source: Source, separator: str) -> Iterator[Row]:
    """The rows that are not blank, nor a Markdown fence. After one with a bad quote, the rest go on."""
    start = end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(source.text):
            end = line.end()
            yield line[0]

    reader = cells_reader(lines(), separator)
    while start < len(source.text):
        line = source.first_line + reader.line_num
        try:
            cells = list(map(str.strip, next(reader)))
        except csv.Error as error:
            locate = partial(_span, source, start, end)
            yield Row(line, [], locate, _unread(error, locate(()), source.first_line + reader.line_num - 1))
        else:
            if any(cells) and not (len(cells) == 1 and _FENCE.fullmatch(cells[0])):
                yield Row(line, cells, partial(_span, source, start, end))
        start = end


def cells_reader(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _span(source: Source, start: int, end: int, _: Any) -> Span:
    return Span(source, start, end - 1 if source.text[end - 1] == "\n" else end)


def _unread(error: csv.Error, span: Span, last_line: int) -> Fault:
    if "field limit" in str(error):
        cause = f"a cell is longer than the limit of {csv.field_size_limit():,} characters"
        help = "check its quotes, or raise the limit with `csv.field_size_limit`"
    else:
        cause = "a quote is never closed" if "end of data" in str(error) else "text follows a closing quote"
        help = 'put quotes around the whole cell, and write a quote inside it as `""`'
    unread = f", so the lines from here to {last_line} were not read" if "\n" in span.text else ""
    return Fault(f"invalid CSV: {cause}{unread}", span, help)
