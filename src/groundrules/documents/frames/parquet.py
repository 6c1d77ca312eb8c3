"""Parquet and Arrow files. A row's place is its number, from 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, BinaryIO

import polars as pl

from groundrules.documents.document import Document, Shape
from groundrules.documents.frames.batches import Batch
from groundrules.documents.frames.frame import Frame
from groundrules.documents.plain import NotJson, plain
from groundrules.documents.values import dotted
from groundrules.errors import Fault, Source, Span

_CELLS_A_BATCH = 2_000_000
_ROWS_AT_ONCE = 10_000
_ARROW_STREAM = b"\xff\xff\xff\xff"


def read_rows(stream: BinaryIO, name: str, format: str, shape: Shape) -> Iterator[Document]:
    for first, data in _slices(stream, name, format):
        for offset in range(0, data.height, _ROWS_AT_ONCE):
            part = data.slice(offset, _ROWS_AT_ONCE)
            yield from _documents(part, name, shape, range(first + offset, first + offset + part.height))


def read_batches(stream: BinaryIO, name: str, format: str, shape: Shape) -> Iterator[Batch]:
    latest, scan = (pl.DataFrame(), 0), cache(partial(_scan, stream, format))

    def documents(first: int, lines: pl.Series) -> list[Document]:
        data, start = latest
        if start != first:
            data = scan().slice(first - 1, int(lines[-1]) - first + 1).collect()
        return list(_documents(data[lines - first], name, shape, lines.to_list()))

    for first, data in _slices(stream, name, format):
        latest = data, first
        lines = pl.int_range(first, first + data.height, eager=True)
        yield Batch(
            Frame.of(data, shape, Source(name).span(1)), lines, partial(documents, first), own_columns=data.clone
        )


def _slices(stream: BinaryIO, name: str, format: str) -> Iterator[tuple[int, pl.DataFrame]]:
    """The file's own columns, some rows at a time, each time with the number of the first."""
    with _reading(name, format):
        scan = _scan(stream, format)
        height = scan.select(pl.len()).collect().item()
        step = _CELLS_A_BATCH // max(len(scan.collect_schema()), 1) + 1
    for offset in range(0, height, step):
        with _reading(name, format):
            data = scan.slice(offset, step).collect()
        yield offset + 1, data


def _scan(stream: BinaryIO, format: str) -> pl.LazyFrame:
    """Polars gets the open file, since it would take a name for a pattern or an address."""
    stream.seek(0)
    is_stream = stream.read(len(_ARROW_STREAM)) == _ARROW_STREAM
    stream.seek(0)
    if format == "parquet":
        return pl.scan_parquet(stream)
    return pl.read_ipc_stream(stream.read()).lazy() if is_stream else pl.scan_ipc(stream)


@contextmanager
def _reading(name: str, format: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise Fault(f"this cannot be read as {format.capitalize()}: {cause}", Source(name).span(1)) from None


def _documents(data: pl.DataFrame, name: str, shape: Shape, lines: range | list[int]) -> Iterator[Document]:
    frame = Frame.of(data, shape, Source(name).span(1))
    is_json = frame.is_json
    for line, row in zip(lines, frame.rows(), strict=True):
        locate = partial(_span, name, line)
        try:
            yield Document(row if is_json else plain(row), locate, (), line)
        except NotJson as error:
            yield Document.unreadable(Fault(f"`{dotted(error.path)}`: {error}", locate(())), line)


def _span(name: str, line: int, _: Any) -> Span:
    return Span(Source(name, "", line), 0, 1)
