"""What the API sends back, and what it means when that is no answer."""

from typing import Any

from groundrules.documents.values import NotJson, dotted, plain
from groundrules.llm.answers import AskError
from groundrules.schemas.validator import Schema

BASE_URL_HELP = "check `ANTHROPIC_BASE_URL`, and any proxy on the way"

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


def as_reply(message: Any) -> dict[str, Any]:
    """A message as JSON. The SDK does not validate, and returns a string for a page of HTML."""
    try:
        reply: dict[str, Any] = plain(message.to_dict(warnings=False) if hasattr(message, "to_dict") else message)
    except NotJson as error:
        raise unreadable(str(error)) from None
    if problems := _MESSAGE.problems(reply):
        is_page = isinstance(message, str) and message.lstrip().startswith("<")
        # The body is not quoted: a gateway may have put the key in it.
        where = f"`{dotted(problems[0].path)}` is not as in a message" if problems[0].path else "it is not a message"
        raise unreadable("it is a page of HTML" if is_page else where)
    return reply


def unreadable(why: str) -> AskError:
    return AskError("unavailable", f"the server's reply is not one of the Anthropic API: {why}", BASE_URL_HELP)


def why_stopped(reply: dict[str, Any], request: dict[str, Any]) -> AskError:
    match stop := reply["stop_reason"]:
        case "max_tokens":
            message = f"the reply ends early, at the limit of {request['max_tokens']:,} tokens"
            return AskError(stop, message, "raise `max_tokens`, which thinking also uses")
        case "model_context_window_exceeded":
            message = f"the reply ends early, with `{stop}`: the model's context window is full"
            return AskError(stop, message, "give it less input")
        case "refusal":
            explanation = (reply.get("stop_details") or {}).get("explanation")
            return AskError(stop, "the model's reply is a refusal" + (f": {explanation}" if explanation else ""))
    return AskError(stop, f"the reply is not an answer: the model stopped with `{stop}`")
