"""A value that remembers where it came from."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Protocol

from groundrules.documents.values import Path
from groundrules.errors import Fault, Source, Span

MB = 1 << 20
MAX_DOCUMENT_BYTES = 256 * MB


class _Unreadable:
    pass


UNREADABLE = _Unreadable
"""The value of a document whose text could not be read at all."""


def _nowhere(path: Path) -> None:
    return None


@dataclass(slots=True)
class Document:
    """One artifact. `faults` are the parts of its text that could not be read."""

    value: Any
    locate: Callable[[Path], Span | None] = _nowhere
    faults: Sequence[Fault] = ()
    line: int | None = None
    """Where it starts, if it is one of many in its file."""
    is_reply: bool = False
    """Whether a model wrote it."""

    @classmethod
    def unreadable(cls, fault: Fault, line: int | None = None) -> "Document":
        return cls(UNREADABLE, faults=[fault], line=line)


class Shape(Protocol):
    """What a schema expects, as far as a reader needs to know. CSV and text do not carry their own types."""

    @property
    def kinds(self) -> Collection[str]: ...

    @property
    def item(self) -> "Shape": ...

    @property
    def names(self) -> Collection[str]: ...

    @property
    def has_fractions(self) -> bool: ...

    def field(self, name: str) -> "Shape": ...

    def requires(self, name: str) -> bool: ...


def decode(data: bytes, name: str, first_line: int = 1) -> Source:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise Fault("this text is not UTF-8", Source(name, "", line).span(1), "save it as UTF-8") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Source(name, text, first_line)


def too_large(name: str, limit: int, line: int = 1) -> Fault:
    return Fault(f"this is larger than the limit of {limit // MB} MB", Source(name, "", line).span(1))


def read_source(stream: BinaryIO, name: str, limit: int = MAX_DOCUMENT_BYTES, start: bytes = b"") -> Source:
    """The text of a stream, after the bytes `start` that were already taken from it."""
    if stream.seekable():
        position = stream.tell()
        if stream.seek(0, os.SEEK_END) > limit:
            raise too_large(name, limit)
        stream.seek(position)
    data = start + stream.read(limit + 1)
    if len(data) > limit:
        raise too_large(name, limit)
    return decode(data, name)
