"""What a function that looks for a text would find, so that a model can be held to just that."""

from collections.abc import Callable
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

    cuts: tuple[Cuts, ...]
    may_be_blank: bool
    """Whether one may have only white space and the marks of `EMPHASIS`."""
    finds: Callable[[Any], bool] = field(compare=False)
    """Whether the function finds a value. It may also find other spellings of a span."""

    def is_within(self, other: "Spans") -> bool:
        return self.may_be_blank <= other.may_be_blank and all(each in other.cuts for each in self.cuts)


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
    places = frozenset(range(len(text) + 1))
    return Spans((Cuts(text, places, places),), True, text.__contains__)
