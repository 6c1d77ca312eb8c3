"""What the loop needs of a provider."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple

from groundrules.documents.plain import NotJson, plain
from groundrules.documents.values import dotted
from groundrules.errors import InputError
from groundrules.llm.answers import AskError
from groundrules.llm.calls import Call, Json, Reply
from groundrules.llm.providers.faults import Faults
from groundrules.llm.wire.profiles import PROFILES, Profile
from groundrules.schemas.validator import Schema

_TRANSPORT = ("extra_headers", "extra_query", "timeout")
_OWN_ARGUMENTS = frozenset("max_completion_tokens max_tokens messages model n response_format stream system".split())
_UNKNOWN_ARGUMENT = re.compile(r"unexpected keyword argument '(.*?)'")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Candidate(NamedTuple):
    """A batch that may be the one whose id was lost. Unless that is certain, only its results can tell."""

    id: str
    is_certain: bool


class Batches(ABC):
    """A provider's batches. Its methods may raise the SDK's exceptions."""

    most_requests: ClassVar[int]
    most_bytes: ClassVar[int]
    """Of the requests alone, with room left for ids and for another way to write the JSON."""

    def __init__(self, client: Any, faults: Faults) -> None:
        self.client, self.faults = client, faults
        self.client_without_retries = client.with_options(max_retries=0)
        """Neither API takes an idempotency key, so each retry of a batch's creation may be paid for."""

    @abstractmethod
    def submit(self, bodies: Mapping[str, Json]) -> str:
        """Create a batch of requests, given by their keys. Returns its id."""

    @abstractmethod
    def candidates(self, keys: Collection[str], since: float) -> list[Candidate]:
        """The batches created since a Unix time that may have the requests with just these keys, newest first."""

    @abstractmethod
    def results(self, batch: str) -> dict[str, Any] | AskError | None:
        """For each key, a message or an error; one error, if the batch failed as a whole; `None` until it has ended.

        A download that ends short raises, for to take the rest as lost would pay for them twice.
        """

    def listed(self, batches: Any) -> Iterator[Any]:
        """All that one of the SDK's `batches` resources lists. Both APIs give the newest first."""
        try:
            yield from batches.list()
        except (AttributeError, TypeError):  # As the SDKs fail on a page of HTML.
            raise self.faults.unreadable("it is not a list of batches") from None

    def field(self, value: Any, name: str) -> Any:
        """The SDKs do not validate, and return a string for a page of HTML."""
        if (field := value.get(name) if isinstance(value, dict) else getattr(value, name, None)) is None:
            raise self.faults.unreadable(f"it has no `{name}`")
        return field


class Provider(ABC):
    """Turns a `Call` into a request and a message into a `Reply`, and carries them."""

    name: str
    faults: Faults
    limit_field: str
    """The argument that limits a reply's tokens."""
    batches: Callable[[Any, Faults], Batches] | None

    @property
    def profile(self) -> Profile:
        return PROFILES[self.name]

    @abstractmethod
    def request(self, call: Call) -> Json:
        """The arguments of the SDK's `create`."""

    @abstractmethod
    def reply(self, message: Any) -> Reply:
        """Read a message of the SDK, or its JSON. Raises `AskError` if it is neither."""

    @abstractmethod
    def connected(self, given: Any, *, is_async: bool = False) -> Any:
        """A context with the given client, or with a new one that it closes. A missing key is found here."""

    @abstractmethod
    def create(self, client: Any, request: Json) -> Any:
        """What the SDK returns for a request: a message or, from an async client, an awaitable."""

    def send(self, client: Any, request: Json) -> Any:
        with self.faults.translated(client), _known_settings():
            return self._unless_error(self.create(client, request), client)

    async def send_async(self, client: Any, request: Json) -> Any:
        with self.faults.translated(client), _known_settings():
            return self._unless_error(await self.create(client, request), client)

    def _unless_error(self, message: Any, client: Any) -> Any:
        """A gateway that has already sent status 200 puts a later error in the body, with its status as `code`."""
        if isinstance(error := getattr(message, "error", None), dict) and error:
            status = error["code"] if isinstance(error.get("code"), int) else 200
            raise self.faults.refused(status, error, client)
        return message

    def envelope(self, message: Any, schema: Schema) -> Json:
        """A message as JSON that meets a schema. The SDKs do not validate, and return a string for a page of HTML."""
        try:
            raw: Json = as_json(message)
        except NotJson as error:
            raise self.faults.unreadable(str(error)) from None
        if problems := schema.problems(raw):
            is_page = isinstance(message, str) and message.lstrip().startswith("<")
            # The body is not quoted: a gateway may have put the key in it.
            path = problems[0].path
            where = f"`{dotted(path)}` is not as in a message" if path else "it is not a message"
            raise self.faults.unreadable("it is a page of HTML" if is_page else where)
        return raw

    def vet_keys(self, keys: list[str]) -> None:
        # The HTTP library would quote such a header in its error.
        if not all(key.isascii() and key.isprintable() and " " not in key for key in keys):
            why = "the API key holds white space, or a character that is not ASCII"
            raise AskError("no_key", why, self.faults.key_help)


