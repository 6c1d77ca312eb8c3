"""Annotations that tell the engine more about a function than Python's types do."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

T = TypeVar("T")
U = TypeVar("U")
N = TypeVar("N", bound=float)
"""A number. The result is an integer if the arguments are."""


class Vetted(NamedTuple):
    """The function fails on an argument that `vet` refuses with `ValueError`. A constant one is vetted at load."""

    vet: Callable[[Any], object]


class SortKey(NamedTuple):
    field: str | None
    descending: bool
    is_instant: bool


Fields = Annotated[Sequence[str], "fields"]
"""Names of fields of `T`, checked at load."""

Order = Annotated[Sequence[SortKey], "order"]
"""In a pack, fields of `T` to sort by, with `-` before one to descend. Without any, `T` itself."""
