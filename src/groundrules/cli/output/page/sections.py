"""What the page shows of one artifact, as JSON values, so that any process can work it out."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import islice
from typing import Any

from groundrules.cli.output.page.excerpts import Line, excerpt
from groundrules.cli.output.page.quotes import Quotes
from groundrules.documents.document import Document
from groundrules.documents.json import JsonLocator
from groundrules.documents.values import dotted, flat, to_json
from groundrules.engine.run.report import Finding, Report
from groundrules.errors import Source, shortened

_MOST_ROWS = 50
_MOST_COLUMNS = 12
_LONGEST_CELL = 300
_LONGEST_MESSAGE = 1000


def section(document: Document, report: Report, shown: list[Finding], inputs: Mapping[str, Any]) -> dict[str, Any]:
    quotes = Quotes(inputs, report.summary, *(finding.data for finding in report.findings))
    lines_of = _excerpts(document, report)
    findings = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "message": _cell(finding.message, _LONGEST_MESSAGE),
            "place": _cell(dotted(finding.path)),
            "line": finding.line,
            "excerpt": lines_of(finding),
            "quotes": quotes.of(finding.data),
        }
        for finding in shown
    ]
    details = {
        "summary": [{"name": name, **_entry(value, quotes)} for name, value in report.summary.items()],
        "passages": quotes.passages(),
        "quotes_left_out": quotes.left_out,
    }
    return {"line": document.line, "ok": report.ok, "findings": findings, "details": details}


def _excerpts(document: Document, report: Report) -> Callable[[Finding], list[Line]]:
    @cache
    def answer() -> JsonLocator:
        return JsonLocator(Source("", to_json(report.value, indent=2)))

    def lines_of(finding: Finding) -> list[Line]:
        # In a saved API message the whole answer is one string, so it is laid out afresh.
        if document.is_reply and finding.path and finding.span == document.locate(()):
            return [line._replace(number=None) for line in excerpt(answer()(finding.path))]
        return excerpt(finding.span) if finding.span else []

    return lines_of


def _entry(value: Any, quotes: Quotes) -> dict[str, Any]:
    """An entry of a summary: one value, or a table."""
    if not value or not isinstance(value, dict | list | tuple) or quotes.quote(value):
        return {"value": _cell(value), "quotes": quotes.of(value)}
    keys = list(islice(value, _MOST_ROWS)) if isinstance(value, dict) else []
    items = [value[key] for key in keys] or list(value[:_MOST_ROWS])
    columns = list(dict.fromkeys(name for item in items if isinstance(item, dict) for name in item))
    if len(columns) > _MOST_COLUMNS or not all(isinstance(item, dict) for item in items):
        columns = []
    rows = [
        {
            "key": _cell(keys[position]) if keys else None,
            "cells": [_cell(item.get(name, "")) for name in columns] or [_cell(item)],
            "quotes": quotes.of(item),
        }
        for position, item in enumerate(items)
    ]
    return {"columns": list(map(_cell, columns)), "rows": rows, "left_out": len(value) - len(rows)}


def _cell(value: Any, longest: int = _LONGEST_CELL) -> str:
    return shortened(flat(value), longest)