@contextmanager
def _known_settings() -> Iterator[None]:
    """A client may wrap an SDK's `create`, so only a call shows which arguments it takes."""
    try:
        yield
    except TypeError as error:
        if not (unknown := _UNKNOWN_ARGUMENT.search(str(error))):
            raise
        advice = "check its spelling, or put a field that only the server knows inside `extra_body`"
        raise InputError(f"`settings` holds `{unknown[1]}`, which the SDK does not take; {advice}") from None


def as_json(value: Any) -> Any:
    """A value that may hold an SDK's objects, as JSON.

    Half of a surrogate pair cannot be stored or sent, so it is spelt out. A JSON reply with one then fails as syntax.
    """
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_sdk_fields)
        return plain(json.loads(_SURROGATE.sub(lambda half: rf"\\u{ord(half[0]):04x}", text)))
    except (ValueError, RecursionError) as error:
        raise NotJson(str(error)) from None


def _sdk_fields(value: Any) -> Any:
    return value.to_dict(warnings=False) if hasattr(value, "to_dict") else plain(value)


def with_settings(request: Json, settings: Mapping[str, Any]) -> Json:
    """A request with the caller's own arguments, which may add to what the loop sets but not change it."""
    if taken := sorted(_OWN_ARGUMENTS & {*settings, *settings.get("extra_body", ())}):
        raise InputError(f"`settings` cannot hold `{taken[0]}`, which `ask` sets from its own arguments and the prompt")
    return _merged(request, settings)


def _merged(ours: Json, theirs: Mapping[str, Any]) -> Json:
    merged = dict(ours)
    for name, value in theirs.items():
        if name not in ours:
            merged[name] = value
        elif isinstance(ours[name], dict) and isinstance(value, dict):
            merged[name] = _merged(ours[name], value)
        else:
            raise InputError(f"`settings` cannot hold `{name}`, which `ask` sets from the prompt")
    return merged


def body_of(request: Json) -> Json:
    """What the SDK would post for these arguments."""
    body = {name: value for name, value in request.items() if name not in (*_TRANSPORT, "extra_body")}
    return {**body, **request.get("extra_body", {})}


def client_class(given: Any, sync: type, asynchronous: type, *, is_async: bool, resource: str) -> Any:
    """The one that this call needs. Any client will do that has the SDK's `resource`, unless it is the other one."""
    wanted, other = (asynchronous, sync) if is_async else (sync, asynchronous)
    if given is not None and (isinstance(given, other) or not hasattr(given, resource)):
        raise TypeError(f"this call takes an `{wanted.__name__}` client, not an `{type(given).__name__}`")
    return wanted
