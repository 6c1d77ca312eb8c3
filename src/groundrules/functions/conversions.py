"""Text that stands for something else, a time or a decimal, and how to find it in a value."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from groundrules.documents.numbers import read_number
from groundrules.functions.times import duration, instant, time_of_day

Kind = Literal["date-time", "time", "duration", "decimal"]


def decimal(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := read_number(text)):
            return number
    raise ValueError(f"`{text}` is not a finite number")


READERS = {"date-time": instant, "time": time_of_day, "duration": duration, "decimal": decimal}


class Shape(NamedTuple):
    """Where such texts are in a value. The numbers are those of other shapes of the same conversion."""

    kind: Kind | None = None
    item: int | None = None
    fields: tuple[tuple[str, int | None], ...] = ()
    rest: int | None = None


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
        kind, item, fields, rest = self.shapes[number]
        if kind and isinstance(value, str):
            if self.is_strict:
                return READERS[kind](value)
            with suppress(ValueError):
                return READERS[kind](value)
        elif isinstance(value, list | tuple):
            return [self._converted(each, item) for each in value]
        elif isinstance(value, dict):
            named = dict(fields)
            return {name: self._converted(each, named.get(name, rest)) for name, each in value.items()}
        return value
