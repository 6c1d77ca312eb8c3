"""JSON Lines: one value a line, read as a stream."""

import io
import zlib
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import Any, BinaryIO

from groundrules.documents.document import (
    MAX_DOCUMENT_BYTES,
    MB,
    UNREADABLE,
    UTF16_MARKS,
    Document,
    decode,
    read_source,
    refuse_binary,
    too_large,
)
from groundrules.documents.json import JsonLocator, parse_bytes, parse_each, parse_json
from groundrules.documents.values import Path
from groundrules.errors import Fault, Source, Span

_LINES_A_BLOCK = 128

Keep = Callable[[list[Any]], list[Any]]
"""Is given the rows of a list, some at a time, and gives what is kept of each."""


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


def read_ahead(lines: Iterator[bytes], name: str) -> Iterator[Document]:
    """`read_lines`, some at a time, which is faster. It is not for a pipe, whose writer may be waiting."""
    first, count = 1, 1
    while block := list(islice(lines, count)):
        if (rows := _rows_of(block)) is None:
            yield from read_lines(block, name, first)
        else:
            for number, line, row in zip(range(first, first + len(block)), block, rows, strict=True):
                yield Document(row, partial(_locate, line, name, number), (), number)
        first, count = first + len(block), min(_LINES_A_BLOCK, 1 + MB // max(map(len, block)))


def _rows_of(block: list[bytes]) -> list[Any] | None:
    """`None` unless there is a row on each line."""
    try:
        return parse_each(block) if max(map(len, block)) <= MAX_DOCUMENT_BYTES else None
    except ValueError:
        return None


class Compressed:
    """Blocks of lines, to be read again when a finding needs its place."""

    def __init__(self) -> None:
        self.blocks: list[bytes] = []

    def add(self, lines: list[bytes]) -> None:
        self.blocks.append(zlib.compress(b"".join(lines), 1))

    def lines(self, number: int) -> Iterator[bytes]:
        return raw_lines(io.BytesIO(zlib.decompress(self.blocks[number])))


class InFile:
    """The same, left in a stream that stays open and is read no further ahead than each block."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.offsets = stream, [stream.tell()]

    def add(self, lines: list[bytes]) -> None:
        self.offsets.append(self.stream.tell())

    def lines(self, number: int) -> Iterator[bytes]:
        self.stream.seek(self.offsets[number])
        return islice(raw_lines(self.stream), _LINES_A_BLOCK)


def gather_lines(
    lines: Iterator[bytes], name: str, keep: Keep = list, text: Compressed | InFile | None = None
) -> Document:
    """All the lines as one list."""
    values, faults, starts, text = list[Any](), list[Fault](), list[int](), text or Compressed()
    odd_blocks = set[int]()  # Those that do not have a row on each line.
    while block := list(islice(lines, _LINES_A_BLOCK)):
        if (rows := _rows_of(block)) is None:
            odd_blocks.add(len(starts))
            documents = list(read_lines(block, name, 1 + len(starts) * _LINES_A_BLOCK))
            rows = [each.value for each in documents if each.value is not UNREADABLE]
            faults += [fault for each in documents for fault in each.faults]
        starts.append(len(values))
        values += keep(rows)
        text.add(block)

    @lru_cache(maxsize=64)
    def locators(number: int) -> list[Callable[[Path], Span | None]]:
        block, first = text.lines(number), 1 + number * _LINES_A_BLOCK
        if number in odd_blocks:
            return [row.locate for row in read_lines(block, name, first) if row.value is not UNREADABLE]
        return [partial(_locate, line, name, at) for at, line in enumerate(block, first)]

    def locate(path: Path) -> Span | None:
        if not path:
            return None
        number = bisect_right(starts, position := int(path[0])) - 1
        rows, position = locators(number), position - starts[number]
        # A file may have been cut short since it was read.
        return rows[position](path[1:]) if position < len(rows) else None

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
            yield Document(parse_json(source), partial(_locate, source.text.encode(), name, number), (), number)
    except Fault as fault:
        yield Document.unreadable(fault, number)


def _locate(line: bytes, name: str, number: int, path: Path) -> Span:
    source = Source(name, line.decode().rstrip("\r\n"), number)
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
