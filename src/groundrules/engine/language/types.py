"""Types. Each is a union of members, so that a guard can narrow it by taking members away."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from groundrules.documents.values import kind_of
from groundrules.schemas.keywords import WORDS

Limits = frozenset[tuple[str, Any]]
"""Schema keywords that say more than a member's shape does, such as `("minimum", 0)`."""

DECIMAL = ("format", "decimal")
"""The limit of a string that stands for a number, however its schema says so."""

Source = Literal["schema", "literal", "param"]


@dataclass(frozen=True)
class Scalar:
    """Null, a boolean, a number or a string: any such, or only those in `values`."""

    kind: str
    values: frozenset[Any] | None = None
    limits: Limits = frozenset()
    is_integer: bool = False
    source: Source = "schema"


@dataclass(eq=False)
class Array:
    item: "Type"
    shape: tuple["Type", ...] | None = None
    """The type at each position, if the length is fixed."""
    limits: Limits = frozenset()
    prefix: tuple["Type", ...] = ()
    """The types at the first positions, if a schema gives them and the length may vary."""
    is_derived: bool = False
    """Whether an expression built it."""
    kind = "array"

    def at(self, index: int) -> "Type":
        """The type at a position, when there is an item there."""
        if self.shape and -len(self.shape) <= index < len(self.shape):
            return self.shape[index]
        return self.prefix[index] if 0 <= index < len(self.prefix) else self.item


@dataclass(eq=False)
class Record:
    fields: dict[str, "Type"]
    required: frozenset[str]
    rest: "Type"
    """The type under any other key."""
    limits: Limits = frozenset()
    is_derived: bool = False
    """Whether an expression built it, so that it is not itself a part of the artifact."""
    origin: "Record | None" = None
    """The record that a guard narrowed to this one."""
    kind = "object"

    def under(self, name: str) -> "Type":
        return self.fields.get(name, self.rest)


@dataclass(frozen=True)
class Opaque:
    """A Python object that one function makes and another takes."""

    cls: type
    limits: Limits = frozenset()
    kind = "opaque"


Member = Scalar | Array | Record | Opaque


class Type:
    __slots__ = ("_declared", "_reads", "kinds", "members")

    def __init__(self, members: Iterable[Member] = (), declared: "Type | None" = None) -> None:
        self.members = tuple(members)
        self.kinds = frozenset([member.kind for member in self.members])
        self._declared = declared
        self._reads: dict[str, Type] = {}

    @property
    def declared(self) -> "Type":
        """This type before any guard narrowed it. Names and spellings are checked against that."""
        return self._declared or self

    @property
    def is_unchecked(self) -> bool:
        return "opaque" in self.kinds and Opaque(object) in self.members

    @property
    def records(self) -> list[Record]:
        return [member for member in self.members if isinstance(member, Record)]

    @property
    def arrays(self) -> list[Array]:
        return [member for member in self.members if isinstance(member, Array)]

    @property
    def scalars(self) -> list[Scalar]:
        return [member for member in self.members if isinstance(member, Scalar)]

    @property
    def values(self) -> list[Any] | None:
        """Every value of the type, if they can be listed."""
        sets = [member.values if isinstance(member, Scalar) else None for member in self.members]
        return None if None in sets else [value for values in sets for value in values or ()]

    @property
    def item(self) -> "Type":
        return UNCHECKED if self.is_unchecked else join(array.item for array in self.arrays)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for record in self.records for name in record.fields))

    @property
    def any_field(self) -> "Type":
        """The type under a key that is there, whichever it is."""
        inner = (type for record in self.records for type in (*record.fields.values(), record.rest))
        return UNCHECKED if self.is_unchecked else join(inner)

    @property
    def has_fractions(self) -> bool:
        """Whether it has numbers that need not be whole."""
        return any(member.kind == "number" and not member.is_integer for member in self.scalars)

    @property
    def formats(self) -> set[str]:
        return {value for member in self.members for keyword, value in member.limits if keyword == "format"}

    @property
    def implied(self) -> str | None:
        """In a table of these, the object whose fields a column may name without naming the object."""
        return None

    @property
    def is_integer(self) -> bool:
        return all(isinstance(member, Scalar) and member.is_integer for member in self.members)

    def only(self, *kinds: str) -> bool:
        return self.kinds.issubset(kinds) or self.is_unchecked

    def requires(self, name: str) -> bool:
        return all(name in record.required for record in self.records)

    def field(self, name: str) -> "Type":
        """The type under a key, when it is there."""
        return UNCHECKED if self.is_unchecked else join(record.under(name) for record in self.records)

    def read(self, name: str) -> "Type":
        """The type of `x.name`, where an absent field is `None`."""
        if name not in self._reads:
            type = self.field(name) if self.requires(name) else join([self.field(name), NULL])
            self._reads[name] = Type(type.members, self._declared.read(name).declared) if self._declared else type
        return self._reads[name]

    def narrowed(self, keep: Callable[[Member], Member | None]) -> "Type":
        return Type(filter(None, map(keep, self.members)), self.declared)

    def __str__(self) -> str:
        if self.kinds == ANY.kinds:
            return "any JSON value"
        words = dict.fromkeys(
            f"a `{member.cls.__name__}`" if isinstance(member, Opaque) else WORDS[member.kind]
            for member in self.members
        )
        return " or ".join(words) or "nothing"


