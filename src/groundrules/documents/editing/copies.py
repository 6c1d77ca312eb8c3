"""The repaired copy of a file: in its own format its text, edited, and in another a new text."""

import io
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from groundrules.documents.document import Document, Shape, wants_lines, wants_text
from groundrules.documents.editing.changes import LINE_END, Change, Edit, additions, is_same, spliced
from groundrules.documents.editing.json import json_edits
from groundrules.documents.editing.texts import Editor, Repaired, edit_csv, edit_json, edit_reply, edit_text, edit_yaml
from groundrules.documents.files import format_of, read_stream
from groundrules.documents.json import parse_bytes, scan
from groundrules.documents.values import to_json
from groundrules.documents.writing import serialized
from groundrules.errors import Fault

_MARK = "\ufeff"
_EDITORS: dict[str, Editor] = {
    "json": edit_json,
    "yaml": edit_yaml,
    "csv": edit_csv,
    "tsv": edit_csv,
    "text": edit_text,
    "reply": edit_reply,
}
_OTHER_FORMATS = "give `--fix` a name that ends in `.json`, `.jsonl` or `.yaml`"


def _unfaithful() -> Fault:
    help = "give `--fix` a name in another format, such as `.json` or `.yaml`, to have the copy written anew"
    return Fault("no copy was written: the edited text would not read back as the repaired value", help=help)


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
        return _edited_lines(original, artifacts)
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
        help = "give `--fix` another name"
        raise Fault(
            "the copy holds only the answer, so the rest of this reply would be lost",
            artifact.document.locate(()),
            help,
        )
    return artifact


def _edited_whole(original: Original, artifacts: list[Repaired], editor: Editor) -> Iterator[bytes]:
    data = original.stream.read()
    if not all(each.change.is_empty for each in artifacts):
        written = _edited(data.decode(original.encoding), lambda text: editor(text, artifacts, original.shape))
        data = written.encode(original.encoding)
        copies = list(original.read(io.BytesIO(data)))
        if any(copy.faults for copy in copies):
            raise _unfaithful()
        if not is_same([copy.value for copy in copies], [each.change.new for each in artifacts]):
            raise _unfaithful()
    yield data


def _edited(written: str, edits: Callable[[str], Iterable[Edit]]) -> str:
    """Editors see a text as readers do, with no byte-order mark and one kind of line end, and with a last line end."""
    mark, body = (_MARK, written[1:]) if written.startswith(_MARK) else ("", written)
    missing = "" if body.endswith(("\n", "\r")) else first[0] if (first := LINE_END.search(body)) else "\n"
    body += missing
    return mark + spliced(body, edits(body.replace("\r\n", "\n").replace("\r", "\n"))).removesuffix(missing)


def _edited_json(written: str, change: Change) -> str:
    if not change.is_empty:
        written = _edited(written, lambda text: json_edits(text, change))
    with suppress(ValueError):
        if is_same(parse_bytes(written.removeprefix(_MARK).encode()), change.new):
            return written
    raise _unfaithful()


def _edited_lines(original: Original, artifacts: Iterator[Repaired]) -> Iterator[bytes]:
    """JSON Lines, streamed."""
    lines = io.TextIOWrapper(original.stream, original.encoding, newline="")
    records, line_end = _records(artifacts), "\n"
    for line in lines:
        mark, body = (_MARK, line[1:]) if line.startswith(_MARK) else ("", line)
        value = body.rstrip("\r\n")
        ending = body[len(value) :]
        line_end = ending or line_end
        if value.strip():
            written = next(records)(value)
            body = line_end.join(written) + ending if written else ""
        yield (mark + body).encode(original.encoding)
    lines.detach()
    if next(records, None):
        raise _unfaithful()


def _records(artifacts: Iterator[Repaired]) -> Iterator[Callable[[str], list[str]]]:
    """For each line that is not blank, what gives the lines that take its place."""
    for document, change in artifacts:
        if document.line is not None:
            yield partial(_lines, [], None, [change.new]) if document.is_reply else partial(_lines, [], change, [])
            continue
        if not isinstance(change.new, list):
            raise _unfaithful()
        kept = change.survivors()
        added = additions(kept, change.new)
        for old in range(len(change.old)):
            row = change.inside(old, kept[old]) if old in kept else None
            yield partial(_lines, added.pop(-1, []), row, added.get(old, []))


def _lines(before: list[Any], change: Change | None, after: list[Any], line: str) -> list[str]:
    return [*map(to_json, before), *([_edited_json(line, change)] if change else []), *map(to_json, after)]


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
            yield _edited_json(f"{written}\n", change).encode()
        else:
            yield serialized(change.new, format).encode()
