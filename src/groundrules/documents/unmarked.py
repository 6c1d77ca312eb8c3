"""What may be a model's message, or a part of one, though it has no provider's mark. It may as well be data."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from groundrules.documents.envelopes import (
    ENVELOPES,
    LANGCHAIN_KEYS,
    TEXT_BLOCK_KEYS,
    Json,
    Message,
    is_turn,
    open_turn,
    tool_call,
)

TURN_BODIES = frozenset({"content", "tool_calls"})
BLOCK_BODIES = frozenset({"text", "input", "arguments", "args", "function"})
"""The keys under which a turn, and a block, hold the answer."""

_TURN_KEYS = TURN_BODIES.union(
    "role refusal annotations audio function_call parsed reasoning reasoning_content thinking".split()
)
# Beside a role and plain text these are as likely to be the columns of a chat log.
_KEYS_BESIDE_BLOCKS = frozenset("id type model usage status phase stop_sequence container".split())
_BLOCK_KEYS = TEXT_BLOCK_KEYS | BLOCK_BODIES
_BLOCK_KEYS |= {
    "id",
    "call_id",
    "name",
    "index",
    "status",
    "phase",
    "caller",
    "toolset_name",
    "cache_control",
    "extras",
}
_CALLS = ("tool_use", "tool_call", "function_call", "custom_tool_call", "function")
_SIDE_BLOCKS = ("thinking", "reasoning", "refusal", "_tool_use", "_tool_result", "_tool_call")
"""How the types end of the blocks that come with an answer."""
_LANGCHAIN_ID = re.compile(r"(?:lc_|lc_run--|run--?)[\da-f]{8}-[\da-f-]{27}")


class Unmarked(NamedTuple):
    message: Message
    keys: frozenset[str]
    own_keys: frozenset[str]
    """Those that no API gives."""
    is_turn: bool
    """Whether it says that a model wrote it."""
    has_blocks: bool


def unmarked(value: Any) -> Unmarked | None:
    """An assistant's turn, a `content` with no role, a block, or a list of blocks."""
    if type(value) is list:
        return _blocks(value) if _are_blocks(value) else None
    if type(value) is not dict:
        return None
    if is_turn(value):
        has_blocks = isinstance(value.get("content"), list)
        keys, api_keys = frozenset([*value, "content"]), _TURN_KEYS | _KEYS_BESIDE_BLOCKS if has_blocks else _TURN_KEYS
        return Unmarked(open_turn(value), keys, keys - api_keys, is_turn=True, has_blocks=has_blocks)
    if "content" in value and "role" not in value and value.get("type", "ai") in ("ai", "message"):
        return _with_no_role(value)
    return _blocks([value]) if _holds_answer(value) else None


def may_be_unmarked(keys: Collection[str]) -> bool:
    return not TURN_BODIES.isdisjoint(keys) or ("type" in keys and not BLOCK_BODIES.isdisjoint(keys))


def _with_no_role(value: Json) -> Unmarked | None:
    keys, has_blocks = frozenset(value), _are_blocks(value["content"])
    own_keys = keys - _TURN_KEYS - _KEYS_BESIDE_BLOCKS - LANGCHAIN_KEYS
    if own_keys and not has_blocks:
        return None
    # LangChain's `exclude_defaults` may leave an id of its own making, or the tool calls, and no other mark.
    is_langchain = bool(_LANGCHAIN_ID.match(str(value.get("id")))) or _are_blocks(value.get("tool_calls"))
    return Unmarked(ENVELOPES["langchain"].open(value), keys, own_keys, is_langchain, has_blocks)


def _blocks(blocks: list[Json]) -> Unmarked:
    message = open_turn({"content": blocks})
    calls = tuple(tool_call(block) for block in blocks if block["type"] in _CALLS)
    message = message._replace(calls=calls, path=message.path[1:])
    return Unmarked(message, frozenset().union(*blocks), frozenset(), is_turn=False, has_blocks=True)


def _are_blocks(value: Any) -> bool:
    if type(value) is not list or not all(_holds_answer(block) or _is_side_block(block) for block in value):
        return False
    return any(_holds_answer(block) or "signature" in block for block in value)


def _holds_answer(block: Any) -> bool:
    if type(block) is not dict or not _BLOCK_KEYS.issuperset(block):
        return False
    if block.get("type") in _CALLS:
        return tool_call(block).arguments is not None
    return block.get("type") in ("text", "output_text") and isinstance(block.get("text"), str)


def _is_side_block(block: Any) -> bool:
    return type(block) is dict and str(block.get("type")).endswith(_SIDE_BLOCKS)
