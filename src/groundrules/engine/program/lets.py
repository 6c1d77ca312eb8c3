"""Naming values: a `let` anywhere, and the fields of a view."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from groundrules.documents.values import Path
from groundrules.engine.language import tree
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.symbols import INVALID
from groundrules.engine.language.tree import Node, Var, Variable
from groundrules.engine.language.types import Type
from groundrules.engine.program.builder import RESERVED, Builder
from groundrules.engine.program.model import Binding

_MOST_PARTS = 50_000


class Guarded(NamedTuple):
    """A `when`, the values that it needs, and those that can rely on it."""

    before: tuple[Binding, ...]
    when: Node
    after: tuple[Binding, ...]


@dataclass
class Lets:
    """Types the values `written` under `path`. `scope` gains each name, and each guard, as it is read."""

    builder: Builder
    written: Mapping[str, str]
    path: Path
    scope: Scope
    is_lazy: bool = False
    """Whether a value is computed when it is first read, as in a decision. It then needs no binding."""
    may_shadow: bool = False
    """Whether a name that is already in use may be given to a value, as to a field of a view."""
    _outer: Mapping[str, Node] = field(init=False)

    def __post_init__(self) -> None:
        self._outer = self.scope.names

    def around(self, when: str | None, path: Path) -> Guarded:
        """Only the values that `when` needs come before it."""
        needed, early = self.builder.names_in(when) if self.written else set(), set[str]()
        for name in reversed(list(self.written)):
            if name in needed:
                early.add(name)
                needed |= self.builder.names_in(self.written[name])
        before = self.read(name for name in self.written if name in early)
        condition = self.builder.condition(when, path, self.scope)
        if len(early) < len(self.written):
            self.scope = self.scope.assuming(condition)
        return Guarded(before, condition, self.read(name for name in self.written if name not in early))

    def read(self, names: Iterable[str]) -> tuple[Binding, ...]:
        bindings: list[Binding] = []
        for name in names:
            value = self.builder.expression(self.written[name], (*self.path, name), self._seen_by(name))
            bindings += self.bind(name, value, (*self.path, name))
        return tuple(bindings)

    def bind(self, name: str, value: Node, path: Path) -> list[Binding]:
        if not self.may_shadow and (name in self.scope.names or name in RESERVED):
            self.builder.fault(f"the name `{name}` is taken", path, key=True)
        if not getattr(value, "label", None) and _parts(value.type, {}) > _MOST_PARTS:
            self.builder.fault(f"this value is built of more than the limit of {_MOST_PARTS:,} parts", path)
            value = INVALID
        if tree.is_path(value) or isinstance(value, tree.Const):
            # Another name for the same thing, so it keeps its place and its guards.
            self.scope = self.scope.naming(name, value)
            return []
        if self.is_lazy:
            self.scope = self.scope.naming(name, tree.Named(value.type, value, name))
            return []
        variable = Variable(name, value.type)
        self.scope = self.scope.naming(name, Var(value.type, variable))
        return [Binding(variable, value)]

    def _seen_by(self, name: str) -> Scope:
        """A later field that `when` brought forward hides nothing from an earlier one."""
        if not self.may_shadow:
            return self.scope
        names = list(self.written)
        earlier = {each: self.scope.names[each] for each in names[: names.index(name)] if each in self.scope.names}
        return Scope({**self._outer, **earlier}, self.scope.facts)


def _parts(type: Type, counted: dict[int, int]) -> int:
    """How many values the lists and objects that expressions wrote out come to. Each `let` can double them."""
    if id(type) not in counted:
        counted[id(type)] = 1
        inner = [each for array in type.arrays for each in array.shape or ()]
        inner += [each for record in type.records if record.is_derived for each in record.fields.values()]
        counted[id(type)] += sum(_parts(each, counted) for each in inner)
    return counted[id(type)]
