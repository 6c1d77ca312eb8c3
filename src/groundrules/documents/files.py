"""A file of any supported kind, as documents. Its name says what it is, and it is read whole or refused."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from groundrules.documents.document import (
    MB,
    UNREADABLE,
    Document,
    Shape,
    read_encoded,
    read_source,
    wants_array,
    wants_lines,
    wants_text,
)
from groundrules.documents.envelopes import message_in
from groundrules.documents.json import read_encoded_json, read_json
from groundrules.documents.lines import (
    InFile,
    Keep,
    gather_lines,
    holds_lines,
    raw_lines,
    read_ahead,
    read_lines,
    utf8_stream,
)
from groundrules.documents.reply import read_message, read_prose, read_value
from groundrules.documents.saved import first_message, opened
from groundrules.documents.values import Path
from groundrules.documents.yaml import read_yaml
from groundrules.errors import Fault, Source, Span

STDIN = "-"
MAX_YAML_BYTES = 64 * MB
MAX_TOML_BYTES = 4 * MB

Reader = Callable[[BinaryIO, str, Shape], Iterable[Document]]
"""Gives the artifacts of a stream with a name. It may raise a `Fault`, which ends the stream."""


def _json(stream: BinaryIO, name: str, shape: Shape) -> Iterator[Document]:
    yield opened(read_encoded_json(read_encoded(stream, name), name), shape)


def _json_lines(stream: BinaryIO, name: str, shape: Shape, keep: Keep | None = None) -> Iterator[Document]:
    stream = utf8_stream(stream, name)
    return _lines(raw_lines(stream), name, shape, keep, stream if stream.seekable() else None)


def _lines(
    lines: Iterator[bytes], name: str, shape: Shape, keep: Keep | None, file: BinaryIO | None = None
) -> Iterator[Document]:
    """`file` is the stream of the lines, unless that is a pipe."""
    if wants_array(shape):
        text = InFile(file) if keep and file else None
        head = list(islice(lines, 10))
        lines = chain(head, lines)
        if first_message([row.value for row in read_lines(head, name) if not row.faults], shape) != 0:
            yield from _unless_empty(opened(gather_lines(lines, name, keep or list, text), shape))
            return
    for row in (read_ahead if file else read_lines)(lines, name):
        yield opened(row, shape)


def _yaml(stream: BinaryIO, name: str, shape: Shape) -> Iterator[Document]:
    documents = read_yaml(read_source(stream, name, MAX_YAML_BYTES))
    head = list(islice(documents, 2))
    if len(head) < 2:
        yield from (opened(replace(document, line=None), shape) for document in head)
    elif wants_array(shape) and "array" not in shape.item.kinds and list not in (type(each.value) for each in head):
        yield opened(gathered(chain(head, documents)), shape)
    else:
        yield from (opened(document, shape) for document in chain(head, documents))


def _toml(stream: BinaryIO, name: str, shape: Shape) -> Iterator[Document]:
    from groundrules.documents.toml import read_toml

    yield read_toml(read_source(stream, name, MAX_TOML_BYTES))


def _csv(stream: BinaryIO, name: str, shape: Shape) -> Iterable[Document]:
    from groundrules.documents.csv import AS_ONE_LIST, ROW_BY_ROW, read_csv

    limits = AS_ONE_LIST if wants_array(shape) else ROW_BY_ROW
    return _table(partial(read_csv, read_source(stream, name, limits.bytes), limits), shape)


def _xlsx(stream: BinaryIO, name: str, shape: Shape) -> Iterable[Document]:
    from groundrules.documents.xlsx import read_xlsx

    return _table(partial(read_xlsx, stream, name), shape)


def _columnar(format: str, stream: BinaryIO, name: str, shape: Shape) -> Iterable[Document]:
    from groundrules.documents.frames import INSTALL, has_polars

    if not has_polars():
        raise Fault(f"reading {format.capitalize()} needs the extra `tables`", Source(name).span(1), INSTALL)
    from groundrules.documents.frames.parquet import read_rows

    return _table(partial(read_rows, stream if stream.seekable() else io.BytesIO(stream.read()), name, format), shape)


def _table(rows: Callable[[Shape], Iterable[Document]], shape: Shape) -> Iterable[Document]:
    return _unless_empty(gathered(rows(shape.item))) if wants_array(shape) else rows(shape)


def _text(stream: BinaryIO, name: str, shape: Shape) -> Iterable[Document]:
    return _plain_text(read_source(stream, name), shape)


def _plain_text(source: Source, shape: Shape) -> Iterable[Document]:
    if not wants_lines(shape):
        return [Document(source.text.removesuffix("\n"), lambda _: source.span(1))]
    lines = re.finditer(r"\S(?:.*\S)?", source.text)
    return _unless_empty(gathered(Document(line[0], partial(_spanning, source, *line.span())) for line in lines))


def _spanning(source: Source, start: int, end: int, _: Any) -> Span:
    return Span(source, start, end)


def _reply(stream: BinaryIO, name: str, shape: Shape) -> Iterator[Document]:
    document = read_value(source := read_source(stream, name))
    if message := message_in(document.value):
        document = read_message(message, document, as_prose=wants_text(shape))
    elif wants_text(shape):
        document = read_prose(source)
    yield opened(document, shape)


class Format(NamedTuple):
    endings: tuple[str, ...]
    read: Reader


FORMATS = {
    "json": Format((".json",), _json),
    "jsonl": Format((".jsonl", ".ndjson"), _json_lines),
    "yaml": Format((".yaml", ".yml"), _yaml),
    "toml": Format((".toml",), _toml),
    "csv": Format((".csv",), _csv),
    "tsv": Format((".tsv",), _csv),
    "xlsx": Format((".xlsx",), _xlsx),
    "parquet": Format((".parquet",), partial(_columnar, "parquet")),
    "arrow": Format((".arrow", ".arrows", ".feather"), partial(_columnar, "arrow")),
    "text": Format((), _text),
    "reply": Format((), _reply),
}


def format_of(name: str) -> str | None:
    """The format that the ending of a file's name gives, if it gives one."""
    ending = os.path.splitext(name)[1].lower()
    return next((format for format, (endings, _) in FORMATS.items() if ending in endings), None)


