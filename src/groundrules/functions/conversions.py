"""Text that stands for something else, a time or a decimal, and how to find it in a value."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import total_ordering
from typing import Any, Literal, NamedTuple

from groundrules.documents.numbers import read_number
from groundrules.errors import listing
from groundrules.functions.times import duration, instant, time_of_day

Kind = Literal["decimal", "date-time", "time", "duration"]
"""In the order in which they are tried: `10` could be read as a time of day."""


def decimal(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := read_number(text)):
            return number
    raise ValueError(f"`{text}` is not a finite number")


READERS = {"date-time": instant, "time": time_of_day, "duration": duration, "decimal": decimal}


@total_ordering
@dataclass(frozen=True)
class Time:
    """A time among others that may be of another kind. It equals none of those, and has no order among them."""

    kind: Kind
    value: Any
    text: str = field(compare=False)

    def __lt__(self, other: "Time") -> bool:
        if self.kind != other.kind:
            raise ValueError(f"the {self.kind} `{self.text}` and the {other.kind} `{other.text}` have no order")
        return bool(self.value < other.value)


def _read(kinds: Sequence[Kind], text: str) -> Any:
    if len(kinds) == 1:
        return READERS[kinds[0]](text)
    for kind in kinds:
        with suppress(ValueError):
            return decimal(text) if kind == "decimal" else Time(kind, READERS[kind](text), text)
    raise ValueError(f"`{text}` is not a {listing(kinds, 'or')}")


class Shape(NamedTuple):
    """Where such texts are in a value. The numbers are those of other shapes of the same conversion."""

    kinds: tuple[Kind, ...] = ()
    item: int | None = None
    fields: tuple[tuple[str, int | None], ...] = ()
    rest: int | None = None

    @property
    def kind(self) -> Kind | None:
        """That of the text here, if it can be of only one."""
        return self.kinds[0] if len(self.kinds) == 1 else None


@dataclass(frozen=True)
class Conversion:
    """Turns each such text in a value into what it stands for. Shapes go by number, since a schema may hold itself."""

    shapes: tuple[Shape, ...]
    is_strict: bool = False
    """Whether text that cannot be read is an error, as it is for `<`. For `==` it stays text, and so differs."""
    top: int = 0
    """The shape of the whole value."""

    @property
    def kind(self) -> Kind | None:
        return self.shapes[self.top].kind

    def of_list(self) -> "Conversion":
        """The same for each item of a list."""
        return Conversion((*self.shapes, Shape(item=self.top)), self.is_strict, len(self.shapes))

    def __call__(self, value: Any) -> Any:
        return self._converted(value, self.top)

    def _converted(self, value: Any, number: int | None) -> Any:
        if number is None:
            return value
        kinds, item, fields, rest = self.shapes[number]
        if kinds and isinstance(value, str):
            if self.is_strict:
                return _read(kinds, value)
            with suppress(ValueError):
                return _read(kinds, value)
        elif isinstance(value, list | tuple):
            return [self._converted(each, item) for each in value]
        elif isinstance(value, dict):
            named = dict(fields)
            return {name: self._converted(each, named.get(name, rest)) for name, each in value.items()}
        return value