NEVER = Type()
NULL = Type([Scalar("null", frozenset([None]))])
BOOLEAN = Type([Scalar("boolean", frozenset([False, True]))])
INTEGER = Type([Scalar("number", is_integer=True)])
NUMBER = Type([Scalar("number")])
STRING = Type([Scalar("string")])
UNCHECKED = Type([Opaque(object)])
"""The result of a user's function with no annotation, or of an expression at fault. Anything is allowed on it."""

_ANY_ARRAY, _ANY_RECORD = Array(NEVER), Record({}, frozenset(), NEVER)
ANY = Type([*NULL.members, *BOOLEAN.members, *NUMBER.members, *STRING.members, _ANY_ARRAY, _ANY_RECORD])
"""Any JSON value. Little is allowed on it until a guard says which kind it is."""
_ANY_ARRAY.item = _ANY_RECORD.rest = ANY


def array_of(item: Type) -> Type:
    return Type([Array(item, is_derived=True)])


def tuple_of(shape: Sequence[Type]) -> Type:
    return Type([Array(join(shape), tuple(shape), is_derived=True)])


def record_of(fields: dict[str, Type], rest: Type = NEVER) -> Type:
    return Type([Record(fields, frozenset(fields), rest, is_derived=True)])


def join(types: Iterable[Type]) -> Type:
    """The type of a value that has one of these types."""
    distinct = [type for type in dict.fromkeys(types) if type is not NEVER]
    if len(distinct) <= 1:
        return distinct[0] if distinct else NEVER
    if any(type.is_unchecked for type in distinct):
        return UNCHECKED
    alike: dict[object, list[Any]] = {}
    for member in (member for type in distinct for member in type.members):
        if isinstance(member, Scalar):
            alike.setdefault((member.kind, member.is_integer, member.limits, member.source), []).append(member)
        else:
            alike.setdefault(getattr(member, "origin", None) or member, []).append(member)
    was_narrowed = any(type.declared is not type for type in distinct)
    return Type(map(_merged, alike.values()), join(type.declared for type in distinct) if was_narrowed else None)


def _merged(members: list[Any]) -> Any:
    first = members[0]
    if len(members) == 1 or all(member is first for member in members):
        return first
    if isinstance(first, Scalar):
        sets = [member.values for member in members]
        values = None if None in sets else frozenset().union(*sets)
        return Scalar(first.kind, values, first.limits, first.is_integer, first.source)
    if not isinstance(first, Record):
        return first
    origin = first.origin or first
    if origin in members:
        return origin
    names = dict.fromkeys(name for record in members for name in record.fields)
    fields = {name: join(record.under(name) for record in members) for name in names}
    return replace(first, fields=fields, required=frozenset.intersection(*(record.required for record in members)))


def type_of(values: Sequence[Any], source: Source) -> Type:
    """The narrowest handy type for some known values."""
    if len(values) == 1 and type(value := values[0]) in (str, int, float):
        return Type([Scalar(kind_of(value), frozenset(values), frozenset(), type(value) is int, source)])
    by_kind: dict[tuple[str, bool], list[Any]] = {}
    for value in values:
        by_kind.setdefault((kind_of(value), type(value) is int), []).append(value)
    members: list[Member] = []
    for (kind, is_integer), alike in by_kind.items():
        if kind == "array":
            items = [item for value in alike for item in value]
            is_short_row = len({len(value) for value in alike}) == 1 and len(alike[0]) <= 8
            columns = zip(*alike, strict=True) if is_short_row else None
            shape = None if columns is None else tuple(type_of(column, source) for column in columns)
            members.append(Array(type_of(items, source) if shape is None else join(shape), shape))
        elif kind == "object":
            under: dict[str, list[Any]] = {}
            for name, item in (member for value in alike for member in value.items()):
                under.setdefault(name, []).append(item)
            required = frozenset(name for name in under if len(under[name]) == len(alike))
            fields = {name: type_of(items, source) for name, items in under.items()}
            members.append(Record(fields, required, NEVER, is_derived=True))
        else:
            members.append(Scalar(kind, frozenset(alike), is_integer=is_integer, source=source))
    return Type(members)
