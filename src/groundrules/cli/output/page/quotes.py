"""Spans in a check's inputs: finding them in a report, and the passages that show them."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from groundrules.documents.values import Path, dotted, follow

MOST_QUOTES = 100
_SHORT_TEXT = 1500
_CONTEXT = 120
_LONGEST_QUOTE = 1000
_MOST_DIFFERENCES = 10

Mark = Literal["quoted", "near", "differs"]


class Quote(NamedTuple):
    """`path` leads through the inputs to a record."""

    path: Path
    start: int
    end: int
    differences: tuple[tuple[int, int], ...] | None = None
    """If the passage is only near to what was quoted, the spans in which it differs."""


class Stretch(NamedTuple):
    """Some of a text. `opens` has the numbers of the quotes that start here."""

    text: str
    mark: Mark | None = None
    opens: tuple[int, ...] = ()
    left_out: int = 0


class Quotes:
    """The quotes of one report, numbered from 1 in the order they come."""

    def __init__(self, inputs: Mapping[str, Any], *values: Any) -> None:
        self.inputs = inputs
        found = list(dict.fromkeys(quote for value in values for quote in self.inside(value)))
        self.numbers = {quote: number for number, quote in enumerate(found[:MOST_QUOTES], 1)}
        self.left_out = len(found) - len(self.numbers)

    def of(self, value: Any) -> list[int]:
        return [self.numbers[quote] for quote in dict.fromkeys(self.inside(value)) if quote in self.numbers]

    def inside(self, value: Any) -> Iterator[Quote]:
        if quote := self.quote(value):
            yield quote
        elif isinstance(value, dict | list | tuple):
            for part in value.values() if isinstance(value, dict) else value:
                yield from self.inside(part)

    def quote(self, value: Any) -> Quote | None:
        """The span that an object names, if it follows the convention and the input has such a place."""
        match value:
            case {"span": [int(start), int(end)]} if "record" in value or "input" in value:
                name, record = value.get("input", next(iter(self.inputs), None)), value.get("record")
            case _:
                return None
        steps = () if record is None else record if isinstance(record, list | tuple) else (record,)
        try:
            # A lone text is its own first record.
            path = (name,) if isinstance(self.inputs[name], str) and record == 0 else (name, *steps)
            is_inside = 0 <= start < end <= len(self.record(path)[1])
            return Quote(path, start, end, _differences(value, start, end)) if is_inside else None
        except (LookupError, TypeError):
            return None

    def record(self, path: Path) -> tuple[Any, str]:
        """The id and the text of a record."""
        match follow(self.inputs, path):
            case str(text):
                return None, text
            case {"text": str(text)} as record:
                return record.get("id"), text
        raise LookupError(path)

    def passages(self) -> list[dict[str, Any]]:
        by_record: dict[Path, dict[Quote, int]] = {}
        for quote, number in self.numbers.items():
            by_record.setdefault(quote.path, {})[quote] = number
        passages = []
        for path, numbers in by_record.items():
            id, text = self.record(path)
            stretches = list(_stretches(text, numbers))
            passages.append({"place": dotted(path), "id": id and str(id)[:100], "stretches": stretches})
        return passages


def _differences(passage: Mapping[str, Any], start: int, end: int) -> tuple[tuple[int, int], ...] | None:
    if not isinstance(listed := passage.get("differences"), list | tuple):
        return None
    spans = []
    for difference in listed[:_MOST_DIFFERENCES]:
        match difference:
            case {"span": [int(first), int(last)]} if start <= first < last <= end:
                spans.append((first, last))
    return tuple(spans)


def _stretches(text: str, numbers: Mapping[Quote, int]) -> Iterator[Stretch]:
    """The text, cut wherever a quote or a difference starts or ends. A long stretch loses its middle."""
    differences = [span for quote in numbers for span in quote.differences or ()]
    spans = [(quote.start, quote.end) for quote in numbers] + differences
    for start, end in pairwise(sorted({0, len(text), *(at for span in spans for at in span)})):
        around = [quote for quote in numbers if quote.start <= start < quote.end]
        mark: Mark | None = None
        if any(first <= start < last for first, last in differences):
            mark = "differs"
        elif around:
            mark = "quoted" if any(quote.differences is None for quote in around) else "near"
        opens = tuple(number for quote, number in numbers.items() if quote.start == start)
        kept = _LONGEST_QUOTE // 2 if mark else _CONTEXT
        head = start + kept if mark or start > 0 else start
        tail = end - kept if mark or end < len(text) else end
        if len(text) <= _SHORT_TEXT or tail - head < _CONTEXT:
            yield Stretch(text[start:end], mark, opens)
        else:
            yield Stretch(text[start:head], mark, opens, left_out=tail - head)
            yield Stretch(text[tail:end], mark)
