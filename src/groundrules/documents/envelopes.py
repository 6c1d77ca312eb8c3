"""The envelopes in which providers send a model's answer: one row of `ENVELOPES` for each."""

from collections.abc import Callable, Collection
from typing import Any, Literal, NamedTuple

from groundrules.documents.values import Path

Json = dict[str, Any]
Finish = Literal["finished", "cut_off", "refused", "stopped"]

_FINISHES: dict[str, Finish] = {
    **dict.fromkeys(["end_turn", "stop", "completed", "tool_use", "tool_calls", "function_call"], "finished"),
    **dict.fromkeys(["max_tokens", "model_context_window_exceeded", "length", "max_output_tokens"], "cut_off"),
    **dict.fromkeys(["refusal", "content_filter"], "refused"),
}
TEXT_BLOCK_KEYS = frozenset({"type", "text", "citations", "annotations", "logprobs"})
_LANGCHAIN_MARKS = ("response_metadata", "usage_metadata", "additional_kwargs", "invalid_tool_calls")
LANGCHAIN_KEYS = frozenset({"content", "id", "name", "tool_calls", *_LANGCHAIN_MARKS})


class ToolCall(NamedTuple):
    """A call that the model asks its client to make."""

    id: str | None
    name: str | None
    arguments: Any
    """An object, or the text of one as the model wrote it."""


class Message(NamedTuple):
    """What a model said, whoever served it."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    stop: str | None = None
    """The provider's own word for why the model stopped."""
    path: Path = ()
    """Where the answer is in its envelope."""
    failure: str | None = None
    """Why the envelope holds no one answer, if the model is not the cause."""

    @property
    def finish(self) -> Finish:
        return "finished" if self.stop is None else _FINISHES.get(self.stop.lower(), "stopped")


_CHUNK = Message(failure="this is one chunk of a streamed reply")


class Envelope(NamedTuple):
    signs: tuple[str, ...]
    """It has one of these keys. Only an object that does is tested by `fits`."""
    fits: Callable[[Json], bool]
    open: Callable[[Json], Message]
    own_keys: tuple[str, ...]
    """Keys that an answer seldom has. A schema that names two of them is about the envelope itself."""

    def is_described_by(self, names: Collection[str]) -> bool:
        return sum(key in names for key in self.own_keys) >= min(2, len(self.own_keys))


# Nothing vouches for a saved envelope, so each part is taken only if it has the type that it should.


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[Json]:
    return [_object(item) for item in value] if isinstance(value, list) else []


def _word(*values: Any) -> str | None:
    return next((str(value) for value in values if value), None)


def _is_tool_use(block: Json) -> bool:
    return str(block.get("type")).endswith(("tool_use", "_call", "_result", "_output"))


def _content(content: Any) -> Message:
    """Text, or a list of blocks. What a model writes before a server runs a tool for it is not its answer."""
    if not isinstance(content, list):
        return Message(content if isinstance(content, str) else "", path=("content",))
    texts: dict[int, str] = {}
    calls, stop = [], None
    for index, written in enumerate(content):
        block = {"type": "text", "text": written} if isinstance(written, str) else _object(written)
        kind = block.get("type")
        if kind in ("text", "output_text") and block.get("phase") != "commentary":
            texts[index] = _word(block.get("text")) or ""
        elif kind == "refusal":
            stop = "refusal"
        elif kind == "tool_use":
            calls.append(tool_call(block))
        elif _is_tool_use(block) and kind not in ("tool_call", "function_call"):
            texts.clear()
    return Message("".join(texts.values()), tuple(calls), stop, ("content", next(iter(texts), 0), "text"))


def _inside(message: Message, *path: str | int) -> Message:
    return message._replace(path=(*path, *message.path))


def open_turn(turn: Json) -> Message:
    """An assistant's turn, as Anthropic or Chat Completions writes one."""
    message = _content(turn.get("content"))
    calls = _objects(turn.get("tool_calls"))
    if not calls and turn.get("function_call"):
        calls = [{"function": turn["function_call"]}]
    stop = "refusal" if turn.get("refusal") else _word(message.stop, turn.get("stop_reason"))
    return message._replace(calls=message.calls + tuple(map(tool_call, calls)), stop=stop)


def tool_call(call: Json) -> ToolCall:
    """A call in any provider's words."""
    function = _object(call.get("function") or call.get("custom")) or call
    arguments = next((function[key] for key in ("arguments", "input", "args") if key in function), None)
    return ToolCall(call.get("call_id", call.get("id")), function.get("name"), arguments)


def _chat(completion: Json) -> Message:
    if completion.get("object") == "chat.completion.chunk":
        return _CHUNK
    if len(choices := _objects(completion["choices"])) != 1:
        return Message(failure=f"the reply has {len(choices)} choices, and one is needed")
    return _inside(_choice(choices[0]), "choices", 0)


