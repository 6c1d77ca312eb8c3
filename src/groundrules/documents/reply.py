"""The one JSON value in a model's reply."""

import re
from contextlib import suppress
from typing import Any

from groundrules.documents.document import Document
from groundrules.documents.json import JsonLocator, parse_json, scan
from groundrules.documents.values import identity, plain
from groundrules.errors import Fault, Source, Span

# An opening bracket that is meant as JSON, however badly, and not as prose such as "[sic]" or "{name}".
_OPENING = re.compile(
    r"""\{\s*+(?:["'}{]|\w++\s*+:|//|/\*|\Z)"""
    r"""|\[\s*+(?:["'{\[\]]|//|/\*|\Z|(?:-?\d[\d.eE+-]*+|true|false|null)\s*+(?:[,\]]|\Z))"""
)
_CUT_OFF = ("max_tokens", "model_context_window_exceeded")


def read_reply(reply: Any) -> Document:
    """Read a model's reply, as text or as an API message, into a document that a check can take."""
    if isinstance(reply, str):
        return read_reply_text(Source("reply", reply))
    message = plain(reply)
    if not is_message(message):
        return Document.unreadable(Fault("this is neither text nor an assistant's message"))
    return read_message(Document(message))


def is_message(value: Any) -> bool:
    return type(value) is dict and value.get("role") == "assistant" and "content" in value


def read_message(message: Document) -> Document:
    """The answer inside an API message. All of it is placed where the message's text is."""
    content, stop = message.value["content"], message.value.get("stop_reason")
    blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
    texts = {
        index: block["text"]
        for index, block in enumerate(blocks)
        if isinstance(block, dict) and block.get("type") == "text" and isinstance(block.get("text"), str)
    }
    span = message.locate(("content", next(iter(texts), 0), "text"))
    if stop not in (None, "end_turn"):
        cause = "the reply ends early" if stop in _CUT_OFF else "the reply is not an answer"
        fault = Fault(f"{cause}: the model stopped with `{stop}`", message.locate(("stop_reason",)))
        return Document.unreadable(fault, message.line)
    answer = read_reply_text(Source("reply", "".join(texts.values())))
    faults = [Fault(fault.message, span, fault.help) for fault in answer.faults]
    return Document(answer.value, lambda _: span, faults, message.line, is_reply=True)


def read_reply_text(source: Source) -> Document:
    with suppress(Fault):
        return Document(parse_json(source), JsonLocator(source), is_reply=True)
    try:
        start, value = _only_value(source)
    except Fault as fault:
        return Document.unreadable(fault)
    return Document(value, JsonLocator(source, start), is_reply=True)


def _only_value(source: Source) -> tuple[int, Any]:
    found = _values(source)
    if any(isinstance(value, dict) for _, value in found):
        found = [(start, value) for start, value in found if not _is_footnote(value)]
    if not found:
        raise Fault("no JSON value was found in this text", source.span(1))
    first = identity(found[0][1])
    for start, value in found[1:]:
        if identity(value) != first:
            message = f"the reply is ambiguous: it holds {len(found)} JSON values"
            raise Fault(message, Span(source, start, start + 1), "give exactly one")
    return found[0]


def _is_footnote(value: Any) -> bool:
    return isinstance(value, list) and all(type(item) is int for item in value)


def _values(source: Source) -> list[tuple[int, Any]]:
    """Every JSON object or array in a text. A broken one is a fault: a piece of it must never pass for it."""
    found, end = [], 0
    while opening := _OPENING.search(source.text, end):
        start = opening.start()
        try:
            end = scan(source.text, start)[1]
        except (ValueError, RecursionError):
            # Left to the strict parser, which names the cause. A closing fence is not part of the value.
            end = source.text.rfind("\n```", start)
            end = end if end > 0 else len(source.text)
        found.append((start, parse_json(source, start, end)))
    return found
