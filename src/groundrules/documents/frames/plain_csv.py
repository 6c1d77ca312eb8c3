"""A CSV file in batches. Polars reads only the lines that match a pattern under which it agrees with our own reader."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

import polars as pl

from groundrules.documents.cells import is_number
from groundrules.documents.columns import Column
from groundrules.documents.csv import Limits, Numbers, cells_reader, find_layout, rows_of
from groundrules.documents.document import MB, Document, Shape, decode, refuse_binary
from groundrules.documents.frames import chunks
from groundrules.documents.frames.batches import Batch
from groundrules.documents.frames.chunks import Chunk, Chunks, is_simple, kept_lines, tested
from groundrules.documents.frames.copies import text_columns, titled
from groundrules.documents.frames.frame import Frame
from groundrules.documents.frames.patterns import (
    INTEGER,
    LONG_DECIMAL,
    SHORT_DECIMAL,
    WHOLE,
    grouped_decimal,
    short_decimal,
)
from groundrules.documents.frames.samples import SAMPLE_LINES
from groundrules.documents.table import TOP_ROWS, Row, Table
from groundrules.errors import Fault, Source

_MOST_COLUMNS = 200
"""The time to match a line grows with their square."""
_CELLS_A_PATTERN = 20
"""Polars' regular expressions are twenty times as slow once they outgrow a cache."""
_HEAD_BYTES = 4 * MB
_TRUE, _FALSE = ["true", "True", "TRUE"], ["false", "False", "FALSE"]
_YES, _NO = ["yes", "Yes", "YES"], ["no", "No", "NO"]
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_WITH_COMMA = f"{short_decimal(',', but_thousands=True)}|{grouped_decimal('[.]', ',')}"
_WITH_GROUPS = grouped_decimal(",", "[.]")
_SPACE = r"\s\x00\x1c-\x1f\x{feff}"


class _Plan(NamedTuple):
    """How the plain cells of a column look, and what they are read as."""

    pattern: str
    """Of a cell that is not empty, with any quotes."""
    kind: str
    is_rounded: bool = False
    point: str | None = None
    """Of numbers that Polars cannot read as they are. The other mark, of `.` and `,`, groups their thousands."""

    @property
    def dtype(self) -> type[pl.DataType]:
        return pl.String if self.point else _DTYPES.get(self.kind, pl.String)


_DTYPES = {"integer": pl.Int64, "float": pl.Float64}


class _Split(NamedTuple):
    start: int
    size: int
    first_line: int
    chunk: Chunk
    is_plain: pl.Series
    others: list[Row]


def read_batches(stream: BinaryIO, name: str, shape: Shape, limits: Limits) -> Iterator[Batch]:
    """None at all if the file as a whole is not plain, as where it would be refused."""
    try:
        file = _File(Chunks(stream), name, shape)
    except Fault:
        return
    if file.is_plain(limits):
        yield from file.batches()


