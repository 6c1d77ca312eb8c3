"""A check with `by_row`: its artifact is a list of rows, and a bad one does not hide what is in the others."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from groundrules.documents.document import Document
from groundrules.documents.values import Path
from groundrules.engine.run.places import Place, Places
from groundrules.engine.run.report import Report
from groundrules.errors import Span


def as_rows(doc: Any) -> Any:
    """A lone object is a list of one."""
    if isinstance(doc, Document) and isinstance(doc.value, dict):
        return replace(doc, value=[doc.value], locate=lambda path: doc.locate(path[1:]))
    return [doc] if isinstance(doc, Mapping) else doc


def valid_rows(document: Document, report: Report) -> Places | None:
    """The rows that meet the schema, or `None` if the fault is in the list as a whole."""
    faulty = {finding.path[:1] for finding in report.findings if finding.rule == "schema"}
    if not isinstance(report.value, list) or () in faulty:
        return None
    return _Selection(report.value, [row for row in range(len(report.value)) if (row,) not in faulty], document.locate)


class _Selection(Places):
    """Some rows of a list. They keep the paths that they have in the whole."""

    def __init__(self, rows: list[Any], positions: list[int], locate: Callable[[Path], Span | None]) -> None:
        super().__init__([rows[position] for position in positions], locate)
        self.positions = positions

    def exact(self, place: Place) -> Path | None:
        path = super().exact(place)
        return (self.positions[int(path[0])], *path[1:]) if path else path
