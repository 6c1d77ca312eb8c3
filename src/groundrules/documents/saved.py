"""Telling a saved API message from a row of the user's own. The schema says which of the two is expected."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from groundrules.documents.document import Document, Shape, wants_array, wants_text
from groundrules.documents.envelopes import SIGNS, Json, Message, envelope_of, is_turn, message_in
from groundrules.documents.plain import NotJson
from groundrules.documents.reply import read_message
from groundrules.errors import Fault

_TURN_KEYS = {"role", "content", "refusal", "annotations", "audio", "tool_calls", "function_call", "parsed"}
_TURN_KEYS |= {"reasoning", "reasoning_content", "thinking"}
# Beside plain text these are as likely to be the columns of a chat log.
_KEYS_BESIDE_BLOCKS = {"id", "type", "model", "usage", "status", "phase", "stop_sequence", "container"}
_IN_DOUBT = Message(
    failure="this may be a model's reply or a row of a chat log; "
    "to judge its answer, use `--as reply` or `read_reply`; to judge the row, name `content` in the schema"
)


def opened(document: Document, shape: Shape) -> Document:
    """The answer inside a saved API message, or else the document itself."""
    if type(document.value) is not dict or SIGNS.isdisjoint(document.value):
        return document
    message = _message(document.value, (shape.item if wants_array(shape) else shape).names)
    return read_message(message, document, as_prose=wants_text(shape)) if message else document


def opened_value(value: Any, shape: Shape, copy_of: Callable[[Any], Any]) -> Any:
    """The same for what a program gives a check, which may be an SDK's object. Other values are left as they are."""
    is_list = type(value) is list and bool(value)
    first = value[0] if is_list else value
    may_be_message = not SIGNS.isdisjoint(first) if type(first) is dict else hasattr(first, "model_dump")
    if not may_be_message:
        return value
    try:
        document = Document(copy_of(value))
    except NotJson:
        return value
    if is_list and are_messages(document.value, shape):
        return Document.unreadable(Fault("this is a list of API messages", help="check each one by itself"))
    return opened(document, shape)


def are_messages(rows: Sequence[Any], shape: Shape) -> bool:
    """Whether the rows of a list are saved API messages, of which the list's schema knows nothing."""
    if not rows or not wants_array(shape):
        return False
    names, head = shape.item.names, rows[:10]
    if any(envelope_of(row) and _message(row, names) for row in head):
        return True
    # A chat log has the turns of others too.
    return bool(names) and all(is_turn(row) and _message(row, names) for row in head)


def _message(value: Json, names: Collection[str]) -> Message | None:
    if envelope := envelope_of(value):
        return None if envelope.is_described_by(names) else envelope.open(value)
    return _unmarked_turn(value, names) if is_turn(value) else None


def _unmarked_turn(turn: Json, names: Collection[str]) -> Message | None:
    """An assistant's turn with no provider's mark is a row of a chat log, if the schema is about such rows."""
    has_blocks = isinstance(turn.get("content"), list)
    own_keys = turn.keys() - _TURN_KEYS - (_KEYS_BESIDE_BLOCKS if has_blocks else set())
    named = turn.keys() & set(names)
    if "content" in names or named & {"tool_calls", *own_keys} or (named and len(named) == len(names)):
        return None
    if names and not own_keys:
        return _IN_DOUBT if named else message_in(turn)
    return _IN_DOUBT if has_blocks else None
