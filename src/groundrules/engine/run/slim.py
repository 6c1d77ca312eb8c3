"""A check on a long list, of which it keeps only what its rules can read. The report is that on the whole list."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from groundrules.documents.document import Document
from groundrules.documents.slim import Shared, slimmer, unshare
from groundrules.documents.values import Path
from groundrules.engine.program.reads import fields_read
from groundrules.engine.run.by_row import RowPlaces
from groundrules.engine.run.check import BoundCheck, run_rules
from groundrules.engine.run.places import Place
from groundrules.engine.run.report import Report
from groundrules.engine.run.schema_stage import check_form
from groundrules.errors import Span
from groundrules.schemas.keywords import ANNOTATIONS

WORTH_SLIMMING = 5_000
"""The rows of a list that is no longer stay whole."""

_SAY_NOTHING_OF_THE_LIST = {"type", "items", "$defs", *ANNOTATIONS}
_ROWS_A_BUCKET = 8


class SlimCheck:
    """Give `keep` the rows of one list as they are read, and then call it with the list of what `keep` gave."""

    def __init__(self, bound: BoundCheck) -> None:
        self.bound, self.schema = bound, bound.check.schema
        self.count = 0
        self.invalid: set[int] = set()
        self.example: list[Any] = []
        """Once any row is slim, a valid one that is whole."""

    @cached_property
    def slim(self) -> Callable[[Any], Any] | None:
        if self.schema.json.keys() <= _SAY_NOTHING_OF_THE_LIST and (wanted := fields_read(self.bound.check.typed)):
            return slimmer(wanted, self.bound.check.doc_type)
        return None

    def keep(self, rows: list[Any]) -> list[Any]:
        """A row is validated while it is whole, and one that is not valid stays so."""
        start, self.count = self.count, self.count + len(rows)
        is_long = self.count > WORTH_SLIMMING
        if is_long and not self.slim:
            return rows
        if not self.schema.is_valid(rows):
            self.invalid.update(at for at, row in enumerate(rows, start) if not self.schema.is_valid([row]))
        if not is_long or not (slim := self.slim):
            return rows
        self.example = self.example or [row for at, row in enumerate(rows, start) if at not in self.invalid][:1]
        return [row if at in self.invalid else slim(row) for at, row in enumerate(rows, start)]

    def __call__(self, document: Document) -> Report:
        if not self.example or type(rows := document.value) is not list:
            return self.bound(document)
        # The schema may refuse a slim row, so a whole one stands in for each.
        stand_ins = [rows[at] if at in self.invalid else self.example[0] for at in range(max(self.invalid or [-1]) + 1)]
        form = check_form(self.schema, replace(document, value=stand_ins))[1].findings
        if self.invalid and not self.bound.check.typed.by_row:
            return Report(form, {}, None)
        valid = array("L", (at for at in range(len(rows)) if at not in self.invalid)) if self.invalid else None
        while True:
            report, places = Report(list(form), {}, None), _SlimRows(rows, valid, document.locate)
            run_rules(self.bound.rules, places, report)
            for finding in report.findings:
                _ = finding.path, finding.related
            if not places.shared:
                return report
            # The same findings come again, each in an object that is in one row only.
            unshare(rows, set(places.shared))


class _SlimRows(RowPlaces):
    """Keeps no path for each row, but finds the row of a container through a small hash table."""

    def __init__(self, rows: list[Any], valid: Sequence[int] | None, locate: Callable[[Path], Span | None]) -> None:
        super().__init__(rows, valid, locate)
        self.shared: dict[int, Shared] = {}
        """Those whose place was asked for, by their ids."""

    @cached_property
    def buckets(self) -> list[Sequence[int]]:
        """The positions of the rows that have a container with some id."""
        buckets = [array("I") for _ in range(len(self.doc) // _ROWS_A_BUCKET | 1)]
        for position, row in enumerate(self.doc):
            for container, _ in _containers(row, ()):
                buckets[id(container) % len(buckets)].append(position)
        return [*buckets]

    def search(self, container: Any) -> Path | None:
        if not isinstance(container, dict | list):
            return None
        if type(container) is Shared:
            self.shared[id(container)] = container
            return None
        positions = self.buckets[id(container) % len(self.buckets)]
        for position in positions:
            if self.doc[position] is container:
                return (position,)
        inside = (each for position in positions for each in _containers(self.doc[position], (position,)))
        return next((path for each, path in inside if each is container), None)

    def nearest(self, place: Place) -> Path | None:
        return self.exact(place) if type(place[0]) is Shared else super().nearest(place)


def _containers(value: Any, path: Path) -> Iterator[tuple[Any, Path]]:
    if type(value) is dict or type(value) is list:
        yield value, path
        for key, member in value.items() if type(value) is dict else enumerate(value):
            if type(member) is dict or type(member) is list:
                yield from _containers(member, (*path, key))