def _is_choice(choice: Json) -> bool:
    is_marked = choice.keys() >= {"index", "finish_reason"} or choice.keys() >= {"model", "done"}
    return is_marked and is_turn(choice.get("message"))


def _choice(choice: Json) -> Message:
    """One choice of a chat completion. Ollama's own reply has that shape too."""
    if choice.get("done") is False:
        return _CHUNK
    message = _inside(open_turn(_object(choice.get("message"))), "message")
    return message._replace(stop=_word(message.stop, choice.get("finish_reason"), choice.get("done_reason")))


def _is_ollama_text(reply: Json) -> bool:
    return reply.keys() >= {"model", "created_at"} and isinstance(reply.get("response"), str)


def _ollama_text(reply: Json) -> Message:
    """A reply of `/api/generate`."""
    if reply["done"] is False:
        return _CHUNK
    return Message(reply["response"], stop=_word(reply.get("done_reason")), path=("response",))


def _is_gemini(reply: Json) -> bool:
    return any(_object(each.get("content")).get("role") == "model" for each in _objects(reply["candidates"]))


def _is_parts(reply: Json) -> bool:
    """Gemini's content alone, or Pydantic AI's `ModelResponse`."""
    return any(_objects(reply["parts"])) and (reply.get("role") == "model" or reply.get("kind") == "response")


def _is_bedrock(reply: Json) -> bool:
    return is_turn(_object(reply.get("output")).get("message"))


def _is_completion(reply: Json) -> bool:
    return reply.get("object") == "text_completion"


def _unsupported(reply: Json) -> Message:
    return Message(failure="this is a message of an API that is not read; give its text alone")


def _response(response: Json) -> Message:
    if response.get("error"):
        return _failed(response)
    said, calls = list[Message](), []
    for index, item in enumerate(_objects(response["output"])):
        if item.get("type") == "message" and item.get("phase") != "commentary":
            said.append(_inside(_content(item.get("content")), "output", index))
        elif item.get("type") in ("function_call", "custom_tool_call"):
            calls.append(tool_call(item))
        elif _is_tool_use(item):
            said.clear()
    stop = _word(*(each.stop for each in said), _incomplete(response), response.get("status"))
    return Message("\n\n".join(each.text for each in said), tuple(calls), stop, said[0].path if said else ("output",))


def _incomplete(response: Json) -> Any:
    return _object(response.get("incomplete_details")).get("reason")


def _langchain_path(saved: Json) -> Path:
    """`dumpd` keeps a message's fields under `kwargs`, `message_to_dict` under `data`, and `model_dump` bare."""
    return ("kwargs",) if "lc" in saved else () if "content" in saved else ("data",)


def _langchain_fields(saved: Json) -> Json:
    return _object(saved.get(str(path[0]))) if (path := _langchain_path(saved)) else saved


def _is_langchain(saved: Json) -> bool:
    if "type" not in saved:
        # A dump with `exclude_defaults` or `exclude_unset`.
        return "content" in saved and saved.keys() <= LANGCHAIN_KEYS
    if saved["type"] not in ("ai", "AIMessageChunk", "constructor"):
        return False
    fields = _langchain_fields(saved)
    return fields.get("type") in ("ai", "AIMessageChunk") and ("lc" in saved or "response_metadata" in fields)


def _langchain(saved: Json) -> Message:
    fields = _langchain_fields(saved)
    message, about = _content(fields.get("content")), _object(fields.get("response_metadata"))
    calls = _objects(fields.get("tool_calls")) + _objects(fields.get("invalid_tool_calls"))
    refusal = "refusal" if _object(fields.get("additional_kwargs")).get("refusal") else message.stop
    reasons = (about.get(key) for key in ("stop_reason", "finish_reason", "stopReason", "done_reason", "status"))
    return _inside(message, *_langchain_path(saved))._replace(
        calls=tuple(map(tool_call, calls)) or message.calls,
        stop=_word(refusal, _incomplete(about), *reasons),
    )


def _is_generation(saved: Json) -> bool:
    return saved.get("type") in ("Generation", "ChatGeneration") and "text" in saved


def _generation(saved: Json) -> Message:
    stop = _word(_object(saved["generation_info"]).get("finish_reason"))
    if "message" not in saved:
        return _block(saved)._replace(stop=stop)
    message = _inside(_langchain(_object(saved["message"])), "message")
    return message._replace(stop=message.stop or stop)


def _is_anthropic_batch_line(line: Json) -> bool:
    result = _object(line.get("result"))
    has_body = result.get("type") in ("succeeded", "errored") and ("message" in result or "error" in result)
    return has_body or result in ({"type": "canceled"}, {"type": "expired"})


