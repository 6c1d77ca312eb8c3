"""An agent's messages, in any library's form, as the tool calls that a rule can read."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import to_json

from groundrules.documents.envelopes import ENVELOPES, ToolCall, message_in
from groundrules.documents.json import parse_json
from groundrules.errors import Fault, InputError, Source
from groundrules.llm.calls import Json

_ROLES_WITHOUT_CALLS = ("user", "human", "system", "developer")
_TYPES_WITHOUT_CALLS = ("human", "system", "reasoning", "item_reference", "compaction")
_FOREIGN_CALLS = ("tool-call", "tool_call", "toolCall", "function_call")
"""How other libraries type a block that holds a call, in a message that would pass for Anthropic's."""


class _Result(NamedTuple):
    id: str | None
    content: Any


def tool_calls(messages: Iterable[Any]) -> list[Json]:
    """Each call that the model made, in order, as `{name, args, result}`.

    The messages are Anthropic's, OpenAI's, LangChain's or Pydantic AI's, as objects or as JSON. `result` is text, or
    `None` while there is none. `args` is an object, or the model's own text if that is not one.
    """
    # Text and an object can be iterated too, and would pass for a history with no calls.
    if isinstance(messages, str | Mapping | BaseModel) or not isinstance(messages, Iterable):
        raise InputError(f"`messages` must be a list of messages, and is a `{type(messages).__name__}`", ("messages",))
    calls: list[Json] = []
    unanswered: dict[str | None, deque[Json]] = {}
    for index, message in enumerate(messages):
        try:
            parts = list(_parts(_as_data(message)))
            if not all(isinstance(part.id, Hashable) for part in parts):
                raise TypeError(message)
        except (LookupError, TypeError, AttributeError, RecursionError):
            why = "is not a message of Anthropic, OpenAI, LangChain or Pydantic AI"
            raise InputError(f"`messages[{index}]` {why}", ("messages", index)) from None
        # Some servers give every call the same id, so a result answers the first open call of the latest turn.
        unanswered |= {part.id: deque() for part in parts if isinstance(part, ToolCall)}
        for part in parts:
            if isinstance(part, ToolCall):
                if not isinstance(part.name, str):
                    raise InputError(f"`messages[{index}]` has a tool call with no name", ("messages", index))
                calls.append({"name": part.name, "args": _arguments(part.arguments), "result": None})
                unanswered[part.id].append(calls[-1])
            elif waiting := unanswered.get(part.id):
                waiting.popleft()["result"] = _text(part.content)
    return calls


def _as_data(value: Any) -> Any:
    """A copy with dicts in place of the libraries' objects."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict | BaseModel | Mapping):
        return {name: _as_data(field) for name, field in dict(value).items()}
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    return _as_data(vars(value)) if is_dataclass(value) and hasattr(value, "__dict__") else value


def _parts(message: Any) -> Iterator[ToolCall | _Result]:
    """Raises `LookupError` or its like for what is not known, since to pass over that could hide a call."""
    match message:
        case {"lc": _, "kwargs": dict(fields)} | {"type": str(), "data": dict(fields)}:
            yield from _parts(fields)
        case {"kind": "request" | "response", "parts": list(parts)}:
            yield from _pydantic_ai_parts(parts)
        case {"type": "ai" | "AIMessageChunk"}:
            yield from ENVELOPES["langchain"].open(message).calls
        case {"type": "tool"} | {"role": "tool" | "function"}:
            yield _Result(message.get("tool_call_id"), message["content"])
        case {"type": "function_call" | "custom_tool_call"}:
            yield from ENVELOPES["openai_responses"].open({"output": [message]}).calls
        case {"type": "function_call_output" | "custom_tool_call_output"}:
            yield _Result(message["call_id"], message["output"])
        case {"role": role, "content": content} if role in _ROLES_WITHOUT_CALLS:
            results = [block for block in _blocks(content) if block["type"] == "tool_result"]
            yield from (_Result(block["tool_use_id"], block.get("content")) for block in results)
        case {"type": str(kind)} if kind in _TYPES_WITHOUT_CALLS or kind.endswith("_search_call"):
            pass
        # LangChain also takes a user's text, alone or after its role.
        case str() | ["user" | "human" | "system" | "assistant" | "ai", str()]:
            pass
        case _:
            said = message_in(message)
            if said is None or said.failure or not all(map(_is_known_block, _blocks(message.get("content")))):
                raise LookupError(message)
            yield from said.calls


def _pydantic_ai_parts(parts: list[Json]) -> Iterator[ToolCall | _Result]:
    for part in parts:
        if part["part_kind"] == "tool-call":
            yield ToolCall(part["tool_call_id"], part["tool_name"], part["args"])
        elif part["part_kind"] in ("tool-return", "retry-prompt"):
            yield _Result(part["tool_call_id"], part["content"])


def _blocks(content: Any) -> list[Json]:
    return [block for block in content if not isinstance(block, str)] if isinstance(content, list) else []


def _is_known_block(block: Json) -> bool:
    return "type" in block and block["type"] not in _FOREIGN_CALLS


def _arguments(arguments: Any) -> Any:
    if arguments is None or arguments == "":
        return {}
    if isinstance(arguments, str):
        with suppress(Fault):
            if isinstance(value := parse_json(Source("arguments", arguments)), dict):
                return value
    return arguments


def _text(content: Any) -> str:
    """A tool's result: its text, the text of its blocks, or else its JSON."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and any(_is_text_block(block) for block in content):
        return "\n".join(block["text"] for block in content if _is_text_block(block))
    return to_json(content, serialize_unknown=True, bytes_mode="base64").decode()


def _is_text_block(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") in ("text", "input_text") and type(block.get("text")) is str
