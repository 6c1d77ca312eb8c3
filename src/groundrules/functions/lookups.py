"""What a function that looks for a text would find, so that a model can be held to just that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

EMPHASIS = "*_`"


class Cuts(NamedTuple):
    """A text, and the places in it at which a span may start and end."""

    text: str
    starts: frozenset[int]
    ends: frozenset[int]


@dataclass(frozen=True)
class Spans:
    """The spans of some texts, as they are written there."""

    texts: tuple[str, ...]
    way: object = field(hash=False)
    """Equal for two searches that cut a text in the same places."""
    cuts: Callable[[], Iterable[Cuts]] = field(compare=False)
    """For each text. Only a grammar needs them, and they take time."""
    may_be_blank: bool
    """Whether one may have only white space and the marks of `EMPHASIS`."""
    finds: Callable[[Any], bool] = field(compare=False)
    """Whether the function finds a value. It may also find other spellings of a span."""

    def is_within(self, other: "Spans") -> bool:
        return self.way == other.way and set(self.texts) <= set(other.texts)


@dataclass(frozen=True)
class Names:
    """The values that name something, as they are written."""

    values: tuple[str | int, ...]
    finds: Callable[[Any], bool] = field(compare=False)


class Lookup(NamedTuple):
    """Says that a function looks for one of its arguments, or for each item of it if that is a list."""

    parameter: str
    among: Callable[..., Spans | Names]
    """Takes those of the function's other arguments that it has parameters for."""
    if_missing: Any = None
    """The function's result if it finds nothing. Otherwise the result is not `None`, `False` or an empty list."""


def substrings(text: str) -> Spans:
    """What `in` finds."""

    def cuts() -> list[Cuts]:
        places = frozenset(range(len(text) + 1))
        return [Cuts(text, places, places)]

    return Spans((text,), "anywhere", cuts, may_be_blank=True, finds=text.__contains__)
