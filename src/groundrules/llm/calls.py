"""A call and its reply, in no provider's words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from groundrules.llm.answers import Usage
from groundrules.llm.wire.reply_schema import ReplySchema

Json = dict[str, Any]


@dataclass(frozen=True)
class Framing:
    """What comes before the turns, and what the reply is held to. It may differ from one call to the next."""

    system: str
    schema: Json | None = None
    """A wire schema for the provider's profile."""
    grammar: str | None = None
    """GBNF. A provider whose profile has a `grammar_field` sends it in place of the schema."""
    is_held: bool = False
    """Whether the schema or the grammar has the rules in it."""
    asked: ReplySchema | None = field(default=None, compare=False)
    """What the reply is read by, however the model was told of it. With none, the reply is prose."""

    @property
    def is_constrained(self) -> bool:
        return bool(self.schema or self.grammar)


@dataclass(frozen=True)
class Reply:
    raw: Json
    """The provider's own message."""
    text: str
    usage: Usage
    stop: str | None = None
    """Why it is no answer: `max_tokens`, `refusal`, `tool_use`, or else the provider's own word."""
    explanation: str | None = None
    """What the model said of its refusal."""


class Heard(NamedTuple):
    """A turn of the model's. The user's turns are plain strings."""

    reply: Reply
    framing: Framing


@dataclass(frozen=True)
class Call:
    model: str
    max_tokens: int
    framing: Framing
    turns: tuple[str | Heard, ...]
    earlier: tuple[Json, ...] = ()
    """The prompt's example turns and the caller's own messages, which come before the turns."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The caller's own arguments for the provider."""