def files_in(name: str, above: tuple[str, ...] = ()) -> list[str]:
    """A folder stands for its files at any depth, in order of name, except the hidden ones."""
    if name == STDIN or not os.path.isdir(name):
        return [name]
    if (folder := os.path.realpath(name)) in above:
        return []  # A link back to a folder that is being read.
    entries = sorted(entry for entry in os.listdir(name) if not entry.startswith("."))
    return [file for entry in entries for file in files_in(os.path.join(name, entry), (*above, folder))]


def open_file(name: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if name == STDIN else open(name, "rb")


def read_file(name: str, shape: Shape, format: str | None = None, *, replies: bool = True) -> Iterator[Document]:
    """The artifacts in a file, or on standard input for `-`."""
    with open_file(name) as stream:
        yield from read_stream(stream, name, shape, format, replies=replies)


def read_stream(
    stream: BinaryIO,
    name: str,
    shape: Shape,
    format: str | None = None,
    *,
    replies: bool = True,
    keep: Keep | None = None,
) -> Iterator[Document]:
    """At least one document. Text that cannot be read is a document with faults, never an exception.

    `format` outranks the name. Where neither gives one, `replies` says whether the text may be a model's.
    `keep` applies to JSON Lines that are read as one list, whose places are then known only while the stream is open.
    """
    format, document = format or format_of(name), None
    try:
        if format == "jsonl":
            documents: Iterable[Document] = _json_lines(stream, name, shape, keep)
        elif format:
            documents = FORMATS[format].read(stream, name, shape)
        else:
            documents = _unnamed(stream, name, shape, replies, keep)
        for document in documents:
            yield document
        if document is None:
            raise Fault("the file has no rows", Source(name).span(1))
    except Fault as fault:
        yield Document.unreadable(fault)


def _unnamed(stream: BinaryIO, name: str, shape: Shape, replies: bool, keep: Keep | None) -> Iterator[Document]:
    from groundrules.documents import unnamed

    stream, head = utf8_stream(stream, name), list[bytes]()
    if _may_be_lines(name, shape, replies) and holds_lines(raw_lines(stream), head):
        yield from _lines(chain(head, raw_lines(stream)), name, shape, keep)
        return
    source = read_source(stream, name, start=b"".join(head))
    if unnamed.is_plain_text(source, shape, is_piped=name == STDIN):
        yield from _plain_text(source, shape)
        return
    document = opened(read_value(source) if replies else read_json(source), shape)
    if document.faults and not document.is_reply and not document.faults[0].help:
        document.faults = [replace(document.faults[0], help=unnamed.advice(source))]
    yield document


def _may_be_lines(name: str, shape: Shape, replies: bool) -> bool:
    """In a file that may be a reply for one object, two objects are two answers."""
    return name == STDIN or not replies or (wants_array(shape) and not wants_lines(shape))


def _unless_empty(rows: Document) -> list[Document]:
    return [rows] if rows.value or rows.faults else []


def gathered(rows: Iterable[Document]) -> Document:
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
