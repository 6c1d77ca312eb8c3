"""Values that depend on an artifact which is not there yet, and the questions that a rule raises about them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from groundrules.documents.numbers import LongNumber
from groundrules.documents.values import kind_of
from groundrules.engine.language.types import Type
from groundrules.engine.program.exploring import Explorer
from groundrules.engine.program.residue import ITEM, NOT_BLANK, Below, Cut, Matches, OfKind, OneOf, Place
from groundrules.functions.basics import is_number
from groundrules.functions.operators import same

_FALSE = OneOf.these(None, False, 0, "")
_LONGEST_BOUND = 40


class Undecidable(Exception):
    """No question about the artifact would settle this."""


class Unknown:
    """Any other value is known."""


@dataclass
class Deferred(Unknown):
    """A value that is worked out only when it is read, so that what a rule does not read raises no question."""

    value: Callable[[], Any]
    truth: Callable[[], bool] | None = None


@dataclass
class At(Unknown):
    place: Place
    type: Type


@dataclass
class Length(Unknown):
    of: Unknown


@dataclass
class Stripped(Unknown):
    place: Place


@dataclass
class Fields(Unknown):
    values: Mapping[str, Any]


@dataclass
class Row(Unknown):
    """A list of known length."""

    values: list[Any]


@dataclass
class Mapped(Unknown):
    """A list with one item for each of the list at a place."""

    place: Place
    item: Any


@dataclass
class Items(Unknown):
    """Any other list. All that can be asked is whether each item passes a test."""

    every: Callable[[Callable[[Any], bool]], bool]


@dataclass
class Present(Unknown):
    """What a search has found. It is not `None`."""

    is_true: bool


@dataclass
class Gathered(Unknown):
    """A search for unknown texts. `search` is one for none, which shows only where it looks."""

    search: Any


def forced(value: Any) -> Any:
    while isinstance(value, Deferred):
        value = value.value()
    return value


def as_mapped(value: Any) -> Mapped | None:
    if isinstance(value, At):
        return Mapped(value.place, At((*value.place, ITEM), value.type.item))
    return value if isinstance(value, Mapped) else None


def literal_pattern(text: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)


class Inquiry(Explorer):
    """The operations of the language on values that may be unknown. Each raises `Undecidable` where it cannot tell."""

    def known(self, value: Any) -> Any:
        """A value itself. If a place can hold only a few, each is a case of its own."""
        match value := forced(value):
            case At(place) if (values := self._few_values(value)) is not None:
                return self.choose(place, values)
            case Row(values):
                return list(map(self.known, values))
            case Fields(values):
                return {name: self.known(each) for name, each in values.items()}
            case Unknown():
                raise Undecidable
        return value

    def is_true(self, value: Any) -> bool:
        match value:
            case Deferred(truth=truth):
                return truth() if truth else self.is_true(forced(value))
            case At(place, type):
                if self.is_of_kind(value, "array"):
                    return not self.is_below(Length(value), Cut(1))
                if self.is_of_kind(value, "object") and not all(record.required for record in type.records):
                    raise Undecidable
                return not self.ask(place, _FALSE)
            case Length(of):
                return self.is_true(of)
            case Stripped(place):
                return self.ask(place, NOT_BLANK)
            case Fields(values) | Row(values):
                return bool(values)
            case Mapped(place):
                return not self.ask(place, Below(Cut(1)))
            case Items(every):
                return not every(lambda _: False)
            case Present(is_true=True):
                return True
        return bool(self.known(value))

    def is_of_kind(self, value: At, kind: str) -> bool:
        if not value.type.is_unchecked and (kind not in value.type.kinds or len(value.type.kinds) == 1):
            return kind in value.type.kinds
        return self.ask(value.place, OfKind(kind))

    def is_equal(self, left: Any, right: Any) -> bool:
        left, right = self._unknown_first(left, right)
        match left, right:
            case At(place), None | bool() | int() | float() | str():
                return self.ask(place, OneOf.these(right))
            case At(), []:
                return self.is_of_kind(left, "array") and not self.is_true(left)
            case Length(), _ if is_number(right):
                return not self.is_below(left, Cut(right)) and self.is_below(left, Cut(right, is_past=True))
            case (Stripped(), "") | (Mapped() | Items(), []):
                return not self.is_true(left)
            case Unknown(), None:
                return False
        return same(self.known(left), right)

    def is_less(self, left: Any, right: Any, or_equal: bool) -> bool:
        left, right = forced(left), forced(right)
        if isinstance(left, Unknown) and not self._is_knowable(left):
            return self._is_less_than_known(left, self.known(right), or_equal)
        return not self._is_less_than_known(right, self.known(left), not or_equal)

    def _is_less_than_known(self, value: Any, bound: Any, or_equal: bool) -> bool:
        if isinstance(value, At) and isinstance(bound, str) and len(bound) <= _LONGEST_BOUND:
            return not self.ask(value.place, Matches(_texts_from(bound, is_past=or_equal)))
        if isinstance(value, At | Length) and is_number(bound) and not isinstance(bound, LongNumber):
            return self.is_below(value, Cut(bound, is_past=or_equal))
        value = self.known(value)
        return bool(value <= bound if or_equal else value < bound)

    def is_below(self, value: At | Length, cut: Cut) -> bool:
        match value:
            case At(place) | Length(Mapped(place)):
                return self.ask(place, Below(cut))
            case Length(At(place, type)) if "object" not in type.kinds:
                return self.ask(place, Below(cut))
            case Length(of) if cut <= Cut(1):
                return cut > Cut(0) and not self.is_true(of)
        raise Undecidable

    def every(self, items: Any, passes: Callable[[Any], bool]) -> bool:
        match items := forced(items):
            case Items(every):
                return every(passes)
            case Row(values):
                return all(map(passes, values))
        if not (mapped := as_mapped(items)):
            return all(map(passes, self.known(items)))
        # One place cannot stand for two items at once.
        if self.is_inside(mapped.place) or (isinstance(items, At) and items.type.kinds & {"object", "string"}):
            raise Undecidable
        return self.every_item(mapped.place, lambda: passes(mapped.item))

    def _unknown_first(self, left: Any, right: Any) -> tuple[Any, Any]:
        left, right = forced(left), forced(right)
        if isinstance(right, Unknown) and (not isinstance(left, Unknown) or self._is_knowable(left)):
            left, right = right, left
        return left, self.known(right)

    def _is_knowable(self, value: Unknown) -> bool:
        return isinstance(value, At) and self._few_values(value) is not None

    def _few_values(self, value: At) -> list[Any] | None:
        if (candidates := self.candidates(value.place)) is not None:
            return [each for each in candidates if kind_of(each) in value.type.kinds or value.type.is_unchecked]
        # A type keeps its values in sets, and a request must be the same in every run.
        return None if value.type.values is None else sorted(value.type.values, key=repr)


def _texts_from(bound: str, is_past: bool) -> str:
    """A pattern for the texts that sort at or after a bound, or only after it."""
    later = [f"{literal_pattern(bound[:at])}[^\\x00-{_in_class(each)}]" for at, each in enumerate(bound)]
    longer = literal_pattern(bound) + (r"[\s\S]" if is_past else "")
    return f"^(?:{'|'.join([*later, longer])})"


def _in_class(character: str) -> str:
    return f"\\x{ord(character):02x}" if character in "\\[]^-" else character
