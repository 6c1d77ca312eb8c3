"""A file of any supported kind, as documents."""

import io
import os
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from groundrules.documents import marked
from groundrules.documents.csv import read_csv
from groundrules.documents.document import UNREADABLE, Document, Shape, read_source
from groundrules.documents.json import JsonLocator, parse_json
from groundrules.documents.lines import gather_lines, raw_lines, read_lines
from groundrules.documents.reply import is_message, read_message, read_reply_text
from groundrules.documents.values import Path, plain
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Fault, Source, Span

STDIN = "-"

_BATCH_BYTES = 1 << 18
_FORMATS = {
    ".json": "json",
    ".jsonl": "lines",
    ".ndjson": "lines",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".csv": "csv",
    ".tsv": "csv",
}
_STARTS_AS_JSON = re.compile(r'\s*(?:[\[{"\d-]|true|false|null|\Z)')
_STARTS_AS_LIST = re.compile(r'\s*\[\s*["{\]]')


def format_of(name: str) -> str:
    """`json`, `lines`, `yaml`, `csv` or `text`, by the ending of a file's name."""
    return _FORMATS.get(os.path.splitext(name)[1].lower(), "text")


def open_file(name: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if name == STDIN else open(name, "rb")


def wants_array(shape: Shape) -> bool:
    return "array" in shape.kinds and "object" not in shape.kinds


def read_file(name: str, shape: Shape) -> Iterator[Document]:
    """The artifacts in a file, or on standard input for `-`."""
    with open_file(name) as stream:
        yield from read_stream(stream, name, shape)


def read_stream(stream: BinaryIO, name: str, shape: Shape) -> Iterator[Document]:
    """At least one document. Text that cannot be read is a document with faults, never an exception."""
    format, head = _format(stream, name, shape)
    try:
        if format == "lines" and wants_array(shape):
            yield gather_lines(chain(head, raw_lines(stream)), name)
        elif format == "lines":
            yield from _rows(read_lines(chain(head, raw_lines(stream)), name), name, shape)
        elif format == "csv":
            row_shape = shape.item if wants_array(shape) else shape
            yield from _rows(read_csv(read_source(stream, name), row_shape), name, shape)
        else:
            yield _whole(read_source(stream, name, start=b"".join(head)), format, shape)
    except Fault as fault:
        yield Document.unreadable(fault)


Part = Callable[[Shape], Iterable[Document]]
"""Some of a file's artifacts, not yet parsed. It can be sent to another process."""


def split_stream(stream: BinaryIO, name: str, shape: Shape) -> Iterator[Part]:
    """What `read_stream` gives, in parts: JSON Lines in batches, and anything else whole."""
    format, head = _format(stream, name, shape)
    if format != "lines" or wants_array(shape):
        yield partial(_read_bytes, b"".join(head) + stream.read(), name) if name == STDIN else partial(read_file, name)
        return
    start, first, is_blank = b"".join(head), 1, True
    while batch := start + stream.read(_BATCH_BYTES) + next(raw_lines(stream), b""):
        yield partial(_read_batch, batch, name, first)
        is_blank = is_blank and not batch.removeprefix(BOM_UTF8).strip()
        start, first = b"", first + batch.count(b"\n")
    if is_blank:
        yield partial(_read_bytes, b"", name)


def _read_bytes(data: bytes, name: str, shape: Shape) -> Iterator[Document]:
    return read_stream(io.BytesIO(data), name, shape)


def _read_batch(batch: bytes, name: str, first: int, shape: Shape) -> Iterator[Document]:
    return (unwrapped(row, shape) for row in read_lines(raw_lines(io.BytesIO(batch)), name, first))


def _format(stream: BinaryIO, name: str, shape: Shape) -> tuple[str, list[bytes]]:
    """A stream's format, and the lines that were taken from it to tell."""
    head: list[bytes] = []
    is_log = name.lower().endswith(".log") and wants_array(shape) and "string" not in shape.item.kinds
    return "lines" if (name == STDIN or is_log) and _holds_lines(raw_lines(stream), head) else format_of(name), head


def _holds_lines(lines: Iterator[bytes], head: list[bytes]) -> bool:
    """Whether nameless input is JSON Lines: an early line is a whole object, and a later one opens another.

    `head` gets the lines that were read.
    """
    texts: list[bytes] = []
    for line in lines:
        head.append(line)
        if not (text := line.removeprefix(BOM_UTF8).rstrip()):
            continue
        if text in (b"[", b"{") or text.startswith((b"```", b"[{", b"]")) or len(texts) == 10:
            return False
        if text.startswith(b"{") and any(map(_is_whole, texts)):
            return True
        texts.append(text)
    return any(map(_is_whole, texts)) and all(text.startswith(b"{") for text in texts) and not texts[0].endswith(b"[")


def _is_whole(line: bytes) -> bool:
    return line.startswith(b"{") and line.endswith(b"}")


def _rows(rows: Iterable[Document], name: str, shape: Shape) -> Iterator[Document]:
    if wants_array(shape):
        yield _gathered(rows)
        return
    row = None
    for row in rows:
        yield unwrapped(row, shape)
    if row is None:
        raise Fault("the file has no rows", Source(name).span(1))


def _gathered(rows: Iterable[Document]) -> Document:
    values, locators, faults = [], [], list[Fault]()
    for row in rows:
        if row.value is UNREADABLE:
            faults += row.faults
        else:
            values.append(row.value)
            locators.append(row.locate)

    def locate(path: Path) -> Span | None:
        return locators[int(path[0])](path[1:]) if path else None

    return Document(values, locate, faults)


def unwrapped(document: Document, shape: Shape) -> Document:
    """The answer inside a saved API message, unless the schema is about messages themselves."""
    if is_message(document.value) and not ("role" in shape.names and "content" in shape.names):
        return read_message(document)
    return document


def _whole(source: Source, format: str, shape: Shape) -> Document:
    if format == "yaml":
        faults: list[Fault] = []
        value = load_yaml(source, faults)
        return Document(UNREADABLE if faults else plain(value), partial(marked.locate, value), faults)
    if format == "json" and _STARTS_AS_JSON.match(source.text):
        return unwrapped(Document(parse_json(source), JsonLocator(source)), shape)
    is_list = source.name == STDIN and "array" in shape.kinds and _STARTS_AS_LIST.match(source.text)
    if format == "text" and set(shape.kinds) - {"null", "array"} == {"string"} and not is_list:
        return Document(source.text.removesuffix("\n"), lambda _: source.span(1))
    if format == "text" and wants_array(shape) and "string" in shape.item.kinds and not is_list:
        return _gathered(_text_lines(source))
    return unwrapped(read_reply_text(source), shape)


def _text_lines(source: Source) -> Iterator[Document]:
    for match in re.finditer(r"\S(?:.*\S)?", source.text):
        yield Document(match[0], partial(_spanning, source, *match.span()))


def _spanning(source: Source, start: int, end: int, _: Any) -> Span:
    return Span(source, start, end)
