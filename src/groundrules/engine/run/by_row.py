"""A check with `by_row`: its artifact is a list of rows, and a bad one does not hide what is in the others."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from groundrules.documents.document import Document
from groundrules.documents.plain import NotJson
from groundrules.documents.values import Path
from groundrules.engine.run.places import Place, Places
from groundrules.engine.run.report import Report
from groundrules.errors import Span
from groundrules.schemas.validator import Schema


def copy_of_rows(schema: Schema, doc: Any) -> Any:
    return schema.copy_of(doc) if isinstance(doc, list | tuple) else schema.copy_of([doc])[0]


def as_rows(schema: Schema, doc: Any) -> Any:
    """A lone object is a list of one, and what JSON cannot hold spoils only its row."""
    if isinstance(doc, Document) and isinstance(doc.with_nan, list):
        return replace(_row_by_row(schema, doc.with_nan), locate=doc.locate, line=doc.line)
    if isinstance(doc, Document) and isinstance(doc.value, dict):
        return replace(doc, value=[doc.value], locate=lambda path: doc.locate(path[1:]))
    if isinstance(doc, list | tuple):
        with suppress(NotJson):
            return Document(schema.copy_of(doc))
        return _row_by_row(schema, doc)
    return [doc] if isinstance(doc, Mapping) else doc


def _row_by_row(schema: Schema, rows: Sequence[Any]) -> Document:
    values, spoilt = [], []
    for position, row in enumerate(rows):
        try:
            values += schema.copy_of([row])
        except NotJson as error:
            values.append(None)
            spoilt.append(NotJson(str(error), (position, *error.path[1:])))
    return Document(values, spoilt=spoilt)


def valid_rows(document: Document, report: Report) -> Places | None:
    """The rows that meet the schema, or `None` if the fault is in the list as a whole."""
    faulty = {finding.path[:1] for finding in report.findings if finding.rule == "schema"}
    if not isinstance(report.value, list) or () in faulty:
        return None
    return RowPlaces(report.value, [row for row in range(len(report.value)) if (row,) not in faulty], document.locate)


class RowPlaces(Places):
    """Some rows of a list, or with `None` all. They keep the paths that they have in the whole."""

    def __init__(self, rows: list[Any], positions: Sequence[int] | None, locate: Callable[[Path], Span | None]) -> None:
        super().__init__(rows if positions is None else [rows[position] for position in positions], locate)
        self.positions = range(len(rows)) if positions is None else positions
        self.is_whole = len(self.positions) == len(rows)

    def path_of(self, place: Place) -> Path | None:
        path = super().path_of(place)
        return (self.positions[int(path[0])], *path[1:]) if path else path
