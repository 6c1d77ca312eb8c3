"""The passages of a check's inputs that a report names."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from groundrules.cli.output.page.marks import Mark, in_context
from groundrules.documents.values import dotted, follow
from groundrules.errors import shortened
from groundrules.functions.pages import page_of

KEYS = ("input", "record", "span", "differences", "id", "page")
"""The keys of an object that its passage shows."""

_MOST_PASSAGES = 10
_MOST_DIFFERENCES = 50
_CONTEXT = 160
_START_OF_A_RECORD = 1500
# A line that was broken to fit a page would be ragged in a column of another width.
_BREAK_IN_A_SENTENCE = re.compile(r"(?<=[^\n-])\n(?= *[a-z(])|(?<=[^\n]{50}[a-z,])\n(?= *[A-Z])")


class Passage(NamedTuple):
    source: str
    """Its record's id or place, and its page."""
    text: str
    span: tuple[int, int] | None
    """Without one, it is the whole record."""
    differences: list[tuple[int, int, Any]] | None
    """If it is only near to a quote: the span of each part that differs, and the quote's words for it."""

    def shown(self) -> dict[str, Any]:
        if self.span is None:
            return {
                "title": "Record",
                "source": self.source,
                "text": [(shortened(self.text, _START_OF_A_RECORD), None)],
            }
        is_near = self.differences is not None
        marks = [Mark(*self.span, "near" if is_near else "found")]
        marks += [Mark(start, end, "differs") for start, end, _ in self.differences or ()]
        text = [(_BREAK_IN_A_SENTENCE.sub(" ", part), kind) for part, kind in in_context(self.text, marks, _CONTEXT)]
        return {"title": "Nearest passage" if is_near else "Passage", "source": self.source, "text": text}


def passages_in(value: Any, inputs: Mapping[str, Any], *, whole_records: bool = False) -> list[Passage]:
    found = (each for each in _inside(value, inputs) if whole_records or each.span)
    return list(islice(found, _MOST_PASSAGES))


def _inside(value: Any, inputs: Mapping[str, Any]) -> Iterator[Passage]:
    if isinstance(value, dict) and (passage := _passage(value, inputs)):
        yield passage
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _inside(part, inputs)


def _passage(named: dict[str, Any], inputs: Mapping[str, Any]) -> Passage | None:
    """What an object names, if it follows the convention and the input has such a place."""
    if "record" not in named and "input" not in named:
        return None
    try:
        name, text = _record(named, inputs)
    except (LookupError, TypeError, ValueError):
        return None
    match named:
        case {"span": [int(start), int(end)]} if 0 <= start < end <= len(text):
            page = page_of([{"id": name, "text": text}], {"record": 0, "span": [start, end]})
            source = name if page is None else f"{name}, page {page}"
            return Passage(source, text, (start, end), _differences(named, start, end))
    return Passage(name, text, None, None) if named.keys() <= {"input", "record"} else None


def _record(named: dict[str, Any], inputs: Mapping[str, Any]) -> tuple[str, str]:
    """What to call a record, and its text."""
    name, record = named.get("input", next(iter(inputs), "")), named.get("record")
    steps = () if record is None else record if isinstance(record, list | tuple) else (record,)
    # A lone text is its own first record.
    path = (name,) if isinstance(inputs[name], str) and record == 0 else (name, *steps)
    match follow(inputs, path):
        case str(text):
            return dotted(path), text
        case {"text": str(text)} as found:
            return dotted(path) if found.get("id") in (None, "") else str(found["id"])[:300], text
    raise LookupError(path)


def _differences(named: dict[str, Any], start: int, end: int) -> list[tuple[int, int, Any]] | None:
    if not isinstance(listed := named.get("differences"), list | tuple):
        return None
    differences = []
    for difference in listed[:_MOST_DIFFERENCES]:
        match difference:
            case {"span": [int(first), int(last)]} if start <= first <= last <= end:
                differences.append((first, last, difference.get("quote")))
    return differences
