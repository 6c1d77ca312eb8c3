"""What the page shows of one artifact, as JSON values, so that any process can work it out."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from groundrules.cli.output.page import passages
from groundrules.cli.output.page.claims import Fields, Objects, Prose, fields_of, quote_of
from groundrules.cli.output.page.excerpts import Line, excerpt
from groundrules.cli.output.page.passages import Passage, passages_in
from groundrules.cli.output.reports import fault_in_answer
from groundrules.documents.document import Document
from groundrules.documents.json import JsonLocator
from groundrules.documents.values import Path, dotted, flat, follow, to_json
from groundrules.engine.run.report import Finding, Report
from groundrules.errors import Source, Span, shortened

_MOST_ROWS = 50
_MOST_COLUMNS = 12
_MOST_CLAIMS = 200
_MOST_RELATED = 10
_LINES_ROUND = 2
_LONGEST_CELL = 300
_LONGEST_MESSAGE = 2000
_LONGEST_TEXT = 20_000


class Section:
    def __init__(self, document: Document, report: Report, inputs: Mapping[str, Any]) -> None:
        self.document, self.report, self.inputs = document, report, inputs
        self.claims = Prose(report.value) if isinstance(report.value, str) else Objects(report.value)
        for finding in report.findings:
            self.claims.note(finding)
        self.fault_in_answer = fault_in_answer(document)
        self.summary = self.without_claims(report.summary)

    def without_claims(self, summary: dict[str, Any]) -> dict[str, Any]:
        """A row that gives the passage of a claim is shown beside that claim instead."""
        rest = {}
        for name, value in summary.items():
            if not isinstance(value, list) or not (value or self.claims.reported):
                rest[name] = value
            elif rows := [row for row in value if not self.gives_a_claim_its_passage(row)]:
                rest[name] = rows
        return rest

    def gives_a_claim_its_passage(self, row: Any) -> bool:
        if (quote := quote_of(row)) and (found := passages_in(row, self.inputs)):
            return self.claims.add(quote, found)
        return False

    def finding(self, finding: Finding) -> dict[str, Any]:
        own = passages_in(finding.data, self.inputs, whole_records=True)
        fields, found = self.claims.of(finding, own) or ([], own)
        related = finding.related
        return {
            "rule": finding.rule,
            "severity": finding.severity,
            "message": _cell(finding.message, _LONGEST_MESSAGE),
            "place": _cell(dotted(finding.path)),
            "line": finding.line,
            "excerpt": [] if fields else self.own_lines(finding),
            "related": [
                {"label": each.label, "place": _cell(dotted(each.path)), "excerpt": self.lines(each.path, each.span)}
                for each in related[:_MOST_RELATED]
            ],
            "related_left_out": len(related[_MOST_RELATED:]),
            **_pair(fields, found),
        }

    def own_lines(self, finding: Finding) -> list[Line]:
        if finding.rule == "syntax" and self.document.answer:
            return _unnumbered(self.fault_in_answer) if self.fault_in_answer else []
        return self.lines(finding.path, finding.span)

    def lines(self, path: Path, span: Span | None) -> list[Line]:
        """An object or a list stands alone. Anything smaller needs the lines round it."""
        lines_round = 0 if path and _is_container(self.report.value, path) else _LINES_ROUND
        if self.document.answer:
            return _unnumbered(self.laid_out(path), lines_round)
        return excerpt(span, lines_round) if span else []

    @cached_property
    def laid_out(self) -> JsonLocator:
        """In a saved API message the whole answer is one string, so it is laid out afresh."""
        return JsonLocator(Source("", to_json(self.report.value, indent=2)))

    def details(self) -> dict[str, Any]:
        others = self.claims.others()
        text = self.fault_in_answer.source.text if self.fault_in_answer else self.report.value
        return {
            "claims": [_pair(*claim) for claim in islice(others, _MOST_CLAIMS)],
            "claims_left_out": sum(1 for _ in others),
            "text": shortened(text, _LONGEST_TEXT) if isinstance(text, str) else None,
            "summary": [{"name": name, **self.entry(value)} for name, value in self.summary.items()],
        }

    def entry(self, value: Any) -> dict[str, Any]:
        """An entry of a summary: one value, rows beside their passages, or a table."""
        if not value or not isinstance(value, dict | list | tuple):
            return {"value": _cell(value)}
        rows = [value] if isinstance(value, dict) else value[:_MOST_CLAIMS]
        if not any(found := [passages_in(row, self.inputs) for row in rows]):
            return _table(value)
        if isinstance(value, dict) and "span" not in value:
            rows = [{name: row} for name, row in islice(value.items(), _MOST_CLAIMS)]
            found = [passages_in(row, self.inputs) for row in rows]
        pairs = [_pair(_own_fields(row), each) for row, each in zip(rows, found, strict=True)]
        return {"pairs": pairs, "left_out": max(len(value) - _MOST_CLAIMS, 0)}


def _pair(fields: Fields, found: list[Passage]) -> dict[str, Any]:
    return {"fields": fields, "passages": [passage.shown() for passage in found]}


def _own_fields(row: Any) -> Fields:
    if not isinstance(row, dict):
        return fields_of({"": _cell(row)}, {})
    shown = passages.KEYS if "span" in row else ()
    return fields_of({name: _cell(value) for name, value in row.items() if name not in shown}, {})


def _unnumbered(span: Span, lines_round: int = 2 * _LINES_ROUND) -> list[Line]:
    """Lines that are not those of the file."""
    return [line._replace(number=None) for line in excerpt(span, lines_round)]


def _is_container(value: Any, path: Path) -> bool:
    try:
        return isinstance(follow(value, path), dict | list)
    except (LookupError, TypeError):
        return False


def _table(value: Any) -> dict[str, Any]:
    keys = list(islice(value, _MOST_ROWS)) if isinstance(value, dict) else []
    items = [value[key] for key in keys] or list(value[:_MOST_ROWS])
    columns = list(dict.fromkeys(name for item in items if isinstance(item, dict) for name in item))
    if len(columns) > _MOST_COLUMNS or not all(isinstance(item, dict) for item in items):
        columns = []
    rows = [
        {
            "key": _cell(keys[position]) if keys else None,
            "cells": [_cell(item.get(name, "")) for name in columns] or [_cell(item)],
        }
        for position, item in enumerate(items)
    ]
    return {"columns": list(map(_cell, columns)), "rows": rows, "left_out": len(value) - len(rows)}


def _cell(value: Any, longest: int = _LONGEST_CELL) -> str:
    return shortened(flat(value), longest)
