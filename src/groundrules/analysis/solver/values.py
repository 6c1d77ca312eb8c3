"""Values that depend on the input. Each is some cases that exclude one another, a guard and an atom each.

An atom is a plain value, or a symbol that stands for many.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from groundrules.analysis.solver.logic import Truth, any_of, both, either, key_of, no
from groundrules.documents.values import identity, kind_of
from groundrules.engine.language.types import Limits


class Special(Enum):
    ABSENT = "a field that is not there"
    FAILED = "an error, such as a division by zero"


ABSENT, FAILED = Special.ABSENT, Special.FAILED
Case = tuple[Truth, Any]


class Symbol:
    kind: ClassVar[str] = "opaque"

    @property
    def key(self) -> Hashable:
        """Equal for symbols that were built in the same way."""
        return self

    @property
    def truthy(self) -> Truth:
        return True


@dataclass(eq=False)
class Number(Symbol):
    term: Any
    domain: Sequence[float] | None = None
    """Its values, if they are few."""
    may_be_negative: bool = True
    kind = "number"

    @property
    def key(self) -> Hashable:
        return self.kind, key_of(self.term)

    @property
    def truthy(self) -> Truth:
        return self.term != 0


@dataclass(eq=False)
class Text(Symbol):
    term: Any
    """Its rank."""
    name: str = "text"
    limits: Limits = frozenset()
    moment: Any = None
    """Seconds since 1970, if it is a date or a time."""
    is_ordered: bool = False
    """Whether a rule compares it with `<`, so that its rank matters to an example."""
    hints: list["StringHint"] = field(default_factory=list)
    kind = "string"

    @property
    def truthy(self) -> Truth:
        return self.term != 0


class StringHint(NamedTuple):
    """A function of one string that the solver cannot see into. An example's string should give its result."""

    function: Callable[[str], Any]
    result: "Value"
    words: list[str]
    """Its other arguments, such as a pattern."""


class Step(NamedTuple):
    """A cell of a long list; or, with none, a choice that the rules themselves spell out."""

    long_list: Hashable
    position: Hashable


Trail = tuple[Step, ...]
"""The cells that loops went through to make an item."""


@dataclass(eq=False)
class Items(Symbol):
    """A list. If it has `more` than its cells, they are some of its items, in no particular order."""

    cells: list[tuple[Truth, "Value"]]
    more: Truth = False
    length: Any = None
    """Set for a list of the input."""
    claims: set[Hashable] | None = None
    """The searches whose find, if there is one, is taken to be among the cells."""
    own_trails: list[Trail] | None = None
    """Set for a list that was made from others."""
    source: "Items | None" = None
    """A long list whose items each gave at most one of this list's."""
    keeps_all: bool = False
    """Whether each of them gave one."""
    kind = "array"

    @property
    def trails(self) -> list[Trail]:
        """One for each cell."""
        if self.own_trails is not None:
            return self.own_trails
        long_list = None if self.more is False else self.key
        return [(Step(long_list, position),) for position in range(len(self.cells))]

    @property
    def is_dense(self) -> bool:
        """Whether a cell's position in the list is its position among the cells."""
        return self.length is not None or all(guard is True for guard, _ in self.cells)

    @property
    def key(self) -> Hashable:
        return (*((key_of(guard), value.key) for guard, value in self.cells), key_of(self.more))

    @property
    def truthy(self) -> Truth:
        return either(*(guard for guard, _ in self.cells), self.more)


@dataclass(eq=False)
class Object(Symbol):
    """An object. One of the input makes each field when it is first read."""

    fields: dict[str, "Value"]
    make: Callable[[str | None], "Value"] | None = None
    declared: Collection[str] = ()
    required: Collection[str] = ()
    has_others: Truth = False
    """Whether it has fields that are not declared."""
    looked_up: dict[Text, "Value"] = field(default_factory=dict)
    origin: Hashable = None
    """The place of the item that a loop built it from."""
    kind = "object"

    def __getitem__(self, name: str) -> "Value":
        if name not in self.fields and self.make:
            self.fields[name] = self.make(name)
        return self.fields.get(name) or known(ABSENT)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.declared, *self.fields]))

    @property
    def key(self) -> Hashable:
        return self if self.make else (self.origin, *((name, value.key) for name, value in self.fields.items()))

    @property
    def truthy(self) -> Truth:
        return bool(self.required) or either(self.has_others, *(self[name].is_present for name in self.names))


