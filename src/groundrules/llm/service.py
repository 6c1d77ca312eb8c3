"""The SDK's clients, and their exceptions as ours. The SDK is imported only when it is used."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from groundrules.llm.answers import AskError
from groundrules.llm.messages import BASE_URL_HELP, as_reply, unreadable

STOPS_A_RUN = ("no_key", "unavailable")
"""The outcomes that the next input would meet too."""

_KEY_HELP = "set `ANTHROPIC_API_KEY` to a key from the Claude Console"
_SECONDS_A_TOKEN = 3600 / 128_000
"""The SDK's own estimate."""


def connected(given: Any, *, is_async: bool = False) -> Any:
    """A context with the given client, or with a new one that it closes. A missing key is found here."""
    import anthropic

    kinds: list[Any] = [anthropic.Anthropic, anthropic.AsyncAnthropic]
    wanted, other = reversed(kinds) if is_async else kinds
    if isinstance(given, other):
        raise TypeError(f"this call takes an `{wanted.__name__}` client, not an `{other.__name__}`")
    try:
        client = given or wanted()
    except anthropic.AnthropicError as error:
        raise AskError("no_key", f"the credentials cannot be read: {error}", _KEY_HELP) from None
    # The clients of the clouds have their own ways to sign a request.
    if type(client) is wanted:
        keys = _keys(client)
        if not keys and client.credentials is None:
            raise AskError("no_key", "there is no API key", _KEY_HELP)
        # The HTTP library would quote such a header in its error.
        if not all(key.isascii() and key.isprintable() and " " not in key for key in keys):
            raise AskError("no_key", "the API key holds white space, or a character that is not ASCII", _KEY_HELP)
    return nullcontext(client) if given else client


def send(client: Any, request: dict[str, Any]) -> dict[str, Any]:
    with translated(client):
        return as_reply(client.messages.create(**request, **_patience(client, request)))


async def send_async(client: Any, request: dict[str, Any]) -> dict[str, Any]:
    with translated(client):
        return as_reply(await client.messages.create(**request, **_patience(client, request)))


def _patience(client: Any, request: dict[str, Any]) -> dict[str, float]:
    """A timeout for a long reply. With its default one, the SDK refuses to wait for more than 21,333 tokens."""
    from anthropic import DEFAULT_TIMEOUT

    seconds = request["max_tokens"] * _SECONDS_A_TOKEN
    return {"timeout": seconds} if seconds > (DEFAULT_TIMEOUT.read or 0) and client.timeout == DEFAULT_TIMEOUT else {}


@contextmanager
def translated(client: Any) -> Iterator[None]:
    """Raise `AskError` for whatever is left of a fault after the SDK's own retries.

    The SDK's exception is not chained, since a traceback would print the server's body, and any key in it.
    """
    import anthropic

    try:
        yield
    except anthropic.APIStatusError as error:
        raise _refused(error.status_code, without_keys(error.api_message or "", client), error.body) from None
    except anthropic.APIConnectionError as error:
        what = "timed out" if isinstance(error, anthropic.APITimeoutError) else "failed, or was dropped"
        raise AskError("unavailable", f"the connection to `{error.request.url.host}` {what}", BASE_URL_HELP) from None
    except (json.JSONDecodeError, UnicodeDecodeError, anthropic.APIResponseValidationError):
        raise unreadable("it is not valid JSON") from None
    except anthropic.AnthropicError as error:
        raise AskError("unavailable", without_keys(str(error), client)) from None


def _refused(status: int, said: str, body: object) -> AskError:
    if not said:
        what = "a page of HTML" if str(body).lstrip().startswith("<") else "no error of the Anthropic API"
        return AskError("unavailable", f"the server sent status {status}, with {what}", BASE_URL_HELP)
    if status == 401:
        return AskError("no_key", f"the API key was refused: {said}", _KEY_HELP)
    if status in (400, 413, 422):
        return AskError("rejected", f"the API rejected the request: {said}")
    help = "try again later" if status == 429 or status >= 500 else None
    return AskError("unavailable", f"the API sent status {status}: {said}", help)


def _keys(client: Any) -> list[str]:
    headers = getattr(client, "default_headers", {}).items()
    values = [value for name, value in headers if name.lower() in ("authorization", "x-api-key")]
    return list(filter(None, (value.removeprefix("Bearer ") for value in values if isinstance(value, str))))


def without_keys(text: str, client: Any) -> str:
    """A gateway may quote the key that it refuses."""
    for key in _keys(client):
        text = text.replace(key, "[key]")
    return text