class _File:
    def __init__(self, text: Chunks, name: str, shape: Shape) -> None:
        self.text, self.name, self.shape = text, name, shape
        refuse_binary(data := text.bytes_at(0, _HEAD_BYTES), name)
        head = decode(data, name)
        self.separator, header = find_layout(head, shape)
        self.numbers = Numbers(self.separator, header, shape)
        self.sample = list(islice(map(self.numbers.checked, rows_of(head, self.separator)), SAMPLE_LINES))
        self.has_whole_top = len(self.sample) > TOP_ROWS or len(data) == text.size
        self.points_may_group = cache(self._points_may_group)
        self.table = Table(self.sample[:TOP_ROWS], shape, self.points_may_group)
        self.header = self.table.header

    def is_plain(self, limits: Limits) -> bool:
        if self.text.size > limits.bytes or not self.has_whole_top or len(self.header.columns) > _MOST_COLUMNS:
            return False
        start = lines = cells = 0
        while data := self.text.bytes_at(start, chunks.CHUNK_BYTES):
            if not is_simple(data):
                return False
            start += len(data)
            # Counting is left out where the size alone is within the limit.
            lines += data.count(b"\n") if self.text.size > limits.lines else 0
            cells += data.count(self.separator.encode()) if self.text.size > limits.cells else 0
        return lines <= limits.lines and lines + cells <= limits.cells

    def _points_may_group(self) -> bool:
        numeric = [position in self.numbers.positions for position in range(self.numbers.width)]
        cells = [f"(?:{_quoted(LONG_DECIMAL)}|{_quoted(SHORT_DECIMAL)})" if each else self.any_text for each in numeric]
        splits = self.splits(0, 1, self.has_cells([f"{cell}?" for cell in cells]))
        return self.numbers.points_may_group(row for split in splits for row in split.others)

    def batches(self) -> Iterator[Batch]:
        header, above = self.header, self.table.above
        plans = [self.plan(position, column) for position, column in enumerate(header.columns)]
        first_line = header.row.line + header.row.span.text.count("\n") + 1
        self.text.stream.seek(0)
        start = sum(map(len, islice(self.text.stream, first_line - 1)))
        for split in self.splits(start, first_line, self.plain_test(plans)):
            has_rival = any(header.is_rival(row) and row.cells != header.row.cells for row in split.others)
            if has_rival or self.table.header.row.cells != header.row.cells:
                assert split.chunk.lines is not None
                text = "\n".join(split.chunk.lines.head(len(split.is_plain)))
                rows = rows_of(Source(self.name, text, split.first_line), self.separator)
                yield Batch.of_documents([*above, *self.table.read(map(self.numbers.checked, rows))], self.shape)
            else:
                others = [*above, *self.table.read(map(self.numbers.checked, split.others))]
                documents = partial(self.documents, split.start, split.size, split.first_line)
                lines = split.is_plain.arg_true().cast(pl.Int64) + split.first_line
                yield Batch(
                    self.frame(split, plans), lines, documents, others, partial(self.own_columns, split, others)
                )
            above = []

    def documents(self, start: int, size: int, first_line: int, lines: pl.Series) -> list[Document]:
        texts = self.text.at(start, size).lines
        assert texts is not None
        sources = map(partial(Source, self.name), texts.gather(lines - first_line), lines)
        return [self.header.document(row) for source in sources for row in rows_of(source, self.separator)]

    def own_columns(self, split: _Split, others: list[Document]) -> pl.DataFrame:
        titles, lines = self.header.row.cells, {document.line for document in others}
        rows = [row for row in split.others if row.line in lines]
        schema = dict.fromkeys(map(str, range(len(titles))), pl.String)
        plain = self.plain_rows(kept_lines(split.chunk, split.is_plain), schema).select(pl.all().replace("", None))
        positions = [
            split.is_plain.arg_true(),
            pl.Series([row.line - split.first_line for row in rows], dtype=pl.UInt32),
        ]
        return titled(pl.concat([plain, text_columns(rows, len(titles))])[pl.concat(positions).arg_sort()], titles)

    def plain_rows(self, text: bytes, schema: Mapping[str, Any]) -> pl.DataFrame:
        if text == b"\n":
            return pl.DataFrame(schema=schema)
        return pl.read_csv(text, has_header=False, skip_lines=1, separator=self.separator, schema=schema)

    def splits(self, start: int, first_line: int, test: pl.Expr) -> Iterator[_Split]:
        size = chunks.CHUNK_BYTES
        while start < self.text.size:
            chunk = self.text.at(start, size)
            if chunk.lines is None:
                raise Fault("the file changed while it was being read", Source(self.name).span(1))
            is_last = chunk.end == self.text.size
            is_plain, others = self.split(chunk.lines, tested(chunk.lines, test), first_line, is_last)
            if is_plain.is_empty():
                size *= 2
                continue
            yield _Split(start, size, first_line, chunk, is_plain, others)
            rest = chunk.data.split(b"\n", 1 + len(is_plain))[-1] if len(is_plain) < len(chunk.lines) else b""
            start, first_line, size = chunk.end - len(rest), first_line + len(is_plain), chunks.CHUNK_BYTES

    def split(self, lines: pl.Series, is_plain: pl.Series, first: int, is_last: bool) -> tuple[pl.Series, list[Row]]:
        """Whether each line is a plain row, and the other rows. It stops at a row that goes on past these lines."""
        rows, inside, end = list[Row](), list[int](), 0
        positions = (~is_plain).arg_true()
        for position, text in zip(positions, lines.gather(positions), strict=True):
            if position < end:
                continue
            count = _lines_of_row(lines, position, self.separator) if '"' in text else 1
            end = position + count
            if end > len(lines) and not is_last:
                is_plain = is_plain.head(position)
                break
            if count > 1:
                text = "\n".join(lines[position:end])
                inside += range(position, min(end, len(lines)))
            rows += rows_of(Source(self.name, f"{text}\n", first + position), self.separator)
        return is_plain.scatter(inside, False) if inside else is_plain, rows

    @property
    def any_text(self) -> str:
        """With no space at either end, since our reader strips it."""
        mark = re.escape(self.separator).replace("\\\t", r"\t")
        bare = rf'[^{_SPACE}"{mark}](?:[^"\x00{mark}]*[^{_SPACE}"{mark}])?'
        edge = rf'(?:[^{_SPACE}"]|"")'
        return rf'(?:{bare}|"{edge}(?:(?:[^"\x00]|"")*{edge})?")'

    def plan(self, position: int, column: Column | None) -> _Plan:
        if column is None:
            return _Plan('""', "text")
        kinds = column.shape.kinds
        rows = self.sample[self.table.position + 1 :]
        cells = [row.cells[position] for row in rows if len(row.cells) > position and row.cells[position]]
        if "number" not in kinds and "boolean" not in kinds:
            return _Plan(self.any_text, "text")
        if "string" in kinds and not column.known:
            return _Plan(self.any_text, "untyped")
        if "number" in kinds and 2 * sum(map(is_number, cells)) >= len(cells):
            return self.number_plan(column, cells)
        if "boolean" in kinds and "string" not in kinds:
            return _Plan(_quoted("|".join([*_TRUE, *_FALSE, *_YES, *_NO])), "boolean")
        if "string" not in kinds:
            return self.number_plan(column, cells)
        # No number starts with a letter, and the test of a line keeps `true` and `false` out.
        return _Plan(_quoted(r"[A-Za-z](?:[\w .-]*\w)?"), "word")

    def number_plan(self, column: Column, cells: list[str]) -> _Plan:
        has_fractions = column.shape.has_fractions
        if not has_fractions and ("string" in column.shape.kinds or not any("." in cell for cell in cells)):
            return _Plan(_quoted(INTEGER), "integer")
        with_marks = [cell for cell in cells if "," in cell]
        if has_fractions and _count(_WITH_COMMA, with_marks) > _count(r".*\.[0-9]+", cells):
            return _Plan(self.with_commas(_WITH_COMMA, f"-?{WHOLE}"), "float", point=",")
        takes_thousands = has_fractions and any(map(_THOUSANDS.fullmatch, cells)) and not self.points_may_group()
        pattern = short_decimal(but_thousands=not takes_thousands)
        if has_fractions and _count(_WITH_GROUPS, with_marks):
            return _Plan(self.with_commas(_WITH_GROUPS, pattern), "float", point=".")
        long = [cell for cell in cells if not re.fullmatch(SHORT_DECIMAL, cell) and re.fullmatch(LONG_DECIMAL, cell)]
        if len(long) > len(cells) // 100:
            return _Plan(_quoted(f"{pattern}|{LONG_DECIMAL}"), "float", is_rounded=True)
        return _Plan(_quoted(pattern), "float")

    def with_commas(self, pattern: str, without: str) -> str:
        """Cells of a pattern that may hold a comma, and of one that does not."""
        if self.separator == ",":
            return f'(?:"(?:{pattern})"|{_quoted(without)})'
        return _quoted(f"{pattern}|{without}")

    def has_cells(self, cells: Sequence[str]) -> pl.Expr:
        """Whether a line is one cell for each pattern. Some are matched at a time, and those before them skipped."""
        mark = pl.escape_regex(self.separator)
        skipped = f'(?:(?:"(?:[^"]|"")*"|[^"{mark}]*){mark})'
        tests = []
        for start in range(0, len(cells), _CELLS_A_PATTERN):
            some = mark.join(cells[start : (end := start + _CELLS_A_PATTERN)])
            tests.append(pl.first().str.contains(f"^{skipped}{{{start}}}{some}{mark if end < len(cells) else '$'}"))
        return pl.all_horizontal(tests)

    def plain_test(self, plans: Sequence[_Plan]) -> pl.Expr:
        # A column of numbers could not hold the empty text that an empty cell may be.
        is_needed = [
            column is not None and column.required and plan.kind in _DTYPES and "null" not in column.shape.kinds
            for column, plan in zip(self.header.columns, plans, strict=True)
        ]
        cells = [
            plan.pattern if each else f'(?:{plan.pattern}|"")?' for plan, each in zip(plans, is_needed, strict=True)
        ]
        test = self.has_cells(cells)
        mark = pl.escape_regex(self.separator)
        # A line with a number in it is no header, no fence and not blank.
        words = [] if any(is_needed) else [*self.header.titles, *filter(None, self.header.row.cells)]
        words += ["true", "false"] if any(plan.kind == "word" for plan in plans) else []
        if words:
            choices = "|".join(pl.escape_regex(word.replace('"', '""')) for word in sorted(words))
            test &= ~pl.first().str.contains(f'(?i)(?:^|{mark})"?(?:{choices})"?(?:{mark}|$)|^["{mark}]*$|^"?```')
        return test & (pl.first().str.len_bytes() < csv.field_size_limit())

    def frame(self, split: _Split, plans: Sequence[_Plan]) -> Frame:
        schema = {str(position): plan.dtype for position, plan in enumerate(plans)}
        text = kept_lines(split.chunk, split.is_plain)
        data = self.plain_rows(text, schema)
        columns = zip(schema, self.header.columns, plans, strict=True)
        has_quoted_blank = b'"' in text and b'""' in text
        return Frame(
            data.select(
                _cells(pl.col(name), column, plan, has_quoted_blank) for name, column, plan in columns if column
            ),
            [column.path for column in self.header.named],
            self.shape,
            rounded=frozenset(name for name, plan in zip(schema, plans, strict=True) if plan.is_rounded),
            untyped=frozenset(name for name, plan in zip(schema, plans, strict=True) if plan.kind == "untyped"),
        )


def _quoted(pattern: str) -> str:
    return f'(?:{pattern}|"(?:{pattern})")'


def _count(pattern: str, cells: list[str]) -> int:
    return sum(re.fullmatch(pattern, cell) is not None for cell in cells)


def _cells(cells: pl.Expr, column: Column, plan: _Plan, has_quoted_blank: bool) -> pl.Expr:
    kinds = column.shape.kinds
    if plan.point:
        digits = cells.str.replace_all("." if plan.point == "," else ",", "", literal=True)
        return digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if plan.kind in _DTYPES:
        return cells
    if has_quoted_blank:
        cells = pl.when(cells != "").then(cells)
    if plan.kind == "boolean":
        return cells.is_in([*_TRUE, *_YES])
    return cells.fill_null("") if column.required and "string" in kinds and "null" not in kinds else cells


def _lines_of_row(lines: pl.Series, position: int, separator: str) -> int:
    """How many lines the row takes that starts at a position: one more than there are, if it wants more."""
    count = 0

    def taken() -> Iterator[str]:
        nonlocal count
        for index in range(position, len(lines)):
            count += 1
            yield f"{lines[index]}\n"
        count += 1

    with suppress(csv.Error):
        next(cells_reader(taken(), separator))
    return count
