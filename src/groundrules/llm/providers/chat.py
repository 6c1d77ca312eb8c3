"""Chat Completions, through the `openai` SDK: OpenAI, and the servers that speak as it does."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from groundrules.documents.envelopes import ENVELOPES, Message
from groundrules.documents.plain import plain
from groundrules.llm.answers import AskError, Usage
from groundrules.llm.calls import Call, Framing, Json, Reply
from groundrules.llm.providers.base import Batches, Provider, client_class, with_settings
from groundrules.llm.providers.faults import Faults, keys_of
from groundrules.schemas.validator import Schema

_NO_KEY = "no-key"
"""The SDK wants a key, though a server of one's own may not."""

_COUNTS = {"type": ["object", "null"], "patternProperties": {"_tokens$": {"type": ["integer", "null"]}}}
_CHOICE = {
    "type": "object",
    "required": ["finish_reason"],
    "properties": {"finish_reason": {"type": "string", "minLength": 1}, "message": {"type": ["object", "null"]}},
}
_COMPLETION = Schema(
    {
        "type": "object",
        "required": ["choices"],
        "properties": {
            "choices": {"type": "array", "items": _CHOICE, "minItems": 1, "maxItems": 1},
            "usage": {**_COUNTS, "properties": {"prompt_tokens_details": _COUNTS}},
        },
    }
)


@dataclass
class Chat(Provider):
    """Its key and its address come from `NAME_API_KEY` and `NAME_BASE_URL`, so no provider is sent another's key."""

    name: str
    default_url: str
    limit_field: str = "max_tokens"
    batches: Callable[[Any, Faults], Batches] | None = None

    def __post_init__(self) -> None:
        self._key_variable, self._url_variable = f"{self.name.upper()}_API_KEY", f"{self.name.upper()}_BASE_URL"
        self.faults = Faults(
            sdk="openai",
            base_exception="OpenAIError",
            api="the Chat Completions API",
            key_help=f"set `{self._key_variable}`",
            url_help=f"check `{self._url_variable}`, and any proxy on the way",
        )

    def request(self, call: Call) -> Json:
        system = [{"role": "system", "content": call.framing.system}] if call.framing.system.strip() else []
        request = {
            "model": call.model,
            self.limit_field: call.max_tokens,
            **self._constraint(call.framing),
            "messages": [*system, *call.earlier, *_messages(call)],
        }
        return with_settings(request, call.settings)

    def _constraint(self, framing: Framing) -> Json:
        """A grammar or a schema. Given both, llama.cpp ignores the grammar and vLLM refuses the request."""
        if framing.grammar and self.profile.grammar_field:
            body: Any = framing.grammar
            for name in reversed(self.profile.grammar_field):
                body = {name: body}
            return {"extra_body": body}
        if framing.schema:
            schema = {"name": "reply", "strict": True, "schema": plain(framing.schema)}
            return {"response_format": {"type": "json_schema", "json_schema": schema}}
        return {}

    def reply(self, message: Any) -> Reply:
        raw = self.envelope(message, _COMPLETION)
        said = ENVELOPES["openai_chat"].open(raw)
        if said.failure:
            raise self.faults.unreadable(said.failure)
        refusal = (raw["choices"][0].get("message") or {}).get("refusal")
        return Reply(raw, said.text, _usage(raw.get("usage") or {}), _stop(said), refusal)

    def connected(self, given: Any, *, is_async: bool = False) -> Any:
        try:
            import openai
        except ImportError:
            message = f"`{self.name}:` models need the package `openai`"
            raise AskError("unavailable", message, "run `pip install 'groundrules[openai]'`") from None

        wanted = client_class(given, openai.OpenAI, openai.AsyncOpenAI, is_async=is_async, resource="chat")
        if given:
            self.vet_keys(keys_of(given))
            return nullcontext(given)
        key, url = os.environ.get(self._key_variable), os.environ.get(self._url_variable) or self.default_url
        if not key and url == self.default_url and url.startswith("https:"):
            raise AskError("no_key", "there is no API key", self.faults.key_help)
        self.vet_keys([key or _NO_KEY])
        headers: Json = {}
        if self.name != "openai":
            headers = {**dict.fromkeys(_openai_headers(), openai.Omit()), "Authorization": f"Bearer {key or _NO_KEY}"}
        return wanted(api_key=key or _NO_KEY, base_url=url, default_headers=headers)

    def create(self, client: Any, request: Json) -> Any:
        return client.chat.completions.create(**request)


def _openai_headers() -> list[str]:
    """The headers that the SDK fills from the environment, which are meant for OpenAI alone."""
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    return ["OpenAI-Organization", "OpenAI-Project", *(name for name in custom if name.lower() != "authorization")]


def _messages(call: Call) -> list[Json]:
    """Many chat templates want the roles to take turns, and each turn as one string."""
    return [
        {
            "role": "user" if is_users else "assistant",
            "content": "\n\n".join(turn if isinstance(turn, str) else turn.reply.text for turn in turns),
        }
        for is_users, turns in groupby(call.turns, key=lambda turn: isinstance(turn, str))
    ]


def _stop(said: Message) -> str | None:
    if said.finish == "cut_off":
        return "max_tokens"
    # Gemini adds its cause, as in `content_filter: RECITATION`.
    if said.finish == "refused" or str(said.stop).startswith("content_filter"):
        return "refusal"
    if said.calls or said.stop in ("tool_calls", "function_call"):
        return "tool_use"
    return None if said.finish == "finished" else said.stop


def _usage(counts: Json) -> Usage:
    sent, details = counts.get("prompt_tokens") or 0, counts.get("prompt_tokens_details") or {}
    written, read = details.get("cache_write_tokens") or 0, details.get("cached_tokens") or 0
    # Gemini counts thinking only in the total.
    received = max(counts.get("completion_tokens") or 0, (counts.get("total_tokens") or 0) - sent)
    return Usage(sent - written - read, received, written, read)