class Value:
    def __init__(self, cases: Iterable[Case]) -> None:
        alike: dict[Hashable, tuple[list[Truth], Any]] = {}
        for guard, atom in cases:
            if guard is not False:
                alike.setdefault(atom_key(atom), ([], atom))[0].append(guard)
        self.by_key = {key: (any_of(guards), atom) for key, (guards, atom) in alike.items()}

    def __iter__(self) -> Iterator[Case]:
        return iter(self.by_key.values())

    @cached_property
    def key(self) -> Hashable:
        return frozenset((key, key_of(guard)) for key, (guard, _) in self.by_key.items())

    @cached_property
    def symbols(self) -> list[Case]:
        return [(guard, atom) for guard, atom in self if isinstance(atom, Symbol)]

    def exactly(self, plain: Any) -> Truth:
        return self.by_key.get(atom_key(plain), (False,))[0]

    def where(self, test: Callable[[Any], Truth]) -> Truth:
        return any_of(both(guard, test(atom)) for guard, atom in self if not isinstance(atom, Special))

    def then(self, step: Callable[[Any], "Value"]) -> "Value":
        """What `step` makes of each atom. A failure stays one."""
        if len(self.by_key) == 1 and (only := next(iter(self)))[0] is True and only[1] is not FAILED:
            return step(only[1])
        return choice((guard, known(atom) if atom is FAILED else step(atom)) for guard, atom in self)

    @cached_property
    def truthy(self) -> Truth:
        return self.where(truthy)

    @cached_property
    def falsy(self) -> Truth:
        return no(either(self.truthy, self.fails))

    @property
    def fails(self) -> Truth:
        return self.exactly(FAILED)

    @property
    def is_present(self) -> Truth:
        return no(self.exactly(ABSENT))


def known(atom: Any) -> Value:
    return Value([(True, atom)])


def boolean(truth: Truth) -> Value:
    return Value([(truth, True), (no(truth), False)])


def choice(options: Iterable[tuple[Truth, Value]]) -> Value:
    return Value((both(guard, inner), atom) for guard, value in options if guard is not False for inner, atom in value)


def failing(fails: Truth, value: Value) -> Value:
    return value if fails is False else choice([(fails, known(FAILED)), (no(fails), value)])


def truthy(atom: Any) -> Truth:
    return atom.truthy if isinstance(atom, Symbol) else bool(atom)


def may_be_negative(*numbers: Any) -> bool:
    return any(each.may_be_negative if isinstance(each, Number) else each < 0 for each in numbers)


def kind(atom: Any) -> str:
    return atom.kind if isinstance(atom, Symbol) else kind_of(atom)


def atom_key(atom: Any) -> Hashable:
    """Equal for atoms that nothing can tell apart. A loop over a mapping can tell the order of its keys."""
    if isinstance(atom, Symbol):
        return Symbol, atom.key
    if isinstance(atom, dict):
        return dict, *((name, atom_key(item)) for name, item in atom.items())
    return tuple(map(atom_key, atom)) if isinstance(atom, list) else identity(atom)


def place_of(value: Value) -> Hashable:
    """Equal for containers that have the same place in an artifact."""
    places = [
        (key_of(guard), atom.origin if isinstance(atom, Object) and atom.origin is not None else atom_key(atom))
        for guard, atom in value
    ]
    return places[0][1] if len(places) == 1 else frozenset(places)


def as_items(atom: Any) -> Items:
    return atom if isinstance(atom, Items) else Items([(True, known(item)) for item in atom])


def as_object(atom: Any) -> Object:
    return atom if isinstance(atom, Object) else Object({name: known(item) for name, item in atom.items()})


def read(atom: Any, name: str) -> Value:
    """`atom.name`, where an absent field is `None`. Guards have ruled out any atom that has no fields."""
    if not isinstance(atom, Object):
        return known(atom.get(name) if isinstance(atom, dict) else None)
    return or_null(atom[name])


def or_null(value: Value) -> Value:
    return value if value.is_present is True else Value((g, None if each is ABSENT else each) for g, each in value)
