"""Dates, times, durations and decimals, which are strings with a `format`. Here it is settled how they are compared."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import get_args

from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.tree import Const, Convert, Node
from groundrules.engine.language.types import ANY, NUMBER, Array, Member, Opaque, Record, Scalar, Type, join
from groundrules.functions.conversions import READERS, Conversion, Kind, Shape, Time
from groundrules.functions.times import Duration

_KINDS: tuple[Kind, ...] = get_args(Kind)
_EXAMPLES = {"date": "2026-01-31", "date-time": "2026-01-31T09:30:00Z", "time": "09:30:00Z", "duration": "P7DT12H"}
_NOUNS = {"date-time": "date or time", "time": "time of day", "duration": "duration"}
_MOST_SHAPES = 10_000


def _formats(type: Type) -> set[str]:
    return type.formats & {"date", *_KINDS}


def _kinds(type: Type) -> tuple[Kind, ...]:
    """Beside other times, a date is its midnight."""
    formats = {"date-time" if format == "date" else format for format in type.formats}
    return tuple(kind for kind in _KINDS if kind in formats)


def conversion_for(types: Sequence[Type], *, is_ordered: bool) -> Conversion | None:
    """How to compare values of these types; `None` if they need no conversion. Dates alone sort as text."""
    either = Type(member for type in types for member in type.members)
    formats, sides = _formats(either), [set(kinds) for type in types if (kinds := _kinds(type))]
    if not formats and not either.kinds & {"array", "object"}:
        return None
    if (sides and not set.intersection(*sides)) or (is_ordered and "decimal" in formats and len(formats) > 1):
        raise Mistyped(f"a `{min(formats)}` cannot be compared with a `{max(formats)}`")
    if formats == {"date"} and any(map(_has_written_moment, types)):
        return Conversion((Shape(("date-time",)),), is_ordered)
    shapes = _Shapes(either).shapes
    return Conversion(tuple(shapes), is_ordered) if any(shape.kinds for shape in shapes) else None


def _has_written_moment(type: Type) -> bool:
    """Whether a literal or a param gives a time of day, beside which a date is its midnight."""
    texts = (value for scalar in type.scalars if scalar.kind == "string" for value in scalar.values or ())
    return any(len(text) > len(_EXAMPLES["date"]) and _is_valid("date-time", text) for text in texts)


class _Shapes:
    def __init__(self, top: Type) -> None:
        self.numbers: dict[frozenset[Member], int] = {}
        self.pending: list[Type] = []
        self.number(top)
        self.shapes = [self.shape(type) for type in self.pending]

    def number(self, type: Type) -> int | None:
        if type is ANY or not (type.kinds & {"array", "object"} or _formats(type)):
            return None
        if (members := frozenset(type.members)) not in self.numbers:
            if len(self.pending) > _MOST_SHAPES:
                raise Mistyped("this compares values of too many shapes", help="compare their fields")
            self.numbers[members] = len(self.pending)
            self.pending.append(type)
        return self.numbers[members]

    def shape(self, type: Type) -> Shape:
        return Shape(
            kinds=() if _formats(type) == {"date"} else _kinds(type),
            item=self.number(join(array.item for array in type.arrays)),
            fields=tuple((name, self.number(type.field(name))) for name in type.names),
            rest=self.number(join(record.rest for record in type.records)),
        )


def converted(node: Node, conversion: Conversion) -> Node:
    return Convert(_converted_type(node.type, conversion, conversion.top), conversion, node)


def _converted_type(type: Type, conversion: Conversion, number: int | None, depth: int = 0) -> Type:
    """It is only ever compared, so the fields of an object do not matter."""
    if number is None:
        return type
    shape, members = conversion.shapes[number], list[Member]()
    for member in type.members:
        if isinstance(member, Scalar) and member.kind == "string" and shape.kinds:
            members += _stands_for(shape)
            if not (conversion.is_strict or _surely_converts(Type([member]), shape.kind)):
                members.append(member if shape.kind == "decimal" else Scalar("string"))
        elif isinstance(member, Array):
            members.append(Array(ANY if depth else _converted_type(member.item, conversion, shape.item, depth + 1)))
        else:
            members.append(Record({}, frozenset(), ANY) if isinstance(member, Record) else member)
    return join(Type([member]) for member in members)


def _stands_for(shape: Shape) -> Sequence[Member]:
    if shape.kind is None:
        return [Opaque(Time), *NUMBER.members] if "decimal" in shape.kinds else [Opaque(Time)]
    return [Opaque(Duration)] if shape.kind == "duration" else NUMBER.members


def _surely_converts(type: Type, kind: Kind | None) -> bool:
    """Whether every string of a type is a time of that kind. No schema vouches for the text of a decimal."""
    if kind == "decimal":
        return "string" not in type.kinds and not type.is_unchecked
    if kind is None or type.is_unchecked:
        return False
    return all(
        kind in _kinds(Type([scalar])) or (scalar.values and all(_is_valid(kind, text) for text in scalar.values))
        for scalar in type.scalars
        if scalar.kind == "string"
    )


def may_fail_to_convert(type: Type, conversion: Conversion) -> bool:
    """Text may be no time or number, and two durations may have no order."""
    if conversion.kind is None:
        return conversion.is_strict
    return conversion.is_strict and (conversion.kind == "duration" or not _surely_converts(type, conversion.kind))


def check_literal(type: Type, literal: Node, *, is_ordered: bool) -> None:
    """Text that is compared with a time must be one, or the comparison would silently be false."""
    if not isinstance(literal, Const) or not (formats := _formats(type.declared)) or "decimal" in formats:
        return
    declared = type.declared.scalars
    if any(scalar.kind == "string" and not scalar.limits and scalar.values is None for scalar in declared):
        return
    # The start of a date, such as `2026-03`, sorts rightly among dates.
    endings = ["", "-01", "-01-01"] if is_ordered and formats == {"date"} else [""]
    known = {"", *(value for scalar in declared for value in scalar.values or ())}
    for text in literal.value if isinstance(literal.value, list) else [literal.value]:
        if not isinstance(text, str) or text in known:
            continue
        if not any(_is_valid(format, text + ending) for format in formats for ending in endings):
            nouns = " or ".join(_NOUNS[kind] for kind in _kinds(type.declared))
            help = f"write it like `{_EXAMPLES[min(formats)]}`"
            raise Mistyped(f"`{text}` is not an ISO 8601 {nouns}", literal, help)


def _is_valid(format: str, text: str) -> bool:
    with suppress(ValueError):
        if format == "date":
            # Dates are compared as text, so they must be written alike.
            return text.startswith(datetime.fromisoformat(text.upper()).date().isoformat())
        READERS[format](text)
        return True
    return False
