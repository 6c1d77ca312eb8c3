"""What is left of a rule once its inputs are known: a tree of questions about the artifact, that ends in verdicts."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from groundrules.documents.values import identity
from groundrules.functions.lookups import Names, Spans

Place = tuple[str | None, ...]
"""The keys that lead to a value. `ITEM` leads to any one item of a list."""

ITEM = None


class Cut(NamedTuple):
    """A place on the number line, just before a number or just past it."""

    number: float
    is_past: bool = False


@dataclass(frozen=True)
class OneOf:
    """The value is one of these scalars. An absent field is `None`."""

    values: tuple[Any, ...] = field(compare=False)
    identities: frozenset[Any]

    @classmethod
    def these(cls, *values: Any) -> "OneOf":
        return cls(values, frozenset(map(identity, values)))


@dataclass(frozen=True)
class OfKind:
    kind: str


@dataclass(frozen=True)
class Below:
    """A number, or the length of a string or a list, is below the cut. Null counts as an empty list."""

    cut: Cut


@dataclass(frozen=True)
class Matches:
    pattern: str


@dataclass(frozen=True)
class Every:
    """Each item of a list passes, which holds of null too. The places of `residue` start from the item."""

    residue: "Residue"


Test = OneOf | OfKind | Below | Matches | Spans | Names | Every


@dataclass(frozen=True)
class Question:
    place: Place
    test: Test
    if_so: "Residue"
    if_not: "Residue"


@dataclass(frozen=True)
class Either:
    """It turns on something that no test can ask, such as how two fields compare."""

    one: "Residue"
    other: "Residue"


Residue = bool | Question | Either

UNDECIDED = Either(True, False)
NOT_BLANK = Matches(r"[^\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
"""What `strip` leaves."""
