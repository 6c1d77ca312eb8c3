"""Spans in a check's inputs: finding them in a report, and the passages that show them."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from groundrules.documents.values import Path, dotted, follow

MOST_QUOTES = 100
_SHORT_TEXT = 1500
_CONTEXT = 120
_LONGEST_QUOTE = 1000


class Quote(NamedTuple):
    """`path` leads through the inputs to a record."""

    path: Path
    start: int
    end: int


class Stretch(NamedTuple):
    """Some of a text. `opens` has the numbers of the quotes that start here."""

    text: str
    is_quoted: bool = False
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
            return Quote(path, start, end) if 0 <= start < end <= len(self.record(path)[1]) else None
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


def _stretches(text: str, numbers: Mapping[Quote, int]) -> Iterator[Stretch]:
    """The text, cut wherever a quote starts or ends. A long stretch loses its middle."""
    for start, end in pairwise(sorted({0, len(text), *(at for quote in numbers for at in quote[1:])})):
        is_quoted = any(quote.start <= start < quote.end for quote in numbers)
        opens = tuple(number for quote, number in numbers.items() if quote.start == start)
        kept = _LONGEST_QUOTE // 2 if is_quoted else _CONTEXT
        head = start + kept if is_quoted or start > 0 else start
        tail = end - kept if is_quoted or end < len(text) else end
        if len(text) <= _SHORT_TEXT or tail - head < _CONTEXT:
            yield Stretch(text[start:end], is_quoted, opens)
        else:
            yield Stretch(text[start:head], is_quoted, opens, left_out=tail - head)
            yield Stretch(text[tail:end], is_quoted)
