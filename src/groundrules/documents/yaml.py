"""The one YAML loader: YAML 1.2 core scalars, keys as text, no duplicates, and a place for everything."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import yaml

from groundrules.documents.document import UNREADABLE, Document
from groundrules.documents.json import not_finite
from groundrules.documents.marked import MarkedDict, MarkedList, locate, unmarked
from groundrules.documents.numbers import read_number
from groundrules.documents.values import MAX_DEPTH, TOO_DEEP
from groundrules.errors import Fault, Source, Span

MAX_ALIASED_NODES = 1_000_000
_CHARACTERS_A_NODE = 64
MAX_INDICATORS = 3_000_000
_INDICATORS = (":", ",", "?", "[", "{", "- ", "-\n")

_WORDS = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)
_PLAIN_TAGS = {None, "!", *(f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map"))}
_QUOTING_HELP = "check the indentation; text that holds `: ` or starts with `[`, `{` or a quote needs quotes"


def events_of(text: str) -> Callable[[], Any]:
    """Gives the next event at each call. PyYAML may have been built without libyaml, and is then only slower."""
    parser = yaml.CBaseLoader(text) if yaml.__with_libyaml__ else yaml.BaseLoader(text)
    next_event: Callable[[], Any] = parser.get_event
    return next_event


def load_yaml(source: Source, faults: list[Fault]) -> Any:
    """Read one document. A fault that leaves the rest readable joins `faults`; any other is raised."""
    with _as_faults(source):
        return _Loader(source, faults).document()


def read_yaml(source: Source) -> Iterator[Document]:
    """Each document of a file that is not blank. Nothing can be read past a fault of syntax."""
    is_first = True
    try:
        with _as_faults(source):
            for document in _Loader(source, [], unheld=math.nan).documents():
                is_first = False
                yield document
    except Fault as fault:
        message = fault.message if is_first else f"{fault.message}, so nothing after it is read"
        yield Document.unreadable(Fault(message, fault.span, fault.help), fault.line)
    else:
        if is_first:
            yield Document.unreadable(Fault("the file is empty", source.span(1)))


@contextmanager
def _as_faults(source: Source) -> Iterator[None]:
    try:
        yield
    except yaml.MarkedYAMLError as error:
        start = error.problem_mark.index if error.problem_mark else 0
        if "nesting depth" in str(error.problem):
            raise Fault(TOO_DEEP, Span(source, start, start + 1)) from None
        if source.text.startswith("```", start):
            raise Fault("invalid YAML: this is a Markdown fence", Span(source, start, start + 3), "remove it") from None
        message = " ".join(filter(None, [error.problem, error.context]))
        help = "replace each no-break space with a space" if ":\xa0" in source.text else _QUOTING_HELP
        raise Fault(f"invalid YAML: {message}", Span(source, start, start + 1), help) from None
    except yaml.reader.ReaderError as error:
        start = len(source.text.encode()[: error.position].decode(errors="ignore"))
        raise Fault(f"invalid YAML: {error.reason}", Span(source, start, start + 1)) from None


class _Anchored(NamedTuple):
    value: Any
    span: Span
    nodes: int
    height: int


class _Loader:
    # Built on libyaml's events: its composer recurses in C, and deep nesting would crash the process.

    def __init__(self, source: Source, faults: list[Fault], unheld: float = 0) -> None:
        # Memory goes by values and hardly by bytes. Each takes one of these, which can be counted before parsing.
        if sum(map(source.text.count, _INDICATORS)) > MAX_INDICATORS:
            message = f"this YAML is larger than the limit of {MAX_INDICATORS:,} indicators, such as `:` and `,`"
            raise Fault(message, Source(source.name).span(1), "split it, or save it as JSON")
        self.source = source
        self.unheld = unheld
        """What stands for a number that JSON cannot hold."""
        self.faults = faults
        self.next: Callable[[], Any] = events_of(source.text)
        self.anchors: dict[str, _Anchored] = {}
        self.nodes = self.aliased_nodes = self.deepest = 0
        self.nans = 0

    def document(self) -> Any:
        self.next()
        if isinstance(self.next(), yaml.StreamEndEvent):
            raise Fault("the file is empty", self.source.span(1))
        value = self.node(self.next(), 0)
        self.next()
        if isinstance(event := self.next(), yaml.DocumentStartEvent):
            raise Fault("a second YAML document starts here", self.span(event), "keep one to a file")
        return value

    def documents(self) -> Iterator[Document]:
        self.next()
        while not isinstance(self.next(), yaml.StreamEndEvent):
            first, self.faults, self.anchors, self.nans = self.next(), [], {}, 0
            value = self.node(first, 0)
            self.next()
            if value is None and not self.span(first).text:
                continue
            line = first.start_mark.line + 1
            if self.faults:
                with_nan = value if len(self.faults) == self.nans else None
                yield Document(UNREADABLE, partial(locate, value), self.faults, line, with_nan=with_nan)
            else:
                yield Document(unmarked(value), partial(locate, value), (), line)

    def span(self, event: Any) -> Span:
        # A named tuple's own constructor is Python, and a fifth of the time that a load takes.
        return tuple.__new__(Span, (self.source, event.start_mark.index, event.end_mark.index))

    def span_of(self, value: Any, event: Any) -> Span:
        """A value is placed where it was written, though an alias may have brought it here."""
        if type(event) is yaml.ScalarEvent:
            return self.span(event)
        span: Span = self.anchors[str(event.anchor)].span if type(event) is yaml.AliasEvent else value.span
        return span

    def node(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.AliasEvent:
            return self.alias(event, depth)
        if event.anchor is None:
            return self.value(event, depth)
        nodes, deepest, self.deepest = self.nodes, self.deepest, depth
        value = self.value(event, depth)
        span = self.span_of(value, event)
        self.anchors[event.anchor] = _Anchored(value, span, self.nodes - nodes, self.deepest - depth)
        self.deepest = max(self.deepest, deepest)
        return value

    def alias(self, event: Any, depth: int) -> Any:
        if (anchored := self.anchors.get(event.anchor)) is None:
            raise Fault(f"no anchor `{event.anchor}` is complete before this alias", self.span(event))
        self.nodes += anchored.nodes
        self.aliased_nodes += anchored.nodes
        if self.aliased_nodes > MAX_ALIASED_NODES:
            raise Fault(f"aliases expand past the limit of {MAX_ALIASED_NODES:,} nodes", self.span(event))
        self.reach(depth + anchored.height, event)
        return anchored.value

    def reach(self, depth: int, event: Any) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise Fault(TOO_DEEP, self.span(event))

    def value(self, event: Any, depth: int) -> Any:
        self.nodes += 1
        if event.tag not in _PLAIN_TAGS:
            raise Fault(f"the YAML tag `{event.tag}` is not supported", self.span(event), "quote the text")
        if type(event) is yaml.ScalarEvent:
            # To repeat a long string costs as much as to repeat many nodes.
            self.nodes += len(event.value) // _CHARACTERS_A_NODE
            return event.value if event.style or event.tag else self.scalar(event)
        self.reach(depth + 1, event)
        if type(event) is yaml.MappingStartEvent:
            return self.mapping(event, depth + 1)
        items = MarkedList(self.span(event))
        while type(event := self.next()) is not yaml.SequenceEndEvent:
            item = self.node(event, depth + 1)
            items.put(len(items), item, self.span_of(item, event))
        items.span = Span(self.source, items.span.start, self.span(event).end)
        return items

    def scalar(self, event: Any) -> Any:
        text = event.value
        if not (number := _NUMBER.fullmatch(text)):
            return _WORDS.get(text, text)
        if number.lastgroup in ("decimal", "based") and len(text) < 1000:
            return int(text, 10 if number.lastgroup == "decimal" else 0)
        if number.lastgroup == "float" and math.isfinite(value := read_number(text)):
            return value
        self.faults.append(not_finite(text, self.span(event)))
        self.nans += 1
        return self.unheld

    def mapping(self, start: Any, depth: int) -> MarkedDict:
        mapping = MarkedDict(self.span(start))
        merges = False
        while type(key := self.next()) is not yaml.MappingEndEvent:
            if type(key) is not yaml.ScalarEvent:
                raise Fault("a key must be text", self.span(key), _QUOTING_HELP)
            value = self.node(event := self.next(), depth)
            if key.value in mapping:
                first = f"the first is on line {mapping.key_spans[key.value].line}"
                self.faults.append(Fault(f"duplicate key `{key.value}`", self.span(key), first))
            else:
                mapping.put(key.value, value, self.span(key), self.span_of(value, event))
                merges |= key.value == "<<" and not key.style
        mapping.span = Span(self.source, mapping.span.start, self.span(key).end)
        return _merged(mapping) if merges else mapping


def _merged(mapping: MarkedDict) -> MarkedDict:
    """Apply YAML's merge key, `<<: *defaults`."""
    merged = mapping.without("<<")
    for other in mapping["<<"] if isinstance(mapping["<<"], list) else [mapping["<<"]]:
        if not isinstance(other, MarkedDict):
            raise Fault("`<<` merges mappings only", mapping.key_spans["<<"])
        for key in other:
            if key not in merged:
                merged.take(key, other)
    return merged
