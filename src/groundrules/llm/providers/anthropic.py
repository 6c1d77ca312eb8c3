"""Claude, through the Messages API."""

from contextlib import nullcontext
from dataclasses import dataclass, fields
from itertools import groupby
from typing import Any

from groundrules.documents.envelopes import ENVELOPES
from groundrules.documents.plain import plain
from groundrules.llm.answers import AskError, Usage
from groundrules.llm.calls import Call, Framing, Heard, Json, Reply
from groundrules.llm.providers.anthropic_batches import AnthropicBatches
from groundrules.llm.providers.base import Provider, client_class, with_settings
from groundrules.llm.providers.faults import Faults, keys_of
from groundrules.schemas.validator import Schema

_SECONDS_A_TOKEN = 3600 / 128_000
"""The SDK's own estimate."""

_BLOCK = {
    "type": "object",
    "required": ["type"],
    "if": {"properties": {"type": {"const": "text"}}},
    "then": {"required": ["text"], "properties": {"text": {"type": "string"}}},
}
_MESSAGE = Schema(
    {
        "type": "object",
        "required": ["content", "stop_reason"],
        "properties": {
            "content": {"type": "array", "items": _BLOCK},
            "stop_reason": {"type": "string"},
            "stop_details": {"type": ["object", "null"]},
            "usage": {"type": ["object", "null"], "patternProperties": {"_tokens$": {"type": ["integer", "null"]}}},
        },
    }
)


@dataclass
class Anthropic(Provider):
    name: str

    limit_field = "max_tokens"
    batches = AnthropicBatches
    faults = Faults(
        sdk="anthropic",
        base_exception="AnthropicError",
        api="the Anthropic API",
        key_help="set `ANTHROPIC_API_KEY` to a key from the Claude Console",
        url_help="check `ANTHROPIC_BASE_URL`, and any proxy on the way",
    )

    def request(self, call: Call) -> Json:
        # Journals hash this, so the order of its keys must stay.
        request: Json = {"model": call.model, "max_tokens": call.max_tokens}
        if schema := call.framing.schema:
            request["output_config"] = {"format": {"type": "json_schema", "schema": plain(schema)}}
        if (system := call.framing.system).strip():
            request["system"] = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        request["messages"] = [*map(_without_thinking, call.earlier), *_messages(call)]
        return with_settings(request, call.settings)

    def reply(self, message: Any) -> Reply:
        raw = self.envelope(message, _MESSAGE)
        counts, stop = raw.get("usage") or {}, raw["stop_reason"]
        return Reply(
            raw,
            ENVELOPES["anthropic"].open(raw).text,
            Usage(*(counts.get(each.name) or 0 for each in fields(Usage))),
            stop=None if stop == "end_turn" else stop,
            explanation=(raw.get("stop_details") or {}).get("explanation"),
        )

    def connected(self, given: Any, *, is_async: bool = False) -> Any:
        import anthropic

        wanted = client_class(
            given, anthropic.Anthropic, anthropic.AsyncAnthropic, is_async=is_async, resource="messages"
        )
        try:
            client = given or wanted()
        except anthropic.AnthropicError as error:
            raise AskError("no_key", f"the credentials cannot be read: {error}", self.faults.key_help) from None
        # The clients of the clouds have their own ways to sign a request.
        if type(client) is wanted:
            if not keys_of(client) and client.credentials is None:
                raise AskError("no_key", "there is no API key", self.faults.key_help)
            self.vet_keys(keys_of(client))
        return nullcontext(client) if given else client

    def create(self, client: Any, request: Json) -> Any:
        from anthropic import DEFAULT_TIMEOUT

        # With its default timeout, the SDK refuses to wait for more than 21,333 tokens.
        seconds = request["max_tokens"] * _SECONDS_A_TOKEN
        if seconds > (DEFAULT_TIMEOUT.read or 0) and client.timeout == DEFAULT_TIMEOUT:
            request = {"timeout": seconds, **request}
        return client.messages.create(**request)


def _messages(call: Call) -> list[Json]:
    messages = []
    for is_users, turns in groupby(call.turns, key=lambda turn: isinstance(turn, str)):
        blocks = [block for turn in turns for block in _blocks(turn, call.framing)]
        content = blocks[0]["text"] if is_users and len(blocks) == 1 else blocks
        messages.append({"role": "user" if is_users else "assistant", "content": content})
    return messages


def _blocks(turn: str | Heard, framing: Framing) -> list[Json]:
    """A thinking block is bound to all that came before it, so it is replayed only under the same framing."""
    if isinstance(turn, str):
        return [{"type": "text", "text": turn}]
    if turn.framing != framing:
        return [{"type": "text", "text": turn.reply.text}]
    # The API refuses blank text.
    return [block for block in turn.reply.raw["content"] if block["type"] != "text" or block["text"].strip()]


def _without_thinking(message: Json) -> Json:
    """A caller's message. Its thinking was bound to another system text."""
    if not isinstance(content := message.get("content"), list):
        return message
    kept = [block for block in content if not (isinstance(block, dict) and "thinking" in str(block.get("type")))]
    return {**message, "content": kept}
