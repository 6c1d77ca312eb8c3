"""JSON Lines: one value a line, read as a stream."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO

from groundrules.documents.document import MAX_DOCUMENT_BYTES, Document, decode, too_large
from groundrules.documents.json import JsonLocator, parse_bytes, parse_json
from groundrules.documents.values import Path
from groundrules.errors import Fault, Span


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
    return JsonLocator(decode(line, name, number))(path)
