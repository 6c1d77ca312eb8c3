"""PDF, Word, HTML and text files, as records of the text that a reader sees in them."""

import os
import pathlib
from collections.abc import Callable
from typing import Any, TypedDict

from groundrules.documents.document import (
    MAX_DOCUMENT_BYTES,
    MB,
    Document,
    Shape,
    decode,
    refuse_binary,
    too_large,
    wants_text,
)
from groundrules.documents.files import files_in
from groundrules.errors import Fault, InputError, PackError, Source, listing

MAX_CHARACTERS = MAX_DOCUMENT_BYTES
"""Of a file's text, and of all the files of a folder together."""

# Windows and Word leave these in a folder, and hide them.
_CLUTTER = ("thumbs.db", "desktop.ini", "~$")
_MOST_FAULTS = 20


class Record(TypedDict):
    id: str
    text: str


def _pdf(data: bytes, name: str) -> str:
    from groundrules.documents.extraction.pdf import pdf_text

    return pdf_text(data, MAX_CHARACTERS)


def _docx(data: bytes, name: str) -> str:
    from groundrules.documents.extraction.docx import docx_text

    return docx_text(data)


def _html(data: bytes, name: str) -> str:
    from groundrules.documents.extraction.html import html_text

    refuse_binary(data, name)
    return html_text(data, name)


def _plain(data: bytes, name: str) -> str:
    refuse_binary(data, name)
    return decode(data, name).text.removesuffix("\n")


_EXTRACTORS: dict[str, Callable[[bytes, str], str]] = {
    ".pdf": _pdf,
    ".docx": _docx,
    **dict.fromkeys([".html", ".htm", ".xhtml"], _html),
    **dict.fromkeys([".md", ".markdown", ".rst", ".txt", ""], _plain),
}
_IF_EMPTY: dict[object, str] = {
    **dict.fromkeys([_pdf, _docx], "if it is made of pictures, such as scanned pages, run OCR on it"),
    _html: "if a script writes its text, print it to a PDF from a browser",
}
_SAVE_AS = {
    **dict.fromkeys([".doc", ".docm", ".odt", ".rtf", ".pages", ".wpd"], "`.docx`"),
    **dict.fromkeys([".ppt", ".pptx", ".odp", ".epub", ".mobi", ".xps"], "`.pdf`"),
}
"""Kinds of document that are not read."""


def read_documents(path: str | os.PathLike[str]) -> list[Record]:
    """A PDF, Word, HTML, Markdown or text file, or a folder of them, as a record for each file.

    `id` is the file's name, or its path inside the folder. In `text`, a form feed parts each page from the next.
    If a file cannot be read whole, `InputError` says which and why.
    """
    try:
        return _records(os.fspath(path))
    except PackError as error:
        raise InputError("\n".join(f"`{fault.file}`: {fault.sentence}" for fault in error.faults)) from None


def read_as_input(path: str, shape: Shape, format: str | None) -> Document | None:
    """The value of an input, if its file or folder is one that `read_documents` is needed for."""
    extractor = _EXTRACTORS.get(_ending(path))
    is_document = extractor not in (None, _plain) or _ending(path) in _SAVE_AS
    if _takes_records(shape) and (os.path.isdir(path) or (not format and is_document)):
        return Document(_records(path))
    # HTML is text already, and a rule on a string may be about its markup.
    if wants_text(shape) and extractor in (_pdf, _docx) and os.path.isfile(path):
        return Document(_records(path)[0]["text"])
    return None


def with_name(value: Any, path: str, shape: Shape) -> Any:
    """The text of a Markdown or text file as a record that has the file's name, if the input may be either."""
    is_plain = _ending(path) and _EXTRACTORS.get(_ending(path)) is _plain
    if is_plain and isinstance(value, str) and _takes_records(shape) and "id" in shape.item.names:
        return [Record(id=os.path.basename(path), text=value)]
    return value


def _takes_records(shape: Shape) -> bool:
    return "array" in shape.kinds and "text" in shape.item.names


def _records(path: str) -> list[Record]:
    records: list[Record] = []
    faults: list[Fault] = []
    characters = 0
    for id, file in _named_files(path).items():
        try:
            text = _text(file)
        except Fault as fault:
            faults.append(Fault(fault.message, fault.span or Source(file).span(1), fault.help))
            if len(faults) == _MOST_FAULTS:
                break
            continue
        records.append({"id": id, "text": text})
        if (characters := characters + len(text)) > MAX_CHARACTERS:
            raise _refusal(path, f"this has more text than the limit of {MAX_CHARACTERS // MB} MB")
    if faults:
        raise PackError(faults)
    if not records:
        raise _refusal(path, "this folder has no documents")
    return records


def _named_files(path: str) -> dict[str, str]:
    if not os.path.isdir(path):
        return {os.path.basename(path): path}
    try:
        files = [file for file in files_in(path) if not os.path.basename(file).lower().startswith(_CLUTTER)]
    except OSError as error:
        raise _refusal(error.filename, f"this cannot be read: {error.strerror}") from None
    return {pathlib.Path(file).relative_to(path).as_posix(): file for file in files}


def _text(file: str) -> str:
    try:
        if os.path.getsize(file) > MAX_DOCUMENT_BYTES:
            raise too_large(file, MAX_DOCUMENT_BYTES)
        if (extractor := _EXTRACTORS.get(_ending(file))) is None or not os.path.isfile(file):
            kinds = _SAVE_AS.get(_ending(file)) or listing(filter(None, _EXTRACTORS), "or")
            raise Fault("this kind of file is not read as a document", help=f"save it as {kinds}, or leave it out")
        data = pathlib.Path(file).read_bytes()
    except OSError as error:
        raise Fault(f"this cannot be read: {error.strerror}") from None
    text = extractor(data, file)
    if not text.strip():
        raise Fault("this document has no text", help=_IF_EMPTY.get(extractor, "leave it out"))
    return text


def _ending(file: str) -> str:
    return os.path.splitext(file)[1].lower()


def _refusal(path: str, message: str) -> PackError:
    return PackError([Fault(message, Source(path).span(1))])
