"""Annotations that tell the engine more about a function than Python's types do."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

from groundrules.functions.conversions import Conversion

T = TypeVar("T")
U = TypeVar("U")
N = TypeVar("N", bound=float)
"""A number. The result is an integer if the arguments are."""


class Vetted(NamedTuple):
    """The function fails on an argument that `vet` refuses with `ValueError`. A constant one is vetted at load."""

    vet: Callable[[Any], object]


class Key(NamedTuple):
    """What items are compared by: one of their fields, or with `None` the item itself."""

    field: str | None
    descending: bool = False
    conversion: Conversion | None = None
    is_plain: bool = False
    """Whether every item has the field, with a value that Python hashes and compares as a pack does."""


Fields = Annotated[Sequence[Key], "fields"]
"""In a pack, names of fields of `T`, which are checked at load."""

Identity = Annotated[Sequence[Key], "identity"]
"""The same, but without any it is `T` itself."""

Order = Annotated[Sequence[Key], "order"]
"""In a pack, fields of `T` to sort by, with `-` before one to descend. Without any, `T` itself."""
