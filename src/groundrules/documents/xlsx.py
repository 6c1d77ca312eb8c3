"""Excel workbooks: every sheet as rows of cells, which are then read as those of a CSV file are."""

import datetime
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain
from typing import Any, BinaryIO

from groundrules.documents import office
from groundrules.documents.cells import Number
from groundrules.documents.csv import AS_ONE_LIST
from groundrules.documents.document import MB, Document, Shape, too_large
from groundrules.documents.table import Row, read_table
from groundrules.errors import Fault, Source, Span

MAX_WORKBOOK_BYTES = 64 * MB
"""Packed or unpacked."""

_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_RECALCULATE = "open the workbook in a spreadsheet program and save it"


def read_xlsx(stream: BinaryIO, name: str, shape: Shape) -> Iterator[Document]:
    """One document a row, from every sheet that is not empty. Each sheet has its own header."""
    workbook = _Workbook(stream.read(MAX_WORKBOOK_BYTES + 1), name)
    for title in workbook.titles:
        rows = workbook.rows(title)
        if (first := next(rows, None)) is None:
            continue
        try:
            # A true number is never in doubt. One that was typed as text may come from anywhere.
            yield from read_table(chain([first], rows), shape, points_may_group=lambda: True)
        except _Unreadable:
            raise
        except Fault as fault:
            message = f"the sheet `{title}` was not read: {fault.message}"
            yield Document.unreadable(Fault(message, fault.span, fault.help), first.line)


class _Unreadable(Fault):
    """A fault of the whole workbook."""


class _Workbook:
    def __init__(self, data: bytes, name: str) -> None:
        self.data, self.name = data, name
        self.lines = self.cells = self.characters = 0
        self.has_placeholders = False
        with self.as_faults():
            self.inspect()
            self.formulas = self.opened(data_only=False)
        self.titles: list[str] = [sheet.title for sheet in self.formulas.worksheets]

    @contextmanager
    def as_faults(self) -> Iterator[None]:
        """A damaged file can make openpyxl raise anything."""
        try:
            yield
        except office.PastLimit as limit:
            raise self.past(str(limit)) from None
        except Fault:
            raise
        except Exception as error:
            help = "save it again as an Excel workbook, with no password"
            raise _Unreadable("this is not a readable `.xlsx` workbook", Source(self.name).span(1), help) from error

    def past(self, limit: str) -> Fault:
        message = f"this workbook is larger than the limit of {limit}"
        return _Unreadable(message, Source(self.name).span(1), "split it, or save it as CSV")

    def inspect(self) -> None:
        """Refuse what would grow huge, before any XML is parsed."""
        if len(self.data) > MAX_WORKBOOK_BYTES:
            raise too_large(self.name, MAX_WORKBOOK_BYTES)
        for part, content in office.parts(self.data, MAX_WORKBOOK_BYTES):
            if part.endswith("workbook.xml") and _NEVER_CALCULATED.search(content):
                # Programs that write formulas but cannot work them out save 0 for each, and ask Excel to.
                self.has_placeholders = True

    def opened(self, *, data_only: bool) -> Any:
        import openpyxl

        return openpyxl.load_workbook(io.BytesIO(self.data), read_only=True, data_only=data_only, keep_links=False)

    @cached_property
    def results(self) -> Any:
        """openpyxl gives a cell's formula or its saved result, and a missing result looks like an empty cell."""
        return self.opened(data_only=True)

    def rows(self, title: str) -> Iterator[Row]:
        name = f"{self.name}[{title}]" if len(self.titles) > 1 else self.name
        with self.as_faults():
            for line, cells, formulas in self.calculated(title):
                texts = ["" if cell.value is None else _text(cell) for cell in cells]
                self.count(texts)
                row = Row(line, texts, partial(_span, name, line, texts))
                if error := next((cell for cell in cells if cell.data_type == "e"), None):
                    message = f"the cell {error.coordinate} holds the error `{error.value}`"
                    yield row._replace(fault=Fault(message, row.span))
                elif unsaved := next((at for at, result in formulas.items() if self.is_unsaved(result)), None):
                    message = f"the formula in {unsaved} has no saved result"
                    yield row._replace(fault=Fault(message, row.span, _RECALCULATE))
                elif any(texts):
                    yield row

    def calculated(self, title: str) -> Iterator[tuple[int, Sequence[Any], dict[str, Any]]]:
        """Each row's number, its cells, and by their coordinates those that are the results of formulas."""
        results = None
        for line, cells in _numbered(self.formulas[title]):
            formulas = {cell.coordinate: position for position, cell in enumerate(cells) if cell.data_type == "f"}
            if formulas:
                results = results or _numbered(self.results[title])
                cells = next(saved for number, saved in results if number == line)
            yield line, cells, {coordinate: cells[position] for coordinate, position in formulas.items()}

    def is_unsaved(self, result: Any) -> bool:
        return result.data_type == "n" and (result.value is None or (self.has_placeholders and not result.value))

    def count(self, texts: list[str]) -> None:
        """A few bytes can name a far cell, or repeat a long text."""
        self.lines += 1
        self.cells += len(texts)
        self.characters += sum(map(len, texts))
        if self.lines > AS_ONE_LIST.lines or self.cells > AS_ONE_LIST.cells:
            raise self.past(f"{AS_ONE_LIST.lines:,} rows or {AS_ONE_LIST.cells:,} cells")
        if self.characters > MAX_WORKBOOK_BYTES:
            raise self.past(f"{MAX_WORKBOOK_BYTES // MB} MB, once unpacked")


def _numbered(sheet: Any) -> Iterator[tuple[int, Any]]:
    # Some programs state a sheet's size wrongly, and the rows past it would be left out.
    sheet.reset_dimensions()
    return enumerate(sheet.iter_rows(), 1)


def _text(cell: Any) -> str:
    """A cell's value as text that reads back as that value. Dates and times are ISO 8601."""
    match value := cell.value:
        case str():
            return value.strip()
        case bool():
            return "true" if value else "false"
        case float():
            # Excel shows and keeps 15 digits: the rest is the noise of binary fractions.
            return Number(f"{value:.15g}")
        case datetime.datetime() if value.time() == datetime.time() and "h" not in cell.number_format.lower():
            return value.date().isoformat()
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return f"PT{value.total_seconds():.15g}S"
        case _:
            return str(value)


def _span(name: str, line: int, texts: list[str], _: Any) -> Span:
    text = " | ".join(texts).replace("\n", " ")
    return Span(Source(name, text, line), 0, len(text))