def _anthropic_batch_line(line: Json) -> Message:
    if (result := line["result"])["type"] != "succeeded":
        return Message(failure=f"the request's result is `{result['type']}`", path=("result",))
    return _inside(open_turn(_object(result.get("message"))), "result", "message")


def _is_openai_batch_line(line: Json) -> bool:
    if "response" not in line:
        return False
    return "status_code" in _object(line["response"]) or (line["response"] is None and bool(line.get("error")))


def _openai_batch_line(line: Json) -> Message:
    body = _object(_object(line["response"]).get("body"))
    return _inside(envelope.open(body), "response", "body") if (envelope := envelope_of(body)) else _failed(line)


def _is_error(body: Json) -> bool:
    """OpenAI's has `error` alone, and Anthropic's also has `type` and may have `request_id`."""
    is_bare = len(body) == 1 or (body.get("type") == "error" and len(body) <= 3)
    return is_bare and _object(body.get("error")).keys() >= {"type", "message"}


def _failed(body: Json) -> Message:
    # The error's own text is not quoted: a provider may put a part of the key in it.
    error = _object(body.get("error"))
    code = _word(error.get("code"), error.get("type"))
    return Message(failure=f"the request failed with `{code}`" if code else "the request failed", path=("error",))


def _is_anthropic(message: Json) -> bool:
    return message.get("role", "assistant") == "assistant" and isinstance(message.get("content"), list)


def _is_block(block: Json) -> bool:
    return block.get("type") in ("text", "output_text") and "text" in block and block.keys() <= TEXT_BLOCK_KEYS


def _block(block: Json) -> Message:
    return Message(_word(block["text"]) or "", path=("text",))


def _is_chat(completion: Json) -> bool:
    if completion.get("object") in ("chat.completion", "chat.completion.chunk"):
        return True
    choices = _objects(completion["choices"])
    return any(choice.keys() >= {"finish_reason", "message"} or is_turn(choice.get("message")) for choice in choices)


def _is_response(response: Json) -> bool:
    return response.get("object") == "response"


ENVELOPES = {
    "anthropic": Envelope(("stop_reason",), _is_anthropic, open_turn, ("role", "content", "stop_reason", "usage")),
    "anthropic_batch": Envelope(
        ("custom_id",), _is_anthropic_batch_line, _anthropic_batch_line, ("custom_id", "result")
    ),
    "openai_chat": Envelope(("choices",), _is_chat, _chat, ("object", "choices", "usage")),
    "choice": Envelope(("finish_reason", "done"), _is_choice, _choice, ("message", "finish_reason", "done")),
    "openai_responses": Envelope(("output",), _is_response, _response, ("object", "output", "usage")),
    "openai_batch": Envelope(("custom_id",), _is_openai_batch_line, _openai_batch_line, ("custom_id", "response")),
    "text_block": Envelope(("citations", "annotations"), _is_block, _block, ("text",)),
    "langchain": Envelope(
        (*_LANGCHAIN_MARKS, "data", "lc"),
        _is_langchain,
        _langchain,
        ("content", "tool_calls", "response_metadata", "kwargs"),
    ),
    "langchain_generation": Envelope(
        ("generation_info",), _is_generation, _generation, ("text", "generation_info", "message")
    ),
    "ollama_text": Envelope(("done",), _is_ollama_text, _ollama_text, ("response", "done", "created_at")),
    "parts": Envelope(("parts",), _is_parts, _unsupported, ("parts",)),
    "gemini": Envelope(("candidates",), _is_gemini, _unsupported, ("candidates",)),
    "bedrock": Envelope(("stopReason",), _is_bedrock, _unsupported, ("output", "stopReason")),
    "openai_completions": Envelope(("choices",), _is_completion, _unsupported, ("object", "choices", "usage")),
    "api_error": Envelope(("error",), _is_error, _failed, ("error",)),
}
_BY_SIGN = {
    sign: [envelope for envelope in ENVELOPES.values() if sign in envelope.signs]
    for row in ENVELOPES.values()
    for sign in row.signs
}
SIGNS = frozenset(_BY_SIGN)


def envelope_of(value: Any) -> Envelope | None:
    """The envelope that a value is, by marks that only its provider gives it."""
    if type(value) is dict:
        for key in value:
            for envelope in _BY_SIGN.get(key, ()):
                if envelope.fits(value):
                    return envelope
    return None


def is_turn(value: Any) -> bool:
    return type(value) is dict and value.get("role") == "assistant" and ("content" in value or "tool_calls" in value)


def message_in(value: Any) -> Message | None:
    """The message in a value that is known to be a reply: any envelope, or an assistant's turn alone."""
    if envelope := envelope_of(value):
        return envelope.open(value)
    return open_turn(value) if is_turn(value) else None
