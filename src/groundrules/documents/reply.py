"""A model's reply, as text or in its provider's envelope, as a document."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from groundrules.documents.document import Document, Shape, wants_array
from groundrules.documents.envelopes import Message, message_in
from groundrules.documents.json import JsonLocator, parse_bytes, parse_json
from groundrules.documents.plain import NotJson, plain
from groundrules.documents.unmarked import unmarked
from groundrules.documents.values import Path, identity
from groundrules.errors import Fault, Source, Span, listing

_NO_ANSWER = {
    "cut_off": "the reply ends early",
    "refused": "the reply is a refusal",
    "stopped": "the reply is not an answer",
}


def read_reply(reply: Any) -> Document:
    """Read a model's reply, as text or as an API message, into a document that a check can take."""
    if isinstance(reply, str):
        return read_value(Source("reply", reply.removeprefix("\ufeff").replace("\r\n", "\n")))
    if (message := _message(reply)) is None:
        return Document.unreadable(Fault("this is neither text nor an assistant's message"))
    return read_message(message, Document(reply))


def is_reply(value: Any) -> bool:
    """Whether a Python value is a reply that is still to be read."""
    return isinstance(value, str) or _message(value) is not None


def _message(reply: Any) -> Message | None:
    try:
        reply = plain(reply)
    except NotJson:
        return None
    return message_in(reply) or ((found := unmarked(reply)) and found.message)


def read_message(message: Message, saved: Document, *, as_prose: bool = False) -> Document:
    """The answer in a message. All of it is placed where `saved` has the message's text."""
    answer, place = _answer(message, as_prose), _OnePlace(saved.locate, message.path)
    faults = [Fault(fault.message, place(()), fault.help) for fault in answer.faults]
    return Document(
        answer.value, place, faults, saved.line, is_reply=True, answer=answer, fields_in_prose=answer.fields_in_prose
    )


@dataclass
class _OnePlace:
    """Gives the same span for every path, and finds it only if it is asked for."""

    locate: Callable[[Path], Span | None]
    path: Path

    @cached_property
    def span(self) -> Span | None:
        return self.locate(self.path)

    def __call__(self, _: Path) -> Span | None:
        return self.span


def _answer(message: Message, as_prose: bool) -> Document:
    if message.failure:
        return Document.unreadable(Fault(message.failure))
    if message.finish != "finished":
        cause = f"{_NO_ANSWER[message.finish]}: the model stopped with `{message.stop}`"
        return Document.unreadable(Fault(cause, _last_character(message)))
    if not message.calls:
        return read_prose(Source("reply", message.text)) if as_prose else read_reply(message.text)
    if len(message.calls) > 1:
        return Document.unreadable(Fault(f"the reply is ambiguous: it makes {len(message.calls)} tool calls"))
    arguments, said = message.calls[0].arguments, read_reply(message.text)
    try:
        value = parse_json(Source("reply", arguments)) if isinstance(arguments, str) and arguments else arguments
    except Fault as fault:
        return Document.unreadable(replace(fault, message=f"in the tool call, {fault.message}"))
    if not isinstance(value, dict):
        return Document.unreadable(Fault("the tool call has no object of arguments"))
    if not said.faults and identity(said.value) != identity(value):
        return Document.unreadable(Fault("the reply is ambiguous: its text and its tool call hold different values"))
    return Document(value)


def _last_character(message: Message) -> Span | None:
    arguments = message.calls[-1].arguments if message.calls else None
    text = (arguments if isinstance(arguments, str) else message.text).rstrip()
    return Span(Source("reply", text), len(text) - 1, len(text)) if text else None


def read_value(source: Source) -> Document:
    """The JSON value that a reply's text gives as its answer."""
    with suppress(ValueError):
        return Document(parse_bytes(source.text.encode()), JsonLocator(source), is_reply=True)
    # Its patterns take a while to compile, and most replies need none.
    from groundrules.documents.prose import find_answer

    try:
        start, value, fields_in_prose = find_answer(source)
    except Fault as fault:
        return Document.unreadable(fault)
    return Document(value, JsonLocator(source, start), is_reply=True, fields_in_prose=fields_in_prose)


def unless_example(document: Document, shape: Shape) -> Document:
    """Refuses a fenced value if, going by the schema, it may be an example and the answer may be in the prose."""
    row, in_prose = document.value, document.fields_in_prose
    if wants_array(shape) and type(row) is list:
        shape, row = shape.item, row[0] if row else {}
    if in_prose is None or type(row) is not dict or "object" not in shape.kinds:
        return document
    names = set(shape.names)
    if rivals := in_prose & names if names else in_prose:
        cause = f"the reply is ambiguous: this value may be an example, since the prose gives {listing(sorted(rivals))}"
    elif row and names and names.isdisjoint(row):
        cause = "this value may be an example, since it has no field that the schema names"
    else:
        return document
    if any(map(shape.requires, names - row.keys())):
        return document  # The schema refuses it, and says more.
    return Document.unreadable(Fault(cause, document.locate(()), "give the answer alone"), document.line)


def read_prose(source: Source) -> Document:
    """A reply whose answer is its text, less the reasoning that it starts with."""
    from groundrules.documents.reasoning import after_thinking

    try:
        start = after_thinking(source)
    except Fault as fault:
        return Document.unreadable(fault)
    if not source.text[start:].strip():
        return Document.unreadable(Fault("the reply has only reasoning" if start else "the reply is empty"))
    return Document(source.text[start:].lstrip() if start else source.text)
