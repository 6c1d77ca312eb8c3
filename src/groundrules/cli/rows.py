"""Files whose rows are objects of named inputs."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from groundrules.documents.document import UNREADABLE, Document
from groundrules.documents.values import Path
from groundrules.errors import InputError, Span, listing


def input_rows(document: Document) -> Iterator[Document]:
    """A document holds one object of named inputs, or a list of them."""
    if type(document.value) is not list or not document.value:
        yield document
        return
    for position, value in enumerate(document.value):
        span = document.locate((position,))
        yield Document(value, partial(_inside, document, position), line=span.line if span else None)


def _inside(document: Document, position: int, path: Path) -> Span | None:
    return document.locate((position, *path))


def named_inputs(row: Document, shared: Mapping[str, Any], names: Mapping[str, Any]) -> dict[str, Any]:
    """A row's inputs, with those that `-i` gave for every row."""
    if row.value is UNREADABLE:
        raise InputError(row.faults[0].sentence)
    if type(row.value) is not dict:
        raise InputError(f"expected an object that holds {listing(names)}")
    if shared and (twice := shared.keys() & row.value.keys()):
        raise InputError(f"{listing(twice)} is also given with `-i`", sorted(twice)[:1])
    return {**shared, **row.value} if shared else row.value


def place_of(error: InputError, row: Document) -> Span | None:
    return row.faults[0].span if row.faults else row.locate(error.path)
