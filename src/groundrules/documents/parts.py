"""A file's artifacts in parts, for other processes to read."""

import io
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import BinaryIO

from groundrules.documents.document import Document, Shape, wants_array
from groundrules.documents.files import STDIN, format_of, read_file, read_stream
from groundrules.documents.lines import holds_lines, raw_lines, read_lines, utf8_stream
from groundrules.documents.saved import opened
from groundrules.errors import Fault

_BATCH_BYTES = 1 << 18

Part = Callable[[Shape], Iterable[Document]]
"""Some of a file's artifacts, not yet parsed. It can be sent to another process."""


def split_stream(
    stream: BinaryIO, name: str, shape: Shape, format: str | None = None, *, replies: bool = True
) -> Iterable[Part]:
    """What `read_stream` gives, in parts: JSON Lines in batches, and anything else whole."""
    format, head = format or format_of(name), list[bytes]()
    if (format == "jsonl" or (format is None and name == STDIN)) and not wants_array(shape):
        try:
            stream = utf8_stream(stream, name)
        except Fault as fault:
            return [partial(_refuse, fault)]
        if format == "jsonl" or holds_lines(raw_lines(stream), head):
            return _batches(stream, name, b"".join(head))
    if name == STDIN:
        return [partial(_read_bytes, b"".join(head) + stream.read(), name, format, replies)]
    return [partial(read_file, name, format=format, replies=replies)]


def _batches(stream: BinaryIO, name: str, start: bytes) -> Iterator[Part]:
    first, is_blank = 1, True
    while batch := start + stream.read(_BATCH_BYTES) + next(raw_lines(stream), b""):
        yield partial(_read_batch, batch, name, first)
        is_blank = is_blank and not batch.removeprefix(BOM_UTF8).strip()
        start, first = b"", first + batch.count(b"\n")
    if is_blank:
        yield partial(_read_bytes, b"", name, "jsonl", False)


def _refuse(fault: Fault, _: Shape) -> list[Document]:
    return [Document.unreadable(fault)]


def _read_bytes(data: bytes, name: str, format: str | None, replies: bool, shape: Shape) -> Iterator[Document]:
    return read_stream(io.BytesIO(data), name, shape, format, replies=replies)


def _read_batch(batch: bytes, name: str, first: int, shape: Shape) -> Iterator[Document]:
    return (opened(row, shape) for row in read_lines(raw_lines(io.BytesIO(batch)), name, first))
