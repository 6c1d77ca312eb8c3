"""A value that remembers where it came from."""

import io
import json
import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Protocol

from groundrules.documents.plain import NotJson
from groundrules.documents.values import Path
from groundrules.errors import Fault, Source, Span

MB = 1 << 20
MAX_DOCUMENT_BYTES = 256 * MB
UTF16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)

_SIGNATURES = {
    "a PDF file": (b"%PDF-",),
    "a ZIP archive or an Office document": (b"PK\x03\x04",),
    "an old or encrypted Office document": (b"\xd0\xcf\x11\xe0",),
    "a compressed file": (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf"),
    "an image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\x00", b"MM\x00*"),
    "a Parquet file": (b"PAR1\x15",),
    "an Arrow file": (b"ARROW1\x00",),
    "a SQLite database": (b"SQLite format 3\x00",),
    "a Python pickle": (b"\x80\x04", b"\x80\x05"),
    "UTF-32 text": (BOM_UTF32_LE, BOM_UTF32_BE),
}
_ADVICE = {
    "a Parquet file": "name it `.parquet`, or give `--as parquet`",
    "an Arrow file": "name it `.arrow`, or give `--as arrow`",
}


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
    with_nan: Any = None
    """The value of an unreadable document whose only faults are numbers that JSON cannot hold, such as `NaN`."""
    spoilt: Sequence[NotJson] = ()
    """In a list, why some rows are `None`: each held something that JSON cannot."""
    answer: "Document | None" = None
    """For a saved API message, the same value and faults with their places in the model's own text."""
    fields_in_prose: frozenset[str] | None = None
    """For a fenced value with prose around it, the fields of the objects in that prose, less its own."""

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

    @property
    def formats(self) -> Collection[str]: ...

    @property
    def implied(self) -> str | None:
        """The object whose fields a column may name without naming the object."""

    def field(self, name: str) -> "Shape": ...

    def requires(self, name: str) -> bool: ...


def wants_array(shape: Shape) -> bool:
    return "array" in shape.kinds and "object" not in shape.kinds


def wants_text(shape: Shape) -> bool:
    return set(shape.kinds) - {"null", "array"} == {"string"}


def wants_lines(shape: Shape) -> bool:
    return wants_array(shape) and "string" in shape.item.kinds and not wants_text(shape)


def refuse_binary(start: bytes, name: str) -> None:
    """Name a file for what it is, if its first bytes are not those of text."""
    kind = next((kind for kind, signatures in _SIGNATURES.items() if start.startswith(signatures)), None)
    if kind is None and not start.startswith(UTF16_MARKS):
        if b"\0\0\0" in start[:512]:
            kind = "a binary file"
        elif b"\0" in start[:2]:
            kind = "UTF-16 text with no byte-order mark"
    if kind:
        help = _ADVICE.get(kind, "save its data as UTF-8 text, such as JSON or CSV")
        raise Fault(f"this is {kind}", Source(name).span(1), help)


def decode(data: bytes, name: str, first_line: int = 1) -> Source:
    try:
        return Source(name, io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read(), first_line)
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        message = f"this text is not {error.encoding.upper()}"
        raise Fault(message, Source(name, "", line).span(1), "save it as UTF-8") from None


def too_large(name: str, limit: int, line: int = 1) -> Fault:
    return Fault(f"this is larger than the limit of {limit // MB} MB", Source(name, "", line).span(1))


def read_source(stream: BinaryIO, name: str, limit: int = MAX_DOCUMENT_BYTES, start: bytes = b"") -> Source:
    return decode(read_encoded(stream, name, limit, start), name)


def read_encoded(stream: BinaryIO, name: str, limit: int = MAX_DOCUMENT_BYTES, start: bytes = b"") -> bytes:
    """The bytes of a stream of text, after the bytes `start` that were already taken from it."""
    if stream.seekable():
        position = stream.tell()
        if stream.seek(0, os.SEEK_END) > limit:
            raise too_large(name, limit)
        stream.seek(position)
    data = start + stream.read(limit + 1)
    if len(data) > limit:
        raise too_large(name, limit)
    refuse_binary(data, name)
    return data
