"""A text file as chunks of whole lines, each of which can be read again."""

import io
from functools import lru_cache
from typing import BinaryIO, NamedTuple

import polars as pl

from groundrules.documents.document import MAX_DOCUMENT_BYTES, MB
from groundrules.documents.lines import raw_lines

CHUNK_BYTES = 8 * MB


class Chunk(NamedTuple):
    data: bytes
    """It starts with an extra blank line, or Polars would take text that starts with `x^` for a compressed file."""
    end: int
    lines: pl.Series | None
    """Without their ends. There are none unless it is UTF-8 with a line feed at each end."""


class Chunks:
    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.size = stream, stream.seek(0, io.SEEK_END)
        self.at = lru_cache(maxsize=1)(self._at)

    def bytes_at(self, start: int, size: int, before: bytes = b"") -> bytes:
        self.stream.seek(start)
        return b"".join([before, self.stream.read(size), next(raw_lines(self.stream), b"")])

    def _at(self, start: int, size: int) -> Chunk:
        data = self.bytes_at(start, size, before=b"\n")
        end = self.stream.tell()
        return Chunk(data, end, pl.read_lines(data).to_series()[1:] if is_simple(data) else None)


def is_simple(data: bytes) -> bool:
    if len(data) > MAX_DOCUMENT_BYTES or (b"\r" in data and data.count(b"\r") != data.count(b"\r\n")):
        return False
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def tested(lines: pl.Series, test: pl.Expr) -> pl.Series:
    return lines.to_frame().lazy().select(test).collect(engine="streaming").to_series()


def kept_lines(chunk: Chunk, is_kept: pl.Series) -> bytes:
    """Some lines of a chunk, after a blank one."""
    assert chunk.lines is not None
    if len(is_kept) == len(chunk.lines) and is_kept.all():
        return chunk.data
    text = io.BytesIO()
    text.write(b"\n")
    lines = chunk.lines.head(len(is_kept)).filter(is_kept)
    lines.to_frame().write_csv(text, include_header=False, quote_style="never")
    return text.getvalue()
