"""Telling a saved API message from a row of the user's own. The schema says which of the two is expected."""

import re
from collections.abc import Callable, Collection, Sequence, Set
from typing import Any

from groundrules.documents.document import Document, Shape, wants_array, wants_text
from groundrules.documents.envelopes import ENVELOPES, SIGNS, Message, envelope_of
from groundrules.documents.plain import NotJson
from groundrules.documents.reply import read_message, unless_example
from groundrules.documents.unmarked import BLOCK_BODIES, TURN_BODIES, Unmarked, may_be_unmarked, unmarked
from groundrules.errors import Fault

_ANY_SIGN = SIGNS | TURN_BODIES
_OTHER_ROLES = ("user", "system", "developer", "tool", "function")
"""A list with their turns too is a chat log."""
_JSON_KEY = re.compile(r'"([^"\\]++)"\s*+:')


def opened(document: Document, shape: Shape) -> Document:
    """The answer inside a saved API message, or else the document itself. A list of messages is refused."""
    if document.answer is None:
        value = document.value
        if type(value) is list or (type(value) is dict and _may_be_message(value)):
            document = _opened(document, shape)
    return document if document.fields_in_prose is None else unless_example(document, shape)


def _opened(document: Document, shape: Shape) -> Document:
    if message := _message(document.value, shape):
        return read_message(message, document, as_prose=wants_text(shape))
    if type(document.value) is list and (row := first_message(document.value, shape)) is not None:
        cause = "this is an API message in a list, and a message is an artifact of its own"
        help = "check each by itself, or save them one a line in a `.jsonl` file with no other rows"
        return Document.unreadable(Fault(cause, document.locate((row,)), help), document.line)
    return document


def opened_value(value: Any, shape: Shape, copy_of: Callable[[Any], Any]) -> Any:
    """The same for what a program gives a check, which may be an SDK's object. Other values are left as they are."""
    if type(value) is dict:
        may_be_message = _may_be_message(value)
    elif type(value) is Document:
        return opened(value, shape) if value.is_reply else value
    elif type(value) in (list, tuple):
        may_be_message = _may_be_among(value, shape)
    else:
        may_be_message = hasattr(value, "model_dump")
    try:
        return opened(Document(copy_of(value)), shape) if may_be_message else value
    except NotJson:
        return value


def first_message(rows: Sequence[Any], shape: Shape) -> int | None:
    """The position of the first row that is a saved API message, of which the list's schema knows nothing."""
    if not wants_array(shape) or not _may_be_among(rows, shape):
        return None
    objects = {position: row for position, row in enumerate(rows) if type(row) is dict}
    may_be_log = not _names(shape) or any(row.get("role") in _OTHER_ROLES for row in objects.values())
    is_candidate = envelope_of if may_be_log else _may_be_message
    return next((position for position, row in objects.items() if is_candidate(row) and _message(row, shape)), None)


def may_hold_message(keys: Set[str], shape: Shape) -> bool:
    """Whether any of some objects, which between them have these keys, may be a message."""
    if not _may_be_message(keys):
        return False
    names = _names(shape)
    expected = (envelope for envelope in ENVELOPES.values() if not envelope.is_described_by(names))
    bodies = (TURN_BODIES | BLOCK_BODIES).intersection(names)
    return any(not keys.isdisjoint(envelope.signs) for envelope in expected) or may_be_unmarked(keys - bodies)


def _may_be_message(keys: Collection[str]) -> bool:
    """Most rows are passed over in this one step."""
    return not _ANY_SIGN.isdisjoint(keys) or ("type" in keys and may_be_unmarked(keys))


def _may_be_among(rows: Sequence[Any], shape: Shape) -> bool:
    if (kinds := set(map(type, rows))) != {dict}:
        if any(hasattr(kind, "model_dump") for kind in kinds):
            return True
        rows = [row for row in rows if type(row) is dict] if dict in kinds else ()
    return may_hold_message(set().union(*rows), shape)


def _names(shape: Shape) -> Collection[str]:
    return (shape.item if wants_array(shape) else shape).names


def _message(value: Any, shape: Shape) -> Message | None:
    if envelope := envelope_of(value):
        return None if envelope.is_described_by(_names(shape)) else envelope.open(value)
    return _unless_data(found, set(_names(shape))) if (found := unmarked(value)) else None


def _unless_data(found: Unmarked, names: set[str]) -> Message | None:
    """What has no provider's mark is data, if the schema is about such rows."""
    named = found.keys & names
    if named & (TURN_BODIES | BLOCK_BODIES | found.own_keys) or (named and named == names):
        return None
    fields = _fields_in(found.message)
    holds_answer = bool(fields & names) if names else found.has_blocks and bool(fields) and not found.message.calls
    is_only_api = bool(names) and not found.own_keys
    if is_only_api and not named and (found.is_turn or found.has_blocks or holds_answer):
        return found.message
    if holds_answer or (found.is_turn and (found.has_blocks or is_only_api)):
        body = min(found.keys & (TURN_BODIES | BLOCK_BODIES), default="content")
        how = "use `--as reply` or `read_reply`" if "role" in found.keys else "give that alone"
        return Message(
            failure=f"this may be a model's reply or a row of a chat log; to judge its answer, {how}; "
            f"to judge the row, name `{body}` in the schema"
        )
    return None


def _fields_in(message: Message) -> set[str]:
    """The keys of whatever JSON a message holds, though it be cut off."""
    fields = set(_JSON_KEY.findall(message.text))
    for _, _, arguments in message.calls:
        fields.update(arguments if isinstance(arguments, dict) else _JSON_KEY.findall(str(arguments)))
    return fields
