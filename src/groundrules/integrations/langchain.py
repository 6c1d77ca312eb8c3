"""The resets of the `repair` pack, on LangChain messages. Needs the extra `langchain`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, ChatMessage, FunctionMessage, SystemMessage, ToolMessage

from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.repair.policy import kept_at

if TYPE_CHECKING:
    from langchain_core.chat_history import BaseChatMessageHistory


class Reset(NamedTuple):
    """The messages that a reset keeps and those that it clears, each in order."""

    kept: list[BaseMessage]
    cleared: list[BaseMessage]


def reset_messages(messages: Sequence[BaseMessage], level: str, *, pack: Pack | None = None) -> Reset:
    """Split messages as a level does. System messages stand for the user's identity and constraints."""
    keeps = kept_at(level, pack or built_in("repair"))
    last_step, reset = _last_step(messages), Reset([], [])
    for position, message in enumerate(messages):
        if isinstance(message, SystemMessage) or _role(message) in ("system", "developer"):
            is_kept = "identity" in keeps or "constraints" in keeps
        else:
            is_kept = "earlier_steps" in keeps and position not in last_step
        if is_kept:
            reset.kept.append(message)
        else:
            reset.cleared.append(message)
    return reset


def reset_history(history: "BaseChatMessageHistory", level: str, *, pack: Pack | None = None) -> list[BaseMessage]:
    """Reset a message history in place, and return what was cleared."""
    kept, cleared = reset_messages(history.messages, level, pack=pack)
    if cleared:
        history.clear()
        history.add_messages(kept)
    return cleared


def _last_step(messages: Sequence[BaseMessage]) -> set[int]:
    """The positions of the model's last message, and of the results of its tool calls."""
    said = [n for n, each in enumerate(messages) if isinstance(each, AIMessage) or _role(each) in ("assistant", "ai")]
    if not said:
        return set()
    last = said[-1]
    # The result of an earlier call can come late, and stays with that call. Some providers reuse ids.
    earlier = {call for n in said[:-1] for call in _calls(messages[n])} - _calls(messages[last])
    results = [n for n in range(last + 1, len(messages)) if not _answers(messages[n]) <= earlier]
    return {last, *results}


def _calls(message: BaseMessage) -> set[str | None]:
    calls = [*message.tool_calls, *message.invalid_tool_calls] if isinstance(message, AIMessage) else []
    return {call["id"] for call in calls} | _in_blocks(message, "tool_use", "id")


def _answers(message: BaseMessage) -> set[str | None]:
    """The ids of the calls that a message answers. The old function calls have none."""
    if isinstance(message, ToolMessage):
        return {message.tool_call_id}
    if isinstance(message, FunctionMessage) or _role(message) in ("tool", "function"):
        return {None}
    return _in_blocks(message, "tool_result", "tool_use_id")


def _in_blocks(message: BaseMessage, type: str, key: str) -> set[str | None]:
    """Anthropic's calls and results can also be blocks of a message's content."""
    blocks = message.content if isinstance(message.content, list) else []
    return {block.get(key) for block in blocks if isinstance(block, dict) and block.get("type") == type}


def _role(message: BaseMessage) -> str | None:
    return message.role if isinstance(message, ChatMessage) else None
