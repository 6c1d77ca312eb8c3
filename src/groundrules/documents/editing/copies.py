"""The repaired copy of a file: in its own format its text, edited, and in another a new text."""

import io
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

from groundrules.documents.document import Document, Shape, wants_lines, wants_text
from groundrules.documents.editing.changes import edited, is_same, unfaithful
from groundrules.documents.editing.json import edited_json
from groundrules.documents.editing.lines import edited_lines
from groundrules.documents.editing.texts import Editor, Repaired, edit_csv, edit_json, edit_reply, edit_text, edit_yaml
from groundrules.documents.files import format_of, read_stream
from groundrules.documents.json import scan
from groundrules.documents.writing import serialized
from groundrules.errors import Fault

_EDITORS: dict[str, Editor] = {
    "json": edit_json,
    "yaml": edit_yaml,
    "csv": edit_csv,
    "tsv": edit_csv,
    "text": edit_text,
    "reply": edit_reply,
}
_OTHER_FORMATS = "give `--fix` a name that ends in `.json`, `.jsonl` or `.yaml`"


@dataclass
class Original:
    """A file that was judged, opened anew."""

    stream: BinaryIO
    name: str
    read_as: str | None
    shape: Shape

    def __post_init__(self) -> None:
        # Each of these leaves a byte-order mark in the text, and so writes it again.
        self.encoding = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}.get(self.stream.read(2), "utf-8")
        self.stream.seek(0)

    def read(self, stream: BinaryIO) -> Iterator[Document]:
        return read_stream(stream, self.name, self.shape, self.read_as)

    def format(self, first: Document) -> str:
        """What it was read as. If nothing said, its first artifact shows."""
        if named := self.read_as or format_of(self.name):
            return named
        if first.line is None and first.is_reply:
            return "reply"
        return "text" if first.line is None and (wants_text(self.shape) or wants_lines(self.shape)) else "jsonl"


def repaired_copy(original: Original, artifacts: Iterator[Repaired], name: str, *, in_place: bool) -> Iterator[bytes]:
    """The copy for a file of this name, in pieces. `artifacts` are all that the original holds, and at least one."""
    first = next(artifacts)
    artifacts = chain([first], artifacts)
    own, format = original.format(first.document), format_of(name)
    if in_place:
        format, artifacts = own, map(_unless_in_a_message, artifacts)
    elif format is None:
        format = "json" if format_of(original.name) or own == "reply" else own
    if format == own == "jsonl":
        return edited_lines(original.stream, original.encoding, artifacts)
    if format == own and own in _EDITORS and (in_place or not first.document.is_reply):
        return _edited_whole(original, list(artifacts), _EDITORS[own])
    return _converted(artifacts, format)


def _json_text(document: Document) -> str | None:
    """A value's text, if it stands in its file as JSON. The answer inside a saved message does not."""
    if span := document.locate(()):
        with suppress(ValueError):
            value, end = scan(span.source.text, span.start)
            if is_same(value, document.value):
                return span.source.text[span.start : end]
    return None


def _unless_in_a_message(artifact: Repaired) -> Repaired:
    if artifact.document.is_reply and not _json_text(artifact.document):
        message = "the copy holds only the answer, so the rest of this reply would be lost"
        raise Fault(message, artifact.document.locate(()), "give `--fix` another name")
    return artifact


def _edited_whole(original: Original, artifacts: list[Repaired], editor: Editor) -> Iterator[bytes]:
    data = original.stream.read()
    if not all(each.change.is_empty for each in artifacts):
        written = edited(data.decode(original.encoding), lambda text: editor(text, artifacts, original.shape))
        data = written.encode(original.encoding)
        copies = list(original.read(io.BytesIO(data)))
        if any(copy.faults for copy in copies):
            raise unfaithful()
        if not is_same([copy.value for copy in copies], [each.change.new for each in artifacts]):
            raise unfaithful()
    yield data


def _converted(artifacts: Iterator[Repaired], format: str) -> Iterator[bytes]:
    if format not in ("json", "jsonl", "yaml"):
        raise Fault(f"`--fix` cannot write this file's copy as {format.upper()}", help=_OTHER_FORMATS)
    for count, (document, change) in enumerate(artifacts):
        if format == "jsonl":
            is_rows = document.line is None and isinstance(change.new, list)
            for row in change.new if is_rows else [change.new]:
                yield serialized(row, format).encode()
        elif format == "yaml":
            yield (b"---\n" if count else b"") + serialized(change.new, format).encode()
        elif count:
            raise Fault("the file holds several artifacts", help="give `--fix` a name that ends in `.jsonl`")
        elif written := _json_text(document):
            yield edited_json(f"{written}\n", change).encode()
        else:
            yield serialized(change.new, format).encode()
