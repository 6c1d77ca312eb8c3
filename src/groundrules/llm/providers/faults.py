"""The exceptions of an SDK, as ours. Both SDKs give theirs the same names."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from groundrules.llm.answers import AskError, Overloaded, SchemaRefused, TooLarge, Unreadable

STOPS_A_RUN = ("no_key", "unavailable")
"""The outcomes that the next input would meet too."""

# Status 400 stands for many causes, and few have a code of their own. These are sought in the code and the message.
_OF_THE_KEY = re.compile(r"api.key.(not.valid|invalid|expired)|valid api key", re.IGNORECASE)
_OF_THE_ACCOUNT = re.compile(
    r"billing.(error|hard.limit|not.active|required|unavailable)|credit balance|insufficient_quota"
    r"|(spend|usage|ramp).limit|organization.{0,12}(disabled|on.hold|not.supported|required)"
    r"|cmek_|inference_geo|location is not supported|model identifier is invalid",
    re.IGNORECASE,
)
_OF_THE_SCHEMA = re.compile(r"schema|grammar|response_format|output_config\.format", re.IGNORECASE)
_OF_THE_LENGTH = re.compile(r"(prompt|input) is too long|context (length|size|window|limit)", re.IGNORECASE)
_SHORTEST_KEY = 4
"""Anything shorter is a placeholder, and to hide it would garble a message."""


@dataclass(frozen=True)
class Faults:
    sdk: str
    base_exception: str
    api: str
    key_help: str
    url_help: str

    @contextmanager
    def translated(self, client: Any) -> Iterator[None]:
        """Raise `AskError` for whatever is left of a fault after the SDK's own retries.

        The SDK's exception is not chained, since a traceback would print the server's body, and any key in it.
        """
        sdk = import_module(self.sdk)
        try:
            yield
        except sdk.APIStatusError as error:
            raise self.refused(error.status_code, _body_of(error), client) from None
        except sdk.APIConnectionError as error:
            what = "timed out" if isinstance(error, sdk.APITimeoutError) else "failed, or was dropped"
            message = f"the connection to `{error.request.url.host}` {what}"
            raise Overloaded("unavailable", message, self.url_help) from None
        except (json.JSONDecodeError, UnicodeDecodeError, sdk.APIResponseValidationError):
            raise self.unreadable("it is not valid JSON") from None
        except getattr(sdk, self.base_exception) as error:
            raise AskError("unavailable", _quotable(str(error), client)) from None

    def refused(self, status: int, body: Any, client: Any) -> AskError:
        """What an error's status and body mean."""
        error = _error_in(body)
        is_passing = status in (408, 429) or status >= 500
        said = _quotable(error.get("message") or error.get("Message") or error.get("detail"), client)
        if status == 413:
            return TooLarge("rejected", f"the API rejected the request: {said or 'it is too large'}")
        if not said:
            what = "a page of HTML" if str(body).lstrip().startswith("<") else f"no error of {self.api}"
            kind = Overloaded if is_passing else AskError
            return kind("unavailable", f"the server sent status {status}, with {what}", self.url_help)
        codes = f"{error.get('type')} {error.get('code')} {error.get('details')}"
        rejection = f"the API rejected the request: {said}"
        # This comes first, since such a message may quote any word of the schema. Some servers send it with a 500.
        if status in (400, 422, 500) and _OF_THE_SCHEMA.search(said) and not _OF_THE_LENGTH.search(said):
            return SchemaRefused("rejected", rejection)
        if status == 401 or _OF_THE_KEY.search(said):
            return AskError("no_key", f"the API key was refused: {said}", self.key_help)
        # The message of a plain rate limit may speak of usage limits too.
        if status == 402 or _OF_THE_ACCOUNT.search(codes if is_passing else f"{codes} {said}"):
            return AskError("unavailable", f"the account cannot make this call: {said}")
        if status in (400, 422):
            return AskError("rejected", rejection)
        if is_passing:
            return Overloaded("unavailable", f"the API sent status {status}: {said}", "try again later")
        return AskError("unavailable", f"the API sent status {status}: {said}")

    def unreadable(self, why: str) -> AskError:
        return Unreadable("unavailable", f"the server's reply is not one of {self.api}: {why}", self.url_help)


def _body_of(error: Any) -> Any:
    """The whole body, of which `openai` keeps only a part."""
    try:
        return error.response.json()
    except ValueError:
        return error.body


def _error_in(body: Any) -> dict[str, Any]:
    """Google puts its error in a list, and Bedrock's has no `error` around it."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict):
        return {}
    error = body.get("error") or body
    return error if isinstance(error, dict) else {"message": error}


def keys_of(client: Any) -> list[str]:
    headers = getattr(client, "default_headers", {}).items()
    values = [value for name, value in headers if name.lower() in ("authorization", "x-api-key")]
    values.append(getattr(client, "api_key", None))
    return list(filter(None, (value.removeprefix("Bearer ") for value in values if isinstance(value, str))))


def _login_of(client: Any) -> list[str]:
    """The password in a server's address, as its header has it and as it is written."""
    url: Any = getattr(client, "base_url", None)
    if not isinstance(password := getattr(url, "password", None), str) or not password:
        return []
    return [b64encode(f"{url.username}:{password}".encode()).decode(), password]


def _quotable(said: Any, client: Any) -> str:
    """A server's words, without the key that a gateway may quote, and without half of a surrogate pair."""
    text = str(said or "").encode(errors="backslashreplace").decode()
    for key in keys_of(client) + _login_of(client):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, "[key]")
    return text
