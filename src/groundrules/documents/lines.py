"""JSON Lines: one value a line, read as a stream."""

import io
import zlib
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import Any, BinaryIO

from groundrules.documents.document import (
    MAX_DOCUMENT_BYTES,
    UNREADABLE,
    UTF16_MARKS,
    Document,
    decode,
    read_source,
    refuse_binary,
    too_large,
)
from groundrules.documents.json import JsonLocator, parse_bytes, parse_json
from groundrules.documents.values import Path
from groundrules.errors import Fault, Span

_LINES_A_BLOCK = 128


def utf8_stream(stream: BinaryIO, name: str) -> BinaryIO:
    """A stream that can be cut into lines as bytes. UTF-16 cannot, so it is converted whole."""
    if isinstance(stream, io.BufferedReader):
        start = stream.peek()
    else:
        start = stream.read(io.DEFAULT_BUFFER_SIZE)
        stream.seek(-len(start), io.SEEK_CUR)
    refuse_binary(start, name)
    return io.BytesIO(read_source(stream, name).text.encode()) if start.startswith(UTF16_MARKS) else stream


def raw_lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines of a stream. One past the size limit is cut just after it, and the rest of it skipped."""
    for line in (lines := iter(partial(stream.readline, MAX_DOCUMENT_BYTES + 1), b"")):
        if len(line) > MAX_DOCUMENT_BYTES and not line.endswith(b"\n"):
            line += next((b"\n" for rest in lines if rest.endswith(b"\n")), b"")
        yield line


def read_lines(lines: Iterable[bytes], name: str, first: int = 1) -> Iterator[Document]:
    """A document for each line that is not blank. A bad line is an unreadable document."""
    for number, line in enumerate(lines, first):
        if len(line) > MAX_DOCUMENT_BYTES:
            yield Document.unreadable(too_large(name, MAX_DOCUMENT_BYTES, number), number)
            continue
        try:
            value = parse_bytes(line)
        except ValueError:
            yield from _odd_line(line, name, number)
        else:
            yield Document(value, partial(_locate, line, name, number), (), number)


def gather_lines(lines: Iterator[bytes], name: str) -> Document:
    """All the lines as one list. Their text is kept compressed, since only a finding's place needs it again."""
    values, faults, blocks, starts = list[Any](), list[Fault](), list[bytes](), list[int]()
    while block := list(islice(lines, _LINES_A_BLOCK)):
        starts.append(len(values))
        for row in read_lines(block, name, 1 + len(blocks) * _LINES_A_BLOCK):
            if row.value is UNREADABLE:
                faults += row.faults
            else:
                values.append(row.value)
        blocks.append(zlib.compress(b"".join(block), 1))

    @lru_cache(maxsize=64)
    def rows_of(number: int) -> list[Document]:
        rows = read_lines(raw_lines(io.BytesIO(zlib.decompress(blocks[number]))), name, 1 + number * _LINES_A_BLOCK)
        return [row for row in rows if row.value is not UNREADABLE]

    def locate(path: Path) -> Span | None:
        if not path:
            return None
        number = bisect_right(starts, position := int(path[0])) - 1
        return rows_of(number)[position - starts[number]].locate(path[1:])

    return Document(values, locate, faults)


def _odd_line(line: bytes, name: str, number: int) -> Iterator[Document]:
    """Rare, so only now is a line decoded: it is blank, has a byte-order mark, is many lines, or is at fault."""
    if b"\r" in line.strip():
        yield from read_lines(line.splitlines(), name, number)
        return
    try:
        if (text := (source := decode(line.rstrip(b"\r\n"), name, number)).text.strip()) in ("[", "{"):
            raise Fault("this value goes on past its line", source.span(1), "for one value, name the file `.json`")
        if text:
            yield Document(parse_json(source), partial(_locate, line, name, number), (), number)
    except Fault as fault:
        yield Document.unreadable(fault, number)


def _locate(line: bytes, name: str, number: int, path: Path) -> Span:
    source = decode(line, name, number)
    span = JsonLocator(source)(path)
    return span if path else Span(source, span.start, len(source.text.rstrip()))


def holds_lines(lines: Iterator[bytes], head: list[bytes]) -> bool:
    """Whether a stream is JSON Lines: an early line is a whole object, and a later one opens another.

    `head` gets the lines that were read.
    """
    texts: list[bytes] = []
    for line in lines:
        head.append(line)
        if not (text := line.removeprefix(BOM_UTF8).rstrip()):
            continue
        if text in (b"[", b"{") or text.startswith((b"```", b"[{", b"]", b"<")) or len(texts) == 10:
            return False
        if text.startswith(b"{") and any(map(_is_whole, texts)):
            return True
        texts.append(text)
    return any(map(_is_whole, texts)) and all(text.startswith(b"{") for text in texts) and not texts[0].endswith(b"[")


def _is_whole(line: bytes) -> bool:
    return line.startswith(b"{") and line.endswith(b"}")
