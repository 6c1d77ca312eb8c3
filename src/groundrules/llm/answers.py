"""What asking gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from groundrules.engine.run.fixes import Fix
from groundrules.engine.run.report import Report
from groundrules.errors import GroundrulesError
from groundrules.packs.repair.events import Event


@dataclass(frozen=True)
class Usage:
    """Tokens. The four counts do not overlap, so `input_tokens` leaves out what was cached."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True)
class Attempt:
    """One call. `outcome` is `passed` or `failed` if the reply was judged, and otherwise says why it was not."""

    outcome: str
    request: dict[str, Any] = field(repr=False)
    reply: dict[str, Any] | None = field(default=None, repr=False)
    report: Report | None = None
    text: str = field(default="", repr=False)
    usage: Usage = field(default=Usage(), repr=False)
    held: bool = False
    """Whether the request held the model to some of the rules, and not only to the schema."""


@dataclass(frozen=True)
class Answer:
    """A value that passed its checks. If it is the repaired copy of the last reply, `fixes` has each change."""

    value: Any
    report: Report
    fixes: list[Fix]
    attempts: list[Attempt] = field(repr=False)
    events: list[Event] = field(repr=False)
    held: bool = False
    """Whether the model was held to the rules. If so, that it passes them is no sign that it knew the answer."""

    @property
    def usage(self) -> Usage:
        return sum((attempt.usage for attempt in self.attempts), Usage())


class AskError(GroundrulesError):
    """There is no answer that passed. `outcome` names the reason, and `help` says what to do about it."""

    def __init__(
        self,
        outcome: str,
        message: str,
        help: str | None = None,
        attempts: Sequence[Attempt] = (),
        events: Sequence[Event] = (),
    ) -> None:
        super().__init__(outcome, message, help)
        self.outcome, self.message, self.help = outcome, message, help
        self.attempts, self.events = list(attempts), list(events)

    @property
    def usage(self) -> Usage:
        return sum((attempt.usage for attempt in self.attempts), Usage())

    def __str__(self) -> str:
        return f"{self.message}; {self.help}" if self.help else self.message


class TooLarge(AskError):
    """The request had too many bytes, as a long text's grammar can give it."""


class SchemaRefused(AskError):
    """The provider rejected a request for its schema or its grammar, and may take it without."""


class Unreadable(AskError):
    """The server's reply is not the API's, so it does not show what became of the request."""


class Overloaded(AskError):
    """A fault of the service that may pass: a rate limit, an error of its own, or a lost connection."""
